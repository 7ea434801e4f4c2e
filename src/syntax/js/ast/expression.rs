//! Expressions.

use super::{Class, Function, Identifier, NodeId, Pattern};
use crate::syntax::{Atom, Span};

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    /// Excludes parentheses around the whole expression.
    pub span: Span,
    pub grouping: Grouping,
}

/// It fills a word. A flag would leave odd padding, and copying that stalls the processor at each
/// level of the parser that an expression is returned through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum Grouping {
    Bare,
    Parenthesized,
}

impl Expr<'_> {
    pub fn is_parenthesized(&self) -> bool {
        self.grouping == Grouping::Parenthesized
    }
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    Null,
    Bool(bool),
    Number(f64),
    /// The digits have no prefix, separator or suffix.
    BigInt {
        digits: &'a str,
        radix: u32,
    },
    String(Atom),
    RegExp {
        pattern: Atom,
        flags: Atom,
    },
    Template(&'a Template<'a>),
    TaggedTemplate {
        tag: &'a Expr<'a>,
        template: &'a Template<'a>,
    },
    Identifier(Identifier),
    This(NodeId),
    NewTarget,
    /// Only the object of a `Member` or an `Index`, or the callee of a `Call`.
    Super,
    ImportMeta,
    ImportCall {
        specifier: &'a Expr<'a>,
        options: Option<&'a Expr<'a>>,
    },
    Array(&'a [Expr<'a>]),
    /// Only an element of an `Array`.
    Hole,
    /// Only an element of an `Array`, or an argument.
    Spread(&'a Expr<'a>),
    Object(&'a [Property<'a>]),
    /// A function expression or an arrow.
    Function(&'a Function<'a>),
    Class(&'a Class<'a>),
    /// `object.name`. Here and below, `is_optional` marks the link that was written with `?.`.
    Member {
        object: &'a Expr<'a>,
        name: Atom,
        is_optional: bool,
    },
    /// `object[index]`
    Index {
        object: &'a Expr<'a>,
        index: &'a Expr<'a>,
        is_optional: bool,
    },
    /// `object.#name`
    PrivateMember {
        object: &'a Expr<'a>,
        name: &'a Identifier,
        is_optional: bool,
    },
    Call {
        callee: &'a Expr<'a>,
        arguments: &'a [Expr<'a>],
        is_optional: bool,
    },
    /// Wraps a whole chain that has an optional link. A short circuit ends here.
    OptionalChain(&'a Expr<'a>),
    New {
        callee: &'a Expr<'a>,
        arguments: &'a [Expr<'a>],
    },
    Unary {
        operator: UnaryOperator,
        operand: &'a Expr<'a>,
    },
    /// The target is an identifier, a member access or, in sloppy code, a call (which throws).
    Update {
        operator: UpdateOperator,
        is_prefix: bool,
        target: &'a Expr<'a>,
    },
    Binary {
        operator: BinaryOperator,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    },
    Logical {
        operator: LogicalOperator,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    },
    /// `#name in object`
    PrivateIn {
        name: &'a Identifier,
        object: &'a Expr<'a>,
    },
    Conditional {
        test: &'a Expr<'a>,
        consequent: &'a Expr<'a>,
        alternate: &'a Expr<'a>,
    },
    /// `target = value`
    Assign {
        target: &'a Pattern<'a>,
        value: &'a Expr<'a>,
    },
    /// `target += value` and the like. The target is as for `Update`.
    CompoundAssign {
        operator: BinaryOperator,
        target: &'a Expr<'a>,
        value: &'a Expr<'a>,
    },
    /// `target &&= value` and the like. The target is an identifier or a member access.
    LogicalAssign {
        operator: LogicalOperator,
        target: &'a Expr<'a>,
        value: &'a Expr<'a>,
    },
    /// Two or more expressions joined by commas.
    Sequence(&'a [Expr<'a>]),
    Yield(Option<&'a Expr<'a>>),
    /// `yield* operand`
    YieldAll(&'a Expr<'a>),
    Await(&'a Expr<'a>),
}

/// There is one more piece than there are substitutions.
#[derive(Clone, Copy, Debug)]
pub struct Template<'a> {
    pub pieces: &'a [TemplatePiece],
    pub substitutions: &'a [Expr<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct TemplatePiece {
    /// `None` for a malformed escape, which only a tagged template may have.
    pub cooked: Option<Atom>,
    pub raw: Atom,
}

#[derive(Clone, Copy, Debug)]
pub enum PropertyKey<'a> {
    /// A name, a string, or a number in its canonical spelling. It may be an array index.
    Name(Atom),
    Computed(&'a Expr<'a>),
    /// Only in a class.
    Private(&'a Identifier),
}

/// An entry of an object literal.
#[derive(Clone, Copy, Debug)]
pub enum Property<'a> {
    /// `key: value`, or a shorthand, whose value is the identifier.
    Value {
        key: PropertyKey<'a>,
        value: &'a Expr<'a>,
    },
    /// `__proto__: value`, which sets the prototype.
    Prototype(&'a Expr<'a>),
    /// A method, a getter or a setter, as the function's kind says.
    Method {
        key: PropertyKey<'a>,
        function: &'a Function<'a>,
    },
    Spread(&'a Expr<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Minus,
    Plus,
    Not,
    BitNot,
    Typeof,
    Void,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum UpdateOperator {
    Increment,
    Decrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    BitAnd,
    BitOr,
    BitXor,
    Equal,
    NotEqual,
    StrictEqual,
    StrictNotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    In,
    Instanceof,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum LogicalOperator {
    And,
    Or,
    Coalesce,
}
