//! Statements, declarations and `switch`.
//!
//! <https://tc39.es/ecma262/#sec-ecmascript-language-statements-and-declarations>

use super::Lowering;
use super::functions::Naming;
use super::patterns::Mode;
use super::references::Reference;
use crate::bytecode::{GlobalKind, Instr, Label, Reg, Src, StepKind, UnaryOp};
use crate::compile::js::analysis::disposal_of;
use crate::syntax::js::ast::{
    Block, Class, Expr, ExprKind, Function, Stmt, StmtKind, Switch, Variables,
};

/// Fewer cases than this are as quick to compare in turn.
const MIN_TABLE_CASES: usize = 4;
/// How many entries a jump table may have for each case.
const MAX_TABLE_SPREAD: usize = 8;

impl<'a> Lowering<'a, '_, '_> {
    /// The statements of the current scope.
    pub(super) fn statements(&mut self, body: &'a [Stmt<'a>]) {
        self.with_resources(disposal_of(body), |this| {
            for (index, statement) in body.iter().enumerate() {
                this.hoist(index);
                this.statement(statement);
            }
        });
    }

    pub(super) fn block(&mut self, block: Block<'a>) {
        self.out.enter_scope(self.facts.scope(block.id));
        self.statements(block.body);
        self.out.leave_scope();
    }

    pub(super) fn reset_completion(&mut self) {
        self.state.completion.inspect(|&completion| self.out.copy(completion, Src::Undefined));
    }

    pub(super) fn statement(&mut self, statement: &'a Stmt<'a>) {
        self.out.span = statement.span;
        step_kind(statement).inspect(|&kind| self.out.mark_step(kind, statement.span));
        if always_has_value(statement) {
            self.reset_completion();
        }
        self.with_temps(|this| match statement.kind {
            StmtKind::Empty | StmtKind::Debugger => {}
            StmtKind::Expr(expr) => match this.state.completion {
                Some(completion) => this.compute(expr, completion),
                None => this.effect(expr),
            },
            StmtKind::Block(block) => this.block(block),
            StmtKind::Variables(variables) => this.variables(variables),
            StmtKind::Function(function) => this.copy_to_var(function),
            StmtKind::Class(class) => this.class_declaration(class),
            StmtKind::If { test, consequent, alternate } => this.choose(
                test,
                |this| this.statement(consequent),
                |this| _ = alternate.inspect(|alternate| this.statement(alternate)),
            ),
            StmtKind::While { test, body } => this.while_loop(Some(test), body, |_| {}),
            StmtKind::DoWhile { body, test } => this.do_while_loop(body, test),
            StmtKind::For(it) => this.for_loop(it),
            StmtKind::ForEach(each) => this.for_each(each),
            StmtKind::Switch(switch) => this.switch(switch),
            StmtKind::Try(it) => this.try_statement(it),
            StmtKind::With { id, object, body } => {
                let dst = this.out.temp();
                let value = this.register(object, Some(dst));
                this.unary(UnaryOp::ToObject, dst, value);
                let binding = this.facts.binding(id).expect("analysis declared it");
                this.out.enter_scope_with(this.facts.scope(id), &[(binding, dst)]);
                this.out.initialise(binding, Src::Reg(dst));
                this.statement(body);
                this.out.leave_scope();
            }
            StmtKind::Labeled { label, body } => {
                this.breakable(Some(label), |this, _| this.statement(body));
            }
            StmtKind::Break(label) => this.break_to(label),
            StmtKind::Continue(label) => this.continue_to(label),
            StmtKind::Return(None) => this.return_value(Src::Undefined),
            StmtKind::Return(Some(operand)) => this.return_statement(operand),
            StmtKind::Throw(operand) => {
                let value = this.register(operand, None);
                this.out.emit_at(statement.span, Instr::Throw { value });
            }
            StmtKind::Import(_) | StmtKind::Export(_) => unreachable!("they have been taken out"),
        });
    }

    fn return_statement(&mut self, operand: &'a Expr<'a>) {
        if self.is_async_generator() {
            let result = self.out.temp();
            self.compute(operand, result);
            self.await_if(true, result);
            return self.return_value(Src::Reg(result));
        }
        self.with_temps(|this| match operand.kind {
            ExprKind::Conditional { test, consequent, alternate } => this.choose(
                test,
                |this| this.return_statement(consequent),
                |this| this.return_statement(alternate),
            ),
            _ => {
                // Closing an iterator can run script, which can assign an open upvalue.
                let value = this.lasting_value(operand, operand.span.end, None);
                this.return_value(value);
            }
        });
    }

    pub(super) fn variables(&mut self, Variables { kind, declarators }: Variables<'a>) {
        if kind.is_resource() {
            return self.resources(Variables { kind, declarators });
        }
        let mode = Mode::of(kind);
        for declarator in declarators {
            let target = declarator.target;
            self.with_temps(|this| match declarator.value {
                Some(&Expr { kind: ExprKind::Function(function), .. })
                    if this.plan[this.facts.function(function)].is_lifted =>
                {
                    this.emit_function(function, Naming::after(target));
                }
                Some(value) => _ = this.assign(target, mode, value, None),
                None if mode == Mode::Assign => {}
                None => {
                    let place = this.leaf_place(target, mode, 0).expect("a pattern has a value");
                    this.write(place, Src::Undefined);
                }
            });
        }
    }

    fn class_declaration(&mut self, class: &'a Class<'a>) {
        let (name, dst) = (class.name.expect("a declaration has a name"), self.out.temp());
        self.class(class, Naming::NONE, dst);
        self.write(Reference::Declared { name, kind: GlobalKind::Let }, Src::Reg(dst));
    }

    /// Where sloppy code reaches a function in a block, it also assigns the `var` of that name.
    fn copy_to_var(&mut self, function: &'a Function<'a>) {
        let is_copied = self.facts.copied_to_var.contains(&function.id);
        let Some(name) = function.name.filter(|_| is_copied) else { return };
        let value = Src::Reg(self.read(Reference::Variable { name, holder: None }, None));
        match self.facts.binding(function.id) {
            Some(variable) => self.out.store(variable, value),
            None => self.assign_outside_block_function(name, value),
        }
    }

    fn switch(&mut self, switch: &'a Switch<'a>) {
        let mut subject = self.register(switch.subject, None);
        for test in switch.cases.iter().filter_map(|case| case.test) {
            subject = self.out.protect(subject, test.span, None);
        }
        self.out.enter_scope(self.facts.scope(switch.id));
        self.hoist(0);
        self.breakable(None, |this, end| {
            let labels: Vec<_> = switch.cases.iter().map(|_| this.out.label()).collect();
            let cases = || switch.cases.iter().zip(labels.iter().copied());
            let default = cases().find(|(case, _)| case.test.is_none()).map_or(end, |it| it.1);
            let tests: Vec<_> =
                cases().filter_map(|(case, label)| Some((case.test?, label))).collect();
            if this.jump_table(subject, &tests, default).is_none() {
                for (test, label) in tests {
                    this.with_temps(|this| {
                        let value = this.value(test, None);
                        this.jump_if_same(true, subject, value, label);
                    });
                }
            }
            this.out.jump(default);
            for (case, label) in cases() {
                this.out.bind(label);
                case.body.iter().for_each(|statement| this.statement(statement));
            }
        });
        self.out.leave_scope();
    }

    /// Emits one jump for all the cases, if they are integers that lie close together.
    fn jump_table(
        &mut self,
        subject: Reg,
        tests: &[(&'a Expr<'a>, Label)],
        default: Label,
    ) -> Option<()> {
        let keys =
            tests.iter().map(|(test, _)| self.known(test)?.int()).collect::<Option<Vec<_>>>()?;
        let first = *keys.iter().min()?;
        let spread = keys.iter().max()?.abs_diff(first) as usize;
        if keys.len() < MIN_TABLE_CASES || spread >= keys.len() * MAX_TABLE_SPREAD {
            return None;
        }
        let mut targets = vec![default; spread + 1];
        for (key, &(_, label)) in keys.iter().zip(tests).rev() {
            targets[key.abs_diff(first) as usize] = label;
        }
        self.out.switch(subject, first, targets);
        Some(())
    }
}

/// A debugger pauses before each statement that does something itself. Loops pause in their heads.
fn step_kind(statement: &Stmt<'_>) -> Option<StepKind> {
    match statement.kind {
        StmtKind::Debugger => Some(StepKind::Debugger),
        StmtKind::Empty
        | StmtKind::Block(_)
        | StmtKind::Function(_)
        | StmtKind::Labeled { .. }
        | StmtKind::Try(_)
        | StmtKind::While { .. }
        | StmtKind::DoWhile { .. }
        | StmtKind::For(_) => None,
        _ => Some(StepKind::Statement),
    }
}

/// Whether a statement replaces the completion value, with `undefined` if nothing in it has one.
pub fn always_has_value(statement: &Stmt<'_>) -> bool {
    matches!(
        statement.kind,
        StmtKind::If { .. }
            | StmtKind::While { .. }
            | StmtKind::DoWhile { .. }
            | StmtKind::For(_)
            | StmtKind::ForEach(_)
            | StmtKind::Switch(_)
            | StmtKind::Try(_)
            | StmtKind::With { .. }
    )
}
