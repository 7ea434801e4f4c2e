//! The methods that run an iterator: <https://tc39.es/ecma262/#sec-%iterator.prototype%-object>

use super::helper::step;
use super::{receiver_with, receiver_with_callback, require_count};
use crate::runtime::{Call, Handle, Iterator, Result, Runtime};
use std::ops::ControlFlow::{Break, Continue};

/// The first item, with its index, that `accepts`. The iterator is closed there.
fn search(
    rt: &mut Runtime,
    source: Iterator,
    accepts: &dyn Fn(&mut Runtime, Handle, u64) -> Result<bool>,
) -> Result<Option<Handle>> {
    let (found, mut index) = (rt.variable(Handle::HOLE), 0);
    rt.drain_by(step, source, |rt, item| {
        if accepts(rt, item, index)? {
            rt.assign(found, item);
            return Ok(Break(()));
        }
        index += 1;
        Ok(Continue(()))
    })?;
    Ok(Some(rt.read(found)).filter(|item| !item.is_hole()))
}

/// The first item for which the truth of the callback's answer is `wanted`.
fn search_by_callback(
    rt: &mut Runtime,
    call: Call,
    wanted: Option<bool>,
) -> Result<Option<Handle>> {
    let (source, callback) = receiver_with_callback(rt, call)?;
    search(rt, source, &|rt, item, index| {
        let answer = rt.call_closure_first(callback, &[item, Handle::index(index)])?;
        Ok(Some(rt.is_truthy(answer)) == wanted)
    })
}

pub fn every(rt: &mut Runtime, call: Call) -> Result<Handle> {
    Ok(Handle::bool(search_by_callback(rt, call, Some(false))?.is_none()))
}

pub fn some(rt: &mut Runtime, call: Call) -> Result<Handle> {
    Ok(Handle::bool(search_by_callback(rt, call, Some(true))?.is_some()))
}

pub fn find(rt: &mut Runtime, call: Call) -> Result<Handle> {
    Ok(search_by_callback(rt, call, Some(true))?.unwrap_or(Handle::UNDEFINED))
}

pub fn for_each(rt: &mut Runtime, call: Call) -> Result<Handle> {
    search_by_callback(rt, call, None).map(|_| Handle::UNDEFINED)
}

pub fn includes(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (source, skipped) = receiver_with(rt, call, |rt| match call.arg(1).as_number() {
        Some(count) if count.trunc() == count => require_count(rt, count),
        None if call.arg(1).is_undefined() => Ok(0.0),
        _ => Err(rt.expected(call.arg(1), "an integer")),
    })?;
    let found = search(rt, source, &|rt, item, index| {
        Ok(index as f64 >= skipped && rt.same_value_zero(item, call.arg(0))?)
    })?;
    Ok(Handle::bool(found.is_some()))
}

pub fn reduce(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (source, callback) = receiver_with_callback(rt, call)?;
    let (first, first_index) = match call.args.get(1) {
        Some(&initial) => (Some(initial), 0),
        None => (rt.step(source)?, 1),
    };
    let first =
        first.ok_or_else(|| rt.type_error("Reduce of an empty iterator with no initial value"))?;
    let total = rt.variable(first);
    search(rt, source, &|rt, item, index| {
        let args = [rt.read(total), item, Handle::index(first_index + index)];
        let result = rt.call_closure_first(callback, &args)?;
        rt.assign(total, result);
        Ok(false)
    })?;
    Ok(rt.read(total))
}

pub fn to_array(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (source, array) = (rt.as_iterator(call.this)?, rt.new_array(&[])?);
    rt.drain_by(step, source, |rt, item| rt.push(array, item).map(Continue)).map(|()| array)
}
