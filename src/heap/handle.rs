//! Handles: how code outside `mutate` holds values across a collection.
//!
//! Rule of this file's `unsafe`: no reference into the stack's vector outlives the method that made
//! it, and none of those methods calls out while it holds one.
#![allow(unsafe_code)]

use super::value::immediates;
use super::*;
use crate::text::{Text, Units};
use std::cell::{Cell, UnsafeCell};

/// A value with no lifetime. An immediate has the bits of its [`Value`]. Anything else has its
/// value's tag, a serial number and an index into the handle stack.
///
/// A handle lasts until the scope that made it ends. Using it later panics. Two handles to one
/// object differ, so there is no `==`.
#[derive(Clone, Copy, Debug)]
pub struct Handle(u64);

impl Handle {
    immediates!();

    #[inline(always)]
    const fn with_bits(bits: u64) -> Self {
        Handle(bits)
    }

    pub(super) const fn permanent(tag: Tag, index: u32) -> Self {
        Handle((tag as u64) << TAG_SHIFT | index as u64)
    }
}

/// A rooted place, for a value that a loop carries from one turn to the next.
#[derive(Clone, Copy, Debug)]
pub struct Variable(Handle);

/// A handle to a [`PropertyKey`].
#[derive(Clone, Copy, Debug)]
pub struct Key(pub(super) Handle);

impl Key {
    /// The string or symbol of a key that is no index, such as one of the constants.
    pub const fn handle(self) -> Handle {
        assert!(self.0.is_pointer());
        self.0
    }

    pub const fn as_index(self) -> Option<u32> {
        match self.0.as_int() {
            Some(bits) => Some(bits as u32),
            None => None,
        }
    }

    pub const fn is_symbol(self) -> bool {
        self.0.is_symbol()
    }
}

/// What can name a property: a [`Key`], a `&str` or an index of any size.
pub trait ToKey: Copy {
    fn to_key<'gc>(self, cx: Ctx<'gc>) -> PropertyKey<'gc>;

    #[inline]
    fn to_rooted_key(self, cx: Ctx<'_>) -> Key {
        cx.root_key(self.to_key(cx))
    }
}

impl ToKey for Key {
    #[inline(always)]
    fn to_rooted_key(self, _: Ctx<'_>) -> Key {
        self
    }

    #[inline(always)]
    fn to_key<'gc>(self, cx: Ctx<'gc>) -> PropertyKey<'gc> {
        PropertyKey(cx.value(self.0))
    }
}

impl ToKey for &str {
    fn to_key<'gc>(self, cx: Ctx<'gc>) -> PropertyKey<'gc> {
        if self.is_ascii() {
            return PropertyKey::from_units(cx, Units::ascii(self));
        }
        PropertyKey::from_units(cx, Text::from(self).units())
    }
}

impl ToKey for u64 {
    #[inline]
    fn to_key<'gc>(self, cx: Ctx<'gc>) -> PropertyKey<'gc> {
        if self < u64::from(u32::MAX) {
            return PropertyKey::index(self as u32);
        }
        PropertyKey::from_string(cx, Str::from_number(cx, self as f64))
    }
}

#[derive(Default)]
pub struct HandleStack<'gc> {
    entries: UnsafeCell<Vec<(u64, Value<'gc>)>>,
    /// Only its low half is used. A narrower counter stalls the processor when it is read back.
    serial: Cell<u32>,
    charge: Charge,
}

impl<'gc> HandleStack<'gc> {
    #[inline(always)]
    #[allow(clippy::mut_from_ref)]
    fn entries(&self) -> &mut Vec<(u64, Value<'gc>)> {
        unsafe { &mut *self.entries.get() }
    }

    #[inline(always)]
    pub fn height(&self) -> usize {
        self.entries().len()
    }

    /// Ends every handle made since the stack had this height.
    #[inline(always)]
    pub fn truncate(&self, height: usize) {
        self.entries().truncate(height);
    }

    #[inline(always)]
    fn push(&self, meter: &Meter, value: Value<'gc>, serial: u16) -> Handle {
        if self.height() == self.entries().capacity() {
            self.resize(meter);
        }
        let (entries, index) = (self.entries(), self.height());
        let tag = value.bits() >> TAG_SHIFT << TAG_SHIFT;
        let handle = Handle(tag | u64::from(serial) << 32 | index as u64);
        unsafe {
            entries.as_mut_ptr().add(index).write((handle.0, value));
            entries.set_len(index + 1);
        }
        handle
    }

    pub(super) fn push_permanent(&self, meter: &Meter, value: Value<'gc>) {
        self.push(meter, value, 0);
    }

    pub(super) fn permanent(&self, index: usize) -> Value<'gc> {
        self.entries()[index].1
    }

    /// Doubles the stack, or gives back what a deep or wide job left unused.
    #[cold]
    #[inline(never)]
    pub(super) fn resize(&self, meter: &Meter) {
        let entries = self.entries();
        let room = entries.len().max(64);
        entries.shrink_to(entries.len() + room);
        entries.reserve_exact(room);
        self.charge.set(meter, entries.capacity() * size_of::<(u64, Value)>());
    }

    pub(super) fn is_oversized(&self) -> bool {
        self.entries().capacity() > 4 * self.height().max(1024)
    }

    pub(super) fn edges(&self, visitor: &mut impl Visitor<'gc>) {
        for index in 0..self.height() {
            let value = self.entries()[index].1;
            visitor.field("held by a builtin", value);
        }
    }
}

/// Only a hint, so any address will do. Stable Rust has it for x86-64 alone.
#[inline(always)]
fn prefetch(_address: usize) {
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(_address));
    }
}

impl<'gc> Ctx<'gc> {
    /// A handle in the current scope.
    #[inline(always)]
    pub fn root(self, value: impl Into<Value<'gc>>) -> Handle {
        let value = value.into();
        if !value.is_pointer() {
            return Handle(value.bits());
        }
        let handles = &self.handles;
        handles.serial.set(handles.serial.get().wrapping_add(1));
        handles.push(&self.meter, value, handles.serial.get() as u16)
    }

    #[inline(always)]
    pub fn root_key(self, key: PropertyKey<'gc>) -> Key {
        Key(self.root(key.0))
    }

    #[inline(always)]
    #[track_caller]
    pub fn value(self, handle: Handle) -> Value<'gc> {
        Value::immediate(handle.0).unwrap_or_else(|| self.entry(handle).1)
    }

    /// Starts to load the value of `soon`, and the entry that leads to that of `later`.
    #[inline(always)]
    pub fn prefetch(self, soon: Handle, later: Handle) {
        if soon.is_pointer() {
            let entries = self.handles.entries().as_ptr();
            prefetch(entries.wrapping_add(later.0 as u32 as usize).addr());
            prefetch((self.entry(soon).1.bits() << (64 - TAG_SHIFT) >> (64 - TAG_SHIFT)) as usize);
        }
    }

    /// A place in the current scope that inner scopes can assign.
    pub fn variable(self, first: Value<'gc>) -> Variable {
        let variable = Variable(self.root(self.value(Key::EMPTY.0)));
        self.assign(variable, first);
        variable
    }

    #[inline]
    pub fn assign(self, variable: Variable, value: Value<'gc>) {
        self.entry(variable.0).1 = value;
    }

    #[inline]
    pub fn read(self, variable: Variable) -> Value<'gc> {
        self.entry(variable.0).1
    }

    #[inline(always)]
    #[track_caller]
    fn entry(self, handle: Handle) -> &'gc mut (u64, Value<'gc>) {
        match self.state().handles.entries().get_mut(handle.0 as u32 as usize) {
            Some(entry) if entry.0 == handle.0 => entry,
            _ => panic!("a handle was used after its scope ended"),
        }
    }

    /// The object behind a handle that is known to be one.
    #[inline(always)]
    #[track_caller]
    pub fn object(self, handle: Handle) -> Object<'gc> {
        self.value(handle).as_object().expect("a handle to an object")
    }

    /// The string behind a handle that is known to be one.
    #[inline(always)]
    #[track_caller]
    pub fn string(self, handle: Handle) -> Str<'gc> {
        self.value(handle).as_string().expect("a handle to a string")
    }

    /// The text of a handle that is known to be a string.
    #[inline(always)]
    #[track_caller]
    pub fn units(self, handle: Handle) -> Units<'gc> {
        self.string(handle).units(self)
    }

    #[inline(always)]
    pub fn key(self, key: impl ToKey) -> PropertyKey<'gc> {
        key.to_key(self)
    }
}
