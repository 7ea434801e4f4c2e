//! The leaves of the methods that take a string and a plain regexp.

use super::REGEXP;
use super::brief::Brief;
use super::exec::brief_array;
use super::instance::{as_bare, as_plain};
use super::search::Start;
use super::state::Shared;
use crate::builtins::string::substitution::expand_briefly;
use crate::heap::{Ctx, Object, Str, Value};
use crate::text::{Text, Units};
use smallvec::SmallVec;
use std::ops::Range;

/// The most units that a leaf copies, and the longest subject that it searches more than once.
const MAX_UNITS: usize = 1 << 14;
/// More than an item of a result costs, besides its text.
const ITEM_BYTES: usize = 64;

#[inline(always)]
fn open<'gc>(
    cx: Ctx<'gc>,
    regexp: Value<'gc>,
    subject: Value<'gc>,
) -> Option<(Brief<'gc>, Object<'gc>, usize)> {
    let (regexp, last_index) = as_plain(Shared::of(cx), regexp)?;
    Some((Brief::of(cx, regexp, subject)?, regexp, last_index))
}

pub fn exec<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let (regexp, last_index) = as_bare(Shared::of(cx), this)?;
    describe_once(Brief::of(cx, regexp, *args.first()?)?, regexp, last_index)
}

#[inline(always)]
fn describe_once<'gc>(
    mut search: Brief<'gc>,
    regexp: Object<'gc>,
    last_index: usize,
) -> Option<Value<'gc>> {
    let (result, end) = match search.find_once(last_index)? {
        Some(found) => (brief_array(&search)?, found.end),
        None => (Value::NULL, 0),
    };
    search.commit(regexp, end);
    Some(result)
}

pub fn test<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let (mut search, regexp, last_index) = open(cx, this, *args.first()?)?;
    let end = search.find_once(last_index)?.map(|found| found.end);
    search.commit(regexp, end.unwrap_or(0));
    Some(Value::bool(end.is_some()))
}

/// The next result of a global regexp, as `matchAll` gives it, or the hole at the end.
pub fn next_match<'gc>(
    cx: Ctx<'gc>,
    regexp: Value<'gc>,
    subject: Value<'gc>,
) -> Option<Value<'gc>> {
    let (mut search, regexp, last_index) = open(cx, regexp, subject)?;
    let (result, end) = match search.find(last_index)? {
        Some(found) => (brief_array(&search)?, search.after(&found)),
        None => (Value::HOLE, 0),
    };
    search.commit(regexp, end);
    Some(result)
}

pub fn search<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let (mut search, regexp, last_index) = open(cx, *args.first()?, this)?;
    let start = search.find(0)?.map_or(-1, |found| found.start as i32);
    search.commit(regexp, last_index);
    Some(Value::int(start))
}

pub fn match_<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let (mut search, regexp, last_index) = open(cx, *args.first()?, this)?;
    if !search.regex.flags().global() {
        return describe_once(search, regexp, last_index);
    }
    (search.units.len() <= MAX_UNITS).then_some(())?;
    let (mut spans, mut index) = (Spans::new(), 0);
    while let Some(found) = search.find(index)? {
        index = search.after(&found);
        spans.push(Some(found));
    }
    let result = if spans.is_empty() { Value::NULL } else { list(&mut search, spans)? };
    search.commit(regexp, 0);
    Some(result)
}

pub fn split<'gc>(cx: Ctx<'gc>, subject: Value<'gc>, regexp: Value<'gc>) -> Option<Value<'gc>> {
    let (mut search, regexp, last_index) = open(cx, regexp, subject)?;
    let length = search.units.len();
    ((1..=MAX_UNITS).contains(&length) && cx.is_pristine(&REGEXP)).then_some(())?;
    let (mut spans, mut start, mut index) = (Spans::new(), 0, 0);
    while index < length
        && let Some(found) = search.find_from(Start::of_separator(index))?
    {
        if found.end == start {
            index = search.after(&(index..index));
            continue;
        }
        let captures = search.captures();
        spans.push(Some(start..found.start));
        spans.extend((1..captures.group_count()).map(|group| captures.get(group)));
        (start, index) = (found.end, found.end);
    }
    spans.push(Some(start..length));
    let result = list(&mut search, spans)?;
    search.commit(regexp, last_index);
    Some(result)
}

type Spans = SmallVec<[Option<Range<usize>>; 16]>;

fn list<'gc>(search: &mut Brief<'gc>, spans: Spans) -> Option<Value<'gc>> {
    let (cx, subject) = (search.cx, search.subject);
    let units: usize = spans.iter().flatten().map(Range::len).sum();
    (units <= MAX_UNITS && cx.meter.affords(2 * units + spans.len() * ITEM_BYTES)).then_some(())?;
    search.fuel += spans.len() + units / 64;
    let texts =
        spans.into_iter().map(|span| Value::from(span.map(|span| subject.substring(cx, span))));
    Some(Object::array(cx, texts).into())
}

/// `replace`, or `replaceAll` if `must_be_global`, with a template that names no group.
pub fn replace<'gc>(
    cx: Ctx<'gc>,
    [subject, regexp]: [Value<'gc>; 2],
    template: Units<'_>,
    must_be_global: bool,
) -> Option<Value<'gc>> {
    let (mut search, regexp, last_index) = open(cx, regexp, subject)?;
    let (is_global, units) = (search.regex.flags().global(), search.units);
    let is_literal = template.iter().all(|unit| unit != u16::from(b'$'));
    let fits = if is_global { units.len() <= MAX_UNITS } else { !must_be_global };
    (fits && (is_literal || search.regex.group_names().is_empty())).then_some(())?;
    let Some(mut found) = search.find_once(if is_global { 0 } else { last_index })? else {
        search.commit(regexp, 0);
        return Some(subject);
    };
    let end = if is_global { 0 } else { found.end };
    if template.is_empty() && !is_global && (found.start == 0 || found.end == units.len()) {
        let kept = if found.start == 0 { found.end..units.len() } else { 0..found.start };
        let bytes = search.subject.bytes_to_cut(kept.len());
        (bytes <= MAX_UNITS && cx.meter.affords(bytes)).then_some(())?;
        let result = search.subject.substring(cx, kept);
        search.fuel += bytes / 64;
        search.commit(regexp, end);
        return Some(result.into());
    }
    (units.len() <= MAX_UNITS).then_some(())?;
    let (mut out, mut copied) = (Text::with_capacity(units.len() + 2 * template.len()), 0);
    loop {
        out.push_units(units.slice(copied..found.start));
        match is_literal {
            true => out.push_units(template),
            false => search.fuel += expand_briefly(template, units, search.captures(), &mut out)?,
        }
        copied = found.end;
        (out.len() <= 2 * MAX_UNITS).then_some(())?;
        let next = if is_global { search.find(search.after(&found))? } else { None };
        let Some(next) = next else { break };
        found = next;
    }
    out.push_units(units.skip(copied));
    cx.meter.affords(out.allocated_bytes()).then_some(())?;
    search.fuel += 1 + out.len() / 64;
    search.commit(regexp, end);
    Some(Str::from_text(cx, out).into())
}
