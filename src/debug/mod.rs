//! Pausing a script, stepping through it, and looking at its frames.
//!
//! A [`Debugger`] is called at each pause, on the script's thread, and says how to go on. Until it
//! returns, the VM is its own: it can read frames and scopes, evaluate, and inspect the heap.
//!
//! ```
//! use std::sync::mpsc;
//! use upvale::debug::{Pause, Resume};
//! use upvale::{Context, Vm};
//!
//! let (sender, seen) = mpsc::channel();
//! let mut vm = Vm::new();
//! vm.attach_debugger(move |vm: &mut Context, _: &Pause| {
//!     let variable = vm.scopes(0).unwrap().remove(0).variables.remove(0);
//!     let line = vm.call_frames(1)[0].place.line;
//!     sender.send(format!("{line}: {} = {}", variable.name, variable.text)).unwrap();
//!     Resume::StepOver
//! });
//! vm.run("count.js", "{ let count = 1; debugger;\n count++;\n count *= 5; }")?;
//! assert!(seen.try_iter().eq(["1: count = 1", "2: count = 1", "3: count = 2"]));
//! # Ok::<(), upvale::Error>(())
//! ```

mod breakpoints;
mod engine;
mod evaluate;
mod frames;
mod scripts;
mod variables;

pub use breakpoints::BreakpointId;
pub use frames::{CallFrame, Register};
pub use scripts::{LoadedScript, Place, ScriptId};
pub use variables::{Scope, ScopeKind, Storage, Variable};

use crate::{Context, Stream, Value};
use engine::{Engine, Mode};

/// What a host attaches to a VM. A closure can be one that only hears of pauses.
///
/// Nothing pauses while one of its methods runs, and the script pays neither fuel nor time for them.
pub trait Debugger: Send + 'static {
    /// The script stands before a statement, or has thrown.
    fn paused(&mut self, vm: &mut Context, pause: &Pause) -> Resume;

    /// A script is about to run for the first time, and can take breakpoints.
    fn loaded(&mut self, _vm: &mut Context, _script: &LoadedScript) {}

    /// The console has printed a line.
    fn printed(&mut self, _vm: &mut Context, _stream: Stream, _line: &str) {}

    /// Is called every few hundred statements, and while the event loop waits, for a debugger that
    /// takes orders from another thread.
    fn poll(&mut self, _vm: &mut Context) {}
}

impl<F: FnMut(&mut Context, &Pause) -> Resume + Send + 'static> Debugger for F {
    fn paused(&mut self, vm: &mut Context, pause: &Pause) -> Resume {
        self(vm, pause)
    }
}

/// One pause of the script.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pause {
    /// Why it paused.
    pub reason: Reason,
    /// How many statements have been reached since the debugger was attached, this one included.
    /// A seeded VM reaches the same one again by [`Context::pause_at_step`], which is how to step back.
    pub step: u64,
}

/// Why a script paused.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reason {
    /// A step has ended, or a pause was asked for.
    Step,
    /// It has reached a `debugger` statement.
    Statement,
    /// It has reached these breakpoints, and their conditions hold.
    Breakpoints(Vec<BreakpointId>),
    /// It has thrown.
    Exception {
        /// What it threw.
        value: Value,
        /// Whether a running function has a `catch` around the place.
        is_caught: bool,
    },
}

/// How to go on from a pause. A breakpoint on the way ends any step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resume {
    /// Run on.
    Continue,
    /// Pause at the next statement, in whatever function.
    Step,
    /// Pause at the next statement of this call or of a caller, even if an `await` comes between.
    StepOver,
    /// Pause at the next statement of a caller.
    StepOut,
    /// Pause at the first statement on or after this line of a script.
    RunToLine(ScriptId, u32),
    /// Pause at the first statement at or after this place.
    RunTo(Place),
    /// End the call from the host, as an interrupt does.
    Stop,
}

/// Which exceptions pause the script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PauseOnExceptions {
    /// Those that a running function will catch.
    pub caught: bool,
    /// The rest.
    pub uncaught: bool,
}

impl Context {
    /// Attaches a debugger, in place of any other. Code that is compiled from now on can be stepped.
    /// It keeps each variable alive to the end of its scope, and is never compiled to native code.
    pub fn attach_debugger(&mut self, debugger: impl Debugger) {
        Engine::attach(self.runtime_mut(), Box::new(debugger));
    }

    /// Drops the debugger with its breakpoints.
    pub fn detach_debugger(&mut self) {
        Engine::detach(self.runtime_mut());
    }

    /// Lets the debugger take orders while no script is running.
    pub fn poll_debugger(&mut self) -> crate::Result<()> {
        self.attempt(|rt| rt.tell_debugger(crate::runtime::DebugEvent::Idle))
    }

    /// Pauses at the next statement.
    pub fn pause(&mut self) {
        self.pause_at_step(0);
    }

    /// Pauses once [`Pause::step`] has reached this count.
    pub fn pause_at_step(&mut self, step: u64) {
        self.engine().mode = Mode::AtStep(step);
    }

    /// By default no exception pauses the script.
    pub fn pause_on_exceptions(&mut self, which: PauseOnExceptions) {
        self.engine().exceptions = which;
    }

    /// Takes the lines that were printed by what the debugger itself has run. It hears of any that it
    /// leaves once it returns.
    pub fn take_printed(&mut self) -> Vec<(Stream, String)> {
        std::mem::take(&mut self.engine().printed)
    }

    fn engine(&mut self) -> &mut Engine {
        self.runtime_mut().data()
    }
}
