//! The tree of a Lox program. Chains are flat lists, so that only nesting makes it deep.

use crate::syntax::{Atom, Span};

/// An identifier, `this` or `super`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub atom: Atom,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    String(Atom),
    /// Also `this`.
    Variable(Name),
    Assign(Name, &'a Expr<'a>),
    /// `object.field = value`
    Set(&'a Expr<'a>, Name, &'a Expr<'a>),
    Not(&'a Expr<'a>),
    Negate(&'a Expr<'a>),
    /// Operators that apply from left to right. There is at least one.
    Operations(&'a Expr<'a>, &'a [Operation<'a>]),
    /// Two or more operands of `or`, or else of `and`.
    Logical {
        is_or: bool,
        operands: &'a [Expr<'a>],
    },
    /// One or more calls and property reads.
    Steps(&'a Expr<'a>, &'a [Step<'a>]),
    Super(&'a Super<'a>),
}

/// `super.method`, and its call if one follows directly.
#[derive(Debug)]
pub struct Super<'a> {
    pub class: Name,
    pub this: Name,
    pub method: Name,
    pub arguments: Option<Arguments<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
}

#[derive(Clone, Copy, Debug)]
pub struct Operation<'a> {
    pub operator: Operator,
    /// Of the operator.
    pub span: Span,
    pub right: Expr<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    Get(Name),
    Call(Arguments<'a>),
    /// `.method(arguments)`
    Invoke(Name, Arguments<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Arguments<'a> {
    pub values: &'a [Expr<'a>],
    /// The closing parenthesis, whose line an error in the call gives.
    pub close: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Stmt<'a> {
    Expression(&'a Expr<'a>),
    Print(&'a Expr<'a>),
    Var(Name, &'a Expr<'a>),
    Function(&'a Function<'a>),
    Class(&'a Class<'a>),
    Block(&'a [Stmt<'a>]),
    /// The arms of `if` and each `else if`, and then the `else`.
    If(&'a [(Expr<'a>, Stmt<'a>)], Option<&'a Stmt<'a>>),
    /// `while`, or `for` without its first clause, which a block around it holds.
    Loop(&'a Loop<'a>),
    Return(Option<&'a Expr<'a>>),
}

#[derive(Debug)]
pub struct Loop<'a> {
    pub condition: Expr<'a>,
    pub body: Stmt<'a>,
    pub increment: Option<Expr<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Script,
    Function,
    Method,
    /// The method `init`, which always returns `this`.
    Initialiser,
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub name: Name,
    pub role: Role,
    pub parameters: &'a [Name],
    pub body: &'a [Stmt<'a>],
    pub span: Span,
}

impl Function<'_> {
    /// The variable `this`, which a method declares where its own name stands.
    pub fn this(&self) -> Option<Name> {
        matches!(self.role, Role::Method | Role::Initialiser)
            .then_some(Name { atom: Atom::THIS, ..self.name })
    }
}

#[derive(Debug)]
pub struct Class<'a> {
    pub name: Name,
    pub superclass: Option<Name>,
    pub methods: &'a [Function<'a>],
}

impl Class<'_> {
    /// The variable `super`, which a subclass declares where it names its superclass.
    pub fn super_variable(&self) -> Option<Name> {
        self.superclass.map(|name| Name { atom: Atom::SUPER, ..name })
    }
}
