//! The heap as figures with values.

use upvale::memory::{Content, Figure, FigureKind, Picture};
use upvale::{Policy, Vm};

fn picture_of(policy: Policy, source: &str) -> Picture {
    let mut vm = Vm::builder().closures(policy).build();
    vm.run("main.js", source).unwrap();
    vm.heap_picture(None).unwrap()
}

fn rows(figure: &Figure) -> Vec<String> {
    let rows = figure.rows.iter().map(|row| match &row.content {
        Content::Text(text) => format!("{} = {text}", row.name),
        Content::Figure(_) => format!("{} ->", row.name),
    });
    rows.collect()
}

#[test]
fn closures_that_share_a_variable_point_at_one_figure() {
    let source = "var pair = (n => [() => ++n, () => n])(6); pair[0]();";
    for (policy, kind, row) in [
        (Policy::Auto, FigureKind::Cell, "(value) = 7"),
        (Policy::Upvalue, FigureKind::Upvalue, "(value) = 7"),
        (Policy::Linked, FigureKind::Environment, "n = 7"),
    ] {
        let figures = picture_of(policy, source).figures;
        let shared = figures.iter().find(|figure| figure.kind == kind).unwrap();
        assert_eq!(rows(shared), [row]);
        let all = figures.iter().flat_map(|figure| &figure.rows);
        assert_eq!(all.filter(|row| row.content == Content::Figure(shared.id)).count(), 2);
    }
}

#[test]
fn small_values_are_written_in_place() {
    let source = "var a = -0, b = 2n ** 70n, c = 'x\\n', d = null, e = -5n, rope = 'r'.repeat(20);
        rope += 's'.repeat(20); setTimeout(() => {});";
    let mut found = rows(&picture_of(Policy::Auto, source).figures[0]);
    found.sort();
    let rope = format!("rope = \"{}{}\"", "r".repeat(20), "s".repeat(20));
    let big = "b = 1180591620717411303424n";
    assert_eq!(found, ["(timer) ->", "a = -0", big, r#"c = "x\n""#, "d = null", "e = -5n", &rope]);
}

#[test]
fn a_literal_counts_however_far_from_the_roots_it_is_held() {
    let bytes = |value| {
        let source =
            format!("function make() {{ return [[[[[[{value}]]]]]]; }} var held = make();");
        picture_of(Policy::Auto, &source).bytes
    };
    assert!(bytes("'literal'") > bytes("0"));
}

#[test]
fn a_large_heap_is_folded_and_counted_whole() {
    let source = "var all = Array.from({ length: 200_000 }, (_, id) => ({ id, same: 1 }));";
    let picture = picture_of(Policy::Auto, source);
    assert_eq!(picture.figures.len(), 3);
    assert_eq!(rows(&picture.figures[2]), [".id = ...", ".same = 1"]);
    assert!(picture.bytes > 200_000 * 40);
}

#[test]
fn garbage_stays_until_a_collection() {
    let mut vm = Vm::new();
    vm.run("main.js", "var kept = {}, lost = { kept };").unwrap();
    let first = vm.heap_picture(None).unwrap();
    vm.run("drop.js", "lost = null").unwrap();
    let second = vm.heap_picture(Some(&first)).unwrap();
    let garbage: Vec<_> = second.figures.iter().filter(|it| it.is_garbage).map(rows).collect();
    assert_eq!(garbage, [[".kept ->"]]);
    assert!(second.bytes < first.bytes);
    vm.collect().unwrap();
    assert_eq!(vm.heap_picture(Some(&second)).unwrap().figures.len(), 2);
}

#[test]
fn a_map_goes_by_its_keys_and_a_set_by_its_members() {
    let source = "var map = new Map([['gone', 0], ['a', 1], [{}, 2]]), set = new Set([7]); map.delete('gone')";
    let figures = picture_of(Policy::Auto, source).figures;
    let of = |name| rows(figures.iter().find(|figure| figure.name == name).unwrap());
    assert_eq!(of("Map"), [r#""a" => = 1"#, "(key) ->", "=> = 2"]);
    assert_eq!(of("Set"), ["(member) = 7"]);
}

#[test]
fn what_hangs_from_a_builtin_is_drawn_and_counted() {
    let picture = picture_of(
        Policy::Auto,
        "Math.rows = new Array(1000).fill(0); Array.prototype.last = () => 0",
    );
    let mut found = rows(&picture.figures[0]);
    found.sort();
    assert_eq!(found, ["Array.prototype.last ->", "Math.rows ->"]);
    assert!(picture.bytes > 8000);
}

#[test]
fn a_module_s_cells_have_its_names() {
    let mut vm = Vm::new();
    vm.eval_module::<upvale::Value>("main.mjs", "export let total = 3").map(drop).unwrap();
    let figures = vm.heap_picture(None).unwrap().figures;
    let cells: Vec<_> =
        figures.iter().filter(|it| it.kind == FigureKind::Cell).map(|it| &it.name).collect();
    assert_eq!(cells, ["total"]);
}

#[test]
fn a_variable_that_is_declared_again_leaves_no_row() {
    let (mut vm, mut repl) =
        (Vm::new(), upvale::repl::Repl::new(upvale::repl::Language::JavaScript));
    ["let a = 1, b = 2", "let a = 3"]
        .iter()
        .for_each(|entry| _ = repl.eval(&mut vm, entry).unwrap());
    let mut found = rows(&vm.heap_picture(None).unwrap().figures[0]);
    found.sort();
    assert_eq!(found, ["_ = undefined", "a = 3", "b = 2"]);
}

#[test]
fn an_open_upvalue_points_to_a_register_of_its_frame() {
    let mut vm = Vm::builder().closures(Policy::Upvalue).build();
    vm.define("check", |vm: &mut upvale::Context| {
        let figures = vm.heap_picture(None).unwrap().figures;
        let upvalue = figures.iter().find(|figure| figure.is_open).unwrap();
        let frame =
            figures.iter().find(|it| upvalue.rows[0].content == Content::Figure(it.id)).unwrap();
        let row = frame.rows.iter().find(|row| row.register == upvalue.rows[0].register).unwrap();
        format!("{} {} {:?}", frame.name, row.name, row.content)
    })
    .unwrap();
    let source =
        "(function outer() { let n = 4; globalThis.read = () => n; return check() + n })()";
    assert_eq!(vm.eval::<String>(source).unwrap(), r#"outer n Text("4")4"#);
}
