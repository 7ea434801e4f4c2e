//! Text to tree, with spans and early errors.

mod arena;
mod atoms;
mod dialect;
mod highlight;
pub mod js;
mod location;
pub mod lox;
mod source;
mod source_map;

pub use arena::Arena;
pub use atoms::{Atom, Atoms};
pub use dialect::Dialect;
pub use highlight::{Token, TokenKind};
pub use location::Location;
pub use source::{Source, Span, SyntaxError, extension_of};

/// What a token is taken to add to the tree, and to the lists that are collected for it.
const TOKEN_BYTES: usize = 56;
