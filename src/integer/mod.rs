//! Integers of any size.
//!
//! num-bigint allocates for anything past one digit, and again for its temporaries. So short
//! numbers lie inline here and the schoolbook methods work on slices, while num-bigint is kept for
//! the long products, quotients and texts, where its methods are faster in the order of their growth.

mod digits;
mod operators;
#[cfg(test)]
mod tests;
mod text;

use digits::Digits;
use num_bigint::{BigInt, Sign};
use std::cmp::Ordering;

/// A sign, and a magnitude whose highest digit is not zero. Zero is not negative.
#[derive(Clone, Debug, Default)]
pub struct Integer {
    is_negative: bool,
    digits: Digits,
}

impl Integer {
    #[inline(always)]
    fn new(is_negative: bool, mut digits: Digits) -> Self {
        digits.truncate(digits::significant(&digits).len());
        if digits.spilled() && digits.len() < digits.capacity() / 2 {
            digits.shrink_to_fit();
        }
        Integer { is_negative: is_negative && !digits.is_empty(), digits }
    }

    #[inline(always)]
    pub fn from_parts(is_negative: bool, magnitude: u128) -> Self {
        let (low, high) = (magnitude as u64, (magnitude >> 64) as u64);
        let len = if high != 0 { 2 } else { usize::from(low != 0) };
        let digits = Digits::from_buf_and_len([low, high, 0], len);
        Integer { is_negative: is_negative && len != 0, digits }
    }

    /// The magnitude, if it has at most 128 bits.
    #[inline(always)]
    pub fn narrow_magnitude(&self) -> Option<u128> {
        match *self.digits {
            [low] => Some(low.into()),
            [low, high] => Some(u128::from(high) << 64 | u128::from(low)),
            [] => Some(0),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn to_i64(&self) -> Option<i64> {
        let magnitude = u64::try_from(self.narrow_magnitude()?).ok()?;
        if self.is_negative {
            0i64.checked_sub_unsigned(magnitude)
        } else {
            magnitude.try_into().ok()
        }
    }

    pub fn to_u128(&self) -> Option<u128> {
        self.narrow_magnitude().filter(|_| !self.is_negative)
    }

    pub fn to_i128(&self) -> Option<i128> {
        let magnitude = self.narrow_magnitude()?;
        if self.is_negative {
            0i128.checked_sub_unsigned(magnitude)
        } else {
            magnitude.try_into().ok()
        }
    }

    #[inline(always)]
    pub fn is_negative(&self) -> bool {
        self.is_negative
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// The magnitude, lowest digit first.
    #[inline(always)]
    pub fn digits(&self) -> &[u64] {
        &self.digits
    }

    /// The length of the magnitude.
    #[inline]
    pub fn bits(&self) -> u64 {
        self.digits
            .last()
            .map_or(0, |top| self.digits.len() as u64 * 64 - u64::from(top.leading_zeros()))
    }

    /// The value modulo 2^64.
    #[inline]
    pub fn low_bits(&self) -> u64 {
        let low = self.digits.first().copied().unwrap_or(0);
        if self.is_negative { low.wrapping_neg() } else { low }
    }

    /// The size of digits that do not lie inline.
    #[inline(always)]
    pub fn allocated_bytes(&self) -> usize {
        if self.digits.spilled() { self.digits.capacity() * size_of::<u64>() } else { 0 }
    }

    /// The whole part of a finite number.
    pub fn from_f64(number: f64) -> Option<Self> {
        const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
        if number.abs() < u64::MAX as f64 {
            return Some(Self::from_parts(number < 0.0, (number.abs() as u64).into()));
        }
        let bits = number.is_finite().then(|| number.abs().to_bits())?;
        let mantissa = bits & ((1 << FRACTION_BITS) - 1) | 1 << FRACTION_BITS;
        let exponent = (bits >> FRACTION_BITS) - 1023 - u64::from(FRACTION_BITS);
        Some(Self::new(number < 0.0, digits::shift_left(&[mantissa], exponent)))
    }

    /// The nearest double, which may be infinite.
    #[inline]
    pub fn to_f64(&self) -> f64 {
        let magnitude = match *self.digits {
            [] => 0.0,
            [only] => only as f64,
            [ref rest @ .., low, high] => {
                // What lies below the top two digits can only break a tie.
                let low = low | u64::from(rest.iter().any(|&digit| digit != 0));
                libm::scalbn(
                    (u128::from(high) << 64 | u128::from(low)) as f64,
                    rest.len() as i32 * 64,
                )
            }
        };
        if self.is_negative { -magnitude } else { magnitude }
    }

    /// Its order against a number, unless that is NaN.
    pub fn compare_to_f64(&self, number: f64) -> Option<Ordering> {
        if self.bits() <= f64::MANTISSA_DIGITS.into() {
            return self.to_f64().partial_cmp(&number);
        }
        let Some(whole) = Self::from_f64(number) else { return 0.0.partial_cmp(&number) };
        Some(self.cmp(&whole).then(0.0.partial_cmp(&number.fract())?))
    }
}

impl PartialEq for Integer {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Integer {}

impl Ord for Integer {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.is_negative, other.is_negative) {
            (false, false) => digits::compare(&self.digits, &other.digits),
            (true, true) => digits::compare(&other.digits, &self.digits),
            (is_negative, other) => other.cmp(&is_negative),
        }
    }
}

impl PartialOrd for Integer {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

macro_rules! from_primitives {
    ($($type:ty: $wide:ty => $parts:expr),*) => {$(
        impl From<$type> for Integer {
            #[inline(always)]
            fn from(value: $type) -> Self {
                let (is_negative, magnitude) = $parts(<$wide>::from(value));
                Self::from_parts(is_negative, magnitude)
            }
        }
    )*};
}

#[inline(always)]
fn signed(value: i128) -> (bool, u128) {
    (value < 0, value.unsigned_abs())
}

from_primitives!(
    i32: i128 => signed, i64: i128 => signed, u64: i128 => signed, i128: i128 => signed,
    u128: u128 => |value| (false, value)
);

impl From<&BigInt> for Integer {
    fn from(big: &BigInt) -> Self {
        Self::new(big.sign() == Sign::Minus, digits::from_big(big.magnitude()))
    }
}

impl From<&Integer> for BigInt {
    fn from(integer: &Integer) -> Self {
        let sign = if integer.is_negative { Sign::Minus } else { Sign::Plus };
        BigInt::from_biguint(sign, digits::to_big(&integer.digits))
    }
}
