//! Adding without rounding on the way: <https://tc39.es/ecma262/#sec-math.sumprecise>

use crate::runtime::{Call, Handle, Result, Runtime};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

/// Every finite double is a whole multiple of 2 to this power.
const LEAST_POWER: i32 = -1074;
const COLUMN_BITS: usize = 32;

struct ExactSum {
    /// The finite terms as one whole number, least column first, with no carries made.
    columns: [i128; 2048 / COLUMN_BITS],
    /// The sum of the terms that are infinite, NaN or zero. Any other term counts here as 0.
    special: f64,
}

impl ExactSum {
    fn add(&mut self, term: f64) {
        if !term.is_finite() || term == 0.0 {
            self.special += term;
            return;
        }
        self.special += 0.0;
        let exponent = (term.abs().to_bits() >> 52) as usize;
        let mantissa = term.to_bits() & ((1 << 52) - 1) | u64::from(exponent > 0) << 52;
        let shift = exponent.saturating_sub(1);
        let part = i128::from(mantissa) << (shift % COLUMN_BITS);
        self.columns[shift / COLUMN_BITS] += if term < 0.0 { -part } else { part };
    }

    fn rounded(&self) -> f64 {
        let total =
            self.columns.iter().rfold(BigInt::ZERO, |high, column| (high << COLUMN_BITS) + column);
        let Some(zeros) = total.trailing_zeros().filter(|_| self.special == 0.0) else {
            return self.special;
        };
        // The last of the 64 bits that are kept says whether any that were dropped was set.
        let dropped = total.bits().saturating_sub(64);
        let kept =
            (total.magnitude() >> dropped).to_u64().unwrap_or(0) | u64::from(zeros < dropped);
        let magnitude = libm::scalbn(kept as f64, dropped as i32 + LEAST_POWER);
        if total.is_negative() { -magnitude } else { magnitude }
    }
}

pub fn sum_precise(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let mut sum = ExactSum { columns: [0; _], special: -0.0 };
    rt.iterate(call.arg(0), |rt, item| {
        item.as_number().map(|term| sum.add(term)).ok_or_else(|| rt.expected(item, "a number"))
    })?;
    Ok(Handle::number(sum.rounded()))
}
