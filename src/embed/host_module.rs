//! Modules that are written in Rust.

use super::asynchronous::async_body;
use super::body::Body;
use super::convert::write;
use super::entry::lift;
use super::function::{FUNCTION, body, new_function};
use super::{Class, Context, ErrorClass, HostFunction, Reply, Result};
use crate::runtime::{Handle, Runtime};
use serde::Serialize;

type Export = Box<dyn FnOnce(&mut Runtime) -> Result<Handle>>;

/// The description of a module whose exports the host provides.
///
/// Scripts `import` or `require` it by its exact name, with or without a [`Loader`](crate::Loader).
/// Unless one export is named `default`, the default export is an object with all of them.
///
/// ```
/// # use upvale::{HostModule, Vm};
/// let mut vm = Vm::new();
/// vm.define_module(
///     HostModule::new("host:text").value("version", 2).function("shout", |text: String| text.to_uppercase()),
/// )?;
/// vm.eval_module::<()>("main", "import { shout } from 'host:text'; globalThis.said = shout('hi')")?;
/// assert_eq!(vm.global::<String>("said")?, "HI");
/// # Ok::<(), upvale::Error>(())
/// ```
#[must_use]
pub struct HostModule {
    name: String,
    exports: Vec<(String, Export)>,
}

impl HostModule {
    /// A module with no exports.
    pub fn new(name: &str) -> Self {
        HostModule { name: name.to_owned(), exports: Vec::new() }
    }

    /// Exports a copy of some data, or a handle.
    pub fn value(self, name: &str, value: impl Serialize + 'static) -> Self {
        self.with(name, move |rt| write(rt, &value))
    }

    /// Exports a function, as [`Context::define`] makes one.
    pub fn function<F: HostFunction<S, Output: Reply<R>>, S, R>(
        self,
        name: &str,
        function: F,
    ) -> Self {
        self.with_body(name, body(function))
    }

    /// Exports a function, as [`Context::define_async`] makes one.
    pub fn async_function<F, S, R>(self, name: &str, function: F) -> Self
    where
        F: HostFunction<S, Output: Future<Output: Reply<R> + Send> + Send + 'static>,
    {
        self.with_body(name, async_body(function))
    }

    /// Exports a class under its own name. [`Context::instance`] then uses it for `T`.
    pub fn class<T: Send + 'static>(self, class: Class<T>) -> Self {
        self.with(&class.name.clone(), |rt| lift(rt, |rt| class.install(rt)))
    }

    /// Exports an error class under its own name. Host functions then throw it for `E`.
    pub fn error<E: 'static>(self, class: ErrorClass<E>) -> Self {
        self.with(&class.name.clone(), |rt| lift(rt, |rt| class.install(rt)))
    }

    fn with_body(self, name: &str, body: Body) -> Self {
        let owned = name.to_owned();
        self.with(name, move |rt| lift(rt, |rt| new_function(rt, &FUNCTION, &owned, body)))
    }

    fn with(
        mut self,
        name: &str,
        make: impl FnOnce(&mut Runtime) -> Result<Handle> + 'static,
    ) -> Self {
        self.exports.push((name.to_owned(), Box::new(make)));
        self
    }
}

impl Context {
    /// Lets scripts import a module that the host provides, in place of any other of its name.
    pub fn define_module(&mut self, module: HostModule) -> Result<()> {
        self.enter(|rt| {
            let (names, makers): (Vec<_>, Vec<_>) = module.exports.into_iter().unzip();
            let values = makers.into_iter().map(|make| make(rt)).collect::<Result<Vec<_>>>()?;
            let mut exports: Vec<_> = names.iter().map(String::as_str).zip(values).collect();
            lift(rt, |rt| {
                if names.iter().all(|name| name != "default") {
                    let all = rt.new_object();
                    exports
                        .iter()
                        .try_for_each(|&(name, value)| rt.create_property(all, name, value))?;
                    exports.push(("default", all));
                }
                rt.provide_exports(&module.name, &exports)
            })
        })
    }
}
