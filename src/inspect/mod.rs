//! What a program's closures capture, as data and as text.

pub mod explain;
