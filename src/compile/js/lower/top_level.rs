//! Function 0: the declarations that outlive a script or an `eval`, and its completion value.
//!
//! <https://tc39.es/ecma262/#sec-globaldeclarationinstantiation>

use super::Lowering;
use super::functions::Naming;
use super::statements::always_has_value;
use crate::bytecode::{FunctionKind, GlobalKind, Instr, Reg, Src, StepKind};
use crate::compile::emitter::Signature;
use crate::scope::{BindingId, BindingKind, FunctionId};
use crate::syntax::Atom;
use crate::syntax::js::Goal;
use crate::syntax::js::ast::{Function, Identifier, Program, Stmt, StmtKind};

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn program(&mut self, program: &Program<'a>, goal: Goal) {
        self.out.begin_function(FunctionId(0), 0);
        if program.has_top_level_await {
            self.state.kind = FunctionKind::Async;
            self.out.emit(Instr::Start {});
        }
        self.enter_program_scope(program);
        match self.facts.outside.object {
            Some(object) => self.declare_in_caller(object),
            None => self.declare_globals(matches!(goal, Goal::Eval | Goal::Entry)),
        }

        let result = self.out.reserve();
        match (goal, program.body) {
            (Goal::Function { .. }, [Stmt { kind: StmtKind::Expr(function), .. }]) => {
                self.compute_named(function, Naming::Static(Atom::ANONYMOUS), result);
            }
            _ => self.completing(program.body, result),
        }
        if program.has_top_level_await {
            let values = self.out.list(&[result]);
            self.out.emit(Instr::NewArray { dst: result, values });
        }
        self.out.emit(Instr::Return { value: Src::Reg(result) });
        self.out.end_function(Signature {
            name: Atom::EMPTY,
            kind: self.state.kind,
            strict: program.is_strict,
            length: 0,
            span: program.span,
        });
    }

    pub(super) fn enter_program_scope(&mut self, program: &Program<'a>) {
        let scope = self.facts.scope(program.id);
        let this = self.plan.declared_in(scope, Atom::THIS);
        self.out.enter_scope_with(scope, this.map(|this| (this, 0)).as_slice());
        this.inspect(|&this| self.out.initialise(this, Src::Reg(0)));
        self.out.mark_step(StepKind::Load, program.span);
    }

    /// Emits the statements, and leaves their completion value in `result`.
    fn completing(&mut self, body: &'a [Stmt<'a>], result: Reg) {
        let has_value =
            |it: &Stmt<'_>| matches!(it.kind, StmtKind::Expr(_)) || always_has_value(it);
        let last = body.iter().rposition(has_value);
        if last.is_none() {
            self.out.copy(result, Src::Undefined);
        }
        for (index, statement) in body.iter().enumerate() {
            self.state.completion = (Some(index) >= last).then_some(result);
            self.hoist(index);
            self.statement(statement);
        }
    }

    fn declared_function(&mut self, function: &'a Function<'a>) -> (Identifier, Src) {
        let dst = self.out.temp();
        self.function(function, Naming::NONE, dst);
        (function.name.expect("a declaration has a name"), Src::Reg(dst))
    }

    fn declare_globals(&mut self, deletable: bool) {
        let outside = &self.facts.outside;
        let lexicals = outside.lexicals.iter().map(|&(name, kind)| {
            (name, if kind == BindingKind::Const { GlobalKind::Const } else { GlobalKind::Let })
        });
        let functions =
            outside.functions.iter().filter_map(|it| Some((it.name?, GlobalKind::Function)));
        let variables = outside.variables.iter().map(|&name| (name, GlobalKind::Var));
        for (variable, kind) in lexicals.clone().chain(functions).chain(variables.clone()) {
            let name = self.out.name(variable.name);
            self.out.emit_at(variable.span, Instr::CheckGlobal { kind, name });
        }

        let declare = |this: &mut Self, variable: Identifier, kind, value| {
            let name = this.out.name(variable.name);
            this.out.emit_at(variable.span, Instr::DeclareGlobal { kind, deletable, name, value });
        };
        for &name in &outside.block_functions {
            declare(self, name, GlobalKind::BlockFunction, Src::Undefined);
        }
        for function in &outside.functions {
            self.with_temps(|this| {
                let (name, value) = this.declared_function(function);
                declare(this, name, GlobalKind::Function, value);
            });
        }
        variables
            .chain(lexicals)
            .for_each(|(name, kind)| declare(self, name, kind, Src::Undefined));
    }

    /// Adds the `var`s and functions of a sloppy `eval` to the function that called it.
    fn declare_in_caller(&mut self, variables: BindingId) {
        let outside = &self.facts.outside;
        for function in &outside.functions {
            self.with_temps(|this| {
                let (name, value) = this.declared_function(function);
                this.assign_in_caller(variables, name, value);
            });
        }
        for &variable in outside.block_functions.iter().chain(&outside.variables) {
            if self.plan.declared_in(self.plan[variables].scope, variable.name).is_some() {
                continue;
            }
            self.with_temps(|this| {
                let (object, name) = (this.out.load(variables, None), this.out.name(variable.name));
                let (target, end) = (this.out.label(), this.out.label());
                this.out.emit(Instr::JumpIfUnbound { object, unscopables: false, name, target });
                this.out.jump(end);
                this.out.bind(target);
                this.out.emit(Instr::DefineNamed { object, name, value: Src::Undefined });
                this.out.bind(end);
            });
        }
    }

    fn assign_in_caller(&mut self, variables: BindingId, variable: Identifier, value: Src) {
        if let Some(binding) = self.plan.declared_in(self.plan[variables].scope, variable.name) {
            return self.out.store(binding, value);
        }
        let (object, name) = (self.out.load(variables, None), self.out.name(variable.name));
        self.out.emit(Instr::DefineNamed { object, name, value });
    }

    pub(super) fn assign_outside_block_function(&mut self, variable: Identifier, value: Src) {
        if let Some(variables) = self.facts.outside.object {
            return self.assign_in_caller(variables, variable, value);
        }
        let name = self.out.name(variable.name);
        self.out.emit(Instr::InitGlobal { kind: GlobalKind::BlockFunction, name, value });
    }
}
