//! Turns expressions into patterns and parameters, once a later token shows what they were.
//!
//! Each node is converted at most once: an inner assignment already holds a pattern.

use super::expression::In;
use super::function::{Header, Parameters};
use super::{List, Parser};
use crate::syntax::js::ast::{
    ArrayPattern, Element, Expr, ExprKind, FunctionKind, ObjectPattern, Pattern, PatternProperty,
    Property, PropertyKey,
};
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Parsed, fail};
use crate::syntax::{Atom, Span};

/// What the tree does not record about text that can still be read in two ways.
#[derive(Default)]
pub struct Cover<'a> {
    /// The first error that stands unless its literal becomes a pattern, such as `{ a = 1 }`.
    pub pattern_only: Option<(Span, &'static str)>,
    /// Parameters that wait for the rule for assignments to reach their `=>`.
    pub arrow_head: Option<(Header, Parameters<'a>)>,
    /// The start of each operand of `...` that a comma follows, which rules it out as a rest.
    spreads_before_comma: foldhash::HashSet<u32>,
}

pub fn may_be_pattern(expr: &Expr<'_>) -> bool {
    !expr.is_parenthesized() && matches!(expr.kind, ExprKind::Array(_) | ExprKind::Object(_))
}

pub const REST_IS_LAST: &str = "a rest element must come last, with no default and no comma";
const NOT_ASSIGNABLE: &str = "only a variable or a property can be assigned to";

impl<'a> Parser<'a, '_> {
    /// Runs a rule whose result can no longer become a pattern.
    #[inline(always)]
    pub(super) fn definite<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let earlier = self.cover.pattern_only.take();
        let result = rule(self)?;
        self.reject_pattern_only()?;
        self.cover.pattern_only = earlier;
        Ok(result)
    }

    pub(super) fn allow_only_in_pattern(&mut self, span: Span, message: &'static str) {
        self.cover.pattern_only.get_or_insert((span, message));
    }

    #[inline(always)]
    pub(super) fn reject_pattern_only(&self) -> Parsed<()> {
        self.cover.pattern_only.map_or(Ok(()), |(span, message)| fail(span, message))
    }

    /// Consumes `...` and what it spreads.
    pub(super) fn spread_operand(&mut self) -> Parsed<&'a Expr<'a>> {
        self.advance();
        let operand = self.assignment_or_pattern(In::Allowed)?;
        if self.at(Token::Comma) {
            self.cover.spreads_before_comma.insert(operand.span.start);
        }
        Ok(self.alloc(operand))
    }

    pub(super) fn check_simple_target(&self, target: &Expr<'a>) -> Parsed<()> {
        match target.kind {
            ExprKind::Identifier(identifier) => self.check_writable(identifier),
            ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::PrivateMember { .. } => {
                Ok(())
            }
            ExprKind::OptionalChain(_) => {
                fail(target.span, "an optional chain cannot be assigned to")
            }
            _ => fail(target.span, NOT_ASSIGNABLE),
        }
    }

    /// Sloppy code may assign to a call in the oldest forms of assignment. It throws when it runs.
    pub(super) fn check_simple_target_or_call(&self, target: &Expr<'a>) -> Parsed<()> {
        match target.kind {
            ExprKind::Call { .. } if !self.context.is_strict => Ok(()),
            _ => self.check_simple_target(target),
        }
    }

    /// Converts the left side of `=`, or of `in` or `of` in a loop.
    pub(super) fn assignment_target(&mut self, expr: &Expr<'a>) -> Parsed<Pattern<'a>> {
        if may_be_pattern(expr) {
            self.cover.pattern_only = None;
            return self.convert_target(expr);
        }
        self.check_simple_target_or_call(expr)?;
        Ok(self.simple_target(expr))
    }

    fn simple_target(&self, expr: &Expr<'a>) -> Pattern<'a> {
        match expr.kind {
            ExprKind::Identifier(name) if !expr.is_parenthesized() => Pattern::Identifier(name),
            _ => Pattern::Expr(self.alloc(*expr)),
        }
    }

    fn convert_target(&mut self, expr: &Expr<'a>) -> Parsed<Pattern<'a>> {
        match expr.kind {
            ExprKind::Array(_) | ExprKind::Object(_) if expr.is_parenthesized() => {
                fail(expr.span, "a pattern cannot be in parentheses")
            }
            ExprKind::Array(items) => self.nested(|parser| parser.convert_array(items, expr.span)),
            ExprKind::Object(items) => {
                self.nested(|parser| parser.convert_object(items, expr.span))
            }
            _ => self.check_simple_target(expr).map(|()| self.simple_target(expr)),
        }
    }

    fn convert_element(&mut self, expr: &Expr<'a>) -> Parsed<Element<'a>> {
        match expr.kind {
            ExprKind::Assign { target, value } if !expr.is_parenthesized() => {
                if let Pattern::Expr(inner) = target {
                    self.check_simple_target(inner)?;
                }
                Ok(Element { target: *target, default: Some(value) })
            }
            _ => Ok(Element { target: self.convert_target(expr)?, default: None }),
        }
    }

    fn convert_rest(&mut self, operand: &Expr<'a>) -> Parsed<Pattern<'a>> {
        if self.cover.spreads_before_comma.contains(&operand.span.start)
            || matches!(operand.kind, ExprKind::Assign { .. })
        {
            return fail(operand.span, REST_IS_LAST);
        }
        self.convert_target(operand)
    }

    fn convert_array(&mut self, items: &[Expr<'a>], span: Span) -> Parsed<Pattern<'a>> {
        let (mut elements, mut rest) = (List::new(), None);
        for item in items {
            match item.kind {
                ExprKind::Hole => elements.push(None),
                ExprKind::Spread(operand) => rest = Some(self.convert_rest(operand)?),
                _ => elements.push(Some(self.convert_element(item)?)),
            }
        }
        Ok(Pattern::Array(self.alloc(ArrayPattern { elements: self.slice(&elements), rest, span })))
    }

    fn convert_object(&mut self, items: &[Property<'a>], span: Span) -> Parsed<Pattern<'a>> {
        let (mut properties, mut rest) = (List::new(), None);
        for item in items {
            let (key, value) = match *item {
                Property::Value { key, value } => (key, value),
                Property::Prototype(value) => (PropertyKey::Name(Atom::PROTO), value),
                Property::Method { function, .. } => {
                    return fail(function.span, "a pattern cannot contain a method");
                }
                Property::Spread(operand) => {
                    self.check_simple_target(operand)?;
                    rest = Some(self.convert_rest(operand)?);
                    continue;
                }
            };
            properties.push(PatternProperty { key, value: self.convert_element(value)? });
        }
        let properties = self.slice(&properties);
        Ok(Pattern::Object(self.alloc(ObjectPattern { properties, rest, span })))
    }

    /// Sets `items` aside as the parameters of the arrow at the current `=>`, and gives a stand-in.
    /// No operator is spelled `=>`, so the rules return at once to the one for assignments.
    #[inline(never)]
    pub(super) fn arrow_head(
        &mut self,
        start: u32,
        items: &[Expr<'a>],
        is_async: bool,
    ) -> Parsed<Expr<'a>> {
        let (mut elements, mut rest) = (List::new(), None);
        for item in items {
            match item.kind {
                ExprKind::Spread(operand) => rest = Some(self.convert_rest(operand)?),
                _ => elements.push(self.convert_element(item)?),
            }
        }
        self.check_no_suspension_since(start)?;
        if let Some(span) =
            self.context.last_await_name.filter(|span| is_async && span.start >= start)
        {
            return fail(span, "`await` cannot be a name in the parameters of an async function");
        }
        let header = Header { is_async, ..Header::new(start, FunctionKind::Arrow) };
        self.cover.arrow_head =
            Some((header, Parameters { elements: self.slice(&elements), rest }));
        self.cover.pattern_only = None;
        Ok(self.expr_from(start, ExprKind::Hole))
    }
}
