//! `TextEncoder`: <https://encoding.spec.whatwg.org/#interface-textencoder>

use super::buffer::{self, BLOCK, Region};
use super::{codec, typed};
use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use crate::text::Units;

struct TextEncoder;

impl Payload for TextEncoder {
    const NAME: &'static str = "TextEncoder";
}

pub static TEXT_ENCODER: Intrinsic =
    Intrinsic::function(constructor("TextEncoder", 0, text_encoder), &TEXT_ENCODER_PROTOTYPE, &[]);

static TEXT_ENCODER_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &TEXT_ENCODER),
        attribute("encoding", |rt, call| {
            rt.this_payload::<TextEncoder>(&call).map(|_| rt.string("utf-8"))
        }),
        operation("encode", 0, encode),
        operation("encodeInto", 2, encode_into),
        to_string_tag("TextEncoder"),
    ],
);

fn text_encoder(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.require_new(&call)?;
    let prototype = rt.prototype_for(call.new_target, &TEXT_ENCODER_PROTOTYPE)?;
    Ok(rt.new_payload(prototype, TextEncoder, &[]))
}

fn encode(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.this_payload::<TextEncoder>(&call)?;
    let text =
        if call.arg(0).is_undefined() { Key::EMPTY.handle() } else { rt.to_string(call.arg(0))? };
    let size = transcode(rt, text, None)?.written;
    let target = buffer::allocate(rt, size as u64)?;
    transcode(rt, text, Some(&target)).map(|_| typed::over(rt, &target))
}

fn encode_into(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.this_payload::<TextEncoder>(&call)?;
    let text = rt.to_string(call.arg(0))?;
    let array = codec::require_uint8_array(rt, call.arg(1))?;
    let Progress { read, written } = match codec::viewed(rt, array) {
        Some(target) => transcode(rt, text, Some(&target))?,
        None => Progress::default(),
    };
    codec::progress(rt, read, written)
}

#[derive(Default)]
struct Progress {
    read: usize,
    written: usize,
}

/// Writes as many whole characters as fit. With no target, it only counts.
fn transcode(rt: &mut Runtime, text: Handle, target: Option<&Region>) -> Result<Progress> {
    let mut progress = Progress::default();
    while progress.read < rt.string_length(text) {
        let start = progress.read;
        let has_room = rt.with_units(text, |text| match target {
            Some(target) => target.write(rt, |target| progress.advance(text, Some(target))),
            None => progress.advance(text, None),
        });
        rt.spend((progress.read - start) / 16)?;
        if !has_room {
            break;
        }
    }
    Ok(progress)
}

impl Progress {
    /// Goes on for a block of the text, and says whether all of that fitted.
    fn advance(&mut self, text: Units<'_>, mut target: Option<&mut [u8]>) -> bool {
        let room = target.as_ref().map_or(usize::MAX, |target| target.len());
        // Every unit takes at least a byte.
        let end = text.len().min(self.read + BLOCK.min(room - self.written));
        if let Units::Latin1(bytes) = text.slice(self.read..end)
            && bytes.is_ascii()
        {
            if let Some(target) = target {
                target[self.written..][..bytes.len()].copy_from_slice(bytes);
            }
            (self.read, self.written) = (end, self.written + bytes.len());
            return self.written < room;
        }
        while let Some((code_point, units)) = text.code_point_at(self.read)
            && self.read < end
        {
            let character = char::from_u32(code_point).unwrap_or(char::REPLACEMENT_CHARACTER);
            if character.len_utf8() > room - self.written {
                return false;
            }
            if let Some(target) = &mut target {
                character.encode_utf8(&mut target[self.written..]);
            }
            (self.read, self.written) = (self.read + units, self.written + character.len_utf8());
        }
        self.written < room
    }
}
