//! Running work that knows no VM, and reports to [`budget`], within this VM's limits.

use super::Stop;
use crate::budget::{self, Budget, Lack};
use crate::heap::SMALL_ALLOCATION;
use crate::runtime::{Abort, Result, Runtime};

impl Runtime {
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
    pub fn interruptible<T>(&mut self, len: usize, work: impl FnOnce(&Self) -> T) -> Result<T> {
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

    /// Stops after work that was given up for lack of time.
    pub(super) fn stop_late(&mut self) -> Abort {
        self.check_clock().err().unwrap_or_else(|| self.stop(Stop::Interrupt))
    }
}
