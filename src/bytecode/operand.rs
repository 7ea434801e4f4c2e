//! The kinds of operand. Each tells the verifier, liveness and the disassembler what it is.

/// A register that is read. Register 0 is `this`, and the parameters follow.
pub type Reg = u16;
/// A register that is written after every operand has been read, unless the instruction throws.
pub type Dst = u16;
/// A register that is read and written.
pub type InOut = u16;
/// The index of an instruction in the same function.
pub type Label = u32;
/// An index into [`Unit::constants`](super::Unit::constants).
pub type ConstId = u32;
/// A string constant, used as a property key or variable name.
pub type Name = u32;
/// An index into [`Unit::functions`](super::Unit::functions).
pub type FunctionId = u32;
/// An index into the running closure's captures.
pub type CaptureIndex = u16;

/// The most registers that a function may have.
pub const MAX_REGISTERS: usize = 65_000;
/// The longest [`Regs`] list. Longer argument lists and literals are built in an array.
pub const MAX_LIST: usize = 255;

/// A value that is read: from a register, or fixed in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Src {
    Reg(Reg),
    Int(i32),
    Bool(bool),
    Undefined,
    Null,
    /// The mark of a variable in its dead zone, or of a gap in an array. Scripts never see it.
    Hole,
    /// A number, string or BigInt constant.
    Const(ConstId),
}

/// Registers that are read: a run of [`Function::lists`](super::Function::lists).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Regs {
    pub start: u32,
    pub len: u8,
}

/// An index into [`Function::captures`](super::Function::captures). Its registers are read.
pub type CaptureList = u32;
/// An index into [`Function::jump_tables`](super::Function::jump_tables).
pub type JumpTableId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    UShr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    BitNot,
    /// Logical not.
    Not,
    TypeOf,
    /// To a number or BigInt, plus one.
    Increment,
    Decrement,
    /// Unary plus.
    ToNumber,
    /// To a number or BigInt: the value of a postfix update.
    ToNumeric,
    /// To a string, for a `Join`. Numbers stay numbers.
    ToText,
    /// To a primitive that is a property key without running script. Numbers stay numbers.
    ToKey,
    ToObject,
    /// As `ToText`, for an operand of `+`, which asks an object for its default primitive.
    ToAddend,
}

/// A question about two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    StrictEqual,
    LooseEqual,
    InstanceOf,
    /// `a in b`.
    In,
}

/// A question about one value, which never runs script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Truthy,
    /// `null` or `undefined`.
    Nullish,
    /// Any object, functions included.
    Object,
    TypeOf(TypeName),
}

/// What `typeof` can answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeName {
    Undefined,
    Object,
    Boolean,
    Number,
    String,
    Symbol,
    BigInt,
    Function,
}

/// What a definition in a literal or class makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Member {
    Value,
    Getter,
    Setter,
}

/// How a script declares a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalKind {
    Var,
    Function,
    /// A block's function that sloppy code also hoists, which gives way silently on a conflict.
    BlockFunction,
    Let,
    Const,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Type,
    Reference,
    Syntax,
    Range,
}

/// How a suspended function is resumed. [`Instr::YieldRaw`](super::Instr) gives it as an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resume {
    Next = 0,
    Throw = 1,
    Return = 2,
}

/// One operand of an instruction, as its readers see it.
#[derive(Debug)]
pub enum Operand<'a> {
    Read(&'a mut Reg),
    Write(&'a mut Dst),
    ReadWrite(&'a mut InOut),
    Src(&'a mut Src),
    Regs(Regs),
    Label(&'a mut Label),
    JumpTable(JumpTableId),
    Const(ConstId),
    Name(Name),
    Function(FunctionId),
    Capture(CaptureIndex),
    CaptureList(CaptureList),
    /// Anything that needs no check.
    Plain(&'a dyn std::fmt::Debug),
}
