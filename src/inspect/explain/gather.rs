//! Turns a plan into an [`Explanation`].

use super::{Explanation, Function, Mention, Place, Reason, Storage, Variable};
use crate::bytecode::{Constant, Unit};
use crate::scope::{self, BindingId, FunctionId, Plan, Policy};
use crate::syntax::{Atoms, Span};
use std::sync::Arc;

pub fn explain(unit: Arc<Unit>, plan: &Plan, atoms: &Atoms, policy: Policy) -> Explanation {
    let bytes = (0..).zip(unit.source.bytes());
    let continuations = bytes.filter(|(_, byte)| *byte & 0xC0 == 0x80).map(|(at, _)| at).collect();
    let facts = Facts { unit: &unit, plan, atoms, continuations };
    let ids = (0..plan.functions.len() as u32).map(FunctionId);
    let mut functions: Vec<_> = ids.map(|id| facts.function(id)).collect();
    for id in (0..plan.bindings.len() as u32).map(BindingId).filter(|&id| facts.is_shown(id)) {
        // The imports and exports of a module are shown with its top level.
        functions[plan.owner(id).map_or(0, FunctionId::index)].variables.push(facts.variable(id));
    }
    for function in &mut functions {
        function.variables.sort_by_key(|variable| variable.declared.place.start);
    }
    Explanation { file: unit.source.name.clone(), policy: policy.name(), functions, unit }
}

struct Facts<'a> {
    unit: &'a Unit,
    plan: &'a Plan,
    atoms: &'a Atoms,
    /// The bytes that start no character, so that a column costs no scan of a long line.
    continuations: Vec<u32>,
}

impl Facts<'_> {
    fn place(&self, Span { start, end }: Span) -> Place {
        let (line, line_start) = self.unit.source.line_at(start);
        let characters =
            |bytes| bytes - self.continuations.partition_point(|&at| at < bytes) as u32;
        Place { line, column: characters(start) - characters(line_start) + 1, start, end }
    }

    fn origin(&self, span: Span) -> Option<String> {
        self.unit.source.mapped_location(span.start).map(|location| location.to_string())
    }

    /// The compiler declares variables of its own, such as `this`, which matter only once used.
    fn is_shown(&self, id: BindingId) -> bool {
        let binding = &self.plan[id];
        let name = self.atoms.get(binding.name);
        let length = (binding.span.end - binding.span.start) as usize;
        binding.is_used
            || (length <= 4 * name.len() && self.unit.source.text(binding.span).units() == name)
    }

    fn mention_variables(&self, ids: &[BindingId]) -> Vec<Mention> {
        ids.iter().map(|&id| self.mention_variable(id)).collect()
    }

    fn mention_variable(&self, id: BindingId) -> Mention {
        let binding = &self.plan[id];
        Mention { name: self.atoms.get(binding.name).to_string(), place: self.place(binding.span) }
    }

    fn mention_function(&self, id: FunctionId) -> Mention {
        let name = match &self.unit.constants[self.unit.functions[id.index()].name as usize] {
            _ if self.plan[id].parent.is_none() => "<top level>".to_owned(),
            Constant::String(name) if !name.is_empty() => name.to_string(),
            _ => "<anonymous>".to_owned(),
        };
        Mention { name, place: self.place(self.plan[id].span) }
    }

    fn function(&self, id: FunctionId) -> Function {
        let function = &self.plan[id];
        let escape = function.binding.map_or(Some(function.span), |it| self.plan[it].escape);
        let has_closure = function.parent.is_some() && !function.is_lifted;
        Function {
            declared: self.mention_function(id),
            origin: self.origin(function.span),
            parent: function.parent.map(FunctionId::index),
            is_lifted: function.is_lifted,
            escapes: escape.filter(|_| has_closure).map(|span| self.place(span)),
            free: self.mention_variables(&function.free),
            captures_environment: function.captures_environment,
            captures: self.mention_variables(&function.captures),
            variables: Vec::new(),
            bytecode: None,
        }
    }

    fn variable(&self, id: BindingId) -> Variable {
        let binding = &self.plan[id];
        let storage = match binding.storage {
            _ if !binding.is_used => Storage::Nowhere,
            scope::Storage::Lifted(_) => Storage::Nowhere,
            scope::Storage::Register => Storage::Register,
            scope::Storage::Cell => Storage::Cell,
            scope::Storage::Upvalue => Storage::Upvalue,
            scope::Storage::Environment(_) => Storage::Environment,
        };
        let reason = match binding.reason {
            _ if !binding.is_used => Reason::Unused,
            scope::Reason::NotCaptured => Reason::NotCaptured,
            scope::Reason::Copied => Reason::Copied,
            scope::Reason::Passed => Reason::Passed,
            scope::Reason::OnlyCalled => Reason::OnlyCalled,
            scope::Reason::WrittenByClosure(at) => {
                Reason::WrittenByClosure { place: self.place(at) }
            }
            scope::Reason::WrittenAfterCapture(closure) => {
                Reason::WrittenAfterCapture { closure: self.mention_function(closure) }
            }
            scope::Reason::Aliased => Reason::Aliased,
            scope::Reason::Shared => Reason::Shared,
            scope::Reason::Exposed => Reason::Exposed,
            scope::Reason::Policy => Reason::Policy,
        };
        let is_declaration =
            |at: &Span| at.start <= binding.span.start && binding.span.end <= at.end;
        let writes = binding.writes.iter().filter(|write| !is_declaration(write));
        Variable {
            declared: self.mention_variable(id),
            origin: self.origin(binding.span),
            storage,
            reason,
            captured_by: binding.captured_by.iter().map(|&it| self.mention_function(it)).collect(),
            reassigned: writes.map(|&write| self.place(write)).collect(),
        }
    }
}
