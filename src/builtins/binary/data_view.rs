//! `DataView`: <https://tc39.es/ecma262/#sec-dataview-objects>

use super::buffer::Buffer;
use crate::builtins::array::list::out_of_bounds;
use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Abort, Call, Result, Runtime};
use std::ops::Range;

const BUFFER: usize = 0;
const BYTES: usize = 1;
const OFFSET: usize = 2;
const LENGTH: usize = 3;

pub static DATA_VIEW: Intrinsic =
    Intrinsic::function(constructor("DataView", 1, data_view), &DATA_VIEW_PROTOTYPE, &[]);

macro_rules! prototype_rows {
    ($($element:ident)*) => {&[
        link("constructor", &DATA_VIEW),
        getter("buffer", |rt, call| {
            rt.this_instance(&call, Class::DataView).map(|view| rt.internal(view, BUFFER))
        }),
        getter("byteLength", |rt, call| Ok(Handle::index(this_span(rt, &call)?.len() as u64)))
            .leaf(|_, this, _| Some(Value::index(span(this.as_instance(Class::DataView)?)?.len() as u64))),
        getter("byteOffset", |rt, call| Ok(Handle::index(this_span(rt, &call)?.start as u64))),
        $(
            method(concat!("get", stringify!($element)), 1, |rt, call| {
                get(rt, call, ElementType::$element)
            })
            .leaf(|cx, this, args| get_leaf(cx, this, args, ElementType::$element)),
            method(concat!("set", stringify!($element)), 2, |rt, call| {
                set(rt, call, ElementType::$element)
            })
            .leaf(|_, this, args| set_leaf(this, args, ElementType::$element)),
        )*
        to_string_tag("DataView"),
    ]};
}

pub static DATA_VIEW_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    prototype_rows!(Int8 Uint8 Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64),
);

fn data_view(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.require_new(&call)?;
    let buffer = Buffer::of_either_class(rt, call.arg(0))?.object;
    let offset = rt.to_index(call.arg(1), "DataView offset")?;
    let require_within = |rt: &mut Runtime, size: usize, length: Option<u64>| {
        let fits = offset + length.unwrap_or(0) <= size as u64;
        fits.then_some(()).ok_or_else(|| rt.range_error("The DataView does not fit in its buffer"))
    };
    let size = Buffer::attached(rt, buffer)?.size;
    require_within(rt, size, None)?;
    let length = Some(call.arg(2)).filter(|length| !length.is_undefined());
    let length = length.map(|length| rt.to_index(length, "DataView length")).transpose()?;
    require_within(rt, size, length)?;
    let prototype = rt.prototype_for(call.new_target, &DATA_VIEW_PROTOTYPE)?;
    let size = Buffer::attached(rt, buffer)?.size;
    require_within(rt, size, length)?;
    Ok(new_view(rt, prototype, (buffer, offset), length))
}

/// With no `length` it follows the buffer's size.
pub fn new_view(
    rt: &Runtime,
    prototype: Handle,
    (buffer, offset): (Handle, u64),
    length: Option<u64>,
) -> Handle {
    let bytes = rt.field(buffer, Field::BYTES);
    let length = length.map_or(Handle::UNDEFINED, Handle::index);
    rt.new_instance(Class::DataView, prototype, &[buffer, bytes, Handle::index(offset), length])
}

/// The view's part of its buffer, unless that is detached or has shrunk below the view.
#[inline(always)]
pub fn span(view: Object<'_>) -> Option<Range<usize>> {
    let bytes: Bytes = view.internal(BYTES).node();
    let start = view.internal(OFFSET).as_int()? as usize;
    let end = view.internal(LENGTH).as_int().map_or(bytes.len(), |length| start + length as usize);
    (start <= end && end <= bytes.len() && !bytes.is_detached.get()).then_some(start..end)
}

pub fn tracks_length(view: Object<'_>) -> bool {
    view.internal(LENGTH).is_undefined()
}

pub fn buffer_of(view: Object<'_>) -> Option<Object<'_>> {
    view.internal(BUFFER).as_object()
}

fn this_span(rt: &mut Runtime, call: &Call) -> Result<Range<usize>> {
    let view = rt.this_instance(call, Class::DataView)?;
    rt.enter(|cx| span(cx.object(view))).ok_or_else(|| out_of_bounds(rt))
}

/// The bytes behind the view, and where in them its element at `index` starts.
#[inline(always)]
fn locate<'gc>(
    this: Value<'gc>,
    index: Value<'gc>,
    element: ElementType,
) -> Option<(Bytes<'gc>, usize)> {
    let view = this.as_instance(Class::DataView)?;
    let (span, index) = (span(view)?, usize::try_from(index.as_int()?).ok()?);
    (index + element.size() <= span.len())
        .then(|| (view.internal(BYTES).node(), span.start + index))
}

/// Swaps the element's bytes, unless the order that was asked for is this machine's.
#[inline(always)]
fn reorder(raw: u64, element: ElementType, little_endian: Option<&Value>) -> u64 {
    if little_endian.is_some_and(|flag| flag.is_truthy()) == cfg!(target_endian = "little") {
        return raw;
    }
    raw.swap_bytes() >> (64 - 8 * element.size())
}

#[inline(always)]
fn get_leaf<'gc>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
    element: ElementType,
) -> Option<Value<'gc>> {
    let (bytes, start) = locate(this, *args.first()?, element)?;
    let raw = element.read(&bytes.read()[start..], 0);
    Some(element.decode(cx, reorder(raw, element, args.get(1))))
}

#[inline(always)]
fn set_leaf<'gc>(
    this: Value<'gc>,
    args: &[Value<'gc>],
    element: ElementType,
) -> Option<Value<'gc>> {
    let (bytes, start) = locate(this, *args.first()?, element)?;
    let raw = reorder(element.encode(*args.get(1)?)?, element, args.get(2));
    element.write(&mut bytes.write()[start..], 0, raw);
    Some(Value::UNDEFINED)
}

fn get(rt: &mut Runtime, call: Call, element: ElementType) -> Result<Handle> {
    let view = rt.this_instance(&call, Class::DataView)?;
    let index = rt.to_index(call.arg(0), "DataView offset")?;
    let value = rt.enter(|cx| {
        let args = [Value::index(index), cx.value(call.arg(1))];
        Some(cx.root(get_leaf(cx, cx.value(view), &args, element)?))
    });
    value.ok_or_else(|| refusal(rt, &call))
}

fn set(rt: &mut Runtime, call: Call, element: ElementType) -> Result<Handle> {
    let view = rt.this_instance(&call, Class::DataView)?;
    let index = rt.to_index(call.arg(0), "DataView offset")?;
    let raw = rt.encode_element(element, call.arg(1))?;
    let result = rt.enter(|cx| {
        let args = [Value::index(index), element.decode(cx, raw), cx.value(call.arg(2))];
        Some(cx.root(set_leaf(cx.value(view), &args, element)?))
    });
    result.ok_or_else(|| refusal(rt, &call))
}

/// Why a leaf declined arguments that had been converted.
#[cold]
fn refusal(rt: &mut Runtime, call: &Call) -> Abort {
    match this_span(rt, call) {
        Ok(_) => rt.range_error("Offset is outside the bounds of the DataView"),
        Err(abort) => abort,
    }
}
