//! The native tier: one speculative, optimising compiler for hot functions and loops.
//!
//! ```text
//! polls find a warm function      tier
//! its records take samples        profile, observe
//! bytecode to graph               build
//! slots to write, dead nodes      plan
//! graph to machine code           lower, backend (on another thread)
//! back to the interpreter         exit
//! ```
//!
//! Native code stands on the driver's side, and keeps the VM's own frames: before anything that may
//! collect or throw it writes the live registers, so the collector and the inspector see what they
//! would see under the interpreter. `runtime/native.rs` has the driver's half.

pub mod abi;
mod backend;
mod build;
mod dependencies;
mod exit;
mod graph;
mod helpers;
mod hotness;
mod lower;
mod observe;
mod plan;
mod profile;
mod report;
mod tier;
mod types;

pub use backend::IS_SUPPORTED;
pub use report::JitEvent;
pub use tier::{Compiled, Jit, Options, Tier};
