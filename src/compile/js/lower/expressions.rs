//! The ways to lower an expression, and the operators.

use super::Lowering;
use super::conditions::relation_of;
use super::folding::Known;
use super::functions::Naming;
use super::joins::addends;
use super::patterns::Mode;
use crate::bytecode::{BinaryOp, Instr, Label, Reg, Src, Test, UnaryOp};
use crate::native_stack;
use crate::syntax::Span;
use crate::syntax::js::ast::{BinaryOperator, Expr, ExprKind, LogicalOperator, UnaryOperator};

fn binary_op(operator: BinaryOperator) -> BinaryOp {
    match operator {
        BinaryOperator::Add => BinaryOp::Add,
        BinaryOperator::Subtract => BinaryOp::Sub,
        BinaryOperator::Multiply => BinaryOp::Mul,
        BinaryOperator::Divide => BinaryOp::Div,
        BinaryOperator::Remainder => BinaryOp::Rem,
        BinaryOperator::Power => BinaryOp::Pow,
        BinaryOperator::ShiftLeft => BinaryOp::Shl,
        BinaryOperator::ShiftRight => BinaryOp::Shr,
        BinaryOperator::ShiftRightUnsigned => BinaryOp::UShr,
        BinaryOperator::BitAnd => BinaryOp::And,
        BinaryOperator::BitOr => BinaryOp::Or,
        BinaryOperator::BitXor => BinaryOp::Xor,
        _ => unreachable!("{operator:?} is a relation"),
    }
}

impl<'a> Lowering<'a, '_, '_> {
    /// Evaluates `expr` to a constant, the register of a variable, `spare` or a new register.
    pub(super) fn value(&mut self, expr: &'a Expr<'a>, spare: Option<Reg>) -> Src {
        if let Some(known) = self.known(expr) {
            return self.literal(known);
        }
        self.out.span = expr.span;
        native_stack::ensure(|| match expr.kind {
            ExprKind::Identifier(name) => {
                let place = self.variable(name);
                Src::Reg(self.read(place, spare))
            }
            ExprKind::This(node) => {
                let this = self.facts.binding(node).expect("`this` is always declared");
                Src::Reg(self.read_this(this, spare))
            }
            ExprKind::NewTarget => Src::Reg(self.load_hidden(self.facts.hidden.new_target, spare)),
            ExprKind::BigInt { digits, radix } => self.big_int(digits, radix),
            ExprKind::Hole => Src::Hole,
            ExprKind::Assign { target, value } => self.assign(*target, Mode::Assign, value, spare),
            ExprKind::CompoundAssign { operator, target, value } => {
                Src::Reg(self.compound_assign(binary_op(operator), target, value, spare))
            }
            ExprKind::LogicalAssign { operator, target, value } => {
                Src::Reg(self.logical_assign(operator, target, value, spare))
            }
            ExprKind::Update { operator, is_prefix, target } => {
                Src::Reg(self.update(operator, is_prefix, target, spare))
            }
            _ => {
                let dst = self.out.spare_or_temp(spare);
                self.compute(expr, dst);
                Src::Reg(dst)
            }
        })
    }

    pub(super) fn register(&mut self, expr: &'a Expr<'a>, spare: Option<Reg>) -> Reg {
        let value = self.value(expr, spare);
        self.out.in_register(value, spare)
    }

    /// Like `value`, but the result outlasts the code that follows `expr`, up to offset `until`.
    pub(super) fn lasting_value(
        &mut self,
        expr: &'a Expr<'a>,
        until: u32,
        spare: Option<Reg>,
    ) -> Src {
        let later = Span { start: expr.span.end, end: until };
        match self.value(expr, spare) {
            Src::Reg(register) => Src::Reg(self.out.protect(register, later, spare)),
            constant => constant,
        }
    }

    pub(super) fn lasting_register(
        &mut self,
        expr: &'a Expr<'a>,
        until: u32,
        spare: Option<Reg>,
    ) -> Reg {
        let value = self.lasting_value(expr, until, spare);
        self.out.in_register(value, spare)
    }

    pub(super) fn operands(
        &mut self,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        spare: Option<Reg>,
    ) -> (Reg, Src) {
        let a = self.lasting_register(left, right.span.end, spare);
        (a, self.value(right, spare.filter(|&spare| spare != a)))
    }

    /// Evaluates `expr` into `dst`. Unless that is a temporary, writing it is the last step.
    pub(super) fn compute(&mut self, expr: &'a Expr<'a>, dst: Reg) {
        self.compute_named(expr, Naming::NONE, dst);
    }

    /// Like `compute`, and gives a name to a function or class that has none.
    pub(super) fn compute_named(&mut self, expr: &'a Expr<'a>, naming: Naming, dst: Reg) {
        self.out.span = expr.span;
        self.with_temps(|this| match this.known(expr) {
            Some(known) => {
                let value = this.literal(known);
                this.out.copy(dst, value);
            }
            None => this.compute_unknown(expr, naming, dst),
        });
    }

    fn compute_unknown(&mut self, expr: &'a Expr<'a>, naming: Naming, dst: Reg) {
        let spare = self.out.spare(dst);
        match expr.kind {
            ExprKind::Identifier(_)
            | ExprKind::Member { .. }
            | ExprKind::Index { .. }
            | ExprKind::PrivateMember { .. } => {
                let place = self.place(expr, expr.span.end, spare);
                self.read_into(place, dst);
            }
            ExprKind::This(_)
            | ExprKind::NewTarget
            | ExprKind::BigInt { .. }
            | ExprKind::Hole
            | ExprKind::Assign { .. }
            | ExprKind::CompoundAssign { .. }
            | ExprKind::LogicalAssign { .. }
            | ExprKind::Update { .. } => {
                let value = self.value(expr, spare);
                self.out.copy(dst, value);
            }
            ExprKind::RegExp { pattern, flags } => {
                let (pattern, flags) = (self.out.name(pattern), self.out.name(flags));
                self.out.emit(Instr::NewRegExp { dst, pattern, flags });
            }
            ExprKind::Template(template) => self.template(template, dst),
            ExprKind::TaggedTemplate { tag, template } => {
                self.tagged_template(tag, template, expr.span, dst);
            }
            ExprKind::Array(items) => self.array(items, dst),
            ExprKind::Object(properties) => self.object(properties, expr.span, dst),
            ExprKind::Function(function) => self.function(function, naming, dst),
            ExprKind::Class(class) => self.class(class, naming, dst),
            ExprKind::Call { callee, arguments, is_optional } => {
                self.call(callee, arguments, is_optional, expr.span, dst);
            }
            ExprKind::New { callee, arguments } => {
                self.construct(callee, arguments, expr.span, dst)
            }
            ExprKind::OptionalChain(chain) => {
                self.optional_chain(dst, Src::Undefined, |this| this.compute(chain, dst));
            }
            ExprKind::Unary { operator, operand } => self.unary_operator(operator, operand, dst),
            ExprKind::Binary { operator, left, right } => match relation_of(operator) {
                Some(relation) => self.compare(expr, relation, left, right, dst),
                None if let Some(addends) = addends(expr) => self.join_addends(&addends, dst),
                None => self.arithmetic(binary_op(operator), left, right, expr.span, dst),
            },
            ExprKind::Logical { operator, left, right } => {
                let (result, end) = (self.out.scratch(dst), self.out.label());
                self.compute(left, result);
                self.jump_if_decided(operator, result, end);
                self.compute(right, result);
                self.out.bind(end);
                self.out.copy(dst, Src::Reg(result));
            }
            ExprKind::PrivateIn { name, object } => self.has_private(*name, object, dst),
            ExprKind::Conditional { test, consequent, alternate } => self.choose(
                test,
                |this| this.compute(consequent, dst),
                |this| this.compute(alternate, dst),
            ),
            ExprKind::Sequence(items) => {
                let (last, rest) = items.split_last().expect("two or more");
                rest.iter().for_each(|item| self.effect(item));
                self.compute(last, dst);
            }
            ExprKind::Yield(operand) => self.yield_value(operand, dst),
            ExprKind::YieldAll(operand) => self.yield_all(operand, dst),
            ExprKind::Await(operand) => {
                let value = self.register(operand, spare);
                self.out.emit_at(expr.span, Instr::Await { dst, value });
            }
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => {
                unreachable!("a literal is known")
            }
            ExprKind::Super | ExprKind::Spread(_) => unreachable!("its parent lowers it"),
            ExprKind::ImportMeta => self.out.emit(Instr::ImportMeta { dst }),
            ExprKind::ImportCall { specifier, options } => {
                self.import_call(specifier, options, dst)
            }
        }
    }

    /// Evaluates `expr` and drops its value.
    pub(super) fn effect(&mut self, expr: &'a Expr<'a>) {
        self.with_temps(|this| match expr.kind {
            ExprKind::Update { operator, target, .. } => {
                _ = this.update(operator, true, target, None)
            }
            ExprKind::Sequence(items) => items.iter().for_each(|item| this.effect(item)),
            ExprKind::Unary { operator: UnaryOperator::Void | UnaryOperator::Not, operand } => {
                this.effect(operand);
            }
            ExprKind::Logical { operator, left, right }
                if operator != LogicalOperator::Coalesce =>
            {
                let end = this.out.label();
                this.branch(left, operator == LogicalOperator::Or, end);
                this.effect(right);
                this.out.bind(end);
            }
            ExprKind::Conditional { test, consequent, alternate } => {
                this.choose(test, |this| this.effect(consequent), |this| this.effect(alternate));
            }
            _ => _ = this.value(expr, None),
        });
    }

    /// Jumps if `left` is already the result of `operator`.
    pub(super) fn jump_if_decided(&mut self, operator: LogicalOperator, left: Reg, target: Label) {
        match operator {
            LogicalOperator::And => self.jump_if(Test::Truthy, false, left, target),
            LogicalOperator::Or => self.jump_if(Test::Truthy, true, left, target),
            LogicalOperator::Coalesce => self.jump_if(Test::Nullish, false, left, target),
        }
    }

    /// Emits `chain`, and sets `dst` to `skipped` if one of its optional links ends it.
    pub(super) fn optional_chain(&mut self, dst: Reg, skipped: Src, chain: impl FnOnce(&mut Self)) {
        let (short_circuit, end) = (self.out.label(), self.out.label());
        let outer = self.state.short_circuit.replace(short_circuit);
        chain(self);
        self.state.short_circuit = outer;
        self.out.jump(end);
        self.out.bind(short_circuit);
        self.out.copy(dst, skipped);
        self.out.bind(end);
    }

    pub(super) fn optional_link(&mut self, is_optional: bool, value: Reg) {
        if let Some(target) = self.state.short_circuit.filter(|_| is_optional) {
            self.jump_if(Test::Nullish, true, value, target);
        }
    }

    fn unary_operator(&mut self, operator: UnaryOperator, operand: &'a Expr<'a>, dst: Reg) {
        let (spare, span) = (self.out.spare(dst), self.out.span);
        let (op, a) = match operator {
            UnaryOperator::Minus => (UnaryOp::Negate, self.register(operand, spare)),
            UnaryOperator::Plus => (UnaryOp::ToNumber, self.register(operand, spare)),
            UnaryOperator::Not => (UnaryOp::Not, self.register(operand, spare)),
            UnaryOperator::BitNot => (UnaryOp::BitNot, self.register(operand, spare)),
            UnaryOperator::Typeof => (UnaryOp::TypeOf, self.typeof_operand(operand, spare)),
            UnaryOperator::Void => {
                self.effect(operand);
                return self.out.copy(dst, Src::Undefined);
            }
            UnaryOperator::Delete => return self.delete(operand, dst),
        };
        self.out.emit_at(span, Instr::Unary { op, dst, a });
    }

    fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        span: Span,
        dst: Reg,
    ) {
        let commutes = matches!(op, BinaryOp::Mul | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        let swaps = commutes && matches!(self.known(left), Some(Known::Number(_)));
        let (left, right) = if swaps { (right, left) } else { (left, right) };
        let (a, b) = self.operands(left, right, self.out.spare(dst));
        self.out.emit_at(span, Instr::Binary { op, dst, a, b });
    }
}
