//! Running modules.

use super::{Context, Error, Result, Script, Value};
use crate::bytecode::{CommonJsUse, Unit};
use crate::compile::{self, js::Reading};
use crate::runtime::{self, Asker, Event, Handle, Module, ModuleKind, PromiseState, Runtime};
use crate::syntax::Source;
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// A program that has run as far as it can without waiting.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Started {
    /// The namespace of an ES module, or else the value of the last statement.
    pub value: Value,
    /// A promise of the end, if it is at a top-level `await`. What the module throws from then on
    /// is the error of the call that runs its jobs.
    pub pending: Option<Value>,
}

fn start(rt: &mut Runtime, module: Module) -> runtime::Result<Started> {
    let promise = rt.run_module(module)?;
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
    let namespace = rt.namespace(module);
    Ok(Started { value: Value::new(rt, namespace), pending })
}

fn start_unit(rt: &mut Runtime, unit: Arc<Unit>) -> runtime::Result<Started> {
    let value = match unit.commonjs {
        CommonJsUse::Wrapped => rt.run_main_commonjs(unit)?.1,
        _ if unit.interface.is_none() => rt.run_unit(unit, &[])?,
        _ => {
            rt.notify(Event::Running(&unit));
            return rt.add_module(unit).and_then(|module| start(rt, module));
        }
    };
    Ok(Started { value: Value::new(rt, value), pending: None })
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
    /// An earlier one of that name is freed once nothing uses it.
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
                rt.find_module(specifier, "", ModuleKind::JavaScript).and_then(|it| start(rt, it))
            })?;
            vm.finish(started)
        })
    }

    /// Runs a CommonJS module, and converts its `module.exports`. It becomes `require.main`, and
    /// takes the place of any other module of this name.
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// assert_eq!(vm.eval_commonjs::<i32>("answer", "module.exports = 42")?, 42);
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn eval_commonjs<T: DeserializeOwned>(&mut self, name: &str, source: &str) -> Result<T> {
        self.converting(|rt| {
            let unit = rt.compile_as(Reading::CommonJs, Source::new(name, source))?;
            rt.run_main_commonjs(unit).map(|(exports, _)| exports)
        })
    }

    /// Converts what `require(specifier)` gives.
    pub fn require<T: DeserializeOwned>(&mut self, specifier: &str) -> Result<T> {
        self.converting(|rt| {
            let name = rt.resolve_name(Asker::Require, specifier, "")?;
            rt.require(specifier, &name, Handle::UNDEFINED)
        })
    }

    /// A `require` function whose specifiers are relative to the source with this name. A host can
    /// make it a global, for scripts.
    pub fn create_require(&mut self, name: &str) -> Result<Value> {
        self.attempt(|rt| rt.new_require(name, Handle::UNDEFINED).map(|it| Value::new(rt, it)))
    }

    /// Makes the next import or `require` of a module load and run it again, even if it threw.
    /// Whatever has imported it keeps the old one, which is freed once nothing uses it.
    ///
    /// `name` is the module's name, or else a specifier for the loader. Says if there was such a module.
    pub fn forget_module(&mut self, name: &str) -> Result<bool> {
        self.attempt(|rt| {
            let mut was_known = rt.forget_module(name)?;
            for asker in if was_known { &[][..] } else { &[Asker::Import, Asker::Require] } {
                let resolved = rt.resolve_name(*asker, name, "");
                if let Ok(resolved) = rt.catch(resolved)? {
                    was_known |= rt.forget_module(&resolved)?;
                }
            }
            Ok(was_known)
        })
    }

    /// Runs a module, and leaves any waiting to the host.
    pub fn start_module(&mut self, name: &str, source: &str) -> Result<Started> {
        self.start_as(|_| Reading::Module, Source::new(name, source))
    }

    /// As [`start_program`](Self::start_program), for a source that is CommonJS.
    pub fn start_commonjs(&mut self, name: &str, source: &str) -> Result<Started> {
        self.start_as(|_| Reading::CommonJs, Source::new(name, source))
    }

    /// Runs a source in the [format](crate::Loader::format) of its name. With none, it runs as a
    /// module if it has a top-level `import` or `export`, as CommonJS if it takes `require`,
    /// `module` or `exports` for granted, and otherwise as a script.
    pub fn start_program(&mut self, name: &str, source: &str) -> Result<Started> {
        self.start_shared(name, source.into())
    }

    /// As [`start_program`](Self::start_program), without a copy of the source.
    pub fn start_shared(&mut self, name: &str, source: Arc<str>) -> Result<Started> {
        self.start_as(|rt| rt.reading_of_program(name), Source::shared(name, source))
    }

    fn start_as(
        &mut self,
        choose: impl Fn(&Runtime) -> Reading,
        source: Source,
    ) -> Result<Started> {
        self.attempt(|rt| {
            let unit =
                rt.compile_as(choose(rt), source.typescript_if(rt.settings.is_typescript))?;
            start_unit(rt, unit)
        })
    }

    /// As [`execute`](Self::execute), and leaves any waiting to the host.
    pub fn start_script(&mut self, script: &Script) -> Result<Started> {
        self.attempt(|rt| start_unit(rt, script.0.clone()))
    }

    /// Makes the name of a compiled module mean it, in place of any other of that name. It runs when
    /// it is first imported, and no [`Loader`](crate::Loader) is asked to load it. With no loader, a
    /// relative specifier is a path from the name of the module that imports it.
    ///
    /// ```
    /// # use upvale::Vm;
    /// let library = Vm::new().compile("lib/half.ts", "export default (n: number) => n / 2")?;
    /// let mut vm = Vm::new();
    /// vm.provide_module(&library)?;
    /// vm.eval_module::<()>("main.js", "import half from './lib/half.ts'; globalThis.it = half(8)")?;
    /// assert_eq!(vm.global::<u8>("it")?, 4);
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn provide_module(&mut self, module: &Script) -> Result<()> {
        if !module.is_module() {
            let name = &module.0.source.name;
            return Err(Error::host(format_args!("{name} is a script: use `compile_module`")));
        }
        self.attempt(|rt| rt.provide_unit(module.0.clone()))
    }

    pub(super) fn converting<T: DeserializeOwned>(
        &mut self,
        work: impl FnOnce(&mut Runtime) -> runtime::Result<Handle>,
    ) -> Result<T> {
        self.batch(|vm| {
            let value = vm.attempt(|rt| work(rt).map(|value| Value::new(rt, value)))?;
            vm.convert(&value)
        })
    }

    pub(super) fn finish<T: DeserializeOwned>(&mut self, started: Started) -> Result<T> {
        started.pending.map_or(Ok(()), |promise| self.wait_for(&promise))?;
        self.wait_for(&started.value)
    }
}
