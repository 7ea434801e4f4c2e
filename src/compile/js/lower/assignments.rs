//! Assignment in all its forms. Each gives the value of the whole expression.
//!
//! <https://tc39.es/ecma262/#sec-assignment-operators>

use super::Lowering;
use super::functions::Naming;
use super::patterns::Mode;
use super::references::Reference;
use crate::bytecode::{BinaryOp, Instr, Reg, Src, UnaryOp};
use crate::syntax::js::ast::{Expr, ExprKind, LogicalOperator, Pattern, UpdateOperator};

impl<'a> Lowering<'a, '_, '_> {
    /// `target = value`, in an assignment or a declaration.
    pub(super) fn assign(
        &mut self,
        target: Pattern<'a>,
        mode: Mode,
        value: &'a Expr<'a>,
        spare: Option<Reg>,
    ) -> Src {
        self.note_assignment(target, value);
        let Some(place) = self.leaf_place(target, mode, value.span.end) else {
            let source = self.register(value, spare);
            let source = self.out.protect(source, target.span(), spare);
            self.bind(target, mode, source);
            return Src::Reg(source);
        };
        let value = match self.destination(place) {
            Some(dst) => {
                self.compute_named(value, Naming::after(target), dst);
                Src::Reg(dst)
            }
            None => self.named_value(value, Naming::after(target), spare),
        };
        self.write(place, value);
        value
    }

    /// Like `value`, and gives a name to a function or class that has none.
    pub(super) fn named_value(
        &mut self,
        expr: &'a Expr<'a>,
        naming: Naming,
        spare: Option<Reg>,
    ) -> Src {
        if !matches!(expr.kind, ExprKind::Function(_) | ExprKind::Class(_)) {
            return self.value(expr, spare);
        }
        let dst = self.out.spare_or_temp(spare);
        self.compute_named(expr, naming, dst);
        Src::Reg(dst)
    }

    /// Where to compute the new value of `place`, whose old one is in `old` and no longer needed.
    fn result_register(&mut self, place: Reference, old: Reg) -> Reg {
        self.destination(place).unwrap_or_else(|| self.out.scratch(old))
    }

    pub(super) fn compound_assign(
        &mut self,
        op: BinaryOp,
        target: &'a Expr<'a>,
        value: &'a Expr<'a>,
        spare: Option<Reg>,
    ) -> Reg {
        let place = self.modified_place(target, value.span.end);
        let a = self.read(place, spare);
        let a = self.out.protect(a, value.span, spare);
        let b = self.value(value, None);
        let dst = self.result_register(place, a);
        self.out.emit_at(target.span.to(value.span), Instr::Binary { op, dst, a, b });
        self.write(place, Src::Reg(dst));
        dst
    }

    pub(super) fn logical_assign(
        &mut self,
        operator: LogicalOperator,
        target: &'a Expr<'a>,
        value: &'a Expr<'a>,
        spare: Option<Reg>,
    ) -> Reg {
        let (result, end) = (self.out.spare_or_temp(spare), self.out.label());
        let place = self.modified_place(target, value.span.end);
        self.read_into(place, result);
        self.jump_if_decided(operator, result, end);
        let naming = match target.kind {
            ExprKind::Identifier(name) if !target.is_parenthesized() => Naming::Static(name.name),
            _ => Naming::NONE,
        };
        self.compute_named(value, naming, result);
        self.write(place, Src::Reg(result));
        self.out.bind(end);
        result
    }

    pub(super) fn update(
        &mut self,
        operator: UpdateOperator,
        is_prefix: bool,
        target: &'a Expr<'a>,
        spare: Option<Reg>,
    ) -> Reg {
        let op = match operator {
            UpdateOperator::Increment => UnaryOp::Increment,
            UpdateOperator::Decrement => UnaryOp::Decrement,
        };
        let place = self.modified_place(target, target.span.end);
        let old = self.read(place, spare);
        if is_prefix {
            let new = self.result_register(place, old);
            self.unary(op, new, old);
            self.write(place, Src::Reg(new));
            return new;
        }
        let result = self.out.spare_or_temp(self.out.spare(old).or(spare));
        self.unary(UnaryOp::ToNumeric, result, old);
        let new = self.out.spare_or_temp(self.destination(place));
        self.unary(op, new, result);
        self.write(place, Src::Reg(new));
        result
    }
}
