//! Operators on BigInts.

use crate::bytecode::BinaryOp;
use crate::heap::{BigInt, Ctx, MAX_BIGINT_BITS};
use num_bigint::Sign;
use num_traits::{One, Signed, ToPrimitive, Zero};

type Big = num_bigint::BigInt;

pub const BIGINT_TOO_LARGE: &str = "Maximum BigInt size exceeded";

/// The result, or the message of a `RangeError`. Nothing far past the limit is computed.
pub fn bigint_op(op: BinaryOp, a: &Big, b: &Big) -> Result<Big, &'static str> {
    let fitting = |bits: u64| if bits <= MAX_BIGINT_BITS + 1 { Ok(()) } else { Err(BIGINT_TOO_LARGE) };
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
    let is_small = match op {
        BinaryOp::Pow | BinaryOp::UShr => false,
        BinaryOp::Shl | BinaryOp::Shr => a.bits() <= SMALL_BITS && b.bits() <= SMALL_BITS.ilog2().into(),
        _ => a.bits().max(b.bits()) <= SMALL_BITS,
    };
    is_small.then(|| bigint_op(op, a, b).ok())?.map(|result| BigInt::new(cx, result))
}
