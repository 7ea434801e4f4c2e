//! Rust streams as async iterators, and async iterables as streams.

use super::AsyncContext;
use crate::builtins::ASYNC_ITERATOR_PROTOTYPE;
use crate::embed::entry::lift;
use crate::embed::iterator::Step;
use crate::embed::{Context, Error, Reply, Result, Value, Vm};
use futures_channel::oneshot;
use futures_util::stream::{self, Stream, StreamExt};
use serde::de::DeserializeOwned;
use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};

/// Hands a stream from each call of `next` or `return` to the one after it, so that they are served
/// in order. A call that does not pass it on has ended the iteration.
struct Relay<S>(Mutex<oneshot::Receiver<Pin<Box<S>>>>);

impl<S: Stream> Relay<S> {
    fn new(stream: S) -> Self {
        let (sender, receiver) = oneshot::channel();
        _ = sender.send(Box::pin(stream));
        Relay(Mutex::new(receiver))
    }

    fn step<R>(&self, goes_on: bool) -> impl Future<Output = Step<S::Item, R>> + use<S, R> {
        let (to_next, receiver) = oneshot::channel();
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let from_previous = std::mem::replace(&mut *last, receiver);
        async move {
            let Some(mut stream) = from_previous.await.ok().filter(|_| goes_on) else {
                return Step::new(None);
            };
            Step::new(stream.next().await.inspect(|_| _ = to_next.send(stream)))
        }
    }
}

/// A script's iterator that the host is reading. If it is dropped early, the iterator is closed.
struct Reading {
    vm: AsyncContext,
    iterator: Value,
    is_done: bool,
}

impl Reading {
    fn open(vm: &mut Context, iterable: &Value) -> Result<Self> {
        let iterator = vm.apply(iterable, (), |rt, iterable, _| rt.async_iterator_of(iterable))?;
        Ok(Reading { vm: vm.async_context(), iterator, is_done: false })
    }

    /// Makes a stream's next state of what the iterator gave. An error ends the stream.
    fn unpack<T>(mut self, step: Result<Option<Result<T>>>) -> Option<(Result<T>, Option<Self>)> {
        self.is_done = !matches!(step, Ok(Some(_)));
        let item = step.transpose()?.flatten();
        let rest = item.is_ok().then_some(self);
        Some((item, rest))
    }
}

/// The value in what `next` gave. Only the outer error is the iterator's own.
fn item_in<T: DeserializeOwned>(vm: &mut Context, result: &Value) -> Result<Option<Result<T>>> {
    let item = vm.enter(|rt| {
        let result = result.handle(rt)?;
        Ok(lift(rt, |rt| rt.unpack_result(result))?.map(|item| Value::new(rt, item)))
    })?;
    Ok(item.map(|item| vm.convert(&item)))
}

impl Drop for Reading {
    fn drop(&mut self) {
        if !self.is_done {
            let iterator = self.iterator.clone();
            self.vm.0.post(Box::new(move |rt| {
                let iterator = iterator.handle(rt)?;
                lift(rt, |rt| rt.close_iterator(iterator))
            }));
        }
    }
}

impl Context {
    /// Makes a stream an object for `for await`. Each item is a [`Reply`], so an `Err` is thrown. The
    /// stream is polled only while the script waits for an item, and is dropped when the loop is left.
    ///
    /// ```
    /// # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
    /// let mut vm = upvale::Vm::new();
    /// let rows = vm.async_iterator(futures_util::stream::iter(["a", "b"]))?;
    /// vm.set_global("rows", rows)?;
    /// let all: upvale::Value = vm.eval("Array.fromAsync(rows)")?;
    /// assert_eq!(vm.resolve::<Vec<String>>(&all).await?, ["a", "b"]);
    /// # Ok::<(), upvale::Error>(()) }).unwrap();
    /// ```
    pub fn async_iterator<S, R: 'static>(&mut self, stream: S) -> Result<Value>
    where
        S: Stream<Item: Reply<R> + Send> + Send + 'static,
    {
        let relay = Arc::new(Relay::new(stream));
        self.iterator_with(&ASYNC_ITERATOR_PROTOTYPE, |vm, name, goes_on| {
            let relay = relay.clone();
            vm.async_function::<_, _, Step<S::Item, R>>(name, move || relay.step::<R>(goes_on))
        })
    }
}

impl Vm {
    /// Reads anything that `for await` can. The wait for each item is one call from the host, as in
    /// [`resolve`](Self::resolve). An error is the last item. If the stream is dropped early, the
    /// iterator's `return` is called when the event loop next runs.
    ///
    /// ```
    /// # use futures_util::TryStreamExt;
    /// # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
    /// let mut vm = upvale::Vm::new();
    /// let pages: upvale::Value = vm.eval("(async function* () { yield 1; yield await 2 })()")?;
    /// assert_eq!(vm.stream::<u8>(&pages)?.try_collect::<Vec<_>>().await?, [1, 2]);
    /// # Ok::<(), upvale::Error>(()) }).unwrap();
    /// ```
    pub fn stream<'a, T: DeserializeOwned + Send + 'a>(
        &'a mut self,
        iterable: &Value,
    ) -> Result<impl Stream<Item = Result<T>> + Send + Unpin + use<'a, T>> {
        let reading = Reading::open(self, iterable)?;
        let items = stream::unfold((self, Some(reading)), async |(vm, reading)| {
            let reading: Reading = reading?;
            let mut promise = None;
            let step = vm.drive(|vm| {
                let promise = match &promise {
                    Some(promise) => promise,
                    None => promise.insert(vm.call_method(&reading.iterator, "next", ())?),
                };
                vm.settled(promise)?.map(|result| item_in(vm, &result)).transpose()
            });
            let step = step.await.and_then(|step| step.ok_or(Error::Unsettled));
            reading.unpack(step).map(|(item, rest)| (item, (vm, rest)))
        });
        Ok(Box::pin(items.fuse()))
    }
}

impl AsyncContext {
    /// As [`Vm::stream`], inside a future.
    pub async fn stream<T: DeserializeOwned + Send + 'static>(
        &self,
        iterable: &Value,
    ) -> Result<impl Stream<Item = Result<T>> + Send + Unpin + use<T>> {
        let iterable = iterable.clone();
        let reading = self.with(move |vm| Reading::open(vm, &iterable)).await?;
        let items = stream::unfold(Some(reading), async |reading| {
            let reading: Reading = reading?;
            let step = match reading.vm.call_method(&reading.iterator, "next", ()).await {
                Ok(result) => reading.vm.with(move |vm| item_in(vm, &result)).await,
                Err(error) => Err(error),
            };
            reading.unpack(step)
        });
        Ok(Box::pin(items.fuse()))
    }
}
