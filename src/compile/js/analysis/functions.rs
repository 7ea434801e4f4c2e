//! The scopes of a function: its own name, its parameters and hidden variables, and its body.
//!
//! <https://tc39.es/ecma262/#sec-functiondeclarationinstantiation>

use super::Analysis;
use crate::native_stack;
use crate::scope::{BindingId, BindingKind, FunctionId, ScopeId, ScopeKind, Use};
use crate::syntax::js::ast::{Element, Function, FunctionKind, Pattern, PropertyKey};
use crate::syntax::{Atom, Span};

pub struct FunctionFacts<'a> {
    /// `None` for a default constructor, and for the initialisers of a class.
    pub source: Option<&'a Function<'a>>,
    /// The name of a function expression, which has a scope to itself.
    pub own_name: Option<BindingId>,
    /// Holds the hidden variables and the parameters.
    pub scope: ScopeId,
    /// Set where the parameters have expressions, which must not see the variables of the body.
    pub body_scope: Option<ScopeId>,
    /// The `var`s of that scope that start as the parameter of the same name.
    pub redeclared: Vec<(BindingId, BindingId)>,
    pub arguments: Option<BindingId>,
    pub maps_arguments: bool,
    /// Hidden variables that start as a copy of one in the class or literal around the function.
    pub inherited: Vec<(BindingId, BindingId)>,
}

impl FunctionFacts<'_> {
    pub(super) fn of(scope: ScopeId) -> Self {
        FunctionFacts {
            source: None,
            own_name: None,
            scope,
            body_scope: None,
            redeclared: Vec::new(),
            arguments: None,
            maps_arguments: false,
            inherited: Vec::new(),
        }
    }
}

/// What a method takes from its class or literal.
#[derive(Clone, Copy)]
pub struct Owner {
    pub home: BindingId,
    /// For a constructor.
    pub fields: Option<BindingId>,
}

impl<'a> Analysis<'a, '_> {
    /// A function declaration, or a method of `owner`.
    pub(super) fn function(
        &mut self,
        function: &'a Function<'a>,
        owner: Option<Owner>,
    ) -> FunctionId {
        self.source_function(function, owner, false)
    }

    pub(super) fn function_expression(&mut self, function: &'a Function<'a>) -> FunctionId {
        self.source_function(function, None, true)
    }

    pub(super) fn source_function(
        &mut self,
        function: &'a Function<'a>,
        owner: Option<Owner>,
        is_expression: bool,
    ) -> FunctionId {
        let id =
            self.builder.enter_function(function.span, function.is_async || function.is_generator);
        self.facts.nodes.function_ids[function.id.index()] = Some(id);
        if let Some(deferred) = function.deferred {
            self.builder.defer(id);
            if let Some(uses) = deferred.outer_uses {
                self.stand_in(id, function, uses);
                self.builder.leave_function();
                return id;
            }
        }
        let own_name = function.name.filter(|_| is_expression).map(|name| {
            self.builder.enter_scope(ScopeKind::Block);
            self.declare_initialised(name.name, BindingKind::OwnName, name.span)
        });
        let was_strict = std::mem::replace(&mut self.is_strict, function.is_strict);
        self.function_scope(id, function.kind, owner, |this, facts| {
            (facts.source, facts.own_name) = (Some(function), own_name);
            native_stack::ensure(|| this.parameters_and_body(id, function, facts));
        });
        self.is_strict = was_strict;
        if let Some(own_name) = own_name {
            if self.builder.is_needed(own_name) {
                self.builder.require_closure(id);
            }
            self.builder.leave_scope();
        }
        self.builder.leave_function();
        id
    }

    /// A function that the class implies. `body` reports what it does.
    pub(super) fn implicit_function(
        &mut self,
        kind: FunctionKind,
        owner: Owner,
        span: Span,
        body: impl FnOnce(&mut Self),
    ) -> FunctionId {
        let id = self.builder.enter_function(span, false);
        self.function_scope(id, kind, Some(owner), |this, _| body(this));
        self.builder.leave_function();
        id
    }

    /// Runs `body` in the scope that holds the hidden variables of a function.
    fn function_scope(
        &mut self,
        id: FunctionId,
        kind: FunctionKind,
        owner: Option<Owner>,
        body: impl FnOnce(&mut Self, &mut FunctionFacts<'a>),
    ) {
        let (hidden, span) = (self.facts.hidden, self.builder.plan()[id].span);
        let scope = self.builder.enter_scope(ScopeKind::Block);
        let outer_var_scope = self.var_scope.replace(scope);
        if kind == FunctionKind::DerivedConstructor {
            // It is `undefined` until `super()`, so that a second call can be noticed.
            let this = self.builder.declare(Atom::THIS, BindingKind::Var, span);
            self.builder.keep(this);
            self.declare_initialised(hidden.constructor, BindingKind::Parameter, span);
        } else if kind != FunctionKind::Arrow {
            self.declare_initialised(Atom::THIS, BindingKind::Parameter, span);
        }
        if kind != FunctionKind::Arrow {
            self.declare_initialised(hidden.new_target, BindingKind::Parameter, span);
        }
        let home = owner.map(|owner| (Atom::SUPER, owner.home));
        let fields = owner.and_then(|owner| Some((hidden.fields, owner.fields?)));
        let inherit =
            |(name, source)| (self.declare_initialised(name, BindingKind::Parameter, span), source);
        let inherited = home.into_iter().chain(fields).map(inherit).collect();
        if kind == FunctionKind::BaseConstructor && fields.is_some() {
            self.use_hidden(hidden.fields, Use::Read, span);
            self.use_hidden(Atom::THIS, Use::Read, span);
        }

        let mut facts = FunctionFacts { inherited, ..FunctionFacts::of(scope) };
        body(self, &mut facts);
        facts.inherited.retain(|&(local, _)| self.builder.is_needed(local));
        for &(_, source) in &facts.inherited {
            self.builder.note(source, Use::Read, span);
        }
        self.facts.functions.insert(id, facts);
        self.var_scope = outer_var_scope;
        self.builder.leave_scope();
    }

    fn parameters_and_body(
        &mut self,
        id: FunctionId,
        function: &'a Function<'a>,
        facts: &mut FunctionFacts<'a>,
    ) {
        let has_expressions = function.parameters.iter().any(element_has_expression)
            || function.rest.as_ref().is_some_and(has_expression);
        let kind = if has_expressions { BindingKind::Let } else { BindingKind::Parameter };
        let mut parameters = Vec::new();
        for target in function.parameters.iter().map(|it| &it.target).chain(&function.rest) {
            target.for_each_name(&mut |name| {
                let binding = self.builder.declare(name.name, kind, name.span);
                self.facts.nodes.bindings[name.id.index()] = Some(binding);
                parameters.push(binding);
            });
        }
        let named = parameters.len();
        if function.kind != FunctionKind::Arrow && self.declared_here(Atom::ARGUMENTS).is_none() {
            facts.arguments = Some(self.declare_initialised(Atom::ARGUMENTS, kind, function.span));
            parameters.extend(facts.arguments);
        }
        for parameter in function.parameters {
            match *parameter {
                // By node, since sloppy code may repeat a name.
                Element { target: Pattern::Identifier(name), default: None } => {
                    let binding = self.facts.binding(name.id).expect("declared above");
                    self.builder.note(binding, Use::Initialise, name.span);
                }
                _ => self.element(parameter, Use::Initialise),
            }
        }
        function.rest.inspect(|&rest| self.pattern(rest, Use::Initialise));

        if has_expressions {
            facts.body_scope = Some(self.builder.enter_scope(ScopeKind::Block));
            self.var_scope = facts.body_scope;
        }
        function.container.inspect(|container| self.containers.enter(container, parameters[0]));
        facts.redeclared = self.declare_body(function.body, &parameters);
        self.statements(function.body);
        self.containers.open.pop_if(|_| function.container.is_some());
        if has_expressions {
            self.builder.leave_scope();
        }

        facts.arguments = facts.arguments.filter(|&arguments| self.builder.is_needed(arguments));
        if let Some(arguments) = facts.arguments {
            self.builder.require_closure(id);
            facts.maps_arguments = !function.is_strict
                && function.has_simple_parameters
                && self.map_arguments(arguments, &parameters[..named]);
        }
    }

    /// Makes the parameters aliases of `arguments`, unless neither side is ever written.
    fn map_arguments(&mut self, arguments: BindingId, parameters: &[BindingId]) -> bool {
        parameters.iter().for_each(|&parameter| self.builder.name_by_arguments(parameter));
        let plan = self.builder.plan();
        let can_tell = plan[plan[arguments].scope].is_exposed
            || self.leaked_arguments.contains(&arguments)
            || parameters.iter().any(|&parameter| plan[parameter].writes.len() > 1);
        if can_tell {
            parameters.iter().for_each(|&parameter| self.builder.alias(parameter));
        }
        can_tell
    }
}

fn element_has_expression(element: &Element<'_>) -> bool {
    element.default.is_some() || has_expression(&element.target)
}

fn has_expression(pattern: &Pattern<'_>) -> bool {
    native_stack::ensure(|| match pattern {
        Pattern::Identifier(_) | Pattern::Expr(_) => false,
        Pattern::Array(array) => {
            array.elements.iter().flatten().any(element_has_expression)
                || array.rest.as_ref().is_some_and(has_expression)
        }
        Pattern::Object(object) => object.properties.iter().any(|property| {
            matches!(property.key, PropertyKey::Computed(_))
                || element_has_expression(&property.value)
        }),
    })
}
