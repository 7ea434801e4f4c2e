//! Finding one text in another, in linear time and constant memory.

use super::{Unit, Units, with_units};
use crate::budget;
use memchr::memmem;
use std::hash::BuildHasher;

/// A needle up to this long is compared wherever its first unit is found.
const SHORT_NEEDLE: usize = 16;
/// In less text than this, a plain loop beats setting up a vectorised search.
const SHORT_TEXT: usize = 16;

impl Units<'_> {
    /// Where `needle` first starts.
    #[inline]
    pub fn find(self, needle: Units<'_>) -> Option<usize> {
        match (self, needle) {
            _ if self.len() > budget::LONG => search_by_pieces(self, needle, false),
            (Units::Latin1(text), Units::Latin1(&[byte])) if text.len() >= SHORT_TEXT => {
                memchr::memchr(byte, text)
            }
            (Units::Latin1(text), Units::Latin1(&[byte])) => text.iter().position(|&it| it == byte),
            (Units::Latin1(text), Units::Latin1(needle @ [_, ..]))
                if text.len() < 4 * SHORT_TEXT =>
            {
                text.windows(needle.len())
                    .position(|window| window[0] == needle[0] && window == needle)
            }
            (Units::Latin1(text), Units::Latin1(needle)) => memmem::find(text, needle),
            _ => search(self, needle, false),
        }
    }

    /// Where `needle` last starts.
    pub fn rfind(self, needle: Units<'_>) -> Option<usize> {
        match (self, needle) {
            _ if needle.len() > self.len() => None,
            _ if self.len().max(needle.len()) > budget::LONG => {
                search_by_pieces(self, needle, true)
            }
            (Units::Latin1(text), Units::Latin1(&[byte])) => memchr::memrchr(byte, text),
            (Units::Latin1(text), Units::Latin1(needle)) => memmem::rfind(text, needle),
            _ => search(self, needle, true),
        }
    }
}

#[cold]
fn search_by_pieces(text: Units<'_>, needle: Units<'_>, backward: bool) -> Option<usize> {
    let starts = text.len().checked_sub(needle.len())? + 1;
    if needle.len() > budget::LONG - budget::PIECE {
        return search_by_hash(text, needle, backward);
    }
    budget::pieces(starts).find_map(|part| {
        let part = if backward { starts - part.end..starts - part.start } else { part };
        let window = text.slice(part.start..part.end - 1 + needle.len());
        Some(part.start + if backward { window.rfind(needle) } else { window.find(needle) }?)
    })
}

fn search(text: Units<'_>, needle: Units<'_>, backward: bool) -> Option<usize> {
    let last = text.len().checked_sub(needle.len())?;
    let Some(first) = needle.get(0) else { return Some(if backward { last } else { 0 }) };
    let matches = |at: usize| text.slice(at..at + needle.len()) == needle;
    if needle.len() > SHORT_NEEDLE {
        return search_by_hash(text, needle, backward);
    }
    if backward {
        return (0..=last).rfind(|&at| text.get(at) == Some(first) && matches(at));
    }
    let mut at = 0;
    loop {
        at += with_units!(text, |all| position(&all[at..=last], first))?;
        if matches(at) {
            return Some(at);
        }
        at += 1;
    }
}

fn position<U: Unit>(text: &[U], wanted: u16) -> Option<usize> {
    // A block is tested without branches, so that it compiles to vector code.
    let misses = |block: &&[U; 16]| !block.iter().fold(false, |hit, u| hit | (u.code() == wanted));
    let skipped = text.as_chunks().0.iter().take_while(misses).count() * 16;
    Some(skipped + text[skipped..].iter().position(|unit| unit.code() == wanted)?)
}

/// Rabin-Karp. The base is random, so that no script can arrange collisions.
fn search_by_hash(text: Units<'_>, needle: Units<'_>, backward: bool) -> Option<usize> {
    const PRIME: u64 = (1 << 61) - 1;
    let times = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        ((product >> 61) as u64 + (product as u64 & PRIME)) % PRIME
    };
    let read = |units: Units<'_>, step: usize| {
        u64::from(units.get(if backward { units.len() - 1 - step } else { step }).unwrap_or(0))
    };
    let base = foldhash::quality::RandomState::default().hash_one(0) % PRIME;
    let (len, last) = (needle.len(), text.len() - needle.len());
    let (mut wanted, mut window, mut power) = (0, 0, 1);
    for step in 0..len {
        budget::pace(step).ok()?;
        wanted = (times(wanted, base) + read(needle, step)) % PRIME;
        window = (times(window, base) + read(text, step)) % PRIME;
        power = times(power, base);
    }
    for step in 0..=last {
        budget::pace(step).ok()?;
        let at = if backward { last - step } else { step };
        if window == wanted && text.slice(at..at + len) == needle {
            return Some(at);
        }
        if step < last {
            let dropped = PRIME - times(power, read(text, step));
            window = (times(window, base) + read(text, step + len) + dropped) % PRIME;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_search_agrees_with_comparing_at_every_position() {
        let text: Vec<u16> =
            (0..400u32).map(|i| 0x100 + (i % 60).count_ones() as u16 % 2).collect();
        for (start, len) in [(0, 0), (3, 1), (70, 5), (65, 16), (130, 17), (350, 50), (0, 400)] {
            let mut needle = text[start..start + len].to_vec();
            for _ in 0..2 {
                let mut hits = (0..=text.len() - len).filter(|&at| text[at..].starts_with(&needle));
                assert_eq!(Units::Wide(&text).find(Units::Wide(&needle)), hits.clone().next());
                assert_eq!(Units::Wide(&text).rfind(Units::Wide(&needle)), hits.next_back());
                needle.iter_mut().skip(len / 2).for_each(|unit| *unit ^= 1);
            }
        }
    }
}
