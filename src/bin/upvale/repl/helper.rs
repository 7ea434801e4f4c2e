//! Colours and completions for the line editor.

use super::commands::{self, COMMANDS};
use super::editor::Event;
use rustyline::completion::{Completer, FilenameCompleter};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, hint};
use std::borrow::Cow;
use std::cell::Cell;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};
use upvale::repl::{Repl, TokenKind};

/// Input that comes sooner than this after the last was not typed.
const PASTE_GAP: Duration = Duration::from_millis(10);
/// The most of an entry's earlier lines that is read again to colour the present one.
const CONTEXT_BYTES: usize = 2 << 10;
/// How long Tab waits for a VM that is busy with a timer.
const COMPLETION_WAIT: Duration = Duration::from_secs(3);

pub struct Helper {
    pub repl: Repl,
    /// The lines of this entry before the present one.
    pub earlier: String,
    events: Sender<Event>,
    last_key: Cell<Instant>,
    /// Whether the line shows letters that have not been coloured.
    is_stale: Cell<bool>,
}

impl Helper {
    pub fn new(repl: Repl, events: Sender<Event>) -> Self {
        let (last_key, is_stale) = (Cell::new(Instant::now()), Cell::new(false));
        Helper { repl, earlier: String::new(), events, last_key, is_stale }
    }

    fn is_command(&self, line: &str) -> bool {
        self.earlier.is_empty() && commands::split(line).is_some()
    }

    /// `line` after the lines that may have opened a template or a comment, and where it starts.
    fn in_context(&self, line: &str) -> (String, usize) {
        let context = if self.earlier.len() > CONTEXT_BYTES { "" } else { &self.earlier };
        (format!("{context}{line}"), context.len())
    }

    fn complete_code(&self, code: &str) -> Option<(usize, Vec<String>)> {
        let ((text, offset), (reply, answer)) = (self.in_context(code), mpsc::channel());
        self.events.send(Event::Complete(text, reply)).ok()?;
        let found = answer.recv_timeout(COMPLETION_WAIT).ok()?;
        Some((found.start.checked_sub(offset)?, found.names))
    }
}

impl Completer for Helper {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let before = &line[..cursor];
        if before.rsplit('\n').next().is_some_and(|row| row.trim().is_empty()) {
            return Ok((cursor, vec!["\t".to_owned()]));
        }
        if self.is_command(before) && before.starts_with(".load ") {
            let (start, files) = FilenameCompleter::new().complete_path(line, cursor)?;
            return Ok((start, files.into_iter().map(|file| file.replacement).collect()));
        }
        if self.earlier.is_empty() && before.starts_with('.') && !before.contains(' ') {
            let names = COMMANDS.iter().map(|command| command.0.to_owned());
            return Ok((0, names.filter(|name| name.starts_with(before)).collect()));
        }
        Ok(self.complete_code(before).unwrap_or_default())
    }
}

/// The parameter of an ANSI escape. Literals have the colours that Node gives their values.
fn colour(kind: TokenKind) -> Option<&'static str> {
    match kind {
        TokenKind::Keyword => Some("35"),
        TokenKind::Constant | TokenKind::Number => Some("33"),
        TokenKind::String => Some("32"),
        TokenKind::RegExp => Some("31"),
        TokenKind::Comment => Some("90"),
        _ => None,
    }
}

impl Highlighter for Helper {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        self.is_stale.set(false);
        if self.is_command(line) {
            return line.into();
        }
        let (text, mut done) = self.in_context(line);
        let mut painted = String::new();
        for token in self.repl.tokens(&text) {
            if let Some(colour) = colour(token.kind).filter(|_| token.range.end > done) {
                let (start, end) = (token.range.start.max(done), token.range.end);
                painted.extend([&text[done..start], "\x1b[", colour, "m", &text[start..end]]);
                painted += "\x1b[39m";
                done = end;
            }
        }
        (painted + &text[done..]).into()
    }

    /// Painting the line anew for each letter of a paste would take quadratic time.
    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        let is_typed = self.last_key.replace(Instant::now()).elapsed() > PASTE_GAP;
        self.is_stale.update(|is_stale| is_stale || kind == CmdKind::Other);
        self.is_stale.get() && is_typed
    }
}

impl hint::Hinter for Helper {
    type Hint = String;
}

impl Validator for Helper {
    /// A message, even an empty one, makes the editor paint the line once more.
    fn validate(&self, _: &mut ValidationContext<'_>) -> rustyline::Result<ValidationResult> {
        Ok(ValidationResult::Valid(self.is_stale.get().then(String::new)))
    }
}

impl rustyline::Helper for Helper {}
