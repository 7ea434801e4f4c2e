//! `Value`: eight NaN-boxed bytes.
//!
//! Rules of this file's `unsafe`: the bits of a pointer value are made only by [`Value::pointer`]
//! from a `Gc` of the type that its tag names, and a double never carries a NaN payload large
//! enough to wrap into the tags. Arithmetic makes no such NaN; bytes from a script or the host go
//! through [`Value::number`].
//!
//! ```text
//! 0000 0000 xxxx xxxx   int32
//! 0000 0001 0000 000x   undefined, null, false, true, the hole
//! 000t pppp pppp pppp   a pointer with tag t, 1 to 6
//! 0004 xxxx xxxx xxx1   a short BigInt, which has the tag of one but is odd
//! 0007 ....  and above  a double, plus 7 << 48
//! ```
#![allow(unsafe_code)]

use super::{BigInt, Ctx, Object, Str, Symbol, VarCell};
use crate::bytecode::TypeName;
use gc_arena::Gc;
use std::cell::Cell;
use std::marker::PhantomData;

// These systems give out heap addresses that use the top 16 bits.
#[cfg(all(
    target_pointer_width = "64",
    any(target_os = "android", target_os = "solaris", target_os = "illumos", target_os = "aix")
))]
compile_error!(
    "upvale keeps a heap address in 48 bits, and this system's need more: see docs/platforms.md"
);

pub const TAG_SHIFT: u32 = 48;
const DOUBLE_OFFSET: u64 = 7 << TAG_SHIFT;
const POINTER_MASK: u64 = (1 << TAG_SHIFT) - 1;
const SPECIAL: u64 = 1 << 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    Object = 1,
    String,
    Symbol,
    BigInt,
    Cell,
    /// A heap type that scripts never see, told apart by its own first byte.
    Internal,
}

/// A JavaScript value, or one of the VM's own. `==` compares bits, which is not `===`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value<'gc>(u64, PhantomData<Cell<&'gc ()>>);

/// A value taken apart, for a `match`.
#[derive(Clone, Copy)]
pub enum Unpacked<'gc> {
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    String(Str<'gc>),
    Symbol(Symbol<'gc>),
    BigInt(BigInt<'gc>),
    Object(Object<'gc>),
}

/// Refuses an allocator whose addresses do not fit in a value, as under memory tagging.
pub(super) fn require_short_addresses() {
    let probe = std::hint::black_box(Box::new(0_u64));
    assert!(
        std::ptr::from_ref(&*probe).addr() as u64 <= POINTER_MASK,
        "upvale keeps a heap address in 48 bits, and this allocator's need more"
    );
}

/// The constructors and tests that need no heap. `Value` and `Handle` share these bits.
macro_rules! immediates {
    () => {
        pub const UNDEFINED: Self = Self::special(0);
        pub const NULL: Self = Self::special(1);
        pub const FALSE: Self = Self::special(2);
        pub const TRUE: Self = Self::special(3);
        /// A variable in its dead zone, or a gap in an array. Scripts never see it.
        pub const HOLE: Self = Self::special(4);

        #[inline(always)]
        pub const fn bool(value: bool) -> Self {
            Self::special(2 + value as u64)
        }

        #[inline(always)]
        pub const fn int(value: i32) -> Self {
            Self::with_bits(value as u32 as u64)
        }

        /// Any number, as an int32 where it is one.
        #[inline(always)]
        pub const fn number(value: f64) -> Self {
            Self::with_bits($crate::heap::number_bits(value))
        }

        /// An index, length or count.
        #[inline(always)]
        pub const fn index(value: u64) -> Self {
            if value <= i32::MAX as u64 {
                Self::with_bits(value)
            } else {
                Self::number(value as f64)
            }
        }

        /// The value of an operand that is neither a register nor one of the unit's constants.
        #[inline]
        pub const fn fixed(source: $crate::bytecode::Src) -> Option<Self> {
            use $crate::bytecode::Src;
            match source {
                Src::Int(int) => Some(Self::int(int)),
                Src::Bool(flag) => Some(Self::bool(flag)),
                Src::Undefined => Some(Self::UNDEFINED),
                Src::Null => Some(Self::NULL),
                Src::Hole => Some(Self::HOLE),
                Src::Reg(_) | Src::Const(_) => None,
            }
        }

        #[inline(always)]
        const fn special(which: u64) -> Self {
            Self::with_bits(1 << 32 | which)
        }

        #[inline(always)]
        pub const fn bits(self) -> u64 {
            self.0
        }

        #[inline(always)]
        pub const fn has_tag(self, tag: $crate::heap::Tag) -> bool {
            self.0 >> $crate::heap::TAG_SHIFT == tag as u64
        }

        #[inline(always)]
        pub const fn is_undefined(self) -> bool {
            self.0 == Self::UNDEFINED.0
        }

        #[inline(always)]
        pub const fn is_null(self) -> bool {
            self.0 == Self::NULL.0
        }

        #[inline(always)]
        pub const fn is_nullish(self) -> bool {
            self.0 >> 1 == Self::NULL.0 >> 1
        }

        #[inline(always)]
        pub const fn is_hole(self) -> bool {
            self.0 == Self::HOLE.0
        }

        #[inline(always)]
        pub const fn is_object(self) -> bool {
            self.has_tag($crate::heap::Tag::Object)
        }

        #[inline(always)]
        pub const fn is_string(self) -> bool {
            self.has_tag($crate::heap::Tag::String)
        }

        #[inline(always)]
        pub const fn is_symbol(self) -> bool {
            self.has_tag($crate::heap::Tag::Symbol)
        }

        #[inline(always)]
        pub const fn is_bigint(self) -> bool {
            self.has_tag($crate::heap::Tag::BigInt)
        }

        #[inline(always)]
        pub const fn is_number(self) -> bool {
            self.as_number().is_some()
        }

        #[inline(always)]
        pub const fn is_pointer(self) -> bool {
            (self.0 >> $crate::heap::TAG_SHIFT).wrapping_sub(1) < 6
        }

        #[inline(always)]
        pub const fn as_bool(self) -> Option<bool> {
            if self.0 >> 1 == Self::TRUE.0 >> 1 { Some(self.0 & 1 == 1) } else { None }
        }

        /// The number, if it is stored as an int32. A double may be whole too.
        #[inline(always)]
        pub const fn as_int(self) -> Option<i32> {
            if self.0 >> 32 == 0 { Some(self.0 as i32) } else { None }
        }

        #[inline(always)]
        pub const fn as_double(self) -> Option<f64> {
            $crate::heap::double_from_bits(self.0)
        }

        #[inline(always)]
        pub const fn as_number(self) -> Option<f64> {
            match self.as_int() {
                Some(int) => Some(int as f64),
                None => self.as_double(),
            }
        }
    };
}
pub(crate) use immediates;

#[inline(always)]
pub const fn number_bits(value: f64) -> u64 {
    let int = value as i32;
    if (int as f64).to_bits() == value.to_bits() {
        int as u32 as u64
    } else if value.is_nan() {
        f64::NAN.to_bits() + DOUBLE_OFFSET
    } else {
        value.to_bits() + DOUBLE_OFFSET
    }
}

#[inline(always)]
pub const fn double_from_bits(bits: u64) -> Option<f64> {
    match bits.checked_sub(DOUBLE_OFFSET) {
        Some(bits) => Some(f64::from_bits(bits)),
        None => None,
    }
}

/// A number's low 32 bits, as the bitwise operators see them.
#[inline(always)]
pub fn wrap_to_i32(number: f64) -> i32 {
    if number.abs() < 9.2e18 {
        return unsafe { number.to_int_unchecked::<i64>() } as i32;
    }
    // Here the number is whole: its mantissa, shifted left by 10 or more.
    let bits = number.to_bits();
    let shift = (bits >> 52 & 0x7FF) as u32 - 1075;
    let magnitude = (bits as i32).checked_shl(shift).unwrap_or(0);
    if number < 0.0 { magnitude.wrapping_neg() } else { magnitude }
}

impl<'gc> Value<'gc> {
    immediates!();

    #[inline(always)]
    const fn with_bits(bits: u64) -> Self {
        Value(bits, PhantomData)
    }

    /// # Safety
    /// The bits are those of a value that is alive in this arena.
    #[inline(always)]
    pub const unsafe fn from_bits(bits: u64) -> Self {
        Self::with_bits(bits)
    }

    /// The value with these bits, unless they spell a pointer.
    #[inline(always)]
    pub const fn immediate(bits: u64) -> Option<Self> {
        let value = Self::with_bits(bits);
        if value.is_pointer() { None } else { Some(value) }
    }

    /// The result of arithmetic on values, kept as a double even if it is whole.
    #[inline(always)]
    pub const fn double(value: f64) -> Self {
        Self::with_bits(value.to_bits() + DOUBLE_OFFSET)
    }

    #[inline(always)]
    pub const fn both_int(a: Self, b: Self) -> Option<(i32, i32)> {
        if (a.0 | b.0) < SPECIAL { Some((a.0 as i32, b.0 as i32)) } else { None }
    }

    #[inline(always)]
    pub(super) fn pointer<T>(tag: Tag, target: Gc<'gc, T>) -> Self {
        let address = Gc::as_ptr(target).expose_provenance() as u64;
        debug_assert!(address <= POINTER_MASK);
        Self::with_bits(address | (tag as u64) << TAG_SHIFT)
    }

    /// # Safety
    /// The value has this tag, and points to something that starts with a `T`.
    #[inline(always)]
    pub(super) unsafe fn target<T: 'gc>(self, tag: Tag) -> Gc<'gc, T> {
        debug_assert!(self.has_tag(tag));
        let address = self.0 ^ (tag as u64) << TAG_SHIFT;
        unsafe { Gc::from_ptr(std::ptr::with_exposed_provenance(address as usize)) }
    }

    /// # Safety
    /// Values with this tag point to something that starts with a `T`.
    #[inline(always)]
    pub(super) unsafe fn tagged<T: 'gc>(self, tag: Tag) -> Option<Gc<'gc, T>> {
        let is_short = tag == Tag::BigInt && self.as_short_bigint().is_some();
        (self.has_tag(tag) && !is_short).then(|| unsafe { self.target(tag) })
    }

    /// The allocation behind any pointer value.
    #[inline(always)]
    pub fn erased(self) -> Option<Gc<'gc, ()>> {
        let address = (self.0 & POINTER_MASK) as usize;
        (self.is_pointer() && address.is_multiple_of(2))
            .then(|| unsafe { Gc::from_ptr(std::ptr::with_exposed_provenance(address)) })
    }

    #[inline(always)]
    pub fn as_object(self) -> Option<Object<'gc>> {
        unsafe { self.tagged(Tag::Object) }.map(Object)
    }

    /// # Safety
    /// It is an object.
    #[inline(always)]
    pub unsafe fn object_unchecked(self) -> Object<'gc> {
        debug_assert!(self.is_object());
        Object(unsafe { self.target(Tag::Object) })
    }

    #[inline(always)]
    pub fn as_string(self) -> Option<Str<'gc>> {
        unsafe { self.tagged(Tag::String) }.map(Str)
    }

    #[inline(always)]
    pub fn as_symbol(self) -> Option<Symbol<'gc>> {
        self.as_node()
    }

    #[inline(always)]
    pub fn as_bigint(self) -> Option<BigInt<'gc>> {
        self.is_bigint().then_some(BigInt(self))
    }

    /// The BigInt, if it needs no allocation.
    #[inline(always)]
    pub fn short_bigint(value: i64) -> Option<Self> {
        let bits = (value << 1 | 1) as u64 & POINTER_MASK | (Tag::BigInt as u64) << TAG_SHIFT;
        (value << 17 >> 17 == value).then_some(Self::with_bits(bits))
    }

    #[inline(always)]
    pub fn as_short_bigint(self) -> Option<i64> {
        (self.is_bigint() && self.0 & 1 == 1).then_some((self.0 as i64) << 16 >> 17)
    }

    #[inline(always)]
    pub fn as_cell(self) -> Option<VarCell<'gc>> {
        unsafe { self.tagged(Tag::Cell) }.map(VarCell)
    }

    /// # Safety
    /// The value is a cell.
    #[inline(always)]
    pub unsafe fn cell_unchecked(self) -> VarCell<'gc> {
        VarCell(unsafe { self.target(Tag::Cell) })
    }

    /// The VM's own values come out as `Undefined`.
    #[inline(always)]
    pub fn unpack(self) -> Unpacked<'gc> {
        None.or_else(|| self.as_number().map(Unpacked::Number))
            .or_else(|| self.as_object().map(Unpacked::Object))
            .or_else(|| self.as_string().map(Unpacked::String))
            .or_else(|| self.as_bool().map(Unpacked::Bool))
            .or_else(|| self.as_symbol().map(Unpacked::Symbol))
            .or_else(|| self.as_bigint().map(Unpacked::BigInt))
            .unwrap_or(if self.is_null() { Unpacked::Null } else { Unpacked::Undefined })
    }

    #[inline(always)]
    pub fn is_truthy(self) -> bool {
        if self.0 >> TAG_SHIFT == 0 {
            return if self.0 < SPECIAL { self.0 != 0 } else { self == Self::TRUE };
        }
        self.is_object()
            || match self.unpack() {
                Unpacked::Number(number) => number.abs() > 0.0,
                Unpacked::String(string) => !string.is_empty(),
                Unpacked::BigInt(big) => !big.is_zero(),
                _ => true,
            }
    }

    /// `===`. It flattens strings of equal length.
    #[inline]
    pub fn strict_equals(self, cx: Ctx<'gc>, other: Self) -> bool {
        match (self.unpack(), other.unpack()) {
            (Unpacked::Number(a), Unpacked::Number(b)) => a == b,
            (Unpacked::String(a), Unpacked::String(b)) => a.equals(cx, b),
            (Unpacked::BigInt(a), Unpacked::BigInt(b)) => a.order(b).is_eq(),
            _ => self == other,
        }
    }

    /// `===`, except that NaN equals itself.
    #[inline]
    pub fn same_value_zero(self, cx: Ctx<'gc>, other: Self) -> bool {
        let is_nan = |value: Self| value.as_double().is_some_and(f64::is_nan);
        self == other || self.strict_equals(cx, other) || (is_nan(self) && is_nan(other))
    }

    /// `Object.is`.
    pub fn same_value(self, cx: Ctx<'gc>, other: Self) -> bool {
        match (self.as_number(), other.as_number()) {
            (Some(a), Some(b)) => number_bits(a) == number_bits(b),
            _ => self.strict_equals(cx, other),
        }
    }

    #[inline(always)]
    pub fn type_name(self) -> TypeName {
        match self.unpack() {
            Unpacked::Undefined => TypeName::Undefined,
            Unpacked::Bool(_) => TypeName::Boolean,
            Unpacked::Number(_) => TypeName::Number,
            Unpacked::String(_) => TypeName::String,
            Unpacked::Symbol(_) => TypeName::Symbol,
            Unpacked::BigInt(_) => TypeName::BigInt,
            Unpacked::Object(object) if object.is_callable() => TypeName::Function,
            Unpacked::Object(_) | Unpacked::Null => TypeName::Object,
        }
    }

    /// `None` for the hole.
    #[inline(always)]
    pub fn present(self) -> Option<Self> {
        (!self.is_hole()).then_some(self)
    }
}

macro_rules! pointer_values {
    ($($kind:ident => $tag:ident),*) => {$(
        impl<'gc> From<$kind<'gc>> for Value<'gc> {
            #[inline(always)]
            fn from(pointer: $kind<'gc>) -> Self {
                Value::pointer(Tag::$tag, pointer.0)
            }
        }
    )*};
}
pointer_values!(Object => Object, Str => String, VarCell => Cell);
