//! The cases that the fuzz targets are built on.

use std::sync::mpsc;
use upvale::testing::{Calls, Case, JsonCase, Language, RegExpCase, SourceCase, SyntaxCase};
use upvale::testing::{Capture, FuelCase, Verdict, bytes_from_seed};
use upvale::{Limit, Vm};

#[test]
fn a_printed_case_runs_as_it_stands() {
    for seed in 0..10 {
        let (case, (sender, printed)) =
            (Case::from_bytes(&bytes_from_seed(seed), Language::JavaScript), mpsc::channel());
        let console =
            move |_, line: &str| sender.send(line.to_owned()).map_err(std::io::Error::other);
        let mut vm = Vm::builder().shell_globals().seed(0).console(console).build();
        vm.start_program("case.js", &case.to_string()).and_then(|_| vm.run_event_loop()).unwrap();
        let (alive, output): (Vec<_>, Vec<_>) =
            printed.try_iter().partition(|line| line.starts_with("alive"));
        assert_eq!(output, case.program.predict(Capture::ByReference).output, "{case}");
        assert_eq!(alive.last().unwrap(), "alive");
    }
}

#[test]
fn the_walk_finds_accessors_and_hidden_prototypes() {
    let mut vm = Vm::new();
    let calls = Calls::find(Vm::new()).unwrap();
    let has = |parts: [&str; 2]| calls.paths().any(|it| parts.iter().all(|part| it.contains(part)));
    assert!(has(["Map.prototype", r#""size").get"#]));
    assert!(has(["async function*", ".throw"]));
    assert!(has(["RegExp.prototype", "[Symbol.replace]"]));
    for path in calls.paths() {
        assert_eq!(vm.eval::<String>(&format!("typeof {path}")).unwrap(), "function", "{path}");
    }
}

#[test]
fn scripts_of_calls_compile_and_repeat() {
    for seed in 0..100 {
        let case = SourceCase::of_builtin_calls(&bytes_from_seed(seed)[..40 + seed as usize]);
        assert_eq!(SyntaxCase { source: case.to_string() }.error(false), None, "{case}");
        case.check().unwrap_or_else(|mismatch| panic!("{mismatch}\n{case}"));
    }
}

#[test]
fn a_source_that_never_ends_is_no_fault() {
    let case = SourceCase::from_bytes(b"while (true) print 1;", Language::Lox);
    assert_eq!(case.check().unwrap().unwrap().limit(), Some(Limit::Fuel));
}

#[test]
fn data_gets_a_verdict() {
    let regexp = |text: &str| RegExpCase::from_bytes(text.as_bytes()).check().unwrap();
    assert_eq!(regexp("(x)?B\ni\nab"), Verdict::Valid(vec![Some(1..2), None]));
    assert_eq!(regexp("c\n\nab"), Verdict::Valid(vec![]));
    assert_eq!(regexp("\\-\nu"), Verdict::Invalid);
    let json = |text: &str| JsonCase::from_bytes(text.as_bytes()).check().unwrap();
    assert_eq!(json(" [1.0, {}] "), Verdict::Valid("[1,{}]".to_owned()));
    assert_eq!(json("[1,]"), Verdict::Invalid);
}

#[test]
fn loops_of_the_fuel_target_run_out_of_fuel() {
    let ended = (0..8).filter_map(|seed| FuelCase::from_bytes(&bytes_from_seed(seed)).time());
    assert_eq!(ended.count(), 8);
}
