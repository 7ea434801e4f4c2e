//! What is accepted, and what each early error says and points at.

use super::{check, inspect};
use crate::syntax::Arena;
use crate::syntax::js::{Goal, Options, function_source, parse};
use crate::syntax::{Atoms, Source};
use crate::text::Units;

const SCRIPTS: &[&str] = &[
    "#!/bin/sh\n<!-- a\n/*\n*/ --> b\nx --> 0",
    "var \\u{61}b, ñ, 𐐀, a\u{200D}; x.\\u0069f",
    "a\u{2028}b\u{A0}=\u{FEFF}1; a ?.5 : 1",
    "a\n++\nb; do ; while (0) c",
    "a / b / c; /[/]\\//g; /=/; if (a) /b/; x = {} / 1",
    "`a${`b${c}`}${{}}`; tag`\\u{\\01`",
    "var let, yield, await, async, of, using, static; let\n.x",
    "if (a) let\nb",
    "for (let in a); for (using of a); for (async of => 1;;); for ((async) of a);",
    "for (var a = 1 in b); for ({ a = 1 } of b); for (f() in b);",
    "f() = 1; f()++; f() += 1; (a) = 1; [(a), (b.c) = 1, ...d[0]] = e",
    "({ a = 1, __proto__: b, __proto__: [{ c = 2 }] } = d)",
    "({ __proto__: 1, __proto__, ['__proto__']: 2, __proto__() {} })",
    "({ a = 1 }, [b, , ...c], ...d) => {}; async ({ a = 1 },) => await a; async(...a, b)",
    "async (a = () => await) => 1",
    "({ get, set: 1, async() {}, get get() {}, async *1n() {} })",
    "function f(a, a) { var a; function a() {} }",
    "{ function f() {} function f() {} } if (a) function g() {} a: b: function h() {}",
    "{ let a; function f() { var a; } } { var a; } { let a; }",
    "function f() { var a; } let a",
    "try {} catch (e) { var e; { let e; } } try {} catch {}",
    "a: b: while (1) { c: { continue a; break c; } } a: ;",
    "function* g() { yield\n/a/; yield* a; [yield, yield]; (function yield() {}); }",
    "class A extends (B, C) { constructor() { () => super(); } static constructor() {} }",
    "class A { get\n*a() {} static; async\nb; static static = super.a; static { var c; new.target } }",
    "class A { m() { class B { n() { #a in this?.#a } } } get #a() {} set #a(v) {} }",
    "{ using a = b, c = d; using\ne; for (using of = f;;); }",
    "async function f() { for await (await using of of a); for await (async of a); await using in a }",
    "(a ?? b) || (-c) ** d; new new A()(); new (import('a', b,))",
    "'\\01'; ('use strict'); 010; 'use\\x20strict'; with (a);",
];

const MODULES: &[&str] = &[
    "import a, * as b from 'm'; import { default as c, 'x y' as d, as, } from 'm'; import 'm'",
    "import from from 'm' with { type: 'json', 'if': '' }; import.meta.url; import('m')",
    "export { a as 'x y', b as default }; { var a; } let b",
    "export * from 'm'; export * as 'n' from 'm'; export { if, 'a' as b } from 'm'",
    "export const [a, { b }] = c; export async function f() {} export class C {}",
    "export default async function () {} (1)",
    "export default class extends A {}",
    "await a; await using b = c; using d = e",
];

/// The program, with `«` and `»` around what the error points at, and a part of the message.
const BAD_SCRIPTS: &[(&str, &str)] = &[
    ("a «@»", "unexpected character `@`"),
    ("«/* a»", "no closing `*/`"),
    ("«'a»\n'", "no closing quote"),
    ("«`a\\»", "no closing backtick"),
    ("«/a[/»\n]/", "no closing `/`"),
    ("a = «/(/g»", "regular expression"),
    ("'«\\x4»'", "two hexadecimal digits"),
    ("`«\\1»`", "octal escape"),
    ("«\\u0031»a", "cannot be part of a name"),
    ("«\\u0069f»", "reserved word"),
    ("«1_»_0", "between two digits"),
    ("«0b12»", "digit that cannot"),
    ("«01n»", "straight after a number"),
    ("«1e»", "missing digits"),
    ("a «b»", "expected `;` or a new line but found `b`"),
    ("f(a«»", "expected `,` or `)` but found the end"),
    ("(a, )«;»", "expected `=>`"),
    ("«'\\1'»; 'use strict'", "no escapes such as"),
    ("'use strict'; «010»", "leading zero"),
    ("function «eval»() { 'use strict' }", "cannot be declared"),
    ("(«static») => { 'use strict' }", "reserved word in strict mode"),
    ("function f(a = 1) { «'use strict'» }", "cannot say"),
    ("function f(a, «a») { 'use strict' }", "already a parameter"),
    ("(a, [«a»]) => 1", "already a parameter"),
    ("(«a.b») => 1", "a parameter must be"),
    ("((«a»)) => 1", "a parameter must be"),
    ("«a + b» => 1", "only parameters"),
    ("a\n«=>» 1", "same line"),
    ("() => {} «(»)", "expected `;`"),
    ("function* g() { (a = «yield») => 1 }", "parameters cannot"),
    ("async (a = («await») => 1) => 1", "parameters of an async function"),
    ("function f() { «await» g() }", "only in an async function"),
    ("({ a «=» 1 })", "after `:`"),
    ("[{ a «=» 1 }.b] = c", "after `:`"),
    ("f({ a «=» 1 }, b => 1)", "after `:`"),
    ("for ({ a «=» 1 }, b;;);", "after `:`"),
    ("({ __proto__: 1, «'__proto__'»: 2 })", "only once"),
    ("[...«a»,] = b", "must come last"),
    ("var [...a«,»] = b", "must come last"),
    ("(«[a]») = b", "only a variable or a property"),
    ("[«f()» = 1] = b", "only a variable or a property"),
    ("«f()» &&= 1", "only a variable or a property"),
    ("«a?.b» = 1", "optional chain"),
    ("a?.b«`»`", "cannot tag"),
    ("«-a» ** b", "needs parentheses"),
    ("a ?? «b && c»", "need parentheses"),
    ("'use strict'; delete («a»)", "cannot be deleted"),
    ("let a; { { var «a»; } }", "already declared"),
    ("{ { var a; } let «a»; }", "already declared"),
    ("function f(a) { let «a»; }", "already declared"),
    ("{ function f() {} function* «f»() {} }", "already declared"),
    ("let e; try {} catch (e) { var «e»; }", "already declared"),
    ("try {} catch ([e]) { var «e»; }", "already declared"),
    ("const «a»;", "needs `=`"),
    ("let «let»", "only `var`"),
    ("while (a) b: «function» f() {}", "inside a block"),
    ("if (a) «let»\n[b] = c", "inside a block"),
    ("«using» a = b", "put it in a block"),
    ("for («let a = 1» of b);", "initial value"),
    ("for («async» of a);", "needs parentheses"),
    ("a: { «a»: ; }", "already labels"),
    ("a: { while (1) continue «a»; }", "does not label a loop"),
    ("a: while (1) () => { break «a»; }", "does not label an enclosing"),
    ("switch (a) { default: «continue» }", "only in a loop"),
    ("«return»", "only in a function"),
    ("() => «new.target»", "only in a function"),
    ("class A { constructor() { «super»() } }", "derived class"),
    ("class A { a = () => «arguments» }", "class field"),
    ("class A { static { «await» } }", "static block"),
    ("class A { get #a() {} static set «#a»(v) {} }", "already declared in this class"),
    ("class A extends b.«#a» { #a }", "not declared in an enclosing class"),
    ("class A { #a; b = 1 + «#a» in c }", "left side of `in`"),
    ("«import» a from 'm'", "only in a module"),
];

const BAD_MODULES: &[(&str, &str)] = &[
    ("{ «export» var a }", "top level"),
    ("export { «a» }", "never declared"),
    ("export var a; export { a as «'a'» }", "already exported"),
    ("export { «'a'» }", "with `from`"),
    ("export * as «'\\uD800'» from 'm'", "lone surrogate"),
    ("import 'm' with { a: '', «'a'»: '' }", "already an attribute"),
    ("function f() {} var «f»", "already declared"),
    ("function f() { var «await» }", "in a module"),
    ("«<»!-- a", "expected an expression"),
];

#[test]
fn valid_programs_parse() {
    for (table, goal) in [(SCRIPTS, Goal::Script), (MODULES, Goal::Module)] {
        for text in table {
            assert_eq!(check(text, goal), Ok(()), "{text}");
        }
    }
}

#[test]
fn errors_name_the_fault_and_point_at_it() {
    for (table, goal) in [(BAD_SCRIPTS, Goal::Script), (BAD_MODULES, Goal::Module)] {
        for &(marked, message) in table {
            let mut text = marked.replace(['«', '»'], "");
            let error = check(&text, goal).expect_err(marked);
            text.insert(error.span.end as usize, '»');
            text.insert(error.span.start as usize, '«');
            assert_eq!(text, marked, "{}", error.message);
            assert!(error.message.contains(message), "{marked}: {}", error.message);
        }
    }
}

#[test]
fn a_cut_program_parses_or_fails_within_its_text() {
    for text in SCRIPTS.iter().chain(MODULES) {
        for (cut, _) in text.char_indices() {
            for part in [&text[..cut], &text[cut..]] {
                let span = check(part, Goal::ScriptOrModule).err().map(|error| error.span);
                let range = span.map_or(0..0, |span| span.start as usize..span.end as usize);
                assert!(part.get(range).is_some(), "{part}");
            }
        }
    }
}

#[test]
fn a_declaration_makes_a_module() {
    let is_module = |text| inspect(text, Goal::ScriptOrModule, |program, _| program.is_module);
    assert_eq!(is_module("import('m'); with (a);"), Ok(false));
    assert_eq!(is_module("await a; export {}"), Ok(true));
    assert!(is_module("await a").is_err());
    assert!(is_module("with (a); import 'm'").is_err_and(|error| error.message.contains("`with`")));
}

#[test]
fn eval_inherits_what_its_caller_allows() {
    let mut atoms = Atoms::new();
    let private_names = [atoms.intern_str("#a")];
    let plain = Options { goal: Goal::Eval, ..Options::default() };
    for (text, accepting, rejecting) in [
        ("with (a);", plain, Options { is_strict: true, ..plain }),
        ("() => arguments", plain, Options { in_field_initializer: true, ..plain }),
        ("new.target", Options { allows_new_target: true, ..plain }, plain),
        ("super.a", Options { allows_super_property: true, ..plain }, plain),
        ("super()", Options { allows_super_call: true, ..plain }, plain),
        ("this.#a", Options { private_names: &private_names, ..plain }, plain),
    ] {
        let (arena, source) = (Arena::default(), Source::new("test", text));
        assert!(parse(&arena, &source, &mut atoms, &accepting).is_ok(), "{text}");
        assert!(parse(&arena, &source, &mut atoms, &rejecting).is_err(), "{text}");
    }
}

#[test]
fn the_parts_of_a_dynamic_function_must_be_valid_alone() {
    for (prefix, parameters, body, is_valid) in [
        ("function", &b"a, \xE9 // c"[..], "return a // c", true),
        ("async function*", b"", "yield await a", true),
        ("function*", b"a = yield", "", false),
        ("function", b"/*", "*/ ) {", false),
        ("function", b"a) { (b", "", false),
        ("function", b"", "}, function () {", false),
    ] {
        let (source, goal) =
            function_source("test", prefix, Units::Latin1(parameters), Units::ascii(body));
        let (arena, options) = (Arena::default(), Options { goal, ..Options::default() });
        assert_eq!(parse(&arena, &source, &mut Atoms::new(), &options).is_ok(), is_valid, "{body}");
    }
}
