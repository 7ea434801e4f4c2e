//! The counts of bytes and of fuel.
//!
//! gc-arena counts objects, not bytes, and its sweep has no hook. So every allocation is charged to
//! the VM's [`Meter`], and every `Drop` credits a thread-local counter that the meter drains.

use std::cell::Cell;

/// What gc-arena puts before each value: a list pointer and a vtable pointer.
pub const GC_HEADER: usize = 2 * size_of::<usize>();

/// An allocation below this size is only charged. The next poll enforces the limit.
pub const SMALL_ALLOCATION: usize = 16 << 10;

thread_local! {
    static FREED: Cell<usize> = const { Cell::new(0) };
}

#[inline(always)]
pub(super) fn credit(bytes: usize) {
    FREED.set(FREED.get() + bytes);
}

/// Keeps the credits of an outer VM apart while another runs, or is dropped, on the same thread.
pub struct CreditScope(usize);

impl CreditScope {
    pub fn open() -> Self {
        CreditScope(FREED.replace(0))
    }

    /// What has been freed within it, and taken in by no meter.
    #[cfg(feature = "testing")]
    pub fn credited(&self) -> usize {
        FREED.get()
    }
}

impl Drop for CreditScope {
    fn drop(&mut self) {
        FREED.set(self.0);
    }
}

/// The loop tests one number, `ticks`. Running out of `headroom` makes it negative, to force a poll.
#[repr(C)]
pub struct Meter {
    /// Fuel that may be spent before the next poll.
    ticks: Cell<i64>,
    /// Bytes that may be allocated before the next poll.
    headroom: Cell<isize>,
    /// Fuel that remains besides `ticks`.
    banked: Cell<i64>,
    /// The byte count at which `headroom` is zero.
    threshold: Cell<usize>,
    /// How far the threshold has been lowered for the allocation profiler.
    withheld: Cell<usize>,
    peak: Cell<usize>,
    total_freed: Cell<usize>,
    pub limit: Cell<usize>,
}

impl Meter {
    pub const UNLIMITED_FUEL: i64 = i64::MAX / 2;

    pub(super) fn new() -> Self {
        Meter {
            ticks: Cell::new(0),
            headroom: Cell::new(0),
            banked: Cell::new(Self::UNLIMITED_FUEL),
            threshold: Cell::new(0),
            withheld: Cell::new(0),
            peak: Cell::new(0),
            total_freed: Cell::new(0),
            limit: Cell::new(isize::MAX as usize / 2),
        }
    }

    #[inline(always)]
    pub fn charge(&self, bytes: usize) {
        self.headroom.set(self.headroom.get() - bytes as isize);
        if self.headroom.get() < 0 {
            std::hint::cold_path();
            self.request_poll();
        }
    }

    #[inline(always)]
    pub fn request_poll(&self) {
        self.banked.set(self.banked.get() + self.ticks.replace(-1) + 1);
    }

    /// Whether a poll is due even before work that costs no fuel.
    #[inline(always)]
    pub fn owes_poll(&self) -> bool {
        self.ticks.get() < 0
    }

    /// The bytes in use, garbage included.
    pub fn bytes(&self) -> usize {
        let charged = self.threshold.get().wrapping_sub(self.headroom.get() as usize);
        self.peak.set(self.peak.get().max(charged));
        let freed = FREED.replace(0);
        self.total_freed.set(self.total_freed.get().wrapping_add(freed));
        self.headroom.set(self.headroom.get() + freed as isize);
        charged - freed
    }

    /// All that has ever been freed, wrapped around.
    pub(super) fn total_freed(&self) -> usize {
        self.bytes();
        self.total_freed.get()
    }

    pub fn total_allocated(&self) -> usize {
        self.total_freed().wrapping_add(self.bytes())
    }

    /// Takes in what has been freed, before another VM can use the thread.
    #[inline(always)]
    pub fn settle(&self) {
        if FREED.get() != 0 {
            self.bytes();
        }
    }

    pub fn is_past_limit(&self) -> bool {
        self.bytes() > self.limit.get()
    }

    pub fn peak_bytes(&self) -> usize {
        self.bytes();
        self.peak.get()
    }

    /// Whether `bytes` more may be allocated without collecting first.
    #[inline(always)]
    pub fn affords(&self, bytes: usize) -> bool {
        bytes < SMALL_ALLOCATION || self.bytes().saturating_add(bytes) <= self.limit.get()
    }

    #[inline]
    pub fn is_past_threshold(&self) -> bool {
        self.headroom.get() < 0
    }

    pub(super) fn set_threshold(&self, threshold: usize) {
        let bytes = self.bytes();
        self.withheld.set(0);
        self.threshold.set(threshold);
        self.headroom.set(threshold as isize - bytes as isize);
    }

    /// Makes a poll due once `bytes` more are allocated, if none is before then. That poll must
    /// call [`restore_threshold`](Self::restore_threshold), or it would start a collection.
    pub fn poll_after(&self, bytes: usize) {
        let (used, planned) = (self.bytes(), self.threshold.get() + self.withheld.get());
        let lowered = planned.min(used.saturating_add(bytes));
        self.set_threshold(lowered);
        self.withheld.set(planned - lowered);
    }

    pub fn restore_threshold(&self) {
        self.set_threshold(self.threshold.get() + self.withheld.get());
    }

    /// Spends a unit of fuel, unless a poll is due first.
    #[inline(always)]
    pub fn tick(&self) -> bool {
        self.ticks.set(self.ticks.get() - 1);
        if self.ticks.get() < 0 {
            std::hint::cold_path();
            return false;
        }
        true
    }

    /// Gives back the unit of a [`tick`](Self::tick) that failed, or whose work was not done.
    #[inline(always)]
    pub fn refund_tick(&self) {
        self.ticks.set(self.ticks.get() + 1);
    }

    /// Spends fuel, and says whether a poll is due.
    #[inline(always)]
    pub fn spend(&self, fuel: usize) -> bool {
        self.ticks.set(self.ticks.get() - (fuel as u64).min(1 << 54) as i64);
        self.ticks.get() < 0
    }

    /// Negative once more has been spent than there was.
    pub fn fuel(&self) -> i64 {
        self.banked.get() + self.ticks.get()
    }

    /// Sets the remaining fuel, of which at most `slice` is spent before the next poll.
    pub fn set_fuel(&self, fuel: i64, slice: i64) {
        self.ticks.set(fuel.min(slice));
        self.banked.set(fuel - self.ticks.get());
    }
}

/// Bytes outside the arena that count against the VM until this is dropped.
#[derive(Default)]
pub struct Charge(Cell<usize>);

impl Charge {
    pub fn new(meter: &Meter, bytes: usize) -> Self {
        meter.charge(bytes);
        Charge(Cell::new(bytes))
    }

    #[inline]
    pub fn set(&self, meter: &Meter, bytes: usize) {
        let before = self.0.replace(bytes);
        if bytes > before {
            meter.charge(bytes - before);
        } else if bytes < before {
            credit(before - bytes);
        }
    }

    pub fn bytes(&self) -> usize {
        self.0.get()
    }
}

impl Drop for Charge {
    #[inline]
    fn drop(&mut self) {
        credit(self.0.get());
    }
}

#[cfg(feature = "jit")]
impl Meter {
    pub(super) const TICKS_OFFSET: usize = std::mem::offset_of!(Meter, ticks);

    /// Whether this much fuel can be spent before the next poll.
    pub fn allows(&self, fuel: i64) -> bool {
        self.ticks.get() >= fuel
    }
}
