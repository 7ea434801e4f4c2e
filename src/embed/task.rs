//! Work that pauses when its slice of fuel ends, at any depth. It runs on a stack of its own.
//!
//! Rules of this file's `unsafe`: the VM holds the fiber's yielder only while the fiber's body runs,
//! and is then reachable only from that body, as a `Context`, which cannot change threads.
#![allow(unsafe_code)]

use super::{Context, Error, Limit, Result, Vm};
use crate::heap::CreditScope;
use crate::native_stack::FiberStack;
use crate::runtime::Pause;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use std::fmt;
use std::task::Poll;

/// The next slice of fuel, or `None` to stop.
type Slice = Option<u64>;

/// A call from the host that runs in slices, so that many scripts can share a thread.
///
/// It owns its VM, and cannot change threads. Dropping it stops the script, and no `finally` runs.
/// The VM's fuel limit covers all its slices together, and its timeout the time spent in them.
///
/// ```
/// use std::task::Poll;
///
/// let script = "let sum = 0; for (let i = 1; i <= 10_000; i++) sum += i; sum";
/// let mut task = upvale::Vm::new().start(move |vm| vm.eval::<f64>(script));
/// assert!(task.resume(1_000).is_pending());
/// assert!(matches!(task.resume(100_000), Poll::Ready(Ok(50_005_000.0))));
/// assert_eq!(task.into_vm().eval::<f64>("sum")?, 50_005_000.0);
/// # Ok::<(), upvale::Error>(())
/// ```
pub struct Task<T: 'static> {
    fiber: Coroutine<Slice, (), (Vm, Result<T>)>,
    stack: FiberStack,
    finished: Option<Vm>,
}

impl Vm {
    /// Makes `work` a [`Task`]. Nothing runs until it is first resumed.
    pub fn start<T: 'static>(
        mut self,
        work: impl FnOnce(&mut Context) -> Result<T> + 'static,
    ) -> Task<T> {
        let (stack, segment) = FiberStack::new();
        let fiber = Coroutine::with_stack(segment, move |yielder: &Yielder<Slice, ()>, first| {
            let Some(slice) = first else {
                return (
                    self,
                    Err(Error::Stopped {
                        limit: Limit::Interrupt,
                        site: None,
                        retainers: Vec::new(),
                    }),
                );
            };
            let yielder = std::ptr::from_ref(yielder);
            let result = self.enter(|rt| {
                let suspend = Box::new(move || unsafe { &*yielder }.suspend(()));
                rt.set_pause(Pause { after: slice, suspend });
                work(Context::of(rt))
            });
            self.runtime_mut().limits.pause = None;
            (self, result)
        });
        Task { fiber, stack, finished: None }
    }
}

impl<T> Task<T> {
    /// Runs until about `fuel` more is spent, or the work ends.
    ///
    /// # Panics
    /// If the work has already ended.
    pub fn resume(&mut self, fuel: u64) -> Poll<Result<T>> {
        self.switch(Some(fuel.max(1)))
    }

    /// Stops the work if it has not ended, and gives back the VM.
    ///
    /// # Panics
    /// If the work panicked, which drops the VM.
    pub fn into_vm(mut self) -> Vm {
        self.stop();
        self.finished.take().expect("the task panicked")
    }

    fn switch(&mut self, slice: Slice) -> Poll<Result<T>> {
        let _credits = CreditScope::open();
        match self.stack.run(|| self.fiber.resume(slice)) {
            CoroutineResult::Yield(()) => Poll::Pending,
            CoroutineResult::Return((vm, result)) => {
                self.finished = Some(vm);
                Poll::Ready(result)
            }
        }
    }

    fn stop(&mut self) {
        while !self.fiber.done() {
            _ = self.switch(None);
        }
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.stop();
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Task").field("is_finished", &self.fiber.done()).finish()
    }
}
