//! Member accesses, calls, `new`, `super` and `import` in expressions.

use super::Parser;
use super::expression::In;
use crate::syntax::Atom;
use crate::syntax::js::ast::{Expr, ExprKind};
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Parsed, fail};

/// Whether a chain takes calls. The one after `new` leaves its arguments to `new`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Calls {
    Allowed,
    End,
}

impl<'a> Parser<'a, '_> {
    #[inline(always)]
    pub(super) fn left_hand_side(&mut self) -> Parsed<Expr<'a>> {
        self.access_chain(Calls::Allowed)
    }

    fn access_chain(&mut self, calls: Calls) -> Parsed<Expr<'a>> {
        let start = self.start();
        let mut expr = match self.current.token {
            Token::Word(Atom::NEW) => self.new_expression()?,
            Token::Word(Atom::SUPER) => self.super_expression(calls)?,
            Token::Word(Atom::IMPORT) => self.import_expression(calls)?,
            Token::Word(Atom::ASYNC) => self.async_expression(calls == Calls::Allowed)?,
            _ => self.primary()?,
        };
        let mut in_optional_chain = false;
        loop {
            let is_optional = self.eat(Token::QuestionDot);
            if is_optional && calls == Calls::End {
                return fail(
                    self.span_from(start),
                    "an optional chain after `new` needs parentheses",
                );
            }
            in_optional_chain |= is_optional;
            if is_optional && self.is_typescript && self.at_type_arguments() {
                self.type_arguments()?;
            }
            let token = self.current.token;
            let kind = match token {
                Token::LeftParen if calls == Calls::Allowed => {
                    let arguments = self.arguments()?;
                    ExprKind::Call { callee: self.alloc(expr), arguments, is_optional }
                }
                Token::LeftBracket => {
                    self.advance();
                    let index = self.expression(In::Allowed)?;
                    self.expect(Token::RightBracket, "`]`")?;
                    ExprKind::Index { object: self.alloc(expr), index, is_optional }
                }
                Token::Backtick if in_optional_chain => {
                    return fail(self.current.span, "an optional chain cannot tag a template");
                }
                Token::Backtick => ExprKind::TaggedTemplate {
                    tag: self.alloc(expr),
                    template: self.template(true)?,
                },
                _ if is_optional || self.eat(Token::Dot) => {
                    self.member(self.alloc(expr), is_optional)?
                }
                _ if self.is_typescript && self.type_suffix() => continue,
                _ => break,
            };
            self.add_link()?;
            expr = self.expr_from(start, kind);
        }
        if in_optional_chain {
            expr = self.expr_from(start, ExprKind::OptionalChain(self.alloc(expr)));
        }
        Ok(expr)
    }

    /// Parses the name after `.` or `?.`.
    #[inline(always)]
    fn member(&mut self, object: &'a Expr<'a>, is_optional: bool) -> Parsed<ExprKind<'a>> {
        let Some(name) = self.private_reference() else {
            let (name, _) = self.word("a property name")?;
            return Ok(ExprKind::Member { object, name, is_optional });
        };
        if let ExprKind::Super = object.kind {
            return fail(name.span, "a private member cannot be reached through `super`");
        }
        Ok(ExprKind::PrivateMember { object, name, is_optional })
    }

    fn arguments(&mut self) -> Parsed<&'a [Expr<'a>]> {
        self.advance();
        self.definite(|parser| parser.list(Token::RightParen, Self::spread_or_item))
    }

    /// An argument or an array element, either of which may yet become a pattern.
    pub(super) fn spread_or_item(&mut self) -> Parsed<Expr<'a>> {
        if !self.at(Token::Ellipsis) {
            return self.assignment_or_pattern(In::Allowed);
        }
        let start = self.start();
        let operand = self.spread_operand()?;
        Ok(self.expr_from(start, ExprKind::Spread(operand)))
    }

    fn new_expression(&mut self) -> Parsed<Expr<'a>> {
        let start = self.advance().start;
        if self.eat(Token::Dot) {
            self.expect(Token::Word(Atom::TARGET), "`target` after `new.`")?;
            if !self.context.allows_new_target {
                return fail(self.span_from(start), "`new.target` can be used only in a function");
            }
            self.forbid_deferral();
            return Ok(self.expr_from(start, ExprKind::NewTarget));
        }
        let callee = self.nested(|parser| parser.access_chain(Calls::End))?;
        let arguments = if self.at(Token::LeftParen) { self.arguments()? } else { &[] };
        Ok(self.expr_from(start, ExprKind::New { callee: self.alloc(callee), arguments }))
    }

    fn super_expression(&mut self, calls: Calls) -> Parsed<Expr<'a>> {
        let span = self.advance();
        match self.current.token {
            Token::Dot | Token::LeftBracket if self.context.allows_super_property => {}
            Token::Dot | Token::LeftBracket => {
                return fail(span, "`super` can be used only in a method or a class initializer");
            }
            Token::LeftParen if calls == Calls::End => {
                return fail(span, "`super()` cannot follow `new`");
            }
            Token::LeftParen if self.context.allows_super_call => {}
            Token::LeftParen => {
                return fail(
                    span,
                    "`super()` can be called only in the constructor of a derived class",
                );
            }
            _ => return self.expected("`.`, `[` or `(` after `super`"),
        }
        self.forbid_deferral();
        Ok(self.expr_from(span.start, ExprKind::Super))
    }

    fn import_expression(&mut self, calls: Calls) -> Parsed<Expr<'a>> {
        let span = self.advance();
        if self.eat(Token::Dot) {
            self.expect(Token::Word(Atom::META), "`meta` after `import.`")?;
            if !self.is_module() {
                return fail(
                    self.span_from(span.start),
                    "`import.meta` can be used only in a module",
                );
            }
            self.forbid_deferral();
            return Ok(self.expr_from(span.start, ExprKind::ImportMeta));
        }
        self.expect(Token::LeftParen, "`(` or `.meta` after `import`")?;
        if calls == Calls::End {
            return fail(span, "`import()` after `new` needs parentheses");
        }
        let (specifier, options) = match self
            .list(Token::RightParen, |parser| parser.assignment(In::Allowed))?
        {
            [specifier] => (*specifier, None),
            [specifier, options] => (*specifier, Some(*options)),
            _ => return fail(self.span_from(span.start), "`import()` takes one or two arguments"),
        };
        Ok(self.expr_from(span.start, ExprKind::ImportCall { specifier, options }))
    }
}
