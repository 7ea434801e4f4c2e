//! Operators on BigInts.

use crate::bytecode::BinaryOp;
use crate::heap::{BigInt, Ctx, MAX_BIGINT_BITS};
use num_bigint::Sign;
use num_traits::{One, Signed, ToPrimitive, Zero};

type Big = num_bigint::BigInt;

pub const BIGINT_TOO_LARGE: &str = "Maximum BigInt size exceeded";

/// The result, or the message of a `RangeError`. Nothing far past the limit is computed.
pub fn bigint_op(op: BinaryOp, a: &Big, b: &Big) -> Result<Big, &'static str> {
    let fitting =
        |bits: u64| if bits <= MAX_BIGINT_BITS + 1 { Ok(()) } else { Err(BIGINT_TOO_LARGE) };
    let count = || b.magnitude().to_u64().unwrap_or(u64::MAX);
    Ok(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => fitting(a.bits() + b.bits()).map(|()| a * b)?,
        BinaryOp::Div | BinaryOp::Rem if b.is_zero() => return Err("Division by zero"),
        BinaryOp::Div => a / b,
        BinaryOp::Rem => a % b,
        BinaryOp::Pow if b.is_negative() => return Err("Exponent must be non-negative"),
        BinaryOp::Pow if b.is_zero() => Big::one(),
        BinaryOp::Pow if a.bits() <= 1 => a.pow(2 - u32::from(b.bit(0))),
        BinaryOp::Pow => {
            fitting((a.bits() - 1).saturating_mul(count())).map(|()| a.pow(count() as u32))?
        }
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        _ if a.is_zero() => Big::zero(),
        _ if (op == BinaryOp::Shl) == (b.sign() != Sign::Minus) => {
            fitting(a.bits().saturating_add(count())).map(|()| a << count())?
        }
        _ => a >> count().min(a.bits() + 1),
    })
}

/// The result, if the work is too little to be worth counting.
#[inline(never)]
pub fn small_bigint_op<'gc>(cx: Ctx<'gc>, op: BinaryOp, a: &Big, b: &Big) -> Option<BigInt<'gc>> {
    const SMALL_BITS: u64 = 1024;
    if let Some(result) = narrow(a).zip(narrow(b)).and_then(|(a, b)| narrow_op(op, a, b)) {
        return Some(BigInt::new(cx, result));
    }
    let is_small = match op {
        BinaryOp::Pow | BinaryOp::UShr => false,
        BinaryOp::Shl | BinaryOp::Shr => {
            a.bits() <= SMALL_BITS && b.bits() <= SMALL_BITS.ilog2().into()
        }
        _ => a.bits().max(b.bits()) <= SMALL_BITS,
    };
    is_small.then(|| bigint_op(op, a, b).ok())?.map(|result| BigInt::new(cx, result))
}

#[inline(always)]
fn narrow(big: &Big) -> Option<i128> {
    let mut digits = big.iter_u64_digits();
    let (low, high) = (digits.next().unwrap_or(0), digits.next().unwrap_or(0));
    let magnitude = i128::from(i64::try_from(high).ok()?) << 64 | i128::from(low);
    digits.next().is_none().then(|| if big.is_negative() { -magnitude } else { magnitude })
}

#[inline(always)]
fn narrow_op(op: BinaryOp, a: i128, b: i128) -> Option<i128> {
    let count = u32::try_from(b).ok();
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::Div => a.checked_div(b),
        BinaryOp::Rem => a.checked_rem(b),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
        BinaryOp::Shl => a.checked_shl(count?).filter(|shifted| shifted >> b == a),
        BinaryOp::Shr => a.checked_shr(count?),
        BinaryOp::Pow | BinaryOp::UShr => None,
    }
}
