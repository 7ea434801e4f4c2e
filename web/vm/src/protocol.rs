//! What the page asks, and what it is told. `web/src/protocol.ts` has the same types.

use serde::{Deserialize, Serialize};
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
}

#[derive(Clone, Copy, Deserialize)]
pub struct Settings {
    pub language: Language,
    #[serde(with = "Policy")]
    pub policy: upvale::Policy,
    pub max_memory: usize,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    JavaScript,
    Lox,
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
struct Site {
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
            notes = thrown.frames.iter().flat_map(Frame::stack_lines).map(|line| format!("at {line}")).collect();
            notes.dedup();
            site = thrown.site.as_ref();
        }
        Failure { message, notes, site: site.map(Site::new) }
    }
}

impl Site {
    fn new(frame: &Frame) -> Self {
        let (text, covered) = frame.source_line();
        let [from, to] = [covered.start, covered.end].map(|end| text[..end].encode_utf16().count());
        Site { file: frame.file().to_owned(), line: frame.line(), from, to }
    }
}
