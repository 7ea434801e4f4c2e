//! The loader of the command line: files, and ES modules in `node_modules`.

use crate::folders::Folders;
use crate::options::RunOptions;
use crate::program::{decode, has_extension};
use oxc_resolver::{ModuleType, ResolveError, ResolveOptions, ResolverGeneric};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use upvale::{LoadError, Loader, ModuleKind};

const ESCAPED_IN_URLS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'\\')
    .add(b'`')
    .add(b'{')
    .add(b'}');

/// A module's name is its real path, relative to the current folder if it lies below that.
pub struct Imports {
    /// The name that the program goes by.
    program: String,
    also_allowed: Vec<PathBuf>,
    max_bytes: usize,
    /// Made for the first import, since most programs have none.
    files: OnceCell<Files>,
}

struct Files {
    current: PathBuf,
    program: PathBuf,
    folders: Folders,
    resolver: ResolverGeneric<Folders>,
}

impl Imports {
    pub fn new(program: &str, options: &RunOptions) -> Self {
        Imports {
            program: program.to_owned(),
            also_allowed: options.allow_import.clone(),
            max_bytes: options.vm.max_memory,
            files: OnceCell::new(),
        }
    }

    fn files(&self) -> &Files {
        self.files.get_or_init(|| Files::new(&self.program, &self.also_allowed))
    }

    fn path_of(&self, name: &str) -> PathBuf {
        let files = self.files();
        if name == self.program { files.program.clone() } else { files.current.join(name) }
    }
}

impl Files {
    fn new(program: &str, also_allowed: &[PathBuf]) -> Self {
        let current = std::env::current_dir().unwrap_or_default();
        let given = current.join(program);
        let program = given.canonicalize().unwrap_or(given);
        let allowed = also_allowed.iter().chain([&current]).map(PathBuf::as_path);
        let folders = Folders::allowing(allowed.chain(program.parent()));
        let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
        let options = ResolveOptions {
            condition_names: words(&["import", "default"]),
            extensions: words(&[".js", ".mjs"]),
            main_fields: words(&["module", "main"]),
            builtin_modules: true,
            module_type: true,
            node_path: false,
            package_map: None,
            symlinks: false,
            ..ResolveOptions::default()
        };
        let resolver = ResolverGeneric::new_with_file_system(folders.clone(), options);
        Files { current, program, folders, resolver }
    }

    fn find(&self, specifier: &str, folder: &Path) -> Result<PathBuf, LoadError> {
        let path = spelled_path(specifier).map(|path| folder.join(path));
        if let Some(path) = &path {
            self.folders.real_path(path)?;
        }
        match self.resolver.resolve(folder, specifier) {
            Ok(found) => Ok(self.folders.real_path(found.path())?),
            Err(ResolveError::Builtin { .. }) => {
                Err("it is a built-in module of Node.js, and upvale has none of those".into())
            }
            Err(ResolveError::NotFound(_)) if path.is_some() => Err("there is no such file".into()),
            Err(ResolveError::NotFound(_)) => {
                Err("it is in no node_modules that imports may read; \
                 install it, or add its folder with --allow-import DIR"
                    .into())
            }
            Err(ResolveError::Json(fault)) => {
                Err(format!("{} is not valid: {}", fault.path.display(), fault.message).into())
            }
            Err(other) => Err(other.into()),
        }
    }

    /// A file that does not say what it is counts as CommonJS if it neither imports nor exports, and
    /// belongs to a package or spells `module.exports`.
    fn is_commonjs(&self, path: &Path, text: &str) -> bool {
        let found = self.resolver.resolve(&self.current, &path.to_string_lossy());
        let is_in_package = || path.iter().any(|part| part == "node_modules");
        match found.ok().and_then(|found| found.module_type()) {
            Some(ModuleType::Module) => false,
            _ if has_extension(path, "cjs") => true,
            _ => (is_in_package() || text.contains("module.exports")) && !upvale::is_module(text),
        }
    }
}

/// The path in a specifier that names no package.
fn spelled_path(specifier: &str) -> Option<PathBuf> {
    if let Some(path) = specifier.strip_prefix("file://") {
        let path = path.strip_prefix("localhost").unwrap_or(path);
        return Some(percent_decode_str(path).decode_utf8_lossy().into_owned().into());
    }
    let path = Path::new(specifier);
    (path.has_root() || path.starts_with(".") || path.starts_with("..")).then(|| path.to_owned())
}

impl Loader for Imports {
    fn resolve(&mut self, specifier: &str, referrer: &str) -> Result<String, LoadError> {
        let (files, referrer) = (self.files(), self.path_of(referrer));
        let path = files.find(specifier, referrer.parent().unwrap_or(&files.current))?;
        if path == files.program {
            return Ok(self.program.clone());
        }
        let name = path.strip_prefix(&files.current).unwrap_or(&path);
        Ok(name.to_str().ok_or("its path is not valid UTF-8")?.to_owned())
    }

    fn load(&mut self, name: &str, kind: ModuleKind) -> Result<String, LoadError> {
        let (files, path) = (self.files(), self.path_of(name));
        let text = decode(&files.folders.read_file(&path, self.max_bytes)?)?;
        let is_json = has_extension(&path, "json");
        match kind {
            ModuleKind::JavaScript if is_json => Err("JSON needs `with { type: \"json\" }`".into()),
            ModuleKind::JavaScript if files.is_commonjs(&path, &text) => {
                Err(format!("{name} is CommonJS, and upvale imports only ES modules").into())
            }
            _ => Ok(text),
        }
    }

    fn meta(&mut self, name: &str) -> Vec<(String, String)> {
        let path = self.path_of(name);
        let (file, folder) = (path.to_string_lossy(), path.parent().unwrap_or(&path));
        let url = format!("file://{}", utf8_percent_encode(&file, ESCAPED_IN_URLS));
        [
            ("dirname", folder.to_string_lossy().into_owned()),
            ("filename", file.into_owned()),
            ("url", url),
        ]
        .map(|(key, value)| (key.to_owned(), value))
        .into()
    }
}
