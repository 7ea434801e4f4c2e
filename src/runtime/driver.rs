//! The driver: it runs the loop, does what the loop asks for, and unwinds exceptions.
//!
//! Rule of this file's `unsafe`: the loop goes on from a frame that has finished its instruction, or
//! has not begun it, with no collection since its result was written.
#![allow(unsafe_code)]

use super::{Abort, Call, Handle, Result, Runtime};
use crate::bytecode::{FunctionKind, Label, Reg};
use crate::heap::{Ctx, Frame, Link, Value};
use crate::interp::{self, Exit};
use crate::operations::retry_leaf;

/// What the top frame does after the driver's work on it.
#[derive(Clone, Copy)]
pub enum Flow {
    /// Runs the instruction that it stands at.
    Stay,
    Next,
    Jump(Label),
    /// Gives its caller this value.
    Leave(Handle),
    /// Starts: it has just been pushed by a call. This happens only with fast paths off.
    Enter,
}

/// What an exception meets in one frame.
enum Unwound {
    Handler(Label),
    Async,
    Frame,
    Entry,
}

/// The frame that the loop has laid out for a builtin.
///
/// # Safety
/// The loop has just left with [`Exit::Builtin`].
#[inline(always)]
unsafe fn builtin_frame(cx: Ctx<'_>) -> Frame<'_> {
    let caller = unsafe { cx.stack.top().unchecked() };
    caller.above(Link::new(caller.code().registers(), 0, 0))
}

/// Goes back into the loop, if that builtin has a leaf which takes the call after all.
///
/// # Safety
/// As for [`builtin_frame`].
#[inline(always)]
unsafe fn retry_declined_leaf(cx: Ctx<'_>) -> Option<Exit> {
    let frame = unsafe { builtin_frame(cx) };
    let leaf = frame.callee().native()?.leaf.filter(|_| !frame.link().has(Link::CONSTRUCT))?;
    let (this, args) = unsafe { (frame.get(0), frame.arguments()) };
    let Some(result) = retry_leaf(cx, leaf, this, args) else {
        #[cfg(feature = "jit")]
        if cx.stack.top().code().native.profile.get() != 0 {
            crate::jit::Tier::of(cx).note_declined(cx);
        }
        return None;
    };
    unsafe {
        let caller = cx.stack.top().unchecked();
        caller.set(frame.link().dst(), result);
        Some(interp::run(cx, caller, frame.return_address()))
    }
}

impl Runtime {
    /// Runs until the newest frame that the driver pushed has returned.
    #[inline(always)]
    pub(super) fn drive(&mut self, exit: Exit) -> Result<Handle> {
        if exit == Exit::Done { Ok(self.take_result()) } else { self.serve(exit) }
    }

    pub(super) fn drive_from(&mut self, flow: Result<Flow>) -> Result<Handle> {
        let height = self.enter(|cx| cx.handles.height());
        let exit = self.follow(flow, height)?;
        self.drive(exit)
    }

    #[inline(always)]
    fn take_result(&self) -> Handle {
        self.enter(|cx| cx.root(cx.result.get()))
    }

    #[inline(never)]
    fn serve(&mut self, mut exit: Exit) -> Result<Handle> {
        let height = self.enter(|cx| cx.handles.height());
        loop {
            let flow = match exit {
                Exit::Done => return Ok(self.take_result()),
                Exit::Poll => self.poll_for_loop(1),
                Exit::Settle => self.poll_for_loop(0),
                Exit::Unpack => self.finish_step(self.take_result()),
                Exit::Slow => self.execute(),
                Exit::Builtin => match self.call_builtin(height) {
                    Ok(next) => {
                        exit = next;
                        continue;
                    }
                    Err(abort) => Err(abort),
                },
                #[cfg(feature = "jit")]
                Exit::Awaited => return Ok(Handle::UNDEFINED),
                #[cfg(feature = "jit")]
                Exit::Native | Exit::Compiled => match self.run_native() {
                    Ok(next) => {
                        exit = next;
                        continue;
                    }
                    Err(abort) => Err(abort),
                },
                Exit::Prepare => match self.prepare_and_start(height) {
                    Ok(next) => {
                        exit = next;
                        continue;
                    }
                    Err(abort) => Err(abort),
                },
            };
            let flow = flow.map_err(|abort| self.report_throw(abort));
            exit = self.follow(flow, height)?;
        }
    }

    fn poll_for_loop(&mut self, wanted: i64) -> Result<Flow> {
        #[cfg(feature = "jit")]
        self.note_loop_polls();
        self.poll(wanted).map(|()| Flow::Stay)
    }

    /// Runs the builtin whose frame the loop has laid out, and goes back into the loop.
    #[inline(always)]
    fn call_builtin(&mut self, height: usize) -> Result<Exit> {
        if let Some(exit) = self.enter(|cx| unsafe { retry_declined_leaf(cx) }) {
            return Ok(exit);
        }
        let (mut few, mut many) = ([Handle::UNDEFINED; 4], Vec::new());
        let (entry, call, link, next) = self.enter(|cx| unsafe {
            let frame = builtin_frame(cx);
            let (callee, link, passed) = (frame.callee(), frame.link(), frame.arguments());
            let args: &[Handle] = if let Some(few) = few.get_mut(..passed.len()) {
                few.iter_mut().zip(passed).for_each(|(handle, &arg)| *handle = cx.root(arg));
                few
            } else {
                if passed.len() >= 64 {
                    // It counts the list for as long as the call lasts.
                    cx.root(crate::heap::Opaque::new(cx, (), size_of_val(passed)));
                }
                many.extend(passed.iter().map(|&arg| cx.root(arg)));
                &many
            };
            let new_target = cx.root(link.has(Link::CONSTRUCT).then(|| frame.new_target()));
            let call =
                Call { callee: cx.root(callee), this: cx.root(frame.get(0)), new_target, args };
            (
                callee.native().expect("the loop has seen a builtin").entry,
                call,
                link,
                frame.return_address(),
            )
        });
        // A copy of the whole would be read before its parts are written, which stalls the processor.
        let Call { callee, this, new_target, args } = call;
        let result = self.nested(
            #[inline(always)]
            move |rt| entry(rt, Call { callee, this, new_target, args }),
        )?;
        Ok(self.enter(|cx| unsafe {
            let frame = cx.stack.top().unchecked();
            frame.set(link.dst(), cx.value(result));
            cx.handles.truncate(height);
            interp::run(cx, frame, next)
        }))
    }

    /// Goes back into the loop, with no handle left above `height`.
    #[inline(always)]
    fn follow(&mut self, flow: Result<Flow>, height: usize) -> Result<Exit> {
        let flow = flow.or_else(|abort| self.unwind(abort))?;
        Ok(self.enter(|cx| unsafe {
            let (frame, code) = (cx.stack.top().unchecked(), cx.stack.top().code());
            let index = match flow {
                Flow::Stay => cx.stack.top().index(),
                Flow::Next => cx.stack.top().index() + 1,
                Flow::Jump(target) => target,
                Flow::Enter => {
                    cx.handles.truncate(height);
                    return interp::start_top(cx);
                }
                Flow::Leave(value) => {
                    let value = cx.value(value);
                    cx.handles.truncate(height);
                    return interp::leave(cx, frame, value);
                }
            };
            cx.handles.truncate(height);
            interp::run(cx, frame, code.pc_of(index))
        }))
    }

    /// Pops frames up to one that goes on. With none before the driver's own, that one goes too.
    #[cold]
    fn unwind(&mut self, abort: Abort) -> Result<Flow> {
        loop {
            match self.unwind_frame() {
                Unwound::Handler(target) => return Ok(Flow::Jump(target)),
                Unwound::Entry => return Err(abort),
                Unwound::Frame => {}
                Unwound::Async => {
                    if let Ok(flow) = self.complete_async(Err(abort)) {
                        return Ok(flow);
                    }
                }
            }
        }
    }

    fn unwind_frame(&mut self) -> Unwound {
        let is_catchable = self.limits.stop.is_none();
        self.enter(|cx| {
            let frame = cx.stack.top();
            #[cfg(feature = "jit")]
            if frame.link().has(Link::AWAITED) {
                // Its native code returns first, and the driver below that unwinds it.
                unsafe { frame.unchecked() }.set_link(frame.link().without(Link::AWAITED));
                return Unwound::Entry;
            }
            let code = frame.code();
            // The frame leaves by no instruction that would settle what it owes.
            cx.meter.spend(crate::bytecode::price::MAX_OWED_FUEL);
            if is_catchable && let Some(index) = frame.position().index() {
                // An iterator that throws is not closed.
                if let crate::bytecode::Instr::IterStep { next, .. } =
                    code.function().code[index as usize]
                {
                    frame.set(next, Value::HOLE);
                }
                if let Some(handler) = code.handler_at(index) {
                    frame.set(handler.exception, cx.exception.replace(Value::HOLE));
                    return Unwound::Handler(handler.target);
                }
                if frame.coroutine().is_some() && code.kind != FunctionKind::Generator {
                    return Unwound::Async;
                }
            }
            frame.coroutine().inspect(|coroutine| coroutine.finish(cx));
            frame.close_upvalues(cx, 0);
            let is_entry = frame.link().has(Link::ENTRY);
            unsafe { cx.stack.pop() };
            if is_entry { Unwound::Entry } else { Unwound::Frame }
        })
    }

    /// A register that the instruction in hand reads.
    #[inline(always)]
    pub(super) fn register(&self, register: Reg) -> Handle {
        self.enter(|cx| cx.root(cx.stack.top().get(register)))
    }

    #[inline(always)]
    pub(super) fn set_register(&self, register: Reg, value: Handle) {
        self.enter(|cx| cx.stack.top().set(register, cx.value(value)));
    }

    /// Ends an instruction with its result. Nothing may collect afterwards.
    #[inline(always)]
    pub(super) fn give(&self, dst: Reg, value: Handle) -> Flow {
        self.set_register(dst, value);
        Flow::Next
    }
}
