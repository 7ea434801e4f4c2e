//! Functions and classes.

use super::{Block, Element, Expr, Identifier, NodeId, Pattern, PropertyKey, Stmt};
use crate::syntax::js::Deferred;
use crate::syntax::{Atom, Span};

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub id: NodeId,
    /// The name after `function`. Methods and arrows have none.
    pub name: Option<Identifier>,
    pub kind: FunctionKind,
    pub is_async: bool,
    pub is_generator: bool,
    pub is_strict: bool,
    /// No pattern, default or rest.
    pub has_simple_parameters: bool,
    pub parameters: &'a [Element<'a>],
    pub rest: Option<Pattern<'a>>,
    /// The expression body of an arrow appears as one `return`.
    pub body: &'a [Stmt<'a>],
    /// What `toString` shows. For a constructor, this covers its whole class.
    pub span: Span,
    pub deferred: Option<&'a Deferred<'a>>,
    pub container: Option<&'a Container<'a>>,
}

/// Marks a function as the body of a TypeScript enum or namespace, which is its one parameter.
/// Unless a variable inside hides it, the name of a member means that property of the parameter.
#[derive(Clone, Copy, Debug)]
pub struct Container<'a> {
    /// Declarations that merge have one number, and share their members.
    pub number: u32,
    pub members: &'a [Atom],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// Written with the `function` keyword.
    Normal,
    Arrow,
    Method,
    Getter,
    Setter,
    BaseConstructor,
    DerivedConstructor,
}

#[derive(Clone, Copy, Debug)]
pub struct Class<'a> {
    pub id: NodeId,
    pub name: Option<Identifier>,
    pub heritage: Option<&'a Expr<'a>>,
    pub constructor: Option<&'a Function<'a>>,
    /// In source order, without the constructor.
    pub members: &'a [ClassMember<'a>],
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct ClassMember<'a> {
    pub id: NodeId,
    pub kind: ClassMemberKind<'a>,
    pub is_static: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ClassMemberKind<'a> {
    /// A method, a getter or a setter, as the function's kind says.
    Method {
        key: PropertyKey<'a>,
        function: &'a Function<'a>,
    },
    Field {
        key: PropertyKey<'a>,
        value: Option<&'a Expr<'a>>,
    },
    /// Holds its own `var`s, like the body of a function.
    StaticBlock(Block<'a>),
}
