//! The queue of jobs that run when the script's stack is empty.

use super::promise::DERIVED;
use super::{Handle, PromiseState, Result, Runtime};
use crate::bytecode::Resume;
use crate::heap::{Class, Value};

/// A job is three values in the queue: one of these, its subject, and an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Job {
    /// Runs a reaction to a fulfilled promise.
    Fulfilled,
    Rejected,
    /// Ties a promise to the thenable that it was resolved with.
    Follow,
    /// Calls a function.
    Callback,
}

impl Job {
    pub(super) fn reaction(state: PromiseState) -> Job {
        if state == PromiseState::Rejected { Job::Rejected } else { Job::Fulfilled }
    }
}

impl Runtime {
    pub(super) fn enqueue(&mut self, job: Job, subject: Handle, argument: Handle) -> Result<()> {
        let growth = self.enter(|cx| {
            let mut jobs = cx.jobs.borrow_mut();
            jobs.push_back(Value::int(job as i32));
            jobs.push_back(cx.value(subject));
            jobs.push_back(cx.value(argument));
            if jobs.len() + 3 > jobs.capacity() { jobs.capacity() * size_of::<Value>() } else { 0 }
        });
        // For the next one, since this one may follow a change that cannot be taken back.
        self.reserve(growth)
    }

    /// `queueMicrotask(callback)`
    pub fn enqueue_callback(&mut self, callback: Handle) -> Result<()> {
        self.enqueue(Job::Callback, callback, Handle::UNDEFINED)
    }

    /// Runs jobs until none is left, and then lets go of what `WeakRef`s have shown. A job that
    /// throws ends it early, and leaves the rest queued.
    pub fn run_jobs(&mut self) -> Result<()> {
        while self.enter(|cx| !cx.jobs.borrow().is_empty()) {
            self.turn(|rt| {
                let [job, subject, argument] = rt.enter(|cx| {
                    let mut jobs = cx.jobs.borrow_mut();
                    [
                        cx.root(jobs.pop_front()),
                        cx.root(jobs.pop_front()),
                        cx.root(jobs.pop_front()),
                    ]
                });
                let jobs = [Job::Fulfilled, Job::Rejected, Job::Follow, Job::Callback];
                rt.run_job(jobs[job.as_int().unwrap_or(0) as usize], subject, argument)
            })?;
        }
        self.enter(|cx| cx.weak.end_job());
        Ok(())
    }

    fn run_job(&mut self, job: Job, subject: Handle, argument: Handle) -> Result<()> {
        match job {
            Job::Callback => self.call(subject, Handle::UNDEFINED, &[]).map(drop),
            Job::Follow => {
                let [promise, then] = self.internals(subject);
                let resolvers = self.resolvers(promise);
                match self.call(then, argument, &[resolvers.resolve, resolvers.reject]) {
                    Ok(_) => Ok(()),
                    Err(abort) => self
                        .caught(abort)
                        .and_then(|reason| {
                            self.call(resolvers.reject, Handle::UNDEFINED, &[reason])
                        })
                        .map(drop),
                }
            }
            Job::Fulfilled if !subject.is_object() => {
                self.resume(subject, Resume::Next, argument).map(drop)
            }
            Job::Rejected if !subject.is_object() => {
                self.resume(subject, Resume::Throw, argument).map(drop)
            }
            Job::Fulfilled | Job::Rejected => {
                self.run_reaction(subject, job == Job::Rejected, argument)
            }
        }
    }

    fn run_reaction(
        &mut self,
        reaction: Handle,
        is_rejection: bool,
        argument: Handle,
    ) -> Result<()> {
        let (handler, derived) =
            (self.internal(reaction, is_rejection.into()), self.internal(reaction, DERIVED));
        let result = match (self.is_callable(handler), is_rejection) {
            (true, _) => self.call_closure_first(handler, &[argument]),
            (false, true) => Err(self.rethrow(argument)),
            (false, false) => Ok(argument),
        };
        match self.class_of(derived) {
            None => result.map(drop),
            Some(Class::Promise) => self.complete_promise(derived, result),
            Some(_) => {
                let outcome = self.catch(result)?;
                let (Ok(value) | Err(value)) = outcome;
                self.call(
                    self.internal(derived, outcome.is_err().into()),
                    Handle::UNDEFINED,
                    &[value],
                )
                .map(drop)
            }
        }
    }
}
