//! CommonJS: <https://nodejs.org/api/modules.html>
//!
//! A source is compiled as the body of a function. `require.cache` is the only list of these
//! modules, so a script that deletes an entry has it loaded again.

use super::load::Asker;
use super::registry::Shelf;
use super::{ModuleFormat, ModuleKind};
use crate::bytecode::{CommonJsUse, Unit};
use crate::heap::{Attrs, Native, function};
use crate::runtime::{Call, Descriptor, Event, Handle, Result, Runtime};
use std::sync::Arc;

/// It holds the name of its module, and the `module` object.
static REQUIRE: Native = function("require", 1, |rt, call| {
    let (specifier, name) = resolve(rt, &call)?;
    let [_, module] = rt.internals(call.callee);
    rt.require(&specifier, &name, module)
});

/// `require.resolve`. It holds the name of its module.
static RESOLVE: Native = function("resolve", 1, |rt, call| {
    let (_, name) = resolve(rt, &call)?;
    Ok(rt.string(&rt.file_of(&name)))
});

/// The specifier of a call, and the name that it means.
fn resolve(rt: &mut Runtime, call: &Call) -> Result<(String, String)> {
    if !call.arg(0).is_string() {
        return Err(rt.expected(call.arg(0), "the name of a module"));
    }
    let specifier = rt.to_string(call.arg(0)).and_then(|it| rt.short_text(it))?;
    let referrer = rt.short_text(rt.captured(call))?;
    let name = rt.resolve_name(Asker::Require, &specifier, &referrer)?;
    Ok((specifier, name))
}

impl Runtime {
    /// Runs a CommonJS unit as the program. Gives `module.exports`, and the value of its last
    /// statement.
    pub fn run_main_commonjs(&mut self, unit: Arc<Unit>) -> Result<(Handle, Handle)> {
        self.notify(Event::Running(&unit));
        let name = unit.source.name.clone();
        self.forget_module(&name)?;
        let (body, module) = (self.commonjs_body(unit)?, self.new_commonjs(&name, Handle::NULL)?);
        self.set(module, "id", self.string("."))?;
        self.set_main_module(module);
        self.enter(|cx| cx.tracker.keeps_next_environment.set(self.settings.keeps_top_level));
        let value = self.run_commonjs(&name, module, body)?;
        Ok((self.get(module, "exports")?, value))
    }

    /// What CommonJS calls the module of this name.
    pub(super) fn file_of(&self, name: &str) -> String {
        self.meta_property(name, "filename").unwrap_or_else(|| name.to_owned())
    }

    /// `name` is what `specifier` has resolved to.
    pub fn require(&mut self, specifier: &str, name: &str, parent: Handle) -> Result<Handle> {
        if let Some(exports) = self.cached_exports(name)? {
            return Ok(exports);
        }
        if self.format_of(name) == ModuleFormat::Json {
            return self.require_json(specifier, name, parent);
        }
        let known = self.registered_module(name, ModuleKind::JavaScript);
        if let Some(known) = known.filter(|&it| !self.is_commonjs_facade(it)) {
            return self.require_es_module(known);
        }
        let unit = self.load_unit(Asker::Require, specifier, name)?;
        if unit.commonjs != CommonJsUse::Wrapped {
            return self.add_module(unit).and_then(|module| self.require_es_module(module));
        }
        let body = self.commonjs_body(unit)?;
        self.load_commonjs(name, parent, body)
    }

    fn require_json(&mut self, specifier: &str, name: &str, parent: Handle) -> Result<Handle> {
        let text =
            self.ask_loader(Asker::Require, specifier, |it| it.load(name, ModuleKind::Json))?;
        let (value, module) =
            (self.parse_json_file(name, &text)?, self.new_commonjs(name, parent)?);
        self.set(module, "exports", value)?;
        self.set(module, "loaded", Handle::bool(true))?;
        let cache = self.shelf(Shelf::Required);
        self.set(cache, self.file_of(name).as_str(), module).map(|()| value)
    }

    /// The `exports` of a module that has run, or is running.
    pub(super) fn cached_exports(&mut self, name: &str) -> Result<Option<Handle>> {
        let cache = self.shelf(Shelf::Required);
        let module = self.get(cache, self.file_of(name).as_str())?;
        if module.is_undefined() { Ok(None) } else { self.get(module, "exports").map(Some) }
    }

    /// The function whose body is the source of the unit.
    pub(super) fn commonjs_body(&mut self, unit: Arc<Unit>) -> Result<Handle> {
        self.call(self.load(unit, &[]), Handle::UNDEFINED, &[])
    }

    /// Runs a new module, and gives its `exports`.
    pub(super) fn load_commonjs(
        &mut self,
        name: &str,
        parent: Handle,
        body: Handle,
    ) -> Result<Handle> {
        let module = self.new_commonjs(name, parent)?;
        self.run_commonjs(name, module, body)?;
        self.get(module, "exports")
    }

    /// A `module` object.
    fn new_commonjs(&mut self, name: &str, parent: Handle) -> Result<Handle> {
        let (module, file) = (self.new_object(), self.file_of(name));
        let folder = self.meta_property(name, "dirname");
        let folder = folder.as_deref().or(file.rsplit_once('/').map(|it| it.0)).unwrap_or(".");
        let (file, folder) = (self.string(&file), self.string(folder));
        for (key, value) in [
            ("id", file),
            ("path", folder),
            ("exports", self.new_object()),
            ("filename", file),
            ("loaded", Handle::bool(false)),
        ] {
            self.create_property(module, key, value)?;
        }
        self.define(module, "parent", Descriptor::data(parent, Attrs::HIDDEN)).map(|()| module)
    }

    /// The `require` of the source with this name. `module` is the parent of what it loads.
    pub fn new_require(&mut self, name: &str, module: Handle) -> Result<Handle> {
        let name = self.string(name);
        let require = self.new_function(&REQUIRE, &[name, module]);
        for (key, value) in [
            ("resolve", self.new_function(&RESOLVE, &[name])),
            ("main", self.shelf(Shelf::Main)),
            ("cache", self.shelf(Shelf::Required)),
        ] {
            self.create_property(require, key, value)?;
        }
        Ok(require)
    }

    /// A module that throws, or that a limit stops, leaves the cache.
    fn run_commonjs(&mut self, name: &str, module: Handle, body: Handle) -> Result<Handle> {
        let (cache, require) = (self.shelf(Shelf::Required), self.new_require(name, module)?);
        self.define(module, "require", Descriptor::data(require, Attrs::HIDDEN))?;

        let (file, folder) = (self.get(module, "filename")?, self.get(module, "path")?);
        let (exports, key) = (self.get(module, "exports")?, self.to_key(file)?);
        self.set(cache, key, module)?;
        let value = self.call(body, exports, &[exports, require, module, file, folder]);
        let value = value.inspect_err(|_| {
            self.enter(|cx| cx.object(cache).try_remove(cx, cx.key(key)));
        })?;
        let loaded = self.key("loaded");
        self.try_set(module, loaded, Handle::bool(true), module).map(|_| value)
    }
}
