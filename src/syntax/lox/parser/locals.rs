//! The local names in scope, as far as the static errors need them.

use crate::syntax::Atom;
use foldhash::HashSet;

#[derive(Default)]
pub struct Locals {
    /// Outermost first. Globals are in none.
    scopes: Vec<HashSet<Atom>>,
    /// The local whose initialiser is being parsed. No expression declares, so there is only one.
    pub unfinished: Option<Atom>,
}

impl Locals {
    pub fn enter(&mut self) {
        self.scopes.push(HashSet::default());
    }

    pub fn leave(&mut self) {
        self.scopes.pop();
    }

    pub fn is_at_top_level(&self) -> bool {
        self.scopes.is_empty()
    }

    /// Whether the name may be declared here. A global may be declared again.
    pub fn declare(&mut self, name: Atom) -> bool {
        self.scopes.last_mut().is_none_or(|scope| scope.insert(name))
    }
}
