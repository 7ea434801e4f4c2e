//! Properties by computed key: array elements first, then typed arrays, strings and names.

use super::dispatch::*;
use super::properties::{load, store, store_uncached};
use super::resolve::{self, read_data};
use crate::bytecode::Reg;
use crate::heap::*;

/// An int32 as an index. A negative one is past every end.
#[inline(always)]
fn as_index(key: Value<'_>) -> Option<usize> {
    key.as_int().map(|int| int as u32 as usize)
}

/// Compiles `$body` once for each common element type, so that one jump settles its whole code.
macro_rules! for_element_type {
    ($array:expr, |$element:ident| $body:expr) => {
        for_element_type!($array, $element, $body, Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float32 Float64)
    };
    ($array:expr, $element:ident, $body:expr, $($name:ident)*) => {
        match $array.element_type() {
            $(ElementType::$name => {
                let $element = ElementType::$name;
                $body
            })*
            _ => None,
        }
    };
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
            (Some(array), Some(index)) if array.class() == Class::TypedArray => {
                for_element_type!(array, |element| {
                    array
                        .typed_address(element, index)
                        .and_then(|address| element.decode_number(unsafe { element.load(address) }))
                })
            }
            // Only an interned string or a public symbol is ever in the cache under its own bits.
            (Some(object), None) => at
                .cx
                .caches
                .find_shared(object.shape(), key.bits())
                .and_then(|entry| read_data(object, entry)),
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
        get_keyed(at, at.after::<Self>(), self.dst, at.get(self.object), self.key.read(at))
    }
}

fn to_key<'gc>(cx: Ctx<'gc>, key: Value<'gc>) -> Option<PropertyKey<'gc>> {
    let from_number = || Some(PropertyKey::from_string(cx, Str::from_number(cx, key.as_number()?)));
    PropertyKey::from_value(cx, key).or_else(from_number)
}

#[inline(never)]
fn get_keyed<'gc>(
    at: At<'gc>,
    next: Pc,
    dst: Reg,
    base: Value<'gc>,
    key: Value<'gc>,
) -> Option<Go<'gc>> {
    let (cx, key) = (at.cx, to_key(at.cx, key)?);
    let value = match (base.as_object(), key.as_index()) {
        (Some(object), None)
            if !object.shape().is_dictionary
                && let Some(entry) = resolve::load(cx, object, key) =>
        {
            return load(at, next, dst, base, object, entry);
        }
        (Some(array), Some(index))
            if array.class() == Class::Array && array.takes_new_elements(cx) =>
        {
            array.element(index as usize).into()
        }
        (Some(object), _) => object.get_inert(cx, key)?,
        (None, index) => {
            let string = base.as_string().filter(|string| string.can_flatten(cx))?;
            Str::from_unit(cx, string.units(cx).get(index? as usize)?).into()
        }
    };
    at.frame.set(dst, value);
    Some(Go { pc: next, frame: at.frame })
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
        let (Some(array), Some(index)) =
            (at.get(self.object).as_object(), as_index(at.get(self.key)))
        else {
            return at.cold::<Self>();
        };
        if array.class() == Class::TypedArray {
            let stored = for_element_type!(array, |element| {
                let place = element.encode_number(value).zip(array.typed_address(element, index));
                place.map(|(raw, address)| unsafe { element.store(address, raw) })
            });
            return if stored.is_some() { at.next::<Self, Dispatch>() } else { at.cold::<Self>() };
        }
        if array.class() != Class::Array || !array.plainly_takes_new_elements(at.cx) {
            return at.cold::<Self>();
        }
        match array.element_address(index) {
            Some(hole) => unsafe { hole.write(value) },
            None if index == array.dense_count() && array.has_room_to_push() => unsafe {
                array.push_within_capacity(value)
            },
            None => return at.cold::<Self>(),
        }
        at.stored::<Self, Dispatch>(value, Value::int(0))
    }

    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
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
    let (cx, key) = (at.cx, to_key(at.cx, key)?);
    match (object.class(), key.as_index()) {
        (Class::Array, Some(_))
            if object.takes_new_elements(cx) && cx.meter.affords(object.bytes_to_put(key)) =>
        {
            object.put(cx, key, Property::data(value, Attrs::DEFAULT));
        }
        (Class::TypedArray, Some(index)) => {
            object.set_typed_element(index as usize, object.element_type().encode(value)?)
        }
        (_, None)
            if !object.shape().is_dictionary
                && let Some(entry) = resolve::store(cx, object, key) =>
        {
            return store(at, next, object, entry, value);
        }
        _ => store_uncached(cx, object, key, value)?,
    }
    Some(Go { pc: next, frame: at.frame })
}
