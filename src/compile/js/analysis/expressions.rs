//! The uses of variables in expressions and patterns, in the order in which they run.

use super::Analysis;
use super::functions::Owner;
use crate::compile::js::hidden::PrivateFunctions;
use crate::scope::{BindingKind, ScopeKind, Use};
use crate::syntax::js::ast::{
    Element, Expr, ExprKind, Identifier, Pattern, Property, PropertyKey, UnaryOperator,
};
use crate::syntax::{Atom, Span};
use crate::{budget, native_stack};

/// Leaves room in a list of registers for the extra arguments of a lifted function.
const MAX_LISTED_ARGUMENTS: usize = 200;

/// Whether these arguments are passed in registers, and not in an array.
pub fn is_short_list(arguments: &[Expr<'_>]) -> bool {
    arguments.len() <= MAX_LISTED_ARGUMENTS
        && !arguments.iter().any(|argument| matches!(argument.kind, ExprKind::Spread(_)))
}

pub fn is_direct_eval(callee: &Expr<'_>, is_optional: bool) -> bool {
    !is_optional && matches!(callee.kind, ExprKind::Identifier(it) if it.name == Atom::EVAL)
}

impl<'a> Analysis<'a, '_> {
    /// An expression that is a whole statement, so that its assignments are sure to happen.
    pub(super) fn unconditional(&mut self, expr: &'a Expr<'a>) {
        match expr.kind {
            ExprKind::Assign { target: &Pattern::Identifier(name), value } => {
                self.expr(value);
                let kind = self.builder.lookup(name.name).map(|it| self.builder.plan()[it].kind);
                let is_var = kind == Some(BindingKind::Var);
                self.reference(name, if is_var { Use::Initialise } else { Use::Write });
            }
            ExprKind::Call { callee: Expr { kind: ExprKind::Super, .. }, arguments, .. } => {
                self.super_call(arguments, Use::Initialise, expr.span);
            }
            ExprKind::Sequence(items) => {
                native_stack::ensure(|| items.iter().for_each(|item| self.unconditional(item)));
            }
            _ => self.expr(expr),
        }
    }

    fn exprs(&mut self, exprs: &'a [Expr<'a>]) {
        exprs.iter().for_each(|expr| self.expr(expr));
    }

    pub(super) fn expr(&mut self, expr: &'a Expr<'a>) {
        let Ok(()) = budget::proceed() else { return };
        let span = expr.span;
        native_stack::ensure(|| match expr.kind {
            ExprKind::Null
            | ExprKind::Bool(_)
            | ExprKind::Number(_)
            | ExprKind::BigInt { .. }
            | ExprKind::String(_)
            | ExprKind::RegExp { .. }
            | ExprKind::Hole
            | ExprKind::Yield(None) => {}
            ExprKind::Identifier(name) => {
                let binding = self.reference(name, Use::Read);
                self.leaked_arguments.extend(binding.filter(|_| name.name == Atom::ARGUMENTS));
            }
            ExprKind::This(node) => {
                self.facts.nodes.bindings[node.index()] =
                    Some(self.use_hidden(Atom::THIS, Use::Read, span));
            }
            ExprKind::NewTarget => {
                self.use_hidden(self.facts.hidden.new_target, Use::Read, span);
            }
            ExprKind::Super => {
                self.use_hidden(Atom::THIS, Use::Read, span);
                self.use_hidden(Atom::SUPER, Use::Read, span);
            }
            ExprKind::ImportMeta => {}
            ExprKind::ImportCall { specifier, options } => {
                [specifier].into_iter().chain(options).for_each(|it| self.expr(it));
            }
            ExprKind::Template(template) => self.exprs(template.substitutions),
            ExprKind::TaggedTemplate { tag, template } => {
                self.member(tag);
                self.exprs(template.substitutions);
            }
            ExprKind::Array(items) | ExprKind::Sequence(items) => self.exprs(items),
            ExprKind::Object(properties) => self.object(properties, span),
            ExprKind::Function(function) => _ = self.function_expression(function),
            ExprKind::Class(class) => self.class(class),
            ExprKind::Member { object, .. } => self.inspected(object),
            ExprKind::Index { object, index, .. } => {
                self.inspected(object);
                self.expr(index);
            }
            ExprKind::PrivateMember { object, name, .. } | ExprKind::PrivateIn { name, object } => {
                self.expr(object);
                self.private_name(*name);
            }
            ExprKind::Call { callee: Expr { kind: ExprKind::Super, .. }, arguments, .. } => {
                self.super_call(arguments, Use::Write, span);
            }
            ExprKind::Call { callee, arguments, is_optional } => {
                self.call(callee, arguments, is_optional);
            }
            ExprKind::New { callee, arguments } => {
                self.expr(callee);
                self.exprs(arguments);
            }
            ExprKind::Unary { operator: UnaryOperator::Delete, operand } => self.member(operand),
            ExprKind::Unary { operand, .. }
            | ExprKind::Spread(operand)
            | ExprKind::OptionalChain(operand)
            | ExprKind::Yield(Some(operand))
            | ExprKind::YieldAll(operand)
            | ExprKind::Await(operand) => self.expr(operand),
            ExprKind::Binary { left, right, .. } | ExprKind::Logical { left, right, .. } => {
                self.expr(left);
                self.expr(right);
            }
            ExprKind::Conditional { test, consequent, alternate } => {
                [test, consequent, alternate].into_iter().for_each(|it| self.expr(it));
            }
            ExprKind::Assign { target, value } => match target {
                Pattern::Identifier(_) | Pattern::Expr(_) => {
                    self.element(&Element { target: *target, default: Some(value) }, Use::Write);
                }
                _ => {
                    self.expr(value);
                    self.pattern(*target, Use::Write);
                }
            },
            ExprKind::Update { target, .. } => self.modify(target, None),
            ExprKind::CompoundAssign { target, value, .. }
            | ExprKind::LogicalAssign { target, value, .. } => self.modify(target, Some(value)),
        });
    }

    /// The object of a property that is only read.
    fn inspected(&mut self, object: &'a Expr<'a>) {
        match object.kind {
            ExprKind::Identifier(name) => _ = self.reference(name, Use::Read),
            _ => self.expr(object),
        }
    }

    /// An expression that, if it is a property, may change its object or pass it as `this`.
    fn member(&mut self, expr: &'a Expr<'a>) {
        match expr.kind {
            ExprKind::Member { object, .. } => self.expr(object),
            ExprKind::Index { object, index, .. } => {
                self.expr(object);
                self.expr(index);
            }
            ExprKind::OptionalChain(chain) => self.member(chain),
            _ => self.expr(expr),
        }
    }

    fn modify(&mut self, target: &'a Expr<'a>, value: Option<&'a Expr<'a>>) {
        self.member(target);
        value.inspect(|value| self.expr(value));
        if let ExprKind::Identifier(name) = target.kind {
            self.reference(name, Use::Write);
        }
    }

    fn private_name(&mut self, name: Identifier) {
        let key = self.use_hidden(name.name, Use::Read, name.span);
        self.facts.nodes.bindings[name.id.index()] = Some(key);
        for function in PrivateFunctions::of(key, self.builder.plan(), self.atoms).all() {
            self.builder.note(function, Use::Read, name.span);
        }
    }

    fn call(&mut self, callee: &'a Expr<'a>, arguments: &'a [Expr<'a>], is_optional: bool) {
        let is_eval = is_direct_eval(callee, is_optional);
        let is_plain = !is_optional && !is_eval && is_short_list(arguments);
        match callee.kind {
            ExprKind::Identifier(name) if is_plain => _ = self.reference(name, Use::Call),
            ExprKind::Function(function) if is_plain => {
                let function = self.function_expression(function);
                self.builder.call_at_once(function);
            }
            _ => self.member(callee),
        }
        self.exprs(arguments);
        if is_eval {
            self.builder.expose();
            if let Some(scope) = self.var_scope.filter(|_| !self.is_strict)
                && self.builder.plan()[scope].object.is_none()
            {
                let name = self.facts.hidden.object;
                self.builder.declare_in(scope, name, BindingKind::EvalVariables, callee.span);
            }
        }
    }

    pub(super) fn super_call(&mut self, arguments: &'a [Expr<'a>], usage: Use, span: Span) {
        let hidden = self.facts.hidden;
        self.use_hidden(hidden.new_target, Use::Read, span);
        let constructor = self.use_hidden(hidden.constructor, Use::Read, span);
        self.exprs(arguments);
        self.use_hidden(Atom::THIS, usage, span);
        let plan = self.builder.plan();
        if let Some(fields) = plan.declared_in(plan[constructor].scope, hidden.fields) {
            self.builder.note(fields, Use::Read, span);
        }
    }

    fn key(&mut self, key: PropertyKey<'a>) {
        if let PropertyKey::Computed(key) = key {
            self.expr(key);
        }
    }

    /// A literal with methods has a scope around them, for their home object.
    fn object(&mut self, properties: &'a [Property<'a>], span: Span) {
        let has_methods = properties.iter().any(|it| matches!(it, Property::Method { .. }));
        let owner = has_methods.then(|| {
            self.builder.enter_scope(ScopeKind::Block);
            let home = self.declare_initialised(self.facts.hidden.home, BindingKind::Const, span);
            Owner { home, fields: None }
        });
        for property in budget::paced(properties) {
            match *property {
                Property::Value { key, value } => {
                    self.key(key);
                    self.expr(value);
                }
                Property::Prototype(value) | Property::Spread(value) => self.expr(value),
                Property::Method { key, function } => {
                    self.key(key);
                    self.function(function, owner);
                }
            }
        }
        if has_methods {
            self.builder.leave_scope();
        }
    }

    pub(super) fn pattern(&mut self, target: Pattern<'a>, usage: Use) {
        self.element(&Element { target, default: None }, usage);
    }

    pub(super) fn element(&mut self, element: &Element<'a>, usage: Use) {
        let Ok(()) = budget::proceed() else { return };
        if let Pattern::Expr(target) = element.target
            && !matches!(target.kind, ExprKind::Identifier(_))
        {
            self.member(target);
        }
        element.default.inspect(|default| self.expr(default));
        native_stack::ensure(|| match element.target {
            Pattern::Identifier(name)
            | Pattern::Expr(&Expr { kind: ExprKind::Identifier(name), .. }) => {
                self.reference(name, usage);
            }
            Pattern::Expr(_) => {}
            Pattern::Array(array) => {
                array.elements.iter().flatten().for_each(|element| self.element(element, usage));
                array.rest.inspect(|&rest| self.pattern(rest, usage));
            }
            Pattern::Object(object) => {
                for property in object.properties {
                    self.key(property.key);
                    self.element(&property.value, usage);
                }
                object.rest.inspect(|&rest| self.pattern(rest, usage));
            }
        });
    }
}
