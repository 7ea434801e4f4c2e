//! A large source has its functions compiled when they are first called.

use upvale::{Deferral, Error, Vm};

/// Over 32 KiB of functions, which a script can call by index.
fn library() -> String {
    let steps = "if (x % 2) x = [x, 1].length + x; else x += { x }.x; ".repeat(8);
    let function = |index| format!("function (x) {{ {steps} return x + {index}; }},\n");
    let source = format!("var all = [{}];", (0..100).map(function).collect::<String>());
    assert!(source.len() > 32 << 10);
    source
}

/// An answer from the library, and the bytes that it takes besides its text.
fn answer_and_bytes(mut vm: Vm) -> (u32, usize) {
    let (source, before) = (library(), vm.stats().bytes);
    vm.run("library.js", &source).unwrap();
    (vm.eval("all[7](1) + all[99](2)").unwrap(), vm.stats().bytes - before - source.len())
}

#[test]
fn a_large_source_takes_less_memory_for_the_same_answer() {
    let (answer, bytes) = answer_and_bytes(Vm::builder().build());
    let (eager_answer, eager_bytes) = answer_and_bytes(Vm::builder().defer(Deferral::None).build());
    assert_eq!((answer, eager_answer), (635, 635));
    assert!(bytes < eager_bytes / 3, "{bytes} bytes deferred, and {eager_bytes} compiled at once");
}

#[test]
fn an_early_error_in_a_function_that_is_never_called_stops_the_script() {
    let mut vm = Vm::builder().build();
    let source = library().replace("return x + 50;", "let x;");
    let Err(Error::Exception(error)) = vm.run("library.js", &source) else { panic!("it ran") };
    assert_eq!(error.name, "SyntaxError");
    assert_eq!(vm.eval::<String>("typeof all").unwrap(), "undefined");
}
