//! `--cpu-prof` and `--heap-prof`, and the assertions about memory.

use super::*;
use serde_json::Value;
use upvale::memory::GrowthCheck;
use upvale::{Error, Function, Vm};

const PLANTED: &str =
    "function cold() { let sum = 0; for (let i = 0; i < 100; i++) sum += i; return [sum]; }
function hot() { let sum = 0; for (let i = 0; i < 5000; i++) sum += i * i; return sum; }
function hungry() {
  return new Array(2000).fill(0);
}
var kept = [];
for (let i = 0; i < 200; i++) { cold(); hot(); kept.push(hungry()); }";

#[test]
fn both_files_put_the_planted_function_first() {
    let folder = tempfile::tempdir().unwrap();
    let [cpu, heap] = ["a.cpuprofile", "a.heapprofile"].map(|name| folder.path().join(name));
    let flags = format!("--cpu-prof {} --heap-prof {} -", cpu.display(), heap.display());
    // Native code would finish the plain loop within a sample or two.
    let planted = PLANTED.replace("5000; i++) sum += i * i", "25e4; i++) sum = (sum + i) % 999983");
    assert_has(&output(&format!("heap {flags}"), &planted, 0), &["allocated at <stdin>:4"]);
    let read = |path| serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap();

    let cpu = read(cpu);
    let nodes = cpu["nodes"].as_array().unwrap().iter().filter(|it| it["callFrame"]["url"] != "");
    let first = &nodes.max_by_key(|node| node["hitCount"].as_u64()).unwrap()["callFrame"];
    assert_eq!((&first["functionName"], &first["lineNumber"]), (&"hot".into(), &1.into()));
    assert_eq!(
        cpu["samples"].as_array().unwrap().len(),
        cpu["timeDeltas"].as_array().unwrap().len()
    );

    let heap = read(heap);
    let callers = heap["head"]["children"].as_array().unwrap().iter();
    let sites = callers.flat_map(|caller| caller["children"].as_array().unwrap());
    let first = sites.max_by_key(|site| site["selfSize"].as_u64()).unwrap();
    assert_eq!(
        (&first["callFrame"]["functionName"], &first["callFrame"]["lineNumber"]),
        (&"hungry".into(), &3.into())
    );
    assert!((3_000_000..4_000_000).contains(&first["selfSize"].as_u64().unwrap()), "{first}");
}

#[test]
fn a_file_that_cannot_be_written_is_found_before_the_run() {
    assert_eq!(output("--cpu-prof absent/a.cpuprofile -", "console.log(1)", 2), "");
}

#[test]
fn profiling_changes_neither_fuel_nor_collections() {
    let run = |is_profiled: bool| {
        let builder = Vm::builder().pause_target(None);
        // Native code counts as memory, and arrives from another thread at no fixed time.
        #[cfg(feature = "jit")]
        let builder = builder.jit(upvale::Jit::Off);
        let mut vm = builder.build();
        if is_profiled {
            vm.start_cpu_profile(None);
            vm.start_heap_profile(256);
        }
        vm.run("planted.js", PLANTED).unwrap();
        assert_eq!(vm.stop_heap_profile().is_some(), is_profiled);
        (vm.fuel_spent(), vm.stats().collections)
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn waiting_is_charged_to_no_function() {
    let mut vm = Vm::new();
    vm.start_cpu_profile(None);
    vm.run("wait.js", "setTimeout(function late() { for (let i = 0; i < 1000; i++); }, 300)")
        .unwrap();
    vm.run_event_loop().unwrap();
    assert_eq!(vm.stop_cpu_profile().unwrap().functions()[0].0.function_name, "(idle)");
}

#[test]
fn a_script_asserts_that_a_value_is_collected() {
    let source = "class Session {} const open = new Map([[1, new Session()]]), weak = new WeakRef(open.get(1));
        await assertCollected(weak).catch(error => console.log(error.message));
        open.delete(1); await assertCollected(weak); console.log('freed', open.size);";
    assert_has(
        &output("--lang module -", source, 0),
        &["still alive", "open ", "Session object", "freed 0"],
    );
    assert_has(&run("-", "assertCollected({})").stderr, &["TypeError", "WeakRef"]);
}

#[test]
fn a_script_asserts_that_calls_leave_nothing_behind() {
    let source = "const log = [], cache = new Map(); let n = 0;
        const report = promise => promise.then(() => 'passed', error => error.message).then(console.log);
        await report(assertNoGrowth(() => { cache.set(n++ % 200, [n]); }));
        await report(assertNoGrowth(async () => { await null; log.push(n); }));
        await report(assertNoGrowth(() => log.push({}), { calls: 10, maxGrowth: 1e5 }));
        await report(assertNoGrowth(async () => { throw new Error('its own'); }));";
    let text = output("--lang module -", source, 0);
    assert!(
        text.starts_with("passed\nThe heap grew by") && text.ends_with("passed\nits own\n"),
        "{text}"
    );
    assert_has(&text, &["path from a root to `log`"]);
}

#[test]
fn a_host_asserts_the_same() {
    let mut vm = Vm::new();
    let [clean, leaky]: [Function; 2] =
        vm.eval("var app = { seen: [] }; [() => [{}].length, () => app.seen.push({})]").unwrap();
    vm.assert_no_growth(GrowthCheck::default(), |vm| vm.call::<u32>(&clean, ()).map(drop)).unwrap();
    let outcome =
        vm.assert_no_growth(GrowthCheck::default(), |vm| vm.call::<u32>(&leaky, ()).map(drop));
    let Err(Error::Leak(leak)) = outcome else { panic!("{outcome:?}") };
    assert_eq!(leak.path.unwrap().name, "app.seen");
    let (held, freed) = (vm.eval("app.seen[0]").unwrap(), vm.eval("app.seen.pop()").unwrap());
    assert!(matches!(vm.assert_collected(held), Err(Error::Leak(_))));
    vm.assert_collected(freed).unwrap();
}
