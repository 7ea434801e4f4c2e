//! Rust types as script classes.

mod instance;
mod symbol;
mod traced;

pub use instance::Instance;
pub(super) use instance::lend;
pub use symbol::{MemberName, Symbol};
pub use traced::Tracer;

use super::asynchronous::async_body;
use super::body::Body;
use super::entry::lift;
use super::error_class::adopt;
use super::function::{CONSTRUCTOR, FUNCTION, body, define_global, new_function};
use super::signature::{Fallible, Plain};
use super::{Context, Error, HostFunction, Reply, Result};
use crate::heap::{Attrs, Core};
use crate::runtime::{self, Descriptor, Handle, Key, Runtime};
use futures_util::Stream;
use instance::{Defined, Traits, instantiate};
use symbol::Name;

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
    pub(super) name: String,
    constructor: Option<Body>,
    members: Vec<(Member, Name, Body)>,
    tag: Option<String>,
    traits: Traits<T>,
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
    fn made(self, rt: &mut Runtime) -> Result<T>;
}

impl<T> Made<T, Plain> for T {
    fn made(self, _: &mut Runtime) -> Result<T> {
        Ok(self)
    }
}

impl<T, E: std::error::Error + 'static> Made<T, Fallible> for Result<T, E> {
    fn made(self, rt: &mut Runtime) -> Result<T> {
        self.map_err(|error| adopt(rt, error))
    }
}

impl<T: Send + 'static> Class<T> {
    /// A class with no members, which only the host can make instances of.
    pub fn new(name: &str) -> Self {
        Class {
            name: name.to_owned(),
            constructor: None,
            members: Vec::new(),
            tag: None,
            traits: Traits::default(),
        }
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
            let data = make.invoke(rt, call)?.made(rt)?;
            let prototype =
                lift(rt, |rt| rt.prototype_for(call.new_target, Core::ObjectPrototype))?;
            Ok(instantiate(rt, prototype, data))
        }));
        self
    }

    /// Adds a method. It takes `&T` or `&mut T` first; one that calls back into the VM takes
    /// `&mut Context` and a [`This`](super::This) of an [`Instance`] instead.
    pub fn method<F: HostFunction<S, Output: Reply<R>>, S, R>(
        self,
        name: impl MemberName,
        method: F,
    ) -> Self {
        self.with(Member::Method, name, body(method))
    }

    /// Adds the getter of a property, in the form of a method.
    pub fn getter<F: HostFunction<S, Output: Reply<R>>, S, R>(
        self,
        name: impl MemberName,
        get: F,
    ) -> Self {
        self.with(Member::Getter, name, body(get))
    }

    /// Adds the setter of a property, in the form of a method with one argument.
    pub fn setter<F: HostFunction<S, Output: Reply<R>>, S, R>(
        self,
        name: impl MemberName,
        set: F,
    ) -> Self {
        self.with(Member::Setter, name, body(set))
    }

    /// Adds a function to the class itself.
    pub fn function<F: HostFunction<S, Output: Reply<R>>, S, R>(
        self,
        name: impl MemberName,
        function: F,
    ) -> Self {
        self.with(Member::Static, name, body(function))
    }

    /// Adds a method that returns a promise. Its future cannot borrow the data: clone what it needs,
    /// or take an [`AsyncContext`](super::AsyncContext) and a [`This`](super::This) of an [`Instance`].
    pub fn async_method<F, S, R>(self, name: impl MemberName, method: F) -> Self
    where
        F: HostFunction<S, Output: Future<Output: Reply<R> + Send> + Send + 'static>,
    {
        self.with(Member::Method, name, async_body(method))
    }

    /// Adds a function that returns a promise to the class itself.
    pub fn async_function<F, S, R>(self, name: impl MemberName, function: F) -> Self
    where
        F: HostFunction<S, Output: Future<Output: Reply<R> + Send> + Send + 'static>,
    {
        self.with(Member::Static, name, async_body(function))
    }

    /// Makes instances iterable. `items` has the form of a method, and returns what
    /// [`Context::iterator`] takes.
    pub fn iterator<F, S, R: 'static>(self, items: F) -> Self
    where
        F: HostFunction<S, Output: IntoIterator<Item: Reply<R>, IntoIter: Send + 'static>>,
    {
        let body = Body::new(items, |items, rt, call| {
            let items = items.invoke(rt, call)?;
            Context::of(rt).iterator(items)?.handle(rt)
        });
        self.with(Member::Method, Symbol::Iterator, body)
    }

    /// The same for `for await`, with what [`Context::async_iterator`] takes.
    pub fn async_iterator<F, S, R: 'static>(self, items: F) -> Self
    where
        F: HostFunction<S, Output: Stream<Item: Reply<R> + Send> + Send + 'static>,
    {
        let body = Body::new(items, |items, rt, call| {
            let items = items.invoke(rt, call)?;
            Context::of(rt).async_iterator(items)?.handle(rt)
        });
        self.with(Member::Method, Symbol::AsyncIterator, body)
    }

    /// Gives instances a `Symbol.toStringTag`, which `Object.prototype.toString` shows.
    pub fn to_string_tag(self, tag: &str) -> Self {
        Class { tag: Some(tag.to_owned()), ..self }
    }

    /// Lets an [`Image`](super::Image) hold instances. Each VM that is spawned gets a clone of the data.
    pub fn cloneable(mut self) -> Self
    where
        T: Clone,
    {
        self.traits.clone = Some(T::clone);
        self
    }

    /// Lists the handles in the data. They then keep their values alive only while the instance is,
    /// so a cycle through it is collected. A handle that has a clone elsewhere is still a root.
    ///
    /// ```
    /// # use upvale::{Class, Function, Vm};
    /// struct Emitter(Vec<Function>);
    ///
    /// let mut vm = Vm::new();
    /// vm.define_class(
    ///     Class::<Emitter>::new("Emitter")
    ///         .constructor(|| Emitter(Vec::new()))
    ///         .method("on", |emitter: &mut Emitter, listener: Function| emitter.0.push(listener))
    ///         .trace(|emitter, tracer| tracer.handles(&emitter.0)),
    /// )?;
    /// vm.eval::<()>("var weak; { const it = new Emitter(); it.on(() => it); weak = new WeakRef(it) }")?;
    /// vm.run_jobs()?;
    /// vm.collect()?;
    /// assert!(vm.eval::<bool>("weak.deref() === undefined")?);
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn trace(mut self, list: fn(&T, &mut Tracer)) -> Self {
        self.traits.trace = Some(list);
        self
    }

    fn with(mut self, member: Member, name: impl MemberName, body: Body) -> Self {
        self.members.push((member, name.name(), body));
        self
    }

    /// Makes the class, and has the VM use it for `T`.
    pub(super) fn install(self, rt: &mut Runtime) -> runtime::Result<Handle> {
        let refuse = || body(|| Err::<(), _>(Error::conversion("Illegal constructor")));
        let class =
            new_function(rt, &CONSTRUCTOR, &self.name, self.constructor.unwrap_or_else(refuse))?;
        let prototype = rt.new_object();
        rt.define(class, Key::PROTOTYPE, Descriptor::data(prototype, Attrs::NONE))?;
        rt.define(prototype, Key::CONSTRUCTOR, Descriptor::data(class, Attrs::HIDDEN))?;
        if let Some(tag) = self.tag {
            let tag = Descriptor::data(rt.string(&tag), Attrs::CONFIGURABLE);
            rt.define(prototype, Key::TO_STRING_TAG, tag)?;
        }
        for (member, name, body) in self.members {
            let (key, name) = name.key(rt);
            let function = new_function(rt, &FUNCTION, &name, body)?;
            let accessor = Descriptor::generic(Attrs::CONFIGURABLE);
            let descriptor = match member {
                Member::Method | Member::Static => Descriptor::data(function, Attrs::HIDDEN),
                Member::Getter => Descriptor { get: Some(function), ..accessor },
                Member::Setter => Descriptor { set: Some(function), ..accessor },
            };
            rt.define(if member == Member::Static { class } else { prototype }, key, descriptor)?;
        }
        let prototype = Some(rt.anchor("host class", prototype));
        let earlier = std::mem::replace(rt.data(), Defined { prototype, traits: self.traits });
        earlier.prototype.inspect(|&anchor| _ = rt.release(anchor));
        Ok(class)
    }
}

impl Context {
    /// Makes a class a global, and the one that [`instance`](Self::instance) uses for `T`.
    pub fn define_class<T: Send + 'static>(&mut self, class: Class<T>) -> Result<()> {
        let name = class.name.clone();
        self.attempt(|rt| class.install(rt).and_then(|class| define_global(rt, &name, class)))
    }
}
