//! Building the checks, and running each until it fails.

use crate::tree::SWITCH;
use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// A test that takes longer has been hung by the fault.
const HANG: Duration = Duration::from_secs(600);
/// The fuzz targets take turns of these seconds, and keep their corpus. That is two minutes in all.
const FUZZING_TURNS: [u32; 3] = [4, 16, 40];
const FUZZ_TARGETS: [&str; 2] = ["closures", "warm"];
/// The coverage of edges, as cargo-fuzz asks for it.
const FUZZING_FLAGS: &str = "--cfg fuzzing -Cdebug-assertions -Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-level=3 -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
    -Cllvm-args=-sanitizer-coverage-pc-table";

pub struct Check {
    name: String,
    program: PathBuf,
    arguments: Vec<String>,
    /// Where the property tests start, and how many cases they try.
    seeds: Option<(u32, u32)>,
}

/// Gives a function from the name of a target to its program.
fn build(cargo: &mut Command) -> Result<impl Fn(&str) -> Result<PathBuf> + use<>> {
    let output =
        cargo.arg("--message-format=json-render-diagnostics").stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the copy does not build");
    let messages: Vec<Json> =
        output.stdout.lines().filter_map(|it| it.ok()?.parse().ok()).collect();
    Ok(move |name: &str| {
        let mut own = messages.iter().filter(|it| it["target"]["name"] == name);
        own.find_map(|it| it["executable"].as_str().map(PathBuf::from))
            .context("a target is missing")
    })
}

/// Parts of `cargo test`, those likely to fail soonest first.
pub fn tests(copy: &Path) -> Result<Vec<Check>> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(copy).args([
        "test",
        "--no-run",
        "--no-default-features",
        "--features=cli,jit",
    ]);
    let program = build(cargo.args(["--test=properties", "--test=scripts", "--test=embed"]))?;
    let check = |target: &str, filter: &str, seeds| {
        let arguments = vec!["--nocapture".to_owned(), filter.to_owned()];
        let name = format!("{target} {filter}").trim().to_owned();
        program(target).map(|program| Check { name, program, arguments, seeds })
    };
    let properties = ["javascript_matches", "warm_programs_agree"];
    let rounds =
        [(0, 8), (8, 40), (48, 208)].into_iter().flat_map(|seeds| properties.map(|it| (it, seeds)));
    let rounds = rounds.map(|(filter, seeds)| check("properties", filter, Some(seeds)));
    rounds.chain(["scripts", "embed"].map(|target| check(target, "", None))).collect()
}

pub fn fuzzers(copy: &Path, corpus: &Path) -> Result<Vec<Check>> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(copy.join("fuzz")).env("RUSTFLAGS", FUZZING_FLAGS);
    // Naming the target keeps the flags away from build scripts.
    cargo.args(["build", "--release", "--no-default-features", "--target=host-tuple"]);
    let program = build(cargo.args(FUZZ_TARGETS.map(|name| format!("--bin={name}"))))?;
    let turns = FUZZING_TURNS.into_iter().flat_map(|time| FUZZ_TARGETS.map(|name| (name, time)));
    let check = |(name, seconds): (&str, u32)| {
        let corpus = corpus.join(name).display().to_string();
        let flags = ["-max_len=600", "-len_control=0", "-timeout=20", "-seed=1"].map(str::to_owned);
        let own =
            [format!("-max_total_time={seconds}"), format!("-artifact_prefix={corpus}-"), corpus];
        let (name, program) = (format!("fuzz target {name}"), program(name)?);
        Ok(Check { name, program, arguments: [flags.as_slice(), &own].concat(), seeds: None })
    };
    turns.map(check).collect()
}

/// Each fault is looked for from an empty corpus.
pub fn clear(corpus: &Path) -> Result<()> {
    _ = std::fs::remove_dir_all(corpus);
    FUZZ_TARGETS.iter().try_for_each(|name| Ok(std::fs::create_dir_all(corpus.join(name))?))
}

impl Check {
    /// Says how it failed, if it did. It is ended at its first failure.
    pub fn run(&self, copy: &Path, fault: Option<usize>) -> Result<Option<String>> {
        let (output, writer) = std::io::pipe()?;
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).current_dir(copy).stdout(writer.try_clone()?).stderr(writer);
        command.env("RUST_BACKTRACE", "0").envs(fault.map(|index| (SWITCH, index.to_string())));
        if let Some((first, count)) = self.seeds {
            command.env("SEED", first.to_string()).env("CASES", count.to_string());
        }
        let (mut child, end) = (command.spawn()?, Instant::now() + HANG);
        drop(command);
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(output).split(b'\n').try_for_each(|it| sender.send(it).ok())
        });
        let how = loop {
            match lines.recv_timeout(end.saturating_duration_since(Instant::now())) {
                Ok(line) => match failure_in(&String::from_utf8_lossy(&line?)) {
                    Some(how) => break Some(how),
                    None => continue,
                },
                Err(RecvTimeoutError::Timeout) => break Some("a hang".to_owned()),
                Err(RecvTimeoutError::Disconnected) => {
                    let status = child.wait()?;
                    break (!status.success()).then(|| status.to_string());
                }
            }
        };
        _ = child.kill();
        child.wait()?;
        Ok(how.map(|how| format!("{}: {how}", self.name)))
    }
}

fn failure_in(line: &str) -> Option<String> {
    let test = line.strip_prefix("test ").and_then(|it| it.strip_suffix("... FAILED"));
    let seed = || line.strip_suffix(" CASES=1 fails. Shrinking it.")?.rsplit(' ').next();
    let run = || line.strip_prefix("SUMMARY: libFuzzer: ");
    test.or_else(seed).or_else(run).map(|it| it.trim().to_owned())
}
