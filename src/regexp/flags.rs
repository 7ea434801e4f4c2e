//! The letters after a pattern.

use super::PatternError;
use crate::text::Units;
use std::fmt::{self, Write};

/// A set of flags. It prints in the order of the `flags` property.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u8);

/// The letter of each bit, from the lowest.
const LETTERS: &[u8; 8] = b"dgimsuvy";

macro_rules! accessors {
    ($($name:ident: $bit:literal),*) => {$(
        #[inline]
        pub fn $name(self) -> bool {
            self.0 & (1 << $bit) != 0
        }
    )*};
}

impl Flags {
    pub fn parse(letters: Units<'_>) -> Result<Flags, PatternError> {
        let flags = letters.iter().try_fold(Flags(0), Flags::with_new);
        flags.filter(|flags| !(flags.unicode() && flags.unicode_sets())).ok_or(PatternError::Flags)
    }

    accessors!(
        has_indices: 0, global: 1, ignore_case: 2, multiline: 3,
        dot_all: 4, unicode: 5, unicode_sets: 6, sticky: 7
    );

    /// Whether the pattern and the subject are read as code points: `u` or `v`.
    #[inline]
    pub fn either_unicode(self) -> bool {
        self.unicode() || self.unicode_sets()
    }

    /// Adds a letter, unless it is unknown or already there.
    pub(super) fn with_new(self, letter: u16) -> Option<Flags> {
        let bit = 1 << LETTERS.iter().position(|&known| u16::from(known) == letter)?;
        (self.0 & bit == 0).then_some(Flags(self.0 | bit))
    }

    /// Applies a group's modifiers: those `named` are off, unless they are also `added`.
    pub(super) fn modified(self, named: Flags, added: Flags) -> Flags {
        Flags(self.0 & !named.0 | added.0)
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut set = (0..LETTERS.len()).filter(|bit| self.0 & (1 << bit) != 0);
        set.try_for_each(|bit| out.write_char(char::from(LETTERS[bit])))
    }
}
