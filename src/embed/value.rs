//! Handles that the host owns.

use super::{Error, Result, convert};
use crate::heap::Anchor;
use crate::runtime::{Dropped, Handle, Runtime};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::sync::Arc;

/// Any script value, kept alive until this and its clones are dropped.
///
/// It goes wherever serde data goes, as a field of a struct too, and keeps its identity. It can be
/// sent to another thread, and works only with the VM that made it.
///
/// ```
/// # use upvale::{Value, Vm};
/// let mut vm = Vm::new();
/// let settings: Value = vm.eval("({ retries: 3 })")?;
/// vm.collect()?;
/// assert_eq!(vm.get::<u32>(&settings, "retries")?, 3);
/// assert!(Vm::new().get::<u32>(&settings, "retries").is_err());
/// # Ok::<(), upvale::Error>(())
/// ```
#[derive(Clone)]
pub struct Value(Held);

#[derive(Clone)]
enum Held {
    /// A number, boolean, `null` or `undefined`, which means the same in every VM.
    Immediate(Handle),
    Anchored(Arc<Root>),
}

struct Root {
    anchor: Anchor,
    /// It also tells which VM this belongs to.
    dropped: Arc<Dropped>,
}

impl Drop for Root {
    fn drop(&mut self) {
        self.dropped.push(self.anchor);
    }
}

impl Value {
    /// `undefined`
    pub const UNDEFINED: Value = Value(Held::Immediate(Handle::UNDEFINED));
    /// `null`
    pub const NULL: Value = Value(Held::Immediate(Handle::NULL));

    /// Whether it is `undefined`.
    pub fn is_undefined(&self) -> bool {
        matches!(self.0, Held::Immediate(handle) if handle.is_undefined())
    }

    pub(crate) fn new(rt: &mut Runtime, handle: Handle) -> Self {
        Self::held_as(rt, "host handle", handle)
    }

    /// The inspector shows `reason` as its holder.
    pub(super) fn held_as(rt: &mut Runtime, reason: &'static str, handle: Handle) -> Self {
        if !handle.is_pointer() {
            return Value(Held::Immediate(handle));
        }
        rt.release_dropped();
        let dropped = rt.host.dropped.get_or_insert_default().clone();
        Value(Held::Anchored(Arc::new(Root { anchor: rt.anchor(reason, handle), dropped })))
    }

    #[inline]
    pub(crate) fn handle(&self, rt: &Runtime) -> Result<Handle> {
        match (&self.0, &rt.host.dropped) {
            (Held::Immediate(handle), _) => Ok(*handle),
            (Held::Anchored(root), Some(own)) if Arc::ptr_eq(&root.dropped, own) => {
                Ok(rt.anchored(root.anchor))
            }
            _ => Err(Error::WrongVm),
        }
    }
}

/// A [`Value`] that is known to be a function. See [`Context::call`](super::Context::call).
#[derive(Clone, Debug)]
pub struct Function(pub(super) Value);

impl From<Function> for Value {
    fn from(function: Function) -> Self {
        function.0
    }
}

impl AsRef<Value> for Function {
    fn as_ref(&self) -> &Value {
        &self.0
    }
}

impl AsRef<Value> for Value {
    fn as_ref(&self) -> &Value {
        self
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Value").finish_non_exhaustive()
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        convert::send(self.clone(), serializer)
    }
}

impl Serialize for Function {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        convert::receive(deserializer, "any value", |_, _| true)
    }
}

impl<'de> Deserialize<'de> for Function {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        convert::receive(deserializer, "a function", Runtime::is_callable).map(Function)
    }
}
