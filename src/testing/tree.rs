//! The small, typed language of generated programs.
//!
//! Types keep a program free of errors, and every function starts by spending one of its job's
//! [`CALLS_PER_JOB`], so every program ends.

/// Once a job has made this many calls, each further one returns at once.
pub(super) const CALLS_PER_JOB: u32 = 60;
/// Sums wrap here, so that every language prints them alike.
pub(super) const MODULUS: u32 = 997;

/// What a program is printed as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Uses everything that the generator has.
    JavaScript,
    /// Has functions, blocks and loops, but no function expressions or `break`.
    Lox,
}

/// A generated program. `Display` gives its source.
///
/// It runs its jobs in turn. In JavaScript, a full collection follows each, and a line that starts
/// with `alive` then lists the items that remain. A last collection follows the loss of all roots.
#[derive(Debug)]
pub struct Program {
    pub(super) language: Language,
    /// Whether it is printed as a module, whose globals are its exports.
    pub(super) is_module: bool,
    pub(super) variables: Vec<Variable>,
    pub(super) globals: Vec<VariableId>,
    pub(super) jobs: Vec<Function>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Int,
    /// A marked object, with a serial `id`, a `link` to an item and an action to `run`.
    Item,
    /// A function from an integer to an integer.
    Action,
    /// A function from an item to an action.
    Maker,
    /// A generator function from an item.
    Producer,
    /// A generator of integers.
    Generator,
    /// An async function from an item to an integer, which is printed.
    Task,
    /// An async generator function from an item. Its integers are printed.
    Stream,
    /// A class of items. It is held as a function whose parameter is `this`, which nothing names,
    /// and whose body sets the fields.
    Class,
}

pub(super) type VariableId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binding {
    Global,
    /// Belongs to its block. Parameters and function declarations do too.
    Let,
    Const,
    /// Belongs to its function.
    Var,
}

#[derive(Debug)]
pub(super) struct Variable {
    pub name: String,
    pub kind: Type,
    pub binding: Binding,
    /// Whether a function other than its own names it.
    pub is_captured: bool,
}

#[derive(Debug)]
pub(super) struct Function {
    pub kind: Type,
    pub parameter: VariableId,
    /// A second parameter, which no call passes, and its default. That makes no call.
    pub optional: Option<(VariableId, Expression)>,
    /// Ends with a `return`.
    pub body: Vec<Statement>,
    /// The variables of enclosing functions that it, or a function inside it, names.
    pub free: Vec<VariableId>,
}

/// Ways to write a named function that all mean the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Declaration,
    /// Declared at the end of its block, after its uses.
    Hoisted,
    Expression,
}

#[derive(Debug)]
pub(super) enum Statement {
    Declare(VariableId, Expression),
    /// A declaration that takes its value through a pattern.
    Unpack(VariableId, Expression, Pattern),
    /// Declares variables for the link and the action of an item.
    Destructure([VariableId; 2], Expression),
    /// The function can name itself.
    Define(VariableId, Function, Style),
    Evaluate(Expression),
    Print(Expression),
    Block(Vec<Statement>),
    /// Runs the body if the first integer is less than the second.
    IfLess(Expression, Expression, Vec<Statement>),
    Loop(Loop),
    Try(Try),
    Yield(Expression),
    Await(Wait),
    /// Calls a task or a stream with an item, and prints what comes of it.
    Spawn(Type, Expression, Expression),
    Return(Expression),
    /// Throws an item.
    Throw(Expression),
    Break,
    Continue,
}

/// Ways to bind one value that all mean the same.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pattern {
    Element,
    Property,
    Default,
}

/// What an `await` waits for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Wait {
    Microtask,
    /// The frame stays suspended through the collection after this job.
    NextJob,
}

/// Counts up from zero. The body may increment the counter, and never assigns it.
#[derive(Debug)]
pub(super) struct Loop {
    pub counter: VariableId,
    pub end: u32,
    pub body: Vec<Statement>,
}

#[derive(Debug)]
pub(super) struct Try {
    pub body: Vec<Statement>,
    pub catch: Option<(VariableId, Vec<Statement>)>,
    pub finally: Option<Vec<Statement>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Id,
    Link,
    Run,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Resumption {
    Next,
    Return,
}

#[derive(Debug)]
pub(super) enum Expression {
    Int(u32),
    /// A value of this type that holds nothing: what a reference is dropped for.
    Blank(Type),
    Read(VariableId),
    Assign(VariableId, Box<Expression>),
    Increment(VariableId),
    Sum(Box<Expression>, Box<Expression>),
    /// A new item with this action, linked to itself.
    NewItem(Box<Expression>),
    /// A new item of this class.
    Construct(Box<Expression>),
    Get(Box<Expression>, Field),
    Set(Box<Expression>, Field, Box<Expression>),
    Closure(Box<Function>),
    Call(Box<Expression>, Box<Expression>),
    /// Gives 0 if the generator has finished or is running.
    Resume(Box<Expression>, Resumption),
}

impl Field {
    pub fn name(self) -> &'static str {
        match self {
            Field::Id => "id",
            Field::Link => "link",
            Field::Run => "run",
        }
    }
}

impl Function {
    /// What a call returns once its job has none left.
    pub fn blank_result(&self) -> Expression {
        Expression::Blank(self.kind.result())
    }
}

impl Type {
    pub fn can_yield(self) -> bool {
        matches!(self, Type::Producer | Type::Stream)
    }

    pub fn is_async(self) -> bool {
        matches!(self, Type::Task | Type::Stream)
    }

    /// What a function of this type takes.
    pub fn parameter(self) -> Type {
        if self == Type::Action { Type::Int } else { Type::Item }
    }

    /// What the `return` statements of a function of this type give.
    pub fn result(self) -> Type {
        if self == Type::Maker { Type::Action } else { Type::Int }
    }
}
