//! The tokens of JavaScript.

use crate::syntax::js::ast::{BinaryOperator, LogicalOperator, UpdateOperator};
use crate::syntax::{Atom, Span};

/// Its tag and its operators are each as wide as an atom, so that it is written as it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Token {
    /// An identifier or a keyword.
    Word(Atom),
    /// A word with a `\u` escape, which never acts as a keyword.
    EscapedWord(Atom),
    PrivateName(Atom),
    String(Atom),
    Number,
    BigInt,
    /// Opens a template, whose pieces the parser asks for one by one.
    Backtick,
    LeftParen,
    RightParen,
    LeftBracket,
    RightBracket,
    LeftBrace,
    RightBrace,
    Comma,
    Semicolon,
    Colon,
    Dot,
    Ellipsis,
    Question,
    QuestionDot,
    Arrow,
    Bang,
    Tilde,
    Equals,
    Update(UpdateOperator),
    /// Where an operand is due, the parser scans a `/` again as a regular expression.
    Binary(BinaryOperator),
    Logical(LogicalOperator),
    CompoundAssign(BinaryOperator),
    LogicalAssign(LogicalOperator),
    End,
    /// No rule accepts this, so the parser stops at it and reports the lexer's error.
    Invalid,
}

impl Token {
    pub const STAR: Token = Token::Binary(BinaryOperator::Multiply);

    /// The name that a word spells, reserved or not.
    #[inline]
    pub fn word(self) -> Option<Atom> {
        match self {
            Token::Word(name) | Token::EscapedWord(name) => Some(name),
            _ => None,
        }
    }

    /// Whether this is a word that is not a keyword everywhere.
    #[inline]
    pub fn may_be_identifier(self) -> bool {
        match self {
            Token::Word(name) => name > Atom::WITH,
            other => matches!(other, Token::EscapedWord(_)),
        }
    }

    pub fn starts_property_key(self) -> bool {
        use Token::*;
        matches!(
            self,
            Word(_) | EscapedWord(_) | PrivateName(_) | String(_) | Number | BigInt | LeftBracket
        )
    }
}

/// A token in its place.
#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub token: Token,
    pub span: Span,
    /// The value of a `Number`.
    pub number: f64,
    pub follows_newline: bool,
    /// A number such as `010`, or a string with an escape such as `\1`. Strict code has neither.
    pub is_legacy_octal: bool,
}

impl Lexeme {
    pub const INVALID: Lexeme = Lexeme {
        token: Token::Invalid,
        span: Span { start: 0, end: 0 },
        number: 0.0,
        follows_newline: false,
        is_legacy_octal: false,
    };
}
