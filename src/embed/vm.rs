//! The VM as its owner holds it, and as a host function borrows it.
//!
//! Rules of this file's `unsafe`: every pointer into the arena, and its one `Rc`, is reachable only
//! through the [`Runtime`], so they all change threads together. Whatever the host puts in is `Send`.
//! Thread-local state is settled before each call from the host returns.
#![allow(unsafe_code)]

use super::Builder;
use crate::heap::CreditScope;
use crate::runtime::Runtime;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::{fmt, ptr, slice};

/// A JavaScript VM with a heap and a global object of its own.
///
/// Most of its methods are those of [`Context`]. It can move between threads.
pub struct Vm(ManuallyDrop<Box<Runtime>>);

unsafe impl Send for Vm {}

/// A borrowed [`Vm`], as a host function is given it.
// A slice of one, so that it is unsized and no caller can swap out a VM that is running.
#[repr(transparent)]
pub struct Context([Runtime]);

impl Vm {
    /// A VM with the defaults of [`Builder`].
    pub fn new() -> Self {
        Self::builder().build()
    }

    /// Starts to configure a VM.
    pub fn builder() -> Builder {
        Builder::default()
    }

    pub(super) fn owning(runtime: Box<Runtime>) -> Self {
        Vm(ManuallyDrop::new(runtime))
    }
}

impl Context {
    #[inline(always)]
    pub(super) fn of(runtime: &mut Runtime) -> &mut Context {
        unsafe { &mut *(ptr::from_mut(slice::from_mut(runtime)) as *mut Context) }
    }

    #[inline(always)]
    pub(super) fn runtime(&self) -> &Runtime {
        &self.0[0]
    }

    #[inline(always)]
    pub(super) fn runtime_mut(&mut self) -> &mut Runtime {
        &mut self.0[0]
    }
}

impl Deref for Vm {
    type Target = Context;

    #[inline(always)]
    fn deref(&self) -> &Context {
        unsafe { &*(ptr::from_ref(slice::from_ref::<Runtime>(&self.0)) as *const Context) }
    }
}

impl DerefMut for Vm {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Context {
        Context::of(&mut self.0)
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        let _credits = CreditScope::open();
        unsafe { ManuallyDrop::drop(&mut self.0) }
    }
}

impl Default for Vm {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Vm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Vm").field(&self.stats()).finish()
    }
}
