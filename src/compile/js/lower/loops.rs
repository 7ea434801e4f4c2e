//! Loops. The test comes after the body, so that each turn takes one jump.
//!
//! <https://tc39.es/ecma262/#sec-iteration-statements>

use super::Lowering;
use super::control::OpenIterator;
use super::patterns::Mode;
use crate::bytecode::{Instr, Label, Reg};
use crate::compile::js::analysis::disposal_of;
use crate::syntax::js::ast::{
    Expr, ExprKind, For, ForEach, ForEachKind, Stmt, StmtKind, VariableKind,
};

/// Whether `test` is small enough, and plain enough, to be emitted a second time.
fn can_repeat(test: &Expr<'_>, depth: u32) -> bool {
    let inner = |operand| depth > 0 && can_repeat(operand, depth - 1);
    match test.kind {
        ExprKind::Null
        | ExprKind::Bool(_)
        | ExprKind::Number(_)
        | ExprKind::String(_)
        | ExprKind::Identifier(_)
        | ExprKind::This(_) => true,
        ExprKind::Member { object: operand, .. }
        | ExprKind::Unary { operand, .. }
        | ExprKind::Update { target: operand, .. } => inner(operand),
        ExprKind::Binary { left, right, .. } | ExprKind::Logical { left, right, .. } => {
            inner(left) && inner(right)
        }
        _ => false,
    }
}

impl<'a> Lowering<'a, '_, '_> {
    /// `while (test) { body; advance }`
    pub(super) fn while_loop(
        &mut self,
        test: Option<&'a Expr<'a>>,
        body: &'a Stmt<'a>,
        advance: impl FnOnce(&mut Self),
    ) {
        self.breakable(None, |this, end| {
            let check = this.out.label();
            match test {
                Some(test) if can_repeat(test, 3) => this.loop_test(test, false, end),
                Some(_) => this.out.jump(check),
                None => {}
            }
            let top = this.out.here();
            this.continuable(|this| this.statement(body));
            advance(this);
            this.out.bind(check);
            match test {
                Some(test) => this.loop_test(test, true, top),
                None => {
                    this.out.step(body.span);
                    this.out.jump(top);
                }
            }
        });
    }

    fn loop_test(&mut self, test: &'a Expr<'a>, expect: bool, target: Label) {
        self.out.step(test.span);
        self.branch(test, expect, target);
    }

    pub(super) fn do_while_loop(&mut self, body: &'a Stmt<'a>, test: &'a Expr<'a>) {
        self.breakable(None, |this, _| {
            let top = this.out.here();
            this.continuable(|this| this.statement(body));
            this.loop_test(test, true, top);
        });
    }

    pub(super) fn for_loop(&mut self, it: &'a For<'a>) {
        self.out.enter_scope(self.facts.scope(it.id));
        self.with_resources(disposal_of(it.init), |this| this.run_for_loop(it));
        self.out.leave_scope();
    }

    fn run_for_loop(&mut self, it: &'a For<'a>) {
        let mut is_renewed = false;
        it.init.inspect(|init| self.out.step(init.span));
        match it.init.map(|init| init.kind) {
            Some(StmtKind::Variables(variables)) => {
                self.variables(variables);
                is_renewed = variables.kind == VariableKind::Let;
            }
            Some(StmtKind::Expr(init)) => self.effect(init),
            _ => {}
        }
        let renew = |this: &mut Self| {
            if is_renewed {
                this.out.renew_scope();
            }
        };
        renew(self);
        self.while_loop(it.test, it.body, |this| {
            renew(this);
            if let Some(update) = it.update {
                this.out.step(update.span);
                this.effect(update);
            }
        });
    }

    pub(super) fn for_each(&mut self, each: &'a ForEach<'a>) {
        if let Some(initializer) = each.initializer {
            self.with_temps(|this| _ = this.assign(each.target, Mode::Assign, initializer, None));
        }
        let (iterator, span) = (self.out.temp(), each.subject.span);
        // The subject sees the variables of the loop, in their dead zone.
        self.out.enter_scope(self.facts.scope(each.id));
        self.compute(each.subject, iterator);
        self.out.leave_scope();

        self.out.span = span;
        self.breakable(None, |this, done| {
            let dst = this.out.temp();
            if each.kind == ForEachKind::In {
                this.out.emit(Instr::KeysStart { dst: iterator, object: iterator });
                let top = this.out.here();
                this.out.emit(Instr::KeysStep { dst, keys: iterator, done });
                return this.turn(each, dst, top);
            }
            let (next, is_async) = (this.out.temp(), each.kind == ForEachKind::AwaitOf);
            let open = OpenIterator { iterator, next, is_async, span };
            let top = this.start_iteration(open, dst, done);
            this.with_iterator(open, |this| this.turn(each, dst, top));
        });
    }

    /// Starts iterating over the value in `open.iterator`. Gives the label of the step to `dst`.
    fn start_iteration(&mut self, open: OpenIterator, dst: Reg, done: Label) -> Label {
        let OpenIterator { iterator, next, is_async, .. } = open;
        if !is_async {
            self.out.emit(Instr::IterStart { iterator, next, iterable: iterator });
            let top = self.out.here();
            self.out.emit(Instr::IterStep { dst, iterator, next, skips: false, done });
            return top;
        }
        self.out.emit(Instr::GetIterator { dst: iterator, iterable: iterator, is_async });
        self.get_named(next, iterator, "next");
        let top = self.out.here();
        self.call_method(dst, next, iterator, &[]);
        self.jump_if_done(dst, true, done);
        self.get_named(dst, dst, "value");
        top
    }

    /// Runs the body with fresh variables for `item`, and goes back to `top`.
    fn turn(&mut self, each: &'a ForEach<'a>, item: Reg, top: Label) {
        let mode = each.declaration.map_or(Mode::Assign, Mode::of);
        self.continuable(|this| {
            let arrival = this.arrival(each.target, item);
            this.out.enter_scope_with(this.facts.scope(each.id), arrival.as_slice());
            this.with_resources(each.declaration, |this| {
                this.add_resource(each.declaration, item);
                this.bind(each.target, mode, item);
                this.out.step(each.subject.span);
                this.statement(each.body);
            });
            this.out.leave_scope();
        });
        self.out.jump(top);
    }
}
