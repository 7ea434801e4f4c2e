//! Integers to and from text.

use super::Integer;
use super::digits::{self, Digits, Scratch};
use crate::text::{Unit, Units, with_units};
use smallvec::SmallVec;
use std::fmt;

/// Up to this many digits, conversion goes a digit at a time. Above, it goes by halves.
const MAX_BY_DIGIT: usize = 64;

/// The greatest power of `radix` that fits in a digit, and its exponent.
fn group(radix: u32) -> (u64, usize) {
    if radix == 10 {
        return const { (10u64.pow(19), 19) };
    }
    let exponent =
        if radix.is_power_of_two() { 63 / radix.ilog2() } else { u64::MAX.ilog(radix.into()) };
    (u64::from(radix).pow(exponent), exponent as usize)
}

/// Writes the figures of `value` at the end of `out`.
#[inline(always)]
fn write_figures(out: &mut [u8], mut value: u64, radix: u64) {
    for figure in out.iter_mut().rev() {
        if value == 0 {
            break;
        }
        *figure = b"0123456789abcdefghijklmnopqrstuvwxyz"[(value % radix) as usize];
        value /= radix;
    }
}

impl Integer {
    /// Lends `read` the number in ASCII.
    pub fn with_text<R>(&self, radix: u32, read: impl FnOnce(Units<'_>) -> R) -> R {
        let mut text = SmallVec::new();
        let start = self.write(radix, &mut text);
        read(Units::Latin1(&text[start..]))
    }

    /// Fills an empty buffer, and says where in it the text starts.
    fn write(&self, radix: u32, text: &mut SmallVec<[u8; 128]>) -> usize {
        let (base, width) = group(radix);
        if self.digits.len() > MAX_BY_DIGIT {
            *text =
                SmallVec::from_vec(num_bigint::BigInt::from(self).to_str_radix(radix).into_bytes());
            return 0;
        }
        let groups = (self.bits() as usize).div_ceil(base.ilog2() as usize).max(1);
        text.resize(groups * width + 1, b'0');
        let (text, mut rest) = (&mut text[..], Scratch::new());
        rest.extend(self.digits.iter().copied());
        for out in text.rchunks_exact_mut(width) {
            let value = digits::divide_by_digit(&mut rest, base);
            rest.truncate(digits::significant(&rest).len());
            // A constant radix needs no division.
            match radix {
                10 => {
                    let mut buffer = itoa::Buffer::new();
                    let figures = buffer.format(value).as_bytes();
                    out[width - figures.len()..].copy_from_slice(figures);
                }
                16 => write_figures(out, value, 16),
                2 => write_figures(out, value, 2),
                _ => write_figures(out, value, radix.into()),
            }
        }
        let first = text.iter().position(|&figure| figure != b'0').unwrap_or(text.len() - 1);
        text[first - 1] = b'-';
        first - usize::from(self.is_negative)
    }

    /// The number that some figures spell, unless one is no figure in this radix.
    pub fn parse(figures: Units<'_>, radix: u32) -> Option<Self> {
        Self::parse_with(figures, radix, &mut Vec::new())
    }

    /// `powers` keeps the scale of a lower half, for each depth of halving.
    fn parse_with(figures: Units<'_>, radix: u32, powers: &mut Vec<Self>) -> Option<Self> {
        let ((base, width), len) = (group(radix), figures.len());
        let leaf = MAX_BY_DIGIT * width;
        if len > leaf {
            let level = ((len - 1) / leaf).ilog2() as usize;
            while powers.len() <= level {
                powers.push(match powers.last() {
                    Some(last) => last.multiply(last),
                    None => Self::from(base).power(MAX_BY_DIGIT as u32),
                });
            }
            let middle = len - (leaf << level);
            let high = Self::parse_with(figures.slice(0..middle), radix, powers)?;
            let low = Self::parse_with(figures.slice(middle..len), radix, powers)?;
            return Some(high.multiply(&powers[level]).add(&low, false));
        }
        let (mut digits, mut start) = (Digits::with_capacity(len.div_ceil(width)), 0);
        for end in (len % width..=len).step_by(width) {
            let value =
                with_units!(figures, |all| all[start..end].iter().try_fold(0, |sum, figure| {
                    let figure = char::from(u8::try_from(figure.code()).ok()?).to_digit(radix)?;
                    Some(sum * u64::from(radix) + u64::from(figure))
                }))?;
            let top = digits::scale(&mut digits, base, value);
            if top != 0 {
                digits.push(top);
            }
            start = end;
        }
        Some(Self::new(false, digits))
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_text(10, |text| text.fmt(out))
    }
}
