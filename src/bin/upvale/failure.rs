//! What went wrong, for a person, and the exit code that goes with it.

use crate::output;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::io::{self, IsTerminal};
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;
use upvale::{Error, Exception, Frame, Limit, Stream};

/// The bytes of a long source line that are shown on each side of where the error starts.
const WINDOW: usize = 60;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("cannot write the output: {0}")]
    Output(io::Error),
    #[error(transparent)]
    Script(#[from] Error),
}

impl Failure {
    pub fn report(&self) -> ExitCode {
        let text = match self {
            Failure::Script(error) => describe(error),
            _ => render(&self.to_string(), None, None),
        };
        // There is nowhere left to report a failure of this.
        _ = output::print(Stream::Error, &text);
        ExitCode::from(match self {
            Failure::Unreadable(..) | Failure::Output(_) => 2,
            Failure::Script(Error::Stopped { limit: Limit::Memory, .. }) => 3,
            Failure::Script(Error::Stopped { .. }) => 4,
            Failure::Script(_) => 1,
        })
    }
}

/// The message, the source line and the stack trace.
pub fn describe(error: &Error) -> String {
    if let Error::Stopped { limit, site } = error {
        let help = match limit {
            Limit::Memory => Some("--max-memory sets the limit"),
            Limit::Fuel => Some("--fuel sets the limit"),
            Limit::Timeout => Some("--timeout sets the limit"),
            Limit::Interrupt => None,
        };
        return render(&error.to_string(), site.as_deref(), help);
    }
    let Some(thrown) = error.exception() else { return render(&error.to_string(), None, None) };
    let is_bare = matches!(error, Error::Exception(_)) && thrown.name.is_empty();
    let title = if is_bare { format!("Uncaught {thrown}") } else { error.to_string() };
    let mut text = render(&title, thrown.site.as_ref(), None) + &trace(thrown);
    for cause in std::iter::successors(thrown.cause.as_ref(), |cause| cause.cause.as_ref()) {
        text += &format!("\ncaused by {cause}{}", trace(cause));
    }
    text
}

fn trace(thrown: &Exception) -> String {
    let lines: Vec<_> = thrown.frames.iter().map(|frame| format!("\n    at {frame}")).collect();
    let runs = lines.chunk_by(|a, b| a == b).map(|run| match run.len() {
        1 => run[0].clone(),
        _ => format!("{} (repeated)", run[0]),
    });
    runs.collect()
}

fn render(title: &str, site: Option<&Frame>, help: Option<&str>) -> String {
    let mut group = Group::with_title(Level::ERROR.primary_title(title));
    if let Some(site) = site {
        let (line, covered) = windowed(site.source_line());
        let place = Origin::path(site.file()).line(site.line() as usize);
        let snippet = Snippet::source(line).line_start(site.line() as usize);
        group = group
            .element(place.char_column(site.column() as usize))
            .element(snippet.annotation(AnnotationKind::Primary.span(covered)));
    }
    let group = group.elements(help.map(|help| Level::HELP.message(help)));
    let has_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    if has_colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
}

/// Cuts a long line, such as a minified bundle's, to the part around the error.
fn windowed((line, covered): (String, Range<usize>)) -> (String, Range<usize>) {
    if line.len() <= 2 * WINDOW {
        return (line, covered);
    }
    let start = line.floor_char_boundary(covered.start.saturating_sub(WINDOW));
    let end = line.floor_char_boundary(covered.start + WINDOW);
    let [before, after] = [start > 0, end < line.len()].map(|cut| if cut { "..." } else { "" });
    let moved = |offset: usize| offset.min(end) - start + before.len();
    (format!("{before}{}{after}", &line[start..end]), moved(covered.start)..moved(covered.end))
}
