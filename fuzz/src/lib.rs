//! The mutators that the targets share.

pub mod choices;
pub mod source;
