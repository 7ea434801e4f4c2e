//! The VM's count of its bytes, beside the allocator's.

use allocation_counter::measure;
use upvale::{Limit, Vm};

const LIMIT: usize = 16 << 20;

/// Each grows without end, in its own way.
const HOARDS: &[&str] = &[
    "kept = { kept }",
    "kept = [kept, i]",
    "{ const before = kept; kept = () => before }",
    "all.push('item ' + i)",
    "all.push(new Uint8Array(100))",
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

#[test]
fn the_count_follows_the_allocator_up_to_the_limit() {
    let mut misses = Vec::new();
    for hoard in HOARDS {
        let mut counted = 0;
        let allocated = measure(|| {
            let mut vm = Vm::builder().max_memory(LIMIT).console(|_, _| Ok(())).build();
            let source = format!("var kept, all = []; for (let i = 0; ; i++) {hoard}");
            assert_eq!(vm.eval::<()>(&source).unwrap_err().limit(), Some(Limit::Memory), "{hoard}");
            counted = vm.stats().peak_bytes;
        });
        let ratio = counted as f64 / allocated.bytes_max as f64;
        if !(0.85..1.15).contains(&ratio) {
            misses.push((hoard, ratio));
        }
    }
    assert_eq!(misses, []);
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
            let mut vm = Vm::builder().max_memory(LIMIT / 4).build();
            assert_eq!(vm.eval::<()>(source).unwrap_err().limit(), Some(Limit::Memory), "{source}");
        });
        assert!(allocated.bytes_max < LIMIT as u64 / 2, "{source}");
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
    vm.eval::<()>("for (let i = 0; i < 5000; i++) globalThis.last = [i]").unwrap();
    let before = vm.stats();
    let steps = (1..).find(|_| vm.collect_step(500).unwrap()).unwrap();
    assert!(steps > 5 && vm.stats().objects < before.objects - 4_000);
    assert_eq!(vm.stats().pauses - before.pauses, steps);
}
