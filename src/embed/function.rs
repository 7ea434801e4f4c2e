//! Rust closures as script functions.

use super::body::Body;
use super::entry::lift;
use super::vm::Local;
use super::{Context, Function, HostFunction, Limit, Reply, Result, Value};
use crate::heap::{Attrs, Data, Freezing, Native, OpaqueData, Recipe};
use crate::heap::{constructor, function, recipe, uncopyable};
use crate::runtime::{self, Abort, Call, Descriptor, Handle, Key, Runtime};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

/// The first slot of each holds a [`Held`].
pub(super) static FUNCTION: Native = function("", 0, call_body);
pub(super) static CONSTRUCTOR: Native = constructor("", 0, call_body);

struct Held {
    body: Local<Body>,
    name: Arc<str>,
}

impl Data for Held {
    fn recipe(&self) -> Freezing<Recipe> {
        let name = self.name.clone();
        let Some(body) = self.body.share().to_shared() else {
            let why = "which captures something and is not `shared`";
            return uncopyable(format_args!("the host function `{name}`, {why}"));
        };
        recipe(move |_| Held { body: Local::new(body.to_body()), name: name.clone() })
    }
}

/// The slot of a host function that holds its closure.
const BODY: usize = 0;

fn call_body(rt: &mut Runtime, call: Call) -> runtime::Result<Handle> {
    let body = rt.enter(|cx| {
        let data = &cx.object(call.callee).internal(BODY).node::<OpaqueData>().data().data;
        data.borrow().downcast_ref().map(|held: &Held| held.body.share())
    });
    let body = body.expect("a host function holds its body");
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| body.run(rt, &call)));
    if rt.limits.is_poisoned {
        panic::resume_unwind(outcome.err().unwrap_or_else(|| Box::new("the VM is poisoned")));
    }
    match outcome {
        Ok(result) if rt.limits.stop.is_none() => result,
        Ok(_) => Err(Abort),
        // The frames are unwound as for any stop, and the panic goes on from the host's call.
        Err(panic) => {
            rt.host.panic.get_or_insert(panic);
            Err(rt.stop(Limit::Interrupt))
        }
    }
}

/// The name that a host function was given.
pub(super) fn name_of(rt: &Runtime, function: Handle) -> Arc<str> {
    let [held] = rt.internals(function);
    rt.with_opaque(held, |held: &mut Held| held.name.clone()).expect("it is a host function")
}

pub(super) fn body<F: HostFunction<S, Output: Reply<R>>, S, R>(function: F) -> Body {
    Body::new(function, |function, rt, call| function.invoke(rt, call)?.reply(rt))
}

pub(super) fn new_function(
    rt: &mut Runtime,
    kind: &'static Native,
    name: &str,
    body: Body,
) -> runtime::Result<Handle> {
    let bytes = body.bytes() + name.len();
    let held = Held { body: Local::new(body), name: name.into() };
    let function = rt.new_function(kind, &[rt.new_opaque(held, bytes)]);
    rt.define(function, Key::NAME, Descriptor::data(rt.string(name), Attrs::CONFIGURABLE))?;
    Ok(function)
}

pub(super) fn define_global(rt: &mut Runtime, name: &str, value: Handle) -> runtime::Result<()> {
    rt.define(rt.global_object(), name, Descriptor::data(value, Attrs::HIDDEN))
}

impl Context {
    /// Makes a Rust closure a global function. [`HostFunction`] lists the forms that it may take.
    ///
    /// If it panics, the script is stopped and the panic goes on from the host's own call. The VM
    /// stays usable.
    ///
    /// ```
    /// # use upvale::{Context, Function, Vm};
    /// let mut vm = Vm::new();
    /// vm.define("parse", |text: String| text.parse::<i32>())?;
    /// vm.define("twice", |vm: &mut Context, step: Function, start: i32| {
    ///     let once: i32 = vm.call(&step, (start,))?;
    ///     vm.call::<i32>(&step, (once,))
    /// })?;
    /// assert_eq!(vm.eval::<i32>("twice(n => n * 10, parse('4'))")?, 400);
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn define<F, S, R>(&mut self, name: &str, function: F) -> Result<()>
    where
        F: HostFunction<S, Output: Reply<R>>,
    {
        self.define_body(name, body(function))
    }

    /// Makes a Rust closure a function, without making it a global.
    pub fn function<F, S, R>(&mut self, name: &str, function: F) -> Result<Function>
    where
        F: HostFunction<S, Output: Reply<R>>,
    {
        self.function_of(name, body(function))
    }

    pub(super) fn function_of(&mut self, name: &str, body: Body) -> Result<Function> {
        self.enter(|rt| {
            let function = lift(rt, |rt| new_function(rt, &FUNCTION, name, body))?;
            Ok(Function(Value::new(rt, function)))
        })
    }

    pub(super) fn define_body(&mut self, name: &str, body: Body) -> Result<()> {
        self.attempt(|rt| {
            new_function(rt, &FUNCTION, name, body).and_then(|it| define_global(rt, name, it))
        })
    }
}
