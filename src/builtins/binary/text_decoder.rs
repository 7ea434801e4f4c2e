//! `TextDecoder`, for UTF-8: <https://encoding.spec.whatwg.org/#interface-textdecoder>

use super::buffer::{self, Region};
use super::codec;
use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime, TextBuilder};

const LABELS: [&str; 6] =
    ["utf-8", "utf8", "unicode-1-1-utf-8", "unicode11utf8", "unicode20utf8", "x-unicode20utf8"];

pub static TEXT_DECODER: Intrinsic =
    Intrinsic::function(constructor("TextDecoder", 0, text_decoder), &TEXT_DECODER_PROTOTYPE, &[]);

static TEXT_DECODER_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &TEXT_DECODER),
        getter("encoding", |rt, call| {
            rt.this_payload::<Utf8Decoder>(&call).map(|_| rt.string("utf-8"))
        }),
        getter("fatal", |rt, call| {
            Ok(Handle::bool(rt.this_payload::<Utf8Decoder>(&call)?.is_fatal))
        }),
        getter("ignoreBOM", |rt, call| {
            Ok(Handle::bool(rt.this_payload::<Utf8Decoder>(&call)?.keeps_mark))
        }),
        method("decode", 0, decode),
        to_string_tag("TextDecoder"),
    ],
);

#[derive(Clone, Default)]
struct Utf8Decoder {
    is_fatal: bool,
    /// Whether a leading byte order mark is part of the text.
    keeps_mark: bool,
    has_started: bool,
    /// The start of a character that the input has not finished yet.
    pending: Vec<u8>,
}

impl Payload for Utf8Decoder {
    const NAME: &'static str = "TextDecoder";

    fn owned_bytes(&self) -> usize {
        self.pending.capacity()
    }
}

/// The web takes null for "no options" too.
fn options(given: Handle) -> Handle {
    if given.is_null() { Handle::UNDEFINED } else { given }
}

fn text_decoder(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.require_new(&call)?;
    if !call.arg(0).is_undefined() {
        let label = rt.to_string(call.arg(0))?;
        let label = rt.enter(|cx| cx.string(label).excerpt(cx));
        if !LABELS.iter().any(|known| label.trim_ascii().eq_ignore_ascii_case(known)) {
            return Err(rt.range_error(format_args!("The encoding '{label}' is not supported")));
        }
    }
    let is_fatal = codec::flag(rt, options(call.arg(1)), "fatal")?;
    let keeps_mark = codec::flag(rt, options(call.arg(1)), "ignoreBOM")?;
    let prototype = rt.prototype_for(call.new_target, &TEXT_DECODER_PROTOTYPE)?;
    let state = Utf8Decoder { is_fatal, keeps_mark, ..Utf8Decoder::default() };
    Ok(rt.new_payload(prototype, state, &[]))
}

fn decode(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let input = call.arg(0);
    let is_binary = matches!(
        rt.class_of(input),
        Some(Class::ArrayBuffer | Class::TypedArray | Class::DataView)
    );
    if !is_binary && !input.is_undefined() {
        return Err(rt.expected(input, "an ArrayBuffer or a view of one"));
    }
    let has_more = codec::flag(rt, options(call.arg(1)), "stream")?;
    // The state goes back only if the stream goes on, so that an end or an error starts a new one.
    let mut decoder = rt.update_this(&call, |state: &mut Utf8Decoder| Utf8Decoder {
        has_started: std::mem::take(&mut state.has_started),
        pending: std::mem::take(&mut state.pending),
        ..*state
    })?;
    let mut text = TextBuilder::new();
    if let Some(input) = codec::viewed(rt, input) {
        decoder.feed(rt, &input, &mut text)?;
    }
    if has_more {
        decoder.pending.shrink_to_fit();
        rt.update_this(&call, |state: &mut Utf8Decoder| *state = decoder)?;
    } else if !decoder.pending.is_empty() {
        decoder.replace_fault(rt, &mut text)?;
    }
    Ok(text.finish(rt))
}

impl Utf8Decoder {
    fn feed(&mut self, rt: &mut Runtime, input: &Region, text: &mut TextBuilder) -> Result<()> {
        for block in buffer::blocks(input.len()) {
            rt.spend(block.len() / 16)?;
            let mut bytes = std::mem::take(&mut self.pending);
            input.part(block).read(rt, |block| bytes.extend_from_slice(block));
            let mut remaining = bytes.len();
            for chunk in bytes.utf8_chunks() {
                self.append(rt, chunk.valid(), text)?;
                remaining -= chunk.valid().len() + chunk.invalid().len();
                match str::from_utf8(chunk.invalid()).map_err(|fault| fault.error_len()) {
                    Ok(_) => {}
                    Err(None) if remaining == 0 => self.pending = chunk.invalid().to_vec(),
                    Err(_) => self.replace_fault(rt, text)?,
                }
            }
        }
        Ok(())
    }

    fn append(&mut self, rt: &mut Runtime, valid: &str, text: &mut TextBuilder) -> Result<()> {
        let drops_mark = !self.has_started && !self.keeps_mark;
        self.has_started |= !valid.is_empty();
        text.push_str(rt, valid.strip_prefix('\u{FEFF}').filter(|_| drops_mark).unwrap_or(valid))
    }

    fn replace_fault(&mut self, rt: &mut Runtime, text: &mut TextBuilder) -> Result<()> {
        if self.is_fatal {
            return Err(rt.type_error("The encoded data is not valid UTF-8"));
        }
        self.append(rt, "\u{FFFD}", text)
    }
}
