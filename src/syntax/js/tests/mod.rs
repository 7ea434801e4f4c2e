//! Tables of small programs, with what the parser must make of each.

mod grammar;
mod limits;
mod tree;
mod typescript;

use super::ast::Program;
use super::{Goal, Options, parse};
use crate::syntax::Arena;
use crate::syntax::{Atoms, Source, SyntaxError};

fn inspect<R>(
    text: &str,
    goal: Goal,
    look: impl FnOnce(Program<'_>, &Atoms) -> R,
) -> Result<R, SyntaxError> {
    let (arena, mut atoms) = (Arena::default(), Atoms::new());
    let options = Options { goal, ..Options::default() };
    let program = parse(&arena, &Source::new("test", text), &mut atoms, &options)?;
    Ok(look(program, &atoms))
}

fn check(text: &str, goal: Goal) -> Result<(), SyntaxError> {
    inspect(text, goal, |_, _| ())
}
