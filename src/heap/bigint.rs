//! BigInt values.

use super::{Charge, Contents, Ctx, Ref};

/// The stated limit on a BigInt's size.
pub const MAX_BIGINT_BITS: u64 = 1 << 20;

pub struct BigIntData {
    pub value: num_bigint::BigInt,
    charge: Charge,
}

pub type BigInt<'gc> = Ref<'gc, BigIntData>;

impl<'gc> BigInt<'gc> {
    #[inline(always)]
    pub fn new(cx: Ctx<'gc>, value: impl Into<num_bigint::BigInt>) -> Self {
        let value = value.into();
        let charge = Charge::new(&cx.meter, value.iter_u64_digits().len() * 8);
        Ref::allocate(cx, BigIntData { value, charge })
    }

    /// The value modulo 2^64.
    pub fn low_bits(self) -> u64 {
        let low = self.value.iter_u64_digits().next().unwrap_or(0);
        if self.value.sign() == num_bigint::Sign::Minus { low.wrapping_neg() } else { low }
    }
}

impl Contents<'_> for BigIntData {
    const HAS_EDGES: bool = false;

    fn buffer_bytes(&self) -> usize {
        self.charge.bytes()
    }
}
