//! Strings as JSON writes them: <https://tc39.es/ecma262/#sec-quotejsonstring>

use super::scan::plain_run;
use crate::runtime::{Handle, Result, Runtime, TextBuilder};
use crate::text::{Text, Units};
use std::fmt::Write;

/// The most units that one unit can turn into.
pub const MAX_GROWTH: usize = 6;
/// A longer string is written in pieces.
pub const PIECE: usize = 2048;

const QUOTE: u16 = b'"' as u16;

#[inline]
pub fn push_quoted(out: &mut Text, units: Units<'_>) {
    out.push(QUOTE);
    push_escaped(out, units);
    out.push(QUOTE);
}

/// The same for a string of any length.
pub fn push_quoted_string(rt: &mut Runtime, out: &mut TextBuilder, string: Handle) -> Result<()> {
    rt.flatten(string)?;
    out.push(rt, QUOTE)?;
    let (len, mut start) = (rt.string_length(string), 0);
    while start < len {
        let last = len.min(start + PIECE) - 1;
        let (end, is_wide) = rt.with_units(string, |all| {
            let end = last + all.code_point_at(last).map_or(1, |(_, width)| width);
            (end, !all.slice(start..end).fits_latin1())
        });
        rt.spend((end - start) / 32)?;
        let text = out.room(rt, (end - start) * MAX_GROWTH, is_wide)?;
        rt.with_units(string, |all| push_escaped(text, all.slice(start..end)));
        start = end;
    }
    out.push(rt, QUOTE)
}

#[inline]
fn push_escaped(out: &mut Text, mut rest: Units<'_>) {
    loop {
        let run = match rest {
            Units::Latin1(bytes) => plain_run(bytes),
            Units::Wide(wide) => wide
                .iter()
                .take_while(|unit| !matches!(unit, ..0x20 | 0x22 | 0x5C | 0xD800..0xE000))
                .count(),
        };
        out.push_units(rest.slice(0..run));
        let Some((code_point, width)) = rest.code_point_at(run) else { return };
        push_special(out, code_point);
        rest = rest.slice(run + width..rest.len());
    }
}

fn push_special(out: &mut Text, code_point: u32) {
    match code_point {
        0x22 => out.push_str("\\\""),
        0x5C => out.push_str("\\\\"),
        8 => out.push_str("\\b"),
        9 => out.push_str("\\t"),
        10 => out.push_str("\\n"),
        12 => out.push_str("\\f"),
        13 => out.push_str("\\r"),
        0x10000.. => out.push_code_point(code_point),
        _ => _ = write!(out, "\\u{code_point:04x}"),
    }
}
