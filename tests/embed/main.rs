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
mod recording;
mod repl;
mod scripts;
mod state_machine;
mod tasks;
mod traces;
mod values;

use recording::recorded;
use upvale::{Schedule, Vm};

/// A VM that collects wherever it may, so that a value which is not held is lost at once.
fn stressed() -> Vm {
    Vm::builder().gc_schedule(Schedule::Stress).build()
}

/// For `long_loops`. Only an optimised build chains its handlers, and any other is slow.
const TURNS: u32 = if cfg!(tail_calls) { 5_000 } else { 50 };
