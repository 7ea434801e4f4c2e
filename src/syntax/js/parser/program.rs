//! Whole programs, and the directives that open them and function bodies.

use super::expression::In;
use super::statement::StatementPosition;
use super::{List, Parser};
use crate::syntax::Span;
use crate::syntax::js::ast::{Expr, ExprKind, Program, Stmt, StmtKind};
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Goal, Parsed, fail};

impl<'a> Parser<'a, '_> {
    pub fn program(&mut self) -> Parsed<Program<'a>> {
        self.whole_text().map_err(|error| self.blame_jsx(error))
    }

    fn whole_text(&mut self) -> Parsed<Program<'a>> {
        let id = self.new_id();
        self.declared.enter_function();
        let body = match self.options.goal {
            Goal::Function { parameters_end } => self.lone_function(parameters_end)?,
            Goal::CommonJs => self.commonjs_wrapper()?,
            _ if self.wants_expression => self.lone_expression()?,
            _ => self.body(Token::End, true)?,
        };
        if let Some(name) = self.private_uses.first_undeclared(self.options.private_names) {
            return self.fail_on(name.name, name.span, "is not declared in an enclosing class");
        }
        let body = if self.is_typescript { self.drop_types(body) } else { body };
        self.check_exported_locals()?;
        Ok(Program {
            id,
            body,
            namespace_members: self.slice(&self.typescript.namespace_members),
            span: Span { start: 0, end: self.current.span.end },
            is_strict: self.context.is_strict,
            is_module: self.is_module(),
            has_top_level_await: self.context.last_suspension.is_some(),
            node_count: self.node_count,
        })
    }

    fn lone_function(&mut self, parameters_end: u32) -> Parsed<&'a [Stmt<'a>]> {
        let start = self.start();
        let function = self.dynamic_function(parameters_end)?;
        if !self.at(Token::End) {
            let brace = self.span_from(self.previous_end - 1);
            return fail(brace, "this `}` closes nothing in the function's body");
        }
        let expr = self.alloc(self.expr_from(start, ExprKind::Function(function)));
        Ok(self.slice(&[Stmt { kind: StmtKind::Expr(expr), span: expr.span }]))
    }

    fn lone_expression(&mut self) -> Parsed<&'a [Stmt<'a>]> {
        let expr = self.expression(In::Allowed)?;
        if !self.at(Token::End) {
            return self.expected("the end of the input");
        }
        Ok(self.slice(&[Stmt { kind: StmtKind::Expr(expr), span: expr.span }]))
    }

    /// Parses directives and then statements, up to but not including `close`.
    pub(super) fn body(&mut self, close: Token, allows_use_strict: bool) -> Parsed<&'a [Stmt<'a>]> {
        let mut body = List::new();
        let mut octal_escape = None;
        while let Token::String(_) = self.current.token {
            let string = self.current;
            let statement = self.statement(StatementPosition::List)?;
            body.push(statement);
            if !matches!(statement.kind, StmtKind::Expr(Expr { kind: ExprKind::String(_), .. })) {
                break;
            }
            octal_escape = octal_escape.or(string.is_legacy_octal.then_some(string));
            let quoted = string.span.start as usize + 1..string.span.end as usize - 1;
            if &self.lexer.source.bytes()[quoted] != b"use strict" {
                continue;
            }
            if !allows_use_strict {
                let message = "a function with default, rest or destructured parameters cannot say \
                               \"use strict\"";
                return fail(string.span, message);
            }
            self.context.is_strict = true;
            if let Some(earlier) = &octal_escape {
                self.check_legacy_octal(earlier)?;
            }
        }
        self.statements_until(close, body)
    }
}
