//! The scripts of `tests/scripts/limits`, through the library and on a small thread.

use crate::recorded;
use std::path::Path;
use upvale::{Builder, Error, Limit, Vm};

const STACK_BYTES: usize = 256 << 10;

fn comments<'a>(source: &'a str, marker: &'a str) -> impl Iterator<Item = &'a str> {
    source.lines().filter_map(move |line| Some(line.split_once(marker)?.1.trim()))
}

fn configured(source: &str) -> Builder {
    let flags: Vec<_> =
        comments(source, "// flags:").flat_map(|flags| flags.split([' ', '='])).collect();
    flags.windows(2).fold(Vm::builder().shell_globals(), |builder, pair| match *pair {
        ["--fuel", fuel] => builder.fuel(fuel.parse::<u64>().unwrap()),
        ["--max-memory", size] => {
            let (number, unit) = size.split_at(size.len() - 1);
            builder
                .max_memory(number.parse::<usize>().unwrap() << (10 * "BKMG".find(unit).unwrap()))
        }
        ["--timeout", time] => {
            builder.timeout(time.parse::<jiff::SignedDuration>().unwrap().unsigned_abs())
        }
        _ => builder,
    })
}

fn check(path: &Path) {
    let source = std::fs::read_to_string(path).unwrap();
    let (mut vm, lines) = recorded(configured(&source));
    let exit = match vm.batch(|vm| vm.run("limits.js", &source).and_then(|()| vm.run_event_loop()))
    {
        Ok(()) => "0",
        Err(Error::Stopped { limit: Limit::Memory, .. }) => "3",
        Err(Error::Stopped { .. }) => "4",
        Err(_) => "1",
    };
    assert_eq!(*lines.lock().unwrap(), comments(&source, "// expect:").collect::<Vec<_>>());
    assert_eq!(exit, comments(&source, "// exit:").next().unwrap_or("0"));
}

#[test]
fn a_promise_that_the_host_waits_for_is_handled() {
    let mut vm = Vm::new();
    let promise: upvale::Value = vm.eval("(async () => { await 0; throw 1 })()").unwrap();
    assert!(matches!(vm.wait_for::<()>(&promise), Err(upvale::Error::Exception(_))));
}

#[test]
fn limits_hold_on_a_small_stack() {
    // This file is also a part of the package in `tests/host`.
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().find(|it| it.join("src").exists());
    let folder = root.unwrap().join("tests/scripts/limits");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let scripts = paths.filter(|path| path.extension().is_some_and(|end| end == "js"));
    let failed = scripts.filter(|path| {
        let thread = std::thread::Builder::new().name(path.display().to_string());
        let path = path.clone();
        thread.stack_size(STACK_BYTES).spawn(move || check(&path)).unwrap().join().is_err()
    });
    assert_eq!(failed.collect::<Vec<_>>(), [] as [&Path; 0]);
}
