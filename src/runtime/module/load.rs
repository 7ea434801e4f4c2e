//! From a specifier to a compiled module, through the host's loader.

use super::{LoadError, Loader, Module, ModuleFormat, ModuleKind};
use crate::bytecode::{CommonJsUse, Request, Unit};
use crate::compile::Settings;
use crate::compile::js::Reading;
use crate::heap::{Class, Core, Native, function};
use crate::runtime::{Abort, Call, Handle, Result, Runtime};
use crate::syntax::Source;
use crate::text::Text;
use std::fmt::Display;
use std::sync::Arc;

/// `import.meta.resolve`. It holds the name of its module.
static RESOLVE: Native = function("resolve", 1, resolve_url);

fn resolve_url(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let specifier = rt.to_string(call.arg(0)).and_then(|it| rt.short_text(it))?;
    let referrer = rt.short_text(rt.captured(&call))?;
    let name = rt.resolve_name(Asker::Import, &specifier, &referrer)?;
    Ok(rt.string(&rt.meta_property(&name, "url").unwrap_or(name)))
}

/// Which of the two module systems wants a module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asker {
    Import,
    Require,
}

impl Runtime {
    /// The module that an import of `specifier` means, compiled if it is new.
    pub fn find_module(
        &mut self,
        specifier: &str,
        referrer: &str,
        kind: ModuleKind,
    ) -> Result<Module> {
        let name = self.resolve_name(Asker::Import, specifier, referrer)?;
        self.named_module(specifier, &name, kind)
    }

    pub(super) fn named_module(
        &mut self,
        specifier: &str,
        name: &str,
        kind: ModuleKind,
    ) -> Result<Module> {
        if let Some(known) = self.registered_module(name, kind) {
            return Ok(known);
        }
        if kind == ModuleKind::Json {
            let text = self.ask_loader(Asker::Import, specifier, |it| it.load(name, kind))?;
            let value = self.parse_json_file(name, &text)?;
            return self.add_synthetic_module(name, kind, &[("default", value)]);
        }
        let unit = self.load_unit(Asker::Import, specifier, name)?;
        match unit.commonjs {
            CommonJsUse::Wrapped => self.add_commonjs_facade(unit),
            _ => self.add_module(unit),
        }
    }

    pub fn resolve_name(&mut self, asker: Asker, specifier: &str, from: &str) -> Result<String> {
        if let Some(name) = self.provided_name(specifier, from) {
            return Ok(name);
        }
        self.ask_loader(asker, specifier, |loader| match asker {
            Asker::Import => loader.resolve(specifier, from),
            Asker::Require => loader.resolve_require(specifier, from),
        })
    }

    pub(super) fn format_of(&self, name: &str) -> ModuleFormat {
        match &self.modules.loader {
            Some(loader) => loader.lock().format(name),
            None => ModuleFormat::of_extension(name),
        }
    }

    pub(super) fn compile_loaded(
        &mut self,
        asker: Asker,
        name: &str,
        text: String,
    ) -> Result<Arc<Unit>> {
        let source = Source::new(name, &text);
        drop(text);
        let reading = self.declared_reading(name).unwrap_or(match asker {
            Asker::Import => Reading::ModuleOrCommonJs,
            Asker::Require => Reading::CommonJsOrModule,
        });
        // Only the program's own top level outlives it.
        let front_end = |source, settings| {
            reading.compile(source, Settings { keeps_top_level: false, ..settings })
        };
        self.compile(source, front_end).map_err(|abort| self.keep_throw_site(abort))
    }

    pub fn compile_as(&mut self, reading: Reading, source: Source) -> Result<Arc<Unit>> {
        self.compile(source, |source, settings| reading.compile(source, settings))
    }

    pub fn declared_reading(&self, name: &str) -> Option<Reading> {
        match self.format_of(name) {
            ModuleFormat::Module => Some(Reading::Module),
            ModuleFormat::CommonJs => Some(Reading::CommonJs),
            ModuleFormat::CommonJsOrModule => Some(Reading::CommonJsOrModule),
            ModuleFormat::Json | ModuleFormat::Unknown => None,
        }
    }

    /// How to read a program that the host runs. If the host or an earlier script has defined one of
    /// CommonJS's variables as a global, a script that uses them means those.
    pub fn reading_of_program(&self, name: &str) -> Reading {
        let has_own = self.enter(|cx| {
            let mut keys = ["require", "module", "exports"].into_iter().map(|name| cx.key(name));
            let scopes = [cx.global_lexicals(), cx.core(Core::Global)];
            keys.any(|key| scopes.iter().any(|scope| scope.own_property(cx, key).is_some()))
        });
        let guessed = if has_own { Reading::ScriptOrModule } else { Reading::Any };
        self.declared_reading(name).unwrap_or(guessed)
    }

    pub(super) fn ask_loader(
        &mut self,
        asker: Asker,
        specifier: &str,
        ask: impl FnOnce(&mut dyn Loader) -> std::result::Result<String, LoadError>,
    ) -> Result<String> {
        // A loader is likely to call the system, which takes as long as many turns of a loop.
        self.spend(16 + specifier.len() / 8)?;
        let answer = match &self.modules.loader {
            Some(loader) => ask(&mut *loader.lock()),
            None => Err("this VM has no module loader".into()),
        };
        self.check_clock()?;
        answer.map_err(|why| match asker {
            Asker::Import => self.coded_error(
                "ERR_MODULE_NOT_FOUND",
                format_args!("Cannot import \"{specifier:.500}\": {why}"),
            ),
            Asker::Require => self.coded_error(
                "MODULE_NOT_FOUND",
                format_args!("Cannot find module '{specifier:.500}': {why}"),
            ),
        })
    }

    /// Throws an `Error` with the `code` that Node gives it, which packages test for.
    pub(super) fn coded_error(&mut self, code: &str, message: impl Display) -> Abort {
        let error = self.new_error(Core::ErrorPrototype, message);
        let coded = self.create_property(error, "code", self.string(code));
        coded.err().unwrap_or_else(|| self.throw(error))
    }

    pub(super) fn parse_json_file(&mut self, name: &str, text: &str) -> Result<Handle> {
        self.reserve(2 * text.len())?;
        let text = self.text(Text::from(text.trim_start_matches('\u{feff}')))?;
        let parsed = (self.builtins.parse_json)(self, text);
        self.catch(parsed)?.or_else(|error| {
            let message = self.get(error, "message").and_then(|it| self.to_string(it))?;
            let message = self.with_units(message, |units| format!("{name}: {units}"));
            Err(self.syntax_error(message))
        })
    }

    /// The module of one of the requests of `module`.
    pub(super) fn load_request(
        &mut self,
        module: Module,
        request: &Request,
        wants_default: bool,
    ) -> Result<Module> {
        let mut attributes = request.attributes.iter();
        let kind = attributes.try_fold(ModuleKind::JavaScript, |_, (key, value)| {
            ModuleKind::of_attribute(key, value)
        });
        let kind = kind.map_err(|message| self.syntax_error(message));
        let referrer = self.module_name(module);
        let found = kind.and_then(|kind| self.find_module(&request.specifier, &referrer, kind));
        let found = found.and_then(|found| match wants_default {
            true => self.with_default(found, &request.specifier, &referrer),
            false => Ok(found),
        });
        // A syntax error has a place of its own.
        found.map_err(|abort| match self.is_placed_by_compiler() {
            true => abort,
            false => self.blame(abort, module, request.span),
        })
    }

    fn meta_properties(&self, name: &str) -> Vec<(String, String)> {
        self.modules.loader.as_ref().map(|it| it.lock().meta(name)).unwrap_or_default()
    }

    pub(super) fn meta_property(&self, name: &str, key: &str) -> Option<String> {
        self.meta_properties(name).into_iter().find(|(it, _)| it == key).map(|(_, value)| value)
    }

    /// `import.meta`, in the running module. Its program keeps it, so that a function which
    /// outlives the module does not hold the module's exports.
    pub(in crate::runtime) fn import_meta(&mut self) -> Result<Handle> {
        let (known, unit) = self.enter(|cx| {
            let program = cx.stack.top().code().program();
            (cx.root(program.owner.get()), program.unit.clone())
        });
        if known.is_object() {
            return Ok(known);
        }
        let (meta, name) = (self.new_instance(Class::Plain, Handle::NULL, &[]), &unit.source.name);
        let mut properties = self.meta_properties(name);
        if properties.iter().all(|(key, _)| key != "url") {
            properties.push(("url".to_owned(), name.clone()));
        }
        self.create_property(meta, "resolve", self.new_function(&RESOLVE, &[self.string(name)]))?;
        for (key, value) in properties {
            self.create_property(meta, key.as_str(), self.string(&value))?;
        }
        self.enter(|cx| cx.stack.top().code().program().owner.set(cx, cx.value(meta)));
        Ok(meta)
    }
}
