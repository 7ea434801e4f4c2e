//! A [`Loader`] of files and npm packages, which reads only within the folders that it is given.

mod encoding;
mod folders;
mod names;
mod packages;
mod resolve;

pub use encoding::decode;

use crate::syntax::extension_of;
use crate::{LoadError, Loader, ModuleFormat, ModuleKind};
use names::{EMPTY_MODULE, Target};
use resolve::{Caller, Resolver};
use std::path::{Path, PathBuf};

/// Loads ES modules, CommonJS and JSON from files, and from the packages in `node_modules`.
///
/// A module's name is its real path, relative to the loader's folder if it lies below that.
///
/// ```
/// let loader = upvale::files::FileLoader::new("examples");
/// let mut vm = upvale::Vm::builder().loader(loader).build();
/// let refusal = vm.require::<()>("../Cargo.toml").unwrap_err();
/// assert!(refusal.to_string().contains("outside the folders"));
/// ```
#[must_use]
pub struct FileLoader {
    settings: Settings,
    /// Made for the first import, since many programs have none.
    resolver: Option<Resolver>,
}

#[derive(Clone)]
struct Settings {
    folder: PathBuf,
    allowed: Vec<PathBuf>,
    program: Option<String>,
    max_file_bytes: usize,
    advice: Option<String>,
}

impl FileLoader {
    /// Reads below `folder`. The host's own imports, and the names that it gives to sources, are
    /// relative to it.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let (allowed, program, advice) = Default::default();
        let max_file_bytes = 256 << 20;
        let settings = Settings { folder: folder.into(), allowed, program, max_file_bytes, advice };
        FileLoader { settings, resolver: None }
    }

    /// Reads below this folder too. One that does not exist allows nothing.
    pub fn allow(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.allowed.push(folder.into());
        self
    }

    /// Says that the host runs the file at `path` under that name. Its folder is allowed, and an
    /// import of the file gives the running module.
    pub fn program(mut self, path: &str) -> Self {
        self.settings.program = Some(path.to_owned());
        self
    }

    /// Refuses a larger file without reading it. The default is 256 MiB.
    pub fn max_file_bytes(mut self, bytes: usize) -> Self {
        self.settings.max_file_bytes = bytes;
        self
    }

    /// Ends each refusal that another folder might mend, to tell users how to allow one.
    pub fn advice(mut self, text: &str) -> Self {
        self.settings.advice = Some(text.to_owned());
        self
    }

    fn resolver(&mut self) -> &mut Resolver {
        self.resolver.get_or_insert_with(|| Resolver::new(self.settings.clone()))
    }
}

impl Loader for FileLoader {
    fn resolve(&mut self, specifier: &str, referrer: &str) -> Result<String, LoadError> {
        self.resolver().resolve(Caller::Import, specifier, referrer)
    }

    fn resolve_require(&mut self, specifier: &str, referrer: &str) -> Result<String, LoadError> {
        self.resolver().resolve(Caller::Require, specifier, referrer)
    }

    fn load(&mut self, name: &str, kind: ModuleKind) -> Result<String, LoadError> {
        match (kind, extension_of(name).as_str()) {
            _ if name == EMPTY_MODULE => Ok(String::new()),
            (ModuleKind::JavaScript, "json") => Err("JSON needs `with { type: \"json\" }`".into()),
            (_, "node") => Err("it is a native addon of Node.js".into()),
            _ => {
                let resolver = self.resolver();
                Ok(resolver.read(&resolver.target_of(name).path)?)
            }
        }
    }

    fn format(&mut self, name: &str) -> ModuleFormat {
        match ModuleFormat::of_extension(name) {
            _ if name == EMPTY_MODULE => ModuleFormat::CommonJs,
            // A name such as `<eval>` is that of no file.
            ModuleFormat::Unknown if !name.starts_with('<') => {
                let resolver = self.resolver();
                resolver.format_by_package(&resolver.target_of(name).path)
            }
            format => format,
        }
    }

    fn meta(&mut self, name: &str) -> Vec<(String, String)> {
        let target = self.resolver().target_of(name);
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let folder = target.path.parent().unwrap_or(&target.path);
        [("dirname", text(folder)), ("filename", text(&target.path)), ("url", target.url())]
            .map(|(key, value)| (key.to_owned(), value))
            .into()
    }

    fn source_map(&mut self, name: &str, url: &str) -> Option<String> {
        let resolver = self.resolver();
        let target = Target::of_url(resolver.target_of(name).path.parent()?, url).ok()?;
        resolver.read(&target.path).ok()
    }

    fn forget(&mut self, _: &str) {
        self.resolver.iter_mut().for_each(Resolver::clear_caches);
    }
}
