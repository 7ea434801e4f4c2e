//! The arguments of `console.log` as one text, with the `%` specifiers of the first filled in.

use super::inspect::{Style, inspect};
use crate::builtins::json::stringify_value;
use crate::heap::{Charge, Flags};
use crate::runtime::{Handle, Key, Result, Runtime, leading_float, leading_integer, show_number};
use crate::text::Units;

#[derive(Default)]
struct Line {
    text: String,
    charge: Charge,
}

impl Line {
    fn push(&mut self, rt: &mut Runtime, more: String) -> Result<()> {
        if self.text.is_empty() {
            self.text = more;
        } else {
            rt.reserve(self.text.len() + more.len())?;
            self.text += &more;
        }
        rt.recharge(&self.charge, self.text.capacity())
    }
}

pub fn format(rt: &mut Runtime, args: &[Handle]) -> Result<String> {
    let Some((&first, mut rest)) = args.split_first() else { return Ok(String::new()) };
    let (mut line, template) = (Line::default(), plain(rt, first, Style::default())?);
    if first.is_string() && !rest.is_empty() && template.contains('%') {
        rt.count_in_scope(template.len())?;
        let mut unread = template.as_str();
        while let Some((before, after)) = unread.split_once('%') {
            line.push(rt, before.to_owned())?;
            let (filled, used) = match (after.as_bytes().first(), rest.split_first()) {
                (Some(b'%'), _) => ("%".to_owned(), 1),
                (Some(letter), Some((&value, later))) if b"sdifjoOc".contains(letter) => {
                    rest = later;
                    (rt.scope(|rt| specified(rt, *letter, value))?, 1)
                }
                _ => ("%".to_owned(), 0),
            };
            line.push(rt, filled)?;
            rt.spend(1)?;
            unread = &after[used..];
        }
        line.push(rt, unread.to_owned())?;
    } else {
        line.push(rt, template)?;
    }
    for &value in rest {
        rt.spend(1)?;
        line.text.push(' ');
        let text = plain(rt, value, Style::default())?;
        line.push(rt, text)?;
    }
    Ok(line.text)
}

/// A string as it is, and anything else inspected.
fn plain(rt: &mut Runtime, value: Handle, style: Style) -> Result<String> {
    if value.is_string() { rt.to_utf8(value) } else { inspect(rt, value, style) }
}

fn specified(rt: &mut Runtime, letter: u8, value: Handle) -> Result<String> {
    let to_depth = |depth| Style { depth, ..Style::default() };
    match letter {
        b'c' => Ok(String::new()),
        b'o' => inspect(rt, value, to_depth(4)),
        b'O' => inspect(rt, value, Style::default()),
        b'j' => json(rt, value),
        b's' if rt.is_callable(value) || has_own_conversion(rt, value) => {
            let text = rt.to_string(value)?;
            rt.to_utf8(text)
        }
        b's' => plain(rt, value, to_depth(0)),
        b'd' | b'i' if value.is_bigint() => inspect(rt, value, Style::default()),
        _ if value.is_symbol() => Ok(show_number(f64::NAN)),
        b'd' => rt.to_number(value).map(show_number),
        _ => {
            let text = rt.to_string(value)?;
            let parse = |units: Units<'_>| {
                if letter == b'i' { leading_integer(units, 0) } else { leading_float(units) }
            };
            rt.pass_over(text, parse).map(show_number)
        }
    }
}

/// Whether the object has a `toString` that a script wrote.
fn has_own_conversion(rt: &Runtime, value: Handle) -> bool {
    rt.enter(|cx| {
        let mut chain = cx.value(value).as_object()?.paid_chain(cx);
        chain
            .find(|link| link.own_property(cx, cx.key(Key::TO_STRING)).is_some())
            .map(|owner| !owner.has(Flags::INTRINSIC))
    }) == Some(true)
}

fn json(rt: &mut Runtime, value: Handle) -> Result<String> {
    match stringify_value(rt, value) {
        Ok(text) => plain(rt, text, Style::default()),
        Err(abort) => {
            let thrown = rt.caught(abort)?;
            let told = inspect(rt, thrown, Style::default())?;
            if told.contains("circular") {
                Ok("[Circular]".into())
            } else {
                Err(rt.rethrow(thrown))
            }
        }
    }
}
