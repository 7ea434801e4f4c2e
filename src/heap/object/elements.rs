//! The dense elements of arrays and `arguments`.
//!
//! A dense element is the hole, or has the attributes that the object's flags give them all: the
//! default, sealed or frozen. Any other element is a property in the object's dictionary, which
//! makes the object `SPARSE`.
//!
//! Rules of this file's `unsafe`: `data` has room for `capacity` values, of which `count` are
//! initialised, and lies `front` values into its buffer. No slice of it is kept across a change.
#![allow(unsafe_code)]

use super::buffer::{LARGE_BUFFER, allocate_values, fill, free_values, resize_values};
use crate::heap::*;
use std::cell::Cell;
use std::ops::Range;
use std::slice;

const RAW_WORDS: usize = Class::Array.raw_words();
const MAX_INLINE_ELEMENTS: usize = 16;
/// More elements than this are kept in the dictionary.
pub const MAX_DENSE: usize = 1 << 28;

#[repr(C)]
pub(super) struct Elements<'gc> {
    data: Cell<*mut Slot<'gc>>,
    count: Cell<u32>,
    capacity: Cell<u32>,
    /// An array's `length`, which is at least `count`.
    length: Cell<u32>,
    /// The room before the first element, which `shift` leaves and `unshift` uses.
    front: Cell<u32>,
}

impl Elements<'_> {
    fn buffer_capacity(&self) -> usize {
        self.capacity.get() as usize + self.front.get() as usize
    }

    /// # Safety
    /// The object owns the buffer, which is not used again.
    pub(super) unsafe fn free(&self) {
        let start = self.data.get().wrapping_sub(self.front.get() as usize);
        unsafe { free_values(start, self.buffer_capacity()) };
    }
}

const _: () = assert!(size_of::<Elements>() <= RAW_WORDS * 8);

impl<'gc> Object<'gc> {
    /// An array, or `arguments`, with these properties and elements, and room for `spare` more.
    #[inline(always)]
    pub fn with_elements(
        cx: Ctx<'gc>,
        class: Class,
        shape: Shape<'gc>,
        properties: &[Value<'gc>],
        values: impl ExactSizeIterator<Item = Value<'gc>>,
        spare: usize,
    ) -> Self {
        assert!(properties.len() == shape.slot_count() as usize);
        unsafe { Self::around_elements(cx, class, shape, properties, values, spare) }
    }

    /// # Safety
    /// The caller initialises the slots that `shape` counts after `properties`.
    #[inline(always)]
    unsafe fn around_elements(
        cx: Ctx<'gc>,
        class: Class,
        shape: Shape<'gc>,
        properties: &[Value<'gc>],
        values: impl ExactSizeIterator<Item = Value<'gc>>,
        spare: usize,
    ) -> Self {
        assert!(class.has_elements());
        let (count, wanted) = (values.len(), values.len() + spare);
        assert!(wanted <= MAX_DENSE);
        let inline = if wanted <= MAX_INLINE_ELEMENTS { wanted } else { 0 };
        let kind = (class, Flags::NONE);
        let object = unsafe { Self::allocate(cx, shape, kind, 0, properties.len() + inline) };
        object.limit_inline_slots(properties.len() as u8);
        let first = RAW_WORDS + properties.len();
        let (data, capacity) = if inline == wanted {
            (object.word(first).cast(), object.word_count() - first)
        } else {
            object.flag(Flags::OWNS_ELEMENTS);
            (allocate_values(cx, wanted), wanted)
        };
        let elements = Elements {
            data: Cell::new(data),
            count: Cell::new(count as u32),
            capacity: Cell::new(capacity as u32),
            length: Cell::new(count as u32),
            front: Cell::new(0),
        };
        unsafe {
            object.word(0).cast::<Elements>().write(elements);
            fill(object.word(RAW_WORDS).cast(), properties.iter().copied());
            fill(data, values);
        }
        object
    }

    /// The count of its dense elements, the room for them, and its length.
    pub(super) fn extent(self) -> [u32; 3] {
        let Elements { count, capacity, length, data: _, front: _ } = self.elements();
        [count, capacity, length].map(Cell::get)
    }

    /// An array or `arguments` of `count` holes, with no room for properties.
    ///
    /// # Safety
    /// The caller makes room for the slots that `shape` counts, and initialises them.
    pub(super) unsafe fn with_holes(
        cx: Ctx<'gc>,
        shape: Shape<'gc>,
        (class, flags): (Class, Flags),
        [count, capacity, length]: [u32; 3],
    ) -> Self {
        let (holes, spare) = (std::iter::repeat_n(Value::HOLE, count as usize), capacity - count);
        let object = unsafe { Self::around_elements(cx, class, shape, &[], holes, spare as usize) };
        object.flag(flags);
        object.elements().length.set(length);
        object
    }

    /// A plain array. Reserve first if it may be large.
    #[inline(always)]
    pub fn array(cx: Ctx<'gc>, values: impl ExactSizeIterator<Item = Value<'gc>>) -> Self {
        let spare = if values.len() == 0 { 4 } else { 0 };
        Self::with_elements(cx, Class::Array, cx.array_shape(), &[], values, spare)
    }

    #[inline(always)]
    fn elements(self) -> &'gc Elements<'gc> {
        assert!(self.class().has_elements());
        unsafe { &*self.word(0).cast() }
    }

    #[inline(always)]
    pub(in crate::heap) fn element_slots(self) -> &'gc [Slot<'gc>] {
        if !self.class().has_elements() {
            return &[];
        }
        let elements = self.elements();
        unsafe { slice::from_raw_parts(elements.data.get(), elements.count.get() as usize) }
    }

    /// How many elements are dense, holes included. Other classes have none.
    #[inline(always)]
    pub fn dense_count(self) -> usize {
        self.element_slots().len()
    }

    /// Where a dense element of an array or of unmapped `arguments` is, until they next change.
    #[inline(always)]
    pub fn element_address(self, index: usize) -> Option<*mut Value<'gc>> {
        if !matches!(self.class(), Class::Array | Class::Arguments) {
            return None;
        }
        let elements = self.elements();
        (index < elements.count.get() as usize)
            .then(|| unsafe { elements.data.get().add(index) }.cast())
    }

    /// A dense element of an array or of unmapped `arguments`, unless it is the hole.
    #[inline(always)]
    pub fn element(self, index: usize) -> Option<Value<'gc>> {
        unsafe { self.element_address(index)?.read() }.present()
    }

    /// The dense elements of an array or of unmapped `arguments`, holes included.
    #[inline]
    pub fn dense(
        self,
        range: Range<usize>,
    ) -> impl ExactSizeIterator<Item = Value<'gc>> + DoubleEndedIterator {
        range.map(move |index| self.element_address(index).map_or(Value::HOLE, |at| unsafe { *at }))
    }

    /// Overwrites one of the dense elements, which are not frozen. To fill a hole, check
    /// [`Self::takes_new_elements`].
    #[inline(always)]
    pub fn set_element(self, cx: Ctx<'gc>, index: usize, value: Value<'gc>) {
        self.element_slots()[index].set(cx, value);
    }

    #[inline(always)]
    pub fn array_length(self) -> u32 {
        self.elements().length.get()
    }

    /// Whether adding a dense element is all that assigning to a missing index would do, and
    /// reading a hole gives `undefined`.
    #[inline(always)]
    pub fn takes_new_elements(self, cx: Ctx<'gc>) -> bool {
        self.plainly_takes_new_elements(cx)
            || (!self.hinders_new_elements() && self.inherits_no_indices(cx))
    }

    /// The same, if that can be told without looking at the prototypes.
    #[inline(always)]
    pub fn plainly_takes_new_elements(self, cx: Ctx<'gc>) -> bool {
        !self.hinders_new_elements() && !cx.indexed_prototypes.get()
    }

    #[inline(always)]
    fn hinders_new_elements(self) -> bool {
        self.has(Flags::HINDERS_ELEMENTS)
    }

    /// Whether this is an array whose elements are all dense, and that behaves as a plain vector.
    #[inline(always)]
    pub fn is_dense_array(self, cx: Ctx<'gc>) -> bool {
        self.class() == Class::Array
            && self.dense_count() == self.array_length() as usize
            && self.takes_new_elements(cx)
    }

    /// Whether this is an array or unmapped `arguments` whose dense elements are all that reading
    /// an index could find. It may be frozen.
    #[inline(always)]
    pub fn reads_densely(self, cx: Ctx<'gc>) -> bool {
        matches!(self.class(), Class::Array | Class::Arguments)
            && !self.has(Flags::SPARSE)
            && (!cx.indexed_prototypes.get() || self.inherits_no_indices(cx))
    }

    /// As [`is_dense_array`](Self::is_dense_array), for reading alone.
    #[inline(always)]
    pub fn reads_as_dense_array(self, cx: Ctx<'gc>) -> bool {
        self.class() == Class::Array
            && self.dense_count() == self.array_length() as usize
            && self.reads_densely(cx)
    }

    /// The attributes of every dense element.
    #[inline]
    pub fn element_attrs(self) -> Attrs {
        Attrs::ENUMERABLE
            .set(Attrs::WRITABLE, !self.has(Flags::FROZEN_ELEMENTS))
            .set(Attrs::CONFIGURABLE, !self.has(Flags::SEALED_ELEMENTS))
    }

    /// Seals or freezes the dense elements and the length of an array that cannot be extended.
    pub fn seal_elements(self, freezes: bool) {
        assert!(self.class() == Class::Array && self.has(Flags::NOT_EXTENSIBLE));
        self.flag(Flags::SEALED_ELEMENTS);
        if freezes {
            self.flag(Flags::FROZEN_ELEMENTS | Flags::FIXED_LENGTH);
        }
    }

    /// The bytes that growing to `count` dense elements would allocate.
    #[inline]
    pub fn growth_bytes(self, count: usize) -> usize {
        let capacity = self.elements().capacity.get() as usize;
        if count <= capacity { 0 } else { self.grown_capacity(count) * size_of::<Value>() }
    }

    fn grown_capacity(self, count: usize) -> usize {
        let have = self.dense_count();
        count.max(if have < 1024 { have * 2 + 4 } else { have + have / 2 }).min(MAX_DENSE)
    }

    /// Whether `count` dense elements fit without collecting first. A fast path declines if not.
    #[inline]
    pub fn can_grow_to(self, cx: Ctx<'gc>, count: usize) -> bool {
        count <= MAX_DENSE && cx.meter.affords(self.growth_bytes(count))
    }

    #[inline(always)]
    pub fn has_room_to_push(self) -> bool {
        self.elements().count.get() < self.elements().capacity.get()
    }

    /// Adds a dense element after the last one. It may be the hole.
    #[inline(always)]
    pub fn push_element(self, cx: Ctx<'gc>, value: Value<'gc>) {
        let count = self.dense_count();
        if !self.has_room_to_push() {
            self.reallocate(cx, self.grown_capacity(count + 1), count + 1);
        }
        unsafe { self.push_within_capacity(value) };
        cx.barrier(value);
    }

    /// # Safety
    /// There is room to push, and the caller takes the barrier on `value`.
    #[inline(always)]
    pub unsafe fn push_within_capacity(self, value: Value<'gc>) {
        let elements = self.elements();
        let count = elements.count.get();
        unsafe { elements.data.get().add(count as usize).write(Slot::new(value)) };
        elements.count.set(count + 1);
        elements.length.set(elements.length.get().max(count + 1));
    }

    /// Makes room for `count` dense elements.
    #[inline]
    pub fn reserve_elements(self, cx: Ctx<'gc>, count: usize) {
        if count > self.elements().capacity.get() as usize {
            self.reallocate(cx, self.grown_capacity(count), count);
        }
    }

    /// Extends the dense elements with holes, and the length with them.
    pub fn extend_with_holes(self, cx: Ctx<'gc>, count: usize) {
        self.reserve_elements(cx, count);
        let elements = self.elements();
        let holes = (self.dense_count()..count).map(|_| Value::HOLE);
        unsafe { fill(elements.data.get().add(self.dense_count()), holes) };
        elements.count.set(elements.count.get().max(count as u32));
        elements.length.set(elements.length.get().max(count as u32));
    }

    /// Sets the length and drops the dense elements past it. Sparse ones are the caller's task.
    #[inline]
    pub fn set_array_length(self, cx: Ctx<'gc>, length: u32) {
        let elements = self.elements();
        elements.length.set(length);
        if length < elements.count.get() {
            elements.count.set(length);
            self.release_spare_room(cx);
        }
    }

    #[inline]
    fn release_spare_room(self, cx: Ctx<'gc>) {
        let count = self.dense_count();
        if self.owned_element_capacity() > 4 * count + 256 {
            self.reallocate(cx, 2 * count + 4, count);
        }
    }

    /// Copies dense elements to `to`, as `memmove` does.
    pub fn copy_elements(self, cx: Ctx<'gc>, from: Range<usize>, to: usize) {
        let (slots, count) = (self.element_slots(), from.len());
        assert!(from.end <= slots.len() && to + count <= slots.len());
        if to > from.start {
            cx.before_moving_up(self, from.clone(), to - from.start);
        }
        let data = self.elements().data.get();
        unsafe { data.add(to).copy_from(data.add(from.start), count) };
    }

    /// Adds dense elements of another array, holes included, after the last one.
    #[inline]
    pub fn append_elements(self, cx: Ctx<'gc>, source: Self, range: Range<usize>) {
        let (count, elements) = (self.dense_count() + range.len(), self.elements());
        self.reserve_elements(cx, count);
        let added = &source.element_slots()[range];
        let end = elements.data.get().wrapping_add(self.dense_count());
        unsafe { end.copy_from_nonoverlapping(added.as_ptr(), added.len()) };
        elements.count.set(count as u32);
        elements.length.set(elements.length.get().max(count as u32));
        if cx.is_marking() {
            added.iter().for_each(|slot| cx.barrier(slot.get()));
        }
    }

    /// Overwrites dense elements from `to` on with those of `source` that are no holes.
    pub fn overlay_elements(self, cx: Ctx<'gc>, to: usize, source: Self, range: Range<usize>) {
        let slots = &self.element_slots()[to..][..range.len()];
        for (slot, from) in slots.iter().zip(&source.element_slots()[range]) {
            if !from.get().is_hole() {
                slot.set(cx, from.get());
            }
        }
    }

    /// Overwrites dense elements with one value, which may be the hole.
    pub fn fill_elements(self, cx: Ctx<'gc>, range: Range<usize>, value: Value<'gc>) {
        assert!(range.start <= range.end && range.end <= self.dense_count());
        let values = std::iter::repeat_n(value, range.len());
        unsafe { fill(self.elements().data.get().add(range.start), values) };
        cx.barrier(value);
    }

    #[inline]
    pub fn swap_elements(self, cx: Ctx<'gc>, first: usize, second: usize) {
        assert!(first.max(second) < self.dense_count());
        cx.barrier(self.element_slots()[first.min(second)].get());
        let data = self.elements().data.get();
        unsafe { data.add(first).swap(data.add(second)) };
    }

    /// Removes the first `count` elements of a dense array, in constant time.
    pub fn drop_front(self, cx: Ctx<'gc>, count: u32) {
        let elements = self.elements();
        assert!(count <= elements.count.get());
        elements.data.set(elements.data.get().wrapping_add(count as usize));
        elements.front.set(elements.front.get() + count);
        for field in [&elements.count, &elements.capacity, &elements.length] {
            field.set(field.get() - count);
        }
        self.release_spare_room(cx);
    }

    /// Puts values before the first element of a dense array, in amortised constant time each.
    /// It declines if the memory for that is not at hand.
    pub fn prepend_elements(self, cx: Ctx<'gc>, values: &[Value<'gc>]) -> Option<()> {
        let (elements, count) = (self.elements(), self.dense_count());
        if values.len() > elements.front.get() as usize {
            let front = values.len() + count / 2 + 4;
            let capacity = (elements.capacity.get() as usize).min(2 * count);
            let total = Some(front + capacity).filter(|&total| total <= MAX_DENSE)?;
            cx.meter
                .affords(total * size_of::<Value>())
                .then(|| self.move_to(cx, front, capacity))?;
        }
        cx.before_moving_up(self, 0..count, values.len());
        let added = values.len() as u32;
        elements.data.set(elements.data.get().wrapping_sub(values.len()));
        elements.front.set(elements.front.get() - added);
        for field in [&elements.count, &elements.capacity, &elements.length] {
            field.set(field.get() + added);
        }
        unsafe { fill(elements.data.get(), values.iter().copied()) };
        values.iter().for_each(|&value| cx.barrier(value));
        Some(())
    }

    #[inline(never)]
    fn reallocate(self, cx: Ctx<'gc>, capacity: usize, needed: usize) {
        assert!(needed <= capacity);
        self.move_to(cx, 0, capacity);
    }

    fn move_to(self, cx: Ctx<'gc>, front: usize, capacity: usize) {
        assert!(self.dense_count() <= capacity);
        let elements = self.elements();
        let (old, owned) = (elements.data.get(), self.owned_element_capacity());
        let data = if owned >= LARGE_BUFFER && front == 0 && elements.front.get() == 0 {
            unsafe { resize_values(cx, old, owned, capacity) }
        } else {
            let data = allocate_values(cx, front + capacity).wrapping_add(front);
            unsafe {
                data.copy_from_nonoverlapping(old, self.dense_count());
                if self.has(Flags::OWNS_ELEMENTS) {
                    elements.free();
                }
            }
            data
        };
        elements.data.set(data);
        elements.capacity.set(capacity as u32);
        elements.front.set(front as u32);
        self.flag(Flags::OWNS_ELEMENTS);
    }

    #[inline]
    pub(super) fn owned_element_capacity(self) -> usize {
        if self.has(Flags::OWNS_ELEMENTS) { self.elements().buffer_capacity() } else { 0 }
    }
}

#[cfg(feature = "jit")]
pub(super) mod offsets {
    use super::Elements;
    use crate::heap::offsets::WORDS;
    use std::mem::offset_of;

    pub const ELEMENTS: i32 = WORDS + offset_of!(Elements, data) as i32;
    pub const COUNT: i32 = WORDS + offset_of!(Elements, count) as i32;
    pub const ELEMENT_CAPACITY: i32 = WORDS + offset_of!(Elements, capacity) as i32;
    pub const LENGTH: i32 = WORDS + offset_of!(Elements, length) as i32;
}
