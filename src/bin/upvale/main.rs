//! The `upvale` program. It uses the library's public API alone.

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

use clap::Parser;
use options::{Cli, Command};
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match &cli.command {
        Some(Command::Explain(options)) => explain::explain(options),
        None => run::run(&cli.run),
    };
    let outcome = outcome.and(output::flush().map_err(failure::Failure::Output));
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
