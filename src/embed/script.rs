//! Compiling and running scripts.

use super::{Context, Result};
use crate::bytecode::{CommonJsUse, Unit};
use crate::compile::{Settings, js::Reading};
use crate::syntax::Source;
use serde::de::DeserializeOwned;
use std::fmt;
use std::sync::Arc;

/// Compiled code that belongs to no VM, and counts against the memory limit of none. Clones share it,
/// on any thread.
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

    /// Compiles a source, within this VM's limits and with its closure policy. It is a module if the
    /// [format](crate::Loader::format) of its name says so, or it has an `import` or `export`.
    pub fn compile(&mut self, name: &str, source: &str) -> Result<Script> {
        let reading = self.runtime().declared_reading(name);
        self.compile_as(reading.unwrap_or(Reading::ScriptOrModule), name, source)
    }

    /// As [`compile`](Self::compile), for a source that is an ES module whatever it says.
    pub fn compile_module(&mut self, name: &str, source: &str) -> Result<Script> {
        self.compile_as(Reading::Module, name, source)
    }

    fn compile_as(&mut self, reading: Reading, name: &str, source: &str) -> Result<Script> {
        let shared = |source, settings: Settings| {
            reading.compile(source, settings.whole()).map(|unit| Unit { is_shared: true, ..unit })
        };
        let source = Source::new(name, source).typescript_if(self.runtime().settings.is_typescript);
        self.attempt(|rt| rt.compile(source, shared)).map(Script)
    }

    /// Runs code that any VM compiled. It converts the value of a script, the namespace of an ES
    /// module, as [`eval_module`](Self::eval_module) does, or the exports of CommonJS.
    pub fn execute<T: DeserializeOwned>(&mut self, script: &Script) -> Result<T> {
        let unit = script.0.clone();
        match unit.commonjs {
            CommonJsUse::Wrapped => self.converting(|rt| Ok(rt.run_main_commonjs(unit)?.0)),
            _ if !script.is_module() => self.produce(|rt| rt.run_unit(unit, &[])),
            _ => self.batch(|vm| vm.start_script(script).and_then(|started| vm.finish(started))),
        }
    }
}

impl Script {
    /// Whether it is an ES module or CommonJS.
    pub fn is_module(&self) -> bool {
        self.0.interface.is_some() || self.0.commonjs == CommonJsUse::Wrapped
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Script").field(&self.0.source.name).finish()
    }
}
