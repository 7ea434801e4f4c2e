use upvale::{Builder, Error, Limit, LoadError, Loader, ModuleKind, Value, Vm};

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
        let mut vm = chain(link, LENGTH, last).fuel(100 * LENGTH as u64).build();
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
fn a_module_that_a_limit_stopped_stays_failed() {
    let mut vm = chain("import NEXT", 1, "for (;;);").fuel(10_000).build();
    assert_eq!(vm.import::<()>("0").unwrap_err().limit(), Some(Limit::Fuel));
    assert_eq!(
        vm.import::<()>("1").unwrap_err().to_string(),
        "Error: A limit stopped the module 1"
    );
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
