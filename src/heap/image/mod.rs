//! A heap frozen as plain data, from which any thread can make copies.
//!
//! Each heap value becomes a *part*, and each pointer a [`Link`]: the number of a part. Thawing takes
//! three steps. It makes the values, each after those that it is made from, such as an object's
//! shape. It then fills their slots, which may form cycles. Last it rebuilds what depends on
//! addresses, such as the index of a `Map`.
//!
//! Caches and linked code are left out, and compiled units are shared.

mod data;
mod freezer;
mod roots;
mod thawer;

pub use data::*;
pub use freezer::Freezer;
pub use thawer::Thawer;

use super::*;
use roots::Roots;

/// An immediate's own bits, or the number of a part under the tag of a pointer.
#[derive(Clone, Copy)]
pub struct Link(u64);

/// What an image cannot hold, such as "the host function `f`".
#[derive(Debug)]
pub struct Uncopyable(pub String);

pub type Freezing<T> = Result<T, Uncopyable>;

/// How one type of heap value goes into an image, and comes out of it.
///
/// A debug build checks that `freeze` and `slots` account for every edge that the collector follows.
pub trait Freeze<'gc>: Copy + Into<Value<'gc>> {
    type Frozen: Send + Sync;

    /// All of it but the content of its slots.
    fn freeze(self, freezer: &mut Freezer<'gc>) -> Freezing<Self::Frozen>;

    /// A value with as many slots. Only what it [needs](Freezer::need) has been made.
    fn thaw(frozen: &Self::Frozen, thawer: &Thawer<'gc>) -> Self;

    /// Lists the slots that are copied as they are.
    #[inline(always)]
    fn slots(self, _visit: impl FnMut(&[Slot<'gc>])) {}

    /// Completes it, once every value has been made and filled.
    #[inline(always)]
    fn finish(self, _frozen: &Self::Frozen, _thawer: &Thawer<'gc>) {}

    /// Whether it has a `finish`.
    const HAS_FINISH: bool = false;
}

/// Lists the types of part, each with how to take a value as one. The match on [`Kind`] is
/// exhaustive, so a new kind of heap value does not compile until it is listed here.
macro_rules! parts {
    (
        pointers { $($pointer:ident: $as_pointer:ident,)* }
        nodes { $($node:ident: $data:ty,)* }
    ) => {
        parts!(@all
            $($pointer: $pointer<'gc> = |value: Value<'gc>| value.$as_pointer().expect("it was made as one"),)*
            $($node: Ref<'gc, $data> = Value::node::<$data>,)*
        );

        impl Part {
            fn of<'gc>(value: Value<'gc>, freezer: &mut Freezer<'gc>) -> Freezing<Part> {
                $(if let Some(pointer) = value.$as_pointer() {
                    return freezer.part(pointer).map(Part::$pointer);
                })*
                match value.kind().expect("any other pointer is a node") {
                    $(Kind::$node => freezer.part(value.node::<$data>()).map(Part::$node),)*
                    Kind::BigInt => unreachable!("it is taken as a pointer, since it may be short"),
                }
            }
        }
    };
    (@all $($name:ident: $type:ty = $cast:expr,)*) => {
        /// `'gc` stands only for the types: what is frozen is the same for every lifetime.
        enum PartOf<'gc> {
            /// One of the names and symbols that every heap starts with.
            Permanent(usize),
            $($name(<$type as Freeze<'gc>>::Frozen),)*
        }

        type Part = PartOf<'static>;

        impl Part {
            #[inline(always)]
            fn thaw<'gc>(&self, thawer: &Thawer<'gc>) -> Value<'gc> {
                match self {
                    Part::Permanent(index) => thawer.cx.handles.permanent(*index),
                    $(Part::$name(frozen) => <$type as Freeze<'gc>>::thaw(frozen, thawer).into(),)*
                }
            }

            #[inline(always)]
            fn slots<'gc>(&self, value: Value<'gc>, visit: impl FnMut(&[Slot<'gc>])) {
                match self {
                    Part::Permanent(_) => {}
                    $(Part::$name(_) => Freeze::slots($cast(value), visit),)*
                }
            }

            fn finish<'gc>(&self, value: Value<'gc>, thawer: &Thawer<'gc>) {
                match self {
                    Part::Permanent(_) => {}
                    $(Part::$name(frozen) => Freeze::finish($cast(value), frozen, thawer),)*
                }
            }

            fn has_finish<'gc>(&self, _: Value<'gc>) -> bool {
                match self {
                    Part::Permanent(_) => false,
                    $(Part::$name(_) => <$type as Freeze<'gc>>::HAS_FINISH,)*
                }
            }
        }
    };
}

parts! {
    pointers {
        Object: as_object,
        Str: as_string,
        VarCell: as_cell,
        BigInt: as_bigint,
    }
    nodes {
        Symbol: SymbolData<'gc>,
        Shape: ShapeData<'gc>,
        Accessor: AccessorData<'gc>,
        Program: ProgramData<'gc>,
        Code: CodeData<'gc>,
        Environment: EnvData<'gc>,
        Upvalue: UpvalueData<'gc>,
        Alias: AliasData<'gc>,
        Coroutine: CoroutineData<'gc>,
        Table: TableData<'gc>,
        WeakTable: WeakTableData<'gc>,
        WeakSlot: WeakSlotData<'gc>,
        Bytes: BytesData,
        Opaque: OpaqueData,
        Payload: PayloadData,
    }
}

pub struct HeapImage {
    /// Each with its number, in an order in which they can be made.
    parts: Vec<(u32, Part)>,
    /// The content of the slots of every part, in the same order.
    contents: Vec<Link>,
    /// The positions in `parts` of those that have a last step.
    unfinished: Vec<u32>,
    roots: Roots,
    /// The sizes of the tables of interned strings and of shared shapes.
    interned: usize,
    transitions: usize,
    /// The copies share it, so that a string's stored hash holds in all.
    pub(super) hasher: foldhash::fast::RandomState,
}

impl HeapImage {
    /// The number of heap values in it.
    pub fn len(&self) -> usize {
        self.parts.len()
    }
}
