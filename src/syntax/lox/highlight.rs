//! The tokens of any text, read as Lox.

use super::scanner::{Kind, Scanner};
use crate::syntax::highlight::{Token, TokenKind, push_comments};

pub fn highlight(text: &str) -> Vec<Token> {
    let (mut scanner, mut tokens, mut end) = (Scanner::new(text.as_bytes()), Vec::new(), 0);
    loop {
        let token = scanner.token();
        let range = token.span.start as usize..token.span.end as usize;
        push_comments(&mut tokens, text, end..range.start);
        end = range.end;
        let kind = match token.kind {
            Kind::End => return tokens,
            Kind::Fixed("true" | "false" | "nil") => TokenKind::Constant,
            Kind::Fixed(word) if word.starts_with(char::is_alphabetic) => TokenKind::Keyword,
            Kind::Fixed(_) => TokenKind::Punctuation,
            Kind::Identifier => TokenKind::Name,
            Kind::Number => TokenKind::Number,
            _ if text[range.start..].starts_with('"') => TokenKind::String,
            _ => TokenKind::Invalid,
        };
        tokens.push(Token { kind, range });
    }
}
