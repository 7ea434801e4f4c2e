//! Keeping within the memory limit: reserving, collecting, and the room that is lent after a stop.

use super::Stop;
use crate::budget;
use crate::heap::{Charge, Heap};
use crate::runtime::{Event, Moment, Result, Runtime};
use std::cell::Cell;
use std::time::Duration;

/// The most room that is lent after a memory stop, to run the code that lets go of the data.
const GRACE_BYTES: usize = 128 << 10;

/// Collections cost no fuel, since they depend on the schedule and the tier. So that fuel bounds time
/// all the same, the full ones that a call forces may trace this many objects for each unit that it
/// was given, besides the first few.
const FORCED_WORK_PER_FUEL: u64 = 12;
const FREE_COLLECTIONS: u64 = 8;

/// The times that the collector has kept a script waiting.
#[derive(Default)]
pub struct Pauses {
    /// By the number of bits in their whole milliseconds.
    pub histogram: [u64; 8],
    pub longest: Duration,
    pub total: Duration,
}

impl Runtime {
    /// Clears a stop once the call from the host has ended, and lends or takes back room.
    #[cold]
    pub(super) fn recover(&mut self) {
        let max = self.limits.max_memory;
        (self.throw_site, self.stop_frames) = Default::default();
        if self.limits.stop.take() == Some(Stop::Memory) {
            self.limits.has_grace = true;
            self.heap.set_limit(max.saturating_add(GRACE_BYTES.min(max / 8)));
        } else if self.limits.has_grace && self.enter(|cx| cx.meter.bytes()) <= max {
            self.set_max_memory(max);
        }
    }

    pub fn max_memory(&self) -> usize {
        self.limits.max_memory
    }

    pub fn set_max_memory(&mut self, bytes: usize) {
        (self.limits.max_memory, self.limits.has_grace) = (bytes, false);
        self.heap.set_limit(bytes);
    }

    /// A full collection, which nothing cuts short.
    pub fn collect(&mut self) {
        self.prepare_to_collect();
        self.recent = Default::default();
        self.timed(|rt| rt.heap.collect(None));
    }

    /// A full collection on a script's behalf, for want of memory.
    pub fn try_collect(&mut self) -> Result<()> {
        self.collect_or_stop(Stop::Memory)
    }

    /// A full collection, unless this call has had its share of them.
    pub fn collect_or_stop(&mut self, why: Stop) -> Result<()> {
        self.count_forced_collection(1, why)?;
        self.prepare_to_collect();
        self.recent = Default::default();
        self.collect_in_time(Heap::collect)
    }

    /// Counts work that takes as long as this many full collections, and stops past the call's share.
    pub fn count_forced_collection(&mut self, weight: u64, why: Stop) -> Result<()> {
        let (work, limits) = (weight * self.heap.cycle_work() as u64, &mut self.limits);
        let share = (limits.granted as u64).saturating_mul(FORCED_WORK_PER_FUEL);
        limits.forced_collections += 1;
        if limits.forced_collections > FREE_COLLECTIONS {
            limits.forced_work += work;
        }
        if limits.is_in_call && limits.forced_work > share { Err(self.stop(why)) } else { Ok(()) }
    }

    /// Lets a full collection see all that the host has let go of, even if a cycle is under way.
    fn prepare_to_collect(&mut self) {
        if let Some(prepare) = self.before_collection.filter(|_| self.heap.is_in_cycle()) {
            prepare(self);
        }
    }

    /// Does the collector's `work`, which a timeout or an interrupt cuts short.
    pub(super) fn collect_in_time(
        &mut self,
        work: fn(&mut Heap, Option<&dyn Fn() -> bool>),
    ) -> Result<()> {
        if self.enter(|cx| cx.meter.is_past_limit()) {
            self.prepare_to_collect();
        }
        let (deadline, interrupt) = (self.limits.deadline, self.limits.interrupt.clone());
        let is_cut = Cell::new(false);
        let goes_on = || {
            is_cut.set(budget::is_late(deadline, interrupt.as_deref()));
            !is_cut.get()
        };
        let can_end = deadline.is_some() || interrupt.is_some();
        self.timed(|rt| work(&mut rt.heap, can_end.then_some(&goes_on)));
        if is_cut.get() { Err(self.stop_late()) } else { Ok(()) }
    }

    /// Does some of the collector's work, and records the pause.
    pub fn timed(&mut self, work: impl FnOnce(&mut Self)) {
        let start = self.host.real_time();
        self.release_dropped();
        if let Some(prepare) = self.before_collection.filter(|_| !self.heap.is_in_cycle()) {
            prepare(self);
        }
        work(self);
        let (time, pauses) = (self.host.real_time() - start, &mut self.limits.pauses);
        let bits = (u128::BITS - time.as_millis().leading_zeros()) as usize;
        pauses.histogram[bits.min(pauses.histogram.len() - 1)] += 1;
        (pauses.longest, pauses.total) = (pauses.longest.max(time), pauses.total + time);
        self.tell_sampler(Moment::Collected);
        self.notify(Event::Paused(time));
    }

    /// Makes sure that `bytes` more fit the limit, collecting if need be. Call it before any
    /// allocation whose size a script chooses, and before the side effects that go with it.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> Result<()> {
        if self.enter(|cx| cx.meter.affords(bytes)) { Ok(()) } else { self.collect_for(bytes) }
    }

    #[cold]
    fn collect_for(&mut self, bytes: usize) -> Result<()> {
        self.try_collect()?;
        if self.enter(|cx| cx.meter.affords(bytes)) { Ok(()) } else { Err(self.stop(Stop::Memory)) }
    }

    /// Reserves for a Rust buffer that is about to have this size, and counts it in `charge`.
    #[inline]
    pub fn recharge(&mut self, charge: &Charge, bytes: usize) -> Result<()> {
        self.reserve(bytes.saturating_sub(charge.bytes()))?;
        self.enter(|cx| charge.set(&cx.meter, bytes));
        Ok(())
    }
}
