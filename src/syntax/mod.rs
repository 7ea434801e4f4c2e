//! Text to tree, with spans and early errors.

mod arena;
mod atoms;
mod dialect;
mod highlight;
pub mod js;
pub mod lox;
mod source;

pub use arena::Arena;
pub use atoms::{Atom, Atoms};
pub use dialect::Dialect;
pub use highlight::{Token, TokenKind};
pub use source::{Source, Span, SyntaxError};

/// What a token is taken to add to the tree, and to the lists that are collected for it.
const TOKEN_BYTES: usize = 56;
