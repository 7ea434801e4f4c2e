//! How soon a timeout stops hostile scripts, how long the collector pauses, and what VMs leave behind.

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
    "Function('x = 1;'.repeat(5e6))",
    "for (let i = 0; ; i++) new RegExp('[\\\\p{L}--\\\\p{Lu}]'.repeat(300) + i, 'iv')",
    "for (const text = `\"${'\\\\n'.repeat(1e7)}\"`; ; ) JSON.parse(text)",
    "var x = 1; for (const long = Function('x = x * 3 % 7;'.repeat(1e4)); ; ) long()",
    "for (let last = {}; ; ) last = Object.setPrototypeOf({}, last)",
    "for (let buffer = new ArrayBuffer(1e8); ; ) buffer = buffer.transfer(buffer.byteLength + 1)",
    "(async () => { for (;;) await 0 })()",
    "for (;;) 3n ** 600000n",
];

/// Data that is made before the clock starts, and one long pass that is made over it again and again.
const LONG_PASSES: &[(&str, &str)] = &[
    ("text = 'a'.repeat(1e8)", "(text + 'Ж').at(0)"),
    ("a = 'Ж'.repeat(5e7), b = 'Ж'.repeat(5e7)", "a < b"),
    ("text = 'a'.repeat(1e8)", "new Set([text.slice(1)])"),
    ("text = '0'.repeat(1e8)", "Number(text)"),
    ("text = 'a'.repeat(1e8)", "/[ab]*c/.test(text)"),
    ("text = 'a'.repeat(1e8), part = 'b'.padStart(5e7, 'a')", "text.lastIndexOf(part)"),
    ("text = '1'.padStart(1e8)", "JSON.parse(text)"),
    ("list = new Array(1e7).fill(0)", "[...list]"),
    ("list = new Uint8Array(1e7)", "Object.keys(list)"),
    ("text = '9'.repeat(3e5)", "BigInt(text)"),
    ("big = (1n << 1048575n) - 1n", "big.toString()"),
];

pub fn stops() {
    println!("| script | ms past the timeout, worst of 5 |\n| --- | --- |");
    HOSTILE.iter().for_each(|source| report_stop("", source));
    for (data, pass) in LONG_PASSES {
        report_stop(&format!("const {data}; "), &format!("for (;;) {pass}"));
    }
}

fn report_stop(setup: &str, source: &str) {
    let late = [(); 5].map(|()| {
        let mut vm = Vm::new();
        vm.eval::<()>(setup).unwrap();
        vm.set_timeout(TIMEOUT);
        let start = Instant::now();
        let stopped = vm.batch(|vm| vm.eval::<()>(source).and_then(|()| vm.run_jobs()));
        assert_eq!(stopped.unwrap_err().limit(), Some(Limit::Timeout), "{source}");
        start.elapsed() - TIMEOUT
    });
    let worst = late.into_iter().max().unwrap_or_default();
    println!("| `{setup}{source}` | {:.1} |", worst.as_secs_f64() * 1e3);
}

/// What holds the heap: how to make it, how to store an item in it, and the depth of an item.
const HOLDERS: &[(&str, &str, &str, u32)] = &[
    ("trees", "[]", "all[at] = tree(depth)", 9),
    ("one array", "[]", "all[at] = tree(depth)", 0),
    ("one Map", "new Map()", "all.set(at, tree(depth))", 0),
];

pub fn pauses() {
    HOLDERS.iter().for_each(pauses_with);
}

fn pauses_with(&(name, empty, store, depth): &(&str, &str, &str, u32)) {
    let mut vm = Vm::builder().shell_globals().build();
    let fill = format!(
        "const tree = depth => depth ? {{ left: tree(depth - 1), right: tree(depth - 1) }} : {{ depth }};
        const [all, depth] = [{empty}, {depth}], store = at => {store};
        let count = 0;
        do for (let i = 0; i < 100; i++) store(count++); while (memoryUsage().bytes < 200 * 2 ** 20)"
    );
    vm.eval::<()>(&fill).unwrap();
    let before = vm.stats();
    vm.eval::<()>("for (let i = 0; i < 10 * count; i++) store(i * 7919 % count)").unwrap();
    let after = vm.stats();
    let short = |stats: upvale::Stats| stats.pause_histogram[..2].iter().sum::<u64>();
    let count = after.pauses - before.pauses;
    println!(
        "{name}, {} MiB alive: {count} pauses in {} cycles, {:.2}% under 2 ms, the longest {:.1?}; peak {} MiB",
        before.bytes >> 20,
        after.collections - before.collections,
        (short(after) - short(before)) as f64 / count as f64 * 100.0,
        after.longest_pause,
        after.peak_bytes >> 20,
    );
}

pub fn leaks() {
    let resident = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let size = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
        size.unwrap_or("unknown").trim().to_owned()
    };
    let make = |count| {
        for _ in 0..count {
            let mut vm = Vm::new();
            vm.define("echo", |value: upvale::Value| value).unwrap();
            vm.eval::<()>("const it = echo({}); it.self = () => it").unwrap();
        }
        resident()
    };
    println!("resident after 1,000 VMs: {}; after 100,000 more: {}", make(1_000), make(100_000));
}
