//! Fuel, time, memory and nesting. A stop is not an exception: no script runs after it.

use super::{Abort, Result, Runtime};
use crate::heap::{Charge, Meter, Schedule};
use crate::native_stack;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The fuel between two looks at the clock: well under a millisecond of work.
const FUEL_SLICE: i64 = 4096;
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
    /// Once set, every poll fails, until the host clears it.
    pub stop: Option<Stop>,
    pub deadline: Option<Instant>,
    pub interrupt: Option<Arc<AtomicBool>>,
    pub nesting: u32,
    pub longest_pause: Duration,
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
        self.set_fuel(self.limits.fuel);
        true
    }

    #[inline]
    pub fn end_call(&mut self) {
        (self.limits.is_in_call, self.limits.stop) = (false, None);
    }

    pub fn set_fuel(&self, fuel: Option<u64>) {
        let unlimited = Meter::UNLIMITED_FUEL;
        let fuel = fuel.map_or(unlimited, |fuel| fuel.min(unlimited as u64) as i64);
        self.enter(|cx| cx.meter.set_fuel(fuel, 0));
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
        self.check_clock()?;
        if self.heap.is_due() {
            self.timed(|rt| rt.heap.work());
            if self.enter(|cx| cx.meter.bytes() > cx.meter.limit.get()) {
                return Err(self.stop(Stop::Memory));
            }
        }
        let slice = if self.heap.schedule == Schedule::Paced { FUEL_SLICE } else { wanted };
        self.enter(|cx| cx.meter.set_fuel(fuel, slice));
        Ok(())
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
        }
        self.enter(|cx| cx.meter.request_poll());
        Abort
    }

    /// A full collection.
    pub fn collect(&mut self) {
        self.timed(|rt| rt.heap.collect());
    }

    fn timed(&mut self, pause: impl FnOnce(&mut Self)) {
        let start = self.host.real_time();
        pause(self);
        self.limits.longest_pause = self.limits.longest_pause.max(self.host.real_time() - start);
    }

    /// Makes sure that `bytes` more fit the limit, collecting if need be. Call it before any
    /// allocation whose size a script chooses, and before the side effects that go with it.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> Result<()> {
        if self.enter(|cx| cx.meter.affords(bytes)) { Ok(()) } else { self.collect_for(bytes) }
    }

    #[cold]
    fn collect_for(&mut self, bytes: usize) -> Result<()> {
        self.collect();
        if self.enter(|cx| cx.meter.affords(bytes)) { Ok(()) } else { Err(self.stop(Stop::Memory)) }
    }

    /// Reserves for a Rust buffer that is about to have this size, and counts it in `charge`.
    #[inline]
    pub fn recharge(&mut self, charge: &Charge, bytes: usize) -> Result<()> {
        self.reserve(bytes.saturating_sub(charge.bytes()))?;
        self.enter(|cx| charge.set(&cx.meter, bytes));
        Ok(())
    }

    /// One level of native recursion: it is counted, and has room on the native stack.
    #[inline(always)]
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.limits.nesting >= MAX_NESTING {
            return Err(self.stack_overflow());
        }
        self.limits.nesting += 1;
        let result = native_stack::ensure(|| work(self));
        self.limits.nesting -= 1;
        result
    }
}
