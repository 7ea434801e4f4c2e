//! Keys for the internal slots of objects. A key has the slot's name and the type of its content,
//! and its place is worked out at compile time from the names that the class lists.

use super::*;
use std::marker::PhantomData;

/// What a slot can be declared to hold. Each type is written with `'static`, and read with `'gc`.
pub trait Holds {
    type Read<'gc>;

    fn read(value: Value<'_>) -> Self::Read<'_>;
}

impl Holds for Value<'static> {
    type Read<'gc> = Value<'gc>;

    #[inline(always)]
    fn read(value: Value<'_>) -> Value<'_> {
        value
    }
}

macro_rules! nodes {
    ($($declared:ty => $read:ty,)*) => {
        $(impl Holds for $declared {
            type Read<'gc> = $read;

            #[inline(always)]
            fn read(value: Value<'_>) -> Self::Read<'_> {
                value.node()
            }
        })*
    };
}

nodes! {
    Bytes<'static> => Bytes<'gc>,
    Coroutine<'static> => Coroutine<'gc>,
    PayloadData => Ref<'gc, PayloadData>,
    WeakSlot<'static> => WeakSlot<'gc>,
    WeakTable<'static> => WeakTable<'gc>,
}

/// One internal slot, which holds a `T`.
pub struct Field<T = Value<'static>> {
    index: usize,
    name: &'static str,
    holds: PhantomData<fn() -> T>,
}

impl<T> Clone for Field<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Field<T> {}

impl<T> Field<T> {
    /// One of the [`FIELDS`](Payload::FIELDS) of `P`.
    pub const fn of<P: Payload>(name: &'static str) -> Self {
        Field { index: 1 + position(P::FIELDS, name), name, holds: PhantomData }
    }

    /// A slot of `class`, and of any other class that has this name in the same place.
    const fn within(class: Class, name: &'static str) -> Self {
        Field { index: position(class.slot_names(), name), name, holds: PhantomData }
    }
}

const fn position(names: &[&str], name: &str) -> usize {
    let mut index = 0;
    while index < names.len() {
        if names[index].eq_ignore_ascii_case(name) {
            return index;
        }
        index += 1;
    }
    panic!("the class has no field of this name")
}

/// The slots that are read outside the file of their class.
impl Field {
    /// The primitive in a `Boolean`, `Number`, `String`, `Symbol` or `BigInt` object.
    pub const WRAPPED: Field = Field::within(Class::Number, "value");
    pub const TIME: Field = Field::within(Class::Date, "time");
    pub const TRACE: Field = Field::within(Class::Error, "trace");
    pub const SOURCE: Field = Field::within(Class::RegExp, "source");
    pub const FLAGS: Field = Field::within(Class::RegExp, "flags");
    pub const BOUND_TARGET: Field = Field::within(Class::Bound, "target");
    pub const BOUND_THIS: Field = Field::within(Class::Bound, "this");
    pub const BOUND_ARGUMENTS: Field = Field::within(Class::Bound, "arguments");
    pub const PROXY_TARGET: Field = Field::within(Class::Proxy, "target");
    pub const PROXY_HANDLER: Field = Field::within(Class::Proxy, "handler");
    /// The table of a `Map`, a `Set` or an iterator of one. An iterator lets go of it at the end.
    pub const ENTRIES: Field = Field::within(Class::Map, "entries");
    pub const ITERATION_KIND: Field = Field::within(Class::MapIterator, "kind");
    pub const WRAPPED_ITERATOR: Field = Field::within(Class::WrappedIterator, "iterator");
    pub const VIEWED_BUFFER: Field = Field::within(Class::TypedArray, "buffer");
    pub const MAXIMUM: Field = Field::within(Class::ArrayBuffer, "maximum");
    /// A table from each name to its variable, or `undefined` until the namespace is first read.
    pub const EXPORTS: Field = Field::within(Class::ModuleNamespace, "exports");
    pub const WAITERS: Field = Field::within(Class::SharedArrayBuffer, "waiters");
    pub const LOX_METHOD: Field = Field::within(Class::LoxMethod, "method");
    pub const LOX_THIS: Field = Field::within(Class::LoxMethod, "this");

    pub const BYTES: Field<Bytes<'static>> = Field::within(Class::ArrayBuffer, "bytes");
    pub const FRAME: Field<Coroutine<'static>> = Field::within(Class::Generator, "frame");
    pub const WEAK_ENTRIES: Field<WeakTable<'static>> = Field::within(Class::WeakMap, "entries");
    pub const WEAK_TARGET: Field<WeakSlot<'static>> = Field::within(Class::WeakRef, "target");
    pub(super) const PAYLOAD: Field<PayloadData> = Field::within(Class::Payload, "data");
}

impl<'gc> Object<'gc> {
    #[inline(always)]
    pub fn field_slot<T>(self, field: Field<T>) -> &'gc Slot<'gc> {
        debug_assert_eq!(self.slot_name(field.index), Some(field.name));
        &self.internals()[field.index]
    }

    #[inline(always)]
    pub fn field<T: Holds>(self, field: Field<T>) -> T::Read<'gc> {
        T::read(self.field_slot(field).get())
    }
}
