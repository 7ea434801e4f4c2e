//! Jobs and timers: what runs after a script has returned.

use super::asynchronous::InFlight;
use super::entry::{abandon_pending, lift};
use super::rejections::Rejections;
use super::{Context, Error, Exception, Result, Value};
use crate::builtins::{next_timer, run_cleanups, run_timer};
use crate::clock;
use crate::heap::Class;
use crate::runtime::{DebugEvent, PromiseState, Runtime};
use serde::de::DeserializeOwned;
use std::sync::Arc;
use std::task::Wake;
use std::thread::{self, Thread};
use std::time::Duration;

/// How long a wait goes without a look at the limits.
const LONGEST_SLEEP: Duration = Duration::from_millis(2);

/// How far one turn of the loop got.
pub(super) enum Turn {
    Worked,
    /// The time until the next timer, if there is one.
    Idle(Option<Duration>),
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

pub(super) fn drain_jobs(rt: &mut Runtime) -> Result<()> {
    while lift(rt, |rt| rt.run_jobs().and_then(|()| run_cleanups(rt)))? {}
    Ok(())
}

impl Context {
    /// Runs promise jobs and `FinalizationRegistry` callbacks until none is left. A promise that is
    /// then rejected with no handler is an error, unless the host has
    /// [a handler of its own](super::Builder::on_unhandled_rejection).
    pub fn run_jobs(&mut self) -> Result<()> {
        self.enter(|rt| {
            drain_jobs(rt)?;
            Rejections::next(rt)?.map_or(Ok(()), |reason| Err(Error::UnhandledRejection(reason)))
        })
    }

    /// Runs the next timer if it is due, or a message from another thread.
    pub(super) fn turn(&mut self) -> Result<Turn> {
        self.enter(|rt| {
            let wait = next_timer(rt).map(|due| due.saturating_sub(rt.host.elapsed()));
            let (is_due, host) = (wait == Some(Duration::ZERO), rt.data::<InFlight>());
            host.had_message = host.has_message() && !(is_due && host.had_message);
            match host.had_message {
                true => InFlight::deliver(rt).map(|()| Turn::Worked),
                false if is_due => lift(rt, run_timer).map(|()| Turn::Worked),
                false => Ok(Turn::Idle(wait)),
            }
        })
    }

    /// Blocks until there may be more to do, and says if there can ever be. `wait` is the time until
    /// the next timer.
    fn block(&mut self, wait: Option<Duration>) -> Result<bool> {
        let rt = self.runtime_mut();
        if wait.is_none() {
            if let Some(function) = rt.data::<InFlight>().unfinished_call() {
                return Err(Error::NeedsAsync(function.to_owned()));
            }
            if !rt.data::<InFlight>().has_promises() {
                return Ok(false);
            }
        }
        let may_hear = rt.data::<InFlight>().is_reachable() && !rt.host.is_simulated();
        match wait {
            Some(wait) if !may_hear => self.sleep(wait)?,
            _ => self.park(wait.map_or(LONGEST_SLEEP, |wait| wait.min(LONGEST_SLEEP)))?,
        }
        Ok(true)
    }

    /// Waits in real time, or until a message comes.
    fn park(&mut self, time: Duration) -> Result<()> {
        self.interrupt_handle().waker.register(&Arc::new(Unpark(thread::current())).into());
        self.attempt(|rt| {
            if !rt.data::<InFlight>().has_message() {
                clock::park(time);
            }
            rt.tell_debugger(DebugEvent::Idle)?;
            rt.check_clock()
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
                rt.tell_debugger(DebugEvent::Idle)?;
                rt.tell_sampler(crate::runtime::Moment::Waited);
                rt.check_clock()?;
            }
            Ok(())
        })
    }

    /// Runs jobs and timers, blocking where it must, until none is left and every
    /// [`Resolver`](super::Resolver) has been used. A host future is [`Error::NeedsAsync`].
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
            while vm.run_ready().and_then(|wait| vm.block(wait))? {}
            Ok(())
        })
    }

    /// Runs jobs and timers until a promise settles, and converts its value. Any other value is
    /// converted at once. For asynchronous host functions, use [`Vm::resolve`](super::Vm::resolve).
    /// The rejection of another promise does not end the wait.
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
                if let Turn::Idle(wait) = vm.turn()?
                    && !vm.block(wait)?
                {
                    return Err(Error::Unsettled);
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
                drain_jobs(rt)?;
                Rejections::set_aside(rt)?;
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
