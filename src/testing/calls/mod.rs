//! Scripts that call random functions of a VM with hostile arguments.

mod optional;
mod samples;
mod write;

use crate::{Function, Result, Vm};
use serde::Deserialize;

/// The functions that a script can reach in some VM, and a generator of calls to them.
///
/// The arguments are edge values, and getters, proxies, iterators and callbacks that collect, resize,
/// detach, throw or call back in. A script prints each result or error, and catches what it can.
///
/// ```
/// use upvale::testing::{Calls, bytes_from_seed};
///
/// let mut vm = upvale::Vm::new();
/// vm.define("price", |sku: String| sku.len())?;
/// let calls = Calls::find(vm)?.focus(|path| path == "price");
/// assert!(calls.script(&bytes_from_seed(1)).contains("price"));
/// # Ok::<(), upvale::Error>(())
/// ```
#[derive(Debug, Deserialize)]
pub struct Calls {
    functions: Vec<Callee>,
    /// Every property key that was met, as source.
    keys: Vec<String>,
    /// The indices of the functions that statements call.
    #[serde(skip)]
    targets: Vec<usize>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Callee {
    /// An expression for it, such as `Map.prototype.get`.
    path: String,
    /// An expression for the object that has it.
    holder: String,
    /// Such as `.get`, unless it is an accessor.
    member: Option<String>,
    /// The indices of the samples that inherit it.
    receivers: Vec<usize>,
    length: usize,
    is_class: bool,
}

impl Calls {
    /// Walks the global object of `vm`, and the prototypes that only instances lead to. The
    /// walk is not held to the VM's limits.
    pub fn find(mut vm: Vm) -> Result<Calls> {
        vm.set_fuel(None);
        vm.set_timeout(None);
        vm.set_max_memory(usize::MAX);
        let walk: Function = vm.eval_named("walk.js", include_str!("walk.js"))?;
        let calls: Calls = vm.call(&walk, (&*samples::SAMPLES,))?;
        Ok(calls.focus(|_| true))
    }

    /// Makes statements call only the functions whose [path](Self::paths) is wanted. The others
    /// still serve as arguments and side effects.
    ///
    /// # Panics
    /// If none is wanted.
    #[must_use]
    pub fn focus(mut self, mut is_wanted: impl FnMut(&str) -> bool) -> Calls {
        let indices = 0..self.functions.len();
        self.targets = indices.filter(|&index| is_wanted(&self.functions[index].path)).collect();
        assert!(!self.targets.is_empty(), "no function has a path that is wanted");
        self
    }

    /// An expression for each function in focus, such as `price` or `Cart.prototype.add`.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().map(|&index| self.functions[index].path.as_str())
    }

    /// Makes a script from any bytes. It may never end, so run it with fuel and a memory limit.
    /// It collects by calling `gc`, if the VM has [`shell_globals`](crate::Builder::shell_globals).
    pub fn script(&self, bytes: &[u8]) -> String {
        write::script(self, bytes)
    }
}
