//! Operators on numbers, and the joining of strings.

use super::bigint::{bigint_unary_form, middling_bigint_op, quick_bigint_op, short_op};
use super::dispatch::*;
use crate::bytecode::{BinaryOp, Language, Reg, UnaryOp};
use crate::heap::{BigInt, Ctx, Key, Str, Value, wrap_to_i32};
use crate::text::Units;

/// What an operator means on two numbers.
#[inline(always)]
pub fn number_op(op: BinaryOp, a: f64, b: f64) -> f64 {
    match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div => a / b,
        BinaryOp::Rem => remainder(a, b),
        BinaryOp::Pow if b == 2.0 => a * a,
        // IEEE makes 1 to any power 1.
        BinaryOp::Pow if b.is_nan() || (a.abs() == 1.0 && b.is_infinite()) => f64::NAN,
        BinaryOp::Pow => libm::pow(a, b),
        _ => bitwise(op, wrap_to_i32(a), wrap_to_i32(b)).as_number().unwrap_or(0.0),
    }
}

#[inline]
fn remainder(a: f64, b: f64) -> f64 {
    // `fmod` takes time in proportion to the quotient's bits, and whole numbers are the usual case.
    let (whole_a, whole_b) = (a as i64, b as i64);
    if whole_a > 0
        && whole_b > 0
        && whole_a.max(whole_b) < 1 << 62
        && whole_a as f64 == a
        && whole_b as f64 == b
    {
        return (whole_a % whole_b) as f64;
    }
    if a.is_finite() && b != 0.0 && a.abs() > b.abs() * 2f64.powi(64) {
        return remainder_of_vast_quotient(a, b);
    }
    a % b
}

/// Takes time in proportion to the logarithm of the quotient's bits, so that it has a fixed price.
#[cold]
fn remainder_of_vast_quotient(a: f64, b: f64) -> f64 {
    use num_traits::Float;
    let ((digits, exponent, _), (modulus, scale, _)) = (a.integer_decode(), b.integer_decode());
    let times = |x: u64, y: u64| (u128::from(x) * u128::from(y) % u128::from(modulus)) as u64;
    let (mut rest, mut shift, mut power) = (digits, (exponent - scale) as u32, 1 << 32);
    rest = times(rest, 1 << (shift % 32));
    shift /= 32;
    while shift > 0 {
        if shift % 2 == 1 {
            rest = times(rest, power);
        }
        (power, shift) = (times(power, power), shift / 2);
    }
    libm::scalbn(rest as f64, scale.into()).copysign(a)
}

#[inline(always)]
fn bitwise<'gc>(op: BinaryOp, a: i32, b: i32) -> Value<'gc> {
    match op {
        BinaryOp::And => Value::int(a & b),
        BinaryOp::Or => Value::int(a | b),
        BinaryOp::Xor => Value::int(a ^ b),
        BinaryOp::Shl => Value::int(a.wrapping_shl(b as u32)),
        BinaryOp::Shr => Value::int(a.wrapping_shr(b as u32)),
        _ => match (a as u32).wrapping_shr(b as u32) {
            small @ ..0x8000_0000 => Value::int(small as i32),
            large => Value::double(large.into()),
        },
    }
}

/// The result on two int32s, if it is cheap. Zero is left to the doubles where it may be -0.
#[inline(always)]
fn int_op<'gc>(op: BinaryOp, a: i32, b: i32) -> Option<Value<'gc>> {
    match op {
        BinaryOp::Add => a.checked_add(b).map(Value::int),
        BinaryOp::Sub => a.checked_sub(b).map(Value::int),
        BinaryOp::Mul => {
            a.checked_mul(b).filter(|&product| product != 0 || (a | b) >= 0).map(Value::int)
        }
        BinaryOp::Div => Some(Value::number(f64::from(a) / f64::from(b))),
        BinaryOp::Rem => (a >= 0 && b > 0).then(|| Value::int((a as u32 % b as u32) as i32)),
        BinaryOp::Pow => None,
        _ => Some(bitwise(op, a, b)),
    }
}

pub const BINARY_OPS: [BinaryOp; 12] = {
    use BinaryOp::*;
    [Add, Sub, Mul, Div, Rem, Pow, And, Or, Xor, Shl, Shr, UShr]
};

/// The number for a primitive that converts without allocating.
#[inline]
fn loose_number(value: Value<'_>) -> Option<f64> {
    let special = || value.is_nullish().then(|| if value.is_null() { 0.0 } else { f64::NAN });
    value.as_number().or_else(|| value.as_bool().map(|flag| u8::from(flag).into())).or_else(special)
}

#[inline]
pub fn loose_string<'gc>(cx: Ctx<'gc>, value: Value<'gc>) -> Option<Str<'gc>> {
    value.as_string().or_else(|| Str::from_scalar(cx, value))
}

/// Whether the running code converts its operands. Lox does not.
#[inline]
pub fn converts(at: At<'_>) -> bool {
    at.frame.code().language == Language::JavaScript
}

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
            return at.go_with::<Self>(self.dst, join(at, a, b)?);
        }
        if let (Some(a), Some(b)) = (a.as_bigint(), b.as_bigint()) {
            return at.go_with::<Self>(self.dst, quick_bigint_op::<OP>(at.cx, a, b)?);
        }
        let (a, b) = loose_number(a).zip(loose_number(b)).filter(|_| converts(at))?;
        at.go_with::<Self>(self.dst, Value::number(number_op(BINARY_OPS[OP], a, b)))
    }
}

#[inline(always)]
fn join<'gc>(at: At<'gc>, a: Value<'gc>, b: Value<'gc>) -> Option<Str<'gc>> {
    #[inline(never)]
    fn join_loosely<'gc>(cx: Ctx<'gc>, a: Value<'gc>, b: Value<'gc>) -> Option<Str<'gc>> {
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
    ((a.is_string() && b.is_string()) || converts(at)).then(|| join_loosely(at.cx, a, b))?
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
