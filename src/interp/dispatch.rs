//! Records, and how one handler passes control to the next.
//!
//! A linked instruction is a *record*: the address of its handler, then an [`Op`]. With
//! `tail_calls` a handler ends by jumping to the next; otherwise it returns to a loop.
//!
//! A call is a jump only if no local of the handler has its address taken. So `run` and `warm` call
//! nothing that takes a reference to a local, and all other work goes in `cold`, which returns.
//! Only speed depends on that: see [`native_depth`].

pub use super::next::Next;
use super::{native_depth, next};
use crate::bytecode::Reg;
use crate::heap::{Ctx, Frame, Pc, Value};

/// Why the loop has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Exit {
    /// The frame that the driver pushed has returned `result`.
    Done,
    /// The instruction at `pc` is to run again after a poll.
    Poll,
    /// The same, for an instruction that costs no fuel.
    Settle,
    /// The instruction at `pc` needs its general form.
    Slow,
    /// The `IterStep` at `pc` got `result` from `next`, and cannot read it without running script.
    Unpack,
    /// The instruction at `pc` calls a builtin, whose frame lies above the top one.
    Builtin,
    /// The top frame has just been called, and its function is to be compiled or linked.
    Prepare,
    /// There is native code for the top frame at `pc`.
    #[cfg(feature = "jit")]
    Native,
    /// The same, for a frame that the driver has just pushed. The loop has not run at all.
    #[cfg(feature = "jit")]
    Compiled,
    /// The instruction that native code was waiting for is done, and the top frame stands at `pc`.
    #[cfg(feature = "jit")]
    Awaited,
}

pub type Handler<'gc> = fn(Pc, Frame<'gc>, Ctx<'gc>) -> Next;

#[repr(C, align(8))]
pub struct Record<'gc, O> {
    pub handler: Handler<'gc>,
    pub op: O,
}

/// The size of a record in words. It is never below two.
pub const fn words<O>() -> usize {
    let words = size_of::<Record<O>>() / 8;
    if words < 2 { 2 } else { words }
}

/// The operands of one instruction, and its fast paths from the most likely down.
pub trait Op<'gc>: Sized + 'gc {
    /// It goes on through `T`, which lets two instructions share one dispatch.
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        at.resume_checked(call_cold::<Self>(at.pc, at.frame, at.cx))
    }

    /// A second handler, so that the first needs few registers.
    #[inline(always)]
    fn warm(&self, at: At<'gc>) -> Next {
        at.cold::<Self>()
    }

    /// Where to go on, or `None` to leave the instruction to the driver.
    #[inline(always)]
    fn cold(&self, _: At<'gc>) -> Option<Go<'gc>> {
        None
    }
}

/// What follows an instruction that falls through.
pub trait Then<'gc> {
    fn then(at: At<'gc>) -> Next;
}

/// The handler named in the next record.
pub struct Dispatch;

impl<'gc> Then<'gc> for Dispatch {
    #[inline(always)]
    fn then(at: At<'gc>) -> Next {
        if cfg!(tail_calls) {
            return at.handler()(at.pc, at.frame, at.cx);
        }
        next::go_on(at)
    }
}

#[inline(never)]
pub fn handler<'gc, O: Op<'gc>, T: Then<'gc>>(pc: Pc, frame: Frame<'gc>, cx: Ctx<'gc>) -> Next {
    let at = At { pc, frame, cx };
    unsafe { at.op::<O>() }.run::<T>(at)
}

#[inline(never)]
fn warm_handler<'gc, O: Op<'gc>>(pc: Pc, frame: Frame<'gc>, cx: Ctx<'gc>) -> Next {
    let at = At { pc, frame, cx };
    unsafe { at.op::<O>() }.warm(at)
}

#[inline(never)]
fn cold_handler<'gc, O: Op<'gc>>(pc: Pc, frame: Frame<'gc>, cx: Ctx<'gc>) -> Next {
    At { pc, frame, cx }.resume_checked(call_cold::<O>(pc, frame, cx))
}

#[inline(never)]
fn call_cold<'gc, O: Op<'gc>>(pc: Pc, frame: Frame<'gc>, cx: Ctx<'gc>) -> Go<'gc> {
    let at = At { pc, frame, cx };
    unsafe { at.op::<O>() }.cold(at).unwrap_or_else(|| at.stop(Exit::Slow))
}

#[inline(never)]
fn barrier_handler<'gc>(
    pc: Pc,
    frame: Frame<'gc>,
    cx: Ctx<'gc>,
    stored: Value<'gc>,
    also: Value<'gc>,
) -> Next {
    cx.barrier(stored);
    cx.barrier(also);
    Dispatch::then(At { pc, frame, cx })
}

/// Where to go on.
#[derive(Clone, Copy)]
pub struct Go<'gc> {
    pub pc: Pc,
    pub frame: Frame<'gc>,
}

/// A record with no operands, outside any function.
#[repr(C, align(8))]
pub struct Stub(pub for<'gc> fn(Pc, Frame<'gc>, Ctx<'gc>) -> Next);

static EXITS: [Stub; 7] = [
    Stub(|_, _, _| next::leave(Exit::Done)),
    Stub(|_, _, _| next::leave(Exit::Poll)),
    Stub(|_, _, _| next::leave(Exit::Settle)),
    Stub(|_, _, _| next::leave(Exit::Slow)),
    Stub(|_, _, _| next::leave(Exit::Unpack)),
    Stub(|_, _, _| next::leave(Exit::Builtin)),
    Stub(|_, _, _| next::leave(Exit::Prepare)),
];

/// An exit must be run at once: going by way of the loop would overwrite where the frame stopped.
#[inline(always)]
fn is_exit(pc: Pc) -> bool {
    EXITS.as_ptr_range().contains(&pc.cast())
}

/// The machine at one instruction. It never leaves this folder, where each register that is used is
/// an operand of that verified instruction.
#[derive(Clone, Copy)]
pub struct At<'gc> {
    pub pc: Pc,
    pub frame: Frame<'gc>,
    pub cx: Ctx<'gc>,
}

impl<'gc> At<'gc> {
    /// # Safety
    /// The record's operands are those of an `O`.
    #[inline(always)]
    pub unsafe fn op<O>(self) -> &'gc O {
        unsafe { &(*self.pc.cast::<Record<O>>()).op }
    }

    #[inline(always)]
    fn handler(self) -> Handler<'gc> {
        unsafe { self.pc.cast::<Handler>().read() }
    }

    /// Has this record run as an `O` from now on.
    ///
    /// # Safety
    /// Its operands are those of an `O`, which means the same.
    #[inline(always)]
    pub unsafe fn specialise<O: Op<'gc>>(self) {
        #[cfg(feature = "jit")]
        if self.handler() as usize == self.cx.native.hook.get() {
            return;
        }
        unsafe { self.pc.cast::<Handler>().cast_mut().write(handler::<O, Dispatch>) }
    }

    #[inline(always)]
    pub fn get(self, register: Reg) -> Value<'gc> {
        unsafe { self.frame.get(register) }
    }

    #[inline(always)]
    pub fn set(self, register: Reg, value: impl Into<Value<'gc>>) {
        unsafe { self.frame.set(register, value) }
    }

    /// The record after this one, which is an `O`.
    #[inline(always)]
    pub fn after<O>(self) -> Pc {
        self.pc.wrapping_add(words::<O>())
    }

    #[inline(always)]
    pub fn next<O, T: Then<'gc>>(self) -> Next {
        T::then(At { pc: self.after::<O>(), ..self })
    }

    /// Writes the result, and goes on.
    #[inline(always)]
    pub fn give<O, T: Then<'gc>>(self, dst: Reg, value: impl Into<Value<'gc>>) -> Next {
        self.set(dst, value);
        self.next::<O, T>()
    }

    /// Goes on after storing these into the heap.
    #[inline(always)]
    pub fn stored<O, T: Then<'gc>>(self, value: Value<'gc>, also: Value<'gc>) -> Next {
        if self.cx.is_marking() {
            std::hint::cold_path();
            return barrier_handler(self.after::<O>(), self.frame, self.cx, value, also);
        }
        self.next::<O, T>()
    }

    /// Jumps by `offset` bytes. A jump backwards is a turn of a loop, and may have to poll first.
    #[inline(always)]
    pub fn jump<const BACK: bool>(self, offset: i32) -> Next {
        if BACK && self.is_deep() {
            return self.restart();
        }
        if BACK && !self.cx.meter.tick() {
            return self.poll();
        }
        self.resume(self.go_by(offset))
    }

    /// Returns to the loop, which runs this record again. Nothing of it may have been done.
    #[inline(always)]
    pub fn restart(self) -> Next {
        std::hint::cold_path();
        next::go_on(self)
    }

    /// Leaves the loop after a tick that failed.
    #[inline(always)]
    pub fn poll(self) -> Next {
        self.cx.meter.refund_tick();
        self.exit(Exit::Poll)
    }

    #[inline(always)]
    pub fn exit(self, why: Exit) -> Next {
        unsafe { self.cx.stack.set_top(self.frame, self.pc) };
        next::leave(why)
    }

    /// Runs a specialised record as the `O` that it was.
    #[inline(always)]
    pub fn retry_as<O: Op<'gc>>(self) -> Next {
        std::hint::cold_path();
        handler::<O, Dispatch>(self.pc, self.frame, self.cx)
    }

    #[inline(always)]
    pub fn warm<O: Op<'gc>>(self) -> Next {
        std::hint::cold_path();
        warm_handler::<O>(self.pc, self.frame, self.cx)
    }

    #[inline(always)]
    pub fn cold<O: Op<'gc>>(self) -> Next {
        std::hint::cold_path();
        cold_handler::<O>(self.pc, self.frame, self.cx)
    }

    #[inline(always)]
    pub fn resume(self, Go { pc, frame }: Go<'gc>) -> Next {
        if !cfg!(tail_calls) && is_exit(pc) {
            return At { pc, ..self }.handler()(pc, frame, self.cx);
        }
        Dispatch::then(At { pc, frame, cx: self.cx })
    }

    /// As [`resume`](Self::resume), for a `go` that may be a call, a return or a jump backwards.
    #[inline(always)]
    pub fn resume_checked(self, go: Go<'gc>) -> Next {
        if self.is_deep() && !is_exit(go.pc) {
            return At { pc: go.pc, frame: go.frame, cx: self.cx }.restart();
        }
        self.resume(go)
    }

    // The same ways on, for `cold`.

    #[inline(always)]
    pub fn go_on<O>(self) -> Option<Go<'gc>> {
        Some(Go { pc: self.after::<O>(), frame: self.frame })
    }

    #[inline(always)]
    pub fn go_with<O>(self, dst: Reg, value: impl Into<Value<'gc>>) -> Option<Go<'gc>> {
        self.set(dst, value);
        self.go_on::<O>()
    }

    #[inline(always)]
    pub fn go_by(self, offset: i32) -> Go<'gc> {
        Go { pc: self.pc.wrapping_byte_offset(offset as isize), frame: self.frame }
    }

    #[inline(always)]
    pub fn stop(self, why: Exit) -> Go<'gc> {
        unsafe { self.cx.stack.set_top(self.frame, self.pc) };
        Go { pc: std::ptr::from_ref(&EXITS[why as usize]).cast(), frame: self.frame }
    }

    /// Spends a unit of fuel, or else says how to poll.
    #[inline(always)]
    pub fn tick(self) -> Result<(), Go<'gc>> {
        if self.cx.meter.tick() {
            return Ok(());
        }
        self.cx.meter.refund_tick();
        Err(self.stop(Exit::Poll))
    }
}

/// Runs from the record at `pc`.
///
/// # Safety
/// The frame is the newest, and the registers that are live at `pc` hold values.
#[inline(always)]
pub unsafe fn run<'gc>(cx: Ctx<'gc>, mut frame: Frame<'gc>, mut pc: Pc) -> Exit {
    native_depth::set_floor(cx);
    loop {
        match next::unpack((At { pc, frame, cx }).handler()(pc, frame, cx), cx) {
            Ok(go) => Go { pc, frame } = go,
            Err(exit) => return exit,
        }
    }
}

/// An operand that is read, in one of the three forms that handlers are specialised for.
pub trait Source<'gc>: Copy + 'gc {
    fn read(self, at: At<'gc>) -> Value<'gc>;
}

impl<'gc> Source<'gc> for Reg {
    #[inline(always)]
    fn read(self, at: At<'gc>) -> Value<'gc> {
        at.get(self)
    }
}

impl<'gc> Source<'gc> for i32 {
    #[inline(always)]
    fn read(self, _: At<'gc>) -> Value<'gc> {
        Value::int(self)
    }
}

impl<'gc> Source<'gc> for Value<'gc> {
    #[inline(always)]
    fn read(self, _: At<'gc>) -> Value<'gc> {
        self
    }
}

/// The registers of a call or literal: a short list lies in the record, a long one in the unit.
pub trait List<'gc>: AsRef<[Reg]> + Copy + 'gc {
    #[inline(always)]
    fn values(&self, at: At<'gc>) -> impl ExactSizeIterator<Item = Value<'gc>> {
        self.as_ref().iter().map(move |&register| at.get(register))
    }
}

impl<const N: usize> List<'_> for [Reg; N] {}

impl<'gc> List<'gc> for &'gc [Reg] {}

/// An instruction that has no fast path.
pub struct General;

impl<'gc> Op<'gc> for General {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        at.exit(Exit::Slow)
    }
}
