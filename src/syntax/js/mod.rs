//! The JavaScript parser: <https://tc39.es/ecma262/#sec-grammar-summary>
//!
//! One pass of recursive descent builds the tree and finds every early error. In JavaScript it never
//! backs up: what turns out to be a pattern or a parameter list is converted from the expression.

pub mod ast;
pub mod commonjs;
mod declared;
mod deferral;
mod highlight;
mod lexer;
mod options;
mod parser;
mod private_names;
#[cfg(test)]
mod tests;

pub use deferral::{Bookmark, Deferral, Deferred, OuterUse, Summariser};
pub use highlight::{each_token, highlight};
pub use options::{Goal, Options, function_source};

use super::{Arena, Atoms, Source, Span, SyntaxError};
use ast::Program;
use parser::Parser;

/// How many statements, expressions and patterns may enclose one another. A construct such as a
/// function in parentheses takes a few for each of its own levels.
pub const MAX_DEPTH: u32 = 8_000;
/// How many operators, calls, member accesses and `else if`s may lie on one path down the tree.
pub const MAX_CHAIN: u32 = 100_000;
/// Keeps every offset and node number within 32 bits.
const MAX_SOURCE_BYTES: usize = 1 << 30;

/// Parses `source`, or reports its first error.
pub fn parse<'a>(
    arena: &'a Arena,
    source: &Source,
    atoms: &mut Atoms,
    options: &Options<'_>,
) -> Result<Program<'a>, SyntaxError> {
    parse_deferring(arena, source, atoms, options, None)
}

/// As [`parse`]. With a summariser, deferred functions lose their bodies.
pub fn parse_deferring<'a>(
    arena: &'a Arena,
    source: &Source,
    atoms: &mut Atoms,
    options: &Options<'_>,
    mut summariser: Option<&mut (dyn Summariser + 'static)>,
) -> Result<Program<'a>, SyntaxError> {
    if source.bytes().len() > MAX_SOURCE_BYTES {
        let message = "the source is larger than the limit of 1 GiB".into();
        return Err(SyntaxError { message, span: Span::default() });
    }
    if options.goal == Goal::Entry {
        return entry(arena, source, atoms, *options).map_err(|error| *error);
    }
    let mut attempt = |goal| {
        if let Some(summariser) = &mut summariser {
            summariser.restart();
        }
        let mut parser = Parser::new(arena, source, atoms, Options { goal, ..*options });
        parser.summariser = summariser.as_deref_mut();
        let program = crate::native_stack::ensure(|| parser.program());
        (program.map_err(|error| *error), parser.saw_module_declaration)
    };
    if options.goal != Goal::ScriptOrModule {
        return attempt(options.goal).0;
    }
    let (script, has_declaration) = attempt(Goal::Script);
    if has_declaration {
        return attempt(Goal::Module).0;
    }
    // A script can also stop earlier, at a top-level `await`, so only a second try can tell.
    script.or_else(|error| match attempt(Goal::Module) {
        (module, true) => module,
        _ => Err(error),
    })
}

/// Parses a deferred function again. Gives the number of its nodes too.
pub fn parse_deferred<'a>(
    arena: &'a Arena,
    source: &Source,
    atoms: &mut Atoms,
    (bookmark, deferral): (Bookmark, Deferral),
    summariser: &mut (dyn Summariser + 'static),
) -> Result<(&'a ast::Function<'a>, u32), SyntaxError> {
    let goal = if bookmark.in_module { Goal::Module } else { Goal::Script };
    let Bookmark { parameters: start, is_strict, .. } = bookmark;
    let options = Options { goal, start, deferral, is_strict, ..Options::default() };
    let mut parser = Parser::new(arena, source, atoms, options);
    parser.summariser = Some(summariser);
    crate::native_stack::ensure(|| parser.deferred_function(bookmark)).map_err(|error| *error)
}

/// If it is neither an object nor statements, the error is that of the reading that got further.
fn entry<'a>(
    arena: &'a Arena,
    source: &Source,
    atoms: &mut Atoms,
    options: Options<'_>,
) -> Parsed<Program<'a>> {
    let mut parser = Parser::new(arena, source, atoms, options);
    parser.wants_expression = parser.is_at_brace();
    match crate::native_stack::ensure(|| parser.program()) {
        Err(first) if parser.wants_expression => {
            let mut parser = Parser::new(arena, source, atoms, options);
            crate::native_stack::ensure(|| parser.program())
                .map_err(|second| std::cmp::max_by_key(first, second, |error| error.span.end))
        }
        parsed => parsed,
    }
}

/// The error is boxed to keep the results of the recursive descent small.
type Parsed<T> = Result<T, Box<SyntaxError>>;

#[cold]
fn fail<T>(span: Span, message: impl Into<String>) -> Parsed<T> {
    Err(Box::new(SyntaxError { message: message.into(), span }))
}
