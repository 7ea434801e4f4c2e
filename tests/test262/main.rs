//! Runs test262, from the checkout that `TEST262_DIR` names, on the program that Cargo built or
//! that `UPVALE` names: `cargo test --test test262 -- --verbose built-ins/Array`.

mod case;
mod report;
mod selection;
#[path = "../support/mod.rs"]
mod support;

use anyhow::Result;
use case::{Host, Verdict};
use clap::Parser;
use rayon::prelude::*;
use report::KnownFailures;
use selection::Selection;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

/// Runs test262 from the checkout in TEST262_DIR. UPVALE names another program to test.
#[derive(Parser)]
struct Options {
    /// Files or folders below the checkout's test folder, or else parts of paths
    filters: Vec<String>,
    /// Print the first error line of each failure
    #[arg(short, long)]
    verbose: bool,
    /// Pass a flag to upvale, as in --flag=--gc-stress or --flag=--closures=boxed
    #[arg(long = "flag", value_name = "FLAG", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// Run only N of the tests, the same ones each time
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// How many tests to run at once
    #[arg(short, long, alias = "test-threads", default_value_t = 2)]
    jobs: usize,
    /// Seconds after which a test counts as hung
    #[arg(long, default_value_t = 60)]
    timeout: u64,
    /// How many levels of folders the summary shows
    #[arg(long)]
    depth: Option<usize>,
    /// Strike the tests that pass off the list of known failures
    #[arg(long)]
    update: bool,
    /// As --update, and also add the new failures: for a move to a newer checkout
    #[arg(long)]
    reset: bool,
    /// Cargo hands the standard harness's flags to every test program.
    #[arg(short = 'q', long, hide = true, aliases = ["nocapture", "no-capture", "exact"], action = clap::ArgAction::Count)]
    quiet: u8,
}

fn main() -> Result<ExitCode> {
    // To cargo-nextest, which asks each program for its tests, this one has none.
    if std::env::args().any(|argument| argument == "--list") {
        return Ok(ExitCode::SUCCESS);
    }
    let options = Options::parse();
    let Some(checkout) = std::env::var_os("TEST262_DIR") else {
        println!("test262 was not run: set TEST262_DIR to a checkout of tc39/test262");
        return Ok(ExitCode::SUCCESS);
    };
    let as_expected = run(&options, &std::path::absolute(checkout)?)?;
    Ok(if as_expected { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn run(options: &Options, checkout: &Path) -> Result<bool> {
    let mut selection = Selection::new(checkout, &options.filters)?;
    if let Some(size) = options.sample {
        selection.sample(size);
    }
    for (reason, count) in &selection.left_out {
        println!("left out: {count:>5}  {reason}");
    }
    if selection.cases.is_empty() {
        println!("no test262 test in scope matches");
        return Ok(true);
    }

    let prelude = tempfile::Builder::new().suffix(".js").tempfile()?;
    std::fs::write(&prelude, include_str!("host.js"))?;
    let time_limit = Duration::from_secs(options.timeout);
    let host = Host { checkout, prelude: prelude.path(), flags: &options.flags, time_limit };
    rayon::ThreadPoolBuilder::new().num_threads(options.jobs).build_global()?;
    let results = selection.cases.iter().par_bridge().map(|case| {
        let outcome = case.run(&host)?;
        if options.verbose && outcome.verdict != Verdict::Pass {
            println!("{}", report::describe(case, &outcome));
        }
        Ok((case, outcome))
    });
    let mut results = results.collect::<Result<Vec<_>>>()?;
    results.sort_by_key(|&(case, _)| &case.name);

    let mut known = KnownFailures::load()?;
    if options.update || options.reset {
        known.update(&results, options.reset)?;
    }
    let surprises = known.print_differences(&results, options.verbose)
        + report::print_crashes_and_hangs(&results);
    report::print_folders(&results, options.depth);
    Ok(surprises == 0)
}
