//! The methods that copy: `slice`, `concat`, `toSpliced`, `toReversed` and `with`.

use super::list::*;
use super::{bulk, create, edit};
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use std::ops::Range;

pub fn slice(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let list = List::this(rt, &call, Family::Array)?;
    let range = list.range(rt, call.arg(0), call.arg(1))?;
    let result = create::derived(rt, list, range.end - range.start)?;
    bulk::copy(rt, list, range, (result.object, 0), Holes::Skip)?;
    result.set_length(rt, result.length).map(|()| result.object)
}

pub fn slice_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let list = this.as_object()?;
    let range = quick_range(args, list.passed_length()?)?;
    let is_array = list.class() == Class::Array;
    (list.takes_new_elements(cx) && (!is_array || create::has_plain_species(cx, list)))
        .then(|| bulk::pay_in_leaf(cx, range.len()))??;
    let copy = if is_array {
        create::part_of(cx, list, range)
    } else {
        Object::array(cx, range.map(|index| list.passed_element(index).unwrap_or(Value::HOLE)))
    };
    Some(copy.into())
}

pub fn concat(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let first = List { object: rt.to_object(call.this)?, length: 0, family: Family::Array };
    let result = create::derived(rt, first, 0)?;
    let parts = || std::iter::once(first.object).chain(call.args.iter().copied());
    let likely_length = rt.enter(|cx| {
        let count = |part| cx.value(part).as_instance(Class::Array).map_or(1, Object::dense_count);
        parts().map(|part| count(part) as u64).sum::<u64>()
    });
    if rt.enter(|cx| cx.meter.affords((likely_length as usize).saturating_mul(size_of::<Value>())))
    {
        bulk::reserve(rt, result.object, &(0..likely_length))?;
    }
    let mut length = 0;
    for part in parts() {
        length = rt.turn(|rt| {
            if !is_spreadable(rt, part)? {
                let end = lengthened(rt, length, 1)?;
                return bulk::define(rt, result.object, length, part).map(|()| end);
            }
            let part = List::of(rt, part)?;
            let end = lengthened(rt, length, part.length)?;
            bulk::copy(rt, part, 0..part.length, (result.object, length), Holes::Skip).map(|()| end)
        })?;
    }
    result.set_length(rt, length).map(|()| result.object)
}

fn is_spreadable(rt: &mut Runtime, part: Handle) -> Result<bool> {
    if !part.is_object() {
        return Ok(false);
    }
    let choice = rt.get(part, Key::IS_CONCAT_SPREADABLE)?;
    if choice.is_undefined() { rt.is_array(part) } else { Ok(rt.is_truthy(choice)) }
}

pub fn concat_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let first = vector(cx, this).filter(|&array| create::has_plain_species(cx, array))?;
    let has_no_say = |part: Object<'gc>| {
        part.get_without_script(cx, cx.key(Key::IS_CONCAT_SPREADABLE))
            .is_some_and(Value::is_undefined)
    };
    let mut length = has_no_say(first).then(|| first.dense_count())?;
    for &part in args {
        if let Some(object) = part.as_object() {
            (object.shape() == first.shape() || has_no_say(object)).then_some(())?;
        }
        let is_array = part.as_instance(Class::Array).is_some();
        length = length.checked_add(if is_array {
            super::list::readable_vector(cx, part)?.dense_count()
        } else {
            1
        })?;
    }
    bulk::pay_in_leaf(cx, length.saturating_add(args.len()))?;
    let result = create::with_capacity(cx, length);
    for &part in std::iter::once(&this).chain(args) {
        match part.as_instance(Class::Array) {
            Some(part) => result.append_elements(cx, part, 0..part.dense_count()),
            None => result.push_element(cx, part),
        }
    }
    Some(result.into())
}

/// A plain copy of `list` that has `items` in the place of the elements in `range`.
fn replaced(rt: &mut Runtime, list: List, range: Range<u64>, items: &[Handle]) -> Result<Handle> {
    let to = range.start + items.len() as u64;
    let result = create::with_length(rt, to + (list.length - range.end))?;
    bulk::copy(rt, list, 0..range.start, (result, 0), Holes::Read)?;
    for (index, &item) in (range.start..).zip(items) {
        rt.turn(|rt| bulk::define(rt, result, index, item))?;
    }
    bulk::copy(rt, list, range.end..list.length, (result, to), Holes::Read).map(|()| result)
}

pub fn to_spliced(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let list = List::this(rt, &call, Family::Array)?;
    let (range, _) = edit::spliced_range(rt, &call, list)?;
    replaced(rt, list, range, call.rest(2))
}

pub fn with(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let list = List::this(rt, &call, Family::Array)?;
    let index = list.relative_index(rt, call.arg(0))?;
    if !(0.0..list.length as f64).contains(&index) {
        return Err(rt.range_error("Invalid array index"));
    }
    replaced(rt, list, index as u64..index as u64 + 1, &[call.arg(1)])
}

pub fn to_reversed(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let list = List::this(rt, &call, Family::Array)?;
    let result = create::with_length(rt, list.length)?;
    let mirror = |index: u64| list.length - 1 - index;
    let quick = |cx: Ctx<'_>, chunk: &Range<u64>| {
        let source = bulk::readable(cx, list.object)?;
        let target = bulk::dense_to(cx, result, chunk.end)?;
        for index in chunk.clone() {
            target.set_element(cx, index as usize, source.element(mirror(index) as usize).into());
        }
        Some(())
    };
    bulk::sweep(rt, 0..list.length, Direction::Forward, quick, |rt, index| {
        let item = list.get(rt, mirror(index))?;
        bulk::define(rt, result, index, item)
    })?;
    Ok(result)
}
