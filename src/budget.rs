//! Bounds the time and memory of work that knows no VM, such as compiling.
//!
//! Such work reports what it uses, and gives up once a report says that the budget is exhausted.
//! Every later report says so too, and [`within`] throws the result away. Nothing unwinds, so the
//! limits hold under `panic = "abort"` as well.
//!
//! A pass over a string, an array or a table reports through [`pieces`], [`scan`], [`pace`] or
//! [`paced`], which cost little and never end it outside a budget. Comparing, hashing, searching and
//! copying text have no error path: past their first [`PIECE`] they may stop short, with an answer
//! that is in range and means nothing. So test [`is_exhausted`] before storing such an answer where
//! it outlives the work.

use crate::clock::Instant;
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::ops::Range;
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

/// The budget has run out, and the work's result will be thrown away.
#[derive(Clone, Copy, Debug)]
pub struct Exhausted;

pub type Result<T = ()> = std::result::Result<T, Exhausted>;

thread_local! {
    static LACK: Cell<Option<Lack>> = const { Cell::new(None) };
    static BYTES: Cell<i64> = const { Cell::new(ENDLESS) };
    /// The steps left in this slice. The budget's own count is of those after it.
    /// It stays negative once the budget is exhausted.
    static STEPS: Cell<i64> = const { Cell::new(ENDLESS) };
    /// Whether the work has left the native stack that it began on.
    static HAS_MOVED: Cell<bool> = const { Cell::new(false) };
    /// It has no destructor, so that it works in those of other thread-locals.
    static CURRENT: ManuallyDrop<RefCell<Option<Budget>>> = const { ManuallyDrop::new(RefCell::new(None)) };
}

fn replace_current(budget: Option<Budget>) -> Option<Budget> {
    CURRENT.with(|current| current.replace(budget))
}

/// Ends the count of steps, even if the work panics.
struct Counting;

impl Drop for Counting {
    #[inline(always)]
    fn drop(&mut self) {
        LACK.set(None);
        STEPS.set(ENDLESS);
    }
}

/// Ends a budget, even if its work panics.
struct Scope;

impl Drop for Scope {
    fn drop(&mut self) {
        replace_current(None);
        BYTES.set(ENDLESS);
    }
}

/// Gives the result of `work` with the steps that it took. Calls of this do not nest.
pub fn within<T>(
    mut budget: Budget,
    work: impl FnOnce() -> T,
) -> std::result::Result<(T, u64), Lack> {
    let (granted, _scope, _counting) = (budget.steps, Scope, Counting);
    BYTES.set((budget.bytes as u64).min(ENDLESS as u64) as i64);
    STEPS.set(0);
    HAS_MOVED.set(false);
    budget.take_slice();
    replace_current(Some(budget));
    let result = work();
    if let Some(lack) = LACK.get() {
        return Err(lack);
    }
    let later = replace_current(None).map_or(0, |budget| budget.steps);
    Ok((result, (granted - later).saturating_add_signed(-STEPS.get())))
}

/// Runs work that must reach its end, outside any budget.
pub fn suspended<T>(work: impl FnOnce() -> T) -> T {
    let (lack, steps) = (LACK.take(), STEPS.replace(ENDLESS));
    let result = work();
    LACK.set(lack);
    STEPS.set(steps);
    result
}

#[inline(always)]
pub fn is_exhausted() -> bool {
    LACK.get().is_some()
}

/// Fails if an earlier report has.
#[inline(always)]
pub fn proceed() -> Result {
    if is_exhausted() { Err(Exhausted) } else { Ok(()) }
}

/// Gives up on `work` once it has passed over [`LONG`] items. It is not for use within a budget.
#[inline]
pub fn attempt<T>(work: impl FnOnce() -> T) -> Option<T> {
    let _counting = Counting;
    STEPS.set((LONG / PIECE) as i64 * SLICE);
    Some(work()).filter(|_| !is_exhausted())
}

#[cold]
#[inline(never)]
fn finish_piece() -> Result {
    steps(SLICE as usize)
}

/// Reports that a pass has reached this index.
#[inline(always)]
pub fn pace(index: usize) -> Result {
    if index % PIECE == PIECE - 1 { finish_piece() } else { Ok(()) }
}

/// Reports a step for each item, and ends early if the budget runs out.
#[inline(always)]
pub fn paced<I: IntoIterator>(items: I) -> impl Iterator<Item = I::Item> {
    items.into_iter().take_while(|_| step().is_ok())
}

/// The parts of `0..len`, in order, with a report between each two that may end them.
#[inline(always)]
pub fn pieces(len: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let end = (start < len).then(|| len.min(start + PIECE))?;
        if start > 0 {
            finish_piece().ok()?;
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
        if skipped < PIECE || finish_piece().is_err() {
            return start;
        }
    }
}

/// A stable sort that can give up, which the standard library's cannot. It then leaves no order.
pub fn sort_by_key<T: Copy, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) -> Result {
    if items.len() <= PIECE {
        items.sort_by_key(key);
        return steps(items.len());
    }
    let middle = items.len() / 2;
    let key: &dyn Fn(&T) -> K = &key;
    sort_by_key(&mut items[..middle], key)?;
    sort_by_key(&mut items[middle..], key)?;
    if key(&items[middle - 1]) <= key(&items[middle]) {
        return Ok(());
    }
    let (mut filled, mut right) = (0, middle);
    for item in paced(items[..middle].to_owned()) {
        while right < items.len() && key(&items[right]) < key(&item) {
            step()?;
            items[filled] = items[right];
            (filled, right) = (filled + 1, right + 1);
        }
        items[filled] = item;
        filled += 1;
    }
    proceed()
}

/// Reports one step.
#[inline(always)]
pub fn step() -> Result {
    steps(1)
}

#[inline(always)]
pub fn steps(count: usize) -> Result {
    STEPS.set(STEPS.get() - count as i64);
    if STEPS.get() < 0 { check() } else { Ok(()) }
}

/// Reports one step, which is about to allocate this much.
#[inline(always)]
pub fn allocate(bytes: usize) -> Result {
    BYTES.set(BYTES.get() - bytes as i64);
    if BYTES.get() < 0 {
        check()?;
    }
    step()
}

/// As [`steps`], for a small part of some work that gives up elsewhere.
#[inline(always)]
pub fn count_steps(count: usize) {
    _ = steps(count);
}

/// The same for [`allocate`].
#[inline(always)]
pub fn count_bytes(bytes: usize) {
    _ = allocate(bytes);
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
    count_bytes(counted);
    work();
    free(counted);
    HAS_MOVED.set(had_moved);
}

#[cold]
fn check() -> Result {
    proceed()?;
    // With no budget, it is an attempt that has used its steps.
    LACK.set(
        CURRENT
            .with(|current| current.borrow_mut().as_mut().map_or(Some(Lack::Steps), Budget::lack)),
    );
    proceed().inspect_err(|_| STEPS.set(-1))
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

/// Runs `work` under budgets of ever more steps, until one is enough.
#[cfg(test)]
pub fn exhaust_at_every(stride: usize, work: impl Fn()) {
    let budget = |steps| Budget { bytes: usize::MAX, steps, deadline: None, interrupt: None };
    let is_enough = |&steps: &u64| {
        let mut has_returned = false;
        let outcome = within(budget(steps), || {
            work();
            has_returned = true;
        });
        assert!(has_returned, "nothing can unwind under `panic = \"abort\"`");
        outcome.is_ok()
    };
    let enough = (0..).step_by(stride).find(is_enough);
    assert_ne!(enough, Some(0), "the work reports nothing");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_sort_is_stable_and_can_be_stopped() {
        let items: Vec<_> = (0..3 * PIECE).map(|index| (index * 7919 % 1000, index)).collect();
        let (mut sorted, mut expected) = (items.clone(), items.clone());
        expected.sort();
        sort_by_key(&mut sorted, |item| item.0).unwrap();
        assert!(sorted == expected);
        assert!(attempt(|| sort_by_key(&mut items.clone(), |item| item.0)).is_none());
    }
}
