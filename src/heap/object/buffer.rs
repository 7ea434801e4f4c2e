//! The buffers that hold an object's properties or elements once they outgrow it.
//!
//! Rule of this file's `unsafe`: a buffer does not know its capacity, so its owner passes the one
//! that it was made with.
#![allow(unsafe_code)]

use crate::heap::*;
use std::mem::{ManuallyDrop, MaybeUninit};

/// A buffer of this many values is resized in place, as the system may move it without copying.
pub(super) const LARGE_BUFFER: usize = 1024;

/// Uninitialised room for `capacity` values.
pub(super) fn allocate_values<'gc>(cx: Ctx<'gc>, capacity: usize) -> *mut Slot<'gc> {
    cx.meter.charge(capacity * size_of::<Value>());
    ManuallyDrop::new(Box::<[Slot]>::new_uninit_slice(capacity)).as_mut_ptr().cast()
}

/// The buffer with another capacity, and the same values as far as they fit.
///
/// # Safety
/// As for [`free_values`].
pub(super) unsafe fn resize_values<'gc>(
    cx: Ctx<'gc>,
    buffer: *mut Slot<'gc>,
    old: usize,
    new: usize,
) -> *mut Slot<'gc> {
    credit(old * size_of::<Value>());
    cx.meter.charge(new * size_of::<Value>());
    let mut values = unsafe { Vec::from_raw_parts(buffer.cast::<MaybeUninit<Slot>>(), old, old) };
    values.reserve_exact(new.saturating_sub(old));
    unsafe { values.set_len(new) };
    ManuallyDrop::new(values.into_boxed_slice()).as_mut_ptr().cast()
}

/// # Safety
/// The buffer came from [`allocate_values`] with this capacity, and is not used again.
pub(super) unsafe fn free_values(buffer: *mut Slot<'_>, capacity: usize) {
    credit(capacity * size_of::<Value>());
    drop(unsafe { Vec::from_raw_parts(buffer, 0, capacity) });
}

/// # Safety
/// There is room for `values` at `first`. Unless the object is new, the caller takes the barrier.
#[inline(always)]
pub(super) unsafe fn fill<'gc>(
    first: *mut Slot<'gc>,
    mut values: impl ExactSizeIterator<Item = Value<'gc>>,
) {
    for index in 0..values.len() {
        unsafe { first.add(index).write(Slot::new(values.next().unwrap_or(Value::UNDEFINED))) };
    }
}
