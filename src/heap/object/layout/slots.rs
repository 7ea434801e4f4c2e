//! Reading, adding and moving an object's property slots, in step with its shape.
//!
//! Rule of this file's `unsafe`: a slot is initialised before the object takes a shape that counts it.

use crate::heap::object::buffer::{LARGE_BUFFER, allocate_values, fill, resize_values};
use crate::heap::*;
use std::slice;

impl<'gc> Object<'gc> {
    #[inline(always)]
    pub(in crate::heap) fn slots(self) -> &'gc [Slot<'gc>] {
        unsafe { slice::from_raw_parts(self.0.slots.get(), self.shape().slot_count() as usize) }
    }

    /// The value in a property slot.
    #[inline(always)]
    pub fn slot(self, slot: u32) -> Value<'gc> {
        self.slots()[slot as usize].get()
    }

    /// Overwrites the slot of a writable data property.
    #[inline(always)]
    pub fn set_slot(self, cx: Ctx<'gc>, slot: u32, value: Value<'gc>) {
        self.slots()[slot as usize].set(cx, value);
    }

    /// Where a property slot is, until the object's layout next changes.
    #[inline(always)]
    pub fn slot_address(self, slot: u32) -> *mut Value<'gc> {
        self.0.slots.get().wrapping_add(slot as usize).cast()
    }

    /// Whether a shared shape's `slot` can be filled without growing, and with no cache to tell.
    #[inline(always)]
    pub fn can_add_quietly(self, slot: u32) -> bool {
        slot < u32::from(self.0.capacity.get()) && !self.has(Flags::WATCHED)
    }

    /// # Safety
    /// The slots that `shape` counts are initialised, and the caller takes the barrier on it.
    #[inline(always)]
    pub unsafe fn replace_shape(self, shape: Shape<'gc>) {
        self.0.shape.set(shape);
    }

    /// Takes a shape with the same number of slots.
    pub(in crate::heap::object) fn reshape(self, cx: Ctx<'gc>, shape: Shape<'gc>) {
        assert!(shape.slot_count() == self.shape().slot_count());
        self.0.shape.set(shape);
        cx.barrier(shape.into());
    }

    /// Fills one more slot, and takes the shape that `extend` then gives, which counts it.
    #[inline]
    pub(in crate::heap::object) fn push_slot(
        self,
        cx: Ctx<'gc>,
        value: Value<'gc>,
        extend: impl FnOnce() -> Shape<'gc>,
    ) {
        let count = self.slots().len();
        if count == self.slot_capacity() {
            self.move_slots(cx, count, (count * 2).max(count + 3));
        }
        unsafe { self.0.slots.get().add(count).write(Slot::new(value)) };
        cx.barrier(value);
        let shape = extend();
        assert!(shape.slot_count() as usize == count + 1);
        self.0.shape.set(shape);
        cx.barrier(shape.into());
    }

    /// Gives an object with no properties the keys and the values of `source`.
    pub(in crate::heap::object) fn take_slots_of(self, cx: Ctx<'gc>, source: Self) {
        let (shape, values) = (source.shape(), source.slots());
        assert!(self.slots().is_empty() && self.class() == source.class());
        let shape = if shape.is_dictionary { shape.duplicate(cx) } else { shape };
        if source.has(Flags::SPARSE) {
            self.flag(Flags::SPARSE);
        }
        if values.len() > self.slot_capacity() {
            self.move_slots(cx, 0, values.len() + 2);
        }
        unsafe {
            fill(
                self.0.slots.get(),
                values.iter().map(Slot::get).inspect(|&value| cx.barrier(value)),
            )
        };
        self.0.shape.set(shape);
        cx.barrier(shape.into());
    }

    /// Drops its last properties, and takes a shared shape that counts the others.
    pub(in crate::heap::object) fn truncate_slots(self, cx: Ctx<'gc>, shape: Shape<'gc>) {
        assert!(shape.slot_count() <= self.shape().slot_count());
        self.0.shape.set(shape);
        cx.barrier(shape.into());
    }

    pub(in crate::heap::object) fn slot_capacity(self) -> usize {
        self.0.slot_capacity()
    }

    /// Gives the spare words after the first `kept` to the elements.
    #[inline(always)]
    pub(in crate::heap::object) fn limit_inline_slots(self, kept: u8) {
        self.0.capacity.set(kept);
    }

    /// Moves the first `count` slots to a new buffer.
    pub(in crate::heap::object) fn move_slots(self, cx: Ctx<'gc>, count: usize, capacity: usize) {
        assert!(count <= capacity);
        let (old, had) = (self.0.slots.get(), self.slot_capacity());
        unsafe {
            let buffer = if had >= LARGE_BUFFER {
                resize_values(cx, old.sub(1), had + 1, capacity + 1)
            } else {
                let buffer = allocate_values(cx, capacity + 1);
                buffer.add(1).copy_from_nonoverlapping(old, count);
                self.0.free_slots();
                buffer
            };
            buffer.cast::<u64>().write(capacity as u64);
            self.0.slots.set(buffer.add(1));
        }
        self.0.capacity.set(capacity.min(255) as u8);
        self.flag(Flags::OWNS_SLOTS);
    }
}
