//! Where a function's variables are declared, for inspection.

use super::{ConstId, Label, Reg, Stepping};
use crate::syntax::Span;

#[derive(Debug, Default)]
pub struct Variables {
    /// The offset in the source of each capture's declaration.
    pub captures: Vec<u32>,
    /// The same for the slots of each environment, by the constant that names them.
    pub environments: Vec<(ConstId, Box<[u32]>)>,
    pub locals: Vec<LocalVariable>,
    /// Set in code that is compiled for a debugger.
    pub stepping: Option<Box<Stepping>>,
    /// The declarations of the parameters that only `arguments` has put in an environment.
    pub named_by_arguments: Vec<u32>,
}

/// A variable that a register holds, or holds the cell of, for instructions `start..end`.
#[derive(Clone, Copy, Debug)]
pub struct LocalVariable {
    /// Its name in its declaration.
    pub name: Span,
    pub register: Reg,
    pub start: Label,
    pub end: Label,
}

impl Variables {
    /// The name of the variable that `register` holds at instruction `at`.
    pub fn local(&self, register: Reg, at: Label) -> Option<Span> {
        let mut locals = self.locals.iter().rev();
        locals
            .find(|it| it.register == register && (it.start..it.end).contains(&at))
            .map(|it| it.name)
    }
}
