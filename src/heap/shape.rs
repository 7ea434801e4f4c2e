//! Shapes: an object's class, its prototype, and which slot holds each property.
//!
//! Objects that gain the same keys in the same order share a shape, which never changes. An object
//! that loses or redefines a property, has an index key or has very many keys gets a *dictionary*:
//! a shape of its own, changed in place, and replaced by a twin whenever a cache could be misled.

mod image;

use super::key_table::{IndexKeys, KeyTable};
use super::*;
use std::cell::{Cell, RefCell};
use std::ops::Range;

/// An object with more properties than this gets a dictionary.
const MAX_SHARED_PROPERTIES: u32 = 128;
/// Up to this many keys, walking the parents is faster than hashing.
const MAX_WALKED: u32 = 8;

/// The attributes of a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
pub struct Attrs(u8);

impl Attrs {
    pub const NONE: Attrs = Attrs(0);
    pub const WRITABLE: Attrs = Attrs(1);
    pub const ENUMERABLE: Attrs = Attrs(2);
    pub const CONFIGURABLE: Attrs = Attrs(4);
    /// The value is an [`Accessor`]. It is never writable.
    pub const ACCESSOR: Attrs = Attrs(8);
    /// As assignment makes it.
    pub const DEFAULT: Attrs = Attrs(7);
    /// As a method of a class or builtin: not enumerable.
    pub const HIDDEN: Attrs = Attrs(5);

    #[inline(always)]
    pub const fn has(self, wanted: Attrs) -> bool {
        self.0 & wanted.0 == wanted.0
    }

    pub const fn with(self, more: Attrs) -> Attrs {
        Attrs(self.0 | more.0)
    }

    pub const fn set(self, which: Attrs, on: bool) -> Attrs {
        Attrs(if on { self.0 | which.0 } else { self.0 & !which.0 })
    }
}

#[derive(Clone, Copy)]
pub struct Location {
    pub slot: u32,
    pub attrs: Attrs,
}

pub struct ShapeData<'gc> {
    /// An object or null.
    pub prototype: Value<'gc>,
    /// The shape before the last key was added. A root and a dictionary have none.
    parent: Option<Shape<'gc>>,
    key: PropertyKey<'gc>,
    /// Always there in a dictionary; made on demand in a large shared shape.
    table: RefCell<Option<Box<KeyTable<'gc>>>>,
    /// What `for-in` and `Object.keys` list, once asked. A dictionary does not use it.
    pub key_list: Slot<'gc>,
    slot_count: Cell<u32>,
    attrs: Attrs,
    class: Class,
    pub is_dictionary: bool,
    /// Whether it is shared only by objects that cannot be extended.
    is_closed: bool,
    /// Whether it is shared, and every key is public, writable, enumerable and configurable.
    pub is_all_default: bool,
    /// False only if no key is enumerable.
    pub may_enumerate: Cell<bool>,
    /// In a root: the most properties that any of its objects has had, up to a bound.
    pub expected_slots: Cell<u8>,
    /// In a dictionary: whether a cache relies on a key's slot, or on a key's absence.
    pub cached_presence: Cell<bool>,
    pub cached_absence: Cell<bool>,
    /// How often a cache has been refused an entry for it that relies on its prototypes.
    pub(super) refusals: Cell<u8>,
}

pub type Shape<'gc> = Ref<'gc, ShapeData<'gc>>;

impl<'gc> Contents<'gc> for ShapeData<'gc> {
    fn edges<V: Visitor<'gc>>(&self, visitor: &mut V) {
        visitor.field("prototype", self.prototype);
        visitor.field("parent", self.parent);
        visitor.field("key", self.key);
        visitor.field("key list", self.key_list.get());
        if self.is_dictionary {
            visitor.list(List::Keys(self));
        }
    }

    fn buffer_bytes(&self) -> usize {
        self.table.borrow().as_ref().map_or(0, |table| table.charge.bytes())
    }
}

impl<'gc> ShapeData<'gc> {
    pub(super) fn listed_keys(&self) -> usize {
        self.table.borrow().as_ref().map_or(0, |table| table.entries.len())
    }

    pub(super) fn key_edges(&self, slots: Range<usize>, visitor: &mut impl Visitor<'gc>) {
        if let Some(table) = &*self.table.borrow() {
            table.entries[slots].iter().for_each(|&(key, _)| visitor.field("key", key));
        }
    }

    fn blank(class: Class, prototype: Value<'gc>) -> Self {
        ShapeData {
            prototype,
            parent: None,
            key: PropertyKey::NONE,
            table: RefCell::new(None),
            key_list: Slot::new(Value::HOLE),
            slot_count: Cell::new(0),
            attrs: Attrs::NONE,
            class,
            is_dictionary: false,
            is_closed: false,
            is_all_default: true,
            may_enumerate: Cell::new(false),
            expected_slots: Cell::new(0),
            cached_presence: Cell::new(false),
            cached_absence: Cell::new(false),
            refusals: Cell::new(0),
        }
    }

    /// What tells shared shapes apart in the table of transitions.
    #[inline]
    fn identity(&self) -> (u64, u64, u8) {
        match self.parent {
            Some(parent) => (parent.address() as u64, self.key.bits(), self.attrs.0),
            None => (self.prototype.bits(), self.is_closed.into(), self.class as u8),
        }
    }

    /// Whether one more key would give a shared shape.
    #[inline]
    pub fn can_share_another(&self) -> bool {
        !self.is_dictionary && !self.is_closed && self.slot_count() < MAX_SHARED_PROPERTIES
    }

    #[inline(always)]
    pub fn slot_count(&self) -> u32 {
        self.slot_count.get()
    }
}

#[inline]
fn hash_identity(cx: Ctx<'_>, (from, key, small): (u64, u64, u8)) -> u64 {
    cx.hash_bits(from ^ key.rotate_left(24) ^ u64::from(small) << 56)
}

impl<'gc> Shape<'gc> {
    #[inline]
    fn shared(
        cx: Ctx<'gc>,
        identity: (u64, u64, u8),
        make: impl FnOnce() -> ShapeData<'gc>,
    ) -> Self {
        let hash = hash_identity(cx, identity);
        let mut transitions = cx.transitions.borrow_mut();
        if let Some(&known) = transitions.find(hash, |shape| shape.identity() == identity) {
            return known;
        }
        let shape = Ref::allocate(cx, make());
        transitions.insert_unique(hash, shape, |shape| shape.transition_hash(cx));
        cx.transitions_charge.set(&cx.meter, transitions.allocation_size());
        shape
    }

    pub(super) fn transition_hash(self, cx: Ctx<'gc>) -> u64 {
        hash_identity(cx, self.identity())
    }

    /// The shape of an object with no properties. `prototype` is an object or null.
    #[inline]
    pub fn root(cx: Ctx<'gc>, class: Class, prototype: Value<'gc>) -> Self {
        let last = cx.caches.last_root(class);
        last.get().filter(|root| root.prototype == prototype).unwrap_or_else(|| {
            let root = Self::find_root(cx, class, prototype);
            last.set(Some(root));
            root
        })
    }

    #[inline(never)]
    fn find_root(cx: Ctx<'gc>, class: Class, prototype: Value<'gc>) -> Self {
        Self::shared(cx, (prototype.bits(), 0, class as u8), || {
            prototype.as_object().inspect(|object| object.become_prototype(cx));
            ShapeData::blank(class, prototype)
        })
    }

    /// The shared shape with one more key, which is new and is no index.
    pub fn with(self, cx: Ctx<'gc>, key: PropertyKey<'gc>, attrs: Attrs) -> Self {
        debug_assert!(!self.is_dictionary && key.as_index().is_none());
        Self::shared(cx, (self.address() as u64, key.bits(), attrs.0), || {
            let mut shape = ShapeData::blank(self.class, self.prototype);
            (shape.parent, shape.key, shape.attrs) = (Some(self), key, attrs);
            shape.is_closed = self.is_closed;
            shape.is_all_default = self.is_all_default && attrs == Attrs::DEFAULT;
            let count = self.slot_count() + 1;
            shape.slot_count.set(count);
            shape.may_enumerate.set(self.may_enumerate.get() || attrs.has(Attrs::ENUMERABLE));
            // The parent has usually been left for good, so its table moves on.
            if let Some(mut table) = self.table.take() {
                table.push(cx, key, attrs);
                shape.table = RefCell::new(Some(table));
            }
            if count as usize <= MAX_WORDS
                && let Some(root) = self.ancestry().last()
            {
                root.expected_slots.set(root.expected_slots.get().max(count as u8));
            }
            shape
        })
    }

    /// The twin of a shared shape for an object that cannot be extended, and whose public properties
    /// have `lost` these attributes.
    pub(super) fn closed(self, cx: Ctx<'gc>, lost: Attrs) -> Self {
        let root = Self::shared(cx, (self.prototype.bits(), 1, self.class as u8), || ShapeData {
            is_closed: true,
            is_all_default: false,
            ..ShapeData::blank(self.class, self.prototype)
        });
        let steps: smallvec::SmallVec<[Self; 16]> =
            self.ancestry().take(self.slot_count() as usize).collect();
        steps.iter().rfold(root, |shape, step| {
            shape.with(
                cx,
                step.key,
                if step.key.is_private() { step.attrs } else { step.attrs.set(lost, false) },
            )
        })
    }

    fn ancestry(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |shape| shape.parent)
    }

    #[inline]
    pub fn find(self, cx: Ctx<'gc>, key: PropertyKey<'gc>) -> Option<Location> {
        if !self.is_dictionary && self.slot_count() <= MAX_WALKED {
            let shape = self.ancestry().find(|shape| shape.key == key)?;
            return Some(Location { slot: shape.slot_count() - 1, attrs: shape.attrs });
        }
        if let Some(table) = &*self.table.borrow() {
            return table.find(cx, key);
        }
        let table = KeyTable::new(cx, self.entries());
        self.table.borrow_mut().insert(table).find(cx, key)
    }

    /// [`find`](Self::find), for a dictionary.
    #[inline(always)]
    pub fn find_listed(self, cx: Ctx<'gc>, key: PropertyKey<'gc>) -> Option<Location> {
        self.table.borrow().as_ref()?.find(cx, key)
    }

    /// The key in one slot, found without allocating.
    pub fn key_at(self, slot: u32) -> PropertyKey<'gc> {
        if let Some(table) = &*self.table.borrow() {
            return table.entries[slot as usize].0;
        }
        let added = self.ancestry().find(|shape| shape.slot_count() == slot + 1);
        added.map_or(PropertyKey::NONE, |shape| shape.key)
    }

    /// The key in each slot. A dictionary may have [`PropertyKey::NONE`] among them.
    pub fn entries(self) -> Vec<(PropertyKey<'gc>, Attrs)> {
        if let Some(table) = &*self.table.borrow() {
            return table.entries.clone();
        }
        let mut entries = vec![(PropertyKey::NONE, Attrs::NONE); self.slot_count() as usize];
        for (entry, shape) in entries.iter_mut().rev().zip(self.ancestry()) {
            *entry = (shape.key, shape.attrs);
        }
        entries
    }

    /// Appends the entries that a script can list.
    pub fn list_public_entries(self, list: &mut Vec<(PropertyKey<'gc>, Attrs)>) {
        let is_public =
            |(key, _): &&(PropertyKey, Attrs)| *key != PropertyKey::NONE && !key.is_private();
        list.reserve_exact(self.slot_count() as usize);
        match &*self.table.borrow() {
            Some(table) => list.extend(crate::budget::paced(&table.entries).filter(is_public)),
            None => list.extend(self.entries().iter().filter(is_public)),
        }
    }

    /// The keys of [`entries`](Self::entries).
    pub fn keys(self) -> smallvec::SmallVec<[PropertyKey<'gc>; 16]> {
        if let Some(table) = &*self.table.borrow() {
            return table.entries.iter().map(|&(key, _)| key).collect();
        }
        let count = self.slot_count() as usize;
        let mut keys: smallvec::SmallVec<_> =
            self.ancestry().take(count).map(|shape| shape.key).collect();
        keys.reverse();
        keys
    }

    /// A new dictionary with the same keys. If `self` is one, it is left empty.
    pub(super) fn to_dictionary(self, cx: Ctx<'gc>, prototype: Value<'gc>) -> Self {
        let table = self.table.take().unwrap_or_else(|| KeyTable::new(cx, self.entries()));
        self.dictionary_of(cx, prototype, table)
    }

    /// A dictionary like this one, for another object.
    pub(super) fn duplicate(self, cx: Ctx<'gc>) -> Self {
        self.dictionary_of(cx, self.prototype, self.edit(|table| table.duplicate(cx)))
    }

    fn dictionary_of(self, cx: Ctx<'gc>, prototype: Value<'gc>, table: Box<KeyTable<'gc>>) -> Self {
        let mut shape = ShapeData::blank(self.class, prototype);
        shape.is_all_default = false;
        (shape.is_dictionary, shape.table) = (true, RefCell::new(Some(table)));
        shape.slot_count.set(self.slot_count());
        shape.may_enumerate.set(self.may_enumerate.get());
        Ref::allocate(cx, shape)
    }

    /// Whether every key is public, writable, enumerable and configurable. It may err towards no.
    pub fn is_regular(self) -> bool {
        self.is_all_default || (self.is_dictionary && !self.edit(|table| table.is_irregular))
    }

    pub(super) fn index_keys(self) -> IndexKeys {
        self.table.borrow().as_ref().map_or_else(IndexKeys::default, |table| table.indices)
    }

    pub(super) fn is_empty_dictionary(self) -> bool {
        self.is_dictionary && self.edit(|table| table.is_empty())
    }

    /// The shared shape without the key in `slot`, if few keys follow that.
    pub(super) fn without(self, cx: Ctx<'gc>, slot: u32) -> Option<Self> {
        let later = self.slot_count() - slot - 1;
        (!self.is_dictionary && later <= MAX_WALKED).then_some(())?;
        let steps: smallvec::SmallVec<[Self; 16]> =
            self.ancestry().take(later as usize + 2).collect();
        let [kept @ .., _, before] = &steps[..] else { return None };
        Some(kept.iter().rfold(*before, |shape, step| shape.with(cx, step.key, step.attrs)))
    }

    /// Shows `visit` each enumerable key that is a string, in order, until the budget runs out.
    pub fn each_enumerable_name(self, mut visit: impl FnMut(Str<'gc>)) {
        let mut visit_all = |entries: &[(PropertyKey<'gc>, Attrs)]| {
            let listed = crate::budget::paced(entries).filter(|it| it.1.has(Attrs::ENUMERABLE));
            listed.filter_map(|(key, _)| key.as_string()).for_each(&mut visit);
        };
        match &*self.table.borrow() {
            Some(table) => visit_all(&table.entries),
            None => visit_all(&self.entries()),
        }
    }

    #[inline]
    fn edit<R>(self, change: impl FnOnce(&mut KeyTable<'gc>) -> R) -> R {
        assert!(self.is_dictionary);
        let mut table = self.table.borrow_mut();
        let table = table.as_mut().expect("a dictionary in use has its table");
        let result = change(table);
        self.slot_count.set(table.entries.len() as u32);
        result
    }

    #[inline]
    pub(super) fn push(self, cx: Ctx<'gc>, key: PropertyKey<'gc>, attrs: Attrs) {
        cx.barrier(key.0);
        self.may_enumerate.set(self.may_enumerate.get() || attrs.has(Attrs::ENUMERABLE));
        self.edit(|table| table.push(cx, key, attrs));
    }

    /// Whether it is too long to be indexed anew in passing, and needs [`grow_index`](Self::grow_index)
    /// before it gains a key.
    #[inline]
    pub fn is_overdue(self) -> bool {
        self.slot_count() as usize > crate::budget::LONG / 4
            && self.table.borrow().as_ref().is_some_and(|table| table.is_full())
    }

    pub fn grow_index(self, cx: Ctx<'gc>) {
        self.edit(|table| table.grow(cx, table.entries.len() as u32));
    }

    pub(super) fn reserve(self, cx: Ctx<'gc>, more: usize) {
        self.edit(|table| {
            let mut entries = std::mem::take(&mut table.entries);
            entries.reserve_exact(more);
            *table = *KeyTable::new(cx, entries);
        });
    }

    pub(super) fn set_attrs(self, slot: u32, attrs: Attrs) {
        self.may_enumerate.set(self.may_enumerate.get() || attrs.has(Attrs::ENUMERABLE));
        self.edit(|table| table.set_attrs(slot, attrs));
    }

    /// Removes a key, and closes the gaps in `slots` once most of them are gaps.
    pub(super) fn remove(self, cx: Ctx<'gc>, slot: u32, slots: &[Slot<'gc>]) {
        slots[slot as usize].set(cx, Value::UNDEFINED);
        self.edit(|table| {
            table.remove(cx, slot);
            if table.is_mostly_gaps() {
                let kept =
                    table.entries.iter().zip(slots).filter(|(e, _)| e.0 != PropertyKey::NONE);
                let moved = kept.zip(slots).map(|((&entry, from), to)| {
                    to.set(cx, from.get());
                    entry
                });
                *table = *KeyTable::new(cx, moved.collect());
            }
        });
    }
}

#[cfg(feature = "jit")]
impl<'gc> Shape<'gc> {
    pub fn class(self) -> Class {
        self.class
    }

    /// Whether the shape alone tells if its objects have `key` themselves. The class may compute it,
    /// and a function or a builtin with no properties may be about to make its first ones.
    pub fn decides(self, cx: Ctx<'gc>, key: PropertyKey<'gc>) -> bool {
        let is_one_of = |keys: &[Key]| keys.iter().any(|&it| cx.key(it) == key);
        let is_blank = self.slot_count() == 0;
        !(self.class.is_exotic() || key.as_index().is_some() || (is_blank && self.is_dictionary))
            && match self.class {
                Class::Array | Class::String => !is_one_of(&[Key::LENGTH]),
                Class::TypedArray => !key.is_numeric(cx),
                Class::Closure | Class::ClassConstructor | Class::Native => {
                    !is_blank || !is_one_of(&[Key::LENGTH, Key::NAME, Key::PROTOTYPE])
                }
                _ => true,
            }
    }
}
