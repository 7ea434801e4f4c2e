//! The typed parts of an object, seen through handles: its payload and its fields.

use super::{Call, Handle, Result, Runtime};
use crate::heap::{Field, Object, Payload};
use smallvec::SmallVec;
use std::sync::Arc;

impl Runtime {
    /// An object of the class `T`. The fields after the first `fields` start as `undefined`.
    /// It counts the bytes of `data`: reserve them first if a script chooses how many they are.
    pub fn new_payload<T: Payload>(&self, prototype: Handle, data: T, fields: &[Handle]) -> Handle {
        self.enter(|cx| {
            let fields: SmallVec<[_; 8]> = fields.iter().map(|&field| cx.value(field)).collect();
            cx.root(Object::with_payload(cx, cx.value(prototype), data, &fields))
        })
    }

    /// The data of `value` as it is now, if that is an object of the class `T`.
    #[inline]
    pub fn payload<T: Payload>(&self, value: Handle) -> Option<Arc<T>> {
        self.enter(|cx| cx.value(value).as_object()?.payload())
    }

    /// The data of the receiver of a method that works only on the class `T`.
    #[inline]
    pub fn this_payload<T: Payload>(&mut self, call: &Call) -> Result<Arc<T>> {
        self.payload(call.this).ok_or_else(|| self.wrong_receiver(call))
    }

    /// Changes the data of `value`, if that is an object of the class `T`. The data is copied first
    /// if anything still holds what [`payload`](Self::payload) gave.
    pub fn update_payload<T: Payload + Clone, R>(
        &self,
        value: Handle,
        change: impl FnOnce(&mut T) -> R,
    ) -> Option<R> {
        self.enter(|cx| cx.value(value).as_object()?.update_payload(cx, change))
    }

    /// The same, for the receiver of a method that works only on the class `T`.
    pub fn update_this<T: Payload + Clone, R>(
        &mut self,
        call: &Call,
        change: impl FnOnce(&mut T) -> R,
    ) -> Result<R> {
        self.update_payload(call.this, change).ok_or_else(|| self.wrong_receiver(call))
    }

    /// A field of an object that is known to have it.
    #[inline]
    pub fn field<T>(&self, object: Handle, field: Field<T>) -> Handle {
        self.enter(
            #[inline(always)]
            |cx| cx.root(cx.object(object).field_slot(field).get()),
        )
    }

    #[inline]
    pub fn set_field(&self, object: Handle, field: Field, value: Handle) {
        self.enter(|cx| cx.object(object).field_slot(field).set(cx, cx.value(value)));
    }

    /// The first value that a builtin function closes over.
    #[inline]
    pub fn captured(&self, call: &Call) -> Handle {
        let [value] = self.internals(call.callee);
        value
    }
}
