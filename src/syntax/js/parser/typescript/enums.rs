//! Enums, `const` or not. Each is a namespace whose body assigns its members.

use super::super::List;
use super::super::expression::In;
use super::Parser;
use super::namespaces::Contents;
use crate::syntax::js::ast::{
    BinaryOperator, Expr, ExprKind, LogicalOperator, StmtKind, UnaryOperator,
};
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Parsed, fail};
use crate::syntax::{Atom, Span};

impl<'a> Parser<'a, '_> {
    pub(super) fn enum_declaration(&mut self) -> Parsed<StmtKind<'a>> {
        let start = self.start();
        self.eat_word(Atom::CONST);
        self.advance();
        self.container(start, true, |parser, _| {
            parser.expect(Token::LeftBrace, "`{`")?;
            let (mut members, mut body, mut previous) = (List::new(), List::new(), None);
            while !parser.eat(Token::RightBrace) {
                let span = parser.current.span;
                let name = parser.member_name()?;
                let value = match parser.initializer(In::Allowed)? {
                    Some(value) => value,
                    None => parser.successor(previous, span)?,
                };
                let definition = parser.enum_member(name, value, span);
                body.push(parser.synthetic_statement(definition));
                members.push(name);
                previous = Some((name, value));
                parser.separator(Token::RightBrace)?;
            }
            Ok(Some(Contents { members, body }))
        })
    }

    fn member_name(&mut self) -> Parsed<Atom> {
        if !self.eat(Token::LeftBracket) {
            return self.word_or_string().map(|(name, _)| name);
        }
        let name = self.string("a string")?;
        self.expect(Token::RightBracket, "`]`").map(|()| name)
    }

    /// The value of a member that has none written.
    fn successor(
        &mut self,
        previous: Option<(Atom, &'a Expr<'a>)>,
        span: Span,
    ) -> Parsed<&'a Expr<'a>> {
        let kind = match previous.map(|(name, value)| (name, value.kind)) {
            None => ExprKind::Number(0.0),
            Some((_, ExprKind::Number(number))) => ExprKind::Number(number + 1.0),
            Some((_, ExprKind::String(_) | ExprKind::Template(_))) => {
                return fail(span, "a member that follows a string needs `=` and a value");
            }
            Some((name, _)) => ExprKind::Binary {
                operator: BinaryOperator::Add,
                left: self.container_member(name, span),
                right: self.synthetic(ExprKind::Number(1.0), span),
            },
        };
        Ok(self.synthetic(kind, span))
    }

    /// `E.name = value`, and unless the value is a string, `E[value] = "name"`.
    fn enum_member(&mut self, name: Atom, value: &'a Expr<'a>, span: Span) -> &'a Expr<'a> {
        let member = self.container_member(name, span);
        let forward = self.synthetic_store(member, value);
        let mut backward = |key| {
            let object = self.container_object(span);
            let text = self.synthetic(ExprKind::String(name), span);
            self.synthetic_store(self.synthetic_index(object, key), text)
        };
        match value.kind {
            ExprKind::String(_) | ExprKind::Template(_) => forward,
            ExprKind::Number(_) => backward(forward),
            _ => {
                let right = backward(member);
                let left = self.is_string(forward);
                let kind = ExprKind::Logical { operator: LogicalOperator::Or, left, right };
                self.synthetic(kind, forward.span)
            }
        }
    }

    /// `typeof operand === "string"`
    fn is_string(&mut self, operand: &'a Expr<'a>) -> &'a Expr<'a> {
        let (span, string) = (operand.span, self.lexer.atoms.intern_str("string"));
        let left =
            self.synthetic(ExprKind::Unary { operator: UnaryOperator::Typeof, operand }, span);
        let right = self.synthetic(ExprKind::String(string), span);
        self.synthetic(
            ExprKind::Binary { operator: BinaryOperator::StrictEqual, left, right },
            span,
        )
    }
}
