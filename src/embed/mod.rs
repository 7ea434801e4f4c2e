//! The public API. Nothing here shows a `'gc` lifetime or a handle that could go stale.

mod builder;
mod context;
mod error;
mod event_loop;
mod stats;
mod vm;

pub use builder::Builder;
pub use error::{Error, Exception, Frame, Limit, Result};
pub use stats::Stats;
pub use vm::{Context, Vm};
