//! The statements that declare nothing.

use super::Parser;
use crate::syntax::lox::ast::*;
use crate::syntax::lox::scanner::Kind;

impl<'a> Parser<'_, 'a> {
    pub(super) fn statement(&mut self) -> Stmt<'a> {
        self.nested(|parser| match parser.next.kind {
            Kind::Fixed("{") => parser.block(),
            Kind::Fixed("if") => parser.conditional(),
            Kind::Fixed("while") => parser.while_loop(),
            Kind::Fixed("for") => parser.for_loop(),
            Kind::Fixed("return") => parser.return_statement(),
            Kind::Fixed("print") => {
                parser.advance();
                Stmt::Print(parser.terminated("after value"))
            }
            _ => parser.expression_statement(),
        })
    }

    fn expression_statement(&mut self) -> Stmt<'a> {
        let value = self.terminated("after expression");
        let is_bare =
            self.depth == 1 && self.is_at_end_of_entry() && self.last.kind != Kind::Fixed(";");
        if is_bare { Stmt::Return(Some(value)) } else { Stmt::Expression(value) }
    }

    /// An expression and its semicolon.
    fn terminated(&mut self, place: &str) -> &'a Expr<'a> {
        let value = self.expression();
        self.expect(";", place);
        self.arena.alloc(value)
    }

    fn block(&mut self) -> Stmt<'a> {
        self.advance();
        self.locals.enter();
        let body = self.rest_of_block();
        self.locals.leave();
        Stmt::Block(body)
    }

    pub(super) fn rest_of_block(&mut self) -> &'a [Stmt<'a>] {
        let body = self.declarations_until(Kind::Fixed("}"));
        self.expect("}", "after block");
        body
    }

    /// A keyword, and the condition after it.
    fn condition(&mut self, place: &str) -> Expr<'a> {
        self.advance();
        self.expect("(", place);
        let condition = self.expression();
        self.expect(")", "after condition");
        condition
    }

    fn conditional(&mut self) -> Stmt<'a> {
        let mut arms = Vec::new();
        let otherwise = loop {
            arms.push((self.condition("after 'if'"), self.statement()));
            if !self.eat("else") {
                break None;
            }
            if !self.sees("if") {
                break Some(self.arena.alloc(self.statement()));
            }
        };
        Stmt::If(self.arena.alloc_slice_copy(&arms), otherwise)
    }

    fn while_loop(&mut self) -> Stmt<'a> {
        let (condition, body) = (self.condition("after 'while'"), self.statement());
        Stmt::Loop(self.arena.alloc(Loop { condition, body, increment: None }))
    }

    fn for_loop(&mut self) -> Stmt<'a> {
        let always = Expr { kind: ExprKind::Bool(true), span: self.advance().span };
        self.locals.enter();
        self.expect("(", "after 'for'");
        let first = if self.eat(";") {
            Stmt::Block(&[])
        } else if self.eat("var") {
            self.variable()
        } else {
            self.expression_statement()
        };
        let condition =
            if self.eat(";") { always } else { *self.terminated("after loop condition") };
        let increment = (!self.sees(")")).then(|| self.expression());
        self.expect(")", "after for clauses");
        let body = self.statement();
        self.locals.leave();
        let turns = Stmt::Loop(self.arena.alloc(Loop { condition, body, increment }));
        Stmt::Block(self.arena.alloc([first, turns]))
    }

    fn return_statement(&mut self) -> Stmt<'a> {
        let keyword = self.advance();
        if self.role == Role::Script {
            self.complain(keyword, "Can't return from top-level code.");
        }
        if self.eat(";") {
            return Stmt::Return(None);
        }
        if self.role == Role::Initialiser {
            self.complain(keyword, "Can't return a value from an initializer.");
        }
        Stmt::Return(Some(self.terminated("after return value")))
    }
}
