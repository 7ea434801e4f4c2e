//! Text to tokens.

use crate::syntax::Span;
use crate::syntax::source::line_ends;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword or a punctuator, by its spelling.
    Fixed(&'static str),
    Identifier,
    Number,
    String,
    /// Text that is no token, and why.
    Invalid(&'static str),
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    /// The line on which it ends.
    pub line: u32,
}

const KEYWORDS: [&str; 16] = [
    "and", "class", "else", "false", "for", "fun", "if", "nil", "or", "print", "return", "super",
    "this", "true", "var", "while",
];

/// Each comes before its prefixes.
const PUNCTUATORS: [&str; 19] = [
    "(", ")", ";", ".", ",", "{", "}", "==", "=", "+", "-", "*", "/", "<=", "<", ">=", ">", "!=",
    "!",
];

pub struct Scanner<'s> {
    text: &'s [u8],
    offset: usize,
    line: u32,
}

impl<'s> Scanner<'s> {
    pub fn new(text: &'s [u8]) -> Self {
        Scanner { text, offset: 0, line: 1 }
    }

    pub fn token(&mut self) -> Token {
        self.skip_while(|byte| byte.is_ascii_whitespace());
        while self.rest().starts_with(b"//") || (self.offset == 0 && self.text.starts_with(b"#!")) {
            self.skip_while(|byte| !matches!(byte, b'\n' | b'\r'));
            self.skip_while(|byte| byte.is_ascii_whitespace());
        }
        let start = self.offset as u32;
        let kind = match self.rest().first() {
            None => Kind::End,
            Some(b'"') => self.string(),
            Some(b'0'..=b'9') => self.number(),
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => self.word(),
            Some(_) => self.punctuator(),
        };
        Token { kind, span: Span { start, end: self.offset as u32 }, line: self.line }
    }

    pub fn skip_to_end(&mut self) {
        self.offset = self.text.len();
    }

    fn rest(&self) -> &'s [u8] {
        &self.text[self.offset..]
    }

    fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) -> &'s [u8] {
        let rest = self.rest();
        let skipped = &rest[..rest.iter().take_while(|&&byte| is_skipped(byte)).count()];
        self.offset += skipped.len();
        self.line += line_ends(skipped).count() as u32;
        skipped
    }

    fn string(&mut self) -> Kind {
        self.offset += 1;
        self.skip_while(|byte| byte != b'"');
        if self.rest().is_empty() {
            return Kind::Invalid("Unterminated string.");
        }
        self.offset += 1;
        Kind::String
    }

    fn number(&mut self) -> Kind {
        self.skip_while(|byte| byte.is_ascii_digit());
        if let [b'.', b'0'..=b'9', ..] = self.rest() {
            self.offset += 1;
            self.skip_while(|byte| byte.is_ascii_digit());
        }
        Kind::Number
    }

    fn word(&mut self) -> Kind {
        let word = self.skip_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let keyword = KEYWORDS.into_iter().find(|keyword| keyword.as_bytes() == word);
        keyword.map_or(Kind::Identifier, Kind::Fixed)
    }

    fn punctuator(&mut self) -> Kind {
        let rest = self.rest();
        if let Some(found) = PUNCTUATORS.into_iter().find(|it| rest.starts_with(it.as_bytes())) {
            self.offset += found.len();
            return Kind::Fixed(found);
        }
        self.offset += 1;
        self.skip_while(|byte| byte & 0xC0 == 0x80);
        Kind::Invalid("Unexpected character.")
    }
}
