//! Rust errors as instances of script classes, and back again by their type.

use super::convert::write;
use super::entry::lift;
use super::function::define_global;
use super::{Context, Error, Result};
use crate::builtins::ERROR;
use crate::heap::{Anchor, in_image};
use crate::heap::{Attrs, Class, Core, Ctx, Intrinsic, Native, WeakTable, constructor};
use crate::runtime::{self, Call, Descriptor, Handle, Key, Runtime};
use serde::Serialize;
use std::any::{Any, TypeId};
use std::error::Error as StdError;
use std::marker::PhantomData;
use std::sync::Arc;

pub(super) type HostError = Arc<dyn StdError + Send + Sync>;
type Describe = Box<dyn Fn(&HostError, &mut Runtime) -> Result<Handle> + Send + Sync>;

/// Holds a weak table from script errors to the host's errors that they stand for.
static ORIGINS: Intrinsic = Intrinsic::record(1);

/// It closes over the class that it extends.
static CONSTRUCTOR: Native = constructor("", 1, construct);

/// A subclass of `Error` that stands for the Rust type `E`.
///
/// A host function that returns such an error, at once or from a future, throws an instance. If it
/// comes back out of the script, [`Error::downcast_ref`] gives the Rust value.
///
/// ```
/// # use upvale::{ErrorClass, Vm};
/// #[derive(Debug, thiserror::Error)]
/// #[error("no user {0}")]
/// struct NoUser(u32);
///
/// let mut vm = Vm::new();
/// vm.define_error(ErrorClass::<NoUser>::new("NotFoundError").field("id", |error| error.0))?;
/// vm.define("user", |id: u32| Err::<String, _>(NoUser(id)))?;
/// assert_eq!(vm.eval::<u32>("try { user(7) } catch (e) { e instanceof NotFoundError && e.id }")?, 7);
/// assert_eq!(vm.eval::<()>("user(8)").unwrap_err().downcast_ref::<NoUser>().unwrap().0, 8);
/// # Ok::<(), upvale::Error>(())
/// ```
#[must_use]
pub struct ErrorClass<E> {
    pub(super) name: String,
    parent: Option<String>,
    rules: Rules,
    error: PhantomData<fn(E)>,
}

/// How one class is chosen for an error, and filled from it.
struct Rules {
    type_id: TypeId,
    share: fn(Box<dyn Any>) -> Option<HostError>,
    applies: Box<dyn Fn(&HostError) -> bool + Send + Sync>,
    fields: Vec<(String, Describe)>,
}

/// A VM's classes, the newest last, each with its name and its constructor.
#[derive(Clone, Default)]
struct ErrorClasses(Vec<(Arc<str>, Anchor, Arc<Rules>)>);

in_image!(ErrorClasses: cloned);

impl<E: StdError + Send + Sync + 'static> ErrorClass<E> {
    /// A class whose instances have this `name`, and the error's text as their message.
    pub fn new(name: &str) -> Self {
        let rules = Rules {
            type_id: TypeId::of::<E>(),
            share: |error| Some(Arc::<E>::from(error.downcast::<E>().ok()?)),
            applies: Box::new(|error| error.is::<E>()),
            fields: Vec::new(),
        };
        ErrorClass { name: name.to_owned(), parent: None, rules, error: PhantomData }
    }

    /// Extends another error class of the host's, or a global one such as `RangeError`.
    pub fn extends(self, parent: &str) -> Self {
        ErrorClass { parent: Some(parent.to_owned()), ..self }
    }

    /// Stands only for some values of `E`, such as one variant. Of the classes that fit an error, the
    /// last to be defined is used.
    pub fn when(mut self, applies: impl Fn(&E) -> bool + Send + Sync + 'static) -> Self {
        self.rules.applies = Box::new(move |error| error.downcast_ref().is_some_and(&applies));
        self
    }

    /// Gives each instance that the host throws a property. So do the other classes that fit it.
    pub fn field<T: Serialize>(
        mut self,
        name: &str,
        value: impl Fn(&E) -> T + Send + Sync + 'static,
    ) -> Self {
        let describe =
            move |error: &HostError, rt: &mut Runtime| write(rt, &error.downcast_ref().map(&value));
        self.rules.fields.push((name.to_owned(), Box::new(describe)));
        self
    }
}

impl<E> ErrorClass<E> {
    /// Makes the class, and has the VM use it.
    pub(super) fn install(self, rt: &mut Runtime) -> runtime::Result<Handle> {
        let classes = &rt.data::<ErrorClasses>().0;
        let own = classes.iter().rfind(|class| Some(&*class.0) == self.parent.as_deref());
        let parent = match (own.map(|class| class.1), &self.parent) {
            (Some(anchor), _) => rt.anchored(anchor),
            (None, Some(name)) => rt.get(rt.global_object(), name.as_str())?,
            (None, None) => rt.intrinsic(&ERROR),
        };
        rt.require_constructor(parent)?;
        let inherited = rt.prototype_for(parent, Core::ErrorPrototype)?;
        let class = rt.new_function(&CONSTRUCTOR, &[parent]);
        let (prototype, name) =
            (rt.new_instance(Class::Plain, inherited, &[]), rt.string(&self.name));
        rt.try_set_prototype(class, parent)?;
        rt.define(class, Key::NAME, Descriptor::data(name, Attrs::CONFIGURABLE))?;
        rt.define(class, Key::PROTOTYPE, Descriptor::data(prototype, Attrs::NONE))?;
        rt.define(prototype, Key::CONSTRUCTOR, Descriptor::data(class, Attrs::HIDDEN))?;
        rt.define(prototype, Key::NAME, Descriptor::data(name, Attrs::HIDDEN))?;
        let anchor = rt.anchor("host class", class);
        rt.data::<ErrorClasses>().0.push((self.name.into(), anchor, Arc::new(self.rules)));
        Ok(class)
    }
}

fn construct(rt: &mut Runtime, call: Call) -> runtime::Result<Handle> {
    let new_target = if call.is_new() { call.new_target } else { call.callee };
    rt.construct(rt.captured(&call), call.args, new_target)
}

/// Any error of a host function. It is kept by its type if it is this crate's, or has a class.
#[cold]
pub(super) fn adopt<E: StdError + 'static>(rt: &mut Runtime, error: E) -> Error {
    if let Some(own) = (&error as &dyn Any).downcast_ref::<Error>() {
        return own.clone();
    }
    let mut classes = rt.data::<ErrorClasses>().0.iter();
    match classes.find(|class| class.2.type_id == TypeId::of::<E>()) {
        Some((.., rules)) => {
            Error::Typed((rules.share)(Box::new(error)).expect("it is of that type"))
        }
        None => Error::host(error),
    }
}

/// The script error that stands for `error`.
#[cold]
pub(super) fn instance_for(rt: &mut Runtime, error: HostError) -> Result<Handle> {
    let classes = rt.data::<ErrorClasses>().0.iter();
    let fitting: Vec<_> = classes.filter(|class| (class.2.applies)(&error)).cloned().collect();
    let instance = rt.new_error(Core::ErrorPrototype, &error);
    if let Some(&(_, class, _)) = fitting.last() {
        let class = rt.anchored(class);
        lift(rt, |rt| {
            rt.get(class, Key::PROTOTYPE).and_then(|it| rt.try_set_prototype(instance, it))
        })?;
    }
    for (name, describe) in fitting.iter().flat_map(|class| &class.2.fields) {
        let value = describe(&error, rt)?;
        lift(rt, |rt| rt.create_property(instance, name.as_str(), value))?;
    }
    let bytes = size_of_val(&*error);
    let origin = rt.new_opaque(Arc::new(error), bytes);
    rt.enter(|cx| origins(cx).insert(cx, cx.value(instance), cx.value(origin)));
    Ok(instance)
}

fn origins(cx: Ctx<'_>) -> WeakTable<'_> {
    cx.per_vm(&ORIGINS, || WeakTable::new(cx).into()).node()
}

/// The host's error that a thrown value stands for.
pub(super) fn origin_of(rt: &Runtime, thrown: Handle) -> Option<HostError> {
    let origin = rt.enter(|cx| origins(cx).get(cx.value(thrown)).map(|origin| cx.root(origin)))?;
    rt.with_opaque(origin, |error: &mut Arc<HostError>| HostError::clone(error))
}

impl Context {
    /// Makes an error class a global, and the one that host functions throw for its type.
    pub fn define_error<E>(&mut self, class: ErrorClass<E>) -> Result<()> {
        let name = class.name.clone();
        self.attempt(|rt| class.install(rt).and_then(|class| define_global(rt, &name, class)))
    }
}
