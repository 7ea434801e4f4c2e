//! Reading one character of a string, and cutting out a part.

use super::{CHUNK, clamp, integer, integer_leaf, readable, this_string};
use crate::budget::LONG;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime, is_whitespace};
use crate::text::Units;
use std::ops::Range;

/// The general entry of the four leaves below.
pub fn by_index(rt: &mut Runtime, call: Call, leaf: Leaf) -> Result<Handle> {
    let string = this_string(rt, &call)?;
    let index = rt.to_number(call.arg(0))?;
    Ok(rt.enter(|cx| cx.root(leaf(cx, cx.value(string), &[Value::number(index)]))))
}

/// A negative index becomes one that is past every string.
#[inline(always)]
fn index_leaf(args: &[Value<'_>]) -> Option<usize> {
    integer_leaf(args, 0, 0).map(|index| usize::try_from(index).unwrap_or(usize::MAX))
}

pub fn at<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let (units, index) = (readable(cx, this)?, integer_leaf(args, 0, 0)?);
    let index = usize::try_from(if index < 0 { index + units.len() as i64 } else { index });
    Some(index.ok().and_then(|index| units.get(index)).map(|unit| Str::from_unit(cx, unit)).into())
}

pub fn char_at<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let unit = readable(cx, this)?.get(index_leaf(args)?);
    Some(unit.map_or_else(|| Str::empty(cx), |unit| Str::from_unit(cx, unit)).into())
}

pub fn char_code_at<'gc>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    let unit = readable(cx, this)?.get(index_leaf(args)?);
    Some(unit.map_or(Value::number(f64::NAN), |unit| Value::int(unit.into())))
}

pub fn code_point_at<'gc>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    let found = readable(cx, this)?.code_point_at(index_leaf(args)?);
    Some(found.map(|(code_point, _)| Value::int(code_point as i32)).into())
}

/// The part that a method takes, given the length and its two arguments.
type Cut = fn(usize, i64, i64) -> Range<usize>;

#[inline(always)]
fn relative(position: i64, len: usize) -> usize {
    clamp(if position < 0 { position + len as i64 } else { position }, len)
}

#[inline]
pub fn slice(len: usize, start: i64, end: i64) -> Range<usize> {
    let start = relative(start, len);
    start..relative(end, len).max(start)
}

#[inline]
pub fn substring(len: usize, start: i64, end: i64) -> Range<usize> {
    clamp(start.min(end), len)..clamp(start.max(end), len)
}

#[inline]
pub fn substr(len: usize, start: i64, count: i64) -> Range<usize> {
    let start = relative(start, len);
    start..start + clamp(count, len - start)
}

pub fn cut(rt: &mut Runtime, call: Call, part: Cut) -> Result<Handle> {
    let string = this_string(rt, &call)?;
    let (first, second) = (integer(rt, call.arg(0), 0)?, integer(rt, call.arg(1), i64::MAX)?);
    rt.cut(string, part(rt.string_length(string), first, second))
}

#[inline(always)]
pub fn cut_leaf<'gc>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
    part: Cut,
) -> Option<Value<'gc>> {
    let (first, second) = (integer_leaf(args, 0, 0)?, integer_leaf(args, 1, i64::MAX)?);
    take_leaf(cx, this, part(readable(cx, this)?.len(), first, second))
}

#[inline]
fn take_leaf<'gc>(cx: Ctx<'gc>, string: Value<'gc>, range: Range<usize>) -> Option<Value<'gc>> {
    let string = string.as_string()?;
    let bytes = string.bytes_to_cut(range.len());
    (bytes <= LONG && cx.meter.affords(bytes)).then(|| {
        cx.meter.spend(bytes / 64);
        string.substring(cx, range).into()
    })
}

/// What is left of `range` once at most a chunk of white space has gone from each chosen end.
#[inline]
fn trim_some(all: Units<'_>, range: Range<usize>, start: bool, end: bool) -> Range<usize> {
    let blank = |unit: &u16| is_whitespace(*unit);
    let mut units = all.slice(range.clone());
    let leading = if start { units.iter().take(CHUNK).take_while(blank).count() } else { 0 };
    units = units.slice(leading..units.len());
    let trailing = if end { units.iter().rev().take(CHUNK).take_while(blank).count() } else { 0 };
    range.start + leading..range.end - trailing
}

pub fn trim<const START: bool, const END: bool>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let string = this_string(rt, &call)?;
    let mut range = 0..rt.string_length(string);
    loop {
        let before = range.len();
        range = rt.with_units(string, |all| trim_some(all, range, START, END));
        rt.spend((before - range.len()) / 16)?;
        if before - range.len() < CHUNK {
            return rt.cut(string, range);
        }
    }
}

pub fn trim_leaf<'gc, const START: bool, const END: bool>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    _: &[Value<'gc>],
) -> Option<Value<'gc>> {
    let units = readable(cx, this)?;
    let range = trim_some(units, 0..units.len(), START, END);
    if units.len() - range.len() < 64 { take_leaf(cx, this, range) } else { None }
}
