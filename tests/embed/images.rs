//! Freezing a VM, and spawning others from it.

use crate::{recorded, stressed};
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use upvale::{
    Class, Context, Deferral, Error, Image, Limit, Policy, Result, Schedule, Value, Vm, shared,
};

/// Each sets up some state, and then gives an expression that reads and changes it.
const STATES: &[(&str, &str)] = &[
    ("let n = 0; var [up, read] = [() => n++, () => n]", "up(), read()"),
    (
        "var o = { a: 1, get b() { return this.a++ } }; o.o = o; delete o.x; o[3] = 4",
        "o.o.b + o[3]",
    ),
    (
        "var o = {}; for (let i = 0; i < 300; i++) o['k' + i] = i; delete o.k7",
        "delete o.k9, o.z = 1, Object.keys(o).join()",
    ),
    (
        "var a = [1, , 2.5]; a.length = 9; a.tag = 't'; var b = Object.freeze([1]), c = []; c[1e6] = 1",
        "a.push(0), [a, a.tag, 1 in a, Object.isFrozen(b), c.length]",
    ),
    (
        "var a = Array.from({ length: 3000 }, (_, i) => ({ i })); a.shift(); for (let i = 0; i < 40; i++) a['p' + i] = i",
        "a.shift().i + a.p39",
    ),
    (
        "class A { #n = 1; static #all = 0; inc() { return this.#n += ++A.#all } } class B extends A { inc() { return -super.inc() } } var b = new B",
        "b.inc() + new B().inc()",
    ),
    (
        "var k = {}, m = new Map([[k, 1], ['s', 2], [2n ** 70n, 3], [5n, 4], [NaN, 5]]), it = m.values(); it.next(); m.delete('s')",
        "m.set({}, 9), [it.next().value, m.get(k), m.get(2n ** 70n), m.get(5n), m.get(NaN)]",
    ),
    (
        "var k = {}, w = new WeakMap([[k, { n: 0 }]]), s = new WeakSet([k]), r = new WeakRef(k)",
        "[w.get(r.deref()).n++, s.has(k)]",
    ),
    (
        "var g = (function* (n) { const all = []; try { for (;;) yield all.push(n++) + n } finally { n = 0 } })(5); g.next()",
        "g.next().value",
    ),
    (
        "var s = ''; for (let i = 0; i < 500; i++) s += 'é' + i; var t = ('λ' + s).slice(9, -9), u = s + t, o = { [t]: 1 }",
        "s += '!', [s.length, t.slice(-5), u.at(-1), o[t]++]",
    ),
    (
        "var r = /(a)(?<b>b)/g, f = () => /x+/y; f(); r.exec('abab ab')",
        "[RegExp.$1, r.exec('abab ab')?.groups.b, r.lastIndex, f().test('xx')]",
    ),
    ("var tag = s => s, f = () => tag`a${1}b`, first = f()", "f() === first"),
    (
        "var a = Symbol('a'), o = { [a]: 1, [Symbol.for('b')]: 2, [Symbol.iterator]: 3 }",
        "[o[a]++, o[Symbol.for('b')], o[Symbol.iterator]]",
    ),
    (
        "var b = new ArrayBuffer(8, { maxByteLength: 64 }), u = new Uint16Array(b), v = new DataView(b), d = new ArrayBuffer(1); d.transfer()",
        "b.resize(b.byteLength + 2), [u[0]++, u.length, v.getUint8(0), d.detached]",
    ),
    (
        "var p = new Proxy({ n: 0 }, { get: t => t.n++ }), f = Math.max.bind(0, 7), d = new Date(0)",
        "[p.x, f(1), d.setTime(d.getTime() + 1)]",
    ),
    ("function f(a) { return [arguments, () => a] } var [args, read] = f(1)", "args[0]++, read()"),
    ("var f = (() => { let x = 1; return code => eval(code) })()", "f('x *= 2')"),
    (
        "Array.prototype[2] = 'inherited'; Object.prototype.all = 1; Math.abs = () => 0; var e = new Error('kept')",
        "[[1][2], {}.all, Math.abs(-1), e.stack]",
    ),
    (
        "var d = new TextDecoder; d.decode(Uint8Array.of(0xc3), { stream: true })",
        "d.decode(Uint8Array.of(0xa9, 0xc3), { stream: true })",
    ),
    (
        "var log = []; (async () => { for (let i = 0; i < 3; i++) log.push(await new Promise(done => setTimeout(done, 5, i))) })(); Promise.resolve().then(() => log.push('job'))",
        "log",
    ),
    (
        "function late(n) { const inner = () => n + 1; return inner() } function early(n) { return () => n++ } var next = early(1)",
        "late(next())",
    ),
];

fn three_turns(vm: &mut Vm, turn: &str) -> Result<Vec<(String, u64)>> {
    let source = format!("JSON.stringify(({turn}))");
    (0..3)
        .map(|_| vm.run_event_loop().and_then(|()| Ok((vm.eval(&source)?, vm.fuel_spent()))))
        .collect()
}

#[test]
fn a_spawned_vm_goes_on_as_the_original_does() -> Result<()> {
    for (policy, (setup, turn)) in
        Policy::ALL.into_iter().flat_map(|it| STATES.iter().map(move |state| (it, state)))
    {
        let mut vm = Vm::builder().closures(policy).defer(Deferral::All).seed(1).build();
        vm.eval::<()>(setup)?;
        let image = vm.image()?;
        let expected = three_turns(&mut vm, turn)?;
        let mut second = image.spawn().image()?.builder().gc_schedule(Schedule::Stress).build();
        assert_eq!(three_turns(&mut image.spawn(), turn)?, expected, "{setup}");
        let values =
            |turns: Vec<(String, u64)>| turns.into_iter().map(|it| it.0).collect::<Vec<_>>();
        assert_eq!(values(three_turns(&mut second, turn)?), values(expected), "{setup}");
    }
    Ok(())
}

#[test]
fn lox_goes_into_an_image() -> Result<()> {
    let mut vm = Vm::new();
    vm.run_lox("a.lox", "class A { init() { this.n = 0; } up() { this.n = this.n + 1; print this.n; } } var up = A().up;")?;
    let (mut tenant, lines) = recorded(vm.image()?.builder());
    tenant.run_lox("b.lox", "up(); up(); A().up();")?;
    assert_eq!(*lines.lock().unwrap(), ["1", "2", "1"]);
    Ok(())
}

#[test]
fn threads_share_an_image_and_its_shared_functions() -> Result<()> {
    let (mut vm, calls) = (Vm::new(), Arc::new(AtomicU32::new(0)));
    let counter = calls.clone();
    vm.define("count", shared(move || _ = counter.fetch_add(1, Ordering::Relaxed)))?;
    vm.define("tenant", |vm: &mut Context| vm.state::<u32>().copied())?;
    vm.eval::<()>("var seen = []; var serve = () => (count(), seen.push(tenant()), seen)")?;
    let image: Image = vm.image()?;
    drop(vm);
    let serve = |id: u32| {
        let image = image.clone();
        std::thread::spawn(move || image.builder().state(id).build().eval::<Vec<u32>>("serve()"))
    };
    for (id, thread) in [1, 2, 3].map(|id| (id, serve(id))) {
        assert_eq!(thread.join().unwrap()?, [id]);
    }
    assert_eq!(calls.load(Ordering::Relaxed), 3);
    assert!(
        image.spawn().eval::<()>("serve()").unwrap_err().to_string().contains("no state `u32`")
    );
    Ok(())
}

#[test]
fn limits_are_inherited_and_chance_is_not() -> Result<()> {
    let draws = |mut vm: Vm| {
        vm.eval::<()>("Math.random()")?;
        let image = vm.image()?;
        Ok::<[f64; 2], Error>([
            image.spawn().eval("Math.random()")?,
            image.spawn().eval("Math.random()")?,
        ])
    };
    let seeded = || draws(Vm::builder().seed(3).build());
    assert_eq!(seeded()?, seeded()?);
    assert!([seeded()?, draws(Vm::new())?].iter().all(|[first, second]| first != second));

    let mut vm = Vm::builder().fuel(1_000).max_memory(1 << 20).build();
    let handle = vm.interrupt_handle();
    let image = vm.image()?;
    handle.interrupt();
    assert_eq!(image.spawn().eval::<()>("for (;;);").unwrap_err().limit(), Some(Limit::Fuel));
    let mut roomy = image.builder().fuel(None).build();
    assert_eq!(roomy.eval::<()>("new ArrayBuffer(2e6)").unwrap_err().limit(), Some(Limit::Memory));
    Ok(())
}

#[test]
fn what_the_hosts_handles_hold_stays_behind() -> Result<()> {
    let mut vm = stressed();
    let held: Value = vm.eval("var weak; (it => (weak = new WeakRef(it), it))({})")?;
    vm.run_jobs()?;
    let mut tenant = vm.image()?.spawn();
    assert!(matches!(tenant.get::<()>(&held, "x"), Err(Error::WrongVm)));
    tenant.collect()?;
    assert!(tenant.eval::<bool>("weak.deref() === undefined")?);
    assert!(vm.eval::<bool>("weak.deref() !== undefined")?);
    Ok(())
}

#[test]
fn instances_are_cloned_if_their_class_allows() -> Result<()> {
    #[derive(Clone)]
    struct Counter(u32);
    let class = || {
        let add = |counter: &mut Counter| (counter.0 += 1, counter.0).1;
        Class::<Counter>::new("Counter").constructor(|| Counter(0)).method("add", add)
    };
    let mut vm = Vm::new();
    vm.define_class(class().cloneable())?;
    vm.eval::<()>("var counter = new Counter; counter.add()")?;
    let image = vm.image()?;
    for mut tenant in [image.spawn(), image.spawn().image()?.spawn(), vm] {
        let made = tenant.instance(Counter(10))?;
        assert_eq!(tenant.call_method::<u32>(&made, "add", ())?, 11);
        assert_eq!(tenant.eval::<[u32; 2]>("[counter.add(), new Counter().add()]")?, [2, 1]);
    }
    Ok(())
}

#[test]
fn what_cannot_be_copied_is_named() -> Result<()> {
    struct Socket;
    let refusal = |prepare: fn(&mut Vm) -> Result<()>| {
        let mut vm = Vm::new();
        prepare(&mut vm).unwrap();
        let refusal = vm.image().unwrap_err().to_string();
        assert_eq!(vm.eval::<u8>("1").unwrap(), 1);
        refusal
    };
    let stateful = refusal(|vm| {
        let count = Cell::new(0);
        vm.define("tally", move || count.replace(1))
    });
    assert!(stateful.contains("host function `tally`"), "{stateful}");
    let pending =
        refusal(|vm| vm.define_async("fetch", || async {}).and_then(|()| vm.eval("fetch()")));
    assert_eq!(pending, "an image cannot hold the pending future of the host function `fetch`");
    assert!(
        refusal(|vm| vm.instance(Socket).and_then(|it| vm.set_global("it", it))).contains("Socket")
    );
    assert!(refusal(|vm| vm.promise().map(drop)).contains("promise"));
    Ok(())
}

#[test]
fn an_image_is_as_large_as_its_heap_and_code_is_not_counted() -> Result<()> {
    let mut vm = Vm::builder().max_memory(64 << 20).build();
    vm.eval::<()>(
        "var huge = 'x'.repeat(100), chain = null, prefixes = [huge];
        for (let i = 0; i < 22; i++) huge += huge;
        for (let i = 0; i < 2e4; i++) { chain = Object.create(chain); prefixes.push(prefixes[i] + 'y'.repeat(300)) }",
    )?;
    let spawned = vm.image()?.spawn().stats().bytes;
    assert!(spawned <= vm.stats().bytes, "{spawned} for {}", vm.stats().bytes);

    let mut vm = Vm::new();
    vm.eval::<()>(&format!("function f() {{ return 1 }} // {}", "x".repeat(1 << 20)))?;
    assert_eq!(
        vm.image()?
            .builder()
            .max_memory(256 << 10)
            .build()
            .eval::<u8>("gc = f(); for (let i = 0; i < 1e4; i++) [i]; gc")?,
        1
    );
    Ok(())
}
