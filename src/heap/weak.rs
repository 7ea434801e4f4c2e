//! Weak references, and the tables whose entries live as long as their keys (ephemerons).
//!
//! At the end of marking, each entry whose key is not marked yet sets a flag on that key. Tracing a
//! flagged key reports it, and its values are then marked. So the fixpoint takes linear time.

use super::*;
use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::mem::ManuallyDrop;

thread_local! {
    /// The addresses of the awaited things that have been traced. `trace` can reach no VM.
    /// It has no destructor, so that it works in those of other thread-locals.
    static MARKED: ManuallyDrop<RefCell<Vec<usize>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

#[cold]
pub(super) fn report_marked(address: usize) {
    MARKED.with(|marked| marked.borrow_mut().push(address));
}

impl Value<'_> {
    /// Whether it may be the target of a weak reference, or the key of a weak table.
    pub fn can_be_held_weakly(self) -> bool {
        self.is_object() || self.as_symbol().is_some_and(|symbol| symbol.kind == SymbolKind::Unique)
    }

    /// Asks an unmarked key or weak table to report its marking, and gives the address it will use.
    fn await_marking(self) -> usize {
        if let Some(object) = self.as_object() {
            object.flag(Flags::AWAITED);
            object.address()
        } else if let Some(symbol) = self.as_symbol() {
            symbol.awaited.set(true);
            std::ptr::from_ref(symbol.data()).addr()
        } else {
            let table = self.node::<WeakTableData>();
            table.awaited.set(true);
            std::ptr::from_ref(table.data()).addr()
        }
    }
}

#[derive(Default)]
pub struct WeakTableData<'gc> {
    entries: RefCell<HashMap<Value<'gc>, Value<'gc>>>,
    awaited: Cell<bool>,
    charge: Charge,
}

pub type WeakTable<'gc> = Ref<'gc, WeakTableData<'gc>>;

impl<'gc> Contents<'gc> for WeakTableData<'gc> {
    fn edges<V: Visitor<'gc>>(&self, visitor: &mut V) {
        if !V::IS_COLLECTOR {
            self.entries.borrow().values().for_each(|&value| visitor.field("weak entry", value));
        } else if self.awaited.replace(false) {
            report_marked(std::ptr::from_ref(self).addr());
        }
    }

    fn buffer_bytes(&self) -> usize {
        self.charge.bytes()
    }
}

impl<'gc> WeakTable<'gc> {
    pub fn new(cx: Ctx<'gc>) -> Self {
        let table = Ref::allocate(cx, WeakTableData::default());
        cx.weak.tables.borrow_mut().push(table);
        table
    }

    pub fn get(self, key: Value<'gc>) -> Option<Value<'gc>> {
        self.entries.borrow().get(&key).copied()
    }

    /// The bytes that one more entry may allocate.
    pub fn growth_bytes(self) -> usize {
        let entries = self.entries.borrow();
        if entries.len() == entries.capacity() { 2 * self.charge.bytes() } else { 0 }
    }

    pub fn insert(self, cx: Ctx<'gc>, key: Value<'gc>, value: Value<'gc>) {
        assert!(key.can_be_held_weakly());
        self.entries.borrow_mut().insert(key, value);
        self.recharge(cx);
    }

    pub fn remove(self, key: Value<'gc>) -> Option<Value<'gc>> {
        self.entries.borrow_mut().remove(&key)
    }

    fn recharge(self, cx: Ctx<'gc>) {
        // A control byte for each bucket, and an eighth of the buckets spare.
        self.charge.set(&cx.meter, self.entries.borrow().capacity() * 8 / 7 * 17);
    }
}

/// A weak reference. When its target dies, its `notice`, unless `undefined`, joins a queue.
pub struct WeakSlotData<'gc> {
    target: Cell<Value<'gc>>,
    pub notice: Slot<'gc>,
}

pub type WeakSlot<'gc> = Ref<'gc, WeakSlotData<'gc>>;

impl<'gc> Contents<'gc> for WeakSlotData<'gc> {
    fn edges<V: Visitor<'gc>>(&self, visitor: &mut V) {
        visitor.field("held value", self.notice.get());
    }
}

impl<'gc> WeakSlot<'gc> {
    pub fn new(cx: Ctx<'gc>, target: Value<'gc>, notice: Value<'gc>) -> Self {
        let slot = Ref::allocate(
            cx,
            WeakSlotData { target: Cell::new(target), notice: Slot::new(notice) },
        );
        cx.weak.slots.borrow_mut().push(slot);
        slot
    }

    /// The target, or `undefined` once it has died.
    pub fn target(self) -> Value<'gc> {
        self.target.get()
    }
}

#[derive(Default)]
pub struct WeakState<'gc> {
    tables: RefCell<Vec<WeakTable<'gc>>>,
    slots: RefCell<Vec<WeakSlot<'gc>>>,
    /// What to look at when the thing at an address is marked: values, or one whole weak table.
    waiting: RefCell<HashMap<usize, SmallVec<[Waiter<'gc>; 1]>>>,
    /// The targets that a `WeakRef` has shown during this job.
    kept: RefCell<foldhash::HashSet<Value<'gc>>>,
    /// The notices of weak slots whose targets have died.
    pub notices: RefCell<VecDeque<Value<'gc>>>,
}

#[derive(Clone, Copy)]
enum Waiter<'gc> {
    Value(Value<'gc>),
    Table(WeakTable<'gc>),
}

impl<'gc> WeakState<'gc> {
    pub fn keep_for_job(&self, target: Value<'gc>) {
        self.kept.borrow_mut().insert(target);
    }

    #[inline]
    pub fn end_job(&self) {
        if !self.kept.borrow().is_empty() {
            self.kept.take();
        }
    }

    pub(super) fn edges(&self, visitor: &mut impl Visitor<'gc>) {
        self.kept.borrow().iter().for_each(|&value| visitor.field("WeakRef in this job", value));
        self.notices.borrow().iter().for_each(|&value| visitor.field("pending cleanup", value));
    }

    pub(super) fn list_capacity(&self) -> usize {
        let lists = self.tables.borrow().capacity() + self.slots.borrow().capacity();
        lists + self.kept.borrow().capacity() + self.notices.borrow().capacity()
    }

    /// Marks the values whose keys are now marked. Only the first round looks at every table.
    pub(super) fn propagate(
        &self,
        cx: Ctx<'gc>,
        is_first: bool,
        is_dead: impl Fn(Value<'gc>) -> bool,
    ) {
        let mut waiting = self.waiting.borrow_mut();
        let mut ready: Vec<_> = if is_first {
            self.tables.borrow().iter().copied().map(Waiter::Table).collect()
        } else {
            let marked = MARKED.with(|marked| marked.take());
            marked.iter().filter_map(|address| waiting.remove(address)).flatten().collect()
        };
        let mut wait =
            |on: Value<'gc>, waiter| waiting.entry(on.await_marking()).or_default().push(waiter);
        for waiter in ready.drain(..) {
            match waiter {
                Waiter::Value(value) => cx.mark(value),
                Waiter::Table(table) if is_dead(table.into()) => wait(table.into(), waiter),
                Waiter::Table(table) => {
                    for (&key, &value) in
                        table.entries.borrow().iter().filter(|(_, v)| is_dead(**v))
                    {
                        if is_dead(key) { wait(key, Waiter::Value(value)) } else { cx.mark(value) }
                    }
                }
            }
        }
    }

    /// Whether a key has been marked since the last round.
    pub(super) fn has_news(&self) -> bool {
        MARKED.with(|marked| !marked.borrow().is_empty())
    }

    /// Forgets whatever the coming sweep will free.
    pub(super) fn prune(&self, cx: Ctx<'gc>, is_dead: impl Fn(Value<'gc>) -> bool) {
        self.waiting.replace(HashMap::new());
        self.tables.borrow_mut().retain(|&table| !is_dead(table.into()));
        for table in self.tables.borrow().iter() {
            let mut entries = table.entries.borrow_mut();
            entries.retain(|&key, _| !is_dead(key));
            let room = entries.len() * 4;
            entries.shrink_to(room);
            drop(entries);
            table.recharge(cx);
        }
        self.slots.borrow_mut().retain(|&slot| {
            let (is_alive, has_lost) = (!is_dead(slot.into()), is_dead(slot.target()));
            if is_alive && has_lost {
                slot.target.set(Value::UNDEFINED);
                let notice = slot.notice.0.replace(Value::UNDEFINED);
                self.notices
                    .borrow_mut()
                    .extend(Some(notice).filter(|notice| !notice.is_undefined()));
            }
            is_alive && !has_lost
        });
        shrink_if_sparse(&mut self.tables.borrow_mut());
        shrink_if_sparse(&mut self.slots.borrow_mut());
    }
}

fn shrink_if_sparse<T>(list: &mut Vec<T>) {
    list.shrink_to(list.len() * 4);
}

/// An image holds both ends of every weak edge. A copy's first collection frees what only such edges
/// reach, which is at most what the host's handles kept alive in the original.
impl<'gc> Freeze<'gc> for WeakTable<'gc> {
    type Frozen = Box<[[image::Link; 2]]>;
    const HAS_FINISH: bool = true;

    fn freeze(self, freezer: &mut Freezer<'gc>) -> Freezing<Self::Frozen> {
        let entries = self.entries.borrow();
        Ok(entries.iter().map(|(&key, &value)| [freezer.link(key), freezer.link(value)]).collect())
    }

    fn thaw(_: &Self::Frozen, thawer: &Thawer<'gc>) -> Self {
        WeakTable::new(thawer.cx)
    }

    fn finish(self, entries: &Self::Frozen, thawer: &Thawer<'gc>) {
        let entries = entries.iter().map(|&[key, value]| (thawer.value(key), thawer.value(value)));
        self.entries.borrow_mut().extend(entries);
        self.recharge(thawer.cx);
    }
}

impl<'gc> Freeze<'gc> for WeakSlot<'gc> {
    type Frozen = image::Link;
    const HAS_FINISH: bool = true;

    fn freeze(self, freezer: &mut Freezer<'gc>) -> Freezing<Self::Frozen> {
        Ok(freezer.link(self.target()))
    }

    fn thaw(_: &Self::Frozen, thawer: &Thawer<'gc>) -> Self {
        WeakSlot::new(thawer.cx, Value::UNDEFINED, Value::UNDEFINED)
    }

    fn slots(self, mut visit: impl FnMut(&[Slot<'gc>])) {
        visit(std::slice::from_ref(&self.notice));
    }

    fn finish(self, target: &Self::Frozen, thawer: &Thawer<'gc>) {
        self.target.set(thawer.value(*target));
    }
}

pub(super) struct FrozenWeakState {
    kept: Vec<image::Link>,
    notices: Vec<image::Link>,
}

impl<'gc> WeakState<'gc> {
    pub(super) fn freeze(&self, freezer: &mut Freezer<'gc>) -> FrozenWeakState {
        FrozenWeakState {
            kept: self.kept.borrow().iter().map(|&value| freezer.link(value)).collect(),
            notices: self.notices.borrow().iter().map(|&value| freezer.link(value)).collect(),
        }
    }

    pub(super) fn thaw(&self, frozen: &FrozenWeakState, thawer: &Thawer<'gc>) {
        self.kept.borrow_mut().extend(frozen.kept.iter().map(|&link| thawer.value(link)));
        self.notices.borrow_mut().extend(frozen.notices.iter().map(|&link| thawer.value(link)));
    }
}
