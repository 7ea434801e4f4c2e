//! What a module asks of other modules, and what it offers them.
//!
//! Its imports and exported variables are *shared*: each has a slot, for which the linker makes or
//! finds a cell. Function 0 is a coroutine, which stops once it has made the exported functions.

use crate::syntax::Span;
use indexmap::IndexMap;
use std::sync::Arc;

pub type ExportName = Arc<str>;

#[derive(Debug, Default)]
pub struct Interface {
    /// In source order.
    pub requests: Vec<Request>,
    /// By slot.
    pub variables: Vec<SharedVariable>,
    pub exports: IndexMap<ExportName, Exported, foldhash::fast::RandomState>,
    /// The requests of `export *`.
    pub stars: Vec<usize>,
    /// In TypeScript, a forwarded name that the other module lacks is taken to be a type.
    pub may_forward_types: bool,
    /// The slots whose cells function 0 captures. Where direct `eval` can see them it is `None`,
    /// and the only capture is an environment of all the cells.
    pub captures: Option<Vec<usize>>,
}

#[derive(Debug)]
pub struct Request {
    pub specifier: String,
    pub attributes: Vec<(String, String)>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Imported {
    pub request: usize,
    /// `None` for the whole namespace.
    pub name: Option<ExportName>,
    pub span: Span,
}

#[derive(Debug)]
pub enum SharedVariable {
    Own { has_dead_zone: bool },
    Imported(Imported),
}

#[derive(Clone, Debug)]
pub enum Exported {
    Slot(usize),
    Forwarded(Imported),
}

impl Interface {
    /// What its variables import.
    pub fn imports(&self) -> impl Iterator<Item = &Imported> {
        self.variables.iter().filter_map(|variable| match variable {
            SharedVariable::Imported(source) => Some(source),
            SharedVariable::Own { .. } => None,
        })
    }

    /// What it exports by name from other modules.
    pub fn forwarded(&self) -> impl Iterator<Item = &Imported> {
        self.exports.values().filter_map(|export| match export {
            Exported::Forwarded(source) => Some(source),
            Exported::Slot(_) => None,
        })
    }

    /// An estimate, less the text of the names, which the source bounds.
    pub fn allocated_bytes(&self) -> usize {
        size_of_val(&self.requests[..])
            + size_of_val(&self.variables[..])
            + self.exports.capacity() * 2 * size_of::<(ExportName, Exported)>()
            + size_of_val(&self.stars[..])
            + size_of_val(self.captures.as_deref().unwrap_or_default())
    }
}
