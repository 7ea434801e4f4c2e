//! The keys of a dictionary or of a large shape, and how one is found.

use super::*;
use hashbrown::HashTable;

const VACANT: u32 = u32::MAX;

/// What a table knows of its array indices, so that an array can tell when to be dense again.
#[derive(Clone, Copy, Default)]
pub struct IndexKeys {
    pub count: u32,
    /// Past the highest that it has had.
    pub end: u32,
    /// Whether any has had other than the default attributes.
    pub is_irregular: bool,
}

/// Keys in slot order. A removed key leaves [`PropertyKey::NONE`].
#[derive(Default)]
pub(super) struct KeyTable<'gc> {
    pub entries: Vec<(PropertyKey<'gc>, Attrs)>,
    /// The slot of each array index that was small for the table's size when it was added.
    direct: Vec<u32>,
    /// The slots of all the other keys.
    hashed: HashTable<u32>,
    live: u32,
    pub indices: IndexKeys,
    /// Whether any key has had other than the default attributes.
    pub is_irregular: bool,
    pub charge: Charge,
}

impl<'gc> KeyTable<'gc> {
    pub fn new(cx: Ctx<'gc>, entries: Vec<(PropertyKey<'gc>, Attrs)>) -> Box<Self> {
        let indices = entries.iter().filter(|(key, _)| key.as_index().is_some()).count();
        let hashed = HashTable::with_capacity(entries.capacity() - indices);
        let mut table = Box::new(KeyTable { entries, hashed, ..Self::default() });
        for slot in 0..table.entries.len() {
            if table.entries[slot].0 != PropertyKey::NONE {
                table.register(cx, slot as u32);
            }
        }
        table.recharge(cx);
        table
    }

    pub fn duplicate(&self, cx: Ctx<'gc>) -> Box<Self> {
        let mut entries = Vec::with_capacity(self.entries.len() + 2);
        entries.extend_from_slice(&self.entries);
        let (direct, hashed) = (self.direct.clone(), self.hashed.clone());
        let table = KeyTable { entries, direct, hashed, charge: Charge::default(), ..*self };
        table.recharge(cx);
        Box::new(table)
    }

    #[inline]
    fn register(&mut self, cx: Ctx<'gc>, slot: u32) {
        let (key, attrs) = self.entries[slot as usize];
        self.live += 1;
        self.note_attrs(key, attrs);
        if let Some(index) = key.as_index() {
            self.indices.count += 1;
            self.indices.end = self.indices.end.max(index + 1);
            if (index as usize) < 4 * self.entries.len() + 16 {
                if index as usize >= self.direct.len() {
                    self.direct.resize(index as usize + 1, VACANT);
                }
                self.direct[index as usize] = slot;
                return;
            }
        }
        if self.is_full() {
            self.grow(cx, slot);
        }
        let hash = |&slot: &u32| cx.hash_bits(self.entries[slot as usize].0.bits());
        self.hashed.insert_unique(hash(&slot), slot, hash);
    }

    #[inline]
    fn note_attrs(&mut self, key: PropertyKey<'gc>, attrs: Attrs) {
        if attrs != Attrs::DEFAULT {
            self.is_irregular = true;
            self.indices.is_irregular |= key.as_index().is_some();
        }
    }

    pub fn is_full(&self) -> bool {
        self.hashed.len() == self.hashed.capacity()
    }

    pub fn is_empty(&self) -> bool {
        self.live == 0
    }

    /// Hashes the keys before `end` anew, with more room. Reading them in order is far faster than
    /// the hash table's own way. It changes nothing until it is done, so it can give up.
    #[cold]
    pub fn grow(&mut self, cx: Ctx<'gc>, end: u32) {
        // Room in proportion to all the keys, or a few hashed ones would each cost a whole pass.
        let room = (self.hashed.len() * 3 / 2).max(end as usize / 8) + 1;
        let mut hashed = HashTable::with_capacity(room);
        let hash = |&slot: &u32| cx.hash_bits(self.entries[slot as usize].0.bits());
        for (slot, &(key, _)) in (0..end).zip(&self.entries) {
            let Ok(()) = crate::budget::pace(slot as usize) else { return };
            if key != PropertyKey::NONE && self.direct_slot(key).is_none() {
                hashed.insert_unique(hash(&slot), slot, hash);
            }
        }
        self.hashed = hashed;
        self.recharge(cx);
    }

    #[inline]
    pub fn push(&mut self, cx: Ctx<'gc>, key: PropertyKey<'gc>, attrs: Attrs) {
        self.entries.push((key, attrs));
        self.register(cx, self.entries.len() as u32 - 1);
        self.recharge(cx);
    }

    pub fn set_attrs(&mut self, slot: u32, attrs: Attrs) {
        self.entries[slot as usize].1 = attrs;
        self.note_attrs(self.entries[slot as usize].0, attrs);
    }

    pub fn remove(&mut self, cx: Ctx<'gc>, slot: u32) {
        let key = std::mem::replace(&mut self.entries[slot as usize].0, PropertyKey::NONE);
        self.live -= 1;
        self.indices.count -= u32::from(key.as_index().is_some());
        if self.indices.count == 0 {
            self.indices = IndexKeys::default();
        }
        if let Some(index) = key.as_index().filter(|_| self.direct_slot(key).is_some()) {
            self.direct[index as usize] = VACANT;
        } else if let Ok(entry) = self.hashed.find_entry(cx.hash_bits(key.bits()), |&at| at == slot)
        {
            entry.remove();
        }
    }

    pub fn is_mostly_gaps(&self) -> bool {
        self.entries.len() > 2 * self.live as usize + 8
    }

    #[inline]
    fn recharge(&self, cx: Ctx<'gc>) {
        let lists = self.entries.capacity() * size_of::<(PropertyKey, Attrs)>()
            + self.direct.capacity() * size_of::<u32>();
        self.charge.set(&cx.meter, size_of::<Self>() + lists + self.hashed.allocation_size());
    }

    #[inline(always)]
    fn direct_slot(&self, key: PropertyKey<'gc>) -> Option<u32> {
        self.direct.get(key.as_index()? as usize).copied().filter(|&slot| slot != VACANT)
    }

    #[inline(always)]
    pub fn find(&self, cx: Ctx<'gc>, key: PropertyKey<'gc>) -> Option<Location> {
        let is_key = |&slot: &u32| self.entries[slot as usize].0 == key;
        let slot = match self.direct_slot(key) {
            Some(slot) => slot,
            None => *self.hashed.find(cx.hash_bits(key.bits()), is_key)?,
        };
        Some(Location { slot, attrs: self.entries[slot as usize].1 })
    }
}
