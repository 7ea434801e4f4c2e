use super::*;
use serde_json::Value;

const AWKWARD: &str = r#"var box = { 'a"<b>\n\\': 'x"]; <img src=y> &lt; %%{z}%%\n\x1b' };"#;
const KEY: &str = "a\"<b>\n\\";

#[test]
fn json_is_alone_on_standard_output() {
    let finished = run("heap --format json listeners.js", "");
    let report: Value = serde_json::from_str(&finished.stdout).unwrap();
    let first = &report["retainers"][0];
    assert_eq!((&first["name"], &first["declared"]["line"]), (&"backlog".into(), &3.into()));
    assert_eq!(first["closures"][0]["count"], 500);
    assert_eq!(finished.stderr, "500\n");
}

#[test]
fn text_and_json_keep_a_name_on_its_line() {
    let source = format!("var box = {{ {KEY:?}: new Array(9000).fill(0) }};");
    assert_has(&output("heap -", &source, 0), &[r#"`box.a"<b>\n\` at"#]);
    let report: Value = serde_json::from_str(&output("heap --format json -", &source, 0)).unwrap();
    assert_eq!(report["retainers"][0]["fields"][0], KEY);
}

#[test]
fn mermaid_codes_all_punctuation() {
    let text = output("heap --format mermaid -", AWKWARD, 0);
    assert_has(&text, &[r#"|".a#34;#60;b#62;#92;n#92;"|"#, "#60;img src#61;y#62;"]);
    for line in text.lines().skip(1) {
        assert!(line.matches('"').count() == 2 && !line.contains(['%', '&', '\x1b']), "{line}");
    }
}

#[test]
fn dot_escapes_quotes_backslashes_and_entities() {
    let text = output("heap --format dot -", AWKWARD, 0);
    assert_has(&text, &[r#"[label=".a\"<b>\\n\\"];"#, r#"x\"]; <img src=y> &amp;lt;"#]);
}

#[test]
fn diagrams_show_cells_and_environments_and_fold_when_large() {
    for (policy, scopes) in [("boxed", "500 cells"), ("linked", "500 environments")] {
        let text = output(&format!("heap --format dot --closures {policy} listeners.js"), "", 0);
        assert_has(&text, &["500 closures made at listeners.js:4", scopes, "backlog"]);
        assert!(text.lines().count() < 40, "{text}");
    }
    assert!(output("heap --format dot chain.lox", "", 0).lines().count() < 40);
}

#[test]
fn a_heapsnapshot_is_consistent() {
    let text = output("heap --format heapsnapshot -", AWKWARD, 0);
    let file: Value = serde_json::from_str(&text).unwrap();
    let numbers = |name: &str| serde_json::from_value::<Vec<usize>>(file[name].clone()).unwrap();
    let (nodes, edges) = (numbers("nodes"), numbers("edges"));
    assert_eq!(file["snapshot"]["node_count"], nodes.len() / 7);
    assert_eq!(nodes.chunks(7).map(|node| node[4]).sum::<usize>(), edges.len() / 3);
    let edge =
        edges.chunks(3).find(|edge| edge[0] == 2 && file["strings"][edge[1]] == KEY).unwrap();
    assert_eq!(file["strings"][nodes[edge[2] + 1]], "x\"]; <img src=y> &lt; %%{z}%%\n\x1b");
}
