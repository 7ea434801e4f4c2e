//! `Object.prototype`: <https://tc39.es/ecma262/#sec-properties-of-the-object-prototype-object>

use super::{OBJECT, ordinary, prototype_leaf, prototype_of, set_prototype};
use crate::heap::*;
use crate::runtime::{Call, Descriptor, Result, Runtime};

pub static OBJECT_PROTOTYPE: Intrinsic = Intrinsic::object(
    None,
    &[
        link("constructor", &OBJECT),
        method("__defineGetter__", 2, |rt, call| define_accessor(rt, call, |pair| &mut pair.get)),
        method("__defineSetter__", 2, |rt, call| define_accessor(rt, call, |pair| &mut pair.set)),
        method("hasOwnProperty", 1, |rt, call| Ok(Handle::bool(own_property(rt, call)?.is_some())))
            .leaf(has_own_leaf),
        method("__lookupGetter__", 1, |rt, call| look_up_accessor(rt, call, |pair| &mut pair.get)),
        method("__lookupSetter__", 1, |rt, call| look_up_accessor(rt, call, |pair| &mut pair.set)),
        method("isPrototypeOf", 1, is_prototype_of),
        method("propertyIsEnumerable", 1, |rt, call| {
            Ok(Handle::bool(own_property(rt, call)?.is_some_and(|own| own.is_enumerable())))
        }),
        method("toString", 0, |rt, call| object_to_string(rt, call.this)).leaf(to_string_leaf),
        method("valueOf", 0, |rt, call| rt.to_object(call.this))
            .leaf(|_, this, _| this.is_object().then_some(this)),
        getter("__proto__", |rt, call| prototype_of(rt, call.this))
            .leaf(|_, this, _| prototype_leaf(this))
            .with_setter(&SET_PROTOTYPE),
        method("toLocaleString", 0, |rt, call| rt.invoke(call.this, Key::TO_STRING, &[])),
    ],
);

static SET_PROTOTYPE: Native = setter("__proto__", |rt, call| {
    set_prototype(rt, call.this, call.arg(0)).map(|()| Handle::UNDEFINED)
});

/// Picks the getter or the setter.
type Half = fn(&mut Descriptor) -> &mut Option<Handle>;

fn define_accessor(rt: &mut Runtime, call: Call, half: Half) -> Result<Handle> {
    let (object, mut change) = (rt.to_object(call.this)?, Descriptor::generic(Attrs::DEFAULT));
    *half(&mut change) = Some(rt.require_callable(call.arg(1))?);
    let key = rt.to_key(call.arg(0))?;
    rt.define(object, key, change).map(|()| Handle::UNDEFINED)
}

fn look_up_accessor(rt: &mut Runtime, call: Call, half: Half) -> Result<Handle> {
    let (object, key) = (rt.to_object(call.this)?, rt.to_key(call.arg(0))?);
    let holder = rt.variable(object);
    loop {
        let found = rt.turn(|rt| {
            let object = rt.read(holder);
            if let Some(mut own) = rt.own_property(object, key)? {
                return Ok(Some(half(&mut own).unwrap_or(Handle::UNDEFINED)));
            }
            let prototype = rt.prototype_of(object)?;
            rt.assign(holder, prototype);
            Ok(prototype.is_null().then_some(Handle::UNDEFINED))
        })?;
        if let Some(function) = found {
            return Ok(function);
        }
    }
}

fn own_property(rt: &mut Runtime, call: Call) -> Result<Option<Descriptor>> {
    let (key, object) = (rt.to_key(call.arg(0))?, rt.to_object(call.this)?);
    rt.own_property(object, key)
}

#[inline]
pub fn has_own_leaf<'gc>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    let (object, key) = (ordinary(this)?, PropertyKey::from_value(cx, *args.first()?)?);
    Some(Value::bool(object.own_property(cx, key).is_some()))
}

fn is_prototype_of(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if !call.arg(0).is_object() {
        return Ok(Handle::FALSE);
    }
    let prototype = rt.to_object(call.this)?;
    rt.inherits_from(call.arg(0), prototype).map(Handle::bool)
}

/// The text for a value that has no `Symbol.toStringTag`.
fn builtin_text(value: Value<'_>) -> &'static str {
    let object = value.as_object();
    match object.map(Object::class).or_else(|| Some(value.wrapper()?.0)) {
        None if value.is_null() => "[object Null]",
        None => "[object Undefined]",
        Some(Class::Array) => "[object Array]",
        Some(Class::Arguments | Class::MappedArguments) => "[object Arguments]",
        Some(Class::Error) => "[object Error]",
        Some(Class::Boolean) => "[object Boolean]",
        Some(Class::Number) => "[object Number]",
        Some(Class::String) => "[object String]",
        Some(Class::Date) => "[object Date]",
        Some(Class::RegExp) => "[object RegExp]",
        Some(_) if object.is_some_and(Object::is_callable) => "[object Function]",
        Some(_) => "[object Object]",
    }
}

fn to_string_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, _: &[Value<'gc>]) -> Option<Value<'gc>> {
    if let Some(start) = this.lookup_start(cx)
        && start.get_without_script(cx, cx.key(Key::TO_STRING_TAG))?.is_string()
    {
        return None;
    }
    // Interned, since it is nearly always compared with a literal.
    Some(cx.key(builtin_text(this)).to_value(cx))
}

/// `Object.prototype.toString.call(value)`
pub fn object_to_string(rt: &mut Runtime, value: Handle) -> Result<Handle> {
    let is_array = rt.is_array(value)?;
    if !value.is_nullish() {
        let object = rt.to_object(value)?;
        let tag = rt.get(object, Key::TO_STRING_TAG)?;
        if tag.is_string() {
            let opened = rt.concat(rt.string("[object "), tag)?;
            return rt.concat(opened, rt.string("]"));
        }
    }
    Ok(rt.string(if is_array {
        "[object Array]"
    } else {
        rt.enter(|cx| builtin_text(cx.value(value)))
    }))
}
