//! How a string is stored.
//!
//! Rules of this file's `unsafe`: the form in a header says which type was allocated. `data` points
//! to `len` initialised units of the header's width, which never change or move while the string
//! lives. A buffer grows only into its spare room, which no string covers yet.
//!
//! ```text
//!          header                  then
//! Inline   len, bits, data  ->     the units
//! Owned    len, bits, data         -, capacity in units
//! Slice    len, bits, data         the Owned string that holds the units
//! Rope     len, bits, null         left, right; it turns Owned or Slice when first read
//! ```
//!
//! `s += x` in a loop turns the rope into a slice of a hidden *growable* string. While a slice ends
//! where that string does, the next append writes in place. `s = x + s` does the same with one whose
//! units lie at the end of its buffer, and whose `data` therefore moves: no script can read that one.
//!
//! A long copy gives up when its [`budget`] runs out, so nothing may reach a buffer until it is filled.
#![allow(unsafe_code)]

mod concat;
mod image;

use super::MAX_STRING_LENGTH;
use crate::budget::{self, LONG, PIECE};
use crate::heap::{Ctx, GC_HEADER, Marker, Visitor, credit};
use crate::text::{Text, Units};
use gc_arena::collect::Trace;
use gc_arena::{Collect, Gc};
use smallvec::SmallVec;
use std::cell::{Cell, UnsafeCell};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ops::Range;
use std::{ptr, slice};

const WIDE: u32 = 1;
const INTERNED: u32 = 2;
const GROWABLE: u32 = 4;
/// The spare room of an `Owned` string lies before its units.
const ROOM_BEFORE: u32 = 1 << 5;
/// Whether it is known if a flat string is how some number prints, and the answer.
const JUDGED: u32 = 1 << 6;
const NUMERIC: u32 = 1 << 7;
const FORM: u32 = 3 << 3;
const INLINE: u32 = 0 << 3;
const OWNED: u32 = 1 << 3;
const SLICE: u32 = 2 << 3;
const ROPE: u32 = 3 << 3;
/// Above the flags lies the hash of a flat string, or the depth of a rope.
const FLAG_BITS: u32 = 8;

const MAX_INLINE_BYTES: usize = 128;
/// Two flat strings are copied, not roped, up to this size.
const MAX_COPIED_BYTES: usize = 48;
const MAX_JOINED_IN_PLACE: usize = 256;

/// Where a string grows. Its value is the flag of a buffer with room there.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
enum End {
    Back = 0,
    Front = ROOM_BEFORE,
}

impl End {
    /// Where `len` units lie in a buffer with room at this end.
    fn place(self, (buffer, capacity): (*mut u8, usize), len: usize, wide: u32) -> *mut u8 {
        buffer.wrapping_add(if self == End::Front { (capacity - len) << wide } else { 0 })
    }
}

#[repr(C)]
pub struct Header {
    len: Cell<u32>,
    bits: Cell<u32>,
    data: Cell<*mut u8>,
}

#[repr(C)]
struct Inline<const WORDS: usize> {
    header: Header,
    units: UnsafeCell<MaybeUninit<[u64; WORDS]>>,
}

#[repr(C)]
struct Indirect<'gc> {
    header: Header,
    /// A rope's left part, or a slice's owner.
    first: Cell<Option<Str<'gc>>>,
    second: Cell<Second<'gc>>,
}

#[derive(Clone, Copy)]
union Second<'gc> {
    right: Str<'gc>,
    capacity: usize,
}

unsafe impl<const WORDS: usize> Collect<'_> for Inline<WORDS> {
    const NEEDS_TRACE: bool = false;
}

impl<const WORDS: usize> Drop for Inline<WORDS> {
    fn drop(&mut self) {
        credit(GC_HEADER + size_of::<Self>());
    }
}

impl<'gc> Indirect<'gc> {
    fn edges(&self, visitor: &mut impl Visitor<'gc>) {
        visitor.field("part", self.first.get());
        if self.header.bits.get() & FORM == ROPE {
            visitor.field("part", unsafe { self.second.get().right });
        }
    }

    fn capacity(&self) -> usize {
        if self.header.bits.get() & FORM == OWNED {
            unsafe { self.second.get().capacity }
        } else {
            0
        }
    }

    fn bytes(&self) -> usize {
        GC_HEADER + size_of::<Self>() + (self.capacity() << (self.header.bits.get() & WIDE))
    }
}

unsafe impl<'gc> Collect<'gc> for Indirect<'gc> {
    fn trace<C: Trace<'gc>>(&self, tracer: &mut C) {
        self.edges(&mut Marker(tracer));
    }
}

impl Drop for Indirect<'_> {
    fn drop(&mut self) {
        credit(self.bytes());
        let (mut data, bits) = (self.header.data.get(), self.header.bits.get());
        if bits & ROOM_BEFORE != 0 {
            let room = self.capacity() - self.header.len.get() as usize;
            data = data.wrapping_sub(room << (bits & WIDE));
        }
        match bits & (FORM | WIDE) {
            OWNED => drop(unsafe { Vec::from_raw_parts(data, 0, self.capacity()) }),
            bits if bits == OWNED | WIDE => {
                drop(unsafe { Vec::from_raw_parts(data.cast::<u16>(), 0, self.capacity()) });
            }
            _ => {}
        }
    }
}

/// A pointer to a string. `==` compares addresses.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Str<'gc>(pub(in crate::heap) Gc<'gc, Header>);

impl PartialEq for Str<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        Gc::ptr_eq(self.0, other.0)
    }
}

fn header(len: usize, bits: u32, data: *mut u8) -> Header {
    assert!(len <= MAX_STRING_LENGTH, "a string's length is checked before it is made");
    Header { len: Cell::new(len as u32), bits: Cell::new(bits), data: Cell::new(data) }
}

/// Gives up a text's buffer: its address, and its capacity in units.
fn release(text: Text) -> (*mut u8, usize) {
    buffer_of(&mut ManuallyDrop::new(text))
}

fn buffer_of(text: &mut Text) -> (*mut u8, usize) {
    match text {
        Text::Latin1(bytes) => (bytes.as_mut_ptr(), bytes.capacity()),
        Text::Wide(wide) => (wide.as_mut_ptr().cast(), wide.capacity()),
    }
}

fn empty_text(capacity: usize, wide: u32) -> Text {
    match wide {
        0 => Text::Latin1(Vec::with_capacity(capacity)),
        _ => Text::Wide(Vec::with_capacity(capacity)),
    }
}

fn new_buffer(capacity: usize, wide: u32) -> (*mut u8, usize) {
    release(empty_text(capacity, wide))
}

/// Copies `units`. It can fail only if they are more than a [`PIECE`].
///
/// # Safety
/// `data` has room for `units` from index `at`, and if it is not `wide` they all fit in a byte.
#[inline]
unsafe fn write(data: *mut u8, wide: u32, at: usize, units: Units<'_>) -> budget::Result {
    #[cold]
    unsafe fn by_pieces(data: *mut u8, wide: u32, at: usize, units: Units<'_>) -> budget::Result {
        for part in budget::pieces(units.len()) {
            unsafe { write_whole(data, wide, at + part.start, units.slice(part)) };
        }
        budget::proceed()
    }
    if units.len() > PIECE {
        return unsafe { by_pieces(data, wide, at, units) };
    }
    unsafe { write_whole(data, wide, at, units) };
    Ok(())
}

/// # Safety
/// As for [`write`].
#[inline]
unsafe fn write_whole(data: *mut u8, wide: u32, at: usize, units: Units<'_>) {
    unsafe {
        let (narrow_out, wide_out) = (data.wrapping_add(at), data.cast::<u16>().wrapping_add(at));
        match (wide, units) {
            (0, Units::Latin1(from)) => {
                narrow_out.copy_from_nonoverlapping(from.as_ptr(), from.len())
            }
            (0, Units::Wide(from)) => {
                from.iter().enumerate().for_each(|(i, &unit)| narrow_out.add(i).write(unit as u8));
            }
            (_, Units::Latin1(from)) => {
                from.iter().enumerate().for_each(|(i, &unit)| wide_out.add(i).write(unit.into()));
            }
            (_, Units::Wide(from)) => wide_out.copy_from_nonoverlapping(from.as_ptr(), from.len()),
        }
    }
}

impl<'gc> Str<'gc> {
    /// A copy of `units`, as narrow as they allow.
    #[inline]
    pub fn new(cx: Ctx<'gc>, units: Units<'_>) -> Self {
        let wide = u32::from(!units.fits_latin1());
        let string = Self::unfilled(cx, units.len(), wide);
        let written = unsafe { write(string.0.data.get(), wide, 0, units) };
        if written.is_ok() { string } else { Self::empty(cx) }
    }

    /// Takes over the text's buffer, unless the text is short.
    pub fn from_text(cx: Ctx<'gc>, mut text: Text) -> Self {
        let (len, wide) = (text.len(), u32::from(matches!(text, Text::Wide(_))));
        if len << wide <= MAX_INLINE_BYTES {
            return Self::new(cx, text.units());
        }
        match &mut text {
            Text::Latin1(bytes) => bytes.shrink_to(len + len / 8),
            Text::Wide(units) => units.shrink_to(len + len / 8),
        }
        Self::owned(cx, len, wide, release(text))
    }

    #[inline]
    fn unfilled(cx: Ctx<'gc>, len: usize, wide: u32) -> Self {
        match len << wide {
            0..=8 => Self::inline::<1>(cx, len, wide),
            9..=16 => Self::inline::<2>(cx, len, wide),
            17..=32 => Self::inline::<4>(cx, len, wide),
            33..=48 => Self::inline::<6>(cx, len, wide),
            49..=80 => Self::inline::<10>(cx, len, wide),
            81..=MAX_INLINE_BYTES => Self::inline::<16>(cx, len, wide),
            _ => Self::owned(cx, len, wide, new_buffer(len, wide)),
        }
    }

    fn inline<const WORDS: usize>(cx: Ctx<'gc>, len: usize, wide: u32) -> Self {
        let header = header(len, INLINE | wide, ptr::null_mut());
        let units = UnsafeCell::new(MaybeUninit::uninit());
        let string = Gc::new(cx.mutation(), Inline::<WORDS> { header, units });
        string.header.data.set(string.units.get().cast());
        let string = Str(unsafe { Gc::cast(string) });
        cx.charge_for(string.into(), GC_HEADER + size_of::<Inline<WORDS>>());
        string
    }

    #[inline]
    fn indirect(cx: Ctx<'gc>, header: Header, first: Option<Self>, second: Second<'gc>) -> Self {
        let string = Indirect { header, first: Cell::new(first), second: Cell::new(second) };
        let bytes = string.bytes();
        let string = Str(unsafe { Gc::cast(Gc::new(cx.mutation(), string)) });
        cx.charge_for(string.into(), bytes);
        string
    }

    fn owned(cx: Ctx<'gc>, len: usize, flags: u32, (data, capacity): (*mut u8, usize)) -> Self {
        Self::indirect(cx, header(len, OWNED | flags, data), None, Second { capacity })
    }

    #[inline]
    fn slice_of(cx: Ctx<'gc>, owner: Self, data: *mut u8, len: usize) -> Self {
        let header = header(len, SLICE | owner.wide(), data);
        Self::indirect(cx, header, Some(owner), Second { capacity: 0 })
    }

    #[inline(always)]
    fn form(self) -> u32 {
        self.0.bits.get() & FORM
    }

    #[inline(always)]
    fn wide(self) -> u32 {
        self.0.bits.get() & WIDE
    }

    #[inline(always)]
    fn parts(self) -> Option<&'gc Indirect<'gc>> {
        (self.form() != INLINE).then(|| Gc::as_ref(unsafe { Gc::cast::<Indirect>(self.0) }))
    }

    /// The `Owned` string whose buffer holds this one's units.
    #[inline]
    fn owner(self) -> Option<Self> {
        match self.form() {
            OWNED => Some(self),
            SLICE => self.parts()?.first.get(),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.len.get() as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The size of the units, were the string flat.
    #[inline(always)]
    pub fn flat_bytes(self) -> usize {
        self.len() << self.wide()
    }

    #[inline(always)]
    pub fn is_interned(self) -> bool {
        self.0.bits.get() & INTERNED != 0
    }

    pub(super) fn mark_interned(self) {
        self.0.bits.set(self.0.bits.get() | INTERNED);
    }

    /// Whether it is how some number prints. `judge` is slow, and so is asked only once.
    pub(in crate::heap) fn is_numeric(self, judge: impl FnOnce() -> bool) -> bool {
        if self.0.bits.get() & JUDGED == 0 {
            let answer = if judge() { NUMERIC } else { 0 };
            self.0.bits.set(self.0.bits.get() | JUDGED | answer);
        }
        self.0.bits.get() & NUMERIC != 0
    }

    #[inline(always)]
    pub(super) fn stored_hash(self) -> u32 {
        self.0.bits.get() >> FLAG_BITS
    }

    #[inline(always)]
    pub(super) fn store_hash(self, hash: u32) {
        self.0.bits.set(self.0.bits.get() & ((1 << FLAG_BITS) - 1) | hash << FLAG_BITS);
    }

    /// The units, unless the string is still a rope.
    #[inline(always)]
    pub fn flat(self) -> Option<Units<'gc>> {
        let data = self.0.data.get();
        (!data.is_null()).then(|| match self.wide() {
            0 => Units::Latin1(unsafe { slice::from_raw_parts(data, self.len()) }),
            _ => Units::Wide(unsafe { slice::from_raw_parts(data.cast(), self.len()) }),
        })
    }

    /// Whether [`units`](Self::units) is quick and fits in memory. A fast path declines if not.
    #[inline(always)]
    pub fn can_flatten(self, cx: Ctx<'gc>) -> bool {
        self.form() != ROPE || (self.len() <= LONG && cx.meter.affords(self.flat_bytes()))
    }

    /// The same for a pass over the units, such as hashing or comparing them.
    #[inline(always)]
    pub fn can_read_whole(self, cx: Ctx<'gc>) -> bool {
        self.len() <= LONG && self.can_flatten(cx)
    }

    /// The units, after flattening a rope whatever its size.
    #[inline(always)]
    pub fn units(self, cx: Ctx<'gc>) -> Units<'gc> {
        self.flat().unwrap_or_else(|| self.flatten_whole(cx))
    }

    #[cold]
    #[inline(never)]
    fn flatten_whole(self, cx: Ctx<'gc>) -> Units<'gc> {
        _ = budget::suspended(|| self.flatten(cx, None));
        self.flat().expect("nothing stops the copy")
    }

    /// Flattens a rope, unless the budget runs out first.
    pub fn try_flatten(self, cx: Ctx<'gc>) -> budget::Result {
        if self.form() == ROPE { self.flatten(cx, None) } else { Ok(()) }
    }

    #[inline(never)]
    fn flatten(self, cx: Ctx<'gc>, will_grow: Option<End>) -> budget::Result {
        let (len, wide) = (self.len(), self.wide());
        let rope = self.parts().expect("only a rope is not flat");
        // A short end on a long string is the mark of a loop that adds to it and reads it in turn.
        let is_bulk = |part: Self| {
            len > MAX_JOINED_IN_PLACE && part.form() != ROPE && part.len() > len - len / 8
        };
        let grows_at = will_grow
            .or(rope.first.get().is_some_and(is_bulk).then_some(End::Back))
            .or(is_bulk(unsafe { rope.second.get().right }).then_some(End::Front));
        let roomy = len + len / 2;
        let grows_at = grows_at.filter(|_| cx.meter.affords(roomy << wide));
        let mut buffer = empty_text(if grows_at.is_some() { roomy } else { len }, wide);
        let data = grows_at.unwrap_or(End::Back).place(buffer_of(&mut buffer), len, wide);
        cx.meter.spend(len / 64);

        // From the right, so that the usual left-deep rope needs no stack.
        let (mut pending, mut end) = (SmallVec::<[Self; 16]>::from_elem(self, 1), len);
        while let Some(part) = pending.pop() {
            budget::step()?;
            if let Some(units) = part.flat() {
                budget::steps(units.len() / 8)?;
                end -= units.len();
                unsafe { write(data, wide, end, units) }?;
            } else if let Some(rope) = part.parts() {
                pending.extend(rope.first.get());
                pending.push(unsafe { rope.second.get().right });
            }
        }

        let (_, capacity) = release(buffer);
        rope.header.data.set(data);
        if let Some(end) = grows_at {
            let owner = Self::owned(cx, len, GROWABLE | end as u32 | wide, (data, capacity));
            cx.barrier(owner.into());
            rope.header.bits.set(SLICE | wide);
            rope.first.set(Some(owner));
        } else {
            cx.meter.charge(capacity << wide);
            rope.header.bits.set(OWNED | wide);
            rope.first.set(None);
            rope.second.set(Second { capacity });
        }
        Ok(())
    }

    /// Whether a part this long would share the buffer. It must cover a quarter of it, so that a
    /// small string never keeps a large one alive.
    #[inline]
    fn shares(self, len: usize) -> bool {
        len > MAX_COPIED_BYTES && self.owner().is_some_and(|owner| len >= owner.len() / 4)
    }

    /// The bytes that making a part this long would copy.
    #[inline]
    pub fn bytes_to_cut(self, len: usize) -> usize {
        if self.shares(len) { 0 } else { len << self.wide() }
    }

    /// A part of the string.
    #[inline]
    pub fn substring(self, cx: Ctx<'gc>, range: Range<usize>) -> Self {
        let units = self.units(cx).slice(range.clone());
        match (units.len(), self.owner()) {
            (len, _) if len == self.len() => self,
            (0, _) => Self::empty(cx),
            (1, _) => Self::from_unit(cx, units.get(0).unwrap_or(0)),
            (len, Some(owner)) if self.shares(len) || cx.tracker.v8_slices(len) => {
                let data = self.0.data.get().wrapping_add(range.start << self.wide());
                let slice = Self::slice_of(cx, owner, data, len);
                if !self.shares(len) {
                    cx.tracker.unplaced.borrow_mut().push(slice.into());
                    cx.meter.request_poll();
                }
                slice
            }
            _ => Self::new(cx, units),
        }
    }

    pub(in crate::heap) fn inspect(self, visitor: &mut impl Visitor<'gc>) -> usize {
        let Some(parts) = self.parts() else {
            let room = [8, 16, 32, 48, 80, 128].into_iter().find(|&room| room >= self.flat_bytes());
            return GC_HEADER + size_of::<Header>() + room.unwrap_or(0);
        };
        parts.edges(visitor);
        parts.bytes()
    }
}

#[cfg(feature = "jit")]
pub mod offsets {
    use super::Header;
    use std::mem::offset_of;

    pub const STRING_LENGTH: i32 = offset_of!(Header, len) as i32;
    pub const STRING_BITS: i32 = offset_of!(Header, bits) as i32;
    pub const STRING_DATA: i32 = offset_of!(Header, data) as i32;
    // Among the bits.
    pub const STRING_WIDE: i32 = super::WIDE as i32;
    pub const STRING_INTERNED: i32 = super::INTERNED as i32;
}
