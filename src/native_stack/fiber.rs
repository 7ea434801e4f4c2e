//! The stacks of fibers, of which a process may have tens of thousands.
//!
//! Linux allows a process about 65,000 mappings, and a stack with its guard page takes two. Since
//! 6.13 a guard can lie inside a mapping, and neighbouring stacks then merge into one.
//!
//! Rule of this file's `unsafe`: a guard page is made accessible only once the kernel has agreed to
//! guard it in the other way.
#![allow(unsafe_code)]

use super::segments::{BASE, Restore, SEGMENT};
use corosensei::stack::{DefaultStack, Stack};
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The most stacks that take two mappings each. It leaves the allocator a quarter of Linux's.
const MAX_UNMERGED: usize = if cfg!(target_os = "linux") { 24_000 } else { usize::MAX };

static UNMERGED: AtomicUsize = AtomicUsize::new(0);

/// What a suspended fiber needs besides the stack that it started on.
pub struct FiberStack {
    /// The segment that it was last on.
    base: usize,
    is_merged: bool,
}

impl FiberStack {
    /// With the segment for the fiber to start on.
    pub fn new() -> io::Result<(Self, DefaultStack)> {
        let segment = DefaultStack::new(SEGMENT)?;
        let stack = FiberStack { base: segment.base().get(), is_merged: merge_guard(&segment) };
        if !stack.is_merged && UNMERGED.fetch_add(1, Ordering::Relaxed) >= MAX_UNMERGED {
            return Err(io::Error::other(format!("{MAX_UNMERGED} tasks are paused already")));
        }
        Ok((stack, segment))
    }

    /// Calls `resume`, which switches to the fiber and returns when that is suspended again.
    pub fn run<R>(&mut self, resume: impl FnOnce() -> R) -> R {
        let _restore = Restore(BASE.replace(self.base));
        let result = resume();
        self.base = BASE.get();
        result
    }
}

impl Drop for FiberStack {
    fn drop(&mut self) {
        if !self.is_merged {
            UNMERGED.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

#[cfg(target_os = "linux")]
fn merge_guard(segment: &DefaultStack) -> bool {
    const MADV_GUARD_INSTALL: libc::c_int = 102;
    let guard = std::ptr::with_exposed_provenance_mut(segment.limit().get());
    let bytes = segment.base().get() - segment.limit().get() - SEGMENT;
    unsafe {
        // A merged mapping has room for huge pages, and each stack would then take a whole one.
        libc::madvise(guard, bytes + SEGMENT, libc::MADV_NOHUGEPAGE);
        libc::madvise(guard, bytes, MADV_GUARD_INSTALL) == 0
            && libc::mprotect(guard, bytes, libc::PROT_READ | libc::PROT_WRITE) == 0
    }
}

#[cfg(not(target_os = "linux"))]
fn merge_guard(_: &DefaultStack) -> bool {
    false
}
