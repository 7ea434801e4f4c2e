//! How soon a timeout stops hostile scripts, and how long the collector pauses.

use std::time::{Duration, Instant};
use upvale::{Limit, Vm};

const TIMEOUT: Duration = Duration::from_millis(100);

const HOSTILE: &[&str] = &[
    "for (;;);",
    "for (let list; ; ) list = { list }",
    "(function again() { try { again() } finally { again() } })()",
    "/^(a*)*\\1b/.test('a'.repeat(500) + '!b')",
    "Array.prototype.indexOf.call({ length: 2 ** 53 - 1 }, 1)",
    "for (const all = Array.from({ length: 2e5 }, Math.random); ; ) all.toSorted()",
    "for (const all = new Float64Array(4e6).map(Math.random); ; ) all.toSorted()",
    "for (const text = 'a'.repeat(1e7); ; ) text.replaceAll('a', 'bc')",
    "for (const text = 'ab'.repeat(1e7); ; ) text.toUpperCase()",
    "let dag = []; for (let i = 0; i < 60; i++) dag = [dag, dag]; JSON.stringify(dag)",
    "for (const map = new Map(); ; ) map.set(map.size, 0)",
    "for (;;) new Function('x = 1;'.repeat(1e4))",
    "(async () => { for (;;) await 0 })()",
    "for (;;) 3n ** 600000n",
];

pub fn stops() {
    println!("| script | ms past the timeout, median of 5 |\n| --- | --- |");
    for source in HOSTILE {
        let mut late = [(); 5].map(|()| {
            let mut vm = Vm::builder().timeout(TIMEOUT).build();
            let start = Instant::now();
            let stopped = vm.batch(|vm| vm.eval::<()>(source).and_then(|()| vm.run_jobs()));
            assert_eq!(stopped.unwrap_err().limit(), Some(Limit::Timeout), "{source}");
            start.elapsed() - TIMEOUT
        });
        late.sort();
        println!("| `{source}` | {:.1} |", late[2].as_secs_f64() * 1e3);
    }
}

pub fn pauses() {
    let mut vm = Vm::builder().shell_globals().build();
    let fill = "const tree = depth => depth ? { left: tree(depth - 1), right: tree(depth - 1) } : {};
        const trees = [];
        do for (let i = 0; i < 100; i++) trees.push(tree(9)); while (memoryUsage().bytes < 200 * 2 ** 20)";
    vm.eval::<()>(fill).unwrap();
    let before = vm.stats();
    vm.eval::<()>("for (let i = 0; i < 50000; i++) trees[i * 7919 % trees.length] = tree(9)")
        .unwrap();
    let after = vm.stats();
    let short = |stats: upvale::Stats| stats.pause_histogram[..2].iter().sum::<u64>();
    let count = after.pauses - before.pauses;
    println!(
        "{} MiB alive: {count} pauses in {} cycles, {:.2}% under 2 ms, the longest {:.1?}; peak {} MiB",
        before.bytes >> 20,
        after.collections - before.collections,
        (short(after) - short(before)) as f64 / count as f64 * 100.0,
        after.longest_pause,
        after.peak_bytes >> 20,
    );
}
