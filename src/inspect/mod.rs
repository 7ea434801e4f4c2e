//! What a program's closures capture and what its heap holds, as data and as text.

pub mod explain;
pub mod heap;
