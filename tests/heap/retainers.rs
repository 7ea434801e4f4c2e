use super::*;

#[track_caller]
fn assert_first(args: &str, source: &str, code: i64, parts: &[&str]) {
    assert_has(line_after(&output(args, source, code), "Largest retainers"), parts);
}

#[test]
fn a_listener_list_is_told_alike_under_every_policy() {
    for policy in POLICIES {
        let told =
            "500 closures made at listeners.js:4 hold `backlog`, 19 MiB, through `listeners`";
        let args = format!("heap --closures {policy} listeners.js");
        assert_first(&args, "", 0, &[told, "declared at listeners.js:3"]);
    }
}

#[test]
fn a_growing_cache_comes_first() {
    for policy in POLICIES {
        let args = format!("heap cache.js --closures {policy}");
        assert_first(&args, "", 0, &["`cache`", "declared at cache.js:2", "through `render`"]);
    }
}

#[test]
fn a_chain_through_a_shared_environment_is_one_entry() {
    let parts = ["300 closures made at chain.js:8 hold `previous`", "at chain.js:4", "`current"];
    assert_first("heap --closures linked chain.js", "", 0, &parts);
    assert!(!output("heap chain.js", "", 0).contains("previous"));
}

#[test]
fn lox_keeps_its_names() {
    for policy in POLICIES {
        let parts = ["2,000 closures made at chain.lox:5 hold `page`", "chain.lox:3", "`last`"];
        assert_first(&format!("heap --closures {policy} chain.lox"), "", 0, &parts);
    }
}

#[test]
fn globals_fields_module_variables_and_suspended_frames_have_names() {
    let service = "\nconst app = { store: { seen: [] } };
        for (let i = 0; i < 5000; i++) app.store.seen.push({ i });";
    assert_first("heap -", service, 0, &["`app.store.seen` at <stdin>:2", "5,002 objects"]);
    let module = "const table = new Array(9000).fill(0);\nglobalThis.read = () => table;";
    assert_first("heap --lang module -", module, 0, &["`table`", "declared at <stdin>:1"]);
    let generator = "function* rows() {\nconst all = new Array(9000).fill(0); yield 1; yield all; }
        const cursor = rows(); cursor.next();";
    assert_first("heap -", generator, 0, &["`all` at <stdin>:2", "through `cursor`"]);
}

#[test]
fn a_closure_with_very_many_captures_names_the_last() {
    let names: Vec<_> = (0..40).map(|index| format!("v{index}")).collect();
    let source = format!(
        "function make({0}) {{ v39 = new Array(9000).fill(0); return () => [{0}]; }} var f = make();",
        names.join(", ")
    );
    assert_first("heap -", &source, 0, &["holds `v39`"]);
}

#[test]
fn a_stop_is_reported_with_its_frames_alive() {
    let endless = "function serve() {\nconst log = [];\nfor (;;) log.push({}); }\nserve();";
    for (limit, code) in [("--fuel 20000", 4), ("--timeout 1s", 4), ("--max-memory 2M", 3)] {
        let parts = ["`log` at <stdin>:2", "through the frame `serve` of <stdin>:1"];
        assert_first(&format!("heap {limit} -"), endless, code, &parts);
    }
}

#[test]
fn the_memory_error_names_the_top_retainers() {
    let few = run("--max-memory 8M listeners.js", "");
    assert_eq!(few.code, Some(3));
    assert_has(line_after(&few.stderr, "largest retainers"), &["listeners.js:4 hold `backlog`"]);
    let many = run("--max-memory 4M -", "let head = null;\nfor (;;) head = { next: head };");
    assert_has(line_after(&many.stderr, "largest retainers"), &["`head` at <stdin>:1", "MiB"]);
}

#[test]
fn labels_show_what_grew() {
    let source = "const fixed = new Array(90000).fill(0), seen = [];
        heapSnapshot('before');
        for (let i = 0; i < 2000; i++) seen.push({ i });
        heapSnapshot('after');";
    let text = output("heap -", source, 0);
    assert_has(line_after(&text, r#"From "before" to "after" the heap grew"#), &["`seen`"]);
    assert_eq!(output("-", source, 0), "");
}

#[test]
fn why_finds_a_variable_a_place_and_a_class() {
    for policy in POLICIES {
        let why = |name| output(&format!("heap --closures {policy} --why {name} chain.lox"), "", 0);
        assert_has(&why("page"), &["last", "closure `open` made at chain.lox:5", "of 2,000"]);
        assert!(why("chain.lox:5").trim_end().lines().last().unwrap().contains("closure `open`"));
        assert!(why("Page").trim_end().lines().last().unwrap().contains("Page object"));
        let counter = "var next = (count => () => count + 1)(5);";
        let text = output(&format!("heap --closures {policy} --why count -"), counter, 0);
        assert_has(&text, &["`count` is declared at <stdin>:1"]);
    }
    assert_has(&output("heap --why absent cache.js", "", 0), &["nothing alive"]);
}

#[test]
fn a_long_list_is_one_retainer_and_a_short_path() {
    let source =
        "class End {} let list = new End(); for (let i = 0; i < 1e5; i++) list = { list };";
    assert_first("heap -", source, 0, &["`list` at <stdin>:1", "100,000 objects"]);
    let path = output("heap --why End -", source, 0);
    assert!(path.lines().count() < 40 && path.contains("more steps"), "{path}");
}

#[test]
fn the_code_of_a_library_is_blamed_on_no_variable() {
    let function = |n| {
        format!(
            "function f{n}(tag) {{ return [/a{n}+/, 'text {n}', tag`b{n}`].length; }}\nf{n}(String);\n"
        )
    };
    let library = "function store() { const rows = new Array(500).fill(0); return () => rows; }
        var read = store();\n"
        .to_owned()
        + &(0..800).map(function).collect::<String>();
    assert!(library.len() > 32 << 10);
    for which in ["large", "all", "none"] {
        assert_first(&format!("heap --defer {which} -"), &library, 0, &["holds `rows`"]);
        let path = output(&format!("heap --defer {which} --why rows -"), &library, 0);
        assert_has(&path, &["`rows` is declared at <stdin>:1"]);
    }
}
