//! Modules that the host has given the VM itself, which no loader is asked to load.

use super::{Asker, ModuleKind};
use crate::bytecode::Unit;
use crate::runtime::{Handle, Result, Runtime};
use foldhash::HashMap;
use std::sync::Arc;

/// By name, each with its compiled code. One that is written in Rust has none, and is registered.
pub type Provided = Arc<HashMap<String, Option<Arc<Unit>>>>;

fn is_relative(specifier: &str) -> bool {
    specifier.starts_with("./") || specifier.starts_with("../")
}

/// A relative specifier as a path, from the folder of `referrer`.
fn join(referrer: &str, specifier: &str) -> Option<String> {
    let mut parts: Vec<_> = referrer.split('/').collect();
    parts.pop();
    for part in specifier.split('/') {
        match part {
            "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

impl Runtime {
    /// Makes `name` mean a module with these exports.
    pub fn provide_exports(&mut self, name: &str, exports: &[(&str, Handle)]) -> Result<()> {
        self.provide(name, None)?;
        self.add_synthetic_module(name, ModuleKind::JavaScript, exports).map(drop)
    }

    /// Makes the name of its source mean this unit, which runs when it is first imported.
    pub fn provide_unit(&mut self, unit: Arc<Unit>) -> Result<()> {
        self.provide(&unit.source.name.clone(), Some(unit))
    }

    fn provide(&mut self, name: &str, unit: Option<Arc<Unit>>) -> Result<()> {
        self.forget_module(name)?;
        Arc::make_mut(self.modules.provided.get_or_insert_default()).insert(name.to_owned(), unit);
        Ok(())
    }

    /// Forgets one that is written in Rust. A compiled one runs again when it is next imported.
    pub(super) fn forget_provided(&mut self, name: &str) {
        let provided = self.modules.provided.as_mut();
        if let Some(all) = provided.filter(|all| all.get(name).is_some_and(Option::is_none)) {
            Arc::make_mut(all).remove(name);
        }
    }

    /// The name of the provided module that `specifier` means. A loader resolves every relative one.
    pub(super) fn provided_name(&self, specifier: &str, referrer: &str) -> Option<String> {
        let provided = self.modules.provided.as_ref()?;
        let name = match is_relative(specifier) {
            true => self.modules.loader.is_none().then(|| join(referrer, specifier))??,
            false => specifier.to_owned(),
        };
        provided.contains_key(&name).then_some(name)
    }

    /// The code of a module: as it was provided, or else compiled from what the loader gives.
    pub(super) fn load_unit(
        &mut self,
        asker: Asker,
        specifier: &str,
        name: &str,
    ) -> Result<Arc<Unit>> {
        if let Some(unit) = self.modules.provided.as_ref().and_then(|all| all.get(name)?.clone()) {
            return Ok(unit);
        }
        let text = self.ask_loader(asker, specifier, |it| it.load(name, ModuleKind::JavaScript))?;
        self.compile_loaded(asker, name, text)
    }
}
