//! Declares the variables of a block, a function body or a whole program, as it is entered.
//!
//! <https://tc39.es/ecma262/#sec-evaldeclarationinstantiation>

use super::hoisting::{self, Risen, name_of};
use super::{Analysis, OutsideDeclarations};
use crate::budget;
use crate::scope::{BindingId, BindingKind, Use};
use crate::syntax::Atom;
use crate::syntax::js::ast::{Function, Identifier, Stmt};

impl<'a> Analysis<'a, '_> {
    pub(super) fn declare_lexicals(&mut self, body: impl IntoIterator<Item = &'a Stmt<'a>>) {
        for (identifier, kind) in budget::paced(hoisting::lexicals(body)) {
            self.builder.declare(identifier.name, kind, identifier.span);
        }
    }

    pub(super) fn declare_block(&mut self, body: impl IntoIterator<Item = &'a Stmt<'a>> + Clone) {
        self.declare_lexicals(body.clone());
        self.hoist(&hoisting::functions(body), BindingKind::BlockFunction);
    }

    /// Declares everything that a body holds. `parameters` are in this scope or the one around it.
    /// Gives the new `var`s that hide a parameter, each with that parameter.
    pub(super) fn declare_body(
        &mut self,
        body: &'a [Stmt<'a>],
        parameters: &[BindingId],
    ) -> Vec<(BindingId, BindingId)> {
        let risen = Risen::find(body, self.is_strict);
        let parameter_scope = parameters.first().map(|&first| self.builder.plan()[first].scope);
        let parameter = |this: &Self, name: Atom| {
            let found = this.builder.plan().declared_in(parameter_scope?, name);
            found.filter(|binding| parameters.binary_search(binding).is_ok())
        };
        let mut redeclared = Vec::new();
        for variable in budget::paced(risen.variables) {
            if self.declared_here(variable.name).is_none() {
                let binding = self.builder.declare(variable.name, BindingKind::Var, variable.span);
                if let Some(parameter) = parameter(self, variable.name) {
                    self.builder.note(parameter, Use::Read, variable.span);
                    self.builder.note(binding, Use::Initialise, variable.span);
                    redeclared.push((binding, parameter));
                }
            }
        }
        for function in risen.block_functions {
            if parameter(self, name_of(function).name).is_none() {
                let variable = self.declare_once(name_of(function), BindingKind::Var);
                self.facts.nodes.bindings[function.id.index()] = Some(variable);
                self.facts.copied_to_var.insert(function.id);
            }
        }
        self.declare_lexicals(body);
        self.hoist(&hoisting::functions(body), BindingKind::Var);
        redeclared
    }

    pub(super) fn declare_once(&mut self, name: Identifier, kind: BindingKind) -> BindingId {
        let existing = self.declared_here(name.name);
        existing.unwrap_or_else(|| self.builder.declare(name.name, kind, name.span))
    }

    pub(super) fn hoist(&mut self, functions: &[&'a Function<'a>], kind: BindingKind) {
        let bindings: Vec<_> =
            functions.iter().map(|function| self.declare_once(name_of(function), kind)).collect();
        for (function, binding) in budget::paced(functions).zip(bindings) {
            let id = self.function(function, None);
            self.builder.hoist(binding, id, name_of(function).span);
        }
    }

    /// Declares the top level of a script or of a sloppy `eval`.
    pub(super) fn declare_outside(&mut self, body: &'a [Stmt<'a>], is_eval: bool) {
        let Risen { variables, block_functions, .. } = Risen::find(body, self.is_strict);
        let plan = self.builder.plan();
        let object = plan
            .chain(Some(self.builder.scope()))
            .filter_map(|scope| plan[scope].object)
            .find(|&object| plan[object].kind == BindingKind::EvalVariables);
        let functions = hoisting::functions(body);
        let mut outside =
            OutsideDeclarations { object, variables, functions, ..Default::default() };

        let function_names = outside.functions.iter().map(|function| name_of(function));
        for name in outside.variables.iter().copied().chain(function_names) {
            if self.blocks_var(name.name, object) {
                let text = self.atoms.get(name.name);
                self.fail(format!("'{text}' has already been declared"), name.span);
            }
        }
        for function in block_functions {
            if !self.blocks_var(name_of(function).name, object) {
                outside.block_functions.push(name_of(function));
                self.facts.copied_to_var.insert(function.id);
            }
        }

        if is_eval {
            self.declare_lexicals(body);
        } else {
            outside.lexicals = hoisting::lexicals(body);
        }
        for function in budget::paced(&outside.functions) {
            self.function(function, None);
        }
        self.facts.outside = outside;
    }

    /// Whether a `var` of `eval` would pass a lexical variable of its name on the way to `object`.
    fn blocks_var(&self, name: Atom, object: Option<BindingId>) -> bool {
        let plan = self.builder.plan();
        let last = object.map(|object| plan[object].scope);
        plan.chain(Some(self.builder.scope()))
            .take_while(|&scope| Some(scope) >= last)
            .filter_map(|scope| Some(plan[plan.declared_in(scope, name)?].kind))
            .any(|kind| kind.has_dead_zone() || kind == BindingKind::BlockFunction)
    }
}
