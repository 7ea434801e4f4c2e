//! Finding a proxy's traps, and the invariant that the answers of `get` and `set` must keep.

use super::resolve::cached_data;
use crate::heap::*;

/// A handler's function or `undefined`, if reading it runs no script and cannot fail.
#[inline(never)]
pub fn known_trap<'gc>(cx: Ctx<'gc>, handler: Value<'gc>, name: Key) -> Option<Value<'gc>> {
    let trap = cached_data(cx, handler.as_object()?, cx.key(name))?;
    (trap.is_undefined() || trap.as_object()?.is_callable()).then_some(trap)
}

/// The target of a proxy that lets assignments through to it unseen, once they are past `set`.
pub fn assigned_target<'gc>(cx: Ctx<'gc>, proxy: Object<'gc>) -> Option<Object<'gc>> {
    let lacks = |name| {
        known_trap(cx, proxy.field(Field::PROXY_HANDLER), name).is_some_and(Value::is_undefined)
    };
    (lacks(Key::GET_OWN_PROPERTY_DESCRIPTOR) && lacks(Key::DEFINE_PROPERTY))
        .then(|| proxy.field(Field::PROXY_TARGET).as_object())?
}

/// The target's property, if it is one that limits what a `get` or `set` trap may claim: it can
/// neither be redefined nor written. The target is not exotic.
#[inline]
pub fn binding_property<'gc>(
    cx: Ctx<'gc>,
    target: Object<'gc>,
    key: PropertyKey<'gc>,
) -> Option<Property<'gc>> {
    if target.class() == Class::Plain && target.shape().is_all_default {
        return None;
    }
    target.own_property(cx, key).filter(|own| is_binding(own.attrs))
}

pub fn is_binding(attrs: Attrs) -> bool {
    !attrs.has(Attrs::CONFIGURABLE) && !attrs.has(Attrs::WRITABLE)
}
