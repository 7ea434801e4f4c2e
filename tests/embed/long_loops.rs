//! Every handler, run many times between two polls on a small stack. A handler whose last call is
//! not a jump would overflow it, unless the loop bounds its own depth. Only an optimised build tests
//! that, so `tests/host/run` repeats these under the settings that break tail calls.

use crate::TURNS;
use upvale::{Policy, Vm};

/// Of each statement in a turn, enough to fill a native stack.
const COPIES: usize = 48;

const SETUP: &str = r#"
var g = 1, o = { x: 1, m() { return 1; }, get a() { return 1; }, set a(v) {} }, heir = Object.create(o),
  list = [1, 2], table = { 1: 1 }, bytes = new Uint8Array(2), doubles = new Float64Array(2),
  f = a => a, bound = f.bind(null, 1), proxy = new Proxy(o, { get: () => 1, set: () => true }),
  steps = { [Symbol.iterator]() { return this; }, next: () => ({ done: true }) };
function* pair() { yield 1; yield* list; }
function counted() { return arguments.length; }
function Old() { this.x = new.target; }
class Base { m() {} }
class Derived extends Base { #p = 1; q = 1; m() { this.#p = this.#p; super.m(); } }
var derived = new Derived();
"#;

/// Each may use the locals `r`, `i`, `d`, `s`, `big`, `key` and `shared`.
const STATEMENTS: &str = r#"
r = i; r = 1; r = null
r = i + i; r = i - 1; r = i * i; r = i / 3; r = i % 7; r = i ** 2
r = d + d; r = d - i; r = d * 2; r = d / d; r = d % 2
r = i & 3; r = i | d; r = i ^ i; r = i << 1; r = i >> 1; r = i >>> 1
r = big + big; r = big * big; r = -big; r = big < big
r = -i; r = ~i; r = !i; r = +s; r = typeof i; r++; r--
r = s + i; r = `${s}${i}`
r = i < 3; r = d >= i; r = s > s; r = i === r; r = s == r; r = r === null
r = o instanceof Old; r = key in o
if (i) r = 1; if (r ?? 0) r = 2; if (typeof r == "string") r = 3; if (i < d) r = 4
switch (i & 3) { case 0: r = 1; break; case 1: r = 2; break; case 2: r = 3; break; case 3: r = 4; }
r = g; g = i
r = shared; shared = i
{ let own = i; r = () => own++; r(); }
r = o.x; r = heir.x; r = o.none; r = list.length; r = s.length; r = bytes.length
o.x = i
r = o.a; o.a = i
r = list[0]; list[1] = i; r = list[9]; r = s[0]
r = bytes[0]; bytes[1] = i; r = doubles[0]; doubles[1] = d
r = o[key]; o[key] = i; r = table[1]; table[1] = i
r = { x: i }; r.y = i; delete r.y; r = { [key]: i }; r = [i, ...list]; r = /x/
f(); f(i); f(i, i, i, i, i); o.m(); Math.abs(i)
bound(); f.call(o, i); f.apply(o, list); f(...list); counted(i); ((...rest) => rest)(i)
new Old(); new Derived(); new Old(...list); derived.m()
r = proxy.x; proxy.x = i
for (r of list); [r] = list; for (r of steps);
for (r of pair());
for (r in o);
"#;

const LOX_STATEMENTS: &str = r#"
r = i + 1; r = i - i; r = i * 2; r = i / 2; r = -i; r = !i; r = "a" + "b"
r = i < 3; r = i == r; if (i) r = 1; if (i > 1) r = 2
r = g; g = i
o.x = i; r = o.x; r = o.m
f(i); o.m(); C()
"#;

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

fn function(body: &str) -> String {
    format!(
        "(function () {{ let r, i = 0, d = 0.5, s = 'x', big = 3n, key = 'x', shared;
           globalThis.keep = () => shared++; {body} return i; }})()"
    )
}

fn each_statement(policy: Policy, check: fn(&mut Vm, &str)) {
    on_a_small_stack(move || {
        let mut vm = Vm::builder().closures(policy).build();
        vm.run("setup.js", SETUP).unwrap();
        let is_wanted = |line: &&str| policy == Policy::Auto || line.contains("shared");
        STATEMENTS.trim().lines().filter(is_wanted).for_each(|line| check(&mut vm, line));
    });
}

#[test]
fn a_long_loop_takes_little_stack() {
    for policy in [Policy::Auto, Policy::Boxed, Policy::Upvalue, Policy::Linked] {
        each_statement(policy, |vm, line| {
            let copies = COPIES.div_ceil(line.split(';').count());
            let body = format!("{line};").repeat(copies);
            let source = function(&format!("for (; i < {TURNS}; i++) {{ {body} }}"));
            assert_eq!(vm.eval::<u32>(&source).unwrap(), TURNS, "{line}");
        });
    }
}

#[test]
fn long_straight_code_takes_little_stack() {
    on_a_small_stack(|| {
        let (mut vm, count) = (Vm::new(), 10 * TURNS);
        vm.run("setup.js", SETUP).unwrap();
        // The second jumps over every other stretch of the code.
        for line in ["o.x = i++;", "if (r) { r = r.x.x.x; } o.x = i++;"] {
            assert_eq!(vm.eval::<u32>(&function(&line.repeat(count as usize))).unwrap(), count);
        }
    });
}

#[test]
fn the_way_back_from_a_deep_recursion_takes_little_stack() {
    on_a_small_stack(|| {
        let stores = "o.x = n;".repeat(8);
        let source = format!(
            "{SETUP} function down(n) {{ if (n) down(n - 1); {stores} return n; }} down(50000)"
        );
        assert_eq!(Vm::new().eval::<u32>(&source).unwrap(), 50_000);
    });
}

#[test]
fn a_long_loop_in_lox_takes_little_stack() {
    on_a_small_stack(|| {
        for line in LOX_STATEMENTS.trim().lines() {
            let (mut vm, printed) = super::recorded(Vm::builder());
            let body = format!("{line};").repeat(COPIES / 4);
            let source = format!(
                "class C {{ m() {{}} }} fun f(a) {{}} var g = 1; var o = C();
                 {{ var r; var i = 0; while (i < {TURNS}) {{ {body} i = i + 1; }} print i; }}"
            );
            vm.run_lox("loop.lox", &source).unwrap();
            assert_eq!(*printed.lock().unwrap(), [TURNS.to_string()], "{line}");
        }
    });
}
