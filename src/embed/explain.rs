//! Asking where a program's variables live.

use super::{Context, Result};
use crate::compile::js::Reading;
use crate::compile::{self, Compiled, Settings};
use crate::inspect::explain::{Explanation, explain};
use crate::syntax::{Source, SyntaxError};
use std::sync::Arc;

pub(crate) type FrontEnd = fn(Arc<Source>, Settings) -> std::result::Result<Compiled, SyntaxError>;

impl Context {
    /// Says where each variable of a script lives under this VM's closure policy, and why. It runs
    /// nothing. A source with a top-level `import` or `export` is read as a module.
    ///
    /// ```
    /// use upvale::explain::Storage;
    ///
    /// let source = "function counter() { let count = 0; return () => ++count; }";
    /// let explanation = upvale::Vm::new().explain("counter.js", source)?;
    /// assert_eq!(explanation.functions[1].variables[0].storage, Storage::Cell);
    /// println!("{explanation}");
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn explain(&mut self, name: &str, source: &str) -> Result<Explanation> {
        let reading = self.runtime().reading_of_program(name);
        self.explain_as(reading, Source::new(name, source))
    }

    /// As [`explain`](Self::explain), for a module.
    pub fn explain_module(&mut self, name: &str, source: &str) -> Result<Explanation> {
        self.explain_as(Reading::Module, Source::new(name, source))
    }

    /// As [`explain`](Self::explain), for CommonJS.
    pub fn explain_commonjs(&mut self, name: &str, source: &str) -> Result<Explanation> {
        self.explain_as(Reading::CommonJs, Source::new(name, source))
    }

    /// As [`explain`](Self::explain), for Lox.
    pub fn explain_lox(&mut self, name: &str, source: &str) -> Result<Explanation> {
        self.explain_with(compile::lox::compile_with_plan, Source::new(name, source))
    }

    fn explain_as(&mut self, reading: Reading, source: Source) -> Result<Explanation> {
        self.explain_with(|source, settings| reading.compile_with_plan(source, settings), source)
    }

    pub(crate) fn explain_with(
        &mut self,
        front_end: impl Fn(Arc<Source>, Settings) -> std::result::Result<Compiled, SyntaxError>,
        source: Source,
    ) -> Result<Explanation> {
        self.attempt(|rt| {
            let whole = |source, settings: Settings| front_end(source, settings.whole());
            let Compiled { unit, plan, atoms } =
                rt.run_front_end(source.typescript_if(rt.settings.is_typescript), whole)?;
            Ok(explain(Arc::new(unit), &plan, &atoms, rt.settings.policy))
        })
    }
}
