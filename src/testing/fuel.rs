//! Loops that try to take long over their fuel.

use super::Calls;
use crate::{Error, Limit, Vm};
use arbitrary::Unstructured;
use std::fmt;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

const FUEL: u64 = 20_000;
/// How many times as long as a loop of empty calls any script may take over the same fuel.
const MAX_RATIO: f64 = 250.0;
/// A slow run is repeated, since the machine may have been busy, and first calls build tables.
const TRIES: usize = 5;

/// Operands that are large, deep or awkward in some way.
const OPERANDS: &[&str] = &[
    "1",
    "100",
    "1.2345e-300",
    "1.7e308",
    "'1.5e-300'",
    "x => x",
    "{}",
    "(1n << 60000n) - 1n",
    "'ab'.repeat(5e4)",
    "'\\u0130\\u00e9\\u20ac '.repeat(2e4)",
    "'1'.repeat(1e5)",
    "' '.repeat(1e5)",
    "'a' + '\\u0301\\u0316'.repeat(1e4)",
    "Symbol('s'.repeat(1e5))",
    "Array(2e4)",
    "fill([], (list, i) => list.push(i * 1.37e-7))",
    "fill([], (list, i) => list.push('k' + i))",
    "fill([], (list, i) => list[i * 5000] = i)",
    "fill({}, (object, i) => object['k' + i] = i)",
    "fill({}, (object, i) => object['k' + i % 120] = i)",
    "fill({}, (object, i) => object[Symbol()] = i)",
    "fill(fill({}, (object, i) => object['k' + i] = i), (object, i) => i > 0 && i < 4e3 && delete object['k' + i])",
    "fill(fill(new Map, (map, i) => map.set(i, i)), (map, i) => i > 0 && i < 4e3 && map.delete(i))",
    "fill(new Set, (set, i) => set.add(i))",
    "nest({}, 1e4, Object.create)",
    "nest({}, 900, target => new Proxy(target, {}))",
    "nest(function () {}, 900, target => target.bind())",
    "nest([], 900, inner => [inner])",
    "nest([1].values(), 900, inner => inner.map(x => x))",
    "new Uint8Array(1e5).fill(200)",
    "new Float64Array(1e4).map((_, i) => Math.sin(i))",
    "new ArrayBuffer(1e5, { maxByteLength: 1e6 })",
    "new Date(8e15)",
    "new Error('e'.repeat(1e5))",
    "new RegExp('(a)?'.repeat(300), 'dg')",
    "Function(`let ${names}; return () => () => [${names}]`)()",
    "Function(`let ${names}; return () => { let ${names}; ${names.join('++;')}++; return () => [${names}] }`)()",
    "Function(names, '')",
    "Function(`return function* (${names}) { for (;;) yield a1 }`)()()",
    "Function(`return function ${'f'.repeat(5e4)}() { return new Error().stack }`)()",
];

const HELPERS: &str = "\
const fill = (target, add) => { for (let i = 0; i < 1e4; i++) add(target, i); return target };
const nest = (value, depth, wrap) => { while (depth--) value = wrap(value); return value };
const names = Array.from({ length: 5000 }, (_, i) => 'a' + i);
";

/// Between them they use each kind of instruction.
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "x = a + b", "x = a * b", "x = a % b", "x = a ** b", "x = a < b", "x = a == b", "x = a === b",
    "x = -a", "x = `${a}${b}`", "x = a[b]", "x = a.k5", "a[b] = c", "x = b in a", "delete a[b]",
    "x = a instanceof b", "x = a(b)", "x = new a(b)", "x = a.next()", "x = a(...b)", "x = [...a]",
    "x = { ...a }", "x = { ...a, [b]: c }", "x = { __proto__: a }", "[x, x] = a",
    "({ k1: x, ...x } = a)", "for (x in a) break", "for (x of a) break", "with (a) x = c",
    "x = class extends a { [b]() {} }", "x = () => a", "x = /a/g", "x = eval(a)",
    "try { throw a } catch {}", "x = (function* () {})()", "x = (async () => await a)()",
];

/// A loop over one statement or call. `Display` gives a file that repeats the run.
#[derive(Debug)]
pub struct FuelCase {
    setup: String,
    body: String,
}

/// A script took too long over its fuel.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("a unit of fuel took {ratio:.0} times as long as in a loop of empty calls")]
pub struct Underpriced {
    /// The least that was measured.
    pub ratio: f64,
}

impl FuelCase {
    /// Takes the bytes as choices: three operands, what to do with them, and how often in each turn.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        static PATHS: LazyLock<Vec<String>> = LazyLock::new(|| {
            let calls = Calls::find(new_vm()).expect("the walk succeeds");
            calls.paths().map(str::to_owned).collect()
        });
        let mut input = Unstructured::new(bytes);
        let mut below = |limit| input.choose_index(limit).unwrap_or(0);
        let [a, b, c] = [(); 3].map(|()| OPERANDS[below(OPERANDS.len())]);
        let (form, path) = (below(5), &PATHS[below(PATHS.len())]);
        let statement = match form {
            0 => STATEMENTS[below(STATEMENTS.len())],
            1 => "x = f(a, b, c)",
            2 => "x = new f(a, b, c)",
            3 => "x = f.apply(a, b)",
            _ => "x = f.call(a, b, c)",
        };
        let setup = format!("{HELPERS}var x, f = {path},\n  a = {a},\n  b = {b},\n  c = {c};");
        Self::new(setup, format!("{statement}; ").repeat([1, 8, 64][below(3)]))
    }

    /// Runs `setup` with no limit on fuel, and then `body` again and again.
    pub fn new(setup: impl Into<String>, body: impl Into<String>) -> Self {
        FuelCase { setup: setup.into(), body: body.into() }
    }

    /// Times the loop, so it belongs in a fuzz target or a benchmark. Gives how many times as long it
    /// took as a loop of empty calls.
    pub fn check(&self) -> Result<f64, Underpriced> {
        static USUAL: LazyLock<Duration> = LazyLock::new(|| {
            let calls = FuelCase::new("function f() {}", "f()");
            (0..20 * TRIES).filter_map(|_| calls.time()).min().expect("the loop is endless")
        });
        let mut ratio = f64::INFINITY;
        for _ in 0..TRIES {
            ratio = ratio.min(self.time().unwrap_or_default().div_duration_f64(*USUAL));
            if ratio <= MAX_RATIO {
                return Ok(ratio);
            }
        }
        Err(Underpriced { ratio })
    }

    /// How long the loop took to run out of fuel, unless its memory ran out first.
    pub fn time(&self) -> Option<Duration> {
        let mut vm = new_vm();
        vm.run("setup.js", &self.setup).expect("the operands can be made");
        let endless: crate::Function = vm.eval(&self.function()).expect("the loop compiles");
        vm.set_fuel(FUEL);
        let start = Instant::now();
        let stop = vm.call::<()>(&endless, ()).err();
        let time = start.elapsed();
        (stop.as_ref().and_then(Error::limit) == Some(Limit::Fuel)).then_some(time)
    }

    fn function(&self) -> String {
        format!("(function () {{ for (;;) try {{ {} }} catch {{}} }})", self.body)
    }
}

fn new_vm() -> Vm {
    let builder = Vm::builder().seed(0).shell_globals().console(|_, _| Ok(()));
    // Prices are measured against the interpreter's loop.
    #[cfg(feature = "jit")]
    let builder = builder.jit(crate::Jit::Off);
    builder.build()
}

impl fmt::Display for FuelCase {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "// flags: --fuel 2000000 --seed 0\n{}\n{}();", self.setup, self.function())
    }
}
