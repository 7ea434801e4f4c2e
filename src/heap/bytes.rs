//! The storage of an `ArrayBuffer`.

use super::{Charge, Contents, Ctx, Freeze, Freezer, Freezing, Ref, Thawer};
use std::cell::{Cell, Ref as Borrow, RefCell, RefMut};

/// The stated limit on a buffer's size.
pub const MAX_BUFFER_BYTES: usize = i32::MAX as usize;

pub struct BytesData {
    content: RefCell<Vec<u8>>,
    /// The address and size of the content, where native code can find them.
    data: Cell<*mut u8>,
    size: Cell<u32>,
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
        let (data, size, is_detached) = Default::default();
        let content = RefCell::new(content);
        let bytes = Ref::allocate(cx, BytesData { content, data, size, is_detached, charge });
        bytes.note_extent();
        bytes
    }

    /// The address and size of the bytes, until they are next resized.
    #[inline(always)]
    pub(super) fn raw(self) -> (*mut u8, usize) {
        debug_assert!(self.content.try_borrow_mut().is_ok());
        (self.data.get(), self.size.get() as usize)
    }

    /// Follows every change to the vector itself.
    fn note_extent(self) {
        let mut content = self.content.borrow_mut();
        self.data.set(content.as_mut_ptr());
        self.size.set(u32::try_from(content.len()).expect("a buffer's size is bounded"));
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
        self.note_extent();
    }

    /// Cuts the bytes short, or extends them with zeros, in at most `capacity` of the present room.
    pub fn resize(self, cx: Ctx<'gc>, len: usize, capacity: usize) {
        let mut content = self.content.borrow_mut();
        content.resize(len, 0);
        content.shrink_to(capacity);
        self.charge.set(&cx.meter, content.capacity());
        drop(content);
        self.note_extent();
    }

    pub fn detach(self, cx: Ctx<'gc>) -> Vec<u8> {
        self.is_detached.set(true);
        self.charge.set(&cx.meter, 0);
        let content = self.content.take();
        self.note_extent();
        content
    }
}

impl<'gc> Freeze<'gc> for Bytes<'gc> {
    /// `None` once it is detached.
    type Frozen = Option<Box<[u8]>>;

    fn freeze(self, _: &mut Freezer<'gc>) -> Freezing<Self::Frozen> {
        Ok((!self.is_detached.get()).then(|| Box::from(&*self.read())))
    }

    fn thaw(content: &Self::Frozen, thawer: &Thawer<'gc>) -> Self {
        let bytes = Bytes::new(thawer.cx, content.as_deref().unwrap_or_default().to_vec());
        bytes.is_detached.set(content.is_none());
        bytes
    }
}

#[cfg(feature = "jit")]
pub(super) mod offsets {
    use super::BytesData;
    use crate::heap::Node;
    use std::mem::offset_of;

    pub const BYTES_DATA: i32 = Node::<BytesData>::offset(offset_of!(BytesData, data));
    pub const BYTES_SIZE: i32 = Node::<BytesData>::offset(offset_of!(BytesData, size));
}
