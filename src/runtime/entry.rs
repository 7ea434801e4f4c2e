//! Putting a frame on the stack from the driver's side, and starting it.
//!
//! Rule of this file's `unsafe`: a frame is laid out and started with no collection between, and
//! none is kept while the stack may grow.
#![allow(unsafe_code)]

use super::driver::Flow;
use super::{Call, Handle, Result, Runtime};
use crate::bytecode::{Reg, Resume};
use crate::heap::{Coroutine, Ctx, MAX_ARGUMENTS, NoRoom};
use crate::interp::{self, Exit};

impl Runtime {
    #[inline(always)]
    pub(super) fn run_closure(&mut self, call: Call) -> Result<Handle> {
        if call.args.len() > MAX_ARGUMENTS {
            return Err(self.too_many_arguments());
        }
        #[cfg(feature = "jit")]
        if self.native.callee_fuel != 0 {
            self.sample_callee(call.callee);
        }
        let exit = self.with_room(
            #[inline(always)]
            |cx| {
                let callee = cx.object(call.callee);
                let code = callee.code().expect("only a closure has a frame");
                let frame = unsafe { cx.entry_frame(code.registers().into(), call.args.len()) }?;
                frame.set_callee(callee);
                let this = cx.value(call.this);
                if call.is_new() {
                    frame.mark_as_construction(this, cx.value(call.new_target));
                }
                let args = call.args.iter().map(
                    #[inline(always)]
                    |&arg| cx.value(arg),
                );
                #[cfg(feature = "jit")]
                if code.native.is_compiled.get() {
                    return Ok(unsafe { interp::lay_out(cx, frame, this, args) });
                }
                Ok(unsafe { interp::start(cx, frame, this, args) })
            },
        )?;
        #[cfg(feature = "jit")]
        if exit == Exit::Compiled {
            return self.call_native();
        }
        self.drive(exit)
    }

    /// Runs `push`, which needs room on the stack, again after a collection if memory was short.
    #[inline(always)]
    #[expect(clippy::redundant_closure, reason = "a reference to `push` would not be inlined")]
    pub(super) fn with_room<T>(
        &mut self,
        push: impl for<'gc> Fn(Ctx<'gc>) -> std::result::Result<T, NoRoom>,
    ) -> Result<T> {
        loop {
            match self.enter(
                #[inline(always)]
                |cx| push(cx),
            ) {
                Ok(pushed) => return Ok(pushed),
                Err(NoRoom::TooDeep) => return Err(self.stack_overflow()),
                Err(NoRoom::Memory(bytes)) => self.reserve(bytes)?,
            }
        }
    }

    /// Calls a closure as a handler would: it takes no native stack, and its caller keeps nothing
    /// alive that it will not read again.
    pub(super) fn push_frame(&mut self, dst: Reg, call: Call) -> Result<Flow> {
        debug_assert!(call.args.len() <= MAX_ARGUMENTS);
        self.spend(1)?;
        self.with_room(|cx| {
            let args = call.args.iter().map(|&arg| cx.value(arg));
            let (this, new_target) = (cx.value(call.this), cx.value(call.new_target));
            unsafe { cx.push_frame(dst, cx.object(call.callee), this, new_target, args) }
        })?;
        Ok(Flow::Enter)
    }

    /// Runs a suspended coroutine until it leaves the stack again.
    pub(super) fn resume(
        &mut self,
        coroutine: Handle,
        mode: Resume,
        value: Handle,
    ) -> Result<Handle> {
        self.nested(|rt| {
            let instr = rt.with_room(|cx| {
                let coroutine: Coroutine = cx.value(coroutine).node();
                let (code, index) =
                    coroutine.suspended_at().expect("only a suspended coroutine is resumed");
                let frame = unsafe { cx.entry_frame(code.registers().into(), 0) }?;
                coroutine.restore(frame);
                unsafe { cx.stack.set_top(frame, code.pc_of(index)) };
                Ok(code.function().code[index as usize])
            })?;
            // The operands of the instruction are gone, so nothing may collect before it is left.
            let flow = rt.go_on(instr, mode, value);
            rt.drive_from(flow)
        })
    }

    /// Compiles and links the top frame's function, and starts it. Until then that frame has no
    /// instruction, and so keeps none of its arguments alive.
    #[cold]
    pub(super) fn prepare_and_start(&mut self, height: usize) -> Result<Exit> {
        let (this, args): (_, Vec<Handle>) = self.enter(|cx| unsafe {
            let frame = cx.stack.top().unchecked();
            (cx.root(frame.get(0)), frame.arguments().iter().map(|&arg| cx.root(arg)).collect())
        });
        self.prepare_top()?;
        self.with_room(|cx| unsafe {
            let words = usize::from(cx.stack.top().code().registers()).max(args.len() + 1);
            if cx.stack.fits(cx.stack.top().unchecked(), words) {
                Ok(())
            } else {
                cx.grow_stack(words)
            }
        })?;
        Ok(self.enter(|cx| unsafe {
            let args: Vec<_> = args.iter().map(|&arg| cx.value(arg)).collect();
            let this = cx.value(this);
            cx.handles.truncate(height);
            interp::start(cx, cx.stack.top().unchecked(), this, args.into_iter())
        }))
    }
}
