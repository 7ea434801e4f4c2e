//! How a front end describes its program.
//!
//! Report everything in the order in which it runs: the value of an assignment before its target.
//! Put what may be skipped or left early between [`Builder::begin_branch`] and its end, and what
//! may repeat between [`Builder::begin_loop`] and its end.

use super::timeline::{FunctionTimes, History, NEVER, Region, ScopeTimes, TICK, Time, Timeline};
use super::{
    Binding, BindingId, BindingKind, Function, FunctionId, Hoisted, Plan, Policy, Reason, Scope,
    ScopeId, ScopeKind, Storage, placement,
};
use crate::budget;
use crate::syntax::{Atom, Span, SyntaxError};

// What each is taken to cost until the unit is made, in the plan and beside it.
const FUNCTION_BYTES: usize = 800;
const SCOPE_BYTES: usize = 200;
const BINDING_BYTES: usize = 240;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    /// A read as the callee of a plain call, which the front end can emit for a lifted function.
    Call,
    Write,
    /// A write that is sure to have run for the rest of the innermost branch. For any kind but
    /// `Var`, it is the declaration.
    Initialise,
}

#[derive(Default)]
pub struct Builder {
    pub(super) plan: Plan,
    timeline: Timeline,
    now: Time,
    scope: Option<ScopeId>,
    function: Option<FunctionId>,
    branches: Vec<Region>,
    loops: Vec<Region>,
    /// The `With` bindings in scope, outermost first.
    withs: Vec<BindingId>,
    /// The function whose outermost scope is to be an environment, until that is entered.
    exposed: Option<FunctionId>,
}

impl Builder {
    pub fn new(mimics_v8: bool) -> Self {
        Builder { plan: Plan { mimics_v8, ..Plan::default() }, ..Builder::default() }
    }

    /// The plan so far. It has names and scopes, but no decisions.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn scope(&self) -> ScopeId {
        self.scope.expect("a scope is open")
    }

    /// Starts again, with the same buffers. Nothing may be open.
    pub fn clear(&mut self) {
        let (Plan { bindings, scopes, functions, names, .. }, times) =
            (&mut self.plan, &mut self.timeline);
        bindings.clear();
        scopes.clear();
        functions.clear();
        names.clear();
        times.ends.clear();
        times.bindings.clear();
        times.scopes.clear();
        times.functions.clear();
    }

    pub fn finish(mut self, policy: Policy) -> Result<Plan, SyntaxError> {
        budget::proceed()?;
        if self.plan.mimics_v8 {
            // V8 stores a coroutine's variables even if nothing reads them.
            for id in self.plan.binding_ids() {
                let is_declared =
                    self.plan[id].kind.has_dead_zone() || self.plan[id].kind == BindingKind::Var;
                let can_suspend = self.plan.owner(id).is_some_and(|it| self.plan[it].is_coroutine);
                self.plan[id].is_used |= is_declared && can_suspend && !self.plan.is_shared(id);
            }
        }
        placement::decide(&mut self.plan, &mut self.timeline, policy)?;
        Ok(self.plan)
    }

    /// Starts a function, whose closure is made now unless it is later given to [`Self::hoist`].
    pub fn enter_function(&mut self, span: Span, is_coroutine: bool) -> FunctionId {
        budget::count_bytes(FUNCTION_BYTES);
        let id = FunctionId(self.plan.functions.len() as u32);
        self.plan.functions.push(Function {
            span,
            parent: self.function.replace(id),
            outer: self.scope,
            is_coroutine,
            binding: None,
            knows_itself: false,
            is_lifted: false,
            free: Vec::new(),
            captures_environment: false,
            captures: Vec::new(),
        });
        let birth = self.tick();
        let parent = self.plan[id].parent.map(|parent| &self.timeline.functions[parent.index()]);
        let deferred = parent.and_then(|parent| parent.deferred);
        self.timeline.functions.push(FunctionTimes {
            birth,
            is_hoisted: false,
            is_called_at_once: false,
            needs_closure: is_coroutine,
            contains_eval: false,
            deferred,
        });
        self.begin_branch();
        id
    }

    pub fn leave_function(&mut self) {
        self.end_branch();
        self.function = self.function.and_then(|function| self.plan[function].parent);
    }

    pub fn enter_scope(&mut self, kind: ScopeKind) -> ScopeId {
        budget::count_bytes(SCOPE_BYTES);
        let id = ScopeId(self.plan.scopes.len() as u32);
        self.plan.scopes.push(Scope {
            kind,
            parent: self.scope.replace(id),
            function: self.function,
            bindings: Vec::new(),
            name_bits: 0,
            slots: Vec::new(),
            environment_depth: 0,
            object: None,
            is_exposed: self.function.is_none(),
            is_settled: false,
            hoisted: Vec::new(),
        });
        let loop_depth = self.loops.len();
        self.timeline.scopes.push(ScopeTimes { loop_depth, statements: Vec::new() });
        if self.exposed.take_if(|function| Some(*function) == self.function).is_some() {
            self.expose();
        }
        id
    }

    /// Enters the scope of a module's imports and exports. Call it before the first function.
    pub fn enter_shared_scope(&mut self) {
        let scope = self.enter_scope(ScopeKind::Shared);
        self.plan[scope].is_exposed = false;
    }

    pub fn leave_scope(&mut self) {
        let scope = self.scope();
        self.withs.pop_if(|with| self.plan[*with].scope == scope);
        self.scope = self.plan[scope].parent;
    }

    pub fn begin_branch(&mut self) {
        self.branches.push(self.timeline.ends.len());
        self.timeline.ends.push(NEVER);
    }

    pub fn end_branch(&mut self) {
        let region = self.branches.pop().expect("a branch is open");
        self.timeline.ends[region] = self.tick();
    }

    /// Starts a loop. Enter a [`ScopeKind::Turn`] inside it, and report the update before the
    /// test and the body, since that is the order in which one turn's variables see them.
    pub fn begin_loop(&mut self) {
        self.loops.push(self.timeline.ends.len());
        self.timeline.ends.push(NEVER);
    }

    pub fn end_loop(&mut self) {
        let region = self.loops.pop().expect("a loop is open");
        self.timeline.ends[region] = self.tick();
    }

    /// Declares a new variable, which hides any other of that name from now on.
    pub fn declare(&mut self, name: Atom, kind: BindingKind, span: Span) -> BindingId {
        self.declare_in(self.scope(), name, kind, span)
    }

    pub fn declare_in(
        &mut self,
        scope: ScopeId,
        name: Atom,
        kind: BindingKind,
        span: Span,
    ) -> BindingId {
        budget::count_bytes(BINDING_BYTES);
        let id = BindingId(self.plan.bindings.len() as u32);
        self.plan.bindings.push(Binding {
            name,
            kind,
            span,
            scope,
            storage: Storage::Register,
            reason: Reason::NotCaptured,
            is_used: false,
            is_used_early: false,
            writes: Vec::new(),
            foreign_write: None,
            captured_by: Vec::new(),
            escape: None,
        });
        self.timeline.bindings.push(History::EMPTY);
        self.plan.names.insert((scope, name), id);
        self.plan[scope].bindings.push(id);
        self.plan[scope].name_bits |= super::plan::name_bit(name);
        if matches!(kind, BindingKind::With | BindingKind::EvalVariables) {
            self.plan[scope].object = Some(id);
        }
        if kind == BindingKind::With {
            self.withs.push(id);
        }
        id
    }

    pub fn lookup(&self, name: Atom) -> Option<BindingId> {
        self.plan.lookup(self.scope, name)
    }

    /// Resolves a name that the program spells, and notes its use. `None` means a global.
    pub fn reference(&mut self, name: Atom, mut usage: Use, span: Span) -> Option<BindingId> {
        let binding = self.lookup(name);
        let home = binding.map(|binding| self.plan[binding].scope);
        let hiding = self.withs.partition_point(|&with| Some(self.plan[with].scope) <= home);
        for index in hiding..self.withs.len() {
            self.note(self.withs[index], Use::Read, span);
            usage = match usage {
                Use::Read | Use::Call => Use::Read,
                Use::Write | Use::Initialise => Use::Write,
            };
        }
        self.note(binding?, usage, span);
        binding
    }

    /// Notes a use of a variable that is already resolved.
    pub fn note(&mut self, id: BindingId, usage: Use, span: Span) {
        let now = self.tick();
        let owner = self.plan.owner(id);
        let is_local = owner == self.function;
        let deferred = self.function.and_then(|it| self.timeline.functions[it.index()].deferred);
        let binding = &mut self.plan[id];
        let history = &mut self.timeline.bindings[id.index()];
        let usage = match usage {
            Use::Write if binding.kind.is_constant() => Use::Read,
            Use::Initialise if !is_local => Use::Write,
            Use::Call if owner < deferred => Use::Read,
            usage => usage,
        };
        let is_write = matches!(usage, Use::Write | Use::Initialise);
        binding.is_used |= usage != Use::Initialise;
        if is_write {
            binding.writes.push(span);
        } else if usage == Use::Read {
            binding.escape.get_or_insert(span);
        }
        if !is_local {
            if binding.captured_by.last() != self.function.as_ref() {
                budget::count_bytes(2 * size_of::<FunctionId>());
                binding.captured_by.extend(self.function);
            }
            if is_write {
                binding.foreign_write.get_or_insert(span);
            }
            return;
        }

        history.first_use = history.first_use.min(now);
        if is_write {
            let depth = self.timeline.scopes[binding.scope.index()].loop_depth;
            history.last_write = now;
            history.rewritten_in = self.loops.get(depth).copied().or(history.rewritten_in);
        }
        let is_assigned = history.assigned_in.is_some_and(|at| self.timeline.ends[at] == NEVER);
        if is_assigned || history.is_hoisted {
            return;
        }
        if usage == Use::Initialise {
            history.assigned_in = self.branches.last().copied();
            history.initialised = history.initialised.or(history.assigned_in.map(|at| (now, at)));
        } else if !is_write || binding.kind.has_dead_zone() {
            binding.is_used_early = true;
        }
    }

    /// Says that the initialisation just noted gives `binding` the closure of `function`.
    pub fn define(&mut self, binding: BindingId, function: FunctionId) {
        self.timeline.bindings[binding.index()].definition.get_or_insert(function);
    }

    /// Says that `binding` holds `function` from the first statement of the current scope. Its
    /// closure may be made later, if nothing can tell.
    pub fn hoist(&mut self, binding: BindingId, function: FunctionId, span: Span) {
        let scope = self.scope();
        self.plan[scope].hoisted.push(Hoisted { statement: 0, binding, function });
        self.plan[binding].writes.push(span);
        self.timeline.bindings[binding.index()].is_hoisted = true;
        self.timeline.functions[function.index()].is_hoisted = true;
        self.define(binding, function);
    }

    /// Marks a place in the current scope where hoisted functions can be made.
    pub fn statement(&mut self) {
        let scope = self.scope();
        if !self.plan[scope].hoisted.is_empty() {
            let now = self.tick();
            self.timeline.scopes[scope.index()].statements.push(now);
        }
    }

    /// Says that `function` is the callee of a plain call, where it is written.
    pub fn call_at_once(&mut self, function: FunctionId) {
        self.timeline.functions[function.index()].is_called_at_once = true;
    }

    /// Forbids lifting `function`, because it can see its own closure or count its arguments.
    pub fn require_closure(&mut self, function: FunctionId) {
        self.timeline.functions[function.index()].needs_closure = true;
    }

    /// Says that `function` is compiled apart. It then has a closure, which it does not know
    /// itself by, and calls no lifted function outside.
    pub fn defer(&mut self, function: FunctionId) {
        self.require_closure(function);
        self.timeline.functions[function.index()].deferred = Some(function);
    }

    /// Gives `binding` storage even if no use is noted.
    pub fn keep(&mut self, binding: BindingId) {
        self.plan[binding].is_used = true;
    }

    /// Gives storage to each variable that is `wanted`.
    pub fn keep_all(&mut self, wanted: impl Fn(&Binding) -> bool) {
        self.plan.bindings.iter_mut().for_each(|binding| binding.is_used |= wanted(binding));
    }

    /// Puts `binding` on the heap, where something other than a closure can read and write it.
    pub fn alias(&mut self, binding: BindingId) {
        self.keep(binding);
        self.timeline.bindings[binding.index()].is_aliased = true;
    }

    /// Says that sloppy `arguments` can name a parameter. V8 then stores it as it does a captured one.
    pub fn name_by_arguments(&mut self, parameter: BindingId) {
        if self.plan.mimics_v8 && self.plan[parameter].captured_by.is_empty() {
            self.plan[parameter].captured_by.extend(self.function);
        }
    }

    /// Puts all the variables of a function that is yet to be entered in one environment.
    pub fn expose_function(&mut self, function: FunctionId) {
        self.exposed = Some(function);
    }

    /// Says that code compiled later can use any variable now in scope.
    pub fn expose(&mut self) {
        let mut next = self.scope;
        while let Some(scope) = next.filter(|&scope| !self.plan[scope].is_exposed) {
            self.plan[scope].is_exposed = true;
            if let Some(function) = self.plan[scope].function {
                self.timeline.functions[function.index()].contains_eval = true;
            }
            next = self.plan[scope].parent;
        }
    }

    /// Whether a use of `binding` has been noted, or could be made by code compiled later.
    pub fn is_needed(&self, binding: BindingId) -> bool {
        self.plan[binding].is_used || self.plan[self.plan[binding].scope].is_exposed
    }

    fn tick(&mut self) -> Time {
        budget::count_steps(1);
        self.now += TICK;
        self.now
    }
}
