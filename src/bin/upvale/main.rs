//! The `upvale` program. It uses the library's public API alone.
#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

mod explain;
mod failure;
mod folders;
mod generated;
mod heap;
mod imports;
mod input;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub mod linux;
mod lox;
mod options;
mod output;
mod program;
mod progress;
mod repl;
mod run;
mod stress;

use options::{Cli, Command};

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn main() -> std::process::ExitCode {
    exit_code().into()
}

/// Does what the command line asks.
fn exit_code() -> u8 {
    let cli = Cli::read();
    let outcome = match &cli.command {
        Some(Command::Explain(options)) => explain::explain(options),
        Some(Command::Heap(options)) => heap::heap(options),
        Some(Command::Stress(options)) => stress::stress(options),
        None if repl::is_wanted(&cli.run) => repl::repl(&cli.run),
        None => run::run(&cli.run),
    };
    let outcome = outcome.and(output::flush().map_err(failure::Failure::Output));
    outcome.map_or_else(|failure| failure.report(), |()| 0)
}
