//! Classes that a folder of builtins defines for itself, as a Rust type.
//!
//! ```text
//! Class::Payload | the Rust data | one traced value for each of its FIELDS | properties
//! ```

use super::*;
use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

/// The Rust data of one class of object. The type is the brand that methods check their receiver for.
///
/// It holds no heap value: those go in the object's fields. It is shared until it is written to, so
/// a copy of the heap need not copy it.
pub trait Payload: Any + Send + Sync {
    /// The name of the class, whatever an object's prototype is.
    const NAME: &'static str;
    /// The names of the values that each object holds. [`Field::of`] makes a key for one.
    const FIELDS: &'static [&'static str] = &[];

    /// What it has allocated, besides itself. It is asked again after each change.
    fn owned_bytes(&self) -> usize {
        0
    }

    fn shown(&self) -> Shown<'_> {
        Shown::Getters("")
    }
}

/// What the console shows of an object, before its own properties.
pub enum Shown<'a> {
    /// The values of these getters, whose names are set apart by spaces.
    Getters(&'a str),
    /// Names and values, in the manner of a map.
    #[cfg(feature = "web")]
    Pairs(&'a [(Box<str>, Box<str>)]),
    /// The value that it stands for.
    #[cfg(feature = "intl")]
    Text(String),
}

/// A [`Payload`] of any type.
pub trait AnyPayload: Any + Send + Sync {
    fn name(&self) -> &'static str;
    fn field_names(&self) -> &'static [&'static str];
    fn bytes(&self) -> usize;
    fn show(&self) -> Shown<'_>;
}

impl<T: Payload> AnyPayload for T {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn field_names(&self) -> &'static [&'static str] {
        T::FIELDS
    }

    fn bytes(&self) -> usize {
        const REFERENCE_COUNTS: usize = 2 * size_of::<usize>();
        REFERENCE_COUNTS + size_of::<T>() + self.owned_bytes()
    }

    fn show(&self) -> Shown<'_> {
        self.shown()
    }
}

/// The node in the first slot of a [`Class::Payload`] object.
pub struct PayloadData {
    data: RefCell<Arc<dyn AnyPayload>>,
    charge: Charge,
}

impl PayloadData {
    pub fn new(cx: Ctx<'_>, data: Arc<dyn AnyPayload>) -> Self {
        PayloadData { charge: Charge::new(&cx.meter, data.bytes()), data: RefCell::new(data) }
    }

    pub fn shared(&self) -> Arc<dyn AnyPayload> {
        self.data.borrow().clone()
    }
}

impl Contents<'_> for PayloadData {
    const HAS_EDGES: bool = false;

    fn buffer_bytes(&self) -> usize {
        self.charge.bytes()
    }
}

impl<'gc> Object<'gc> {
    /// An object of the class `T`. The fields after the first `fields` start as `undefined`.
    pub fn with_payload<T: Payload>(
        cx: Ctx<'gc>,
        prototype: Value<'gc>,
        data: T,
        fields: &[Value<'gc>],
    ) -> Self {
        let mut slots = [Value::UNDEFINED; MAX_WORDS];
        let slots = &mut slots[..=T::FIELDS.len()];
        slots[0] = Ref::allocate(cx, PayloadData::new(cx, Arc::new(data))).into();
        slots[1..=fields.len()].copy_from_slice(fields);
        Object::new(cx, Class::Payload, prototype, slots)
    }

    #[inline]
    fn payload_node(self) -> Option<&'gc PayloadData> {
        (self.class() == Class::Payload).then(|| self.field(Field::PAYLOAD).data())
    }

    pub fn any_payload(self) -> Option<Arc<dyn AnyPayload>> {
        self.payload_node().map(PayloadData::shared)
    }

    /// Its data, if it is of the class `T`.
    #[inline]
    pub fn payload<T: Payload>(self) -> Option<Arc<T>> {
        let data: Arc<dyn Any + Send + Sync> = self.any_payload()?;
        data.downcast().ok()
    }

    /// Changes its data, if it is of the class `T`, and counts its bytes again.
    pub fn update_payload<T: Payload + Clone, R>(
        self,
        cx: Ctx<'gc>,
        change: impl FnOnce(&mut T) -> R,
    ) -> Option<R> {
        let node = self.payload_node()?;
        let mut data = node.data.borrow_mut();
        if Arc::get_mut(&mut data).is_none() {
            *data = Arc::new((&**data as &dyn Any).downcast_ref::<T>()?.clone());
        }
        let result = change((Arc::get_mut(&mut data)? as &mut dyn Any).downcast_mut()?);
        node.charge.set(&cx.meter, data.bytes());
        Some(result)
    }

    /// What it is, whatever its prototype.
    pub fn class_name(self) -> String {
        self.any_payload().map_or_else(|| format!("{:?}", self.class()), |data| data.name().into())
    }

    /// The name of an internal slot, if its class gives it one.
    pub fn slot_name(self, index: usize) -> Option<&'static str> {
        match (self.class(), index) {
            (Class::Payload, 1..) => self.any_payload()?.field_names().get(index - 1).copied(),
            (class, _) => class.slot_names().get(index).copied(),
        }
    }
}

impl<'gc> Freeze<'gc> for Ref<'gc, PayloadData> {
    type Frozen = Arc<dyn AnyPayload>;

    fn freeze(self, _: &mut Freezer<'gc>) -> Freezing<Self::Frozen> {
        Ok(self.shared())
    }

    fn thaw(data: &Self::Frozen, thawer: &Thawer<'gc>) -> Self {
        Ref::allocate(thawer.cx, PayloadData::new(thawer.cx, data.clone()))
    }
}
