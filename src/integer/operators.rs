//! The operators, with the meanings that they have on BigInts.

use super::Integer;
use super::digits;

impl Integer {
    pub fn negated(self) -> Self {
        Self::new(!self.is_negative, self.digits)
    }

    /// The sum, or the difference if `subtracts`.
    pub fn add(&self, other: &Self, subtracts: bool) -> Self {
        let (a, b, b_is_negative) = (self.digits(), other.digits(), other.is_negative != subtracts);
        if self.is_negative == b_is_negative {
            Self::new(self.is_negative, digits::add(a, b))
        } else if digits::compare(a, b).is_ge() {
            Self::new(self.is_negative, digits::subtract(a, b))
        } else {
            Self::new(b_is_negative, digits::subtract(b, a))
        }
    }

    pub fn multiply(&self, other: &Self) -> Self {
        Self::new(
            self.is_negative != other.is_negative,
            digits::multiply(&self.digits, &other.digits),
        )
    }

    /// The quotient rounded towards zero, or else the remainder. `other` is not zero.
    pub fn divide(&self, other: &Self, wants_quotient: bool) -> Self {
        let is_negative = self.is_negative != (wants_quotient && other.is_negative);
        Self::new(is_negative, digits::divide(&self.digits, &other.digits, wants_quotient))
    }

    pub fn power(&self, exponent: u32) -> Self {
        let Some(top) = exponent.checked_ilog2() else { return 1.into() };
        // Factors of two need only a shift.
        let twos = self.trailing_zeros();
        let odd = self.shift_right(twos);
        let odd_power = (0..top).rfold(odd.clone(), |power, bit| {
            let square = power.multiply(&power);
            if exponent >> bit & 1 == 1 { square.multiply(&odd) } else { square }
        });
        if twos == 0 { odd_power } else { odd_power.shift_left(twos * u64::from(exponent)) }
    }

    /// Zero has none.
    fn trailing_zeros(&self) -> u64 {
        let lowest = self.digits.iter().position(|&digit| digit != 0);
        lowest.map_or(0, |at| at as u64 * 64 + u64::from(self.digits[at].trailing_zeros()))
    }

    pub fn shift_left(&self, count: u64) -> Self {
        Self::new(self.is_negative, digits::shift_left(&self.digits, count))
    }

    /// It rounds down.
    pub fn shift_right(&self, count: u64) -> Self {
        let shifted = Self::new(self.is_negative, digits::shift_right(&self.digits, count));
        let rounds = self.is_negative && self.trailing_zeros() < count;
        if rounds { shifted.add(&1.into(), true) } else { shifted }
    }

    /// The digits in two's complement, without end.
    #[inline(always)]
    fn complement(&self) -> impl Iterator<Item = u64> {
        self.digits.iter().copied().chain(std::iter::repeat(0)).map(negator(self.is_negative))
    }

    /// The number whose first `len` digits in two's complement are these.
    #[inline(always)]
    fn from_complement(is_negative: bool, len: usize, digits: impl Iterator<Item = u64>) -> Self {
        let (mut result, mut negate) = (digits::zeros(len), negator(is_negative));
        result.iter_mut().zip(digits).for_each(|(out, digit)| *out = negate(digit));
        Self::new(is_negative, result)
    }

    /// Combines each pair of bits by a function that gives `both` for two ones, `one` for a single
    /// one, and zero for none.
    pub fn bitwise(&self, other: &Self, both: bool, one: bool) -> Self {
        let (both, one) = (u64::from(both).wrapping_neg(), u64::from(one).wrapping_neg());
        let combine = |a: u64, b: u64| (a & b & both) | ((a ^ b) & one);
        let is_negative = combine(self.is_negative.into(), other.is_negative.into()) == 1;
        let masks = [self, other].into_iter().filter(|it| one == 0 && !it.is_negative);
        let longest = self.digits.len().max(other.digits.len()) + usize::from(is_negative);
        let len = masks.map(|mask| mask.digits.len()).fold(longest, usize::min);
        let combined = self.complement().zip(other.complement()).map(|(a, b)| combine(a, b));
        Self::from_complement(is_negative, len, combined)
    }

    /// The lowest `bits` of it in two's complement, read with or without a sign.
    pub fn wrapped(&self, bits: u64, is_signed: bool) -> Self {
        let Some(top) = bits.checked_sub(1) else { return Self::default() };
        let (last, unused) = ((top / 64) as usize, 63 - top % 64);
        let high = self.complement().nth(last).unwrap_or(0) << unused;
        let high = if is_signed { (high as i64 >> unused) as u64 } else { high >> unused };
        let digits = self.complement().take(last).chain([high]);
        Self::from_complement(is_signed && (high as i64) < 0, last + 1, digits)
    }
}

/// Negates a number that it is shown digit by digit, if `is_on`.
#[inline(always)]
fn negator(is_on: bool) -> impl FnMut(u64) -> u64 {
    let (flip, mut carry) = (u64::from(is_on).wrapping_neg(), is_on);
    move |digit| {
        let negated;
        (negated, carry) = (digit ^ flip).overflowing_add(carry.into());
        negated
    }
}
