//! The text of strings, numbers and the other primitives.

use crate::heap::Unpacked;
use crate::runtime::{Handle, Result, Runtime, show_number};
use crate::text::Units;
use std::fmt::Write;

/// A string inside an object shows this many units.
const SHOWN_UNITS: usize = 10_000;
/// No shorter string is split at its line breaks.
const SHORT_STRING: usize = 16;

/// Such as "3 more items".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Any value but an object. A string that is wider than `room` is split at its line breaks, and its
/// later lines start at column `indent`.
pub fn primitive(rt: &mut Runtime, value: Handle, room: usize, indent: usize) -> Result<String> {
    if value.is_string() {
        rt.flatten(value)?;
        let separator = format!(" +\n{}", " ".repeat(indent));
        return Ok(rt.with_units(value, |units| string(units, room, &separator)));
    }
    if value.is_symbol() {
        let description = rt.enter(|cx| match cx.value(value).unpack() {
            Unpacked::Symbol(symbol) => symbol.description.map(|text| cx.root(text)),
            _ => None,
        });
        let description = description.map(|text| rt.to_utf8(text)).transpose()?;
        // It is copied, and may be held while a custom inspector runs.
        rt.count_in_scope(2 * description.as_ref().map_or(0, String::len))?;
        return Ok(format!("Symbol({})", description.unwrap_or_default()));
    }
    if value.is_bigint() {
        let digits = rt.to_string(value)?;
        return Ok(rt.to_utf8(digits)? + "n");
    }
    Ok(value.as_number().map_or_else(|| rt.describe(value), show_number))
}

fn string(whole: Units<'_>, room: usize, separator: &str) -> String {
    let units = whole.slice(0..whole.len().min(SHOWN_UNITS));
    let (mut text, mut start) = (String::new(), 0);
    if units.len() > room.max(SHORT_STRING) {
        for end in (1..units.len()).filter(|&end| units.get(end - 1) == Some(b'\n'.into())) {
            text += &quoted(units.slice(start..end));
            text += separator;
            start = end;
        }
    }
    text += &quoted(units.slice(start..units.len()));
    if whole.len() > units.len() {
        _ = write!(text, "... {}", counted(whole.len() - units.len(), "more character"));
    }
    text
}

/// In the first kind of quotes that it does not contain.
pub fn quoted(units: Units<'_>) -> String {
    let has = |letter: char| units.iter().any(|unit| unit == letter as u16);
    let interpolates = || units.iter().zip(units.iter().skip(1)).any(|pair| pair == (0x24, 0x7B));
    let free = ['\'', '"', '`'].into_iter().find(|&quote| !has(quote));
    let quote = free.filter(|&quote| quote != '`' || !interpolates()).unwrap_or('\'');
    format!("{quote}{}{quote}", escaped(units, quote))
}

pub fn escaped(units: Units<'_>, quote: char) -> String {
    let mut text = String::with_capacity(units.len());
    for decoded in char::decode_utf16(units.iter()) {
        match decoded {
            Ok('\u{8}') => text += "\\b",
            Ok('\t') => text += "\\t",
            Ok('\n') => text += "\\n",
            Ok('\u{C}') => text += "\\f",
            Ok('\r') => text += "\\r",
            Ok(letter) if letter == quote || letter == '\\' => text.extend(['\\', letter]),
            Ok(letter) if letter.is_control() => _ = write!(text, "\\x{:02X}", letter as u32),
            Ok(letter) => text.push(letter),
            Err(lone) => _ = write!(text, "\\u{:x}", lone.unpaired_surrogate()),
        }
    }
    text
}
