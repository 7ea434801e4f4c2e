//! Identifiers: variables of the plan, globals, and the objects of `with` and `eval` that may
//! hide either.
//!
//! <https://tc39.es/ecma262/#sec-environment-records>

use super::Lowering;
use super::references::{Key, Reference};
use crate::bytecode::{ErrorKind, Instr, Reg, Src, Test};
use crate::scope::{BindingId, BindingKind};
use crate::syntax::Atom;
use crate::syntax::js::ast::{Expr, ExprKind, Identifier};

impl<'a, 'p> Lowering<'a, '_, 'p> {
    fn objects_hiding(&self, name: Identifier) -> impl Iterator<Item = BindingId> + use<'p> {
        self.plan.objects_hiding(self.out.scope(), self.facts.binding(name.id))
    }

    pub(super) fn may_be_hidden(&self, name: Identifier) -> bool {
        self.objects_hiding(name).next().is_some() || self.facts.members.contains_key(&name.id)
    }

    /// Resolves a name, which may mean searching objects for it.
    pub(super) fn variable(&mut self, name: Identifier) -> Reference {
        if !self.may_be_hidden(name) {
            return Reference::Variable { name, holder: None };
        }
        if let Some(&container) = self.facts.members.get(&name.id) {
            let object = self.out.load(container, None);
            return Reference::Property { object, key: Key::Name(name.name), span: name.span };
        }
        let (object, found, key) = (self.out.temp(), self.out.label(), self.out.name(name.name));
        self.out.span = name.span;
        for binding in self.objects_hiding(name) {
            let (unscopables, target) =
                (self.plan[binding].kind == BindingKind::With, self.out.label());
            self.out.load_into(binding, object);
            self.out.emit(Instr::JumpIfUnbound { object, unscopables, name: key, target });
            self.out.jump(found);
            self.out.bind(target);
        }
        self.out.copy(object, Src::Undefined);
        self.out.bind(found);
        Reference::Variable { name, holder: Some(object) }
    }

    /// Emits `on_object` for when an object has the name, and `otherwise` for when none has.
    fn by_holder(
        &mut self,
        holder: Option<Reg>,
        on_object: impl FnOnce(&mut Self, Reg),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let Some(holder) = holder else { return otherwise(self) };
        let (unbound, end) = (self.out.label(), self.out.label());
        self.jump_if(Test::Nullish, true, holder, unbound);
        on_object(self, holder);
        self.out.jump(end);
        self.out.bind(unbound);
        otherwise(self);
        self.out.bind(end);
    }

    pub(super) fn read_variable(
        &mut self,
        variable: Identifier,
        holder: Option<Reg>,
        quiet: bool,
        dst: Reg,
    ) {
        self.out.span = variable.span;
        self.by_holder(
            holder,
            |this, object| {
                let name = this.out.name(variable.name);
                this.out.emit(Instr::GetBinding { dst, object, name });
            },
            |this| match this.facts.binding(variable.id) {
                Some(binding) => this.out.load_into(binding, dst),
                None => {
                    let name = this.out.name(variable.name);
                    this.out.emit(Instr::GetGlobal { dst, name, quiet });
                }
            },
        );
    }

    pub(super) fn write_variable(&mut self, variable: Identifier, holder: Option<Reg>, value: Src) {
        self.out.span = variable.span;
        self.by_holder(
            holder,
            |this, object| {
                let (name, value) =
                    (this.out.name(variable.name), this.out.in_register(value, None));
                this.out.emit(Instr::SetBinding { object, name, value });
            },
            |this| match this.facts.binding(variable.id).map(|it| (it, this.plan[it].kind)) {
                Some((_, BindingKind::OwnName)) if !this.state.is_strict => {}
                Some((binding, kind)) if kind.is_constant() => {
                    if kind != BindingKind::Import {
                        this.out.check(binding);
                    }
                    this.out.throw_error(ErrorKind::Type, "Assignment to constant variable.");
                }
                Some((binding, _)) => this.out.store(binding, value),
                None => {
                    let name = this.out.name(variable.name);
                    this.out.emit(Instr::SetGlobal { name, value });
                }
            },
        );
    }

    pub(super) fn delete_variable(&mut self, variable: Identifier, holder: Option<Reg>, dst: Reg) {
        let name = self.out.name(variable.name);
        self.by_holder(
            holder,
            |this, object| {
                let key = this.out.in_register(Src::Const(name), None);
                this.out.emit(Instr::Delete { dst, object, key });
            },
            |this| match this.facts.binding(variable.id) {
                Some(_) => this.out.copy(dst, Src::Bool(false)),
                None => this.out.emit(Instr::DeleteGlobal { dst, name }),
            },
        );
    }

    /// The `this` of a call to a name that was found on `holder`: only `with` provides one.
    pub(super) fn receiver_of(&mut self, name: Identifier, holder: Reg) -> Reg {
        for binding in self.objects_hiding(name) {
            if self.plan[binding].kind == BindingKind::EvalVariables {
                self.with_temps(|this| {
                    let (variables, other) = (this.out.load(binding, None), this.out.label());
                    this.jump_if_same(false, holder, Src::Reg(variables), other);
                    this.out.copy(holder, Src::Undefined);
                    this.out.bind(other);
                });
            }
        }
        holder
    }

    /// Evaluates the operand of `typeof`, which may be a global that does not exist.
    pub(super) fn typeof_operand(&mut self, operand: &'a Expr<'a>, spare: Option<Reg>) -> Reg {
        if let ExprKind::Identifier(name) = operand.kind
            && self.facts.binding(name.id).is_none()
            && let Reference::Variable { holder, .. } = self.variable(name)
        {
            let dst = self.out.spare_or_temp(spare);
            self.read_variable(name, holder, true, dst);
            return dst;
        }
        self.register(operand, spare)
    }

    pub(super) fn hidden(&self, name: Atom) -> BindingId {
        self.plan.lookup(self.out.scope(), name).expect("analysis found it")
    }

    pub(super) fn load_hidden(&mut self, name: Atom, spare: Option<Reg>) -> Reg {
        self.out.load(self.hidden(name), spare)
    }

    pub(super) fn read_this(&mut self, binding: BindingId, spare: Option<Reg>) -> Reg {
        let this = self.out.load(binding, spare);
        if self.plan[binding].kind == BindingKind::Var && self.plan[binding].is_used_early {
            self.require_constructed(this);
        }
        this
    }

    /// Throws if `this`, of a derived constructor, has not come from `super()` yet.
    pub(super) fn require_constructed(&mut self, this: Reg) {
        let ready = self.out.label();
        self.jump_if(Test::Object, true, this, ready);
        self.out.throw_error(ErrorKind::Reference, crate::compile::js::THIS_BEFORE_SUPER);
        self.out.bind(ready);
    }
}
