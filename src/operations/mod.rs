//! The operations that run no script, each defined once.
//!
//! They work inside `mutate`, and neither throw nor collect. Handlers, general forms and the leaves
//! of builtins all call them. One that returns `None` has declined before any side effect.

mod assignment;
mod bigint;
mod construction;
mod numbers;
pub mod proxy;
pub mod resolve;

pub use assignment::*;
pub use bigint::*;
pub use construction::*;
pub use numbers::*;
