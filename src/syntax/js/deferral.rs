//! Functions whose trees are dropped once they have been checked, to be parsed again if called.
//!
//! Most of a large source never runs. Each function in it is still parsed, for its early errors,
//! and reduced to the outer names that it uses, which is all that the code around it needs to know.

use super::ast::{Function, FunctionKind};
use crate::syntax::{Atom, Atoms, Span};
use std::ops::Range;

/// Which functions are compiled on their first call, and not with the code around them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Deferral {
    /// In a source of 8 KiB or more, those that are not tiny and not sure to be called.
    #[default]
    Large,
    /// All that can be, which is slower. It is for testing.
    All,
    /// None.
    None,
}

/// What it takes to parse a function again.
#[derive(Clone, Copy, Debug)]
pub struct Bookmark {
    pub(super) start: u32,
    /// Where to parse from: the parameters, or the start of an arrow.
    pub(super) parameters: u32,
    /// Where the name of a function expression is.
    pub(super) own_name: Option<u32>,
    pub(super) kind: FunctionKind,
    pub(super) is_async: bool,
    pub(super) is_generator: bool,
    pub(super) is_strict: bool,
    pub(super) in_module: bool,
}

/// A name, or `this`, that a function uses and does not declare.
#[derive(Clone, Copy, Debug)]
pub struct OuterUse {
    pub name: Atom,
    pub span: Span,
    pub is_written: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Deferred<'a> {
    pub bookmark: Bookmark,
    /// `None` where there was no [`Summariser`], so that the function has kept its body.
    pub outer_uses: Option<&'a [OuterUse]>,
}

pub trait Summariser {
    /// Comes before a parse, which numbers its nodes from zero.
    fn restart(&mut self);

    /// The outer names of `function`, each once. Later nodes take the numbers of its body's.
    fn outer_uses<'a>(
        &mut self,
        function: &'a Function<'a>,
        has_own_name: bool,
        nodes: Range<u32>,
        atoms: &mut Atoms,
    ) -> &[OuterUse];
}
