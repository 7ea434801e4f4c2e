//! Finds the places where a match could start, without running the program.

use super::guard::{FewBytes, Guard};
use crate::budget;
use crate::text::{Unit, Units};
use memchr::memmem::Finder;

/// Below this many units, a plain loop beats setting up a vectorised search.
pub const SHORT_SCAN: usize = 16;

pub struct Prefilter {
    /// What a match may start with at index 0.
    pub at_start: Guard,
    /// What it may start with elsewhere.
    later: Guard,
    pub is_anchored: bool,
    few_bytes: Option<FewBytes>,
    prefix: Option<Box<Finder<'static>>>,
}

impl Prefilter {
    /// Every match starts with `prefix`.
    pub fn new(at_start: Guard, later: Guard, prefix: &[u16]) -> Self {
        let bytes = prefix.iter().map_while(|&unit| u8::try_from(unit).ok());
        let bytes: smallvec::SmallVec<[u8; 32]> = bytes.take(32).collect();
        let prefix = (bytes.len() > 1).then(|| Box::new(Finder::new(&bytes).into_owned()));
        let (is_anchored, few_bytes) = (later == Guard::NONE, later.few_bytes(true));
        Prefilter { at_start, later, is_anchored, few_bytes, prefix }
    }

    /// The first candidate from `from`, which is not 0 unless `at_start` has refused.
    #[inline(always)]
    pub fn next<U: Unit>(&self, subject: &[U], from: usize) -> Option<usize> {
        let rest = subject.get(from..)?;
        let skipped = budget::scan(
            rest.len(),
            #[inline(always)]
            |part| {
                let (text, len) = (&rest[part.clone()], part.len());
                match (U::units(&rest[part.start..]), &self.prefix, self.few_bytes) {
                    (Units::Latin1(bytes), Some(prefix), _) if len >= 4 * SHORT_SCAN => prefix
                        .find(&bytes[..bytes.len().min(len + prefix.needle().len() - 1)])
                        .unwrap_or(len),
                    (Units::Latin1(bytes), _, Some(few)) if len >= SHORT_SCAN => {
                        few.find(&bytes[..len])
                    }
                    _ => text.iter().position(|&unit| self.later.admits_unit(unit)).unwrap_or(len),
                }
            },
        );
        self.later.admits(rest, skipped).then_some(from + skipped)
    }

    pub fn allocated_bytes(&self) -> usize {
        self.prefix.as_ref().map_or(0, |prefix| size_of::<Finder<'_>>() + prefix.needle().len())
    }
}
