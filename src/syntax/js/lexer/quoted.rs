//! Strings, templates, regular expressions and escapes.

use super::trivia::is_line_terminator;
use super::word::is_word_part;
use super::{Lexeme, Lexer, Token};
use crate::syntax::Atom;
use crate::syntax::js::Parsed;
use crate::syntax::js::ast::TemplatePiece;

/// What followed a backslash.
enum Escape {
    Valid,
    LegacyOctal,
    Malformed(&'static str),
}

/// A piece of a template, with the delimiter that ends it.
pub struct ScannedPiece {
    pub piece: TemplatePiece,
    pub is_last: bool,
    pub end: u32,
}

impl Lexer<'_> {
    pub(super) fn string(&mut self, quote: u8, lexeme: &mut Lexeme) -> Parsed<Token> {
        let start = self.offset;
        self.offset += 1;
        self.skip_while(|byte| byte != quote && !matches!(byte, b'\\' | b'\n' | b'\r' | 0x80..));
        if self.byte(0) == quote {
            let value = self.intern_ascii(start + 1);
            self.offset += 1;
            return Ok(Token::String(value));
        }
        self.start_buffer(start + 1);
        while !self.eat(quote) {
            let here = self.offset;
            if self.eat(b'\\') {
                match self.escape() {
                    Escape::Valid => {}
                    Escape::LegacyOctal => lexeme.is_legacy_octal = true,
                    Escape::Malformed(message) => return self.fail(here, message),
                }
            } else if !matches!(self.byte(0), b'\n' | b'\r')
                && let Some(code_point) = self.next_code_point()
            {
                self.push(code_point);
            } else {
                return self.fail(start, "this string has no closing quote on its line");
            }
        }
        Ok(Token::String(self.intern_buffer()))
    }

    /// Scans from just after a `` ` `` or a `}`. Only a tagged template may have a bad escape.
    pub fn template_piece(&mut self, from: u32, is_tagged: bool) -> Parsed<ScannedPiece> {
        let start = from as usize;
        self.offset = start;
        self.buffer.clear();
        let (mut has_escape, mut is_valid) = (false, true);
        while !matches!(self.bytes[self.offset..], [b'`', ..] | [b'$', b'{', ..]) {
            let here = self.offset;
            if !self.eat(b'\\') {
                match self.next_normalized() {
                    Some(code_point) => self.push(code_point),
                    None => return self.fail(start - 1, "this template has no closing backtick"),
                }
                continue;
            }
            has_escape = true;
            let message = match self.escape() {
                Escape::Valid => continue,
                Escape::LegacyOctal => "a template cannot have an octal escape; use `\\x` or `\\u`",
                Escape::Malformed(message) => message,
            };
            if !is_tagged {
                return self.fail(here, message);
            }
            is_valid = false;
        }
        let cooked = self.intern_buffer();
        let raw = if has_escape { self.intern_raw(start) } else { cooked };
        let is_last = self.byte(0) == b'`';
        let end = self.offset as u32 + if is_last { 1 } else { 2 };
        let piece = TemplatePiece { cooked: is_valid.then_some(cooked), raw };
        Ok(ScannedPiece { piece, is_last, end })
    }

    /// Scans from an opening `/`. Gives the pattern, the flags and the end of the literal.
    pub fn regular_expression(&mut self, slash: u32) -> Parsed<(Atom, Atom, u32)> {
        let start = slash as usize;
        self.offset = start + 1;
        let (mut in_class, mut is_escaped) = (false, false);
        while is_escaped || in_class || self.byte(0) != b'/' {
            let byte = self.byte(0);
            match self.peek_code_point() {
                Some((next, length)) if !is_line_terminator(next) => self.offset += length,
                _ => {
                    return self
                        .fail(start, "this regular expression has no closing `/` on its line");
                }
            }
            if !is_escaped && matches!(byte, b'[' | b']') {
                in_class = byte == b'[';
            }
            is_escaped = !is_escaped && byte == b'\\';
        }
        let pattern = self.intern_raw(start + 1);
        self.offset += 1;
        let flags_start = self.offset;
        while let Some((next, length)) = self.peek_code_point()
            && is_word_part(next)
        {
            self.offset += length;
        }
        Ok((pattern, self.intern_raw(flags_start), self.offset as u32))
    }

    /// Interns the text from `start` up to here, with its escapes as written.
    fn intern_raw(&mut self, start: usize) -> Atom {
        let end = std::mem::replace(&mut self.offset, start);
        self.buffer.clear();
        while self.offset < end
            && let Some(code_point) = self.next_normalized()
        {
            self.push(code_point);
        }
        self.intern_buffer()
    }

    /// The next code point, with CR and CR LF read as LF.
    fn next_normalized(&mut self) -> Option<u32> {
        if self.eat(b'\r') {
            self.eat(b'\n');
            return Some(0x0A);
        }
        self.next_code_point()
    }

    /// Reads what follows a backslash, and adds its meaning to the buffer.
    fn escape(&mut self) -> Escape {
        let byte = self.byte(0);
        // At the end of the text, the caller reports the missing delimiter.
        let Some(code_point) = self.next_normalized() else { return Escape::Valid };
        let meaning = match byte {
            b'b' => 0x08,
            b't' => 0x09,
            b'n' => 0x0A,
            b'v' => 0x0B,
            b'f' => 0x0C,
            b'r' => 0x0D,
            b'0' if !self.byte(0).is_ascii_digit() => 0,
            b'0'..=b'9' => {
                let meaning = if byte < b'8' { self.octal_escape(byte) } else { code_point };
                self.push(meaning);
                return Escape::LegacyOctal;
            }
            b'x' => match self.hex_digits(2) {
                Some(meaning) => meaning,
                None => return Escape::Malformed("`\\x` needs two hexadecimal digits"),
            },
            b'u' => match self.unicode_escape() {
                Some(meaning) => meaning,
                None => {
                    return Escape::Malformed(
                        "`\\u` needs four hexadecimal digits, or a code point up to 10FFFF in braces",
                    );
                }
            },
            _ if is_line_terminator(code_point) => return Escape::Valid,
            _ => code_point,
        };
        self.push(meaning);
        Escape::Valid
    }

    fn octal_escape(&mut self, first: u8) -> u32 {
        let mut value = u32::from(first - b'0');
        for _ in 0..if first < b'4' { 2 } else { 1 } {
            let Some(digit) = self.digit(8) else { break };
            value = value * 8 + digit;
        }
        value
    }

    /// Reads what follows `\u`.
    pub(super) fn unicode_escape(&mut self) -> Option<u32> {
        if !self.eat(b'{') {
            return self.hex_digits(4);
        }
        let mut value = self.digit(16)?;
        while !self.eat(b'}') {
            value = Some(value * 16 + self.digit(16)?).filter(|&value| value <= 0x10FFFF)?;
        }
        Some(value)
    }

    fn hex_digits(&mut self, count: usize) -> Option<u32> {
        (0..count).try_fold(0, |value, _| Some(value * 16 + self.digit(16)?))
    }

    fn digit(&mut self, radix: u32) -> Option<u32> {
        let digit = char::from(self.byte(0)).to_digit(radix)?;
        self.offset += 1;
        Some(digit)
    }
}
