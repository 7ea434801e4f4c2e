//! Properties by computed key: array elements first, then typed arrays, strings and names.

use super::dispatch::*;
use super::properties::{load, store};
use crate::bytecode::Reg;
use crate::heap::*;
use crate::operations::assign;
use crate::operations::resolve::{self, read_data};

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
        if let Some(array) = at.get(self.object).as_instance(Class::TypedArray) {
            expect_more!(at, Self, array);
        }
        get_keyed(at, at.after::<Self>(), self.dst, at.get(self.object), self.key.read(at))
    }
}

fn to_key<'gc>(cx: Ctx<'gc>, key: Value<'gc>) -> Option<PropertyKey<'gc>> {
    let from_number = || Some(PropertyKey::from_string(cx, Str::from_number(cx, key.as_number()?)));
    PropertyKey::from_value(cx, key).or_else(from_number)
}

/// A writable property of a plain object that is used as a table, found with one look.
#[inline(always)]
fn table_entry<'gc>(cx: Ctx<'gc>, table: Object<'gc>, key: PropertyKey<'gc>) -> Option<Location> {
    let is_table = table.class() == Class::Plain
        && table.shape().is_dictionary
        && !table.has(Flags::INTRINSIC);
    let found = is_table.then(|| table.shape().find_listed(cx, key))?;
    found.filter(|own| own.attrs.has(Attrs::WRITABLE))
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
        (Some(table), _) if let Some(own) = table_entry(cx, table, key) => table.slot(own.slot),
        (Some(proxy), _) if proxy.class() == Class::Proxy => {
            return super::proxy::get(at, next, dst, proxy, key);
        }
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
        (Some(array), Some(index)) if array.class() == Class::TypedArray => {
            array.typed_element(cx, index as usize).into()
        }
        (Some(object), _) => object.get_without_script(cx, key)?,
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
    let (cx, key) = (at.cx, to_key(at.cx, key)?);
    match (object.class(), key.as_index()) {
        _ if let Some(own) = table_entry(cx, object, key) => object.set_slot(cx, own.slot, value),
        (Class::Proxy, _) => return super::proxy::set(at, next, object, key, value),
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
        _ => assign(cx, object, key, value)?,
    }
    Some(Go { pc: next, frame: at.frame })
}

pub struct Delete {
    pub dst: Reg,
    pub object: Reg,
    pub key: Reg,
}

impl<'gc> Op<'gc> for Delete {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let object =
            at.get(self.object).as_object().filter(|object| !object.class().is_exotic())?;
        object.try_remove(at.cx, to_key(at.cx, at.get(self.key))?).then_some(())?;
        at.go_with::<Self>(self.dst, Value::TRUE)
    }
}
