//! Globals, properties and calls, from the host's side.

use super::convert::{read, write};
use super::entry::lift;
use super::signature::List;
use super::{Arguments, Context, Function, Result, Value};
use crate::builtins::{Style, inspect};
use crate::runtime::{self, Handle, Runtime};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Where a global lives: among the top-level `let`, `const` and `class`, or on the global object.
fn holder(rt: &Runtime, name: &str) -> Handle {
    let lexical = rt.enter(|cx| {
        let lexicals = cx.global_lexicals();
        let value = lexicals.own_property(cx, cx.key(name))?.value;
        (!value.is_hole()).then(|| cx.root(lexicals))
    });
    lexical.unwrap_or_else(|| rt.global_object())
}

impl Context {
    /// Reads a global, or a top-level `let`, `const` or `class`. A missing one is `undefined`.
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// vm.set_global("sizes", [3, 1, 2])?;
    /// vm.eval::<()>("const count = sizes.length")?;
    /// assert_eq!(vm.global::<u32>("count")?, 3);
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn global<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        self.produce(|rt| rt.get(holder(rt, name), name)).map_err(|error| error.within(name))
    }

    /// Makes or changes a global.
    pub fn set_global(&mut self, name: &str, value: impl Serialize) -> Result<()> {
        self.enter(|rt| {
            let value = write(rt, &value)?;
            lift(rt, |rt| rt.set(holder(rt, name), name, value))
        })
    }

    /// `object[key]`
    pub fn get<T: DeserializeOwned>(&mut self, object: impl AsRef<Value>, key: &str) -> Result<T> {
        let object = object.as_ref();
        self.apply(object, (), |rt, object, _| rt.get(object, key))
            .map_err(|error| error.within(key))
    }

    /// `object[key] = value`
    pub fn set(
        &mut self,
        object: impl AsRef<Value>,
        key: &str,
        value: impl Serialize,
    ) -> Result<()> {
        self.apply(object.as_ref(), (value,), |rt, object, args| {
            rt.set(object, key, args[0]).map(|()| Handle::UNDEFINED)
        })
    }

    /// `function(...args)`
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// let next: upvale::Function = vm.eval("let count = 0; step => count += step")?;
    /// assert_eq!(vm.call::<i32>(&next, (2,))?, 2);
    /// assert_eq!(vm.call::<i32>(&next, (3,))?, 5);
    /// # Ok::<(), upvale::Error>(())
    /// ```
    #[inline(always)]
    pub fn call<T: DeserializeOwned>(
        &mut self,
        function: &Function,
        args: impl Arguments,
    ) -> Result<T> {
        self.apply(
            &function.0,
            args,
            #[inline(always)]
            |rt, function, args| rt.call_closure_inline(function, Handle::UNDEFINED, args),
        )
    }

    /// `object[name](...args)`
    pub fn call_method<T: DeserializeOwned>(
        &mut self,
        object: impl AsRef<Value>,
        name: &str,
        args: impl Arguments,
    ) -> Result<T> {
        self.apply(object.as_ref(), args, |rt, object, args| rt.invoke(object, name, args))
    }

    /// `new class(...args)`
    pub fn construct<T: DeserializeOwned>(
        &mut self,
        class: &Function,
        args: impl Arguments,
    ) -> Result<T> {
        self.apply(&class.0, args, |rt, class, args| rt.construct(class, args, class))
    }

    /// Copies Rust data into the VM, once, for use in many calls.
    pub fn value(&mut self, data: impl Serialize) -> Result<Value> {
        self.apply(&Value::UNDEFINED, (data,), |_, _, args| Ok(args[0]))
    }

    /// Copies a value out of the VM.
    pub fn convert<T: DeserializeOwned>(&mut self, value: impl AsRef<Value>) -> Result<T> {
        self.apply(value.as_ref(), (), |_, value, _| Ok(value))
    }

    /// A value as Node's `util.inspect` shows it.
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// let value: upvale::Value = vm.eval("({ name: 'a', sizes: [1, , 3] })")?;
    /// assert_eq!(vm.inspect(&value)?, "{ name: 'a', sizes: [ 1, <1 empty item>, 3 ] }");
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn inspect(&mut self, value: impl AsRef<Value>) -> Result<String> {
        self.enter(|rt| {
            let value = value.as_ref().handle(rt)?;
            lift(rt, |rt| inspect(rt, value, Style::default()))
        })
    }

    #[inline(always)]
    pub(super) fn apply<T: DeserializeOwned>(
        &mut self,
        subject: &Value,
        args: impl Arguments,
        work: impl FnOnce(&mut Runtime, Handle, &[Handle]) -> runtime::Result<Handle>,
    ) -> Result<T> {
        self.enter(|rt| {
            let (subject, mut list) = (subject.handle(rt)?, List::new());
            args.write(rt, &mut list)?;
            let result = lift(rt, |rt| work(rt, subject, &list))?;
            read(rt, result)
        })
    }

    /// One call from the host, whose value is converted.
    pub(super) fn produce<T: DeserializeOwned>(
        &mut self,
        work: impl FnOnce(&mut Runtime) -> runtime::Result<Handle>,
    ) -> Result<T> {
        self.apply(&Value::UNDEFINED, (), |rt, _, _| work(rt))
    }
}
