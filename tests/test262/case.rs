//! One test file: what its front matter asks for, and whether upvale meets it.

use crate::support::{self, Finished};
use anyhow::{Context, Result};
use std::path::Path;
use std::time::Duration;
use yaml_rust2::{Yaml, YamlLoader};

pub struct Case {
    /// The path below the checkout's `test` folder, with forward slashes.
    pub name: String,
    pub features: Vec<String>,
    flags: Vec<String>,
    includes: Vec<String>,
    /// The type of the error that must end a negative test.
    error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Pass,
    Fail,
    /// A panic, an abort or a signal.
    Crash,
    Hang,
}

pub struct Outcome {
    pub verdict: Verdict,
    /// The mode that failed, and the first line of its error.
    pub detail: String,
}

#[derive(Clone, Copy, Debug)]
enum Mode {
    Sloppy,
    Strict,
    Module,
}

/// How every case is run.
pub struct Host<'a> {
    pub checkout: &'a Path,
    /// The script that defines `$262`.
    pub prelude: &'a Path,
    pub flags: &'a [String],
    pub time_limit: Duration,
}

impl Case {
    pub fn read(checkout: &Path, name: String) -> Result<Self> {
        let source = std::fs::read_to_string(checkout.join("test").join(&name))?;
        let front = source.split_once("/*---").and_then(|(_, rest)| rest.split_once("---*/"));
        let (front, _) = front.with_context(|| format!("{name} has no front matter"))?;
        let documents = YamlLoader::load_from_str(front).with_context(|| name.clone())?;
        let matter = documents.first().unwrap_or(&Yaml::Null);
        let list = |key: &str| {
            let items = matter[key].as_vec().into_iter().flatten();
            items.filter_map(Yaml::as_str).map(str::to_owned).collect()
        };
        let mut features: Vec<String> = list("features");
        // A few tests make a realm without saying so.
        if source.contains("$262.createRealm") {
            features.push("cross-realm".to_owned());
        }
        // The one agent that there is may block.
        if source.contains("$262.agent") || source.contains("CanBlockIsFalse") {
            features.push("agents".to_owned());
        }
        Ok(Case {
            name,
            features,
            flags: list("flags"),
            includes: list("includes"),
            error: matter["negative"]["type"].as_str().map(str::to_owned),
        })
    }

    /// Runs each mode that applies, up to the first that does not pass.
    pub fn run(&self, host: &Host<'_>) -> Result<Outcome> {
        for &mode in self.modes() {
            let (verdict, reason) = match self.execute(host, mode)? {
                Some(finished) => self.judge(&finished),
                None => (Verdict::Hang, format!("still running after {:?}", host.time_limit)),
            };
            if verdict != Verdict::Pass {
                return Ok(Outcome { verdict, detail: format!("({mode:?}) {reason}") });
            }
        }
        Ok(Outcome { verdict: Verdict::Pass, detail: String::new() })
    }

    fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }

    fn modes(&self) -> &'static [Mode] {
        if self.has("module") {
            &[Mode::Module]
        } else if self.has("onlyStrict") {
            &[Mode::Strict]
        } else if self.has("noStrict") || self.has("raw") {
            &[Mode::Sloppy]
        } else {
            &[Mode::Sloppy, Mode::Strict]
        }
    }

    fn harness_files(&self) -> impl Iterator<Item = &str> {
        let standard: &[&str] = if self.has("raw") { &[] } else { &["assert.js", "sta.js"] };
        let done = self.has("async").then_some("doneprintHandle.js");
        standard.iter().copied().chain(done).chain(self.includes.iter().map(String::as_str))
    }

    fn execute(&self, host: &Host<'_>, mode: Mode) -> Result<Option<Finished>> {
        let path = host.checkout.join("test").join(&self.name);
        let mut command = support::upvale();
        command.args(host.flags).arg("--test-hooks").arg("--allow-import").arg(host.checkout);
        command.arg("--include").arg(host.prelude);
        for file in self.harness_files() {
            command.arg("--include").arg(host.checkout.join("harness").join(file));
        }
        let mut input = Vec::new();
        match mode {
            Mode::Sloppy => command.args(["--lang", "js"]).arg(&path),
            Mode::Module => command.args(["--lang", "module"]).arg(&path),
            Mode::Strict => {
                // With no line break after the directive, errors name the lines of the file.
                input = [b"\"use strict\";", &std::fs::read(&path)?[..]].concat();
                command.args(["--lang", "js", "--source-name"]).arg(&path).arg("-")
            }
        };
        support::run(&mut command, &input, host.time_limit)
            .with_context(|| format!("cannot run {:?}", command.get_program()))
    }

    fn judge(&self, finished: &Finished) -> (Verdict, String) {
        let mut errors = finished.stderr.lines().map(str::trim).filter(|line| !line.is_empty());
        let mut error = errors.next().unwrap_or_default().to_owned();
        let crashed = !matches!(finished.code, Some(0..=4));
        // The message of a panic, or of a thrown object that is no `Error`, is on the next line.
        if crashed || error.ends_with('{') {
            error.extend([" ", errors.next().unwrap_or_default()]);
        }
        if crashed {
            return (Verdict::Crash, error);
        }
        match self.shortfall(finished, &error) {
            Some(reason) => (Verdict::Fail, reason),
            None => (Verdict::Pass, String::new()),
        }
    }

    fn shortfall(&self, finished: &Finished, error: &str) -> Option<String> {
        // Tests may leave promises rejected, but a module's own rejection is its failure.
        let tolerated = error.contains("Unhandled promise rejection")
            && (self.has("async") || !self.has("module"));
        let threw = finished.code != Some(0) && !tolerated;
        if let Some(expected) = &self.error {
            let mut words = error.split(|letter: char| !letter.is_alphanumeric());
            let kind = words.find(|word| word.ends_with("Error"));
            let found = if threw { error } else { "no error" };
            return (!threw || kind != Some(expected))
                .then(|| format!("expected {expected}, found {found}"));
        }
        if threw {
            return Some(error.to_owned());
        }
        if !self.has("async") {
            return None;
        }
        let printed = |start| finished.stdout.lines().find_map(|line| line.strip_prefix(start));
        match (printed("Test262:AsyncTestFailure:"), printed("Test262:AsyncTestComplete")) {
            (Some(failure), _) => Some(failure.to_owned()),
            (None, Some(_)) => None,
            (None, None) => Some(format!("$DONE was never called {error}")),
        }
    }
}
