//! The tokens of any text, read as JavaScript.
//!
//! The text need not parse, so whether a `/` opens a regular expression is judged by the token
//! before it alone.

use super::ast::BinaryOperator::Divide;
use super::lexer::{Lexeme, Lexer, Token as Lexed};
use crate::budget;
use crate::syntax::highlight::{Token, TokenKind, push_comments};
use crate::syntax::{Atom, Atoms, Source};

pub fn highlight(text: &str) -> Vec<Token> {
    let (mut tokens, mut offset) = (Vec::new(), 0);
    each_token(text, |token| {
        push_comments(&mut tokens, text, offset..token.range.start);
        offset = token.range.end;
        tokens.push(token);
    });
    push_comments(&mut tokens, text, offset..text.len());
    tokens
}

/// Shows `visit` every token but the comments. It ends early if the budget runs out.
pub fn each_token(text: &str, mut visit: impl FnMut(Token)) {
    let (source, mut atoms) = (Source::new("", text), Atoms::new());
    let lexer = Lexer::new(&source, &mut atoms, source.bytes().len(), false);
    let mut reader = Reader { text, lexer, previous: Lexed::Semicolon, braces: Vec::new() };
    let mut offset = 0;
    while budget::step().is_ok() {
        let mut lexeme = reader.lexer.scan(offset);
        if let Some(error) = reader.lexer.error.take() {
            // The scan stays where it began only if it failed among the comments.
            let is_comment = text[error.span.start as usize..].starts_with("/*");
            lexeme.span.start = if is_comment { error.span.end } else { lexeme.span.start };
            lexeme.span.end = error.span.end;
        }
        let start = lexeme.span.start as usize;
        if start == text.len() {
            return;
        }
        let (kind, end) = reader.classify(lexeme);
        let end = text.ceil_char_boundary((end as usize).max(start + 1));
        visit(Token { kind, range: start..end });
        offset = end as u32;
    }
}

struct Reader<'s> {
    text: &'s str,
    lexer: Lexer<'s>,
    previous: Lexed,
    /// For each `{` that is open, whether it is a template's `${`.
    braces: Vec<bool>,
}

impl Reader<'_> {
    /// The kind of the token that starts with `lexeme`, and its end.
    fn classify(&mut self, lexeme: Lexeme) -> (TokenKind, u32) {
        let Lexeme { token, span, .. } = lexeme;
        let previous = std::mem::replace(&mut self.previous, token);
        let kind = match token {
            Lexed::Backtick => return (TokenKind::String, self.template_piece(span.end)),
            Lexed::RightBrace if self.braces.pop() == Some(true) => {
                return (TokenKind::String, self.template_piece(span.end));
            }
            Lexed::LeftBrace => {
                self.braces.push(false);
                TokenKind::Punctuation
            }
            Lexed::Binary(Divide) | Lexed::CompoundAssign(Divide) if !ends_operand(previous) => {
                self.previous = Lexed::Number;
                let scanned = self.lexer.regular_expression(span.start);
                return (TokenKind::RegExp, scanned.map_or_else(|error| error.span.end, |it| it.2));
            }
            Lexed::Word(_) if matches!(previous, Lexed::Dot | Lexed::QuestionDot) => {
                self.previous = Lexed::Word(Atom::EMPTY);
                TokenKind::Name
            }
            Lexed::Word(word) => kind_of_word(word),
            Lexed::EscapedWord(_) | Lexed::PrivateName(_) => TokenKind::Name,
            Lexed::Number | Lexed::BigInt => TokenKind::Number,
            _ if self.text[span.start as usize..].starts_with(['"', '\'']) => TokenKind::String,
            Lexed::Invalid => TokenKind::Invalid,
            _ => TokenKind::Punctuation,
        };
        (kind, span.end)
    }

    fn template_piece(&mut self, from: u32) -> u32 {
        let Ok(piece) = self.lexer.template_piece(from, true) else {
            return self.text.len() as u32;
        };
        self.previous = if piece.is_last { Lexed::Backtick } else { Lexed::LeftBrace };
        self.braces.extend((!piece.is_last).then_some(true));
        piece.end
    }
}

fn kind_of_word(word: Atom) -> TokenKind {
    match word {
        Atom::TRUE | Atom::FALSE | Atom::NULL | Atom::UNDEFINED => TokenKind::Constant,
        Atom::LET | Atom::STATIC | Atom::YIELD | Atom::AWAIT | Atom::ASYNC | Atom::OF => {
            TokenKind::Keyword
        }
        _ if word <= Atom::WITH => TokenKind::Keyword,
        _ => TokenKind::Name,
    }
}

fn ends_operand(token: Lexed) -> bool {
    use Lexed::*;
    match token {
        Word(word) => word == Atom::THIS || kind_of_word(word) != TokenKind::Keyword,
        EscapedWord(_) | PrivateName(_) | String(_) | Number | BigInt | Backtick => true,
        other => matches!(other, RightParen | RightBracket | Update(_)),
    }
}
