//! What the conversions between bytes and text have in common.

use super::buffer::{self, Region};
use super::data_view;
use super::typed::{self, View};
use crate::heap::*;
use crate::runtime::{Abort, Call, Result, Runtime, TextBuilder};
use crate::text::Units;
use std::ops::{ControlFlow, Range};

/// Why a decoder reads no further.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Done,
    Malformed,
}

/// What a decoder has made so far.
pub struct Output {
    pub bytes: Vec<u8>,
    /// The units of text that those bytes stand for.
    pub read: usize,
    limit: usize,
    charge: Charge,
}

impl Output {
    /// How many more bytes are wanted.
    pub fn room(&self) -> usize {
        self.limit - self.bytes.len()
    }

    /// The bytes, which are no longer counted here.
    pub fn into_bytes(mut self) -> Vec<u8> {
        self.bytes.shrink_to_fit();
        self.bytes
    }
}

pub trait Decoder: Sized {
    const NAME: &str;

    /// The most bytes that so many units can stand for.
    fn bound(units: usize) -> usize;

    /// Reads one block of the text. It breaks at the last block, if not before.
    fn feed(&mut self, text: Units, block: Range<usize>, output: &mut Output) -> ControlFlow<End>;

    /// Decodes a flat string, to at most `limit` bytes.
    fn decode(mut self, rt: &mut Runtime, text: Handle, limit: usize) -> Result<(Output, End)> {
        let mut output = Output { bytes: Vec::new(), read: 0, limit, charge: Charge::default() };
        let capacity = limit.min(Self::bound(rt.string_length(text)));
        rt.recharge(&output.charge, capacity)?;
        output.bytes.reserve_exact(capacity);
        for block in buffer::blocks(rt.string_length(text)) {
            rt.spend(block.len() / 16)?;
            let fed = rt.with_units(text, |text| self.feed(text, block, &mut output));
            if let ControlFlow::Break(end) = fed {
                return Ok((output, end));
            }
        }
        Ok((output, End::Done))
    }

    /// A new `Uint8Array` of what the text stands for.
    fn into_array(self, rt: &mut Runtime, text: Handle) -> Result<Handle> {
        match self.decode(rt, text, usize::MAX)? {
            (output, End::Done) => Ok(typed::over(rt, &buffer::adopt(rt, output.into_bytes()))),
            (_, End::Malformed) => Err(Self::malformed(rt)),
        }
    }

    /// Writes what fits into `target`, up to any fault, and gives `{ read, written }`.
    fn fill(self, rt: &mut Runtime, text: Handle, target: Handle) -> Result<Handle> {
        let target = content(rt, target)?;
        let (output, end) = self.decode(rt, text, target.len())?;
        buffer::in_blocks(rt, output.bytes.len(), |rt, block| {
            target.part(block.clone()).write(rt, |to| to.copy_from_slice(&output.bytes[block]));
        })?;
        if end == End::Malformed {
            return Err(Self::malformed(rt));
        }
        progress(rt, output.read, output.bytes.len())
    }

    fn malformed(rt: &mut Runtime) -> Abort {
        rt.syntax_error(format_args!("The string is not valid {}", Self::NAME))
    }
}

/// `{ read, written }`
pub fn progress(rt: &mut Runtime, read: usize, written: usize) -> Result<Handle> {
    let result = rt.new_object();
    rt.create_property(result, "read", Handle::index(read as u64))?;
    rt.create_property(result, "written", Handle::index(written as u64)).map(|()| result)
}

/// A copy of `bytes`.
pub fn new_uint8_array(rt: &mut Runtime, bytes: &[u8]) -> Result<Handle> {
    let region = buffer::allocate(rt, bytes.len() as u64)?;
    region.write(rt, |content| content.copy_from_slice(bytes));
    Ok(typed::over(rt, &region))
}

/// An array that takes over `bytes`, which have been reserved for.
pub fn adopt_uint8_array(rt: &Runtime, bytes: Vec<u8>) -> Handle {
    typed::over(rt, &buffer::adopt(rt, bytes))
}

pub fn require_uint8_array(rt: &mut Runtime, value: Handle) -> Result<Handle> {
    let element = typed::element_of(rt, value).filter(|&it| it == ElementType::Uint8);
    element.map(|_| value).ok_or_else(|| rt.expected(value, "a Uint8Array"))
}

/// The first argument, flat. It has to be a string already.
pub fn text_argument(rt: &mut Runtime, call: &Call) -> Result<Handle> {
    if !call.arg(0).is_string() {
        return Err(rt.expected(call.arg(0), "a string"));
    }
    rt.to_string(call.arg(0))
}

/// A property of an options argument, which is `undefined` or an object.
pub fn option(rt: &mut Runtime, options: Handle, name: &str) -> Result<Handle> {
    if options.is_undefined() {
        return Ok(options);
    }
    rt.require_object(options).and_then(|options| rt.get(options, name))
}

pub fn flag(rt: &mut Runtime, options: Handle, name: &str) -> Result<bool> {
    option(rt, options, name).map(|flag| rt.is_truthy(flag))
}

/// A string of `length` units, made from `size` bytes. `write` appends the ASCII for one block.
pub fn encode(
    rt: &mut Runtime,
    (size, length): (usize, usize),
    write: impl Fn(&Runtime, Range<usize>, &mut Vec<u8>),
) -> Result<Handle> {
    let (mut builder, mut piece) = (TextBuilder::new(), Vec::new());
    let text = builder.room(rt, length, false)?;
    buffer::in_blocks(rt, size, |rt, block| {
        piece.clear();
        write(rt, block, &mut piece);
        text.push_units(Units::Latin1(&piece));
    })?;
    Ok(builder.finish(rt))
}

/// The bytes of a `Uint8Array` that lies within its buffer.
pub fn content(rt: &mut Runtime, array: Handle) -> Result<Region> {
    View::of(rt, array).map(|view| view.whole(rt))
}

/// The bytes of a buffer or of any view, unless the value is neither or the view is out of bounds.
pub fn viewed(rt: &Runtime, value: Handle) -> Option<Region> {
    rt.enter(|cx| {
        let object = cx.value(value).as_object()?;
        let (buffer, range) = match object.class() {
            class if class.is_buffer() => (object, 0..buffer::bytes_of(object).len()),
            Class::TypedArray => {
                (object.typed_buffer(), object.typed_span(0..object.typed_length()?))
            }
            Class::DataView => (data_view::buffer_of(object)?, data_view::span(object)?),
            _ => return None,
        };
        Some(Region { buffer: cx.root(buffer), range })
    })
}
