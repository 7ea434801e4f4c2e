//! The embedding tests that depend on how a host is built, with few crates to build for them.

#[path = "../embed/limits.rs"]
mod limits;
#[path = "../embed/long_loops.rs"]
mod long_loops;
#[path = "../embed/recording.rs"]
mod recording;
#[path = "../embed/scripts.rs"]
mod scripts;

use recording::recorded;

/// More than the fuel between two polls.
const TURNS: u32 = 5_000;
