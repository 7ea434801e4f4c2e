//! One frame on the VM's stack.
//!
//! ```text
//!     -5               -4                 -3          -2     -1      0      1..
//! new.target | instance or coroutine | return address | link | callee | this | registers
//! ```
//!
//! The first two words mean something only under the link's `CONSTRUCT`, `COROUTINE` or `TRAP` flags.
//!
//! Rules of this file's `unsafe`: a `Frame` points at register 0 of a frame that is on the stack,
//! and is not kept while the stack may grow. Getting one is `unsafe`, and is that promise; safe code
//! has a [`FrameView`].
//! A register is read only where the verified code has it live, since a dead one may hold dangling bits.
#![allow(unsafe_code)]

use super::*;
use crate::bytecode::Reg;

/// The words of a frame that lie before its registers.
pub const FRAME_HEADER: usize = 5;
/// The most arguments that one call can pass.
pub const MAX_ARGUMENTS: usize = 1 << 20;

/// How a frame is tied to its caller.
///
/// ```text
/// argument count: 24 | flags: 8 | the caller's register for the result: 16 | distance: 16
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Link(u64);

impl Link {
    /// The driver made the call, and gets the result. The return address is then where the frame
    /// below stands, not the instruction after it.
    pub const ENTRY: u8 = 1;
    pub const CONSTRUCT: u8 = 2;
    pub const COROUTINE: u8 = 4;
    /// The caller is an `IterStep`, which unpacks the result.
    pub const STEP: u8 = 8;
    /// The callee is a proxy's `get`. The first two words hold the key and the target.
    pub const GET_TRAP: u8 = 16;
    /// The same for `set`, with an array of the key and the value.
    pub const SET_TRAP: u8 = 32;
    /// Native code is running the frame, and waits for the interpreter to finish an instruction.
    #[cfg(feature = "jit")]
    pub const AWAITED: u8 = 64;
    pub const TRAP: u8 = Link::GET_TRAP | Link::SET_TRAP;

    /// A call from a frame with this many registers. `dst` may be one past them, to be ignored.
    #[inline(always)]
    pub const fn new(caller_registers: u16, dst: Reg, argument_count: usize) -> Self {
        let distance = caller_registers as u64 + FRAME_HEADER as u64;
        Link(distance | (dst as u64) << 16).with_argument_count(argument_count)
    }

    #[inline(always)]
    pub const fn with_argument_count(self, count: usize) -> Self {
        Link(self.0 & ((1 << 40) - 1) | (count as u64) << 40)
    }

    #[inline(always)]
    pub const fn with(self, flags: u8) -> Self {
        Link(self.0 | (flags as u64) << 32)
    }

    #[inline(always)]
    pub const fn without(self, flags: u8) -> Self {
        Link(self.0 & !((flags as u64) << 32))
    }

    /// In words, from the caller's register 0 to the callee's.
    #[inline(always)]
    pub const fn distance(self) -> usize {
        self.0 as u16 as usize
    }

    #[inline(always)]
    pub const fn dst(self) -> Reg {
        (self.0 >> 16) as Reg
    }

    #[inline(always)]
    pub const fn has(self, flags: u8) -> bool {
        (self.0 >> 32) as u8 & flags != 0
    }

    #[inline(always)]
    pub const fn argument_count(self) -> usize {
        (self.0 >> 40) as usize
    }
}

/// Where a frame stands, which decides the registers that it still needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FramePosition {
    /// About to run this instruction, perhaps again.
    Before(u32),
    /// Waiting in this instruction for a call or a resumption.
    Across(u32),
    /// It will run no more.
    Abandoned,
}

impl FramePosition {
    pub fn index(self) -> Option<u32> {
        match self {
            FramePosition::Before(index) | FramePosition::Across(index) => Some(index),
            FramePosition::Abandoned => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Frame<'gc>(pub(super) *mut Value<'gc>);

macro_rules! header_words {
    ($($offset:literal: $get:ident, $set:ident: $type:ty;)*) => {$(
        #[inline(always)]
        pub fn $get(self) -> $type {
            unsafe { self.0.sub($offset).cast::<$type>().read() }
        }

        #[inline(always)]
        pub fn $set(self, word: $type) {
            unsafe { self.0.sub($offset).cast::<$type>().write(word) }
        }
    )*};
}

impl<'gc> Frame<'gc> {
    header_words! {
        1: callee, set_callee: Object<'gc>;
        2: link, set_link: Link;
        3: return_address, set_return_address: Pc;
        4: subject, set_subject: Value<'gc>;
        5: new_target, set_new_target: Value<'gc>;
    }

    #[inline(always)]
    pub fn code(self) -> Code<'gc> {
        unsafe { self.callee().code_unchecked() }
    }

    #[inline(always)]
    pub fn coroutine(self) -> Option<Coroutine<'gc>> {
        self.link().has(Link::COROUTINE).then(|| unsafe { self.subject().node_unchecked() })
    }

    #[inline(always)]
    pub fn link_to(self, callee: Object<'gc>, link: Link, return_address: Pc) {
        self.set_callee(callee);
        self.set_link(link);
        self.set_return_address(return_address);
    }

    /// Makes a linked frame that of `new`. A derived class has the hole as its `instance`.
    #[inline(always)]
    pub fn mark_as_construction(self, instance: Value<'gc>, new_target: Value<'gc>) {
        self.set_link(self.link().with(Link::CONSTRUCT));
        self.set_subject(instance);
        self.set_new_target(new_target);
    }

    #[inline(always)]
    pub fn address(self, register: Reg) -> *mut Value<'gc> {
        self.word(register.into())
    }

    /// The address of a register, or of an argument past the registers.
    #[inline(always)]
    pub fn word(self, index: usize) -> *mut Value<'gc> {
        unsafe { self.0.add(index) }
    }

    /// # Safety
    /// The register is live where the frame stands, or has been written since the last collection.
    #[inline(always)]
    pub unsafe fn get(self, register: Reg) -> Value<'gc> {
        unsafe { self.address(register).read() }
    }

    /// # Safety
    /// The frame has room for the register. One past its last is always free.
    #[inline(always)]
    pub unsafe fn set(self, register: Reg, value: impl Into<Value<'gc>>) {
        unsafe { self.address(register).write(value.into()) }
    }

    /// The arguments as they were passed.
    ///
    /// # Safety
    /// Nothing has run or collected since the call.
    #[inline(always)]
    pub unsafe fn arguments(self) -> &'gc [Value<'gc>] {
        unsafe { std::slice::from_raw_parts(self.word(1), self.link().argument_count()) }
    }

    /// Where the frame of a call with this link goes.
    #[inline(always)]
    pub fn above(self, link: Link) -> Self {
        Frame(self.word(link.distance()))
    }

    #[inline(always)]
    pub fn below(self, link: Link) -> Self {
        Frame(unsafe { self.0.sub(link.distance()) })
    }

    pub(super) fn edges(self, place: FramePosition, visitor: &mut impl Visitor<'gc>) {
        visitor.field("running function", self.callee());
        if self.link().has(Link::CONSTRUCT | Link::TRAP) {
            visitor.field("new.target", self.new_target());
        }
        if self.link().has(Link::CONSTRUCT | Link::COROUTINE | Link::TRAP) {
            visitor.field("instance", self.subject());
        }
        let mut visit = |register: Reg| {
            visitor.edge(Edge::Variable(register.into()), unsafe { self.get(register) })
        };
        self.code().live_registers(place, &mut visit);
    }
}

#[cfg(feature = "jit")]
impl Link {
    pub const fn bits(self) -> u64 {
        self.0
    }

    pub const fn flag_bits(flags: u8) -> u64 {
        Link(0).with(flags).0
    }
}

#[cfg(feature = "jit")]
impl Frame<'_> {
    /// The address that native code knows it by.
    #[inline(always)]
    pub fn expose(self) -> usize {
        self.0.expose_provenance()
    }

    /// # Safety
    /// A frame lies at this address.
    #[inline(always)]
    pub unsafe fn at(address: usize) -> Self {
        Frame(std::ptr::with_exposed_provenance_mut(address))
    }
}
