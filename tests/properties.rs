//! Generated programs against the reference model, under every closure policy.
//!
//! `Case::check` holds each to three properties: its output, the items alive between its jobs, and
//! the size of the heap once its roots are dropped. The run is seeded and quick.
//! `PROPTEST_CASES=200000` makes it longer, and `PROPTEST_RNG_SEED=N` gives other programs.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestError, TestRunner};
use std::panic::catch_unwind;
use upvale::Policy;
use upvale::testing::{Alive, Capture, Case, Language, Prediction, bytes_from_seed, shrink};

const QUICK_CASES: u32 = 256;
const SAMPLE: u64 = 300;

/// The first policy under which the program in `bytes` departs from the model, and how.
fn failure(bytes: &[u8], language: Language) -> Option<String> {
    Policy::ALL.into_iter().find_map(|policy| {
        let case = Case { policy, ..Case::from_bytes(bytes, language) };
        match catch_unwind(|| case.check()) {
            Ok(result) => result.err().map(|mismatch| format!("{mismatch}\n{case}")),
            Err(_) => Some(format!("the VM panicked\n{case}")),
        }
    })
}

fn programs_match_the_model(language: Language) {
    // `shrink` knows that a choice spans several bytes, and gets further than proptest would.
    let mut config =
        ProptestConfig { failure_persistence: None, max_shrink_iters: 0, ..Default::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = QUICK_CASES;
    }
    let result = TestRunner::new(config).run(&vec(any::<u8>(), 100..800), |bytes| {
        failure(&bytes, language).map_or(Ok(()), |report| Err(TestCaseError::fail(report)))
    });
    if let Err(TestError::Fail(first_report, bytes)) = &result {
        let smallest = shrink(bytes, |bytes| failure(bytes, language).is_some());
        panic!("{}", failure(&smallest, language).unwrap_or(first_report.to_string()));
    }
    result.unwrap();
}

#[test]
fn javascript_matches_the_model() {
    programs_match_the_model(Language::JavaScript);
}

#[test]
fn lox_matches_the_model() {
    programs_match_the_model(Language::Lox);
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
        println!("{telling}% of programs in {language:?}");
        assert!(telling > 50);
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
