//! Objects that own Rust data.

use super::traced::{self, Tracer};
use crate::embed::{Context, Error, Result, Value, convert};
use crate::heap::{self, Anchor, Data, Freezing, Opaque, OpaqueData, Recipe, recipe, uncopyable};
use crate::runtime::{Handle, Runtime};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::any::{Any, type_name};
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

const DATA: usize = 0;
const FIELDS: usize = 1;
/// What the handles in its data refer to, while it keeps that alive in their place.
pub(super) const LISTED: usize = 2;

/// What a class has said of its data.
pub(super) struct Traits<T> {
    pub clone: Option<fn(&T) -> T>,
    pub trace: Option<fn(&T, &mut Tracer)>,
}

impl<T> Clone for Traits<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Traits<T> {}

impl<T> Default for Traits<T> {
    fn default() -> Self {
        Traits { clone: None, trace: None }
    }
}

/// The class that a VM has for `T`.
pub(super) struct Defined<T> {
    pub prototype: Option<Anchor>,
    pub traits: Traits<T>,
}

impl<T> Default for Defined<T> {
    fn default() -> Self {
        Defined { prototype: None, traits: Traits::default() }
    }
}

impl<T: 'static> Data for Defined<T> {
    fn recipe(&self) -> Freezing<Recipe> {
        let Defined { prototype, traits } = *self;
        recipe(move |_| Defined { prototype, traits })
    }
}

struct Owned<T> {
    data: T,
    traits: Traits<T>,
}

impl<T: Send + 'static> Data for Owned<T> {
    fn recipe(&self) -> Freezing<Recipe> {
        let (traits, name) = (self.traits, type_name::<T>());
        let Some(clone) = traits.clone else {
            return uncopyable(format_args!(
                "an instance of `{name}`, whose class is not `cloneable`"
            ));
        };
        if traits.trace.is_some_and(|trace| !Tracer::list(&self.data, trace).is_empty()) {
            return uncopyable(format_args!("an instance of `{name}` with handles in its data"));
        }
        let original = Mutex::new(clone(&self.data));
        recipe(move |_| Owned {
            data: clone(&original.lock().unwrap_or_else(PoisonError::into_inner)),
            traits,
        })
    }
}

pub(super) fn instantiate<T: Any + Send>(rt: &mut Runtime, prototype: Handle, data: T) -> Handle {
    let traits = rt.data::<Defined<T>>().traits;
    let slots = [rt.new_opaque(Owned { data, traits }, 0), Handle::UNDEFINED, Handle::UNDEFINED];
    let instance = rt.new_instance(heap::Class::Host, prototype, &slots);
    if traits.trace.is_some() {
        traced::enrol(rt, instance, |rt, instance| {
            let list =
                |it: &mut Owned<T>| it.traits.trace.map(|trace| Tracer::list(&it.data, trace));
            rt.with_opaque(rt.internal(instance, DATA), list).flatten().unwrap_or_default()
        });
    }
    instance
}

/// Lends out the data of an instance.
pub(in crate::embed) fn lend<T: Any, R>(
    rt: &Runtime,
    object: Handle,
    borrower: impl FnOnce(&mut T) -> R,
) -> Result<R> {
    let data = rt.is_instance(object, heap::Class::Host).then(|| {
        // The borrower may take a handle out.
        traced::restore(rt, object);
        rt.internal(object, DATA)
    });
    let lent =
        data.and_then(|data| rt.with_opaque(data, |it: &mut Owned<T>| borrower(&mut it.data)));
    lent.ok_or_else(|| {
        Error::conversion(format_args!("{} holds no {}", rt.describe(object), type_name::<T>()))
    })
}

impl Context {
    /// Moves `data` into a new object: of the class defined for `T`, or else with no members.
    pub fn instance<T: Send + 'static>(&mut self, data: T) -> Result<Instance<T>> {
        self.enter(|rt| {
            let prototype = rt.data::<Defined<T>>().prototype;
            let prototype = prototype.map_or(Handle::NULL, |at| rt.anchored(at));
            let instance = instantiate(rt, prototype, data);
            Ok(Instance(Value::new(rt, instance), PhantomData))
        })
    }
}

/// A [`Value`] that is known to own a `T`.
///
/// A [`Value`] inside the `T` is a root, unless its class [lists](super::Class::trace) it. The
/// instance's *fields* are always traced with it, and go into an image. Scripts cannot see them.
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
            let (data, bytes) =
                (rt.internal(object, DATA), bytes.saturating_add(size_of::<Owned<T>>()));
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
