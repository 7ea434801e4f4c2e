//! Generated programs: those dense in closures against the reference model, under every closure
//! policy, and warm ones in pairs of configurations.
//!
//! The run is seeded and quick. `CASES=200000` makes it longer, and `SEED=N` gives other programs.

use rayon::prelude::*;
use std::fmt::Display;
use std::panic::{RefUnwindSafe, catch_unwind};
use upvale::Policy;
use upvale::testing::{Alive, Capture, Case, Configuration, Language, Mismatch, Prediction};
use upvale::testing::{WarmCase, bytes_from_seed, shrink};

const QUICK_CASES: u64 = 256;
/// Each of these runs thousands of turns, in several configurations.
const QUICK_WARM_CASES: u64 = 32;
const SAMPLE: u64 = 300;

fn setting(name: &str) -> Option<u64> {
    Some(std::env::var(name).ok()?.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

/// Tries the bytes of many seeds on every core. It panics with the report of a failure, shrunk.
fn holds_for_all(cases: u64, failure: impl Fn(&[u8]) -> Option<String> + Sync) {
    let first = setting("SEED").unwrap_or(0);
    let seeds = first..first + setting("CASES").unwrap_or(cases);
    let try_seed = |seed| Some((seed, failure(&bytes_from_seed(seed))?));
    if let Some((seed, first_report)) = seeds.into_par_iter().find_map_any(try_seed) {
        eprintln!("SEED={seed} CASES=1 fails. Shrinking it.");
        let smallest = shrink(&bytes_from_seed(seed), |bytes| failure(bytes).is_some());
        panic!("{}", failure(&smallest).unwrap_or(first_report));
    }
}

/// How `case` fails its check, with its source.
fn report<C: Display + RefUnwindSafe>(
    case: C,
    check: fn(&C) -> Result<(), Mismatch>,
) -> Option<String> {
    match catch_unwind(|| check(&case)) {
        Ok(result) => result.err().map(|mismatch| format!("{mismatch}\n{case}")),
        Err(_) => Some(format!("the VM panicked\n{case}")),
    }
}

fn holds_under_every_policy(language: Language, check: fn(&Case) -> Result<(), Mismatch>) {
    holds_for_all(QUICK_CASES, |bytes| {
        let under = |policy| Case { policy, ..Case::from_bytes(bytes, language) };
        Policy::ALL.into_iter().find_map(|policy| report(under(policy), check))
    });
}

#[test]
fn stepping_through_a_program_changes_nothing() {
    holds_for_all(QUICK_CASES, |bytes| {
        let language = if bytes.len() % 4 == 0 { Language::Lox } else { Language::JavaScript };
        report(Case::from_bytes(bytes, language), Case::check_stepping)
    });
}

#[test]
fn programs_go_on_from_images() {
    holds_under_every_policy(Language::JavaScript, Case::check_images);
}

#[test]
fn warm_programs_agree_in_every_configuration() {
    holds_for_all(QUICK_WARM_CASES, |bytes| report(WarmCase::from_bytes(bytes), WarmCase::check));
}

#[test]
fn most_turns_of_warm_programs_throw_nothing() {
    let observe =
        |seed| WarmCase::from_bytes(&bytes_from_seed(seed)).observe(Configuration::DEFAULT, false);
    let lines: Vec<_> = (0..40).flat_map(|seed| observe(seed).unwrap()).flatten().collect();
    let share = |part| lines.iter().filter(|line| line.contains(part)).count() * 100 / lines.len();
    assert!((1..25).contains(&share("Error: ")), "{}%", share("Error: "));
}

#[test]
fn javascript_matches_the_model() {
    holds_under_every_policy(Language::JavaScript, Case::check);
}

#[test]
fn lox_matches_the_model() {
    holds_under_every_policy(Language::Lox, Case::check);
}

/// The percentage of a sample of programs whose two predictions, by reference and by value, `pass`.
fn percentage(language: Language, pass: impl Fn(Prediction, Prediction) -> bool) -> u64 {
    let passes = |&seed: &u64| {
        let program = Case::from_bytes(&bytes_from_seed(seed), language).program;
        pass(program.predict(Capture::ByReference), program.predict(Capture::ByValue))
    };
    (0..SAMPLE).filter(passes).count() as u64 * 100 / SAMPLE
}

#[test]
fn most_programs_tell_capture_by_value_from_capture_by_reference() {
    for language in [Language::JavaScript, Language::Lox] {
        let telling = percentage(language, |right, wrong| right.output != wrong.output);
        assert!(telling >= 60, "{telling}% of programs in {language:?}");
    }
}

#[test]
fn many_programs_tell_lifetimes_apart() {
    let share = |shows: fn(&Alive) -> bool| {
        percentage(Language::JavaScript, |prediction, _| prediction.alive.iter().any(shows))
    };
    let linked_keeps_more = share(|alive| alive.by_environment != alive.by_variable);
    let frame_holds_items = share(|alive| alive.by_variable.at_least != alive.by_variable.at_most);
    assert!(linked_keeps_more > 20, "{linked_keeps_more}%");
    assert!(frame_holds_items > 10, "{frame_holds_items}%");
}

#[test]
fn shrinking_leaves_little_but_the_cause() {
    let source = |bytes: &[u8]| Case::from_bytes(bytes, Language::JavaScript).program.to_string();
    let has_finally = |bytes: &[u8]| source(bytes).contains("finally");
    let found = (0..).map(bytes_from_seed).find(|bytes| has_finally(bytes)).unwrap();
    let smallest = source(&shrink(&found, has_finally));
    assert!(smallest.contains("finally"));
    assert!(smallest.lines().count() < source(&[]).lines().count() + 12, "{smallest}");
}
