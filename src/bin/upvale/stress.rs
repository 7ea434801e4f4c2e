//! `upvale stress`.

use crate::failure::Failure;
use crate::generated::{self, Target};
use crate::options::{RunOptions, VmOptions, budget, deferral_name};
use crate::progress::ProgressBar;
use crate::run::Job;
use crate::{input, output};
use clap::{Args, ValueEnum};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use upvale::Stream;
use upvale::stress::{Outcome, Stress, WarmUp};

/// The flags that only a program of the user's own goes with.
const OF_A_FILE: [&str; 10] = [
    "words",
    "eval",
    "print",
    "schedules",
    "fail_on_growth",
    "report",
    "max_growth",
    "warm_up",
    "format",
    "closures",
];
/// The flags of a plain run that make no sense for many.
const OF_ONE_RUN: [&str; 5] = ["stats", "gc_stress", "gc_schedule", "cpu_prof", "heap_prof"];

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Args)]
#[command(mut_arg("words", |words| words.trailing_var_arg(false)))]
#[command(mut_arg("closures", |it| it.help("Try this policy alone [default: all four]")))]
#[command(mut_args(|it| if OF_ONE_RUN.contains(&it.get_id().as_str()) { it.hide(true) } else { it }))]
pub struct StressOptions {
    /// Exit with 1 if the live heap keeps growing under any policy, or would in Node
    #[arg(long)]
    fail_on_growth: bool,
    /// The growth that passes; implies --fail-on-growth [default: 16K]
    #[arg(long, value_name = "SIZE", value_parser = budget)]
    max_growth: Option<usize>,
    /// Ignore growth in this share of the run, such as 25%, or before this heapSnapshot(LABEL)
    #[arg(long, value_name = "PERCENT|LABEL", value_parser = warm_up)]
    warm_up: Option<WarmUp>,
    /// What to write on standard output
    #[arg(long, default_value = "text")]
    format: Format,
    /// Write a page with plots of the live heap and of the pauses
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// The seeded schedules for each policy [default: up to 16, within a bound on their work]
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
    pub run: RunOptions,
}

pub fn stress(options: &StressOptions) -> Result<(), Failure> {
    let RunOptions { stats, profiles, vm, .. } = &options.run;
    let is_profiled = profiles.cpu_prof.is_some() || profiles.heap_prof.is_some();
    if *stats || is_profiled || vm.gc_stress || vm.gc_schedule.is_some() {
        let flags = "--stats, --cpu-prof, --heap-prof, --gc-stress and --gc-schedule";
        return Err(Failure::Usage(format!("{flags} are for a single run, and stress makes many")));
    }
    let seed = vm.seed.unwrap_or(0);
    if let Some(count) = options.generate {
        return generated::generate(count, seed, options.run.lang);
    }
    if let Some(artifact) = &options.replay {
        return generated::replay(artifact, options.target);
    }
    let (job, bar) = (Job::read(&options.run)?, ProgressBar::default());
    let stress = Stress::new(arguments(&options.run)).seed(seed).schedules(options.schedules);
    let stress = stress
        .closures(vm.closures)
        .max_growth(options.max_growth)
        .warm_up(options.warm_up.clone());
    let stress =
        stress.progress(|done, stages| bar.show(done, stages)).on_growth_verdict(|outcome| {
            if options.format == Format::Text && outcome.missing_label.is_none() {
                bar.clear();
                // A failure shows again at the last flush.
                _ = output::print(Stream::Output, &outcome.growth_verdict().to_string())
                    .and_then(|()| output::flush());
            }
        });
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
    bar.clear();
    if let Some(label) = outcome.missing_label.as_ref().filter(|_| outcome.error.is_none()) {
        return Err(Failure::Usage(format!("the program never called heapSnapshot({label:?})")));
    }
    output::print(Stream::Output, rest(&outcome, options.format).trim_end())
        .map_err(Failure::Output)?;
    if let Some(path) = &options.report {
        write_file(path, &outcome.html().to_string())?;
    }
    if outcome.failures().next().is_some() {
        return Err(Failure::Found("the output differs, and lifetimes do not explain it".into()));
    }
    if (options.fail_on_growth || options.max_growth.is_some()) && outcome.has_growth() {
        return Err(Failure::Found("the live heap keeps growing".into()));
    }
    let thrown = outcome.error.filter(|error| error.limit().is_none());
    thrown.map_or(Ok(()), |error| Err(Failure::of(error, job.program.language)))
}

/// What is still to be printed once the runs have ended.
fn rest(outcome: &Outcome, format: Format) -> String {
    match format {
        Format::Text => outcome.comparison().to_string(),
        Format::Json => serde_json::to_string_pretty(outcome).expect("its keys are strings"),
    }
}

fn warm_up(text: &str) -> Result<WarmUp, &'static str> {
    match text.strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok()) {
        Some(percent) if (0.0..100.0).contains(&percent) => Ok(WarmUp::Share(percent / 100.0)),
        Some(_) => Err("a percentage must be at least 0, and under 100"),
        None => Ok(WarmUp::Label(text.to_owned())),
    }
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
    flag("--fast-paths", (!vm.fast_paths).then(|| "off".to_owned()));
    #[cfg(feature = "jit")]
    flag("--jit", vm.jit.unusual_mode().map(str::to_owned));
    flag("--fuel", vm.fuel.map(|fuel| fuel.to_string()));
    flag("--timeout", vm.timeout.map(|time| format!("{time:?}")));
    flag(
        "--lang",
        options.lang.and_then(|it| it.to_possible_value()).map(|it| it.get_name().into()),
    );
    flag("--source-name", options.source_name.as_ref().map(text));
    options.include.iter().for_each(|path| flag("--include", Some(text(path))));
    options.allow_import.iter().for_each(|path| flag("--allow-import", Some(text(path))));
    options.env.iter().for_each(|variable| flag("--env", Some(variable.clone())));
    flag("-e", options.eval.clone());
    flag("-p", options.print.clone());
    words.extend(options.words.iter().map(|word| word.to_string_lossy().into_owned()));
    shlex::try_join(words.iter().map(String::as_str)).expect("no argument holds a NUL")
}
