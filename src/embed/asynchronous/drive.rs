//! The event loop as a future, which polls the futures of host functions too.

use super::InFlight;
use crate::clock::Instant;
use crate::embed::entry::lift;
use crate::embed::event_loop::Turn;
use crate::embed::{Context, Error, Result, Value, Vm};
use futures_timer::Delay;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use std::pin::Pin;
use std::task::{self, Poll};
use std::time::Duration;

/// The timers and finished calls that are served before other tasks get the thread.
const TURNS_IN_A_POLL: usize = 128;

impl Vm {
    /// Runs jobs, timers and asynchronous host calls until a promise settles, and converts its value.
    /// The whole wait is one call from the host, with one allowance of fuel and time.
    pub async fn resolve<T: DeserializeOwned>(&mut self, promise: &Value) -> Result<T> {
        self.drive(|vm| vm.settled(promise)).await?.ok_or(Error::Unsettled)
    }

    /// As [`resolve`](Self::resolve), until nothing is left to run.
    pub async fn run_async(&mut self) -> Result<()> {
        self.drive(|vm| vm.run_jobs().map(|()| None::<()>)).await.map(drop)
    }

    /// Turns the loop until `check` gives something, or nothing is left.
    pub(super) async fn drive<T>(
        &mut self,
        mut check: impl FnMut(&mut Context) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let interrupt = self.interrupt_handle();
        let timeout = self.runtime().limits.timeout;
        let deadline = timeout.and_then(|time| Instant::now().checked_add(time));
        let (mut spent, mut alarm) = (0, None);
        std::future::poll_fn(|task| {
            interrupt.waker.register(task.waker());
            for _ in 0..TURNS_IN_A_POLL {
                // Outside any call, so that a future's panic finds no frame on the stack.
                let finished = self.runtime_mut().data::<InFlight>().calls.poll_next_unpin(task);
                let is_waiting = finished.is_pending();
                let (found, turn) = self.enter(|rt| {
                    rt.limits.deadline = deadline;
                    lift(rt, |rt| rt.spend(spent as usize).and_then(|()| rt.check_clock()))?;
                    if let Poll::Ready(Some(finish)) = finished {
                        return finish(rt).map(|()| (None, Turn::Worked));
                    }
                    let (before, found) =
                        (rt.data::<InFlight>().calls.len(), check(Context::of(rt))?);
                    let is_busy = found.is_some() || rt.data::<InFlight>().calls.len() != before;
                    Ok((found, if is_busy { Turn::Worked } else { Context::of(rt).turn()? }))
                })?;
                spent = self.fuel_spent();
                let is_waiting = is_waiting || self.runtime_mut().data::<InFlight>().has_promises();
                match turn {
                    _ if found.is_some() => return Poll::Ready(Ok(found)),
                    Turn::Idle(None) if !is_waiting => return Poll::Ready(Ok(None)),
                    Turn::Idle(Some(wait)) if self.runtime().host.is_simulated() => {
                        self.sleep(wait)?
                    }
                    Turn::Idle(wait) if !rings(&mut alarm, wait, deadline, task) => {
                        return Poll::Pending;
                    }
                    _ => {}
                }
            }
            task.waker().wake_by_ref();
            Poll::Pending
        })
        .await
    }
}

/// Sets the alarm for the next timer or the deadline, and says if it is due already.
fn rings(
    alarm: &mut Option<Delay>,
    wait: Option<Duration>,
    deadline: Option<Instant>,
    task: &mut task::Context<'_>,
) -> bool {
    let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
    *alarm = wait.into_iter().chain(left).min().map(Delay::new);
    alarm.as_mut().is_some_and(|alarm| Pin::new(alarm).poll(task).is_ready())
}
