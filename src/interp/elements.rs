//! Properties by computed key: array elements first, then typed arrays, strings and names.

use super::dispatch::*;
use super::properties::{finish_read, finish_write};
use crate::bytecode::Reg;
use crate::heap::*;
use crate::operations::resolve::read_data;
use crate::operations::*;

/// An int32 as an index. A negative one is past every end.
#[inline(always)]
fn as_index(key: Value<'_>) -> Option<usize> {
    key.as_int().map(|int| int as u32 as usize)
}

/// The element types that have handlers of their own.
const ELEMENTS: [ElementType; 9] = {
    use ElementType::*;
    [Int8, Uint8, Uint8Clamped, Int16, Uint16, Int32, Uint32, Float32, Float64]
};

/// An access that has met a typed array of the type `ELEMENTS[WHICH]`, and expects more of them.
#[repr(transparent)]
struct Typed<const WHICH: usize, O>(O);

/// Specialises the record, which is an `O`, for the type of `array`.
macro_rules! expect_more {
    ($at:expr, $op:ty, $array:expr) => {
        expect_more!($at, $op, $array, 0 1 2 3 4 5 6 7 8)
    };
    ($at:expr, $op:ty, $array:expr, $($which:literal)*) => {
        $(if $array.holds(ELEMENTS[$which]) {
            unsafe { $at.specialise::<Typed<$which, $op>>() }
        })*
    };
}

impl<'gc, const WHICH: usize, S: Source<'gc>> Op<'gc> for Typed<WHICH, GetKeyed<S>> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let (Typed(op), element) = (self, ELEMENTS[WHICH]);
        if let Some(address) = typed_address(at.get(op.object), element, op.key.read(at))
            && let Some(value) = element.decode_number(unsafe { element.load(address) })
        {
            return at.give::<Self, T>(op.dst, value);
        }
        at.retry_as::<GetKeyed<S>>()
    }
}

impl<'gc, const WHICH: usize, S: Source<'gc>> Op<'gc> for Typed<WHICH, SetKeyed<S>> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let (Typed(op), element) = (self, ELEMENTS[WHICH]);
        if let Some(address) = typed_address(at.get(op.object), element, at.get(op.key))
            && let Some(raw) = element.encode_number(op.value.read(at))
        {
            unsafe { element.store(address, raw) };
            return at.next::<Self, T>();
        }
        at.retry_as::<SetKeyed<S>>()
    }
}

#[inline(always)]
fn typed_address(base: Value<'_>, element: ElementType, key: Value<'_>) -> Option<*mut u8> {
    base.as_object().filter(|array| array.holds(element))?.typed_address(element, as_index(key)?)
}

#[repr(C)]
pub struct GetKeyed<S> {
    pub dst: Reg,
    pub object: Reg,
    pub key: S,
}

impl<'gc, S: Source<'gc>> Op<'gc> for GetKeyed<S> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        if let Some(object) = at.get(self.object).as_object()
            && let Some(value) = as_index(self.key.read(at)).and_then(|index| object.element(index))
        {
            return at.give::<Self, T>(self.dst, value);
        }
        at.warm::<Self>()
    }

    #[inline(always)]
    fn warm(&self, at: At<'gc>) -> Next {
        let (base, key) = (at.get(self.object), self.key.read(at));
        let value = match (base.as_object(), as_index(key)) {
            (Some(table), _) if is_table(table) => {
                PropertyKey::as_is(key).and_then(|key| table_value(at.cx, table, key).present())
            }
            (Some(object), None) => at
                .cx
                .caches
                .find_shared(object.shape(), key.bits())
                .and_then(|known| read_data(object, known.entry())),
            (None, Some(index)) => base
                .as_string()
                .and_then(Str::flat)
                .and_then(|units| at.cx.known_character(units.get(index)?)),
            _ => None,
        };
        match value {
            Some(value) => at.give::<Self, Dispatch>(self.dst, value),
            None => at.cold::<Self>(),
        }
    }

    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        if let Some(array) = at.get(self.object).as_instance(Class::TypedArray) {
            expect_more!(at, Self, array);
        }
        get_keyed(at, at.after::<Self>(), self.dst, at.get(self.object), self.key.read(at))
    }
}

#[inline(never)]
fn get_keyed<'gc>(
    at: At<'gc>,
    next: Pc,
    dst: Reg,
    base: Value<'gc>,
    key: Value<'gc>,
) -> Option<Go<'gc>> {
    let key = to_key(at.cx, key)?;
    finish_read(at, next, dst, (base, key), read_keyed(at.cx, base, key)?)
}

#[repr(C)]
pub struct SetKeyed<S> {
    pub object: Reg,
    pub key: Reg,
    pub value: S,
}

impl<'gc, S: Source<'gc>> Op<'gc> for SetKeyed<S> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let value = self.value.read(at);
        if let Some(object) = at.get(self.object).as_object()
            && let Some(address) =
                as_index(at.get(self.key)).and_then(|index| object.element_address(index))
            && !object.has(Flags::FROZEN_ELEMENTS)
            && !unsafe { address.read() }.is_hole()
        {
            unsafe { address.write(value) };
            return at.stored::<Self, T>(value, Value::int(0));
        }
        at.warm::<Self>()
    }

    #[inline(always)]
    fn warm(&self, at: At<'gc>) -> Next {
        let value = self.value.read(at);
        let Some(object) = at.get(self.object).as_object() else { return at.exit(Exit::Slow) };
        let key = at.get(self.key);
        match as_index(key) {
            Some(index)
                if object.class() == Class::Array && object.plainly_takes_new_elements(at.cx) =>
            {
                match object.element_address(index) {
                    Some(hole) => unsafe { hole.write(value) },
                    None if index == object.dense_count() && object.has_room_to_push() => unsafe {
                        object.push_within_capacity(value)
                    },
                    None => return at.cold::<Self>(),
                }
                at.stored::<Self, Dispatch>(value, Value::int(0))
            }
            _ => match PropertyKey::as_is(key) {
                Some(key) if is_table(object) && overwrite_in_table(at.cx, object, key, value) => {
                    at.next::<Self, Dispatch>()
                }
                Some(key)
                    if key.as_index().is_none()
                        && let Some(known) =
                            at.cx.caches.find_shared(object.shape(), Purpose::Store.of(key))
                        && known.access.get() == Access::Own =>
                {
                    unsafe { object.slot_address(known.slot.get().into()).write(value) };
                    at.stored::<Self, Dispatch>(value, Value::int(0))
                }
                _ => at.cold::<Self>(),
            },
        }
    }

    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        if let Some(array) = at.get(self.object).as_instance(Class::TypedArray) {
            expect_more!(at, Self, array);
        }
        set_keyed(
            at,
            at.after::<Self>(),
            at.get(self.object).as_object()?,
            at.get(self.key),
            self.value.read(at),
        )
    }
}

#[inline(never)]
fn set_keyed<'gc>(
    at: At<'gc>,
    next: Pc,
    object: Object<'gc>,
    key: Value<'gc>,
    value: Value<'gc>,
) -> Option<Go<'gc>> {
    let key = to_key(at.cx, key)?;
    finish_write(at, next, (object, key), value, write_keyed(at.cx, object, key, value)?)
}

/// A plain property with a computed key, in a literal.
pub struct DefineKeyed {
    pub object: Reg,
    pub key: Reg,
    pub value: Reg,
}

impl<'gc> Op<'gc> for DefineKeyed {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let (object, key) = (at.get(self.object).as_object()?, to_key(at.cx, at.get(self.key))?);
        define_keyed(at.cx, object, key, at.get(self.value))?;
        at.go_on::<Self>()
    }
}

pub struct Delete {
    pub dst: Reg,
    pub object: Reg,
    pub key: Reg,
}

impl<'gc> Op<'gc> for Delete {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        delete(at.cx, at.get(self.object), at.get(self.key))?;
        at.go_with::<Self>(self.dst, Value::TRUE)
    }
}
