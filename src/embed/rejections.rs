//! Promises that were rejected with no handler, on their way to the host.

use super::entry::lift;
use super::{Context, Exception, Result};
use crate::heap::in_image;
use crate::runtime::{Runtime, Stream};
use std::collections::VecDeque;

/// The most that wait for the host to ask. A host that only ever waits for promises never does.
const MAX_SET_ASIDE: usize = 16;

pub type RejectionHandler = Box<dyn FnMut(Exception) + Send>;

#[derive(Default)]
pub struct Rejections {
    pub handler: Option<RejectionHandler>,
    /// Those that were met while waiting for another promise, the oldest first.
    set_aside: VecDeque<Exception>,
}

in_image!(Rejections: reset);

impl Rejections {
    /// The oldest that the script has made since the last look, unless the host's handler takes all.
    fn take_new(rt: &mut Runtime) -> Result<Option<Box<Exception>>> {
        loop {
            let height = rt.enter(|cx| cx.handles.height());
            let Some(reason) = rt.take_unhandled_rejection() else { return Ok(None) };
            let reason =
                lift(rt, |rt| rt.spend(1).and_then(|()| Exception::new(rt, reason, None)))?;
            rt.enter(|cx| cx.handles.truncate(height));
            match &mut rt.data::<Rejections>().handler {
                Some(handler) => handler(*reason),
                None => return Ok(Some(reason)),
            }
        }
    }

    /// Forgets all that the host has not heard of.
    pub fn clear(rt: &mut Runtime) {
        rt.data::<Rejections>().set_aside.clear();
        while rt.scope(|rt| Ok(rt.take_unhandled_rejection().is_some())).unwrap_or(false) {}
    }

    /// The oldest that the host has not heard of.
    pub fn next(rt: &mut Runtime) -> Result<Option<Box<Exception>>> {
        match rt.data::<Rejections>().set_aside.pop_front() {
            Some(reason) => Ok(Some(Box::new(reason))),
            None => Self::take_new(rt),
        }
    }

    /// Keeps the new ones for a later call to report. The console gets those that do not fit.
    pub fn set_aside(rt: &mut Runtime) -> Result<()> {
        while let Some(reason) = Self::take_new(rt)? {
            let waiting = &mut rt.data::<Rejections>().set_aside;
            waiting.push_back(*reason);
            if waiting.len() > MAX_SET_ASIDE
                && let Some(oldest) = waiting.pop_front()
            {
                // No script is running that could be told of a console that fails.
                _ = (rt.host.console)(Stream::Error, &format!("Uncaught (in promise) {oldest}"));
            }
        }
        Ok(())
    }
}

impl Context {
    /// Takes the reasons of the promises that are rejected and have no handler, the oldest first.
    /// It runs no jobs.
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// let answer: upvale::Value = vm.eval("Promise.reject(new Error('stray')); Promise.resolve(42)")?;
    /// assert_eq!(vm.wait_for::<i32>(&answer)?, 42);
    /// assert_eq!(vm.take_unhandled_rejections()?[0].message, "stray");
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn take_unhandled_rejections(&mut self) -> Result<Vec<Exception>> {
        self.enter(|rt| {
            let next = || Rejections::next(rt).map(|reason| reason.map(|it| *it)).transpose();
            std::iter::from_fn(next).collect()
        })
    }
}
