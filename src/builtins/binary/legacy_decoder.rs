//! Decoding the encodings other than UTF-8, on `encoding_rs`.
//!
//! Its decoders cannot be copied, and a payload must be. So none is kept between calls. What is kept
//! is a few bytes that bring a new decoder into the same state.

use crate::runtime::{Result, Runtime};
use encoding_rs::{Decoder, Encoding, ISO_2022_JP};

/// The end of a chunk is decoded a byte at a time, to find where its last whole character ends.
const TAIL: usize = 8;

/// What shifts ISO-2022-JP into each of its modes.
const SHIFTS: [&[u8]; 5] = [b"\x1B(B", b"\x1B(J", b"\x1B(I", b"\x1B$@", b"\x1B$B"];
/// Text that is whole and valid in each of them.
const FILLER: &[u8] = b"0!";

/// The text of one chunk.
#[derive(Default)]
pub struct Decoded {
    pub units: Vec<u16>,
    pub has_faults: bool,
}

impl Decoded {
    /// Says whether the bytes gave text, and no fault.
    fn feed(&mut self, decoder: &mut Decoder, bytes: &[u8], is_last: bool) -> bool {
        let start = self.units.len();
        self.units.resize(start + decoder.max_utf16_buffer_length(bytes.len()).unwrap_or(0), 0);
        let (_, _, written, has_faults) =
            decoder.decode_to_utf16(bytes, &mut self.units[start..], is_last);
        self.units.truncate(start + written);
        self.has_faults |= has_faults;
        written > 0 && !has_faults
    }
}

/// Decodes `chunk`. `replay` stands for the earlier chunks, and afterwards for this one too.
pub fn decode(
    rt: &mut Runtime,
    encoding: &'static Encoding,
    replay: &mut Vec<u8>,
    chunk: &[u8],
    is_last: bool,
) -> Result<Decoded> {
    rt.spend(replay.len() / 16)?;
    rt.reserve(4 * (replay.len() + chunk.len()))?;
    let (mut decoder, mut decoded) =
        (encoding.new_decoder_without_bom_handling(), Decoded::default());
    Decoded::default().feed(&mut decoder, replay, false);
    if is_last || encoding.is_single_byte() {
        decoded.feed(&mut decoder, chunk, is_last);
        return Ok(decoded);
    }
    let bulk = chunk.len().saturating_sub(TAIL);
    decoded.feed(&mut decoder, &chunk[..bulk], false);
    let ends = (bulk..chunk.len()).filter(|&at| decoded.feed(&mut decoder, &chunk[at..=at], false));
    let settled = ends.fold(None, |_, at| Some(replay.len() + at + 1));
    replay.extend_from_slice(chunk);
    if let Some(settled) = settled {
        let earlier = if encoding == ISO_2022_JP { &replay[..settled] } else { &[] };
        let shift = earlier.windows(3).rfind(|bytes| SHIFTS.contains(bytes));
        let mode = shift.map_or(Vec::new(), |shift| [shift, FILLER].concat());
        *replay = [&mode, &replay[settled..]].concat();
    }
    Ok(decoded)
}
