//! Between paths, URLs and the names of modules.

use crate::LoadError;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use std::path::{Path, PathBuf};

/// What a package's `browser` field means by `false`.
pub const EMPTY_MODULE: &str = "<empty>";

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

/// A file, and the query and fragment that tell its instances apart.
pub struct Target {
    pub path: PathBuf,
    pub suffix: String,
}

/// Splits a URL where its query or fragment begins.
pub fn split_suffix(url: &str) -> (&str, &str) {
    url.split_at(url.find(['?', '#']).unwrap_or(url.len()))
}

pub fn is_file_url(specifier: &str) -> bool {
    specifier.get(.."file:".len()).is_some_and(|scheme| scheme.eq_ignore_ascii_case("file:"))
}

/// Whether a specifier spells a path, and so names no package.
pub fn is_path(specifier: &str) -> bool {
    let path = Path::new(specifier);
    path.has_root() || path.starts_with(".") || path.starts_with("..")
}

/// The path of a URL, with its escapes read.
pub fn unescape(path: &str) -> Result<String, LoadError> {
    if ["%2f", "%5c"].iter().any(|slash| path.to_ascii_lowercase().contains(slash)) {
        return Err("a slash in a URL may not be escaped".into());
    }
    Ok(percent_decode_str(path).decode_utf8().map_err(|_| "its escapes are not UTF-8")?.into())
}

impl Target {
    /// What a `file:` URL, or one that is relative to `folder`, leads to.
    pub fn of_url(folder: &Path, url: &str) -> Result<Self, LoadError> {
        let (mut path, suffix) = split_suffix(url);
        if is_file_url(path) {
            path = &path["file:".len()..];
        }
        if let Some(rest) = path.strip_prefix("//") {
            path = rest.strip_prefix("localhost").unwrap_or(rest);
            if !path.starts_with('/') {
                return Err("its URL names another host".into());
            }
        }
        // A drive's letter follows a slash in a URL.
        let is_drive = cfg!(windows) && path.as_bytes().get(2) == Some(&b':');
        let path = unescape(&path[usize::from(is_drive)..].replace('\\', "/"))?;
        Ok(Target { path: folder.join(path), suffix: suffix.to_owned() })
    }

    /// The inverse of [`name`](Self::name).
    pub fn of_name(folder: &Path, name: &str) -> Self {
        let by_url = is_file_url(name).then(|| Target::of_url(folder, name).ok()).flatten();
        by_url.unwrap_or_else(|| {
            let (path, suffix) = split_suffix(name);
            Target { path: folder.join(path), suffix: suffix.to_owned() }
        })
    }

    /// Its path from `folder`, or its URL if that would be taken for something else.
    pub fn name(&self, folder: &Path) -> Result<String, LoadError> {
        let path = self.path.strip_prefix(folder).unwrap_or(&self.path);
        let path = path.to_str().ok_or("its path is not valid UTF-8")?;
        let is_plain = !path.contains(['?', '#']) && !path.starts_with('<') && !is_file_url(path);
        Ok(if is_plain { format!("{path}{}", self.suffix) } else { self.url() })
    }

    pub fn url(&self) -> String {
        let path = self.path.to_string_lossy();
        let path =
            if cfg!(windows) { format!("/{}", path.replace('\\', "/")).into() } else { path };
        format!("file://{}{}", utf8_percent_encode(&path, ESCAPED_IN_URLS), self.suffix)
    }
}
