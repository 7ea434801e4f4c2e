//! The operations that run no script, each defined once.
//!
//! They work inside `mutate`, and neither throw nor collect. Handlers, general forms and the leaves
//! of builtins all call them. One that returns `None` has declined before any side effect.

mod access;
mod assignment;
mod bigint;
mod construction;
mod iteration;
mod leaves;
mod numbers;
mod operators;
pub mod proxy;
mod relations;
pub mod resolve;
mod text;

pub use access::*;
pub use assignment::*;
pub use bigint::*;
pub use construction::*;
pub use iteration::*;
pub use leaves::*;
pub use numbers::*;
pub use operators::*;
pub use relations::*;
pub use text::*;
