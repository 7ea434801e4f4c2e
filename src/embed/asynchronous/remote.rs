//! Calling into a VM from a future, which cannot borrow it.

use super::mailbox::{InFlight, Mailbox};
use crate::embed::entry::lift;
use crate::embed::signature::Parameter;
use crate::embed::{Arguments, Context, Error, Exception, Function, Result, Value};
use crate::runtime::{Call, Runtime};
use futures_channel::oneshot;
use serde::de::DeserializeOwned;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

/// A future's way to its VM. As a parameter of a host function it takes no argument.
///
/// Each method queues work, which the VM's event loop does between two jobs, within the limits of the
/// call that runs the loop. Once the VM has dropped its pending work they give [`Error::Cancelled`].
///
/// ```
/// # use upvale::{AsyncContext, Function, Value, Vm};
/// # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
/// let mut vm = Vm::new();
/// vm.define_async("twice", |vm: AsyncContext, step: Function, start: i32| async move {
///     let once: i32 = vm.call(&step, (start,)).await?;
///     vm.call::<i32>(&step, (once,)).await
/// })?;
/// let promise: Value = vm.eval("twice(async n => n * 10, 4)")?;
/// assert_eq!(vm.resolve::<i32>(&promise).await?, 400);
/// # Ok::<(), upvale::Error>(()) }).unwrap();
/// ```
#[derive(Clone)]
pub struct AsyncContext(pub(super) Arc<Mailbox>);

/// The one answer to a request, which either handler of a promise may give.
struct Answer<T>(Mutex<Option<oneshot::Sender<Result<T>>>>);

impl<T> Answer<T> {
    fn give(&self, answer: Result<T>) {
        if let Some(sender) = self.0.lock().unwrap_or_else(PoisonError::into_inner).take() {
            // The future may have stopped waiting.
            _ = sender.send(answer);
        }
    }
}

impl AsyncContext {
    /// Runs `work` on the VM's thread.
    pub async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Context) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.request(|vm, answer| answer.give(work(vm))).await
    }

    /// `await function(...args)`
    pub fn call<T: DeserializeOwned + Send + 'static>(
        &self,
        function: &Function,
        args: impl Arguments + Send + 'static,
    ) -> impl Future<Output = Result<T>> + Send {
        let function = function.clone();
        self.awaited(move |vm| vm.call(&function, args))
    }

    /// `await object[name](...args)`
    pub fn call_method<T: DeserializeOwned + Send + 'static>(
        &self,
        object: &Value,
        name: &str,
        args: impl Arguments + Send + 'static,
    ) -> impl Future<Output = Result<T>> + Send {
        let (object, name) = (object.clone(), name.to_owned());
        self.awaited(move |vm| vm.call_method(&object, &name, args))
    }

    /// `await promise`
    pub fn resolve<T: DeserializeOwned + Send + 'static>(
        &self,
        promise: &Value,
    ) -> impl Future<Output = Result<T>> + Send {
        let promise = promise.clone();
        self.awaited(|_| Ok(promise))
    }

    async fn awaited<T: DeserializeOwned + Send + 'static>(
        &self,
        start: impl FnOnce(&mut Context) -> Result<Value> + Send + 'static,
    ) -> Result<T> {
        self.request(|vm, answer| {
            if let Err(error) = start(vm).and_then(|value| when_settled(vm, &value, &answer)) {
                answer.give(Err(error));
            }
        })
        .await
    }

    async fn request<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Context, Arc<Answer<T>>) + Send + 'static,
    ) -> Result<T> {
        let (sender, receiver) = oneshot::channel();
        self.0.post(Box::new(|rt| {
            work(Context::of(rt), Arc::new(Answer(Mutex::new(Some(sender)))));
            Ok(())
        }));
        // Otherwise the promise has been collected, with the handlers that were to answer.
        let lost = || Err(if self.0.is_closed() { Error::Cancelled } else { Error::Unsettled });
        receiver.await.unwrap_or_else(|_| lost())
    }
}

fn when_settled<T: DeserializeOwned + Send + 'static>(
    vm: &mut Context,
    value: &Value,
    answer: &Arc<Answer<T>>,
) -> Result<()> {
    let (fulfilled, rejected) = (answer.clone(), answer.clone());
    let on_value = move |vm: &mut Context, value: Value| fulfilled.give(vm.convert(&value));
    let on_reason = move |vm: &mut Context, reason: Value| {
        rejected.give(vm.enter(|rt| {
            let reason = reason.handle(rt)?;
            Err(Error::Exception(lift(rt, |rt| Exception::new(rt, reason, None))?))
        }));
    };
    let handlers =
        (vm.function("AsyncContext", on_value)?, vm.function("AsyncContext", on_reason)?);
    vm.apply(value, handlers, |rt, value, handlers| {
        rt.when_settled(value, handlers[0], handlers[1]).map(|()| value)
    })
}

impl Context {
    /// An [`AsyncContext`] for work that no host function starts. The event loop serves it while it
    /// runs, and does not wait for it.
    pub fn async_context(&mut self) -> AsyncContext {
        AsyncContext(InFlight::mailbox(self.runtime_mut()))
    }
}

impl Parameter for AsyncContext {
    fn take(rt: &mut Runtime, _: Call, _: &mut usize) -> Result<Self> {
        Ok(AsyncContext(InFlight::mailbox(rt)))
    }
}

impl fmt::Debug for AsyncContext {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("AsyncContext").finish_non_exhaustive()
    }
}
