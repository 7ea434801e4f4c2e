//! Patterns in declarations and parameter lists.

use super::cover::REST_IS_LAST;
use super::expression::In;
use super::{List, Parser};
use crate::syntax::js::ast::{
    ArrayPattern, Element, Identifier, ObjectPattern, Pattern, PatternProperty,
};
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Parsed, fail};

impl<'a> Parser<'a, '_> {
    pub(super) fn binding_pattern(&mut self) -> Parsed<Pattern<'a>> {
        match self.current.token {
            Token::LeftBracket => self.nested(Self::array_pattern),
            Token::LeftBrace => self.nested(Self::object_pattern),
            _ => self.binding_identifier().map(Pattern::Identifier),
        }
    }

    pub(super) fn binding_element(&mut self) -> Parsed<Element<'a>> {
        Ok(Element { target: self.binding_pattern()?, default: self.initializer(In::Allowed)? })
    }

    /// Parses items and then any rest element, up to and including `close`.
    pub(super) fn list_with_rest<T: Copy>(
        &mut self,
        close: Token,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<(&'a [T], Option<Pattern<'a>>)> {
        let (mut items, mut rest) = (List::new(), None);
        while !self.eat(close) {
            if self.eat(Token::Ellipsis) {
                rest = Some(self.binding_pattern()?);
                if close == Token::RightParen {
                    self.annotation()?;
                }
                if matches!(self.current.token, Token::Comma | Token::Equals) {
                    return fail(self.current.span, REST_IS_LAST);
                }
            } else {
                items.push(item(self)?);
            }
            self.separator(close)?;
        }
        Ok((self.slice(&items), rest))
    }

    fn array_pattern(&mut self) -> Parsed<Pattern<'a>> {
        let start = self.advance().start;
        let (elements, rest) = self.list_with_rest(Token::RightBracket, |parser| {
            (!parser.at(Token::Comma)).then(|| parser.binding_element()).transpose()
        })?;
        Ok(Pattern::Array(self.alloc(ArrayPattern { elements, rest, span: self.span_from(start) })))
    }

    fn object_pattern(&mut self) -> Parsed<Pattern<'a>> {
        let start = self.advance().start;
        let (properties, rest) = self.list_with_rest(Token::RightBrace, Self::pattern_property)?;
        if let Some(pattern @ (Pattern::Array(_) | Pattern::Object(_))) = rest {
            return fail(pattern.span(), "the rest of an object cannot be destructured");
        }
        let span = self.span_from(start);
        Ok(Pattern::Object(self.alloc(ObjectPattern { properties, rest, span })))
    }

    fn pattern_property(&mut self) -> Parsed<PatternProperty<'a>> {
        let first = self.current;
        let key = self.property_key()?;
        if self.eat(Token::Colon) {
            return Ok(PatternProperty { key, value: self.binding_element()? });
        }
        let Some(name) = first.token.word() else { return self.expected("`:`") };
        let target = Pattern::Identifier(self.binding(name, first.span)?);
        Ok(PatternProperty {
            key,
            value: Element { target, default: self.initializer(In::Allowed)? },
        })
    }

    /// Runs `check` on each name that `pattern` declares, up to the first error.
    pub(super) fn each_binding(
        &mut self,
        pattern: &Pattern<'a>,
        mut check: impl FnMut(&mut Self, Identifier) -> Parsed<()>,
    ) -> Parsed<()> {
        let mut result = Ok(());
        pattern.for_each_leaf(&mut |leaf| {
            if result.is_ok() {
                result = match leaf {
                    Pattern::Identifier(name) => check(self, name),
                    // The parameters of an arrow were converted as assignment targets.
                    _ => {
                        fail(leaf.span(), "a parameter must be a plain name or a pattern of names")
                    }
                };
            }
        });
        result
    }
}
