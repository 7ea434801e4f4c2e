//! The base64 methods of `Uint8Array`, and `atob` and `btoa`:
//! <https://tc39.es/ecma262/#sec-uint8array.frombase64>
//!
//! The `base64` crate encodes, and decodes runs of plain digits. White space, the last group and a
//! full target need rules that it does not have.

use super::codec::{self, Decoder, End, Output};
use crate::builtins::named_error;
use crate::heap::*;
use crate::runtime::{Abort, Call, Result, Runtime};
use crate::text::{Text, Units};
use base64::Engine;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE, URL_SAFE_NO_PAD};
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

/// What to do with a last group of fewer than four digits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum LastGroup {
    #[default]
    Loose,
    Strict,
    StopBefore,
}

#[derive(Default)]
struct Base64 {
    is_url: bool,
    last_group: LastGroup,
    /// The digits of the unfinished group, six bits each.
    bits: u32,
    digits: usize,
    padding: usize,
}

fn engine(is_url: bool, is_padded: bool) -> &'static GeneralPurpose {
    match (is_url, is_padded) {
        (false, true) => &STANDARD,
        (false, false) => &STANDARD_NO_PAD,
        (true, true) => &URL_SAFE,
        (true, false) => &URL_SAFE_NO_PAD,
    }
}

impl Base64 {
    fn with_options(rt: &mut Runtime, options: Handle) -> Result<Base64> {
        let is_url = wants_url_alphabet(rt, options)?;
        let names = ["loose", "strict", "stop-before-partial"];
        let chosen = choice(rt, options, "lastChunkHandling", &names)?;
        let last_group = [LastGroup::Loose, LastGroup::Strict, LastGroup::StopBefore][chosen];
        Ok(Base64 { is_url, last_group, ..Base64::default() })
    }

    /// Decodes whole groups at the start of `text` if it has nothing but digits, short of its last
    /// group and of filling the output. It gives the number of units that it took.
    fn take_plain(&self, text: Units, output: &mut Output) -> usize {
        let (Units::Latin1(text), 0) = (text, self.digits) else { return 0 };
        let groups = (text.len() / 4).min(output.room() / 3).saturating_sub(1);
        let start = output.bytes.len();
        output.bytes.resize(start + 3 * groups, 0);
        let plain = &text[..4 * groups];
        if engine(self.is_url, false).decode_slice(plain, &mut output.bytes[start..]).is_ok() {
            return plain.len();
        }
        output.bytes.truncate(start);
        0
    }

    fn take(&mut self, unit: u16, end: usize, output: &mut Output) -> ControlFlow<End> {
        let digit = match (u8::try_from(unit).unwrap_or(0), self.is_url) {
            (space, _) if space.is_ascii_whitespace() => return Continue(()),
            (b'=', _) if self.digits >= 2 && self.digits + self.padding < 4 => {
                self.padding += 1;
                return Continue(());
            }
            _ if self.padding > 0 => return Break(End::Malformed),
            (letter @ b'A'..=b'Z', _) => letter - b'A',
            (letter @ b'a'..=b'z', _) => letter - b'a' + 26,
            (figure @ b'0'..=b'9', _) => figure - b'0' + 52,
            (b'+', false) | (b'-', true) => 62,
            (b'/', false) | (b'_', true) => 63,
            _ => return Break(End::Malformed),
        };
        if self.digits > output.room() {
            return Break(End::Done);
        }
        (self.bits, self.digits) = (self.bits << 6 | u32::from(digit), self.digits + 1);
        if self.digits == 4 {
            self.emit(end, output);
        }
        if output.room() == 0 { Break(End::Done) } else { Continue(()) }
    }

    fn emit(&mut self, end: usize, output: &mut Output) {
        let group = (self.bits << (24 - 6 * self.digits)).to_be_bytes();
        output.bytes.extend_from_slice(&group[1..self.digits.max(1)]);
        (output.read, self.bits, self.digits) = (end, 0, 0);
    }

    fn finish(&mut self, end: usize, output: &mut Output) -> End {
        let is_whole = (self.digits + self.padding).is_multiple_of(4);
        let spare_bits = self.bits & ((1 << (6 * self.digits % 8)) - 1);
        let is_valid = match self.last_group {
            LastGroup::StopBefore if !is_whole => return End::Done,
            LastGroup::Strict => is_whole && spare_bits == 0,
            _ => is_whole || (self.padding == 0 && self.digits > 1),
        };
        if !is_valid {
            return End::Malformed;
        }
        self.emit(end, output);
        End::Done
    }
}

impl Decoder for Base64 {
    const NAME: &str = "base64";

    fn bound(units: usize) -> usize {
        units * 3 / 4
    }

    fn feed(&mut self, text: Units, block: Range<usize>, output: &mut Output) -> ControlFlow<End> {
        if output.room() == 0 {
            return Break(End::Done);
        }
        let start = block.start + self.take_plain(text.slice(block.clone()), output);
        if start > block.start {
            output.read = start;
        }
        for (end, unit) in (start + 1..).zip(text.slice(start..block.end).iter()) {
            self.take(unit, end, output)?;
        }
        if block.end == text.len() { Break(self.finish(block.end, output)) } else { Continue(()) }
    }
}

/// Which of `names` an option is. The first is its default.
fn choice(rt: &mut Runtime, options: Handle, option: &str, names: &[&str]) -> Result<usize> {
    let given = codec::option(rt, options, option)?;
    if given.is_undefined() {
        return Ok(0);
    }
    rt.flatten(given)?;
    let is_named = |name: &&str| rt.with_units(given, |given| given == Units::ascii(name));
    let chosen = if given.is_string() { names.iter().position(is_named) } else { None };
    chosen.ok_or_else(|| {
        rt.type_error(format_args!("The option '{option}' must be one of: {}", names.join(", ")))
    })
}

fn wants_url_alphabet(rt: &mut Runtime, options: Handle) -> Result<bool> {
    choice(rt, options, "alphabet", &["base64", "base64url"]).map(|chosen| chosen == 1)
}

pub fn from_base64(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let text = codec::text_argument(rt, &call)?;
    Base64::with_options(rt, call.arg(1))?.into_array(rt, text)
}

pub fn set_from_base64(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let target = codec::require_uint8_array(rt, call.this)?;
    let text = codec::text_argument(rt, &call)?;
    Base64::with_options(rt, call.arg(1))?.fill(rt, text, target)
}

fn encoded_length(size: usize) -> usize {
    size.div_ceil(3) * 4
}

/// Three divides the size of a block, so only the last one is padded.
fn encode_block(engine: &GeneralPurpose, bytes: &[u8], text: &mut Vec<u8>) {
    text.resize(encoded_length(bytes.len()), 0);
    let length = engine.encode_slice(bytes, text).expect("there is room for the padded text");
    text.truncate(length);
}

pub fn to_base64(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (array, options) = (codec::require_uint8_array(rt, call.this)?, call.arg(0));
    let engine =
        engine(wants_url_alphabet(rt, options)?, !codec::flag(rt, options, "omitPadding")?);
    let content = codec::content(rt, array)?;
    codec::encode(rt, (content.len(), encoded_length(content.len())), |rt, block, text| {
        content.part(block).read(rt, |bytes| encode_block(engine, bytes, text));
    })
}

fn required_text(rt: &mut Runtime, call: &Call) -> Result<Handle> {
    let text = call.args.first().ok_or_else(|| rt.type_error("An argument is required"))?;
    rt.to_string(*text)
}

fn invalid_character(rt: &mut Runtime, message: &str) -> Abort {
    named_error(rt, "InvalidCharacterError", message)
}

pub fn atob(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let text = required_text(rt, &call)?;
    match Base64::default().decode(rt, text, usize::MAX)? {
        (output, End::Done) => rt.text(Text::Latin1(output.into_bytes())),
        _ => Err(invalid_character(rt, "The string to be decoded is not correctly encoded")),
    }
}

pub fn btoa(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let string = required_text(rt, &call)?;
    let size = rt.string_length(string);
    if !rt.pass_over(string, |units| units.fits_latin1())? {
        return Err(invalid_character(rt, "The string has characters outside Latin-1"));
    }
    codec::encode(rt, (size, encoded_length(size)), |rt, block, text| {
        rt.with_units(string, |units| match units.slice(block) {
            Units::Latin1(bytes) => encode_block(&STANDARD, bytes, text),
            wide => {
                let bytes: Vec<u8> = wide.iter().map(|unit| unit as u8).collect();
                encode_block(&STANDARD, &bytes, text);
            }
        });
    })
}
