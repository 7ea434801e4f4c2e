//! The operators, on any values.

use super::{Handle, Hint, Key, Result, Runtime};
use crate::bytecode::{BinaryOp, UnaryOp};
use crate::heap::{BigInt, MAX_BIGINT_BITS, wrap_to_i32};
use crate::interp::{BIGINT_TOO_LARGE, bigint_op, number_op};

type Big = num_bigint::BigInt;

impl Runtime {
    /// A BigInt, if it is within the limit on size.
    pub fn bigint(&mut self, value: Big) -> Result<Handle> {
        if value.bits() > MAX_BIGINT_BITS {
            return Err(self.range_error(BIGINT_TOO_LARGE));
        }
        let words = value.bits() as usize / 64;
        let handle = self.enter(|cx| cx.root(BigInt::new(cx, value)));
        self.spend(words)?;
        Ok(handle)
    }

    /// Lends out the value behind a handle that is known to be a BigInt.
    pub fn with_bigint<R>(&self, big: Handle, read: impl FnOnce(&Big) -> R) -> R {
        self.enter(|cx| read(&cx.value(big).as_bigint().expect("a handle to a BigInt").value))
    }

    /// Joins two strings.
    pub fn concat(&mut self, left: Handle, right: Handle) -> Result<Handle> {
        let joined =
            self.enter(|cx| cx.string(left).concat(cx, cx.string(right)).map(|s| cx.root(s)));
        joined.ok_or_else(|| self.string_too_long())
    }

    pub fn binary(&mut self, op: BinaryOp, mut a: Handle, mut b: Handle) -> Result<Handle> {
        if op == BinaryOp::Add {
            (a, b) = (self.to_primitive(a, Hint::Default)?, self.to_primitive(b, Hint::Default)?);
            if a.is_string() || b.is_string() {
                let (left, right) = (self.to_rope(a)?, self.to_rope(b)?);
                return self.concat(left, right);
            }
        }
        let (a, b) = (self.to_numeric(a)?, self.to_numeric(b)?);
        match (a.as_number(), b.as_number()) {
            (Some(a), Some(b)) => Ok(Handle::number(number_op(op, a, b))),
            (None, None) if op == BinaryOp::UShr => {
                Err(self.type_error("BigInts have no unsigned right shift"))
            }
            (None, None) => {
                let (result, words) = self.with_bigint(a, |a| {
                    self.with_bigint(b, |b| {
                        (bigint_op(op, a, b), (a.bits() + b.bits()) as usize / 64)
                    })
                });
                let is_costly =
                    matches!(op, BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem | BinaryOp::Pow);
                self.spend(if is_costly { words * words.isqrt() / 8 } else { words / 8 })?;
                match result {
                    Ok(value) => self.bigint(value),
                    Err(message) => Err(self.range_error(message)),
                }
            }
            _ => {
                Err(self.type_error("Cannot mix BigInt and other types, use explicit conversions"))
            }
        }
    }

    pub fn unary(&mut self, op: UnaryOp, a: Handle) -> Result<Handle> {
        type Forms = (fn(f64) -> f64, fn(&Big) -> Big);
        let (on_number, on_bigint): Forms = match op {
            UnaryOp::Not => return Ok(Handle::bool(!self.is_truthy(a))),
            UnaryOp::TypeOf => {
                return Ok(Key::type_name(self.enter(|cx| cx.value(a).type_name())).handle());
            }
            UnaryOp::ToNumber => return self.to_number(a).map(Handle::number),
            UnaryOp::ToNumeric => return self.to_numeric(a),
            UnaryOp::ToString => return self.to_rope(a),
            UnaryOp::ToKey => return self.to_primitive(a, Hint::String),
            UnaryOp::ToObject => return self.to_object(a),
            UnaryOp::Negate => (|a| -a, |a| -a),
            UnaryOp::BitNot => (|a| (!wrap_to_i32(a)).into(), |a| !a),
            UnaryOp::Increment => (|a| a + 1.0, |a| a + 1),
            UnaryOp::Decrement => (|a| a - 1.0, |a| a - 1),
        };
        let a = self.to_numeric(a)?;
        match a.as_number() {
            Some(number) => Ok(Handle::number(on_number(number))),
            None => self.bigint(self.with_bigint(a, on_bigint)),
        }
    }
}
