//! Classes, in the order that `analysis::classes` describes.
//!
//! <https://tc39.es/ecma262/#sec-runtime-semantics-classdefinitionevaluation>

use super::Lowering;
use super::calls::Arguments;
use super::functions::Naming;
use super::references::Key;
use crate::bytecode::{FunctionKind, Instr, Member, Reg, Src};
use crate::compile::emitter::Signature;
use crate::compile::js::analysis::has_computed_key;
use crate::scope::{BindingId, FunctionId};
use crate::syntax::Atom;
use crate::syntax::js::ast::{Class, ClassMember, ClassMemberKind, Expr, Identifier, PropertyKey};

/// The private methods and accessors of the class itself, or of its instances.
fn private_methods(class: &Class<'_>, is_static: bool) -> impl Iterator<Item = Identifier> {
    class.members.iter().filter_map(move |member| match member.kind {
        ClassMemberKind::Method { key: PropertyKey::Private(name), .. } => {
            (member.is_static == is_static).then_some(*name)
        }
        _ => None,
    })
}

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn class(&mut self, class: &'a Class<'a>, naming: Naming, dst: Reg) {
        let facts = self.facts.classes[&class.id];
        let naming = class.name.map_or(naming, |name| Naming::Static(name.name));
        self.note_class_methods(class, naming);
        let was_strict = std::mem::replace(&mut self.state.is_strict, true);
        if !was_strict {
            self.out.strict_spans.push(class.span);
        }
        let (constructor, prototype) = (self.out.scratch(dst), self.out.temp());
        self.out.enter_scope(self.facts.scope(class.id));
        let parent = class.heritage.map_or(Src::Hole, |it| self.value(it, Some(prototype)));

        self.out.enter_scope(facts.scope);
        self.private_members(class);
        if let Some((function, binding)) = facts.fields {
            self.initialise_with(binding, |this, dst| {
                this.initialiser(class, false, function, dst)
            });
        }
        self.emit_constructor(class, facts.constructor, naming);
        self.out.closure(facts.constructor, constructor);
        if let Naming::Computed(key) = naming {
            self.out.emit(Instr::NameFunction {
                member: Member::Value,
                function: constructor,
                key,
            });
        }
        let span = class.heritage.map_or(class.span, |heritage| heritage.span);
        self.out.emit_at(span, Instr::MakeClass { dst: prototype, class: constructor, parent });
        self.out.initialise(facts.prototype, Src::Reg(prototype));
        self.out.initialise(facts.static_home, Src::Reg(constructor));

        let is_named_late = has_computed_key(class);
        let name_class = |this: &mut Self, name: Option<BindingId>| {
            name.inspect(|&name| this.out.initialise(name, Src::Reg(constructor)));
        };
        name_class(self, facts.name.filter(|_| !is_named_late));
        for member in class.members {
            let home = if member.is_static { constructor } else { prototype };
            self.with_temps(|this| this.public_member(member, home));
        }
        name_class(self, facts.name.filter(|_| is_named_late));
        if let Some(function) = facts.static_fields {
            self.initialiser(class, true, function, prototype);
            self.call_method(prototype, prototype, constructor, &[]);
        }

        self.out.leave_scope();
        self.out.leave_scope();
        self.state.is_strict = was_strict;
        self.out.copy(dst, Src::Reg(constructor));
    }

    fn member_binding(&self, member: &ClassMember<'a>) -> BindingId {
        self.facts.binding(member.id).expect("analysis declared it")
    }

    fn new_private_name(&mut self, name: Identifier, dst: Reg) {
        let name = self.out.name(name.name);
        self.out.emit(Instr::NewPrivateName { dst, name });
    }

    /// Makes the keys of the private fields, the two brands, and the private methods.
    fn private_members(&mut self, class: &'a Class<'a>) {
        for member in class.members {
            if let ClassMemberKind::Field { key: PropertyKey::Private(&name), .. } = member.kind {
                let binding = self.private_binding(name);
                self.initialise_with(binding, |this, dst| this.new_private_name(name, dst));
            }
        }
        for is_static in [false, true] {
            let Some(first) = private_methods(class, is_static).next() else { continue };
            self.with_temps(|this| {
                let brand = this.out.temp();
                this.new_private_name(first, brand);
                for name in private_methods(class, is_static) {
                    this.out.initialise(this.private_binding(name), Src::Reg(brand));
                }
            });
        }
        for member in class.members {
            if let ClassMemberKind::Method { key: PropertyKey::Private(name), function } =
                member.kind
            {
                self.initialise_with(self.member_binding(member), |this, dst| {
                    this.function(function, Naming::Static(name.name), dst);
                });
            }
        }
    }

    fn public_member(&mut self, member: &ClassMember<'a>, home: Reg) {
        match member.kind {
            ClassMemberKind::Method { key: PropertyKey::Private(_), .. } => {}
            ClassMemberKind::Method { key, function } => {
                self.define_method(home, key, function, false)
            }
            ClassMemberKind::Field { key: key @ PropertyKey::Computed(_), .. } => {
                let key = self.property_key(key);
                let key = self.key_register(key);
                self.out.initialise(self.member_binding(member), Src::Reg(key));
            }
            ClassMemberKind::Field { .. } | ClassMemberKind::StaticBlock(_) => {}
        }
    }

    fn emit_constructor(&mut self, class: &'a Class<'a>, id: FunctionId, naming: Naming) {
        if let Some(source) = class.constructor {
            self.emit_function(source, naming);
            return;
        }
        let (span, is_derived) = (class.span, class.heritage.is_some());
        let kind = if is_derived { FunctionKind::DerivedClass } else { FunctionKind::BaseClass };
        let signature = Signature { name: naming.fixed(), kind, strict: true, length: 0, span };
        self.emit_body(id, signature, is_derived, |this, incoming| {
            if let Some(rest) = incoming.rest {
                let result = this.out.temp();
                this.super_call(span, result, |_| Arguments::Array(rest));
            }
        });
    }

    /// Puts in `dst` the function that sets up the class itself, or an instance.
    fn initialiser(&mut self, class: &'a Class<'a>, is_static: bool, id: FunctionId, dst: Reg) {
        let (name, span) = (self.facts.hidden.fields, class.span);
        let signature =
            Signature { name, kind: FunctionKind::Method, strict: true, length: 0, span };
        self.emit_body(id, signature, false, |this, _| {
            this.state.in_field_initializer = true;
            let object = this.load_hidden(Atom::THIS, None);
            if let Some(first) = private_methods(class, is_static).next() {
                let key = this.private_key(first);
                this.out.emit(Instr::DefinePrivate { object, key, value: key });
            }
            for member in class.members.iter().filter(|member| member.is_static == is_static) {
                this.with_temps(|this| match member.kind {
                    ClassMemberKind::Field { key, value } => this.field(member, key, value, object),
                    ClassMemberKind::StaticBlock(block) => this.block(block),
                    ClassMemberKind::Method { .. } => {}
                });
            }
        });
        self.out.closure(id, dst);
    }

    fn field(
        &mut self,
        member: &ClassMember<'a>,
        written: PropertyKey<'a>,
        value: Option<&'a Expr<'a>>,
        object: Reg,
    ) {
        let key = match written {
            PropertyKey::Name(name) => self.key_for(name),
            PropertyKey::Private(name) => Key::Value(Src::Reg(self.private_key(*name))),
            PropertyKey::Computed(_) => {
                Key::Value(Src::Reg(self.out.load(self.member_binding(member), None)))
            }
        };
        let naming = Naming::of_key(written, key);
        let value = value.map_or(Src::Undefined, |value| self.named_value(value, naming, None));
        self.out.span = member.span;
        if let PropertyKey::Private(_) = written {
            let (key, value) = (self.key_register(key), self.out.in_register(value, None));
            return self.out.emit(Instr::DefinePrivate { object, key, value });
        }
        self.define_field(object, key, value);
    }
}
