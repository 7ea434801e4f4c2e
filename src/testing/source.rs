//! Any source text, run twice under limits. It may fail in any way, but in the same way each time.

use super::check::flags;
use super::{Calls, Language, Mismatch};
use crate::stress::{Run, Setting};
use crate::{Builder, Context, Deferral, Error, Policy, Schedule, Vm};
use std::fmt;
use std::sync::LazyLock;

/// The first is small, so that the fuel lasts until memory is full.
const MEMORY_LIMITS: [usize; 3] = [128 << 10, 1 << 20, 4 << 20];
const FUEL: u64 = 4000;
/// Small allocations are refused only at the next unit of fuel.
const MAX_OVERSHOOT: usize = 256 << 10;

/// A fuzzer's input as a program. `Display` gives the source, with its flags in a comment.
#[derive(Debug)]
pub struct SourceCase {
    source: String,
    language: Language,
    setting: Setting,
    deferral: Deferral,
    max_memory: usize,
}

impl SourceCase {
    /// Takes the bytes as source. Their number picks the settings and the memory limit,
    /// so that any script can seed a corpus as it is.
    pub fn from_bytes(bytes: &[u8], language: Language) -> Self {
        Self::new(String::from_utf8_lossy(bytes).into_owned(), language, bytes.len())
    }

    /// Takes the bytes as the choices for a script of [`Calls`] to every builtin.
    pub fn of_builtin_calls(bytes: &[u8]) -> Self {
        static BUILTINS: LazyLock<Calls> = LazyLock::new(|| {
            Calls::find(Vm::builder().shell_globals().build()).expect("the walk succeeds")
        });
        Self::new(BUILTINS.script(bytes), Language::JavaScript, bytes.len())
    }

    fn new(source: String, language: Language, choice: usize) -> Self {
        let policy = Policy::ALL[choice % Policy::ALL.len()];
        let setting = Setting { policy, schedule: Schedule::Random(choice as u64) };
        let max_memory = MEMORY_LIMITS[choice % MEMORY_LIMITS.len()];
        let deferral = if choice % 5 < 2 { Deferral::All } else { Deferral::Large };
        SourceCase { source, language, setting, deferral, max_memory }
    }

    /// Checks that the program keeps to its memory limit, leaves the VM usable, and does what it does
    /// under the default settings with no fast paths. Gives the error that it ended with, which is no fault.
    pub fn check(&self) -> Result<Option<Error>, Mismatch> {
        let run = self.run(self.setting, self.deferral, true)?;
        let thrown = run.error.as_ref().and_then(Error::exception);
        if thrown.is_some_and(|it| it.name == "SyntaxError" && it.frames.is_empty()) {
            return Ok(run.error);
        }
        let usual = Setting { policy: Policy::Auto, schedule: Schedule::Paced };
        let usual = self.run(usual, Deferral::default(), false)?;
        match usual.transcript.compare(&run.transcript, self.setting) {
            Some(difference) if !difference.is_explained => {
                Err(Mismatch::Unrepeatable { usual: difference.expected, found: difference.found })
            }
            _ => Ok(run.error),
        }
    }

    fn run(&self, setting: Setting, deferral: Deferral, fast_paths: bool) -> Result<Run, Mismatch> {
        let builder = Builder::default().closures(setting.policy).gc_schedule(setting.schedule);
        let builder = builder.defer(deferral).fast_paths(fast_paths).seed(0);
        let builder = builder.max_memory(self.max_memory).fuel(FUEL).shell_globals();
        let (run, mut vm) = Run::in_vm(builder, &mut |vm| self.execute(vm), None);
        vm.collect()?;
        if run.stats.peak_bytes > self.max_memory + MAX_OVERSHOOT {
            return Err(Mismatch::Overshot { limit: self.max_memory, peak: run.stats.peak_bytes });
        }
        Ok(run)
    }

    fn execute(&self, vm: &mut Context) -> crate::Result<()> {
        match self.language {
            Language::JavaScript => {
                vm.start_program("fuzz.js", &self.source).and_then(|_| vm.run_event_loop())
            }
            Language::Lox => vm.run_lox("fuzz.lox", &self.source),
        }
    }
}

impl fmt::Display for SourceCase {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (setting, kibibytes) = (flags(self.setting, self.deferral), self.max_memory >> 10);
        let language = if self.language == Language::Lox { " --lang lox" } else { "" };
        let limits = format_args!("--max-memory {kibibytes}K --fuel {FUEL}");
        write!(out, "// flags: {setting} {limits} --seed 0{language}\n{}", self.source)
    }
}
