//! Text to tree, with spans and early errors.

mod source;

pub use source::{Position, Source, Span, SyntaxError};
