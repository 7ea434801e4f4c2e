//! Which characters the `i` flag treats as one.
//!
//! The compiler widens each set to all the cases of its members, so only a backreference folds
//! characters while matching.

use crate::regexp::char_set::{CharSet, Span};
use icu_casemap::CaseMapper;
use icu_properties::CodePointSetData;
use icu_properties::props::ChangesWhenCasemapped;
use smallvec::SmallVec;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folding {
    /// Without `u` or `v`: characters with the same upper case, where that is one unit.
    Legacy,
    /// Unicode's simple case folding.
    Unicode,
}

const LONG_S: u32 = 0x17F;
const KELVIN_SIGN: u32 = 0x212A;

impl Folding {
    /// The member that stands for all the cases of a character.
    pub fn canonical(self, code_point: u32) -> u32 {
        let Some(character) = char::from_u32(code_point) else { return code_point };
        match self {
            Folding::Unicode => CaseMapper::new().simple_fold(character).into(),
            Folding::Legacy if code_point > 0xFFFF => code_point,
            Folding::Legacy => {
                let mut upper = character.to_uppercase();
                match (upper.next(), upper.next()) {
                    (Some(upper), None) if upper.is_ascii() == character.is_ascii() => upper.into(),
                    _ => code_point,
                }
            }
        }
    }

    /// The set with every case of its members, and the number of spans that took.
    pub fn close(self, set: &CharSet) -> (CharSet, usize) {
        let mut spans = SmallVec::<[Span; 8]>::from_slice(set.spans());
        let mut work = spans.len();
        for &(first, last) in set.spans() {
            if last < 0x80 {
                self.add_ascii_cases((first, last), &mut spans);
                continue;
            }
            let pairs = self.pairs();
            let pairs = &pairs[pairs.partition_point(|pair| pair.0 < first)..];
            let pairs = &pairs[..pairs.partition_point(|pair| pair.0 <= last)];
            let outside = pairs.iter().filter(|pair| !(first..=last).contains(&pair.1));
            spans.extend(outside.map(|pair| (pair.1, pair.1)));
            work += pairs.len();
        }
        (spans.into_iter().collect(), work)
    }

    /// Spares the common pattern the making of the table.
    fn add_ascii_cases(self, (first, last): Span, spans: &mut SmallVec<[Span; 8]>) {
        for letter_a in [u32::from(b'A'), u32::from(b'a')] {
            let (first, last) = (first.max(letter_a), last.min(letter_a + 25));
            if first > last {
                continue;
            }
            spans.push((first ^ 0x20, last ^ 0x20));
            for (letter, other) in [(b's', LONG_S), (b'k', KELVIN_SIGN)] {
                let is_included = (first | 0x20..=last | 0x20).contains(&letter.into());
                if is_included && self == Folding::Unicode {
                    spans.push((other, other));
                }
            }
        }
    }

    /// Every ordered pair of different characters that are cases of each other, sorted.
    fn pairs(self) -> &'static [(u32, u32)] {
        static LEGACY: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| Folding::Legacy.list_pairs());
        static UNICODE: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| Folding::Unicode.list_pairs());
        match self {
            Folding::Legacy => &LEGACY,
            Folding::Unicode => &UNICODE,
        }
    }

    fn list_pairs(self) -> Vec<(u32, u32)> {
        let cased = CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges().flatten();
        let mut keyed: Vec<_> = cased.map(|member| (self.canonical(member), member)).collect();
        keyed.sort_unstable();
        let mut pairs = Vec::new();
        for cases in keyed.chunk_by(|a, b| a.0 == b.0) {
            for a in cases {
                pairs.extend(cases.iter().filter(|&b| b != a).map(|b| (a.1, b.1)));
            }
        }
        pairs.sort_unstable();
        pairs
    }
}
