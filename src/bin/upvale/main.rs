//! The `upvale` program. It uses the library's public API alone.

mod explain;
mod failure;
mod generated;
mod heap;
mod input;
#[cfg(feature = "inspector")]
mod inspect;
#[cfg(feature = "jit")]
mod jit;
mod lox;
mod options;
mod output;
mod profiles;
mod program;
mod progress;
mod repl;
// A sanitizer's shadow memory is resident too, and is not the script's.
#[cfg(all(target_os = "linux", not(sanitized)))]
mod resident;
mod run;
mod stress;

use options::{Cli, Command};
use std::process::ExitCode;

// A sanitizer sees only what the system's allocator gives out.
#[cfg(not(sanitized))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let cli = Cli::read();
    #[cfg(feature = "jit")]
    if let Err(failure) = cli.check() {
        return failure.report().into();
    }
    let outcome = match &cli.command {
        Some(Command::Explain(options)) => explain::explain(options),
        Some(Command::Heap(options)) => heap::heap(options),
        Some(Command::Stress(options)) => stress::stress(options),
        #[cfg(feature = "inspector")]
        None if cli.inspect.is_wanted() => cli.inspect.run(&cli.run),
        None if repl::is_wanted(&cli.run) => repl::repl(&cli.run),
        None => run::run(&cli.run),
    };
    let outcome = outcome.and(output::flush().map_err(failure::Failure::Output));
    outcome.map_or_else(|failure| failure.report(), |()| 0).into()
}
