//! `upvale heap`.

use crate::failure::Failure;
use crate::options::{RunOptions, budget};
use crate::output;
use crate::run::Job;
use clap::{Args, ValueEnum};
use std::io::{self, BufWriter, Write};
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use upvale::Stream;
use upvale::memory::{Path, Size, Snapshot};

#[derive(Args)]
#[command(mut_arg("words", |words| words.trailing_var_arg(false)))]
pub struct HeapOptions {
    /// Show the paths from a root to this class, variable, variable.property or file:line
    #[arg(long, value_name = "NAME")]
    why: Option<String>,
    /// Look at the heap at the last heapSnapshot(LABEL) [default: the end]
    #[arg(long, value_name = "LABEL")]
    at: Option<String>,
    /// Write a .heapsnapshot into DIR at each label
    #[arg(long, value_name = "DIR")]
    save_snapshots: Option<PathBuf>,
    /// Exit with 1 if the program's data takes more than SIZE
    #[arg(long, value_name = "SIZE", value_parser = budget)]
    max_size: Option<usize>,
    /// Exit with 1 if the program's data grows by more than SIZE from one label to the next
    #[arg(long, value_name = "SIZE", value_parser = budget)]
    max_growth: Option<usize>,
    /// Exit with 1 if what --why names is alive
    #[arg(long, requires = "why")]
    fail_if_alive: bool,
    /// What to write on standard output; the program's own output goes to standard error
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pub run: RunOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    Mermaid,
    Dot,
    Heapsnapshot,
}

/// What has been made of the labels so far.
#[derive(Default)]
struct Labels {
    /// The first few that differ, to suggest.
    names: Vec<String>,
    count: usize,
    chosen: Option<Snapshot>,
    /// The most that the data grew from one to the next, and which those were.
    largest: Option<(isize, String, String)>,
    unwritten: Option<Failure>,
}

impl Labels {
    const SUGGESTED: usize = 10;

    fn see(&mut self, label: &str, snapshot: Snapshot, at: Option<&str>, folder: Option<&PathBuf>) {
        self.count += 1;
        if self.names.len() < Self::SUGGESTED && !self.names.iter().any(|name| name == label) {
            self.names.push(label.to_owned());
        }
        let growth =
            snapshot.growth().last().map(|it| (it.data_bytes(), it.from.clone(), it.to.clone()));
        self.largest = self.largest.take().max(growth);
        if let Some(folder) = folder.filter(|_| self.unwritten.is_none()) {
            let name = label.replace(|letter: char| !letter.is_alphanumeric(), "-");
            let path = folder.join(format!("{:03}-{name}.heapsnapshot", self.count));
            self.unwritten = output::write_json(&path, &snapshot.devtools()).err();
        }
        if at == Some(label) {
            self.chosen = Some(snapshot);
        }
    }

    fn missing(&self, label: &str) -> Failure {
        let names: Vec<_> = self.names.iter().map(|name| format!("{name:?}")).collect();
        let known = if names.is_empty() { "no label".to_owned() } else { names.join(", ") };
        Failure::Usage(format!("the program never called heapSnapshot({label:?}); it gave {known}"))
    }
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
    if let Some(folder) = &options.save_snapshots {
        std::fs::create_dir_all(folder)
            .map_err(|error| Failure::Unwritable(folder.clone(), error))?;
    }
    let labels = Arc::<Mutex<Labels>>::default();
    let (seen, at, folder) = (labels.clone(), options.at.clone(), options.save_snapshots.clone());
    vm.on_heap_label(move |label, snapshot| {
        let mut seen = seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.see(label, snapshot, at.as_deref(), folder.as_ref());
    });
    let outcome = job.run(&mut vm);
    vm.set_timeout(None);
    let mut labels = labels.lock().unwrap_or_else(PoisonError::into_inner);
    let snapshot = match (labels.chosen.take(), &options.at) {
        (Some(snapshot), _) => snapshot,
        (None, Some(label)) => return outcome.and(Err(labels.missing(label))),
        (None, None) => vm.take_stop_snapshot().map_or_else(|| vm.heap_snapshot(), Ok)?,
    };
    let path = options.why.as_deref().and_then(|name| snapshot.why(name));
    let mut out = BufWriter::new(io::stdout().lock());
    let written = write(&mut out, &snapshot, path.as_ref(), options).and_then(|()| out.flush());
    written.inspect_err(output::exit_if_closed).map_err(Failure::Output)?;
    if let Some(name) = options.why.as_ref().filter(|_| path.is_none()) {
        let stream = if options.format == Format::Text { Stream::Output } else { Stream::Error };
        output::print(stream, &nothing_named(name))
            .and_then(|()| output::flush())
            .map_err(Failure::Output)?;
    }
    outcome?;
    labels.unwritten.take().map_or_else(|| check(options, &snapshot, path.as_ref(), &labels), Err)
}

/// Holds the heap to the budgets that were given.
fn check(
    options: &HeapOptions,
    snapshot: &Snapshot,
    path: Option<&Path>,
    labels: &Labels,
) -> Result<(), Failure> {
    if let Some(path) = path.filter(|it| options.fail_if_alive && !it.is_class_without_instances) {
        return Err(Failure::Found(format!("{:?} is alive", path.name)));
    }
    if let Some(most) = options.max_size {
        let bytes = snapshot.report().data_bytes;
        if bytes > most {
            let (bytes, most) = (Size(bytes), Size(most));
            return Err(Failure::Found(format!(
                "the program's data takes {bytes}, and --max-size is {most}"
            )));
        }
    }
    match (options.max_growth, &labels.largest) {
        (Some(_), None) => {
            Err(Failure::Usage("--max-growth needs two calls of heapSnapshot(label)".into()))
        }
        (Some(most), Some((bytes, from, to))) if *bytes > most as isize => {
            let (bytes, most) = (Size(bytes.unsigned_abs()), Size(most));
            Err(Failure::Found(format!(
                "the program's data grew by {bytes} from {from:?} to {to:?}, and --max-growth is {most}"
            )))
        }
        _ if options.save_snapshots.is_some() && labels.count == 0 => {
            Err(Failure::Usage("--save-snapshots needs a call of heapSnapshot(label)".into()))
        }
        _ => Ok(()),
    }
}

pub fn nothing_named(name: &str) -> String {
    format!("nothing alive goes by the name {name:?}")
}

fn write(
    out: &mut impl Write,
    snapshot: &Snapshot,
    path: Option<&Path>,
    options: &HeapOptions,
) -> io::Result<()> {
    if options.why.is_some() && path.is_none() {
        return if options.format == Format::Json { writeln!(out, "null") } else { Ok(()) };
    }
    let diagram = || path.map_or_else(|| snapshot.diagram(), |path| path.diagram());
    match (options.format, path) {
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
    Ok(())
}
