//! Lists that are too long to trace in one step of the collector.
//!
//! gc-arena traces a value whole. So tracing only notes a long list here, and the collector marks
//! it a slice at a time, from the end. A store takes the barrier as usual, and a value that moves
//! towards the start stays in the part still to be marked. One that moves the other way is marked.
//!
//! Rule of this file's `unsafe`: a noted list belongs to a marked value of the VM that is being
//! collected, which takes the notes at once and empties its backlog before it sweeps.
#![allow(unsafe_code)]

use super::*;
use std::cell::RefCell;
use std::mem::{ManuallyDrop, transmute};
use std::ops::Range;

/// The longest list that is traced whole, and the length of a slice. It is short in a debug build,
/// so that small tests have backlogs.
pub(super) const SLICE: usize = if cfg!(debug_assertions) { 16 } else { 2048 };

/// A list whose length a script chooses.
#[derive(Clone, Copy)]
pub enum List<'a, 'gc> {
    Elements(Object<'gc>),
    Properties(Object<'gc>),
    Keys(&'a ShapeData<'gc>),
    Entries(&'a TableData<'gc>),
}

impl<'gc> List<'_, 'gc> {
    #[inline(always)]
    pub(super) fn len(self) -> usize {
        match self {
            List::Elements(object) => object.dense_count(),
            List::Properties(object) => object.shape().slot_count() as usize,
            List::Keys(shape) => shape.listed_keys(),
            List::Entries(table) => table.listed_entries(),
        }
    }

    #[inline(always)]
    pub(super) fn edges(self, range: Range<usize>, visitor: &mut impl Visitor<'gc>) {
        match self {
            List::Elements(object) => visitor.slots(Edge::Element, &object.element_slots()[range]),
            List::Properties(object) => visitor.slots(Edge::Property, &object.slots()[range]),
            List::Keys(shape) => shape.key_edges(range, visitor),
            List::Entries(table) => table.entry_edges(range, visitor),
        }
    }
}

thread_local! {
    /// `trace` can reach no VM. It has no destructor, so that it works in those of others.
    static NOTED: ManuallyDrop<RefCell<Vec<List<'static, 'static>>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

#[cold]
pub(super) fn note(list: List<'_, '_>) {
    let list = unsafe { transmute::<List<'_, '_>, List<'static, 'static>>(list) };
    NOTED.with(|noted| noted.borrow_mut().push(list));
}

/// Each list, with how much of its start is still to be marked.
#[derive(Default)]
pub(super) struct Backlog<'gc>(RefCell<Vec<(List<'gc, 'gc>, usize)>>);

struct Barrier<'gc>(Ctx<'gc>);

impl<'gc> Visitor<'gc> for Barrier<'gc> {
    #[inline(always)]
    fn edge(&mut self, _: Edge, target: Value<'gc>) {
        if let Some(pointer) = target.erased() {
            self.0.mutation().forward_barrier(None, pointer);
        }
    }
}

impl<'gc> Ctx<'gc> {
    /// Follows every call that traces.
    pub(super) fn take_noted_lists(self) {
        let noted = NOTED.with(|noted| noted.take()).into_iter();
        let noted = noted.map(|list| unsafe { transmute::<List<'_, '_>, List<'gc, 'gc>>(list) });
        self.backlog.0.borrow_mut().extend(noted.map(|list| (list, list.len())));
    }

    /// Marks one slice, unless there is none left.
    pub(super) fn mark_slice(self) -> bool {
        let mut backlog = self.backlog.0.borrow_mut();
        let Some((list, left)) = backlog.pop() else { return false };
        let end = left.min(list.len());
        let start = end.saturating_sub(SLICE);
        list.edges(start..end, &mut Barrier(self));
        backlog.extend((start > 0).then_some((list, start)));
        true
    }

    /// Comes before these elements move `distance` places towards the end.
    #[inline(always)]
    pub(super) fn before_moving_up(self, array: Object<'gc>, moved: Range<usize>, distance: usize) {
        if self.is_marking() {
            self.mark_escaping(array, moved, distance);
        }
    }

    #[cold]
    fn mark_escaping(self, array: Object<'gc>, moved: Range<usize>, distance: usize) {
        if moved.len() <= SLICE {
            return List::Elements(array).edges(moved, &mut Barrier(self));
        }
        for &(list, left) in self.backlog.0.borrow().iter() {
            if matches!(list, List::Elements(listed) if listed == array) {
                let end = moved.end.min(left);
                list.edges(
                    moved.start.max(left.saturating_sub(distance)).min(end)..end,
                    &mut Barrier(self),
                );
            }
        }
    }
}
