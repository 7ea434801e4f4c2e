//! One unit of lookahead, which lets the matcher skip a path that is sure to fail.

use super::char_set::CharSet;
use crate::text::Unit;
use std::ops::BitOr;

/// The key of every unit above 255.
const WIDE: usize = 256;
/// The key of the end of the subject.
const END: usize = 257;

/// A bit for each Latin-1 unit, one for all other units, and one for the end of the subject.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Guard([u64; 5]);

impl Guard {
    pub const NONE: Guard = Guard([0; 5]);
    pub const ALL: Guard = Guard([u64::MAX, u64::MAX, u64::MAX, u64::MAX, 0b11]);
    pub const AT_END: Guard = Guard::NONE.with(END);

    const fn with(mut self, key: usize) -> Guard {
        self.0[key / 64] |= 1 << (key % 64);
        self
    }

    pub fn of_char(code_point: u32) -> Guard {
        Guard::NONE.with(WIDE.min(code_point as usize))
    }

    pub fn of_set(set: &CharSet) -> Guard {
        let mut guard = Guard::NONE;
        for &(first, last) in set.spans() {
            let (first, last) = (WIDE.min(first as usize), WIDE.min(last as usize));
            for word in first / 64..=last / 64 {
                let (low, high) = (first.max(word * 64) % 64, last.min(word * 64 + 63) % 64);
                guard.0[word] |= (u64::MAX << low) & (u64::MAX >> (63 - high));
            }
            if last == WIDE {
                break;
            }
        }
        guard
    }

    #[inline(always)]
    fn has(&self, key: usize) -> bool {
        self.0[key / 64] >> (key % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn admits_unit<U: Unit>(&self, unit: U) -> bool {
        self.has(WIDE.min(unit.code().into()))
    }

    #[inline(always)]
    pub fn admits<U: Unit>(&self, subject: &[U], at: usize) -> bool {
        subject.get(at).map_or(self.has(END), |&unit| self.admits_unit(unit))
    }

    pub fn admits_wide(&self) -> bool {
        self.has(WIDE)
    }

    pub fn shares_latin1_with(&self, other: &Guard) -> bool {
        (0..4).any(|word| self.0[word] & other.0[word] != 0)
    }

    /// The Latin-1 units whose bit is `wanted`, if there are at most three.
    pub fn few_bytes(&self, wanted: bool) -> Option<FewBytes> {
        let mut few = FewBytes { bytes: [0; 3], count: 0 };
        for (word, &bits) in self.0[..4].iter().enumerate() {
            let mut bits = if wanted { bits } else { !bits };
            while bits != 0 {
                *few.bytes.get_mut(usize::from(few.count))? =
                    (word * 64) as u8 + bits.trailing_zeros() as u8;
                few.count += 1;
                bits &= bits - 1;
            }
        }
        Some(few)
    }
}

impl BitOr for Guard {
    type Output = Guard;

    fn bitor(self, other: Guard) -> Guard {
        Guard(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

/// Few enough bytes for a vectorised search.
#[derive(Clone, Copy)]
pub struct FewBytes {
    bytes: [u8; 3],
    count: u8,
}

impl FewBytes {
    /// The index of the first of them in `text`, or its length.
    #[inline]
    pub fn find(self, text: &[u8]) -> usize {
        let [a, b, c] = self.bytes;
        let found = match self.count {
            0 => None,
            1 => memchr::memchr(a, text),
            2 => memchr::memchr2(a, b, text),
            _ => memchr::memchr3(a, b, c, text),
        };
        found.unwrap_or(text.len())
    }
}
