//! What code that is compiled for a debugger says about its variables.

use super::{Label, Name, Reg};
use std::ops::Range;

/// Why a `Step` instruction is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// A statement, or a part of a loop's head, is about to run.
    Statement,
    /// A `debugger` statement.
    Debugger,
    /// A unit starts. Nothing pauses here.
    Load,
    /// A `catch` clause starts, which tells its handler from that of a `finally`. Nothing pauses here.
    Catch,
}

#[derive(Debug, Default)]
pub struct Stepping {
    /// Each comes after those around it.
    pub scopes: Vec<SteppedScope>,
    /// For each capture, whether a debugger may assign it.
    pub writable_captures: Vec<bool>,
}

/// Its registers are live at every instruction of `code`, so that a debugger can read them.
#[derive(Debug)]
pub struct SteppedScope {
    pub extent: Extent,
    pub code: Range<Label>,
    pub variables: Vec<SteppedVariable>,
    /// Holds the environment that has the rest of its variables.
    pub environment: Option<Reg>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Block,
    Function,
    /// The outer variables that a lifted function takes as arguments.
    Passed,
}

/// The register holds its value or its cell, or the hole before its declaration.
#[derive(Clone, Copy, Debug)]
pub struct SteppedVariable {
    pub name: Name,
    pub register: Reg,
    /// Not a constant, and no closure has a copy of it.
    pub is_writable: bool,
}

impl SteppedScope {
    pub fn registers(&self) -> impl Iterator<Item = Reg> {
        self.variables.iter().map(|variable| variable.register).chain(self.environment)
    }
}

impl Stepping {
    pub(super) fn allocated_bytes(&self) -> usize {
        let variables: usize = self.scopes.iter().map(|it| size_of_val(&*it.variables)).sum();
        size_of::<Self>() + size_of_val(&*self.scopes) + variables + self.writable_captures.len()
    }
}
