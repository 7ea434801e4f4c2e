//! `TextDecoder`: <https://encoding.spec.whatwg.org/#interface-textdecoder>
//!
//! Encodings other than UTF-8 need the feature `web`.

use super::buffer::{self, Region};
use super::codec;
use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Abort, Call, Result, Runtime, TextBuilder};

#[cfg(not(feature = "web"))]
const LABELS: [&str; 6] =
    ["utf-8", "utf8", "unicode-1-1-utf-8", "unicode11utf8", "unicode20utf8", "x-unicode20utf8"];

pub static TEXT_DECODER: Intrinsic =
    Intrinsic::function(constructor("TextDecoder", 0, text_decoder), &TEXT_DECODER_PROTOTYPE, &[]);

static TEXT_DECODER_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &TEXT_DECODER),
        attribute("encoding", |rt, call| {
            rt.this_payload::<TextDecoder>(&call).map(|it| rt.string(&it.name()))
        }),
        attribute("fatal", |rt, call| {
            Ok(Handle::bool(rt.this_payload::<TextDecoder>(&call)?.is_fatal))
        }),
        attribute("ignoreBOM", |rt, call| {
            Ok(Handle::bool(rt.this_payload::<TextDecoder>(&call)?.keeps_mark))
        }),
        operation("decode", 0, decode),
        to_string_tag("TextDecoder"),
    ],
);

#[derive(Clone, Default)]
struct TextDecoder {
    /// `None` for UTF-8.
    #[cfg(feature = "web")]
    legacy: Option<&'static encoding_rs::Encoding>,
    is_fatal: bool,
    /// Whether a leading byte order mark is part of the text.
    keeps_mark: bool,
    has_started: bool,
    /// The bytes that the next chunk carries on from.
    pending: Vec<u8>,
}

impl Payload for TextDecoder {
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
    let mut state = TextDecoder::default();
    if !call.arg(0).is_undefined() {
        let label = rt.to_string(call.arg(0))?;
        let name = rt.to_utf8(label)?;
        state = TextDecoder::for_label(&name).ok_or_else(|| {
            let label = rt.enter(|cx| cx.string(label).excerpt(cx));
            let hint = if cfg!(feature = "web") { "" } else { " without the feature `web`" };
            rt.range_error(format_args!("The encoding '{label}' is not supported{hint}"))
        })?;
    }
    state.is_fatal = codec::flag(rt, options(call.arg(1)), "fatal")?;
    state.keeps_mark = codec::flag(rt, options(call.arg(1)), "ignoreBOM")?;
    let prototype = rt.prototype_for(call.new_target, &TEXT_DECODER_PROTOTYPE)?;
    Ok(rt.new_payload(prototype, state, &[]))
}

/// The commonest call: a little valid UTF-8 with no byte order mark, outside any stream.
fn decode_short(rt: &Runtime, call: &Call) -> Option<Handle> {
    const SHORT: usize = 1024;
    rt.payload::<TextDecoder>(call.this)
        .filter(|it| it.is_utf8() && !it.has_started && it.pending.is_empty())?;
    codec::viewed(rt, call.arg(0)).filter(|input| input.len() <= SHORT)?.read(rt, |bytes| {
        Some(rt.string(str::from_utf8(bytes).ok().filter(|text| !text.starts_with('\u{FEFF}'))?))
    })
}

fn decode(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let input = call.arg(0);
    let is_binary = matches!(
        rt.class_of(input),
        Some(Class::ArrayBuffer | Class::SharedArrayBuffer | Class::TypedArray | Class::DataView)
    );
    if !is_binary && !input.is_undefined() {
        return Err(rt.expected(input, "an ArrayBuffer or a view of one"));
    }
    let has_more = codec::flag(rt, options(call.arg(1)), "stream")?;
    if !has_more && let Some(text) = decode_short(rt, &call) {
        return rt.spend(rt.string_length(text) / 16).map(|()| text);
    }
    // The state goes back only if the stream goes on, so that an end or an error starts a new one.
    let mut decoder = rt.update_this(&call, |state: &mut TextDecoder| TextDecoder {
        has_started: std::mem::take(&mut state.has_started),
        pending: std::mem::take(&mut state.pending),
        ..*state
    })?;
    let mut text = TextBuilder::new();
    if let Some(input) = codec::viewed(rt, input) {
        for block in buffer::blocks(input.len()) {
            rt.spend(block.len() / 16)?;
            decoder.feed(rt, &input.part(block), &mut text)?;
        }
    }
    if has_more {
        decoder.pending.shrink_to_fit();
        rt.update_this(&call, |state: &mut TextDecoder| *state = decoder)?;
    } else {
        decoder.end(rt, &mut text)?;
    }
    Ok(text.finish(rt))
}

#[cfg(not(feature = "web"))]
impl TextDecoder {
    fn for_label(label: &str) -> Option<Self> {
        LABELS
            .iter()
            .any(|known| label.trim_ascii().eq_ignore_ascii_case(known))
            .then(Self::default)
    }

    fn is_utf8(&self) -> bool {
        true
    }

    fn name(&self) -> String {
        "utf-8".to_owned()
    }
}

#[cfg(feature = "web")]
impl TextDecoder {
    fn for_label(label: &str) -> Option<Self> {
        let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())?;
        Some(TextDecoder {
            legacy: Some(encoding).filter(|&it| it != encoding_rs::UTF_8),
            ..Self::default()
        })
    }

    fn is_utf8(&self) -> bool {
        self.legacy.is_none()
    }

    fn name(&self) -> String {
        self.legacy.map_or("utf-8", |encoding| encoding.name()).to_ascii_lowercase()
    }

    /// Decodes a block, or with `None` ends the stream.
    fn feed_legacy(
        &mut self,
        rt: &mut Runtime,
        encoding: &'static encoding_rs::Encoding,
        block: Option<&Region>,
        text: &mut TextBuilder,
    ) -> Result<()> {
        let bytes = block.map_or(Vec::new(), |block| block.read(rt, <[u8]>::to_vec));
        let decoded = super::legacy_decoder::decode(
            rt,
            encoding,
            &mut self.pending,
            &bytes,
            block.is_none(),
        )?;
        if decoded.has_faults && self.is_fatal {
            return Err(self.fault(rt));
        }
        let drops_mark =
            !self.has_started && !self.keeps_mark && encoding.name().starts_with("UTF");
        self.has_started |= !decoded.units.is_empty();
        let units = decoded.units.strip_prefix(&[0xFEFF]).filter(|_| drops_mark);
        text.push_units(rt, crate::text::Units::Wide(units.unwrap_or(&decoded.units)))
    }
}

impl TextDecoder {
    fn feed(&mut self, rt: &mut Runtime, block: &Region, text: &mut TextBuilder) -> Result<()> {
        #[cfg(feature = "web")]
        if let Some(encoding) = self.legacy {
            return self.feed_legacy(rt, encoding, Some(block), text);
        }
        let mut bytes = std::mem::take(&mut self.pending);
        block.read(rt, |block| bytes.extend_from_slice(block));
        let mut rest = &bytes[..];
        loop {
            let fault = match str::from_utf8(rest) {
                Ok(valid) => return self.append(rt, valid, text),
                Err(fault) => fault,
            };
            let (valid, after) = rest.split_at(fault.valid_up_to());
            self.append(rt, str::from_utf8(valid).unwrap_or_default(), text)?;
            let Some(skipped) = fault.error_len() else {
                self.pending = after.to_vec();
                return Ok(());
            };
            self.replace_fault(rt, text)?;
            rest = &after[skipped..];
        }
    }

    fn end(&mut self, rt: &mut Runtime, text: &mut TextBuilder) -> Result<()> {
        #[cfg(feature = "web")]
        if let Some(encoding) = self.legacy {
            return self.feed_legacy(rt, encoding, None, text);
        }
        if self.pending.is_empty() { Ok(()) } else { self.replace_fault(rt, text) }
    }

    fn fault(&self, rt: &mut Runtime) -> Abort {
        rt.type_error(format_args!("The encoded data is not valid {}", self.name().to_uppercase()))
    }

    fn append(&mut self, rt: &mut Runtime, valid: &str, text: &mut TextBuilder) -> Result<()> {
        let drops_mark = !self.has_started && !self.keeps_mark;
        self.has_started |= !valid.is_empty();
        let valid = valid.strip_prefix('\u{FEFF}').filter(|_| drops_mark).unwrap_or(valid);
        #[cfg(feature = "web")]
        if !valid.is_ascii() {
            let mut units = vec![0; valid.len()];
            let length = encoding_rs::mem::convert_str_to_utf16(valid, &mut units);
            return text.push_units(rt, crate::text::Units::Wide(&units[..length]));
        }
        text.push_str(rt, valid)
    }

    fn replace_fault(&mut self, rt: &mut Runtime, text: &mut TextBuilder) -> Result<()> {
        if self.is_fatal {
            return Err(self.fault(rt));
        }
        self.append(rt, "\u{FFFD}", text)
    }
}
