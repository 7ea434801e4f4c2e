//! Objects in an image. A copy has its properties in its own allocation wherever they fit.
//!
//! Rule of this file's `unsafe`: `thaw` initialises every raw word and slot, as its parent requires.

use super::{Header, fill};
use crate::heap::image::Link;
use crate::heap::*;
use std::iter::repeat_n;

/// What the raw words hold.
enum Raw {
    Nothing,
    Code(Link),
    Native(&'static Native),
    Elements([u32; 3]),
}

pub struct FrozenObject {
    shape: Link,
    raw: Raw,
    flags: Flags,
    class: Class,
    internal_count: u8,
    /// The room for properties that it had.
    capacity: u8,
    element: Option<ElementType>,
}

impl<'gc> Freeze<'gc> for Object<'gc> {
    type Frozen = FrozenObject;

    fn freeze(self, freezer: &mut Freezer<'gc>) -> Freezing<FrozenObject> {
        let Header { shape, class, words: _, internal_count, capacity, flags, element, slots: _ } =
            &*self.0;
        let raw = match (self.code(), self.native()) {
            (Some(code), _) => Raw::Code(freezer.need(code)),
            (_, Some(native)) => Raw::Native(native),
            _ if class.has_elements() => Raw::Elements(self.extent()),
            _ => Raw::Nothing,
        };
        assert!(class.raw_words() == 0 || !matches!(raw, Raw::Nothing));
        let of_this_heap =
            Flags::WATCHED | Flags::AWAITED | Flags::OWNS_SLOTS | Flags::OWNS_ELEMENTS;
        Ok(FrozenObject {
            shape: freezer.need(shape.get()),
            raw,
            flags: flags.get().without(of_this_heap),
            class: *class,
            internal_count: *internal_count,
            capacity: if self.has(Flags::OWNS_SLOTS) { 0 } else { capacity.get() },
            element: element.get(),
        })
    }

    #[inline(always)]
    fn thaw(frozen: &FrozenObject, thawer: &Thawer<'gc>) -> Self {
        let (cx, shape): (_, Shape) = (thawer.cx, thawer.node(frozen.shape));
        let (class, internals) = (frozen.class, usize::from(frozen.internal_count));
        let properties = shape.slot_count() as usize;
        let room = properties.max(frozen.capacity.into());
        let fits = class.raw_words() + internals + room <= MAX_WORDS;
        let blank = |count| repeat_n(Value::UNDEFINED, count);
        let object = unsafe {
            let kind = (class, frozen.flags);
            match frozen.raw {
                Raw::Elements(extent) => Self::with_holes(cx, shape, kind, extent),
                _ => Self::allocate(cx, shape, kind, internals, if fits { room } else { 0 }),
            }
        };
        match frozen.raw {
            Raw::Code(code) => unsafe { object.word(0).cast::<Code>().write(thawer.node(code)) },
            Raw::Native(native) => unsafe { object.word(0).cast::<&Native>().write(native) },
            Raw::Nothing | Raw::Elements(_) => {}
        }
        if properties > object.slot_capacity() {
            object.move_slots(cx, 0, properties);
        }
        unsafe {
            fill(object.word(class.raw_words()).cast(), blank(internals));
            fill(object.0.slots.get(), blank(properties));
        }
        object.0.element.set(frozen.element);
        object
    }

    #[inline(always)]
    fn slots(self, mut visit: impl FnMut(&[Slot<'gc>])) {
        visit(self.internals());
        visit(Object::slots(self));
        visit(self.element_slots());
    }
}
