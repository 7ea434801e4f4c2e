//! The bits in an object's header.

use std::ops::BitOr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flags(u16);

impl Flags {
    pub const NONE: Flags = Flags(0);
    pub const CALLABLE: Flags = Flags(1);
    pub const CONSTRUCTOR: Flags = Flags(1 << 1);
    pub const NOT_EXTENSIBLE: Flags = Flags(1 << 2);
    /// Its shape has an index key.
    pub const SPARSE: Flags = Flags(1 << 3);
    /// An array whose `length` is not writable.
    pub const FIXED_LENGTH: Flags = Flags(1 << 4);
    /// Some shape has it as the prototype.
    pub const PROTOTYPE: Flags = Flags(1 << 5);
    /// Its first properties are made when they are first looked at.
    pub(in crate::heap) const LAZY: Flags = Flags(1 << 6);
    /// A cache relies on its layout without checking its shape.
    pub const WATCHED: Flags = Flags(1 << 7);
    /// It was made from a builtin table. Stores to it are not cached, so that they set `TOUCHED`.
    pub const INTRINSIC: Flags = Flags(1 << 8);
    /// Its prototype was replaced, or one of its properties was changed or deleted.
    pub const TOUCHED: Flags = Flags(1 << 9);
    /// A weak table waits to hear that it has been marked.
    pub(in crate::heap) const AWAITED: Flags = Flags(1 << 10);
    pub(super) const OWNS_SLOTS: Flags = Flags(1 << 11);
    pub(super) const OWNS_ELEMENTS: Flags = Flags(1 << 12);
    /// Its dense elements cannot be deleted. It is also `NOT_EXTENSIBLE`.
    pub const SEALED_ELEMENTS: Flags = Flags(1 << 13);
    /// They cannot be overwritten either. It is also `SEALED_ELEMENTS`.
    pub const FROZEN_ELEMENTS: Flags = Flags(1 << 14);
    /// It has lost a property before.
    pub(super) const HAS_DELETED: Flags = Flags(1 << 15);

    /// Those under which assigning to a missing index does more than add a dense element.
    pub const HINDERS_ELEMENTS: Flags =
        Flags(Self::NOT_EXTENSIBLE.0 | Self::SPARSE.0 | Self::FIXED_LENGTH.0 | Self::PROTOTYPE.0);

    #[inline(always)]
    pub(super) fn intersects(self, other: Flags) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub(super) fn without(self, other: Flags) -> Flags {
        Flags(self.0 & !other.0)
    }

    #[cfg(feature = "jit")]
    pub fn bits(self) -> u16 {
        self.0
    }
}

impl BitOr for Flags {
    type Output = Flags;

    #[inline(always)]
    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}
