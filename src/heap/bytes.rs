//! The storage of an `ArrayBuffer`.
//!
//! Rule of this file's `unsafe`: a slice of the bytes is not kept across a resize.
#![allow(unsafe_code)]

use super::{Charge, Contents, Ctx, Ref};
use std::cell::{Cell, Ref as Borrow, RefCell, RefMut};

/// The stated limit on a buffer's size.
pub const MAX_BUFFER_BYTES: usize = i32::MAX as usize;

pub struct BytesData {
    content: RefCell<Vec<u8>>,
    pub is_detached: Cell<bool>,
    charge: Charge,
}

pub type Bytes<'gc> = Ref<'gc, BytesData>;

impl Contents<'_> for BytesData {
    const HAS_EDGES: bool = false;

    fn buffer_bytes(&self) -> usize {
        self.charge.bytes()
    }
}

impl<'gc> Bytes<'gc> {
    /// Reserve before making `content`.
    pub fn new(cx: Ctx<'gc>, content: Vec<u8>) -> Self {
        let charge = Charge::new(&cx.meter, content.capacity());
        let data =
            BytesData { content: RefCell::new(content), is_detached: Cell::new(false), charge };
        Ref::allocate(cx, data)
    }

    /// The address and size of the bytes, until they are next resized.
    #[inline(always)]
    pub(super) fn raw(self) -> (*mut u8, usize) {
        debug_assert!(self.content.try_borrow_mut().is_ok());
        let content = self.content.as_ptr();
        unsafe { ((*content).as_ptr().cast_mut(), (*content).len()) }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.content.borrow().len()
    }

    pub fn read(self) -> Borrow<'gc, [u8]> {
        Borrow::map(self.data().content.borrow(), Vec::as_slice)
    }

    pub fn write(self) -> RefMut<'gc, [u8]> {
        RefMut::map(self.data().content.borrow_mut(), Vec::as_mut_slice)
    }

    pub fn capacity(self) -> usize {
        self.content.borrow().capacity()
    }

    /// Reserve before making `content`.
    pub fn replace(self, cx: Ctx<'gc>, content: Vec<u8>) {
        self.charge.set(&cx.meter, content.capacity());
        self.content.replace(content);
    }

    /// Cuts the bytes short, or extends them with zeros, in at most `capacity` of the present room.
    pub fn resize(self, cx: Ctx<'gc>, len: usize, capacity: usize) {
        let mut content = self.content.borrow_mut();
        content.resize(len, 0);
        content.shrink_to(capacity);
        self.charge.set(&cx.meter, content.capacity());
    }

    pub fn detach(self, cx: Ctx<'gc>) -> Vec<u8> {
        self.is_detached.set(true);
        self.charge.set(&cx.meter, 0);
        self.content.take()
    }
}
