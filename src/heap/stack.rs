//! The VM's stack of frames.
//!
//! Rules of this file's `unsafe`: between runs of the loop, `top` and `pc` describe the newest
//! frame; with no frame, `top` is the base. The buffer has [`SLACK`] words past `limit`.
#![allow(unsafe_code)]

use super::*;
use crate::bytecode::MAX_LIST;
use std::cell::{Cell, RefCell};
use std::mem::MaybeUninit;
use std::ptr;

/// The stack stops growing once it holds this many frames.
const MAX_FRAMES: usize = 60_000;
/// Room for a header and the arguments of any call instruction, so that they need no check.
const SLACK: usize = FRAME_HEADER + MAX_LIST + 4;
const FIRST_WORDS: usize = 512;
/// Native code runs only in this many words, which are too few for [`MAX_FRAMES`]. So it is always
/// the interpreter that meets an overflow.
#[cfg(feature = "jit")]
const NATIVE_WORDS: usize = 4 * MAX_FRAMES;

/// Why a frame could not be pushed.
pub enum NoRoom {
    TooDeep,
    /// Growing takes this many bytes more than the limit allows before a collection.
    Memory(usize),
}

#[repr(C)]
pub struct Stack<'gc> {
    /// No frame's registers reach past this.
    limit: Cell<*mut Value<'gc>>,
    top: Cell<*mut Value<'gc>>,
    /// The instruction that the top frame is about to run. Null if that frame is abandoned, or its
    /// function is still being prepared.
    pc: Cell<Pc>,
    base: Cell<*mut Value<'gc>>,
    #[cfg(feature = "jit")]
    native_limit: Cell<usize>,
    buffer: RefCell<Vec<MaybeUninit<Value<'gc>>>>,
    charge: Charge,
}

impl Default for Stack<'_> {
    fn default() -> Self {
        let [limit, top, base] = [ptr::null_mut(); 3].map(Cell::new);
        let (pc, buffer, charge) = (Cell::new(ptr::null()), RefCell::default(), Charge::default());
        Stack {
            limit,
            top,
            pc,
            base,
            #[cfg(feature = "jit")]
            native_limit: Cell::new(0),
            buffer,
            charge,
        }
    }
}

impl<'gc> Stack<'gc> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.top.get() == self.base.get()
    }

    pub fn words_below_top(&self) -> usize {
        (self.top.get().addr() - self.base.get().addr()) / size_of::<Value>()
    }

    /// The newest frame.
    #[inline(always)]
    pub fn top(&self) -> FrameView<'gc> {
        assert!(!self.is_empty());
        self.newest()
    }

    #[inline(always)]
    fn newest(&self) -> FrameView<'gc> {
        let callee_link = Link::new(0, 0, 0).with(Link::ENTRY);
        FrameView { frame: Frame(self.top.get()), pc: self.pc.get(), callee_link }
    }

    /// Says that the top frame will run no more, so that nothing in it catches or is kept alive.
    pub fn abandon_top(&self) {
        self.pc.set(ptr::null());
    }

    /// What [`set_top`](Self::set_top) was last given.
    ///
    /// # Safety
    /// The stack is not empty, and the frame is used as [`Frame`]'s rules say.
    #[inline(always)]
    pub unsafe fn resumption(&self) -> (Frame<'gc>, Pc) {
        (Frame(self.top.get()), self.pc.get())
    }

    /// # Safety
    /// The frame is linked. `pc` is null or one of its records, and by the next collection every
    /// register that is live there holds a value.
    #[inline(always)]
    pub unsafe fn set_top(&self, frame: Frame<'gc>, pc: Pc) {
        self.top.set(frame.0);
        self.pc.set(pc);
    }

    /// Whether `frame`, which need not exist yet, has room for this many registers.
    #[inline(always)]
    pub fn fits(&self, frame: Frame<'gc>, registers: usize) -> bool {
        frame.0.wrapping_add(registers) <= self.limit.get()
    }

    /// Every frame, newest first.
    pub fn frames(&self) -> impl Iterator<Item = (FrameView<'gc>, FramePosition)> + use<'gc> {
        let (base, mut view) = (self.base.get(), self.newest());
        std::iter::from_fn(move || {
            (view.frame.0 != base).then(|| {
                let (found, callee_link) = (view, view.link());
                let (frame, pc) = (view.frame.below(callee_link), view.frame.return_address());
                view = FrameView { frame, pc, callee_link };
                (found, found.position())
            })
        })
    }

    /// Removes the top frame, which an exception is leaving.
    ///
    /// # Safety
    /// Its upvalues are closed. A caller in the loop is left at its call, whose operands may be gone,
    /// so that is unwound in turn before any collection.
    pub unsafe fn pop(&self) {
        let (frame, link) = (self.top().frame, self.top().link());
        let (caller, mut pc) = (frame.below(link), frame.return_address());
        if !link.has(Link::ENTRY) {
            pc = caller.code().pc_of(caller.code().index_of(pc) - 1);
        }
        unsafe { self.set_top(caller, pc) };
    }

    pub(super) fn edges(&self, visitor: &mut impl Visitor<'gc>) {
        self.frames().for_each(|(view, place)| view.frame.edges(place, visitor));
    }

    fn words_in_use(&self) -> usize {
        let registers = if self.is_empty() { 0 } else { self.top().code().registers().into() };
        (self.top.get().addr() - self.base.get().addr()) / size_of::<Value>() + registers
    }
}

impl<'gc> Ctx<'gc> {
    /// The frame for a call from the driver, with room for `registers`, linked but not yet on top.
    ///
    /// # Safety
    /// As for [`grow_stack`](Self::grow_stack), and the frame is used as [`Frame`]'s rules say.
    #[inline(always)]
    pub unsafe fn entry_frame(
        self,
        registers: usize,
        argument_count: usize,
    ) -> Result<Frame<'gc>, NoRoom> {
        let stack = &self.stack;
        let below = if stack.is_empty() { 0 } else { stack.top().code().registers() };
        let link = Link::new(below, 0, argument_count).with(Link::ENTRY);
        let needed = link.distance() + registers.max(argument_count + 1);
        if !stack.fits(Frame(stack.top.get()), needed) {
            unsafe { self.grow_stack(needed) }?;
        }
        let frame = Frame(stack.top.get()).above(link);
        frame.set_link(link);
        frame.set_return_address(stack.pc.get());
        Ok(frame)
    }

    /// Pushes the frame of a call that the top frame's instruction makes, with its result for `dst`.
    /// `new_target` is `undefined` unless it constructs.
    ///
    /// # Safety
    /// As for [`grow_stack`](Self::grow_stack), and the frame is started before any collection.
    pub unsafe fn push_frame(
        self,
        dst: crate::bytecode::Reg,
        closure: Object<'gc>,
        this: Value<'gc>,
        new_target: Value<'gc>,
        args: impl ExactSizeIterator<Item = Value<'gc>>,
    ) -> Result<(), NoRoom> {
        let (caller, code) = (self.stack.top().code(), closure.code().expect("a closure"));
        assert!(dst < caller.registers());
        let count = args.len();
        let frame = unsafe { self.entry_frame(code.registers().into(), count) }?;
        let next = caller.pc_of(caller.index_of(self.stack.pc.get()) + 1);
        frame.link_to(closure, Link::new(caller.registers(), dst, count), next);
        if new_target.is_object() {
            frame.mark_as_construction(this, new_target);
        }
        for (index, value) in std::iter::once(this).chain(args.take(count)).enumerate() {
            unsafe { frame.word(index).write(value) };
        }
        unsafe { self.stack.set_top(frame, ptr::null()) };
        Ok(())
    }

    /// Makes room for `words` past the top frame's register 0.
    ///
    /// # Safety
    /// No `Frame` or `FrameView` from before is used afterwards.
    #[cold]
    pub unsafe fn grow_stack(self, words: usize) -> Result<(), NoRoom> {
        let stack = &self.stack;
        if stack.frames().nth(MAX_FRAMES).is_some() {
            self.meter.spend(MAX_FRAMES / 64);
            return Err(NoRoom::TooDeep);
        }
        let needed = stack.words_in_use() + words + SLACK;
        // With fixed steps, the depth of an overflow does not depend on how the stack grew before.
        let mut capacity = FIRST_WORDS;
        while capacity < needed {
            capacity += capacity / 4;
        }
        let more = (capacity * size_of::<Value>()).saturating_sub(stack.charge.bytes());
        if !self.meter.affords(more) {
            return Err(NoRoom::Memory(more));
        }
        self.resize_stack(capacity);
        Ok(())
    }

    /// Gives back most of what a deep recursion left unused. The loop is not running.
    pub(super) fn trim_stack(self) {
        if self.stack.is_empty() && self.stack.buffer.borrow().len() > 16 * FIRST_WORDS {
            self.resize_stack(FIRST_WORDS);
        }
    }

    fn resize_stack(self, capacity: usize) {
        let stack = &self.stack;
        let (old_base, mut buffer) = (stack.base.get(), stack.buffer.borrow_mut());
        let top_offset = stack.top.get().addr() - old_base.addr();
        let more = capacity.saturating_sub(buffer.len());
        buffer.reserve_exact(more);
        buffer.resize(capacity, MaybeUninit::uninit());
        buffer.shrink_to_fit();
        let base = buffer.as_mut_ptr().cast::<Value>();
        stack.base.set(base);
        stack.top.set(unsafe { base.byte_add(top_offset) });
        stack.limit.set(unsafe { base.add(capacity - SLACK) });
        #[cfg(feature = "jit")]
        stack.native_limit.set(base.wrapping_add(NATIVE_WORDS.min(capacity - SLACK)).addr());
        stack.charge.set(&self.meter, capacity * size_of::<Value>());
        self.move_upvalues(old_base, base);
    }
}

#[cfg(feature = "jit")]
impl Stack<'_> {
    pub(super) const NATIVE_LIMIT_OFFSET: usize = std::mem::offset_of!(Stack, native_limit);

    /// Whether native code could use more room than there is.
    pub fn is_shallow(&self) -> bool {
        self.buffer.borrow().len() < NATIVE_WORDS
    }
}
