//! `Boolean`: <https://tc39.es/ecma262/#sec-boolean-objects>

use super::object::OBJECT_PROTOTYPE;
use crate::heap::{Class, Core, Field, Intrinsic, Value, constructor, link, method};
use crate::runtime::{Call, Handle, Result, Runtime};

pub static BOOLEAN: Intrinsic = Intrinsic::function(
    constructor("Boolean", 1, boolean)
        .leaf(|_, _, args| Some(Value::bool(args.first()?.is_truthy()))),
    &BOOLEAN_PROTOTYPE,
    &[],
);

pub static BOOLEAN_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &BOOLEAN),
        method("toString", 0, to_string),
        method("valueOf", 0, value_of).leaf(|_, this, _| this.as_bool().map(Value::bool)),
    ],
)
.wrapping(Class::Boolean);

fn boolean(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let value = Handle::bool(rt.is_truthy(call.arg(0)));
    if !call.is_new() {
        return Ok(value);
    }
    let prototype = rt.prototype_for(call.new_target, Core::BooleanPrototype)?;
    Ok(rt.new_instance(Class::Boolean, prototype, &[value]))
}

fn value_of(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if call.this.as_bool().is_some() {
        return Ok(call.this);
    }
    let wrapper = rt.this_instance(&call, Class::Boolean)?;
    Ok(rt.field(wrapper, Field::WRAPPED))
}

fn to_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let value = value_of(rt, call)?;
    rt.to_string(value)
}
