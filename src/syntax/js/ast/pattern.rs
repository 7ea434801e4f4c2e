//! The targets of declarations, parameters and assignments.

use super::{Expr, Identifier, PropertyKey};
use crate::native_stack;
use crate::syntax::Span;

#[derive(Clone, Copy, Debug)]
pub enum Pattern<'a> {
    Identifier(Identifier),
    /// Only in an assignment: a member access; an identifier in parentheses, which gives its name
    /// to no function; or, in sloppy code and outside destructuring, a call (which throws).
    Expr(&'a Expr<'a>),
    Array(&'a ArrayPattern<'a>),
    Object(&'a ObjectPattern<'a>),
}

/// A target, and the value that stands in for `undefined`.
#[derive(Clone, Copy, Debug)]
pub struct Element<'a> {
    pub target: Pattern<'a>,
    pub default: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct ArrayPattern<'a> {
    /// `None` is a hole.
    pub elements: &'a [Option<Element<'a>>],
    pub rest: Option<Pattern<'a>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct ObjectPattern<'a> {
    pub properties: &'a [PatternProperty<'a>],
    pub rest: Option<Pattern<'a>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct PatternProperty<'a> {
    pub key: PropertyKey<'a>,
    pub value: Element<'a>,
}

impl<'a> Pattern<'a> {
    pub fn span(&self) -> Span {
        match self {
            Pattern::Identifier(identifier) => identifier.span,
            Pattern::Expr(expr) => expr.span,
            Pattern::Array(array) => array.span,
            Pattern::Object(object) => object.span,
        }
    }

    /// Visits the identifiers that this pattern binds or assigns, in source order.
    pub fn for_each_name(&self, visit: &mut impl FnMut(Identifier)) {
        self.for_each_leaf(&mut |leaf| {
            if let Pattern::Identifier(identifier) = leaf {
                visit(identifier);
            }
        });
    }

    /// Visits the targets that are not themselves destructured, in source order.
    pub fn for_each_leaf(&self, visit: &mut impl FnMut(Pattern<'a>)) {
        match self {
            Pattern::Identifier(_) | Pattern::Expr(_) => visit(*self),
            Pattern::Array(array) => native_stack::ensure(|| {
                let targets = array.elements.iter().flatten().map(|element| &element.target);
                targets.chain(&array.rest).for_each(|target| target.for_each_leaf(visit));
            }),
            Pattern::Object(object) => native_stack::ensure(|| {
                let targets = object.properties.iter().map(|property| &property.value.target);
                targets.chain(&object.rest).for_each(|target| target.for_each_leaf(visit));
            }),
        }
    }
}
