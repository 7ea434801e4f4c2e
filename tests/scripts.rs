//! Runs each script in `tests/scripts` and `examples` that carries its answers, plainly, under
//! `--gc-stress`, with `--defer=all` too, with `--jit=eager`, and with `--fast-paths=off`. A file with none of these
//! comments is left for the others to import.
//!
//! | comment | meaning |
//! | --- | --- |
//! | `// expect: TEXT` | the next line of standard output |
//! | `// stderr: TEXT` | standard error contains this |
//! | `// exit: N` | the exit code, otherwise 0 |
//! | `// flags: FLAGS` | command-line flags |
//! | `// no-stress: REASON` | too slow under `--gc-stress`, and why |
//! | `// needs-fast-paths: REASON` | too slow with `--fast-paths=off`, and why |
//!
//! `CLOSURES="boxed linked" cargo test --test scripts FILTER` picks the closure policies, and
//! `CLOSURES=all` takes all four.

mod support;

use libtest_mimic::{Arguments, Failed, Trial};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;
use walkdir::WalkDir;

const ALL: &[&str] = &["auto", "boxed", "upvalue", "linked"];
const FLAT: &[&str] = &["auto", "boxed", "upvalue"];

/// The folders that run under more policies than `auto`.
const POLICIES: &[(&str, &[&str])] = &[
    ("examples", ALL),
    ("tests/scripts/closures", ALL),
    ("tests/scripts/modules", ALL),
    ("tests/scripts/using", ALL),
    ("tests/scripts/lox", ALL),
    ("tests/scripts/lifetimes", FLAT),
];

/// The folders that need a feature, and whether it is on.
const FEATURES: &[(&str, bool)] = &[
    ("tests/scripts/english", cfg!(not(feature = "intl"))),
    ("tests/scripts/intl", cfg!(feature = "intl")),
    ("tests/scripts/jit", cfg!(feature = "jit")),
    ("tests/scripts/web", cfg!(feature = "web")),
];

const TIME_LIMIT: Duration = Duration::from_secs(120);

#[derive(Clone, Default)]
struct Answers {
    stdout: Vec<String>,
    stderr: Vec<String>,
    exit: Option<i64>,
    flags: Vec<String>,
    no_stress: bool,
    needs_fast_paths: bool,
}

impl Answers {
    fn parse(source: &str) -> Result<Option<Self>, String> {
        let mut answers = Answers::default();
        for line in source.lines() {
            let after = |marker| line.split_once(marker).map(|(_, text)| text);
            if let Some(text) = after("// expect:") {
                answers.stdout.push(text.strip_prefix(' ').unwrap_or(text).to_owned());
            } else if let Some(text) = after("// stderr:") {
                answers.stderr.push(text.trim().to_owned());
            } else if let Some(code) = after("// exit:") {
                answers.exit = Some(code.trim().parse().map_err(|_| "bad exit code")?);
            } else if let Some(flags) = after("// flags:") {
                answers.flags.extend(shlex::split(flags).ok_or("unbalanced quotes in flags")?);
            } else if let Some(reason) = after("// no-stress:") {
                if reason.trim().is_empty() {
                    return Err("no-stress needs a reason".to_owned());
                }
                answers.no_stress = true;
            } else if let Some(reason) = after("// needs-fast-paths:") {
                if reason.trim().is_empty() {
                    return Err("needs-fast-paths needs a reason".to_owned());
                }
                answers.needs_fast_paths = true;
            }
        }
        let silent = answers.stdout.is_empty() && answers.stderr.is_empty();
        Ok((!silent || answers.exit.is_some()).then_some(answers))
    }

    fn check(&self, path: &Path, mode: &[String]) -> Result<(), Failed> {
        let mut command = support::upvale();
        command.args(&self.flags).args(mode).arg(path);
        let finished = support::run(&mut command, b"", TIME_LIMIT)?.ok_or("timed out")?;
        match self.first_difference(&finished) {
            Some(difference) => {
                Err(format!("{command:?}\n{difference}\n{}", finished.stderr).into())
            }
            None => Ok(()),
        }
    }

    fn first_difference(&self, finished: &support::Finished) -> Option<String> {
        let printed: Vec<_> = finished.stdout.lines().collect();
        for index in 0..printed.len().max(self.stdout.len()) {
            let (expected, found) = (self.stdout.get(index), printed.get(index).copied());
            if expected.map(String::as_str) != found {
                return Some(format!("line {}: expected {expected:?}, found {found:?}", index + 1));
            }
        }
        let exit = self.exit.unwrap_or(0);
        if finished.code != Some(exit) {
            return Some(format!("expected exit code {exit}, found {:?}", finished.code));
        }
        let missing = self.stderr.iter().find(|text| !finished.stderr.contains(*text))?;
        Some(format!("standard error lacks {missing:?}"))
    }
}

fn policies(path: &Path) -> Vec<String> {
    let chosen = std::env::var("CLOSURES");
    let listed = POLICIES.iter().find(|(folder, _)| path.starts_with(folder));
    let names = match chosen.as_deref() {
        Ok("all") => ALL.to_vec(),
        Ok(names) => names.split_whitespace().collect(),
        Err(_) => listed.map_or(vec!["auto"], |(_, names)| names.to_vec()),
    };
    names.into_iter().map(str::to_owned).collect()
}

/// The extra flags of each run of a script. One that picks its own policy keeps it.
fn modes(path: &Path, answers: &Answers) -> Vec<Vec<String>> {
    let sets = |flag| answers.flags.iter().any(|given| given.starts_with(flag));
    let mut modes: Vec<Vec<String>> = if sets("--closures") {
        vec![Vec::new()]
    } else {
        policies(path).iter().map(|policy| vec![format!("--closures={policy}")]).collect()
    };
    if !answers.no_stress && !sets("--gc-s") {
        let stressed = |mode: Vec<String>| [mode, vec!["--gc-stress".to_owned()]].concat();
        let stressed: Vec<_> = modes.iter().cloned().map(stressed).collect();
        let deferred =
            stressed.iter().map(|mode| [&mode[..], &["--defer=all".to_owned()]].concat());
        modes.extend(deferred.filter(|_| path.extension().is_some_and(|end| end != "lox")));
        modes.extend(stressed);
    }
    if cfg!(feature = "jit") && !sets("--jit") {
        let eager = |mode: &Vec<String>| [&mode[..], &["--jit=eager".to_owned()]].concat();
        let is_deferred = |mode: &&Vec<String>| mode.iter().any(|flag| flag == "--defer=all");
        modes.extend(modes.iter().filter(|it| !is_deferred(it)).map(eager).collect::<Vec<_>>());
    }
    if !answers.needs_fast_paths && !sets("--fast-paths") {
        modes.push(vec!["--fast-paths=off".to_owned()]);
    }
    modes
}

fn trials(path: &Path) -> Vec<Trial> {
    let name = path.strip_prefix("tests/scripts").unwrap_or(path).display().to_string();
    let source = std::fs::read(path).map_err(|error| error.to_string());
    let answers = match source.and_then(|bytes| Answers::parse(&String::from_utf8_lossy(&bytes))) {
        Ok(Some(answers)) => answers,
        Ok(None) => return Vec::new(),
        Err(problem) => return vec![Trial::test(name, || Err(problem.into()))],
    };
    let trial = |mode: Vec<String>| {
        let (path, answers) = (path.to_owned(), answers.clone());
        Trial::test(format!("{name} {}", mode.join(" ")).trim(), move || {
            answers.check(&path, &mode)
        })
    };
    modes(path, &answers).into_iter().map(trial).collect()
}

fn main() -> Result<ExitCode, walkdir::Error> {
    let mut all = Vec::new();
    for folder in ["tests/scripts", "examples"] {
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if FEATURES.iter().any(|&(folder, is_on)| !is_on && path.starts_with(folder)) {
                continue;
            }
            if path
                .extension()
                .is_some_and(|end| ["js", "mjs", "cjs", "ts", "lox"].iter().any(|it| end == *it))
            {
                all.extend(trials(&path));
            }
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), all).exit_code())
}
