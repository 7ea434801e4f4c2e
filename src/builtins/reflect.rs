//! `Reflect`: <https://tc39.es/ecma262/#sec-reflect-object>

use super::object::{self, OBJECT_PROTOTYPE};
use crate::heap::*;
use crate::operations::{assign, proxy::assigned_target};
use crate::runtime::{Call, Result, Runtime};

pub static REFLECT: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        method("apply", 3, |rt, call| {
            let (function, args) = (rt.require_callable(call.arg(0))?, rt.list_from(call.arg(2))?);
            rt.call_closure_on(function, call.arg(1), &args)
        }),
        method("construct", 2, construct),
        method("defineProperty", 3, |rt, call| {
            let ((target, key), change) = (property(rt, call)?, rt.read_descriptor(call.arg(2))?);
            rt.try_define(target, key, change).map(Handle::bool)
        }),
        method("deleteProperty", 2, |rt, call| {
            let (target, key) = property(rt, call)?;
            rt.try_delete(target, key).map(Handle::bool)
        })
        .leaf(|cx, _, args| {
            let (target, key) = property_leaf(cx, args)?;
            (!target.class().is_exotic()).then(|| Value::bool(target.try_remove(cx, key)))
        }),
        method("get", 2, |rt, call| {
            let (target, key) = property(rt, call)?;
            rt.get_for(target, key, or_target(call, 2))
        })
        .leaf(|cx, _, args| {
            let (target, key) = property_leaf(cx, args)?;
            target.get_without_script(cx, key)
        }),
        method("getOwnPropertyDescriptor", 2, |rt, call| {
            let target = rt.first_object(&call, "Reflect")?;
            object::describe_property(rt, target, call.arg(1))
        }),
        method("getPrototypeOf", 1, |rt, call| {
            rt.first_object(&call, "Reflect").and_then(|target| rt.prototype_of(target))
        })
        .leaf(|_, _, args| object::prototype_leaf(*args.first()?)),
        method("has", 2, |rt, call| {
            let (target, key) = property(rt, call)?;
            rt.has(target, key).map(Handle::bool)
        })
        .leaf(|cx, _, args| {
            let (target, key) = property_leaf(cx, args)?;
            match target.lookup(cx, key) {
                Lookup::Exotic(_) => None,
                found => Some(Value::bool(matches!(found, Lookup::Found { .. }))),
            }
        }),
        method("isExtensible", 1, |rt, call| {
            let target = rt.first_object(&call, "Reflect")?;
            rt.is_extensible(target).map(Handle::bool)
        }),
        method("ownKeys", 1, |rt, call| {
            rt.first_object(&call, "Reflect")
                .and_then(|target| object::own_keys(rt, target, |_| true))
        }),
        method("preventExtensions", 1, |rt, call| {
            let target = rt.first_object(&call, "Reflect")?;
            rt.try_prevent_extensions(target).map(Handle::bool)
        }),
        method("set", 3, |rt, call| {
            let (target, key) = property(rt, call)?;
            rt.try_set(target, key, call.arg(2), or_target(call, 3)).map(Handle::bool)
        })
        .leaf(set_leaf),
        method("setPrototypeOf", 2, |rt, call| {
            let target = rt.first_object(&call, "Reflect")?;
            let prototype = object::require_prototype(rt, call.arg(1))?;
            rt.try_set_prototype(target, prototype).map(Handle::bool)
        }),
        to_string_tag("Reflect"),
    ],
);

/// The first two arguments, as an object and a key.
fn property(rt: &mut Runtime, call: Call) -> Result<(Handle, Key)> {
    Ok((rt.first_object(&call, "Reflect")?, rt.to_key(call.arg(1))?))
}

#[inline]
fn property_leaf<'gc>(
    cx: Ctx<'gc>,
    args: &[Value<'gc>],
) -> Option<(Object<'gc>, PropertyKey<'gc>)> {
    Some((args.first()?.as_object()?, PropertyKey::from_value(cx, *args.get(1)?)?))
}

fn set_leaf<'gc>(cx: Ctx<'gc>, _: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let (target, key) = property_leaf(cx, args)?;
    let mut receiver = args.get(3).unwrap_or(&args[0]).as_object()?;
    if receiver.class() == Class::Proxy {
        receiver = assigned_target(cx, receiver)?;
    }
    (receiver == target).then(|| assign(cx, target, key, *args.get(2)?))??;
    Some(Value::TRUE)
}

/// An argument that defaults to the first one if it is left out.
fn or_target(call: Call, index: usize) -> Handle {
    call.args.get(index).copied().unwrap_or(call.arg(0))
}

fn construct(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let class = rt.require_constructor(call.arg(0))?;
    let new_target = rt.require_constructor(or_target(call, 2))?;
    let args = rt.list_from(call.arg(1))?;
    rt.construct(class, &args, new_target)
}
