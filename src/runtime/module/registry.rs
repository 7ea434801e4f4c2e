//! Which module each name means now.

use super::{Module, ModuleKind, Part, Status};
use crate::heap::Class;
use crate::runtime::{Handle, Result, Runtime};

/// The slots of the registry's record.
#[derive(Clone, Copy)]
pub enum Shelf {
    /// A table from names to modules.
    JavaScript,
    /// Another, since one name can be imported both ways.
    Json,
    /// `require.cache`
    Required,
    /// `require.main`
    Main,
}

const KINDS: [ModuleKind; 2] = [ModuleKind::JavaScript, ModuleKind::Json];

impl Runtime {
    fn registry(&mut self) -> Handle {
        let anchor = self.modules.registry.unwrap_or_else(|| {
            let cache = self.new_instance(Class::Plain, Handle::NULL, &[]);
            let shelves = [self.new_table(), self.new_table(), cache, Handle::UNDEFINED];
            self.anchor("module", self.new_record(&shelves))
        });
        self.modules.registry = Some(anchor);
        self.anchored(anchor)
    }

    pub(super) fn shelf(&mut self, shelf: Shelf) -> Handle {
        let registry = self.registry();
        self.internal(registry, shelf as usize)
    }

    pub(super) fn set_main_module(&mut self, module: Handle) {
        let registry = self.registry();
        self.set_internal(registry, Shelf::Main as usize, module);
    }

    fn table_for(&mut self, kind: ModuleKind) -> Handle {
        self.shelf(if kind == ModuleKind::Json { Shelf::Json } else { Shelf::JavaScript })
    }

    pub fn registered_module(&mut self, name: &str, kind: ModuleKind) -> Option<Module> {
        let table = self.table_for(kind);
        self.table_entry(table, self.string(name)).map(Module)
    }

    pub(super) fn register_module(&mut self, module: Module, kind: ModuleKind) -> Result<Module> {
        let table = self.table_for(kind);
        self.set_table_entry(table, self.part(module, Part::Name), module.0).map(|()| module)
    }

    /// Makes the next `import` or `require` of this name load it again. Says whether it was known.
    pub fn forget_module(&mut self, name: &str) -> Result<bool> {
        let (cache, file) = (self.shelf(Shelf::Required), self.file_of(name));
        let mut was_known = self.has(cache, file.as_str())?;
        self.delete(cache, file.as_str())?;
        for kind in KINDS {
            let table = self.table_for(kind);
            was_known |= self.remove_table_entry(table, self.string(name));
        }
        self.forget_provided(name);
        self.modules.loader.iter().for_each(|loader| loader.lock().forget(name));
        Ok(was_known)
    }

    /// Forgets the modules that a stop has left half run, or waiting for jobs that it has dropped.
    /// Those that are linked to them go too, since they cannot have finished either.
    pub fn forget_unfinished_modules(&mut self) {
        if self.modules.registry.is_none() {
            return;
        }
        _ = self.scope(|rt| {
            let table = rt.table_for(ModuleKind::JavaScript);
            for (name, module) in rt.table_entries(table) {
                let status = rt.status(rt.cycle_root(Module(module)));
                if !matches!(status, Status::Done | Status::Failed) {
                    rt.remove_table_entry(table, name);
                }
            }
            Ok(())
        });
    }
}
