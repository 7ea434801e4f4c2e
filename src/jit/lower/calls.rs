//! Lowering all that leaves the function: calls, polls and side exits.

use super::{Lowerer, TRUSTED, signature};
use crate::heap::offsets;
use crate::jit::graph::{Id, Op, Slot};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, BlockArg, InstBuilder};
use cranelift_codegen::isa::CallConv;

impl Lowerer<'_> {
    pub(super) fn call_node(&mut self, id: Id) -> Option<ir::Value> {
        match self.job.graph[id].op {
            Op::Helper(function, list) => {
                let mut arguments = vec![self.state];
                arguments
                    .extend(self.job.graph.lists[list as usize].iter().map(|&it| self.value(it)));
                let function = self.word(function as u64);
                Some(self.call::<1>(self.convention, function, &arguments)[0])
            }
            Op::Poll(fuel) => {
                self.poll(self.job.plan.node_exits[&id], fuel);
                None
            }
            Op::Afford(fuel) => {
                let (is_due, exit) = (self.is_poll_due(fuel), self.exit_of(id));
                self.branch_off(is_due, exit);
                None
            }
            Op::Call { entry, frame, .. } => {
                self.flush(id);
                Some(self.call_native(entry, frame))
            }
            Op::Step { handler, .. } => {
                self.flush(id);
                let snapshot = &self.job.graph.snapshots[self.job.graph[id].snapshot? as usize];
                let [hook, pc, handler, compiled] =
                    [self.job.hooks.step as usize, snapshot.pc, handler, self.job.compiled]
                        .map(|it| self.word(it as u64));
                let frame = self.slot_address(snapshot.top);
                let [next, frame] =
                    self.call(self.convention, hook, &[self.state, frame, compiled, pc, handler]);
                self.go_on_unless_stopped(next, frame, snapshot.top);
                Some(next)
            }
            other => unreachable!("{other:?} is in no block"),
        }
    }

    fn call<const RESULTS: usize>(
        &mut self,
        convention: CallConv,
        function: ir::Value,
        arguments: &[ir::Value],
    ) -> [ir::Value; RESULTS] {
        let (key, out) = ((convention, arguments.len(), RESULTS), &mut self.out);
        let signature = *self.signatures.entry(key).or_insert_with(|| {
            out.import_signature(signature(convention, arguments.len(), RESULTS))
        });
        let call = self.out.ins().call_indirect(signature, function, arguments);
        std::array::from_fn(|it| self.out.inst_results(call)[it])
    }

    pub(super) fn call_preserving(&mut self, function: usize, [a, b, c, d]: [ir::Value; 4]) {
        let [through, function] = [self.preserving, function].map(|it| self.word(it as u64));
        self.call::<0>(CallConv::PreserveAll, through, &[function, a, b, c, d]);
    }

    fn flush(&mut self, id: Id) {
        for &(slot, stored) in &self.job.plan.flushes[&id] {
            let word = match self.job.graph.constant(stored.value).filter(|_| stored.is_callee) {
                Some(bits) => self.word(bits << 16 >> 16),
                None => {
                    let value = self.boxed(stored.value);
                    if stored.is_callee { self.untagged(value) } else { value }
                }
            };
            self.store_slot(slot, word);
        }
    }

    /// Returns a [`Status`].
    pub(super) fn give_up(&mut self, status: ir::Value, frame: ir::Value) {
        let marked = self.out.ins().bor_imm_u(frame, 1);
        self.out.ins().jump(self.finish, &[status.into(), marked.into()]);
    }

    /// Takes the frame at `slot` back from a hook, and passes on the status if that has stopped.
    fn go_on_unless_stopped(&mut self, status: ir::Value, frame: ir::Value, slot: Slot) {
        let own = self.out.ins().iadd_imm_s(frame, -8 * i64::from(slot));
        let (has_stopped, rest) = (self.out.ins().band_imm_u(frame, 1), self.warm_block());
        self.out.ins().brif(has_stopped, self.finish, &[status.into(), own.into()], rest, &[]);
        self.out.switch_to_block(rest);
        self.out.def_var(self.frame, own);
    }

    fn call_native(&mut self, entry: Id, slot: Slot) -> ir::Value {
        let (entry, frame) = (self.value(entry), self.slot_address(slot));
        let [value, returned] = self.call(self.convention, entry, &[self.state, frame]);
        let flag = self.word(self.job.stale_flag as u64);
        let is_stale = self.out.ins().uload8(I64, TRUSTED, flag, 0);
        let either = self.out.ins().bor(returned, is_stale);
        let is_unusual = self.out.ins().band_imm_u(either, 1);
        let own = self.out.ins().iadd_imm_s(returned, -8 * i64::from(slot));
        self.out.def_var(self.frame, own);
        let (finish, rest) = (self.cold_block(), self.warm_block());
        let result = self.out.append_block_param(rest, I64);
        self.out.ins().brif(is_unusual, finish, &[], rest, &[value.into()]);

        self.out.switch_to_block(finish);
        let [hook, compiled] =
            [self.job.hooks.finish_call as usize, self.job.compiled].map(|it| self.word(it as u64));
        let [value, frame] =
            self.call(self.convention, hook, &[self.state, returned, compiled, value]);
        let was_cold = std::mem::replace(&mut self.is_cold, true);
        self.go_on_unless_stopped(value, frame, slot);
        self.is_cold = was_cold;
        self.out.ins().jump(rest, &[value.into()]);
        self.out.switch_to_block(rest);
        result
    }

    fn is_poll_due(&mut self, fuel: u32) -> ir::Value {
        let ticks = self.out.ins().load(I64, TRUSTED, self.state, offsets::TICKS);
        self.out.ins().icmp_imm_s(IntCC::SignedLessThan, ticks, i64::from(fuel))
    }

    fn poll(&mut self, handover: usize, fuel: u32) {
        let (is_due, poll, rest) = (self.is_poll_due(fuel), self.cold_block(), self.warm_block());
        self.out.ins().brif(is_due, poll, &[], rest, &[]);
        self.out.switch_to_block(poll);
        self.fill_scratch(1, &self.job.plan.handovers[handover]);
        let number = self.word(handover as u64);
        let arguments = self.exit_arguments(number);
        self.call_preserving(self.job.hooks.poll as usize, arguments);
        let (status, frame) =
            (self.out.ins().stack_load(I64, I64, self.scratch, 0), self.out.use_var(self.frame));
        let marked = self.out.ins().bor_imm_u(frame, 1);
        self.out.ins().brif(status, self.finish, &[status.into(), marked.into()], rest, &[]);
        self.out.switch_to_block(rest);
    }

    /// Where a guard leaves to.
    pub(super) fn exit_of(&mut self, guard: Id) -> ir::Block {
        self.exit(self.job.plan.node_exits[&guard], self.job.graph[guard].cause)
    }

    pub(super) fn exit(&mut self, handover: usize, cause: u16) -> ir::Block {
        if let Some(&(block, ..)) =
            self.exits.last().filter(|last| (last.1, last.2) == (handover, cause))
        {
            return block;
        }
        let block = self.cold_block();
        self.exits.push((block, handover, cause));
        block
    }

    fn exit_arguments(&mut self, number: ir::Value) -> [ir::Value; 4] {
        self.out.ins().stack_store(I64, number, self.scratch, 0);
        let (frame, compiled) = (self.out.use_var(self.frame), self.word(self.job.compiled as u64));
        [self.state, frame, compiled, self.out.ins().stack_addr(I64, self.scratch, 0)]
    }

    pub(super) fn side_exits(&mut self) {
        if self.exits.is_empty() {
            return;
        }
        let mut stores = std::collections::BTreeMap::new();
        for (block, handover, cause) in std::mem::take(&mut self.exits) {
            let next = match self.job.plan.handovers[handover].is_empty() {
                true => self.leave,
                false => *stores.entry(handover).or_insert_with(|| self.cold_block()),
            };
            self.out.switch_to_block(block);
            let number = self.word(handover as u64 | u64::from(cause) << 16);
            self.out.ins().jump(next, &[number.into()]);
        }
        for (handover, block) in stores {
            let number = self.out.append_block_param(block, I64);
            self.out.switch_to_block(block);
            self.fill_scratch(1, &self.job.plan.handovers[handover]);
            self.out.ins().jump(self.leave, &[number.into()]);
        }
        let number = self.out.append_block_param(self.leave, I64);
        self.out.set_cold_block(self.leave);
        self.out.switch_to_block(self.leave);
        let (arguments, hook) =
            (self.exit_arguments(number), self.word(self.job.hooks.leave as usize as u64));
        let results = self.call::<2>(self.convention, hook, &arguments);
        self.out.ins().jump(self.finish, &results.map(BlockArg::from));
    }

    pub(super) fn epilogue(&mut self) {
        let results = [(); 2].map(|()| self.out.append_block_param(self.finish, I64));
        self.out.set_cold_block(self.finish);
        self.out.switch_to_block(self.finish);
        self.out.ins().return_(&results);
    }
}
