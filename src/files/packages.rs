//! The rules of `node_modules` and `package.json`, for a host that is not Node.

use super::folders::Folders;
use super::resolve::Caller;
use oxc_resolver::{ResolveError, ResolveOptions, ResolverGeneric};
use std::path::{Path, PathBuf};

/// Each set of rules shares one cache of the file system.
pub struct Packages {
    import: ResolverGeneric<Folders>,
    /// As `import`, with no use for a `browser` field that names an entry.
    import_by_module: ResolverGeneric<Folders>,
    require: ResolverGeneric<Folders>,
}

fn options(condition: &str, main_fields: &[&str]) -> ResolveOptions {
    let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect::<Vec<_>>();
    let json_or_module = if condition == "require" { ".json" } else { ".mjs" };
    // TypeScript has its sources import one another by the names that they are compiled to.
    let compiled = [(".js", ".ts"), (".mjs", ".mts"), (".cjs", ".cts")];
    ResolveOptions {
        condition_names: words(&["worker", "browser", condition, "default"]),
        extensions: words(&[".js", json_or_module, ".ts"]),
        extension_alias: compiled.map(|(js, ts)| (js.to_owned(), words(&[js, ts]))).into(),
        main_fields: words(main_fields),
        alias_fields: vec![words(&["browser"])],
        node_path: false,
        package_map: None,
        symlinks: false,
        ..ResolveOptions::default()
    }
}

impl Packages {
    pub fn new(folders: Folders) -> Self {
        let import = options("import", &["browser", "module", "main"]);
        let import = ResolverGeneric::new_with_file_system(folders, import);
        Packages {
            import_by_module: import.clone_with_options(options("import", &["module", "main"])),
            require: import.clone_with_options(options("require", &["browser", "main"])),
            import,
        }
    }

    pub fn clear_cache(&self) {
        self.import.clear_cache();
    }

    /// Whether it names one of Node's own modules.
    pub fn is_builtin(&self, folder: &Path, specifier: &str) -> bool {
        let rules = ResolveOptions { builtin_modules: true, ..self.require.options().clone() };
        let found = self.require.clone_with_options(rules).resolve(folder, specifier);
        matches!(found, Err(ResolveError::Builtin { .. }))
    }

    /// `is_module` says whether the file at a path is an ES module.
    pub fn find(
        &self,
        caller: Caller,
        folder: &Path,
        specifier: &str,
        is_module: impl Fn(&Path) -> bool,
    ) -> Result<PathBuf, ResolveError> {
        let find = |rules: &ResolverGeneric<Folders>| {
            rules.resolve(folder, specifier).map(|found| found.into_path_buf())
        };
        let rules = if caller == Caller::Import { &self.import } else { &self.require };
        let found = find(rules).or_else(|error| {
            let mut wider = rules.options().clone();
            match error {
                // A package that has nothing for other hosts may need nothing of Node's either.
                ResolveError::PackagePathNotExported { .. }
                | ResolveError::PackageImportNotDefined(..) => {
                    wider.condition_names.push("node".to_owned());
                }
                // A folder can be named as a script is, such as `decimal.js`.
                ResolveError::ExtensionAlias(..) => wider.extension_alias.clear(),
                _ => return Err(error),
            }
            find(&rules.clone_with_options(wider))
        })?;
        // A `browser` entry is often a bundle for a script tag, which suits an import less well.
        let other = (caller == Caller::Import).then(|| find(&self.import_by_module).ok()).flatten();
        Ok(other.filter(|it| *it != found && !is_module(&found) && is_module(it)).unwrap_or(found))
    }
}

/// The name of the installed package that a file belongs to.
pub fn package_of(path: &Path) -> Option<String> {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    let inside = &parts[parts.iter().rposition(|part| part == "node_modules")? + 1..];
    let length = if inside.first()?.starts_with('@') { 2 } else { 1 };
    Some(inside.get(..length)?.join("/"))
}
