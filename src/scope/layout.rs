//! Environments as direct `eval` finds them, long after their plan is gone.

use super::{BindingKind, Builder, Plan, ScopeId, ScopeKind};
use crate::syntax::{Atoms, Span};
use crate::text::Text;

/// The variables of one environment, by slot.
#[derive(Debug)]
pub struct Layout {
    pub variables: Vec<(Text, BindingKind)>,
    pub kind: ScopeKind,
}

impl Plan {
    pub fn layout(&self, scope: ScopeId, atoms: &Atoms) -> Layout {
        let slots = self[scope].slots.iter().map(|&binding| &self[binding]);
        Layout {
            variables: slots.map(|slot| (atoms.get(slot.name).into(), slot.kind)).collect(),
            kind: self[scope].kind,
        }
    }
}

impl Builder {
    /// Enters an environment that already exists. Call it before the first function.
    pub fn enter_layout(&mut self, layout: &Layout, atoms: &mut Atoms) {
        self.enter_scope(layout.kind);
        for (name, kind) in &layout.variables {
            self.declare(atoms.intern(name.units()), *kind, Span::default());
        }
    }
}
