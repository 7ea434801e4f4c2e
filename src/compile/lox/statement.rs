//! Statements, functions and classes.

use super::Compiler;
use crate::bytecode::{FunctionKind, GlobalKind, Instr, Reg, Src, StepKind};
use crate::compile::emitter::Signature;
use crate::scope::{FunctionId, ScopeId, Storage};
use crate::syntax::Span;
use crate::syntax::lox::ast::*;
use crate::{budget, native_stack};

impl Compiler<'_> {
    fn enter_scope(&mut self, arrivals: &[(Name, Reg)]) {
        let id = ScopeId(self.scopes.next().expect("the range has no end"));
        let arrivals: Vec<_> =
            arrivals.iter().map(|(name, at)| (self.resolution[name], *at)).collect();
        self.out.enter_scope_with(id, &arrivals);
        for (binding, register) in arrivals {
            self.out.initialise(binding, Src::Reg(register));
        }
    }

    pub(super) fn function(&mut self, function: &Function) -> FunctionId {
        let id = FunctionId(self.functions.next().expect("the range has no end"));
        let receiver = function.this().filter(|_| function.role == Role::Initialiser);
        let outer = std::mem::replace(&mut self.receiver, receiver);
        let registers = self.out.begin_function(id, function.parameters.len());
        let this = function.this().map(|this| (this, 0));
        let parameters = function.parameters.iter().copied().zip(registers);
        self.enter_scope(&this.into_iter().chain(parameters).collect::<Vec<_>>());
        if function.role == Role::Script {
            self.out.mark_step(StepKind::Load, function.span);
        }
        self.statements(function.body);
        if function.role != Role::Script {
            self.out.step_at_end(function.span);
        }
        self.statement(&Stmt::Return(None));
        self.out.end_function(Signature {
            name: function.name.atom,
            kind: FunctionKind::Method,
            strict: true,
            length: function.parameters.len(),
            span: function.span,
        });
        self.receiver = outer;
        id
    }

    fn statements(&mut self, statements: &[Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt) {
        let Ok(()) = budget::proceed() else { return };
        let mark = self.out.mark();
        place_to_pause(statement).inspect(|&span| self.out.step(span));
        native_stack::ensure(|| match *statement {
            Stmt::Expression(expression) => _ = self.value(expression, None),
            Stmt::Print(expression) => {
                let value = self.value(expression, None);
                self.out.emit_at(expression.span, Instr::Print { value });
            }
            Stmt::Var(name, expression) => {
                let value = self.value_for(name, expression);
                self.define(name, value);
            }
            Stmt::Function(function) => self.function_declaration(function),
            Stmt::Class(class) => self.class(class),
            Stmt::Block(body) => {
                self.enter_scope(&[]);
                self.statements(body);
                self.out.leave_scope();
            }
            Stmt::If(arms, otherwise) => self.conditional(arms, otherwise),
            Stmt::Loop(turns) => self.repeat(turns),
            Stmt::Return(expression) => {
                let value = match (expression, self.receiver) {
                    (Some(expression), _) => self.value(expression, None),
                    (None, Some(this)) => Src::Reg(self.read(this, None)),
                    (None, None) => Src::Undefined,
                };
                self.out.emit(Instr::Return { value });
            }
        });
        self.out.release(mark);
    }

    fn define(&mut self, name: Name, value: Src) {
        self.out.span = name.span;
        match self.resolution.get(&name) {
            Some(&binding) => self.out.initialise(binding, value),
            None => {
                let name = self.out.name(name.atom);
                self.out.emit(Instr::InitGlobal { kind: GlobalKind::Var, name, value });
            }
        }
    }

    fn function_declaration(&mut self, function: &Function) {
        let id = self.function(function);
        let binding = self.resolution.get(&function.name).copied();
        if binding.is_some_and(|it| matches!(self.out.plan[it].storage, Storage::Lifted(_))) {
            return;
        }
        let home = binding.and_then(|binding| self.out.destination(binding));
        let dst = self.out.spare_or_temp(home);
        self.out.closure(id, dst);
        self.define(function.name, Src::Reg(dst));
    }

    fn class(&mut self, class: &Class) {
        let parent = class.superclass.map_or(Src::Hole, |name| Src::Reg(self.read(name, None)));
        let (dst, name) = (self.out.temp(), self.out.name(class.name.atom));
        let span = class.superclass.unwrap_or(class.name).span;
        self.out.emit_at(span, Instr::NewClass { dst, name, parent });
        self.define(class.name, Src::Reg(dst));
        self.enter_scope(&[]);
        class.super_variable().inspect(|&name| self.define(name, parent));
        let method = self.out.temp();
        for function in budget::paced(class.methods) {
            let (id, name) = (self.function(function), self.out.name(function.name.atom));
            self.out.closure(id, method);
            self.out.emit(Instr::AddMethod { class: dst, name, method });
        }
        self.out.leave_scope();
    }

    fn conditional(&mut self, arms: &[(Expr, Stmt)], otherwise: Option<&Stmt>) {
        let end = self.out.label();
        for (condition, body) in arms {
            let next = self.out.label();
            self.out.step(condition.span);
            self.jump_if(condition, false, next);
            self.statement(body);
            self.out.jump(end);
            self.out.bind(next);
        }
        otherwise.inspect(|body| self.statement(body));
        self.out.bind(end);
    }

    /// The test comes last, so that a turn takes one jump.
    fn repeat(&mut self, Loop { condition, body, increment }: &Loop) {
        let test = self.out.label();
        self.out.jump(test);
        let top = self.out.here();
        self.statement(body);
        increment.inspect(|increment| self.statement(&Stmt::Expression(increment)));
        self.out.bind(test);
        self.out.step(condition.span);
        self.jump_if(condition, true, top);
    }
}

/// Conditions have places of their own.
fn place_to_pause(statement: &Stmt) -> Option<Span> {
    match *statement {
        Stmt::Expression(value) | Stmt::Print(value) | Stmt::Return(Some(value)) => {
            Some(value.span)
        }
        Stmt::Var(name, _) => Some(name.span),
        Stmt::Class(class) => Some(class.name.span),
        _ => None,
    }
}
