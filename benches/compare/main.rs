//! Times upvale beside other engines, and checks that they all print the same answers.
//!
//! ```sh
//! cargo bench --bench compare -- --peer qjs=$QJS --peer 'node=node --jitless' --set octane-core
//! ```

mod chart;
mod engine;
mod packages;
mod program;
mod sets;
mod table;

use anyhow::{Result, ensure};
use clap::Parser;
use engine::{Clock, Engine, Measure};
use program::Program;
use sets::Set;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};
use table::Table;

const LEAST_TIME: Duration = Duration::from_millis(100);

/// Times upvale beside other engines. UPVALE names another build to time. The Lox set comes from
/// the Crafting Interpreters checkout in LOX_DIR, and its peer is the program in CLOX.
#[derive(Parser)]
struct Options {
    /// Run only the programs whose names contain one of these
    filters: Vec<String>,
    /// A JavaScript engine to compare with; the file is added to its command
    #[arg(long = "peer", value_name = "NAME=COMMAND", value_parser = Engine::parse)]
    peers: Vec<Engine>,
    /// The sets to run
    #[arg(long = "set", default_values = ["octane", "features", "closures", "libraries", "packages", "start-up", "lox"])]
    sets: Vec<Set>,
    /// Take the best time of this many runs
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Pass a flag to upvale, as in --flag=--closures=boxed
    #[arg(long = "flag", value_name = "FLAG", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// Include the programs that are held aside, to confirm a gain
    #[arg(long)]
    held_aside: bool,
    /// Leave out the runs at ten times the size
    #[arg(long)]
    small: bool,
    /// The time to compare; a busy machine disturbs the processor's less
    #[arg(long, default_value = "wall")]
    clock: Clock,
    /// Run nothing, and write the assembled programs to DIR for profiling
    #[arg(long, value_name = "DIR")]
    write: Option<PathBuf>,
    /// Draw the speed-ups in this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// `cargo bench` passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    fn wants(&self, program: &Program) -> bool {
        let named = self.filters.iter().any(|filter| program.name.contains(filter));
        (named || self.filters.is_empty())
            && (self.held_aside || !program.held_aside)
            && !(self.small && program.large)
    }

    /// Upvale, and then its peers.
    fn engines(&self, set: Set) -> Vec<Engine> {
        let peers =
            if set == Set::Lox { Vec::from_iter(Engine::clox()) } else { self.peers.clone() };
        [vec![Engine::upvale(&self.flags)], peers].concat()
    }
}

fn main() -> Result<ExitCode> {
    // `cargo test --all-targets` starts benchmarks too, with no arguments.
    if std::env::args().len() == 1 {
        println!("nothing was timed: use `cargo bench --bench compare`, or see --help");
        return Ok(ExitCode::SUCCESS);
    }
    let options = Options::parse();
    let scratch = tempfile::tempdir()?;
    let folder = options.write.as_deref().unwrap_or(scratch.path());
    let mut tables = Vec::new();
    for &set in &options.sets {
        let mut programs = set.programs()?;
        programs.retain(|program| options.wants(program));
        let folder = folder.join(set.to_string());
        if options.write.is_some() {
            programs.iter().try_for_each(|program| program.write(&folder).map(drop))?;
        } else if !programs.is_empty() {
            tables.push(run_set(set, &programs, &folder, &options)?);
        }
    }
    if let Some(path) = &options.chart {
        let mut picture = String::new();
        chart::draw(&mut picture, &tables)?;
        std::fs::write(path, picture)?;
    }
    let all_agree = tables.iter().all(|table| table.failures == 0);
    Ok(if all_agree { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Prints the table of one set as it goes.
fn run_set(set: Set, programs: &[Program], folder: &Path, options: &Options) -> Result<Table> {
    let engines = options.engines(set);
    let mut table = Table::start(set, &engines);
    for program in programs {
        let file = program.write(folder)?;
        if set == Set::Packages && !engines.iter().all(Engine::loads_packages) {
            packages::bundle(&file)?;
        }
        match best_runs(set, &file, &engines, options) {
            Ok(measures) => table.row(&program.name, &measures),
            Err(error) => {
                table.failure(&program.name, &error);
            }
        }
    }
    table.finish();
    Ok(table)
}

/// The engines take turns, so that a change in the machine's load reaches them all.
fn best_runs(set: Set, file: &Path, engines: &[Engine], options: &Options) -> Result<Vec<Measure>> {
    let mut best = vec![Measure::WORST; engines.len()];
    let mut first_answer = None;
    for _ in 0..options.runs {
        for (engine, best) in engines.iter().zip(&mut best) {
            // A brief program is repeated, since its first run finds the caches as another left them.
            let start = Instant::now();
            while start.elapsed() < LEAST_TIME {
                let (measure, answer) = engine.run(file, options.clock)?;
                let first = first_answer.get_or_insert_with(|| answer.clone());
                let name = &engine.name;
                ensure!(set.agree(first, &answer), "upvale gave {first:?} and {name} {answer:?}");
                *best = best.best_with(measure);
            }
        }
    }
    Ok(best)
}
