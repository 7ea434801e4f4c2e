//! The summary of a run, and its comparison with the known failures.

use crate::case::{Case, Outcome, Verdict};
use anyhow::Result;
use std::collections::BTreeMap;
use std::io::ErrorKind;

/// Relative to the package, where Cargo runs its tests.
const KNOWN_FAILURES: &str = "tests/test262/known-failures.txt";
const LONGEST_LIST: usize = 15;
const LONGEST_DETAIL: usize = 240;

pub type Results<'a> = [(&'a Case, Outcome)];

pub fn describe(case: &Case, outcome: &Outcome) -> String {
    format!("{} {:.LONGEST_DETAIL$}", case.name, outcome.detail)
}

fn print_list(title: &str, lines: &[String]) {
    if lines.is_empty() {
        return;
    }
    println!("{title}: {}", lines.len());
    lines.iter().take(LONGEST_LIST).for_each(|line| println!("  {line}"));
    if lines.len() > LONGEST_LIST {
        println!("  and {} more", lines.len() - LONGEST_LIST);
    }
}

#[derive(Default)]
struct Tally {
    passed: usize,
    total: usize,
}

impl Tally {
    fn add(&mut self, outcome: &Outcome) {
        self.passed += usize::from(outcome.verdict == Verdict::Pass);
        self.total += 1;
    }

    fn print(&self, name: &str) {
        let Tally { passed, total } = self;
        let percent = 100.0 * *passed as f64 / *total as f64;
        println!("{passed:>6} of {total:>6} {percent:>7.2}%  {name}");
    }
}

fn folders(case: &Case) -> Vec<&str> {
    case.name.rsplit_once('/').map_or(Vec::new(), |(folder, _)| folder.split('/').collect())
}

/// One level below the folder that all the results share, and at least two.
fn natural_depth(results: &Results<'_>) -> usize {
    let [first, last] = [&results[0], &results[results.len() - 1]].map(|(case, _)| folders(case));
    let shared = first.iter().zip(last).take_while(|(a, b)| **a == *b).count();
    (shared + 1).max(2)
}

/// Prints each folder with a failure, then the total. `results` is sorted and not empty.
pub fn print_folders(results: &Results<'_>, depth: Option<usize>) {
    let depth = depth.unwrap_or_else(|| natural_depth(results));
    let mut tallies = BTreeMap::<String, Tally>::new();
    let mut total = Tally::default();
    for (case, outcome) in results {
        let mut folders = folders(case);
        folders.truncate(depth);
        tallies.entry(folders.join("/")).or_default().add(outcome);
        total.add(outcome);
    }
    let folders = tallies.len();
    tallies.retain(|_, tally| tally.passed < tally.total);
    tallies.iter().for_each(|(folder, tally)| tally.print(folder));
    total.print(&format!("in all; {} of {folders} folders pass in full", folders - tallies.len()));
}

/// Lists the crashes and hangs, which no list of known failures excuses, and counts them.
pub fn print_crashes_and_hangs(results: &Results<'_>) -> usize {
    let print = |(title, verdict)| {
        let found = results.iter().filter(|(_, outcome)| outcome.verdict == verdict);
        let lines: Vec<_> = found.map(|(case, outcome)| describe(case, outcome)).collect();
        print_list(title, &lines);
        lines.len()
    };
    [("crashes", Verdict::Crash), ("hangs", Verdict::Hang)].into_iter().map(print).sum()
}

/// The lines of the list: tests, below comments that give their cause.
pub struct KnownFailures(Vec<String>);

impl KnownFailures {
    pub fn load() -> Result<Self> {
        let text = match std::fs::read_to_string(KNOWN_FAILURES) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            text => text?,
        };
        Ok(KnownFailures(text.lines().map(str::to_owned).collect()))
    }

    /// Strikes off the tests that pass, and adds those that fail only if `admit_new`.
    pub fn update(&mut self, results: &Results<'_>, admit_new: bool) -> Result<()> {
        for (case, outcome) in results {
            if outcome.verdict == Verdict::Pass {
                self.0.retain(|line| *line != case.name);
            } else if admit_new && !self.0.contains(&case.name) {
                self.0.push(case.name.clone());
            }
        }
        let text: String = self.0.iter().flat_map(|name| [name, "\n"]).collect();
        Ok(std::fs::write(KNOWN_FAILURES, text)?)
    }

    /// Prints where `results` and the list disagree, and counts those tests. If `failures_shown`,
    /// new failures get only a count.
    pub fn print_differences(&self, results: &Results<'_>, failures_shown: bool) -> usize {
        let (mut new, mut fixed) = (Vec::new(), Vec::new());
        for (case, outcome) in results {
            match (outcome.verdict, self.0.contains(&case.name)) {
                (Verdict::Fail, false) => new.push(describe(case, outcome)),
                (Verdict::Pass, true) => fixed.push(case.name.clone()),
                _ => {}
            }
        }
        let title = format!("failures that are not in {KNOWN_FAILURES}");
        if failures_shown {
            println!("{title}: {}", new.len());
        } else {
            print_list(&title, &new);
        }
        print_list("known failures that pass (strike them off with --update)", &fixed);
        new.len() + fixed.len()
    }
}
