//! Skips the types of functions, and the members of interfaces and object types.

use super::Parser;
use crate::syntax::Atom;
use crate::syntax::js::Parsed;
use crate::syntax::js::ast::BinaryOperator::{Add, Less, Subtract};
use crate::syntax::js::lexer::Token;

impl Parser<'_, '_> {
    pub(super) fn at_function_type(&mut self) -> bool {
        match self.current.token {
            Token::Binary(Less) | Token::Word(Atom::NEW) => true,
            Token::LeftParen => self.looks_like(Self::opens_parameters),
            _ => self.at_keyword("abstract") && self.peek().token == Token::Word(Atom::NEW),
        }
    }

    /// Tells parameters from a type in parentheses, by what follows the first name or pattern.
    fn opens_parameters(&mut self) -> Parsed<bool> {
        self.advance();
        if matches!(self.current.token, Token::RightParen | Token::Ellipsis) {
            return Ok(true);
        }
        self.skip_pattern()?;
        Ok(matches!(self.current.token, Token::Colon | Token::Comma | Token::Question)
            || self.eat(Token::RightParen) && self.at(Token::Arrow))
    }

    pub(super) fn function_type(&mut self) -> Parsed<()> {
        self.eat_keyword("abstract");
        self.eat_word(Atom::NEW);
        self.skip_parameters()?;
        self.expect(Token::Arrow, "`=>`")?;
        self.return_type()
    }

    /// From the type parameters to the return type.
    pub fn skip_signature(&mut self) -> Parsed<()> {
        self.skip_parameters()?;
        self.return_annotation()
    }

    fn skip_parameters(&mut self) -> Parsed<()> {
        self.type_parameters()?;
        self.expect(Token::LeftParen, "`(` to open the parameters")?;
        self.skip_list(Token::RightParen, |parser| {
            parser.parameter_modifiers();
            parser.eat(Token::Ellipsis);
            parser.skip_pattern()?;
            parser.eat(Token::Question);
            parser.annotation()
        })
    }

    /// A pattern that binds nothing, and so has no defaults.
    fn skip_pattern(&mut self) -> Parsed<()> {
        self.nested(|parser| {
            if parser.eat(Token::LeftBracket) {
                parser.skip_list(Token::RightBracket, |parser| {
                    parser.eat(Token::Ellipsis);
                    if parser.at(Token::Comma) { Ok(()) } else { parser.skip_pattern() }
                })
            } else if parser.eat(Token::LeftBrace) {
                parser.skip_list(Token::RightBrace, |parser| {
                    parser.eat(Token::Ellipsis);
                    parser.skip_key()?;
                    if parser.eat(Token::Colon) { parser.skip_pattern() } else { Ok(()) }
                })
            } else if parser.eat_word(Atom::THIS) {
                Ok(())
            } else {
                parser.type_name().map(drop)
            }
        })
    }

    /// In a type, a computed key is a literal or a path of names.
    fn skip_key(&mut self) -> Parsed<()> {
        if !self.eat(Token::LeftBracket) {
            return self.skip_plain_key();
        }
        if self.at(Token::Backtick) || self.at(Token::Binary(Subtract)) {
            self.skip_type()?;
        } else {
            self.skip_plain_key()?;
        }
        while self.eat(Token::Dot) {
            self.word("a property name")?;
        }
        self.expect(Token::RightBracket, "`]`")
    }

    fn skip_plain_key(&mut self) -> Parsed<()> {
        if self.at(Token::LeftBracket) || !self.current.token.starts_property_key() {
            return self.expected("a property name");
        }
        self.advance();
        Ok(())
    }

    pub(super) fn object_type(&mut self) -> Parsed<()> {
        self.expect(Token::LeftBrace, "`{`")?;
        while !self.eat(Token::RightBrace) {
            self.type_member()?;
            if !self.eat(Token::Comma) {
                self.semicolon()?;
            }
        }
        Ok(())
    }

    fn type_member(&mut self) -> Parsed<()> {
        self.eat_sign();
        if matches!(self.spelling(self.current), b"readonly" | b"get" | b"set")
            && self.peek().token.starts_property_key()
        {
            self.advance();
        }
        if self.at_index_signature() {
            return self.index_signature();
        }
        if self.at(Token::LeftBracket) && self.peek_second().token == Token::Word(Atom::IN) {
            return self.mapped_member();
        }
        if !self.at_signature() {
            self.skip_key()?;
            self.eat(Token::Question);
        }
        if self.at_signature() { self.skip_signature() } else { self.annotation() }
    }

    fn at_signature(&self) -> bool {
        matches!(self.current.token, Token::LeftParen | Token::Binary(Less))
    }

    fn eat_sign(&mut self) -> bool {
        self.eat(Token::Binary(Add)) || self.eat(Token::Binary(Subtract))
    }

    pub fn at_index_signature(&mut self) -> bool {
        self.at(Token::LeftBracket)
            && self.peek().token.may_be_identifier()
            && self.peek_second().token == Token::Colon
    }

    /// `[key: K]: V`
    pub fn index_signature(&mut self) -> Parsed<()> {
        self.advance();
        self.advance();
        self.annotation()?;
        self.eat(Token::Comma);
        self.expect(Token::RightBracket, "`]`")?;
        self.annotation()
    }

    /// `[K in T as N]-?: V`
    fn mapped_member(&mut self) -> Parsed<()> {
        self.advance();
        self.type_name()?;
        self.advance();
        self.skip_type()?;
        if self.eat_word(Atom::AS) {
            self.skip_type()?;
        }
        self.expect(Token::RightBracket, "`]`")?;
        if self.eat_sign() && !self.at(Token::Question) {
            return self.expected("`?`");
        }
        self.eat(Token::Question);
        self.annotation()
    }
}
