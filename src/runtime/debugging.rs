//! What the runtime tells a debugger, which lies in a later layer.

use super::{Abort, Handle, Result, Runtime, Stream};
use crate::bytecode::StepKind;

#[derive(Clone, Copy)]
pub enum DebugEvent<'a> {
    /// The top frame stands at a `Step` instruction.
    Step(StepKind),
    /// This value has been thrown, and no frame has been unwound for it.
    Threw(Handle),
    /// The console has printed this line.
    Printed(Stream, &'a str),
    /// The event loop is waiting.
    Idle,
}

#[derive(Default)]
pub struct Debugging {
    /// It may run script and collect. It fails only with a stop.
    pub hook: Option<fn(&mut Runtime, DebugEvent<'_>) -> Result<()>>,
    /// Whether the debugger has yet to hear of the exception in flight.
    pub(super) has_thrown: bool,
}

impl Runtime {
    #[inline]
    pub fn tell_debugger(&mut self, event: DebugEvent<'_>) -> Result<()> {
        self.debugging.hook.map_or(Ok(()), |hook| hook(self, event))
    }

    /// Shows a new exception to the debugger, while the top frame stands at its instruction.
    #[cold]
    pub(super) fn report_throw(&mut self, abort: Abort) -> Abort {
        if self.debugging.hook.is_none() || !self.debugging.has_thrown {
            return abort;
        }
        let Ok(exception) = self.caught(abort) else { return abort };
        match self.tell_debugger(DebugEvent::Threw(exception)) {
            Ok(()) => self.rethrow(exception),
            Err(stop) => stop,
        }
    }
}
