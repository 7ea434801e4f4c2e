//! Rust types as script classes.

use super::body::Body;
use super::entry::lift;
use super::function::{CONSTRUCTOR, FUNCTION, body, new_function};
use super::signature::{Fallible, Plain};
use super::{Context, Error, HostFunction, Reply, Result, Value, convert};
use crate::heap::{self, Anchor, Attrs, Opaque, OpaqueData};
use crate::runtime::{self, Descriptor, Handle, Key, Runtime};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::any::{Any, type_name};
use std::fmt;
use std::marker::PhantomData;

const DATA: usize = 0;
const FIELDS: usize = 1;

/// The description of a class whose instances each own a `T`, dropped when they are collected.
///
/// ```
/// # use upvale::{Class, Vm};
/// struct Counter(i32);
///
/// let mut vm = Vm::new();
/// vm.define_class(
///     Class::<Counter>::new("Counter")
///         .constructor(|start: i32| Counter(start))
///         .method("add", |counter: &mut Counter, step: i32| counter.0 += step)
///         .getter("value", |counter: &Counter| counter.0),
/// )?;
/// assert_eq!(vm.eval::<i32>("const c = new Counter(1); c.add(2); c.value")?, 3);
/// # Ok::<(), upvale::Error>(())
/// ```
#[must_use]
pub struct Class<T> {
    name: String,
    constructor: Option<Body>,
    members: Vec<(Member, String, Body)>,
    data: PhantomData<fn() -> T>,
}

#[derive(Clone, Copy, PartialEq)]
enum Member {
    Method,
    Getter,
    Setter,
    Static,
}

/// What a constructor returns: its data, or a `Result` of it.
pub trait Made<T, Shape> {
    fn made(self) -> Result<T>;
}

impl<T> Made<T, Plain> for T {
    fn made(self) -> Result<T> {
        Ok(self)
    }
}

impl<T, E: std::error::Error + 'static> Made<T, Fallible> for Result<T, E> {
    fn made(self) -> Result<T> {
        self.map_err(Error::adopt)
    }
}

/// The prototype of the class that a VM has for `T`.
struct Prototype<T>(Option<Anchor>, PhantomData<fn() -> T>);

impl<T> Default for Prototype<T> {
    fn default() -> Self {
        Prototype(None, PhantomData)
    }
}

impl<T: Send + 'static> Class<T> {
    /// A class with no members, which only the host can make instances of.
    pub fn new(name: &str) -> Self {
        Class { name: name.to_owned(), constructor: None, members: Vec::new(), data: PhantomData }
    }

    /// Lets scripts use `new`. The function returns a `T`, or a `Result` of one.
    pub fn constructor<F, S, R>(mut self, make: F) -> Self
    where
        F: HostFunction<S, Output: Made<T, R>>,
    {
        self.constructor = Some(Body::new(make, |make, rt, call| {
            if !call.is_new() {
                return Err(Error::conversion("a class cannot be called without 'new'"));
            }
            let data = make.invoke(rt, call)?.made()?;
            let prototype =
                lift(rt, |rt| rt.prototype_for(call.new_target, heap::Core::ObjectPrototype))?;
            Ok(instantiate(rt, prototype, data))
        }));
        self
    }

    /// Adds a method. It takes `&T` or `&mut T` first; one that calls back into the VM takes
    /// `&mut Context` and a [`This`](super::This) of an [`Instance`] instead.
    pub fn method<F: HostFunction<S, Output: Reply<R>>, S, R>(self, name: &str, method: F) -> Self {
        self.with(Member::Method, name, body(method))
    }

    /// Adds the getter of a property, in the form of a method.
    pub fn getter<F: HostFunction<S, Output: Reply<R>>, S, R>(self, name: &str, get: F) -> Self {
        self.with(Member::Getter, name, body(get))
    }

    /// Adds the setter of a property, in the form of a method with one argument.
    pub fn setter<F: HostFunction<S, Output: Reply<R>>, S, R>(self, name: &str, set: F) -> Self {
        self.with(Member::Setter, name, body(set))
    }

    /// Adds a function to the class itself.
    pub fn function<F: HostFunction<S, Output: Reply<R>>, S, R>(
        self,
        name: &str,
        function: F,
    ) -> Self {
        self.with(Member::Static, name, body(function))
    }

    fn with(mut self, member: Member, name: &str, body: Body) -> Self {
        self.members.push((member, name.to_owned(), body));
        self
    }

    fn install(self, rt: &mut Runtime) -> runtime::Result<()> {
        let refuse = body(|| Err::<(), _>(Error::conversion("Illegal constructor")));
        let class = new_function(rt, &CONSTRUCTOR, &self.name, self.constructor.unwrap_or(refuse))?;
        let prototype = rt.new_object();
        rt.define(class, Key::PROTOTYPE, Descriptor::data(prototype, Attrs::NONE))?;
        rt.define(prototype, Key::CONSTRUCTOR, Descriptor::data(class, Attrs::HIDDEN))?;
        for (member, name, body) in self.members {
            let function = new_function(rt, &FUNCTION, &name, body)?;
            let accessor = Descriptor::generic(Attrs::CONFIGURABLE);
            let descriptor = match member {
                Member::Method | Member::Static => Descriptor::data(function, Attrs::HIDDEN),
                Member::Getter => Descriptor { get: Some(function), ..accessor },
                Member::Setter => Descriptor { set: Some(function), ..accessor },
            };
            let owner = if member == Member::Static { class } else { prototype };
            rt.define(owner, name.as_str(), descriptor)?;
        }
        let anchor = rt.anchor("host class", prototype);
        if let Some(earlier) = rt.data::<Prototype<T>>().0.replace(anchor) {
            rt.release(earlier);
        }
        rt.define(rt.global_object(), self.name.as_str(), Descriptor::data(class, Attrs::HIDDEN))
    }
}

fn instantiate<T: Any + Send>(rt: &Runtime, prototype: Handle, data: T) -> Handle {
    rt.new_instance(heap::Class::Host, prototype, &[rt.new_opaque(data, 0), Handle::UNDEFINED])
}

/// Lends out the data of an instance.
pub(super) fn lend<T: Any, R>(
    rt: &Runtime,
    object: Handle,
    borrower: impl FnOnce(&mut T) -> R,
) -> Result<R> {
    let data = rt.is_instance(object, heap::Class::Host).then(|| rt.internal(object, DATA));
    data.and_then(|data| rt.with_opaque(data, borrower)).ok_or_else(|| {
        Error::conversion(format_args!("{} holds no {}", rt.describe(object), type_name::<T>()))
    })
}

impl Context {
    /// Makes a class a global, and the one that [`instance`](Self::instance) uses for `T`.
    pub fn define_class<T: Send + 'static>(&mut self, class: Class<T>) -> Result<()> {
        self.attempt(|rt| class.install(rt))
    }

    /// Moves `data` into a new object: of the class defined for `T`, or else with no members.
    pub fn instance<T: Send + 'static>(&mut self, data: T) -> Result<Instance<T>> {
        self.enter(|rt| {
            let prototype = rt.data::<Prototype<T>>().0.map_or(Handle::NULL, |at| rt.anchored(at));
            Ok(Instance(Value::new(rt, instantiate(rt, prototype, data)), PhantomData))
        })
    }
}

/// A [`Value`] that is known to own a `T`.
///
/// A [`Value`] inside the `T` keeps its target alive, and so a cycle through one is never freed.
/// The instance's *fields* are traced with it instead. Scripts cannot see them.
///
/// ```
/// # use upvale::{Class, Context, Function, Instance, This, Vm};
/// struct Button;
///
/// let mut vm = Vm::new();
/// vm.define_class(Class::<Button>::new("Button").constructor(|| Button).method(
///     "onClick",
///     |vm: &mut Context, This(button): This<Instance<Button>>, handler: Function| {
///         button.set_field(vm, "handler", handler)
///     },
/// ))?;
/// let button: Instance<Button> = vm.eval("const b = new Button(); b.onClick(() => 'hi'); b")?;
/// let handler: Function = button.field(&mut vm, "handler")?;
/// assert_eq!(vm.call::<String>(&handler, ())?, "hi");
/// # Ok::<(), upvale::Error>(())
/// ```
pub struct Instance<T>(Value, PhantomData<fn() -> T>);

impl<T: Send + 'static> Instance<T> {
    /// Lends out the data.
    pub fn with<R>(&self, vm: &mut Context, borrower: impl FnOnce(&mut T) -> R) -> Result<R> {
        vm.enter(|rt| lend(rt, self.0.handle(rt)?, borrower))
    }

    /// Reads a traced field. One that was never set is `undefined`.
    pub fn field<F: DeserializeOwned>(&self, vm: &mut Context, name: &str) -> Result<F> {
        vm.apply(&self.0, (), |rt, object, _| rt.get(fields(rt, object), name))
    }

    /// Sets a traced field.
    pub fn set_field(&self, vm: &mut Context, name: &str, value: impl Serialize) -> Result<()> {
        vm.apply(&self.0, (value,), |rt, object, args| {
            rt.set(fields(rt, object), name, args[0]).map(|()| Handle::UNDEFINED)
        })
    }

    /// Counts `bytes` that the data owns against the VM's limit, in place of any earlier count, until
    /// the instance is collected. Call it before allocating: it stops the script if they do not fit.
    pub fn charge(&self, vm: &mut Context, bytes: usize) -> Result<()> {
        vm.apply(&self.0, (), |rt, object, _| {
            let (data, bytes) = (rt.internal(object, DATA), bytes.saturating_add(size_of::<T>()));
            let before = rt.enter(|cx| cx.value(data).node::<OpaqueData>().charge.bytes());
            rt.reserve(bytes.saturating_sub(before))?;
            rt.enter(|cx| Opaque::data(cx.value(data).node()).charge.set(&cx.meter, bytes));
            Ok(Handle::UNDEFINED)
        })
    }
}

fn fields(rt: &Runtime, object: Handle) -> Handle {
    if rt.internal(object, FIELDS).is_undefined() {
        rt.set_internal(object, FIELDS, rt.new_instance(heap::Class::Plain, Handle::NULL, &[]));
    }
    rt.internal(object, FIELDS)
}

impl<T> Clone for Instance<T> {
    fn clone(&self) -> Self {
        Instance(self.0.clone(), PhantomData)
    }
}

impl<T> AsRef<Value> for Instance<T> {
    fn as_ref(&self) -> &Value {
        &self.0
    }
}

impl<T> fmt::Debug for Instance<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Instance<{}>", type_name::<T>())
    }
}

impl<T> Serialize for Instance<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, T: 'static> Deserialize<'de> for Instance<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let holds = |rt: &Runtime, object| lend(rt, object, |_: &mut T| ()).is_ok();
        convert::receive(deserializer, type_name::<T>(), holds)
            .map(|held| Instance(held, PhantomData))
    }
}
