//! Generated programs that are dense in closures, and a reference model that says what they do.
//!
//! A [`Case`] comes from any string of bytes, so property tests, fuzzers and seeds all share one
//! generator. Fewer and smaller bytes give a simpler program.
//!
//! ```
//! use upvale::testing::{Case, Language, bytes_from_seed};
//!
//! let case = Case::from_bytes(&bytes_from_seed(7), Language::JavaScript);
//! assert!(case.program.to_string().contains("function job1"));
//! case.check().unwrap();
//! ```

mod calls;
mod check;
mod data;
mod fuel;
mod generate;
mod input;
mod model;
mod print;
mod source;
mod syntax;
mod tree;
mod warm;

pub use calls::Calls;
pub use check::{Case, Mismatch};
pub use data::{JsonCase, RegExpCase, Spans, Verdict};
pub use fuel::{FuelCase, Underpriced};
pub use input::{bytes_from_seed, shrink};
pub use model::{Alive, Bounds, Capture, Prediction};
pub use source::SourceCase;
pub use syntax::SyntaxCase;
pub use tree::{Language, Program};
pub use warm::{Configuration, WarmCase};
