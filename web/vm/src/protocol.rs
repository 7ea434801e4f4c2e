//! What the page asks, and what it is told. `web/src/protocol.ts` has the same types.

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use upvale::explain::Explanation;
use upvale::memory::Picture;
use upvale::{Error, Frame, Limit};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Makes a new VM.
    Start(Settings),
    Run(String),
    /// A line of the REPL.
    Enter(String),
    /// Runs the jobs, and one timer if it is due.
    Turn,
    Draw,
    Collect,
    Explain(String),
    /// Runs a program to a pause, in a new VM.
    Step(Journey),
}

/// The way to a pause: to the statement that is number `from` in the run, and then onward.
#[derive(Deserialize)]
pub struct Journey {
    pub source: String,
    pub from: u64,
    pub onward: Option<Move>,
    /// What has been done at earlier pauses, in order.
    pub deeds: VecDeque<Deed>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Move {
    Into,
    Over,
    ToLine(u32),
}

#[derive(Deserialize)]
pub struct Deed {
    pub step: u64,
    pub action: Action,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Enter(String),
    Collect,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Settings {
    pub language: Language,
    #[serde(with = "Policy")]
    pub policy: upvale::Policy,
    pub max_memory: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    JavaScript,
    TypeScript,
    Lox,
}

impl Language {
    /// The name that the editor's program runs under.
    pub fn file(self) -> &'static str {
        match self {
            Language::JavaScript => "main.js",
            Language::TypeScript => "main.ts",
            Language::Lox => "main.lox",
        }
    }
}

#[derive(Deserialize)]
#[serde(remote = "upvale::Policy", rename_all = "lowercase")]
enum Policy {
    Auto,
    Boxed,
    Upvalue,
    Linked,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event<'a> {
    Line {
        text: &'a str,
        is_error: bool,
    },
    /// A line of the REPL is about to run.
    Entry {
        text: &'a str,
    },
    /// Where the running program stands.
    Progress {
        site: Site,
    },
    /// It has no line if it is not in the editor's program.
    Paused {
        step: u64,
        line: Option<u32>,
    },
    /// The program has ended on the way to a pause.
    Ended,
    Value {
        text: &'a str,
    },
    Failure(Failure),
    /// The milliseconds until the next timer, if there is one.
    Idle {
        wait: Option<f64>,
    },
    Heap {
        picture: &'a Picture,
        /// What to compare it with, if that is not the last picture that was sent.
        before: Option<&'a Picture>,
        bytes: usize,
        objects: usize,
    },
    Collected {
        bytes: usize,
        objects: usize,
    },
    Explanation {
        explanation: &'a Explanation,
        reasons: Vec<Vec<String>>,
        /// The line of the REPL that is explained, if it is not the program.
        entry: Option<&'a str>,
    },
    Panic {
        message: &'a str,
    },
}

#[derive(Serialize)]
pub struct Failure {
    message: String,
    /// The calls under way, or what filled the heap.
    notes: Vec<String>,
    site: Option<Site>,
}

/// A stretch of one line, in the UTF-16 units that the editor counts.
#[derive(Serialize)]
pub struct Site {
    file: String,
    line: u32,
    from: usize,
    to: usize,
}

impl Failure {
    pub fn new(error: &Error, settings: Settings) -> Self {
        let (mut message, mut notes, mut site) = (error.to_string(), Vec::new(), None);
        if let Error::Stopped { limit, site: stood, retainers, .. } = error {
            if *limit == Limit::Memory {
                message += &format!(" of {}", upvale::memory::Size(settings.max_memory));
            }
            (notes, site) = (retainers.iter().map(ToString::to_string).collect(), stood.as_deref());
        } else if let Some(thrown) = error.exception() {
            match (settings.language, error) {
                (Language::Lox, _) => message.clone_from(&thrown.message),
                (_, Error::Exception(_)) if thrown.name.is_empty() => {
                    message.insert_str(0, "Uncaught ")
                }
                _ => {}
            }
            notes = thrown
                .frames
                .iter()
                .flat_map(Frame::stack_lines)
                .map(|line| format!("at {line}"))
                .collect();
            notes.dedup();
            site = thrown.site.as_ref();
        }
        Failure { message, notes, site: site.map(Site::new) }
    }
}

impl Site {
    pub fn new(frame: &Frame) -> Self {
        let (text, covered) = frame.source_line();
        let [from, to] = [covered.start, covered.end].map(|end| text[..end].encode_utf16().count());
        Site { file: frame.file().to_owned(), line: frame.line(), from, to }
    }
}
