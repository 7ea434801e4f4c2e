//! `SharedArrayBuffer`: <https://tc39.es/ecma262/#sec-sharedarraybuffer-objects>
//!
//! Its bytes are shared only within one VM, by the copies that `structuredClone` makes.

use super::buffer::{self, Buffer};
use crate::builtins::SPECIES;
use crate::builtins::collection::new_collection;
use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

pub static SHARED_ARRAY_BUFFER: Intrinsic =
    Intrinsic::function(constructor("SharedArrayBuffer", 1, construct), &PROTOTYPE, &[SPECIES]);

static PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &SHARED_ARRAY_BUFFER),
        getter("byteLength", |rt, call| Ok(Handle::index(shared(rt, call.this)?.size as u64))),
        getter("growable", |rt, call| Ok(Handle::bool(shared(rt, call.this)?.maximum.is_some()))),
        getter("maxByteLength", |rt, call| shared(rt, call.this).map(buffer::max_byte_length)),
        method("grow", 1, grow),
        method("slice", 2, slice),
        to_string_tag("SharedArrayBuffer"),
    ],
);

fn shared(rt: &mut Runtime, value: Handle) -> Result<Buffer> {
    if !rt.is_instance(value, Class::SharedArrayBuffer) {
        return Err(rt.expected(value, "a SharedArrayBuffer"));
    }
    Buffer::of_either_class(rt, value)
}

fn construct(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (prototype, content, maximum) = buffer::constructor_arguments(rt, call, &PROTOTYPE)?;
    let bytes = rt.enter(|cx| cx.root(Bytes::new(cx, content)));
    let maximum = maximum.map_or(Handle::UNDEFINED, |maximum| Handle::index(maximum as u64));
    let waiters = new_collection(rt, Class::Map, Handle::NULL);
    Ok(rt.new_instance(Class::SharedArrayBuffer, prototype, &[bytes, maximum, waiters]))
}

/// Another object over the same bytes.
pub fn share_buffer(rt: &Runtime, buffer: Handle) -> Handle {
    rt.new_instance(Class::SharedArrayBuffer, rt.intrinsic(&PROTOTYPE), &rt.internals::<3>(buffer))
}

fn grow(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if shared(rt, call.this)?.maximum.is_none() {
        return Err(rt.type_error("The SharedArrayBuffer is not growable"));
    }
    let size = rt.to_index(call.arg(0), "array buffer length")?;
    let buffer = shared(rt, call.this)?;
    if size < buffer.size as u64 {
        return Err(rt.range_error("A SharedArrayBuffer cannot shrink"));
    }
    buffer::set_size(rt, buffer, size, buffer.maximum).map(|()| Handle::UNDEFINED)
}

fn slice(rt: &mut Runtime, call: Call) -> Result<Handle> {
    buffer::slice(rt, call, &SHARED_ARRAY_BUFFER, shared)
}
