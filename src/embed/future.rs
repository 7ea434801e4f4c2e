//! Rust futures as promises, on any executor.

use super::entry::lift;
use super::event_loop::Turn;
use super::function::{Body, throwing};
use super::{Context, Error, Function, HostFunction, Reply, Result, Value, Vm};
use crate::clock::Instant;
use crate::heap::Charge;
use crate::runtime::{Handle, Runtime};
use futures_timer::Delay;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use serde::de::DeserializeOwned;
use std::pin::Pin;
use std::task::{self, Poll};
use std::time::Duration;

/// What a call in flight takes besides its future.
const CALL_BYTES: usize = 256;
/// The timers and finished calls that are served before other tasks get the thread.
const TURNS_IN_A_POLL: usize = 128;

/// Settles the promise of a call that has finished.
type Finish = Box<dyn FnOnce(&mut Runtime) -> Result<()> + Send>;

#[derive(Default)]
struct InFlight {
    calls: FuturesUnordered<Pin<Box<dyn Future<Output = Finish> + Send>>>,
    charge: Charge,
}

pub(super) fn clear(rt: &mut Runtime) {
    *rt.data() = InFlight::default();
}

fn recount(rt: &mut Runtime, change: isize) {
    let charge = std::mem::take(&mut rt.data::<InFlight>().charge);
    rt.enter(|cx| charge.set(&cx.meter, charge.bytes().saturating_add_signed(change)));
    rt.data::<InFlight>().charge = charge;
}

fn body<F, S, R>(function: F) -> Body
where
    F: HostFunction<S, Output: Future<Output: Reply<R> + Send> + Send + 'static>,
{
    throwing(move |rt, call| {
        let future = function.invoke(rt, call)?;
        let (promise, bytes) = (rt.new_promise(), (CALL_BYTES + size_of_val(&future)) as isize);
        let held = Value::new(rt, promise);
        recount(rt, bytes);
        rt.data::<InFlight>().calls.push(Box::pin(async move {
            let output = future.await;
            Box::new(move |rt: &mut Runtime| {
                recount(rt, -bytes);
                let reply = output.reply(rt);
                settle(rt, &held, reply)
            }) as Finish
        }));
        Ok(promise)
    })
}

fn settle(rt: &mut Runtime, promise: &Value, reply: Result<Handle>) -> Result<()> {
    let (promise, reply) = (promise.handle(rt)?, reply.map_err(|error| error.throw(rt)));
    lift(rt, |rt| rt.complete_promise(promise, reply))
}

impl Context {
    /// Makes a closure that returns a future a global function that returns a promise. The future
    /// is polled by [`Vm::resolve`] and [`Vm::run_async`], and its output is a [`Reply`].
    ///
    /// ```
    /// # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
    /// let mut vm = upvale::Vm::new();
    /// vm.define_async("lookUp", |id: u32| async move { format!("user {id}") })?;
    /// let promise: upvale::Value = vm.eval("lookUp(7).then(name => name + '!')")?;
    /// assert_eq!(vm.resolve::<String>(&promise).await?, "user 7!");
    /// # Ok::<(), upvale::Error>(()) }).unwrap();
    /// ```
    pub fn define_async<F, S, R>(&mut self, name: &str, function: F) -> Result<()>
    where
        F: HostFunction<S, Output: Future<Output: Reply<R> + Send> + Send + 'static>,
    {
        self.define_body(name, body(function))
    }

    /// As [`define_async`](Self::define_async), without making it a global.
    pub fn async_function<F, S, R>(&mut self, name: &str, function: F) -> Result<Function>
    where
        F: HostFunction<S, Output: Future<Output: Reply<R> + Send> + Send + 'static>,
    {
        self.function_of(name, body(function))
    }
}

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
    async fn drive<T>(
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
