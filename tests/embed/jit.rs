//! The native tier, as a host sees it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use upvale::{Builder, Jit, JitEvent, Limit, Vm};

/// A VM, and what its tier has told so far.
fn listening(builder: Builder) -> (Vm, Arc<Mutex<Vec<JitEvent>>>) {
    let events = Arc::new(Mutex::new(Vec::new()));
    let heard = events.clone();
    (builder.on_jit_event(move |event| heard.lock().unwrap().push(event.clone())).build(), events)
}

fn compiled(events: &Mutex<Vec<JitEvent>>) -> usize {
    events.lock().unwrap().iter().filter(|it| matches!(it, JitEvent::Compiled { .. })).count()
}

const SUM: &str = "function twice(n) { return 2 * n }
    function sum(count) { let total = 0; for (let i = 0; i < count; i++) total += twice(i); return total }";

#[test]
fn hot_code_is_compiled_in_the_background() {
    let (mut vm, events) = listening(Vm::builder());
    vm.eval::<()>(SUM).unwrap();
    let inlines_twice = |event: &JitEvent| event.to_string().contains("inlined twice");
    for _ in 0..100_000 {
        assert_eq!(vm.eval::<f64>("sum(10000)").unwrap(), 99_990_000.0);
        if events.lock().unwrap().iter().any(inlines_twice) {
            return;
        }
    }
    panic!("nothing was inlined: {events:?}");
}

#[test]
fn a_short_script_and_a_vm_without_the_tier_compile_nothing() {
    for (mode, count) in [(Jit::On, 1000), (Jit::Off, 200_000)] {
        let (mut vm, events) = listening(Vm::builder().jit(mode));
        vm.eval::<()>(&format!("{SUM}; void sum({count})")).unwrap();
        assert!(events.lock().unwrap().is_empty());
    }
}

#[test]
fn both_tiers_run_out_of_fuel_at_the_same_place() {
    let source = "var steps = 0; const step = () => { steps++ };
        function run() { for (;;) { step(); steps += 100; step(); Math.abs(steps); step() } }";
    for fuel in 200..230 {
        let [interpreted, native] = [Jit::Off, Jit::Eager].map(|mode| {
            let mut vm = Vm::builder().jit(mode).fuel(fuel).build();
            vm.eval::<()>(source).unwrap();
            let stop = vm.eval::<()>("run()").unwrap_err();
            assert_eq!(stop.limit(), Some(Limit::Fuel));
            (vm.eval::<f64>("steps").unwrap(), stop.to_string())
        });
        assert_eq!(interpreted, native);
    }
}

#[test]
fn a_timeout_stops_a_native_loop() {
    let (mut vm, events) =
        listening(Vm::builder().jit(Jit::Eager).timeout(Duration::from_millis(300)));
    let stop = vm.eval::<()>("for (let i = 0; ; i = (i + 1) | 0);").unwrap_err();
    assert_eq!(stop.limit(), Some(Limit::Timeout));
    assert!(compiled(&events) > 0);
}

#[test]
fn the_stack_overflows_at_the_same_depth() {
    let source = "var depth = 0; function dive() { depth++; dive() } try { dive() } catch {} depth";
    let [interpreted, native] = [Jit::Off, Jit::Eager]
        .map(|mode| Vm::builder().jit(mode).build().eval::<f64>(source).unwrap());
    assert_eq!(interpreted, native);
}

#[test]
fn a_host_functions_panic_passes_through_native_frames() {
    let (mut vm, events) = listening(Vm::builder().jit(Jit::Eager));
    vm.define("host", |turn: i32| assert!(turn < 50, "the host's own")).unwrap();
    let source = "function down(n, turn) { n ? down(n - 1, turn) : host(turn) } for (let i = 0; ; i++) down(5, i)";
    let panic = catch_unwind(AssertUnwindSafe(|| vm.eval::<()>(source))).unwrap_err();
    assert_eq!(panic.downcast_ref::<&str>(), Some(&"the host's own"));
    assert!(compiled(&events) > 0);
}

#[test]
fn code_is_counted_and_freed() {
    const FUNCTIONS: usize = 600;
    const LIMIT: usize = 2 << 20;
    // Each takes a page, so all together they would not fit.
    let (mut vm, events) = listening(Vm::builder().jit(Jit::Eager).max_memory(LIMIT));
    let source = format!(
        "for (let i = 0; i < {FUNCTIONS}; i++) {{
            const f = new Function('n', 'return n + ' + i + '; //' + ' '.repeat(10000));
            f(1), f(2), f(3), f(4);
        }}"
    );
    vm.eval::<()>(&source).unwrap();
    assert!(compiled(&events) >= FUNCTIONS, "{}", compiled(&events));
}

#[cfg(target_os = "linux")]
#[test]
fn code_is_never_writable() {
    let (mut vm, events) = listening(Vm::builder().jit(Jit::Eager));
    vm.eval::<()>(&format!("{SUM}; void sum(100)")).unwrap();
    assert!(compiled(&events) > 0);
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    assert!(!maps.lines().any(|line| line.split(' ').nth(1).is_some_and(|it| it.contains("wx"))));
}
