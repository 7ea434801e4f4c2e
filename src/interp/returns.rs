//! Leaving a frame: by `return`, by `yield`, or on the driver's word.

use super::dispatch::*;
use super::iteration::IterStep;
use crate::bytecode::Reg;
use crate::heap::*;
use crate::operations::new_generator;

/// Gives a call's result to its caller, whichever kind that is.
#[inline]
pub fn deliver<'gc>(
    cx: Ctx<'gc>,
    caller: Frame<'gc>,
    link: Link,
    next: Pc,
    value: Value<'gc>,
) -> Go<'gc> {
    if link.has(Link::ENTRY) {
        cx.result.set(value);
        return At { pc: next, frame: caller, cx }.stop(Exit::Done);
    }
    if link.has(Link::STEP) {
        return IterStep::unpack(cx, caller, next, value);
    }
    unsafe { caller.set(link.dst(), value) };
    Go { pc: next, frame: caller }
}

#[inline(always)]
pub fn constructed<'gc>(frame: Frame<'gc>, value: Value<'gc>) -> Value<'gc> {
    if frame.link().has(Link::CONSTRUCT) && !value.is_object() { frame.subject() } else { value }
}

#[inline]
fn pop<'gc>(cx: Ctx<'gc>, frame: Frame<'gc>, value: Value<'gc>) -> Go<'gc> {
    deliver(
        cx,
        frame.below(frame.link()),
        frame.link(),
        frame.return_address(),
        constructed(frame, value),
    )
}

/// Leaves a generator's frame. A loop that steps through it needs no result object.
#[inline(always)]
fn pop_generator<'gc>(
    cx: Ctx<'gc>,
    frame: Frame<'gc>,
    value: Value<'gc>,
    is_done: bool,
) -> Go<'gc> {
    if frame.link().has(Link::STEP) {
        return IterStep::finish(
            cx,
            frame.below(frame.link()),
            frame.return_address(),
            (!is_done).then_some(value),
        );
    }
    pop(cx, frame, cx.iterator_result(value, is_done).into())
}

/// Returns from the top frame, which is no longer a coroutine, and runs on.
///
/// # Safety
/// The frame is the newest, and its caller is waiting for the value.
pub unsafe fn leave<'gc>(cx: Ctx<'gc>, frame: Frame<'gc>, value: Value<'gc>) -> Exit {
    cx.close_upvalues(frame, 0);
    let go = pop(cx, frame, value);
    unsafe { run(cx, go.frame, go.pc) }
}

pub struct Return<S>(pub S);

impl<'gc, S: Source<'gc>> Op<'gc> for Return<S> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        // A deep recursion may do all its work on the way back, with no call or loop.
        if at.cx.meter.owes_poll() {
            std::hint::cold_path();
            return at.exit(Exit::Settle);
        }
        if at.is_deep() {
            return at.restart();
        }
        let (link, mut value) = (at.frame.link(), self.0.read(at));
        if link.has(u8::MAX) {
            if link.has(!Link::CONSTRUCT) {
                return at.warm::<Self>();
            }
            value = constructed(at.frame, value);
        }
        let (frame, pc) = (at.frame.below(link), at.frame.return_address());
        unsafe { frame.set(link.dst(), value) };
        at.resume(Go { pc, frame })
    }

    #[inline(always)]
    fn warm(&self, at: At<'gc>) -> Next {
        let link = at.frame.link();
        if link.has(!Link::ENTRY) {
            return at.cold::<Self>();
        }
        at.cx.result.set(self.0.read(at));
        At { pc: at.frame.return_address(), frame: at.frame.below(link), cx: at.cx }
            .exit(Exit::Done)
    }

    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let value = self.0.read(at);
        if at.frame.link().has(Link::TRAP) && !super::proxy::is_acceptable(at.cx, at.frame, value) {
            return None;
        }
        let Some(generator) = at.frame.coroutine() else {
            return Some(pop(at.cx, at.frame, value));
        };
        generator.finish(at.cx);
        Some(pop_generator(at.cx, at.frame, value, true))
    }
}

/// `return` in a function that opens upvalues.
#[repr(transparent)]
pub struct CloseAndReturn<S>(pub Return<S>);

impl<'gc, S: Source<'gc>> Op<'gc> for CloseAndReturn<S> {
    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        if at.cx.meter.owes_poll() {
            return Some(at.stop(Exit::Settle));
        }
        at.cx.close_upvalues(at.frame, 0);
        self.0.cold(at)
    }
}

/// `yield` in a plain generator. In `yield*` the value is a whole iterator result already.
pub struct Yield<const IS_RAW: bool> {
    pub dst: Reg,
    pub mode: Reg,
    pub value: Reg,
}

impl<'gc, const IS_RAW: bool> Op<'gc> for Yield<IS_RAW> {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let resumption = Resumption { dst: self.dst, mode: self.mode, next: at.after::<Self>() };
        at.frame.coroutine()?.suspend(at.cx, at.frame, resumption);
        let value = at.get(self.value);
        Some(if IS_RAW {
            pop(at.cx, at.frame, value)
        } else {
            pop_generator(at.cx, at.frame, value, false)
        })
    }
}

/// `Start` in a plain generator.
pub struct StartGenerator;

impl<'gc> Op<'gc> for StartGenerator {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let (coroutine, ignored) =
            (Coroutine::start(at.cx, at.frame, Value::UNDEFINED), at.frame.code().registers());
        coroutine.suspend(
            at.cx,
            at.frame,
            Resumption { dst: ignored, mode: ignored, next: at.after::<Self>() },
        );
        Some(pop(at.cx, at.frame, new_generator(at.cx, at.frame.callee(), coroutine).into()))
    }
}
