//! Matches uses of private names with their declarations, which may come later in the class.

use super::ast::{FunctionKind, Identifier};
use crate::syntax::Atom;
use foldhash::HashMap;
use std::collections::hash_map::Entry;

/// The private names of one class, each with the accessor that may still join it.
#[derive(Default)]
pub struct ClassNames(HashMap<Atom, Option<(FunctionKind, bool)>>);

impl ClassNames {
    /// Records a field (`None`) or a method, and tells whether it is free of conflict.
    pub fn declare(&mut self, name: Atom, kind: Option<FunctionKind>, is_static: bool) -> bool {
        match self.0.entry(name) {
            Entry::Occupied(mut entry) => {
                entry.insert(None).is_some_and(|partner| Some(partner) == kind.zip(Some(is_static)))
            }
            Entry::Vacant(entry) => {
                entry.insert(match kind {
                    Some(FunctionKind::Getter) => Some((FunctionKind::Setter, is_static)),
                    Some(FunctionKind::Setter) => Some((FunctionKind::Getter, is_static)),
                    _ => None,
                });
                true
            }
        }
    }
}

/// The uses that no class has declared so far, by name and in source order.
#[derive(Default)]
pub struct UnresolvedUses(HashMap<Atom, Vec<Identifier>>);

impl UnresolvedUses {
    pub fn add(&mut self, name: Identifier) {
        self.0.entry(name.name).or_default().push(name);
    }

    /// Resolves the uses within a class body that began at `body_start` and has just ended.
    pub fn resolve(&mut self, names: &ClassNames, body_start: u32) {
        for name in names.0.keys() {
            if let Some(uses) = self.0.get_mut(name) {
                uses.truncate(uses.partition_point(|name| name.span.start < body_start));
            }
        }
    }

    /// The first use that none of the names `outside` the program accounts for.
    pub fn first_undeclared(&mut self, outside: &[Atom]) -> Option<Identifier> {
        for name in outside {
            self.0.remove(name);
        }
        self.0.values().filter_map(|uses| uses.first().copied()).min_by_key(|name| name.span.start)
    }
}
