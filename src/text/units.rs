//! Borrowed text in either width.

use crate::budget;
use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::ops::Range;

/// One stored code unit: `u8` for Latin-1, `u16` for UTF-16.
pub trait Unit: Copy + Eq + Ord + Into<u16> + Into<u32> + 'static {
    fn units(slice: &[Self]) -> Units<'_>;

    #[inline(always)]
    fn code(self) -> u16 {
        self.into()
    }
}

impl Unit for u8 {
    fn units(slice: &[u8]) -> Units<'_> {
        Units::Latin1(slice)
    }
}

impl Unit for u16 {
    fn units(slice: &[u16]) -> Units<'_> {
        Units::Wide(slice)
    }
}

/// Borrowed text. Equality, order and hash ignore the width: wide text may hold only small units.
#[derive(Clone, Copy)]
pub enum Units<'a> {
    Latin1(&'a [u8]),
    Wide(&'a [u16]),
}

/// Compiles `$body` once for each width, with `$slice` bound to `&[u8]` or `&[u16]`.
macro_rules! with_units {
    ($units:expr, |$slice:ident| $body:expr) => {
        match $units {
            $crate::text::Units::Latin1($slice) => $body,
            $crate::text::Units::Wide($slice) => $body,
        }
    };
}
pub(crate) use with_units;

impl<'a> Units<'a> {
    pub const fn ascii(text: &'a str) -> Self {
        debug_assert!(text.is_ascii());
        Units::Latin1(text.as_bytes())
    }

    #[inline]
    pub fn len(self) -> usize {
        with_units!(self, |slice| slice.len())
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<u16> {
        with_units!(self, |slice| slice.get(index).map(|unit| unit.code()))
    }

    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        with_units!(self, |slice| Unit::units(&slice[range]))
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| with_units!(self, |slice| slice[index].code()))
    }

    /// The code point that starts at `index`, and its length in units. A lone surrogate is itself.
    pub fn code_point_at(self, index: usize) -> Option<(u32, usize)> {
        let first = u32::from(self.get(index)?);
        if let (0xD800..0xDC00, Some(second @ 0xDC00..0xE000)) = (first, self.get(index + 1)) {
            return Some((0x10000 + ((first - 0xD800) << 10) + u32::from(second - 0xDC00), 2));
        }
        Some((first, 1))
    }

    pub fn fits_latin1(self) -> bool {
        match self {
            Units::Latin1(_) => true,
            Units::Wide(_) => self.count_while(|unit| unit < 256) == self.len(),
        }
    }

    /// How many units at the start pass the test.
    #[inline]
    pub fn count_while(self, test: impl Fn(u16) -> bool) -> usize {
        budget::scan(self.len(), |part| {
            with_units!(self, |all| all[part].iter().take_while(|unit| test(unit.code())).count())
        })
    }

    /// The index that this text spells, if it is the canonical form of one below 2^32 - 1.
    #[inline]
    pub fn array_index(self) -> Option<u32> {
        let first = self.get(0).filter(|unit| (48..58).contains(unit))?;
        if self.len() > 10 || (first == 48 && self.len() > 1) {
            return None;
        }
        let index = self.iter().try_fold(0u64, |sum, unit| {
            (48..58).contains(&unit).then(|| sum * 10 + u64::from(unit - 48))
        })?;
        u32::try_from(index).ok().filter(|&index| index != u32::MAX)
    }
}

impl PartialEq for Units<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (a, b) if a.len() != b.len() => false,
            (Units::Latin1(a), Units::Latin1(b)) if a.len() <= budget::PIECE => a == b,
            (a, b) => order_by_pieces(a, b).is_eq(),
        }
    }
}

impl Eq for Units<'_> {}

impl Ord for Units<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (*self, *other) {
            (Units::Latin1(a), Units::Latin1(b)) if a.len() <= budget::PIECE => a.cmp(b),
            (a, b) => order_by_pieces(a, b),
        }
    }
}

fn order_by_pieces(a: Units<'_>, b: Units<'_>) -> Ordering {
    let order = |part: Range<usize>| match (a.slice(part.clone()), b.slice(part)) {
        (Units::Latin1(a), Units::Latin1(b)) => a.cmp(b),
        (Units::Wide(a), Units::Wide(b)) => {
            if a == b {
                Ordering::Equal
            } else {
                a.cmp(b)
            }
        }
        (a, b) => a.iter().cmp(b.iter()),
    };
    let mut orders = budget::pieces(a.len().min(b.len())).map(order);
    // Texts that were not read to their ends must not pass for equal.
    let is_cut_short = || a.len() > budget::PIECE && budget::is_exhausted();
    let by_length = || if is_cut_short() { Ordering::Less } else { a.len().cmp(&b.len()) };
    orders.find(|order| order.is_ne()).unwrap_or_else(by_length)
}

impl PartialOrd for Units<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Units<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Both widths feed the same pieces, so that equal text hashes alike.
        const PIECE: usize = 128;
        match *self {
            Units::Latin1(bytes) if bytes.len() <= PIECE => state.write(bytes),
            Units::Latin1(bytes) => {
                let parts = budget::pieces(bytes.len()).map(|part| &bytes[part]);
                parts.flat_map(|part| part.chunks(PIECE)).for_each(|piece| state.write(piece));
            }
            Units::Wide([]) => state.write(&[]),
            Units::Wide(wide) => {
                for piece in budget::pieces(wide.len()).flat_map(|part| wide[part].chunks(PIECE)) {
                    let (mut low, mut high) = ([0; PIECE], [0; PIECE]);
                    for (index, unit) in piece.iter().enumerate() {
                        [low[index], high[index]] = unit.to_le_bytes();
                    }
                    state.write(&low[..piece.len()]);
                    if piece.iter().any(|&unit| unit > 255) {
                        state.write(&high[..piece.len()]);
                    }
                }
            }
        }
    }
}

/// Lone surrogates print as U+FFFD.
impl fmt::Display for Units<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Units::Latin1(all) = self {
            return budget::pieces(all.len()).map(|part| &all[part]).try_for_each(|bytes| {
                match str::from_utf8(bytes) {
                    Ok(text) if text.is_ascii() => out.write_str(text),
                    _ => bytes.iter().try_for_each(|&byte| out.write_char(byte.into())),
                }
            });
        }
        let units = budget::pieces(self.len()).flat_map(|part| self.slice(part).iter());
        char::decode_utf16(units)
            .try_for_each(|decoded| out.write_char(decoded.unwrap_or(char::REPLACEMENT_CHARACTER)))
    }
}

impl fmt::Debug for Units<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_string().fmt(out)
    }
}
