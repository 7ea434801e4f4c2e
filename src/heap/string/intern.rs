//! The weak table of interned strings, which makes property keys comparable by address.

use super::Str;
use crate::budget::{self, LONG, PIECE};
use crate::heap::Ctx;
use crate::text::Units;
use hashbrown::HashTable;
use std::hash::BuildHasher;

/// Spreads a string's 24 stored bits over the 64 that the table reads.
#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[inline(always)]
fn is_cut_short(len: usize) -> bool {
    len > PIECE && budget::is_exhausted()
}

/// Zero, which stands for no hash, if the pass gave up.
#[inline]
fn hash_units(cx: Ctx<'_>, units: Units<'_>) -> u32 {
    let hash = ((cx.hasher.hash_one(units) >> 40) as u32).max(1);
    if is_cut_short(units.len()) { 0 } else { hash }
}

impl<'gc> Str<'gc> {
    #[inline]
    pub fn hash(self, cx: Ctx<'gc>) -> u64 {
        let units = self.units(cx);
        if self.stored_hash() == 0 {
            self.store_hash(hash_units(cx, units));
        }
        spread(self.stored_hash())
    }

    pub(in crate::heap) fn interned_hash(&self) -> u64 {
        spread(self.stored_hash())
    }

    pub fn interned(cx: Ctx<'gc>, units: Units<'_>) -> Self {
        let hash = hash_units(cx, units);
        Self::find_interned(cx, hash, units)
            .unwrap_or_else(|| Str::new(cx, units).register(cx, hash))
    }

    #[inline]
    pub fn intern(self, cx: Ctx<'gc>) -> Self {
        if self.is_interned() {
            return self;
        }
        if cx.tracker.v8_slices(self.len()) {
            // V8 copies a slice to intern it, which lets go of its parent.
            return Self::interned(cx, self.units(cx));
        }
        self.hash(cx);
        let (hash, units) = (self.stored_hash(), self.units(cx));
        Self::find_interned(cx, hash, units).unwrap_or_else(|| self.register(cx, hash))
    }

    #[inline]
    fn find_interned(cx: Ctx<'gc>, hash: u32, units: Units<'_>) -> Option<Self> {
        let same = |known: &Self| known.stored_hash() == hash && known.units(cx) == units;
        cx.interned.borrow().find(spread(hash), same).copied()
    }

    fn register(self, cx: Ctx<'gc>, hash: u32) -> Self {
        // The search may have missed it, and a copy that gave up is the empty string.
        if is_cut_short(self.len()) || self.is_interned() {
            return Str::empty(cx);
        }
        self.store_hash(hash);
        self.mark_interned();
        let mut table = cx.interned.borrow_mut();
        table.insert_unique(spread(hash), self, Str::interned_hash);
        cx.interned_charge.set(&cx.meter, table.allocation_size());
        self
    }
}

impl Ctx<'_> {
    /// Whether the table is too long to grow in passing, and may have to before the next poll.
    pub fn interned_is_overdue(self) -> bool {
        let table = self.interned.borrow();
        table.len() > LONG / 4 && table.capacity() - table.len() < PIECE / 4
    }

    /// It changes nothing until it is done, so it can give up.
    pub fn grow_interned(self) {
        let mut larger = HashTable::with_capacity(self.interned.borrow().len() * 3 / 2);
        for &string in self.interned.borrow().iter() {
            let Ok(()) = budget::step() else { return };
            larger.insert_unique(string.interned_hash(), string, Str::interned_hash);
        }
        self.interned_charge.set(&self.meter, larger.allocation_size());
        self.interned.replace(larger);
    }
}
