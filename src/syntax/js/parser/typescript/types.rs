//! Skips types.

use super::Parser;
use crate::budget;
use crate::syntax::Atom;
use crate::syntax::js::Parsed;
use crate::syntax::js::ast::BinaryOperator::{BitAnd, BitOr, Less, ShiftLeft, Subtract};
use crate::syntax::js::lexer::Token;

/// Whether `extends` starts a conditional type here. Directly after another `extends` it does not.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Conditional {
    Allowed,
    Ends,
}

impl Parser<'_, '_> {
    /// Skips `: Type`, if this is TypeScript and that is there.
    #[inline(always)]
    pub fn annotation(&mut self) -> Parsed<()> {
        if self.is_typescript && self.eat(Token::Colon) { self.skip_type() } else { Ok(()) }
    }

    /// The same after parameters, where a predicate such as `x is T` may stand.
    #[inline(always)]
    pub fn return_annotation(&mut self) -> Parsed<()> {
        if self.is_typescript && self.eat(Token::Colon) { self.return_type() } else { Ok(()) }
    }

    pub(super) fn skip_type(&mut self) -> Parsed<()> {
        budget::briefly(|| self.type_within(Conditional::Allowed))
    }

    pub(super) fn return_type(&mut self) -> Parsed<()> {
        let is_word = self.current.token.word().is_some();
        let next = if is_word { self.peek() } else { return self.skip_type() };
        let is_subject = next.token.may_be_identifier() || next.token == Token::Word(Atom::THIS);
        if self.spelling(next) == b"is" && !next.follows_newline {
            self.advance();
            self.advance();
        } else if self.at_keyword("asserts") && is_subject && !next.follows_newline {
            self.advance();
            self.advance();
            if self.current.follows_newline || !self.eat_keyword("is") {
                return Ok(());
            }
        }
        self.skip_type()
    }

    fn type_within(&mut self, conditional: Conditional) -> Parsed<()> {
        self.nested(|parser| {
            loop {
                if parser.at_function_type() {
                    return parser.function_type();
                }
                let has_condition = parser.union_type(conditional)?;
                if !has_condition {
                    let may_extend =
                        conditional == Conditional::Allowed && !parser.current.follows_newline;
                    if !(may_extend && parser.eat_word(Atom::EXTENDS)) {
                        return Ok(());
                    }
                    parser.type_within(Conditional::Ends)?;
                }
                parser.expect(Token::Question, "`?`")?;
                parser.type_within(Conditional::Allowed)?;
                parser.expect(Token::Colon, "`:`")?;
            }
        })
    }

    /// Also intersections. Says if it ended as `infer T extends U` before a `?`, which is a condition.
    fn union_type(&mut self, conditional: Conditional) -> Parsed<bool> {
        self.eat(Token::Binary(BitOr));
        self.eat(Token::Binary(BitAnd));
        loop {
            while matches!(self.spelling(self.current), b"keyof" | b"unique" | b"readonly") {
                self.advance();
            }
            if self.eat_keyword("infer") {
                self.word("a name")?;
                if self.eat_word(Atom::EXTENDS) {
                    self.type_within(Conditional::Ends)?;
                    if conditional == Conditional::Allowed && self.at(Token::Question) {
                        return Ok(true);
                    }
                }
            } else {
                self.postfix_type()?;
            }
            if self.eat(Token::Binary(BitOr)) {
                self.eat(Token::Binary(BitAnd));
            } else if !self.eat(Token::Binary(BitAnd)) {
                return Ok(false);
            }
        }
    }

    fn postfix_type(&mut self) -> Parsed<()> {
        self.primary_type()?;
        while !self.current.follows_newline && self.eat(Token::LeftBracket) {
            if !self.at(Token::RightBracket) {
                self.skip_type()?;
            }
            self.expect(Token::RightBracket, "`]`")?;
        }
        Ok(())
    }

    fn primary_type(&mut self) -> Parsed<()> {
        let token = self.current.token;
        match token {
            Token::String(_) | Token::Number | Token::BigInt => {}
            Token::Word(Atom::VOID | Atom::NULL | Atom::THIS | Atom::TRUE | Atom::FALSE) => {}
            // As in `as const`.
            Token::Word(Atom::CONST) => {}
            Token::Binary(Subtract) => {
                self.advance();
                if !matches!(self.current.token, Token::Number | Token::BigInt) {
                    return self.expected("a number");
                }
            }
            Token::LeftParen => {
                self.advance();
                self.skip_type()?;
                return self.expect(Token::RightParen, "`)`");
            }
            Token::Backtick => return self.template_type(),
            Token::LeftBrace => return self.object_type(),
            Token::LeftBracket => {
                self.advance();
                return self.skip_list(Token::RightBracket, Self::tuple_element);
            }
            Token::Word(Atom::TYPEOF | Atom::IMPORT) => {
                self.eat_word(Atom::TYPEOF);
                return self.type_reference();
            }
            _ if self.at_primitive_type() => {}
            _ if token.may_be_identifier() => return self.type_reference(),
            _ => return self.expected("a type"),
        }
        self.advance();
        Ok(())
    }

    /// These take no arguments, so a `<` after one is an operator.
    fn at_primitive_type(&mut self) -> bool {
        let is_keyword = matches!(
            self.spelling(self.current),
            b"any"
                | b"unknown"
                | b"never"
                | b"undefined"
                | b"object"
                | b"symbol"
                | b"string"
                | b"number"
                | b"bigint"
                | b"boolean"
        );
        is_keyword && self.peek().token != Token::Dot
    }

    /// `a.b<T>`, or `import("m").b<T>`.
    pub(super) fn type_reference(&mut self) -> Parsed<()> {
        if self.eat_word(Atom::IMPORT) {
            self.expect(Token::LeftParen, "`(`")?;
            self.skip_list(Token::RightParen, Self::skip_type)?;
        } else {
            self.word("a name")?;
        }
        while self.eat(Token::Dot) {
            match self.current.token {
                Token::PrivateName(_) => _ = self.advance(),
                _ => _ = self.word("a name")?,
            }
        }
        if self.at_type_arguments() && !self.current.follows_newline {
            self.type_arguments()?;
        }
        Ok(())
    }

    fn template_type(&mut self) -> Parsed<()> {
        loop {
            let piece = self.lexer.template_piece(self.current.span.end, false)?;
            self.jump_to(piece.end);
            if piece.is_last {
                return Ok(());
            }
            self.skip_type()?;
            if !self.at(Token::RightBrace) {
                return self.expected("`}` to close `${`");
            }
        }
    }

    fn tuple_element(&mut self) -> Parsed<()> {
        self.eat(Token::Ellipsis);
        let is_named = self.current.token.word().is_some()
            && match self.peek().token {
                Token::Question => self.peek_second().token == Token::Colon,
                next => next == Token::Colon,
            };
        if is_named {
            self.advance();
            self.eat(Token::Question);
            self.advance();
        }
        self.skip_type()?;
        self.eat(Token::Question);
        Ok(())
    }

    /// Skips items and the commas after them, up to and including `close`.
    pub(super) fn skip_list(
        &mut self,
        close: Token,
        item: fn(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        while !self.eat(close) {
            item(self)?;
            self.separator(close)?;
        }
        Ok(())
    }

    /// The second form opens `<<T>() => T>`.
    pub fn at_type_arguments(&self) -> bool {
        matches!(self.current.token, Token::Binary(Less | ShiftLeft))
    }

    pub fn type_arguments(&mut self) -> Parsed<()> {
        let start = self.start();
        if !self.typescript.is_speculating {
            return self.type_argument_list();
        }
        match self.typescript.type_argument_ends.get(&start) {
            Some(&Some(end)) => self.jump_to(end),
            Some(None) => return self.expected("type arguments"),
            None => {
                let outcome = self.type_argument_list();
                let end = outcome.is_ok().then_some(self.previous_end);
                self.typescript.type_argument_ends.insert(start, end);
                outcome?;
            }
        }
        Ok(())
    }

    fn type_argument_list(&mut self) -> Parsed<()> {
        self.jump_to(self.start() + 1);
        self.skip_type()?;
        while self.eat(Token::Comma) {
            self.skip_type()?;
        }
        self.close_angle()
    }

    /// Consumes one `>`, which may be the start of a longer token.
    pub(super) fn close_angle(&mut self) -> Parsed<()> {
        if !self.at_byte(b'>') {
            return self.expected("`>`");
        }
        self.jump_to(self.start() + 1);
        Ok(())
    }

    /// Skips `<T extends U = V, ...>`, if this is TypeScript and that is there.
    #[inline(always)]
    pub fn type_parameters(&mut self) -> Parsed<()> {
        if self.at_type_parameters() { self.type_parameter_list() } else { Ok(()) }
    }

    #[inline(always)]
    pub fn at_type_parameters(&self) -> bool {
        self.is_typescript && self.at(Token::Binary(Less))
    }

    fn type_parameter_list(&mut self) -> Parsed<()> {
        self.advance();
        loop {
            while matches!(self.spelling(self.current), b"const" | b"in" | b"out")
                && self.peek().token.word().is_some_and(|next| next != Atom::EXTENDS)
            {
                self.advance();
            }
            self.type_name()?;
            if self.eat_word(Atom::EXTENDS) {
                self.skip_type()?;
            }
            if self.eat(Token::Equals) {
                self.skip_type()?;
            }
            if !self.eat(Token::Comma) || self.at_byte(b'>') {
                return self.close_angle();
            }
        }
    }

    /// Consumes a name that is being declared, and is no variable.
    pub(super) fn type_name(&mut self) -> Parsed<Atom> {
        if !self.current.token.may_be_identifier() {
            return self.expected("a name");
        }
        self.word("a name").map(|(name, _)| name)
    }
}
