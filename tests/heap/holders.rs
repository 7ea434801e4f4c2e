//! The nouns in a report, the paths of `--why`, labels, and the exit codes of `heap`.

use super::*;
use serde_json::Value;

const LABELLED: &str = "class Row {} const kept = [new Row()], dropped = [new Row(), new Row()];
    heapSnapshot('first'); dropped.length = 0; gc();
    for (let i = 0; i < 3000; i++) kept.push(new Row());
    heapSnapshot('second'); kept.length = 0;";

#[test]
fn a_module_that_has_ended_shows_what_its_top_level_holds() {
    for policy in POLICIES {
        let text = output(&format!("heap --closures {policy} module-cache.mjs"), "", 0);
        assert_has(text.lines().next().unwrap(), &["`cache` holds 7.7 MiB"]);
    }
    assert_has(&output("heap --why cache module-cache.mjs", "", 0), &["module-cache.mjs:2"]);
}

#[test]
fn the_first_line_names_the_list_and_the_class() {
    let source = "const account$ = { observers: [] };
        class Component { rows = new Array(100).fill(0);
            constructor() { const project = () => this.rows; account$.observers.push({ next: () => project() }); } }
        for (let i = 0; i < 1000; i++) new Component();";
    for policy in POLICIES {
        let text = output(&format!("heap --closures {policy} -"), source, 0);
        assert_has(
            text.lines().next().unwrap(),
            &["`account$.observers`", "1,000 Component objects"],
        );
        assert!(!text.contains("`this`"), "{text}");
    }
}

#[test]
fn a_second_holder_is_named() {
    let text = output("heap two-holders.js", "", 0);
    assert_has(
        line_after(&text, "Largest retainers"),
        &["`audit`", "also held by `byId`", "500 Session"],
    );
}

#[test]
fn why_shows_the_commonest_paths_first() {
    let text = output("heap --why Session two-holders.js", "", 0);
    assert_has(text.lines().next().unwrap(), &["for 500 of 501"]);
    let at = |name| text.find(name).unwrap_or_else(|| panic!("no {name} in {text}"));
    assert!(at("audit").max(at("byId")) < at("active"), "{text}");
}

#[test]
fn why_says_when_only_the_class_is_alive() {
    let flags = "heap --why Session --fail-if-alive -";
    assert_has(&output(flags, "class Session {} new Session()", 0), &["No instance of `Session`"]);
    output(flags, "class Session {} var last = new Session()", 1);
}

#[test]
fn why_takes_the_names_that_a_report_prints() {
    let source = "var other = { t: [] }, theme = { t: new Array(9000).fill(0) };";
    assert_has(&output("heap -", source, 0), &["`theme.t`"]);
    let text = output("heap --why theme.t -", source, 0);
    assert!(text.contains("theme ") && !text.contains("other"), "{text}");
}

#[test]
fn variables_on_one_long_line_stay_apart() {
    let make = |name, size| format!("var {name}=(t=>()=>t)(new Array({size}).fill(0));");
    let source = make("a", 9000) + &make("b", 5000) + &" ".repeat(200);
    let text = output("heap -", &source, 0);
    assert_has(
        &text,
        &["`t`, 70 KiB, through `a` (declared at <stdin>:1:8", "`t`, 39 KiB, through `b`"],
    );
    assert!(!output("heap --why <stdin>:1:8 -", &source, 0).contains("  b "));
}

#[test]
fn a_label_chooses_the_moment_and_classes_are_counted_between_labels() {
    assert_has(&output("heap --at second -", LABELLED, 0), &["3,001 Row objects", "+2,998 Row"]);
    assert_has(&output("heap --at first --why Row -", LABELLED, 0), &["for 2 of 3"]);
    assert_has(&run("heap --at third -", LABELLED).stderr, &[r#"it gave "first", "second""#]);
}

#[test]
fn budgets_set_the_exit_code() {
    output("heap --max-size 1M cache.js", "", 1);
    output("heap --max-size 4M cache.js", "", 0);
    output("heap --max-growth 16K -", LABELLED, 1);
    output("heap --max-growth 1M -", LABELLED, 0);
    output("heap --max-growth 1M cache.js", "", 2);
}

#[test]
fn ids_last_from_snapshot_to_snapshot_and_are_never_used_again() {
    let rows = |label| {
        let text = output(&format!("heap --format heapsnapshot --at {label} -"), LABELLED, 0);
        let file: Value = serde_json::from_str(&text).unwrap();
        let nodes: Vec<usize> = serde_json::from_value(file["nodes"].clone()).unwrap();
        assert!(file["locations"].as_array().unwrap().chunks(4).any(|it| it[2] == 0 && it[3] == 0));
        let rows = nodes.chunks(7).filter(|node| file["strings"][node[1]] == "Row" && node[0] == 3);
        rows.map(|node| node[2]).collect::<Vec<_>>()
    };
    let (first, second) = (rows("first"), rows("second"));
    assert_eq!((first.len(), second.iter().filter(|id| first.contains(id)).count()), (3, 1));
}

#[test]
fn a_diagram_marks_the_heavy_path_and_leaves_out_the_rest() {
    let light: String = (0..40).map(|n| format!("var light{n} = {{ n: [{n}] }};")).collect();
    let text = output(
        "heap --format mermaid -",
        &(light + "var app = { rows: new Array(5e4).fill(0) };"),
        0,
    );
    assert_has(&text, &[r#"==>|".rows"|"#, " more objects"]);
    assert!(text.lines().count() < 12, "{text}");
}

#[test]
fn a_commonjs_program_shows_what_its_top_level_holds_too() {
    let source = "const cache = new Map(); for (let i = 0; i < 500; i++) cache.set(i, new Array(100).fill(i));
        module.exports = 1;";
    assert_has(
        output("heap -", source, 0).lines().next().unwrap(),
        &["`cache` holds", "500 arrays"],
    );
    output("stress --closures auto --schedules 0 --fail-on-growth -", source, 1);
}

#[test]
fn a_source_map_gives_back_names_and_places() {
    // It maps the first `n` to `Session` on line 1, and the first `t` to `sessions` on line 3.
    let map = r#"{"version":3,"sources":["app.ts"],"names":["Session","sessions"],"mappings":"AAAA,MAAMA,OAEFC"}"#;
    let source = format!(
        "class n{{}}var t=[];for(;t.length<2e3;)t.push(new n)\n//# sourceMappingURL=data:application/json,{}",
        map.replace('"', "%22")
    );
    assert_has(&output("heap -", &source, 0), &["`sessions` at app.ts:3", "2,000 Session objects"]);
}
