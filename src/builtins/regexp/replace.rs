//! `Symbol.replace`.

use super::exec::{call_exec, named_groups, receiver_and_subject};
use super::instance::{flags_of, flags_property, has_letter, is_plain, set_last_index};
use super::matching::collect_matches;
use super::search::Search;
use crate::builtins::string::substitution::{Capture, Match, Template};
use crate::heap::Charge;
use crate::runtime::{Call, Handle, Result, Runtime, TextBuilder};
use smallvec::SmallVec;

/// What one capture from a script's own `exec` costs: its handle, and two lists that hold that.
const CAPTURE_BYTES: usize = 48;

pub fn replace(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (regexp, subject) = receiver_and_subject(rt, &call)?;
    let mut replacer = match call.arg(1) {
        function if rt.is_callable(function) => Replacer::Function(function),
        template => Replacer::Template(Template::new(rt.to_string(template)?)),
    };
    if is_plain(rt, regexp) {
        replace_directly(rt, regexp, subject, &mut replacer)
    } else {
        replace_by_exec(rt, regexp, subject, &mut replacer)
    }
}

enum Replacer {
    Function(Handle),
    Template(Template),
}

impl Replacer {
    fn append(&mut self, rt: &mut Runtime, out: &mut TextBuilder, found: &Match) -> Result<()> {
        let function = match self {
            Replacer::Template(template) => return template.expand(rt, out, found),
            Replacer::Function(function) => *function,
        };
        let mut args = SmallVec::<[Handle; 8]>::new();
        for group in 0..=found.capture_count {
            args.push(match (found.capture)(group) {
                Capture::Missing => Handle::UNDEFINED,
                Capture::Range(span) => rt.cut(found.subject, span)?,
                Capture::String(text) => text,
            });
        }
        args.extend([Handle::index(found.position as u64), found.subject]);
        args.extend(Some(found.groups).filter(|groups| !groups.is_undefined()));
        let text = rt.call_closure_first(function, &args).and_then(|result| rt.to_rope(result))?;
        out.push_string(rt, text)
    }
}

fn replace_directly(
    rt: &mut Runtime,
    regexp: Handle,
    subject: Handle,
    replacer: &mut Replacer,
) -> Result<Handle> {
    let deletes = matches!(replacer, Replacer::Template(template) if template.is_empty(rt));
    let is_global = flags_of(rt, regexp).global();
    let first = if is_global {
        set_last_index(rt, regexp, 0)?;
        let mut search = Search::new(rt, regexp, subject);
        search.find(rt, 0)?.map(|_| search)
    } else {
        Search::once(rt, regexp, subject)?
    };
    let Some(mut search) = first else { return Ok(subject) };
    let found = search.captures().whole();
    if deletes && !is_global && found.end == search.length {
        return rt.cut(subject, 0..found.start);
    }
    // A callback must find the last match in `RegExp.$1`, so all are sought before it first runs.
    let mut listed = match replacer {
        Replacer::Function(_) if is_global => Some(search.list_rest(rt)?),
        _ => None,
    };
    let (mut out, mut copied) = (TextBuilder::new(), 0);
    loop {
        let captures = search.captures();
        let position = captures.whole().start;
        out.push_part(rt, subject, copied..position)?;
        copied = captures.whole().end;
        rt.scope(|rt| {
            let capture = &|group| captures.get(group).map_or(Capture::Missing, Capture::Range);
            let (capture_count, groups) = (captures.group_count() - 1, named_groups(rt, &search)?);
            replacer.append(
                rt,
                &mut out,
                &Match { subject, position, capture_count, capture, groups },
            )
        })?;
        let has_next = match &mut listed {
            Some(listed) => search.take_next(listed),
            None => is_global && search.find_next(rt)?.is_some(),
        };
        if !has_next {
            break;
        }
    }
    out.finish_with_part(rt, subject, copied..search.length)
}

fn replace_by_exec(
    rt: &mut Runtime,
    regexp: Handle,
    subject: Handle,
    replacer: &mut Replacer,
) -> Result<Handle> {
    let flags = flags_property(rt, regexp)?;
    let results = if has_letter(rt, flags, b'g')? {
        collect_matches(rt, regexp, subject, flags, |result, _| result)?
    } else {
        call_exec(rt, regexp, subject)?.map_or(Ok(Handle::NULL), |only| rt.new_array(&[only]))?
    };
    if results.is_null() {
        return Ok(subject);
    }
    let (length, mut out, mut copied) = (rt.string_length(subject), TextBuilder::new(), 0);
    for index in 0..rt.length_of(results)? {
        rt.turn(|rt| {
            let (result, charge) = (rt.get(results, index)?, Charge::default());
            let (position, texts) = read_result(rt, result, length, &charge)?;
            let mut groups = rt.get(result, "groups")?;
            if matches!(replacer, Replacer::Template(_)) && !groups.is_undefined() {
                groups = rt.to_object(groups)?;
            }
            let capture = &|group: usize| match texts[group] {
                text if text.is_undefined() => Capture::Missing,
                text => Capture::String(text),
            };
            let found =
                Match { subject, position, capture_count: texts.len() - 1, capture, groups };
            // A match that goes backwards is left out, but its replacement is still worked out.
            if position < copied {
                return replacer.append(rt, &mut TextBuilder::new(), &found);
            }
            out.push_part(rt, subject, copied..position)?;
            copied = position + rt.string_length(texts[0]);
            replacer.append(rt, &mut out, &found)
        })?;
    }
    out.push_part(rt, subject, copied.min(length)..length)?;
    Ok(out.finish(rt))
}

/// The position of a result of `exec`, and its captures as strings or `undefined`.
fn read_result(
    rt: &mut Runtime,
    result: Handle,
    length: usize,
    charge: &Charge,
) -> Result<(usize, Vec<Handle>)> {
    let count = rt.length_of(result)?;
    let mut texts = vec![rt.get(result, 0).and_then(|text| rt.to_string(text))?];
    let position = rt.get(result, "index").and_then(|index| rt.to_length(index))?;
    for group in 1..count {
        rt.recharge(charge, texts.capacity() * CAPTURE_BYTES)?;
        texts.push(rt.turn(|rt| {
            let text = rt.get(result, group)?;
            if text.is_undefined() { Ok(text) } else { rt.to_string(text) }
        })?);
    }
    Ok((position.min(length as u64) as usize, texts))
}
