//! Owned, growable text.

use super::Units;
use crate::budget;
use std::fmt;
use std::hash::{Hash, Hasher};

/// Owned text, which widens when the first unit above 255 is pushed.
#[derive(Clone)]
pub enum Text {
    Latin1(Vec<u8>),
    Wide(Vec<u16>),
}

impl Text {
    pub const fn new() -> Self {
        Text::Latin1(Vec::new())
    }

    pub fn with_capacity(units: usize) -> Self {
        Text::Latin1(Vec::with_capacity(units))
    }

    #[inline]
    pub fn units(&self) -> Units<'_> {
        match self {
            Text::Latin1(bytes) => Units::Latin1(bytes),
            Text::Wide(wide) => Units::Wide(wide),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.units().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The size of the buffer, spare room included.
    pub fn allocated_bytes(&self) -> usize {
        match self {
            Text::Latin1(bytes) => bytes.capacity(),
            Text::Wide(wide) => wide.capacity() * 2,
        }
    }

    /// Makes room for `capacity` units in all, and widens the text if `wide`.
    pub fn reserve_exact(&mut self, capacity: usize, wide: bool) {
        let more = capacity.saturating_sub(self.len());
        match self {
            Text::Latin1(bytes) if !wide => bytes.reserve_exact(more),
            Text::Wide(units) => units.reserve_exact(more),
            Text::Latin1(_) => _ = self.widen_to(capacity),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, unit: u16) {
        match (&mut *self, u8::try_from(unit)) {
            (Text::Latin1(bytes), Ok(byte)) => bytes.push(byte),
            _ => self.push_wide(unit),
        }
    }

    #[inline(never)]
    fn push_wide(&mut self, unit: u16) {
        self.widen().push(unit);
    }

    pub fn push_code_point(&mut self, code_point: u32) {
        match code_point.checked_sub(0x10000) {
            Some(astral) => {
                self.push(0xD800 + (astral >> 10) as u16);
                self.push(0xDC00 + (astral & 0x3FF) as u16);
            }
            None => self.push(code_point as u16),
        }
    }

    #[inline]
    pub fn push_units(&mut self, units: Units<'_>) {
        match (&mut *self, units) {
            (Text::Latin1(bytes), Units::Latin1(&[only])) => bytes.push(only),
            (Text::Latin1(bytes), Units::Latin1(more)) if more.len() <= budget::PIECE => {
                bytes.extend_from_slice(more)
            }
            _ => self.push_pieces(units),
        }
    }

    fn push_pieces(&mut self, units: Units<'_>) {
        for piece in budget::pieces(units.len()).map(|part| units.slice(part)) {
            match (&mut *self, piece) {
                (Text::Latin1(bytes), Units::Latin1(more)) => bytes.extend_from_slice(more),
                (Text::Wide(wide), Units::Latin1(more)) => {
                    wide.extend(more.iter().map(|&byte| u16::from(byte)));
                }
                (Text::Latin1(bytes), Units::Wide(more)) if piece.fits_latin1() => {
                    bytes.extend(more.iter().map(|&unit| unit as u8));
                }
                (_, Units::Wide(more)) => self.widen().extend_from_slice(more),
            }
        }
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        if text.is_ascii() {
            self.push_units(Units::ascii(text));
        } else {
            text.encode_utf16().for_each(|unit| self.push(unit));
        }
    }

    #[inline]
    fn widen(&mut self) -> &mut Vec<u16> {
        match self {
            Text::Wide(wide) => wide,
            Text::Latin1(bytes) => {
                let capacity = bytes.capacity();
                self.widen_to(capacity)
            }
        }
    }

    #[cold]
    fn widen_to(&mut self, capacity: usize) -> &mut Vec<u16> {
        let mut wide = Text::Wide(Vec::with_capacity(capacity.max(self.len())));
        wide.push_pieces(self.units());
        *self = wide;
        self.widen()
    }
}

impl Default for Text {
    fn default() -> Self {
        Text::new()
    }
}

impl From<&str> for Text {
    fn from(source: &str) -> Self {
        let mut text = Text::with_capacity(source.len());
        text.push_str(source);
        text
    }
}

impl From<Units<'_>> for Text {
    fn from(units: Units<'_>) -> Self {
        let mut text = Text::with_capacity(units.len());
        text.push_units(units);
        text
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.units() == other.units()
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.units().hash(state);
    }
}

impl fmt::Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_str(text);
        Ok(())
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.units(), out)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.units(), out)
    }
}
