//! Reading, writing and deleting a property, as far as that goes without a call.

use super::resolve::{self, accessor, read_data, write_by};
use super::{Assignment, add_property, assign, plan_assignment};
use crate::heap::*;

/// An object that gains a computed key when it has this many is taken for a table.
const MAX_KEYED_SHAPE: u32 = 32;

/// A value that has been read, or the call that would give it.
pub enum Read<'gc> {
    Value(Value<'gc>),
    Getter(Value<'gc>),
    /// The base is a proxy.
    Proxy(Object<'gc>),
}

/// That a value has been written, or the call that would write it.
pub enum Write<'gc> {
    Done,
    Setter(Value<'gc>),
    /// The object is a proxy.
    Proxy,
}

/// The key for any primitive but a long string or a BigInt.
#[inline]
pub fn to_key<'gc>(cx: Ctx<'gc>, key: Value<'gc>) -> Option<PropertyKey<'gc>> {
    if let Some(index @ 0..) = key.as_int() {
        return Some(PropertyKey::index(index as u32));
    }
    let from_scalar = || Some(PropertyKey::from_string(cx, Str::from_scalar(cx, key)?));
    PropertyKey::from_value(cx, key).or_else(from_scalar)
}

/// The load that `entry` describes, which is for the shape of `start`.
#[inline(always)]
pub fn read_by<'gc>(start: Object<'gc>, entry: CacheEntry<'gc>) -> Read<'gc> {
    read_data(start, entry).map_or_else(|| Read::Getter(accessor(start, entry).get), Read::Value)
}

/// Whether this object keeps its properties in a dictionary, where one look is as quick as a cache.
#[inline(always)]
pub fn is_table(object: Object<'_>) -> bool {
    object.shape().is_dictionary
        && matches!(object.class(), Class::Plain | Class::Array)
        && !object.has(Flags::INTRINSIC)
}

/// The own data property of a [table](is_table), or else the hole.
#[inline(never)]
pub fn table_value<'gc>(cx: Ctx<'gc>, table: Object<'gc>, key: PropertyKey<'gc>) -> Value<'gc> {
    let own = table.shape().find_listed(cx, key).filter(|own| !own.attrs.has(Attrs::ACCESSOR));
    own.map_or(Value::HOLE, |own| table.slot(own.slot))
}

/// Overwrites an own writable property of a [table](is_table), and says whether there is one.
#[inline(never)]
pub fn overwrite_in_table<'gc>(
    cx: Ctx<'gc>,
    table: Object<'gc>,
    key: PropertyKey<'gc>,
    value: Value<'gc>,
) -> bool {
    let own = table.shape().find_listed(cx, key).filter(|own| own.attrs.has(Attrs::WRITABLE));
    own.inspect(|own| table.set_slot(cx, own.slot, value)).is_some()
}

/// `base[key]`, for any public key.
#[inline]
pub fn read_keyed<'gc>(cx: Ctx<'gc>, base: Value<'gc>, key: PropertyKey<'gc>) -> Option<Read<'gc>> {
    if let Some(string) = base.as_string() {
        if let Some(index) = key.as_index().filter(|&index| (index as usize) < string.len()) {
            let unit = string.can_flatten(cx).then(|| string.units(cx).get(index as usize))??;
            return Some(Read::Value(Str::from_unit(cx, unit).into()));
        }
        if key == cx.key(Key::LENGTH) {
            return Some(Read::Value(Value::index(string.len() as u64)));
        }
    }
    let start = base.lookup_start(cx)?;
    let value = match (start.class(), key.as_index()) {
        (Class::Proxy, _) => return Some(Read::Proxy(start)),
        (_, Some(index)) if start.reads_densely(cx) => start.element(index as usize).into(),
        (Class::TypedArray, Some(index)) => start.typed_element(cx, index as usize).into(),
        _ if is_table(start) => match table_value(cx, start, key).present() {
            Some(value) => value,
            None => start.get_without_script(cx, key)?,
        },
        (_, None) if let Some(entry) = resolve::load(cx, start, key) => {
            return Some(read_by(start, entry));
        }
        _ => start.get_without_script(cx, key)?,
    };
    Some(Read::Value(value))
}

/// `object[key] = value`, for any public key.
#[inline]
pub fn write_keyed<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    key: PropertyKey<'gc>,
    value: Value<'gc>,
) -> Option<Write<'gc>> {
    match (object.class(), key.as_index()) {
        (Class::Proxy, _) => return Some(Write::Proxy),
        (Class::Array, Some(_)) if object.takes_new_elements(cx) => {
            add_property(cx, object, key, value)?
        }
        (Class::TypedArray, Some(index)) => {
            object.set_typed_element(index as usize, object.element_type().encode(value)?)
        }
        (Class::Array, None) if key == cx.key(Key::LENGTH) => set_array_length(cx, object, value)?,
        (Class::Plain, _) if is_table(object) => write_to_table(cx, object, key, value)?,
        (class, None) if !object.shape().is_dictionary => {
            let is_growing_table = class == Class::Plain
                && object.shape().slot_count() >= MAX_KEYED_SHAPE
                && object.shape().can_share_another()
                && object.locate(cx, key).is_none();
            if is_growing_table {
                object.own_dictionary(cx);
            } else if let Some(entry) = resolve::store(cx, object, key) {
                return Some(write_by(cx, object, entry, value));
            }
            assign(cx, object, key, value)?
        }
        _ => assign(cx, object, key, value)?,
    }
    Some(Write::Done)
}

/// [`assign`], with one search of the table.
#[inline]
fn write_to_table<'gc>(
    cx: Ctx<'gc>,
    table: Object<'gc>,
    key: PropertyKey<'gc>,
    value: Value<'gc>,
) -> Option<()> {
    match table.shape().find_listed(cx, key) {
        Some(own) if own.attrs.has(Attrs::WRITABLE) => table.set_slot(cx, own.slot, value),
        Some(_) => return None,
        None => match plan_assignment(cx, table.paid_chain(cx).skip(1), key, table.into()) {
            Assignment::Define => add_property(cx, table, key, value)?,
            _ => return None,
        },
    }
    Some(())
}

/// `array.length = length`, if no element can refuse to go.
pub fn set_array_length<'gc>(cx: Ctx<'gc>, array: Object<'gc>, length: Value<'gc>) -> Option<()> {
    let length = u32::try_from(length.as_int()?).ok()?;
    (!array.has(Flags::SPARSE | Flags::FIXED_LENGTH | Flags::SEALED_ELEMENTS))
        .then(|| array.set_array_length(cx, length))
}

/// Defines a new, plain property of a plain object, as a literal with a computed key does.
pub fn define_keyed<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    key: PropertyKey<'gc>,
    value: Value<'gc>,
) -> Option<()> {
    if key.as_index().is_none()
        && let Some(entry) = resolve::definition(cx, object, key)
    {
        write_by(cx, object, entry, value);
        return Some(());
    }
    (object.class() == Class::Plain && object.locate(cx, key).is_none())
        .then(|| add_property(cx, object, key, value))?
}

/// `delete base[key]`, if it succeeds.
pub fn delete<'gc>(cx: Ctx<'gc>, base: Value<'gc>, key: Value<'gc>) -> Option<()> {
    let object = base.as_object().filter(|object| !object.class().is_exotic())?;
    object.try_remove(cx, to_key(cx, key)?).then_some(())
}
