//! `Iterator.zip` and `Iterator.zipKeyed`: <https://tc39.es/ecma262/#sec-iterator.zip>
//!
//! The *sources* are an array of each iterator and then its `next`. An iterator that has ended is
//! replaced by `undefined`. The helper's count is the mode.

use super::helper::{ARGUMENT, COUNT, EXTRA, Helper, Kind};
use super::{choose, coerce_object};
use crate::heap::Class;
use crate::runtime::{Call, Handle, Iterator, Result, Runtime};

const MODES: [&str; 3] = ["shortest", "longest", "strict"];
const SHORTEST: usize = 0;
const LONGEST: usize = 1;

/// An array of what stands in for each source that has ended. It may be short.
const PADDING: usize = EXTRA;
/// An array of each source's key, or `undefined` if the rows are arrays.
const KEYS: usize = EXTRA + 1;

/// Reads the iterables into the sources, and then the padding option, if it applies.
type Open = fn(&mut Runtime, Helper, Handle, Option<Handle>) -> Result<()>;

pub fn zip(rt: &mut Runtime, call: Call) -> Result<Handle> {
    start(rt, call, open_listed)
}

pub fn zip_keyed(rt: &mut Runtime, call: Call) -> Result<Handle> {
    start(rt, call, open_keyed)
}

fn start(rt: &mut Runtime, call: Call, open: Open) -> Result<Handle> {
    let (iterables, options) = (rt.require_object(call.arg(0))?, call.arg(1));
    let option = |rt: &mut Runtime, name| match options.is_undefined() {
        true => Ok(Handle::UNDEFINED),
        false => rt.require_object(options).and_then(|options| rt.get(options, name)),
    };
    let mode = option(rt, "mode").and_then(|mode| choose(rt, mode, &MODES))?;
    let padding = if mode == LONGEST { option(rt, "padding")? } else { Handle::UNDEFINED };
    let padding = (!padding.is_undefined()).then(|| rt.require_object(padding)).transpose()?;

    let (sources, fillers) = (rt.new_array(&[])?, rt.new_array(&[])?);
    let helper = Helper::new(rt, Kind::Zip, sources, mode as f64);
    helper.set(rt, PADDING, fillers);
    open(rt, helper, iterables, padding).or_else(|abort| close_all(rt, sources, Err(abort)))?;
    Ok(helper.0)
}

fn add_source(rt: &mut Runtime, sources: Handle, source: Iterator) -> Result<()> {
    rt.push(sources, source.object)?;
    rt.push(sources, source.next)
}

fn open_listed(
    rt: &mut Runtime,
    helper: Helper,
    iterables: Handle,
    padding: Option<Handle>,
) -> Result<()> {
    let (sources, list) = (helper.get(rt, ARGUMENT), rt.iterator_of(iterables)?);
    // The list has the first place for now, so that it is closed last if an item is no iterable.
    add_source(rt, sources, Iterator { object: Handle::UNDEFINED, ..list })?;
    let open_next = |rt: &mut Runtime| {
        let Some(iterable) = rt.step(list)? else { return Ok(false) };
        let source =
            coerce_object(rt, iterable).inspect_err(|_| replace(rt, sources, 0, list.object))?;
        add_source(rt, sources, source).map(|()| true)
    };
    while rt.turn(open_next)? {}
    rt.enter(|cx| cx.object(sources).drop_front(cx, 2));

    let Some(padding) = padding else { return Ok(()) };
    let (padding, fillers) = (rt.iterator_of(padding)?, helper.get(rt, PADDING));
    for _ in 0..source_count(rt, sources) {
        if rt
            .turn(|rt| rt.step(padding)?.map(|filler| rt.push(fillers, filler)).transpose())?
            .is_none()
        {
            return Ok(());
        }
    }
    rt.close_iterator(padding.object)
}

fn open_keyed(
    rt: &mut Runtime,
    helper: Helper,
    iterables: Handle,
    padding: Option<Handle>,
) -> Result<()> {
    let (sources, keys) = (helper.get(rt, ARGUMENT), rt.new_array(&[])?);
    helper.set(rt, KEYS, keys);
    for key in rt.own_keys(iterables)? {
        rt.turn(|rt| {
            let iterable = if rt.is_enumerable(iterables, key)? {
                rt.get(iterables, key)?
            } else {
                Handle::UNDEFINED
            };
            if iterable.is_undefined() {
                return Ok(());
            }
            rt.push(keys, rt.key_value(key))?;
            coerce_object(rt, iterable).and_then(|source| add_source(rt, sources, source))
        })?;
    }
    let Some(padding) = padding else { return Ok(()) };
    for index in 0..source_count(rt, sources) {
        rt.turn(|rt| {
            let filler =
                rt.to_key(element(rt, keys, index)).and_then(|key| rt.get(padding, key))?;
            rt.push(helper.get(rt, PADDING), filler)
        })?;
    }
    Ok(())
}

fn element(rt: &Runtime, list: Handle, index: usize) -> Handle {
    rt.enter(|cx| cx.root(cx.object(list).element(index)))
}

fn source_count(rt: &Runtime, sources: Handle) -> usize {
    rt.enter(|cx| cx.object(sources).dense_count() / 2)
}

fn replace(rt: &Runtime, sources: Handle, index: usize, iterator: Handle) {
    rt.enter(|cx| cx.object(sources).set_element(cx, 2 * index, cx.value(iterator)));
}

/// Closes the open sources, last first. The first exception is the one that goes on.
pub fn close_all(rt: &mut Runtime, sources: Handle, mut outcome: Result<()>) -> Result<()> {
    for index in (0..source_count(rt, sources)).rev() {
        outcome = rt.turn(|rt| match (element(rt, sources, 2 * index), outcome) {
            (source, _) if !source.is_object() => outcome,
            (source, Ok(())) => rt.close_iterator(source),
            (source, Err(abort)) => Err(rt.close_iterator_after(source, abort)),
        });
    }
    outcome
}

/// Lets `read` step a source, unless it has ended. One that ends or throws is no longer open.
fn step(
    rt: &mut Runtime,
    sources: Handle,
    index: usize,
    read: fn(&mut Runtime, Iterator) -> Result<Option<Handle>>,
) -> Result<Option<Handle>> {
    let [object, next] = [0, 1].map(|half| element(rt, sources, 2 * index + half));
    let item = if object.is_object() { read(rt, Iterator { object, next }) } else { Ok(None) };
    if !matches!(item, Ok(Some(_))) {
        replace(rt, sources, index, Handle::UNDEFINED);
    }
    item
}

pub fn next_row(rt: &mut Runtime, helper: Helper) -> Result<Option<Handle>> {
    match read_row(rt, helper) {
        Ok(Some(row)) => Ok(Some(row)),
        ended => close_all(rt, helper.get(rt, ARGUMENT), ended.map(drop)).map(|()| None),
    }
}

fn read_row(rt: &mut Runtime, helper: Helper) -> Result<Option<Handle>> {
    let [sources, padding, keys] = [ARGUMENT, PADDING, KEYS].map(|slot| helper.get(rt, slot));
    let (mode, mut has_item) = (helper.number(rt, COUNT) as usize, false);
    let row = if keys.is_object() {
        rt.new_instance(Class::Plain, Handle::NULL, &[])
    } else {
        rt.new_array(&[])?
    };
    for index in 0..source_count(rt, sources) {
        let goes_on = rt.turn(|rt| {
            let item = step(rt, sources, index, Runtime::step)?;
            if item.is_none() && mode != LONGEST {
                return Ok(false);
            }
            has_item |= item.is_some();
            let item = item.unwrap_or_else(|| element(rt, padding, index));
            if !keys.is_object() {
                return rt.push(row, item).map(|()| true);
            }
            let key = rt.to_key(element(rt, keys, index))?;
            rt.create_property(row, key, item).map(|()| true)
        })?;
        if !goes_on {
            let is_allowed = mode == SHORTEST || (index == 0 && have_all_ended(rt, sources)?);
            return if is_allowed {
                Ok(None)
            } else {
                Err(rt.type_error("The zipped iterators differ in length"))
            };
        }
    }
    Ok(has_item.then_some(row))
}

/// Steps each source once more, without reading its value.
fn have_all_ended(rt: &mut Runtime, sources: Handle) -> Result<bool> {
    let peek = |rt: &mut Runtime, source: Iterator| {
        let result = rt.call(source.next, source.object, &[])?;
        Ok((!rt.is_done(result)?).then_some(Handle::UNDEFINED))
    };
    for index in 0..source_count(rt, sources) {
        if rt.turn(|rt| step(rt, sources, index, peek))?.is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}
