//! Questions about the subject at a position, none of which changes the machine.

use crate::budget;
use crate::regexp::program::Class;
use crate::regexp::tree::Assertion;
use crate::regexp::unicode::{Folding, is_lead, is_trail, join_surrogates};
use crate::text::Unit;
use std::ops::Range;

/// Whether `at` lies between the halves of a surrogate pair.
#[inline(always)]
pub fn splits_pair<U: Unit>(subject: &[U], at: usize) -> bool {
    subject.get(at).is_some_and(|&unit| is_trail(unit.into()))
        && at > 0
        && is_lead(subject[at - 1].into())
}

/// The character that starts at `at`, and where it ends.
#[inline(always)]
fn char_after<U: Unit>(subject: &[U], at: usize, reads_pairs: bool) -> Option<(u32, usize)> {
    let first = (*subject.get(at)?).into();
    if reads_pairs && is_lead(first) && splits_pair(subject, at + 1) {
        return Some((join_surrogates(first, subject[at + 1].into()), at + 2));
    }
    Some((first, at + 1))
}

/// The end of the member of `class` that starts at `at`.
#[inline(always)]
pub fn member_after<U: Unit>(class: &Class, subject: &[U], at: usize) -> Option<usize> {
    let (character, end) = char_after(subject, at, class.reads_pairs::<U>())?;
    class.contains(character).then_some(end)
}

/// The start of the member of `class` that ends at `at`.
#[inline]
pub fn member_before<U: Unit>(class: &Class, subject: &[U], at: usize) -> Option<usize> {
    let last = at.checked_sub(1)?;
    let start = last - usize::from(class.reads_pairs::<U>() && splits_pair(subject, last));
    member_after(class, subject, start).map(|_| start)
}

/// Passes over at most `max` members, and returns where they end and how many there are.
#[inline(always)]
pub fn members_after<U: Unit>(class: &Class, subject: &[U], at: usize, max: u32) -> (usize, u32) {
    if !class.reads_pairs::<U>() {
        let rest = &subject[at..];
        let count = class.count_units(&rest[..rest.len().min(max as usize)]);
        return (at + count, count as u32);
    }
    let (mut end, mut count) = (at, 0);
    while count < max
        && let Some(next) = member_after(class, subject, end)
        && budget::pace(count as usize).is_ok()
    {
        (end, count) = (next, count + 1);
    }
    (end, count)
}

#[inline(always)]
pub fn holds<U: Unit>(assertion: Assertion, subject: &[U], at: usize) -> bool {
    let before = || subject.get(at.wrapping_sub(1)).map(|unit| unit.code());
    let after = || subject.get(at).map(|unit| unit.code());
    let ends_line = |unit| matches!(unit, 0xA | 0xD | 0x2028 | 0x2029);
    match assertion {
        Assertion::Start => at == 0,
        Assertion::End => at == subject.len(),
        Assertion::LineStart => before().is_none_or(ends_line),
        Assertion::LineEnd => after().is_none_or(ends_line),
        Assertion::Boundary { is_negative, is_folded } => {
            let is_word = |unit| match u8::try_from(unit) {
                Ok(byte) => byte.is_ascii_alphanumeric() || byte == b'_',
                Err(_) => is_folded && Folding::Unicode.canonical(u32::from(unit)) < 0x80,
            };
            (before().is_some_and(is_word) == after().is_some_and(is_word)) == is_negative
        }
    }
}

/// How many units from `start` repeat those of `captured`. Folding never changes a length.
pub fn repeated_units<U: Unit>(
    subject: &[U],
    captured: Range<usize>,
    start: usize,
    folding: Option<Folding>,
) -> usize {
    let (original, candidate) = (&subject[captured], &subject[start..]);
    let Some(folding) = folding else {
        return budget::scan(original.len().min(candidate.len()), |part| {
            original[part.clone()].iter().zip(&candidate[part]).take_while(|(a, b)| a == b).count()
        });
    };
    let (reads_pairs, mut at) = (folding == Folding::Unicode, 0);
    while let Some((a, end)) = char_after(original, at, reads_pairs)
        && let Some((b, _)) = char_after(candidate, at, reads_pairs)
        && (a == b || folding.canonical(a) == folding.canonical(b))
        && budget::pace(at | 1).is_ok()
    {
        at = end;
    }
    at
}
