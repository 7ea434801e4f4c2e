//! Fuel and polls, and handing single instructions to the interpreter.

use super::state::Debt;
use super::{Builder, Built};
use crate::bytecode::{Label, Operand, Reg};
use crate::heap::offsets;
use crate::jit::graph::*;
use crate::jit::helpers::DECLINED;
use crate::jit::types::Types;

/// The most fuel that one poll allows for. The interpreter runs the last few units of a budget.
const MAX_CREDIT: u32 = 32;

/// What a helper may change, besides allocating and spending fuel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Writes {
    Nothing,
    Anything,
}

impl Builder<'_, '_> {
    /// Takes what has been spent from the meter, before anything that reads it.
    pub(super) fn pay(&mut self) {
        self.pay_down_to(0);
    }

    pub(super) fn pay_down_to(&mut self, unpaid: u32) {
        let due = std::mem::replace(&mut self.state.unpaid, unpaid) - unpaid;
        if due > 0 {
            self.effect(Op::Spend(due));
        }
    }

    /// Gives the poll, and the fuel that it has to allow for already.
    fn poll(&mut self) -> (Id, u32) {
        let poll = if self.returns_from_polls {
            self.pay();
            let (poll, snapshot) = (self.effect(Op::Poll(0)), self.snapshot());
            self.state.resume = Some(snapshot);
            self.attach(poll, snapshot)
        } else {
            let poll = self.effect(Op::Afford(self.state.unpaid));
            self.attach_exit(poll, Reason::Poll)
        };
        (self.state.credit, self.state.debt) = (Some((poll, self.state.unpaid)), Debt::None);
        (poll, self.state.unpaid)
    }

    /// Spends the unit of a call or of a loop's turn.
    pub(super) fn tick(&mut self) {
        self.allow(1);
        self.state.unpaid += 1;
    }

    pub(super) fn checkpoint(&mut self, fuel: u32) -> Built<()> {
        if fuel > MAX_CREDIT {
            return self.step();
        }
        self.allow(fuel);
        self.state.unpaid += fuel;
        Ok(())
    }

    /// Makes sure that this much fuel is there to be spent. The last poll allows for it if it can.
    /// Otherwise this is a poll, which frees whatever is not in the frames.
    pub(super) fn allow(&mut self, fuel: u32) {
        let is_shared =
            |&(_, spent): &(Id, u32)| spent + fuel <= MAX_CREDIT && self.tier.shares_polls.get();
        let (poll, spent) = self.state.credit.filter(is_shared).unwrap_or_else(|| self.poll());
        if let Op::Poll(allowed) | Op::Afford(allowed) = &mut self.graph.nodes[poll.0 as usize].op {
            *allowed = (spent + fuel).max(*allowed);
        }
        self.state.credit = Some((poll, spent + fuel));
    }

    /// Notes that fuel may have been spent which no poll has allowed for.
    pub(super) fn owe_fuel(&mut self) {
        (self.state.credit, self.state.resume, self.state.debt) = (None, None, Debt::Fuel);
    }

    /// Polls before a return, if the interpreter might.
    pub(super) fn settle(&mut self) {
        if self.state.debt > if self.is_inlined() { Debt::Bytes } else { Debt::None } {
            self.poll();
        }
    }

    pub(super) fn leave_if_stale(&mut self) {
        let (base, field) = (self.word(self.stale_flag), Field::Other);
        let at = Location { field, width: Width::U8, base, offset: 0, index: None };
        let flag = self.emit(Op::Load(at), Repr::Int, Types::INT);
        let is_fresh = self.compare_int(Condition::Equal, flag, 0);
        let guard = self.effect(Op::Guard(is_fresh, true));
        self.attach_exit(guard, Reason::Planned);
    }

    /// Calls a helper that may decline, before any effect. The interpreter then takes over.
    pub(super) fn attempt(
        &mut self,
        function: *const (),
        args: &[Id],
        types: Types,
        writes: Writes,
    ) -> Built<Id> {
        let boxed = |&arg: &Id| if self.repr(arg) == Repr::Word { arg } else { self.tagged(arg) };
        let args: Vec<Id> = args.iter().map(boxed).collect();
        self.pay();
        let result = self.helper(function, &args, types);
        let declined = self.raw(Repr::Tagged, DECLINED, Types::NONE);
        let has_declined = self.compare(Condition::Equal, result, declined);
        self.guard(has_declined, false)?;
        self.owe_fuel();
        if writes == Writes::Anything {
            self.forget(|field| field != Field::Fixed);
            self.may_be_stale = true;
        }
        Ok(result)
    }

    /// The same, unless it has declined here before.
    pub(super) fn attempt_or_step(
        &mut self,
        function: *const (),
        args: &[Id],
        dst: Option<Reg>,
        writes: Writes,
    ) -> Built<Id> {
        if self.site.is_doubtful() {
            return self.step_for(dst);
        }
        self.attempt(function, args, Types::VALUE, writes)
    }

    /// The frames for a call out, which may collect, and so must find every object real.
    pub(super) fn real_snapshot(&mut self) -> SnapshotId {
        for slot in 0..self.state.slots.len() {
            self.materialize(self.state.slots[slot]);
        }
        self.pay();
        self.snapshot()
    }

    pub(super) fn call_out(
        &mut self,
        op: Op,
        snapshot: SnapshotId,
        repr: Repr,
        types: Types,
    ) -> Id {
        let result = self.emit(op, repr, types);
        self.forget_all();
        self.calls += 1;
        self.size += 8;
        self.attach(result, snapshot)
    }

    /// Has the interpreter run the instruction in hand, and reads back what that writes.
    pub(super) fn step(&mut self) -> Built<()> {
        let (index, function) = (self.scope().index, self.scope().function());
        let (mut written, mut targets) = (Vec::<Reg>::new(), Vec::<Label>::new());
        let mut instr = function.code[index as usize];
        instr.operands(|operand| match operand {
            Operand::Write(register) | Operand::ReadWrite(register) => written.push(*register),
            Operand::Label(target) => targets.push(*target),
            Operand::JumpTable(table) => {
                targets.extend(&function.jump_tables[table as usize].targets)
            }
            _ => {}
        });
        let slots = [0, 1].map(|it| written.get(it).map(|&register| self.scope().slot(register)));
        let op = Op::Step {
            handler: self.scope().profile.plain_handler(index).address(),
            written: slots,
        };
        let snapshot = self.real_snapshot();
        let next = self.call_out(op, snapshot, Repr::Word, Types::NONE);
        self.steps.push((self.scope().profile.clone(), index));
        self.owe_fuel();
        for register in
            written.into_iter().filter(|it| !self.scope().pinned.contains(it)).collect::<Vec<_>>()
        {
            let value =
                self.emit(Op::LoadSlot(self.scope().slot(register)), Repr::Tagged, Types::ANY);
            self.set(register, value);
        }
        for target in targets {
            let pc = self.word(self.scope().code.pc_of(target).expose_provenance());
            let is_taken = self.compare(Condition::Equal, next, pc);
            let [taken, passed] = self.split(is_taken);
            self.leave_by(taken, |this| this.go_to(target));
            self.state = passed.ok_or(super::Ended)?;
        }
        // The path on which no target was taken cannot be reached.
        if instr.falls_through() { Ok(()) } else { self.exit(Reason::Planned) }
    }

    /// The same for an instruction whose one result goes to `dst`, as a value.
    pub(super) fn step_for(&mut self, dst: Option<Reg>) -> Built<Id> {
        self.step()?;
        Ok(match dst {
            Some(dst) => self.get(dst),
            None => self.undefined(),
        })
    }

    /// A field of the VM's state.
    pub(super) fn state_flag(&mut self, offset: i32) -> Id {
        let base = self.pure(Op::Context, Repr::Word, Types::NONE);
        let at = Location { field: Field::Other, width: Width::U8, base, offset, index: None };
        self.load(at, Repr::Int, Types::INT)
    }

    /// Leaves unless no prototype has an index key, so that a missing element is simply missing.
    pub(super) fn expect_no_inherited_indices(&mut self) -> Built<()> {
        let (flag, clear) = (self.state_flag(offsets::INDEXED_PROTOTYPES), self.int(0));
        self.guard_equal(flag, clear)
    }
}
