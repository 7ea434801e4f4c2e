//! Escape analysis: an object, cell or closure stays a list of values until its address is needed.
//!
//! It is then allocated on that path alone, with the fields that it has by then. Virtual objects
//! never form a cycle, so each can be made from finished parts.

use super::Builder;
use super::state::Allocation;
use crate::jit::graph::*;
use crate::jit::helpers;
use crate::jit::types::Types;

/// A longer literal is allocated at once, since each side exit would have to list its values.
const MAX_FIELDS: usize = 24;

impl Builder<'_, '_> {
    pub(super) fn new_virtual(&mut self, template: Template, fields: Vec<Id>) -> Id {
        let types = if template == Template::Cell { Types::INTERNAL } else { Types::OBJECT };
        let id = self.node(Op::Virtual, Repr::Tagged, types);
        self.origins.insert(id, self.scope().position());
        let is_large = fields.len() > MAX_FIELDS;
        self.state.allocations.insert(id, Allocation::Virtual { template, fields });
        if is_large { self.materialize(id) } else { id }
    }

    /// The real object, if a virtual one has been allocated on this path.
    pub(super) fn resolve(&self, id: Id) -> Id {
        match self.state.allocations.get(&id) {
            Some(&Allocation::Made(real)) => real,
            _ => id,
        }
    }

    pub(super) fn as_virtual(&self, id: Id) -> Option<(Template, &[Id])> {
        match self.state.allocations.get(&id)? {
            Allocation::Virtual { template, fields } => Some((*template, fields)),
            Allocation::Made(_) => None,
        }
    }

    pub(super) fn virtual_field(&self, id: Id, index: usize) -> Option<Id> {
        Some(self.resolve(*self.as_virtual(id)?.1.get(index)?))
    }

    /// Sets or adds a field, unless the object is real, or has to be made so.
    pub(super) fn set_virtual(
        &mut self,
        id: Id,
        new: Option<Template>,
        index: usize,
        value: Id,
    ) -> bool {
        let mut reached = Vec::new();
        self.reach(value, &mut reached);
        if reached.contains(&id) || index >= MAX_FIELDS {
            self.materialize(id);
        }
        let Some(Allocation::Virtual { template, fields }) = self.state.allocations.get_mut(&id)
        else {
            return false;
        };
        *template = new.unwrap_or(*template);
        fields.resize(fields.len().max(index + 1), value);
        fields[index] = value;
        true
    }

    /// Lists the virtual objects that `id` reaches, each after those in its fields.
    pub(super) fn reach(&self, id: Id, reached: &mut Vec<Id>) {
        if let Some((_, fields)) = self.as_virtual(id).filter(|_| !reached.contains(&id)) {
            fields.iter().for_each(|&field| self.reach(field, reached));
            reached.push(id);
        }
    }

    /// The virtual objects that the frames and the pending result reach.
    pub(super) fn live_virtuals(&self) -> Vec<Id> {
        let mut reached = Vec::new();
        if !self.state.allocations.is_empty() {
            let roots = self.state.slots.iter().chain(&self.state.result);
            roots.for_each(|&id| self.reach(id, &mut reached));
        }
        reached
    }

    pub(super) fn materialize(&mut self, id: Id) -> Id {
        let Some((template, fields)) = self.as_virtual(id) else { return self.resolve(id) };
        let (fields, types) = (fields.to_vec(), self.types(id));
        let (values, count) = (self.array_of(&fields), self.word(fields.len()));
        let (function, details) = helpers::allocator(template, fields.len());
        let [first, second] = details.map(|detail| self.word(detail as usize));
        let real = self.helper(function as _, &[values, count, first, second], types);
        self.state.allocations.insert(id, Allocation::Made(real));
        self.describe_new(real, template);
        real
    }

    /// The frames as they stand before the instruction in hand.
    pub(super) fn snapshot(&mut self) -> SnapshotId {
        let live = (0..).zip(&self.state.slots).filter(|&(_, &id)| id != Id::NONE);
        let slots: Vec<(Slot, Id)> = live.map(|(slot, &id)| (slot, self.resolve(id))).collect();
        let mut reached = Vec::new();
        slots.iter().for_each(|&(_, id)| self.reach(id, &mut reached));
        let describe = |&id: &Id| {
            let (template, fields) = self.as_virtual(id)?;
            Some((id, template, fields.iter().map(|&field| self.resolve(field)).collect()))
        };
        let objects: Vec<_> = reached.iter().filter_map(describe).collect();
        let (top, pc) = (self.scope().base, self.scope().pc().expose_provenance());
        let unpaid = self.state.unpaid;
        self.size += slots.len() / 8;
        let callees = self.scopes[1..].iter().map(|scope| scope.base - 1).collect();
        self.graph.snapshots.push(Snapshot { slots, callees, objects, top, pc, unpaid });
        self.graph.snapshots.len() as SnapshotId - 1
    }
}
