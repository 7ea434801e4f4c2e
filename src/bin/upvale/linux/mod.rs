//! How the program starts with glibc, where starting is most of the time that a small script takes.
//!
//! It does without Rust's own entry point, whose handler for an overflow of the main stack reads
//! `/proc` first. Scripts run on stacks of the VM's own.
#![allow(unsafe_code)]

mod allocator;

use allocator::Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

// Unwinding comes from the static library, which spares loading a shared one.
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
// A static program must find every symbol in these, since it cannot use the shared libraries.
#[cfg_attr(static_libc, link(name = "m", kind = "static", modifiers = "-bundle"))]
#[cfg_attr(static_libc, link(name = "c", kind = "static", modifiers = "-bundle"))]
#[cfg_attr(static_libc, link(name = "gcc", kind = "static", modifiers = "-bundle"))]
unsafe extern "C" {}

#[cfg_attr(not(test), unsafe(export_name = "main"))]
pub extern "C" fn start() -> i32 {
    const PANICKED: u8 = 101;
    Allocator::claim();
    // A closed pipe is then an error that `output` sees, and not a signal.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    // Everything has been flushed, so there is nothing left for exit handlers to do.
    unsafe { libc::_exit(std::panic::catch_unwind(crate::exit_code).unwrap_or(PANICKED).into()) }
}

fn page_size() -> usize {
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// The bytes of the process that no file backs, trimmed first if they are more than `tolerated`.
pub fn resident(tolerated: usize) -> usize {
    let measure = || {
        let counts = std::fs::read_to_string("/proc/self/statm").ok()?;
        let mut pages = counts.split(' ').skip(1).flat_map(str::parse::<usize>);
        Some(pages.next()?.saturating_sub(pages.next()?) * page_size())
    };
    match measure() {
        Some(bytes) if bytes > tolerated => {
            Allocator::trim();
            measure().unwrap_or(bytes)
        }
        bytes => bytes.unwrap_or(0),
    }
}
