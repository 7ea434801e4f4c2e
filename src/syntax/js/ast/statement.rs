//! Statements and declarations.

use super::{Class, Export, Expr, Function, Import, NodeId, Pattern};
use crate::syntax::{Atom, Span};

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    Empty,
    Debugger,
    /// Directives too, since they give a script its completion value.
    Expr(&'a Expr<'a>),
    Block(Block<'a>),
    Variables(Variables<'a>),
    /// Always directly in a statement list: the parser drops its labels, and wraps it in a block
    /// where it is a branch of an `if`.
    Function(&'a Function<'a>),
    Class(&'a Class<'a>),
    If {
        test: &'a Expr<'a>,
        consequent: &'a Stmt<'a>,
        alternate: Option<&'a Stmt<'a>>,
    },
    While {
        test: &'a Expr<'a>,
        body: &'a Stmt<'a>,
    },
    DoWhile {
        body: &'a Stmt<'a>,
        test: &'a Expr<'a>,
    },
    For(&'a For<'a>),
    ForEach(&'a ForEach<'a>),
    Switch(&'a Switch<'a>),
    Try(&'a Try<'a>),
    With {
        id: NodeId,
        object: &'a Expr<'a>,
        body: &'a Stmt<'a>,
    },
    Labeled {
        label: Atom,
        body: &'a Stmt<'a>,
    },
    Break(Option<Atom>),
    Continue(Option<Atom>),
    Return(Option<&'a Expr<'a>>),
    Throw(&'a Expr<'a>),
    Import(&'a Import<'a>),
    Export(&'a Export<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub id: NodeId,
    pub body: &'a [Stmt<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Variables<'a> {
    pub kind: VariableKind,
    pub declarators: &'a [Declarator<'a>],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    Var,
    Let,
    Const,
    Using,
    AwaitUsing,
}

impl VariableKind {
    pub fn is_resource(self) -> bool {
        matches!(self, VariableKind::Using | VariableKind::AwaitUsing)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator<'a> {
    pub target: Pattern<'a>,
    pub value: Option<&'a Expr<'a>>,
}

/// `for (init; test; update) body`
#[derive(Clone, Copy, Debug)]
pub struct For<'a> {
    pub id: NodeId,
    /// A `Variables` or an `Expr` statement.
    pub init: Option<&'a Stmt<'a>>,
    pub test: Option<&'a Expr<'a>>,
    pub update: Option<&'a Expr<'a>>,
    pub body: &'a Stmt<'a>,
}

/// `for (target in subject) body`, and the same with `of`.
#[derive(Clone, Copy, Debug)]
pub struct ForEach<'a> {
    pub id: NodeId,
    pub kind: ForEachKind,
    /// `None` where the target is assigned and not declared.
    pub declaration: Option<VariableKind>,
    pub target: Pattern<'a>,
    /// The `1` of the sloppy form `for (var key = 1 in subject)`.
    pub initializer: Option<&'a Expr<'a>>,
    pub subject: &'a Expr<'a>,
    pub body: &'a Stmt<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForEachKind {
    In,
    Of,
    AwaitOf,
}

#[derive(Clone, Copy, Debug)]
pub struct Switch<'a> {
    pub id: NodeId,
    pub subject: &'a Expr<'a>,
    pub cases: &'a [Case<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    /// `None` for `default`.
    pub test: Option<&'a Expr<'a>>,
    pub body: &'a [Stmt<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Try<'a> {
    pub block: Block<'a>,
    pub catch: Option<Catch<'a>>,
    pub finally: Option<Block<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Catch<'a> {
    /// Names the scope of the parameter.
    pub id: NodeId,
    pub parameter: Option<Pattern<'a>>,
    pub block: Block<'a>,
}
