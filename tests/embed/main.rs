//! The library, used as a host would use it.

mod buffers;
mod classes;
mod debugging;
mod deferral;
mod errors;
mod fuel;
mod functions;
mod futures;
mod images;
#[cfg(feature = "jit")]
mod jit;
mod json_rule;
mod limits;
mod long_loops;
mod memory;
mod modules;
mod pictures;
mod repl;
mod scripts;
mod state_machine;
mod tasks;
mod traces;
mod values;

use std::sync::{Arc, Mutex};
use upvale::{Builder, Schedule, Vm};

/// A VM that collects wherever it may, so that a value which is not held is lost at once.
fn stressed() -> Vm {
    Vm::builder().gc_schedule(Schedule::Stress).build()
}

/// A VM, and the lines that its console has printed.
fn recorded(builder: Builder) -> (Vm, Arc<Mutex<Vec<String>>>) {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let sink = lines.clone();
    let builder = builder.console(move |_, text| {
        sink.lock().unwrap().extend(text.split('\n').map(str::to_owned));
        Ok(())
    });
    (builder.build(), lines)
}
