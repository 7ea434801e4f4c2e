//! Operators on numbers, and the joining of strings.

use super::dispatch::*;
use crate::bytecode::{BinaryOp, Reg, UnaryOp};
use crate::heap::{BigInt, Ctx, Key, Str, Value, wrap_to_i32};
use crate::operations::*;
use crate::text::Units;

#[repr(C)]
pub struct Binary<const OP: usize, S> {
    pub dst: Reg,
    pub a: Reg,
    pub b: S,
}

impl<'gc, const OP: usize, S: Source<'gc>> Op<'gc> for Binary<OP, S> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let (op, a, b) = (BINARY_OPS[OP], at.get(self.a), self.b.read(at));
        if let Some((a, b)) = Value::both_int(a, b)
            && let Some(result) = int_op(op, a, b)
        {
            return at.give::<Self, T>(self.dst, result);
        }
        if OP <= BinaryOp::Div as usize
            && let (Some(a), Some(b)) = (a.as_double(), b.as_double())
        {
            return at.give::<Self, T>(self.dst, Value::double(number_op(op, a, b)));
        }
        match (op, a.as_number(), b.as_number()) {
            (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div, Some(a), Some(b)) => {
                at.give::<Self, T>(self.dst, Value::double(number_op(op, a, b)))
            }
            _ => at.warm::<Self>(),
        }
    }

    #[inline(always)]
    fn warm(&self, at: At<'gc>) -> Next {
        let int = |value: Value| value.as_int().or_else(|| value.as_double().map(wrap_to_i32));
        if OP >= BinaryOp::And as usize
            && let (Some(a), Some(b)) = (int(at.get(self.a)), int(self.b.read(at)))
        {
            return at.give::<Self, Dispatch>(self.dst, bitwise(BINARY_OPS[OP], a, b));
        }
        if let (Some(a), Some(b)) =
            (at.get(self.a).as_short_bigint(), self.b.read(at).as_short_bigint())
            && let Some(result) = short_op(BINARY_OPS[OP], a, b).and_then(Value::short_bigint)
        {
            return at.give::<Self, Dispatch>(self.dst, result);
        }
        at.cold::<Self>()
    }

    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let (a, b) = (at.get(self.a), self.b.read(at));
        if OP == BinaryOp::Add as usize && (a.is_string() || b.is_string()) {
            return at.go_with::<Self>(self.dst, join(at.cx, a, b)?);
        }
        if let (Some(a), Some(b)) = (a.as_bigint(), b.as_bigint()) {
            return at.go_with::<Self>(self.dst, quick_bigint_op::<OP>(at.cx, a, b)?);
        }
        let (a, b) = loose_number(a).zip(loose_number(b))?;
        at.go_with::<Self>(self.dst, Value::number(number_op(BINARY_OPS[OP], a, b)))
    }
}

#[inline(never)]
fn join<'gc>(cx: Ctx<'gc>, a: Value<'gc>, b: Value<'gc>) -> Option<Str<'gc>> {
    // A key such as `"id" + 7` needs no string for its number.
    if let (Some(Units::Latin1(start @ [_, ..])), Some(int)) =
        (a.as_string().and_then(Str::flat), b.as_int())
        && start.len() <= 32
    {
        let (mut text, mut buffer) = ([0; 48], itoa::Buffer::new());
        let digits = buffer.format(int).as_bytes();
        text[..start.len()].copy_from_slice(start);
        text[start.len()..][..digits.len()].copy_from_slice(digits);
        return Some(Str::new(cx, Units::Latin1(&text[..start.len() + digits.len()])));
    }
    loose_string(cx, a)?.concat(cx, loose_string(cx, b)?)
}

pub const UNARY_OPS: [UnaryOp; 11] = {
    use UnaryOp::*;
    [
        Negate, BitNot, Not, TypeOf, Increment, Decrement, ToNumber, ToNumeric, ToText, ToKey,
        ToObject,
    ]
};

pub struct Unary<const OP: usize> {
    pub dst: Reg,
    pub a: Reg,
}

impl<'gc, const OP: usize> Op<'gc> for Unary<OP> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let a = at.get(self.a);
        let result = match UNARY_OPS[OP] {
            UnaryOp::Increment => a.as_int().and_then(|a| a.checked_add(1)).map(Value::int),
            UnaryOp::Decrement => a.as_int().and_then(|a| a.checked_sub(1)).map(Value::int),
            UnaryOp::BitNot => a.as_int().map(|a| Value::int(!a)),
            UnaryOp::Negate => match a.as_int() {
                Some(a) => (a & i32::MAX != 0).then(|| Value::int(-a)),
                None => a.as_double().map(|a| Value::double(-a)),
            },
            UnaryOp::Not => Some(Value::bool(!a.is_truthy())),
            UnaryOp::ToNumber | UnaryOp::ToNumeric => a.is_number().then_some(a),
            UnaryOp::ToText => (a.is_string() || a.is_number()).then_some(a),
            UnaryOp::ToKey => (!a.is_object()).then_some(a),
            UnaryOp::ToObject => a.is_object().then_some(a),
            UnaryOp::TypeOf => None,
        };
        match result {
            Some(result) => at.give::<Self, T>(self.dst, result),
            None => at.cold::<Self>(),
        }
    }

    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let a = at.get(self.a);
        let result = match UNARY_OPS[OP] {
            UnaryOp::ToNumeric if a.is_bigint() => a,
            op if let Some(big) = a.as_bigint()
                && let Some(op) = bigint_unary_form(op) =>
            {
                let minus_one = BigInt::new(at.cx, -1);
                match a.as_short_bigint().and_then(|a| Value::short_bigint(short_op(op, a, -1)?)) {
                    Some(result) => result,
                    None => middling_bigint_op(at.cx, op, big, minus_one)?.into(),
                }
            }
            UnaryOp::Increment => Value::number(a.as_number()? + 1.0),
            UnaryOp::Decrement => Value::number(a.as_number()? - 1.0),
            UnaryOp::Negate => Value::number(-a.as_number()?),
            UnaryOp::BitNot => Value::int(!wrap_to_i32(a.as_number()?)),
            UnaryOp::ToNumber => Value::number(loose_number(a)?),
            UnaryOp::ToText => loose_string(at.cx, a)?.into(),
            UnaryOp::TypeOf => at.cx.key(Key::type_name(a.type_name())).into(),
            _ => return None,
        };
        at.go_with::<Self>(self.dst, result)
    }
}
