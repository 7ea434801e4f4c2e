//! Tree and plan to bytecode. Each language lowers its own tree, through one emitter.

mod emitter;
pub mod js;
pub mod lox;
