//! Standard output, buffered unless it is a terminal, and kept in order with standard error.

use crate::failure::Failure;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use upvale::Stream;

static FLUSHES_EACH_LINE: LazyLock<AtomicBool> =
    LazyLock::new(|| io::stdout().is_terminal().into());

fn buffer() -> MutexGuard<'static, BufWriter<Stdout>> {
    static BUFFER: LazyLock<Mutex<BufWriter<Stdout>>> =
        LazyLock::new(|| Mutex::new(BufWriter::with_capacity(32 << 10, io::stdout())));
    BUFFER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn print(stream: Stream, line: &str) -> io::Result<()> {
    let mut output = buffer();
    let written = match stream {
        Stream::Output if !FLUSHES_EACH_LINE.load(Ordering::Relaxed) => writeln!(output, "{line}"),
        Stream::Output => writeln!(output, "{line}").and_then(|()| output.flush()),
        Stream::Error => output.flush().and_then(|()| writeln!(io::stderr(), "{line}")),
    };
    written.inspect_err(exit_if_closed)
}

/// For a program that may pause at any time.
#[cfg(feature = "inspector")]
pub fn flush_each_line() {
    FLUSHES_EACH_LINE.store(true, Ordering::Relaxed);
}

pub fn flush() -> io::Result<()> {
    buffer().flush().inspect_err(exit_if_closed)
}

/// <https://no-color.org>
pub fn has_colour(stream: impl IsTerminal) -> bool {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    stream.is_terminal() && !is_refused && std::env::var_os("TERM").is_none_or(|it| it != "dumb")
}

/// A reader such as `head` has all that it wants.
pub fn exit_if_closed(error: &io::Error) {
    if error.kind() == ErrorKind::BrokenPipe {
        std::process::exit(0);
    }
}

pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<(), Failure> {
    let written = File::create(path).and_then(|file| {
        let mut out = io::BufWriter::new(file);
        serde_json::to_writer(&mut out, value)?;
        out.flush()
    });
    written.map_err(|error| Failure::Unwritable(path.to_owned(), error))
}
