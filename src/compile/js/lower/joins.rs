//! Templates and chains of `+`, which make one string from many parts, with none for each step.

use super::Lowering;
use crate::bytecode::{Instr, Reg, Src, UnaryOp};
use crate::syntax::js::ast::{BinaryOperator, Expr, ExprKind, Template};
use crate::syntax::{Atom, Span};
use smallvec::SmallVec;

/// The parts of one `Join`. A longer one goes on from the text so far.
const MOST_PARTS: usize = 32;

/// Operands from right to left, each with the place of the `+` that converts it.
pub(super) type Addends<'a> = SmallVec<[(&'a Expr<'a>, Span); 4]>;

fn is_string(expr: &Expr<'_>) -> bool {
    matches!(expr.kind, ExprKind::String(_))
}

/// The operands of a sum, if a string literal makes at least its last two `+` join strings.
pub(super) fn addends<'a>(mut sum: &'a Expr<'a>) -> Option<Addends<'a>> {
    let (mut operands, mut first) = (Addends::new(), None);
    while let ExprKind::Binary { operator: BinaryOperator::Add, left, right } = sum.kind
        && operands.len() < MOST_PARTS
    {
        operands.push((right, sum.span));
        if is_string(left) || is_string(right) {
            first = Some((operands.len(), (left, sum.span)));
        }
        sum = left;
    }
    let (count, first) = first.filter(|&(count, _)| count > 1)?;
    operands.truncate(count);
    operands.push(first);
    Some(operands)
}

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn template(&mut self, template: &'a Template<'a>, dst: Reg) {
        let piece = |index: usize| template.pieces[index].cooked.unwrap_or(Atom::EMPTY);
        if template.substitutions.is_empty() {
            let text = Src::Const(self.out.name(piece(0)));
            return self.out.copy(dst, text);
        }
        self.with_temps(|this| {
            let (text, mut parts) = (this.out.temp(), Vec::new());
            let mark = this.out.mark();
            for index in 0..template.pieces.len() {
                if parts.len() >= MOST_PARTS {
                    let so_far = this.out.list(&std::mem::replace(&mut parts, vec![text]));
                    this.out.emit(Instr::Join { dst: text, parts: so_far });
                    this.out.release(mark);
                }
                if piece(index) != Atom::EMPTY {
                    let piece = Src::Const(this.out.name(piece(index)));
                    parts.push(this.out.in_register(piece, None));
                }
                let Some(substitution) = template.substitutions.get(index) else { break };
                let part = this.out.temp();
                this.convert_part(UnaryOp::ToText, substitution, substitution.span, part);
                parts.push(part);
            }
            let parts = this.out.list(&parts);
            this.out.emit(Instr::Join { dst, parts });
        });
    }

    pub(super) fn join_addends(&mut self, addends: &Addends<'a>, dst: Reg) {
        let (mut spare, span) = (self.out.spare(dst), self.out.span);
        let mut parts = Vec::new();
        for &(operand, span) in addends.iter().rev() {
            let part = self.out.spare_or_temp(spare.take());
            match is_string(operand) {
                true => self.compute(operand, part),
                false => self.convert_part(UnaryOp::ToAddend, operand, span, part),
            }
            parts.push(part);
        }
        let parts = self.out.list(&parts);
        self.out.emit_at(span, Instr::Join { dst, parts });
    }

    fn convert_part(&mut self, op: UnaryOp, operand: &'a Expr<'a>, span: Span, part: Reg) {
        self.with_temps(|this| {
            let value = this.register(operand, Some(part));
            this.out.span = span;
            this.unary(op, part, value);
        });
    }
}
