//! `upvale explain`, against the outputs that are kept beside the programs in this folder.
//!
//! `UPDATE=1 cargo test --test explain` writes them anew.

#[path = "../support/mod.rs"]
mod support;

use std::path::Path;
use std::time::Duration;
use support::Finished;

const FOLDER: &str = "tests/explain";

fn explain(args: &str, input: &str) -> Finished {
    let mut command = support::upvale();
    command.current_dir(FOLDER).arg("explain").args(args.split(' '));
    let finished = support::run(&mut command, input.as_bytes(), Duration::from_secs(60));
    finished.unwrap().expect("it ends in time")
}

#[track_caller]
fn assert_snapshot(args: &str, snapshot: &str) {
    let (Finished { code, stdout, stderr }, path) =
        (explain(args, ""), Path::new(FOLDER).join(snapshot));
    assert_eq!((code, stderr.as_str()), (Some(0), ""));
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &stdout).unwrap();
    }
    assert!(stdout == std::fs::read_to_string(path).unwrap(), "{snapshot} is now:\n{stdout}");
}

#[test]
fn each_policy() {
    for policy in ["auto", "boxed", "upvalue", "linked"] {
        assert_snapshot(
            &format!("--closures {policy} account.js"),
            &format!("account.{policy}.txt"),
        );
    }
}

#[test]
fn the_rarer_reasons() {
    assert_snapshot("reasons.js", "reasons.txt");
}

#[test]
fn lox_with_bytecode_and_as_data() {
    assert_snapshot("counter.lox --bytecode", "counter.txt");
    assert_snapshot("--json counter.lox", "counter.json");
}

#[test]
fn it_runs_nothing_and_fails_as_a_run_would() {
    assert_eq!(explain("-", "throw 1").code, Some(0));
    assert_eq!(explain("-", "let let").code, Some(1));
    assert_eq!(explain("--lang lox -", "print;").code, Some(65));
    assert_eq!(explain("missing.js", "").code, Some(2));
}

#[test]
fn one_long_line_gives_output_in_proportion() {
    const COUNT: usize = 5_000;
    let source: String = (0..COUNT).map(|index| format!("{{ let é{index}; }}")).collect();
    let Finished { code, stdout, .. } = explain("-", &source);
    assert_eq!((code, stdout.matches("nothing uses it").count()), (Some(0), COUNT));
    assert!(stdout.len() < 400 * COUNT);
}
