//! What a program's closures capture, what its heap holds and where it spends, as data and as text.

pub mod explain;
pub mod heap;
pub mod profile;
