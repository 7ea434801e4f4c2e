//! Running modules.

use super::{Context, Result, Value};
use crate::compile;
use crate::runtime::{self, Handle, ModuleId, ModuleKind, PromiseState, Runtime};
use crate::syntax::Source;
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// A program that has run as far as it can without waiting.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Started {
    /// The namespace of a module, or the value of a script's last statement.
    pub value: Value,
    /// A promise of the end, if it is at a top-level `await`. What the module throws from then on
    /// is the error of the call that runs its jobs.
    pub pending: Option<Value>,
}

fn start(rt: &mut Runtime, id: ModuleId) -> runtime::Result<Started> {
    let promise = rt.run_module(id)?;
    let pending = match rt.promise_state(promise) {
        (PromiseState::Fulfilled, _) => None,
        (PromiseState::Rejected, error) => {
            rt.mark_handled(promise);
            return Err(rt.rethrow(error));
        }
        (PromiseState::Pending, _) => {
            // With no handler and nothing to settle, the job of a rejection throws it.
            rt.then(promise, Handle::UNDEFINED, Handle::UNDEFINED, Handle::UNDEFINED)?;
            Some(Value::new(rt, promise))
        }
    };
    let namespace = rt.namespace(id);
    Ok(Started { value: Value::new(rt, namespace), pending })
}

/// Whether `source` has a top-level `import` or `export` declaration, and is free of syntax errors
/// as JavaScript or as TypeScript.
pub fn is_module(source: &str) -> bool {
    let is_one =
        |is_typed| compile::js::is_module(&Source::new("", source).typescript_if(is_typed));
    is_one(false) || is_one(true)
}

impl Context {
    /// Runs a module, and converts its namespace. For a top-level `await` it runs jobs and timers,
    /// as [`wait_for`](Self::wait_for) does. Later imports that resolve to `name` get this module.
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// let exports: upvale::Value = vm.eval_module("answer", "export let it = await 42")?;
    /// assert_eq!(vm.get::<i32>(&exports, "it")?, 42);
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn eval_module<T: DeserializeOwned>(&mut self, name: &str, source: &str) -> Result<T> {
        self.batch(|vm| vm.start_module(name, source).and_then(|started| vm.finish(started)))
    }

    /// As [`eval_module`](Self::eval_module), for a module that the [`Loader`](crate::Loader)
    /// finds. It runs only the first time.
    pub fn import<T: DeserializeOwned>(&mut self, specifier: &str) -> Result<T> {
        self.batch(|vm| {
            let started = vm.attempt(|rt| {
                rt.find_module(specifier, "", ModuleKind::JavaScript).and_then(|id| start(rt, id))
            })?;
            vm.finish(started)
        })
    }

    /// Runs a module, and leaves any waiting to the host.
    pub fn start_module(&mut self, name: &str, source: &str) -> Result<Started> {
        self.attempt(|rt| {
            let unit = rt.compile(
                Source::new(name, source).typescript_if(rt.settings.is_typescript),
                compile::js::module,
            )?;
            rt.add_module(unit).and_then(|id| start(rt, id))
        })
    }

    /// As [`start_module`](Self::start_module) if the source has a top-level `import` or `export`.
    /// Otherwise it runs as a script.
    pub fn start_program(&mut self, name: &str, source: &str) -> Result<Started> {
        self.start_shared(name, source.into())
    }

    /// As [`start_program`](Self::start_program), without a copy of the source.
    pub fn start_shared(&mut self, name: &str, source: Arc<str>) -> Result<Started> {
        self.attempt(|rt| {
            let unit = rt.compile(
                Source::shared(name, source).typescript_if(rt.settings.is_typescript),
                compile::js::script_or_module,
            )?;
            if unit.interface.is_some() {
                return rt.add_module(unit).and_then(|id| start(rt, id));
            }
            let value = rt.run_unit(unit, &[])?;
            Ok(Started { value: Value::new(rt, value), pending: None })
        })
    }

    fn finish<T: DeserializeOwned>(&mut self, started: Started) -> Result<T> {
        started.pending.map_or(Ok(()), |promise| self.wait_for(&promise))?;
        self.wait_for(&started.value)
    }
}
