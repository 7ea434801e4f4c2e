use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use upvale::{Builder, Class, Error, HostModule, Limit, LoadError, Loader, ModuleKind, Value, Vm};

/// Makes the source of each module from its name.
pub struct Generated<F>(pub F);

impl<F: Fn(&str) -> String + Send + 'static> Loader for Generated<F> {
    fn resolve(&mut self, specifier: &str, _: &str) -> Result<String, LoadError> {
        Ok(specifier.to_owned())
    }

    fn load(&mut self, name: &str, _: ModuleKind) -> Result<String, LoadError> {
        Ok(self.0(name))
    }
}

/// Modules named by numbers. In `link`, `NEXT` stands for the following one and `OWN` for itself.
fn chain(link: &'static str, length: usize, last: &'static str) -> Builder {
    Vm::builder().loader(Generated(move |name: &str| match name.parse::<usize>().unwrap() + 1 {
        next if next > length => last.to_owned(),
        next => link.replace("NEXT", &format!("'{next}'")).replace("OWN", name),
    }))
}

#[test]
fn a_vm_imports_nothing_by_default() {
    let error = Vm::new().eval_module::<()>("main", "import './Cargo.toml'").unwrap_err();
    assert!(error.to_string().contains("no module loader"), "{error}");
}

#[test]
fn the_namespace_is_live() {
    let mut vm = crate::stressed();
    let source = "export let count = await 1; export const step = () => ++count";
    let exports: Value = vm.eval_module("counter", source).unwrap();
    vm.call_method::<()>(&exports, "step", ()).unwrap();
    assert_eq!(vm.get::<i32>(&exports, "count").unwrap(), 2);
}

#[test]
fn an_await_that_nothing_can_end_is_an_error() {
    let result = Vm::new().eval_module::<()>("main", "await new Promise(() => {})");
    assert!(matches!(result, Err(Error::Unsettled)));
}

#[test]
fn long_chains_take_linear_work() {
    const LENGTH: usize = 10_000;
    for (link, last) in [
        ("export { x } from NEXT", "export const x = await 7"),
        ("export * from NEXT; export let xOWN; import { x } from NEXT", "export const x = 7"),
        ("export { x } from NEXT; export * as next from NEXT", "import '0'; export const x = 7"),
    ] {
        // Loading and compiling a module costs about 100. Quadratic work would cost thousands.
        let mut vm = chain(link, LENGTH, last).fuel(200 * LENGTH as u64).build();
        let exports: Value = vm.import("0").unwrap();
        assert_eq!(vm.get::<i32>(&exports, "x").unwrap(), 7);
    }
}

#[test]
fn a_rejection_passes_along_a_long_chain() {
    let mut vm = chain("import NEXT", 10_000, "await 0; throw new Error('last')").build();
    assert_eq!(vm.import::<()>("0").unwrap_err().to_string(), "Error: last");
}

#[test]
fn an_endless_graph_meets_the_memory_limit() {
    let mut vm = chain("import NEXT", usize::MAX, "").max_memory(2 << 20).build();
    assert_eq!(vm.import::<()>("0").unwrap_err().limit(), Some(Limit::Memory));
}

#[test]
fn the_sources_of_a_graph_count_while_it_is_loaded() {
    const LIMIT: usize = 4 << 20;
    const SOURCE_BYTES: usize = 64 << 10;
    let endless = Generated(|name: &str| {
        let next = name.parse::<usize>().unwrap() + 1;
        assert!(next * SOURCE_BYTES <= LIMIT, "more source was loaded than the limit allows");
        format!("import '{next}'; //{}", " ".repeat(SOURCE_BYTES))
    });
    let result = Vm::builder().loader(endless).max_memory(LIMIT).build().import::<()>("0");
    assert_eq!(result.unwrap_err().limit(), Some(Limit::Memory));
}

/// Sources by name, which a test can change while the VM has them.
#[derive(Clone, Default)]
struct Shelf(Arc<Mutex<HashMap<String, String>>>);

impl Shelf {
    fn with(sources: &[(&str, &str)]) -> Self {
        let shelf = Shelf::default();
        sources.iter().for_each(|(name, source)| shelf.put(name, source));
        shelf
    }

    fn put(&self, name: &str, source: &str) {
        self.0.lock().unwrap().insert(name.to_owned(), source.to_owned());
    }

    fn builder(&self) -> Builder {
        Vm::builder().loader(self.clone())
    }
}

impl Loader for Shelf {
    fn resolve(&mut self, specifier: &str, _: &str) -> Result<String, LoadError> {
        Ok(specifier.trim_start_matches("./").to_owned())
    }

    fn load(&mut self, name: &str, _: ModuleKind) -> Result<String, LoadError> {
        self.0.lock().unwrap().get(name).cloned().ok_or("it is not on the shelf".into())
    }
}

fn default_of(vm: &mut Vm, specifier: &str) -> upvale::Result<i32> {
    let exports: Value = vm.import(specifier)?;
    vm.get(&exports, "default")
}

#[test]
fn a_module_that_is_evaluated_again_is_freed() {
    let shelf = Shelf::with(&[("shared", "export const one = 1")]);
    let mut vm = shelf.builder().max_memory(2 << 20).build();
    let mut live_after = |rounds: usize| {
        for round in 0..rounds {
            let module = "import { one } from 'shared'; export * from 'shared'; import.meta;\
                          export const data = new Array(10000).fill(await one)";
            vm.eval_module::<Value>("plugin", &format!("{module}; // {round}")).unwrap();
            vm.eval_commonjs::<Value>("old", "exports.data = new Array(10000).fill(1)").unwrap();
        }
        vm.collect().unwrap();
        vm.stats().bytes
    };
    let (early, late) = (live_after(100), live_after(200));
    assert!(late < early + 4096, "{early} bytes grew to {late}");
}

#[test]
fn what_outlives_a_forgotten_module_keeps_only_what_it_uses() {
    let old =
        "export const big = {}, small = () => import.meta.url; globalThis.weak = new WeakRef(big)";
    let user = "import { small, big } from 'old'; big; export default () => small()";
    let mut vm = Shelf::with(&[("old", old), ("user", user)]).builder().build();
    let exports: Value = vm.import("user").unwrap();
    assert!(vm.forget_module("./old").unwrap());
    assert!(!vm.forget_module("old").unwrap());
    vm.run_event_loop().unwrap();
    vm.collect().unwrap();
    assert!(vm.eval::<bool>("weak.deref() === undefined").unwrap());
    assert_eq!(vm.call_method::<String>(&exports, "default", ()).unwrap(), "old");
}

#[test]
fn a_forgotten_module_is_loaded_again() {
    for (name, prefix) in [("it.mjs", "export default"), ("it.cjs", "module.exports =")] {
        let shelf = Shelf::with(&[(name, "throw 0")]);
        let mut vm = shelf.builder().build();
        assert!(default_of(&mut vm, name).is_err());
        for version in 1..3 {
            shelf.put(name, &format!("{prefix} {version}"));
            assert_ne!(default_of(&mut vm, name).ok(), Some(version));
            assert!(vm.forget_module(name).unwrap());
            assert_eq!(default_of(&mut vm, name).unwrap(), version);
        }
    }
}

#[test]
fn a_failed_link_is_tried_again_with_the_new_module() {
    let shelf = Shelf::with(&[("main", "export { it as default } from 'part'"), ("part", "")]);
    let mut vm = shelf.builder().build();
    assert!(default_of(&mut vm, "main").unwrap_err().to_string().contains("no export"));
    shelf.put("part", "export const it = 3");
    vm.forget_module("part").unwrap();
    assert_eq!(default_of(&mut vm, "main").unwrap(), 3);
}

#[test]
fn a_module_that_a_limit_stopped_runs_again() {
    for slow in [
        "while (globalThis.isStuck); export default 7",
        "await 0; while (globalThis.isStuck); export default 7",
        "import 'main'; await 0; while (globalThis.isStuck); export default 7",
        "setTimeout(() => { while (globalThis.isStuck); }); \
         export default await new Promise(resolve => setTimeout(resolve, 1, 7))",
        "while (globalThis.isStuck); module.exports = 7",
    ] {
        let shelf = Shelf::with(&[
            ("main", "import 'once'; import 'slow'; export { default } from 'sibling'"),
            ("once", "globalThis.runs = (globalThis.runs ?? 0) + 1"),
            ("sibling", "import it from 'slow'; export default it * runs"),
            ("slow", slow),
        ]);
        let mut vm = shelf.builder().fuel(50_000).seed(1).build();
        vm.set_global("isStuck", true).unwrap();
        assert_eq!(default_of(&mut vm, "main").unwrap_err().limit(), Some(Limit::Fuel), "{slow}");
        vm.set_global("isStuck", false).unwrap();
        assert_eq!(default_of(&mut vm, "main").unwrap(), 7, "{slow}");
    }
}

#[test]
fn require_goes_through_the_loader() {
    let main =
        "module.exports = require('./sum.js')(require('./data.json'), require('./es.mjs').it)";
    let shelf = Shelf::with(&[
        ("main.cjs", main),
        ("sum.js", "module.exports = (list, more) => list.reduce((a, b) => a + b, more)"),
        ("data.json", "[1, 2]"),
        ("es.mjs", "export const it = 4"),
    ]);
    assert_eq!(shelf.builder().build().require::<i32>("main.cjs").unwrap(), 7);
    let refusal = Vm::new().eval_commonjs::<()>("main", main).unwrap_err();
    assert!(refusal.to_string().contains("no module loader"), "{refusal}");
}

#[test]
fn a_script_keeps_the_require_that_its_host_defines() {
    let mut vm = Vm::new();
    vm.define("require", |name: String| name.len()).unwrap();
    vm.start_program("main.js", "var length = require('four')").unwrap();
    assert_eq!(vm.global::<i32>("length").unwrap(), 4);
}

#[test]
fn an_endless_chain_of_requires_is_too_deep() {
    let mut vm = chain("require(NEXT)", usize::MAX, "").build();
    assert_eq!(vm.require::<()>("0").unwrap_err().exception().unwrap().name, "RangeError");
}

#[tokio::test]
async fn a_module_written_in_rust_is_imported_and_required() -> upvale::Result<()> {
    let mut vm = Vm::new();
    vm.define_module(
        HostModule::new("host:math")
            .value("base", 10)
            .function("double", |n: i32| n * 2)
            .async_function("later", |n: i32| async move { n })
            .class(Class::<u8>::new("Byte").constructor(|n: u8| n).getter("n", |n: &u8| *n)),
    )?;
    for mut vm in [vm.image()?.spawn(), vm] {
        let source = "import all, { base, double, later, Byte } from 'host:math';
            export default [double(base), await later(1), new Byte(2).n, all.base, typeof globalThis.Byte].join()";
        let started = vm.start_module("main", source)?;
        vm.run_async().await?;
        assert_eq!(vm.get::<String>(&started.value, "default")?, "20,1,2,10,undefined");
        assert_eq!(
            vm.eval_commonjs::<u8>("main.cjs", "module.exports = require('host:math').double(2)")?,
            4
        );
        assert!(vm.import::<()>("host:other").is_err());
    }
    Ok(())
}

#[test]
fn modules_compile_once_and_their_code_counts_against_no_vm() -> upvale::Result<()> {
    let mut compiler = Vm::new();
    let counter =
        format!("let n: number = 0; export const next = () => ++n; // {}", "x".repeat(1 << 20));
    let counter = compiler.compile("lib/counter.ts", &counter)?;
    let effect = compiler.compile_module("effect", "globalThis.self_ = this")?;
    let main = compiler.compile(
        "app/main.js",
        "import { next } from '../lib/counter.ts'; import 'effect'; export default await next()",
    )?;
    for _ in 0..2 {
        let mut vm = Vm::builder().max_memory(256 << 10).build();
        [&counter, &effect].into_iter().try_for_each(|module| vm.provide_module(module))?;
        let exports: upvale::Value = vm.execute(&main)?;
        assert_eq!(vm.get::<u8>(&exports, "default")?, 1);
        assert!(vm.eval::<bool>("self_ === undefined")?);

        let mut tenant = vm.image()?.spawn();
        let exports: upvale::Value = tenant.import("lib/counter.ts")?;
        assert_eq!(tenant.call_method::<u8>(&exports, "next", ())?, 2);
    }
    let script = compiler.compile("plain.js", "1")?;
    assert!(compiler.provide_module(&script).is_err());
    Ok(())
}
