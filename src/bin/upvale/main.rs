//! The `upvale` program. It uses the library's public API alone.

mod failure;
mod lox;
mod options;
mod output;
mod program;
mod run;

use clap::Parser;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let outcome = run::run(&options::Cli::parse().run);
    let outcome = outcome.and(output::flush().map_err(failure::Failure::Output));
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
