//! The fixed-size heap types: all but objects, strings and cells.
//!
//! Rules of this file's `unsafe`: each [`Kind`] belongs to one type, which the list at the end
//! ensures; [`Contents::edges`] shows every pointer that is not weak; a weak pointer is pruned at
//! the end of marking; and a pointer is stored in an existing node only with a barrier.
#![allow(unsafe_code)]

use super::*;
use gc_arena::collect::Trace;
use gc_arena::{Collect, Gc};
use std::cell::RefCell;
use std::ops::Deref;

/// What a type must tell the collector and the inspector. Nothing relies on it until the type is
/// [`Kinded`].
pub trait Contents<'gc>: 'gc {
    const HAS_EDGES: bool = true;

    fn edges<V: Visitor<'gc>>(&self, _visitor: &mut V) {}

    /// Its buffers, which a [`Charge`] inside it counts.
    fn buffer_bytes(&self) -> usize {
        0
    }
}

/// A type that can be allocated.
///
/// # Safety
/// Its [`Contents`] and its stores keep this file's rules, and no `Drop` in it follows a pointer.
pub unsafe trait Kinded<'gc>: Contents<'gc> {
    const KIND: Kind;
    const TAG: Tag;
}

#[repr(C)]
pub struct Node<T> {
    kind: Kind,
    data: T,
}

#[cfg(feature = "jit")]
impl<T> Node<T> {
    /// Where the field at this offset of the `T` lies in the node.
    pub(super) const fn offset(within: usize) -> i32 {
        (std::mem::offset_of!(Self, data) + within) as i32
    }
}

impl<T> Drop for Node<T> {
    #[inline]
    fn drop(&mut self) {
        credit(GC_HEADER + size_of::<Self>());
    }
}

unsafe impl<'gc, T: Kinded<'gc>> Collect<'gc> for Node<T> {
    const NEEDS_TRACE: bool = T::HAS_EDGES;

    fn trace<C: Trace<'gc>>(&self, tracer: &mut C) {
        self.data.edges(&mut Marker(tracer));
    }
}

/// A pointer to a `T` in the arena. `==` compares addresses.
#[repr(transparent)]
pub struct Ref<'gc, T: 'gc>(pub(super) Gc<'gc, Node<T>>);

impl<'gc, T: Kinded<'gc>> Ref<'gc, T> {
    #[inline]
    pub fn allocate(cx: Ctx<'gc>, data: T) -> Self {
        cx.meter.charge(GC_HEADER + size_of::<Node<T>>());
        Ref(Gc::new(cx.mutation(), Node { kind: T::KIND, data }))
    }

    #[inline(always)]
    pub fn data(self) -> &'gc T {
        &Gc::as_ref(self.0).data
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        Gc::as_ptr(self.0).addr()
    }

    /// The barrier for storing many pointers at once: the node will be traced again.
    #[inline]
    pub(super) fn retrace(self, cx: Ctx<'gc>) {
        cx.mutation().backward_barrier(Gc::erase(self.0), None);
    }
}

impl<T> Clone for Ref<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ref<'_, T> {}

impl<T> PartialEq for Ref<'_, T> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        Gc::ptr_eq(self.0, other.0)
    }
}

impl<T> Deref for Ref<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0.data
    }
}

impl<'gc, T: Kinded<'gc>> From<Ref<'gc, T>> for Value<'gc> {
    #[inline(always)]
    fn from(node: Ref<'gc, T>) -> Self {
        Value::pointer(T::TAG, node.0)
    }
}

impl<'gc, T: Into<Value<'gc>>> From<Option<T>> for Value<'gc> {
    #[inline(always)]
    fn from(value: Option<T>) -> Self {
        value.map_or(Value::UNDEFINED, Into::into)
    }
}

impl<'gc> Value<'gc> {
    #[inline(always)]
    pub fn kind(self) -> Option<Kind> {
        let tag =
            [Tag::Internal, Tag::Symbol, Tag::BigInt].into_iter().find(|&t| self.has_tag(t))?;
        unsafe { self.tagged::<Kind>(tag) }.map(|kind| *kind)
    }

    #[inline(always)]
    pub fn as_node<T: Kinded<'gc>>(self) -> Option<Ref<'gc, T>> {
        let kind = unsafe { self.tagged::<Kind>(T::TAG) }?;
        (T::TAG != Tag::Internal || *kind == T::KIND).then(|| Ref(unsafe { Gc::cast(kind) }))
    }

    /// The node that the VM itself put in this place.
    #[inline(always)]
    #[track_caller]
    pub fn node<T: Kinded<'gc>>(self) -> Ref<'gc, T> {
        self.as_node().expect("a slot holds the heap type that was put in it")
    }

    /// # Safety
    /// The value is a `T`.
    #[inline(always)]
    pub unsafe fn node_unchecked<T: Kinded<'gc>>(self) -> Ref<'gc, T> {
        debug_assert!(self.as_node::<T>().is_some());
        Ref(unsafe { self.target(T::TAG) })
    }
}

/// Rust data with no pointer into the heap, such as a compiled pattern or a host function.
pub struct OpaqueData {
    pub data: RefCell<Box<dyn Data>>,
    pub charge: Charge,
}

pub type Opaque<'gc> = Ref<'gc, OpaqueData>;

impl<'gc> Opaque<'gc> {
    /// `bytes` is what `data` owns besides itself.
    pub fn new<T: Data>(cx: Ctx<'gc>, data: T, bytes: usize) -> Self {
        let charge = Charge::new(&cx.meter, size_of::<T>() + bytes);
        Ref::allocate(cx, OpaqueData { data: RefCell::new(Box::new(data)), charge })
    }
}

impl Contents<'_> for OpaqueData {
    const HAS_EDGES: bool = false;

    fn buffer_bytes(&self) -> usize {
        self.charge.bytes()
    }
}

impl<'gc> Freeze<'gc> for Opaque<'gc> {
    /// With the bytes that it counts.
    type Frozen = (Recipe, usize);

    fn freeze(self, _: &mut Freezer<'gc>) -> Freezing<Self::Frozen> {
        let data = self.data.borrow();
        Ok((data.recipe()?, if data.is_shared() { 0 } else { self.charge.bytes() }))
    }

    fn thaw((make, bytes): &Self::Frozen, &Thawer { cx, .. }: &Thawer<'gc>) -> Self {
        let charge = Charge::new(&cx.meter, *bytes);
        Ref::allocate(cx, OpaqueData { data: RefCell::new(make(&cx.meter)), charge })
    }
}

macro_rules! kinds {
    ($($kind:ident: $data:ty as $tag:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Kind { $($kind,)* }

        $(unsafe impl<'gc> Kinded<'gc> for $data {
            const KIND: Kind = Kind::$kind;
            const TAG: Tag = Tag::$tag;
        })*

        impl<'gc> Value<'gc> {
            /// Shows `visitor` what this value points to, and returns the value's own size.
            pub fn inspect(self, visitor: &mut impl Visitor<'gc>) -> usize {
                match self.kind() {
                    $(Some(Kind::$kind) => {
                        let node = self.node::<$data>();
                        node.edges(visitor);
                        GC_HEADER + size_of::<Node<$data>>() + node.buffer_bytes()
                    })*
                    None => None
                        .or_else(|| self.as_object().map(|object| object.inspect(visitor)))
                        .or_else(|| self.as_string().map(|string| string.inspect(visitor)))
                        .or_else(|| self.as_cell().map(|cell| cell.inspect(visitor)))
                        .unwrap_or(0),
                }
            }
        }
    };
}

// Listing a type here is the promise that `Kinded` asks for.
kinds! {
    Symbol: SymbolData<'gc> as Symbol,
    BigInt: BigIntData as BigInt,
    Shape: ShapeData<'gc> as Internal,
    Accessor: AccessorData<'gc> as Internal,
    Program: ProgramData<'gc> as Internal,
    Code: CodeData<'gc> as Internal,
    Environment: EnvData<'gc> as Internal,
    Upvalue: UpvalueData<'gc> as Internal,
    Alias: AliasData<'gc> as Internal,
    Coroutine: CoroutineData<'gc> as Internal,
    Table: TableData<'gc> as Internal,
    WeakTable: WeakTableData<'gc> as Internal,
    WeakSlot: WeakSlotData<'gc> as Internal,
    Bytes: BytesData as Internal,
    Opaque: OpaqueData as Internal,
    Payload: PayloadData as Internal,
}
