//! Tells the scope analysis what a Lox program does, in the order in which it runs.

use crate::bytecode::MAX_LIST;
use crate::scope::{BindingId, BindingKind, Builder, FunctionId, ScopeKind, Use};
use crate::syntax::lox::ast::*;
use crate::{budget, native_stack};
use foldhash::HashMap;

/// The variable that each name means. A global has no entry.
///
/// A name sees only the declarations before it, so the finished plan cannot tell.
pub type Resolution = HashMap<Name, BindingId>;

pub fn analyse(script: &Function, builder: Builder) -> (Builder, Resolution) {
    let mut analyser = Analyser { builder, resolution: Resolution::default() };
    analyser.function(script);
    (analyser.builder, analyser.resolution)
}

struct Analyser {
    builder: Builder,
    resolution: Resolution,
}

impl Analyser {
    fn declare(&mut self, name: Name, kind: BindingKind) -> Option<BindingId> {
        let is_global = self.builder.plan()[self.builder.scope()].parent.is_none();
        let binding = (!is_global).then(|| self.builder.declare(name.atom, kind, name.span))?;
        self.resolution.insert(name, binding);
        Some(binding)
    }

    fn define(&mut self, name: Name, kind: BindingKind) {
        if let Some(binding) = self.declare(name, kind) {
            self.builder.note(binding, Use::Initialise, name.span);
        }
    }

    fn reference(&mut self, name: Name, usage: Use) {
        let binding = self.builder.reference(name.atom, usage, name.span);
        self.resolution.extend(binding.map(|binding| (name, binding)));
    }

    fn function(&mut self, function: &Function) -> FunctionId {
        let id = self.builder.enter_function(function.span, false);
        self.builder.enter_scope(ScopeKind::Block);
        for &name in function.this().iter().chain(function.parameters) {
            self.define(name, BindingKind::Parameter);
        }
        self.statements(function.body);
        if let Some(this) = function.this().filter(|_| function.role == Role::Initialiser) {
            self.reference(this, Use::Read);
        }
        self.builder.leave_scope();
        self.builder.leave_function();
        id
    }

    fn class(&mut self, class: &Class) {
        class.superclass.inspect(|&name| self.reference(name, Use::Read));
        self.define(class.name, BindingKind::Let);
        self.builder.enter_scope(ScopeKind::Block);
        class.super_variable().inspect(|&name| self.define(name, BindingKind::Const));
        for method in budget::paced(class.methods) {
            self.function(method);
        }
        self.builder.leave_scope();
    }

    fn statements(&mut self, statements: &[Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn branch(&mut self, walk: impl FnOnce(&mut Self)) {
        self.builder.begin_branch();
        walk(self);
        self.builder.end_branch();
    }

    fn statement(&mut self, statement: &Stmt) {
        let Ok(()) = budget::proceed() else { return };
        native_stack::ensure(|| match *statement {
            Stmt::Expression(value) | Stmt::Print(value) | Stmt::Return(Some(value)) => {
                self.expression(value);
            }
            Stmt::Return(None) => {}
            Stmt::Var(name, value) => {
                self.expression(value);
                self.define(name, BindingKind::Let);
            }
            Stmt::Function(function) => {
                let binding = self.declare(function.name, BindingKind::Let);
                let id = self.function(function);
                if let Some(binding) = binding {
                    self.builder.note(binding, Use::Initialise, function.name.span);
                    self.builder.define(binding, id);
                }
            }
            Stmt::Class(class) => self.class(class),
            Stmt::Block(body) => {
                self.builder.enter_scope(ScopeKind::Block);
                self.statements(body);
                self.builder.leave_scope();
            }
            Stmt::If(arms, otherwise) => {
                for (condition, body) in arms {
                    self.expression(condition);
                    self.branch(|analyser| analyser.statement(body));
                }
                self.branch(|analyser| otherwise.into_iter().for_each(|it| analyser.statement(it)));
            }
            Stmt::Loop(Loop { condition, body, increment }) => {
                self.builder.begin_loop();
                self.expression(condition);
                self.branch(|analyser| {
                    analyser.statement(body);
                    analyser.expressions(increment.as_slice());
                });
                self.builder.end_loop();
            }
        });
    }

    fn expressions(&mut self, expressions: &[Expr]) {
        expressions.iter().for_each(|expression| self.expression(expression));
    }

    /// What `and` and `or` may skip needs no branch, since an expression initialises nothing.
    fn expression(&mut self, expression: &Expr) {
        let Ok(()) = budget::proceed() else { return };
        native_stack::ensure(|| match expression.kind {
            ExprKind::Nil | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => {}
            ExprKind::Variable(name) => self.reference(name, Use::Read),
            ExprKind::Assign(name, value) => {
                self.expression(value);
                self.reference(name, Use::Write);
            }
            ExprKind::Set(object, _, value) => self.expressions(&[*object, *value]),
            ExprKind::Not(operand) | ExprKind::Negate(operand) => self.expression(operand),
            ExprKind::Operations(first, rest) => {
                self.expression(first);
                rest.iter().for_each(|operation| self.expression(&operation.right));
            }
            ExprKind::Logical { operands, .. } => self.expressions(operands),
            ExprKind::Steps(base, steps) => self.steps(base, steps),
            ExprKind::Super(&Super { class, this, arguments, .. }) => {
                self.expressions(arguments.map_or(&[], |arguments| arguments.values));
                self.reference(class, Use::Read);
                self.reference(this, Use::Read);
            }
        });
    }

    fn steps(&mut self, base: &Expr, steps: &[Step]) {
        match (base.kind, steps[0]) {
            // The list of a lifted function's arguments must have room for its free variables.
            (ExprKind::Variable(name), Step::Call(call)) if call.values.len() < MAX_LIST / 2 => {
                self.reference(name, Use::Call);
            }
            _ => self.expression(base),
        }
        for step in steps {
            if let Step::Call(arguments) | Step::Invoke(_, arguments) = step {
                self.expressions(arguments.values);
            }
        }
    }
}
