//! The types of an arrow function, whose parameters have been read as expressions.

use super::super::expression::In;
use super::super::function::Header;
use super::Parser;
use crate::budget;
use crate::syntax::js::ast::{Expr, ExprKind, FunctionKind};
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Parsed, fail};
use std::mem::{replace, take};

impl<'a> Parser<'a, '_> {
    /// Whether the current `?` makes a parameter optional, and opens no conditional.
    pub fn at_optional_mark(&mut self) -> bool {
        let next = self.lexer.scan(self.current.span.end).token;
        matches!(next, Token::Colon | Token::Comma | Token::RightParen)
    }

    /// Reads any `?`, type and default after `item`. Says if that has made it a parameter.
    pub fn annotate_item(&mut self, item: &mut Expr<'a>) -> Parsed<bool> {
        if !self.eat(Token::Question) && !self.at(Token::Colon) {
            return Ok(false);
        }
        self.annotation()?;
        match item.kind {
            ExprKind::Assign { .. } => return fail(item.span, "a type goes before the default"),
            ExprKind::Spread(_) if !self.at(Token::RightParen) => {
                return fail(item.span, super::super::cover::REST_IS_LAST);
            }
            _ => {}
        }
        if self.eat(Token::Equals) {
            let target = self.assignment_target(item)?;
            let (target, value) = (self.alloc(target), self.assignment(In::Allowed)?);
            *item = self.expr_from(item.span.start, ExprKind::Assign { target, value });
        }
        Ok(true)
    }

    /// How the assignment expression that begins at `start` ends, if one does.
    pub fn mode_at(&self, start: u32) -> Option<In> {
        self.typescript.operand.filter(|&(at, _)| at == start).map(|(_, mode)| mode)
    }

    /// At the `:` after a list in parentheses: skips a return type, if this is an arrow function.
    ///
    /// In `a ? (b) : c => d` it is one only if another `:` follows its body.
    pub fn arrow_return_type(&mut self, mode: In, is_certain: bool, is_async: bool) -> Parsed<()> {
        if is_certain {
            return self.return_annotation();
        }
        let colon = self.checkpoint();
        let has_type = self.attempt(|parser| {
            parser.return_annotation()?;
            Ok(parser.at(Token::Arrow))
        });
        if has_type && mode == In::Consequent {
            let end = self.arrow_body_end(is_async);
            if end.is_none_or(|end| self.lexer.scan(end).token != Token::Colon) {
                self.go_back(colon);
            }
        }
        Ok(())
    }

    /// Looks ahead for the end of the body after the current `=>`.
    fn arrow_body_end(&mut self, is_async: bool) -> Option<u32> {
        let arrow = self.start();
        if let Some(&known) = self.typescript.arrow_body_ends.get(&arrow) {
            return known;
        }
        let header = Header { is_async, ..Header::new(arrow, FunctionKind::Arrow) };
        let end = self.rehearse(|parser| {
            parser.advance();
            parser.context = parser.context_for(header);
            match parser.eat(Token::LeftBrace) {
                true => parser.body(Token::RightBrace, true).map(|_| parser.current.span.end),
                false => parser.assignment(In::Consequent).map(|_| parser.previous_end),
            }
        });
        budget::count_bytes(size_of::<(u32, Option<u32>)>());
        self.typescript.arrow_body_ends.insert(arrow, end);
        end
    }

    /// While looking ahead, jumps over a body that has been looked at before. Says if it did.
    pub fn skip_known_arrow_body(&mut self) -> Parsed<bool> {
        match self.typescript.arrow_body_ends.get(&self.start()) {
            Some(&Some(end)) => self.jump_to(end),
            Some(None) => return self.expected("a valid body"),
            None => return Ok(false),
        }
        Ok(true)
    }

    /// Runs any rule in a function's scope, and then undoes all that it did.
    fn rehearse<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let (start, labels, scope) =
            (self.checkpoint(), self.labels.len(), self.declared.enter_function());
        let own_scope = self.declared.current();
        let counts = (self.node_count, self.chain, self.deferred_bytes, self.undeferrable_until);
        let (context, cover, summariser) =
            (self.context, take(&mut self.cover), self.summariser.take());
        let (private_uses, properties) =
            (take(&mut self.private_uses), take(&mut self.typescript.properties));
        let (open_containers, is_ambient) =
            (self.typescript.open_containers, self.typescript.is_ambient);
        let was_speculating = replace(&mut self.typescript.is_speculating, true);

        let outcome = rule(self).ok();

        self.typescript.is_speculating = was_speculating;
        (self.typescript.open_containers, self.typescript.is_ambient) =
            (open_containers, is_ambient);
        (self.private_uses, self.typescript.properties) = (private_uses, properties);
        (self.context, self.cover, self.summariser) = (context, cover, summariser);
        (self.node_count, self.chain, self.deferred_bytes, self.undeferrable_until) = counts;
        self.declared.abandon_within(own_scope);
        self.declared.leave(scope);
        self.labels.truncate(labels);
        self.go_back(start);
        outcome
    }
}
