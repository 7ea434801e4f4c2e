//! The hex methods of `Uint8Array`: <https://tc39.es/ecma262/#sec-uint8array.fromhex>

use super::codec::{self, Decoder, End, Output};
use crate::runtime::{Call, Handle, Result, Runtime};
use crate::text::Units;
use std::ops::{ControlFlow, Range};

struct Hex;

impl Decoder for Hex {
    const NAME: &str = "hex";

    fn bound(units: usize) -> usize {
        units / 2
    }

    fn feed(&mut self, text: Units, block: Range<usize>, output: &mut Output) -> ControlFlow<End> {
        if text.len() % 2 == 1 {
            return ControlFlow::Break(End::Malformed);
        }
        let digit = |index| char::from_u32(text.get(index)?.into())?.to_digit(16);
        for index in block.step_by(2).take(output.room()) {
            let Some((high, low)) = digit(index).zip(digit(index + 1)) else {
                return ControlFlow::Break(End::Malformed);
            };
            output.bytes.push((high << 4 | low) as u8);
            output.read += 2;
        }
        let is_done = output.room() == 0 || output.read == text.len();
        if is_done { ControlFlow::Break(End::Done) } else { ControlFlow::Continue(()) }
    }
}

pub fn from_hex(rt: &mut Runtime, call: Call) -> Result<Handle> {
    codec::text_argument(rt, &call).and_then(|text| Hex.into_array(rt, text))
}

pub fn set_from_hex(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let target = codec::require_uint8_array(rt, call.this)?;
    codec::text_argument(rt, &call).and_then(|text| Hex.fill(rt, text, target))
}

pub fn to_hex(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let array = codec::require_uint8_array(rt, call.this)?;
    let content = codec::content(rt, array)?;
    let digits = |byte: &u8| [byte >> 4, byte & 15].map(|it| b"0123456789abcdef"[usize::from(it)]);
    codec::encode(rt, (content.len(), 2 * content.len()), |rt, block, text| {
        content.part(block).read(rt, |bytes| text.extend(bytes.iter().flat_map(digits)));
    })
}
