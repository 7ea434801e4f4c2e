//! Work that pauses when its slice of fuel ends, at any depth. It runs on a stack of its own.
//!
//! Rules of this file's `unsafe`: the VM holds the fiber's yielder only while the fiber's body runs,
//! and is then reachable only from that body, as a `Context`, which cannot change threads.
#![allow(unsafe_code)]

use super::{Context, Error, Result, Vm};
use crate::heap::CreditScope;
use crate::native_stack::FiberStack;
use crate::runtime::Pause;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use std::task::Poll;
use std::{fmt, mem};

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
pub struct Task<T: 'static>(State<T>);

type Work<T> = Box<dyn FnOnce(&mut Context) -> Result<T>>;
type Fiber<T> = Coroutine<Slice, (), (Vm, Result<T>)>;

/// Only a task that has begun and not ended has a stack.
enum State<T: 'static> {
    Waiting(Vm, Work<T>),
    Running(Fiber<T>, FiberStack),
    Ended(Vm),
    Panicked,
}

impl Vm {
    /// Makes `work` a [`Task`]. Nothing runs until it is first resumed.
    pub fn start<T: 'static>(
        self,
        work: impl FnOnce(&mut Context) -> Result<T> + 'static,
    ) -> Task<T> {
        Task(State::Waiting(self, Box::new(work)))
    }

    fn run_on_fiber<T>(
        mut self,
        yielder: &Yielder<Slice, ()>,
        first: Slice,
        work: Work<T>,
    ) -> (Vm, Result<T>) {
        let yielder = std::ptr::from_ref(yielder);
        let result = self.enter(|rt| {
            let suspend = Box::new(move || unsafe { &*yielder }.suspend(()));
            rt.set_pause(Pause { after: first.unwrap_or(0), suspend });
            work(Context::of(rt))
        });
        self.runtime_mut().limits.pause = None;
        (self, result)
    }
}

impl<T> Task<T> {
    /// Runs until about `fuel` more is spent, or the work ends. If the system has no room for one
    /// more stack, the first call ends it with [`Error::NoStack`].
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
        match mem::replace(&mut self.0, State::Panicked) {
            State::Waiting(vm, _) | State::Ended(vm) => vm,
            State::Running(..) | State::Panicked => panic!("the task panicked"),
        }
    }

    fn switch(&mut self, slice: Slice) -> Poll<Result<T>> {
        assert!(!self.has_ended(), "the task has already ended");
        let _credits = CreditScope::open();
        let (mut fiber, mut stack) = match mem::replace(&mut self.0, State::Panicked) {
            State::Running(fiber, stack) => (fiber, stack),
            State::Waiting(vm, work) => match FiberStack::new() {
                Ok((stack, segment)) => {
                    let body = |yielder: &_, first| vm.run_on_fiber(yielder, first, work);
                    (Fiber::with_stack(segment, body), stack)
                }
                Err(cause) => return self.end(vm, Err(Error::NoStack(cause.to_string()))),
            },
            State::Ended(_) | State::Panicked => unreachable!("it has not ended"),
        };
        match stack.run(|| fiber.resume(slice)) {
            CoroutineResult::Yield(()) => {
                self.0 = State::Running(fiber, stack);
                Poll::Pending
            }
            CoroutineResult::Return((vm, result)) => self.end(vm, result),
        }
    }

    fn end(&mut self, vm: Vm, result: Result<T>) -> Poll<Result<T>> {
        self.0 = State::Ended(vm);
        Poll::Ready(result)
    }

    fn has_ended(&self) -> bool {
        matches!(self.0, State::Ended(_) | State::Panicked)
    }

    fn stop(&mut self) {
        while matches!(self.0, State::Running(..)) {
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
        out.debug_struct("Task").field("is_finished", &self.has_ended()).finish()
    }
}
