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
use std::rc::Rc;
use std::{fmt, ptr, slice};

/// A JavaScript VM with a heap and a global object of its own.
///
/// Most of its methods are those of [`Context`]. It can move between threads.
///
/// ```
/// let mut vm = upvale::Vm::new();
/// vm.eval::<()>("var greeting = 'hello'")?;
/// let length = std::thread::spawn(move || vm.eval::<usize>("greeting.length"));
/// assert_eq!(length.join().unwrap()?, 5);
/// # Ok::<(), upvale::Error>(())
/// ```
pub struct Vm(ManuallyDrop<Box<Runtime>>);

unsafe impl Send for Vm {}

/// A borrowed [`Vm`], as a host function is given it.
// A slice of one, so that it is unsized and no caller can swap out a VM that is running.
#[repr(transparent)]
pub struct Context([Runtime]);

/// Data in the heap that is shared with the calls under way, all of them on the VM's thread.
pub(super) struct Local<T>(Rc<T>);

unsafe impl<T: Send> Send for Local<T> {}

impl<T> Local<T> {
    pub(super) fn new(data: T) -> Self {
        Local(Rc::new(data))
    }

    /// The copy must be dropped before the call from the host returns.
    #[inline]
    pub(super) fn share(&self) -> Rc<T> {
        self.0.clone()
    }
}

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

    /// Drops it, and gives the bytes that its parts have credited.
    #[cfg(feature = "testing")]
    pub(crate) fn into_credits(self) -> usize {
        let credits = CreditScope::open();
        unsafe { ManuallyDrop::drop(&mut ManuallyDrop::new(self).0) };
        credits.credited()
    }
}

impl Context {
    /// The VM in a call, for code that may call into it again.
    #[inline(always)]
    pub(crate) fn of(runtime: &mut Runtime) -> &mut Context {
        // The inner call will set aside the thread's count of freed bytes, as if another VM's.
        runtime.enter(|cx| cx.meter.settle());
        Self::cast(runtime)
    }

    #[inline(always)]
    fn cast(runtime: &mut Runtime) -> &mut Context {
        unsafe { &mut *(ptr::from_mut(slice::from_mut(runtime)) as *mut Context) }
    }

    #[inline(always)]
    pub(crate) fn runtime(&self) -> &Runtime {
        &self.0[0]
    }

    #[inline(always)]
    pub(crate) fn runtime_mut(&mut self) -> &mut Runtime {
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
        Context::cast(&mut self.0)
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
