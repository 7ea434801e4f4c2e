//! The scopes, branches and loops of statements.

use super::Analysis;
use super::hoisting::{binding_kind, disposal_of, name_of};
use crate::scope::{BindingKind, ScopeKind, Use};
use crate::syntax::js::ast::{
    Block, Catch, ExprKind, For, ForEach, Pattern, Stmt, StmtKind, Switch, VariableKind, Variables,
};
use crate::{budget, native_stack};

impl<'a> Analysis<'a, '_> {
    /// The statements of the current scope.
    pub(super) fn statements(&mut self, body: &'a [Stmt<'a>]) {
        let visit = |this: &mut Self| {
            for statement in body {
                this.builder.statement();
                this.statement(statement);
            }
        };
        // As in a `try`, every way out of a scope with resources passes through one place.
        if disposal_of(body).is_some() { self.in_branch(visit) } else { visit(self) }
    }

    fn block(&mut self, block: Block<'a>) {
        self.enter_scope(block.id, ScopeKind::Block);
        self.declare_block(block.body);
        self.statements(block.body);
        self.builder.leave_scope();
    }

    fn branch(&mut self, statement: &'a Stmt<'a>) {
        self.in_branch(|this| this.statement(statement));
    }

    fn statement(&mut self, statement: &'a Stmt<'a>) {
        let Ok(()) = budget::proceed() else { return };
        native_stack::ensure(|| match statement.kind {
            StmtKind::Empty
            | StmtKind::Debugger
            | StmtKind::Break(_)
            | StmtKind::Continue(_)
            | StmtKind::Return(None) => {}
            StmtKind::Expr(expr) => self.unconditional(expr),
            StmtKind::Return(Some(expr)) | StmtKind::Throw(expr) => self.expr(expr),
            StmtKind::Block(block) => self.block(block),
            StmtKind::Variables(variables) => self.variables(variables),
            StmtKind::Function(function) if self.facts.copied_to_var.contains(&function.id) => {
                let name = name_of(function);
                self.reference(name, Use::Read);
                if let Some(variable) = self.facts.binding(function.id) {
                    self.builder.note(variable, Use::Write, name.span);
                }
            }
            StmtKind::Function(_) => {}
            StmtKind::Class(class) => {
                self.class(class);
                class.name.inspect(|&name| _ = self.reference(name, Use::Initialise));
            }
            StmtKind::If { test, consequent, alternate } => {
                self.expr(test);
                [consequent].into_iter().chain(alternate).for_each(|it| self.branch(it));
            }
            StmtKind::While { test, body } => {
                self.builder.begin_loop();
                self.expr(test);
                self.branch(body);
                self.builder.end_loop();
            }
            StmtKind::DoWhile { body, test } => {
                self.builder.begin_loop();
                self.branch(body);
                self.expr(test);
                self.builder.end_loop();
            }
            StmtKind::For(for_loop) => self.for_loop(for_loop),
            StmtKind::ForEach(each) => self.for_each(each),
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::Try(it) => {
                self.in_branch(|this| this.block(it.block));
                it.catch.inspect(|&catch| self.in_branch(|this| this.catch(catch)));
                it.finally.inspect(|&finally| self.in_branch(|this| this.block(finally)));
            }
            StmtKind::With { id, object, body } => {
                self.expr(object);
                self.enter_scope(id, ScopeKind::Block);
                let name = self.facts.hidden.object;
                let binding = self.declare_initialised(name, BindingKind::With, object.span);
                self.facts.nodes.bindings[id.index()] = Some(binding);
                self.statement(body);
                self.builder.leave_scope();
            }
            StmtKind::Labeled { body, .. } => self.branch(body),
            StmtKind::Import(_) | StmtKind::Export(_) => unreachable!("they have been taken out"),
        });
    }

    fn variables(&mut self, Variables { kind, declarators }: Variables<'a>) {
        for declarator in budget::paced(declarators) {
            match (declarator.target, declarator.value.map(|value| value.kind)) {
                (_, None) if kind == VariableKind::Var => {}
                (Pattern::Identifier(name), Some(ExprKind::Function(function)))
                    if !kind.is_resource() =>
                {
                    let function = self.function_expression(function);
                    if let Some(binding) = self.reference(name, Use::Initialise) {
                        self.builder.define(binding, function);
                    }
                }
                (target, _) => {
                    declarator.value.inspect(|value| self.expr(value));
                    self.pattern(target, Use::Initialise);
                }
            }
        }
    }

    fn for_loop(&mut self, it: &'a For<'a>) {
        let is_lexical = it.init.is_some_and(|init| {
            matches!(init.kind, StmtKind::Variables(variables) if variables.kind != VariableKind::Var)
        });
        if is_lexical {
            self.builder.begin_loop();
        }
        self.enter_scope(it.id, ScopeKind::Turn);
        self.declare_lexicals(it.init);
        it.init.inspect(|init| self.statement(init));
        if !is_lexical {
            self.builder.begin_loop();
        }
        it.update.into_iter().chain(it.test).for_each(|expr| self.expr(expr));
        self.branch(it.body);
        self.builder.leave_scope();
        self.builder.end_loop();
    }

    fn for_each(&mut self, each: &'a ForEach<'a>) {
        if let Some(initializer) = each.initializer {
            self.expr(initializer);
            self.pattern(each.target, Use::Initialise);
        }
        self.builder.begin_loop();
        self.enter_scope(each.id, ScopeKind::Turn);
        if let Some(kind) = each.declaration.filter(|&kind| kind != VariableKind::Var) {
            each.target.for_each_name(&mut |name| {
                self.builder.declare(name.name, binding_kind(kind), name.span);
            });
        }
        self.expr(each.subject);
        self.in_branch(|this| {
            let usage = if each.declaration.is_some() { Use::Initialise } else { Use::Write };
            this.pattern(each.target, usage);
            this.statement(each.body);
        });
        self.builder.leave_scope();
        self.builder.end_loop();
    }

    fn switch(&mut self, switch: &'a Switch<'a>) {
        self.expr(switch.subject);
        self.enter_scope(switch.id, ScopeKind::Switch);
        self.declare_block(switch.cases.iter().flat_map(|case| case.body));
        self.builder.statement();
        switch.cases.iter().filter_map(|case| case.test).for_each(|test| self.expr(test));
        for case in switch.cases {
            self.in_branch(|this| case.body.iter().for_each(|it| this.statement(it)));
        }
        self.builder.leave_scope();
    }

    fn catch(&mut self, catch: Catch<'a>) {
        self.enter_scope(catch.id, ScopeKind::Block);
        if let Some(parameter) = catch.parameter {
            let is_plain = matches!(parameter, Pattern::Identifier(_));
            let kind = if is_plain { BindingKind::Caught } else { BindingKind::Let };
            parameter
                .for_each_name(&mut |name| _ = self.builder.declare(name.name, kind, name.span));
            self.pattern(parameter, Use::Initialise);
        }
        self.block(catch.block);
        self.builder.leave_scope();
    }
}
