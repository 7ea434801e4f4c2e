//! The command line's grammar.

use crate::explain::ExplainOptions;
use crate::heap::HeapOptions;
use crate::profiles::ProfileOptions;
use crate::stress::StressOptions;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;
use upvale::files::FileLoader;
use upvale::{Builder, Deferral, Policy, Schedule, Vm};

const POLICIES: [(&str, Policy); 4] = [
    ("auto", Policy::Auto),
    ("boxed", Policy::Boxed),
    ("upvalue", Policy::Upvalue),
    ("linked", Policy::Linked),
];

const DEFERRALS: [(&str, Deferral); 3] =
    [("large", Deferral::Large), ("all", Deferral::All), ("none", Deferral::None)];

const SWITCH: [(&str, bool); 2] = [("on", true), ("off", false)];

/// Runs JavaScript and Lox programs, within limits that hold
#[derive(Default, Parser)]
#[command(name = "upvale", version, args_override_self = true)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: RunOptions,
    #[cfg(feature = "inspector")]
    #[command(flatten)]
    pub inspect: crate::inspect::InspectOptions,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show where each variable lives, and why
    Explain(ExplainOptions),
    /// Run a program, and show what is alive and what holds it
    Heap(HeapOptions),
    /// Run a program under every closure policy and many collection schedules
    Stress(StressOptions),
}

/// Which program to run, and how.
#[derive(Args, Debug, Default)]
pub struct RunOptions {
    /// The program, or - for standard input, and then its `scriptArgs` [default: -; a plain run on a terminal starts the REPL]
    #[arg(value_name = "FILE [ARGS]", trailing_var_arg = true)]
    pub words: Vec<OsString>,
    /// Run CODE
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    pub eval: Option<String>,
    /// Run CODE and print its value
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true, conflicts_with = "eval")]
    pub print: Option<String>,
    /// The program's language [default: by its extension and contents]
    #[arg(long)]
    pub lang: Option<Language>,
    /// Run this script first, in the same VM; may be repeated
    #[arg(long, value_name = "FILE")]
    pub include: Vec<PathBuf>,
    /// The file name that standard input or CODE goes by
    #[arg(long, value_name = "PATH")]
    pub source_name: Option<PathBuf>,
    /// Let imports read below DIR too; may be repeated
    #[arg(long, value_name = "DIR")]
    pub allow_import: Vec<PathBuf>,
    /// Put a variable in process.env, by default with its value here; may be repeated
    #[arg(long, value_name = "NAME[=VALUE]", value_parser = variable)]
    pub env: Vec<String>,
    /// Print the heap's statistics on standard error
    #[arg(long)]
    pub stats: bool,
    #[command(flatten)]
    pub profiles: ProfileOptions,
    #[command(flatten)]
    pub vm: VmOptions,
}

/// The VM's limits and policies.
#[derive(Args, Debug)]
pub struct VmOptions {
    /// How captured variables are stored [default: auto]
    #[arg(long, value_name = "POLICY", value_parser = one_of(POLICIES))]
    pub closures: Option<Policy>,
    /// Which functions are compiled on their first call: those of large sources, all, or none
    #[arg(long, value_name = "WHICH", default_value = "large", value_parser = one_of(DEFERRALS))]
    pub defer: Deferral,
    /// With off, run every instruction and builtin by its general form; for testing
    #[arg(long, value_name = "on|off", default_value = "on", value_parser = one_of(SWITCH))]
    #[arg(action = clap::ArgAction::Set, hide_possible_values = true)]
    pub fast_paths: bool,
    #[cfg(feature = "jit")]
    #[command(flatten)]
    pub jit: crate::jit::JitOptions,
    /// The most memory that the VM may use; K, M and G are powers of 1,024
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = size)]
    pub max_memory: usize,
    /// The most work: a unit for each call and loop turn, and for builtins by their input
    #[arg(long, value_name = "N")]
    pub fuel: Option<u64>,
    /// The most time, waiting included, such as 300ms or 2s
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Collect at every point where a collection may happen (at fewer under a very deep stack)
    #[arg(long)]
    pub gc_stress: bool,
    /// Collect in small steps, at points drawn from the seed N
    #[arg(long, value_name = "N")]
    pub gc_schedule: Option<u64>,
    /// Fix Math.random, crypto and the clock
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The locale where a script names none, such as de-DE [default: by LC_ALL, LC_MESSAGES or LANG]
    #[cfg(feature = "intl")]
    #[arg(long, value_name = "TAG")]
    pub locale: Option<upvale::Locale>,
    /// The local time zone, such as Europe/Paris or +05:30 [default: the system's]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    pub time_zone: Option<upvale::TimeZone>,
    #[arg(long, hide = true)]
    pub test_hooks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Language {
    Js,
    Module,
    Ts,
    Commonjs,
    Lox,
}

impl Cli {
    /// Parses the arguments. The two plainest forms skip clap, which takes longer than a small script.
    pub fn read() -> Cli {
        let words: Vec<_> = std::env::args_os().collect();
        match RunOptions::without_flags(words.get(1..).unwrap_or_default()) {
            Some(run) => Cli { run, ..Cli::default() },
            None => Cli::parse_from(words),
        }
    }

    /// Refuses values that rule each other out, which clap cannot express.
    #[cfg(feature = "jit")]
    pub fn check(&self) -> Result<(), crate::failure::Failure> {
        let vm = match &self.command {
            Some(Command::Explain(options)) => &options.vm,
            Some(Command::Heap(options)) => &options.run.vm,
            Some(Command::Stress(options)) => &options.run.vm,
            None => &self.run.vm,
        };
        if vm.jit.is_eager() && !vm.fast_paths {
            return Err(crate::failure::Failure::Usage("--jit eager needs --fast-paths on".into()));
        }
        Ok(())
    }
}

impl RunOptions {
    /// The settings of a VM for the program with this name and these arguments.
    pub fn builder(&self, program: &str, args: &[String]) -> Builder {
        let env = self.env.iter().filter_map(|variable| match variable.split_once('=') {
            Some((name, value)) => Some((name.to_owned(), value.to_owned())),
            None => Some((variable.clone(), std::env::var_os(variable)?.to_string_lossy().into())),
        });
        let argv = ["upvale".to_owned(), program.to_owned()].into_iter().chain(args.to_vec());
        self.vm
            .builder()
            .typescript(self.lang == Some(Language::Ts))
            .loader(self.loader(program))
            .process(argv, env)
    }

    fn loader(&self, program: &str) -> FileLoader {
        let loader = FileLoader::new(".").program(program).max_file_bytes(self.vm.max_memory);
        let loader = self.allow_import.iter().fold(loader, FileLoader::allow);
        loader.advice("--allow-import DIR adds a folder")
    }

    fn without_flags(words: &[OsString]) -> Option<Self> {
        // A subcommand's name has no dot.
        let is_file = |word: &str| word.contains('.') && !word.starts_with('-');
        match words {
            [flag, code] if flag == "-e" => {
                Some(RunOptions { eval: Some(code.to_str()?.to_owned()), ..Self::default() })
            }
            [file, ..] if is_file(file.to_str()?) => {
                Some(RunOptions { words: words.to_vec(), ..Self::default() })
            }
            _ => None,
        }
    }
}

impl Default for VmOptions {
    fn default() -> Self {
        VmOptions {
            closures: None,
            defer: Deferral::Large,
            fast_paths: true,
            #[cfg(feature = "jit")]
            jit: crate::jit::JitOptions::default(),
            max_memory: 1 << 30,
            fuel: None,
            timeout: None,
            gc_stress: false,
            gc_schedule: None,
            seed: None,
            #[cfg(feature = "intl")]
            locale: None,
            time_zone: None,
            test_hooks: false,
        }
    }
}

impl VmOptions {
    pub fn builder(&self) -> Builder {
        let schedule = match self.gc_stress {
            true => Schedule::Stress,
            false => self.gc_schedule.map_or(Schedule::Paced, Schedule::Random),
        };
        let mut builder = Vm::builder()
            .closures(self.closures.unwrap_or_default())
            .defer(self.defer)
            .fast_paths(self.fast_paths)
            .max_memory(self.max_memory)
            .fuel(self.fuel)
            .timeout(self.timeout)
            .gc_schedule(schedule)
            .pause_target(None)
            .shell_globals();
        #[cfg(feature = "jit")]
        {
            builder = self.jit.apply(builder);
        }
        if let Some(seed) = self.seed {
            builder = builder.seed(seed);
        }
        #[cfg(feature = "intl")]
        {
            builder = builder
                .locale(self.locale.clone().unwrap_or_else(upvale::Locale::from_environment));
        }
        if let Some(zone) = &self.time_zone {
            builder = builder.time_zone(zone.clone());
        }
        if self.test_hooks { builder.test_hooks() } else { builder }
    }
}

/// The word that `--defer` takes for it.
pub fn deferral_name(deferral: Deferral) -> &'static str {
    DEFERRALS.iter().find(|(_, it)| *it == deferral).expect("each is listed").0
}

pub fn one_of<T: Copy + Default + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name)).map(move |given| {
        choices.iter().find(|(name, _)| *name == given).map_or(T::default(), |found| found.1)
    })
}

/// A size that may be zero.
pub fn budget(text: &str) -> Result<usize, &'static str> {
    if text == "0" { Ok(0) } else { size(text) }
}

fn size(text: &str) -> Result<usize, &'static str> {
    const WANTED: &str = "expected a size such as 512K, 16M or 1.5G";
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit.to_ascii_uppercase().as_str() {
        "" | "B" => 0,
        "K" | "KB" | "KIB" => 10,
        "M" | "MB" | "MIB" => 20,
        "G" | "GB" | "GIB" => 30,
        _ => return Err(WANTED),
    };
    let number = number.trim().parse::<f64>().ok().filter(|&number| number > 0.0).ok_or(WANTED)?;
    Ok((number * f64::from(1 << shift)) as usize)
}

fn variable(text: &str) -> Result<String, &'static str> {
    let has_name = !text.is_empty() && !text.starts_with('=');
    has_name.then(|| text.to_owned()).ok_or("expected NAME or NAME=VALUE")
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let signed = text.parse::<jiff::SignedDuration>().ok();
    signed.and_then(|time| time.try_into().ok()).ok_or("expected a time such as 300ms, 2s or 1m")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plain_forms_mean_what_clap_makes_of_them() {
        for words in [&["-e", "-1"][..], &["a.js"], &["a.js", "--stats", "-e", "heap"]] {
            let words: Vec<OsString> = words.iter().map(Into::into).collect();
            let parsed = Cli::parse_from(std::iter::once("upvale".into()).chain(words.clone())).run;
            assert_eq!(
                format!("{:?}", RunOptions::without_flags(&words)),
                format!("{:?}", Some(parsed))
            );
        }
    }
}
