//! Makes nodes that stand for no text of their own. Each takes the span of what it comes from.

use super::Parser;
use crate::syntax::js::ast::{Expr, ExprKind, Grouping, Pattern, Stmt, StmtKind};
use crate::syntax::{Atom, Span};

impl<'a> Parser<'a, '_> {
    pub(super) fn synthetic(&self, kind: ExprKind<'a>, span: Span) -> &'a Expr<'a> {
        self.alloc(Expr { kind, span, grouping: Grouping::Bare })
    }

    pub(super) fn synthetic_variable(&mut self, name: Atom, span: Span) -> &'a Expr<'a> {
        let identifier = self.new_identifier(name, span);
        self.synthetic(ExprKind::Identifier(identifier), span)
    }

    /// `object["name"]`, since the name may be an index.
    pub(super) fn synthetic_member(&self, object: &'a Expr<'a>, name: Atom) -> &'a Expr<'a> {
        self.synthetic_index(object, self.synthetic(ExprKind::String(name), object.span))
    }

    pub(super) fn synthetic_index(
        &self,
        object: &'a Expr<'a>,
        index: &'a Expr<'a>,
    ) -> &'a Expr<'a> {
        self.synthetic(ExprKind::Index { object, index, is_optional: false }, object.span)
    }

    /// `property = value`
    pub(super) fn synthetic_store(
        &self,
        property: &'a Expr<'a>,
        value: &'a Expr<'a>,
    ) -> &'a Expr<'a> {
        self.synthetic_assignment(Pattern::Expr(property), value)
    }

    pub(super) fn synthetic_assignment(
        &self,
        target: Pattern<'a>,
        value: &'a Expr<'a>,
    ) -> &'a Expr<'a> {
        let (left, right) = (target.span(), value.span);
        let span = Span { start: left.start.min(right.start), end: left.end.max(right.end) };
        self.synthetic(ExprKind::Assign { target: self.alloc(target), value }, span)
    }

    pub(super) fn synthetic_statement(&self, expr: &'a Expr<'a>) -> Stmt<'a> {
        Stmt { kind: StmtKind::Expr(expr), span: expr.span }
    }
}
