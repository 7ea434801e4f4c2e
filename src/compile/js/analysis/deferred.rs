//! Deferred functions: finding their outer names, standing in for their bodies, and their own turn.

use super::functions::FunctionFacts;
use super::{Analysis, Facts, NodeTables};
use crate::compile::js::hidden::Hidden;
use crate::scope::{BindingKind, Builder, FunctionId, ScopeKind, Use};
use crate::syntax::js::ast::Function;
use crate::syntax::js::{OuterUse, Summariser};
use crate::syntax::{Atom, Atoms};
use std::ops::Range;

/// Analyses a function by itself, where whatever it does not declare is unresolved.
pub struct Summaries {
    hidden: Hidden,
    // Kept from one function to the next, for their buffers.
    builder: Builder,
    nodes: NodeTables,
    uses: Vec<OuterUse>,
}

impl Summaries {
    pub fn new(hidden: Hidden) -> Self {
        let (builder, nodes, uses) = Default::default();
        Summaries { hidden, builder, nodes, uses }
    }
}

impl Summariser for Summaries {
    fn restart(&mut self) {
        self.nodes = NodeTables::default();
    }

    fn outer_uses<'a>(
        &mut self,
        function: &'a Function<'a>,
        has_own_name: bool,
        nodes: Range<u32>,
        atoms: &mut Atoms,
    ) -> &[OuterUse] {
        let span = function.span;
        self.uses.clear();
        self.builder.clear();
        self.builder.enter_function(span, false);
        self.builder.enter_scope(ScopeKind::Block);
        let this = self.builder.declare(Atom::THIS, BindingKind::Parameter, span);

        let facts = Facts::new(self.hidden, std::mem::take(&mut self.nodes), nodes.end);
        let mut analysis = Analysis::new(&mut self.builder, atoms, facts);
        analysis.unresolved = Some(&mut self.uses);
        analysis.source_function(function, None, has_own_name);
        self.nodes = analysis.facts.nodes;
        self.builder.leave_scope();
        self.builder.leave_function();
        self.nodes.forget(nodes);

        if self.builder.is_needed(this) {
            self.uses.push(OuterUse { name: Atom::THIS, span, is_written: false });
        }
        self.uses.sort_unstable_by_key(|it| (it.name, !it.is_written));
        self.uses.dedup_by_key(|it| it.name);
        &self.uses
    }
}

/// Makes `function` the first of the plan, whose surroundings have been entered.
pub fn analyse_deferred<'a>(
    (function, node_count): (&'a Function<'a>, u32),
    builder: &mut Builder,
    atoms: &mut Atoms,
    hidden: Hidden,
) -> Facts<'a> {
    let facts = Facts::new(hidden, NodeTables::default(), node_count);
    let mut analysis = Analysis::new(builder, atoms, facts);
    analysis.function_expression(function);
    analysis.facts
}

impl<'a> Analysis<'a, '_> {
    /// Reports what the body of the current function would have.
    pub(super) fn stand_in(
        &mut self,
        id: FunctionId,
        function: &'a Function<'a>,
        uses: &[OuterUse],
    ) {
        for &OuterUse { name, span, is_written } in uses {
            if name == Atom::THIS {
                self.use_hidden(name, Use::Read, span);
                continue;
            }
            let binding = self.resolve(name, Use::Read, span);
            self.leaked_arguments.extend(binding.filter(|_| name == Atom::ARGUMENTS));
            if is_written {
                self.resolve(name, Use::Write, span);
            }
        }
        let facts =
            FunctionFacts { source: Some(function), ..FunctionFacts::of(self.builder.scope()) };
        self.facts.functions.insert(id, facts);
    }
}
