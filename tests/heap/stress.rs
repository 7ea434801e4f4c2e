use super::*;
use upvale::stress::Stress;
use upvale::{Context, Vm};

const GROWING: &str = "keeps growing";

#[test]
fn growth_names_the_variable_and_its_line_first() {
    let listeners = output("stress --schedules 0 listeners.js", "", 0);
    assert_has(&listeners, &["under auto, boxed, upvalue, linked", "retained", "longest pause"]);
    assert_has(line_after(&listeners, GROWING), &["`backlog`", "declared at listeners.js:3"]);
    let cache = output("stress --schedules 0 --fail-on-growth cache.js", "", 1);
    assert_has(line_after(&cache, GROWING), &["`cache`", "declared at cache.js:2"]);
    assert!(!cache.contains("only under linked"));
}

#[test]
fn a_shared_environment_leaks_only_under_linked() {
    let text = output("stress --schedules 0 --fail-on-growth chain.js", "", 1);
    assert_has(line_after(&text, GROWING), &["`previous`", "declared at chain.js:4"]);
    assert_has(&text, &["leaks only under linked"]);
}

#[test]
fn a_bounded_cache_passes_the_gate() {
    let source = "const ring = []; for (let i = 0; i < 3000; i++) ring[i % 1000] = { i };";
    let text = output("stress --schedules 1 --fail-on-growth -", source, 0);
    assert_has(&text, &["stays bounded", "the same in all"]);
}

#[test]
fn a_program_that_never_ends_is_followed_to_its_limit() {
    let source = "(function () { const log = []; for (;;) log.push({}); })()";
    let text = output("stress --schedules 0 --fuel 20000 -", source, 0);
    assert_has(line_after(&text, GROWING), &["`log`"]);
}

#[test]
fn a_weak_reference_is_shown_apart_with_a_command_that_repeats_it() {
    let source = "function make() { const big = {}, small = 1; (() => big)?.name;
            return [new WeakRef(big), () => small]; }
        const [weak, keep] = make();
        setTimeout(() => { gc(); print(weak.deref() === undefined); });";
    let text = output("stress --schedules 1 --defer none -", source, 0);
    let command = "--closures linked --seed 0 --defer none -";
    assert_has(&text, &["no failure", command]);
    assert_has(line_after(&text, command), &[r#"prints "false""#]);
    assert_eq!(output(command, source, 0), "false\n");
}

#[test]
fn any_other_difference_is_a_failure() {
    let is_next_odd = std::cell::Cell::new(false);
    let stress = Stress::new("turn.js").schedules(1).on_growth_verdict(|_| is_next_odd.set(true));
    let outcome = stress.run(Vm::builder, |vm: &mut Context| {
        vm.run("turn.js", &format!("console.log({})", is_next_odd.take()))
    });
    assert_eq!(outcome.failures().count(), 1);
    let command = "upvale --closures auto --gc-schedule 0 --seed 0 turn.js";
    assert_has(&outcome.to_string(), &["FAILED", command]);
}

#[test]
fn the_page_stands_alone_and_keeps_names_as_text() {
    let source =
        "var box = { '<script>&': [] }; for (let i = 0; i < 3000; i++) box['<script>&'].push({});";
    let stress = Stress::new("</title>.js").schedules(0);
    let page = stress.run(Vm::builder, |vm| vm.run("<b>.js", source)).html().to_string();
    assert_has(&page, &["<svg", "&lt;/title&gt;.js", "box.&lt;script&gt;&amp;", "&lt;b&gt;.js:1"]);
    assert!(!["<script", "<b>", "http", "NaN"].iter().any(|part| page.contains(part)), "{page}");
}

#[test]
fn generated_programs_agree_with_the_model() {
    assert_has(&output("stress --generate 5", "", 0), &["5 generated programs agree"]);
    assert_has(&output("stress --generate 5 --lang lox --seed 9", "", 0), &["5 generated"]);
}

#[test]
fn an_artifact_is_printed_as_source_and_flags() {
    let generated = output("stress --replay cache.js", "", 0);
    assert_has(&generated, &["// flags: --closures", "function job1", "agrees with the reference"]);
    let source = output("stress --replay chain.lox --target lox", "", 0);
    assert_has(&source, &["--gc-schedule", "class Page {}"]);
    for (target, verdict) in [
        ("builtins", "// It "),
        ("parser", "As a module: valid"),
        ("regexp", "agrees with itself"),
        ("json", "Invalid"),
    ] {
        assert_has(
            &output(&format!("stress --replay cache.js --target {target}"), "", 0),
            &[verdict],
        );
    }
    output("stress --replay cache.js --target embedding", "", 2);
}
