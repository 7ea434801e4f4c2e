//! Output that does not trample the line being edited.

use crate::output;
use rustyline::ExternalPrinter;
use std::io::{self, IsTerminal};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use upvale::Stream;

/// A script that prints faster than the terminal can show waits once this much is queued.
const MAX_QUEUED_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Screen {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    is_editing: bool,
    /// What is to appear above the line.
    queued: String,
}

impl Screen {
    fn wait_while(&self, condition: impl FnMut(&mut State) -> bool) -> MutexGuard<'_, State> {
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        self.changed.wait_while(state, condition).unwrap_or_else(PoisonError::into_inner)
    }

    pub fn print(&self, stream: Stream, line: &str) -> io::Result<()> {
        let mut state = self.wait_while(|state| state.queued.len() > MAX_QUEUED_BYTES);
        if !state.is_editing || (stream == Stream::Error && !io::stderr().is_terminal()) {
            return output::print(stream, line).and_then(|()| output::flush());
        }
        state.queued.extend([line, "\n"]);
        self.changed.notify_all();
        Ok(())
    }

    /// Queues output for [`relay`](Self::relay) while `edit` runs.
    pub fn while_editing<T>(&self, edit: impl FnOnce() -> T) -> T {
        self.wait_while(|_| false).is_editing = true;
        let result = edit();
        let mut state = self.wait_while(|_| false);
        if let Some(lines) = std::mem::take(&mut *state).queued.strip_suffix('\n') {
            _ = output::print(Stream::Output, lines);
        }
        self.changed.notify_all();
        result
    }

    /// Hands queued output to the editor, for ever. It needs a thread of its own, since the
    /// editor's printer can block until the next prompt.
    pub fn relay(&self, mut printer: impl ExternalPrinter) {
        loop {
            let lines = std::mem::take(&mut self.wait_while(|it| it.queued.is_empty()).queued);
            self.changed.notify_all();
            _ = printer.print(lines);
        }
    }
}
