//! Reading, writing and capturing variables, wherever the plan has put them.

use super::scopes::starts_at_declaration;
use super::{Emitter, Role};
use crate::budget;
use crate::bytecode::{Capture, Instr, Reg, Src};
use crate::scope::{BindingId, FunctionId, ScopeId, ScopeKind, Storage};
use crate::syntax::Span;

/// Where the current function has a variable's value, cell or upvalue.
#[derive(Clone, Copy)]
enum Holder {
    Register(Reg),
    Capture(u16),
}

impl Emitter<'_> {
    fn is_local(&self, binding: BindingId) -> bool {
        self.plan.owner(binding) == self.frame.id
    }

    fn holder(&self, binding: BindingId) -> Holder {
        if self.is_local(binding) {
            return Holder::Register(self.locals[binding.index()].register);
        }
        let function = &self.plan[self.frame.id.expect("a function is open")];
        let index = function.captures.binary_search(&binding).expect("it is captured") as u16;
        match function.is_lifted {
            true => Holder::Register(1 + index),
            false => Holder::Capture(index + u16::from(function.captures_environment)),
        }
    }

    /// An environment, and how far above it the one that holds `binding` is.
    fn path_to(&self, binding: BindingId) -> (Reg, u16) {
        if self.is_local(binding) {
            return (self.locals[binding.index()].register, 0);
        }
        let outer = self.frame.id.and_then(|function| self.plan[function].outer);
        let (start, env) = outer.zip(self.frame.outer_environment).expect("it is captured");
        let depth = |scope: ScopeId| self.plan[scope].environment_depth;
        (env, (depth(start) - depth(self.plan[binding].scope)) as u16)
    }

    fn is_running_closure(&self, binding: BindingId) -> bool {
        let function = self.frame.id.map(|function| &self.plan[function]);
        function.is_some_and(|it| it.knows_itself && it.binding == Some(binding))
    }

    fn may_be_in_dead_zone(&self, id: BindingId) -> bool {
        self.plan[id].kind.has_dead_zone()
            && self.plan[id].is_used_early
            && !(self.is_local(id) && self.locals[id.index()].is_initialised)
            && !self.is_running_closure(id)
    }

    /// The register that holds the value itself.
    fn value_register(&self, id: BindingId) -> Option<Reg> {
        let is_plain = matches!(self.plan[id].storage, Storage::Register | Storage::Upvalue);
        if !is_plain || !self.plan[id].is_used || self.is_running_closure(id) {
            return None;
        }
        if let Holder::Register(register) = self.holder(id) { Some(register) } else { None }
    }

    fn check_register(&mut self, binding: BindingId, a: Reg) {
        if self.may_be_in_dead_zone(binding) {
            let name = self.name(self.plan[binding].name);
            self.emit(Instr::CheckInit { a, name });
        }
    }

    /// Reads a variable, in place if it can, and else into `spare` or a new register.
    pub fn load(&mut self, binding: BindingId, spare: Option<Reg>) -> Reg {
        // Any call could change an open upvalue that another function writes, or pause in a debugger.
        if let Some(register) = self.value_register(binding)
            && self.plan[binding].foreign_write.is_none()
            && !self.is_debugged
        {
            self.check_register(binding, register);
            return register;
        }
        let dst = self.spare_or_temp(spare);
        self.load_into(binding, dst);
        dst
    }

    pub fn load_into(&mut self, binding: BindingId, dst: Reg) {
        if self.is_running_closure(binding) {
            return self.emit(Instr::GetCallee { dst });
        }
        let (storage, name) = (self.plan[binding].storage, self.plan[binding].name);
        if let Storage::Environment(slot) = storage {
            let ((env, depth), name) = (self.path_to(binding), self.name(name));
            if self.plan.is_shared(binding) {
                let cell = self.scratch(dst);
                self.emit(Instr::GetEnv { dst: cell, env, depth, slot, name });
                return self.emit(Instr::GetCell { dst, cell, name });
            }
            return self.emit(Instr::GetEnv { dst, env, depth, slot, name });
        }
        let instr = match (self.holder(binding), storage) {
            (Holder::Register(cell), Storage::Cell) => {
                Instr::GetCell { dst, cell, name: self.name(name) }
            }
            (Holder::Capture(index), Storage::Cell) => {
                Instr::GetCaptureCell { dst, index, name: self.name(name) }
            }
            (Holder::Capture(index), Storage::Upvalue) => {
                Instr::GetUpvalue { dst, index, name: self.name(name) }
            }
            (Holder::Capture(index), _) if !self.may_be_in_dead_zone(binding) => {
                Instr::GetCapture { dst, index }
            }
            (holder, _) => {
                let register = self.holder_in_register(holder);
                self.check_register(binding, register);
                return self.copy(dst, Src::Reg(register));
            }
        };
        self.emit(instr);
    }

    fn holder_in_register(&mut self, holder: Holder) -> Reg {
        match holder {
            Holder::Register(register) => register,
            Holder::Capture(index) => {
                let dst = self.temp();
                self.emit(Instr::GetCapture { dst, index });
                dst
            }
        }
    }

    /// Throws if the variable is in its dead zone.
    pub fn check(&mut self, binding: BindingId) {
        if self.may_be_in_dead_zone(binding) {
            let mark = self.mark();
            self.load(binding, None);
            self.release(mark);
        }
    }

    /// The register in which a new value may be put directly, before [`Self::store`] is told.
    pub fn destination(&self, binding: BindingId) -> Option<Reg> {
        // A debugger shows the old value while a call computes the new one.
        self.value_register(binding).filter(|_| {
            !self.is_debugged && self.is_local(binding) && !self.may_be_in_dead_zone(binding)
        })
    }

    /// Assigns a variable, which must be out of its dead zone.
    pub fn store(&mut self, binding: BindingId, value: Src) {
        self.check(binding);
        self.write(binding, value);
    }

    /// Gives a variable the value of its declaration.
    pub fn initialise(&mut self, id: BindingId, value: Src) {
        let binding = &self.plan[id];
        if binding.storage == Storage::Cell && starts_at_declaration(binding) {
            self.emit(Instr::NewCell { dst: self.locals[id.index()].register, value });
        } else {
            self.write(id, value);
        }
        self.locals[id.index()].is_initialised = self.plan[binding.scope].kind != ScopeKind::Switch;
    }

    fn write(&mut self, binding: BindingId, value: Src) {
        let storage = self.plan[binding].storage;
        if !self.plan[binding].is_used {
            return;
        }
        if let Storage::Environment(slot) = storage {
            let (env, depth) = self.path_to(binding);
            if self.plan.is_shared(binding) {
                let (cell, name) = (self.temp(), self.name(self.plan[binding].name));
                self.emit(Instr::GetEnv { dst: cell, env, depth, slot, name });
                return self.emit(Instr::SetCell { cell, value });
            }
            return self.emit(Instr::SetEnv { env, depth, slot, value });
        }
        match (self.holder(binding), storage) {
            (Holder::Register(cell), Storage::Cell) => self.emit(Instr::SetCell { cell, value }),
            (Holder::Register(register), _) => self.copy(register, value),
            (Holder::Capture(index), Storage::Cell) => {
                self.emit(Instr::SetCaptureCell { index, value });
            }
            (Holder::Capture(index), _) => self.emit(Instr::SetUpvalue { index, value }),
        }
    }

    /// `value`, or a copy if it is the register of a variable that the code in `later` may assign.
    pub fn protect(&mut self, value: Reg, later: Span, spare: Option<Reg>) -> Reg {
        if let Some(&Role::Variable(id)) = self.frame.roles.get(usize::from(value))
            && (self.plan[id].is_written_within(later) || self.plan[id].foreign_write.is_some())
        {
            let copy = self.spare_or_temp(spare);
            self.copy(copy, Src::Reg(value));
            return copy;
        }
        value
    }

    /// The register of the cell or environment of an aliased local variable, and its slot.
    pub fn shared_home(&self, binding: BindingId) -> (Reg, u16) {
        let slot =
            if let Storage::Environment(slot) = self.plan[binding].storage { slot } else { 0 };
        (self.locals[binding.index()].register, slot)
    }

    /// Makes the closure of a function that is written in the current one.
    pub fn closure(&mut self, id: FunctionId, dst: Reg) {
        let function = &self.plan[id];
        if function.is_lifted {
            return self.emit(Instr::Lifted { dst, function: id.0 });
        }
        let environment = self.environment().filter(|_| function.captures_environment);
        let variables = function.captures.iter().map(|&binding| match self.holder(binding) {
            Holder::Capture(index) => Capture::Outer(index),
            Holder::Register(register) if self.plan[binding].storage == Storage::Upvalue => {
                Capture::Upvalue(register)
            }
            Holder::Register(register) => Capture::Register(register),
        });
        let list = environment.map(Capture::Register).into_iter().chain(variables).collect();
        let captures = self.frame.captures.len() as u32;
        budget::count_steps(function.captures.len());
        self.frame.captures.push(list);
        self.emit(Instr::Closure { dst, function: id.0, captures });
    }

    /// Calls a lifted function, with its free variables before `arguments`.
    pub fn call_lifted(&mut self, function: FunctionId, arguments: &[Reg], dst: Reg) {
        let captures = self.plan[function].captures.iter();
        let mut all: Vec<_> =
            captures.map(|&it| self.holder_in_register(self.holder(it))).collect();
        all.extend(arguments);
        let (callee, args) = (self.temp(), self.list(&all));
        self.closure(function, callee);
        self.emit(Instr::Call { dst, callee, args });
    }
}
