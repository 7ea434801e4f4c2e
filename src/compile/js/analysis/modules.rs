//! The two scopes of a module: the shared variables, and inside them the ordinary ones.

use super::Analysis;
use super::hoisting::{self, Risen, name_of};
use crate::compile::js::module::Declarations;
use crate::scope::{BindingKind, ScopeKind, Use};
use crate::syntax::Atom;
use crate::syntax::js::ast::Program;
use foldhash::HashSet;

impl<'a> Analysis<'a, '_> {
    pub(super) fn module(&mut self, program: &Program<'a>, declarations: &Declarations) {
        let exported: HashSet<_> = declarations.exports.iter().map(|&(local, _)| local).collect();
        let is_shared = |name| declarations.shares_all || exported.contains(&name);
        let functions = hoisting::functions(program.body);
        let variables = Risen::find(program.body, true).variables.into_iter();
        let variables = variables.chain(functions.iter().map(|function| name_of(function)));
        let (shared, private): (Vec<_>, Vec<_>) = (variables.map(|name| (name, BindingKind::Var)))
            .chain(hoisting::lexicals(program.body))
            .partition(|(name, _)| is_shared(name.name));
        let (shared_functions, private_functions): (Vec<_>, Vec<_>) =
            functions.into_iter().partition(|function| is_shared(name_of(function).name));

        self.builder.enter_shared_scope();
        let imports = declarations.imports.iter().map(|&(name, _)| (name, BindingKind::Import));
        imports.chain(shared).for_each(|(name, kind)| _ = self.declare_once(name, kind));
        self.builder.enter_function(program.span, true);
        self.enter_scope(program.id, ScopeKind::Block);
        self.declare_initialised(Atom::THIS, BindingKind::Parameter, program.span);
        private.into_iter().for_each(|(name, kind)| _ = self.declare_once(name, kind));
        self.hoist(&private_functions, BindingKind::Var);

        // Making the exported functions counts as a statement before the first.
        self.builder.statement();
        for function in crate::budget::paced(&shared_functions) {
            self.function(function, None);
            self.reference(name_of(function), Use::Write);
        }
        self.facts.outside.functions = shared_functions;
        self.statements(program.body);
        self.builder.leave_scope();
        self.builder.leave_function();
        self.builder.leave_scope();
    }
}
