//! From a specifier to a compiled module, through the host's loader.

use super::{ModuleId, Part};
use crate::bytecode::{Exported, Interface, SharedVariable};
use crate::compile;
use crate::heap::{Core, Value};
use crate::runtime::{Abort, Handle, Result, Runtime};
use crate::syntax::Source;
use crate::text::Text;
use std::fmt::Display;
use std::sync::Arc;

/// Why a [`Loader`] cannot give a module. The script sees an `Error` with its message.
pub type LoadError = Box<dyn std::error::Error + Send + Sync>;

/// How an import wants its source read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ModuleKind {
    /// An import with no `type`.
    JavaScript,
    /// An import `with { type: "json" }`.
    Json,
}

/// Finds the modules that scripts import. A VM without one can import nothing.
pub trait Loader: Send + 'static {
    /// The name of the module that `specifier` means in the script or module named `referrer`,
    /// which is empty for an import by the host. All imports of one name share one module.
    fn resolve(
        &mut self,
        specifier: &str,
        referrer: &str,
    ) -> std::result::Result<String, LoadError>;

    /// The source of a module that [`resolve`](Self::resolve) has named.
    fn load(&mut self, name: &str, kind: ModuleKind) -> std::result::Result<String, LoadError>;

    /// The properties of a module's `import.meta`. Its `url` is its name, unless this gives one.
    fn meta(&mut self, _name: &str) -> Vec<(String, String)> {
        Vec::new()
    }
}

impl ModuleKind {
    /// The kind that one attribute of an import asks for.
    pub(super) fn of_attribute(key: &str, value: &str) -> std::result::Result<Self, String> {
        match (key, value) {
            ("type", "json") => Ok(ModuleKind::Json),
            ("type", _) => Err(format!("The module type \"{value:.60}\" is not supported")),
            _ => Err(format!("The import attribute '{key:.60}' is not supported")),
        }
    }
}

impl Runtime {
    /// The module that `specifier` means, compiled if it is new.
    pub fn find_module(
        &mut self,
        specifier: &str,
        referrer: &str,
        kind: ModuleKind,
    ) -> Result<ModuleId> {
        let name: Arc<str> =
            self.ask_loader(specifier, |it| it.resolve(specifier, referrer))?.into();
        if let Some(&known) = self.modules.by_name.get(&(name.clone(), kind)) {
            return Ok(known);
        }
        let text = self.ask_loader(specifier, |loader| loader.load(&name, kind))?;
        if kind == ModuleKind::Json {
            return self.add_json(name, &text);
        }
        let source = Source::new(&name, &text);
        drop(text);
        let unit = self.compile(source, compile::js::module);
        let unit = unit.map_err(|abort| self.keep_throw_site(abort))?;
        self.add_module(unit)
    }

    fn ask_loader(
        &mut self,
        specifier: &str,
        ask: impl FnOnce(&mut dyn Loader) -> std::result::Result<String, LoadError>,
    ) -> Result<String> {
        let answer = match &mut self.modules.loader {
            Some(loader) => ask(loader.as_mut()),
            None => Err("this VM has no module loader".into()),
        };
        self.check_clock()?;
        answer.map_err(|why| {
            self.plain_error(format_args!("Cannot import \"{specifier:.500}\": {why}"))
        })
    }

    pub(super) fn plain_error(&mut self, message: impl Display) -> Abort {
        let error = self.new_error(Core::ErrorPrototype, message);
        self.throw(error)
    }

    fn add_json(&mut self, name: Arc<str>, text: &str) -> Result<ModuleId> {
        self.reserve(2 * text.len())?;
        let text = self.text(Text::from(text))?;
        let parsed = (self.builtins.parse_json)(self, text);
        let value = match self.catch(parsed)? {
            Ok(value) => value,
            Err(error) => {
                let message = self.get(error, "message").and_then(|it| self.to_string(it))?;
                let message = self.with_units(message, |units| format!("{name}: {units}"));
                return Err(self.syntax_error(message));
            }
        };
        let interface = Interface {
            variables: vec![SharedVariable::Own { has_dead_zone: false }],
            exports: [("default".into(), Exported::Slot(0))].into_iter().collect(),
            ..Interface::default()
        };
        let id = self.register_module(name, Arc::new(interface), None)?;
        self.enter(|cx| {
            let variable = Value::as_variable(self.shared_slot(cx, id, 0).get());
            variable.expect("it has a cell").set(cx, cx.value(value));
        });
        Ok(id)
    }

    /// The module of a request of `id`. Its earlier requests have been loaded.
    pub(super) fn load_request(&mut self, id: ModuleId, index: usize) -> Result<ModuleId> {
        let module = &self.modules[id];
        if let Some(&known) = module.dependencies.get(index) {
            return Ok(known);
        }
        let (interface, referrer) = (module.interface.clone(), module.name.clone());
        let request = &interface.requests[index];
        let mut attributes = request.attributes.iter();
        let kind = attributes.try_fold(ModuleKind::JavaScript, |_, (key, value)| {
            ModuleKind::of_attribute(key, value)
        });
        self.throw_site = None;
        let found = kind
            .map_err(|message| self.syntax_error(message))
            .and_then(|kind| self.find_module(&request.specifier, &referrer, kind));
        match found {
            Ok(found) => self.modules[id].dependencies.push(found),
            // A syntax error has a place of its own.
            Err(abort) if self.throw_site.is_some() => return Err(abort),
            Err(abort) => return Err(self.blame(abort, id, request.span)),
        }
        found
    }

    /// `import.meta`, in the running module.
    pub(in crate::runtime) fn import_meta(&mut self) -> Result<Handle> {
        let id =
            ModuleId::of(self.enter(|cx| cx.root(cx.stack.top().code().program().owner.get())));
        if self.module_part(id, Part::Meta).is_undefined() {
            let (meta, name) = (self.new_object(), self.modules[id].name.clone());
            self.try_set_prototype(meta, Handle::NULL)?;
            let mut properties =
                self.modules.loader.as_mut().map(|it| it.meta(&name)).unwrap_or_default();
            if properties.iter().all(|(key, _)| key != "url") {
                properties.push(("url".to_owned(), name.to_string()));
            }
            for (key, value) in properties {
                self.create_property(meta, key.as_str(), self.string(&value))?;
            }
            self.set_module_part(id, Part::Meta, meta);
        }
        Ok(self.module_part(id, Part::Meta))
    }
}
