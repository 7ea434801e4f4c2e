//! Jobs and timers: what runs after a script has returned.

use super::entry::{abandon_pending, lift};
use super::{Context, Error, Exception, Result, Value};
use crate::builtins::{next_timer, run_cleanups, run_timer};
use crate::heap::Class;
use crate::runtime::PromiseState;
use serde::de::DeserializeOwned;
use std::time::Duration;

/// How long a wait goes without a look at the limits.
const LONGEST_SLEEP: Duration = Duration::from_millis(2);

/// How far one turn of the loop got.
pub(super) enum Turn {
    Worked,
    /// The time until the next timer, if there is one.
    Idle(Option<Duration>),
}

impl Context {
    /// Runs promise jobs and `FinalizationRegistry` callbacks until none is left. A promise that is
    /// then rejected with no handler is an error.
    pub fn run_jobs(&mut self) -> Result<()> {
        self.enter(|rt| {
            while lift(rt, |rt| rt.run_jobs().and_then(|()| run_cleanups(rt)))? {}
            let Some(reason) = rt.take_unhandled_rejection() else { return Ok(()) };
            Err(Error::UnhandledRejection(lift(rt, |rt| Exception::new(rt, reason, None))?))
        })
    }

    /// Runs the next timer if it is due.
    pub(super) fn turn(&mut self) -> Result<Turn> {
        self.attempt(|rt| match next_timer(rt).map(|due| due.saturating_sub(rt.host.elapsed())) {
            Some(Duration::ZERO) => run_timer(rt).map(|()| Turn::Worked),
            wait => Ok(Turn::Idle(wait)),
        })
    }

    /// Runs jobs, and the timers that are due. Gives the time until the next timer, if there is one.
    pub fn run_ready(&mut self) -> Result<Option<Duration>> {
        self.batch(|vm| {
            loop {
                vm.run_jobs()?;
                if let Turn::Idle(wait) = vm.turn()? {
                    return Ok(wait);
                }
            }
        })
    }

    /// As [`run_ready`](Self::run_ready), but runs one timer at most, so that it returns even if
    /// timers fall due faster than they run. The time is zero if another may be due.
    pub fn run_once(&mut self) -> Result<Option<Duration>> {
        self.batch(|vm| {
            vm.run_jobs()?;
            match vm.turn()? {
                Turn::Idle(wait) => Ok(wait),
                Turn::Worked => vm.run_jobs().map(|()| Some(Duration::ZERO)),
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

    /// Runs jobs and timers, blocking where it must, until none is left.
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// vm.eval::<()>("let state = 'waiting'; setTimeout(() => state = 'done', 5)")?;
    /// vm.run_event_loop()?;
    /// assert_eq!(vm.global::<String>("state")?, "done");
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn run_event_loop(&mut self) -> Result<()> {
        self.batch(|vm| {
            while let Some(wait) = vm.run_ready()? {
                vm.sleep(wait)?;
            }
            Ok(())
        })
    }

    /// Runs jobs and timers until a promise settles, and converts its value. Any other value is
    /// converted at once. For asynchronous host functions, use [`Vm::resolve`](super::Vm::resolve).
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// let promise: upvale::Value = vm.eval("(async () => await 20 + 1)()")?;
    /// assert_eq!(vm.wait_for::<i32>(&promise)?, 21);
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn wait_for<T: DeserializeOwned>(&mut self, promise: &Value) -> Result<T> {
        self.batch(|vm| {
            loop {
                if let Some(value) = vm.settled(promise)? {
                    return Ok(value);
                }
                if let Turn::Idle(wait) = vm.turn()? {
                    vm.sleep(wait.ok_or(Error::Unsettled)?)?;
                }
            }
        })
    }

    /// Runs the jobs, and gives the promise's outcome if it then has one.
    pub(super) fn settled<T: DeserializeOwned>(&mut self, promise: &Value) -> Result<Option<T>> {
        self.enter(|rt| {
            let mut value = promise.handle(rt)?;
            if rt.is_instance(value, Class::Promise) {
                lift(rt, |rt| rt.take_charge_of(value))?;
                Context::of(rt).run_jobs()?;
                value = match rt.promise_state(value) {
                    (PromiseState::Pending, _) => return Ok(None),
                    (PromiseState::Fulfilled, value) => value,
                    (PromiseState::Rejected, reason) => {
                        return Err(Error::Exception(lift(rt, |rt| {
                            Exception::new(rt, reason, None)
                        })?));
                    }
                };
            }
            super::convert::read(rt, value).map(Some)
        })
    }

    /// Drops every queued job, timer and unfinished asynchronous host call.
    pub fn cancel_pending(&mut self) -> Result<()> {
        self.enter(|rt| {
            abandon_pending(rt);
            Ok(())
        })
    }
}
