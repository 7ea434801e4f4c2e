//! Sets of code points.

use crate::budget;
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

pub const MAX_CODE_POINT: u32 = 0x10FFFF;

/// The first and last code point of a run.
pub type Span = (u32, u32);

/// Spans in ascending order, with a gap between each two.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CharSet(SmallVec<[Span; 4]>);

impl Hash for CharSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let pack = |&(first, last): &Span| u64::from(first) << 32 | u64::from(last);
        self.0.chunks(2).for_each(|pair| {
            state.write_u128(pair.iter().fold(0, |sum, span| sum << 64 | u128::from(pack(span))))
        });
    }
}

impl CharSet {
    pub fn single(code_point: u32) -> Self {
        CharSet::from_sorted(&[(code_point, code_point)])
    }

    pub fn from_sorted(spans: &[Span]) -> Self {
        CharSet(SmallVec::from_slice(spans))
    }

    pub fn all() -> Self {
        CharSet::from_sorted(&[(0, MAX_CODE_POINT)])
    }

    pub fn digits() -> Self {
        CharSet::from_sorted(&[(0x30, 0x39)])
    }

    pub fn word() -> Self {
        CharSet::from_sorted(&[(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)])
    }

    pub fn line_terminators() -> Self {
        CharSet::from_sorted(&[(0xA, 0xA), (0xD, 0xD), (0x2028, 0x2029)])
    }

    pub fn white_space() -> Self {
        CharSet::from_sorted(&[
            (0x9, 0xD),
            (0x20, 0x20),
            (0xA0, 0xA0),
            (0x1680, 0x1680),
            (0x2000, 0x200A),
            (0x2028, 0x2029),
            (0x202F, 0x202F),
            (0x205F, 0x205F),
            (0x3000, 0x3000),
            (0xFEFF, 0xFEFF),
        ])
    }

    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    pub fn members(&self) -> impl Iterator<Item = u32> + '_ {
        self.0.iter().flat_map(|&(first, last)| first..=last)
    }

    /// The members, if there are one or two. One member is given twice.
    pub fn as_pair(&self) -> Option<(u32, u32)> {
        let mut members = self.members();
        let first = members.next()?;
        let second = members.next().unwrap_or(first);
        members.next().is_none().then_some((first, second))
    }

    pub fn overlaps(&self, (first, last): Span) -> bool {
        let index = self.0.partition_point(|span| span.1 < first);
        self.0.get(index).is_some_and(|span| span.0 <= last)
    }

    pub fn complement(&self) -> Self {
        let mut gaps = SmallVec::with_capacity(self.0.len() + 1);
        let mut next = 0;
        for &(first, last) in &self.0 {
            if first > next {
                gaps.push((next, first - 1));
            }
            next = last + 1;
        }
        if next <= MAX_CODE_POINT {
            gaps.push((next, MAX_CODE_POINT));
        }
        CharSet(gaps)
    }

    pub fn difference(&self, other: &CharSet) -> Self {
        self.complement()
            .0
            .into_iter()
            .chain(other.0.iter().copied())
            .collect::<Self>()
            .complement()
    }

    pub fn intersection(&self, other: &CharSet) -> Self {
        self.difference(&other.complement())
    }
}

/// The spans may overlap and come in any order.
impl FromIterator<Span> for CharSet {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Self {
        let mut spans: SmallVec<[Span; 4]> = budget::paced(spans).collect();
        // The input is mostly sorted runs, which a stable sort merges in linear time.
        if !spans.is_sorted() && budget::sort_by_key(&mut spans, |&span| span).is_err() {
            return CharSet::default();
        }
        spans.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        CharSet(spans)
    }
}
