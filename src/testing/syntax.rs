//! Any bytes as source text, compiled and never run.

use crate::compile::Settings;
use crate::syntax::Source;
use crate::{Deferral, Policy, bytecode, compile};
use std::fmt;

/// A text that may be JavaScript. `Display` gives it as it is.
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
        let front_end = if as_module { compile::js::module } else { compile::js::script };
        let policy = Policy::ALL[self.source.len() % Policy::ALL.len()];
        let deferral =
            if self.source.len().is_multiple_of(3) { Deferral::All } else { Deferral::None };
        let settings = Settings { policy, deferral, ..Settings::default() }.whole();
        let unit = match front_end(Source::new("fuzz.js", &self.source).into(), settings) {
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
