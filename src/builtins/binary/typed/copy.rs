//! The methods that give another typed array.

use super::{View, create, view};
use crate::builtins::array::bulk;
use crate::builtins::array::list::{Family, Holes, List, quick_range};
use crate::builtins::array::visit::Callback;
use crate::builtins::binary::buffer::share_bytes;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

pub fn map(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let callback = Callback::of(rt, &call, Family::Typed)?;
    let result = View::of(rt, call.this)?.derived(rt, callback.list.length)?;
    callback.each(rt, Holes::Read, |rt, visit| result.store(rt, visit.index, visit.answer))?;
    Ok(result.object)
}

pub fn filter(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (source, kept) = (View::of(rt, call.this)?, rt.new_array(&[])?);
    Callback::of(rt, &call, Family::Typed)?.select(rt, kept)?;
    let kept = List::of(rt, kept)?;
    let result = source.derived(rt, kept.length)?;
    result.store_list(rt, 0, kept).map(|()| result.object)
}

pub fn slice(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let source = View::of(rt, call.this)?;
    let range = bulk::narrow(&source.list().range(rt, call.arg(0), call.arg(1))?);
    let result = source.derived(rt, range.len() as u64)?;
    if range.is_empty() {
        return Ok(result.object);
    }
    let range = range.start..View::of(rt, call.this)?.length.clamp(range.start, range.end);
    let (from, to) = (source.region(rt, range.clone()), result.whole(rt));
    if source.element == result.element && !share_bytes(rt, from.buffer, to.buffer) {
        return from.copy_to(rt, &to).map(|()| result.object);
    }
    // In a shared buffer, a later element is read after the earlier ones have been written.
    for (to, from) in (0..).zip(range) {
        rt.turn(|rt| source.list().get(rt, from as u64).and_then(|it| result.store(rt, to, it)))?;
    }
    Ok(result.object)
}

pub fn subarray(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let element = view::element_of(rt, call.this).ok_or_else(|| rt.wrong_receiver(&call))?;
    let (length, tracks_length) = rt.enter(|cx| {
        let array = cx.object(call.this);
        (array.typed_length().unwrap_or(0), array.tracks_length())
    });
    let source = View { object: call.this, element, length };
    let range = bulk::narrow(&source.list().range(rt, call.arg(0), call.arg(1))?);
    let region = source.region(rt, range.clone());
    let [offset, length] = [region.range.start, range.len()].map(|it| Handle::index(it as u64));
    let count = if tracks_length && call.arg(1).is_undefined() { 2 } else { 3 };
    let class = source.species(rt)?;
    let result = create::constructed(rt, class, &[region.buffer, offset, length][..count])?;
    result.require_content(rt, element).map(|()| result.object)
}

pub fn subarray_leaf<'gc>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    let array = this.as_instance(Class::TypedArray).filter(|array| !array.tracks_length())?;
    let range = quick_range(args, array.typed_length()?)?;
    let prototype = create::plain_species(cx, array)?.into();
    let (offset, length) = (array.typed_span(range.clone()).start, Some(range.len()));
    let (element, buffer) = (array.element_type(), array.typed_buffer());
    Some(Object::typed_array(cx, prototype, element, buffer, offset, length).into())
}

pub fn with(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let source = View::of(rt, call.this)?;
    let index = source.list().relative_index(rt, call.arg(0))?;
    let raw = rt.encode_element(source.element, call.arg(1))?;
    let length = rt.enter(|cx| cx.object(source.object).typed_length().unwrap_or(0));
    if !(0.0..length as f64).contains(&index) {
        return Err(rt.range_error("Invalid typed array index"));
    }
    let result = create::plain(rt, source.element, source.length as u64)?;
    result.store_view(rt, 0, View { length: length.min(source.length), ..source })?;
    for lost in length..source.length {
        rt.turn(|rt| result.store(rt, lost as u64, Handle::UNDEFINED))?;
    }
    rt.enter(|cx| cx.object(result.object).set_typed_element(index as usize, raw));
    Ok(result.object)
}
