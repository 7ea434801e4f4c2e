//! The driver's half of the native tier: entering machine code, and serving it.
//!
//! Native code never unwinds. An exception, a stop or a panic comes back as a status, and each
//! machine frame returns in turn, leaving its frames on the VM's stack to the interpreter.
//!
//! When native code needs the interpreter, for a callee or for one instruction, it marks its own
//! frame `AWAITED` and a nested driver runs. That ends at the frame's next hooked record, or when an
//! exception reaches the frame.
//!
//! Rules of this file's `unsafe`: machine code is entered only with the frame that it was made for.
//! The hooks are called only by it, while [`Runtime::run_native`] has lent out the runtime.
#![allow(unsafe_code)]

use super::limits::FUEL_SLICE;
use super::{Abort, Handle, Result, Runtime};
use crate::heap::{Ctx, Frame, Link, Schedule, Value, native};
use crate::interp::{self, Exit, RawHandler};
use crate::jit::abi::{Entry, Hooks, Outcome, StatePointer, Status};
use crate::jit::{self, Compiled, Jit, Options, Tier};
use crate::native_stack;
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr;
use std::rc::Rc;

/// A VM has no tier until it has spent this much fuel, so that a short one pays nothing.
const FUEL_BEFORE_START: u32 = 16_000;

static HOOKS: Hooks = Hooks { leave, poll, step, finish_call };

/// What has asked for a poll. Only the interpreter's work could be done sooner by compiling.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Poller {
    #[default]
    Builtin,
    Interpreter,
    NativeCode,
}

#[derive(Default)]
pub struct Native {
    options: Options,
    poller: Poller,
    /// The fuel that was left at the last poll, and about how much has ever been spent.
    fuel: i64,
    spent: u32,
    host_calls: u8,
    /// What a builtin's poll has found spent, which goes to the next function that it calls.
    pub(super) callee_fuel: u32,
    /// One that is on its way through machine frames.
    panic: Option<Box<dyn Any + Send>>,
}

impl Runtime {
    /// It is called before any code is linked.
    pub fn set_jit(&mut self, mut options: Options) {
        if !jit::IS_SUPPORTED || !self.has_fast_paths() {
            options.mode = Jit::Off;
        }
        if options.mode == Jit::Eager {
            self.native.spent = FUEL_BEFORE_START;
        }
        self.native.options = options;
        self.with_tier(|_, _| {});
    }

    pub fn jit_options(&self) -> Options {
        self.native.options.clone()
    }

    fn with_tier(&self, work: impl for<'gc> FnOnce(Ctx<'gc>, &Tier)) {
        if self.native.spent >= FUEL_BEFORE_START {
            self.enter(|cx| {
                let tier = Tier::start(cx, &self.native.options, &HOOKS);
                tier.shares_polls.set(self.heap.schedule == Schedule::Paced);
                work(cx, tier);
            });
        }
    }

    /// What each poll does for the tier. `fuel` is what is left.
    pub(super) fn tend_tier(&mut self, fuel: i64) {
        if self.native.options.mode != Jit::On || self.settings.is_debugged {
            return;
        }
        let spent =
            (std::mem::replace(&mut self.native.fuel, fuel) - fuel).clamp(0, FUEL_SLICE) as u32;
        self.native.spent = self.native.spent.saturating_add(spent);
        let poller = std::mem::take(&mut self.native.poller);
        self.native.callee_fuel = if poller == Poller::Builtin { spent } else { 0 };
        self.with_tier(|cx, tier| {
            let (frame, pc) = unsafe { cx.stack.resumption() };
            // A poll that ended in a stop has left its mark for one that may have no frame.
            if poller == Poller::Interpreter && !cx.stack.is_empty() && !pc.is_null() {
                tier.note_poll(cx, frame.code(), frame.code().index_of(pc), spent);
            }
            tier.schedule(cx);
        });
    }

    /// Starts a call from the host. One that is too short to poll must still get hot in the end.
    #[inline]
    pub(super) fn note_host_call(&mut self, fuel: i64) {
        const USUAL_FUEL: u32 = 16;
        let native = &mut self.native;
        (native.fuel, native.host_calls) = (fuel, native.host_calls.wrapping_add(1));
        if native.host_calls == 0 && native.options.mode == Jit::On {
            native.callee_fuel = USUAL_FUEL << u8::BITS;
            native.spent = native.spent.saturating_add(native.callee_fuel);
        }
    }

    /// Notes that the loop has left for a poll, unless native code has just done so for the same one.
    #[inline]
    pub(super) fn note_loop_polls(&mut self) {
        if self.native.poller == Poller::Builtin {
            self.native.poller = Poller::Interpreter;
        }
    }

    /// A builtin spends the fuel for its callbacks, so no poll would find a short one on top.
    #[cold]
    pub(super) fn sample_callee(&mut self, callee: Handle) {
        let fuel = std::mem::take(&mut self.native.callee_fuel);
        self.with_tier(|cx, tier| {
            cx.object(callee).code().inspect(|&code| tier.note_poll(cx, code, 0, fuel));
            tier.schedule(cx);
        });
    }

    /// Runs the top frame as native code, as far as that goes, and then the interpreter.
    #[inline]
    pub(super) fn run_native(&mut self) -> Result<Exit> {
        let frame = self.enter(|cx| unsafe { cx.stack.top().unchecked() }.expose());
        let entry = self.enter(
            #[inline(always)]
            |cx| match unsafe { cx.stack.resumption() } {
                (frame, _) if frame.link().has(Link::TRAP) => native::decline as *const u8,
                (frame, pc) if pc == frame.code().native.start.get() => {
                    frame.code().native.entry.get()
                }
                _ => code_on_top(cx).map_or(native::decline as *const u8, |it| it.address()),
            },
        );
        let outcome = unsafe { self.enter_native(entry, frame) };
        if outcome.status().is_some() {
            return self.take_over(outcome);
        }
        Ok(self.enter(
            #[inline(always)]
            |cx| unsafe {
                interp::leave(cx, Frame::at(outcome.frame), Value::from_bits(outcome.value))
            },
        ))
    }

    /// Runs a frame that the driver has laid out for a compiled function, without the loop.
    #[inline(always)]
    pub(super) fn call_native(&mut self) -> Result<Handle> {
        let frame = self.enter(|cx| unsafe { cx.stack.top().unchecked() }.expose());
        let outcome = unsafe {
            self.enter_native(self.enter(|cx| cx.stack.top().code().native.entry.get()), frame)
        };
        if outcome.status().is_some() {
            let exit = self.take_over(outcome);
            return self.drive_on(exit);
        }
        Ok(self.enter(
            #[inline(always)]
            |cx| {
                let frame = unsafe { Frame::at(outcome.frame) };
                unsafe { cx.stack.set_top(frame.below(frame.link()), frame.return_address()) };
                cx.root(interp::constructed(frame, unsafe { Value::from_bits(outcome.value) }))
            },
        ))
    }

    /// # Safety
    /// The code is for the top frame, which is `frame`, at the place where that stands.
    #[inline(always)]
    unsafe fn enter_native(&mut self, entry: *const u8, frame: usize) -> Outcome {
        let state = self.enter(|cx| ptr::from_ref(cx.state()).cast::<()>());
        let native = || unsafe { &Ctx::from_state(state).state().native };
        let (floor, outer_floor) = (native_stack::floor(), native().machine_floor.get());
        // Staying on one segment bounds the machine stack, which no limit counts.
        if floor == 0 || (outer_floor != 0 && outer_floor != floor) || self.settings.is_debugged {
            return Outcome::stopped(Status::Declined, frame);
        }
        native().machine_floor.set(floor);
        let outer_driver = native().driver.replace(ptr::from_mut(self).expose_provenance());
        let outcome = unsafe { std::mem::transmute::<*const u8, Entry>(entry)(state, frame) };
        native().driver.set(outer_driver);
        native().machine_floor.set(outer_floor);
        outcome
    }

    /// Goes on from native code that has not returned.
    #[cold]
    fn take_over(&mut self, outcome: Outcome) -> Result<Exit> {
        match outcome.status() {
            Some(Status::Aborted) => {
                self.native.panic.take().map_or(Err(Abort), |it| resume_unwind(it))
            }
            Some(Status::Declined) if self.grow_for_native() => Ok(Exit::Native),
            _ => Ok(self.resume_top()),
        }
    }

    fn drive_on(&mut self, exit: Result<Exit>) -> Result<Handle> {
        match exit {
            Ok(exit) => self.drive(exit),
            Err(abort) => self.drive_from(Err(abort)),
        }
    }

    /// Makes room for the inlined frames of the code that has just declined, if that is why.
    #[cold]
    fn grow_for_native(&self) -> bool {
        self.enter(|cx| {
            let words = code_on_top(cx).map_or(0, |it| it.words());
            cx.stack.is_shallow()
                && !cx.stack.fits(unsafe { cx.stack.top().unchecked() }, words)
                && unsafe { cx.grow_stack(words) }.is_ok()
        })
    }

    /// Interprets the top frame, past any hook that would send it straight back to native code.
    fn resume_top(&self) -> Exit {
        self.enter(|cx| {
            let (frame, pc) = unsafe { cx.stack.resumption() };
            if code_on_top(cx).is_none() {
                return unsafe { interp::run(cx, frame, pc) };
            }
            let handler = Tier::of(cx).plain_handler(frame.code(), frame.code().index_of(pc));
            unsafe { interp::run_with(handler, cx, frame, pc) }
        })
    }

    /// Serves the loop until the awaited frame is on top again, at a hooked record.
    #[inline(always)]
    fn serve_awaited(&mut self, exit: Result<Exit>) -> Result<()> {
        if !matches!(exit, Ok(Exit::Awaited)) {
            self.drive_on(exit)?;
        }
        self.enter(|cx| set_awaited(unsafe { cx.stack.top().unchecked() }, false));
        Ok(())
    }

    /// The outcome for a frame that is `distance` words above the top one.
    fn outcome(&self, result: Result<u64>, compiled: &Compiled, distance: usize) -> Outcome {
        let frame = self.enter(|cx| unsafe { cx.stack.top().unchecked() }.expose())
            + distance * size_of::<Value>();
        match result {
            Ok(_) if compiled.is_stale() => Outcome::stopped(Status::Left, frame),
            Ok(value) => Outcome { value, frame },
            Err(Abort) => Outcome::stopped(Status::Aborted, frame),
        }
    }

    /// Starts the interpreter on a callee whose frame native code has laid out.
    fn start_callee(&self, frame: usize) -> Exit {
        let started = self.enter(|cx| {
            let frame = unsafe { Frame::at(frame) };
            unsafe { cx.stack.set_top(frame, ptr::null()) };
            cx.stack
                .fits(frame, frame.code().registers().into())
                .then(|| unsafe { interp::start_top(cx) })
        });
        started.unwrap_or(Exit::Prepare)
    }
}

/// The code that can be entered where the top frame stands.
fn code_on_top(cx: Ctx<'_>) -> Option<Rc<Compiled>> {
    let (frame, pc) = unsafe { cx.stack.resumption() };
    Tier::of(cx).compiled_at(frame.code(), frame.code().index_of(pc))
}

fn set_awaited(frame: Frame<'_>, is_awaited: bool) {
    let link = frame.link().without(Link::AWAITED);
    frame.set_link(if is_awaited { link.with(Link::AWAITED) } else { link });
}

/// Runs a hook's work, and turns a panic into a status.
#[inline(always)]
unsafe fn with_runtime(state: StatePointer, work: impl FnOnce(&mut Runtime) -> Outcome) -> Outcome {
    let driver = unsafe { Ctx::from_state(state) }.native.driver.get();
    let rt = unsafe { &mut *ptr::with_exposed_provenance_mut::<Runtime>(driver) };
    catch_unwind(AssertUnwindSafe(|| work(rt))).unwrap_or_else(|panic| {
        rt.native.panic = Some(panic);
        Outcome::stopped(Status::Aborted, 0)
    })
}

unsafe extern "C" fn leave(
    state: StatePointer,
    frame: usize,
    compiled: &Compiled,
    handed: *mut u64,
) -> Outcome {
    let leave = |rt: &mut Runtime| {
        let number = unsafe { handed.read() };
        let is_for_poll = rt.enter(|cx| {
            unsafe {
                compiled.exit(usize::from(number as u16)).restore(
                    cx,
                    Frame::at(frame),
                    handed.add(1),
                )
            };
            Tier::of(cx).note_exit(cx, compiled, (number >> 16) as usize)
        });
        if is_for_poll {
            rt.native.poller = Poller::NativeCode;
        }
        Outcome::stopped(Status::Left, frame)
    };
    unsafe { with_runtime(state, leave) }
}

unsafe extern "C" fn poll(
    state: StatePointer,
    frame: usize,
    compiled: &Compiled,
    handed: *mut u64,
) {
    let poll = |rt: &mut Runtime| {
        let exit = compiled.exit(unsafe { handed.read() } as usize);
        let wanted = i64::from(exit.wanted);
        let fuel = rt.enter(|cx| {
            unsafe { exit.restore(cx, Frame::at(frame), handed.add(1)) };
            cx.meter.fuel()
        });
        // Only the interpreter can stop or pause between two of the units that are wanted.
        if fuel < wanted {
            return Outcome::stopped(Status::Left, frame);
        }
        rt.native.poller = Poller::NativeCode;
        match rt.poll(wanted) {
            Err(Abort) => Outcome::stopped(Status::Aborted, frame),
            Ok(()) if compiled.is_stale() || !rt.enter(|cx| cx.meter.allows(wanted)) => {
                Outcome::stopped(Status::Left, frame)
            }
            Ok(()) => Outcome { value: 0, frame },
        }
    };
    unsafe { handed.write(with_runtime(state, poll).value) }
}

unsafe extern "C" fn step(
    state: StatePointer,
    frame: usize,
    compiled: &Compiled,
    pc: usize,
    handler: RawHandler,
) -> Outcome {
    let step = |rt: &mut Runtime| {
        let (pc, mut frame) = (ptr::with_exposed_provenance(pc), frame);
        loop {
            let exit = rt.enter(|cx| unsafe {
                set_awaited(Frame::at(frame), true);
                interp::run_with(handler, cx, Frame::at(frame), pc)
            });
            let next = rt
                .serve_awaited(Ok(exit))
                .map(|()| rt.enter(|cx| unsafe { cx.stack.resumption() }.1));
            // After a poll the instruction starts again, and may find a hook on its own record.
            if !matches!(next, Ok(next) if next == pc) {
                return rt.outcome(next.map(|next| next.addr() as u64), compiled, 0);
            }
            frame = rt.enter(|cx| unsafe { cx.stack.top().unchecked() }.expose());
        }
    };
    unsafe { with_runtime(state, step) }
}

unsafe extern "C" fn finish_call(
    state: StatePointer,
    frame: usize,
    compiled: &Compiled,
    value: u64,
) -> Outcome {
    let finish = |rt: &mut Runtime| {
        let (status, frame) = (Outcome { value, frame }.status(), frame & !1);
        if rt.native.panic.is_some() {
            return Outcome::stopped(Status::Aborted, frame);
        }
        let link = rt.enter(|cx| {
            let callee = unsafe { Frame::at(frame) };
            let (link, caller) = (callee.link(), callee.below(callee.link()));
            let index = caller.code().index_of(callee.return_address()) - 1;
            Tier::of(cx).note_interpreted_call(cx, (caller.code(), index), callee.code());
            set_awaited(caller, true);
            link
        });
        let exit = match status {
            None => Ok(rt.enter(|cx| unsafe {
                interp::leave(cx, Frame::at(frame), Value::from_bits(value))
            })),
            Some(Status::Declined) => Ok(rt.start_callee(frame)),
            Some(Status::Left) => Ok(rt.resume_top()),
            Some(Status::Aborted) => Err(Abort),
        };
        let result = rt
            .serve_awaited(exit)
            .map(|()| rt.enter(|cx| unsafe { cx.stack.top().unchecked().get(link.dst()) }.bits()));
        rt.outcome(result, compiled, link.distance())
    };
    unsafe { with_runtime(state, finish) }
}
