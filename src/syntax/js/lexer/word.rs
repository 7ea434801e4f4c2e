//! Identifiers, keywords and private names.

use super::{Lexer, Token};
use crate::syntax::Atom;
use crate::syntax::js::Parsed;
use icu_properties::CodePointSetData;
use icu_properties::props::{IdContinue, IdStart};

pub const RECENT_WORDS: usize = 256;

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

impl Lexer<'_> {
    /// Scans a word, which here begins with no digit. Its name includes the text from `start`.
    #[inline(always)]
    pub(super) fn word(&mut self, start: usize) -> Parsed<Token> {
        let first = self.offset;
        self.skip_while(|byte| IS_ASCII_PART[usize::from(byte)]);
        match self.byte(0) {
            b'\\' | 0x80.. => self.unusual_word(start, first),
            _ => Ok(Token::Word(self.intern_word(start))),
        }
    }

    /// Most words are short and recur, and are then found with no hashing or comparing of text.
    #[inline(always)]
    fn intern_word(&mut self, start: usize) -> Atom {
        let length = self.offset - start;
        let window = self.bytes[start..].first_chunk::<8>();
        let Some(&window) = window.filter(|_| (1..=8).contains(&length)) else {
            return self.intern_ascii(start);
        };
        // No word has a zero byte, so the number tells its length too.
        let packed = u64::from_le_bytes(window) << (64 - 8 * length);
        let mixed = (packed ^ packed >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let place = (mixed >> (u64::BITS - RECENT_WORDS.ilog2())) as usize;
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
