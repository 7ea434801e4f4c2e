//! Lone surrogates, and the normal forms of Unicode.

use super::{CHUNK, this_string, transform};
use crate::heap::{Charge, Handle};
use crate::runtime::{Call, Result, Runtime, TextBuilder};
use crate::text::{Text, Units};
use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use std::cell::Cell;

fn is_surrogate(code_point: u32) -> bool {
    (0xD800..0xE000).contains(&code_point)
}

fn has_lone_surrogate(rt: &mut Runtime, string: Handle) -> Result<bool> {
    let mut at = 0;
    loop {
        let (start, end) = (at, at + CHUNK);
        let verdict = rt.with_units(string, |units| {
            while at < end {
                match units.code_point_at(at).filter(|_| matches!(units, Units::Wide(_))) {
                    Some((code_point, _)) if is_surrogate(code_point) => return Some(true),
                    Some((_, width)) => at += width,
                    None => return Some(false),
                }
            }
            None
        });
        rt.spend((at - start) / 32)?;
        if let Some(verdict) = verdict {
            return Ok(verdict);
        }
    }
}

pub fn is_well_formed(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let string = this_string(rt, &call)?;
    Ok(Handle::bool(!has_lone_surrogate(rt, string)?))
}

pub fn to_well_formed(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let string = this_string(rt, &call)?;
    if !has_lone_surrogate(rt, string)? {
        return Ok(string);
    }
    let mended = transform(rt, string, |units, at, out| {
        let (code_point, width) = units.code_point_at(at)?;
        out.push_code_point(if is_surrogate(code_point) { 0xFFFD } else { code_point });
        Some(at + width)
    })?;
    Ok(mended.unwrap_or(string))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Nfc,
    Nfd,
    Nfkc,
    Nfkd,
}

/// Gives `visit` each code point of a flat string's normal form. Lone surrogates pass through.
pub fn each_normalized(
    rt: &mut Runtime,
    string: Handle,
    form: Form,
    visit: &mut dyn FnMut(&mut Runtime, u32) -> Result<()>,
) -> Result<()> {
    // A copy, so that the normalizer can read on across collections, and the run of combining
    // marks that it may have to hold.
    let charge = Charge::default();
    rt.recharge(&charge, rt.string_length(string).saturating_mul(6))?;
    rt.read_whole(string)?;
    let text = rt.with_units(string, |units| Text::from(units));
    let mut decoded = char::decode_utf16(text.units().iter());
    loop {
        let lone = Cell::new(None);
        let run = decoded
            .by_ref()
            .map_while(|next| next.map_err(|e| lone.set(Some(e.unpaired_surrogate()))).ok())
            .fuse();
        let normalized: &mut dyn Iterator<Item = char> = match form {
            Form::Nfc => &mut ComposingNormalizerBorrowed::new_nfc().normalize_iter(run),
            Form::Nfd => &mut DecomposingNormalizerBorrowed::new_nfd().normalize_iter(run),
            Form::Nfkc => &mut ComposingNormalizerBorrowed::new_nfkc().normalize_iter(run),
            Form::Nfkd => &mut DecomposingNormalizerBorrowed::new_nfkd().normalize_iter(run),
        };
        for letter in normalized {
            rt.spend(1)?;
            visit(rt, letter.into())?;
        }
        let Some(surrogate) = lone.get() else { return Ok(()) };
        rt.spend(1)?;
        visit(rt, surrogate.into())?;
    }
}

pub fn normalize(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let string = this_string(rt, &call)?;
    let mut form = Form::Nfc;
    if !call.arg(0).is_undefined() {
        let name = rt.to_string(call.arg(0))?;
        form = match rt.enter(|cx| cx.string(name).excerpt(cx)).as_str() {
            "NFC" => Form::Nfc,
            "NFD" => Form::Nfd,
            "NFKC" => Form::Nfkc,
            "NFKD" => Form::Nfkd,
            _ => {
                return Err(
                    rt.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD.")
                );
            }
        };
    }
    rt.read_whole(string)?;
    let is_normal = |units: Units<'_>| matches!(units, Units::Latin1(bytes) if form == Form::Nfc || bytes.is_ascii());
    if rt.with_units(string, is_normal) {
        return Ok(string);
    }
    let mut out = TextBuilder::new();
    each_normalized(rt, string, form, &mut |rt, code_point| {
        out.room(rt, 2, code_point > 255).map(|text| text.push_code_point(code_point))
    })?;
    Ok(out.finish(rt))
}
