//! What went wrong, for a person, and the exit code that goes with it.

use crate::options::Language;
use crate::{lox, output};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::io;
use std::path::PathBuf;
use upvale::{Error, Exception, Frame, Limit, Stream};

const MAX_UNDERLINED: usize = 80;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("{0}")]
    Usage(String),
    #[error("cannot write {0}: {1}")]
    Unwritable(PathBuf, io::Error),
    /// What `stress` was looking for.
    #[error("{0}")]
    Found(String),
    #[error("cannot write the output: {0}")]
    Output(io::Error),
    #[error(transparent)]
    Script(#[from] Error),
    #[error("{0}")]
    Lox(Box<Exception>),
}

impl Failure {
    /// The failure of a program in this language.
    pub fn of(error: Error, language: Option<Language>) -> Self {
        match (error, language) {
            (Error::Exception(thrown), Some(Language::Lox)) => Failure::Lox(thrown),
            (error, _) => Failure::Script(error),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Failure::Script(error) => describe(error),
            Failure::Lox(thrown) => lox::describe(thrown),
            _ => render(&self.to_string(), None, None),
        }
    }

    pub fn report(&self) -> u8 {
        // There is nowhere left to report a failure of this.
        _ = output::print(Stream::Error, &self.describe());
        match self {
            Failure::Unreadable(..)
            | Failure::Unwritable(..)
            | Failure::Usage(_)
            | Failure::Output(_) => 2,
            Failure::Script(Error::Stopped { limit: Limit::Memory, .. }) => 3,
            Failure::Script(Error::Stopped { .. }) => 4,
            Failure::Script(_) | Failure::Found(_) => 1,
            Failure::Lox(thrown) => lox::exit_code(thrown),
        }
    }
}

/// The message, the source line and the stack trace.
pub fn describe(error: &Error) -> String {
    if let Error::Stopped { limit, site, frames, retainers } = error {
        let help = match limit {
            Limit::Memory => Some("--max-memory sets the limit"),
            Limit::Fuel => Some("--fuel sets the limit"),
            Limit::Timeout => Some("--timeout sets the limit"),
            Limit::Interrupt => None,
        };
        let notes = retainers.iter().map(|retainer| format!("\n    {retainer}"));
        let heading = if retainers.is_empty() { "" } else { "\nlargest retainers:" };
        return render(&error.to_string(), site.as_deref(), help)
            + &trace(frames)
            + heading
            + &notes.collect::<String>();
    }
    if let Error::Unsettled = error {
        let help = "no job or timer is left that could settle the promise that it waits for";
        return render("a top-level await never finished", None, Some(help));
    }
    let Some(thrown) = error.exception() else { return render(&error.to_string(), None, None) };
    let is_bare = matches!(error, Error::Exception(_)) && thrown.name.is_empty();
    let title = if is_bare { format!("Uncaught {thrown}") } else { error.to_string() };
    let mut text = render(&title, thrown.site.as_ref(), None) + &trace(&thrown.frames);
    for cause in std::iter::successors(thrown.cause.as_ref(), |cause| cause.cause.as_ref()) {
        text += &format!("\ncaused by {cause}{}", trace(&cause.frames));
    }
    text
}

fn trace(frames: &[Frame]) -> String {
    let lines = frames.iter().flat_map(Frame::stack_lines);
    let lines: Vec<_> = lines.map(|line| format!("\n    at {line}")).collect();
    let runs = lines.chunk_by(|a, b| a == b).map(|run| match run.len() {
        1 => run[0].clone(),
        _ => format!("{} (repeated)", run[0]),
    });
    runs.collect()
}

fn render(title: &str, site: Option<&Frame>, help: Option<&str>) -> String {
    let mut group = Group::with_title(Level::ERROR.primary_title(title));
    if let Some(site) = site {
        // The renderer shows a window of a long line, which must hold all that is underlined.
        let (line, covered) = site.source_line();
        let end = line.floor_char_boundary(covered.end.min(covered.start + MAX_UNDERLINED));
        let snippet = Snippet::source(line).path(site.file()).line_start(site.line() as usize);
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(covered.start..end)));
    }
    let group = group.elements(help.map(|help| Level::HELP.message(help)));
    let has_colour = output::has_colour(io::stderr());
    if has_colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
}
