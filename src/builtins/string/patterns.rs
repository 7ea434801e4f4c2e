//! The methods that take a pattern. An object does the work itself, through a well-known symbol.

use super::search::find;
use super::substitution::{Capture, Match, Template};
use super::{readable, require_this, this_string};
use crate::builtins::regexp::{self, is_regexp};
use crate::heap::{Ctx, Key, Object, Str, Value};
use crate::runtime::{Call, Handle, Result, Runtime, TextBuilder};
use crate::text::{Text, Units};

/// The result of the pattern's own method, if it has one. That takes the receiver, and `more`.
#[inline]
fn delegate(
    rt: &mut Runtime,
    call: &Call,
    symbol: Key,
    more: Option<Handle>,
) -> Result<Option<Handle>> {
    let (this, pattern) = (require_this(rt, call)?, call.arg(0));
    if !pattern.is_object() {
        return Ok(None);
    }
    let args = &[this, more.unwrap_or(this)][..1 + usize::from(more.is_some())];
    rt.get_method(pattern, symbol)?.map(|method| rt.call(method, pattern, args)).transpose()
}

fn require_global(rt: &mut Runtime, call: &Call) -> Result<()> {
    require_this(rt, call)?;
    if !is_regexp(rt, call.arg(0))? {
        return Ok(());
    }
    let flags = rt.get(call.arg(0), "flags").and_then(|flags| rt.to_string(flags))?;
    if regexp::has_letter(rt, flags, b'g')? {
        return Ok(());
    }
    let name = rt.callee_name(call);
    Err(rt.type_error(format_args!(
        "String.prototype.{name} called with a non-global RegExp argument"
    )))
}

fn by_regexp(rt: &mut Runtime, call: Call, symbol: Key, flags: &str) -> Result<Handle> {
    if let Some(result) = delegate(rt, &call, symbol, None)? {
        return Ok(result);
    }
    let subject = this_string(rt, &call)?;
    let pattern = regexp::create(rt, call.arg(0), rt.string(flags))?;
    rt.invoke(pattern, symbol, &[subject])
}

/// `match` or `search`
pub fn by_pattern(rt: &mut Runtime, call: Call, symbol: Key) -> Result<Handle> {
    by_regexp(rt, call, symbol, "")
}

pub fn match_all(rt: &mut Runtime, call: Call) -> Result<Handle> {
    require_global(rt, &call)?;
    by_regexp(rt, call, Key::MATCH_ALL, "g")
}

pub fn replace(rt: &mut Runtime, call: Call, all: bool) -> Result<Handle> {
    if all {
        require_global(rt, &call)?;
    }
    if let Some(result) = delegate(rt, &call, Key::REPLACE, Some(call.arg(1)))? {
        return Ok(result);
    }
    let (subject, needle) = (this_string(rt, &call)?, rt.to_string(call.arg(0))?);
    let replacer = call.arg(1);
    let mut template =
        if rt.is_callable(replacer) { None } else { Some(Template::new(rt.to_string(replacer)?)) };
    let (len, needle_len) = (rt.string_length(subject), rt.string_length(needle));
    let Some(mut position) = find(rt, subject, needle, 0)? else { return Ok(subject) };
    let (mut out, mut copied) = (TextBuilder::new(), 0);
    loop {
        out.push_part(rt, subject, copied..position)?;
        rt.turn(|rt| match &mut template {
            Some(template) => {
                let (capture, groups) = (&|_| Capture::String(needle), Handle::UNDEFINED);
                template.expand(
                    rt,
                    &mut out,
                    &Match { subject, position, capture_count: 0, capture, groups },
                )
            }
            None => {
                let args = [needle, Handle::index(position as u64), subject];
                let result = rt.call(replacer, Handle::UNDEFINED, &args)?;
                rt.to_rope(result).and_then(|string| out.push_string(rt, string))
            }
        })?;
        copied = position + needle_len;
        let from = position + needle_len.max(1);
        let next = if all && from <= len { find(rt, subject, needle, from)? } else { None };
        let Some(next) = next else { break };
        position = next;
    }
    out.finish_with_part(rt, subject, copied..len)
}

pub fn split(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if let Some(result) = delegate(rt, &call, Key::SPLIT, Some(call.arg(1)))? {
        return Ok(result);
    }
    let subject = this_string(rt, &call)?;
    let limit = if call.arg(1).is_undefined() { u32::MAX } else { rt.to_u32(call.arg(1))? };
    let separator = rt.to_string(call.arg(0))?;
    if call.arg(0).is_undefined() && limit > 0 {
        return rt.new_array(&[subject]);
    }
    let (len, gap) = (rt.string_length(subject), rt.string_length(separator));
    let (pieces, mut start) = (rt.new_array(&[])?, 0);
    for _ in 0..limit {
        let end = match gap {
            0 if start < len => start + 1,
            _ if gap == 0 || start > len => break,
            _ => find(rt, subject, separator, start)?.unwrap_or(len),
        };
        rt.turn(|rt| rt.cut(subject, start..end).and_then(|piece| rt.push(pieces, piece)))?;
        start = end + gap;
    }
    Ok(pieces)
}

/// For a leaf: the text of a string whose every part may be made anew without a look at the limits.
fn short<'gc>(cx: Ctx<'gc>, value: Value<'gc>, most: usize) -> Option<Units<'gc>> {
    readable(cx, value).filter(|units| units.len() <= most)
}

/// Where a needle that is not empty starts, each time after its last end.
#[inline(always)]
fn occurrences(text: Units<'_>, needle: Units<'_>) -> impl Iterator<Item = usize> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let at = from + text.skip(from).find(needle)?;
        from = at + needle.len();
        Some(at)
    })
}

#[inline(never)]
pub fn replace_leaf<'gc>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
    all: bool,
) -> Option<Value<'gc>> {
    let &[pattern, new] = args else { return None };
    if pattern.is_object() {
        return regexp::leaves::replace(cx, [this, pattern], short(cx, new, 128)?, all);
    }
    let (text, needle) = (short(cx, this, 512)?, short(cx, pattern, 512)?);
    let new = short(cx, Str::from_scalar(cx, new).map_or(new, Value::from), 32)
        .filter(|new| !needle.is_empty() && new.iter().all(|unit| unit != u16::from(b'$')))?;
    let (mut out, mut copied) = (Text::new(), 0);
    for at in occurrences(text, needle).take(if all { usize::MAX } else { 1 }) {
        if copied == 0 {
            out.reserve_exact(text.len() + 4 * new.len(), false);
        }
        out.push_units(text.slice(copied..at));
        out.push_units(new);
        copied = at + needle.len();
    }
    cx.meter.spend((text.len() + out.len()) / 16);
    Some(if copied == 0 {
        this
    } else {
        out.push_units(text.skip(copied));
        Str::from_text(cx, out).into()
    })
}

pub fn split_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let &[separator] = args else { return None };
    if separator.is_object() {
        return regexp::leaves::split(cx, this, separator);
    }
    let (text, separator) = (short(cx, this, 512)?, short(cx, separator, 512)?);
    let (string, mut pieces, mut start) =
        (this.as_string()?, smallvec::SmallVec::<[Value; 64]>::new(), 0);
    if separator.is_empty() {
        pieces.extend(text.iter().map(|unit| Str::from_unit(cx, unit).into()));
    } else {
        for end in occurrences(text, separator).chain([text.len()]) {
            pieces.push(string.substring(cx, start..end).into());
            start = end + separator.len();
        }
    }
    cx.meter.spend(pieces.len() + text.len() / 64);
    Some(Object::array(cx, pieces.iter().copied()).into())
}
