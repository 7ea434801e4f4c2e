//! Text to tree, with spans and early errors.

mod atoms;
pub mod js;
pub mod lox;
mod source;

pub use atoms::{Atom, Atoms};
pub use source::{Source, Span, SyntaxError};
