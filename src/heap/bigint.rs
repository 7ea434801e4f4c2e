//! BigInt values.

use super::{Contents, Ctx, Ref, credit};
use crate::integer::Integer;

/// The stated limit on a BigInt's size.
pub const MAX_BIGINT_BITS: u64 = 1 << 20;

pub struct BigIntData {
    pub value: Integer,
}

pub type BigInt<'gc> = Ref<'gc, BigIntData>;

impl<'gc> BigInt<'gc> {
    #[inline(always)]
    pub fn new(cx: Ctx<'gc>, value: impl Into<Integer>) -> Self {
        let value = value.into();
        if value.allocated_bytes() > 0 {
            cx.meter.charge(value.allocated_bytes());
        }
        Ref::allocate(cx, BigIntData { value })
    }

    /// The value modulo 2^64.
    pub fn low_bits(self) -> u64 {
        self.value.low_bits()
    }
}

impl Drop for BigIntData {
    #[inline]
    fn drop(&mut self) {
        if self.buffer_bytes() > 0 {
            credit(self.buffer_bytes());
        }
    }
}

impl Contents<'_> for BigIntData {
    const HAS_EDGES: bool = false;

    fn buffer_bytes(&self) -> usize {
        self.value.allocated_bytes()
    }
}
