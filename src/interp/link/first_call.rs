//! Linking a function when it is first called, or leaving that to the driver if it is much work.

use super::link;
use crate::heap::{Code, Ctx, Frame, Pc};
use crate::interp::dispatch::*;

/// In instructions. Each takes some tens of nanoseconds to link.
const BRIEF_LENGTH: usize = 16;
const LONG_LENGTH: usize = 4096;

static UNLINKED: Stub =
    Stub(|pc, frame, cx| At { pc, frame, cx }.resume_checked(first_call(frame, cx)));

/// Where a call of a function that has never run starts: it links the function, and goes on.
pub fn unlinked_entry() -> Pc {
    std::ptr::from_ref(&UNLINKED).cast()
}

#[inline(never)]
fn first_call<'gc>(frame: Frame<'gc>, cx: Ctx<'gc>) -> Go<'gc> {
    let code = frame.code();
    if code.function().deferred.is_some() || long_to_link(code).is_some() {
        return At { pc: std::ptr::null(), frame, cx }.stop(Exit::Prepare);
    }
    link(cx, code);
    // Linking costs no fuel, so many first calls could otherwise pass between two polls.
    if code.function().code.len() > BRIEF_LENGTH {
        cx.meter.request_poll();
    }
    Go { pc: code.entry[0].get(), frame }
}

/// The length of a function whose linking the driver has to be able to stop.
pub fn long_to_link(code: Code<'_>) -> Option<usize> {
    let length = code.function().code.len();
    let is_long =
        length > LONG_LENGTH || length * usize::from(code.registers()) > 256 * LONG_LENGTH;
    (is_long && !code.is_linked()).then_some(length)
}
