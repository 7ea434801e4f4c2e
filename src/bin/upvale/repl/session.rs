//! The VM behind the prompt, and how its values and errors are shown.

use super::screen::Screen;
use crate::failure::{self, Failure};
use crate::options::{Language, RunOptions};
use crate::program::Program;
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::time::Duration;
use upvale::memory::Report;
use upvale::repl::{self, Repl};
use upvale::{Error, Function, Limit, Stream, Value, Vm};

pub struct Session {
    /// It lasts until the process ends, which frees the heap faster.
    pub vm: ManuallyDrop<Vm>,
    pub repl: Repl,
    /// Every entry and loaded file, for `.explain`.
    pub entries: Vec<Program>,
    /// The file and the report of the last `.snapshot`.
    pub last_snapshot: Option<(String, Report)>,
    screen: Arc<Screen>,
    /// Under `--seed`, the VM's clock moves only when the VM itself waits.
    has_own_clock: bool,
}

impl Session {
    pub fn new(options: &RunOptions, repl: Repl, screen: Arc<Screen>) -> Result<Self, Failure> {
        let console = screen.clone();
        let builder = options.builder("<repl>", &[]);
        let mut vm = builder.console(move |stream, line| console.print(stream, line)).build();
        vm.set_global("scriptArgs", Vec::<String>::new())?;
        let require = vm.create_require("<repl>")?;
        vm.set_global("require", require)?;
        let (vm, has_own_clock) = (ManuallyDrop::new(vm), options.vm.seed.is_some());
        Ok(Session { vm, repl, entries: Vec::new(), last_snapshot: None, screen, has_own_clock })
    }

    pub fn print(&self, text: &str) {
        // There is nowhere to report a terminal that has gone. The editor then ends the REPL.
        _ = self.screen.print(Stream::Output, text.trim_end_matches('\n'));
    }

    pub fn report(&self, failure: &Failure) {
        // The terminal has echoed ^C.
        let is_interrupt =
            matches!(failure, Failure::Script(error) if error.limit() == Some(Limit::Interrupt));
        let start = if is_interrupt { "\n" } else { "" };
        _ = self.screen.print(Stream::Error, &format!("{start}{}", failure.describe()));
    }

    pub fn failure(&self, error: Error) -> Failure {
        Failure::of(error, self.is_lox().then_some(Language::Lox))
    }

    fn is_lox(&self) -> bool {
        self.repl.language() == repl::Language::Lox
    }

    /// Runs what was typed, and gives its value as text.
    pub fn evaluate(&mut self, text: &str) -> Result<Option<String>, Failure> {
        let name = format!("<repl-{}>", self.entries.len() + 1);
        self.run(Program { name, text: text.into(), language: None })
    }

    /// Runs a file as one entry. The exports of a module become globals.
    pub fn load(&mut self, program: Program) -> Result<Option<String>, Failure> {
        let Program { name, text, language } = &program;
        if *language == Some(Language::Lox) && !self.is_lox() {
            return Err(Failure::Usage(format!("{name} is Lox; start upvale with --lang lox")));
        }
        let is_commonjs = *language == Some(Language::Commonjs);
        let has_exports =
            is_commonjs || *language == Some(Language::Module) || upvale::is_module(text);
        if self.is_lox() || !has_exports {
            return self.run(program);
        }
        let shown = self.vm.batch(|vm| {
            let exports: Value = if is_commonjs {
                vm.eval_commonjs(name, text)?
            } else {
                vm.eval_module(name, text)?
            };
            let publish: Function = vm.eval("exports => Object.assign(globalThis, exports)")?;
            vm.call::<()>(&publish, (&exports,))?;
            vm.inspect(&exports)
        });
        let language = Some(if is_commonjs { Language::Commonjs } else { Language::Module });
        self.entries.push(Program { language, ..program });
        Ok(Some(shown?))
    }

    fn run(&mut self, program: Program) -> Result<Option<String>, Failure> {
        let screen = &self.screen;
        let report =
            |stray| screen.print(Stream::Error, &failure::describe(&stray)).map_err(Error::host);
        let shown = self.repl.eval_with(&mut self.vm, Some(&program.name), &program.text, report);
        self.entries.push(program);
        shown.map_err(|error| self.failure(error))
    }

    pub fn run_jobs(&mut self) {
        while let Err(error) = self.vm.run_jobs() {
            let may_have_more = error.exception().is_some();
            self.report(&error.into());
            if !may_have_more {
                break;
            }
        }
    }

    /// Runs a timer if one is due now that `waited` has passed. Gives the time until the next.
    pub fn run_timer(&mut self, waited: Duration) -> Option<Duration> {
        let slept = if self.has_own_clock { self.vm.sleep(waited) } else { Ok(()) };
        slept.and_then(|()| self.vm.run_once()).unwrap_or_else(|error| {
            let may_have_more = error.exception().is_some();
            self.report(&error.into());
            may_have_more.then_some(Duration::ZERO)
        })
    }
}
