//! Keeps deep recursion off the end of the native stack, whatever the host thread's size.
//!
//! The size of the host's stack is unknown, so the first call of [`ensure`] always moves to a
//! pooled segment, and later ones move again when that runs low. Callers still count their own
//! depth: this module prevents a crash, and does not bound memory.

#[cfg(not(target_family = "wasm"))]
pub use segments::FiberStack;

/// Runs `work` with room for any non-recursive routine. Call it once in every recursive cycle.
#[inline(always)]
pub fn ensure<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(not(target_family = "wasm"))]
    if !segments::has_room() {
        std::hint::cold_path();
        return segments::on_spare(work);
    }
    work()
}

#[cfg(not(target_family = "wasm"))]
mod segments {
    use corosensei::stack::{DefaultStack, Stack};
    use std::cell::Cell;

    const SEGMENT: usize = 2 << 20;
    /// What a caller may use between two checks. Host functions run in it too.
    const RESERVE: usize = 512 << 10;
    const POOLED: usize = 2;

    thread_local! {
        /// The highest address of the segment in use, or 0 on the host's stack.
        static BASE: Cell<usize> = const { Cell::new(0) };
        static POOL: [Cell<Option<Segment>>; POOLED] = const { [const { Cell::new(None) }; POOLED] };
    }

    #[inline(always)]
    pub fn has_room() -> bool {
        let marker = 0u8;
        BASE.get().wrapping_sub((&raw const marker).addr()) < SEGMENT - RESERVE
    }

    struct Restore(usize);

    impl Drop for Restore {
        fn drop(&mut self) {
            BASE.set(self.0);
        }
    }

    /// Boxed, so that taking one from the pool moves a single word.
    type Segment = Box<DefaultStack>;

    #[inline(always)]
    fn take_segment() -> Segment {
        POOL.with(|pool| pool.iter().find_map(Cell::take)).unwrap_or_else(new_segment)
    }

    #[cold]
    fn new_segment() -> Segment {
        Box::new(DefaultStack::new(SEGMENT).expect("room for a native stack"))
    }

    /// The segment that a suspended fiber was last on.
    pub struct FiberStack(usize);

    impl FiberStack {
        /// With the segment for the fiber to start on.
        pub fn new() -> (Self, DefaultStack) {
            let segment = take_segment();
            (FiberStack(segment.base().get()), *segment)
        }

        /// Calls `resume`, which switches to the fiber and returns when that is suspended again.
        pub fn run<R>(&mut self, resume: impl FnOnce() -> R) -> R {
            let _restore = Restore(BASE.replace(self.0));
            let result = resume();
            self.0 = BASE.get();
            result
        }
    }

    #[inline(never)]
    pub fn on_spare<R>(work: impl FnOnce() -> R) -> R {
        let mut segment = take_segment();
        let _restore = Restore(BASE.replace(segment.base().get()));
        let result = corosensei::on_stack(&mut *segment, work);
        // It goes first, and pushes the others along until one finds an empty place.
        POOL.with(|pool| pool.iter().try_fold(segment, |moved, place| place.replace(Some(moved))));
        result
    }
}
