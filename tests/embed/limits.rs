//! Stops, and what is left after one.

use std::time::{Duration, Instant};
use upvale::{Function, Limit, Result, Schedule, Vm};

#[test]
fn fuel_is_the_same_under_every_schedule() {
    let spent = |schedule| {
        let mut vm = Vm::builder().gc_schedule(schedule).fuel(3_000).build();
        let stopped = vm.eval::<()>("var n = 0; for (;;) n += [1, 2].map(x => ({ x })).length");
        assert_eq!(stopped.unwrap_err().limit(), Some(Limit::Fuel));
        vm.global::<u32>("n").unwrap()
    };
    assert_eq!([Schedule::Stress, Schedule::Random(1)].map(spent), [spent(Schedule::Paced); 2]);
}

#[test]
fn each_call_has_its_own_allowance() -> Result<()> {
    let mut vm = Vm::builder().fuel(1_000).build();
    let spin: Function = vm.eval("n => { while (n--); }")?;
    assert_eq!(vm.call::<()>(&spin, (2_000,)).unwrap_err().limit(), Some(Limit::Fuel));
    (0..10).try_for_each(|_| vm.call::<()>(&spin, (900,)))?;
    vm.set_fuel(None);
    vm.call::<()>(&spin, (2_000,))?;
    vm.set_timeout(Duration::from_millis(20));
    assert_eq!(vm.call::<()>(&spin, (-1,)).unwrap_err().limit(), Some(Limit::Timeout));
    vm.call(&spin, (10,))
}

#[test]
fn work_that_grows_with_the_data_is_paid_for() -> Result<()> {
    let chain = "let last = new Error; for (let i = 0; i < 2e4; i++) last = Object.create(last);";
    let texts = "const a = '0'.repeat(1e6), b = '0'.repeat(1e6)";
    let big = "const x = 1n << 900000n, y = x + 1n";
    for (setup, work) in [
        (texts, "(a + b)[0]"),
        (texts, "a === b"),
        (texts, "a < b"),
        (texts, "new Set([a])"),
        (texts, "Symbol.for(a)"),
        (texts, "+a"),
        (texts, "BigInt(a)"),
        (texts, "/[01]*/.test(a)"),
        (texts, "RegExp.escape(a)"),
        (texts, "a.startsWith(b)"),
        (big, "x === y"),
        (big, "Object.is(x, y)"),
        (big, "x + y"),
        ("", "3n ** 600000n"),
        ("const list = Array(1e5).fill(0)", "[...list]"),
        ("const list = new Uint8Array(1e5)", "Reflect.ownKeys(list)"),
        (chain, "Object.setPrototypeOf({}, last)"),
        (chain, "Reflect.set(last, 'a', 1, {})"),
        (chain, "last.stack"),
        ("const key = 'a'.repeat(1e6), object = {}", "object[key]"),
        (
            "const list = []; for (let i = 1; i < 1e4; i++) list[i * 5e3] = 1; list.length = 1e9",
            "list.length = 1e8",
        ),
        ("var x = 1; const long = Function('x *= x;'.repeat(3e4))", "long()"),
        ("const source = '{'.repeat(500) + 'Map;'.repeat(100) + '}'.repeat(500)", "eval(source)"),
        ("const source = '\\\\p{L}'.repeat(100) + '('", "try { RegExp(source, 'u') } catch {}"),
    ] {
        let mut vm = Vm::new();
        let work: Function = vm.eval(&format!("{setup}; () => {{ {work} }}"))?;
        vm.set_fuel(300);
        assert_eq!(
            vm.call::<()>(&work, ()).err().and_then(|it| it.limit()),
            Some(Limit::Fuel),
            "{setup}"
        );
    }
    Ok(())
}

#[test]
fn a_timeout_reaches_into_one_long_text() -> Result<()> {
    for (text, work) in [
        ("'x = 1;'.repeat(1e6)", "Function(text)"),
        ("'[\\\\p{L}--\\\\p{Lu}]'.repeat(1e3)", "RegExp(text, 'iv')"),
        ("`\"${'\\\\n'.repeat(2e7)}\"`", "JSON.parse(text)"),
    ] {
        let mut vm = Vm::new();
        let run: Function = vm.eval(&format!("const text = {text}; text.at(0); () => {work}"))?;
        vm.set_timeout(Duration::from_millis(2));
        let start = Instant::now();
        assert_eq!(vm.call::<()>(&run, ()).unwrap_err().limit(), Some(Limit::Timeout), "{work}");
        // Generous, for a busy machine. The benchmark has the real figures.
        assert!(start.elapsed() < Duration::from_secs(1), "{work}");
    }
    Ok(())
}

#[test]
fn the_timeout_includes_waiting() -> Result<()> {
    let mut vm = Vm::new();
    vm.eval::<()>("setTimeout(() => {}, 1e9)")?;
    vm.set_timeout(Duration::from_millis(10));
    assert_eq!(vm.run_event_loop().unwrap_err().limit(), Some(Limit::Timeout));
    Ok(())
}

#[test]
fn a_script_does_not_outlast_its_stop() -> Result<()> {
    let mut vm = Vm::builder().fuel(1_000).build();
    let source = "var ran = false; const run = () => ran = true;
        queueMicrotask(run); setInterval(run); Promise.reject(); for (;;);";
    assert_eq!(vm.eval::<()>(source).unwrap_err().limit(), Some(Limit::Fuel));
    vm.run_event_loop()?;
    assert!(!vm.global::<bool>("ran")?);
    Ok(())
}

#[test]
fn a_withdrawn_interrupt_stops_nothing() -> Result<()> {
    let mut vm = Vm::new();
    let handle = vm.interrupt_handle();
    handle.interrupt();
    assert_eq!(vm.eval::<()>("1").unwrap_err().limit(), Some(Limit::Interrupt));
    handle.interrupt();
    handle.withdraw();
    vm.eval("for (let i = 0; i < 1e4; i++);")
}

#[test]
fn a_script_can_let_go_after_a_memory_stop() -> Result<()> {
    const LIMIT: usize = 2 << 20;
    let mut vm = Vm::builder().max_memory(LIMIT).build();
    for _ in 0..5 {
        let stopped = vm.eval::<()>("var list; try { for (;;) list = { list } } catch {}");
        assert_eq!(stopped.unwrap_err().limit(), Some(Limit::Memory));
    }
    assert!(vm.stats().peak_bytes < LIMIT + LIMIT / 8);
    vm.eval::<()>("list = null")?;
    vm.eval("for (let i = 0; i < 1e4; i++) list = { list }")
}

#[test]
fn a_pass_that_is_cut_short_can_be_made_again() -> Result<()> {
    let mut vm = Vm::new();
    vm.eval::<()>("const a = '0'.repeat(4e6), wide = a + 'Ж', map = new Map(), list = new Uint8Array(2e5); for (let i = 0; i < 114688; i++) map.set(i, i)")?;
    for claim in [
        "wide[4e6] === 'Ж'",
        "a < wide",
        "({ [wide]: 1 })[a + 'Ж'] === 1",
        "Number(a + '.5') === 0.5",
        "wide.lastIndexOf(a.slice(0, 3e6)) === 1e6",
        "/^0*?Ж/.exec(wide)[0] === wide",
        "JSON.parse(`\"${wide}\"`) === wide",
        "map.set(-1, 0).get(114687) === 114687 && map.size === 114689",
        "Object.keys(list).at(-1) === '199999'",
    ] {
        let repeated: Function = vm.eval(&format!("() => {{ while ({claim}); }}"))?;
        vm.set_timeout(Duration::from_millis(1));
        assert_eq!(
            vm.call::<()>(&repeated, ()).unwrap_err().limit(),
            Some(Limit::Timeout),
            "{claim}"
        );
        vm.set_timeout(None);
        assert!(vm.eval::<bool>(claim)?, "{claim}");
    }
    Ok(())
}

#[test]
fn a_long_pass_that_is_stopped_leaves_nothing_half_done() -> Result<()> {
    let mut vm = Vm::new();
    vm.eval::<()>("var half = 'λ'.repeat(2e7), key = half + half, map = new Map, object = {}")?;
    vm.set_timeout(Duration::from_micros(100));
    for work in ["key[0]", "map.set(half, 1)", "object[half] = 1", "/λ*x/.test(half)"] {
        assert_eq!(vm.eval::<()>(work).unwrap_err().limit(), Some(Limit::Timeout), "{work}");
    }
    let long = "x = [1, 2, 3].map(y => y + 1);".repeat(20_000);
    assert_eq!(vm.eval::<()>(&long).unwrap_err().limit(), Some(Limit::Timeout));
    vm.set_timeout(None);
    let intact =
        "map.size + Object.keys(object).length == 0 && key.length == 4e7 && key[3e7] == 'λ'";
    assert!(vm.eval::<bool>(intact)?);
    Ok(())
}
