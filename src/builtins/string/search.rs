//! Looking for one string in another.

use super::{CHUNK, clamp, integer, integer_leaf, readable, this_string};
use crate::budget::LONG;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use crate::text::Units;

/// How far a search for a needle this long goes between two chances to stop.
#[inline]
fn stride(needle: usize) -> usize {
    (4 * CHUNK).max(needle)
}

/// How many places a unit of fuel searches. Only narrow text is searched with vectors.
fn per_fuel(text: Units<'_>, needle: Units<'_>) -> usize {
    if matches!((text, needle), (Units::Latin1(_), Units::Latin1(_))) { 64 } else { 16 }
}

/// Searches one stride, starting at `from`, and pays for it. `Err` says where to go on.
#[inline]
fn find_nearby(
    cx: Ctx<'_>,
    text: Units<'_>,
    needle: Units<'_>,
    from: usize,
) -> std::result::Result<Option<usize>, usize> {
    let next = from + stride(needle.len());
    let end = text.len().min(next + needle.len());
    let found = text.slice(from..end).find(needle);
    cx.meter
        .spend(found.map_or(end - from, |offset| offset + needle.len()) / per_fuel(text, needle));
    if found.is_none() && end < text.len() { Err(next) } else { Ok(found.map(|at| from + at)) }
}

/// The same, backward from a match that would start at `from`.
fn rfind_nearby(
    cx: Ctx<'_>,
    text: Units<'_>,
    needle: Units<'_>,
    from: usize,
) -> std::result::Result<Option<usize>, usize> {
    let (start, end) =
        (from.saturating_sub(stride(needle.len())), text.len().min(from + needle.len()));
    let found = text.slice(start..end).rfind(needle);
    cx.meter.spend((end - start - found.unwrap_or(0)) / per_fuel(text, needle));
    if found.is_none() && start > 0 { Err(start) } else { Ok(found.map(|at| start + at)) }
}

#[inline(never)]
fn search(
    rt: &mut Runtime,
    text: Handle,
    needle: Handle,
    mut from: usize,
    backward: bool,
) -> Result<Option<usize>> {
    let nearby = if backward { rfind_nearby } else { find_nearby };
    let window = 2 * rt.string_length(needle);
    loop {
        match rt.interruptible(window, |rt| {
            rt.enter(|cx| nearby(cx, cx.units(text), cx.units(needle), from))
        })? {
            Ok(found) => return Ok(found),
            Err(next) => from = next,
        }
        rt.spend(1)?;
    }
}

/// Where one flat string next starts in another. `from` is at most the length.
#[inline]
pub fn find(rt: &mut Runtime, text: Handle, needle: Handle, from: usize) -> Result<Option<usize>> {
    search(rt, text, needle, from, false)
}

#[inline(always)]
fn find_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Option<usize>> {
    let (text, needle) = (readable(cx, this)?, short_needle(cx, args)?);
    find_nearby(cx, text, needle, clamp(integer_leaf(args, 1, 0)?, text.len())).ok()
}

#[inline(always)]
fn short_needle<'gc>(cx: Ctx<'gc>, args: &[Value<'gc>]) -> Option<Units<'gc>> {
    readable(cx, *args.first()?).filter(|needle| needle.len() <= LONG / 2)
}

fn or_minus_one(found: Option<usize>) -> i32 {
    found.map_or(-1, |at| at as i32)
}

/// The receiver, the needle and the position, which is clamped.
fn operands(
    rt: &mut Runtime,
    call: &Call,
    takes_regexp: bool,
    default: i64,
) -> Result<(Handle, Handle, usize)> {
    let text = this_string(rt, call)?;
    if !takes_regexp && crate::builtins::regexp::is_regexp(rt, call.arg(0))? {
        let name = rt.callee_name(call);
        return Err(rt.type_error(format_args!(
            "First argument to String.prototype.{name} must not be a regular expression"
        )));
    }
    let needle = rt.to_string(call.arg(0))?;
    Ok((text, needle, clamp(integer(rt, call.arg(1), default)?, rt.string_length(text))))
}

pub fn index_of(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (text, needle, from) = operands(rt, &call, true, 0)?;
    Ok(Handle::int(or_minus_one(find(rt, text, needle, from)?)))
}

pub fn index_of_leaf<'gc>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    Some(Value::int(or_minus_one(find_leaf(cx, this, args)?)))
}

pub fn includes(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (text, needle, from) = operands(rt, &call, false, 0)?;
    Ok(Handle::bool(find(rt, text, needle, from)?.is_some()))
}

pub fn includes_leaf<'gc>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    Some(Value::bool(find_leaf(cx, this, args)?.is_some()))
}

pub fn last_index_of(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (text, needle) = (this_string(rt, &call)?, rt.to_string(call.arg(0))?);
    // `min` passes over NaN, which here means the end.
    let from = rt.to_number(call.arg(1))?.min(rt.string_length(text) as f64) as usize;
    Ok(Handle::int(or_minus_one(search(rt, text, needle, from, true)?)))
}

pub fn last_index_of_leaf<'gc>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    let (text, needle) = (readable(cx, this)?, short_needle(cx, args)?);
    let from = args.get(1).map_or(Some(i32::MAX), |from| from.as_int())?;
    let found = rfind_nearby(cx, text, needle, clamp(from.into(), text.len())).ok()?;
    Some(Value::int(or_minus_one(found)))
}

/// Whether `needle` starts at `position`, or ends there.
#[inline]
fn lies_at(cx: Ctx<'_>, text: Units<'_>, needle: Units<'_>, position: usize, ends: bool) -> bool {
    let start = if ends { position.checked_sub(needle.len()) } else { Some(position) };
    start.filter(|start| start + needle.len() <= text.len()).is_some_and(|start| {
        cx.meter.spend(needle.len() / 64);
        text.slice(start..start + needle.len()) == needle
    })
}

/// `startsWith`, or `endsWith`.
pub fn affix<const ENDS: bool>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (text, needle, position) = operands(rt, &call, false, if ENDS { i64::MAX } else { 0 })?;
    let compare =
        |rt: &Runtime| rt.enter(|cx| lies_at(cx, cx.units(text), cx.units(needle), position, ENDS));
    rt.interruptible(rt.string_length(needle), compare).map(Handle::bool)
}

pub fn affix_leaf<'gc, const ENDS: bool>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    let (text, needle) = (readable(cx, this)?, short_needle(cx, args)?);
    let position = clamp(integer_leaf(args, 1, if ENDS { i64::MAX } else { 0 })?, text.len());
    Some(Value::bool(lies_at(cx, text, needle, position, ENDS)))
}
