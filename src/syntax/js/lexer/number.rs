//! Number and BigInt literals.

use super::{Lexeme, Lexer, Token};
use crate::syntax::js::Parsed;

/// The radix that a literal's prefix names, and the text after the prefix.
pub fn split_radix(literal: &[u8]) -> (u32, &[u8]) {
    match literal {
        [b'0', b'x' | b'X', rest @ ..] => (16, rest),
        [b'0', b'o' | b'O', rest @ ..] => (8, rest),
        [b'0', b'b' | b'B', rest @ ..] => (2, rest),
        _ => (10, literal),
    }
}

impl Lexer<'_> {
    pub(super) fn number(&mut self, lexeme: &mut Lexeme) -> Parsed<Token> {
        let start = self.offset;
        let (mut radix, _) = split_radix(&self.bytes[start..]);
        let mut digits_start = start;
        if radix != 10 {
            self.offset += 2;
            digits_start = self.offset;
            self.required_digits(start, radix)?;
        } else if self.eat(b'0') {
            self.skip_while(|byte| byte.is_ascii_digit());
            lexeme.is_legacy_octal = self.offset > start + 1;
            let digits = &self.bytes[start..self.offset];
            if lexeme.is_legacy_octal && digits.iter().all(|&digit| digit < b'8') {
                radix = 8;
            }
        } else {
            self.digits(10);
        }

        let token = if !lexeme.is_legacy_octal && self.eat(b'n') {
            Token::BigInt
        } else if radix == 10 {
            self.fraction_and_exponent(start)?;
            lexeme.number = decimal_value(&self.bytes[start..self.offset]);
            Token::Number
        } else {
            lexeme.number = power_of_two_value(&self.bytes[digits_start..self.offset], radix);
            Token::Number
        };

        let message = match self.byte(0) {
            b'_' => "`_` must stand between two digits, and not after a leading zero",
            b'0'..=b'9' => "this number is followed by a digit that cannot be part of it",
            _ if self.starts_word() => "a name cannot start straight after a number",
            _ => return Ok(token),
        };
        self.next_code_point();
        self.fail(start, message)
    }

    fn fraction_and_exponent(&mut self, start: usize) -> Parsed<()> {
        if self.eat(b'.') {
            self.digits(10);
        }
        if self.eat(b'e') || self.eat(b'E') {
            self.offset += usize::from(matches!(self.byte(0), b'+' | b'-'));
            self.required_digits(start, 10)?;
        }
        Ok(())
    }

    fn required_digits(&mut self, start: usize, radix: u32) -> Parsed<()> {
        if self.digits(radix) { Ok(()) } else { self.fail(start, "this number is missing digits") }
    }

    /// Skips digits and the separators between them, and tells whether there were any.
    #[inline]
    fn digits(&mut self, radix: u32) -> bool {
        let start = self.offset;
        let is_digit = |byte| char::from(byte).is_digit(radix);
        self.skip_while(is_digit);
        while self.offset > start && self.byte(0) == b'_' && is_digit(self.byte(1)) {
            self.offset += 1;
            self.skip_while(is_digit);
        }
        self.offset > start
    }
}

fn decimal_value(literal: &[u8]) -> f64 {
    // Fifteen digits always fit a double exactly.
    if literal.len() <= 15 && literal.iter().all(u8::is_ascii_digit) {
        return literal.iter().fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0')) as f64;
    }
    let text = String::from_utf8_lossy(literal);
    let parsed = if text.contains('_') { text.replace('_', "").parse() } else { text.parse() };
    parsed.unwrap_or(f64::NAN)
}

/// Rounds once: digits that do not fit 64 bits leave only a mark in the lowest one.
fn power_of_two_value(digits: &[u8], radix: u32) -> f64 {
    let bits = radix.trailing_zeros();
    let (mut leading, mut scale) = (0u64, 1.0);
    for digit in digits.iter().filter_map(|&byte| char::from(byte).to_digit(radix)) {
        if leading.leading_zeros() >= bits {
            leading = leading << bits | u64::from(digit);
        } else {
            leading |= u64::from(digit != 0);
            scale *= f64::from(radix);
        }
    }
    leading as f64 * scale
}
