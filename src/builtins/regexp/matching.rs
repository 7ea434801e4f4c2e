//! `Symbol.match` and `Symbol.search`.

use super::exec::{call_exec, receiver_and_subject};
use super::instance::{
    flags_of, flags_property, has_letter, has_unicode_letter, is_plain, last_index, set_last_index,
};
use super::search::{Search, advance};
use crate::runtime::{Call, Handle, Key, Result, Runtime};

pub fn match_(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (regexp, subject) = receiver_and_subject(rt, &call)?;
    if is_plain(rt, regexp) {
        if flags_of(rt, regexp).global() {
            return match_all_directly(rt, regexp, subject);
        }
    } else {
        let flags = flags_property(rt, regexp)?;
        if has_letter(rt, flags, b'g')? {
            return collect_matches(rt, regexp, subject, flags, |_, text| text);
        }
    }
    Ok(call_exec(rt, regexp, subject)?.unwrap_or(Handle::NULL))
}

fn match_all_directly(rt: &mut Runtime, regexp: Handle, subject: Handle) -> Result<Handle> {
    set_last_index(rt, regexp, 0)?;
    let mut search = Search::new(rt, regexp, subject);
    if search.find(rt, 0)?.is_none() {
        return Ok(Handle::NULL);
    }
    let texts = rt.new_array(&[])?;
    loop {
        rt.scope(|rt| search.text(rt, 0).and_then(|text| rt.push(texts, text)))?;
        if search.find_next(rt)?.is_none() {
            return Ok(texts);
        }
    }
}

/// Calls `exec` until it fails, and lists what `keep` picks of each result and its text.
/// Gives null for no match.
pub fn collect_matches(
    rt: &mut Runtime,
    regexp: Handle,
    subject: Handle,
    flags: Handle,
    keep: fn(Handle, Handle) -> Handle,
) -> Result<Handle> {
    set_last_index(rt, regexp, 0)?;
    let (kept, is_unicode) = (rt.new_array(&[])?, has_unicode_letter(rt, flags)?);
    let mut outcome = Handle::NULL;
    while rt.turn(|rt| {
        let Some(result) = call_exec(rt, regexp, subject)? else { return Ok(false) };
        let text = pass_match(rt, regexp, subject, result, is_unicode)?;
        rt.push(kept, keep(result, text)).map(|()| true)
    })? {
        outcome = kept;
    }
    Ok(outcome)
}

/// The text of a result of `exec`. If that is empty, `lastIndex` moves on by a character.
pub fn pass_match(
    rt: &mut Runtime,
    regexp: Handle,
    subject: Handle,
    result: Handle,
    is_unicode: bool,
) -> Result<Handle> {
    let text = rt.get(result, 0).and_then(|text| rt.to_string(text))?;
    if rt.string_length(text) == 0 {
        let index = last_index(rt, regexp)?;
        set_last_index(rt, regexp, advance(rt, subject, index, is_unicode))?;
    }
    Ok(text)
}

pub fn search(rt: &mut Runtime, call: Call) -> Result<Handle> {
    const NOT_FOUND: Handle = Handle::int(-1);
    let (regexp, subject) = receiver_and_subject(rt, &call)?;
    if is_plain(rt, regexp) {
        let found = Search::new(rt, regexp, subject).find(rt, 0)?;
        return Ok(found.map_or(NOT_FOUND, |found| Handle::index(found.start as u64)));
    }
    let before = swap_last_index(rt, regexp, Handle::int(0))?;
    let result = call_exec(rt, regexp, subject)?;
    swap_last_index(rt, regexp, before)?;
    result.map_or(Ok(NOT_FOUND), |result| rt.get(result, "index"))
}

/// Writes only if the value differs, and returns the old one.
fn swap_last_index(rt: &mut Runtime, regexp: Handle, new: Handle) -> Result<Handle> {
    let old = rt.get(regexp, Key::LAST_INDEX)?;
    if !rt.same_value(old, new)? {
        rt.set(regexp, Key::LAST_INDEX, new)?;
    }
    Ok(old)
}
