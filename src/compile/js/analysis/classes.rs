//! The hidden variables and implicit functions of a class.
//!
//! What cannot run script is made first, so that later closures find it settled and can copy it:
//! private names, private methods, the initialiser of the fields, and then the constructor.

use super::Analysis;
use super::functions::Owner;
use crate::budget;
use crate::compile::js::hidden::private_function_name;
use crate::scope::{BindingId, BindingKind, FunctionId, ScopeId, ScopeKind, Use};
use crate::syntax::js::ast::{Class, ClassMember, ClassMemberKind, FunctionKind, PropertyKey};
use crate::syntax::{Atom, Span};

#[derive(Clone, Copy)]
pub struct ClassFacts {
    /// The constant by which the class knows itself, in the scope of the class node.
    pub name: Option<BindingId>,
    /// Inside that scope, and hidden from the heritage: private names and the variables below.
    pub scope: ScopeId,
    pub prototype: BindingId,
    pub static_home: BindingId,
    pub constructor: FunctionId,
    /// Adds the brand and the fields to an instance.
    pub fields: Option<(FunctionId, BindingId)>,
    /// Adds them to the class, and runs its static blocks.
    pub static_fields: Option<FunctionId>,
}

fn key_of<'a>(member: &ClassMember<'a>) -> Option<PropertyKey<'a>> {
    match member.kind {
        ClassMemberKind::Method { key, .. } | ClassMemberKind::Field { key, .. } => Some(key),
        ClassMemberKind::StaticBlock(_) => None,
    }
}

/// If it has none, no script runs between making the constructor and the static initialisers.
pub fn has_computed_key(class: &Class<'_>) -> bool {
    class.members.iter().any(|member| matches!(key_of(member), Some(PropertyKey::Computed(_))))
}

impl<'a> Analysis<'a, '_> {
    pub(super) fn class(&mut self, class: &'a Class<'a>) {
        let (hidden, span) = (self.facts.hidden, class.span);
        let was_strict = std::mem::replace(&mut self.is_strict, true);
        self.enter_scope(class.id, ScopeKind::Block);
        let name = class.name.map(|it| self.builder.declare(it.name, BindingKind::Const, it.span));
        class.heritage.inspect(|heritage| self.expr(heritage));

        let scope = self.builder.enter_scope(ScopeKind::Block);
        let homes = [(); 2].map(|()| self.builder.declare(hidden.home, BindingKind::Const, span));
        let owner = |is_static: bool| Owner { home: homes[usize::from(is_static)], fields: None };
        class.members.iter().for_each(|member| self.declare_member(member));
        for member in budget::paced(class.members) {
            if let ClassMemberKind::Method { key: PropertyKey::Private(_), function } = member.kind
            {
                self.function(function, Some(owner(member.is_static)));
                self.initialise_member(member);
            }
        }
        let fields = self.initialiser(class, false, owner(false)).map(|function| {
            (function, self.declare_initialised(hidden.fields, BindingKind::Const, span))
        });
        let constructor =
            self.constructor(class, Owner { fields: fields.map(|it| it.1), ..owner(false) });
        homes.iter().for_each(|&home| self.builder.note(home, Use::Initialise, span));

        let is_named_late = has_computed_key(class);
        self.name_class(name.filter(|_| !is_named_late), constructor, span);
        for member in budget::paced(class.members) {
            if let Some(PropertyKey::Computed(key)) = key_of(member) {
                self.expr(key);
            }
            match member.kind {
                ClassMemberKind::Method { key: PropertyKey::Private(_), .. } => {}
                ClassMemberKind::Method { function, .. } => {
                    self.function(function, Some(owner(member.is_static)));
                }
                _ => self.initialise_member(member),
            }
        }
        self.name_class(name.filter(|_| is_named_late), constructor, span);
        let static_fields = self.initialiser(class, true, owner(true));

        let [prototype, static_home] = homes;
        let facts =
            ClassFacts { name, scope, prototype, static_home, constructor, fields, static_fields };
        self.facts.classes.insert(class.id, facts);
        self.builder.leave_scope();
        self.builder.leave_scope();
        self.is_strict = was_strict;
    }

    fn name_class(&mut self, name: Option<BindingId>, constructor: FunctionId, span: Span) {
        if let Some(name) = name {
            self.builder.note(name, Use::Initialise, span);
            self.builder.define(name, constructor);
        }
    }

    fn declare_member(&mut self, member: &ClassMember<'a>) {
        if let Some(PropertyKey::Private(name)) = key_of(member) {
            let key = self.declared_here(name.name);
            self.facts.nodes.bindings[name.id.index()] = key.or_else(|| {
                Some(self.declare_initialised(name.name, BindingKind::Const, name.span))
            });
        }
        let name = match member.kind {
            ClassMemberKind::Method { key: PropertyKey::Private(name), function } => {
                private_function_name(self.atoms, function.kind, name.name)
            }
            ClassMemberKind::Field { key: PropertyKey::Computed(_), .. } => self.facts.hidden.key,
            _ => return,
        };
        let binding = self.builder.declare(name, BindingKind::Const, member.span);
        self.facts.nodes.bindings[member.id.index()] = Some(binding);
    }

    fn initialise_member(&mut self, member: &ClassMember<'a>) {
        if let Some(binding) = self.facts.binding(member.id) {
            self.builder.note(binding, Use::Initialise, member.span);
        }
    }

    fn constructor(&mut self, class: &'a Class<'a>, owner: Owner) -> FunctionId {
        let span = class.span;
        let id = match (class.constructor, class.heritage) {
            (Some(constructor), _) => self.function(constructor, Some(owner)),
            (None, None) => {
                self.implicit_function(FunctionKind::BaseConstructor, owner, span, |_| {})
            }
            (None, Some(_)) => {
                self.implicit_function(FunctionKind::DerivedConstructor, owner, span, |this| {
                    this.super_call(&[], Use::Initialise, span);
                })
            }
        };
        self.builder.require_closure(id);
        id
    }

    /// The function that sets up the class itself or an instance, if there is anything to do.
    fn initialiser(
        &mut self,
        class: &'a Class<'a>,
        is_static: bool,
        owner: Owner,
    ) -> Option<FunctionId> {
        let has_work = |member: &&ClassMember<'_>| match member.kind {
            ClassMemberKind::Method { key, .. } => matches!(key, PropertyKey::Private(_)),
            _ => true,
        };
        let members = class.members.iter().filter(|it| it.is_static == is_static).filter(has_work);
        members.clone().next()?;
        Some(self.implicit_function(FunctionKind::Method, owner, class.span, |this| {
            this.use_hidden(Atom::THIS, Use::Read, class.span);
            let mut is_branded = false;
            for member in members {
                let key = match member.kind {
                    ClassMemberKind::Method { key: PropertyKey::Private(name), .. } => {
                        let is_first = !std::mem::replace(&mut is_branded, true);
                        this.facts.binding(name.id).filter(|_| is_first)
                    }
                    ClassMemberKind::Field { key: PropertyKey::Private(name), .. } => {
                        this.facts.binding(name.id)
                    }
                    _ => this.facts.binding(member.id),
                };
                key.inspect(|&key| this.builder.note(key, Use::Read, member.span));
                match member.kind {
                    ClassMemberKind::Field { value: Some(value), .. } => this.expr(value),
                    ClassMemberKind::StaticBlock(block) => {
                        this.enter_scope(block.id, ScopeKind::Block);
                        this.declare_body(block.body, &[]);
                        this.statements(block.body);
                        this.builder.leave_scope();
                    }
                    _ => {}
                }
            }
        }))
    }
}
