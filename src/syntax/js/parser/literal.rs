//! Strings, numbers, templates and regular expressions.

use super::expression::In;
use super::{List, Parser};
use crate::regexp;
use crate::syntax::Atom;
use crate::syntax::js::ast::{ExprKind, Template};
use crate::syntax::js::lexer::{Lexeme, Token, split_radix};
use crate::syntax::js::{Parsed, fail};

impl<'a> Parser<'a, '_> {
    pub(super) fn string(&mut self, what: &str) -> Parsed<Atom> {
        let Token::String(value) = self.current.token else { return self.expected(what) };
        self.check_legacy_octal(&self.current)?;
        self.advance();
        Ok(value)
    }

    pub(super) fn number(&mut self) -> Parsed<f64> {
        let value = self.current.number;
        self.check_legacy_octal(&self.current)?;
        self.advance();
        Ok(value)
    }

    /// The lexer leaves this to the parser: it runs a token ahead of a change of strictness.
    #[inline]
    pub(super) fn check_legacy_octal(&self, literal: &Lexeme) -> Parsed<()> {
        if !literal.is_legacy_octal || !self.context.is_strict {
            return Ok(());
        }
        let message = match literal.token {
            Token::Number => {
                "a number cannot have a leading zero in strict mode; use `0o` for octal"
            }
            _ => "strict mode has no escapes such as `\\1` or `\\8`; use `\\x` or `\\u`",
        };
        fail(literal.span, message)
    }

    /// The digits and the radix.
    pub(super) fn big_integer(&mut self) -> (&'a str, u32) {
        let span = self.advance();
        let literal = &self.lexer.source.bytes()[span.start as usize..span.end as usize - 1];
        let (radix, digits) = split_radix(literal);
        (self.arena.alloc_str(&String::from_utf8_lossy(digits).replace('_', "")), radix)
    }

    pub(super) fn template(&mut self, is_tagged: bool) -> Parsed<&'a Template<'a>> {
        let (mut pieces, mut substitutions) = (List::new(), List::new());
        loop {
            let scanned = self.lexer.template_piece(self.current.span.end, is_tagged)?;
            pieces.push(scanned.piece);
            self.resume_at(scanned.end);
            if scanned.is_last {
                let (pieces, substitutions) = (self.slice(&pieces), self.slice(&substitutions));
                return Ok(self.alloc(Template { pieces, substitutions }));
            }
            substitutions.push(*self.expression(In::Allowed)?);
            if !self.at(Token::RightBrace) {
                return self.expected("`}` to close `${`");
            }
        }
    }

    pub(super) fn regular_expression(&mut self) -> Parsed<ExprKind<'a>> {
        let start = self.start();
        let (pattern, flags, end) = self.lexer.regular_expression(start)?;
        self.resume_at(end);
        let atoms = &self.lexer.atoms;
        if let Err(error) = regexp::validate(atoms.get(pattern), atoms.get(flags)) {
            return fail(self.span_from(start), format!("invalid regular expression: {error}"));
        }
        Ok(ExprKind::RegExp { pattern, flags })
    }
}
