//! Private members. A field is a property under a private key. A method or accessor is a variable
//! of its class, reached after a check that the object has the brand of the class.

use super::Lowering;
use crate::bytecode::{ErrorKind, Instr, Reg, Src};
use crate::compile::js::hidden::PrivateFunctions;
use crate::scope::BindingId;
use crate::syntax::js::ast::{Expr, Identifier};

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn private_binding(&self, name: Identifier) -> BindingId {
        self.facts.binding(name.id).expect("the parser checks private names")
    }

    pub(super) fn private_key(&mut self, name: Identifier) -> Reg {
        self.out.span = name.span;
        self.out.load(self.private_binding(name), None)
    }

    /// For a method or accessor, checks the brand and gives its functions.
    fn check_brand(&mut self, object: Reg, name: Identifier, key: Reg) -> Option<PrivateFunctions> {
        let functions = PrivateFunctions::of(self.private_binding(name), self.plan, self.out.atoms);
        functions.all().next()?;
        let dst = self.out.temp();
        self.out.emit(Instr::GetPrivate { dst, object, key });
        Some(functions)
    }

    fn refuse_private(&mut self, name: Identifier, problem: &str) {
        let message = format!("'{}' {problem}", self.out.atoms.get(name.name));
        self.out.throw_error(ErrorKind::Type, &message);
    }

    pub(super) fn read_private(&mut self, object: Reg, name: Identifier, dst: Reg) {
        self.with_temps(|this| {
            let key = this.private_key(name);
            match this.check_brand(object, name, key) {
                None => this.out.emit(Instr::GetPrivate { dst, object, key }),
                Some(PrivateFunctions { method: Some(method), .. }) => {
                    this.out.load_into(method, dst)
                }
                Some(PrivateFunctions { getter: Some(getter), .. }) => {
                    let getter = this.out.load(getter, None);
                    this.call_method(dst, getter, object, &[]);
                }
                Some(_) => this.refuse_private(name, "has no getter"),
            }
        });
    }

    pub(super) fn write_private(&mut self, object: Reg, name: Identifier, value: Src) {
        let (value, key) = (self.out.in_register(value, None), self.private_key(name));
        match self.check_brand(object, name, key) {
            None => self.out.emit(Instr::SetPrivate { object, key, value }),
            Some(PrivateFunctions { setter: Some(setter), .. }) => {
                let dst = self.out.temp();
                let setter = self.out.load(setter, Some(dst));
                self.call_method(dst, setter, object, &[value]);
            }
            Some(_) => self.refuse_private(name, "cannot be assigned"),
        }
    }

    pub(super) fn has_private(&mut self, name: Identifier, object: &'a Expr<'a>, dst: Reg) {
        let object = self.register(object, self.out.spare(dst));
        let key = self.private_key(name);
        self.out.emit(Instr::HasPrivate { dst, object, key });
    }
}
