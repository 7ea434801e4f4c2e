//! The frame of a generator or async function, while it is off the stack.
//!
//! Rule of this file's `unsafe`: the saved registers are a bitwise copy, dead ones included, so
//! only those that are live across the suspending instruction are ever read as values.
#![allow(unsafe_code)]

use super::*;
use crate::bytecode::{FunctionKind, Instr, Reg};
use std::cell::{Cell, UnsafeCell};
use std::mem::MaybeUninit;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Running,
    Suspended,
    Finished,
}

/// How a suspended coroutine goes on. A register past the frame's own stands for none.
#[derive(Clone, Copy)]
pub struct Resumption {
    /// Takes the value that resumes it.
    pub dst: Reg,
    /// Takes the way in which it is resumed.
    pub mode: Reg,
    /// The instruction after the one that suspended it.
    pub next: Pc,
}

pub struct CoroutineData<'gc> {
    status: Cell<Status>,
    resumption: Cell<Resumption>,
    /// Dropped when it finishes, so that a finished generator keeps nothing.
    closure: Cell<Option<Object<'gc>>>,
    registers: UnsafeCell<Box<[MaybeUninit<Value<'gc>>]>>,
    /// An async function's promise, or an async generator's object.
    pub owner: Slot<'gc>,
    charge: Charge,
}

pub type Coroutine<'gc> = Ref<'gc, CoroutineData<'gc>>;

impl<'gc> Contents<'gc> for CoroutineData<'gc> {
    fn edges<V: Visitor<'gc>>(&self, visitor: &mut V) {
        visitor.field("owner", self.owner.get());
        visitor.field("function", self.closure.get());
        if let Some((code, index)) = self.suspended_at() {
            let registers = unsafe { &*self.registers.get() };
            code.live_registers(FramePosition::Across(index), |register| {
                let value = unsafe { registers[usize::from(register)].assume_init() };
                visitor.edge(Edge::Variable(register.into()), value);
            });
        }
    }

    fn buffer_bytes(&self) -> usize {
        self.charge.bytes()
    }
}

impl<'gc> CoroutineData<'gc> {
    #[inline(always)]
    pub fn status(&self) -> Status {
        self.status.get()
    }

    #[inline(always)]
    pub fn code(&self) -> Option<Code<'gc>> {
        self.closure.get()?.code()
    }

    /// Its code, and the index of the instruction that suspended it.
    pub fn suspended_at(&self) -> Option<(Code<'gc>, u32)> {
        let code = self.code().filter(|_| self.status() == Status::Suspended)?;
        Some((code, code.index_of(self.resumption.get().next) - 1))
    }

    /// Its closure and how it goes on, if it is suspended.
    #[inline(always)]
    pub fn resumption(&self) -> Option<(Object<'gc>, Resumption)> {
        self.closure
            .get()
            .filter(|_| self.status() == Status::Suspended)
            .map(|closure| (closure, self.resumption.get()))
    }
}

impl<'gc> Coroutine<'gc> {
    #[inline(always)]
    fn running(cx: Ctx<'gc>, closure: Option<Object<'gc>>, owner: Value<'gc>) -> Self {
        let data = CoroutineData {
            status: Cell::new(Status::Running),
            resumption: Cell::new(Resumption { dst: 0, mode: 0, next: std::ptr::null() }),
            closure: Cell::new(closure),
            registers: UnsafeCell::default(),
            owner: Slot::new(owner),
            charge: Charge::default(),
        };
        Ref::allocate(cx, data)
    }

    /// Makes a running frame a coroutine.
    pub fn start(cx: Ctx<'gc>, frame: Frame<'gc>, owner: Value<'gc>) -> Self {
        assert!(!frame.link().has(Link::CONSTRUCT | Link::COROUTINE));
        let is_kept = cx.tracker.mimics_v8.get() && frame.code().kind == FunctionKind::Generator;
        let owner = if is_kept { Self::v8_keeper(cx, frame) } else { owner };
        let coroutine = Self::running(cx, Some(frame.callee()), owner);
        frame.set_subject(coroutine.into());
        frame.set_link(frame.link().with(Link::COROUTINE));
        coroutine
    }

    /// In V8 a generator holds its function, receiver and arguments even once it has finished.
    #[cold]
    fn v8_keeper(cx: Ctx<'gc>, frame: Frame<'gc>) -> Value<'gc> {
        let code = frame.code();
        let start = code.function().code.iter().position(|it| matches!(it, Instr::Start {}));
        let place = start.map_or(FramePosition::Abandoned, |at| FramePosition::Before(at as u32));
        let passed = (0..=code.parameters())
            .filter(|&at| code.is_live(place, at))
            .map(|at| unsafe { frame.get(at) });
        let values: Vec<_> = std::iter::once(frame.callee().into()).chain(passed).collect();
        cx.v8_keeper(Note::Generator, Some(Site::of(code, None)), &values)
    }

    /// Saves its frame, which must then be left without a collection.
    #[inline]
    pub fn suspend(self, cx: Ctx<'gc>, frame: Frame<'gc>, resumption: Resumption) {
        let count = usize::from(frame.code().registers());
        let registers = unsafe { &mut *self.registers.get() };
        if registers.len() != count {
            *registers = Box::new_uninit_slice(count);
            self.charge.set(&cx.meter, count * size_of::<Value>());
        }
        unsafe { registers.as_mut_ptr().copy_from_nonoverlapping(frame.word(0).cast(), count) };
        self.status.set(Status::Suspended);
        self.resumption.set(resumption);
        self.retrace(cx);
    }

    /// Fills `frame`, which has its link and has room, from a suspended coroutine.
    #[inline]
    pub fn restore(self, frame: Frame<'gc>) {
        let closure = self.closure.get().filter(|_| self.status() == Status::Suspended);
        frame.set_callee(closure.expect("only a suspended coroutine is resumed"));
        frame.set_subject(self.into());
        frame.set_link(frame.link().with(Link::COROUTINE));
        let registers = unsafe { &*self.registers.get() };
        unsafe { registers.as_ptr().copy_to_nonoverlapping(frame.word(0).cast(), registers.len()) };
        self.status.set(Status::Running);
    }

    pub fn finish(self, cx: Ctx<'gc>) {
        self.status.set(Status::Finished);
        self.closure.set(None);
        unsafe { *self.registers.get() = Box::default() };
        self.charge.set(&cx.meter, 0);
    }
}

pub struct FrozenCoroutine {
    status: Status,
    closure: image::Link,
    /// If it is suspended: `dst`, `mode` and the index of `next`, as in [`Resumption`].
    resumption: Option<(Reg, Reg, u32)>,
    live: Vec<(u16, image::Link)>,
}

impl<'gc> Freeze<'gc> for Coroutine<'gc> {
    type Frozen = Box<FrozenCoroutine>;
    const HAS_FINISH: bool = true;

    fn freeze(self, freezer: &mut Freezer<'gc>) -> Freezing<Self::Frozen> {
        let (Resumption { dst, mode, .. }, mut live) = (self.resumption.get(), Vec::new());
        let resumption = self.suspended_at().map(|(code, index)| {
            let registers = unsafe { &*self.registers.get() };
            code.live_registers(FramePosition::Across(index), |register| {
                let value = unsafe { registers[usize::from(register)].assume_init() };
                live.push((register, freezer.link(value)));
            });
            (dst, mode, index + 1)
        });
        let closure = freezer.link(self.closure.get());
        Ok(Box::new(FrozenCoroutine { status: self.status(), closure, resumption, live }))
    }

    fn thaw(_: &Self::Frozen, thawer: &Thawer<'gc>) -> Self {
        Self::running(thawer.cx, None, Value::HOLE)
    }

    fn slots(self, mut visit: impl FnMut(&[Slot<'gc>])) {
        visit(std::slice::from_ref(&self.owner));
    }

    fn finish(self, frozen: &Self::Frozen, thawer: &Thawer<'gc>) {
        self.closure.set(thawer.value(frozen.closure).as_object());
        if let Some((code, (dst, mode, next))) = self.code().zip(frozen.resumption) {
            if code.linked.get().is_none() {
                (thawer.link_code)(thawer.cx, code);
            }
            let mut registers = Box::new_uninit_slice(code.registers().into());
            for &(register, value) in &frozen.live {
                registers[usize::from(register)].write(thawer.value(value));
            }
            self.charge.set(&thawer.cx.meter, size_of_val(&*registers));
            unsafe { *self.registers.get() = registers };
            self.resumption.set(Resumption { dst, mode, next: code.pc_of(next) });
        }
        self.status.set(frozen.status);
    }
}
