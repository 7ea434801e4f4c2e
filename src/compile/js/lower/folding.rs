//! Expressions whose value is known without running them.

use super::Lowering;
use crate::bytecode::Src;
use crate::syntax::Atom;
use crate::syntax::js::ast::{BinaryOperator, Expr, ExprKind, UnaryOperator};

/// Each node of a chain asks again, so a fixed depth keeps the work linear.
const MAX_DEPTH: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Known {
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    String(Atom),
}

impl Known {
    pub fn is_truthy(self) -> bool {
        match self {
            Known::Undefined | Known::Null => false,
            Known::Bool(value) => value,
            Known::Number(number) => number != 0.0 && !number.is_nan(),
            Known::String(text) => text != Atom::EMPTY,
        }
    }

    pub fn int(self) -> Option<i32> {
        let Known::Number(number) = self else { return None };
        (f64::from(number as i32) == number).then_some(number as i32)
    }
}

/// The low 32 bits of a small enough number, as the bitwise operators see it.
fn bits(number: f64) -> Option<i32> {
    (number.abs() < 2f64.powi(53)).then_some(number as i64 as i32)
}

fn arithmetic(operator: BinaryOperator, a: f64, b: f64) -> Option<f64> {
    Some(match operator {
        BinaryOperator::Add => a + b,
        BinaryOperator::Subtract => a - b,
        BinaryOperator::Multiply => a * b,
        BinaryOperator::Divide => a / b,
        BinaryOperator::BitAnd => (bits(a)? & bits(b)?).into(),
        BinaryOperator::BitOr => (bits(a)? | bits(b)?).into(),
        BinaryOperator::BitXor => (bits(a)? ^ bits(b)?).into(),
        BinaryOperator::ShiftLeft => bits(a)?.wrapping_shl(bits(b)? as u32).into(),
        BinaryOperator::ShiftRight => bits(a)?.wrapping_shr(bits(b)? as u32).into(),
        _ => return None,
    })
}

impl Lowering<'_, '_, '_> {
    pub(super) fn known(&self, expr: &Expr<'_>) -> Option<Known> {
        self.fold(expr, MAX_DEPTH)
    }

    fn fold(&self, expr: &Expr<'_>, depth: u32) -> Option<Known> {
        let fold = |operand| self.fold(operand, depth.checked_sub(1)?);
        let number = |operand| if let Known::Number(it) = fold(operand)? { Some(it) } else { None };
        Some(match expr.kind {
            ExprKind::Null => Known::Null,
            ExprKind::Bool(value) => Known::Bool(value),
            ExprKind::Number(number) => Known::Number(number),
            ExprKind::String(text) => Known::String(text),
            // The global of this name can be neither changed nor declared again.
            ExprKind::Identifier(name) if name.name == Atom::UNDEFINED => {
                let is_global = self.facts.binding(name.id).is_none() && !self.may_be_hidden(name);
                is_global.then_some(Known::Undefined)?
            }
            ExprKind::Unary { operator, operand } => match operator {
                UnaryOperator::Minus => Known::Number(-number(operand)?),
                UnaryOperator::Plus => Known::Number(number(operand)?),
                UnaryOperator::BitNot => Known::Number((!bits(number(operand)?)?).into()),
                UnaryOperator::Not => Known::Bool(!fold(operand)?.is_truthy()),
                UnaryOperator::Void => fold(operand).map(|_| Known::Undefined)?,
                UnaryOperator::Typeof | UnaryOperator::Delete => return None,
            },
            ExprKind::Binary { operator, left, right } => {
                let (b, a) = (number(right)?, number(left)?);
                Known::Number(arithmetic(operator, a, b).filter(|result| !result.is_nan())?)
            }
            _ => return None,
        })
    }

    pub(super) fn literal(&mut self, known: Known) -> Src {
        match known {
            Known::Undefined => Src::Undefined,
            Known::Null => Src::Null,
            Known::Bool(value) => Src::Bool(value),
            Known::Number(number) => self.out.number(number),
            Known::String(text) => Src::Const(self.out.name(text)),
        }
    }
}
