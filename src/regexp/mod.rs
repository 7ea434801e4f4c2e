//! ECMAScript regular expressions, bounded in work and memory:
//! <https://tc39.es/ecma262/#sec-patterns>
//!
//! A pattern is parsed into a [`tree`], compiled into a [`program`], and run by a backtracking
//! [`Matcher`] that can stop between any two instructions and resume.
//!
//! No library fits. regress 0.12 has no budget. perex 0.1.18 has one, but reads no Latin-1, and on
//! twelve patterns of Octane its bare search took 6.1 µs where QuickJS took 9.7 µs for whole calls
//! of `test`; on three of those that backtrack it was slower than QuickJS.

mod char_set;
mod compile;
mod error;
mod flags;
mod guard;
mod landmark;
mod matcher;
mod parse;
mod prefilter;
mod program;
mod summary;
#[cfg(test)]
mod tests;
mod tree;
mod unicode;

pub use error::PatternError;
pub use flags::Flags;
pub use matcher::{Budget, Captures, Matcher, Outcome};
pub use tree::GroupName;

use crate::text::Units;
use program::Program;

/// Checks the syntax of a literal. It builds no sets, so [`Regex::new`] may still find the pattern
/// too large.
pub fn validate(pattern: Units<'_>, flags: Units<'_>) -> Result<(), PatternError> {
    parse::check(pattern, Flags::parse(flags)?)
}

/// A compiled pattern.
pub struct Regex {
    program: Program,
    flags: Flags,
    names: Vec<GroupName>,
    compile_steps: usize,
}

impl Regex {
    pub fn new(pattern: Units<'_>, flags: Flags) -> Result<Regex, PatternError> {
        let tree = parse::parse(pattern, flags)?;
        let program = compile::compile(&tree, flags)?;
        Ok(Regex { program, flags, names: tree.names, compile_steps: tree.work })
    }

    #[inline]
    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// What compiling cost, in steps like those of a search. Property escapes make it large.
    pub fn compile_steps(&self) -> usize {
        self.compile_steps
    }

    /// How many words each search has to set up.
    #[inline]
    pub fn register_count(&self) -> usize {
        self.program.register_count
    }

    /// The names of groups, in the order in which each first appears.
    #[inline]
    pub fn group_names(&self) -> &[GroupName] {
        &self.names
    }

    pub fn allocated_bytes(&self) -> usize {
        let names = self.names.iter().map(GroupName::allocated_bytes);
        size_of::<Regex>() + self.program.allocated_bytes() + names.sum::<usize>()
    }
}
