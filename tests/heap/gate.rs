//! What `stress --fail-on-growth` passes and fails, and what it foresees of Node.

use super::*;
use serde_json::Value;

const GATE: &str = "stress --closures auto --schedules 0 --fail-on-growth";

#[track_caller]
fn gate(flags: &str, source: &str, code: i64) -> String {
    output(format!("{GATE} {flags}").trim_end(), source, code)
}

#[test]
fn a_leak_fails_however_much_work_follows_it() {
    assert_has(line_after(&gate("leak-then-work.js", "", 1), "keeps growing"), &["`listeners`"]);
    let churn = "const all = []; for (let i = 0; i < 500; i++) all.push(new Array(200).fill(i));
        for (let i = 0; i < 2e5; i++) [i, {}];";
    assert_has(&gate("-", churn, 1), &["`all`"]);
}

#[test]
fn a_leak_fails_however_much_work_precedes_it() {
    let source = "let sum = 0; for (let i = 0; i < 5e5; i++) sum += i;
        const all = []; Array.from({ length: 500 }).forEach(() => all.push(new Array(200).fill(0)));";
    assert_has(&gate("-", source, 1), &["`all`"]);
}

#[test]
fn a_leak_fails_though_one_of_its_turns_takes_most_of_the_run() {
    let program = |long_turn: usize, step: &str| {
        format!(
            "const all = []; function once() {{ for (let i = 0; i < 3e5; i++) [i]; }}
            for (let i = 0; i < 600; i++) {{ if (i === {long_turn}) once(); {step}; }}"
        )
    };
    for long_turn in [0, 200, 450] {
        assert_has(&gate("-", &program(long_turn, "all.push(Array(400).fill(i))"), 1), &["`all`"]);
    }
    for bounded in
        ["all[i % 200] = Array(400).fill(i)", "if (i > 598) all.push(Array(1e5).fill(i))"]
    {
        assert_has(&gate("-", &program(100, bounded), 0), &["stays bounded"]);
    }
}

#[test]
fn a_leak_behind_a_weak_map_fails_wherever_the_samples_fall() {
    for turns in 1000..1012 {
        let source = format!(
            "const state = {{}}, caches = new WeakMap([[state, new Map()]]);
            function select(id) {{
                const cache = caches.get(state);
                for (let i = 0; i < 7; i++);
                cache.set(id, new Array(50).fill(id));
                return id;
            }}
            for (let id = 0; id < {turns}; id++) {{ select(id); for (let i = 0; i < 7; i++); }}"
        );
        assert_has(&gate("-", &source, 1), &["`caches`"]);
    }
}

#[test]
fn a_package_in_a_bundle_may_set_itself_up() {
    // The map gives the first line to `file`, and the second to the program.
    let bundle = |file: &str, work: &str| {
        let map =
            format!(r#"{{"version":3,"sources":["{file}","app.js"],"mappings":"AAAA;ACAA"}}"#);
        format!(
            "const all = []; for (let i = 0; i < 500; i++) all.push(new Array(200).fill(i));
            const kept = []; for (let i = 0; i < 2e4; i++) {work};
            //# sourceMappingURL=data:application/json,{}",
            map.replace('"', "%22")
        )
    };
    let package = "node_modules/table/index.js";
    assert_has(&gate("-", &bundle(package, "[i]"), 0), &["stays bounded"]);
    assert_has(&gate("-", &bundle(package, "kept.push([i])"), 1), &["`kept`"]);
    assert_has(&gate("-", &bundle("table.js", "[i]"), 1), &["`all`"]);
}

#[test]
fn a_table_that_later_work_reads_is_no_leak() {
    let source =
        "const table = []; for (let i = 0; i < 500; i++) table.push(new Array(200).fill(i));
        let sum = 0; for (let i = 0; i < 2e5; i++) sum += table[i % 500][0];";
    assert_has(&gate("-", source, 0), &["stays bounded under auto"]);
}

#[test]
fn code_that_is_compiled_on_first_use_is_no_leak() {
    let test = |n| {
        format!(
            "function test{n}() {{ return [{{ a{n}: /b{n}/ }}].map(it => `{n}: ${{it}} {}`); }}\n",
            "text ".repeat(30)
        )
    };
    let calls: String = (0..300).map(|n| format!("test{n}();")).collect();
    let source = (0..300).map(test).collect::<String>() + &calls;
    assert_has(&gate("-", &source, 0), &["stays bounded"]);
    let labelled = source.replace("test0();", "heapSnapshot('start'); test0();");
    assert_has(&gate("-", &labelled, 0), &["stays bounded"]);
}

#[test]
fn what_code_sets_up_on_its_first_run_is_no_leak() {
    let program = |kept_rows: usize| {
        let kind = |n| {
            let methods: String = (0..20).map(|m| format!("m{m}() {{ return {m}; }}")).collect();
            format!(
                "function test{n}() {{ for (let i = 0; i < 200; i++);
                    kinds.push(class {{ {methods} }}, new Array({kept_rows}).fill(0)); }}\n"
            )
        };
        let calls: String = (0..60).map(|n| format!("test{n}();")).collect();
        format!("const kinds = []; {}{calls}", (0..60).map(kind).collect::<String>())
    };
    assert_has(&gate("--defer all -", &program(0), 0), &["stays bounded"]);
    assert_has(&gate("--defer all --max-growth 16K -", &program(0), 1), &["`kinds`"]);
    assert_has(&gate("--defer all -", &program(5000), 1), &["`kinds`"]);
}

#[test]
fn the_working_data_of_the_last_call_is_no_leak_unless_it_is_large() {
    let program = |size: usize| {
        format!(
            "function parse() {{ const nodes = [];
               for (let i = 0; i < 1000; i++) nodes.push(new Array({size}).fill(i));
               return nodes.length; }}
             parse();"
        )
    };
    assert_has(&gate("-", &program(4), 0), &["stays bounded"]);
    assert_has(&gate("-", &program(200), 1), &["`nodes`"]);
}

#[test]
fn compiled_functions_that_pile_up_are_a_leak() {
    let source =
        "const all = []; for (let i = 0; i < 200; i++) all.push(new Function('return ' + i));";
    assert_has(&gate("-", source, 1), &["`all`"]);
}

#[test]
fn the_top_level_of_a_module_counts() {
    assert_has(line_after(&gate("module-cache.mjs", "", 1), "keeps growing"), &["`cache`"]);
}

#[test]
fn labels_a_budget_and_a_warm_up_set_the_window() {
    let source =
        "const all = [], fill = count => { while (count--) all.push(new Array(100).fill(0)); };
        heapSnapshot('cold'); fill(500); heapSnapshot('warm'); fill(5); heapSnapshot('end');";
    assert_has(&gate("-", source, 1), &[r#"from "cold" to "end""#, "+505 Array"]);
    gate("--warm-up warm -", source, 0);
    gate("--warm-up warm --max-growth 1K -", source, 1);
    gate("--max-growth 1M -", source, 0);
    gate("--warm-up absent -", source, 2);
    let filling = "const ring = []; for (let i = 0; i < 4000; i++) ring[i % 3600] = { i, j: [] };";
    gate("-", filling, 1);
    gate("--warm-up 90% -", filling, 0);
}

#[test]
fn json_accounts_for_all_the_growth() {
    let text = output("stress --closures linked --schedules 0 --format json cache.js", "", 0);
    let outcome: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(outcome["policies"].as_array().unwrap().len(), 1);
    let (growth, bytes) = (&outcome["policies"][0]["growth"], |it: &Value| it.as_i64().unwrap());
    let listed: i64 =
        growth["changes"].as_array().unwrap().iter().map(|it| bytes(&it["bytes"])).sum();
    let rest = bytes(&growth["other_bytes"]) + bytes(&growth["code_bytes"]);
    assert_eq!(listed + rest, bytes(&growth["bytes"]));
    assert!(bytes(&outcome["node_growth_bytes"]) > 800_000, "{text}");
}

#[test]
fn flags_for_a_single_run_are_refused() {
    for flag in ["--stats", "--gc-stress", "--cpu-prof out.cpuprofile"] {
        output(&format!("stress {flag} cache.js"), "", 2);
    }
}

/// The first cause and its line, for a program that keeps what `make` gives. `make` is on line 2.
fn in_node(make: &str) -> Option<(String, u64)> {
    let source = format!(
        "const kept = [], rows = () => new Array(2000).fill(0), text = i => (i + 'x'.repeat(9000)).toUpperCase();
        const never = new Promise(() => {{}}); {make}
        (async () => {{ for (let i = 0; i < 100; i++) kept.push(await make(i)); }})();"
    );
    let text = output(
        "stress --closures linked --schedules 0 --max-growth 200K --format json -",
        &source,
        i64::from(!make.contains("// clean")),
    );
    let outcome: Value = serde_json::from_str(&text).unwrap();
    assert!(outcome["policies"][0]["growth"].is_null(), "{text}");
    let cause = outcome["node"]["causes"].get(0)?;
    Some((cause["cause"].as_str()?.to_owned(), cause["place"]["line"].as_u64()?))
}

#[test]
fn each_leak_in_node_is_foreseen_with_its_cause_and_line() {
    for (cause, make) in [
        (
            "suspended_local",
            "function* g() { const r = rows(); yield r.length } const make = () => { const it = g(); it.next(); return it };",
        ),
        (
            "suspended_local",
            "async function f() { { const r = rows(); } await never } const make = () => void f();",
        ),
        (
            "finished_generator",
            "function* g(r) {} const make = () => { const it = g(rows()); it.next(); return it };",
        ),
        (
            "arguments",
            "function f(r) { const n = arguments.length; return () => n } const make = () => f(rows());",
        ),
        (
            "error_stack",
            "const make = () => ({ r: rows(), fail() { return new Error('x') } }).fail();",
        ),
        ("sliced_string", "const make = i => text(i).slice(0, 20);"),
        ("sliced_string", "const make = i => `id: ${text(i).slice(0, 20)}`;"),
        ("settled_promise", "const make = async () => void await Promise.race([never, rows()]);"),
    ] {
        assert_eq!(in_node(make), Some((cause.to_owned(), 2)), "{make}");
    }
}

#[test]
fn what_node_frees_is_not() {
    for make in [
        "function* g() { let r = rows(); r = null; yield } const make = () => { const it = g(); it.next(); return it };",
        "function f(r) { 'use strict'; const n = arguments.length; return () => n } const make = () => f(rows());",
        "const make = () => ({ r: rows(), fail() { const e = new Error('x'); e.stack; return e } }).fail();",
        "Error.stackTraceLimit = 0; const make = () => ({ r: rows(), fail() { return new Error('x') } }).fail();",
        "const make = i => text(i).slice(0, 12);",
        "const make = i => structuredClone(text(i).slice(0, 20));",
        "const make = i => (' ' + text(i).slice(0, 20)).slice(1);",
        "const make = i => ({ [text(i).slice(0, 20)]: 1 });",
        "const make = async () => void await Promise.race([new Promise(() => {}), rows()]);",
    ] {
        assert_eq!(in_node(&format!("{make} // clean")), None, "{make}");
    }
}

#[test]
fn the_text_gives_the_verdict_first_and_says_why_node_differs() {
    let text = output("stress --schedules 0 suspended-local.js", "", 0);
    assert_has(text.lines().next().unwrap(), &["in Node and Chrome it keeps growing"]);
    assert_has(
        &text,
        &["a suspended generator or async function keeps `rows` at suspended-local.js:4"],
    );
}

#[test]
fn schedules_are_bounded_by_their_work() {
    for file in ["stress-a-large-map.js", "stress-an-overflow.js"] {
        let text = output(&format!("stress --closures auto --format json {file}"), "", 0);
        let outcome: Value = serde_json::from_str(&text).unwrap();
        assert!(outcome["runs"].as_u64().unwrap() < 8, "{text}");
    }
}
