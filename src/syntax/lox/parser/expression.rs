//! Expressions, from the loosest to the tightest.

use super::Parser;
use crate::syntax::lox::ast::*;
use crate::syntax::lox::scanner::{Kind, Token};
use crate::syntax::{Atom, Span};

/// The binary operators, a row for each precedence, loosest first.
const LEVELS: [&[(&str, Operator)]; 4] = [
    &[("==", Operator::Equal), ("!=", Operator::NotEqual)],
    &[
        ("<", Operator::Less),
        ("<=", Operator::LessEqual),
        (">", Operator::Greater),
        (">=", Operator::GreaterEqual),
    ],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide)],
];

impl<'a> Parser<'_, 'a> {
    pub(super) fn expression(&mut self) -> Expr<'a> {
        self.nested(Self::assignment)
    }

    /// A node that reaches from `start` to the last token.
    fn node(&self, start: Span, kind: ExprKind<'a>) -> Expr<'a> {
        Expr { kind, span: start.to(self.last.span) }
    }

    fn assignment(&mut self) -> Expr<'a> {
        let target = self.logical(true);
        // The tree has no node for parentheses, and a target cannot end with one.
        let ends_in_name = self.last.kind == Kind::Identifier;
        if !self.eat("=") {
            return target;
        }
        let kind = match target.kind {
            ExprKind::Variable(name) if ends_in_name => {
                ExprKind::Assign(name, self.arena.alloc(self.expression()))
            }
            ExprKind::Steps(base, [before @ .., Step::Get(field)]) if ends_in_name => {
                let kind =
                    if before.is_empty() { base.kind } else { ExprKind::Steps(base, before) };
                let object = self.arena.alloc(Expr { kind, ..target });
                ExprKind::Set(object, *field, self.arena.alloc(self.expression()))
            }
            other => {
                self.complain(self.last, "Invalid assignment target.");
                other
            }
        };
        self.node(target.span, kind)
    }

    fn logical(&mut self, is_or: bool) -> Expr<'a> {
        let keyword = if is_or { "or" } else { "and" };
        let operand =
            |parser: &mut Self| if is_or { parser.logical(false) } else { parser.operations(0) };
        let first = operand(self);
        if !self.sees(keyword) {
            return first;
        }
        let mut operands = vec![first];
        while self.eat(keyword) {
            operands.push(operand(self));
        }
        let operands = self.arena.alloc_slice_copy(&operands);
        self.node(first.span, ExprKind::Logical { is_or, operands })
    }

    fn operations(&mut self, level: usize) -> Expr<'a> {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        let first = self.operations(level + 1);
        let mut rest = Vec::new();
        while let Some(&(_, operator)) = operators.iter().find(|(spelling, _)| self.sees(spelling))
        {
            let span = self.advance().span;
            rest.push(Operation { operator, span, right: self.operations(level + 1) });
        }
        if rest.is_empty() {
            return first;
        }
        let kind =
            ExprKind::Operations(self.arena.alloc(first), self.arena.alloc_slice_copy(&rest));
        self.node(first.span, kind)
    }

    fn unary(&mut self) -> Expr<'a> {
        let Token { kind: Kind::Fixed(operator @ ("!" | "-")), span, .. } = self.next else {
            return self.steps();
        };
        self.advance();
        let operand = self.nested(Self::unary);
        let kind = match (operator, operand.kind) {
            ("!", _) => ExprKind::Not(self.arena.alloc(operand)),
            (_, ExprKind::Number(number)) => ExprKind::Number(-number),
            _ => ExprKind::Negate(self.arena.alloc(operand)),
        };
        self.node(span, kind)
    }

    fn steps(&mut self) -> Expr<'a> {
        let base = self.primary();
        let mut steps = Vec::new();
        loop {
            let name = self.eat(".").then(|| self.identifier("property name after '.'"));
            steps.push(match (name, self.arguments()) {
                (Some(name), Some(arguments)) => Step::Invoke(name, arguments),
                (Some(name), None) => Step::Get(name),
                (None, Some(arguments)) => Step::Call(arguments),
                (None, None) => break,
            });
        }
        if steps.is_empty() {
            return base;
        }
        let kind = ExprKind::Steps(self.arena.alloc(base), self.arena.alloc_slice_copy(&steps));
        self.node(base.span, kind)
    }

    fn arguments(&mut self) -> Option<Arguments<'a>> {
        let values = self.eat("(").then(|| self.list("arguments", Self::expression))?;
        Some(Arguments { values: self.arena.alloc_slice_copy(&values), close: self.last.span })
    }

    fn primary(&mut self) -> Expr<'a> {
        let token @ Token { span, .. } = self.advance();
        let kind = match token.kind {
            Kind::Fixed("nil") => ExprKind::Nil,
            Kind::Fixed(word @ ("true" | "false")) => ExprKind::Bool(word == "true"),
            Kind::Number => ExprKind::Number(self.text(span).parse().expect("digits are a number")),
            Kind::String => {
                let mut text = self.text(Span { start: span.start + 1, end: span.end - 1 });
                if text.contains('\r') {
                    text = text.replace("\r\n", "\n").replace('\r', "\n").into();
                }
                ExprKind::String(self.atoms.intern_str(&text))
            }
            Kind::Identifier => {
                let atom = self.atom(span);
                if self.locals.unfinished == Some(atom) {
                    self.complain(token, "Can't read local variable in its own initializer.");
                }
                ExprKind::Variable(Name { atom, span })
            }
            Kind::Fixed("this") => {
                if self.has_superclass.is_none() {
                    self.complain(token, "Can't use 'this' outside of a class.");
                }
                ExprKind::Variable(Name { atom: Atom::THIS, span })
            }
            Kind::Fixed("super") => self.super_method(token),
            Kind::Fixed("(") => {
                let inner = self.expression();
                self.expect(")", "after expression");
                inner.kind
            }
            _ => {
                self.complain(token, "Expect expression.");
                ExprKind::Nil
            }
        };
        self.node(span, kind)
    }

    fn super_method(&mut self, keyword: Token) -> ExprKind<'a> {
        match self.has_superclass {
            None => self.complain(keyword, "Can't use 'super' outside of a class."),
            Some(false) => {
                self.complain(keyword, "Can't use 'super' in a class with no superclass.");
            }
            Some(true) => {}
        }
        self.expect(".", "after 'super'");
        let method = self.identifier("superclass method name");
        let [class, this] = [Atom::SUPER, Atom::THIS].map(|atom| Name { atom, span: keyword.span });
        let arguments = self.arguments();
        ExprKind::Super(self.arena.alloc(Super { class, this, method, arguments }))
    }
}
