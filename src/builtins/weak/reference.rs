//! `WeakRef`: <https://tc39.es/ecma262/#sec-weak-ref-objects>

use super::require_weakly_held;
use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Event, Result, Runtime};

pub static WEAK_REF: Intrinsic =
    Intrinsic::function(constructor("WeakRef", 1, construct), &WEAK_REF_PROTOTYPE, &[]);

static WEAK_REF_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[link("constructor", &WEAK_REF), method("deref", 0, deref), to_string_tag("WeakRef")],
);

fn construct(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.require_new(&call)?;
    let target = require_weakly_held(rt, call.arg(0), "WeakRef: invalid target")?;
    let prototype = rt.prototype_for(call.new_target, &WEAK_REF_PROTOTYPE)?;
    let slot = rt.enter(|cx| {
        cx.weak.keep_for_job(cx.value(target));
        cx.root(WeakSlot::new(cx, cx.value(target), Value::UNDEFINED))
    });
    Ok(rt.new_instance(Class::WeakRef, prototype, &[slot]))
}

fn deref(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let reference = rt.this_instance(&call, Class::WeakRef)?;
    rt.notify(Event::LifetimeSeen);
    Ok(rt.enter(|cx| {
        let target = cx.object(reference).field(Field::WEAK_TARGET).target();
        cx.weak.keep_for_job(target);
        cx.root(target)
    }))
}
