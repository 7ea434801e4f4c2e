//! Jobs and timers: what runs after a script has returned.

use super::{Context, Error, Exception, Result};
use crate::builtins::{clear_timers, next_timer, run_cleanups, run_timer};
use std::time::Duration;

/// How long a wait goes without a look at the limits.
const LONGEST_SLEEP: Duration = Duration::from_millis(2);

impl Context {
    /// Runs promise jobs and `FinalizationRegistry` callbacks until none is left.
    pub fn run_jobs(&mut self) -> Result<()> {
        self.batch(|context| {
            while context.attempt(|rt| rt.run_jobs().and_then(|()| run_cleanups(rt)))? {}
            let rt = context.runtime_mut();
            match rt.take_unhandled_rejection() {
                Some(reason) => Err(Error::UnhandledRejection(Exception::new(rt, reason, None))),
                None => Ok(()),
            }
        })
    }

    /// Runs jobs, and the timers that are due. Gives the time until the next timer, if there is one.
    pub fn run_ready(&mut self) -> Result<Option<Duration>> {
        self.batch(|context| {
            loop {
                context.run_jobs()?;
                let rt = context.runtime_mut();
                match next_timer(rt).map(|due| due.saturating_sub(rt.host.elapsed())) {
                    Some(Duration::ZERO) => context.attempt(run_timer)?,
                    wait => return Ok(wait),
                }
            }
        })
    }

    /// Waits on the VM's clock. The timeout and interrupts cut it short.
    pub fn sleep(&mut self, time: Duration) -> Result<()> {
        self.attempt(|rt| {
            let until = rt.host.elapsed().saturating_add(time);
            while rt.host.elapsed() < until {
                rt.host.wait(until, LONGEST_SLEEP);
                rt.check_clock()?;
            }
            Ok(())
        })
    }

    /// Runs jobs and timers, waiting where it must, until none is left.
    pub fn run_event_loop(&mut self) -> Result<()> {
        self.batch(|context| {
            while let Some(wait) = context.run_ready()? {
                context.sleep(wait)?;
            }
            Ok(())
        })
    }

    /// Drops every queued job and timer, as after a stop whose work should not go on.
    pub fn cancel_pending(&mut self) -> Result<()> {
        self.attempt(|rt| {
            clear_timers(rt);
            rt.enter(|cx| cx.jobs.borrow_mut().clear());
            Ok(())
        })
    }
}
