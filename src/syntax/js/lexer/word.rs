//! Identifiers, keywords and private names.

use super::{Lexer, Token};
use crate::syntax::Atom;
use crate::syntax::js::Parsed;
use icu_properties::CodePointSetData;
use icu_properties::props::{IdContinue, IdStart};

/// The bytes of a word that is short enough to be remembered, in one number.
pub type Packed = u128;

/// A table for the words met lately, with a place for every so many bytes of the source.
pub fn recent_words(source_bytes: usize) -> Vec<(Packed, Atom)> {
    let places = (source_bytes / 32).next_power_of_two().min(2048);
    vec![(0, Atom::EMPTY); if places < 64 { 0 } else { places }]
}

const IS_ASCII_PART: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'$' || byte == b'_';
        byte += 1;
    }
    table
};

pub fn is_word_start(code_point: u32) -> bool {
    match code_point {
        0..0x80 => IS_ASCII_PART[code_point as usize] && !(code_point as u8).is_ascii_digit(),
        _ => CodePointSetData::new::<IdStart>().contains32(code_point),
    }
}

pub fn is_word_part(code_point: u32) -> bool {
    match code_point {
        0..0x80 => IS_ASCII_PART[code_point as usize],
        _ => CodePointSetData::new::<IdContinue>().contains32(code_point),
    }
}

/// How many of these eight bytes, from the lowest, can be part of an ASCII word. Testing all at once
/// leaves no branch for the processor to mispredict at the word's end.
#[inline(always)]
fn leading_parts(bytes: u64) -> usize {
    let each = |byte: u8| u64::from_ne_bytes([byte; 8]);
    // The top bit of each byte tells whether it is in the range.
    let within = |low_bits: u64, first: u8, last: u8| {
        (low_bits + each(0x80 - first)) & !(low_bits + each(0x7f - last))
    };
    let low_bits = bytes & each(0x7f);
    let parts = within(low_bits | each(0x20), b'a', b'z')
        | within(low_bits, b'0', b'9')
        | within(low_bits, b'$', b'$')
        | within(low_bits, b'_', b'_');
    ((!parts | bytes) & each(0x80)).trailing_zeros() as usize / 8
}

impl Lexer<'_> {
    /// Scans a word, which here begins with no digit. Its name includes the text from `start`.
    #[inline(always)]
    pub(super) fn word(&mut self, start: usize) -> Parsed<Token> {
        let first = self.offset;
        let window = self.bytes[first..].first_chunk().map_or(0, |&it| Packed::from_le_bytes(it));
        let [low, high] = [window as u64, (window >> 64) as u64].map(leading_parts);
        let length = if low == 8 { low + high } else { low };
        self.offset += length;
        let is_packed = (1..size_of::<Packed>()).contains(&length);
        if !is_packed {
            self.skip_while(|byte| IS_ASCII_PART[usize::from(byte)]);
        }
        Ok(Token::Word(match self.byte(0) {
            b'\\' | 0x80.. => return self.unusual_word(start, first),
            // No word has a zero byte, so the number tells its length too.
            _ if is_packed && start == first => {
                self.intern_word(start, window << (Packed::BITS as usize - 8 * length))
            }
            _ => self.intern_ascii(start),
        }))
    }

    /// Most words are short and recur, and are then found with no hashing or comparing of text.
    #[inline(always)]
    fn intern_word(&mut self, start: usize, packed: Packed) -> Atom {
        let folded = packed as u64 ^ (packed >> 64) as u64;
        let mixed = (folded ^ folded >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let place = (mixed >> 48) as usize & self.recent_words.len().wrapping_sub(1);
        match self.recent_words.get(place) {
            Some(&(known, atom)) if known == packed => atom,
            Some(_) => {
                let atom = self.intern_ascii(start);
                self.recent_words[place] = (packed, atom);
                atom
            }
            None => self.intern_ascii(start),
        }
    }

    pub(super) fn private_name(&mut self) -> Parsed<Token> {
        let start = self.offset;
        self.offset += 1;
        if self.starts_word()
            && let Some(name) = self.word(start)?.word()
        {
            return Ok(Token::PrivateName(name));
        }
        self.fail(start, "expected a private name straight after `#`")
    }

    pub(super) fn starts_word(&self) -> bool {
        self.byte(0) == b'\\' || self.peek_code_point().is_some_and(|(next, _)| is_word_start(next))
    }

    /// Finishes a word that has an escape or is not ASCII. Its first letter is at `first`.
    #[cold]
    fn unusual_word(&mut self, start: usize, first: usize) -> Parsed<Token> {
        self.start_buffer(start);
        let mut has_escape = false;
        while let Some((code_point, length)) = self.peek_code_point() {
            let here = self.offset;
            let fits = if here == first { is_word_start } else { is_word_part };
            if self.eat(b'\\') {
                has_escape = true;
                match self.eat(b'u').then(|| self.unicode_escape()).flatten() {
                    Some(escaped) if fits(escaped) => self.push(escaped),
                    Some(_) => return self.fail(here, "this character cannot be part of a name"),
                    None => {
                        return self
                            .fail(here, "a name allows only `\\uXXXX` and `\\u{X}` escapes");
                    }
                }
            } else if fits(code_point) {
                self.offset += length;
                self.push(code_point);
            } else if here == first {
                return self.stray_character();
            } else {
                break;
            }
        }
        let name = self.intern_buffer();
        Ok(if has_escape { Token::EscapedWord(name) } else { Token::Word(name) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_bytes_are_judged_as_each_would_be() {
        for (byte, place) in (0..=255).flat_map(|byte| (0..8).map(move |place| (byte, place))) {
            let mut bytes = *b"aZ$_09zA";
            bytes[place] = byte;
            let expected = if IS_ASCII_PART[usize::from(byte)] { 8 } else { place };
            assert_eq!(leading_parts(u64::from_le_bytes(bytes)), expected, "{bytes:?}");
        }
    }
}
