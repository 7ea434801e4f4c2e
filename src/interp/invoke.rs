//! Pushing a frame, and the calls that reach one by a detour: bound functions, `call`, `apply`,
//! accessors and generators.

use super::dispatch::*;
use super::returns::deliver;
use crate::bytecode::{Reg, Resume};
use crate::heap::*;

/// Writes `this` and the arguments to a frame that has room for them.
#[inline(always)]
pub fn pass<'gc>(frame: Frame<'gc>, this: Value<'gc>, args: impl Iterator<Item = Value<'gc>>) {
    unsafe { frame.set(0, this) };
    for (index, arg) in args.enumerate() {
        unsafe { frame.word(1 + index).write(arg) };
    }
}

/// Gives the missing parameters `undefined`, and says where the code starts.
#[inline(always)]
fn entry<'gc>(frame: Frame<'gc>, code: Code<'gc>, this: Value<'gc>, passed: usize) -> Go<'gc> {
    fill_missing(frame, code, passed);
    Go { pc: code.entry[usize::from(this.is_object())].get(), frame }
}

#[inline(always)]
fn fill_missing<'gc>(frame: Frame<'gc>, code: Code<'gc>, passed: usize) {
    // Two at a time, since the word past the parameters is free and more are rarely missing.
    for first in (passed + 1..=code.parameters().into()).step_by(2) {
        unsafe {
            frame.word(first).write_volatile(Value::UNDEFINED);
            frame.word(first + 1).write_volatile(Value::UNDEFINED);
        }
    }
}

/// Calls `closure`, whose class is `Closure`, from a record that is an `O`. It calls nothing itself,
/// and leaves a stack that has to grow to the record's `cold`.
#[inline(always)]
pub fn enter_closure<'gc, O: Op<'gc>>(
    at: At<'gc>,
    closure: Object<'gc>,
    link: Link,
    this: Value<'gc>,
    args: impl ExactSizeIterator<Item = Value<'gc>>,
) -> Next {
    let (code, frame) = (unsafe { closure.code_unchecked() }, at.frame.above(link));
    if !at.cx.stack.fits(frame, code.registers().into()) {
        return at.cold::<O>();
    }
    if at.is_deep() {
        return at.restart();
    }
    if !at.cx.meter.tick() {
        return at.poll();
    }
    let passed = args.len();
    frame.link_to(closure, link, at.after::<O>());
    pass(frame, this, args);
    let start = At { pc: code.entry[usize::from(this.is_object())].get(), frame, cx: at.cx };
    if usize::from(code.parameters()) > passed {
        std::hint::cold_path();
        return start_with_missing(start.pc, frame, at.cx);
    }
    Dispatch::then(start)
}

/// The link of a call to a getter, or to a setter, whose result has no `dst`.
#[inline(always)]
pub fn accessor_link(at: At<'_>, dst: Option<Reg>) -> Link {
    let registers = at.frame.code().registers();
    Link::new(registers, dst.unwrap_or(registers), dst.is_none().into())
}

/// The handler that a call with too few arguments goes through.
#[inline(never)]
fn start_with_missing<'gc>(pc: Pc, frame: Frame<'gc>, cx: Ctx<'gc>) -> Next {
    fill_missing(frame, frame.code(), frame.link().argument_count());
    Dispatch::then(At { pc, frame, cx })
}

/// Runs a frame that the driver has linked.
///
/// # Safety
/// The frame is the newest, and has room for its registers and the arguments.
#[inline(always)]
pub unsafe fn start<'gc>(
    cx: Ctx<'gc>,
    frame: Frame<'gc>,
    this: Value<'gc>,
    args: impl ExactSizeIterator<Item = Value<'gc>>,
) -> Exit {
    let passed = args.len();
    pass(frame, this, args);
    unsafe { run(cx, frame, entry(frame, frame.code(), this, passed).pc) }
}

/// Runs the top frame, which the driver has linked and given its `this` and arguments.
///
/// # Safety
/// Nothing has collected since then.
pub unsafe fn start_top(cx: Ctx<'_>) -> Exit {
    let frame = unsafe { cx.stack.top().unchecked() };
    unsafe {
        run(cx, frame, entry(frame, frame.code(), frame.get(0), frame.link().argument_count()).pc)
    }
}

/// As [`start`], for a function that the driver is to run as native code.
///
/// # Safety
/// As for [`start`].
#[cfg(feature = "jit")]
#[inline(always)]
pub unsafe fn lay_out<'gc>(
    cx: Ctx<'gc>,
    frame: Frame<'gc>,
    this: Value<'gc>,
    args: impl ExactSizeIterator<Item = Value<'gc>>,
) -> Exit {
    fill_missing(frame, frame.code(), args.len());
    pass(frame, this, args);
    unsafe { cx.stack.set_top(frame, frame.code().native.start.get()) };
    Exit::Compiled
}

/// A call whose `this` and arguments lie above the caller's frame.
pub struct Pending<'gc> {
    pub at: At<'gc>,
    pub link: Link,
    /// Where the caller goes on.
    pub next: Pc,
}

impl<'gc> Pending<'gc> {
    #[inline(always)]
    pub fn frame(&self) -> Frame<'gc> {
        self.at.frame.above(self.link)
    }

    #[inline(always)]
    fn arguments(&self) -> &'gc [Value<'gc>] {
        unsafe { std::slice::from_raw_parts(self.frame().word(1), self.link.argument_count()) }
    }

    /// Makes room for this many words in the new frame, which may move the stack.
    #[inline(always)]
    pub fn reserve(&mut self, words: usize) -> Option<()> {
        let cx = self.at.cx;
        if !cx.stack.fits(self.frame(), words) {
            unsafe { cx.stack.set_top(self.at.frame, self.at.pc) };
            unsafe { cx.grow_stack(self.link.distance() + words) }.ok()?;
            self.at.frame = unsafe { cx.stack.top().unchecked() };
        }
        Some(())
    }

    /// Puts the elements of a dense list before the arguments.
    pub fn prepend(&mut self, list: Object<'gc>, count: usize) -> Option<()> {
        let passed = self.link.argument_count();
        (count + passed <= MAX_ARGUMENTS).then(|| self.reserve(count + passed + 1))??;
        self.at.cx.meter.spend(count / 16);
        let first = self.frame().word(1);
        unsafe { first.copy_to(first.add(count), passed) };
        for index in 0..count {
            unsafe { first.add(index).write(list.passed_element(index)?) };
        }
        self.link = self.link.with_argument_count(count + passed);
        Some(())
    }

    #[inline(always)]
    fn link_frame(&self, callee: Object<'gc>) -> Frame<'gc> {
        self.frame().link_to(callee, self.link, self.next);
        self.frame()
    }

    /// Has the driver run a builtin's general entry. A step needs more of it than the result.
    #[inline]
    pub fn leave_for(&self, builtin: Object<'gc>) -> Option<Go<'gc>> {
        self.link_frame(builtin);
        (!self.link.has(Link::STEP)).then(|| self.at.stop(Exit::Builtin))
    }

    #[inline(always)]
    pub fn enter(&mut self, closure: Object<'gc>, code: Code<'gc>) -> Option<Go<'gc>> {
        self.reserve(code.registers().into())?;
        let frame = self.link_frame(closure);
        Some(entry(frame, code, unsafe { frame.get(0) }, self.link.argument_count()))
    }

    /// Spends the call's fuel and makes it by `attempt`, or else leaves it to the driver.
    #[inline(always)]
    pub fn complete(
        mut self,
        attempt: impl FnOnce(&mut Self) -> Option<Go<'gc>>,
    ) -> Option<Go<'gc>> {
        if let Err(poll) = self.at.tick() {
            return Some(poll);
        }
        attempt(&mut self).or_else(|| {
            self.at.cx.meter.refund_tick();
            Some(self.at.stop(Exit::Slow))
        })
    }

    #[inline(always)]
    pub fn call(self, callee: Value<'gc>) -> Option<Go<'gc>> {
        self.complete(|call| call.follow(callee))
    }

    #[inline(never)]
    pub fn follow(&mut self, mut callee: Value<'gc>) -> Option<Go<'gc>> {
        const MAX_DETOURS: usize = 8;
        for _ in 0..MAX_DETOURS {
            let (function, this) = (callee.as_object()?, unsafe { self.frame().get(0) });
            if function.class() == Class::Closure {
                return self.enter(function, function.code()?);
            }
            if function.class() == Class::Bound {
                if let Some(leading) = function.field(Field::BOUND_ARGUMENTS).as_object() {
                    self.prepend(leading, leading.dense_count())?;
                }
                unsafe { self.frame().set(0, function.field(Field::BOUND_THIS)) };
                callee = function.field(Field::BOUND_TARGET);
                continue;
            }
            let native = function.native()?;
            let argument = |index| self.arguments().get(index).copied().unwrap_or(Value::UNDEFINED);
            let (first, second) = (argument(0), argument(1));
            match native.role {
                Role::Call => {
                    let rest = self.link.argument_count().saturating_sub(1);
                    unsafe { self.frame().word(1).copy_from(self.frame().word(2), rest) };
                    self.link = self.link.with_argument_count(rest);
                }
                Role::Apply => {
                    self.link = self.link.with_argument_count(0);
                    if !second.is_nullish() {
                        let list = second.as_object()?;
                        self.prepend(list, list.passed_length()?)?;
                    }
                }
                Role::GeneratorNext => {
                    return self
                        .resume(this.as_instance(Class::Generator)?.field(Field::FRAME), first);
                }
                _ => {
                    let Some(result) =
                        native.leaf.and_then(|leaf| leaf(self.at.cx, this, self.arguments()))
                    else {
                        return self.leave_for(function);
                    };
                    return Some(deliver(self.at.cx, self.at.frame, self.link, self.next, result));
                }
            }
            unsafe { self.frame().set(0, first) };
            callee = this;
        }
        None
    }

    #[inline]
    pub fn resume(&mut self, coroutine: Coroutine<'gc>, sent: Value<'gc>) -> Option<Go<'gc>> {
        let (closure, Resumption { dst, mode, next }) = coroutine.resumption()?;
        self.reserve(closure.code()?.registers().into())?;
        let frame = self.link_frame(closure);
        coroutine.restore(frame);
        unsafe { frame.set(mode, Value::int(Resume::Next as i32)) };
        unsafe { frame.set(dst, sent) };
        Some(Go { pc: next, frame })
    }
}

/// Calls a getter, or a setter, whose result has no `dst`.
#[inline(never)]
pub fn call_accessor<'gc>(
    at: At<'gc>,
    next: Pc,
    dst: Option<Reg>,
    function: Value<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Go<'gc>> {
    let call = Pending { at, link: accessor_link(at, dst).with_argument_count(args.len()), next };
    pass(call.frame(), this, args.iter().copied());
    call.call(function)
}
