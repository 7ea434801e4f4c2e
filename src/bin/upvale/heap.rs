//! `upvale heap`.

use crate::failure::Failure;
use crate::options::RunOptions;
use crate::output;
use crate::run::Job;
use clap::{Args, ValueEnum};
use std::io::{self, BufWriter, Write};
use std::mem::ManuallyDrop;
use upvale::Stream;
use upvale::memory::Snapshot;

#[derive(Args)]
#[command(mut_arg("words", |words| words.trailing_var_arg(false)))]
pub struct HeapOptions {
    /// Show the shortest path from a root to this variable, class or file:line
    #[arg(long, value_name = "NAME")]
    why: Option<String>,
    /// What to write on standard output; the program's own output goes to standard error
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    run: RunOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    Mermaid,
    Dot,
    Heapsnapshot,
}

pub fn heap(options: &HeapOptions) -> Result<(), Failure> {
    if options.why.is_some() && options.format == Format::Heapsnapshot {
        return Err(Failure::Usage(
            "--why gives a path, and a heapsnapshot is the whole heap".into(),
        ));
    }
    let job = Job::read(&options.run)?;
    let builder = job.builder().watch_heap().console(|_, line| output::print(Stream::Error, line));
    // The process is about to end, which frees the heap faster.
    let mut vm = ManuallyDrop::new(builder.build());
    let outcome = job.run(&mut vm);
    vm.set_timeout(None);
    let snapshot = vm.take_stop_snapshot().map_or_else(|| vm.heap_snapshot(), Ok)?;
    let mut out = BufWriter::new(io::stdout().lock());
    let is_found =
        write(&mut out, &snapshot, options).and_then(|found| out.flush().map(|()| found));
    match (is_found.inspect_err(output::exit_if_closed).map_err(Failure::Output)?, &options.why) {
        (false, Some(name)) => {
            let note = nothing_named(name);
            let stream =
                if options.format == Format::Text { Stream::Output } else { Stream::Error };
            output::print(stream, &note).and_then(|()| output::flush()).map_err(Failure::Output)?;
            outcome
        }
        _ => outcome,
    }
}

pub fn nothing_named(name: &str) -> String {
    format!("nothing alive goes by the name {name:?}")
}

/// Says whether there was anything to show.
fn write(out: &mut impl Write, snapshot: &Snapshot, options: &HeapOptions) -> io::Result<bool> {
    let path = match options.why.as_deref().map(|name| snapshot.why(name)) {
        Some(None) if options.format == Format::Json => {
            return writeln!(out, "null").map(|()| false);
        }
        Some(None) => return Ok(false),
        path => path.flatten(),
    };
    let diagram = || path.as_ref().map_or_else(|| snapshot.diagram(), |path| path.diagram());
    match (options.format, &path) {
        (Format::Text, Some(path)) => write!(out, "{path}")?,
        (Format::Text, None) => write!(out, "{}", snapshot.report())?,
        (Format::Json, Some(path)) => serde_json::to_writer_pretty(&mut *out, path)?,
        (Format::Json, None) => serde_json::to_writer_pretty(&mut *out, &snapshot.report())?,
        (Format::Mermaid, _) => write!(out, "{}", diagram().mermaid())?,
        (Format::Dot, _) => write!(out, "{}", diagram().dot())?,
        (Format::Heapsnapshot, _) => serde_json::to_writer(&mut *out, &snapshot.devtools())?,
    }
    if matches!(options.format, Format::Json | Format::Heapsnapshot) {
        writeln!(out)?;
    }
    Ok(true)
}
