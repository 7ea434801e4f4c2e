//! Handlers that the native tier puts in the place of others, to watch a function or to stop in it.

use super::dispatch::*;
use crate::bytecode::Label;
use crate::heap::{Code, Ctx, Frame, Link, Pc};

/// A handler, held apart from any one call of `mutate`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct RawHandler(usize);

impl RawHandler {
    fn new(handler: Handler<'_>) -> Self {
        RawHandler((handler as *const ()).expose_provenance())
    }

    pub fn address(self) -> usize {
        self.0
    }

    #[inline(always)]
    fn get<'gc>(self) -> Handler<'gc> {
        unsafe { std::mem::transmute(std::ptr::with_exposed_provenance::<()>(self.0)) }
    }
}

pub trait Hook {
    /// Hears of a call of a function that has no native code, and may give it some.
    fn on_call<'gc>(cx: Ctx<'gc>, code: Code<'gc>);

    /// Hears that a record is about to run. Gives its handler, or `None` for native code.
    fn before<'gc>(cx: Ctx<'gc>, frame: Frame<'gc>, pc: Pc) -> Option<RawHandler>;
}

fn hooked_record<'gc, H: Hook>(pc: Pc, frame: Frame<'gc>, cx: Ctx<'gc>) -> Next {
    let at = At { pc, frame, cx };
    if frame.link().has(Link::AWAITED) {
        return at.exit(Exit::Awaited);
    }
    match H::before(cx, frame, pc) {
        Some(handler) => handler.get()(pc, frame, cx),
        None => at.exit(Exit::Native),
    }
}

fn hooked_call<'gc, H: Hook>(_: Pc, frame: Frame<'gc>, cx: Ctx<'gc>) -> Next {
    let code = frame.code();
    if !code.native.is_compiled.get() {
        match code.native.unheard_calls.get().checked_sub(1) {
            Some(fewer) => code.native.unheard_calls.set(fewer),
            None => H::on_call(cx, code),
        }
    }
    let at = At { pc: code.native.start.get(), frame, cx };
    if code.native.is_compiled.get() {
        return at.exit(Exit::Native);
    }
    Dispatch::then(at)
}

/// The handler for any record, which tells `H`.
pub fn hook<H: Hook>() -> RawHandler {
    RawHandler::new(hooked_record::<H>)
}

/// Where a call can start, so that it tells `H`.
pub fn hooked_entry<H: Hook>() -> Pc {
    std::ptr::from_ref::<Stub>(const { &Stub(hooked_call::<H>) }).cast()
}

pub fn handler_at(code: Code<'_>, index: Label) -> RawHandler {
    unsafe { code.pc_of(index).cast::<RawHandler>().read() }
}

/// # Safety
/// The handler is a hook, or one that the linker has chosen for this instruction.
pub unsafe fn set_handler(code: Code<'_>, index: Label, handler: RawHandler) {
    unsafe { code.pc_of(index).cast::<RawHandler>().cast_mut().write(handler) }
}

/// Runs from the record at `pc`, with `handler` in the place of its own.
///
/// # Safety
/// The linker has chosen the handler for that instruction, and the frame stands before it.
#[inline(always)]
pub unsafe fn run_with<'gc>(handler: RawHandler, cx: Ctx<'gc>, frame: Frame<'gc>, pc: Pc) -> Exit {
    super::native_depth::set_floor(cx);
    match super::next::unpack(handler.get()(pc, frame, cx), cx) {
        Ok(go) => unsafe { run(cx, go.frame, go.pc) },
        Err(exit) => exit,
    }
}
