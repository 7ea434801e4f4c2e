//! The VM's count of its bytes, beside the allocator's.

use allocation_counter::measure;
use upvale::{Context, Function, Limit, Vm};

const LIMIT: usize = 2 << 20;

/// Each grows without end, in its own way.
const HOARDS: &[&str] = &[
    "kept = { kept }",
    "kept = [kept, i]",
    "{ const before = kept; kept = () => before }",
    "all.push('item ' + i)",
    "all.push(new Uint8Array(100))",
    "kept = [kept, Symbol()]",
    "all.push(Symbol())",
    "all.push({ ['key' + i]: i })",
    "all.push(new Map([[i, i]]))",
    "all.push(new Error('lost'))",
    "all.push(new RegExp('a' + i + '[b-z]+'))",
    "all.push(new Function('return ' + i))",
    "all.push((function* () {})())",
    "setTimeout(() => {}, 1e6)",
    "queueMicrotask(() => i)",
    "console.count(i)",
];

fn hoarding(limit: usize, hoard: &str, goes_on: &str) -> (Vm, upvale::Result<()>) {
    let mut vm = Vm::builder().max_memory(limit).shell_globals().console(|_, _| Ok(())).build();
    let result = vm.eval(&format!("var kept, all = []; for (let i = 0; {goes_on}; i++) {hoard}"));
    (vm, result)
}

#[test]
fn the_count_follows_the_allocator() {
    let ratios = HOARDS.iter().map(|hoard| {
        let mut made = None;
        let goes_on = "i % 1000 || memoryUsage().bytes < 9e6";
        let allocated = measure(|| made = Some(hoarding(1 << 30, hoard, goes_on)));
        let (vm, result) = made.unwrap();
        result.unwrap();
        (hoard, vm.stats().bytes as f64 / allocated.bytes_current as f64)
    });
    assert_eq!(ratios.filter(|(_, ratio)| !(0.85..1.15).contains(ratio)).collect::<Vec<_>>(), []);
}

#[test]
fn every_hoard_is_stopped_near_the_limit() {
    for hoard in HOARDS {
        let stopped = || hoarding(LIMIT, hoard, "").1.unwrap_err().limit();
        let allocated = measure(|| assert_eq!(stopped(), Some(Limit::Memory), "{hoard}"));
        assert!(allocated.bytes_max < 2 * LIMIT as u64, "{hoard}: {}", allocated.bytes_max);
    }
}

#[test]
fn compiling_and_code_with_no_loop_are_bounded() {
    let helpers = "const names = count => Array.from({ length: count }, (_, i) => 'v' + i);";
    for source in [
        "eval(';'.repeat(2e5))",
        "eval('{}'.repeat(4e4))",
        "eval('a => a;'.repeat(1e4))",
        "eval('(class {});'.repeat(7e3))",
        "eval(`async function* f() { ${'yield* a;'.repeat(8e3)} }`); f()",
        "eval('with ({})'.repeat(500) + `{ ${'a;'.repeat(1e3)} }`)",
        "eval(`() => { ${'for (a of a)'.repeat(500)} { ${'if (a) return;'.repeat(1e3)} } }`)()",
        "eval(`{ let ${names(1e3)}; ${'() =>'.repeat(500)} [${names(1e3)}] }`)",
        "eval(`/${'a'.repeat(2e5)}/`)",
        "eval(`(function f(n) { return n && [f(n - 1), ${'{},'.repeat(30)}] })(1e4)`)",
        "eval(`(function f() { try { f() } finally { all = [all, ${'{},'.repeat(30)}] } })(); var all`)",
        "var s = 'a'.repeat(7e3); eval(`[${'{ [s + (n += s[0])]: 0 },'.repeat(1e3)}]; var n`)",
    ] {
        let allocated = measure(|| {
            let stopped =
                Vm::builder().max_memory(LIMIT).build().eval::<()>(&format!("{helpers} {source}"));
            assert_eq!(stopped.unwrap_err().limit(), Some(Limit::Memory), "{source}");
        });
        assert!(allocated.bytes_max < 2 * LIMIT as u64, "{source}: {}", allocated.bytes_max);
    }
}

#[test]
fn printing_is_bounded() {
    for source in [
        "let dag = []; for (let i = 0; i < 60; i++) dag = [dag, dag]; console.dir(dag, { depth: null })",
        "console.log(...Array(1000).fill('x'.repeat(1e6)))",
        "console.table(Array.from({ length: 5000 }, (_, i) => ({ ['k' + i]: i })))",
        "for (let i = 0; i < 1e4; i++) console.group(); console.log('\\n'.repeat(1e5))",
    ] {
        let allocated = measure(|| {
            let mut vm = Vm::builder().max_memory(LIMIT).build();
            assert_eq!(vm.eval::<()>(source).unwrap_err().limit(), Some(Limit::Memory), "{source}");
        });
        assert!(allocated.bytes_max < 2 * LIMIT as u64, "{source}");
    }
}

#[test]
fn lists_that_nested_builtins_hold_are_counted() {
    for source in [
        "const list = new Uint8Array(1e4), copy = () => Object.assign({ set 0(_) { copy() } }, list); copy()",
        "const args = Array(2e4).fill(0); args[0] = { valueOf: () => Math.max(...args) }; +args[0]",
        "const args = Array(2e4).fill(0); args[0] = { valueOf: () => Reflect.apply(Math.max, 0, args) }; +args[0]",
        "let bound = () => {}; for (let i = 0; i < 3e3; i++) bound = bound.bind(0, i); bound()",
        "const text = '%s' + 'a'.repeat(1e5), it = { toString: () => console.log(text, it) }; `${it}`",
    ] {
        let allocated = measure(|| {
            let mut vm = Vm::builder().max_memory(LIMIT).build();
            assert_eq!(vm.eval::<()>(source).unwrap_err().limit(), Some(Limit::Memory), "{source}");
        });
        assert!(allocated.bytes_max < 2 * LIMIT as u64, "{source}");
    }
}

#[test]
fn a_dropped_vm_leaves_nothing() {
    let live = || {
        let mut vm = Vm::new();
        vm.define("echo", |value: upvale::Value| value).unwrap();
        vm.eval::<()>("const it = echo({}); it.self = () => it; setTimeout(it.self, 1e6)").unwrap();
        let mut task = vm.start(|vm| vm.eval::<()>("[1].map(() => { for (;;); })"));
        assert!(task.resume(100).is_pending());
    };
    live();
    assert_eq!(measure(|| (0..100).for_each(|_| live())).bytes_current, 0);
}

#[test]
fn steps_finish_a_cycle() {
    let mut vm = Vm::new();
    vm.eval::<()>("var all = Array.from({ length: 5000 }, () => [])").unwrap();
    vm.collect().and_then(|()| vm.set_global("all", 0)).unwrap();
    let before = vm.stats();
    let steps = (1..).find(|_| vm.collect_step(500).unwrap()).unwrap();
    assert!(steps > 5 && vm.stats().objects < before.objects - 4_000);
    assert_eq!(vm.stats().pauses - before.pauses, steps);
}

#[test]
fn waste_that_the_host_reports_counts_against_the_limit() {
    let churn = |resident| {
        let mut vm = Vm::builder().max_memory(LIMIT).footprint(resident).build();
        vm.eval::<()>("for (let i = 0; i < 1e5; i++) globalThis.last = [i]")
            .map_err(|it| it.limit())
    };
    assert_eq!(churn(|tolerated| tolerated + LIMIT / 2), Ok(()));
    assert_eq!(churn(|tolerated| tolerated + LIMIT), Err(Some(Limit::Memory)));
}

#[test]
fn a_long_array_is_marked_over_many_steps() {
    let mut vm = Vm::new();
    vm.eval::<()>("globalThis.all = Array(1e6).fill(0)").and_then(|()| vm.collect()).unwrap();
    assert!((1..).find(|_| vm.collect_step(5_000).unwrap()) > Some(20));
}

#[test]
fn a_nested_call_sees_what_was_just_freed() {
    let mut vm = Vm::builder().max_memory(16 << 20).build();
    vm.define("host", |vm: &mut Context, inner: Function| vm.call::<()>(&inner, ())).unwrap();
    let source =
        "b = new ArrayBuffer(10 << 20); b.transfer(0); host(() => new ArrayBuffer(12 << 20))";
    vm.eval::<()>(source).unwrap();
}
