//! The types that stand in expressions: `as`, `satisfies`, `!`, assertions and type arguments.

use super::super::NO_JSX;
use super::Parser;
use crate::syntax::Atom;
use crate::syntax::js::ast::BinaryOperator::{Add, Less, Subtract};
use crate::syntax::js::ast::{Expr, ExprKind, Grouping};
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Parsed, fail};

impl<'a> Parser<'a, '_> {
    /// Skips `as T` or `satisfies T`, and says if it was there.
    pub fn type_operator(&mut self) -> Parsed<bool> {
        let is_there = !self.current.follows_newline
            && (self.eat_word(Atom::AS) || self.eat_keyword("satisfies"));
        if is_there {
            self.skip_type()?;
        }
        Ok(is_there)
    }

    /// Skips `!` or type arguments after an operand, and says if either was there.
    pub fn type_suffix(&mut self) -> bool {
        if self.at_type_arguments() {
            return self.attempt(|parser| {
                parser.type_arguments()?;
                Ok(parser.may_follow_type_arguments())
            });
        }
        !self.current.follows_newline && self.eat(Token::Bang)
    }

    /// Otherwise `a < b > c` is two comparisons.
    fn may_follow_type_arguments(&self) -> bool {
        if matches!(self.byte_at(self.previous_end), b'>' | b'=') {
            return false;
        }
        match self.current.token {
            Token::LeftParen | Token::Backtick => true,
            Token::Binary(Add | Subtract | Less) => false,
            _ if self.at_byte(b'>') => false,
            _ if self.current.follows_newline => true,
            Token::Word(Atom::IN | Atom::INSTANCEOF | Atom::AS) => true,
            Token::LeftBrace | Token::Bang | Token::Tilde | Token::Update(_) => false,
            token => !token.starts_property_key() || self.at_keyword("satisfies"),
        }
    }

    /// What starts with `<`: a generic arrow function, or a type assertion. In `<T>(x)`, only what
    /// comes after the parentheses can tell.
    #[inline(never)]
    pub fn angle_bracketed(&mut self) -> Parsed<Expr<'a>> {
        if !self.is_typescript {
            let next = self.peek();
            let is_tag = next.span.start == self.current.span.end
                && (next.token.word().is_some() || self.byte_at(next.span.start) == b'>');
            return if is_tag {
                fail(self.current.span, NO_JSX)
            } else {
                self.expected("an expression")
            };
        }
        let start = self.start();
        self.typescript.last_assertion = Some(start);
        let may_be_assertion = self.at_lone_type_name();
        if !self.skip_generic_head(start) {
            self.advance();
            self.skip_type()?;
            self.close_angle()?;
        } else if !may_be_assertion {
            let head = self.primary()?;
            return match head.kind {
                ExprKind::Hole => Ok(head),
                _ => self.expected("`=>` after these parameters"),
            };
        }
        Ok(Expr { grouping: Grouping::Parenthesized, ..*self.unary_operand()? })
    }

    /// Whether this is `<T>`.
    fn at_lone_type_name(&mut self) -> bool {
        let after = self.peek_second().span.start;
        self.byte_at(after) == b'>'
    }

    /// Skips type parameters if a `(` follows, which may then be an arrow that began at `start`.
    pub fn skip_generic_head(&mut self, start: u32) -> bool {
        let fits = self.attempt(|parser| {
            parser.type_parameters()?;
            Ok(parser.at(Token::LeftParen))
        });
        self.typescript.generic_head = fits.then(|| (start, self.start()));
        fits
    }

    /// Where an arrow would start whose parameters open here.
    pub fn arrow_start(&self) -> u32 {
        let head = self.typescript.generic_head.filter(|&(_, paren)| paren == self.start());
        head.map_or(self.start(), |(start, _)| start)
    }
}
