//! Bytes to tokens: <https://tc39.es/ecma262/#sec-ecmascript-language-lexical-grammar>
//!
//! A scan depends only on where it starts, so looking ahead needs no saved state.

mod number;
mod quoted;
mod token;
mod trivia;
mod word;

pub use number::split_radix;
pub use token::{Lexeme, Token};

use super::Parsed;
use super::ast::{BinaryOperator, LogicalOperator, UpdateOperator};
use crate::syntax::{Atom, Atoms, Source, Span, SyntaxError};
use crate::text::Units;

pub struct Lexer<'s> {
    pub source: &'s Source,
    pub atoms: &'s mut Atoms,
    /// Why the last `Invalid` token is invalid.
    pub error: Option<Box<SyntaxError>>,
    bytes: &'s [u8],
    offset: usize,
    allows_html_comments: bool,
    /// Collects text that has escapes or is not ASCII.
    buffer: Vec<u16>,
    /// Short words that were met lately. A short source has none.
    recent_words: Vec<(word::Packed, Atom)>,
}

impl<'s> Lexer<'s> {
    /// It is going to scan about `length` bytes.
    pub fn new(
        source: &'s Source,
        atoms: &'s mut Atoms,
        length: usize,
        allows_html_comments: bool,
    ) -> Self {
        let bytes = source.bytes();
        let buffer = Vec::new();
        Lexer {
            source,
            atoms,
            error: None,
            bytes,
            offset: 0,
            allows_html_comments,
            buffer,
            recent_words: word::recent_words(length),
        }
    }

    /// The first token at or after byte `from`.
    pub fn scan(&mut self, from: u32) -> Lexeme {
        let mut lexeme = Lexeme::INVALID;
        self.scan_into(from, &mut lexeme);
        lexeme
    }

    /// The same, in place. Copying a lexeme that has just been written would stall the processor.
    #[inline(never)]
    pub fn scan_into(&mut self, from: u32, lexeme: &mut Lexeme) {
        self.offset = from as usize;
        *lexeme = Lexeme { span: Span { start: from, end: from }, ..Lexeme::INVALID };
        if let Err(error) = self.fill(lexeme) {
            self.error = Some(error);
        }
    }

    #[inline(always)]
    fn fill(&mut self, lexeme: &mut Lexeme) -> Parsed<()> {
        lexeme.follows_newline = self.skip_trivia()?;
        lexeme.span.start = self.offset as u32;
        lexeme.token = match self.bytes.get(self.offset) {
            None => Token::End,
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'$' | b'_' | b'\\' | 0x80..) => {
                self.word(self.offset)?
            }
            Some(b'0'..=b'9') => self.number(lexeme)?,
            Some(b'.') if self.byte(1).is_ascii_digit() => self.number(lexeme)?,
            Some(&quote @ (b'"' | b'\'')) => self.string(quote, lexeme)?,
            Some(b'#') => self.private_name()?,
            Some(_) => self.punctuator()?,
        };
        lexeme.span.end = self.offset as u32;
        Ok(())
    }

    #[inline(always)]
    fn punctuator(&mut self) -> Parsed<Token> {
        use BinaryOperator::*;
        let (token, length) = match self.bytes[self.offset..] {
            [b'(', ..] => (Token::LeftParen, 1),
            [b')', ..] => (Token::RightParen, 1),
            [b'[', ..] => (Token::LeftBracket, 1),
            [b']', ..] => (Token::RightBracket, 1),
            [b'{', ..] => (Token::LeftBrace, 1),
            [b'}', ..] => (Token::RightBrace, 1),
            [b',', ..] => (Token::Comma, 1),
            [b';', ..] => (Token::Semicolon, 1),
            [b':', ..] => (Token::Colon, 1),
            [b'`', ..] => (Token::Backtick, 1),
            [b'~', ..] => (Token::Tilde, 1),
            [b'.', b'.', b'.', ..] => (Token::Ellipsis, 3),
            [b'.', ..] => (Token::Dot, 1),
            [b'=', b'=', b'=', ..] => (Token::Binary(StrictEqual), 3),
            [b'=', b'=', ..] => (Token::Binary(Equal), 2),
            [b'=', b'>', ..] => (Token::Arrow, 2),
            [b'=', ..] => (Token::Equals, 1),
            [b'!', b'=', b'=', ..] => (Token::Binary(StrictNotEqual), 3),
            [b'!', b'=', ..] => (Token::Binary(NotEqual), 2),
            [b'!', ..] => (Token::Bang, 1),
            [b'?', b'?', ..] => self.logical(LogicalOperator::Coalesce),
            [b'?', b'.', ..] if !self.byte(2).is_ascii_digit() => (Token::QuestionDot, 2),
            [b'?', ..] => (Token::Question, 1),
            [b'&', b'&', ..] => self.logical(LogicalOperator::And),
            [b'&', ..] => self.arithmetic(BitAnd, 1),
            [b'|', b'|', ..] => self.logical(LogicalOperator::Or),
            [b'|', ..] => self.arithmetic(BitOr, 1),
            [b'^', ..] => self.arithmetic(BitXor, 1),
            [b'+', b'+', ..] => (Token::Update(UpdateOperator::Increment), 2),
            [b'+', ..] => self.arithmetic(Add, 1),
            [b'-', b'-', ..] => (Token::Update(UpdateOperator::Decrement), 2),
            [b'-', ..] => self.arithmetic(Subtract, 1),
            [b'*', b'*', ..] => self.arithmetic(Power, 2),
            [b'*', ..] => self.arithmetic(Multiply, 1),
            [b'/', ..] => self.arithmetic(Divide, 1),
            [b'%', ..] => self.arithmetic(Remainder, 1),
            [b'<', b'<', ..] => self.arithmetic(ShiftLeft, 2),
            [b'<', b'=', ..] => (Token::Binary(LessEqual), 2),
            [b'<', ..] => (Token::Binary(Less), 1),
            [b'>', b'>', b'>', ..] => self.arithmetic(ShiftRightUnsigned, 3),
            [b'>', b'>', ..] => self.arithmetic(ShiftRight, 2),
            [b'>', b'=', ..] => (Token::Binary(GreaterEqual), 2),
            [b'>', ..] => (Token::Binary(Greater), 1),
            _ => return self.stray_character(),
        };
        self.offset += length;
        Ok(token)
    }

    fn arithmetic(&self, operator: BinaryOperator, length: usize) -> (Token, usize) {
        match self.byte(length) {
            b'=' => (Token::CompoundAssign(operator), length + 1),
            _ => (Token::Binary(operator), length),
        }
    }

    fn logical(&self, operator: LogicalOperator) -> (Token, usize) {
        match self.byte(2) {
            b'=' => (Token::LogicalAssign(operator), 3),
            _ => (Token::Logical(operator), 2),
        }
    }

    /// The byte `ahead` of the current one, or 0 past the end.
    #[inline(always)]
    fn byte(&self, ahead: usize) -> u8 {
        self.bytes.get(self.offset + ahead).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.byte(0) == byte;
        self.offset += usize::from(found);
        found
    }

    #[inline(always)]
    fn skip_while(&mut self, accepts: impl Fn(u8) -> bool) {
        let rest = &self.bytes[self.offset..];
        self.offset += rest.iter().position(|&byte| !accepts(byte)).unwrap_or(rest.len());
    }

    fn peek_code_point(&self) -> Option<(u32, usize)> {
        self.source.code_point_at(self.offset)
    }

    fn next_code_point(&mut self) -> Option<u32> {
        let (code_point, length) = self.peek_code_point()?;
        self.offset += length;
        Some(code_point)
    }

    /// Starts the buffer with the ASCII text from `start` up to here.
    fn start_buffer(&mut self, start: usize) {
        self.buffer.clear();
        self.buffer.extend(self.bytes[start..self.offset].iter().map(|&byte| u16::from(byte)));
    }

    fn push(&mut self, code_point: u32) {
        match char::from_u32(code_point) {
            Some(letter) => self.buffer.extend_from_slice(letter.encode_utf16(&mut [0; 2])),
            None => self.buffer.push(code_point as u16),
        }
    }

    fn intern_buffer(&mut self) -> Atom {
        self.atoms.intern(Units::Wide(&self.buffer))
    }

    /// Interns the ASCII text from `start` up to here.
    #[inline(always)]
    fn intern_ascii(&mut self, start: usize) -> Atom {
        self.atoms.intern(Units::Latin1(&self.bytes[start..self.offset]))
    }

    /// Fails with an error that covers the text from `start` up to here.
    #[cold]
    fn fail<T>(&self, start: usize, message: impl Into<String>) -> Parsed<T> {
        super::fail(Span { start: start as u32, end: self.offset as u32 }, message)
    }

    #[cold]
    fn stray_character<T>(&mut self) -> Parsed<T> {
        let start = self.offset;
        let code_point = self.next_code_point().unwrap_or(0);
        match char::from_u32(code_point).filter(char::is_ascii_graphic) {
            Some('@') => self.fail(start, "unexpected character `@`; decorators are not supported"),
            Some(letter) => self.fail(start, format!("unexpected character `{letter}`")),
            None => self.fail(start, format!("unexpected character U+{code_point:04X}")),
        }
    }
}
