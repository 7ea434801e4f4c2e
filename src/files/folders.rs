//! The folders that imports may read, and a view of the file system that ends at their edge.

use foldhash::HashSet;
use oxc_resolver::{FileMetadata, FileSystem, ResolveError};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// As many as Linux follows in one path.
const MAX_LINKS: usize = 40;
const MAX_PLAIN_PATHS: usize = 4096;

struct Folder {
    /// The absolute path as it was given, which may pass through links.
    given: PathBuf,
    real: PathBuf,
}

#[derive(Clone, Default)]
pub struct Folders {
    allowed: Arc<[Folder]>,
    /// Paths that were seen not to be links. They speed up finding a file, and reading ignores them.
    plain: Arc<Mutex<HashSet<PathBuf>>>,
}

/// The error for a path that leads outside, whether or not anything is there.
#[derive(Debug, thiserror::Error)]
#[error("it is outside the folders that imports may read")]
pub struct Outside;

impl Folders {
    /// A folder that does not exist allows nothing.
    pub fn allowing<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Self {
        let folder = |path: &Path| {
            Some(Folder { given: std::path::absolute(path).ok()?, real: path.canonicalize().ok()? })
        };
        Folders { allowed: folders.into_iter().filter_map(folder).collect(), plain: Arc::default() }
    }

    fn plain(&self) -> MutexGuard<'_, HashSet<PathBuf>> {
        self.plain.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn clear_cache(&self) {
        *self.plain() = HashSet::default();
    }

    fn holds(&self, real: &Path) -> bool {
        self.allowed.iter().any(|folder| real.starts_with(&folder.real))
    }

    /// Resolves the links and dots of an absolute path, a step at a time, so that it never looks at
    /// anything outside. The result is inside a folder, or above one. It need not exist.
    pub fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let mut plain = self.plain();
        if plain.len() >= MAX_PLAIN_PATHS {
            plain.clear();
        }
        self.follow(path, |step| {
            if plain.contains(step) {
                return Ok(None);
            }
            let target = self.link_target(step)?;
            plain.extend(target.is_none().then(|| step.to_owned()));
            Ok(target)
        })
    }

    fn follow(
        &self,
        path: &Path,
        mut link_target: impl FnMut(&Path) -> io::Result<Option<PathBuf>>,
    ) -> io::Result<PathBuf> {
        let (mut real, mut rest, mut links) = (PathBuf::new(), path.to_owned(), 0);
        loop {
            let mut components = rest.components();
            let Some(component) = components.next() else { return Ok(real) };
            let mut after = components.as_path().to_owned();
            match component {
                Component::CurDir => {}
                Component::ParentDir => _ = real.pop(),
                other => real.push(other),
            }
            if let Some(target) = link_target(&real)? {
                links += 1;
                if links > MAX_LINKS {
                    return Err(io::Error::other("it leads through too many symbolic links"));
                }
                real.pop();
                after = target.join(after);
            }
            rest = after;
        }
    }

    /// Where a path leads on to, if its last part is a link.
    fn link_target(&self, path: &Path) -> io::Result<Option<PathBuf>> {
        let is_on_the_way = |folder: &Folder| folder.given.starts_with(path);
        if self.allowed.iter().any(|folder| folder.real.starts_with(path)) {
            Ok(None)
        } else if self.holds(path) || self.allowed.iter().any(is_on_the_way) {
            Ok(fs::read_link(path).ok())
        } else {
            Err(io::Error::new(ErrorKind::PermissionDenied, Outside))
        }
    }

    /// Reads a regular file of at most `limit` bytes.
    pub fn read_file(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let real = self.follow(path, |step| self.link_target(step))?;
        if !self.holds(&real) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, Outside));
        }
        match fs::metadata(&real)? {
            file if !file.is_file() => Err(io::Error::other("it is not a regular file")),
            file if file.len() > limit as u64 => {
                Err(io::Error::other("it is larger than the memory that loading may take"))
            }
            _ => fs::read(real),
        }
    }
}

/// The resolver sees no links, since they are followed here.
impl FileSystem for Folders {
    fn new() -> Self {
        Self::default()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        const MAX_MANIFEST_BYTES: usize = 16 << 20;
        self.read_file(path, MAX_MANIFEST_BYTES)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        super::decode(&self.read(path)?)
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        fs::metadata(self.real_path(path)?).map(FileMetadata::from)
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, _: &Path) -> Result<PathBuf, ResolveError> {
        Err(io::Error::from(ErrorKind::InvalidInput).into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.real_path(path)
    }
}
