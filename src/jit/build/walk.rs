//! The order in which instructions are built: forwards, with each loop as a unit.
//!
//! A jump to the header of a loop that is not open waits like a forward one. So a loop that is
//! entered in the middle, or whose first turn is peeled, is simply built once before it is opened.

use super::state::State;
use super::{Builder, Built, Ended, MAX_SIZE};
use crate::bytecode::{Label, Reg, Src};
use crate::heap::{FramePosition, Value};
use crate::jit::graph::*;
use crate::jit::types::Types;
use std::mem::take;

/// The builder recurses for each level.
const MAX_LOOP_DEPTH: usize = 16;

impl Builder<'_, '_> {
    /// Builds the compiled function, for a frame that stands at `entry`.
    pub(super) fn enter(&mut self, entry: Label) {
        let code = self.scope().code;
        self.mention(code);
        self.new_block(false);
        self.graph.words = code.registers().into();
        self.state.slots = vec![Id::NONE; code.registers().into()];
        code.live_registers(FramePosition::Before(entry), |register| {
            if !self.scope().pinned.contains(&register) {
                let load = Op::LoadSlot(register.into());
                self.state.slots[usize::from(register)] = self.emit(load, Repr::Tagged, Types::ANY);
            }
        });
        self.walk_function(entry);
    }

    /// Builds the newest scope, starting with the path in hand.
    pub(super) fn walk_function(&mut self, entry: Label) {
        let state = take(&mut self.state);
        self.scope_mut().pending.insert(entry, vec![state]);
        self.walk(0, self.scope().function().code.len() as Label - 1, 0);
        debug_assert!(self.scope().pending.is_empty() || self.is_too_large());
    }

    /// Builds `first..=last`, which is the function, or else a loop at this `depth`.
    fn walk(&mut self, first: Label, last: Label, depth: usize) {
        let (mut index, mut is_reachable) = (first, false);
        while index <= last && !self.is_too_large() {
            let loop_end =
                self.scope().profile.loop_end(index).filter(|_| depth == 0 || index != first);
            if is_reachable && (loop_end.is_some() || self.scope().pending.contains_key(&index)) {
                self.wait_at(index);
                is_reachable = false;
            }
            if let Some(end) = loop_end {
                self.walk_loop(index, end, depth + 1);
                index = end + 1;
                continue;
            }
            self.scope_mut().index = index;
            if is_reachable || self.gather(index).is_ok() {
                is_reachable = self.build_instruction().is_ok();
            }
            index += 1;
        }
        if is_reachable {
            self.wait_at(index);
        }
    }

    fn walk_loop(&mut self, header: Label, last: Label, depth: usize) {
        if depth > MAX_LOOP_DEPTH {
            self.size += MAX_SIZE;
            return;
        }
        self.scope_mut().index = header;
        let forecast = self.forecasts.get(&self.scope().position());
        if self.may_peel && forecast.is_some_and(|it| it.peels) {
            // A jump into the middle reaches the header first, and so still gets a whole turn.
            self.walk_from_middle(header, last, depth);
            self.walk(header, last, depth);
        } else {
            self.walk_from_middle(header, last, depth);
        }
        self.scope_mut().index = header;
        if self.gather(header).is_ok() && self.open_loop(header, last).is_ok() {
            let state = take(&mut self.state);
            self.scope_mut().pending.insert(header, vec![state]);
            self.walk(header, last, depth);
            self.close_loop();
        }
    }

    /// Builds the paths that have jumped into the loop, up to where they leave it or turn.
    fn walk_from_middle(&mut self, header: Label, last: Label, depth: usize) {
        if self.scope().pending.range(header + 1..last + 1).next().is_some() {
            let waiting = self.scope_mut().pending.remove(&header);
            self.walk(header, last, depth);
            for state in waiting.into_iter().flatten() {
                self.scope_mut().pending.entry(header).or_default().push(state);
            }
        }
    }

    fn gather(&mut self, index: Label) -> Built<()> {
        let paths = self.scope_mut().pending.remove(&index).ok_or(Ended)?;
        self.merge(paths)
    }

    fn wait_at(&mut self, target: Label) {
        self.keep_live(FramePosition::Before(target));
        let state = take(&mut self.state);
        self.scope_mut().pending.entry(target).or_default().push(state);
    }

    fn build_instruction(&mut self) -> Built<()> {
        let index = self.scope().index;
        self.keep_live(FramePosition::Before(index));
        let site = self.scope().profile.site(index).clone();
        self.site = site;
        self.may_be_stale = false;
        if !self.site.is_reached {
            return self.exit(Reason::Unreached);
        }
        self.instruction(self.scope().function().code[index as usize])?;
        if take(&mut self.may_be_stale) {
            self.scope_mut().index = index + 1;
            self.keep_live(FramePosition::Before(index + 1));
            self.leave_if_stale();
        }
        Ok(())
    }

    /// Forgets the registers that a frame at this position never reads again.
    pub(super) fn keep_live(&mut self, position: FramePosition) {
        let (code, base) = (self.scope().code, self.scope().base as usize);
        let (registers, mut next) = (&mut self.state.slots[base..], 0);
        code.live_registers(position, |register| {
            registers[next..register.into()].fill(Id::NONE);
            next = usize::from(register) + 1;
        });
        registers[next..].fill(Id::NONE);
        self.size += registers.len() / 64;
    }

    /// Sends the path in hand to `target`. A jump backwards spends a unit of fuel.
    pub(super) fn jump<T>(&mut self, target: Label) -> Built<T> {
        if target <= self.scope().index {
            self.tick();
        }
        self.go_to(target)
    }

    pub(super) fn go_to<T>(&mut self, target: Label) -> Built<T> {
        let Some(at) = self.scope().open_loops.iter().position(|open| open.header == target) else {
            self.wait_at(target);
            return Err(Ended);
        };
        let (open, from) = (self.scope_mut().open_loops.remove(at), self.scope().index);
        self.scope_mut().index = target;
        self.keep_live(FramePosition::Before(target));
        let _ended = self.close_turn(&open);
        self.scope_mut().open_loops.insert(at, open);
        self.scope_mut().index = from;
        Err(Ended)
    }

    /// Goes to `target` if `condition` is as expected, and otherwise on.
    pub(super) fn branch(&mut self, condition: Id, expect: bool, target: Label) -> Built<()> {
        let [holds, fails] = self.split(condition);
        let (taken, passed) = if expect { (holds, fails) } else { (fails, holds) };
        self.leave_by(taken, |this| this.jump(target));
        passed.map(|state| self.state = state).ok_or(Ended)
    }

    /// Builds `work`, which ends its path.
    pub(super) fn leave_by(
        &mut self,
        path: Option<State>,
        work: impl FnOnce(&mut Self) -> Built<Id>,
    ) {
        self.follow(path, &mut Vec::new(), work);
    }

    pub(super) fn get(&mut self, register: Reg) -> Id {
        let slot = self.scope().slot(register);
        if self.scope().pinned.contains(&register) {
            return self.emit(Op::LoadSlot(slot), Repr::Tagged, Types::ANY);
        }
        self.resolve(self.state.slots[slot as usize])
    }

    pub(super) fn set(&mut self, register: Reg, value: Id) {
        let slot = self.scope().slot(register);
        if self.scope().pinned.contains(&register) {
            let value = self.tagged(value);
            self.effect(Op::StoreSlot(slot, value));
            self.forget(|field| field == Field::Variable);
        } else if register < self.scope().code.registers() {
            self.state.slots[slot as usize] = value;
        }
    }

    pub(super) fn source(&mut self, source: Src) -> Id {
        match source {
            Src::Reg(register) => self.get(register),
            Src::Const(id) => self.constant(self.scope().code.program().constant(self.cx, id)),
            other => self.constant(Value::fixed(other)),
        }
    }

    pub(super) fn get_all(&mut self, registers: crate::bytecode::Regs) -> Vec<Id> {
        self.scope().function().list(registers).iter().map(|&register| self.get(register)).collect()
    }
}
