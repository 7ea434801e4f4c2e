//! Arithmetic on magnitudes, lowest digit first. An operand has no leading zero; a result may.

use num_bigint::BigUint;
use num_integer::Integer as _;
use smallvec::SmallVec;
use std::cmp::Ordering;

pub type Digits = SmallVec<[u64; 3]>;
/// Working space that lies on the stack for numbers of middling size.
pub type Scratch = SmallVec<[u64; 32]>;

/// Past this many digits in the shorter factor, or twice as many in both a divisor and its
/// quotient, num-bigint's recursive methods win.
const MAX_SCHOOLBOOK: usize = 64;

pub fn to_big(digits: &[u64]) -> BigUint {
    BigUint::new(digits.iter().flat_map(|&digit| [digit as u32, (digit >> 32) as u32]).collect())
}

pub fn from_big(big: &BigUint) -> Digits {
    Digits::from_vec(big.to_u64_digits())
}

#[inline(always)]
pub fn zeros(len: usize) -> Digits {
    if len <= 3 { Digits::from_buf_and_len([0; 3], len) } else { Digits::from_vec(many_zeros(len)) }
}

/// `vec![0; len]` asks for zeroed memory, which is an allocator's slow path.
fn many_zeros(len: usize) -> Vec<u64> {
    let mut digits = Vec::with_capacity(len);
    digits.resize(len, std::hint::black_box(0));
    digits
}

#[inline(always)]
pub fn significant(digits: &[u64]) -> &[u64] {
    &digits[..digits.iter().rposition(|&digit| digit != 0).map_or(0, |top| top + 1)]
}

#[inline]
pub fn compare(a: &[u64], b: &[u64]) -> Ordering {
    a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev()))
}

/// Applies `step` along `long` and `short`, four digits at a time so that the carry stays in the
/// processor's flag. What is carried out at the end becomes one more digit.
#[inline(always)]
fn combine(long: &[u64], short: &[u64], step: impl Fn(u64, u64, bool) -> (u64, bool)) -> Digits {
    let (mut result, mut carry) = (zeros(long.len()), false);
    let (low, high) = result.split_at_mut(short.len());
    let (blocks, rest) = low.as_chunks_mut::<4>();
    let ((a_blocks, a_rest), (b_blocks, b_rest)) =
        (long[..short.len()].as_chunks::<4>(), short.as_chunks::<4>());
    for ((out, a), b) in blocks.iter_mut().zip(a_blocks).zip(b_blocks) {
        for at in 0..4 {
            (out[at], carry) = step(a[at], b[at], carry);
        }
    }
    for ((out, &a), &b) in rest.iter_mut().zip(a_rest).zip(b_rest) {
        (*out, carry) = step(a, b, carry);
    }
    for (out, &a) in high.iter_mut().zip(&long[short.len()..]) {
        (*out, carry) = step(a, 0, carry);
    }
    if carry {
        result.reserve_exact(1);
        result.push(1);
    }
    result
}

pub fn add(a: &[u64], b: &[u64]) -> Digits {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    combine(long, short, u64::carrying_add)
}

/// `a` is not less than `b`.
pub fn subtract(a: &[u64], b: &[u64]) -> Digits {
    combine(a, b, u64::borrowing_sub)
}

/// Sets `digits` to `digits * factor + carry`, and gives the digit that does not fit.
#[inline]
pub fn scale(digits: &mut [u64], factor: u64, mut carry: u64) -> u64 {
    digits.iter_mut().for_each(|digit| (*digit, carry) = digit.carrying_mul(factor, carry));
    carry
}

pub fn multiply(a: &[u64], b: &[u64]) -> Digits {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    if short.len() > MAX_SCHOOLBOOK {
        return from_big(&(to_big(a) * to_big(b)));
    }
    let mut product = zeros(long.len() + short.len());
    for (start, &factor) in short.iter().enumerate() {
        let (row, mut carry) = (&mut product[start..=start + long.len()], 0);
        let pairs = row.iter_mut().zip(long);
        if start == 0 {
            pairs.for_each(|(out, digit)| (*out, carry) = digit.carrying_mul(factor, carry));
        } else {
            pairs.for_each(|(out, digit)| {
                (*out, carry) = digit.carrying_mul_add(factor, *out, carry)
            });
        }
        row[long.len()] = carry;
    }
    product
}

/// The quotient and remainder of two digits by one, which is greater than `high`.
#[inline(always)]
fn divide_pair(high: u64, low: u64, divisor: u64) -> (u64, u64) {
    let quotient = ((u128::from(high) << 64 | u128::from(low)) / u128::from(divisor)) as u64;
    (quotient, low.wrapping_sub(quotient.wrapping_mul(divisor)))
}

/// Divides in place, and gives the remainder.
#[inline]
pub fn divide_by_digit(digits: &mut [u64], divisor: u64) -> u64 {
    let mut rest = 0;
    digits.iter_mut().rev().for_each(|digit| (*digit, rest) = divide_pair(rest, *digit, divisor));
    rest
}

/// The quotient, or else the remainder. `b` is not zero.
pub fn divide(a: &[u64], b: &[u64], wants_quotient: bool) -> Digits {
    let Some(steps) = (a.len() + 1).checked_sub(b.len()).filter(|&steps| steps > 0) else {
        return Digits::from_slice(if wants_quotient { &[] } else { a });
    };
    if let [divisor] = *b {
        if !wants_quotient {
            let rest = a.iter().rfold(0, |rest, &digit| divide_pair(rest, digit, divisor).1);
            return Digits::from_buf_and_len([rest, 0, 0], 1);
        }
        let mut quotient = Digits::from_slice(a);
        divide_by_digit(&mut quotient, divisor);
        return quotient;
    }
    if steps.min(b.len()) > 2 * MAX_SCHOOLBOOK {
        let (quotient, rest) = to_big(a).div_rem(&to_big(b));
        return from_big(if wants_quotient { &quotient } else { &rest });
    }
    let (mut rest, mut quotient) = (Scratch::new(), Digits::new());
    rest.reserve_exact(a.len() + 1);
    rest.extend(a.iter().copied().chain([0]));
    let rest = &mut rest[..];
    if wants_quotient {
        quotient = zeros(steps);
    }
    for start in (0..steps).rev() {
        let digit = take_multiple(&mut rest[start..=start + b.len()], b);
        if wants_quotient {
            quotient[start] = digit;
        }
    }
    if wants_quotient { quotient } else { Digits::from_slice(significant(&rest[..b.len()])) }
}

/// One step of long division: subtracts `divisor` from `window`, which has one digit more, as often
/// as it goes. Only the digits that make the estimate are shifted, so no operand is copied for that.
#[inline(always)]
fn take_multiple(window: &mut [u64], divisor: &[u64]) -> u64 {
    let len = divisor.len();
    let shift = divisor[len - 1].leading_zeros();
    let shifted = |digits: &[u64], at: usize| {
        let below = digits.get(at.wrapping_sub(1)).copied().unwrap_or(0);
        digits[at] << shift | below >> 1 >> (63 - shift)
    };
    let (top, high) = (shifted(divisor, len - 1), shifted(window, len));
    let mut digit = u64::MAX;
    if high < top {
        let rest;
        (digit, rest) = divide_pair(high, shifted(window, len - 1), top);
        let left = u128::from(rest) << 64 | u128::from(shifted(window, len - 2));
        digit -= u64::from(u128::from(digit) * u128::from(shifted(divisor, len - 2)) > left);
    }
    if digit == 0 {
        return 0;
    }
    let mut owed = 0;
    for (out, part) in window.iter_mut().zip(divisor) {
        let (low, high) = part.carrying_mul(digit, owed);
        let borrows;
        (*out, borrows) = out.overflowing_sub(low);
        owed = high + u64::from(borrows);
    }
    let mut is_negative;
    (window[len], is_negative) = window[len].overflowing_sub(owed);
    // The estimate is never too small, and at most two too large.
    while is_negative {
        let mut carry = false;
        for (out, &part) in window.iter_mut().zip(divisor.iter().chain(&[0])) {
            (*out, carry) = out.carrying_add(part, carry);
        }
        (digit, is_negative) = (digit - 1, !carry);
    }
    digit
}

/// The digit whose bits start `shift` bits up in `low`.
#[inline(always)]
fn funnel(high: u64, low: u64, shift: u64) -> u64 {
    ((u128::from(high) << 64 | u128::from(low)) >> shift) as u64
}

pub fn shift_left(a: &[u64], count: u64) -> Digits {
    let (whole, shift) = ((count / 64) as usize, 64 - count % 64);
    let overflow = a.last().map_or(0, |&top| funnel(0, top, shift));
    let mut result = zeros(whole + a.len() + usize::from(overflow != 0));
    let mut below = 0;
    for (out, &digit) in result[whole..].iter_mut().zip(a) {
        *out = funnel(digit, std::mem::replace(&mut below, digit), shift);
    }
    if let Some(top) = result.get_mut(whole + a.len()) {
        *top = overflow;
    }
    result
}

pub fn shift_right(a: &[u64], count: u64) -> Digits {
    let kept = &a[(count / 64).min(a.len() as u64) as usize..];
    let (mut result, mut above) = (zeros(kept.len()), 0);
    for (out, &digit) in result.iter_mut().zip(kept).rev() {
        *out = funnel(std::mem::replace(&mut above, digit), digit, count % 64);
    }
    result
}
