//! Fuel, time, memory and nesting. A stop is not an exception: no script runs after it.

use super::{Abort, Event, Result, Runtime};
use crate::budget::{self, Budget, Lack};
use crate::clock::Instant;
use crate::heap::{Charge, Heap, Meter, SMALL_ALLOCATION, Schedule};
use crate::native_stack;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// The fuel between two looks at the clock: well under a millisecond of work.
const FUEL_SLICE: i64 = 4096;
/// Each call from the host starts with this much before its first poll.
const FIRST_SLICE: i64 = 256;
/// Builtins, callbacks and recursive routines that may be running inside one another.
const MAX_NESTING: u32 = 5_000;
/// The most room that is lent after a memory stop, to run the code that lets go of the data.
const GRACE_BYTES: usize = 128 << 10;

/// What can stop a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// It needed more bytes than the VM may use, even after a full collection.
    #[error("the script reached its memory limit")]
    Memory,
    /// It spent all its fuel.
    #[error("the script ran out of fuel")]
    Fuel,
    /// Its time ran out.
    #[error("the script reached its timeout")]
    Timeout,
    /// The host asked it to stop.
    #[error("the script was interrupted")]
    Interrupt,
}

#[derive(Default)]
pub struct Limits {
    /// What each call from the host is given.
    pub fuel: Option<u64>,
    pub timeout: Option<Duration>,
    is_in_call: bool,
    /// The fuel that the present or last call began with.
    granted: i64,
    max_memory: usize,
    /// Whether the meter's limit is above `max_memory`, after a memory stop.
    has_grace: bool,
    /// Whether a panic has passed through the runtime, which must then never run again.
    pub is_poisoned: bool,
    pub pause: Option<Pause>,
    /// The fuel spent at which the observer is next told.
    pub alarm: Option<u64>,
    /// Once set, every poll fails, until the host clears it.
    pub stop: Option<Stop>,
    pub deadline: Option<Instant>,
    pub interrupt: Option<Arc<AtomicBool>>,
    pub nesting: u32,
    pub pauses: Pauses,
}

/// How a task hands its thread back.
pub struct Pause {
    /// The fuel spent at which its slice ends.
    pub after: u64,
    /// Returns with the next slice, or with `None` to stop.
    pub suspend: Box<dyn Fn() -> Option<u64>>,
}

/// The times that the collector has kept a script waiting.
#[derive(Default)]
pub struct Pauses {
    /// By the number of bits in their whole milliseconds.
    pub histogram: [u64; 8],
    pub longest: Duration,
    pub total: Duration,
}

impl Runtime {
    /// Starts the allowances of a call from the host, unless one is under way. Says if it did.
    #[inline]
    pub fn begin_call(&mut self) -> bool {
        let limits = &mut self.limits;
        if std::mem::replace(&mut limits.is_in_call, true) {
            return false;
        }
        limits.deadline = limits.timeout.and_then(|time| Instant::now().checked_add(time));
        let unlimited = Meter::UNLIMITED_FUEL;
        limits.granted = limits.fuel.map_or(unlimited, |fuel| fuel.min(unlimited as u64) as i64);
        let is_paced = self.heap.schedule == Schedule::Paced;
        self.enter(|cx| {
            // A short call needs no poll, unless one is owed.
            let is_quiet = is_paced && !cx.meter.is_past_threshold() && !self.is_interrupted();
            cx.meter.set_fuel(self.limits.granted, if is_quiet { FIRST_SLICE } else { 0 });
        });
        true
    }

    #[inline]
    pub fn end_call(&mut self) {
        self.limits.is_in_call = false;
        if self.limits.stop.is_some() || self.limits.has_grace {
            self.recover();
        }
    }

    #[cold]
    fn recover(&mut self) {
        let max = self.limits.max_memory;
        if self.limits.stop.take() == Some(Stop::Memory) {
            self.limits.has_grace = true;
            self.heap.set_limit(max.saturating_add(GRACE_BYTES.min(max / 8)));
        } else if self.limits.has_grace && self.enter(|cx| cx.meter.bytes()) <= max {
            self.set_max_memory(max);
        }
    }

    pub fn set_max_memory(&mut self, bytes: usize) {
        (self.limits.max_memory, self.limits.has_grace) = (bytes, false);
        self.heap.set_limit(bytes);
    }

    pub fn fuel_spent(&self) -> u64 {
        match self.limits.granted {
            0 => 0,
            granted => (granted - self.enter(|cx| cx.meter.fuel()).max(0)) as u64,
        }
    }

    /// Starts a task's first slice.
    #[cfg(not(target_family = "wasm"))]
    pub fn set_pause(&mut self, pause: Pause) {
        self.limits.pause = Some(pause);
        self.enter(|cx| cx.meter.request_poll());
    }

    /// Suspends a task whose slice has ended. Gives the fuel that is left in the slice.
    fn pause_if_due(&mut self) -> Result<u64> {
        let spent = self.fuel_spent();
        let Some(pause) = &mut self.limits.pause else { return Ok(u64::MAX) };
        if spent < pause.after {
            return Ok(pause.after - spent);
        }
        // What was freed is counted per thread, and another VM is about to use this one.
        self.heap.enter(|cx| cx.meter.bytes());
        let left = self.limits.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        let Some(slice) = (pause.suspend)() else { return Err(self.stop(Stop::Interrupt)) };
        pause.after = spent.saturating_add(slice);
        self.limits.deadline = left.and_then(|left| Instant::now().checked_add(left));
        Ok(slice)
    }

    /// Tells the observer if its time has come. Gives the fuel until it next does.
    fn ring_if_due(&mut self) -> u64 {
        let spent = self.fuel_spent();
        if self.limits.alarm.take_if(|alarm| *alarm <= spent).is_some() {
            self.notify(Event::Alarm);
        }
        self.limits.alarm.map_or(u64::MAX, |alarm| alarm.saturating_sub(spent).max(1))
    }

    /// Spends fuel, at about a unit for each element or each 64 bytes worked on. It may collect.
    #[inline(always)]
    pub fn spend(&mut self, fuel: usize) -> Result<()> {
        if self.enter(|cx| cx.meter.spend(fuel)) { self.poll(0) } else { Ok(()) }
    }

    /// Collects if that is due, checks every limit, and leaves at least `wanted` fuel to spend.
    #[cold]
    pub(super) fn poll(&mut self, wanted: i64) -> Result<()> {
        if self.limits.stop.is_some() {
            return Err(Abort);
        }
        let fuel = self.enter(|cx| {
            cx.recharge_lists();
            cx.meter.fuel()
        });
        if fuel < wanted {
            return Err(self.stop(Stop::Fuel));
        }
        let until_pause =
            self.pause_if_due()?.min(self.ring_if_due()).min(FUEL_SLICE as u64) as i64;
        self.check_clock()?;
        if self.enter(|cx| cx.interned_is_overdue()) {
            self.until_stopped(|rt| rt.enter(|cx| cx.grow_interned()))?;
        }
        if self.heap.is_due() {
            self.collect_in_time(Heap::work)?;
            if self.enter(|cx| cx.meter.is_past_limit()) {
                return Err(self.stop(Stop::Memory));
            }
        }
        let slice = if self.heap.schedule == Schedule::Paced { until_pause } else { wanted };
        self.enter(|cx| cx.meter.set_fuel(fuel, slice));
        Ok(())
    }

    #[inline]
    fn is_interrupted(&self) -> bool {
        self.limits.interrupt.as_ref().is_some_and(|asked| asked.load(Ordering::Relaxed))
    }

    /// Stops if the time is up, or another thread has asked.
    pub fn check_clock(&mut self) -> Result<()> {
        if self.limits.interrupt.as_ref().is_some_and(|asked| asked.swap(false, Ordering::Relaxed))
        {
            return Err(self.stop(Stop::Interrupt));
        }
        if self.limits.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(self.stop(Stop::Timeout));
        }
        Ok(())
    }

    #[cold]
    pub fn stop(&mut self, why: Stop) -> Abort {
        if self.limits.stop.is_none() {
            self.limits.stop = Some(why);
            self.throw_site = self.current_site();
            self.notify(Event::Stopped(why));
        }
        self.enter(|cx| cx.meter.request_poll());
        Abort
    }

    /// A full collection, which nothing cuts short.
    pub fn collect(&mut self) {
        self.timed(|rt| rt.heap.collect(None));
    }

    /// A full collection on a script's behalf.
    pub fn try_collect(&mut self) -> Result<()> {
        self.collect_in_time(Heap::collect)
    }

    /// Does the collector's `work`, which a timeout or an interrupt cuts short.
    fn collect_in_time(&mut self, work: fn(&mut Heap, Option<&dyn Fn() -> bool>)) -> Result<()> {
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

    /// Stops after work that was given up for lack of time.
    fn stop_late(&mut self) -> Abort {
        self.check_clock().err().unwrap_or_else(|| self.stop(Stop::Interrupt))
    }

    /// Does some of the collector's work, and records the pause.
    pub fn timed(&mut self, work: impl FnOnce(&mut Self)) {
        let start = self.host.real_time();
        self.release_dropped();
        work(self);
        let (time, pauses) = (self.host.real_time() - start, &mut self.limits.pauses);
        let bits = (u128::BITS - time.as_millis().leading_zeros()) as usize;
        pauses.histogram[bits.min(pauses.histogram.len() - 1)] += 1;
        (pauses.longest, pauses.total) = (pauses.longest.max(time), pauses.total + time);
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

    /// Runs work that reports to [`budget`], within the memory and time that are left and at most
    /// `steps`, past which fuel has run out. It may be started again after a collection. The caller
    /// pays for the steps that it took.
    pub fn bounded<T>(&mut self, steps: u64, mut work: impl FnMut(&Self) -> T) -> Result<(T, u64)> {
        let mut has_collected = false;
        loop {
            let room = self.enter(|cx| cx.meter.limit.get().saturating_sub(cx.meter.bytes()));
            let budget = self.budget(room.max(SMALL_ALLOCATION), steps);
            match budget::within(budget, || work(self)) {
                Ok(done) => return Ok(done),
                Err(Lack::Time) => self.check_clock()?,
                Err(Lack::Steps) => return Err(self.stop(Stop::Fuel)),
                Err(Lack::Bytes) if has_collected => return Err(self.stop(Stop::Memory)),
                Err(Lack::Bytes) => {
                    self.try_collect()?;
                    has_collected = true;
                }
            }
        }
    }

    /// Runs work that reports only steps to [`budget`], and that cannot be started again.
    pub fn until_stopped<T>(&mut self, work: impl FnOnce(&Self) -> T) -> Result<T> {
        let budget = self.budget(usize::MAX, u64::MAX);
        match budget::within(budget, || work(self)) {
            Ok((done, _)) => Ok(done),
            Err(_) => Err(self.stop_late()),
        }
    }

    /// Runs work that passes over about `len` items and reports to [`budget`]. Only if they are many
    /// can it be stopped part of the way.
    #[inline(always)]
    pub fn lengthy<T>(&mut self, len: usize, work: impl FnOnce(&Self) -> T) -> Result<T> {
        if len <= budget::LONG {
            return Ok(work(self));
        }
        let (mut work, mut result) = (Some(work), None);
        self.watch(&mut |rt| result = work.take().map(|work| work(rt)))?;
        result.ok_or(Abort)
    }

    #[cold]
    #[inline(never)]
    fn watch(&mut self, work: &mut dyn FnMut(&Self)) -> Result<()> {
        self.until_stopped(work)
    }

    fn budget(&self, bytes: usize, steps: u64) -> Budget {
        let (deadline, interrupt) = (self.limits.deadline, self.limits.interrupt.clone());
        Budget { bytes, steps, deadline, interrupt }
    }

    /// One level of native recursion: it is counted, and has room on the native stack.
    #[inline(always)]
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.limits.nesting >= MAX_NESTING || native_stack::levels_left() == 0 {
            return Err(self.stack_overflow());
        }
        self.limits.nesting += 1;
        let result = native_stack::ensure(
            #[inline(always)]
            || work(self),
        );
        self.limits.nesting -= 1;
        result
    }
}
