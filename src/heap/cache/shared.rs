//! The cache that all instructions share, for those that see many shapes or many keys.

use super::*;
use std::cell::OnceCell;

pub(super) const LINES: usize = 2048;
/// The lines are made after this many misses, so that a small script does not pay for them.
const MISSES_BEFORE_USE: u32 = 200;

/// What an entry is for. It is added to the key's address, whose low bits are otherwise zero.
#[derive(Clone, Copy)]
pub enum Purpose {
    Load,
    Store,
    /// Adding a field of a class, whatever the prototypes have.
    Define,
    /// A load that costs fuel, and so must not be found by a handler that spends none.
    DistantLoad,
}

impl Purpose {
    const MASK: u64 = 3;

    #[inline(always)]
    pub fn of(self, key: PropertyKey<'_>) -> u64 {
        key.bits() | self as u64
    }
}

#[derive(Default)]
struct Line<'gc> {
    cache: Cache<'gc>,
    key: Cell<u64>,
}

#[derive(Default)]
pub(super) struct SharedCache<'gc> {
    lines: OnceCell<Box<[Line<'gc>; LINES]>>,
    misses: Cell<u32>,
}

#[inline(always)]
fn line_of(shape: Shape<'_>, key: u64) -> usize {
    let mixed = (shape.address() as u32 ^ (key as u32).rotate_left(7)).wrapping_mul(0x9E37_79B1);
    (mixed >> (32 - LINES.ilog2())) as usize
}

impl<'gc> SharedCache<'gc> {
    pub(super) fn clear_line(&self, line: usize) {
        self.lines.get().inspect(|lines| lines[line].cache.set(CacheEntry::EMPTY));
    }

    pub(super) fn bytes(&self) -> usize {
        self.lines.get().map_or(0, |lines| size_of_val(&**lines))
    }

    pub(super) fn prune(&self, is_dead: impl Fn(Value<'gc>) -> bool + Copy) {
        let lines = self.lines.get().into_iter().flat_map(|lines| lines.iter());
        for line in lines.filter(|line| line.cache.shape.get().is_some()) {
            // A line in use had a live key at the last collection, or was filled since.
            if is_dead(unsafe { Value::from_bits(line.key.get() & !Purpose::MASK) }) {
                line.cache.set(CacheEntry::EMPTY);
            }
            line.cache.clear_if_dead(is_dead);
        }
    }
}

impl<'gc> Caches<'gc> {
    /// `key` is from [`Purpose::of`]. The bits of any value will do for a load, since only an
    /// interned string or a symbol is ever here under its own.
    #[inline(always)]
    pub fn find_shared(&self, shape: Shape<'gc>, key: u64) -> Option<&Cache<'gc>> {
        let line = &self.shared.lines.get()?[line_of(shape, key)];
        (line.cache.holds(shape) && line.key.get() == key).then_some(&line.cache)
    }

    pub fn fill_shared(&self, key: PropertyKey<'gc>, purpose: Purpose, entry: CacheEntry<'gc>) {
        let SharedCache { lines, misses } = &self.shared;
        let Some(shape) = entry.shape.filter(|_| entry.is_worth_keeping()) else { return };
        if lines.get().is_none() && misses.replace(misses.get() + 1) < MISSES_BEFORE_USE {
            return;
        }
        let lines = lines.get_or_init(|| {
            let lines: Vec<_> = std::iter::repeat_with(Line::default).take(LINES).collect();
            lines.try_into().ok().expect("as many lines as were asked for")
        });
        let line = line_of(shape, purpose.of(key));
        lines[line].cache.set(entry);
        lines[line].key.set(purpose.of(key));
        entry.prototypes().for_each(|prototype| self.watchers.add_line(prototype, line));
    }
}
