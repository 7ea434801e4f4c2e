//! Any bytes as source text, run under limits.

use super::Language;
use crate::stress::Setting;
use crate::{Policy, Result, Schedule, Vm};
use std::fmt;

const MAX_MEMORY: usize = 16 << 20;
const FUEL: u64 = 20_000;

/// A fuzzer's input as a program. `Display` gives the source, with its flags in a comment.
#[derive(Debug)]
pub struct SourceCase {
    source: String,
    language: Language,
    setting: Setting,
}

impl SourceCase {
    /// The length picks the policy and the schedule, so that any script can seed a corpus as it is.
    pub fn from_bytes(bytes: &[u8], language: Language) -> Self {
        let policy = Policy::ALL[bytes.len() % Policy::ALL.len()];
        let setting = Setting { policy, schedule: Schedule::Random(bytes.len() as u64) };
        SourceCase { source: String::from_utf8_lossy(bytes).into_owned(), language, setting }
    }

    /// The program may fail in any way.
    ///
    /// # Panics
    /// If it leaves the VM unusable.
    pub fn run(&self) -> Result<()> {
        let builder =
            Vm::builder().closures(self.setting.policy).gc_schedule(self.setting.schedule);
        let builder = builder.max_memory(MAX_MEMORY).fuel(FUEL).seed(0).shell_globals();
        let mut vm = builder.console(|_, _| Ok(())).build();
        let result = match self.language {
            Language::JavaScript => {
                vm.run("fuzz.js", &self.source).and_then(|()| vm.run_event_loop())
            }
            Language::Lox => vm.run_lox("fuzz.lox", &self.source),
        };
        vm.collect().expect("the VM is still usable");
        result
    }
}

impl fmt::Display for SourceCase {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (SourceCase { source, setting, .. }, mebibytes) = (self, MAX_MEMORY >> 20);
        write!(
            out,
            "// flags: {setting} --max-memory {mebibytes}M --fuel {FUEL} --seed 0\n{source}"
        )
    }
}
