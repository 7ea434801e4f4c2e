//! The limits on one conversion to Rust: its size and its depth.

use crate::embed::entry::lift;
use crate::embed::{Error, Limit, Result};
use crate::native_stack;
use crate::runtime::Runtime;
use std::any::type_name;

/// Rust drops nested data by recursion, on the host's own stack.
const MAX_DEPTH: usize = 1_000;
const MAX_NEWTYPES: usize = 4 * MAX_DEPTH;
/// serde recurses over its buffer where no check of ours can follow. `serde_json` has this bound.
const MAX_BUFFERED_DEPTH: usize = 128;
/// A recursive type copies the buffer again at each of its levels, and other types never do. So
/// buffered data counts once more for this many levels above it.
const LEVELS_PER_COPY: usize = 4;

/// One conversion. A small script value can stand for a huge copy, so the copy has a limit too.
pub(super) struct Copying<'a> {
    pub rt: &'a mut Runtime,
    bytes: usize,
    depth: usize,
    newtypes: usize,
    /// How many of the open containers are being read into serde's buffer.
    buffered_depth: usize,
}

/// Whether `T` is the tree in which serde buffers its input for `tag`, `untagged` and `flatten`.
/// The type is private, so only its name tells.
fn is_buffer<T>() -> bool {
    let name = type_name::<T>();
    name.contains("serde") && name.contains("::Content")
}

impl<'a> Copying<'a> {
    #[inline(always)]
    pub fn new(rt: &'a mut Runtime) -> Self {
        Copying { rt, bytes: 0, depth: 0, newtypes: 0, buffered_depth: 0 }
    }

    /// Pays for `bytes` more of the copy.
    pub fn count(&mut self, bytes: usize) -> Result<()> {
        let bytes = bytes.saturating_mul(1 + self.buffered_depth / LEVELS_PER_COPY);
        self.bytes = self.bytes.saturating_add(bytes);
        let is_too_big = self.bytes > self.rt.enter(|cx| cx.meter.limit.get());
        lift(self.rt, |rt| {
            if is_too_big { Err(rt.stop(Limit::Memory)) } else { rt.spend(1 + bytes / 64) }
        })
    }

    /// Reads something that lies one level deeper.
    pub fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let part = native_stack::ensure_plenty(|| read(self));
        self.depth -= 1;
        part
    }

    /// Reads the content of a newtype, which is no level of the script's value.
    #[inline]
    pub fn unwrapped<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.newtypes == MAX_NEWTYPES {
            return Err(too_deep());
        }
        self.newtypes += 1;
        let content = native_stack::ensure_plenty(|| read(self));
        self.newtypes -= 1;
        content
    }

    /// Reads a container as a `T`. Only a type that `takes_anything` can be a buffer.
    pub fn open<T>(
        &mut self,
        takes_anything: bool,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let levels = usize::from(takes_anything && is_buffer::<T>());
        if self.buffered_depth + levels > MAX_BUFFERED_DEPTH {
            return Err(too_deep());
        }
        self.buffered_depth += levels;
        let container = read(self);
        self.buffered_depth -= levels;
        container
    }
}

#[cold]
fn too_deep() -> Error {
    Error::conversion("the value is nested too deeply, or is circular")
}
