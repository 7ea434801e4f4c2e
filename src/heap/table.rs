//! The ordered hash table behind `Map` and `Set`.
//!
//! Removal leaves a tombstone, and the gaps are closed once they outnumber the entries. Each entry
//! has a serial number, by which an iterator finds its place again after that.

use super::*;
use crate::budget::{self, LONG};
use hashbrown::HashTable;
use std::cell::RefCell;
use std::ops::Range;

#[derive(Clone, Copy)]
struct Entry<'gc> {
    /// The hole in a tombstone.
    key: Value<'gc>,
    /// In a tombstone, a later position before which there are only tombstones.
    value: Value<'gc>,
    serial: u64,
}

#[derive(Clone, Default)]
struct Entries<'gc> {
    list: Vec<Entry<'gc>>,
    /// A position in `list`, and the low half of its key's hash.
    index: HashTable<(u32, u32)>,
    last_serial: u64,
}

#[derive(Default)]
pub struct TableData<'gc> {
    entries: RefCell<Entries<'gc>>,
    charge: Charge,
}

pub type Table<'gc> = Ref<'gc, TableData<'gc>>;

/// A place in a table that survives any change to it. The default is the start.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    /// Where the next entry was when the last one was read.
    pub hint: u32,
    /// The serial number of the last entry read, which is below 2^53.
    pub serial: u64,
}

impl<'gc> TableData<'gc> {
    pub(super) fn listed_entries(&self) -> usize {
        self.entries.borrow().list.len()
    }

    pub(super) fn entry_edges(&self, positions: Range<usize>, visitor: &mut impl Visitor<'gc>) {
        for (entry, position) in self.entries.borrow().list[positions.clone()].iter().zip(positions)
        {
            visitor.field("key", entry.key);
            visitor.edge(Edge::Element(position as u32), entry.value);
        }
    }
}

impl<'gc> Contents<'gc> for TableData<'gc> {
    fn edges<V: Visitor<'gc>>(&self, visitor: &mut V) {
        visitor.list(List::Entries(self));
    }

    fn buffer_bytes(&self) -> usize {
        self.charge.bytes()
    }
}

/// The key in the one form that the table stores, and its hash.
#[inline]
fn normalize<'gc>(cx: Ctx<'gc>, key: Value<'gc>) -> (Value<'gc>, u32) {
    let key = key.as_double().map_or(key, |number| Value::number(number + 0.0));
    let hash = match (key.as_string(), key.as_bigint().and_then(BigInt::long)) {
        (Some(string), _) => string.hash(cx),
        (_, Some(big)) => big.digits().iter().fold(0, |hash, digit| cx.hash_bits(hash ^ digit)),
        _ => cx.hash_bits(key.bits()),
    };
    (key, hash as u32)
}

#[inline(always)]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<'gc> Entries<'gc> {
    #[inline]
    fn find(&self, cx: Ctx<'gc>, key: Value<'gc>, hash: u32) -> Option<usize> {
        let is_key = |&(position, known): &(u32, u32)| {
            known == hash && {
                let other = self.list[position as usize].key;
                other == key || other.strict_equals(cx, key)
            }
        };
        self.index.find(widen(hash), is_key).map(|&(position, _)| position as usize)
    }

    /// The position after a run of tombstones. Each that is passed is made to lead straight there, so
    /// no gap is walked twice.
    fn skip_gap(&mut self, start: usize) -> usize {
        let after = |list: &[Entry], at: usize| {
            Some(list.get(at).filter(|entry| entry.key.is_hole())?.value.as_int()? as usize)
        };
        let (mut at, mut end) = (start, start);
        while let Some(next) = after(&self.list, end) {
            end = next;
        }
        while let Some(next) = after(&self.list, at) {
            self.list[at].value = Value::int(end as i32);
            at = next;
        }
        end
    }

    /// Closes the gaps. It changes nothing until it is done, so it can give up.
    fn compact(&mut self) -> budget::Result {
        let mut list = Vec::with_capacity(self.index.len() + self.index.len() / 2);
        let mut moved_to = Vec::with_capacity(self.list.len());
        for (position, &entry) in self.list.iter().enumerate() {
            budget::pace(position)?;
            moved_to.push(list.len() as u32);
            list.extend(Some(entry).filter(|entry| !entry.key.is_hole()));
        }
        self.reindex(list.capacity(), |position| moved_to[position as usize])?;
        self.list = list;
        Ok(())
    }

    /// Replaces the index by one with this much room. It too can give up.
    fn reindex(&mut self, capacity: usize, moved: impl Fn(u32) -> u32) -> budget::Result {
        let mut index = HashTable::with_capacity(capacity);
        for &(position, hash) in &self.index {
            budget::step()?;
            index.insert_unique(widen(hash), (moved(position), hash), |&(_, hash)| widen(hash));
        }
        self.index = index;
        Ok(())
    }

    #[inline]
    fn is_sparse(&self) -> bool {
        self.list.len() > 2 * self.index.len() + 16
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.index.len() == self.index.capacity()
    }

    fn bytes(&self) -> usize {
        self.list.capacity() * size_of::<Entry>() + self.index.allocation_size()
    }
}

/// A string key is flattened and read, so check [`Str::can_read_whole`] or prepare for that.
impl<'gc> Table<'gc> {
    pub fn new(cx: Ctx<'gc>) -> Self {
        Ref::allocate(cx, TableData::default())
    }

    #[inline]
    pub fn len(self) -> usize {
        self.entries.borrow().index.len()
    }

    #[inline]
    pub fn get(self, cx: Ctx<'gc>, key: Value<'gc>) -> Option<Value<'gc>> {
        let ((key, hash), entries) = (normalize(cx, key), self.entries.borrow());
        entries.find(cx, key, hash).map(|position| entries.list[position].value)
    }

    /// Whether it is too long to be rebuilt in passing, and needs [`rebuild`](Self::rebuild) before
    /// it is changed.
    #[inline]
    pub fn is_overdue(self) -> bool {
        let entries = self.entries.borrow();
        entries.list.len() > LONG / 4 && (entries.is_full() || entries.is_sparse())
    }

    /// The most bytes that [`rebuild`](Self::rebuild) allocates.
    pub fn rebuilding_bytes(self) -> usize {
        let entries = self.entries.borrow();
        if entries.is_sparse() { entries.bytes() } else { 2 * entries.index.allocation_size() }
    }

    pub fn rebuild(self, cx: Ctx<'gc>) {
        let entries = &mut *self.entries.borrow_mut();
        _ = if entries.is_sparse() {
            entries.compact()
        } else {
            entries.reindex(entries.index.len() * 3 / 2, |position| position)
        };
        self.charge.set(&cx.meter, entries.bytes());
    }

    /// The bytes that one more entry may allocate.
    #[inline]
    pub fn growth_bytes(self) -> usize {
        let Entries { list, index, .. } = &*self.entries.borrow();
        let list_bytes = if list.len() == list.capacity() { size_of_val(&list[..]) } else { 0 };
        list_bytes + if index.len() == index.capacity() { 2 * index.allocation_size() } else { 0 }
    }

    #[inline]
    pub fn insert(self, cx: Ctx<'gc>, key: Value<'gc>, value: Value<'gc>) {
        let ((key, hash), entries) = (normalize(cx, key), &mut *self.entries.borrow_mut());
        cx.barrier(value);
        if let Some(position) = entries.find(cx, key, hash) {
            entries.list[position].value = value;
            return;
        }
        // A search that gave up may have missed the key.
        if budget::is_exhausted() {
            return;
        }
        cx.barrier(key);
        entries.last_serial += 1;
        if entries.list.capacity() == 0 {
            // Most tables outgrow the smallest size.
            entries.index = HashTable::with_capacity(7);
        }
        let place = (entries.list.len() as u32, hash);
        entries.index.insert_unique(widen(hash), place, |&(_, hash)| widen(hash));
        entries.list.push(Entry { key, value, serial: entries.last_serial });
        self.charge.set(&cx.meter, entries.bytes());
    }

    pub fn remove(self, cx: Ctx<'gc>, key: Value<'gc>) -> Option<Value<'gc>> {
        let ((key, hash), entries) = (normalize(cx, key), &mut *self.entries.borrow_mut());
        let position = entries.find(cx, key, hash)?;
        entries.index.find_entry(widen(hash), |&(at, _)| at as usize == position).ok()?.remove();
        entries.list[position].key = Value::HOLE;
        let next = Value::int(position as i32 + 1);
        let value = std::mem::replace(&mut entries.list[position].value, next);
        if entries.is_sparse() && entries.list.len() <= LONG / 4 {
            _ = entries.compact();
            self.charge.set(&cx.meter, entries.bytes());
        }
        Some(value)
    }

    /// A table with the same entries, if it is not long and fits without collecting.
    pub fn duplicate(self, cx: Ctx<'gc>) -> Option<Self> {
        let entries = self.entries.borrow();
        (entries.list.len() <= LONG / 16 && cx.meter.affords(entries.bytes())).then(|| {
            let entries = entries.clone();
            let charge = Charge::new(&cx.meter, entries.bytes());
            Ref::allocate(cx, TableData { entries: RefCell::new(entries), charge })
        })
    }

    pub fn clear(self, cx: Ctx<'gc>) {
        let last_serial = self.entries.borrow().last_serial;
        self.entries.replace(Entries { last_serial, ..Entries::default() });
        self.charge.set(&cx.meter, 0);
    }

    /// The key and value after `cursor`, which moves on.
    #[inline]
    pub fn next(self, cursor: &mut Cursor) -> Option<(Value<'gc>, Value<'gc>)> {
        let entries = &mut *self.entries.borrow_mut();
        let list = &entries.list;
        let start = match list.get((cursor.hint as usize).wrapping_sub(1)) {
            Some(last) if last.serial == cursor.serial => cursor.hint as usize,
            _ if cursor.serial == 0 => 0,
            _ => list.partition_point(|entry| entry.serial <= cursor.serial),
        };
        let position = if list.get(start)?.key.is_hole() { entries.skip_gap(start) } else { start };
        let entry = entries.list.get(position)?;
        *cursor = Cursor { hint: position as u32 + 1, serial: entry.serial };
        Some((entry.key, entry.value))
    }
}

pub struct FrozenTable {
    /// Each key and value, with the serial number by which iterators know it.
    entries: Box<[(image::Link, image::Link, u64)]>,
    last_serial: u64,
}

impl<'gc> Freeze<'gc> for Table<'gc> {
    type Frozen = FrozenTable;
    const HAS_FINISH: bool = true;

    fn freeze(self, freezer: &mut Freezer<'gc>) -> Freezing<FrozenTable> {
        let Entries { list, last_serial, .. } = &*self.entries.borrow();
        let entries = list.iter().filter(|entry| !entry.key.is_hole());
        let entries = entries.map(|it| (freezer.link(it.key), freezer.link(it.value), it.serial));
        Ok(FrozenTable { entries: entries.collect(), last_serial: *last_serial })
    }

    fn thaw(_: &FrozenTable, thawer: &Thawer<'gc>) -> Self {
        Table::new(thawer.cx)
    }

    fn finish(self, frozen: &FrozenTable, thawer: &Thawer<'gc>) {
        let (cx, entries) = (thawer.cx, &mut *self.entries.borrow_mut());
        entries.list.reserve_exact(frozen.entries.len());
        entries.index = HashTable::with_capacity(frozen.entries.len());
        for (position, &(key, value, serial)) in (0..).zip(&frozen.entries) {
            let (key, hash) = normalize(cx, thawer.value(key));
            entries.index.insert_unique(widen(hash), (position, hash), |&(_, hash)| widen(hash));
            entries.list.push(Entry { key, value: thawer.value(value), serial });
        }
        entries.last_serial = frozen.last_serial;
        self.charge.set(&cx.meter, entries.bytes());
    }
}
