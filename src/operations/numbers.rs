//! Operators on numbers, and the conversions of primitives that cannot fail.

use crate::bytecode::BinaryOp;
use crate::heap::{Ctx, Str, Value, wrap_to_i32};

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
pub fn bitwise<'gc>(op: BinaryOp, a: i32, b: i32) -> Value<'gc> {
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
pub fn int_op<'gc>(op: BinaryOp, a: i32, b: i32) -> Option<Value<'gc>> {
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
pub fn loose_number(value: Value<'_>) -> Option<f64> {
    let special = || value.is_nullish().then(|| if value.is_null() { 0.0 } else { f64::NAN });
    value.as_number().or_else(|| value.as_bool().map(|flag| u8::from(flag).into())).or_else(special)
}

#[inline]
pub fn loose_string<'gc>(cx: Ctx<'gc>, value: Value<'gc>) -> Option<Str<'gc>> {
    value.as_string().or_else(|| Str::from_scalar(cx, value))
}
