//! The root locale's order of Latin, Greek and Cyrillic text, from a table of ranks that ICU4X fills.
//! It is several times quicker than ICU4X's comparison, and declines whatever needs more than a table.

use crate::text::Units;
use icu_collator::CollatorBorrowed;
use icu_collator::options::{CollatorOptions, Strength};
use std::cmp::Ordering;
use std::ops::Range;
use std::sync::LazyLock;

const SCRIPTS: [Range<u16>; 2] = [0x20..0x180, 0x370..0x460];
/// Their weight depends on the letter before them.
const MIDDLE_DOTS: [u16; 2] = [0xb7, 0x387];
/// It sorts after every other character.
const GREATEST: u16 = 0xffff;

/// A character's place by its base letter, by its accents too, and by its case as well.
#[derive(Clone, Copy, Default)]
struct Rank {
    /// Zero for a character that the table leaves out.
    letter: u16,
    accent: u16,
    case: u16,
    /// Whether it sorts as several letters, as `ß` does. `letter` is then the first.
    expands: bool,
}

static RANKS: LazyLock<Vec<Rank>> = LazyLock::new(|| {
    let [by_letter, by_accent, by_case] =
        [Strength::Primary, Strength::Secondary, Strength::Tertiary].map(|strength| {
            let mut options = CollatorOptions::default();
            options.strength = Some(strength);
            CollatorBorrowed::new_root(options)
        });
    let has_weight = |unit: &u16| by_letter.compare_utf16(&[*unit], &[]).is_ne();
    let mut units: Vec<u16> = SCRIPTS.into_iter().flatten().filter(has_weight).collect();
    units.retain(|unit| !MIDDLE_DOTS.contains(unit));
    units.sort_unstable_by(|&a, &b| by_case.compare_utf16(&[a], &[b]));

    let mut ranks = vec![Rank::default(); SCRIPTS[1].end.into()];
    let (mut rank, mut base, mut previous) = (Rank::default(), 0, 0);
    for unit in units {
        if rank.letter == 0 || by_letter.compare_utf16(&[unit], &[base, GREATEST]).is_gt() {
            (rank.letter, base) = (rank.letter + 1, unit);
        }
        rank.expands = by_letter.compare_utf16(&[unit], &[base]).is_ne();
        rank.accent += u16::from(by_accent.compare_utf16(&[unit], &[previous]).is_ne());
        rank.case += u16::from(by_case.compare_utf16(&[unit], &[previous]).is_ne());
        (ranks[usize::from(unit)], previous) = (rank, unit);
    }
    ranks
});

/// How two texts differ.
#[derive(Clone, Copy)]
pub struct Difference {
    pub in_letters: Ordering,
    /// In accents, or else in case. It counts only if the letters are the same.
    pub in_variants: Ordering,
}

#[inline(always)]
pub fn difference(a: Units<'_>, b: Units<'_>) -> Option<Difference> {
    match (a, b) {
        (Units::Latin1(a), Units::Latin1(b)) => {
            // A shared start decides nothing. Measuring it in one step spares a mispredicted branch.
            let word = |text: &[u8]| text.first_chunk().map(|&bytes| u64::from_le_bytes(bytes));
            let shared =
                word(a).zip(word(b)).map_or(0, |(a, b)| (a ^ b).trailing_zeros() as usize / 8);
            by_table(&a[shared..], &b[shared..])
        }
        (Units::Latin1(a), Units::Wide(b)) => by_table(a, b),
        (Units::Wide(a), Units::Latin1(b)) => by_table(a, b),
        (Units::Wide(a), Units::Wide(b)) => by_table(a, b),
    }
}

#[inline(always)]
fn by_table<A: Copy + Into<u16>, B: Copy + Into<u16>>(a: &[A], b: &[B]) -> Option<Difference> {
    let ranks = RANKS.as_slice();
    let rank = |unit: u16| ranks.get(usize::from(unit)).filter(|rank| rank.letter != 0);
    // Anything else may be a combining mark, which can make another letter of the one before it.
    let starts_letter = |index: usize| {
        let units = [a.get(index).map(|&it| it.into()), b.get(index).map(|&it| it.into())];
        units.into_iter().flatten().all(|unit| rank(unit).is_some())
    };
    let (mut accents, mut cases) = (Ordering::Equal, Ordering::Equal);
    for (index, (&first, &second)) in a.iter().zip(b).enumerate() {
        let (x, y) = (rank(first.into())?, rank(second.into())?);
        if x.letter != y.letter {
            let (in_letters, in_variants) = (x.letter.cmp(&y.letter), Ordering::Equal);
            let is_latin1 = size_of::<(A, B)>() == 2;
            return (is_latin1 || starts_letter(index + 1))
                .then_some(Difference { in_letters, in_variants });
        }
        if (x.expands | y.expands) && x.case != y.case {
            return None;
        }
        accents = accents.then(x.accent.cmp(&y.accent));
        cases = cases.then(x.case.cmp(&y.case));
    }
    let (in_letters, in_variants) = (a.len().cmp(&b.len()), accents.then(cases));
    starts_letter(a.len().min(b.len())).then_some(Difference { in_letters, in_variants })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::heap::split_mix;

    #[test]
    fn the_table_agrees_with_the_collator() {
        let root = CollatorBorrowed::new_root(CollatorOptions::default());
        let mut alike: Vec<u16> = SCRIPTS.into_iter().flatten().collect();
        alike.sort_by(|&a, &b| root.compare_utf16(&[a], &[b]));
        let others = [0x301, 0x306, 0xb7, 0x6c, 0x73, 0x438];
        let (mut state, mut answered) = (0, 0);
        let mut below = |limit: usize| split_mix(&mut state) as usize % limit;
        for _ in 0..200_000 {
            // Neighbours in the order, so that the two texts are often nearly the same.
            let places = [(); 4].map(|()| below(alike.len() - 5));
            let [a, b] = [(); 2].map(|()| {
                let length = 2 + below(3);
                let unit = |&place: &usize| match below(16) {
                    0 => others[below(others.len())],
                    drawn => alike[place + drawn.saturating_sub(10)],
                };
                places[..length].iter().map(unit).collect::<Vec<_>>()
            });
            if let Some(found) = by_table(&a, &b) {
                let order = found.in_letters.then(found.in_variants);
                assert_eq!(order, root.compare_utf16(&a, &b), "{a:x?} {b:x?}");
                answered += 1;
            }
        }
        assert!(answered > 100_000, "{answered}");
    }

    #[test]
    fn any_start_that_latin1_texts_share_can_be_skipped() {
        let root = CollatorBorrowed::new_root(CollatorOptions::default());
        for (before, x, y) in
            (0..=255).flat_map(|it| [(it, b'l', 0xb7), (b'l', it, b'A'), (it, b'e', 0xe9)])
        {
            let [a, b] = [x, y].map(|unit| [b'x', before, unit, b'y', b'y', b'y', b'y', b'y']);
            if let Some(found) = difference(Units::Latin1(&a), Units::Latin1(&b)) {
                assert_eq!(
                    found.in_letters.then(found.in_variants),
                    root.compare_latin1(&a, &b),
                    "{a:?}"
                );
            }
        }
    }
}
