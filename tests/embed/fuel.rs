//! Work that a script can scale is paid for.

use upvale::{Function, Limit, Schedule, Vm};

/// The fuel for one more run of `body`, with `NAMES` standing for 4,000 variables.
fn price(setup: &str, body: &str) -> u64 {
    let names = (0..4000).map(|index| format!("v{index}")).collect::<Vec<_>>().join(",");
    let spent = [Schedule::Paced, Schedule::Random(1)].map(|schedule| {
        let mut vm = Vm::builder().shell_globals().gc_schedule(schedule).build();
        let source = format!("var x; {setup}; () => {{ {body} }}").replace("NAMES", &names);
        let work: Function = vm.eval(&source).unwrap();
        (0..2).for_each(|_| vm.call::<()>(&work, ()).unwrap());
        vm.fuel_spent()
    });
    assert_eq!(spent[0], spent[1], "{body}");
    spent[0]
}

#[test]
fn a_short_turn_and_a_short_call_cost_one_unit() {
    assert_eq!(price("", "let sum = 0; for (let i = 0; i < 1000; i++) sum += i * 2"), 1000);
    assert_eq!(price("const f = a => a + 1", "for (let i = 0; i < 1000; i++) f(i)"), 2000);
}

#[test]
fn a_long_body_costs_more_whichever_way_it_goes() {
    let work = "x = {};".repeat(40);
    for body in [
        format!("for (let i = 0; i < 100; i++) {{ {work} }}"),
        format!("for (let i = 0; i < 100; i++) {{ {work} if (i >= 0) continue; {work} }}"),
        format!("for (let i = 0; i < 100; i++) try {{ {work} throw 1 }} catch {{}}"),
        format!("const f = () => {{ {work} }}; for (let i = 0; i < 100; i++) f()"),
        format!("function* f() {{ {work} yield }} for (let i = 0; i < 100; i++) f().next()"),
        format!("for (let i = 0; i < 100; i++) {{ {} }}", "x = {}; while (!x);".repeat(40)),
    ] {
        assert!(price("", &body) >= 600, "{body}");
    }
}

#[test]
fn large_frames_and_closures_cost_by_their_size() {
    for (setup, body) in [
        ("const f = Function('NAMES', 'return () => () => [NAMES]')()", "f()"),
        ("const f = Function('NAMES', '')", "f()"),
        ("const g = (function* (NAMES) { for (;;) yield v1 })()", "g.next()"),
        ("function f() { let NAMES; return () => eval('') }", "f()"),
    ] {
        assert!(price(setup, body) >= 8, "{setup}");
    }
}

#[test]
fn slow_builtins_cost_by_their_work() {
    for (setup, body, least) in [
        ("", "(1.2345e-300).toExponential(100)", 50),
        ("", "(1.7e308).toPrecision(100)", 50),
        ("", "Function('')", 16),
        ("", "assertCollected(new WeakRef({}))", 1000),
        ("", "try { null.x } catch {}", 8),
        ("const o = {}; for (let i = 0; i < 100; i++) o['k' + i] = i", "x = { ...o }", 100),
    ] {
        assert!(price(setup, body) >= least, "{body}");
    }
}

/// How `endless` is stopped, and after how many collections, beside 20,000 objects and `room` bytes.
fn collections_until_stopped(room: usize, endless: &str) -> (Option<Limit>, u64) {
    let mut vm = Vm::builder().shell_globals().build();
    vm.eval::<()>("var x, kept = Array.from({ length: 2e4 }, () => ({}))").unwrap();
    let endless: Function = vm.eval(endless).unwrap();
    vm.collect().unwrap();
    let before = vm.stats();
    vm.set_max_memory(before.bytes + room);
    vm.set_fuel(100_000);
    let limit = vm.call::<()>(&endless, ()).unwrap_err().limit();
    (limit, vm.stats().collections - before.collections)
}

#[test]
fn fuel_bounds_the_collections_that_a_script_forces() {
    for (room, endless, expected) in [
        (8 << 20, "() => { for (;;) gc() }", Limit::Fuel),
        (8 << 20, "() => { for (;;) x = [x = 1] }", Limit::Fuel),
        (8 << 10, "() => { for (;;) x = [x = 1] }", Limit::Memory),
    ] {
        let (limit, collections) = collections_until_stopped(room, endless);
        assert_eq!(limit, Some(expected), "{endless}");
        assert!(collections < 80, "{collections} in {endless}");
    }
}

#[test]
fn a_collection_has_one_price_on_any_heap() {
    assert_eq!(price("", "gc()"), price("const kept = Array.from(Array(2e4), () => ({}))", "gc()"));
}
