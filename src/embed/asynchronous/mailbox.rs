//! What a VM is waiting for from its host, and the queue through which other threads reach it.

use crate::embed::entry::lift;
use crate::embed::{Error, InterruptHandle, Result, Value};
use crate::heap::{Charge, Data, Freezing, Recipe, recipe, uncopyable};
use crate::runtime::{Handle, Runtime};
use futures_util::stream::FuturesUnordered;
use futures_util::task::AtomicWaker;
use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{self, Poll};

/// Work for the VM's own thread, between two jobs.
pub(super) type Message = Box<dyn FnOnce(&mut Runtime) -> Result<()> + Send>;

pub(super) struct Mailbox {
    /// `None` once the VM has dropped its pending work.
    queue: Mutex<Option<VecDeque<Message>>>,
    waker: Arc<AtomicWaker>,
}

impl Mailbox {
    fn queue(&self) -> MutexGuard<'_, Option<VecDeque<Message>>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A message that comes too late is dropped.
    pub fn post(&self, message: Message) {
        let mut message = Some(message);
        if let Some(queue) = &mut *self.queue() {
            queue.extend(message.take());
        }
        self.waker.wake();
    }

    pub fn is_closed(&self) -> bool {
        self.queue().is_none()
    }
}

/// A call of an asynchronous host function.
pub(super) struct HostCall {
    pub future: Pin<Box<dyn Future<Output = Message> + Send>>,
    pub function: Arc<str>,
}

impl Future for HostCall {
    type Output = Message;

    fn poll(mut self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Message> {
        self.future.as_mut().poll(task)
    }
}

#[derive(Default)]
pub struct InFlight {
    pub(super) calls: FuturesUnordered<HostCall>,
    /// The promises whose resolvers the host still holds.
    pub(super) promised: usize,
    mailbox: Option<Arc<Mailbox>>,
    /// Whether the last turn of the event loop went to a message. They take turns with timers.
    pub had_message: bool,
    charge: Charge,
}

impl InFlight {
    pub(super) fn mailbox(rt: &mut Runtime) -> Arc<Mailbox> {
        let waker = rt.data::<InterruptHandle>().waker.clone();
        let open = || Arc::new(Mailbox { queue: Mutex::new(Some(VecDeque::new())), waker });
        rt.data::<InFlight>().mailbox.get_or_insert_with(open).clone()
    }

    /// Counts more or fewer bytes for what is in flight.
    pub(super) fn recount(rt: &mut Runtime, change: isize) {
        let charge = std::mem::take(&mut rt.data::<InFlight>().charge);
        rt.enter(|cx| charge.set(&cx.meter, charge.bytes().saturating_add_signed(change)));
        rt.data::<InFlight>().charge = charge;
    }

    pub fn clear(rt: &mut Runtime) {
        *rt.data() = InFlight::default();
    }

    pub fn has_message(&self) -> bool {
        let is_filled = |it: &Arc<Mailbox>| it.queue().as_ref().is_some_and(|all| !all.is_empty());
        self.mailbox.as_ref().is_some_and(is_filled)
    }

    /// Whether a message may come, or has.
    pub fn is_reachable(&self) -> bool {
        self.mailbox.as_ref().is_some_and(|mailbox| Arc::strong_count(mailbox) > 1)
            || self.has_message()
    }

    pub fn has_promises(&self) -> bool {
        self.promised > 0
    }

    /// Runs the oldest message, if there is one.
    pub fn deliver(rt: &mut Runtime) -> Result<()> {
        let mailbox = rt.data::<InFlight>().mailbox.as_ref();
        let Some(message) = mailbox.and_then(|it| it.queue().as_mut()?.pop_front()) else {
            return Ok(());
        };
        lift(rt, |rt| rt.spend(1))?;
        message(rt)
    }

    /// The name of a host function whose future has not finished.
    pub fn unfinished_call(&self) -> Option<&str> {
        self.calls.iter().next().map(|call| &*call.function)
    }
}

impl Data for InFlight {
    fn recipe(&self) -> Freezing<Recipe> {
        match self.unfinished_call() {
            Some(name) => {
                uncopyable(format_args!("the pending future of the host function `{name}`"))
            }
            None if self.has_promises() => uncopyable("a promise that the host has yet to settle"),
            None if self.has_message() => uncopyable("a request of an `AsyncContext`"),
            None => recipe(|_| InFlight::default()),
        }
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        // Outside the lock, since a message may post another as it is dropped.
        let undelivered = self.mailbox.as_ref().map(|mailbox| mailbox.queue().take());
        drop(undelivered);
    }
}

/// A promise that the host is to settle, with the frames of the script that asked for it.
pub(super) struct Pending(Value);

impl Pending {
    /// With its promise.
    pub fn new(rt: &mut Runtime) -> (Self, Handle) {
        let (promise, trace) = (rt.new_promise(), rt.capture_trace());
        let record = rt.new_record(&[promise, trace]);
        (Pending(Value::held_as(rt, "pending host call", record)), promise)
    }

    pub fn settle(self, rt: &mut Runtime, reply: Result<Handle>) -> Result<()> {
        let [promise, trace] = rt.internals(self.0.handle(rt)?);
        let reply = reply.map_err(|error: Error| error.throw_with(rt, Some(trace)));
        lift(rt, |rt| rt.complete_promise(promise, reply))
    }
}
