//! Tree and plan to bytecode. Each language lowers its own tree, through one emitter.

mod emitter;
pub mod js;
pub mod lox;
#[cfg(test)]
mod tests;

/// A unit, with the plan that it follows and the names in that plan.
pub struct Compiled {
    pub unit: crate::bytecode::Unit,
    pub plan: crate::scope::Plan,
    pub atoms: crate::syntax::Atoms,
}

/// How a VM has its source compiled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub policy: crate::scope::Policy,
    pub deferral: crate::syntax::js::Deferral,
    /// Whether deferred functions get their code at once all the same, under the same plan.
    pub is_whole: bool,
    /// Whether a debugger is attached. Code is then compiled to be stepped, with nothing deferred,
    /// and none runs as native code.
    pub is_debugged: bool,
    /// Whether the text that the host hands over is TypeScript, whatever its name.
    pub is_typescript: bool,
    /// Whether a module's top-level variables outlive it, as a script's do.
    pub keeps_top_level: bool,
    /// Whether variables are kept for as long as V8 would keep them.
    pub mimics_v8: bool,
}

impl Settings {
    pub fn whole(self) -> Self {
        Settings { is_whole: true, ..self }
    }
}
