//! Tree and plan to bytecode. Each language lowers its own tree, through one emitter.

mod emitter;
pub mod js;
pub mod lox;

/// A unit, with the plan that it follows and the names in that plan.
pub struct Compiled {
    pub unit: crate::bytecode::Unit,
    pub plan: crate::scope::Plan,
    pub atoms: crate::syntax::Atoms,
}
