//! What a host implements to give scripts their modules.

use crate::syntax::extension_of;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Why a [`Loader`] cannot give a module. The script sees an `Error` with its message.
pub type LoadError = Box<dyn std::error::Error + Send + Sync>;

/// How an import wants its source read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ModuleKind {
    /// An import with no `type`, or a `require` of anything but JSON.
    JavaScript,
    /// An import `with { type: "json" }`, or a `require` of JSON.
    Json,
}

/// What a module's name, or the package around it, says of its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModuleFormat {
    /// An ES module.
    Module,
    /// CommonJS.
    CommonJs,
    /// CommonJS, unless it has syntax that only an ES module may have.
    CommonJsOrModule,
    /// JSON.
    Json,
    /// Nothing. To `require` it is as `CommonJsOrModule`. To `import` it is an ES module, unless
    /// it uses the variables of CommonJS and has none of a module's own syntax.
    Unknown,
}

/// Finds the modules that scripts import or require. A VM without one can load nothing.
pub trait Loader: Send + 'static {
    /// The name of the module that `specifier` means in the script or module named `referrer`,
    /// which is empty for an import by the host. All imports of one name share one module.
    fn resolve(&mut self, specifier: &str, referrer: &str) -> Result<String, LoadError>;

    /// The source of a module that [`resolve`](Self::resolve) has named.
    fn load(&mut self, name: &str, kind: ModuleKind) -> Result<String, LoadError>;

    /// As [`resolve`](Self::resolve), for a call of `require`.
    fn resolve_require(&mut self, specifier: &str, referrer: &str) -> Result<String, LoadError> {
        self.resolve(specifier, referrer)
    }

    /// How to read a module. By default its extension decides.
    fn format(&mut self, name: &str) -> ModuleFormat {
        ModuleFormat::of_extension(name)
    }

    /// The properties of a module's `import.meta`. Its `url` is its name, unless this gives one.
    /// CommonJS takes `__filename` and `__dirname` from `filename` and `dirname`.
    fn meta(&mut self, _name: &str) -> Vec<(String, String)> {
        Vec::new()
    }

    /// The text of the source map at `url`, which the source named `name` gives in its
    /// `sourceMappingURL` comment. It is asked for when a place in that source is first shown.
    /// An inline map needs no loader.
    fn source_map(&mut self, _name: &str, _url: &str) -> Option<String> {
        None
    }

    /// Hears that the host has forgotten a module, so that it can drop what it has cached.
    fn forget(&mut self, _name: &str) {}
}

/// A loader that sources can keep, to ask for their maps later.
#[derive(Clone)]
pub struct SharedLoader(Arc<Mutex<dyn Loader>>);

impl SharedLoader {
    pub fn new(loader: impl Loader) -> Self {
        SharedLoader(Arc::new(Mutex::new(loader)))
    }

    pub fn lock(&self) -> MutexGuard<'_, dyn Loader> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ModuleKind {
    /// The kind that one attribute of an import asks for.
    pub(super) fn of_attribute(key: &str, value: &str) -> Result<Self, String> {
        match (key, value) {
            ("type", "json") => Ok(ModuleKind::Json),
            ("type", _) => Err(format!("The module type \"{value:.60}\" is not supported")),
            _ => Err(format!("The import attribute '{key:.60}' is not supported")),
        }
    }
}

impl ModuleFormat {
    /// What `.mjs`, `.cjs`, `.mts`, `.cts` or `.json` says, in any letter case.
    pub fn of_extension(name: &str) -> Self {
        match extension_of(name).as_str() {
            "mjs" | "mts" => ModuleFormat::Module,
            "cjs" => ModuleFormat::CommonJs,
            // TypeScript writes `import` and `export` in these too.
            "cts" => ModuleFormat::CommonJsOrModule,
            "json" => ModuleFormat::Json,
            _ => ModuleFormat::Unknown,
        }
    }
}
