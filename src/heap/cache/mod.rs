//! What inline caches remember, and how they are made to forget.
//!
//! A hit checks nothing but the object's shape. An entry that relies on more than that (a slot of a
//! prototype, a key's absence, a global) *watches* the objects concerned, and is cleared when one of
//! them changes its layout. A cache keeps nothing alive: an entry that names a dead shape or key is
//! cleared before the sweep.
//!
//! Rule of this folder's `unsafe`: a listed cache lies in the records of the code that it is listed
//! with, or in an overflow that is listed with that code.
#![allow(unsafe_code)]

mod shared;
mod site;
mod watchers;

pub use shared::Purpose;
pub use site::SiteCache;

use super::*;
use shared::SharedCache;
use std::cell::{Cell, RefCell};
use std::ptr;
use std::rc::Rc;
use watchers::Watchers;

/// What an access does for objects of one shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Uses `slot` of the object.
    Own,
    /// Uses the value at `address`.
    Inherited,
    /// Reads `undefined`, which is also at `address`.
    Missing,
    /// Calls a function of the accessor in `slot` of the object.
    OwnAccessor,
    /// Calls a function of the accessor at `address`.
    Accessor,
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
    /// How many of the shape's prototypes it relies on.
    pub depth: u16,
    pub access: Access,
}

impl<'gc> CacheEntry<'gc> {
    pub const EMPTY: Self = CacheEntry {
        shape: None,
        target: Target { address: ptr::null_mut() },
        slot: 0,
        depth: 0,
        access: Access::Own,
    };

    /// A lookup through more prototypes than this costs fuel, even if it is cached.
    pub const FREE_DEPTH: u16 = 64;

    fn prototypes(self) -> impl Iterator<Item = Object<'gc>> {
        let first = self.shape.and_then(|shape| shape.prototype.as_object());
        first.into_iter().flat_map(Object::chain).take(self.depth.into())
    }

    /// Watching costs more than a lookup, so it is kept for shapes that have come up a few times.
    #[inline]
    fn is_worth_keeping(self) -> bool {
        const REFUSALS: u8 = 6;
        let Some(shape) = self.shape.filter(|_| self.depth > 0) else { return true };
        shape.refusals.replace((shape.refusals.get() + 1).min(REFUSALS)) == REFUSALS
    }
}

/// A place for one entry.
#[repr(C)]
pub struct Cache<'gc> {
    pub shape: Cell<Option<Shape<'gc>>>,
    pub target: Cell<Target<'gc>>,
    pub slot: Cell<u16>,
    depth: Cell<u16>,
    pub access: Cell<Access>,
    is_listed: Cell<bool>,
    /// In the first place of a [`SiteCache`]: whether the site has seen too many shapes.
    is_megamorphic: Cell<bool>,
    /// There too: how many more times another shape may be served before it is put first.
    patience: Cell<u8>,
}

impl Default for Cache<'_> {
    fn default() -> Self {
        Cache {
            shape: Cell::new(None),
            target: Cell::new(CacheEntry::EMPTY.target),
            slot: Cell::new(0),
            depth: Cell::new(0),
            access: Cell::new(Access::Own),
            is_listed: Cell::new(false),
            is_megamorphic: Cell::new(false),
            patience: Cell::new(0),
        }
    }
}

impl<'gc> Cache<'gc> {
    #[inline(always)]
    pub fn hits(&self, object: Object<'gc>) -> bool {
        self.holds(object.shape())
    }

    #[inline(always)]
    fn holds(&self, shape: Shape<'gc>) -> bool {
        self.shape.get().map_or(0, Shape::address) == shape.address()
    }

    #[inline(always)]
    pub fn entry(&self) -> CacheEntry<'gc> {
        CacheEntry {
            shape: self.shape.get(),
            target: self.target.get(),
            slot: self.slot.get(),
            depth: self.depth.get(),
            access: self.access.get(),
        }
    }

    #[inline]
    fn set(&self, entry: CacheEntry<'gc>) {
        self.shape.set(entry.shape);
        self.target.set(entry.target);
        self.slot.set(entry.slot);
        self.depth.set(entry.depth);
        self.access.set(entry.access);
    }

    /// Keeps `entry`, unless it has to be paid for each time.
    ///
    /// # Safety
    /// The cache lies in the records of `code`.
    pub unsafe fn fill(&self, cx: Ctx<'gc>, code: Code<'gc>, entry: CacheEntry<'gc>) {
        if entry.depth > CacheEntry::FREE_DEPTH {
            return;
        }
        self.set(entry);
        if !self.is_listed.replace(true) {
            cx.caches.filled.borrow_mut().push((code, self));
        }
        entry.prototypes().for_each(|prototype| unsafe { self.watch(cx, code, prototype) });
    }

    #[inline]
    fn clear_if_dead(&self, is_dead: impl Fn(Value<'gc>) -> bool) {
        let next = (self.access.get() == Access::Add).then(|| unsafe { self.target.get().next });
        if is_dead(self.shape.get().into()) || is_dead(next.into()) {
            self.set(CacheEntry::EMPTY);
        }
    }
}

#[derive(Default)]
pub struct Caches<'gc> {
    shared: SharedCache<'gc>,
    filled: RefCell<Vec<(Code<'gc>, *const Cache<'gc>)>>,
    /// The further places of polymorphic sites.
    overflows: RefCell<Vec<(Code<'gc>, Rc<site::Overflow<'gc>>)>>,
    watchers: Watchers<'gc>,
    roots: Roots<'gc>,
}

/// The root shape that was last asked for, by class.
struct Roots<'gc>([Cell<Option<Shape<'gc>>>; Class::Record as usize + 1]);

impl Default for Roots<'_> {
    fn default() -> Self {
        Roots(std::array::from_fn(|_| Cell::new(None)))
    }
}

impl<'gc> Caches<'gc> {
    #[inline(always)]
    pub(super) fn last_root(&self, class: Class) -> &Cell<Option<Shape<'gc>>> {
        &self.roots.0[class as usize]
    }

    pub(super) fn bytes(&self) -> usize {
        let overflows = self.overflows.borrow();
        (self.filled.borrow().capacity() + overflows.capacity()) * 16
            + overflows.len() * (16 + size_of::<site::Overflow>())
            + self.shared.bytes()
            + self.watchers.bytes()
    }

    /// Forgets whatever the coming sweep will free.
    pub(super) fn prune(&self, is_dead: impl Fn(Value<'gc>) -> bool + Copy) {
        self.shared.prune(is_dead);
        self.roots.0.iter().for_each(|root| root.set(None));
        let mut filled = self.filled.borrow_mut();
        let before = filled.len();
        filled.retain(|&(code, cache)| {
            unsafe { &*cache }.clear_if_dead(is_dead);
            !is_dead(code.into())
        });
        let has_code_died = filled.len() < before;
        self.watchers.prune(is_dead, has_code_died);
        if has_code_died {
            self.overflows.borrow_mut().retain(|&(code, _)| !is_dead(code.into()));
        }
    }
}
