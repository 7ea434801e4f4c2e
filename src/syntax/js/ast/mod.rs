//! The JavaScript tree. Nodes are `Copy`, live in an arena, and are free of early errors.
//!
//! Operators, calls, member accesses and `else if` chain as deep as `MAX_CHAIN`, so every
//! recursion over the tree must go through `native_stack::ensure`.

mod expression;
mod function;
mod module;
mod pattern;
mod statement;

pub use expression::*;
pub use function::*;
pub use module::*;
pub use pattern::*;
pub use statement::*;

use crate::syntax::{Atom, Span};

/// A number below [`Program::node_count`] that no other node has, for side tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One occurrence of a variable, or of a private name, whose atom includes the `#`.
#[derive(Clone, Copy, Debug)]
pub struct Identifier {
    pub id: NodeId,
    pub name: Atom,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    pub id: NodeId,
    pub body: &'a [Stmt<'a>],
    pub span: Span,
    pub is_strict: bool,
    pub is_module: bool,
    /// Whether `await`, `for await` or `await using` appears outside every function.
    pub has_top_level_await: bool,
    pub node_count: u32,
    /// What each namespace exports in any of its declarations, by [`Container::number`].
    pub namespace_members: &'a [(u32, Atom)],
}
