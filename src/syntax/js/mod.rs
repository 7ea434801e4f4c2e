//! The JavaScript parser: <https://tc39.es/ecma262/#sec-grammar-summary>

pub mod ast;
mod options;

pub use options::{Goal, Options, function_source};

use super::{Atoms, Source, Span, SyntaxError};
use bumpalo::Bump;

/// Parses `source`, or reports its first error.
pub fn parse<'a>(
    _arena: &'a Bump,
    _source: &Source,
    _atoms: &mut Atoms,
    _options: &Options<'_>,
) -> Result<ast::Program<'a>, SyntaxError> {
    Err(SyntaxError { message: "JavaScript cannot be parsed yet".into(), span: Span::default() })
}
