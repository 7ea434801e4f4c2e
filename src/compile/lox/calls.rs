//! Calls, property reads and `super`. A method is looked up after its arguments are evaluated.

use super::Compiler;
use crate::bytecode::{Instr, Reg, Regs};
use crate::scope::{FunctionId, Storage};
use crate::syntax::lox::ast::*;

impl Compiler<'_> {
    pub(super) fn steps(&mut self, base: &Expr, steps: &[Step], dst: Reg) {
        let (scratch, mark) = (self.out.scratch(dst), self.out.mark());
        for (index, &step) in steps.iter().enumerate() {
            let (base, dst) = (
                (index == 0).then_some(base),
                if index + 1 == steps.len() { dst } else { scratch },
            );
            if let (Some(function), Step::Call(call)) = (base.and_then(|it| self.lifted(it)), step)
            {
                let arguments = self.arguments(call);
                self.out.call_lifted(function, &arguments, dst);
            } else {
                let subject = base.map_or(scratch, |base| match step {
                    Step::Get(_) => self.register(base, Some(scratch)),
                    Step::Call(call) | Step::Invoke(_, call) => {
                        self.operand(base, base.span.to(call.close), Some(scratch))
                    }
                });
                self.step(subject, step, dst);
            }
            self.out.release(mark);
        }
    }

    fn lifted(&self, callee: &Expr) -> Option<FunctionId> {
        let ExprKind::Variable(name) = callee.kind else { return None };
        let storage = self.out.plan[*self.resolution.get(&name)?].storage;
        if let Storage::Lifted(function) = storage { Some(function) } else { None }
    }

    fn step(&mut self, object: Reg, step: Step, dst: Reg) {
        let instr = match step {
            Step::Get(name) => {
                self.out.span = name.span;
                Instr::GetNamed { dst, object, name: self.out.name(name.atom) }
            }
            Step::Call(call) => Instr::Call { dst, callee: object, args: self.listed(call) },
            Step::Invoke(name, call) => {
                let name = self.out.name(name.atom);
                Instr::Invoke { dst, object, name, args: self.listed(call) }
            }
        };
        self.out.emit(instr);
    }

    /// Evaluates the arguments, and points the next instruction's errors at the call.
    fn arguments(&mut self, Arguments { values, close }: Arguments) -> Vec<Reg> {
        let later = |index| values.get(index + 1).map_or(close, |next: &Expr| next.span.to(close));
        let each = values.iter().enumerate();
        let registers =
            each.map(|(index, value)| self.operand(value, later(index), None)).collect();
        self.out.span = close;
        registers
    }

    fn listed(&mut self, arguments: Arguments) -> Regs {
        let registers = self.arguments(arguments);
        self.out.list(&registers)
    }

    pub(super) fn super_method(&mut self, access: &Super, dst: Reg) {
        let Super { class, this, method: name, arguments } = *access;
        let call = arguments.map(|call| (self.listed(call), call.close));
        let (class, this, method) =
            (self.read(class, None), self.read(this, None), self.out.temp());
        let (span, name) = (name.span, self.out.name(name.atom));
        self.out.emit_at(span, Instr::GetMethod { dst: method, class, name });
        match call {
            Some((args, close)) => {
                self.out.emit_at(close, Instr::CallMethod { dst, callee: method, this, args });
            }
            None => self.out.emit(Instr::BindMethod { dst, method, this }),
        }
    }
}
