//! Compiling and running Lox.

use super::{Context, Result, Script};
use crate::compile;
use crate::syntax::Source;

impl Context {
    /// Runs a Lox program. Its globals last for the next one, and are apart from JavaScript's.
    ///
    /// A program that does not compile gives an [`Exception`](super::Exception) named
    /// `SyntaxError`, whose message has a line for each mistake. `print` writes to the console.
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// vm.run_lox("twice.lox", "fun twice(n) { return n + n; }")?;
    /// let error = vm.run_lox("main.lox", "twice(1, 2);").unwrap_err();
    /// assert_eq!(error.exception().unwrap().message, "Expected 1 arguments but got 2.");
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn run_lox(&mut self, name: &str, source: &str) -> Result<()> {
        self.batch(|vm| vm.compile_lox(name, source).and_then(|script| vm.execute(&script)))
    }

    /// As [`compile`](Self::compile), for Lox.
    pub fn compile_lox(&mut self, name: &str, source: &str) -> Result<Script> {
        self.attempt(|rt| rt.compile(Source::new(name, source), compile::lox::compile)).map(Script)
    }
}
