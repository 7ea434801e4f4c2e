//! `upvale heap` and `upvale stress`, on planted leaks and on awkward names.

mod formats;
mod gate;
mod holders;
mod profiles;
mod retainers;
mod stress;
#[path = "../support/mod.rs"]
mod support;

use std::time::Duration;
use support::Finished;

const POLICIES: [&str; 4] = ["auto", "boxed", "upvalue", "linked"];

/// Runs in the folder of the planted leaks, with `source` on standard input.
fn run(args: &str, source: &str) -> Finished {
    let mut command = support::upvale();
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/leaks"));
    let limit = Duration::from_secs(300);
    support::run(command.args(args.split(' ')), source.as_bytes(), limit).unwrap().expect("it ends")
}

/// The standard output of a run that ends with `code`.
#[track_caller]
fn output(args: &str, source: &str, code: i64) -> String {
    let finished = run(args, source);
    assert_eq!(finished.code, Some(code), "{}\n{}", finished.stdout, finished.stderr);
    finished.stdout
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
}

#[track_caller]
fn line_after<'a>(text: &'a str, heading: &str) -> &'a str {
    let mut lines = text.lines().skip_while(|line| !line.contains(heading));
    lines.nth(1).unwrap_or_else(|| panic!("no {heading:?} in\n{text}"))
}
