//! How an object is stored: one allocation, in one of a few sizes.
//!
//! ```text
//! shape | class, counts, flags | slots -> | raw words | internal slots | properties | elements
//! ```
//!
//! The class fixes the raw words. Properties and elements start in the spare words, and move to a
//! buffer of their own when they outgrow them. A property buffer has its capacity before it.
//!
//! Rules of this file's `unsafe`: the internal slots, and as many property slots as the shape
//! counts, are initialised before `mutate` ends. A slice of property slots is not kept across a
//! change of shape. `Drop` follows no `Gc` pointer, since the target may have been swept first,
//! and makes none to the object itself.
#![allow(unsafe_code)]

mod image;
mod slots;

use super::buffer::{fill, free_values};
use super::elements::Elements;
use crate::heap::*;
use gc_arena::collect::Trace;
use gc_arena::{Collect, Gc};
use std::cell::{Cell, UnsafeCell};
use std::mem::MaybeUninit;
use std::slice;

/// The most words that follow a header.
pub const MAX_WORDS: usize = 32;

#[repr(C, align(8))]
pub struct Header<'gc> {
    shape: Cell<Shape<'gc>>,
    class: Class,
    words: u8,
    internal_count: u8,
    /// The room for properties, or 255 if there is more.
    capacity: Cell<u8>,
    flags: Cell<Flags>,
    /// A typed array's element type.
    pub(super) element: Cell<Option<ElementType>>,
    slots: Cell<*mut Slot<'gc>>,
}

#[repr(C)]
struct Allocation<'gc, const WORDS: usize> {
    /// It is written in place. One that is built apart and copied in stalls the processor.
    header: UnsafeCell<MaybeUninit<Header<'gc>>>,
    words: UnsafeCell<MaybeUninit<[u64; WORDS]>>,
}

impl<'gc> Header<'gc> {
    #[inline(always)]
    fn has(&self, flags: Flags) -> bool {
        self.flags.get().intersects(flags)
    }

    fn slot_capacity(&self) -> usize {
        if self.has(Flags::OWNS_SLOTS) {
            unsafe { self.slots.get().cast::<u64>().sub(1).read() as usize }
        } else {
            self.capacity.get().into()
        }
    }

    /// # Safety
    /// The buffer is not used again.
    unsafe fn free_slots(&self) {
        if self.has(Flags::OWNS_SLOTS) {
            unsafe { free_values(self.slots.get().sub(1), self.slot_capacity() + 1) };
        }
    }

    /// # Safety
    /// The object is being dropped, and these are its `words`.
    #[inline(never)]
    unsafe fn free_buffers(&self, words: *const u64) {
        unsafe { self.free_slots() };
        if self.has(Flags::OWNS_ELEMENTS) {
            unsafe { (*words.cast::<Elements>()).free() };
        }
    }
}

impl<'gc, const WORDS: usize> Allocation<'gc, WORDS> {
    /// Its address and its words.
    ///
    /// # Safety
    /// The caller writes the header before anything can panic.
    #[inline(always)]
    unsafe fn make(cx: Ctx<'gc>) -> (*mut Header<'gc>, u8) {
        let header = UnsafeCell::new(MaybeUninit::uninit());
        let words = UnsafeCell::new(MaybeUninit::uninit());
        let address = Gc::as_ptr(Gc::new(cx.mutation(), Self { header, words }));
        address.expose_provenance();
        (address.cast_mut().cast(), WORDS as u8)
    }
}

unsafe impl<'gc, const WORDS: usize> Collect<'gc> for Allocation<'gc, WORDS> {
    fn trace<C: Trace<'gc>>(&self, tracer: &mut C) {
        // `Gc::from_ptr` needs the pointer that `make` exposed, which covers gc-arena's header too.
        let pointer = std::ptr::with_exposed_provenance(std::ptr::from_ref(self).addr());
        Object(unsafe { Gc::from_ptr(pointer) }).trace(tracer);
    }
}

impl<const WORDS: usize> Drop for Allocation<'_, WORDS> {
    #[inline]
    fn drop(&mut self) {
        credit(GC_HEADER + size_of::<Self>());
        let header = unsafe { self.header.get_mut().assume_init_ref() };
        if header.has(Flags::OWNS_SLOTS | Flags::OWNS_ELEMENTS) {
            unsafe { header.free_buffers(self.words.get().cast()) };
        }
        // A use after this then crashes, where it could have gone unnoticed.
        if cfg!(debug_assertions) {
            unsafe { self.header.get().write_bytes(0xff, 1) };
        }
    }
}

/// A pointer to an object. `==` compares addresses.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Object<'gc>(pub(in crate::heap) Gc<'gc, Header<'gc>>);

impl PartialEq for Object<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        Gc::ptr_eq(self.0, other.0)
    }
}

impl<'gc> Object<'gc> {
    /// An object with room for at least `spare` more words, all of it set aside for properties.
    ///
    /// # Safety
    /// The caller initialises the raw words, the internal slots, and the slots that `shape` counts.
    #[inline(always)]
    pub(super) unsafe fn allocate(
        cx: Ctx<'gc>,
        shape: Shape<'gc>,
        (class, flags): (Class, Flags),
        internal_count: usize,
        spare: usize,
    ) -> Self {
        let fixed = class.raw_words() + internal_count;
        macro_rules! smallest_of {
            ($($words:literal)*) => {
                match fixed + spare {
                    $(..=$words => unsafe { Allocation::<$words>::make(cx) },)*
                    _ => panic!("an object's words are bounded before it is made"),
                }
            };
        }
        #[allow(clippy::match_overlapping_arm)]
        let (address, words) = smallest_of!(1 2 3 4 5 7 9 11 15 19 23 32);
        let slots = address.wrapping_add(1).cast::<Slot>().wrapping_byte_add(fixed * 8);
        let object = unsafe {
            address.write(Header {
                shape: Cell::new(shape),
                class,
                words,
                internal_count: internal_count as u8,
                capacity: Cell::new(words.wrapping_sub(fixed as u8)),
                flags: Cell::new(flags),
                element: Cell::new(None),
                slots: Cell::new(slots),
            });
            Object(Gc::from_ptr(address))
        };
        cx.charge_for(object.into(), GC_HEADER + size_of::<Header>() + usize::from(words) * 8);
        object
    }

    /// An object of `shape` with these internal slots and property values, and room for `spare`
    /// more. The class has no raw words, and is the one that the shape was made for.
    #[inline(always)]
    pub fn with_values(
        cx: Ctx<'gc>,
        class: Class,
        shape: Shape<'gc>,
        internals: impl ExactSizeIterator<Item = Value<'gc>>,
        properties: impl ExactSizeIterator<Item = Value<'gc>>,
        spare: usize,
    ) -> Self {
        assert!(class.raw_words() == 0 && properties.len() == shape.slot_count() as usize);
        let inline = (properties.len() + spare).min(MAX_WORDS - internals.len());
        let kind = (class, Flags::NONE);
        let object = unsafe { Self::allocate(cx, shape, kind, internals.len(), inline) };
        unsafe { fill(object.word(0).cast(), internals) };
        if properties.len() > inline {
            object.move_slots(cx, 0, properties.len() + spare);
        }
        unsafe { fill(object.0.slots.get(), properties) };
        object
    }

    /// An ordinary object with the properties of `shape`.
    #[inline(always)]
    pub fn plain(cx: Ctx<'gc>, shape: Shape<'gc>, values: &[Value<'gc>]) -> Self {
        let spare = if values.is_empty() { 3 } else { 0 };
        Self::with_values(cx, Class::Plain, shape, [].into_iter(), values.iter().copied(), spare)
    }

    /// What `new` makes: an ordinary object of a root shape, as roomy as its like have needed.
    #[inline(always)]
    pub fn instance(cx: Ctx<'gc>, shape: Shape<'gc>) -> Self {
        let spare = shape.expected_slots.get().into();
        Self::with_values(cx, Class::Plain, shape, [].into_iter(), [].into_iter(), spare)
    }

    /// An object with internal slots, and no properties yet. `prototype` is an object or null.
    #[inline]
    pub fn new(
        cx: Ctx<'gc>,
        class: Class,
        prototype: Value<'gc>,
        internals: &[Value<'gc>],
    ) -> Self {
        Self::with_internals(cx, class, prototype, internals.iter().copied())
    }

    #[inline(always)]
    pub fn with_internals(
        cx: Ctx<'gc>,
        class: Class,
        prototype: Value<'gc>,
        internals: impl ExactSizeIterator<Item = Value<'gc>>,
    ) -> Self {
        let shape = Shape::root(cx, class, prototype);
        let spare = usize::from(shape.expected_slots.get()).min(4);
        Self::with_values(cx, class, shape, internals, [].into_iter(), spare)
    }

    #[inline(always)]
    pub(super) fn word(self, index: usize) -> *mut u64 {
        debug_assert!(index <= usize::from(self.0.words));
        unsafe { Gc::as_ptr(self.0).add(1).cast::<u64>().add(index).cast_mut() }
    }

    #[inline(always)]
    pub(super) fn word_count(self) -> usize {
        self.0.words.into()
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        Gc::as_ptr(self.0).addr()
    }

    #[inline(always)]
    pub fn class(self) -> Class {
        self.0.class
    }

    #[inline(always)]
    pub fn shape(self) -> Shape<'gc> {
        self.0.shape.get()
    }

    #[inline(always)]
    pub fn prototype(self) -> Option<Object<'gc>> {
        self.shape().prototype.as_object()
    }

    /// Whether it has any of `flags`.
    #[inline(always)]
    pub fn has(self, flags: Flags) -> bool {
        self.0.has(flags)
    }

    #[inline(always)]
    pub fn flag(self, flags: Flags) {
        self.0.flags.set(self.0.flags.get() | flags);
    }

    #[inline(always)]
    pub(in crate::heap) fn unflag(self, flags: Flags) {
        self.0.flags.set(self.0.flags.get().without(flags));
    }

    #[inline(always)]
    pub fn is_callable(self) -> bool {
        self.has(Flags::CALLABLE)
    }

    #[inline(always)]
    pub fn internals(self) -> &'gc [Slot<'gc>] {
        let first = self.word(self.class().raw_words());
        unsafe { slice::from_raw_parts(first.cast(), self.0.internal_count.into()) }
    }

    #[inline(always)]
    pub fn internal(self, index: usize) -> Value<'gc> {
        self.internals()[index].get()
    }

    #[inline(always)]
    pub fn set_internal(self, cx: Ctx<'gc>, index: usize, value: impl Into<Value<'gc>>) {
        self.internals()[index].set(cx, value);
    }

    #[inline(never)]
    fn trace(self, tracer: &mut impl Trace<'gc>) {
        if self.has(Flags::AWAITED) {
            self.unflag(Flags::AWAITED);
            report_marked(self.address());
        }
        self.edges(&mut Marker(tracer));
    }

    #[inline(always)]
    fn edges(self, visitor: &mut impl Visitor<'gc>) {
        visitor.field("shape", self.shape());
        visitor.list(List::Properties(self));
        if self.class() != Class::Plain {
            visitor.field("code", self.code());
            visitor.slots(Edge::Internal, self.internals());
            visitor.list(List::Elements(self));
        }
    }

    pub(in crate::heap) fn inspect(self, visitor: &mut impl Visitor<'gc>) -> usize {
        self.edges(visitor);
        let slots = if self.has(Flags::OWNS_SLOTS) { self.slot_capacity() + 1 } else { 0 };
        let words = self.word_count() + slots + self.owned_element_capacity();
        GC_HEADER + size_of::<Header>() + words * size_of::<Value>()
    }
}

const _: () = assert!(size_of::<Header>() <= 24);

#[cfg(feature = "jit")]
pub(super) mod offsets {
    use super::{ElementType, Header};
    use std::mem::offset_of;

    pub const SHAPE: i32 = offset_of!(Header, shape) as i32;
    pub const CLASS: i32 = offset_of!(Header, class) as i32;
    pub const CAPACITY: i32 = offset_of!(Header, capacity) as i32;
    pub const FLAGS: i32 = offset_of!(Header, flags) as i32;
    pub const ELEMENT_TYPE: i32 = offset_of!(Header, element) as i32;
    pub const SLOTS: i32 = offset_of!(Header, slots) as i32;
    /// The first word after the header, which in a closure is its code.
    pub const WORDS: i32 = size_of::<Header>() as i32;
    pub const CODE: i32 = WORDS;
    pub const CAPTURES: i32 = CODE + 8;

    // So a typed array has its type's own byte there, and no other object has.
    const _: () = assert!(size_of::<Option<ElementType>>() == 1);
}
