//! Bounds the time and memory of work that knows no VM, such as compiling.
//!
//! Such work only reports what it uses. When the budget runs out it is unwound, so it needs no
//! error path of its own, and must change nothing that outlives it. In a build with
//! `panic = "abort"` it runs to its end.
//!
//! A pass over a string, an array or a table reports through [`pieces`], [`scan`] or [`pace`]. They
//! cost a short one a comparison, and do nothing outside a budget.

use crate::clock::Instant;
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The steps between two looks at the clock. A step takes some tens of nanoseconds.
const SLICE: i64 = 4096;
const ENDLESS: i64 = i64::MAX / 2;
/// The items of a pass between two looks at the clock.
pub const PIECE: usize = 1 << 15;
/// A pass over more items than this is made within a budget, so a fast path declines it.
pub const LONG: usize = 8 * PIECE;

pub struct Budget {
    pub bytes: usize,
    pub steps: u64,
    pub deadline: Option<Instant>,
    pub interrupt: Option<Arc<AtomicBool>>,
}

/// What ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lack {
    Bytes,
    Steps,
    Time,
}

thread_local! {
    static BYTES: Cell<i64> = const { Cell::new(ENDLESS) };
    /// The steps left in this slice. The budget's own count is of those after it.
    static STEPS: Cell<i64> = const { Cell::new(ENDLESS) };
    /// Whether the work has left the native stack that it began on.
    static HAS_MOVED: Cell<bool> = const { Cell::new(false) };
    static CURRENT: RefCell<Option<Budget>> = const { RefCell::new(None) };
}

/// Gives the result of `work` with the steps that it took. Calls of this do not nest.
pub fn within<T>(mut budget: Budget, work: impl FnOnce() -> T) -> Result<(T, u64), Lack> {
    let granted = budget.steps;
    BYTES.set((budget.bytes as u64).min(ENDLESS as u64) as i64);
    STEPS.set(0);
    HAS_MOVED.set(false);
    budget.take_slice();
    CURRENT.set(Some(budget));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    let later = CURRENT.take().map_or(0, |budget| budget.steps);
    let used = (granted - later).saturating_add_signed(-STEPS.replace(ENDLESS));
    BYTES.set(ENDLESS);
    outcome.map(|result| (result, used)).map_err(|payload| match payload.downcast() {
        Ok(lack) => *lack,
        Err(other) => panic::resume_unwind(other),
    })
}

/// Gives up on `work` once it has passed over [`LONG`] items.
#[inline(never)]
pub fn attempt<T>(work: &mut dyn FnMut() -> T) -> Option<T> {
    let steps = (LONG / PIECE) as u64 * SLICE as u64;
    let budget = Budget { bytes: usize::MAX, steps, deadline: None, interrupt: None };
    within(budget, work).ok().map(|(result, _)| result)
}

#[cold]
#[inline(never)]
fn finish_piece() {
    steps(SLICE as usize);
}

/// Reports that a pass has reached this index.
#[inline(always)]
pub fn pace(index: usize) {
    if index % PIECE == PIECE - 1 {
        finish_piece();
    }
}

/// The parts of `0..len`, in order, with a report between each two.
#[inline(always)]
pub fn pieces(len: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let end = (start < len).then(|| len.min(start + PIECE))?;
        if start > 0 {
            finish_piece();
        }
        Some(std::mem::replace(&mut start, end)..end)
    })
}

/// How many of `len` items are passed over. `skip` says how many at the start of a part are.
#[inline(always)]
pub fn scan(len: usize, mut skip: impl FnMut(Range<usize>) -> usize) -> usize {
    let mut start = 0;
    loop {
        let skipped = skip(start..len.min(start + PIECE));
        start += skipped;
        if skipped < PIECE {
            return start;
        }
        finish_piece();
    }
}

/// Reports one step.
#[inline(always)]
pub fn step() {
    steps(1);
}

#[inline(always)]
pub fn steps(count: usize) {
    STEPS.set(STEPS.get() - count as i64);
    if STEPS.get() < 0 {
        check();
    }
}

/// Reports one step, which is about to allocate this much.
#[inline(always)]
pub fn allocate(bytes: usize) {
    BYTES.set(BYTES.get() - bytes as i64);
    if BYTES.get() < 0 {
        check();
    }
    step();
}

pub fn free(bytes: usize) {
    BYTES.set(BYTES.get() + bytes as i64);
}

/// The bytes that were left at some time.
#[derive(Clone, Copy)]
pub struct Mark(i64);

pub fn mark() -> Mark {
    Mark(BYTES.get())
}

/// Reports that all that was allocated since `mark` has been freed.
pub fn free_since(mark: Mark) {
    BYTES.set(mark.0);
}

/// Runs `work`, which frees all that it allocates.
pub fn briefly<T>(work: impl FnOnce() -> T) -> T {
    let before = mark();
    let result = work();
    free_since(before);
    result
}

/// Runs `work` on a new native stack, having filled `bytes` of the last one. The first is not
/// counted, since it may have been nearly full when the budget began.
#[cfg(not(target_family = "wasm"))]
pub fn on_next_stack(bytes: usize, work: impl FnOnce()) {
    let had_moved = HAS_MOVED.replace(true);
    // A debug build's frames are several times as large, which no limit should depend on.
    let counted = if had_moved { bytes / if cfg!(debug_assertions) { 4 } else { 1 } } else { 0 };
    allocate(counted);
    work();
    free(counted);
    HAS_MOVED.set(had_moved);
}

#[cold]
fn check() {
    let lack = CURRENT.with_borrow_mut(|budget| budget.as_mut()?.lack());
    if let Some(lack) = lack.filter(|_| cfg!(panic = "unwind")) {
        panic::resume_unwind(Box::new(lack));
    }
}

impl Budget {
    fn take_slice(&mut self) {
        let slice = self.steps.min((SLICE - STEPS.get()) as u64);
        self.steps -= slice;
        STEPS.set(STEPS.get() + slice as i64);
    }

    fn lack(&mut self) -> Option<Lack> {
        if BYTES.get() < 0 {
            return Some(Lack::Bytes);
        }
        self.take_slice();
        if STEPS.get() < 0 {
            return Some(Lack::Steps);
        }
        is_late(self.deadline, self.interrupt.as_deref()).then_some(Lack::Time)
    }
}

pub fn is_late(deadline: Option<Instant>, interrupt: Option<&AtomicBool>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
        || interrupt.is_some_and(|asked| asked.load(Ordering::Relaxed))
}
