//! Operands: names, literals, parentheses, and the heads of arrows that look like them.

use super::{List, Parser};
use crate::syntax::js::ast::{BinaryOperator, Expr, ExprKind, Grouping};
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Parsed, fail};
use crate::syntax::{Atom, Span};

impl<'a> Parser<'a, '_> {
    #[inline]
    pub(super) fn primary(&mut self) -> Parsed<Expr<'a>> {
        let start = self.start();
        let kind = match self.current.token {
            token if token.may_be_identifier() => return self.identifier_expression(start, false),
            Token::LeftParen => return self.parenthesized(),
            Token::Word(Atom::THIS) => {
                self.advance();
                ExprKind::This(self.new_id())
            }
            Token::Word(word @ (Atom::NULL | Atom::TRUE | Atom::FALSE)) => {
                self.advance();
                if word == Atom::NULL { ExprKind::Null } else { ExprKind::Bool(word == Atom::TRUE) }
            }
            Token::Word(Atom::FUNCTION) => ExprKind::Function(self.function_expression()?),
            Token::Word(Atom::CLASS) => ExprKind::Class(self.class()?),
            Token::String(_) => ExprKind::String(self.string("a string")?),
            Token::Number => ExprKind::Number(self.number()?),
            Token::BigInt => {
                let (digits, radix) = self.big_integer();
                ExprKind::BigInt { digits, radix }
            }
            Token::Backtick => ExprKind::Template(self.template(false)?),
            Token::Binary(BinaryOperator::Divide)
            | Token::CompoundAssign(BinaryOperator::Divide) => self.regular_expression()?,
            Token::LeftBracket => self.array_literal()?,
            Token::LeftBrace => self.object_literal()?,
            _ => return self.expected("an expression"),
        };
        Ok(self.expr_from(start, kind))
    }

    /// A variable, or the lone parameter of an arrow that begins at `start`.
    #[inline]
    fn identifier_expression(&mut self, start: u32, is_async: bool) -> Parsed<Expr<'a>> {
        let (name, span) = self.word("a name")?;
        let identifier = self.reference(name, span)?;
        let expr = self.expr_from(span.start, ExprKind::Identifier(identifier));
        if self.at(Token::Arrow) {
            return self.arrow_head(start, &[expr], is_async);
        }
        if name <= Atom::AWAIT {
            self.check_not_meant_as_operator(name, span)?;
        }
        Ok(expr)
    }

    /// Explains `await x` and `yield x` where those words are plain names.
    #[cold]
    fn check_not_meant_as_operator(&self, name: Atom, span: Span) -> Parsed<()> {
        let is_operand = match self.current.token {
            Token::Word(word) => !matches!(word, Atom::IN | Atom::INSTANCEOF | Atom::OF),
            token => matches!(token, Token::Number | Token::BigInt | Token::String(_)),
        };
        match name {
            _ if !is_operand || self.current.follows_newline => Ok(()),
            Atom::AWAIT => fail(
                span,
                "`await` can be used only in an async function or at the top of a module",
            ),
            Atom::YIELD => fail(span, "`yield` can be used only in a generator"),
            _ => Ok(()),
        }
    }

    fn parenthesized(&mut self) -> Parsed<Expr<'a>> {
        let start = if self.is_typescript { self.arrow_start() } else { self.start() };
        self.definite(|parser| {
            let (items, trailing_comma) = parser.arguments_or_parameters(start, false)?;
            if parser.at(Token::Arrow) {
                return parser.arrow_head(start, &items, false);
            }
            let is_rest = |item: &Expr<'_>| matches!(item.kind, ExprKind::Spread(_));
            if items.is_empty() || trailing_comma || items.iter().any(is_rest) {
                return parser.expected("`=>` after these parameters");
            }
            let inner = match items[..] {
                [only] => only,
                _ => parser.expr_from(start, ExprKind::Sequence(parser.slice(&items))),
            };
            Ok(Expr { grouping: Grouping::Parenthesized, ..inner })
        })
    }

    /// Parses a list in parentheses, and tells whether a comma ends it. If it is the parameters of
    /// an arrow that begins at `start`, their types are skipped up to the `=>`.
    #[inline(always)]
    fn arguments_or_parameters(
        &mut self,
        start: u32,
        is_async: bool,
    ) -> Parsed<(List<Expr<'a>>, bool)> {
        let mode = if self.is_typescript { self.mode_at(start) } else { None };
        self.advance();
        let (mut items, mut trailing_comma, mut has_types) = (List::new(), false, false);
        while !self.eat(Token::RightParen) {
            let mut item = self.spread_or_item()?;
            has_types |= self.is_typescript && self.annotate_item(&mut item)?;
            items.push(item);
            trailing_comma = self.at(Token::Comma);
            self.separator(Token::RightParen)?;
        }
        if let Some(mode) = mode.filter(|_| self.at(Token::Colon)) {
            self.arrow_return_type(mode, has_types || items.is_empty() && !is_async, is_async)?;
        }
        if has_types && !self.at(Token::Arrow) {
            return self.expected("`=>` after these parameters");
        }
        Ok((items, trailing_comma))
    }

    /// What begins with `async`: a function, the head of an arrow, a call, or just that variable.
    pub(super) fn async_expression(&mut self, may_call: bool) -> Parsed<Expr<'a>> {
        let span = self.current.span;
        let next = self.peek();
        match next.token {
            _ if next.follows_newline => self.primary(),
            Token::Word(Atom::FUNCTION) => {
                let function = self.function_expression()?;
                Ok(self.expr_from(span.start, ExprKind::Function(function)))
            }
            Token::LeftParen | Token::Binary(BinaryOperator::Less) if may_call => {
                self.definite(|parser| {
                    let callee = parser.primary()?;
                    if !(parser.at(Token::LeftParen) || parser.skip_generic_head(span.start)) {
                        return Ok(callee);
                    }
                    let (items, _) = parser.arguments_or_parameters(span.start, true)?;
                    if parser.at(Token::Arrow) {
                        return parser.arrow_head(span.start, &items, true);
                    }
                    let (callee, arguments) = (parser.alloc(callee), parser.slice(&items));
                    Ok(parser.expr_from(
                        span.start,
                        ExprKind::Call { callee, arguments, is_optional: false },
                    ))
                })
            }
            token if token.may_be_identifier() && self.peek_second().token == Token::Arrow => {
                self.advance();
                self.identifier_expression(span.start, true)
            }
            _ => self.primary(),
        }
    }
}
