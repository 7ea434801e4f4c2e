//! Each heap type lists its pointers once, with names. The collector ignores the names; the
//! inspector resolves them.

use super::backlog::{self, List, SLICE};
use super::{Ctx, Value};
use gc_arena::collect::Trace;
use std::cell::Cell;

/// How one heap value refers to another. Each is cheap to make, since tracing makes them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Field(&'static str),
    /// The property in this slot of the object's shape.
    Property(u32),
    Element(u32),
    /// A closure's capture, or an internal slot that the object's class names.
    Internal(u32),
    /// A slot of an environment, or a register of a frame.
    Variable(u32),
}

pub trait Visitor<'gc>: Sized {
    /// Whether this is the collector, for which weak edges do not exist.
    const IS_COLLECTOR: bool = false;

    /// `target` may be an immediate.
    fn edge(&mut self, edge: Edge, target: Value<'gc>);

    #[inline(always)]
    fn field(&mut self, name: &'static str, target: impl Into<Value<'gc>>) {
        self.edge(Edge::Field(name), target.into());
    }

    #[inline(always)]
    fn slots(&mut self, edge: impl Fn(u32) -> Edge, slots: &[Slot<'gc>]) {
        for (index, slot) in slots.iter().enumerate() {
            self.edge(edge(index as u32), slot.get());
        }
    }

    #[inline(always)]
    fn list(&mut self, list: List<'_, 'gc>) {
        list.edges(0..list.len(), self);
    }
}

pub(super) struct Marker<'a, T>(pub &'a mut T);

impl<'gc, T: Trace<'gc>> Visitor<'gc> for Marker<'_, T> {
    const IS_COLLECTOR: bool = true;

    #[inline(always)]
    fn edge(&mut self, _: Edge, target: Value<'gc>) {
        if let Some(pointer) = target.erased() {
            self.0.trace_gc(pointer);
        }
    }

    #[inline(always)]
    fn list(&mut self, list: List<'_, 'gc>) {
        let length = list.len();
        if length > SHORT {
            LISTED.set(LISTED.get() + length);
            if length > SLICE {
                return backlog::note(list);
            }
        }
        list.edges(0..length, self);
    }
}

/// A list no longer than this adds little to the cost of tracing its owner.
const SHORT: usize = 8;

thread_local! {
    /// How many entries the lists that were traced have had. `trace` can reach no VM.
    pub(super) static LISTED: Cell<usize> = const { Cell::new(0) };
}

/// A value inside the heap that can change. Setting it takes the write barrier.
#[repr(transparent)]
pub struct Slot<'gc>(pub(super) Cell<Value<'gc>>);

impl<'gc> Slot<'gc> {
    #[inline(always)]
    pub fn new(value: impl Into<Value<'gc>>) -> Self {
        Slot(Cell::new(value.into()))
    }

    #[inline(always)]
    pub fn get(&self) -> Value<'gc> {
        self.0.get()
    }

    #[inline(always)]
    pub fn set(&self, cx: Ctx<'gc>, value: impl Into<Value<'gc>>) {
        let value = value.into();
        self.0.set(value);
        cx.barrier(value);
    }

    /// For the loop, which takes the barrier itself.
    #[inline(always)]
    pub fn address(&self) -> *mut Value<'gc> {
        self.0.as_ptr()
    }

    /// The content, after `make` has replaced the hole if that was in it.
    #[inline]
    pub fn get_or_make(&self, cx: Ctx<'gc>, make: impl FnOnce() -> Value<'gc>) -> Value<'gc> {
        if self.get().is_hole() {
            self.set(cx, make());
        }
        self.get()
    }

    pub fn holes(count: usize) -> Box<[Self]> {
        (0..count).map(|_| Slot::new(Value::HOLE)).collect()
    }
}
