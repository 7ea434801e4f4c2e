//! The variables around a deferred function, as the plan that it was part of left them.

use super::{BindingId, BindingKind, Builder, FunctionId, Plan, ScopeId, ScopeKind, Storage};
use crate::syntax::{Atom, Span};

/// A variable whose place has been decided.
#[derive(Clone, Copy, Debug)]
pub struct Settled {
    span: Span,
    scope: ScopeId,
    scope_kind: ScopeKind,
    environment_depth: u32,
    kind: BindingKind,
    storage: Storage,
    is_used_early: bool,
}

impl Plan {
    /// What `function` may name, and the objects that may hide it, in ascending order.
    pub fn surroundings(&self, function: FunctionId) -> Vec<BindingId> {
        let mut found = self[function].free.clone();
        found.extend(self.objects_hiding(self[function].outer, None));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// How many environments `function` can reach through its closure.
    pub fn environments_around(&self, function: FunctionId) -> u32 {
        let outer = self[function].outer.filter(|_| self[function].captures_environment);
        outer.map_or(0, |outer| self[outer].environment_depth)
    }

    pub fn settled(&self, id: BindingId) -> Settled {
        let (binding, scope) = (&self[id], &self[self[id].scope]);
        Settled {
            span: binding.span,
            scope: binding.scope,
            scope_kind: scope.kind,
            environment_depth: scope.environment_depth,
            kind: binding.kind,
            storage: binding.storage,
            is_used_early: binding.is_used_early,
        }
    }
}

impl Builder {
    /// Enters the scopes of [`Plan::surroundings`], before the first function. That function then
    /// has the same captures, in the same order, as it had in the earlier plan.
    pub fn enter_surroundings(&mut self, variables: &[(Atom, Settled)], environments: u32) {
        let mut scopes: Vec<_> = variables.iter().map(|(_, variable)| variable).collect();
        scopes.sort_by_key(|variable| variable.scope);
        scopes.dedup_by_key(|variable| variable.scope);
        for first in &scopes {
            self.enter_settled_scope(first.scope_kind, first.environment_depth.min(environments));
        }
        self.enter_settled_scope(ScopeKind::Block, environments);
        for (name, variable) in variables {
            let scope = ScopeId(scopes.partition_point(|it| it.scope < variable.scope) as u32);
            let id = self.declare_in(scope, *name, variable.kind, variable.span);
            let binding = &mut self.plan[id];
            (binding.storage, binding.is_used_early) = (variable.storage, variable.is_used_early);
            binding.is_used = true;
        }
    }

    fn enter_settled_scope(&mut self, kind: ScopeKind, environment_depth: u32) {
        let id = self.enter_scope(kind);
        let scope = &mut self.plan[id];
        (scope.is_settled, scope.is_exposed) = (true, false);
        scope.environment_depth = environment_depth;
    }
}
