//! The first walk: describes a program to the scope builder, and notes what each node means.

mod classes;
mod containers;
mod declarations;
mod deferred;
mod expressions;
mod functions;
mod hoisting;
mod modules;
mod statements;

pub use classes::{ClassFacts, has_computed_key};
pub use deferred::{Summaries, analyse_deferred};
pub use expressions::{is_direct_eval, is_short_list};
pub use functions::FunctionFacts;
pub use hoisting::disposal_of;

use super::commonjs::FreeUses;
use super::hidden::Hidden;
use super::module::Declarations;
use crate::scope::{BindingId, BindingKind, Builder, FunctionId, ScopeId, ScopeKind, Use};
use crate::syntax::js::ast::{Function, Identifier, NodeId, Program};
use crate::syntax::js::{Goal, OuterUse};
use crate::syntax::{Atom, Atoms, Span, SyntaxError};
use foldhash::{HashMap, HashSet};

/// What lowering needs to know beside the plan.
pub struct Facts<'a> {
    pub hidden: Hidden,
    nodes: NodeTables,
    pub functions: HashMap<FunctionId, FunctionFacts<'a>>,
    pub classes: HashMap<NodeId, ClassFacts>,
    /// The functions in blocks that sloppy code also assigns to a `var`.
    pub copied_to_var: HashSet<NodeId>,
    pub outside: OutsideDeclarations<'a>,
    /// The identifiers that mean a member of an enum or a namespace, with the variable of that.
    pub members: HashMap<NodeId, BindingId>,
    pub commonjs: FreeUses,
}

/// Each is indexed by node.
#[derive(Default)]
struct NodeTables {
    /// What an identifier or `this` means; the object of a `with`; the key or private function of a
    /// class member; the `var` that a block's function is copied to.
    bindings: Vec<Option<BindingId>>,
    scopes: Vec<Option<ScopeId>>,
    function_ids: Vec<Option<FunctionId>>,
}

impl NodeTables {
    /// Scopes and functions need no forgetting, as they are always set before they are read.
    fn forget(&mut self, nodes: std::ops::Range<u32>) {
        self.bindings[nodes.start as usize..nodes.end as usize].fill(None);
    }
}

/// What a script or a sloppy `eval` declares outside its own scopes; a module's exported functions.
#[derive(Default)]
pub struct OutsideDeclarations<'a> {
    /// The `EvalVariables` that they go to, unless its scope has the name. `None` means globals.
    pub object: Option<BindingId>,
    pub variables: Vec<Identifier>,
    pub functions: Vec<&'a Function<'a>>,
    pub block_functions: Vec<Identifier>,
    pub lexicals: Vec<(Identifier, BindingKind)>,
}

impl Facts<'_> {
    fn new(hidden: Hidden, mut nodes: NodeTables, node_count: u32) -> Self {
        let count = nodes.bindings.len().max(node_count as usize);
        nodes.bindings.resize(count, None);
        nodes.scopes.resize(count, None);
        nodes.function_ids.resize(count, None);
        let (functions, classes, copied_to_var, outside, members, commonjs) = Default::default();
        Facts { hidden, nodes, functions, classes, copied_to_var, outside, members, commonjs }
    }

    /// `None` for a global.
    pub fn binding(&self, node: NodeId) -> Option<BindingId> {
        self.nodes.bindings[node.index()]
    }

    pub fn scope(&self, node: NodeId) -> ScopeId {
        self.nodes.scopes[node.index()].expect("the node has a scope")
    }

    pub fn function(&self, function: &Function<'_>) -> FunctionId {
        self.nodes.function_ids[function.id.index()].expect("the function was analysed")
    }
}

struct Analysis<'a, 'b> {
    builder: &'b mut Builder,
    atoms: &'b mut Atoms,
    facts: Facts<'a>,
    is_strict: bool,
    /// Where a sloppy direct `eval` would add variables, if that is in this program.
    var_scope: Option<ScopeId>,
    /// The `arguments` objects that are used for more than reading a property.
    leaked_arguments: HashSet<BindingId>,
    /// Collects the names that have no binding, for a summary.
    unresolved: Option<&'b mut Vec<OuterUse>>,
    containers: containers::Containers,
    error: Option<SyntaxError>,
}

pub fn analyse<'a>(
    program: &Program<'a>,
    goal: Goal,
    module: Option<&Declarations>,
    builder: &mut Builder,
    atoms: &mut Atoms,
    hidden: Hidden,
) -> Result<Facts<'a>, SyntaxError> {
    let facts = Facts::new(hidden, NodeTables::default(), program.node_count);
    let mut analysis =
        Analysis { is_strict: program.is_strict, ..Analysis::new(builder, atoms, facts) };
    analysis.containers.members.extend(program.namespace_members);
    match module {
        Some(declarations) => analysis.module(program, declarations),
        None => analysis.program(program, goal),
    }
    analysis.error.map_or(Ok(analysis.facts), Err)
}

impl<'a, 'b> Analysis<'a, 'b> {
    fn new(builder: &'b mut Builder, atoms: &'b mut Atoms, facts: Facts<'a>) -> Self {
        let (is_strict, var_scope, leaked_arguments, unresolved, error) = Default::default();
        Analysis {
            builder,
            atoms,
            facts,
            is_strict,
            var_scope,
            leaked_arguments,
            unresolved,
            containers: Default::default(),
            error,
        }
    }

    fn program(&mut self, program: &Program<'a>, goal: Goal) {
        self.builder.enter_function(program.span, false);
        self.enter_scope(program.id, ScopeKind::Block);
        if self.builder.lookup(Atom::THIS).is_none() {
            self.declare_initialised(Atom::THIS, BindingKind::Parameter, program.span);
        }
        match goal {
            Goal::Eval if program.is_strict => _ = self.declare_body(program.body, &[]),
            _ => self.declare_outside(program.body, goal == Goal::Eval),
        }
        let outside = &self.facts.outside;
        let globals =
            outside.variables.iter().copied().chain(outside.lexicals.iter().map(|it| it.0));
        let globals = globals.chain(outside.functions.iter().filter_map(|it| it.name));
        globals.for_each(|global| self.facts.commonjs.note_own(global.name));
        self.statements(program.body);
        self.builder.leave_scope();
        self.builder.leave_function();
    }

    fn fail(&mut self, message: String, span: Span) {
        self.error.get_or_insert(SyntaxError { message, span });
    }

    fn enter_scope(&mut self, node: NodeId, kind: ScopeKind) {
        self.facts.nodes.scopes[node.index()] = Some(self.builder.enter_scope(kind));
    }

    fn declare_initialised(&mut self, name: Atom, kind: BindingKind, span: Span) -> BindingId {
        let binding = self.builder.declare(name, kind, span);
        self.builder.note(binding, Use::Initialise, span);
        binding
    }

    /// The variable with this name in the current scope itself.
    fn declared_here(&self, name: Atom) -> Option<BindingId> {
        self.builder.plan().declared_in(self.builder.scope(), name)
    }

    fn reference(&mut self, identifier: Identifier, usage: Use) -> Option<BindingId> {
        if self.refer_to_member(identifier) {
            return None;
        }
        let binding = self.resolve(identifier.name, usage, identifier.span);
        self.facts.nodes.bindings[identifier.id.index()] = binding;
        binding
    }

    fn resolve(&mut self, name: Atom, usage: Use, span: Span) -> Option<BindingId> {
        let binding = self.builder.reference(name, usage, span);
        let is_written = matches!(usage, Use::Write | Use::Initialise);
        match (binding, &mut self.unresolved) {
            (Some(_), _) => {}
            (None, Some(unresolved)) => unresolved.push(OuterUse { name, span, is_written }),
            (None, None) if is_written => self.facts.commonjs.note_own(name),
            (None, None) => self.facts.commonjs.note_read(name, || {
                let function = self.builder.plan()[self.builder.scope()].function;
                (function == Some(FunctionId(0))).then_some(span.start)
            }),
        }
        binding
    }

    /// Uses a variable that no `with` can hide, and that the parser knows to exist.
    fn use_hidden(&mut self, name: Atom, usage: Use, span: Span) -> BindingId {
        let binding = self.builder.lookup(name).expect("the parser allows it only in scope");
        self.builder.note(binding, usage, span);
        binding
    }

    fn in_branch(&mut self, visit: impl FnOnce(&mut Self)) {
        self.builder.begin_branch();
        visit(self);
        self.builder.end_branch();
    }
}
