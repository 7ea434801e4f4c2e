//! Reading decimal numbers of any length, in constant memory.

use super::Units;

/// Figures after this many can only break a tie between two doubles.
const SIGNIFICANT: usize = 770;

fn is_digit(unit: u16) -> bool {
    (48..58).contains(&unit)
}

impl Units<'_> {
    /// The unit at `index`: zero past the end, and for a wide one.
    #[inline]
    pub fn byte_at(self, index: usize) -> u8 {
        self.get(index).and_then(|unit| u8::try_from(unit).ok()).unwrap_or(0)
    }

    #[inline]
    pub fn skip(self, count: usize) -> Self {
        self.slice(count..self.len())
    }

    pub fn without_zeros(self) -> Self {
        self.skip(self.count_while(|unit| unit == u16::from(b'0')))
    }

    /// Whether a minus sign comes first, and the text after any sign.
    #[inline]
    pub fn split_sign(self) -> (bool, Self) {
        let first = self.byte_at(0);
        (first == b'-', self.skip(matches!(first, b'-' | b'+').into()))
    }

    fn split_digits(self) -> (Self, Self) {
        let count = self.count_while(is_digit);
        (self.slice(0..count), self.skip(count))
    }

    /// The unsigned number such as `1.5e3` that the text starts with, and what follows it.
    pub fn leading_decimal(self) -> Option<(f64, Self)> {
        let (whole, rest) = self.split_digits();
        let (fraction, mut rest) = if rest.byte_at(0) == b'.' {
            rest.skip(1).split_digits()
        } else {
            (rest.slice(0..0), rest)
        };
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let mut exponent = 0;
        if matches!(rest.byte_at(0), b'e' | b'E')
            && let (is_negative, signless) = rest.skip(1).split_sign()
            && let (figures, after) = signless.split_digits()
            && !figures.is_empty()
        {
            // With this many figures it outweighs the length of any string.
            let figures = figures.without_zeros().iter().take(12);
            let size = figures.fold(0, |sum, figure| sum * 10 + i64::from(figure - 48));
            (exponent, rest) = (if is_negative { -size } else { size }, after);
        }
        let number = match self.slice(0..self.len() - rest.len()) {
            Units::Latin1(text) if text.len() <= SIGNIFICANT => str::from_utf8(text).ok()?.parse(),
            _ => condense(whole, fraction, exponent).parse(),
        };
        Some((number.ok()?, rest))
    }
}

/// A short text that rounds to the same double.
#[cold]
fn condense(whole: Units<'_>, mut fraction: Units<'_>, mut exponent: i64) -> String {
    let whole = whole.without_zeros();
    exponent += whole.len() as i64;
    if whole.is_empty() {
        let figures = fraction.without_zeros();
        exponent -= (fraction.len() - figures.len()) as i64;
        fraction = figures;
    }
    let (mut text, mut is_exact) = (String::from("0."), true);
    for part in [whole, fraction] {
        let taken = part.len().min(SIGNIFICANT + 2 - text.len());
        text.extend(part.slice(0..taken).iter().map(|figure| char::from(figure as u8)));
        is_exact &= part.skip(taken).without_zeros().is_empty();
    }
    format!("{text}{}e{exponent}", u8::from(!is_exact))
}
