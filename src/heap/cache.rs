//! What inline caches remember, and how they are made to forget.
//!
//! A cache keeps nothing alive: one that names a dead shape is cleared before the sweep. A cache
//! that relies on more than its shape (a prototype's slot, a key's absence, a global) *watches* the
//! objects concerned, and all such caches are cleared when a watched object changes its layout. So
//! a hit checks nothing but the shape.
//!
//! Rule of this file's `unsafe`: a listed cache lies in the records of the code listed with it.
#![allow(unsafe_code)]

use super::*;
use std::cell::{Cell, RefCell};
use std::ptr;

/// What an access does for objects of one shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Uses `slot` of the object.
    Own,
    /// Calls a function of the accessor in `slot` of the object.
    OwnAccessor,
    /// Uses the value at `address`.
    Inherited,
    /// Calls a function of the accessor at `address`.
    Accessor,
    Missing,
    /// Fills `slot`, and moves to the shape `next`.
    Add,
}

#[derive(Clone, Copy)]
pub union Target<'gc> {
    pub address: *mut Value<'gc>,
    pub next: Shape<'gc>,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct CacheEntry<'gc> {
    pub shape: Option<Shape<'gc>>,
    pub target: Target<'gc>,
    pub slot: u16,
    pub access: Access,
}

impl CacheEntry<'_> {
    pub const EMPTY: Self = CacheEntry {
        shape: None,
        target: Target { address: ptr::null_mut() },
        slot: 0,
        access: Access::Own,
    };
}

/// The cache of one instruction.
#[repr(C)]
pub struct Cache<'gc> {
    pub shape: Cell<Option<Shape<'gc>>>,
    pub target: Cell<Target<'gc>>,
    pub slot: Cell<u16>,
    pub access: Cell<Access>,
    is_listed: Cell<bool>,
    is_watching: Cell<bool>,
}

impl Default for Cache<'_> {
    fn default() -> Self {
        let CacheEntry { shape, target, slot, access } = CacheEntry::EMPTY;
        let [is_listed, is_watching] = [false; 2].map(Cell::new);
        let (shape, target) = (Cell::new(shape), Cell::new(target));
        Cache {
            shape,
            target,
            slot: Cell::new(slot),
            access: Cell::new(access),
            is_listed,
            is_watching,
        }
    }
}

impl<'gc> Cache<'gc> {
    #[inline(always)]
    pub fn hits(&self, object: Object<'gc>) -> bool {
        self.shape.get().map_or(0, Shape::address) == object.shape().address()
    }

    #[inline(always)]
    pub fn entry(&self) -> CacheEntry<'gc> {
        CacheEntry {
            shape: self.shape.get(),
            target: self.target.get(),
            slot: self.slot.get(),
            access: self.access.get(),
        }
    }

    fn set(&self, entry: CacheEntry<'gc>) {
        self.shape.set(entry.shape);
        self.target.set(entry.target);
        self.slot.set(entry.slot);
        self.access.set(entry.access);
    }

    /// # Safety
    /// The cache lies in the records of `code`.
    pub unsafe fn fill(&self, cx: Ctx<'gc>, code: Code<'gc>, entry: CacheEntry<'gc>) {
        self.set(entry);
        if !self.is_listed.replace(true) {
            cx.caches.filled.borrow_mut().push((code, self));
        }
        if !matches!(entry.access, Access::Own | Access::OwnAccessor)
            && !self.is_watching.replace(true)
        {
            cx.caches.watching.borrow_mut().push((code, self));
        }
    }
}

/// One line of the cache that all instructions share, for those that see many shapes or keys.
#[derive(Clone, Copy)]
struct SharedLine<'gc> {
    shape: Option<Shape<'gc>>,
    target: Target<'gc>,
    key: u64,
    slot: u16,
    access: Access,
    epoch: u32,
}

impl<'gc> SharedLine<'gc> {
    fn new(
        key: u64,
        CacheEntry { shape, target, slot, access }: CacheEntry<'gc>,
        epoch: u32,
    ) -> Self {
        SharedLine { shape, target, key, slot, access, epoch }
    }
}

const SHARED_LINES: usize = 2048;

type SharedCache<'gc> = [Cell<SharedLine<'gc>>; SHARED_LINES];

#[derive(Default)]
pub struct Caches<'gc> {
    /// Made once instructions have missed often, so that a small script does not pay for it.
    shared: std::cell::OnceCell<Box<SharedCache<'gc>>>,
    /// A shared line counts only while it has this epoch, so that all are cleared at once.
    epoch: Cell<u32>,
    misses: Cell<u32>,
    filled: RefCell<Vec<(Code<'gc>, *const Cache<'gc>)>>,
    watching: RefCell<Vec<(Code<'gc>, *const Cache<'gc>)>>,
}

/// A load's line has the key's bits. A store's has them flipped by this, into those of no value.
pub const STORE_SALT: u64 = 0x0551;

impl<'gc> Caches<'gc> {
    #[inline(always)]
    fn line(&self, shape: Shape<'gc>, key: u64) -> Option<&Cell<SharedLine<'gc>>> {
        let mixed =
            (shape.address() as u32 ^ (key as u32).rotate_left(7)).wrapping_mul(0x9E37_79B1);
        Some(&self.shared.get()?[(mixed >> (32 - SHARED_LINES.ilog2())) as usize])
    }

    #[inline(always)]
    pub fn find_shared(&self, shape: Shape<'gc>, key: u64) -> Option<CacheEntry<'gc>> {
        let line = self.line(shape, key)?.get();
        let entry = CacheEntry {
            shape: line.shape,
            target: line.target,
            slot: line.slot,
            access: line.access,
        };
        (line.shape == Some(shape) && line.key == key && line.epoch == self.epoch.get())
            .then_some(entry)
    }

    pub fn fill_shared(&self, key: u64, entry: CacheEntry<'gc>) {
        if self.shared.get().is_none() && self.misses.replace(self.misses.get() + 1) > 200 {
            let lines = vec![Cell::new(SharedLine::new(0, CacheEntry::EMPTY, 0)); SHARED_LINES];
            self.shared
                .get_or_init(|| lines.try_into().ok().expect("as many lines as were asked for"));
        }
        if let Some(line) = entry.shape.and_then(|shape| self.line(shape, key)) {
            line.set(SharedLine::new(key, entry, self.epoch.get()));
        }
    }

    fn clear_shared(&self) {
        self.epoch.set(self.epoch.get().wrapping_add(1));
        if let (0, Some(lines)) = (self.epoch.get(), self.shared.get()) {
            lines.iter().for_each(|line| line.set(SharedLine::new(0, CacheEntry::EMPTY, 0)));
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let listed = self.filled.borrow().capacity() + self.watching.borrow().capacity();
        listed * 16 + self.shared.get().map_or(0, |_| size_of::<SharedCache>())
    }

    /// Forgets whatever the coming sweep will free.
    pub(super) fn prune(&self, is_dead: impl Fn(Value<'gc>) -> bool) {
        self.clear_shared();
        self.watching.borrow_mut().retain(|&(code, _)| !is_dead(code.into()));
        self.filled.borrow_mut().retain(|&(code, cache)| {
            let cache = unsafe { &*cache };
            let next =
                (cache.access.get() == Access::Add).then(|| unsafe { cache.target.get().next });
            if is_dead(cache.shape.get().into()) || is_dead(next.into()) {
                cache.set(CacheEntry::EMPTY);
            }
            !is_dead(code.into())
        });
    }
}

impl<'gc> Object<'gc> {
    /// Has the watching caches cleared when this object next changes its layout.
    pub fn watch(self) {
        self.flag(Flags::WATCHED);
    }

    #[inline(always)]
    pub(super) fn notify_watchers(self, cx: Ctx<'gc>) {
        if self.has(Flags::WATCHED) {
            self.unflag(Flags::WATCHED);
            cx.clear_watching_caches();
        }
    }
}

impl Ctx<'_> {
    #[cold]
    fn clear_watching_caches(self) {
        self.caches.clear_shared();
        for (_, cache) in self.caches.watching.borrow_mut().drain(..) {
            let cache = unsafe { &*cache };
            cache.is_watching.set(false);
            cache.set(CacheEntry::EMPTY);
        }
    }
}
