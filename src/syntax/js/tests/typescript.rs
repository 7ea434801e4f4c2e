//! What TypeScript refuses, and the cost of backing up.

use crate::budget::{self, Budget};
use crate::syntax::js::{Goal, Options, parse};
use crate::syntax::{Arena, Atoms, Source};

fn error(name: &str, text: &str) -> Option<String> {
    let options = Options { goal: Goal::ScriptOrModule, ..Options::default() };
    let (arena, source) = (Arena::default(), Source::new(name, text));
    parse(&arena, &source, &mut Atoms::new(), &options).err().map(|error| error.message)
}

#[test]
fn faults_are_named() {
    for (text, message) in [
        ("let a: = 1", "expected a type"),
        ("let a: A<B", "expected `>`"),
        ("type A = B extends C", "expected `?`"),
        ("interface A { a: 1 b: 2 }", "expected `;`"),
        ("(a: T)", "expected `=>`"),
        ("<T,>(a)", "expected `=>`"),
        ("(a = 1: T) => a", "before the default"),
        ("(...a: T, b) => a", "rest element"),
        ("(a as T) => a", "plain name"),
        ("f(a?)", "expected `,` or `)`"),
        ("function f(private a) {}", "of a constructor"),
        ("class A { constructor(private [a]) {} }", "plain parameter"),
        ("class A extends B { constructor(private a) { if (a) super() } }", "`super()`"),
        ("class A { accessor a }", "decorators"),
        ("class A { @log m() {} }", "decorators"),
        ("enum A { B = 'b', C }", "needs `=`"),
        ("if (a) enum A {}", "inside a block"),
        ("function f() { namespace A {} }", "top of a file"),
        ("namespace A { export default 1 }", "a declaration"),
        ("module 'a' {}", "needs `declare`"),
        ("export { missing }", "never declared"),
        ("const a = <b>text</b>;", "JSX"),
        ("const a = <B c={1} />;", "JSX"),
        ("const a = <></>;", "JSX"),
    ] {
        let found = error("test.ts", text);
        assert!(found.as_ref().is_some_and(|it| it.contains(message)), "{text}: {found:?}");
    }
    assert!(error("test.js", "const a = <b/>").is_some_and(|it| it.contains("JSX")));
}

#[test]
fn a_declaration_file_needs_no_bodies_or_values() {
    let text =
        "export const a: 1; export class B { m(); get c(): 1 } export default function (static);";
    assert_eq!(error("test.d.ts", text), None);
    assert!(error("test.ts", text).is_some());
}

#[test]
fn speculation_is_linear() {
    for (before, open, middle, close, after) in [
        ("", "a < ", "b", "", ""),
        ("", "a<", "b", ">", " c"),
        ("f", "<A", "", ">", "()"),
        ("", "a < (", "b", ")", ""),
        ("", "f<T>(", "a", ")", ""),
        ("", "<T>(", "a", ")", ""),
        ("", "<T,>(a = ", "b", "): T => a", ""),
        ("", "async <T>(a = ", "b", ")", ""),
        ("", "(a: T = ", "b", ") => a", ""),
        ("", "a ? (b) : c => ", "d", "", ""),
        ("", "a ? (b) : c => ", "d", " : e", ""),
        ("", "a ? (b) : c => { ", "d", " }", ""),
        ("", "a ? (b) : c => { ", "d e", " }", ""),
        ("", "a ? (b) : (", "c", ")", ""),
        ("type A = ", "(", "B", ")", ""),
        ("type A = ", "([{ a: ", "B", " }])", ""),
        ("type A = ", "(infer U extends ", "B", " ? 1 : 2)", ""),
    ] {
        let steps = |depth: usize| {
            let text = [before, &open.repeat(depth), middle, &close.repeat(depth), after].concat();
            let budget =
                Budget { bytes: usize::MAX, steps: 1 << 24, deadline: None, interrupt: None };
            budget::within(budget, || error("test.ts", &text)).expect(open).1
        };
        assert!(steps(400) <= 5 * steps(100), "{open}{middle}{close}");
    }
}
