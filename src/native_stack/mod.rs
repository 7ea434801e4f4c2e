//! Keeps deep recursion off the end of the native stack, whatever the host thread's size.
//!
//! The size of the host's stack is unknown, so the first call of [`ensure`] always moves to a
//! pooled segment, and later ones move again when that runs low. Callers still count their own
//! depth, and only work within a budget is charged for its segments.
//!
//! WebAssembly runs on its engine's stack, which it can neither see nor leave. There [`ensure`]
//! only counts levels, and whatever can refuse its input does so before [`levels_left`] runs out.

#[cfg(not(target_family = "wasm"))]
mod fiber;
#[cfg(not(target_family = "wasm"))]
pub use fiber::FiberStack;

#[cfg(feature = "jit")]
pub use segments::floor;

#[cfg(target_family = "wasm")]
pub use levels::{levels_left, set_stack_bytes};

/// What a caller may use between two checks. Host functions run in it too.
const RESERVE: usize = 512 << 10;

/// How many more calls of [`ensure`] can lie within one another.
#[cfg(not(target_family = "wasm"))]
#[inline(always)]
pub const fn levels_left() -> u32 {
    u32::MAX
}

/// Runs `work` with room for any non-recursive routine. Call it once in every recursive cycle.
#[inline(always)]
pub fn ensure<R>(work: impl FnOnce() -> R) -> R {
    with_room(RESERVE, work)
}

/// As [`ensure`], for work that may recurse a little in code that makes no checks.
#[inline(always)]
pub fn ensure_plenty<R>(work: impl FnOnce() -> R) -> R {
    with_room(3 * RESERVE, work)
}

#[inline(always)]
fn with_room<R>(_bytes: usize, work: impl FnOnce() -> R) -> R {
    #[cfg(not(target_family = "wasm"))]
    if !segments::has_room(_bytes) {
        std::hint::cold_path();
        // One copy of the switch serves every caller.
        let (mut work, mut result) = (Some(work), None);
        segments::on_spare_indirectly(&mut || result = work.take().map(|work| work()));
        return result.expect("the work has run");
    }
    #[cfg(target_family = "wasm")]
    let _level = levels::Level::enter();
    work()
}

/// As [`ensure`], for a call from the host, which nearly always has to move.
#[inline(always)]
pub fn enter<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(not(target_family = "wasm"))]
    return if segments::has_room(RESERVE) { work() } else { segments::on_spare(work) };
    #[cfg(target_family = "wasm")]
    ensure(work)
}

#[cfg(target_family = "wasm")]
mod levels {
    use std::cell::Cell;

    /// Above the most that a level takes in V8's baseline tier, which has the largest frames.
    const LEVEL_BYTES: usize = 1152;
    /// For all that does not recurse.
    const RESERVE: usize = 64 << 10;

    thread_local! {
        static DEPTH: Cell<u32> = const { Cell::new(0) };
        static LIMIT: Cell<u32> = const { Cell::new(levels_in(256 << 10)) };
    }

    const fn levels_in(bytes: usize) -> u32 {
        (bytes.saturating_sub(RESERVE) / LEVEL_BYTES) as u32
    }

    /// Says how much of the engine's own stack is free for the VM. The default is 256 KiB. Link
    /// with a stack in linear memory that is four times as large (`-zstack-size`).
    pub fn set_stack_bytes(bytes: usize) {
        LIMIT.set(levels_in(bytes));
    }

    #[inline(always)]
    pub fn levels_left() -> u32 {
        LIMIT.get().saturating_sub(DEPTH.get())
    }

    pub struct Level(());

    impl Level {
        #[inline(always)]
        pub fn enter() -> Self {
            DEPTH.set(DEPTH.get() + 1);
            Level(())
        }
    }

    impl Drop for Level {
        #[inline(always)]
        fn drop(&mut self) {
            DEPTH.set(DEPTH.get() - 1);
        }
    }
}

#[cfg(not(target_family = "wasm"))]
mod segments {
    use super::RESERVE;
    use corosensei::stack::{DefaultStack, Stack};
    use std::cell::Cell;

    pub const SEGMENT: usize = 2 << 20;
    const POOLED: usize = 2;

    thread_local! {
        /// The highest address of the segment in use, or 0 on the host's stack.
        pub static BASE: Cell<usize> = const { Cell::new(0) };
        static POOL: [Cell<Option<Segment>>; POOLED] = const { [const { Cell::new(None) }; POOLED] };
    }

    #[inline(always)]
    pub fn has_room(bytes: usize) -> bool {
        // A fuzzer's AddressSanitizer moves every local that has a size off the stack.
        let marker = [0u8; !cfg!(fuzzing) as usize];
        BASE.get().wrapping_sub((&raw const marker).addr()) < SEGMENT - bytes
    }

    /// The address at which the segment in use runs low, or zero if it has, or there is none.
    #[cfg(feature = "jit")]
    #[inline(always)]
    pub fn floor() -> usize {
        if has_room(RESERVE) { BASE.get() - (SEGMENT - RESERVE) } else { 0 }
    }

    pub struct Restore(pub usize);

    impl Drop for Restore {
        fn drop(&mut self) {
            BASE.set(self.0);
        }
    }

    /// Boxed, so that taking one from the pool moves a single word.
    type Segment = Box<DefaultStack>;

    /// There is no pool in the destructors of a thread's last thread-locals.
    #[inline(always)]
    fn take_segment() -> Segment {
        let pooled = POOL.try_with(|pool| pool.iter().find_map(Cell::take));
        pooled.ok().flatten().unwrap_or_else(new_segment)
    }

    #[cold]
    fn new_segment() -> Segment {
        Box::new(DefaultStack::new(SEGMENT).expect("room for a native stack"))
    }

    #[inline(never)]
    pub fn on_spare_indirectly(work: &mut dyn FnMut()) {
        crate::budget::on_next_stack(SEGMENT - RESERVE, || on_spare(work));
    }

    #[inline(always)]
    pub fn on_spare<R>(work: impl FnOnce() -> R) -> R {
        let mut segment = take_segment();
        let _restore = Restore(BASE.replace(segment.base().get()));
        let result = corosensei::on_stack(&mut *segment, work);
        // It goes first, and pushes the others along until one finds an empty place.
        _ = POOL.try_with(|pool| {
            pool.iter().try_fold(segment, |moved, place| place.replace(Some(moved)))
        });
        result
    }
}
