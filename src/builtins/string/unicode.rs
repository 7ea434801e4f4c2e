//! Lone surrogates, and the normal forms of Unicode.

use super::{CHUNK, this_string, transform};
use crate::heap::{Charge, Handle};
use crate::runtime::{Call, Result, Runtime, TextBuilder};
use crate::text::Units;
use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use std::cell::{Cell, RefCell};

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
enum Form {
    Nfc,
    Nfd,
    Nfkc,
    Nfkd,
}

/// Feeds a normalizer, which holds a run of combining marks until it has read all of it.
struct Reader<'a> {
    rt: &'a mut Runtime,
    string: Handle,
    at: usize,
    /// The code points read since the normalizer last gave one.
    held: usize,
    charge: Charge,
}

impl Reader<'_> {
    /// A mark may turn into two, in a list that doubles and is then sorted.
    const BYTES_PER_MARK: usize = 24;

    fn next(&mut self) -> Result<Option<u32>> {
        let next = self.rt.with_units(self.string, |units| units.code_point_at(self.at));
        let Some((code_point, width)) = next else { return Ok(None) };
        (self.at, self.held) = (self.at + width, self.held + 1);
        if self.held * Self::BYTES_PER_MARK > self.charge.bytes() {
            self.rt.recharge(&self.charge, (self.held + 64) * Self::BYTES_PER_MARK)?;
        }
        self.rt.spend(1).map(|()| Some(code_point))
    }
}

/// Gives `visit` each code point of a flat string's normal form. Lone surrogates pass through.
fn each_normalized(
    rt: &mut Runtime,
    string: Handle,
    form: Form,
    visit: &mut dyn FnMut(&mut Runtime, u32) -> Result<()>,
) -> Result<()> {
    let reader = RefCell::new(Reader { rt, string, at: 0, held: 0, charge: Charge::default() });
    loop {
        let end = Cell::new(Ok(None));
        let run = std::iter::from_fn(|| {
            let next = reader.borrow_mut().next();
            next.ok().flatten().and_then(char::from_u32).or_else(|| {
                end.set(next);
                None
            })
        })
        .fuse();
        let normalized: &mut dyn Iterator<Item = char> = match form {
            Form::Nfc => &mut ComposingNormalizerBorrowed::new_nfc().normalize_iter(run),
            Form::Nfd => &mut DecomposingNormalizerBorrowed::new_nfd().normalize_iter(run),
            Form::Nfkc => &mut ComposingNormalizerBorrowed::new_nfkc().normalize_iter(run),
            Form::Nfkd => &mut DecomposingNormalizerBorrowed::new_nfkd().normalize_iter(run),
        };
        for letter in normalized {
            let reader = &mut *reader.borrow_mut();
            reader.held = 0;
            end.get()?;
            visit(reader.rt, letter.into())?;
        }
        let Some(surrogate) = end.get()? else { return Ok(()) };
        visit(reader.borrow_mut().rt, surrogate)?;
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
    let is_normal = |units: Units<'_>| match units {
        Units::Latin1(_) if form == Form::Nfc => true,
        _ => units.count_while(|unit| unit < 0x80) == units.len(),
    };
    if rt.pass_over(string, is_normal)? {
        return Ok(string);
    }
    let mut out = TextBuilder::new();
    each_normalized(rt, string, form, &mut |rt, code_point| {
        out.room(rt, 2, code_point > 255).map(|text| text.push_code_point(code_point))
    })?;
    Ok(out.finish(rt))
}
