//! A frame on the stack as safe code sees it: each use of a register is checked.
//!
//! Rule of this file's `unsafe`: a view is made only by [`Stack`], for a frame that is on it. Whatever
//! can move or pop frames is `unsafe`, and its caller keeps no view across that.
#![allow(unsafe_code)]

use super::*;
use crate::bytecode::Reg;

#[derive(Clone, Copy)]
pub struct FrameView<'gc> {
    pub(super) frame: Frame<'gc>,
    /// Where the frame stands or will go on, or null if it has been abandoned.
    pub(super) pc: Pc,
    /// The link of the frame above it, which says which of those `pc` is.
    pub(super) callee_link: Link,
}

impl<'gc> FrameView<'gc> {
    /// # Safety
    /// The frame is used as [`Frame`]'s rules say.
    #[inline(always)]
    pub unsafe fn unchecked(self) -> Frame<'gc> {
        self.frame
    }

    #[inline(always)]
    pub fn code(self) -> Code<'gc> {
        self.frame.code()
    }

    #[inline(always)]
    pub fn callee(self) -> Object<'gc> {
        self.frame.callee()
    }

    #[inline(always)]
    pub fn link(self) -> Link {
        self.frame.link()
    }

    #[inline(always)]
    pub fn coroutine(self) -> Option<Coroutine<'gc>> {
        self.frame.coroutine()
    }

    #[inline(always)]
    pub fn position(self) -> FramePosition {
        let index = || self.code().index_of(self.pc);
        match (self.callee_link.has(Link::ENTRY), self.callee_link.has(Link::STEP)) {
            _ if self.pc.is_null() => FramePosition::Abandoned,
            (true, _) => FramePosition::Before(index()),
            // The driver may have to finish the step, which then needs its operands.
            (_, true) => FramePosition::Before(index() - 1),
            _ => FramePosition::Across(index() - 1),
        }
    }

    /// The index of the instruction that it stands at.
    #[inline(always)]
    pub fn index(self) -> u32 {
        self.position().index().expect("the frame has not been abandoned")
    }

    /// It panics unless the register is live where the frame stands.
    #[inline]
    pub fn get(self, register: Reg) -> Value<'gc> {
        assert!(self.code().is_live(self.position(), register), "a dead register was read");
        unsafe { self.frame.get(register) }
    }

    /// What a register holds, unless the frame will not read it again.
    pub fn live_register(self, register: Reg) -> Option<Value<'gc>> {
        self.code().is_live(self.position(), register).then(|| unsafe { self.frame.get(register) })
    }

    #[inline(always)]
    pub fn set(self, register: Reg, value: impl Into<Value<'gc>>) {
        assert!(register < self.code().registers());
        unsafe { self.frame.set(register, value) }
    }

    /// The arguments as they were passed, for the first instruction, which no poll comes before.
    pub fn arguments(self) -> &'gc [Value<'gc>] {
        assert!(self.position() == FramePosition::Before(0));
        unsafe { self.frame.arguments() }
    }

    pub fn new_target(self) -> Option<Value<'gc>> {
        self.link().has(Link::CONSTRUCT).then(|| self.frame.new_target())
    }

    /// The target and what was asked of it, if this is a proxy's trap that the loop has called.
    pub fn trap_request(self) -> Option<(Value<'gc>, Value<'gc>)> {
        self.link().has(Link::TRAP).then(|| (self.frame.subject(), self.frame.new_target()))
    }

    /// The upvalue that all closures over this live register share.
    pub fn open_upvalue(self, cx: Ctx<'gc>, register: Reg) -> Upvalue<'gc> {
        self.get(register);
        cx.open_upvalue(self.frame, register)
    }

    pub fn has_open_upvalue(self, cx: Ctx<'gc>, register: Reg) -> bool {
        register < self.code().registers() && cx.has_open_upvalue(self.frame, register)
    }

    pub fn close_upvalues(self, cx: Ctx<'gc>, from: Reg) {
        cx.close_upvalues(self.frame, from.min(self.code().registers()));
    }

    pub fn start_coroutine(self, cx: Ctx<'gc>, owner: Value<'gc>) -> Coroutine<'gc> {
        Coroutine::start(cx, self.frame, owner)
    }

    /// Saves a coroutine's frame at its instruction, and makes what is left an ordinary frame. A
    /// register that is `None` takes nothing when it is resumed.
    pub fn suspend(self, cx: Ctx<'gc>, dst: Option<Reg>, mode: Option<Reg>) {
        let (code, none) = (self.code(), self.code().registers());
        let [dst, mode] = [dst, mode].map(|register| register.map_or(none, |it| it.min(none)));
        let resumption = Resumption { dst, mode, next: code.pc_of(self.index() + 1) };
        let coroutine = self.coroutine().expect("the verifier has seen `Start` run");
        coroutine.suspend(cx, self.frame, resumption);
        self.frame.set_link(self.link().without(Link::COROUTINE));
    }

    /// Ends its coroutine, if it has one, and makes it an ordinary frame.
    pub fn finish_coroutine(self, cx: Ctx<'gc>) {
        self.coroutine().inspect(|coroutine| coroutine.finish(cx));
        self.frame.set_link(self.link().without(Link::COROUTINE));
    }

    pub fn edges(self, visitor: &mut impl Visitor<'gc>) {
        self.frame.edges(self.position(), visitor);
    }
}
