//! Rust futures as promises, on any executor.

use super::mailbox::{HostCall, InFlight, Message, Pending};
use crate::embed::body::Body;
use crate::embed::function::name_of;
use crate::embed::{Context, Function, HostFunction, Reply, Result};
use crate::runtime::Runtime;

/// What a call in flight takes besides its future.
const CALL_BYTES: usize = 256;

pub fn async_body<F, S, R>(function: F) -> Body
where
    F: HostFunction<S, Output: Future<Output: Reply<R> + Send> + Send + 'static>,
{
    Body::new(function, |function, rt, call| {
        let future = function.invoke(rt, call)?;
        let ((pending, promise), bytes) = (Pending::new(rt), CALL_BYTES + size_of_val(&future));
        InFlight::recount(rt, bytes as isize);
        let future = Box::pin(async move {
            let output = future.await;
            Box::new(move |rt: &mut Runtime| {
                InFlight::recount(rt, -(bytes as isize));
                let reply = output.reply(rt);
                pending.settle(rt, reply)
            }) as Message
        });
        let function = name_of(rt, call.callee);
        rt.data::<InFlight>().calls.push(HostCall { future, function });
        Ok(promise)
    })
}

impl Context {
    /// Makes a closure that returns a future a global function that returns a promise. The future
    /// is polled by [`resolve`](crate::Vm::resolve) and [`run_async`](crate::Vm::run_async), and its output is a [`Reply`].
    /// To call back into the script, take an [`AsyncContext`](super::AsyncContext).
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
        self.define_body(name, async_body(function))
    }

    /// As [`define_async`](Self::define_async), without making it a global.
    pub fn async_function<F, S, R>(&mut self, name: &str, function: F) -> Result<Function>
    where
        F: HostFunction<S, Output: Future<Output: Reply<R> + Send> + Send + 'static>,
    {
        self.function_of(name, async_body(function))
    }
}
