//! Both compilers give up by returning, wherever their budget runs out.

use super::{Settings, js, lox};
use crate::budget;
use crate::syntax::Source;
use crate::syntax::js::Deferral;
use std::sync::Arc;

const JAVASCRIPT: &str = r#"
import a, { b as c } from "m"; export default class extends a { static #n = 1; [c] = 2;
  get #p() { return super.x } constructor(...r) { super(...r); new.target } static { var v = this.#n }
  async *m({ x = 1, ...y }, [z, , w = () => z]) { for await (using q of x) yield* #p in q; } }
export function f(p, q = p) { function g() { return h() + p } function h() { return q++ }
  out: for (let i = 0; i < 3; i++) { try { switch (i) { case 0: continue out; case 1: case 2: case 3: break;
    default: return () => i } } catch ({ message }) { break } finally { g() } }
  do { [p, q.r = 1, ...q[0]] = p?.x?.(1) ?? `a${q}b` } while (p &&= !q || typeof p == "s");
  for (const k in { __proto__: p, m() { eval("p") }, set s(v) {}, ...q, [p]: class {} }) delete p[k];
  return q ? new g(1n, ...arguments) : p`x${/(?<n>[a-fz]+)\k<n>|\d{2}/iu}`; }
await using r = await import("n"); export const [u] = [import.meta];
"#;

const TYPESCRIPT: &str = "import { A, b } from 'm'; export enum E { F = b, G } import H = N.I;
    namespace N.I { export let j: A<1> = b ? (H): E => <E>j : f<A>(E.G!); export class K {
    constructor(private l?: number) {} } }";

const LOX: &str = "class A { init(a) { this.a = a; } m() { fun f() { return this; } return f; } }
    class B < A { m() { for (var i = 0; i < 2 and !nil; i = i + 1) { fun g() { print i; } g(); }
    if (true) return super.m(); else { var x = -1; } } n() {} } print B(1).m()().a;";

#[test]
fn compiling_can_stop_at_any_step() {
    for (name, text, deferral) in [
        ("test.js", JAVASCRIPT, Deferral::None),
        ("test.js", JAVASCRIPT, Deferral::All),
        ("test.ts", TYPESCRIPT, Deferral::All),
    ] {
        let source = Arc::new(Source::new(name, text));
        let compile = || js::module(source.clone(), Settings { deferral, ..Settings::default() });
        compile().unwrap();
        budget::exhaust_at_every(1, || assert_eq!(compile().is_err(), budget::is_exhausted()));
    }
    let source = Arc::new(Source::new("test.lox", LOX));
    let compile = || lox::compile(source.clone(), Settings::default());
    budget::exhaust_at_every(1, || assert_eq!(compile().is_err(), budget::is_exhausted()));
}

#[test]
fn compiling_a_pattern_can_stop_at_any_step() {
    use crate::regexp::{Flags, Regex};
    use crate::text::Units;
    let pattern =
        Units::ascii(r"^(?<n>[za-f\d]+?)\k<n>|(?<!ab)[[\w--\d]\q{xy|z}]{2,3}\u{41}(?:c|d)*$");
    let compile = || Regex::new(pattern, Flags::parse(Units::ascii("v")).unwrap());
    assert!(compile().is_ok());
    budget::exhaust_at_every(1, || drop(compile()));
}
