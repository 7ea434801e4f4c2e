//! What is alive in a VM's heap, and what holds it, in the program's own terms.
//!
//! ```
//! let mut vm = upvale::Vm::new();
//! vm.run("leak.js", "const listeners = [];
//!     const listen = backlog => listeners.push(() => backlog.length);
//!     for (let i = 0; i < 500; i++) listen(new Array(1000).fill(i));")?;
//! let report = vm.heap_snapshot()?.report();
//! let first = report.retainers[0].to_string();
//! assert!(first.starts_with("500 closures made at leak.js:2 hold `backlog`"));
//! # Ok::<(), upvale::Error>(())
//! ```

mod addresses;
pub(crate) mod assertions;
mod capture;
mod causes;
mod contents;
mod devtools;
mod diagram;
mod dominators;
mod folding;
mod graph;
mod growth;
mod holders;
mod naming;
mod owners;
mod paths;
pub(crate) mod picture;
mod place;
mod readings;
mod report;
mod retainers;
mod search;
pub(crate) mod watch;
mod wording;

pub use assertions::{GrowthCheck, Leak};
pub use causes::{Cause, Retention};
pub use diagram::Diagram;
pub use growth::{Change, Growth, KindChange};
pub use paths::{Path, Route, Step};
pub use picture::{Content, Figure, FigureKind, Picture, Row};
pub use place::Place;
pub(crate) use place::original_function_name;
pub use report::{Closures, Holder, KindTotal, Report, Retainer};
pub(crate) use wording::Count;
pub use wording::Size;

use graph::Graph;
use std::fmt;

/// A copy of the heap's structure at one moment. It keeps nothing alive in the VM.
pub struct Snapshot {
    graph: Graph,
    growth: Vec<Growth>,
}

impl Snapshot {
    /// The live bytes by kind, the largest retainers, and what grew between labels.
    pub fn report(&self) -> Report {
        Report { growth: self.growth.clone(), ..retainers::report(&self.graph) }
    }

    /// What grew from each label of `heapSnapshot` to the next, up to this moment.
    pub fn growth(&self) -> &[Growth] {
        &self.growth
    }

    /// The commonest paths from a root to the instances of the class `name`, or else to a variable,
    /// function or property of that name. `app.store` follows properties from a variable, and
    /// `file:line` or `file:line:column` finds a closure or variable by its place.
    pub fn why(&self, name: &str) -> Option<Path> {
        paths::why(&self.graph, name)
    }

    /// The paths to a holder that has grown. A root needs none.
    fn why_holder(&self, change: &Change) -> Option<Path> {
        let holder = change.retainer.as_ref().map_or(&change.holder, |it| &it.holder);
        paths::to_holder(&self.graph, holder)
    }

    /// What is alive only because the VM mimics V8.
    pub(crate) fn retentions(&self) -> Vec<Retention> {
        causes::retentions(&self.graph)
    }

    /// The program's closures, cells, environments and objects, folded if there are many.
    pub fn diagram(&self) -> Diagram {
        diagram::draw(&self.graph)
    }

    /// The whole graph. Written as JSON, it is a `.heapsnapshot` file for Chrome's DevTools. An object
    /// has the same id in every snapshot of one VM.
    pub fn devtools(&self) -> impl serde::Serialize {
        devtools::File(&self.graph)
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Snapshot").field("nodes", &self.graph.len()).finish_non_exhaustive()
    }
}
