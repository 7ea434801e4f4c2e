//! Compiling and running scripts.

use super::{Context, Result};
use crate::bytecode::Unit;
use crate::compile::{Settings, js};
use crate::syntax::Source;
use serde::de::DeserializeOwned;
use std::fmt;
use std::sync::Arc;

/// Compiled code that belongs to no VM. Clones share it, on any thread.
///
/// ```
/// # use upvale::Vm;
/// let script = Vm::new().compile("area.js", "side * side")?;
/// let area = std::thread::spawn(move || {
///     let mut vm = Vm::new();
///     vm.set_global("side", 7)?;
///     vm.execute::<u32>(&script)
/// });
/// assert_eq!(area.join().unwrap()?, 49);
/// # Ok::<(), upvale::Error>(())
/// ```
#[derive(Clone)]
pub struct Script(pub(super) Arc<Unit>);

impl Context {
    /// Runs a script, and converts the value of its last statement. `()` ignores that value.
    ///
    /// Its promise jobs and timers wait for [`run_event_loop`](Self::run_event_loop).
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// assert_eq!(vm.eval::<i32>("6 * 7")?, 42);
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn eval<T: DeserializeOwned>(&mut self, source: &str) -> Result<T> {
        self.eval_named("<eval>", source)
    }

    /// As [`eval`](Self::eval), with the file name that errors give.
    pub fn eval_named<T: DeserializeOwned>(&mut self, name: &str, source: &str) -> Result<T> {
        self.produce(|rt| {
            let unit = rt.compile_script(
                Source::new(name, source).typescript_if(rt.settings.is_typescript),
            )?;
            rt.run_unit(unit, &[])
        })
    }

    /// As [`eval_named`](Self::eval_named), for a script whose value does not matter.
    pub fn run(&mut self, name: &str, source: &str) -> Result<()> {
        self.eval_named(name, source)
    }

    /// Compiles a script, within this VM's limits and with its closure policy.
    pub fn compile(&mut self, name: &str, source: &str) -> Result<Script> {
        // A deferred function would be compiled again by each VM.
        let whole = |source, settings: Settings| js::script(source, settings.whole());
        self.attempt(|rt| {
            rt.compile(Source::new(name, source).typescript_if(rt.settings.is_typescript), whole)
        })
        .map(Script)
    }

    /// Runs a script that any VM compiled, and converts its value.
    pub fn execute<T: DeserializeOwned>(&mut self, script: &Script) -> Result<T> {
        self.produce(|rt| rt.run_unit(script.0.clone(), &[]))
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Script").field(&self.0.source.name).finish()
    }
}
