//! Any bytes as source text, compiled and never run.

use crate::budget::{self, Budget};
use crate::compile::Settings;
use crate::syntax::Source;
use crate::{Deferral, Policy, bytecode, compile};
use std::fmt;

/// Several times what the dearest byte costs, which is one in a regular expression.
const STEPS_PER_BYTE: u64 = 256;

/// A text that may be JavaScript or TypeScript. `Display` gives it as it is.
#[derive(Debug)]
pub struct SyntaxCase {
    /// What is compiled.
    pub source: String,
}

impl SyntaxCase {
    /// Takes the bytes as UTF-8.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        SyntaxCase { source: String::from_utf8_lossy(bytes).into_owned() }
    }

    /// The message of its first early error, as a module or as a script.
    ///
    /// # Panics
    /// If the compiler makes code that the verifier refuses.
    pub fn error(&self, as_module: bool) -> Option<String> {
        self.error_as("fuzz.js", as_module)
    }

    /// The same, with the text read as TypeScript.
    ///
    /// # Panics
    /// Also if the work is not linear in the length of the text.
    pub fn typescript_error(&self, as_module: bool) -> Option<String> {
        let steps = STEPS_PER_BYTE * (self.source.len() as u64 + 1);
        let budget = Budget { bytes: usize::MAX, steps, deadline: None, interrupt: None };
        let source = Source::new("fuzz.ts", &self.source);
        budget::within(budget, || compile::js::is_module(&source)).expect("parsing is linear");
        self.error_as("fuzz.ts", as_module)
    }

    fn error_as(&self, name: &str, as_module: bool) -> Option<String> {
        let front_end = if as_module { compile::js::module } else { compile::js::script };
        let policy = Policy::ALL[self.source.len() % Policy::ALL.len()];
        let deferral =
            if self.source.len().is_multiple_of(3) { Deferral::All } else { Deferral::None };
        let settings = Settings { policy, deferral, ..Settings::default() }.whole();
        let unit = match front_end(Source::new(name, &self.source).into(), settings) {
            Ok(unit) => unit,
            Err(error) => return Some(error.message),
        };
        for function in 0..unit.functions.len() as u32 {
            bytecode::verify(&unit, function).expect("the compiler makes valid code");
        }
        None
    }
}

impl fmt::Display for SyntaxCase {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.source)
    }
}
