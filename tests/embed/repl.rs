//! Entries, completion and highlighting, with no terminal.

use crate::modules::Generated;
use upvale::repl::{Language, Repl, TokenKind};
use upvale::{Error, Limit, Policy, Schedule, Vm};

fn module(_: &str) -> String {
    "export let a = { b: 1 }".to_owned()
}

/// Runs each entry, and compares its value or its error.
fn converse(language: Language, entries: &[(&str, &str)]) {
    for policy in [Policy::Auto, Policy::Boxed, Policy::Upvalue, Policy::Linked] {
        let builder = Vm::builder().closures(policy).gc_schedule(Schedule::Stress).fuel(3_000);
        let (mut vm, mut repl) =
            (builder.seed(1).loader(Generated(module)).build(), Repl::new(language));
        for &(entry, expected) in entries {
            let shown = repl.eval(&mut vm, entry).unwrap_or_else(|error| Some(error.to_string()));
            assert_eq!(shown.unwrap_or_default(), expected, "{entry}");
        }
    }
}

#[test]
fn values_print_as_in_node() {
    converse(
        Language::JavaScript,
        &[
            ("'a'", "'a'"),
            ("_ + 'b'", "'ab'"),
            ("{a: 1}", "{ a: 1 }"),
            ("{a: 1};", "1"),
            ("{a: 1, b: 2}.b // two", "2"),
            ("{ let a = 5; a }", "5"),
            ("{a: 1, b: }", "SyntaxError: expected an expression but found `}`"),
            ("", "undefined"),
            ("_ = 7", "7"),
            ("8", "8"),
            ("_", "7"),
        ],
    );
}

#[test]
fn declarations_last_and_can_be_made_again() {
    converse(
        Language::JavaScript,
        &[
            ("let a = 1; const get = () => a; get() + get()", "2"),
            ("const a = 2; get()", "2"),
            ("a = 3", "TypeError: Assignment to constant variable."),
            ("var a = 4; get()", "4"),
            ("class a {}; get()", "[class a]"),
            ("function a() {}; get()", "[Function: a]"),
            ("let a = 5", "undefined"),
            ("let a = missing, b = 1", "ReferenceError: missing is not defined"),
            ("[get(), typeof b]", "[ 5, 'undefined' ]"),
            ("let c = 1; const a = (() => { for (;;); })()", "the script ran out of fuel"),
            ("a += c", "6"),
        ],
    );
}

#[test]
fn an_entry_can_await() {
    converse(
        Language::JavaScript,
        &[
            ("const [a, b] = await Promise.all([1, 2]); var c = await 3", "undefined"),
            ("await new Promise(done => setTimeout(done, 50, a + b + c))", "6"),
            ("await 0; Promise.resolve(1)", "Promise { 1 }"),
            ("for await (const n of [1, 2]) n * 2", "4"),
            ("let fs = []; for (let i = 0; i < 2; i++) { fs.push(() => i); await 0 }", "0"),
            ("fs.map(f => f())", "[ 0, 1 ]"),
            ("await 0; this === globalThis && eval('a')", "1"),
            ("let d = await Promise.reject(new RangeError('no'))", "RangeError: no"),
            ("d", "ReferenceError: d is not defined"),
            ("await new Promise(() => {})", "the promise will never settle"),
            ("(await import('m')).a", "{ b: 1 }"),
            ("{ a: await 1 }", "{ a: 1 }"),
        ],
    );
}

#[test]
fn the_errors_of_other_timers_need_not_end_a_wait() {
    let (mut vm, mut repl) = (Vm::builder().seed(1).build(), Repl::new(Language::JavaScript));
    let entry = "setTimeout(() => { throw 1 }); await new Promise(done => setTimeout(done, 5, 2))";
    let mut strays = Vec::new();
    let note = |error: Error| {
        strays.push(error.to_string());
        Ok(())
    };
    assert_eq!(repl.eval_with(&mut vm, None, entry, note).unwrap().unwrap(), "2");
    assert_eq!(strays, ["1"]);
}

#[test]
fn an_entry_can_let_go_of_what_filled_the_memory() {
    let mut vm = Vm::builder().max_memory(2 << 20).build();
    let mut repl = Repl::new(Language::JavaScript);
    let full = repl.eval(&mut vm, "let list = null; for (;;) list = { list }").unwrap_err();
    assert_eq!(full.limit(), Some(Limit::Memory));
    repl.eval(&mut vm, "list = null").unwrap();
    assert_eq!(repl.eval(&mut vm, "Array(1e5).fill(0).length").unwrap().unwrap(), "100000");
}

#[test]
fn a_bare_lox_expression_has_a_value() {
    converse(
        Language::Lox,
        &[
            ("var a = 1", ""),
            ("a + 1", "2"),
            ("_ * 2", "4"),
            ("a + 1;", ""),
            ("if (true) a = 3", ""),
            ("fun f() {} f", "<fn f>"),
            ("f()", "nil"),
            ("b", "ReferenceError: Undefined variable 'b'."),
        ],
    );
}

#[test]
fn an_entry_is_incomplete_if_more_lines_could_finish_it() {
    let js = Repl::new(Language::JavaScript);
    for open in ["f(", "1 +", "{a: 1, b:", "{ let a", "`a", "`${1}", "/* a", "'a\\", "try {}", "a."]
    {
        assert!(js.is_incomplete(open), "{open}");
    }
    for closed in ["", "1", "'a", "/a", "f(]", "1 // (", "'('", "{a: 1}", "let let", "await 1"] {
        assert!(!js.is_incomplete(closed), "{closed}");
    }
    let lox = Repl::new(Language::Lox);
    for open in ["fun f() {", "{ print 1", "\"a", "1 +", "if (a)", "class A { m() {}"] {
        assert!(lox.is_incomplete(open), "{open}");
    }
    for closed in ["", "print 1", "1 + )", "{ @", "1 // {"] {
        assert!(!lox.is_incomplete(closed), "{closed}");
    }
}

#[test]
fn completion_runs_no_script() {
    let (mut vm, mut repl) =
        (Vm::builder().loader(Generated(module)).build(), Repl::new(Language::JavaScript));
    let setup = "let runs = 0, m = await import('m'); var shade;
        const shape = { sides: [{ size: 1 }], 'no word': { x: 1 }, get area() { runs++ } };
        const trap = new Proxy({}, new Proxy({}, { get() { runs++ } }))";
    repl.eval(&mut vm, setup).unwrap();
    for (typed, expected) in [
        ("f(sha", "shade shape"),
        ("Math.fl", "floor"),
        ("shape.ar", "area"),
        ("shape?.sides[0].s", "size"),
        ("shape['no word'].x", "x"),
        ("shape.sides.le", "length"),
        ("`${shape.si", "sides"),
        ("'a'.padS", "padStart"),
        ("[1, [2]].flatM", "flatMap"),
        ("m.", "a"),
        ("m.a.b", "b"),
        ("shape.area.", ""),
        ("trap.", ""),
        ("trap.a.", ""),
        ("f().sha", ""),
        ("shape[runs].", ""),
        ("'sha", ""),
        ("// sha", ""),
    ] {
        assert_eq!(repl.complete(&mut vm, typed).unwrap().names.join(" "), expected, "{typed}");
    }
    assert_eq!(repl.complete(&mut vm, "é + Math.fl").unwrap().start, 10);
    assert_eq!(vm.global::<u32>("runs").unwrap(), 0);

    let mut lox = Repl::new(Language::Lox);
    lox.eval(&mut vm, "class Cat { purr() {} } var cat = Cat(); cat.paws = 4;").unwrap();
    assert_eq!(lox.complete(&mut vm, "print c").unwrap().names, ["cat", "clock"]);
    assert_eq!(lox.complete(&mut vm, "cat.").unwrap().names, ["paws", "purr"]);
}

#[test]
fn tokens_have_kinds() {
    use TokenKind::*;
    let source = "if (a.if / 2) b = /[/]/g; `x${ {} }y` /* c */ null 'open";
    let tokens = Repl::new(Language::JavaScript).tokens(source);
    let tokens = tokens.into_iter().filter(|token| token.kind != Punctuation);
    let found: Vec<_> = tokens.map(|token| (token.kind, &source[token.range])).collect();
    assert_eq!(found[..4], [(Keyword, "if"), (Name, "a"), (Name, "if"), (Number, "2")]);
    assert_eq!(found[5], (RegExp, "/[/]/g"));
    let end = [(String, "}y`"), (Comment, "/* c */"), (Constant, "null"), (String, "'open")];
    assert!(found.ends_with(&end), "{found:?}");
}

proptest::proptest! {
    #[test]
    fn tokens_cover_any_text(text in r#"([`'"/*\\{}$.a1 \n#éx\[\]\u{2028}€]|\\u|0x|/\*){0,24}"#) {
        for repl in [Language::JavaScript, Language::Lox].map(Repl::new) {
            let mut end = 0;
            for token in repl.tokens(&text) {
                assert_eq!(text[end..token.range.start].trim(), "");
                end = token.range.end;
            }
            assert_eq!(text[end..].trim(), "");
            repl.is_incomplete(&text);
            repl.complete(&mut Vm::new(), &text).unwrap();
        }
    }
}
