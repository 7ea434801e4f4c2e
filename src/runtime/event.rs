//! What the runtime tells the inspector, which lies in a later layer.

use super::{Runtime, Stop};
use crate::bytecode::Unit;
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A script is about to run, or a module that the host has started.
    Running(&'a Arc<Unit>),
    /// A script has called `heapSnapshot`.
    Labelled(&'a str),
    /// A limit has been reached, and no frame has been unwound yet.
    Stopped(Stop),
    /// The collector has kept the script waiting.
    Paused(Duration),
    /// The fuel spent has reached `Limits::alarm`.
    Alarm,
    /// A script has learnt something that depends on the closure policy or on when the collector runs.
    LifetimeSeen,
}

/// It runs no script. It may collect, except when it hears of `Running`, `Paused` or `LifetimeSeen`.
pub type Observer = fn(&mut Runtime, Event<'_>);

/// What a profiler is told.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// The instruction in hand, or the builtin that it called, is about to poll.
    Spending,
    /// A poll begins. It may be for the fuel of a call or of a loop's turn that is yet to be made.
    Poll { is_call_or_turn: bool },
    /// A poll ends. The answer is the most fuel to spend before the next.
    Resuming,
    /// The time since the last moment went on collecting.
    Collected,
    /// The time since the last moment was not the script's.
    Waited,
}

/// It neither runs script nor collects.
pub type Sampler = fn(&mut Runtime, Moment) -> u64;

impl Runtime {
    #[inline]
    pub fn tell_sampler(&mut self, moment: Moment) -> u64 {
        self.sampler.map_or(u64::MAX, |sampler| sampler(self, moment))
    }

    #[inline]
    pub fn notify(&mut self, event: Event<'_>) {
        (self.observer)(self, event);
    }
}
