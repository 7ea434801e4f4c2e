//! Handles that the host owns.

use super::{Context, Error, Result, convert};
use crate::heap::{Anchor, HeldBy, WeakSlot, WeakSlotData};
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

/// A handle as an instance has listed it.
#[derive(Debug)]
pub(super) struct Listed {
    pub anchor: Anchor,
    /// How many there are of it, wherever they are.
    pub clones: usize,
    vm: *const Dropped,
}

impl Listed {
    pub fn belongs_to(&self, rt: &Runtime) -> bool {
        rt.host.dropped.as_ref().is_some_and(|own| Arc::as_ptr(own) == self.vm)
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

    pub(super) fn listed(&self) -> Option<Listed> {
        let Held::Anchored(root) = &self.0 else { return None };
        let vm = Arc::as_ptr(&root.dropped);
        Some(Listed { anchor: root.anchor, clones: Arc::strong_count(root), vm })
    }

    /// The inspector shows `reason` as its holder.
    pub(super) fn held_as(rt: &mut Runtime, reason: &'static str, handle: Handle) -> Self {
        if !handle.is_pointer() {
            return Value(Held::Immediate(handle));
        }
        rt.release_dropped();
        let dropped = rt.host.dropped.get_or_insert_default().clone();
        Value(Held::Anchored(Arc::new(Root {
            anchor: rt.anchor_for_host(reason, handle),
            dropped,
        })))
    }

    #[inline]
    pub(crate) fn handle(&self, rt: &Runtime) -> Result<Handle> {
        match (&self.0, &rt.host.dropped) {
            (Held::Immediate(handle), _) => Ok(*handle),
            (Held::Anchored(root), Some(own)) if Arc::ptr_eq(&root.dropped, own) => {
                rt.enter(|cx| {
                    let value = cx.anchors.borrow().get(root.anchor);
                    // A handle that an instance lists may be parked.
                    match value.as_node::<WeakSlotData>().map(WeakSlot::target) {
                        None => Ok(cx.root(value)),
                        Some(target) if target.is_undefined() => Err(Error::Collected),
                        Some(target) => Ok(cx.root(target)),
                    }
                })
            }
            _ => Err(Error::WrongVm),
        }
    }
}

impl Context {
    /// Names a handle and its clones. Heap reports and paths then show `name` as the holder of its
    /// value, in place of "host handle".
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// let session: upvale::Value = vm.eval("new (class Session {})()")?;
    /// vm.name_handle(&session, "open session")?;
    /// assert_eq!(vm.heap_snapshot()?.why("Session").unwrap().steps[0].edge, "(open session)");
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn name_handle(&mut self, handle: impl AsRef<Value>, name: &'static str) -> Result<()> {
        let Some(listed) = handle.as_ref().listed() else { return Ok(()) };
        if !listed.belongs_to(self.runtime()) {
            return Err(Error::WrongVm);
        }
        self.runtime()
            .enter(|cx| cx.anchors.borrow_mut().rename(listed.anchor, HeldBy::Host(name)));
        Ok(())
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
