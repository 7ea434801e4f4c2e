//! Functions: their names, their closures, and what runs before their body.
//!
//! <https://tc39.es/ecma262/#sec-functiondeclarationinstantiation>

use super::patterns::Mode;
use super::references::Key;
use super::{Lowering, State};
use crate::bytecode::{FunctionKind, Instr, Member, Reg, Src};
use crate::compile::emitter::Signature;
use crate::compile::js::analysis::FunctionFacts;
use crate::compile::js::hidden::prefixed;
use crate::scope::{BindingId, FunctionId, ScopeId};
use crate::syntax::Atom;
use crate::syntax::js::ast::{self, Function, Pattern, PropertyKey};

/// What to call a function or class that has no name of its own.
#[derive(Clone, Copy)]
pub enum Naming {
    Static(Atom),
    /// The property key in this register.
    Computed(Reg),
}

impl Naming {
    pub const NONE: Naming = Naming::Static(Atom::EMPTY);

    pub fn after(target: Pattern<'_>) -> Self {
        if let Pattern::Identifier(it) = target { Naming::Static(it.name) } else { Naming::NONE }
    }

    pub fn of_key(written: PropertyKey<'_>, evaluated: Key) -> Self {
        match (written, evaluated) {
            (PropertyKey::Name(name), _) => Naming::Static(name),
            (PropertyKey::Private(name), _) => Naming::Static(name.name),
            (_, Key::Value(Src::Reg(key))) => Naming::Computed(key),
            _ => unreachable!("a computed key is in a register"),
        }
    }

    /// The name that the bytecode can carry.
    pub fn fixed(self) -> Atom {
        if let Naming::Static(name) = self { name } else { Atom::EMPTY }
    }
}

pub fn member_of(function: &Function<'_>) -> Member {
    match function.kind {
        ast::FunctionKind::Getter => Member::Getter,
        ast::FunctionKind::Setter => Member::Setter,
        _ => Member::Value,
    }
}

fn kind_of(function: &Function<'_>) -> FunctionKind {
    match (function.kind, function.is_async, function.is_generator) {
        (_, true, true) => FunctionKind::AsyncGenerator,
        (_, true, false) => FunctionKind::Async,
        (_, false, true) => FunctionKind::Generator,
        (ast::FunctionKind::Normal, ..) => FunctionKind::Plain,
        (ast::FunctionKind::BaseConstructor, ..) => FunctionKind::BaseClass,
        (ast::FunctionKind::DerivedConstructor, ..) => FunctionKind::DerivedClass,
        _ => FunctionKind::Method,
    }
}

/// The registers that a call fills.
pub struct Incoming {
    parameters: Vec<Reg>,
    arguments: Option<Reg>,
    pub rest: Option<Reg>,
}

impl<'a> Lowering<'a, '_, '_> {
    /// Emits a function, and puts a closure of it in `dst`.
    pub(super) fn function(&mut self, function: &'a Function<'a>, naming: Naming, dst: Reg) {
        let id = self.emit_function(function, naming);
        match naming {
            Naming::Computed(key) if function.name.is_none() => {
                let (closure, member) = (self.out.scratch(dst), member_of(function));
                self.out.closure(id, closure);
                self.out.emit(Instr::NameFunction { member, function: closure, key });
                self.out.copy(dst, Src::Reg(closure));
            }
            _ => self.out.closure(id, dst),
        }
    }

    pub(super) fn emit_function(
        &mut self,
        function: &'a Function<'a>,
        naming: Naming,
    ) -> FunctionId {
        let signature = Signature {
            name: match member_of(function) {
                Member::Getter => prefixed(self.out.atoms, "get ", naming.fixed()),
                Member::Setter => prefixed(self.out.atoms, "set ", naming.fixed()),
                Member::Value => function.name.map_or(naming.fixed(), |name| name.name),
            },
            kind: kind_of(function),
            strict: function.is_strict,
            length: function.parameters.iter().take_while(|it| it.default.is_none()).count(),
            span: function.span,
        };
        let id = self.facts.function(function);
        if let Some(deferred) = function.deferred.filter(|it| it.outer_uses.is_some()) {
            self.out.defer_function(id, signature, deferred.bookmark);
            return id;
        }
        let in_field_initializer =
            self.state.in_field_initializer && function.kind == ast::FunctionKind::Arrow;
        self.emit_body(id, signature, function.rest.is_some(), |this, incoming| {
            this.state.in_field_initializer = in_field_initializer;
            let facts = &this.facts.functions[&id];
            this.parameters(function, facts, incoming);
            this.enter_body_scope(facts);
            if function.is_generator {
                this.out.emit(Instr::Start {});
            }
            this.statements(function.body);
            this.out.step_at_end(function.span);
        });
        id
    }

    /// Emits a function: the start that all have in common, then `body`, then a return.
    pub(super) fn emit_body(
        &mut self,
        id: FunctionId,
        signature: Signature,
        has_rest: bool,
        body: impl FnOnce(&mut Self, &Incoming),
    ) {
        let outer =
            std::mem::replace(&mut self.state, State::new(signature.kind, signature.strict));
        let facts = &self.facts.functions[&id];
        let incoming = self.begin_function(id, facts, has_rest);
        self.enter_function_scope(facts, &incoming);
        crate::native_stack::ensure(|| body(self, &incoming));
        self.return_value(Src::Undefined);
        self.out.end_function(signature);
        self.state = outer;
    }

    fn begin_function(
        &mut self,
        id: FunctionId,
        facts: &FunctionFacts<'a>,
        has_rest: bool,
    ) -> Incoming {
        let count = facts.source.map_or(0, |function| function.parameters.len());
        let parameters = self.out.begin_function(id, count);
        let arguments = facts.arguments.map(|_| self.out.reserve());
        let rest = has_rest.then(|| self.out.reserve());
        if let Some(dst) = arguments {
            let is_simple = facts.source.is_some_and(|function| function.has_simple_parameters);
            self.out.emit(Instr::Arguments { dst, sloppy: is_simple && !self.state.is_strict });
        }
        if let Some(dst) = rest {
            self.out.emit(match arguments {
                Some(arguments) => Instr::RestOfArguments { dst, arguments, from: count as u16 },
                None => Instr::Rest { dst },
            });
        }
        Incoming { parameters, arguments, rest }
    }

    fn used_in(&self, scope: ScopeId, name: Atom) -> Option<BindingId> {
        self.plan.declared_in(scope, name).filter(|&binding| self.plan[binding].is_used)
    }

    /// Initialises `binding` with what `fetch` puts in a register.
    pub(super) fn initialise_with(
        &mut self,
        binding: BindingId,
        fetch: impl FnOnce(&mut Self, Reg),
    ) {
        self.with_temps(|this| {
            let dst = this.out.spare_or_temp(this.out.destination(binding));
            fetch(this, dst);
            this.out.initialise(binding, Src::Reg(dst));
        });
    }

    fn enter_function_scope(&mut self, facts: &FunctionFacts<'a>, incoming: &Incoming) {
        let (hidden, kind) = (self.facts.hidden, self.state.kind);
        let this = self.used_in(facts.scope, Atom::THIS);
        if this.is_some() && !self.state.is_strict {
            self.out.emit(Instr::CoerceThis { this: 0 });
        }
        if kind == FunctionKind::Async {
            self.out.emit(Instr::Start {});
        }
        let get_callee = |this: &mut Self, dst| this.out.emit(Instr::GetCallee { dst });
        if let Some(own_name) = facts.own_name.filter(|&name| self.plan[name].is_used) {
            self.out.enter_scope(self.plan[own_name].scope);
            self.initialise_with(own_name, get_callee);
        }

        let mut arrivals: Vec<_> = this.map(|this| (this, 0)).into_iter().collect();
        if let Some(function) = facts.source {
            let targets = function.parameters.iter().map(|it| it.target).chain(function.rest);
            let registers = incoming.parameters.iter().copied().chain(incoming.rest);
            arrivals.extend(targets.zip(registers).filter_map(|(it, from)| self.arrival(it, from)));
        }
        let arguments = facts.arguments.zip(incoming.arguments);
        arrivals.extend(arguments);
        self.out.enter_scope_with(facts.scope, &arrivals);
        self.make_eval_variables(facts.scope);

        let receiver =
            if kind == FunctionKind::DerivedClass { Src::Undefined } else { Src::Reg(0) };
        this.inspect(|&this| self.out.initialise(this, receiver));
        // Mapping still needs the object, which a cell would replace in its register.
        if let Some((arguments, register)) = arguments.filter(|_| !facts.maps_arguments) {
            self.out.initialise(arguments, Src::Reg(register));
        }
        if let Some(new_target) = self.used_in(facts.scope, hidden.new_target) {
            self.initialise_with(new_target, |this, dst| {
                this.out.emit(Instr::GetNewTarget { dst })
            });
        }
        if let Some(constructor) = self.used_in(facts.scope, hidden.constructor) {
            self.initialise_with(constructor, get_callee);
        }
        for &(local, source) in &facts.inherited {
            self.initialise_with(local, |this, dst| this.out.load_into(source, dst));
        }
        if let Some(this) = this.filter(|_| kind == FunctionKind::BaseClass) {
            self.with_temps(|lowering| {
                let instance = lowering.out.load(this, None);
                lowering.initialise_fields(instance);
            });
        }
    }

    /// Lets a target that is a plain name take over the register in which its value arrives.
    pub(super) fn arrival(&self, target: Pattern<'a>, register: Reg) -> Option<(BindingId, Reg)> {
        let Pattern::Identifier(name) = target else { return None };
        Some((self.facts.binding(name.id)?, register))
    }

    fn make_eval_variables(&mut self, scope: ScopeId) {
        if let Some(object) = self.plan[scope].object.filter(|&it| self.plan[it].scope == scope) {
            self.initialise_with(object, |this, object| {
                this.new_empty_object(object);
                this.out.emit(Instr::InitPrototype { object, prototype: Src::Null });
            });
        }
    }

    fn parameters(
        &mut self,
        function: &'a Function<'a>,
        facts: &FunctionFacts<'a>,
        incoming: &Incoming,
    ) {
        for (parameter, &register) in function.parameters.iter().zip(&incoming.parameters) {
            self.apply_default(*parameter, register);
            self.bind(parameter.target, Mode::LET, register);
        }
        if let Some((rest, register)) = function.rest.zip(incoming.rest) {
            self.bind(rest, Mode::LET, register);
        }
        let mapped = facts.arguments.zip(incoming.arguments).filter(|_| facts.maps_arguments);
        let Some((binding, arguments)) = mapped else { return };
        let mut seen = foldhash::HashSet::default();
        for (index, parameter) in function.parameters.iter().enumerate().rev() {
            if let Some((parameter, _)) = self.arrival(parameter.target, 0)
                && seen.insert(self.plan[parameter].name)
            {
                let (holder, slot) = self.out.shared_home(parameter);
                self.out.emit(Instr::MapArgument { arguments, index: index as u16, holder, slot });
            }
        }
        self.out.initialise(binding, Src::Reg(arguments));
    }

    fn enter_body_scope(&mut self, facts: &FunctionFacts<'a>) {
        let Some(body) = facts.body_scope else { return };
        self.out.enter_scope(body);
        self.make_eval_variables(body);
        for &(variable, parameter) in &facts.redeclared {
            self.initialise_with(variable, |this, dst| this.out.load_into(parameter, dst));
        }
    }

    /// Makes the function declarations that are due before this statement of the current scope.
    pub(super) fn hoist(&mut self, statement: usize) {
        for hoisted in crate::budget::paced(self.out.hoisted_before(statement)) {
            let function = self.facts.functions[&hoisted.function].source.expect("a declaration");
            let id = self.emit_function(function, Naming::NONE);
            if !self.plan[id].is_lifted {
                self.with_temps(|this| {
                    let dst = this.out.spare_or_temp(this.out.destination(hoisted.binding));
                    this.out.closure(id, dst);
                    this.out.store(hoisted.binding, Src::Reg(dst));
                });
            }
        }
    }
}
