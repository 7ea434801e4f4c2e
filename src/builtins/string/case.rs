//! Upper and lower case, by Unicode's rules for no particular language.

use super::{CHUNK, readable, this_string, transform};
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use crate::text::{Text, Units};
use icu_properties::CodePointSetData;
use icu_properties::props::{CaseIgnorable, Cased};
use smallvec::SmallVec;

pub fn ascii_leaf<'gc, const UPPER: bool>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    _: &[Value<'gc>],
) -> Option<Value<'gc>> {
    let Units::Latin1(bytes) = readable(cx, this)? else { return None };
    if bytes.len() > 16 * CHUNK || !cx.meter.affords(bytes.len()) || !bytes.is_ascii() {
        return None;
    }
    cx.meter.spend(bytes.len() / 64);
    let convert =
        |byte: &u8| if UPPER { byte.to_ascii_uppercase() } else { byte.to_ascii_lowercase() };
    Some(match bytes {
        _ if bytes.iter().all(|byte| convert(byte) == *byte) => this,
        [only] => Str::from_unit(cx, convert(only).into()).into(),
        _ if bytes.len() <= 128 => {
            let converted: SmallVec<[u8; 128]> = bytes.iter().map(convert).collect();
            Str::new(cx, Units::Latin1(&converted)).into()
        }
        _ => Str::from_text(cx, Text::Latin1(bytes.iter().map(convert).collect())).into(),
    })
}

pub fn to_upper(rt: &mut Runtime, call: Call) -> Result<Handle> {
    this_string(rt, &call).and_then(|string| convert_case(rt, string, true))
}

pub fn to_lower(rt: &mut Runtime, call: Call) -> Result<Handle> {
    this_string(rt, &call).and_then(|string| convert_case(rt, string, false))
}

pub fn convert_case(rt: &mut Runtime, string: Handle, upper: bool) -> Result<Handle> {
    let converted = transform(rt, string, |units, at, out| {
        let (code_point, width) = units.code_point_at(at)?;
        let mut push = |letter: char| out.push_code_point(letter.into());
        match char::from_u32(code_point) {
            Some(letter) if letter.is_ascii() && upper => push(letter.to_ascii_uppercase()),
            Some(letter) if letter.is_ascii() => push(letter.to_ascii_lowercase()),
            Some(letter) if upper => letter.to_uppercase().for_each(push),
            Some('Σ') if ends_word(units, at) => push('ς'),
            Some(letter) => letter.to_lowercase().for_each(push),
            None => out.push_code_point(code_point),
        }
        Some(at + width)
    })?;
    Ok(converted.unwrap_or(string))
}

/// Whether the one unit at `at` follows a cased letter, and has none after it.
fn ends_word(units: Units<'_>, at: usize) -> bool {
    fn starts_cased(mut code_points: impl Iterator<Item = u32>) -> bool {
        let ignorable = CodePointSetData::new::<CaseIgnorable>();
        let first = code_points.find(|&code_point| !ignorable.contains32(code_point));
        first.is_some_and(|code_point| CodePointSetData::new::<Cased>().contains32(code_point))
    }
    let is_second_half =
        |index: usize| index > 0 && matches!(units.code_point_at(index - 1), Some((_, 2)));
    let read = |index: usize| {
        units.code_point_at(index).filter(|_| !is_second_half(index)).map(|found| found.0)
    };
    let goes_on = |&index: &usize| crate::budget::pace(index).is_ok();
    starts_cased((0..at).rev().take_while(goes_on).filter_map(read))
        && !starts_cased((at + 1..units.len()).take_while(goes_on).filter_map(read))
}
