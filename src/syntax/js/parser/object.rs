//! Array and object literals, and the keys and methods that classes share with them.

use super::Parser;
use super::expression::In;
use super::function::Header;
use crate::syntax::Atom;
use crate::syntax::js::ast::{
    Expr, ExprKind, FunctionKind, Grouping, Pattern, Property, PropertyKey,
};
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Parsed, fail};
use num_bigint::BigUint;

/// Changing the radix of a BigInt key takes more than linear time.
const MAX_KEY_DIGITS: usize = 10_000;

impl<'a> Parser<'a, '_> {
    pub(super) fn array_literal(&mut self) -> Parsed<ExprKind<'a>> {
        self.advance();
        let elements = self.list(Token::RightBracket, |parser| match parser.current.token {
            Token::Comma => Ok(Expr {
                kind: ExprKind::Hole,
                span: parser.current.span,
                grouping: Grouping::Bare,
            }),
            _ => parser.spread_or_item(),
        })?;
        Ok(ExprKind::Array(elements))
    }

    pub(super) fn object_literal(&mut self) -> Parsed<ExprKind<'a>> {
        self.advance();
        let mut has_prototype = false;
        let properties = self.list(Token::RightBrace, |parser| {
            let span = parser.current.span;
            let property = parser.property()?;
            if matches!(property, Property::Prototype(_))
                && std::mem::replace(&mut has_prototype, true)
            {
                parser
                    .allow_only_in_pattern(span, "an object literal can set `__proto__` only once");
            }
            Ok(property)
        })?;
        Ok(ExprKind::Object(properties))
    }

    fn property(&mut self) -> Parsed<Property<'a>> {
        if self.at(Token::Ellipsis) {
            return Ok(Property::Spread(self.spread_operand()?));
        }
        let header = self.method_modifiers();
        let first = self.current;
        let key = self.property_key()?;
        if self.at_method(header) {
            return Ok(Property::Method { key, function: self.function_rest(header)? });
        }
        if self.eat(Token::Colon) {
            let value = self.assignment_or_pattern(In::Allowed)?;
            return Ok(match key {
                PropertyKey::Name(Atom::PROTO) => Property::Prototype(self.alloc(value)),
                _ => Property::Value { key, value: self.alloc(value) },
            });
        }
        let Some(name) = first.token.word() else { return self.expected("`:`") };
        let identifier = self.reference(name, first.span)?;
        let equals = self.current.span;
        let kind = match self.initializer(In::Allowed)? {
            Some(value) => {
                self.check_writable(identifier)?;
                self.allow_only_in_pattern(equals, "a property takes its value after `:`, not `=`");
                ExprKind::Assign { target: self.alloc(Pattern::Identifier(identifier)), value }
            }
            None => ExprKind::Identifier(identifier),
        };
        Ok(Property::Value { key, value: self.alloc(self.expr_from(first.span.start, kind)) })
    }

    /// Consumes any `get`, `set`, `async` or `*` that is not itself the key.
    pub(super) fn method_modifiers(&mut self) -> Header {
        let mut header = Header::new(self.start(), FunctionKind::Method);
        let token = self.current.token;
        match token {
            Token::Word(word @ (Atom::GET | Atom::SET))
                if self.peek().token.starts_property_key() =>
            {
                self.advance();
                header.kind =
                    if word == Atom::GET { FunctionKind::Getter } else { FunctionKind::Setter };
                return header;
            }
            Token::Word(Atom::ASYNC) => {
                let next = self.peek();
                header.is_async = !next.follows_newline
                    && (next.token.starts_property_key() || next.token == Token::STAR)
                    && self.eat_word(Atom::ASYNC);
            }
            _ => {}
        }
        header.is_generator = self.eat(Token::STAR);
        header
    }

    /// Whether the key just parsed, after the modifiers in `header`, is that of a method.
    pub(super) fn at_method(&self, header: Header) -> bool {
        self.at_parameters()
            || header.kind != FunctionKind::Method
            || header.is_async
            || header.is_generator
    }

    /// Any key but a private one.
    pub(super) fn property_key(&mut self) -> Parsed<PropertyKey<'a>> {
        let name = match self.current.token {
            Token::LeftBracket => {
                self.advance();
                let key = self.assignment(In::Allowed)?;
                self.expect(Token::RightBracket, "`]`")?;
                return Ok(PropertyKey::Computed(key));
            }
            Token::String(_) => self.string("a string")?,
            Token::Number => {
                let number = self.number()?;
                self.lexer.atoms.intern_str(ryu_js::Buffer::new().format(number))
            }
            Token::BigInt => self.big_integer_key()?,
            _ => self.word("a property name")?.0,
        };
        Ok(PropertyKey::Name(name))
    }

    fn big_integer_key(&mut self) -> Parsed<Atom> {
        let span = self.current.span;
        let (digits, radix) = self.big_integer();
        if digits.len() <= MAX_KEY_DIGITS
            && let Some(value) = BigUint::parse_bytes(digits.as_bytes(), radix)
        {
            return Ok(self.lexer.atoms.intern_str(&value.to_string()));
        }
        fail(span, format!("a BigInt key can have at most {MAX_KEY_DIGITS} digits"))
    }
}
