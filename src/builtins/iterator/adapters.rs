//! The methods that make one lazy iterator from others, each with its way to the next item:
//! <https://tc39.es/ecma262/#sec-%iterator.prototype%-object>

use super::helper::{ARGUMENT, COUNT, EXTRA, Helper, Kind, SOURCE};
use super::{choose, coerce_object, receiver_with, receiver_with_callback, require_count};
use crate::runtime::{Call, Handle, Key, Result, Runtime};
use std::ops::ControlFlow::{self, Break, Continue};

type Item = Option<Handle>;

/// Takes turns until one breaks.
fn repeat(
    rt: &mut Runtime,
    mut turn: impl FnMut(&mut Runtime) -> Result<ControlFlow<Item>>,
) -> Result<Item> {
    loop {
        if let Break(item) = rt.turn(&mut turn)? {
            return Ok(item);
        }
    }
}

pub fn with_callback(rt: &mut Runtime, call: Call, kind: Kind) -> Result<Handle> {
    let (source, callback) = receiver_with_callback(rt, call)?;
    Ok(Helper::new(rt, kind, callback, 0.0).open(rt, SOURCE, source).0)
}

fn call_back(rt: &mut Runtime, helper: Helper, item: Handle) -> Result<Handle> {
    let index = Handle::number(helper.add_to_count(rt, 1.0));
    let result =
        rt.call_closure_inline(helper.get(rt, ARGUMENT), Handle::UNDEFINED, &[item, index]);
    helper.guard(rt, result)
}

pub fn next_mapped(rt: &mut Runtime, helper: Helper) -> Result<Item> {
    helper.pull(rt, SOURCE)?.map(|item| call_back(rt, helper, item)).transpose()
}

pub fn next_accepted(rt: &mut Runtime, helper: Helper) -> Result<Item> {
    repeat(rt, |rt| {
        let Some(item) = helper.pull(rt, SOURCE)? else { return Ok(Break(None)) };
        let verdict = call_back(rt, helper, item)?;
        Ok(if rt.is_truthy(verdict) { Break(Some(item)) } else { Continue(()) })
    })
}

/// The extra slots hold the inner iterator.
pub fn next_flattened(rt: &mut Runtime, helper: Helper) -> Result<Item> {
    repeat(rt, |rt| {
        let item = helper.pull(rt, EXTRA);
        if let Some(item) = helper.guard(rt, item)? {
            return Ok(Break(Some(item)));
        }
        let Some(mapped) = next_mapped(rt, helper)? else { return Ok(Break(None)) };
        let inner = coerce_object(rt, mapped);
        let inner = helper.guard(rt, inner)?;
        helper.open(rt, EXTRA, inner);
        Ok(Continue(()))
    })
}

pub fn with_limit(rt: &mut Runtime, call: Call, kind: Kind) -> Result<Handle> {
    let (source, limit) = receiver_with(rt, call, |rt| {
        rt.to_number(call.arg(0)).and_then(|limit| require_count(rt, limit))
    })?;
    Ok(Helper::new(rt, kind, Handle::UNDEFINED, limit).open(rt, SOURCE, source).0)
}

pub fn next_taken(rt: &mut Runtime, helper: Helper) -> Result<Item> {
    if helper.add_to_count(rt, -1.0) > 0.0 {
        return helper.pull(rt, SOURCE);
    }
    rt.close_iterator(helper.get(rt, SOURCE)).map(|()| None)
}

pub fn next_after_dropping(rt: &mut Runtime, helper: Helper) -> Result<Item> {
    while helper.number(rt, COUNT) > 0.0 {
        helper.add_to_count(rt, -1.0);
        // The values that are dropped are not read.
        let has_ended = rt.turn(|rt| {
            let [source, next] = rt.internals(helper.0);
            rt.call(next, source, &[]).and_then(|result| rt.is_done(result))
        })?;
        if has_ended {
            return Ok(None);
        }
    }
    helper.pull(rt, SOURCE)
}

fn require_size(rt: &mut Runtime, value: Handle) -> Result<f64> {
    match value.as_number().filter(|size| size.fract() == 0.0) {
        Some(size) if (1.0..=f64::from(u32::MAX)).contains(&size) => Ok(size),
        Some(_) => Err(rt.range_error(format_args!("{} is not a valid size", rt.describe(value)))),
        None => Err(rt.expected(value, "an integer")),
    }
}

pub fn chunks(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (source, size) = receiver_with(rt, call, |rt| require_size(rt, call.arg(0)))?;
    Ok(Helper::new(rt, Kind::Chunks, Handle::UNDEFINED, size).open(rt, SOURCE, source).0)
}

/// Pulls items until `buffer` is full or the source ends, and gives its length.
fn fill(rt: &mut Runtime, helper: Helper, buffer: Handle) -> Result<f64> {
    let mut length = rt.length_of(buffer)? as f64;
    let pull =
        |rt: &mut Runtime| helper.pull(rt, SOURCE)?.map(|item| rt.push(buffer, item)).transpose();
    while length < helper.number(rt, COUNT) && rt.turn(pull)?.is_some() {
        length += 1.0;
    }
    Ok(length)
}

pub fn next_chunk(rt: &mut Runtime, helper: Helper) -> Result<Item> {
    let chunk = rt.new_array(&[])?;
    Ok((fill(rt, helper, chunk)? > 0.0).then_some(chunk))
}

pub fn windows(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (source, (size, undersized)) = receiver_with(rt, call, |rt| {
        Ok((
            require_size(rt, call.arg(0))?,
            choose(rt, call.arg(1), &["only-full", "allow-partial"])?,
        ))
    })?;
    let helper = Helper::new(rt, Kind::Windows, Handle::bool(undersized == 1), size);
    let overlap = rt.new_array(&[])?;
    helper.set(rt, EXTRA, overlap);
    Ok(helper.open(rt, SOURCE, source).0)
}

/// The first extra slot holds what the next window shares with the last. The argument is whether a
/// short window may still be given, which only the first can be.
pub fn next_window(rt: &mut Runtime, helper: Helper) -> Result<Item> {
    let (window, overlap) = (helper.get(rt, EXTRA), rt.new_array(&[])?);
    let length = fill(rt, helper, window)?;
    let may_be_short = length > 0.0 && helper.get(rt, ARGUMENT).as_bool() == Some(true);
    if length < helper.number(rt, COUNT) && !may_be_short {
        return Ok(None);
    }
    for index in 1..length as u64 {
        rt.turn(|rt| rt.get(window, index).and_then(|item| rt.push(overlap, item)))?;
    }
    helper.set(rt, ARGUMENT, Handle::FALSE);
    helper.set(rt, EXTRA, overlap);
    Ok(Some(window))
}

pub fn concat(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let sources = rt.new_array(&[])?;
    for &iterable in call.args {
        rt.turn(|rt| {
            rt.require_object(iterable)?;
            let method = rt.get_method(iterable, Key::ITERATOR)?;
            let method = method.ok_or_else(|| rt.expected(iterable, "iterable"))?;
            rt.push(sources, rt.new_record(&[iterable, method]))
        })?;
    }
    Ok(Helper::new(rt, Kind::Concat, sources, 0.0).0)
}

pub fn next_concatenated(rt: &mut Runtime, helper: Helper) -> Result<Item> {
    repeat(rt, |rt| {
        if let Some(item) = helper.pull(rt, SOURCE)? {
            return Ok(Break(Some(item)));
        }
        let (sources, index) = (helper.get(rt, ARGUMENT), helper.add_to_count(rt, 1.0) as u64);
        if index >= rt.length_of(sources)? {
            return Ok(Break(None));
        }
        let [iterable, method] = rt.get(sources, index).map(|source| rt.internals(source))?;
        let source = rt.iterator_from(iterable, method)?;
        helper.open(rt, SOURCE, source);
        Ok(Continue(()))
    })
}
