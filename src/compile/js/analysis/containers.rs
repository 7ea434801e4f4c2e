//! The names that mean members of TypeScript's enums and namespaces.

use super::Analysis;
use crate::budget;
use crate::scope::{BindingId, Use};
use crate::syntax::Atom;
use crate::syntax::js::ast::{Container, Identifier};
use foldhash::HashSet;

#[derive(Default)]
pub struct Containers {
    /// Outermost first: the number of each, and the parameter that holds its object.
    pub open: Vec<(u32, BindingId)>,
    pub members: HashSet<(u32, Atom)>,
}

impl Containers {
    pub fn enter(&mut self, &Container { number, members }: &Container<'_>, object: BindingId) {
        self.open.push((number, object));
        self.members.extend(members.iter().map(|&name| (number, name)));
    }
}

impl Analysis<'_, '_> {
    /// Notes that `identifier` is a property of a container, if it is.
    #[inline]
    pub(super) fn refer_to_member(&mut self, identifier: Identifier) -> bool {
        let Containers { open, members } = &self.containers;
        let is_owner = |(number, _): &&(u32, _)| {
            budget::count_steps(1);
            members.contains(&(*number, identifier.name))
        };
        let Some(&(_, object)) = open.iter().rfind(is_owner) else { return false };
        let plan = self.builder.plan();
        let variable = self.builder.lookup(identifier.name);
        if variable.is_some_and(|variable| plan[variable].scope >= plan[object].scope) {
            return false;
        }
        self.builder.note(object, Use::Read, identifier.span);
        self.facts.members.insert(identifier.id, object);
        true
    }
}
