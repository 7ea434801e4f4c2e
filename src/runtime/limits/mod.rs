//! Fuel, time, memory and nesting. A stop is not an exception: no script runs after it.

mod aside;
mod bounded;
mod memory;

pub use aside::Allowance;

use super::{Abort, Event, Moment, Result, Runtime};
use crate::clock::Instant;
use crate::heap::{Heap, Meter, Schedule};
use crate::native_stack;
use memory::Pauses;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// The fuel between two looks at the clock: well under a millisecond of work. It is prime, so that
/// polls fall on every part of a loop in turn.
pub(super) const FUEL_SLICE: i64 = 4093;
/// Each call from the host starts with this much before its first poll.
const FIRST_SLICE: i64 = 256;
/// Builtins, callbacks and recursive routines that may be running inside one another.
const MAX_NESTING: u32 = 5_000;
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
    /// The full collections that it has forced, and the objects that the later ones had to trace.
    forced_collections: u64,
    forced_work: u64,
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

impl Runtime {
    /// Starts the allowances of a call from the host, unless one is under way. Says if it did.
    #[inline]
    pub fn begin_call(&mut self) -> bool {
        let limits = &mut self.limits;
        if std::mem::replace(&mut limits.is_in_call, true) {
            return false;
        }
        limits.deadline = limits.timeout.and_then(|time| Instant::now().checked_add(time));
        (limits.forced_collections, limits.forced_work) = (0, 0);
        let unlimited = Meter::UNLIMITED_FUEL;
        limits.granted = limits.fuel.map_or(unlimited, |fuel| fuel.min(unlimited as u64) as i64);
        #[cfg(feature = "jit")]
        self.note_host_call(self.limits.granted);
        self.tell_sampler(Moment::Waited);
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
        self.tell_sampler(Moment::Waited);
        Ok(slice)
    }

    /// Tells the observer if its time has come. Gives the fuel until it next does.
    fn notify_observer_if_due(&mut self) -> u64 {
        let spent = self.fuel_spent();
        if self.limits.alarm.take_if(|alarm| *alarm <= spent).is_some() {
            self.notify(Event::Alarm);
        }
        self.limits.alarm.map_or(u64::MAX, |alarm| alarm.saturating_sub(spent).max(1))
    }

    /// Spends fuel, at about a unit for each element or each 64 bytes worked on. It may collect.
    #[inline(always)]
    pub fn spend(&mut self, fuel: usize) -> Result<()> {
        if self.enter(|cx| cx.meter.spend(fuel)) { self.poll_while_spending() } else { Ok(()) }
    }

    #[cold]
    fn poll_while_spending(&mut self) -> Result<()> {
        self.tell_sampler(Moment::Spending);
        self.poll(0)
    }

    /// Collects if that is due, checks every limit, and leaves at least `wanted` fuel to spend.
    #[cold]
    pub(super) fn poll(&mut self, wanted: i64) -> Result<()> {
        if self.limits.stop.is_some() {
            return Err(Abort);
        }
        self.tell_sampler(Moment::Poll { is_call_or_turn: wanted > 0 });
        let fuel = self.enter(|cx| {
            cx.recharge_lists();
            cx.meter.fuel()
        });
        if fuel < wanted {
            return Err(self.stop(Stop::Fuel));
        }
        let until_pause =
            self.pause_if_due()?.min(self.notify_observer_if_due()).min(FUEL_SLICE as u64);
        self.check_clock()?;
        #[cfg(feature = "jit")]
        self.tend_tier(fuel);
        if self.enter(|cx| cx.interned_is_overdue()) {
            self.until_stopped(|rt| rt.enter(|cx| cx.grow_interned()))?;
        }
        if self.heap.is_due() {
            if self.enter(|cx| cx.meter.is_past_limit()) {
                self.count_forced_collection(1, Stop::Memory)?;
            }
            self.collect_in_time(Heap::work)?;
            if self.enter(|cx| cx.meter.is_past_limit()) {
                return Err(self.stop(Stop::Memory));
            }
        }
        let until_pause = self.tell_sampler(Moment::Resuming).min(until_pause) as i64;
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
            (self.throw_site, self.stop_frames) = (self.current_site(), self.current_frames());
            self.notify(Event::Stopped(why));
        }
        self.enter(|cx| cx.meter.request_poll());
        Abort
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
