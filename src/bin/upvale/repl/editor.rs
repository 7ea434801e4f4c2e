//! The thread that reads entries from the terminal.

use super::helper::Helper;
use super::paste::Openings;
use super::screen::Screen;
use super::{commands, history};
use crate::failure::Failure;
use crate::output;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{ColorMode, CompletionType, Config};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;
use upvale::repl::{Completions, Repl};
use upvale::{InterruptHandle, Stream};

const HISTORY_ENTRIES: usize = 1_000;
/// A longer entry was pasted. It stays out of the history, and is not parsed after every line.
const LONG_ENTRY_BYTES: usize = 8 << 10;
/// How long a timer's callback may run on after Ctrl-C or Ctrl-D at the prompt.
const PATIENCE: Duration = Duration::from_millis(250);

pub enum Event {
    Entry(String),
    /// Asks for the completions of this text.
    Complete(String, Sender<Completions>),
    Cancel,
    End,
}

/// The main thread's end of the editor.
pub struct Editor {
    events: Receiver<Event>,
    prompts: Sender<()>,
}

impl Editor {
    /// From here on, Ctrl-C uses `interrupt` and does not end the process.
    pub fn start(
        repl: Repl,
        screen: Arc<Screen>,
        interrupt: InterruptHandle,
    ) -> Result<Self, Failure> {
        let unusable = |error: &dyn std::fmt::Display| {
            Failure::Usage(format!("cannot use the terminal: {error}"))
        };
        let ((sender, events), (prompts, asked)) = (mpsc::channel(), mpsc::channel());
        let history = history::file(repl.language());
        let mut lines = line_editor(Helper::new(repl, sender.clone()), history.as_ref())
            .map_err(|error| unusable(&error))?;
        let printer = lines.create_external_printer().ok();
        let reader = Reader { lines, history, screen: printer.is_some().then(|| screen.clone()) };
        let signalled = interrupt.clone();
        thread::spawn(move || reader.serve(&asked, &sender, &interrupt));

        // Ctrl-Z must stop the editor's thread first, or that takes the terminal back too soon.
        #[cfg(unix)]
        nix::sys::signal::SigSet::from(nix::sys::signal::SIGTSTP)
            .thread_block()
            .map_err(|error| unusable(&error))?;
        if let Some(printer) = printer {
            thread::spawn(move || screen.relay(printer));
        }
        ctrlc::set_handler(move || signalled.interrupt()).map_err(|error| unusable(&error))?;
        Ok(Editor { events, prompts })
    }

    /// Starts to read an entry.
    pub fn prompt(&self) {
        _ = self.prompts.send(());
    }

    /// `None` if `wait` passes first.
    pub fn next_event(&self, wait: Option<Duration>) -> Option<Event> {
        match self.events.recv_timeout(wait.unwrap_or(Duration::MAX)) {
            Err(RecvTimeoutError::Timeout) => None,
            event => Some(event.unwrap_or(Event::End)),
        }
    }
}

type LineEditor = rustyline::Editor<Helper, FileHistory>;

fn line_editor(helper: Helper, history: Option<&PathBuf>) -> rustyline::Result<LineEditor> {
    let has_colour = output::has_colour(io::stdout());
    let config = Config::builder()
        .max_history_size(HISTORY_ENTRIES)?
        .completion_type(CompletionType::List)
        .color_mode(if has_colour { ColorMode::Enabled } else { ColorMode::Disabled });
    let mut lines = LineEditor::with_config(config.build())?;
    lines.set_helper(Some(helper));
    // The REPL works without a history, as it must on its first run.
    _ = history.map(|file| lines.load_history(file));
    Ok(lines)
}

struct Reader {
    lines: LineEditor,
    history: Option<PathBuf>,
    /// Absent if this terminal cannot print above the line.
    screen: Option<Arc<Screen>>,
}

impl Reader {
    /// Reads an entry each time that it is asked.
    fn serve(mut self, asked: &Receiver<()>, events: &Sender<Event>, interrupt: &InterruptHandle) {
        let (mut is_asked, mut was_cancelled) = (asked.recv().is_ok(), false);
        while is_asked {
            let event = self.read_entry();
            let is_cancelled = matches!(event, Event::Cancel);
            if std::mem::replace(&mut was_cancelled, is_cancelled) && is_cancelled {
                _ = output::print(Stream::Error, "(To leave, press Ctrl-D or type .exit)");
            }
            if self.screen.is_none() {
                // With no editing, Ctrl-C at the prompt is a signal, and not meant for this entry.
                interrupt.withdraw();
            }
            let is_urgent = !matches!(event, Event::Entry(_));
            _ = events.send(event);
            let answer = asked.recv_timeout(if is_urgent { PATIENCE } else { Duration::MAX });
            if answer == Err(RecvTimeoutError::Timeout) {
                interrupt.interrupt();
            }
            is_asked = answer.is_ok() || asked.recv().is_ok();
            interrupt.withdraw();
        }
    }

    fn helper(&mut self) -> &mut Helper {
        self.lines.helper_mut().expect("the editor was given one")
    }

    fn read_line(&mut self, prompt: &str) -> rustyline::Result<String> {
        match &self.screen {
            Some(screen) => screen.while_editing(|| self.lines.readline(prompt)),
            None => self.lines.readline(prompt),
        }
    }

    fn read_entry(&mut self) -> Event {
        self.helper().earlier.clear();
        let mut openings = Openings::default();
        loop {
            let is_first = self.helper().earlier.is_empty();
            let line = match self.read_line(if is_first { "> " } else { "... " }) {
                Ok(line) if is_first && line.trim().is_empty() => continue,
                Ok(line) => line,
                Err(ReadlineError::Interrupted) => return Event::Cancel,
                Err(ReadlineError::Eof) if !is_first => return Event::Cancel,
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    _ = output::print(Stream::Error, "\nThe terminal sent text that is not UTF-8.");
                    return Event::Cancel;
                }
                Err(_) => return Event::End,
            };
            let Helper { repl, earlier: entry, .. } = self.helper();
            *entry += &line;
            openings.add_line(repl, &line);
            // A line that is long itself pays for its own parse.
            let is_long = entry.len() > LONG_ENTRY_BYTES.max(2 * line.len());
            let is_mid_paste = is_long && openings.is_mid_paste();
            if commands::split(entry).is_none() && (is_mid_paste || repl.is_incomplete(entry)) {
                entry.push('\n');
                continue;
            }
            let entry = std::mem::take(entry);
            self.remember(&entry);
            return Event::Entry(entry);
        }
    }

    fn remember(&mut self, entry: &str) {
        if entry.len() <= LONG_ENTRY_BYTES {
            _ = self.lines.add_history_entry(entry);
            _ = self.history.as_ref().map(|file| self.lines.append_history(file));
        }
    }
}
