//! What the builder knows at one point of the code, and how it adds nodes there.
//!
//! Every pure operation and load is looked up in [`State::available`] first. That one table
//! removes repeated checks, conversions and loads, and forwards stores.

use super::{Builder, Built};
use crate::heap::Value;
use crate::jit::graph::*;
use crate::jit::types::Types;
use foldhash::HashMap;
use std::collections::BTreeMap;

/// An object whose allocation is put off until something needs its address.
#[derive(Clone, PartialEq)]
pub(super) enum Allocation {
    Virtual { template: Template, fields: Vec<Id> },
    Made(Id),
}

/// What may have made a poll due since the last one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Debt {
    #[default]
    None,
    /// It can wait for a return from the machine's own frame.
    Bytes,
    /// The script may have to stop at the very next return.
    Fuel,
}

#[derive(Clone, Default)]
pub(super) struct State {
    pub block: BlockId,
    /// The stack from register 0 of the compiled function on. A dead word is [`Id::NONE`].
    pub slots: Vec<Id>,
    /// What an instruction or an inlined call is about to give, while its paths merge.
    pub result: Option<Id>,
    pub available: HashMap<Op, Id>,
    /// What checks have shown, where that is more than a node says of itself.
    pub types: HashMap<Id, Types>,
    pub allocations: BTreeMap<Id, Allocation>,
    /// A point on this path since which nothing has been done that cannot be done again. Guards
    /// leave for there, so that many share one side exit.
    pub resume: Option<SnapshotId>,
    /// The last poll, and the fuel that has been spent against it.
    pub credit: Option<(Id, u32)>,
    /// Fuel that has been spent, but not yet taken from the meter.
    pub unpaid: u32,
    pub debt: Debt,
}

impl Builder<'_, '_> {
    /// A node that is in no block.
    pub(super) fn node(&mut self, op: Op, repr: Repr, types: Types) -> Id {
        self.graph.nodes.push(Node { op, repr, types, snapshot: None, cause: 0 });
        Id(self.graph.nodes.len() as u32 - 1)
    }

    pub(super) fn emit(&mut self, op: Op, repr: Repr, types: Types) -> Id {
        use Op::*;
        if matches!(op, Store(..) | StoreSlot(..) | Spend(_) | Poll(_) | Call { .. } | Step { .. })
        {
            self.state.resume = None;
        }
        let id = self.node(op, repr, types);
        self.graph.blocks[self.state.block].nodes.push(id);
        id
    }

    /// Emits what has no value.
    pub(super) fn effect(&mut self, op: Op) -> Id {
        self.emit(op, Repr::Word, Types::NONE)
    }

    pub(super) fn attach(&mut self, id: Id, snapshot: SnapshotId) -> Id {
        self.graph.nodes[id.0 as usize].snapshot = Some(snapshot);
        id
    }

    /// The snapshot and the cause for a side exit from the instruction in hand.
    pub(super) fn side_exit(&mut self, reason: Reason) -> (SnapshotId, u16) {
        let snapshot = self.state.resume.unwrap_or_else(|| self.snapshot());
        self.state.resume = Some(snapshot);
        let (code, index) = (Value::from(self.scope().code).bits(), self.scope().index);
        if self.graph.causes.last() != Some(&Cause { reason, code, index }) {
            self.graph.causes.push(Cause { reason, code, index });
        }
        (snapshot, self.graph.causes.len() as u16 - 1)
    }

    pub(super) fn attach_exit(&mut self, id: Id, reason: Reason) -> Id {
        let (snapshot, cause) = self.side_exit(reason);
        self.graph.nodes[id.0 as usize].cause = cause;
        self.attach(id, snapshot)
    }

    pub(super) fn repr(&self, id: Id) -> Repr {
        self.graph[id].repr
    }

    pub(super) fn types(&self, id: Id) -> Types {
        self.state.types.get(&id).copied().unwrap_or(self.graph[id].types)
    }

    pub(super) fn narrow(&mut self, id: Id, types: Types) {
        self.state.types.insert(id, self.types(id) & types);
    }

    /// An operation whose value depends on its operands alone.
    pub(super) fn pure(&mut self, op: Op, repr: Repr, types: Types) -> Id {
        let key = self.key(op);
        if let Some(&known) = self.state.available.get(&key) {
            return known;
        }
        let id = self.emit(op, repr, types);
        if matches!(op, Op::Checked(_)) {
            self.attach_exit(id, Reason::Guard);
        }
        self.state.available.insert(key, id);
        id
    }

    /// Names a load by its object, since the object's address is worked out anew after each call.
    pub(super) fn key(&self, op: Op) -> Op {
        match op {
            Op::Load(at) if let Op::Unary(Unary::Address, base) = self.graph[at.base].op => {
                Op::Load(Location { base, ..at })
            }
            other => other,
        }
    }

    pub(super) fn load(&mut self, at: Location, repr: Repr, types: Types) -> Id {
        self.pure(Op::Load(at), repr, types)
    }

    /// Stores a script's value, which the next load of the same place then gives without a look.
    pub(super) fn store_value(&mut self, at: Location, value: Id) {
        let tagged = self.tagged(value);
        self.store(at, tagged);
        self.state.available.insert(self.key(Op::Load(at)), self.resolve(value));
        if self.types(tagged).meets(Types::POINTER) {
            self.effect(Op::Barrier(tagged));
        }
    }

    pub(super) fn store(&mut self, at: Location, value: Id) {
        self.effect(Op::Store(at, value));
        self.forget(|field| field == at.field);
    }

    pub(super) fn forget(&mut self, is_changed: impl Fn(Field) -> bool) {
        self.size += self.state.available.len() / 128;
        self.state.available.retain(|op, _| !matches!(op, Op::Load(at) if is_changed(at.field)));
    }

    /// Follows a call that may have changed anything. Values that are cheap to work out again are
    /// forgotten too, since keeping them across it would cost a spill.
    pub(super) fn forget_all(&mut self) {
        let graph = &self.graph;
        self.state.available.retain(|op, &mut known| match op {
            Op::Load(at) if at.field != Field::Fixed => false,
            _ => graph.constant(known).is_some(),
        });
        self.state.credit = None;
    }

    /// Takes a side exit unless `condition` is as expected.
    pub(super) fn guard(&mut self, condition: Id, expect: bool) -> Built<()> {
        if let Op::Unary(Unary::Not, inner) = self.graph[condition].op {
            return self.guard(inner, !expect);
        }
        match self.truth(condition) {
            Some(known) if known == expect => return Ok(()),
            Some(_) => return self.exit(Reason::Guard),
            None => {}
        }
        let guard = self.effect(Op::Guard(condition, expect));
        self.attach_exit(guard, Reason::Guard);
        if let (Op::Unary(Unary::Is(types), value), true) = (self.graph[condition].op, expect)
            && !types.meets(Types::HOLE)
        {
            self.drop_check_for_hole(value);
        }
        self.assume(condition, expect);
        Ok(())
    }

    /// Removes a recent guard against the hole, which a guard on the value's type has made needless.
    fn drop_check_for_hole(&mut self, value: Id) {
        const RECENT: usize = 24;
        let (graph, block) = (&self.graph, &self.graph.blocks[self.state.block].nodes);
        let is_needless = |&id: &Id| {
            matches!(graph[id].op, Op::Guard(it, false) if graph[it].op == Op::Unary(Unary::Is(Types::HOLE), value))
                && graph[id].snapshot == self.state.resume
        };
        if let Some(back) = block.iter().rev().take(RECENT).position(is_needless) {
            let position = block.len() - 1 - back;
            self.graph.blocks[self.state.block].nodes.remove(position);
        }
    }

    pub(super) fn guard_equal(&mut self, id: Id, constant: Id) -> Built<()> {
        let is_equal = self.compare(Condition::Equal, id, constant);
        self.guard(is_equal, true)
    }

    /// The value of a `Bool`, if it is known here.
    pub(super) fn truth(&self, condition: Id) -> Option<bool> {
        let types = self.types(condition);
        (types != Types::BOOL).then_some(types == Types::TRUE)
    }

    /// Learns from the outcome of a test.
    pub(super) fn assume(&mut self, condition: Id, holds: bool) {
        self.narrow(condition, if holds { Types::TRUE } else { Types::FALSE });
        let (op, answer) = (self.graph[condition].op, self.bool(holds));
        match op {
            Op::Unary(Unary::Not, inner) => return self.assume(inner, !holds),
            Op::Unary(Unary::Is(types), value) => {
                return self.narrow(value, if holds { types } else { Types::ANY - types });
            }
            Op::Compare(Condition::Less | Condition::Below, a, _)
                if holds && self.repr(a) == Repr::Int =>
            {
                let fact = self.is_below_maximum(a);
                self.state.available.insert(fact, answer);
                self.state.available.insert(op, answer)
            }
            Op::Compare(..) => self.state.available.insert(op, answer),
            _ => return,
        };
        if let Op::Compare(Condition::Equal, value, constant) = op
            && holds
            && self.repr(value) != Repr::Float
            && self.graph.constant(constant).is_some()
            && matches!(self.graph[value].op, Op::Load(_))
        {
            self.narrow(value, self.types(constant));
            let load = self.key(self.graph[value].op);
            if let Some(found) = self.state.available.get_mut(&load).filter(|it| **it == value) {
                *found = constant;
            }
        }
    }

    pub(super) fn raw(&mut self, repr: Repr, bits: u64, types: Types) -> Id {
        if let Some(&known) = self.constants.get(&(repr, bits)) {
            return known;
        }
        let id = self.node(Op::Constant(bits), repr, types);
        self.constants.insert((repr, bits), id);
        id
    }

    pub(super) fn int(&mut self, value: i32) -> Id {
        self.raw(Repr::Int, (value as u32).into(), Types::INT)
    }

    pub(super) fn float(&mut self, value: f64) -> Id {
        self.raw(Repr::Float, value.to_bits(), Types::DOUBLE)
    }

    pub(super) fn bool(&mut self, value: bool) -> Id {
        self.raw(Repr::Bool, value.into(), if value { Types::TRUE } else { Types::FALSE })
    }

    pub(super) fn word(&mut self, bits: usize) -> Id {
        self.raw(Repr::Word, bits as u64, Types::NONE)
    }

    pub(super) fn undefined(&mut self) -> Id {
        self.constant(Value::UNDEFINED)
    }

    pub(super) fn hole(&mut self) -> Id {
        self.constant(Value::HOLE)
    }

    pub(super) fn list(&mut self, ids: &[Id]) -> ListId {
        self.graph.lists.push(ids.to_vec());
        self.graph.lists.len() as ListId - 1
    }

    /// Calls a function of [`helpers`](crate::jit::helpers) with `Tagged` and `Word` arguments.
    pub(super) fn helper(&mut self, function: *const (), args: &[Id], types: Types) -> Id {
        let op = Op::Helper(function.expose_provenance(), self.list(args));
        self.state.debt = self.state.debt.max(Debt::Bytes);
        self.emit(op, if types == Types::NONE { Repr::Word } else { Repr::Tagged }, types)
    }

    /// The address of an array of these values, for a helper.
    pub(super) fn array_of(&mut self, values: &[Id]) -> Id {
        let values: Vec<Id> = values.iter().map(|&value| self.tagged(value)).collect();
        let list = self.list(&values);
        self.effect(Op::Array(list))
    }
}
