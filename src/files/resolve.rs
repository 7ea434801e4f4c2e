//! From a specifier to a file that may be read, and what its package says of it.

use super::folders::{Folders, Outside};
use super::names::{EMPTY_MODULE, Target, is_file_url, is_path, split_suffix, unescape};
use super::packages::{Packages, package_of};
use super::{Settings, decode};
use crate::{LoadError, ModuleFormat};
use foldhash::HashMap;
use oxc_resolver::{FileSystem, ResolveError};
use std::cell::OnceCell;
use std::io;
use std::path::{Path, PathBuf};

/// The caches are emptied at this many answers, since a script can ask without end.
const MAX_CACHED: usize = 8192;
/// No system has a longer path.
const MAX_SPECIFIER_BYTES: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Caller {
    Import,
    Require,
}

pub struct Resolver {
    settings: Settings,
    /// The real path of the loader's folder.
    base: PathBuf,
    /// The real path of the program.
    program: Option<PathBuf>,
    folders: Folders,
    packages: OnceCell<Packages>,
    /// By the caller, its folder and the specifier.
    names: HashMap<(Caller, PathBuf, String), String>,
    /// By folder.
    formats: HashMap<PathBuf, ModuleFormat>,
    cached_bytes: usize,
}

#[derive(serde::Deserialize)]
struct Manifest {
    r#type: Option<String>,
}

impl Resolver {
    pub fn new(settings: Settings) -> Self {
        let real = |path: PathBuf| {
            path.canonicalize().or_else(|_| std::path::absolute(&path)).unwrap_or(path)
        };
        let base = real(settings.folder.clone());
        let program = settings.program.as_ref().map(|name| real(base.join(name)));
        let allowed = settings.allowed.iter().chain([&settings.folder]).map(PathBuf::as_path);
        let folders = Folders::allowing(allowed.chain(program.as_deref().and_then(Path::parent)));
        let (packages, names, formats, cached_bytes) = Default::default();
        Resolver { settings, base, program, folders, packages, names, formats, cached_bytes }
    }

    pub fn clear_caches(&mut self) {
        (self.names, self.formats, self.cached_bytes) = Default::default();
        self.folders.clear_cache();
        self.packages.get().inspect(|packages| packages.clear_cache());
    }

    pub fn target_of(&self, name: &str) -> Target {
        match &self.program {
            Some(path) if self.settings.program.as_deref() == Some(name) => {
                Target { path: path.clone(), suffix: String::new() }
            }
            _ => Target::of_name(&self.base, name),
        }
    }

    pub fn read(&self, path: &Path) -> io::Result<String> {
        decode(&self.folders.read_file(path, self.settings.max_file_bytes)?)
    }

    pub fn resolve(
        &mut self,
        caller: Caller,
        specifier: &str,
        referrer: &str,
    ) -> Result<String, LoadError> {
        let from = self.target_of(referrer).path;
        let folder = from.parent().filter(|_| !referrer.is_empty()).unwrap_or(&self.base);
        let question = (caller, folder.to_owned(), specifier.to_owned());
        if let Some(known) = self.names.get(&question) {
            return Ok(known.clone());
        }
        let name = self.find(caller, &question.1, specifier, &from).and_then(|it| self.name_of(it));
        // After a failure, the missing file may be written or installed.
        if name.is_err() || self.names.len() >= MAX_CACHED || self.cached_bytes > MAX_CACHED * 256 {
            self.clear_caches();
        }
        let name = name.map_err(|why| self.with_advice(why))?;
        self.cached_bytes += specifier.len() + name.len();
        self.names.insert(question, name.clone());
        Ok(name)
    }

    fn name_of(&self, target: Option<Target>) -> Result<String, LoadError> {
        let Some(target) = target else { return Ok(EMPTY_MODULE.to_owned()) };
        let is_program = Some(&target.path) == self.program.as_ref() && target.suffix.is_empty();
        self.settings
            .program
            .clone()
            .filter(|_| is_program)
            .map_or_else(|| target.name(&self.base), Ok)
    }

    fn with_advice(&self, why: LoadError) -> LoadError {
        let cause = why.downcast_ref::<io::Error>().and_then(io::Error::get_ref);
        let is_apt = why.is::<NotInstalled>() || cause.is_some_and(|it| it.is::<Outside>());
        match &self.settings.advice {
            Some(advice) if is_apt => format!("{why}; {advice}").into(),
            _ => why,
        }
    }

    /// Gives `None` for a module that its package has emptied.
    fn find(
        &self,
        caller: Caller,
        folder: &Path,
        specifier: &str,
        from: &Path,
    ) -> Result<Option<Target>, LoadError> {
        if specifier.len() > MAX_SPECIFIER_BYTES {
            return Err("it is too long".into());
        }
        let is_url = caller == Caller::Import;
        let spelled = match is_path(specifier) || (is_url && is_file_url(specifier)) {
            true if is_url => Some(Target::of_url(folder, specifier)?),
            true => Some(Target { path: folder.join(specifier), suffix: String::new() }),
            false => None,
        };
        let (found, suffix) = match &spelled {
            Some(Target { path, suffix }) => (self.find_file(caller, path)?, suffix.as_str()),
            // A specifier that opens with `#` is one of its package's `imports`.
            None if is_url && !specifier.starts_with('#') => {
                let (path, suffix) = split_suffix(specifier);
                (self.by_rules(caller, folder, &unescape(path)?), suffix)
            }
            None => (self.by_rules(caller, folder, specifier), ""),
        };
        let why: LoadError = match found {
            Ok(path) => {
                return Ok(Some(Target {
                    path: self.folders.real_path(&path)?,
                    suffix: suffix.to_owned(),
                }));
            }
            Err(ResolveError::Ignored(_)) => return Ok(None),
            Err(ResolveError::Json(fault)) => {
                format!("{} is not valid: {}", fault.path.display(), fault.message).into()
            }
            Err(ResolveError::NotFound(_)) if spelled.is_some() => "there is no such file".into(),
            Err(_) if self.packages().is_builtin(folder, specifier) => {
                let asker =
                    package_of(from).map(|it| format!("; the package \"{it}\" asked for it"));
                let why = "it is a built-in module of Node.js, and upvale has none of those";
                format!("{why}{}", asker.unwrap_or_default()).into()
            }
            Err(ResolveError::NotFound(_)) if specifier.contains(':') => {
                "only paths, `file:` URLs and packages can be loaded".into()
            }
            Err(ResolveError::NotFound(_)) => NotInstalled.into(),
            Err(other) => other.into(),
        };
        Err(why)
    }

    /// The outer error is a refusal, which must not depend on what is there.
    fn find_file(&self, caller: Caller, path: &Path) -> io::Result<Result<PathBuf, ResolveError>> {
        let real = self.folders.real_path(path)?;
        let is_folder = ["/", "/.", "/.."].iter().any(|end| path.to_string_lossy().ends_with(end));
        Ok(match (real.parent(), real.file_name().and_then(|name| name.to_str())) {
            (Some(folder), Some(name)) if !is_folder && !name.contains(['?', '#']) => {
                self.by_rules(caller, folder, &format!("./{name}"))
            }
            // The rules would take part of such a name for a query.
            _ if self.folders.metadata(&real).is_ok_and(|it| it.is_file()) => Ok(real),
            _ => self.by_rules(caller, &real, "./"),
        })
    }

    fn packages(&self) -> &Packages {
        self.packages.get_or_init(|| Packages::new(self.folders.clone()))
    }

    fn by_rules(
        &self,
        caller: Caller,
        folder: &Path,
        specifier: &str,
    ) -> Result<PathBuf, ResolveError> {
        let is_module = |path: &Path| self.read(path).is_ok_and(|text| crate::is_module(&text));
        self.packages().find(caller, folder, specifier, is_module)
    }

    /// What the `type` in the nearest `package.json` says of a file.
    pub fn format_by_package(&mut self, file: &Path) -> ModuleFormat {
        let Some(folder) = file.parent() else { return ModuleFormat::Unknown };
        if let Some(&known) = self.formats.get(folder) {
            return known;
        }
        let mut around = folder.ancestors().take_while(|it| !it.ends_with("node_modules"));
        let text = around.find_map(|it| self.folders.read_to_string(&it.join("package.json")).ok());
        let manifest = text.and_then(|text| serde_json::from_str::<Manifest>(&text).ok());
        let format = match manifest.and_then(|it| it.r#type).as_deref() {
            Some("module") => ModuleFormat::Module,
            // A package's `module` entry is an ES module whatever the package says.
            Some("commonjs") => ModuleFormat::CommonJsOrModule,
            _ if package_of(file).is_some() => ModuleFormat::CommonJsOrModule,
            _ => ModuleFormat::Unknown,
        };
        self.formats.insert(folder.to_owned(), format);
        format
    }
}

#[derive(Debug, thiserror::Error)]
#[error("it is not installed in a node_modules that imports may read")]
struct NotInstalled;
