//! Where ES modules and CommonJS meet: <https://nodejs.org/api/esm.html#commonjs-namespaces>
//!
//! ES modules import a CommonJS module through a *facade*: a synthetic module whose evaluation runs
//! it, and then copies its exports into cells. Linking comes first, so the names are those that its
//! text shows, and any others that an importer asks for by name.

use super::load::Asker;
use super::{Module, ModuleFormat, ModuleKind, Part, Status};
use crate::bytecode::{Imported, Unit};
use crate::runtime::{Handle, PromiseState, Result, Runtime};
use crate::syntax::Source;
use crate::syntax::js::commonjs::visible_exports;
use crate::text::Units;
use foldhash::HashSet;
use std::sync::Arc;

impl Runtime {
    pub(super) fn is_commonjs_facade(&self, module: Module) -> bool {
        !self.part(module, Part::IsCommonJs).is_undefined()
    }

    pub(super) fn add_commonjs_facade(&mut self, unit: Arc<Unit>) -> Result<Module> {
        let facade = self.new_module(&unit.source.name, Status::Linked);
        self.set_part(facade, Part::IsCommonJs, Handle::bool(true));
        self.note_export(facade, self.string("default"), self.new_cell(Handle::UNDEFINED))?;
        let mut seen = HashSet::from_iter([unit.source.name.clone()]);
        let mut pending = self.note_visible_exports(facade, &unit.source)?;
        while let Some(name) = pending.pop() {
            if seen.insert(name.clone()) && self.format_of(&name) != ModuleFormat::Json {
                let load = |it: &mut dyn super::Loader| it.load(&name, ModuleKind::JavaScript);
                let text = self.ask_loader(Asker::Require, &name, load);
                if let Ok(text) = self.catch(text)? {
                    pending.extend(self.note_visible_exports(facade, &Source::new(&name, &text))?);
                }
            }
        }
        let body = self.commonjs_body(unit)?;
        self.set_part(facade, Part::Body, body);
        self.register_module(facade, ModuleKind::JavaScript)
    }

    /// Gives the names of the modules whose exports the source passes on.
    fn note_visible_exports(&mut self, facade: Module, source: &Source) -> Result<Vec<String>> {
        self.prepare_to_compile(source.bytes().len())?;
        let visible = self.run_compiler(|_| visible_exports(source))?;
        for name in &visible.names {
            self.turn(|rt| {
                rt.note_export(facade, rt.string(name), rt.new_cell(Handle::UNDEFINED))
            })?;
        }
        let mut passed_on = Vec::new();
        for specifier in &visible.passed_on {
            // The module may never require it, or may catch the failure.
            let name = self.resolve_name(Asker::Require, specifier, &source.name);
            passed_on.extend(self.catch(name)?.ok());
        }
        Ok(passed_on)
    }

    pub(super) fn evaluate_commonjs_facade(&mut self, facade: Module, body: Handle) -> Result<()> {
        let name = self.module_name(facade);
        let exports = match self.cached_exports(&name)? {
            Some(exports) => exports,
            None => self.load_commonjs(&name, Handle::UNDEFINED, body)?,
        };
        self.set_part(facade, Part::Required, exports);
        for (name, cell) in self.table_entries(self.part(facade, Part::Exports)) {
            self.turn(|rt| rt.copy_export(facade, name, cell))?;
        }
        Ok(())
    }

    /// A cell that holds the hole is for a name that the text does not show. If the module turns
    /// out not to have it either, it stops being an export.
    fn copy_export(&mut self, facade: Module, name: Handle, cell: Handle) -> Result<()> {
        let (exports, key) = (self.part(facade, Part::Required), self.to_key(name)?);
        let is_guess = self.cell_value(cell).is_hole();
        let value = if self.with_units(name, |units| units == Units::ascii("default")) {
            exports
        } else if exports.is_object() && self.own_property(exports, key)?.is_some() {
            let value = self.get(exports, key);
            self.catch(value)?.unwrap_or(Handle::UNDEFINED)
        } else if is_guess {
            self.remove_table_entry(self.part(facade, Part::Exports), name);
            return Ok(());
        } else {
            Handle::UNDEFINED
        };
        self.enter(|cx| {
            cx.value(cell).as_variable().expect("an export is a cell").set(cx, cx.value(value));
        });
        Ok(())
    }

    /// What an import of the default export of `found` should mean. A package's `module` entry often
    /// has none, where Node would import its CommonJS entry, which always has one.
    pub(super) fn with_default(
        &mut self,
        found: Module,
        specifier: &str,
        referrer: &str,
    ) -> Result<Module> {
        if self.interface_of(found).is_none_or(|it| it.exports.contains_key("default")) {
            return Ok(found);
        }
        let other = self.resolve_name(Asker::Require, specifier, referrer);
        let other =
            other.and_then(|name| self.named_module(specifier, &name, ModuleKind::JavaScript));
        Ok(self.catch(other)?.ok().filter(|&it| self.is_commonjs_facade(it)).unwrap_or(found))
    }

    /// Calls `visit` with each import of a name that its facade lacks.
    fn each_unknown_name(
        &mut self,
        module: Module,
        visit: impl Fn(&mut Self, Module, Handle, &Imported) -> Result<()>,
    ) -> Result<()> {
        let Some(interface) = self.interface_of(module) else { return Ok(()) };
        let forwarded = interface.forwarded().filter(|_| !interface.may_forward_types);
        interface.imports().chain(forwarded).try_for_each(|source| {
            self.scope(|rt| {
                let from = rt.dependency(module, source.request);
                let name = source.name.as_ref().filter(|_| rt.is_commonjs_facade(from));
                let name = name.map(|name| rt.string(name));
                match name.filter(|&name| rt.noted_export(from, name).is_none()) {
                    Some(name) => visit(rt, from, name, source),
                    None => Ok(()),
                }
            })
        })
    }

    /// Before linking, adds the names that `module` asks of CommonJS and that no text shows.
    pub(super) fn expect_commonjs_names(&mut self, module: Module) -> Result<()> {
        self.each_unknown_name(module, |rt, facade, name, _| {
            let cell = rt.new_cell(Handle::HOLE);
            rt.note_export(facade, name, cell)?;
            if rt.status(facade) == Status::Done {
                rt.copy_export(facade, name, cell)
            } else {
                Ok(())
            }
        })
    }

    /// Before `module` runs, refuses those that turned out not to exist.
    pub(super) fn check_commonjs_names(&mut self, module: Module) -> Result<()> {
        self.each_unknown_name(module, |rt, _, _, source| {
            Err(rt.bad_import(module, source, "is CommonJS, and has no export"))
        })
    }

    /// <https://nodejs.org/api/modules.html#loading-ecmascript-modules-using-require>
    pub(super) fn require_es_module(&mut self, module: Module) -> Result<Handle> {
        self.scope(|rt| rt.link_module(module))?;
        self.scope(|rt| rt.require_synchronous(module))?;
        let promise = self.evaluate_module(module)?;
        if let (PromiseState::Rejected, error) = self.promise_state(promise) {
            self.mark_handled(promise);
            return Err(self.rethrow(error));
        }
        if self.part(module, Part::Required).is_undefined() {
            let namespace = self.namespace(module);
            // The mark tells code that was compiled to CommonJS that `default` is the default export.
            let required = if self.has(namespace, "module.exports")? {
                self.get(namespace, "module.exports")?
            } else if self.has(namespace, "default")? && !self.has(namespace, "__esModule")? {
                self.marked_namespace(module)?
            } else {
                namespace
            };
            self.set_part(module, Part::Required, required);
        }
        Ok(self.part(module, Part::Required))
    }

    /// Refuses a graph that could not be run to its end now, before any of it has run.
    fn require_synchronous(&mut self, root: Module) -> Result<()> {
        let (mut pending, mut seen) = (vec![root], HashSet::default());
        while let Some(module) = pending.pop() {
            self.spend(1)?;
            let status = self.status(module);
            if matches!(status, Status::Done | Status::Failed)
                || !seen.insert(self.identity(module))
            {
                continue;
            }
            let (code, fault) = if status == Status::Waiting || self.has_top_level_await(module) {
                ("ERR_REQUIRE_ASYNC_MODULE", "needs a top-level await; use import()")
            } else if status == Status::Running {
                ("ERR_REQUIRE_CYCLE_MODULE", "is still running, in a cycle")
            } else {
                pending.extend((0..).map_while(|at| self.listed(module, Part::Dependencies, at)));
                continue;
            };
            let (root, name) = (self.module_name(root), self.module_name(module));
            let message = format_args!("Cannot require the ES module {root}: {name} {fault}");
            return Err(self.coded_error(code, message));
        }
        Ok(())
    }
}
