//! BigInt values. One that fits in 47 bits is always held in the value itself.

use super::{Contents, Ctx, Freeze, Freezer, Freezing, Ref, Thawer, Value, credit};
use crate::integer::Integer;
use std::borrow::Cow;

/// The stated limit on a BigInt's size.
pub const MAX_BIGINT_BITS: u64 = 1 << 20;

pub struct BigIntData(Integer);

#[derive(Clone, Copy)]
pub struct BigInt<'gc>(pub(super) Value<'gc>);

impl<'gc> BigInt<'gc> {
    #[inline(always)]
    pub fn new(cx: Ctx<'gc>, value: impl Into<Integer>) -> Self {
        let value = value.into();
        if let Some(short) = value.to_i64().and_then(Value::short_bigint) {
            return BigInt(short);
        }
        if value.allocated_bytes() > 0 {
            cx.meter.charge(value.allocated_bytes());
        }
        BigInt(Ref::allocate(cx, BigIntData(value)).into())
    }

    /// The value, unless it is short.
    #[inline(always)]
    pub fn long(self) -> Option<&'gc Integer> {
        self.0.as_node::<BigIntData>().map(|node| &node.data().0)
    }

    #[inline(always)]
    pub fn value(self) -> Cow<'gc, Integer> {
        self.long()
            .map_or_else(|| Cow::Owned(self.0.as_short_bigint().unwrap_or(0).into()), Cow::Borrowed)
    }

    /// Its sign and magnitude, if that has at most 128 bits.
    #[inline(always)]
    pub fn narrow(self) -> Option<(bool, u128)> {
        match self.0.as_short_bigint() {
            Some(short) => Some((short < 0, short.unsigned_abs().into())),
            None => {
                self.long().and_then(|long| Some((long.is_negative(), long.narrow_magnitude()?)))
            }
        }
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.0.as_short_bigint() == Some(0)
    }

    /// The value modulo 2^64.
    #[inline]
    pub fn low_bits(self) -> u64 {
        self.long().map_or_else(|| self.0.as_short_bigint().unwrap_or(0) as u64, Integer::low_bits)
    }

    /// The fuel for one pass over it.
    #[inline(always)]
    pub fn reading_fuel(self) -> usize {
        self.long().map_or(0, |long| long.digits().len() / 8)
    }

    #[inline(always)]
    pub fn order(self, other: Self) -> std::cmp::Ordering {
        match (self.0.as_short_bigint(), other.0.as_short_bigint()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => self.order_long(other),
        }
    }

    #[inline(never)]
    fn order_long(self, other: Self) -> std::cmp::Ordering {
        self.value().cmp(&other.value())
    }
}

impl<'gc> From<BigInt<'gc>> for Value<'gc> {
    #[inline(always)]
    fn from(big: BigInt<'gc>) -> Self {
        big.0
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
        self.0.allocated_bytes()
    }
}

impl<'gc> Freeze<'gc> for BigInt<'gc> {
    type Frozen = Box<Integer>;

    fn freeze(self, _: &mut Freezer<'gc>) -> Freezing<Self::Frozen> {
        Ok(Box::new(self.value().into_owned()))
    }

    fn thaw(value: &Self::Frozen, thawer: &Thawer<'gc>) -> Self {
        BigInt::new(thawer.cx, Integer::clone(value))
    }
}
