//! Variables that no program can spell. Arrows capture them, and direct `eval` finds them, like
//! any other. `this` and `super` (the home object of a method) go by their reserved words.

use crate::scope::{BindingId, Plan};
use crate::syntax::js::ast::FunctionKind;
use crate::syntax::{Atom, Atoms};
use crate::text::Text;

#[derive(Clone, Copy)]
pub struct Hidden {
    pub new_target: Atom,
    /// The running constructor of a derived class.
    pub constructor: Atom,
    /// The function that adds the fields of a class to a new instance.
    pub fields: Atom,
    /// The object that a literal or class puts its methods on.
    pub home: Atom,
    /// The computed key of a field.
    pub key: Atom,
    /// The object of a `with`, or of the variables that `eval` adds.
    pub object: Atom,
}

impl Hidden {
    pub fn new(atoms: &mut Atoms) -> Self {
        Hidden {
            new_target: atoms.intern_str("new.target"),
            constructor: atoms.intern_str("<constructor>"),
            fields: atoms.intern_str("<fields>"),
            home: atoms.intern_str("<home>"),
            key: atoms.intern_str("<key>"),
            object: atoms.intern_str("<object>"),
        }
    }
}

/// `name` after `prefix`, as in `get size`.
pub fn prefixed(atoms: &mut Atoms, prefix: &str, name: Atom) -> Atom {
    let mut text = Text::from(prefix);
    text.push_units(atoms.get(name));
    atoms.intern(text.units())
}

/// The name of the variable that holds the private method or accessor `name`.
pub fn private_function_name(atoms: &mut Atoms, kind: FunctionKind, name: Atom) -> Atom {
    let prefix = match kind {
        FunctionKind::Getter => "get ",
        FunctionKind::Setter => "set ",
        _ => "method ",
    };
    prefixed(atoms, prefix, name)
}

/// The functions behind a private name. If it has any, the variable of the name itself holds the
/// brand that their class gives its objects. Otherwise it holds the key of a field.
#[derive(Clone, Copy)]
pub struct PrivateFunctions {
    pub method: Option<BindingId>,
    pub getter: Option<BindingId>,
    pub setter: Option<BindingId>,
}

impl PrivateFunctions {
    pub fn of(key: BindingId, plan: &Plan, atoms: &mut Atoms) -> Self {
        let [method, getter, setter] =
            [FunctionKind::Method, FunctionKind::Getter, FunctionKind::Setter].map(|kind| {
                plan.declared_in(
                    plan[key].scope,
                    private_function_name(atoms, kind, plan[key].name),
                )
            });
        PrivateFunctions { method, getter, setter }
    }

    pub fn all(self) -> impl Iterator<Item = BindingId> {
        [self.method, self.getter, self.setter].into_iter().flatten()
    }
}
