//! Patterns and JSON texts, each put through a script that reaches one result in several ways.

use super::Mismatch;
use crate::{Arguments, Function, Script, Vm};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

const FUEL: u64 = 10_000;
const MAX_MEMORY: usize = 4 << 20;

/// A script that declares a function `check`, which throws if it finds a fault.
struct Checker {
    source: &'static str,
    compiled: OnceLock<Script>,
}

static REGEXP: Checker = Checker { source: include_str!("regexp.js"), compiled: OnceLock::new() };
static JSON: Checker = Checker { source: include_str!("json.js"), compiled: OnceLock::new() };

/// What the VM made of a text.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub enum Verdict<T> {
    /// It is well formed, and gave this.
    Valid(T),
    /// It is refused with a `SyntaxError`.
    Invalid,
    /// A limit came first.
    Unknown,
}

impl Checker {
    fn run<T: DeserializeOwned>(&self, arguments: impl Arguments) -> Result<Verdict<T>, Mismatch> {
        let compile = || Vm::new().compile("check.js", self.source).expect("the script is valid");
        let mut vm = Vm::builder().fuel(FUEL).max_memory(MAX_MEMORY).build();
        let verdict = vm.execute::<()>(self.compiled.get_or_init(compile)).and_then(|()| {
            let check: Function = vm.global("check")?;
            vm.call(&check, arguments)
        });
        verdict.or_else(|error| match error.limit() {
            Some(_) => Ok(Verdict::Unknown),
            None => Err(error.into()),
        })
    }

    fn show(&self, out: &mut fmt::Formatter<'_>, arguments: fmt::Arguments<'_>) -> fmt::Result {
        let flags = format_args!("--max-memory {}M --fuel {FUEL}", MAX_MEMORY >> 20);
        write!(out, "// flags: {flags}\n{}console.log(check({arguments}));", self.source)
    }
}

/// A pattern and a text to search. `Display` gives a script that repeats the check.
#[derive(Debug)]
pub struct RegExpCase {
    /// The source of the pattern.
    pub pattern: String,
    /// Valid flags, without `d`, `g` and `y`.
    pub flags: String,
    /// UTF-16, with lone surrogates.
    pub subject: Vec<u16>,
}

/// The span of a match and of each of its groups. There is none if the search fails.
pub type Spans = Vec<Option<Range<usize>>>;

impl RegExpCase {
    /// Takes a line for the pattern, a line for the flags, and the rest as the subject. There each
    /// byte that is not UTF-8 stands for half of a surrogate pair.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut lines = bytes.splitn(3, |&byte| byte == b'\n');
        let [pattern, letters, text] = [(); 3].map(|()| lines.next().unwrap_or_default());
        let has = |flag: u8| letters.contains(&flag);
        let flags = "imsuv".chars().filter(|&it| has(it as u8) && !(it == 'u' && has(b'v')));
        let subject = text.utf8_chunks().flat_map(|chunk| {
            let halves = chunk.invalid().iter().map(|byte| [0xD83D, 0xDE00][usize::from(byte % 2)]);
            chunk.valid().encode_utf16().chain(halves)
        });
        RegExpCase {
            pattern: String::from_utf8_lossy(pattern).into_owned(),
            flags: flags.collect(),
            subject: subject.collect(),
        }
    }

    /// Checks that searching, sticky matching and the string methods all agree, and gives the
    /// first match.
    pub fn check(&self) -> Result<Verdict<Spans>, Mismatch> {
        REGEXP.run((&self.pattern, &self.flags, &self.subject))
    }
}

impl fmt::Display for RegExpCase {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (RegExpCase { flags, subject, .. }, pattern) = (self, self.pattern.escape_default());
        REGEXP.show(out, format_args!("'{pattern}', '{flags}', {subject:?}"))
    }
}

/// A text that may be JSON. `Display` gives a script that repeats the check.
#[derive(Debug)]
pub struct JsonCase {
    /// What is parsed.
    pub text: String,
}

impl JsonCase {
    /// Takes the bytes as UTF-8.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        JsonCase { text: String::from_utf8_lossy(bytes).into_owned() }
    }

    /// Checks that the value survives each kind of round trip, and gives it as JSON again.
    pub fn check(&self) -> Result<Verdict<String>, Mismatch> {
        JSON.run((&self.text,))
    }
}

impl fmt::Display for JsonCase {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        JSON.show(out, format_args!("'{}'", self.text.escape_default()))
    }
}
