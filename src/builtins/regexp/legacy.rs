//! `RegExp.$1` and its kin: <https://github.com/tc39/proposal-regexp-legacy-features>

use super::REGEXP;
use super::state::Shared;
use crate::regexp::Captures;
use crate::runtime::{Call, Handle, Key, Result, Runtime};

/// A part of the subject of the latest match.
#[derive(Clone, Copy)]
pub enum Part {
    Group(usize),
    LastGroup,
    Before,
    After,
}

pub fn group<const GROUP: usize>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    read(rt, call, Part::Group(GROUP))
}

pub fn read(rt: &mut Runtime, call: Call, part: Part) -> Result<Handle> {
    require_constructor(rt, &call)?;
    let found = rt.enter(|cx| {
        let (subject, engine) = (Shared::of(cx).last_subject()?, Shared::of(cx).engine());
        let captures = Captures(&engine.last_match);
        let span = match part {
            Part::Group(group) => captures.get(group)?,
            Part::LastGroup => captures.get((captures.group_count() - 1).max(1))?,
            Part::Before => 0..captures.whole().start,
            Part::After => captures.whole().end..subject.len(),
        };
        Some((cx.root(subject), span))
    });
    found.map_or(Ok(Key::EMPTY.handle()), |(subject, span)| rt.cut(subject, span))
}

pub fn input(rt: &mut Runtime, call: Call) -> Result<Handle> {
    require_constructor(rt, &call)?;
    Ok(rt.enter(|cx| cx.root(Shared::of(cx).input())))
}

pub fn set_input(rt: &mut Runtime, call: Call) -> Result<Handle> {
    require_constructor(rt, &call)?;
    let input = rt.to_string(call.arg(0))?;
    rt.enter(|cx| Shared::of(cx).set_input(cx.string(input)));
    Ok(Handle::UNDEFINED)
}

fn require_constructor(rt: &mut Runtime, call: &Call) -> Result<()> {
    if rt.is_intrinsic(call.this, &REGEXP) { Ok(()) } else { Err(rt.wrong_receiver(call)) }
}
