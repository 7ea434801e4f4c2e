//! Finds redeclared names, in constant time for each declaration.
//!
//! Every name has one record of its innermost declarations. Leaving a scope undoes the changes
//! made in it, so a `var` never has to walk the blocks that it is hoisted through.

use crate::syntax::Atom;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declaration {
    /// Also a function at the top of a function or a script.
    Var,
    Lexical,
    /// A plain function in a sloppy block, which another of its kind may replace.
    SloppyFunction,
    /// Also a `catch` parameter that is not a pattern. A `var` may share its name.
    Parameter,
}

/// Scopes are numbered from 1 as they open, so 0 means that there is no such declaration.
#[derive(Clone, Copy, Default)]
struct Record {
    /// The innermost open scope that declares the name lexically.
    lexical_scope: u32,
    is_sloppy_function: bool,
    parameter_scope: u32,
}

/// An open scope. [`Declared::leave`] takes back the one that was open before.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    number: u32,
    /// The scope that holds the `var`s declared in this one.
    var_scope: u32,
    record_changes: usize,
    var_changes: usize,
}

#[derive(Default)]
pub struct Declared {
    current: Scope,
    opened: u32,
    /// By atom.
    records: Vec<Record>,
    /// By atom: how many scopes had opened at its last `var`. A scope that is still open contains
    /// that `var` if its number is no greater.
    last_vars: Vec<u32>,
    record_changes: Vec<(Atom, Record)>,
    var_changes: Vec<(Atom, u32)>,
}

impl Declared {
    pub fn enter_block(&mut self) -> Scope {
        self.opened += 1;
        let inner = Scope {
            number: self.opened,
            var_scope: self.current.var_scope,
            record_changes: self.record_changes.len(),
            var_changes: self.var_changes.len(),
        };
        std::mem::replace(&mut self.current, inner)
    }

    pub fn enter_function(&mut self) -> Scope {
        let outer = self.enter_block();
        self.current.var_scope = self.current.number;
        outer
    }

    pub fn leave(&mut self, outer: Scope) {
        for (name, record) in self.record_changes.drain(self.current.record_changes..).rev() {
            self.records[name.index()] = record;
        }
        if self.holds_vars() {
            for (name, last_var) in self.var_changes.drain(self.current.var_changes..).rev() {
                self.last_vars[name.index()] = last_var;
            }
        }
        self.current = outer;
    }

    pub fn current(&self) -> Scope {
        self.current
    }

    /// Leaves whatever scopes an error has left open inside `scope`, once that is left itself.
    pub fn abandon_within(&mut self, scope: Scope) {
        self.current = scope;
    }

    pub fn scope_number(&self) -> u32 {
        self.current.number
    }

    /// Whether the current scope has a lexical or `var` declaration of `name`.
    pub fn is_declared_here(&self, name: Atom) -> bool {
        let (record, here) = (self.records.get(name.index()), self.current.number);
        record.is_some_and(|it| it.lexical_scope == here || self.last_vars[name.index()] >= here)
    }

    /// Whether the current scope is the top of a function or of the program.
    pub fn holds_vars(&self) -> bool {
        self.current.number == self.current.var_scope
    }

    pub fn is_top_level(&self) -> bool {
        self.current.number == 1
    }

    /// Records a declaration, and tells whether it is free of conflict.
    pub fn declare(&mut self, name: Atom, declaration: Declaration) -> bool {
        let index = name.index();
        if index >= self.records.len() {
            self.records.resize(index + 1, Record::default());
            self.last_vars.resize(index + 1, 0);
        }
        let here = self.current.number;
        let old = self.records[index];
        let is_free = match declaration {
            Declaration::Var => {
                self.var_changes.push((name, self.last_vars[index]));
                self.last_vars[index] = self.opened;
                return old.lexical_scope < self.current.var_scope;
            }
            Declaration::Parameter => {
                self.records[index].parameter_scope = here;
                old.parameter_scope != here
            }
            Declaration::Lexical | Declaration::SloppyFunction => {
                let is_sloppy_function = declaration == Declaration::SloppyFunction;
                self.records[index] = Record { lexical_scope: here, is_sloppy_function, ..old };
                (old.lexical_scope != here || (is_sloppy_function && old.is_sloppy_function))
                    && old.parameter_scope != here
                    && self.last_vars[index] < here
            }
        };
        self.record_changes.push((name, old));
        is_free
    }

    /// Whether an open scope has a lexical or `var` declaration of `name`.
    pub fn contains(&self, name: Atom) -> bool {
        let record = self.records.get(name.index());
        record.is_some_and(|record| record.lexical_scope != 0 || self.last_vars[name.index()] != 0)
    }
}
