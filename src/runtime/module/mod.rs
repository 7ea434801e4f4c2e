//! Modules: <https://tc39.es/ecma262/#sec-modules>
//!
//! A module is a record in the heap. The registry holds the newest one of each name, so any other
//! lives only while something imports it or holds its namespace. No walk over the graph recurses.

mod commonjs;
mod dynamic;
mod evaluate;
mod exports;
mod interop;
mod link;
mod load;
mod loader;
mod namespace;
mod provided;
mod record;
mod registry;

pub use load::Asker;
pub use loader::{LoadError, Loader, ModuleFormat, ModuleKind, SharedLoader};
pub(super) use namespace::Namespace;
pub use record::Module;

use super::{Abort, Handle, Result, Runtime, TraceFrame};
use crate::heap::Anchor;
use crate::syntax::Span;
use record::{Part, Status};

/// What a VM knows of modules outside its heap.
#[derive(Clone, Default)]
pub struct Modules {
    pub loader: Option<SharedLoader>,
    provided: Option<provided::Provided>,
    /// Made for the first module.
    registry: Option<Anchor>,
    /// Numbers the events of all evaluations.
    clock: u64,
}

impl Runtime {
    /// Loads and links what the module imports, and evaluates it. Gives a promise of the end.
    pub fn run_module(&mut self, module: Module) -> Result<Handle> {
        self.scope(|rt| rt.link_module(module))?;
        self.scope(|rt| rt.evaluate_module(module))
    }

    /// Says that the error in flight is about this place in a module's source.
    fn blame(&mut self, abort: Abort, module: Module, span: Span) -> Abort {
        self.throw_site =
            self.unit_of(module).map(|unit| TraceFrame::at(unit.source.clone(), span));
        self.keep_throw_site(abort)
    }
}
