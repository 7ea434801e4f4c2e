//! What the runtime tells the inspector, which lies in a later layer.

use super::{Runtime, Stop};
use crate::bytecode::Unit;
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A script is about to run.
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

impl Runtime {
    #[inline]
    pub fn notify(&mut self, event: Event<'_>) {
        (self.observer)(self, event);
    }
}
