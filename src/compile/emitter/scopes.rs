//! Entering and leaving scopes: registers, cells, environments and open upvalues.

use super::stepping::is_spelled;
use super::{Emitter, Local, Role};
use crate::bytecode::{Extent, Instr, Label, LocalVariable, Reg, Src};
use crate::scope::{Binding, BindingId, BindingKind, Hoisted, ScopeId, Storage};
use std::ops::Range;

pub struct OpenScope {
    id: ScopeId,
    mark: Reg,
    /// Holds the innermost environment: its own, or one around it.
    environment: Option<Reg>,
    /// The lowest register that a closure may hold as an upvalue.
    first_upvalue: Option<Reg>,
    /// Its entries among the function's named registers.
    named: Range<usize>,
    /// Its entry among the scopes that a debugger sees.
    shown: Option<usize>,
}

/// The state at the start of a `try`, for closing what a throw leaves open.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    mark: Reg,
    upvalue_scopes: usize,
}

/// Whether a variable is written once before any use, so that it needs no cell until then.
pub(super) fn starts_at_declaration(binding: &Binding) -> bool {
    match binding.kind {
        BindingKind::Var | BindingKind::BlockFunction => false,
        BindingKind::Let | BindingKind::Const | BindingKind::Import => !binding.is_used_early,
        _ => true,
    }
}

impl<'p> Emitter<'p> {
    /// The innermost scope, which at the start of a function is the one around it.
    pub fn scope(&self) -> Option<ScopeId> {
        self.frame.scopes.last().map(|scope| scope.id).or_else(|| self.plan[self.frame.id?].outer)
    }

    /// The register of the innermost environment.
    pub fn environment(&self) -> Option<Reg> {
        self.frame.scopes.last().map_or(self.frame.outer_environment, |scope| scope.environment)
    }

    pub fn enter_scope(&mut self, id: ScopeId) {
        self.enter_scope_with(id, &[]);
    }

    /// Enters a scope whose variables in `arrivals` will be initialised from those registers, and
    /// so may take them over. The pairs are in ascending order.
    pub fn enter_scope_with(&mut self, id: ScopeId, arrivals: &[(BindingId, Reg)]) {
        let plan = self.plan;
        if self.frame.outer_environment.is_none()
            && self.frame.id.is_some_and(|function| plan[function].captures_environment)
        {
            let dst = self.reserve();
            self.emit(Instr::GetCapture { dst, index: 0 });
            self.frame.outer_environment = Some(dst);
        }
        if plan.mimics_v8 && self.frame.scopes.is_empty() {
            self.reserve_lasting_registers(id, arrivals);
        }
        let (mark, environment) = (self.mark(), self.environment());
        let first = self.frame.variables.locals.len();
        let mut scope = OpenScope {
            id,
            mark,
            environment,
            first_upvalue: None,
            named: first..first,
            shown: None,
        };
        let mut in_registers = Vec::new();
        if !plan[id].slots.is_empty() {
            let dst = self.reserve();
            let names = self.names(plan[id].slots.iter().map(|&slot| plan[slot].name));
            let parent = environment.map_or(Src::Undefined, Src::Reg);
            self.emit(Instr::NewEnv { dst, parent, names });
            let declarations = plan[id].slots.iter().map(|&slot| plan[slot].span.start);
            self.frame.variables.environments.push((names, declarations.collect()));
            scope.environment = Some(dst);
            let slots = plan[id].slots.iter().map(|&slot| &plan[slot]);
            let pinned = slots.filter(|it| it.captured_by == self.frame.id.as_slice());
            self.frame.variables.named_by_arguments.extend(pinned.map(|it| it.span.start));
        }
        for &binding in plan[id].bindings.iter().filter(|&&binding| plan[binding].is_used) {
            let arrival = arrivals.binary_search_by_key(&binding, |&(binding, _)| binding);
            let register = self.make_room(binding, arrival.ok().map(|at| arrivals[at].1), &scope);
            self.locals[binding.index()] = Local { register, ..Local::default() };
            if matches!(plan[binding].storage, Storage::Register | Storage::Cell | Storage::Upvalue)
            {
                self.name_register(binding, register);
                in_registers.extend(self.is_debugged.then_some((binding, register)));
            }
            if plan[binding].storage == Storage::Upvalue {
                scope.first_upvalue = Some(scope.first_upvalue.unwrap_or(register).min(register));
            }
        }
        self.frame.upvalue_scopes += usize::from(scope.first_upvalue.is_some());
        scope.named.end = self.frame.variables.locals.len();
        let own_environment = scope.environment.filter(|_| !plan[id].slots.is_empty());
        scope.shown = self.show_scope(Extent::Function, &in_registers, own_environment);
        self.frame.scopes.push(scope);
    }

    /// Tells the inspector that `register` holds a variable from here on, if the source spells it.
    pub(super) fn name_register(&mut self, binding: BindingId, register: Reg) {
        let span = self.plan[binding].span;
        if is_spelled(&self.plan[binding], self.atoms) {
            let (start, end) = (self.frame.lines.len() as Label, Label::MAX);
            self.frame.variables.locals.push(LocalVariable { name: span, register, start, end });
        }
    }

    /// Finds the register of a variable, and gives it what an early use must see.
    fn make_room(&mut self, id: BindingId, arrival: Option<Reg>, scope: &OpenScope) -> Reg {
        let binding = &self.plan[id];
        let is_late = starts_at_declaration(binding);
        // A debugger may look before the first write.
        let is_used_early = binding.is_used_early || self.is_debugged;
        let value = if binding.kind.has_dead_zone() { Src::Hole } else { Src::Undefined };
        let role = match binding.storage {
            Storage::Lifted(_) => return 0,
            Storage::Environment(slot) => {
                let env = scope.environment.expect("the scope has slots");
                if !is_late && is_used_early && value != Src::Hole {
                    self.emit(Instr::SetEnv { env, depth: 0, slot, value });
                }
                return env;
            }
            Storage::Cell => Role::Reserved,
            Storage::Register | Storage::Upvalue => Role::Variable(id),
        };
        let known = arrival.filter(|_| is_late).or_else(|| self.lasting_register(id));
        let dst = known.unwrap_or_else(|| self.reserve());
        self.frame.roles[usize::from(dst)] = role;
        if !is_late && binding.storage == Storage::Cell {
            self.emit(Instr::NewCell { dst, value });
        } else if !is_late && is_used_early {
            self.copy(dst, value);
        } else if self.is_debugged && arrival != Some(dst) {
            self.copy(dst, Src::Hole);
        }
        dst
    }

    pub fn leave_scope(&mut self) {
        self.close_scopes(self.scope_depth() - 1);
        let scope = self.frame.scopes.pop().expect("a scope is open");
        let end = self.frame.lines.len() as Label;
        self.frame.variables.locals[scope.named].iter_mut().for_each(|local| local.end = end);
        scope.shown.into_iter().for_each(|index| self.hide_scope(index));
        self.release(scope.mark);
    }

    /// How many scopes of the current function are open.
    pub fn scope_depth(&self) -> usize {
        self.frame.scopes.len()
    }

    /// Prepares a jump out to where only `depth` scopes are open.
    pub fn close_scopes(&mut self, depth: usize) {
        if let Some(from) = self.frame.scopes[depth..].iter().find_map(|it| it.first_upvalue) {
            self.emit(Instr::CloseUpvalues { from });
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { mark: self.mark(), upvalue_scopes: self.frame.upvalue_scopes }
    }

    /// Closes the scopes entered since `checkpoint`, in code that any of them may have jumped to.
    pub fn close_since(&mut self, checkpoint: Checkpoint) {
        if self.frame.upvalue_scopes > checkpoint.upvalue_scopes {
            self.emit(Instr::CloseUpvalues { from: checkpoint.mark });
        }
    }

    /// Replaces the variables of the innermost scope by fresh ones with the same values.
    pub fn renew_scope(&mut self) {
        let plan = self.plan;
        let scope = self.frame.scopes.last().expect("a scope is open");
        let id = scope.id;
        if let Some(env) = scope.environment.filter(|_| !plan[id].slots.is_empty()) {
            self.emit(Instr::CopyEnv { dst: env, env });
        }
        self.close_scopes(self.scope_depth() - 1);
        let mark = self.mark();
        for &binding in plan[id].bindings.iter().filter(|&&it| plan[it].storage == Storage::Cell) {
            let value = Src::Reg(self.load(binding, None));
            self.emit(Instr::NewCell { dst: self.locals[binding.index()].register, value });
            self.release(mark);
        }
    }

    /// The function declarations to make before this statement of the innermost scope.
    pub fn hoisted_before(&self, statement: usize) -> &'p [Hoisted] {
        let hoisted = self.frame.scopes.last().map_or(&[][..], |it| &self.plan[it.id].hoisted);
        let start = hoisted.partition_point(|it| (it.statement as usize) < statement);
        &hoisted[start..hoisted.partition_point(|it| it.statement as usize <= statement)]
    }
}
