//! Whatever can be read, assigned or deleted, with its parts evaluated once.
//!
//! <https://tc39.es/ecma262/#sec-reference-record-specification-type>

use super::Lowering;
use super::folding::Known;
use crate::bytecode::{ErrorKind, GlobalKind, Instr, Reg, Src, Test, UnaryOp};
use crate::syntax::js::ast::{Expr, ExprKind, Identifier};
use crate::syntax::{Atom, Span};

#[derive(Clone, Copy)]
pub enum Reference {
    /// `holder` has the object that the name was found on, or `undefined`, if any was searched.
    Variable {
        name: Identifier,
        holder: Option<Reg>,
    },
    /// A variable at its declaration, which can only be written. `kind` is for a global.
    Declared {
        name: Identifier,
        kind: GlobalKind,
    },
    Property {
        object: Reg,
        key: Key,
        span: Span,
    },
    Super {
        base: Reg,
        key: Reg,
        this: Reg,
        span: Span,
    },
    Private {
        object: Reg,
        name: Identifier,
    },
}

#[derive(Clone, Copy)]
pub enum Key {
    /// Never an array index.
    Name(Atom),
    Value(Src),
}

/// Whether `expr` is sure not to be an object.
fn is_primitive(expr: &Expr<'_>) -> bool {
    matches!(
        expr.kind,
        ExprKind::Binary { .. }
            | ExprKind::Unary { .. }
            | ExprKind::Update { .. }
            | ExprKind::CompoundAssign { .. }
            | ExprKind::Template(_)
    )
}

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn key_for(&mut self, name: Atom) -> Key {
        match self.out.atoms.get(name).array_index() {
            Some(index) => Key::Value(self.out.number(index.into())),
            None => Key::Name(name),
        }
    }

    pub(super) fn key_register(&mut self, key: Key) -> Reg {
        let value = match key {
            Key::Name(name) => Src::Const(self.out.name(name)),
            Key::Value(value) => value,
        };
        self.out.in_register(value, None)
    }

    /// Evaluates the parts of `target`, to last until offset `until`. `spare` may hold the object.
    pub(super) fn place(
        &mut self,
        target: &'a Expr<'a>,
        until: u32,
        spare: Option<Reg>,
    ) -> Reference {
        let span = target.span;
        let (object, is_optional) = match target.kind {
            ExprKind::Identifier(name) => return self.variable(name),
            ExprKind::Member { object, is_optional, .. }
            | ExprKind::Index { object, is_optional, .. }
            | ExprKind::PrivateMember { object, is_optional, .. } => (object, is_optional),
            // Sloppy code may assign to a call. Nothing that uses this place can run.
            _ => {
                let object = self.register(target, spare);
                self.out.throw_error(ErrorKind::Reference, "cannot assign to the result of a call");
                return Reference::Property { object, key: Key::Name(Atom::EMPTY), span };
            }
        };
        let is_super = matches!(object.kind, ExprKind::Super);
        let object = if is_super {
            self.out.span = object.span;
            self.read_this(self.hidden(Atom::THIS), spare)
        } else {
            self.lasting_register(object, until, spare)
        };
        self.optional_link(is_optional, object);
        let key = match target.kind {
            ExprKind::Member { name, .. } => Key::Name(name),
            ExprKind::PrivateMember { name, .. } => {
                return Reference::Private { object, name: *name };
            }
            ExprKind::Index { index, .. } => match self.known(index) {
                Some(Known::String(name)) => self.key_for(name),
                _ => Key::Value(self.lasting_value(index, until, None)),
            },
            _ => unreachable!("matched above"),
        };
        if !is_super {
            return Reference::Property { object, key, span };
        }
        let (key, base) = (self.key_register(key), self.out.temp());
        let home = self.load_hidden(Atom::SUPER, Some(base));
        self.out.emit(Instr::GetPrototype { dst: base, object: home });
        Reference::Super { base, key, this: object, span }
    }

    /// A place that is read and then written, and whose key must be converted only once.
    pub(super) fn modified_place(&mut self, target: &'a Expr<'a>, until: u32) -> Reference {
        let mut place = self.place(target, until, None);
        if let ExprKind::Index { index, .. } = target.kind
            && !is_primitive(index)
            && let Reference::Property { object, key: Key::Value(Src::Reg(key)), .. }
            | Reference::Super { base: object, key, .. } = &mut place
        {
            let (converted, done) = (self.out.scratch(*key), self.out.label());
            self.out.copy(converted, Src::Reg(*key));
            self.jump_if(Test::Object, false, converted, done);
            // The read throws for a missing object, before the key could run script.
            self.jump_if(Test::Nullish, true, *object, done);
            self.unary(UnaryOp::ToKey, converted, converted);
            self.out.bind(done);
            *key = converted;
        }
        place
    }

    /// Reads a place: a variable where it is if it can, and else into `spare` or a new register.
    pub(super) fn read(&mut self, place: Reference, spare: Option<Reg>) -> Reg {
        if let Reference::Variable { name, holder: None } = place
            && let Some(binding) = self.facts.binding(name.id)
        {
            self.out.span = name.span;
            return self.out.load(binding, spare);
        }
        let dst = self.out.spare_or_temp(spare);
        self.read_into(place, dst);
        dst
    }

    pub(super) fn read_into(&mut self, place: Reference, dst: Reg) {
        match place {
            Reference::Variable { name, holder } => self.read_variable(name, holder, false, dst),
            Reference::Declared { .. } => unreachable!("a declaration is only written"),
            Reference::Property { object, key: Key::Name(name), span } => {
                let name = self.out.name(name);
                self.out.emit_at(span, Instr::GetNamed { dst, object, name });
            }
            Reference::Property { object, key: Key::Value(key), span } => {
                self.out.emit_at(span, Instr::GetKeyed { dst, object, key });
            }
            Reference::Super { base, key, this, span } => {
                self.out.emit_at(span, Instr::GetSuper { dst, base, key, this });
            }
            Reference::Private { object, name } => self.read_private(object, name, dst),
        }
    }

    /// The register in which a new value for `place` may be computed, before `write` is told.
    pub(super) fn destination(&self, place: Reference) -> Option<Reg> {
        let binding = match place {
            Reference::Declared { name, .. } => self.facts.binding(name.id),
            Reference::Variable { name, holder: None } => {
                self.facts.binding(name.id).filter(|&it| !self.plan[it].kind.is_constant())
            }
            _ => None,
        };
        self.out.destination(binding?)
    }

    pub(super) fn write(&mut self, place: Reference, value: Src) {
        self.with_temps(|lowering| match place {
            Reference::Variable { name, holder } => lowering.write_variable(name, holder, value),
            Reference::Declared { name, kind } => match lowering.facts.binding(name.id) {
                Some(binding) => lowering.out.initialise(binding, value),
                None => {
                    let name = lowering.out.name(name.name);
                    lowering.out.emit(Instr::InitGlobal { kind, name, value });
                }
            },
            Reference::Property { object, key: Key::Name(name), span } => {
                let name = lowering.out.name(name);
                lowering.out.emit_at(span, Instr::SetNamed { object, name, value });
            }
            Reference::Property { object, key, span } => {
                let key = lowering.key_register(key);
                lowering.out.emit_at(span, Instr::SetKeyed { object, key, value });
            }
            Reference::Super { base, key, this, span } => {
                let value = lowering.out.in_register(value, None);
                lowering.out.emit_at(span, Instr::SetSuper { base, key, value, this });
            }
            Reference::Private { object, name } => lowering.write_private(object, name, value),
        });
    }

    pub(super) fn delete(&mut self, operand: &'a Expr<'a>, dst: Reg) {
        match operand.kind {
            ExprKind::OptionalChain(chain) => {
                self.optional_chain(dst, Src::Bool(true), |this| this.delete(chain, dst));
            }
            ExprKind::Identifier(_) | ExprKind::Member { .. } | ExprKind::Index { .. } => {
                match self.place(operand, operand.span.end, self.out.spare(dst)) {
                    Reference::Variable { name, holder } => self.delete_variable(name, holder, dst),
                    Reference::Property { object, key, span } => {
                        let key = self.key_register(key);
                        self.out.emit_at(span, Instr::Delete { dst, object, key });
                    }
                    _ => {
                        self.out.throw_error(ErrorKind::Reference, "cannot delete through 'super'")
                    }
                }
            }
            _ => {
                self.effect(operand);
                self.out.copy(dst, Src::Bool(true));
            }
        }
    }
}
