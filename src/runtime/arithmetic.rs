//! The operators, on any values.

use super::{Handle, Hint, Key, Result, Runtime};
use crate::bytecode::{BinaryOp, UnaryOp};
use crate::heap::{BigInt, MAX_BIGINT_BITS, Str, wrap_to_i32};
use crate::integer::Integer;
use crate::operations::{BIGINT_TOO_LARGE, bigint_cost, bigint_op, bigint_unary_form, number_op};

impl Runtime {
    /// A BigInt, if it is within the limit on size.
    pub fn bigint(&mut self, value: Integer) -> Result<Handle> {
        if value.bits() > MAX_BIGINT_BITS {
            return Err(self.range_error(BIGINT_TOO_LARGE));
        }
        let fuel = value.digits().len() / 8;
        let handle = self.enter(|cx| cx.root(BigInt::new(cx, value)));
        self.spend(fuel)?;
        Ok(handle)
    }

    /// Lends out the value behind a handle that is known to be a BigInt.
    pub fn with_bigint<R>(&self, big: Handle, read: impl FnOnce(&Integer) -> R) -> R {
        self.enter(|cx| read(&cx.value(big).as_bigint().expect("a handle to a BigInt").value()))
    }

    /// Joins two strings.
    pub fn concat(&mut self, left: Handle, right: Handle) -> Result<Handle> {
        let joined =
            self.enter(|cx| cx.string(left).concat(cx, cx.string(right)).map(|s| cx.root(s)));
        joined.map_or_else(|| self.concat_at_length(left, right), Ok)
    }

    #[cold]
    fn concat_at_length(&mut self, left: Handle, right: Handle) -> Result<Handle> {
        let joined = self.interruptible(usize::MAX, |rt| {
            rt.enter(|cx| {
                cx.string(left).concat_copying(cx, cx.string(right), usize::MAX).map(|s| cx.root(s))
            })
        })?;
        joined.ok_or_else(|| self.string_too_long())
    }

    pub fn binary(&mut self, op: BinaryOp, mut a: Handle, mut b: Handle) -> Result<Handle> {
        if op == BinaryOp::Add {
            (a, b) = (self.to_primitive(a, Hint::Default)?, self.to_primitive(b, Hint::Default)?);
            if a.is_string() || b.is_string() {
                self.spend(crate::operations::fuel_to_spell(a.as_number().or(b.as_number())))?;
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
                let (bits, fuel) =
                    self.with_bigint(a, |a| self.with_bigint(b, |b| bigint_cost(op, a, b)));
                self.spend(fuel)?;
                self.reserve(bits as usize / 8)?;
                let result = self.with_bigint(a, |a| self.with_bigint(b, |b| bigint_op(op, a, b)));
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
        let on_number: fn(f64) -> f64 = match op {
            UnaryOp::Not => return Ok(Handle::bool(!self.is_truthy(a))),
            UnaryOp::TypeOf => {
                return Ok(Key::type_name(self.enter(|cx| cx.value(a).type_name())).handle());
            }
            UnaryOp::ToNumber => return self.to_number(a).map(Handle::number),
            UnaryOp::ToNumeric => return self.to_numeric(a),
            UnaryOp::ToText => return self.to_rope(a),
            UnaryOp::ToAddend => {
                return self.to_primitive(a, Hint::Default).and_then(|a| self.to_rope(a));
            }
            UnaryOp::ToKey => return self.to_primitive(a, Hint::String),
            UnaryOp::ToObject => return self.to_object(a),
            UnaryOp::Negate => |a| -a,
            UnaryOp::BitNot => |a| (!wrap_to_i32(a)).into(),
            UnaryOp::Increment => |a| a + 1.0,
            UnaryOp::Decrement => |a| a - 1.0,
        };
        let a = self.to_numeric(a)?;
        if let Some(number) = a.as_number() {
            return Ok(Handle::number(on_number(number)));
        }
        let op = bigint_unary_form(op).expect("the other operators have returned");
        let b = self.bigint((-1).into())?;
        self.binary(op, a, b)
    }

    /// The text of a BigInt.
    pub fn bigint_text(&mut self, big: Handle, radix: u32) -> Result<Handle> {
        let bits = self.with_bigint(big, Integer::bits) as usize;
        self.spend(bits / 8)?;
        self.reserve(bits / radix.ilog2() as usize)?;
        Ok(self.with_bigint(big, |big| {
            big.with_text(radix, |text| self.enter(|cx| cx.root(Str::new(cx, text))))
        }))
    }
}
