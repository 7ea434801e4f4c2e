//! Operators on BigInts.

use super::BINARY_OPS;
use crate::bytecode::{BinaryOp, UnaryOp};
use crate::heap::{BigInt, Ctx, MAX_BIGINT_BITS, SMALL_ALLOCATION};
use crate::integer::Integer;

pub const BIGINT_TOO_LARGE: &str = "Maximum BigInt size exceeded";

/// A shift count or an exponent, without its sign.
fn count(b: &Integer) -> u64 {
    b.narrow_magnitude().and_then(|count| count.try_into().ok()).unwrap_or(u64::MAX)
}

fn shifts_left(op: BinaryOp, b: &Integer) -> bool {
    (op == BinaryOp::Shl) != b.is_negative()
}

/// A bound on the bits of the result, and the fuel that it takes. A bound of twice the limit
/// means that the result is past the limit.
#[inline]
pub fn bigint_cost(op: BinaryOp, a: &Integer, b: &Integer) -> (u64, usize) {
    let product =
        |a: u64, b: u64| ((a.max(b) / 64) << ((a.min(b) / 64 + 1).ilog2() / 2) >> 3) as usize;
    let (a_bits, b_bits, capped) = (a.bits(), b.bits(), |bits: u64| bits.min(2 * MAX_BIGINT_BITS));
    let bits = match op {
        BinaryOp::Mul => return (a_bits + b_bits, product(a_bits, b_bits)),
        BinaryOp::Div | BinaryOp::Rem => {
            return (
                a_bits,
                a_bits as usize / 512 + product(a_bits.saturating_sub(b_bits), b_bits),
            );
        }
        BinaryOp::Pow if a_bits <= 1 => 1,
        BinaryOp::Pow => {
            let bits = capped(a_bits.saturating_mul(count(b)));
            return (bits, product(bits / 2, bits / 2));
        }
        BinaryOp::Shl | BinaryOp::Shr if a_bits > 0 && shifts_left(op, b) => {
            capped(a_bits.saturating_add(count(b)))
        }
        _ => a_bits.max(b_bits) + 1,
    };
    (bits, bits as usize / 512)
}

/// The result, or the message of a `RangeError`. Nothing far past the limit is computed.
#[inline]
pub fn bigint_op(op: BinaryOp, a: &Integer, b: &Integer) -> Result<Integer, &'static str> {
    let fitting =
        |bits: u64| if bits <= MAX_BIGINT_BITS + 1 { Ok(()) } else { Err(BIGINT_TOO_LARGE) };
    Ok(match op {
        BinaryOp::Add | BinaryOp::Sub => a.add(b, op == BinaryOp::Sub),
        BinaryOp::Mul => fitting(a.bits() + b.bits()).map(|()| a.multiply(b))?,
        BinaryOp::Div | BinaryOp::Rem if b.is_zero() => return Err("Division by zero"),
        BinaryOp::Div | BinaryOp::Rem => a.divide(b, op == BinaryOp::Div),
        BinaryOp::Pow if b.is_negative() => return Err("Exponent must be non-negative"),
        BinaryOp::Pow if b.is_zero() => 1.into(),
        BinaryOp::Pow if a.bits() <= 1 => a.power(2 - (b.low_bits() & 1) as u32),
        BinaryOp::Pow => {
            let (top, below) =
                (a.shift_right(a.bits().saturating_sub(64)), a.bits().saturating_sub(64));
            let log = libm::log2(top.to_f64().abs()) + below as f64;
            fitting((log * count(b) as f64) as u64).map(|()| a.power(count(b) as u32))?
        }
        BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => {
            a.bitwise(b, op != BinaryOp::Xor, op != BinaryOp::And)
        }
        _ if a.is_zero() => Integer::default(),
        _ if shifts_left(op, b) => {
            fitting(a.bits().saturating_add(count(b))).map(|()| a.shift_left(count(b)))?
        }
        _ => a.shift_right(count(b)),
    })
}

/// An operator that changes a BigInt, as a binary one with -1 on the right.
#[inline(always)]
pub fn bigint_unary_form(op: UnaryOp) -> Option<BinaryOp> {
    match op {
        UnaryOp::Negate => Some(BinaryOp::Mul),
        UnaryOp::BitNot => Some(BinaryOp::Xor),
        UnaryOp::Increment => Some(BinaryOp::Sub),
        UnaryOp::Decrement => Some(BinaryOp::Add),
        _ => None,
    }
}

/// The result on two short BigInts, if it is cheap and fits in a word.
#[inline(always)]
pub fn short_op(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => Some(a + b),
        BinaryOp::Sub => Some(a - b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::Div => a.checked_div(b),
        BinaryOp::Rem => a.checked_rem(b),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
        BinaryOp::Shl => (0..=16).contains(&b).then(|| a << b),
        BinaryOp::Shr => (0..64).contains(&b).then(|| a >> b),
        BinaryOp::Pow | BinaryOp::UShr => None,
    }
}

/// The result, paid for, unless it is an error or needs a chance to collect or stop first.
#[inline(never)]
pub fn quick_bigint_op<'gc, const OP: usize>(
    cx: Ctx<'gc>,
    a: BigInt<'gc>,
    b: BigInt<'gc>,
) -> Option<BigInt<'gc>> {
    match narrow_op(BINARY_OPS[OP], a, b) {
        Some((is_negative, magnitude)) => Some(narrow_bigint(cx, is_negative, magnitude)),
        None => middling_bigint_op(cx, BINARY_OPS[OP], a, b),
    }
}

#[inline(never)]
fn narrow_bigint(cx: Ctx<'_>, is_negative: bool, magnitude: u128) -> BigInt<'_> {
    BigInt::new(cx, Integer::from_parts(is_negative, magnitude))
}

#[inline(never)]
pub fn middling_bigint_op<'gc>(
    cx: Ctx<'gc>,
    op: BinaryOp,
    a: BigInt<'gc>,
    b: BigInt<'gc>,
) -> Option<BigInt<'gc>> {
    let (a, b) = (&*a.value(), &*b.value());
    let (bits, fuel) = bigint_cost(op, a, b);
    if op == BinaryOp::UShr || bits >= 8 * SMALL_ALLOCATION as u64 || fuel > 1024 {
        return None;
    }
    let result = bigint_op(op, a, b).ok()?;
    cx.meter.spend(fuel);
    Some(BigInt::new(cx, result))
}

/// The sign and magnitude of the result, if machine words are enough to find them.
#[inline(always)]
fn narrow_op(op: BinaryOp, a: BigInt<'_>, b: BigInt<'_>) -> Option<(bool, u128)> {
    let ((sign, x), (b_is_negative, y)) = (a.narrow()?, b.narrow()?);
    let signs_differ = sign != b_is_negative;
    let count = || u32::try_from(y).ok().filter(|_| !b_is_negative);
    let words = u64::try_from(x).ok().zip(u64::try_from(y).ok());
    Some(match op {
        BinaryOp::Add | BinaryOp::Sub if signs_differ == (op == BinaryOp::Sub) => {
            (sign, x.checked_add(y)?)
        }
        BinaryOp::Add | BinaryOp::Sub => (sign != (x < y), x.abs_diff(y)),
        BinaryOp::Mul if let Some((x, y)) = words => (signs_differ, u128::from(x) * u128::from(y)),
        BinaryOp::Mul => (signs_differ, x.checked_mul(y)?),
        BinaryOp::Div if let Some((x, y)) = words => (signs_differ, x.checked_div(y)?.into()),
        BinaryOp::Rem if let Some((x, y)) = words => (sign, x.checked_rem(y)?.into()),
        BinaryOp::Div => (signs_differ, x.checked_div(y)?),
        BinaryOp::Rem => (sign, x.checked_rem(y)?),
        BinaryOp::Pow => (sign && y % 2 == 1, x.checked_pow(count()?)?),
        BinaryOp::Shl => (sign, x.checked_shl(count().filter(|&by| by <= x.leading_zeros())?)?),
        BinaryOp::And if !b_is_negative => (false, (if sign { x.wrapping_neg() } else { x }) & y),
        _ if sign || signs_differ => return None,
        BinaryOp::Or => (false, x | y),
        BinaryOp::Xor => (false, x ^ y),
        BinaryOp::Shr => (false, x.checked_shr(count()?)?),
        BinaryOp::And | BinaryOp::UShr => return None,
    })
}
