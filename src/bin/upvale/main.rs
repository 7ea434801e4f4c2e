//! The `upvale` program. It uses the library's public API alone.

#[cfg(target_os = "linux")]
mod allocator;
mod explain;
mod failure;
mod folders;
mod imports;
mod input;
mod lox;
mod options;
mod output;
mod program;
mod run;


use options::{Cli, Command};
use std::process::ExitCode;

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

#[cfg(not(target_os = "linux"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

// Unwinding comes from the static library, which spares every start the loading of a shared one.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
#[allow(unsafe_code)]
unsafe extern "C" {}

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    allocator::Allocator::claim();
    let cli = Cli::read();
    let outcome = match &cli.command {
        Some(Command::Explain(options)) => explain::explain(options),
        None => run::run(&cli.run),
    };
    let outcome = outcome.and(output::flush().map_err(failure::Failure::Output));
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
