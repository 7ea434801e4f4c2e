//! Lowering loads, stores, the write barrier and the meter.

use super::{Lowerer, TRUSTED, machine_type};
use crate::heap::offsets;
use crate::jit::graph::{Field, Id, Location, Op, Slot, Width};
use crate::jit::helpers;
use cranelift_codegen::ir::types::{F32, F64, I8, I32, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};

impl Lowerer<'_> {
    pub(super) fn access(&mut self, id: Id) -> Option<ir::Value> {
        match self.job.graph[id].op {
            Op::Load(at) => return Some(self.load(at)),
            Op::Store(at, value) => self.store(at, value),
            Op::Barrier(value) => {
                let is_marking = self.out.ins().load(I8, TRUSTED, self.state, offsets::MARKING);
                let (mark, rest) = (self.cold_block(), self.warm_block());
                self.out.ins().brif(is_marking, mark, &[], rest, &[]);
                self.out.switch_to_block(mark);
                let value = self.value(value);
                self.call_preserving(
                    helpers::mark as *const () as usize,
                    [self.state, value, value, value],
                );
                self.out.ins().jump(rest, &[]);
                self.out.switch_to_block(rest);
            }
            Op::LoadSlot(slot) => {
                let frame = self.out.use_var(self.frame);
                return Some(self.out.ins().load(
                    machine_type(self.job.graph[id].repr),
                    TRUSTED,
                    frame,
                    8 * slot,
                ));
            }
            Op::StoreSlot(slot, value) => {
                let value = self.value(value);
                self.store_slot(slot, value);
            }
            Op::SlotAddress(slot) => return Some(self.slot_address(slot)),
            Op::Spend(fuel) => {
                let ticks = self.out.ins().load(I64, TRUSTED, self.state, offsets::TICKS);
                let left = self.out.ins().iadd_imm_s(ticks, -i64::from(fuel));
                self.out.ins().store(TRUSTED, left, self.state, offsets::TICKS);
            }
            Op::Array(list) => {
                self.fill_scratch(0, &self.job.graph.lists[list as usize]);
                return Some(self.out.ins().stack_addr(I64, self.scratch, 0));
            }
            _ => return self.call_node(id),
        }
        None
    }

    pub(super) fn fill_scratch(&mut self, first: usize, values: &[Id]) {
        for (position, &value) in (first..).zip(values) {
            let value = self.value(value);
            self.out.ins().stack_store(I64, value, self.scratch, 8 * position as i32);
        }
    }

    pub(super) fn slot_address(&mut self, slot: Slot) -> ir::Value {
        let frame = self.out.use_var(self.frame);
        self.out.ins().iadd_imm_s(frame, 8 * i64::from(slot))
    }

    pub(super) fn store_slot(&mut self, slot: Slot, value: ir::Value) {
        let frame = self.out.use_var(self.frame);
        self.out.ins().store(TRUSTED, value, frame, 8 * slot);
    }

    fn address(&mut self, at: Location) -> (ir::Value, MemFlagsData) {
        let flags =
            if at.field == Field::Bytes { MemFlagsData::new().with_notrap() } else { TRUSTED };
        let base = self.value(at.base);
        let Some(index) = at.index else { return (base, flags) };
        let shift = match at.width {
            Width::I8 | Width::U8 => 0,
            Width::I16 | Width::U16 => 1,
            Width::I32 | Width::F32 => 2,
            Width::I64 | Width::F64 => 3,
        };
        let index = self.value(index);
        let index = self.out.ins().uextend(I64, index);
        let offset = self.out.ins().ishl_imm_u(index, shift);
        (self.out.ins().iadd(base, offset), flags)
    }

    fn load(&mut self, at: Location) -> ir::Value {
        let (address, flags) = self.address(at);
        let out = self.out.ins();
        match at.width {
            Width::I8 => out.sload8(I32, flags, address, at.offset),
            Width::U8 => out.uload8(I32, flags, address, at.offset),
            Width::I16 => out.sload16(I32, flags, address, at.offset),
            Width::U16 => out.uload16(I32, flags, address, at.offset),
            Width::I32 => out.load(I32, flags, address, at.offset),
            Width::I64 => out.load(I64, flags, address, at.offset),
            Width::F64 => out.load(F64, flags, address, at.offset),
            Width::F32 => {
                let single = out.load(F32, flags, address, at.offset);
                self.out.ins().fpromote(F64, single)
            }
        }
    }

    fn store(&mut self, at: Location, value: Id) {
        let ((address, flags), mut value) = (self.address(at), self.value(value));
        if at.width == Width::F32 {
            value = self.out.ins().fdemote(F32, value);
        }
        match at.width {
            Width::I8 | Width::U8 => self.out.ins().istore8(flags, value, address, at.offset),
            Width::I16 | Width::U16 => self.out.ins().istore16(flags, value, address, at.offset),
            _ => self.out.ins().store(flags, value, address, at.offset),
        };
    }
}
