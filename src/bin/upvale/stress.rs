//! `upvale stress`.

use crate::failure::Failure;
use crate::generated::{self, Target};
use crate::options::{RunOptions, VmOptions, deferral_name};
use crate::progress::ProgressBar;
use crate::run::Job;
use crate::{input, output};
use clap::{Args, ValueEnum};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use upvale::Stream;
use upvale::stress::Stress;

/// The flags that only a program of the user's own goes with.
const OF_A_FILE: [&str; 6] = ["words", "eval", "print", "schedules", "fail_on_growth", "report"];

#[derive(Args)]
#[command(mut_arg("words", |words| words.trailing_var_arg(false)))]
#[command(mut_arg("closures", |it| it.hide(true)), mut_arg("stats", |it| it.hide(true)))]
#[command(mut_arg("gc_stress", |it| it.hide(true)), mut_arg("gc_schedule", |it| it.hide(true)))]
pub struct StressOptions {
    /// Exit with 1 if the live heap keeps growing under any policy
    #[arg(long)]
    fail_on_growth: bool,
    /// Write a page with plots of the live heap and of the pauses
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// The seeded schedules for each policy [default: up to 16, fewer for a long program]
    #[arg(long, value_name = "N")]
    schedules: Option<u64>,
    /// Check N generated programs against the reference model, and shrink a failure to a file
    #[arg(long, value_name = "N", conflicts_with_all = OF_A_FILE)]
    generate: Option<u64>,
    /// Print a fuzzer's input as source and flags, and run it
    #[arg(long, value_name = "ARTIFACT", conflicts_with_all = OF_A_FILE, conflicts_with = "generate")]
    replay: Option<PathBuf>,
    /// The fuzz target that made ARTIFACT [default: by the name of its folder, or else closures]
    #[arg(long, requires = "replay")]
    target: Option<Target>,
    #[command(flatten)]
    run: RunOptions,
}

pub fn stress(options: &StressOptions) -> Result<(), Failure> {
    let seed = options.run.vm.seed.unwrap_or(0);
    if let Some(count) = options.generate {
        return generated::generate(count, seed, options.run.lang);
    }
    if let Some(artifact) = &options.replay {
        return generated::replay(artifact, options.target);
    }
    let (job, bar) = (Job::read(&options.run)?, ProgressBar::default());
    let stress = Stress::new(arguments(&options.run)).seed(seed).schedules(options.schedules);
    let stress = stress.progress(move |done, runs| bar.show(done, runs));
    let (stdin, limit) = (Arc::new(OnceLock::<String>::new()), options.run.vm.max_memory);
    let outcome = stress.run(
        || job.builder(),
        |vm| {
            // Each run gets the whole of standard input, once.
            let (stdin, is_read) = (stdin.clone(), AtomicBool::new(false));
            job.execute(vm, move |vm| match (is_read.swap(true, Ordering::Relaxed), stdin.get()) {
                (true, _) => Ok(String::new()),
                (_, Some(text)) => Ok(text.clone()),
                _ => input::read_text(vm, limit).map(|text| stdin.get_or_init(|| text).clone()),
            })
        },
    );
    output::print(Stream::Output, outcome.to_string().trim_end()).map_err(Failure::Output)?;
    if let Some(path) = &options.report {
        write_file(path, &outcome.html().to_string())?;
    }
    if outcome.failures().next().is_some() {
        return Err(Failure::Found("the output differs, and lifetimes do not explain it".into()));
    }
    if options.fail_on_growth && outcome.growing().next().is_some() {
        return Err(Failure::Found("the live heap keeps growing".into()));
    }
    let thrown = outcome.error.filter(|error| error.limit().is_none());
    thrown.map_or(Ok(()), |error| Err(Failure::of(error, job.program.language)))
}

pub fn write_file(path: &Path, text: &str) -> Result<(), Failure> {
    std::fs::write(path, text).map_err(|error| Failure::Unwritable(path.to_owned(), error))
}

/// The words that give a plain run the same program and limits, quoted for a shell.
fn arguments(options: &RunOptions) -> String {
    let (vm, mut words) = (&options.vm, Vec::new());
    let mut flag = |name: &str, value: Option<String>| {
        words.extend(value.into_iter().flat_map(|value| [name.to_owned(), value]));
    };
    let text = |path: &PathBuf| path.display().to_string();
    let usual = VmOptions::default();
    flag("--defer", (vm.defer != usual.defer).then(|| deferral_name(vm.defer).to_owned()));
    flag("--max-memory", (vm.max_memory != usual.max_memory).then(|| vm.max_memory.to_string()));
    flag("--fuel", vm.fuel.map(|fuel| fuel.to_string()));
    flag("--timeout", vm.timeout.map(|time| format!("{time:?}")));
    flag(
        "--lang",
        options.lang.and_then(|it| it.to_possible_value()).map(|it| it.get_name().into()),
    );
    flag("--source-name", options.source_name.as_ref().map(text));
    options.include.iter().for_each(|path| flag("--include", Some(text(path))));
    options.allow_import.iter().for_each(|path| flag("--allow-import", Some(text(path))));
    flag("-e", options.eval.clone());
    flag("-p", options.print.clone());
    words.extend(options.words.iter().map(|word| word.to_string_lossy().into_owned()));
    shlex::try_join(words.iter().map(String::as_str)).expect("no argument holds a NUL")
}
