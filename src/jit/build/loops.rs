//! Loops. The builder passes through a loop once, so it has to guess what the body will do.
//!
//! It guesses the best: that variables keep their types, that nothing in the heap changes, and that
//! no object escapes. A back edge that shows otherwise corrects the [`Forecast`], and the whole
//! graph is built again. Forecasts only get worse, so that ends after a few rounds.

use super::merge::{Variable, repr_for};
use super::scope::Position;
use super::state::{Allocation, State};
use super::{Builder, Built};
use crate::bytecode::Label;
use crate::jit::graph::*;
use crate::jit::types::Types;
use foldhash::{HashMap, HashSet};

/// A loop of up to this many nodes is worth building twice, to take its checks out of it.
const MAX_PEELED_NODES: usize = 500;

/// What earlier rounds have found out about one loop.
#[derive(Default)]
pub(super) struct Forecast {
    /// The types that come round the back edge, by slot.
    registers: HashMap<usize, Types>,
    /// The same for the fields that it assigns, by where their virtual object is made.
    fields: HashMap<(Position, usize), Types>,
    escaping: HashSet<Position>,
    changed: HashSet<Field>,
    /// Whether it makes calls, after which nothing is known that is worth keeping.
    calls: bool,
    /// Set once its first turn is seen to be worth building apart.
    pub peels: bool,
}

/// A loop whose body is being built.
pub(super) struct OpenLoop {
    pub header: Label,
    /// What holds at the start of every turn.
    start: State,
    phis: Vec<(Variable, Id)>,
    first_node: usize,
    calls_before: usize,
    loops_before: usize,
}

impl Builder<'_, '_> {
    fn forecast(&mut self) -> &mut Forecast {
        let position = self.scope().position();
        self.forecasts.entry(position).or_default()
    }

    /// Makes the path in hand, which stands at `header`, the entry of the loop that ends at `last`.
    pub(super) fn open_loop(&mut self, header: Label, last: Label) -> Built<()> {
        let base = self.scope().base as usize;
        let assigned = self.scope().assigned_in(header..=last);
        let mut slots: Vec<usize> =
            assigned.into_iter().map(|reg| base + usize::from(reg)).collect();
        slots.retain(|&slot| self.state.slots[slot] != Id::NONE);
        let (mut variables, mut arguments) = (Vec::new(), Vec::new());
        for slot in slots {
            let forecast = self.forecast().registers.get(&slot).copied().unwrap_or_default();
            let seen = self.scope().types_at_header(slot - base);
            variables.push((Variable::Slot(slot), forecast, seen));
            self.materialize(self.state.slots[slot]);
        }
        self.settle_objects(&mut variables);

        let mut phis = Vec::new();
        for (variable, forecast, seen) in variables {
            let value = *self.state.variable(variable);
            let (value, known) = (self.resolve(value), self.types(self.resolve(value)));
            let guesses = self.repr(value) == Repr::Tagged && known.meets(seen);
            let types = forecast | if guesses { known & seen } else { known };
            let repr = repr_for(types);
            arguments.push(self.convert(value, repr, types)?);
            let types = match repr {
                Repr::Tagged => Types::ANY,
                Repr::Bool => Types::BOOL,
                _ => types,
            };
            phis.push((variable, self.node(Op::Phi, repr, types)));
        }
        self.pay();
        let block = self.new_block(false);
        self.graph.blocks[block].phis = phis.iter().map(|&(_, phi)| phi).collect();
        self.continue_in(block, arguments);
        phis.iter().for_each(|&(variable, phi)| *self.state.variable(variable) = phi);

        if self.forecast().calls {
            self.forget_all();
        }
        let changed = self.forecast().changed.clone();
        self.forget(|field| changed.contains(&field));
        (self.state.credit, self.state.resume) = (None, None);
        self.has_loops = true;
        let open = OpenLoop {
            header,
            start: self.state.clone(),
            phis,
            first_node: self.graph.nodes.len(),
            calls_before: self.calls,
            loops_before: self.loops,
        };
        self.scope_mut().open_loops.push(open);
        Ok(())
    }

    /// Allocates the objects that escape in the loop, and lists the fields that change in the rest.
    fn settle_objects(&mut self, variables: &mut Vec<(Variable, Types, Types)>) {
        let mut fields = Vec::new();
        for id in self.live_virtuals() {
            let origin = self.origins[&id];
            if self.forecast().escaping.contains(&origin) {
                self.materialize(id);
            }
            for index in 0..self.as_virtual(id).map_or(0, |(_, fields)| fields.len()) {
                if let Some(&types) = self.forecast().fields.get(&(origin, index)) {
                    self.materialize(self.virtual_field(id, index).unwrap_or(id));
                    fields.push((id, index, types));
                }
            }
        }
        fields.retain(|&(id, ..)| self.as_virtual(id).is_some());
        let as_variable = |(id, index, types)| (Variable::Field(id, index), types, Types::NONE);
        variables.extend(fields.into_iter().map(as_variable));
    }

    /// Ends the path in hand, which stands at the header of this open loop again.
    pub(super) fn close_turn(&mut self, open: &OpenLoop) -> Built<()> {
        let mut arguments = Vec::new();
        for &(variable, phi) in &open.phis {
            if matches!(variable, Variable::Field(id, _) if self.as_virtual(id).is_none()) {
                continue;
            }
            let value = *self.state.variable(variable);
            let (value, Node { repr, types: room, .. }) = (self.resolve(value), self.graph[phi]);
            let types = self.types(value);
            let guesses = match variable {
                Variable::Slot(slot) if self.repr(value) == Repr::Tagged => {
                    let seen = self.scope().types_at_header(slot - self.scope().base as usize);
                    (seen & types).is_within(room)
                }
                _ => false,
            };
            if types.is_within(room) || guesses {
                arguments.push(self.convert(value, repr, room)?);
                continue;
            }
            self.is_mistaken = true;
            let known = match variable {
                Variable::Field(id, index) => {
                    let origin = self.origins[&id];
                    self.forecast().fields.entry((origin, index)).or_default()
                }
                Variable::Slot(slot) => self.forecast().registers.entry(slot).or_default(),
                Variable::Result => unreachable!("no result is pending at a loop's header"),
            };
            *known |= types | room;
        }
        self.pay();
        self.check_objects(open);
        self.check_loads(open);
        self.end(End::Jump(open.start.block, arguments))
    }

    fn check_objects(&mut self, open: &OpenLoop) {
        let mut reached = Vec::new();
        let before = std::mem::replace(&mut self.state, open.start.clone());
        self.state.slots.iter().for_each(|&id| self.reach(id, &mut reached));
        self.state = before;
        for id in reached {
            let Allocation::Virtual { template, fields } = &open.start.allocations[&id] else {
                continue;
            };
            let origin = self.origins[&id];
            let now =
                self.as_virtual(id).filter(|now| (now.0, now.1.len()) == (*template, fields.len()));
            let Some(now) = now.map(|(_, fields)| fields.to_vec()) else {
                self.forecast().escaping.insert(origin);
                self.is_mistaken = true;
                continue;
            };
            for (index, (&old, new)) in fields.iter().zip(now).enumerate() {
                if old != new && !open.phis.contains(&(Variable::Field(id, index), old)) {
                    let types = self.types(self.resolve(new));
                    *self.forecast().fields.entry((origin, index)).or_default() |= types;
                    self.is_mistaken = true;
                }
            }
        }
    }

    /// Checks that the loads which the turn started with still hold.
    fn check_loads(&mut self, open: &OpenLoop) {
        if self.calls > open.calls_before && !self.forecast().calls {
            (self.forecast().calls, self.is_mistaken) = (true, true);
        }
        for (op, value) in &open.start.available {
            if let Op::Load(at) = op
                && at.field != Field::Fixed
                && self.state.available.get(op) != Some(value)
            {
                self.forecast().changed.insert(at.field);
                self.is_mistaken = true;
            }
        }
    }

    /// Ends the newest open loop, and decides if the next round should peel it.
    pub(super) fn close_loop(&mut self) {
        let open = self.scope_mut().open_loops.pop().expect("a loop is open");
        let is_simple = (self.calls, self.loops) == (open.calls_before, open.loops_before)
            && self.graph.nodes.len() - open.first_node <= MAX_PEELED_NODES;
        self.loops += 1;
        self.scope_mut().index = open.header;
        let is_invariant = |id: Id| {
            let id = match self.graph[id].op {
                Op::Unary(Unary::Address, object) => object,
                _ => id,
            };
            let is_phi = open.phis.iter().any(|&(_, phi)| phi == id);
            self.graph.constant(id).is_some() || ((id.0 as usize) < open.first_node && !is_phi)
        };
        let repeats_work = self.graph.nodes[open.first_node..].iter().any(|node| match node.op {
            Op::Load(at) => at.index.is_none() && is_invariant(at.base),
            Op::Unary(Unary::Is(_), value) | Op::Checked(Checked::Number(value)) => {
                is_invariant(value)
            }
            _ => false,
        });
        if is_simple && repeats_work && self.may_peel && !self.forecast().peels {
            (self.forecast().peels, self.is_mistaken) = (true, true);
        }
    }
}
