//! The arena's root, and the context that all work inside `mutate` is given.
//!
//! Rule of this file's `unsafe`: the root takes no barrier, so the collector has it traced again
//! before each step of marking. Its weak fields are pruned before each sweep.
#![allow(unsafe_code)]

use super::*;
use crate::time_zone::TimeZone;
use gc_arena::collect::Trace;
use gc_arena::{Collect, Mutation};
use hashbrown::HashTable;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::ops::Deref;

/// One VM's part of the arena. What the loop reads most comes first.
#[repr(C)]
pub struct State<'gc> {
    pub meter: Meter,
    pub stack: Stack<'gc>,
    pub(super) marking: Cell<bool>,
    /// Whether any object that is a prototype has ever had an index key.
    pub(super) indexed_prototypes: Cell<bool>,
    /// With `false`, every instruction and builtin runs by its general form. It is set before any
    /// code is linked.
    pub fast_paths: Cell<bool>,
    /// The address on the native stack below which handlers return to the loop.
    pub native_floor: Cell<usize>,
    #[cfg(feature = "jit")]
    pub native: NativeState,
    /// The arena's context, which is boxed and so never moves. gc-arena drops it, with every object,
    /// before the root, so no field here may follow this or any heap pointer in its `Drop`.
    pub(super) mutation: *const Mutation<'gc>,
    pub caches: Caches<'gc>,
    pub handles: HandleStack<'gc>,
    /// What the loop hands to the driver when it returns. The driver takes it at once.
    pub result: Cell<Value<'gc>>,
    /// The exception in flight, or the hole.
    pub exception: Cell<Value<'gc>>,
    pub realm: Realm<'gc>,
    /// Promise jobs, as runs of values that the runtime gives meaning to.
    pub jobs: RefCell<VecDeque<Value<'gc>>>,
    /// Values that outlast every scope, until they are released.
    pub anchors: RefCell<Anchors<'gc>>,
    /// The state of `Math.random`, once it has been called.
    pub random: Cell<Option<u64>>,
    /// The host's time zone, once `Date` has needed it.
    pub time_zone: OnceCell<TimeZone>,
    /// Whether the VM's locale is known to order text as the root locale does.
    #[cfg(feature = "intl")]
    pub collates_as_root: Cell<bool>,
    pub(super) single_characters: [Slot<'gc>; 256],
    pub(super) hasher: foldhash::fast::RandomState,
    /// The first instruction of every function that is not linked yet.
    pub(super) unlinked_entry: Pc,

    // Weak from here on.
    pub(super) interned: RefCell<HashTable<Str<'gc>>>,
    pub(super) interned_charge: Charge,
    pub(super) transitions: RefCell<HashTable<Shape<'gc>>>,
    pub(super) transitions_charge: Charge,
    pub(super) registered_symbols: RefCell<HashTable<Symbol<'gc>>>,
    /// In the order of their registers.
    pub(super) open_upvalues: RefCell<Vec<Upvalue<'gc>>>,
    pub weak: WeakState<'gc>,
    pub tracker: Tracker<'gc>,
    pub(super) backlog: Backlog<'gc>,
    pub(super) lists_charge: Charge,
}

impl<'gc> State<'gc> {
    pub(super) fn new(
        mutation: &'gc Mutation<'gc>,
        library: &'static Library,
        unlinked_entry: Pc,
        hasher: foldhash::fast::RandomState,
    ) -> Self {
        let state = State {
            meter: Meter::new(),
            stack: Stack::default(),
            marking: Cell::new(false),
            indexed_prototypes: Cell::new(false),
            fast_paths: Cell::new(true),
            native_floor: Cell::new(0),
            #[cfg(feature = "jit")]
            native: NativeState::default(),
            mutation,
            caches: Caches::default(),
            handles: HandleStack::default(),
            result: Cell::new(Value::UNDEFINED),
            exception: Cell::new(Value::HOLE),
            realm: Realm::new(library),
            jobs: RefCell::default(),
            anchors: RefCell::default(),
            random: Cell::new(None),
            time_zone: OnceCell::new(),
            #[cfg(feature = "intl")]
            collates_as_root: Cell::new(false),
            single_characters: std::array::from_fn(|_| Slot::new(Value::HOLE)),
            hasher,
            unlinked_entry,
            interned: RefCell::new(HashTable::with_capacity(100)),
            interned_charge: Charge::default(),
            transitions: RefCell::default(),
            transitions_charge: Charge::default(),
            registered_symbols: RefCell::default(),
            open_upvalues: RefCell::default(),
            weak: WeakState::default(),
            tracker: Tracker::new(),
            backlog: Backlog::default(),
            lists_charge: Charge::default(),
        };
        state.recharge_lists();
        state
    }

    /// Shows `visitor` every root.
    pub fn edges<V: Visitor<'gc>>(&self, visitor: &mut V) {
        self.stack.edges(visitor);
        self.edges_off_stack(visitor);
    }

    pub fn edges_off_stack<V: Visitor<'gc>>(&self, visitor: &mut V) {
        self.realm.edges(visitor);
        self.handles.edges(visitor);
        self.weak.edges(visitor);
        visitor.field("exception", self.exception.get());
        self.jobs.borrow().iter().for_each(|&value| visitor.field("job", value));
        self.anchors.borrow().edges(visitor);
        self.single_characters.iter().for_each(|slot| visitor.field("character", slot.get()));
    }

    /// Counts the root's own lists, which grow by a few bytes at a time.
    pub fn recharge_lists(&self) {
        let words = self.jobs.borrow().capacity()
            + self.anchors.borrow().words()
            + self.open_upvalues.borrow().capacity()
            + self.registered_symbols.borrow().capacity()
            + self.weak.list_capacity();
        self.lists_charge.set(&self.meter, size_of::<Self>() + words * 8 + self.caches.bytes());
    }
}

unsafe impl<'gc> Collect<'gc> for State<'gc> {
    fn trace<C: Trace<'gc>>(&self, tracer: &mut C) {
        self.edges(&mut Marker(tracer));
    }
}

/// Permission to allocate and to touch heap values. No collection happens while one exists.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Ctx<'gc>(pub(super) &'gc State<'gc>);

impl<'gc> Deref for Ctx<'gc> {
    type Target = State<'gc>;

    #[inline(always)]
    fn deref(&self) -> &State<'gc> {
        self.0
    }
}

impl<'gc> Ctx<'gc> {
    /// # Safety
    /// This is the address of a live state, and no collection happens while the result is used.
    #[cfg(feature = "jit")]
    #[inline(always)]
    pub unsafe fn from_state(state: *const ()) -> Self {
        Ctx(unsafe { &*state.cast() })
    }

    #[inline(always)]
    pub fn state(self) -> &'gc State<'gc> {
        self.0
    }

    #[inline(always)]
    pub(super) fn mutation(self) -> &'gc Mutation<'gc> {
        unsafe { &*self.0.mutation }
    }

    /// Whether a store needs the barrier.
    #[inline(always)]
    pub fn is_marking(self) -> bool {
        self.marking.get()
    }

    /// Follows every store of a value into something that the collector may have traced already.
    /// It marks the value, so that a huge array is never traced twice.
    #[inline(always)]
    pub fn barrier(self, stored: Value<'gc>) {
        if self.is_marking() {
            self.mark(stored);
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn mark(self, value: Value<'gc>) {
        if let Some(pointer) = value.erased() {
            self.mutation().forward_barrier(None, pointer);
        }
    }

    #[inline(always)]
    pub fn hash_bits(self, bits: u64) -> u64 {
        self.hasher.hash_one(bits)
    }
}
