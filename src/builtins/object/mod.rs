//! `Object`: <https://tc39.es/ecma262/#sec-object-objects>

mod listing;
mod prototype;

pub use listing::{add_entries, fill_groups};
pub use prototype::{OBJECT_PROTOTYPE, object_to_string};

use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

pub static OBJECT: Intrinsic = Intrinsic::function(
    constructor("Object", 1, object).leaf(|_, _, args| args.first()?.as_object().map(Value::from)),
    &OBJECT_PROTOTYPE,
    &[
        method("assign", 2, listing::assign),
        method("create", 2, create).leaf(create_leaf),
        method("defineProperties", 2, |rt, call| {
            let object = rt.first_object(&call, "Object")?;
            define_properties(rt, object, call.arg(1))
        }),
        method("defineProperty", 3, define_property),
        method("entries", 1, |rt, call| listing::properties(rt, call.arg(0), true)),
        method("freeze", 1, |rt, call| seal(rt, call.arg(0), true)),
        method("fromEntries", 1, listing::from_entries),
        method("getOwnPropertyDescriptor", 2, |rt, call| {
            let object = rt.to_object(call.arg(0))?;
            describe_property(rt, object, call.arg(1))
        }),
        method("getOwnPropertyDescriptors", 1, describe_properties),
        method("getOwnPropertyNames", 1, |rt, call| {
            own_keys(rt, call.arg(0), |key| !key.is_symbol())
        }),
        method("getOwnPropertySymbols", 1, |rt, call| own_keys(rt, call.arg(0), Key::is_symbol)),
        method("getPrototypeOf", 1, |rt, call| prototype_of(rt, call.arg(0)))
            .leaf(|_, _, args| prototype_leaf(*args.first()?)),
        method("groupBy", 2, listing::group_by),
        method("hasOwn", 2, has_own)
            .leaf(|cx, _, args| prototype::has_own_leaf(cx, *args.first()?, &args[1..])),
        method("is", 2, |rt, call| rt.same_value(call.arg(0), call.arg(1)).map(Handle::bool)).leaf(
            |cx, _, args| match *args {
                [a, b] if !a.is_string() && !a.is_bigint() => {
                    Some(Value::bool(a.same_value(cx, b)))
                }
                _ => None,
            },
        ),
        method("isExtensible", 1, |rt, call| {
            Ok(Handle::bool(call.arg(0).is_object() && rt.is_extensible(call.arg(0))?))
        }),
        method("isFrozen", 1, |rt, call| is_sealed(rt, call.arg(0), true).map(Handle::bool)),
        method("isSealed", 1, |rt, call| is_sealed(rt, call.arg(0), false).map(Handle::bool)),
        method("keys", 1, listing::keys).leaf(listing::keys_leaf),
        method("preventExtensions", 1, prevent_extensions),
        method("seal", 1, |rt, call| seal(rt, call.arg(0), false)),
        method("setPrototypeOf", 2, |rt, call| {
            require_prototype(rt, call.arg(1))?;
            set_prototype(rt, call.arg(0), call.arg(1)).map(|()| call.arg(0))
        }),
        method("values", 1, |rt, call| listing::properties(rt, call.arg(0), false)),
    ],
);

/// An object whose every operation can be done without running script.
#[inline]
fn ordinary(value: Value<'_>) -> Option<Object<'_>> {
    value.as_object().filter(|object| !object.class().is_exotic())
}

fn object(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if call.is_new() && !rt.is_same(call.new_target, call.callee) {
        let prototype = rt.prototype_for(call.new_target, Core::ObjectPrototype)?;
        return Ok(rt.new_instance(Class::Plain, prototype, &[]));
    }
    if call.arg(0).is_nullish() { Ok(rt.new_object()) } else { rt.to_object(call.arg(0)) }
}

pub fn require_prototype(rt: &mut Runtime, value: Handle) -> Result<Handle> {
    if value.is_object() || value.is_null() {
        return Ok(value);
    }
    Err(rt.refuse("Object prototype may only be an Object or null", value))
}

fn heir_of<'gc>(cx: Ctx<'gc>, prototype: Value<'gc>) -> Object<'gc> {
    Object::instance(cx, Shape::root(cx, Class::Plain, prototype))
}

fn create_leaf<'gc>(cx: Ctx<'gc>, _: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let &[prototype] = args else { return None };
    (prototype.is_object() || prototype.is_null()).then(|| heir_of(cx, prototype).into())
}

fn create(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let prototype = require_prototype(rt, call.arg(0))?;
    let object = rt.enter(|cx| cx.root(heir_of(cx, cx.value(prototype))));
    if call.arg(1).is_undefined() { Ok(object) } else { define_properties(rt, object, call.arg(1)) }
}

fn define_property(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let object = rt.first_object(&call, "Object")?;
    let (key, descriptor) = (rt.to_key(call.arg(1))?, rt.read_descriptor(call.arg(2))?);
    rt.define(object, key, descriptor).map(|()| object)
}

/// Reads every descriptor before it defines any.
fn define_properties(rt: &mut Runtime, object: Handle, source: Handle) -> Result<Handle> {
    let source = rt.to_object(source)?;
    let (mut changes, charge) = (Vec::new(), Charge::default());
    for key in rt.own_keys(source)? {
        rt.spend(1)?;
        if rt.is_enumerable(source, key)? {
            let descriptor = rt.get(source, key)?;
            changes.push((key, rt.read_descriptor(descriptor)?));
            rt.recharge(&charge, 2 * size_of_val(&changes[..]))?;
        }
    }
    for (key, change) in changes {
        rt.turn(|rt| rt.define(object, key, change))?;
    }
    Ok(object)
}

/// The descriptor object of an own property, or `undefined`.
pub fn describe_property(rt: &mut Runtime, object: Handle, key: Handle) -> Result<Handle> {
    let key = rt.to_key(key)?;
    rt.own_property(object, key)?.map_or(Ok(Handle::UNDEFINED), |own| rt.descriptor_object(own))
}

fn describe_properties(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (object, descriptors) = (rt.to_object(call.arg(0))?, rt.new_object());
    for key in rt.own_keys(object)? {
        rt.turn(|rt| {
            let Some(own) = rt.own_property(object, key)? else { return Ok(()) };
            let descriptor = rt.descriptor_object(own)?;
            rt.create_property(descriptors, key, descriptor)
        })?;
    }
    Ok(descriptors)
}

/// An array of the own keys that are `wanted`.
pub fn own_keys(rt: &mut Runtime, value: Handle, wanted: fn(Key) -> bool) -> Result<Handle> {
    let (object, list) = (rt.to_object(value)?, rt.new_array(&[])?);
    for key in rt.own_keys(object)?.into_iter().filter(|&key| wanted(key)) {
        rt.turn(|rt| rt.push(list, rt.key_value(key)))?;
    }
    Ok(list)
}

#[inline]
pub fn prototype_leaf(value: Value<'_>) -> Option<Value<'_>> {
    ordinary(value).map(|object| object.shape().prototype)
}

fn prototype_of(rt: &mut Runtime, value: Handle) -> Result<Handle> {
    let object = rt.to_object(value)?;
    rt.prototype_of(object)
}

/// Only an object takes the prototype, and only if it is an object or null.
fn set_prototype(rt: &mut Runtime, value: Handle, prototype: Handle) -> Result<()> {
    if value.is_nullish() {
        return Err(rt.expected(value, "an object"));
    }
    let applies = value.is_object() && (prototype.is_object() || prototype.is_null());
    if !applies || rt.try_set_prototype(value, prototype)? {
        return Ok(());
    }
    let message = if rt.is_exotic(value) || rt.is_intrinsic(value, Core::ObjectPrototype) {
        format!("Cannot set the prototype of {}", rt.describe(value))
    } else if rt.is_extensible(value)? {
        "Cyclic __proto__ value".to_owned()
    } else {
        format!("{} is not extensible", rt.describe_holder(value))
    };
    Err(rt.type_error(message))
}

fn has_own(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (object, key) = (rt.to_object(call.arg(0))?, rt.to_key(call.arg(1))?);
    Ok(Handle::bool(rt.own_property(object, key)?.is_some()))
}

fn prevent_extensions(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let value = call.arg(0);
    if !value.is_object() || rt.try_prevent_extensions(value)? {
        return Ok(value);
    }
    Err(rt.type_error(format_args!("Cannot prevent extensions of {}", rt.describe(value))))
}

fn seal(rt: &mut Runtime, value: Handle, freezes: bool) -> Result<Handle> {
    if value.is_object() {
        rt.seal(value, freezes)?;
    }
    Ok(value)
}

fn is_sealed(rt: &mut Runtime, value: Handle, must_be_frozen: bool) -> Result<bool> {
    if !value.is_object() {
        return Ok(true);
    }
    if rt.is_extensible(value)? {
        return Ok(false);
    }
    let is_fixed = |(key, attrs): &(PropertyKey, Attrs)| {
        key.is_private()
            || !(attrs.has(Attrs::CONFIGURABLE) || (must_be_frozen && attrs.has(Attrs::WRITABLE)))
    };
    let known = rt.enter(|cx| {
        let object = cx.object(value);
        let sealed = if must_be_frozen { Flags::FROZEN_ELEMENTS } else { Flags::SEALED_ELEMENTS };
        let has_no_others = object.class() == Class::Plain || object.has(sealed);
        (has_no_others && !object.shape().is_dictionary)
            .then(|| object.shape().entries().iter().all(is_fixed))
    });
    if let Some(known) = known {
        return Ok(known);
    }
    for key in rt.own_keys(value)? {
        let can_change = rt.turn(|rt| {
            Ok(rt.own_property(value, key)?.is_some_and(|own| {
                own.is_configurable() || (must_be_frozen && own.writable == Some(true))
            }))
        })?;
        if can_change {
            return Ok(false);
        }
    }
    Ok(true)
}
