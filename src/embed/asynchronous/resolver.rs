//! Promises that the host settles, from any thread.

use super::mailbox::{InFlight, Mailbox, Pending};
use crate::embed::{Context, Error, Reply, Result, Value};
use serde::Serialize;
use std::fmt;
use std::sync::Arc;

/// What a promise that waits for the host takes outside the heap.
const PROMISE_BYTES: isize = 128;

/// Settles one promise of [`Context::promise`], from any thread.
///
/// The script hears of it when the VM's event loop next runs, and the loop waits for it. Dropping it
/// rejects the promise.
pub struct Resolver {
    pending: Option<Pending>,
    mailbox: Arc<Mailbox>,
}

impl Context {
    /// A pending promise, and the means to settle it.
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// vm.define("square", |vm: &mut upvale::Context, side: u32| {
    ///     let (promise, resolver) = vm.promise()?;
    ///     std::thread::spawn(move || resolver.resolve(side * side));
    ///     Ok::<_, upvale::Error>(promise)
    /// })?;
    /// let promise: upvale::Value = vm.eval("square(7).then(area => area + 1)")?;
    /// assert_eq!(vm.wait_for::<u32>(&promise)?, 50);
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn promise(&mut self) -> Result<(Value, Resolver)> {
        self.enter(|rt| {
            let ((pending, promise), mailbox) = (Pending::new(rt), InFlight::mailbox(rt));
            rt.data::<InFlight>().promised += 1;
            InFlight::recount(rt, PROMISE_BYTES);
            Ok((Value::new(rt, promise), Resolver { pending: Some(pending), mailbox }))
        })
    }
}

impl Resolver {
    /// Fulfils the promise.
    pub fn resolve(self, value: impl Serialize + Send + 'static) {
        self.settle(Ok::<_, Error>(value));
    }

    /// Rejects the promise, with what a host function would throw for this error.
    pub fn reject(self, error: impl std::error::Error + Send + 'static) {
        self.settle(Err::<(), _>(error));
    }

    /// Settles the promise with anything that a host function may return.
    pub fn settle<R>(mut self, outcome: impl Reply<R> + Send + 'static) {
        self.post(outcome);
    }

    /// Whether the VM has stopped waiting, as after a limit, so that the work can be given up.
    pub fn is_cancelled(&self) -> bool {
        self.mailbox.is_closed()
    }

    fn post<R>(&mut self, outcome: impl Reply<R> + Send + 'static) {
        let Some(pending) = self.pending.take() else { return };
        self.mailbox.post(Box::new(|rt| {
            rt.data::<InFlight>().promised -= 1;
            InFlight::recount(rt, -PROMISE_BYTES);
            let reply = outcome.reply(rt);
            pending.settle(rt, reply)
        }));
    }
}

impl Drop for Resolver {
    fn drop(&mut self) {
        if self.pending.is_some() {
            self.post(Err::<(), _>(Error::host("the host gave up on this promise")));
        }
    }
}

impl fmt::Debug for Resolver {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Resolver").finish_non_exhaustive()
    }
}
