//! Code that keeps values for as long as V8's interpreter does, so that `stress` can foresee a leak
//! in Node. A register is kept live by a move to itself.

use super::Emitter;
use crate::bytecode::{Instr, Reg, Src};
use crate::scope::{BindingId, ScopeId, Storage};

impl Emitter<'_> {
    /// A frame holds its receiver until it ends, and a suspended one holds all its variables.
    pub(super) fn emit_like_v8(&mut self, instr: Instr) {
        if matches!(instr, Instr::Return { .. } | Instr::Throw { .. }) {
            self.keep_live(0);
        }
        self.push(instr);
        if let Instr::Start {}
        | Instr::Yield { .. }
        | Instr::YieldRaw { .. }
        | Instr::Await { .. } = instr
        {
            let lasting = self.frame.lasting.iter().map(|&(_, register)| register);
            let passed = 0..=self.frame.parameters as Reg;
            let kept: Vec<_> = passed.chain(lasting).chain(self.environment()).collect();
            kept.into_iter().for_each(|register| self.keep_live(register));
        }
    }

    fn keep_live(&mut self, register: Reg) {
        self.push(Instr::Move { dst: register, value: Src::Reg(register) });
    }

    /// In V8 no two variables of a function share a register, so a coroutine holds those of a block
    /// that it has left too. `first` is the function's outermost scope.
    pub(super) fn reserve_lasting_registers(
        &mut self,
        first: ScopeId,
        arrivals: &[(BindingId, Reg)],
    ) {
        let (plan, function) = (self.plan, self.frame.id);
        if !function.is_some_and(|it| plan[it].is_coroutine) {
            return;
        }
        let inside = plan.scopes[first.index() + 1..].iter();
        let inside = inside.take_while(|scope| scope.parent >= Some(first));
        for scope in std::iter::once(&plan[first]).chain(inside) {
            for &id in scope.bindings.iter().filter(|_| scope.function == function) {
                let arrives = arrivals.iter().any(|&(arrival, _)| arrival == id);
                if plan[id].is_used && plan[id].storage == Storage::Register && !arrives {
                    let register = self.reserve();
                    self.copy(register, Src::Undefined);
                    self.name_register(id, register);
                    self.frame.lasting.push((id, register));
                }
            }
        }
        self.frame.lasting.sort_unstable();
    }

    pub(super) fn lasting_register(&self, binding: BindingId) -> Option<Reg> {
        let found = self.frame.lasting.binary_search_by_key(&binding, |&(id, _)| id).ok()?;
        Some(self.frame.lasting[found].1)
    }
}
