//! A fresh VM for each request: from an image, by running the compiled library again, and as a new
//! QuickJS context that loads its bytecode. Run `npm ci && npm run bundle` in this folder first.

use std::time::Instant;
use upvale::{Function, Vm};

const ROUNDS: usize = 60;
const REQUEST: &str = r#"{"id":7,"customer":"ann@example.com","items":[{"sku":"bolt","count":8},{"sku":"nut","count":2}]}"#;

/// The browser's build of react-dom makes these as it loads, and `renderToString` uses neither.
const STAND_INS: &str = "globalThis.MessageChannel = class { port1 = {} }; globalThis.TextEncoder = class { encode() { return [] } };";

/// The least time that `work` took, in microseconds.
fn best<T>(mut work: impl FnMut() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        drop(work());
        start.elapsed().as_secs_f64() * 1e6
    };
    (0..ROUNDS).map(time).fold(f64::INFINITY, f64::min)
}

fn serve(vm: &mut Vm) -> String {
    let serve: Function = vm.global("serve").unwrap();
    vm.call(&serve, (REQUEST,)).unwrap()
}

fn in_quickjs<T>(work: impl FnOnce(rquickjs::Ctx) -> T) -> T {
    rquickjs::Context::full(&rquickjs::Runtime::new().unwrap()).unwrap().with(work)
}

fn serve_in_quickjs(bytecode: &[u8]) -> String {
    in_quickjs(|js| {
        // The same QuickJS has just written it.
        unsafe { rquickjs::Module::load(js.clone(), bytecode) }.unwrap().eval().unwrap();
        js.globals().get::<_, rquickjs::Function>("serve").unwrap().call((REQUEST,)).unwrap()
    })
}

pub fn compare() {
    println!(
        "| library | image, µs | of which spawning and dropping | run again | rquickjs | VM, kB |"
    );
    println!("| --- | --- | --- | --- | --- | --- |");
    for name in ["zod", "liquidjs", "react-dom"] {
        let path = format!("{}/bundles/{name}.js", env!("CARGO_MANIFEST_DIR"));
        let bundle = std::fs::read_to_string(path).expect("`npm run bundle` has been run");
        let source = format!("{STAND_INS}{bundle}");
        let mut vm = Vm::new();
        let script = vm.compile(name, &source).unwrap();
        vm.execute::<()>(&script).unwrap();
        // One request first, so that what the library sets up on first use is in the image.
        let expected = serve(&mut vm);
        let image = vm.image().unwrap();
        let bytecode = in_quickjs(|js| {
            rquickjs::Module::declare(js, name, source).unwrap().write(Default::default()).unwrap()
        });

        let spawned = best(|| assert_eq!(serve(&mut image.spawn()), expected));
        let idle = best(|| image.spawn());
        let again = best(|| {
            let mut vm = Vm::new();
            vm.execute::<()>(&script).unwrap();
            assert_eq!(serve(&mut vm), expected);
        });
        let quickjs = best(|| assert_eq!(serve_in_quickjs(&bytecode), expected));
        let ratio = |time: f64| format!("{time:.0} ({:.1}x)", time / spawned);
        let (again, quickjs, size) =
            (ratio(again), ratio(quickjs), image.spawn().stats().bytes / 1000);
        println!("| {name} | {spawned:.0} | {idle:.0} | {again} | {quickjs} | {size} |");
    }
}

/// Spawning should cost the same for each object, and lending the same at each size.
pub fn scaling() {
    println!("| objects | ns to spawn and drop each | bytes each |\n| --- | --- | --- |");
    for count in [1_000, 10_000, 100_000] {
        let mut vm = Vm::new();
        vm.eval::<()>(&format!(
            "var all = Array.from({{ length: {count} }}, (_, id) => ({{ id }}))"
        ))
        .unwrap();
        let image = vm.image().unwrap();
        let (time, bytes) = (best(|| image.spawn()) * 1e3, image.spawn().stats().bytes);
        println!("| {count} | {:.0} | {} |", time / count as f64, bytes / count);
    }
    println!("\n| buffer, bytes | ns for a call that reads one |\n| --- | --- |");
    for size in [64, 64 << 20] {
        let mut vm = Vm::new();
        let first =
            |vm: &mut upvale::Context, data: upvale::Buffer| data.read(vm, |bytes| bytes[0]);
        vm.define("first", first).unwrap();
        let source = format!(
            "const data = new Uint8Array({size}); () => {{ for (let i = 0; i < 1000; i++) first(data) }}"
        );
        let thousand: Function = vm.eval(&source).unwrap();
        println!("| {size} | {:.0} |", best(|| vm.call::<()>(&thousand, ()).unwrap()));
    }
}
