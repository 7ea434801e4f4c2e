//! Comparisons, and expressions that only decide where to go.

use super::Lowering;
use super::folding::Known;
use crate::bytecode::{Instr, Label, Reg, Relation, Src, Test, TypeName};
use crate::syntax::js::ast::{BinaryOperator, Expr, ExprKind, LogicalOperator, UnaryOperator};
use crate::text::Units;

/// The relation that an operator asks about, and the answer that makes it true.
pub fn relation_of(operator: BinaryOperator) -> Option<(Relation, bool)> {
    Some(match operator {
        BinaryOperator::Equal => (Relation::LooseEqual, true),
        BinaryOperator::NotEqual => (Relation::LooseEqual, false),
        BinaryOperator::StrictEqual => (Relation::StrictEqual, true),
        BinaryOperator::StrictNotEqual => (Relation::StrictEqual, false),
        BinaryOperator::Less => (Relation::Less, true),
        BinaryOperator::LessEqual => (Relation::LessEqual, true),
        BinaryOperator::Greater => (Relation::Greater, true),
        BinaryOperator::GreaterEqual => (Relation::GreaterEqual, true),
        BinaryOperator::In => (Relation::In, true),
        BinaryOperator::Instanceof => (Relation::InstanceOf, true),
        _ => return None,
    })
}

/// The relation that holds with the operands swapped.
fn mirrored(relation: Relation) -> Option<Relation> {
    Some(match relation {
        Relation::Less => Relation::Greater,
        Relation::LessEqual => Relation::GreaterEqual,
        Relation::Greater => Relation::Less,
        Relation::GreaterEqual => Relation::LessEqual,
        Relation::StrictEqual | Relation::LooseEqual => relation,
        Relation::In | Relation::InstanceOf => return None,
    })
}

const TYPE_NAMES: [(&str, TypeName); 8] = [
    ("undefined", TypeName::Undefined),
    ("object", TypeName::Object),
    ("boolean", TypeName::Boolean),
    ("number", TypeName::Number),
    ("string", TypeName::String),
    ("symbol", TypeName::Symbol),
    ("bigint", TypeName::BigInt),
    ("function", TypeName::Function),
];

/// The cheapest form of a comparison.
enum Question<'a> {
    Nullish(&'a Expr<'a>),
    TypeOf(&'a Expr<'a>, TypeName),
    Relation(Relation, &'a Expr<'a>, &'a Expr<'a>),
}

impl<'a> Lowering<'a, '_, '_> {
    fn question(
        &self,
        relation: Relation,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    ) -> Question<'a> {
        let (relation, left, right) = match mirrored(relation) {
            Some(mirrored) if self.known(left).is_some() => (mirrored, right, left),
            _ => (relation, left, right),
        };
        match (relation, left.kind, self.known(right)) {
            (Relation::LooseEqual, _, Some(Known::Null | Known::Undefined)) => {
                Question::Nullish(left)
            }
            (
                Relation::LooseEqual | Relation::StrictEqual,
                ExprKind::Unary { operator: UnaryOperator::Typeof, operand },
                Some(Known::String(text)),
            ) if let Some(&(_, name)) =
                TYPE_NAMES.iter().find(|(it, _)| Units::ascii(it) == self.out.atoms.get(text)) =>
            {
                Question::TypeOf(operand, name)
            }
            _ => Question::Relation(relation, left, right),
        }
    }

    /// Puts the result of the comparison `whole` in `dst`.
    pub(super) fn compare(
        &mut self,
        whole: &'a Expr<'a>,
        (relation, expect): (Relation, bool),
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        dst: Reg,
    ) {
        let Question::Relation(relation, left, right) = self.question(relation, left, right) else {
            let answer = |value| move |this: &mut Self| this.out.copy(dst, Src::Bool(value));
            return self.choose(whole, answer(true), answer(false));
        };
        let (a, b) = self.operands(left, right, self.out.spare(dst));
        self.out.emit_at(whole.span, Instr::Compare { relation, expect, dst, a, b });
    }

    /// `if (test) yes else no`
    pub(super) fn choose(
        &mut self,
        test: &'a Expr<'a>,
        yes: impl FnOnce(&mut Self),
        no: impl FnOnce(&mut Self),
    ) {
        let (otherwise, end) = (self.out.label(), self.out.label());
        self.branch(test, false, otherwise);
        yes(self);
        self.out.jump(end);
        self.out.bind(otherwise);
        no(self);
        self.out.bind(end);
    }

    /// Jumps if the truth of `test` is `expect`, and otherwise falls through.
    pub(super) fn branch(&mut self, test: &'a Expr<'a>, expect: bool, target: Label) {
        if let Some(known) = self.known(test) {
            if known.is_truthy() == expect {
                self.out.jump(target);
            }
            return;
        }
        self.with_temps(|this| match test.kind {
            ExprKind::Unary { operator: UnaryOperator::Not, operand } => {
                this.branch(operand, !expect, target);
            }
            ExprKind::Logical { operator, left, right }
                if operator != LogicalOperator::Coalesce =>
            {
                let (decides, end) = (operator == LogicalOperator::Or, this.out.label());
                this.branch(left, decides, if decides == expect { target } else { end });
                this.branch(right, expect, target);
                this.out.bind(end);
            }
            ExprKind::Conditional { test, consequent, alternate } => this.choose(
                test,
                |this| this.branch(consequent, expect, target),
                |this| this.branch(alternate, expect, target),
            ),
            ExprKind::Sequence([rest @ .., last]) => {
                rest.iter().for_each(|item| this.effect(item));
                this.branch(last, expect, target);
            }
            ExprKind::Binary { operator, left, right }
                if let Some((relation, holds)) = relation_of(operator) =>
            {
                let expect = expect == holds;
                match this.question(relation, left, right) {
                    Question::Nullish(operand) => {
                        let a = this.register(operand, None);
                        this.jump_if(Test::Nullish, expect, a, target);
                    }
                    Question::TypeOf(operand, name) => {
                        let a = this.typeof_operand(operand, None);
                        this.jump_if(Test::TypeOf(name), expect, a, target);
                    }
                    Question::Relation(relation, left, right) => {
                        let (a, b) = this.operands(left, right, None);
                        this.out
                            .emit_at(test.span, Instr::Branch { relation, expect, a, b, target });
                    }
                }
            }
            _ => {
                let a = this.register(test, None);
                this.jump_if(Test::Truthy, expect, a, target);
            }
        });
    }
}
