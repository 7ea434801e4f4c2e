//! The constants of a unit, each stored once.

use super::Emitter;
use crate::budget;
use crate::bytecode::{ConstId, Constant, ErrorKind, Instr, Name, Src};
use crate::syntax::Atom;
use foldhash::HashMap;

#[derive(Default)]
pub struct Constants {
    pub list: Vec<Constant>,
    /// By atom.
    strings: Vec<Option<Name>>,
    /// By bit pattern.
    numbers: HashMap<u64, ConstId>,
}

impl Emitter<'_> {
    /// Adds a constant that nothing else shares.
    pub fn constant(&mut self, constant: Constant) -> ConstId {
        budget::count_bytes(2 * size_of::<Constant>() + constant.allocated_bytes());
        self.constants.list.push(constant);
        self.constants.list.len() as ConstId - 1
    }

    pub fn name(&mut self, atom: Atom) -> Name {
        if let Some(&Some(name)) = self.constants.strings.get(atom.index()) {
            return name;
        }
        let name = self.constant(Constant::String(self.atoms.get(atom).into()));
        self.constants.strings.resize(self.atoms.count(), None);
        self.constants.strings[atom.index()] = Some(name);
        name
    }

    pub fn text(&mut self, text: &str) -> Name {
        let atom = self.atoms.intern_str(text);
        self.name(atom)
    }

    pub fn names(&mut self, atoms: impl IntoIterator<Item = Atom>) -> ConstId {
        let names = atoms.into_iter().map(|atom| self.name(atom)).collect();
        self.constant(Constant::Names(names))
    }

    pub fn number(&mut self, number: f64) -> Src {
        if f64::from(number as i32).to_bits() == number.to_bits() {
            return Src::Int(number as i32);
        }
        let Constants { list, numbers, .. } = &mut self.constants;
        Src::Const(*numbers.entry(number.to_bits()).or_insert_with(|| {
            list.push(Constant::Number(number));
            list.len() as ConstId - 1
        }))
    }

    pub fn throw_error(&mut self, kind: ErrorKind, message: &str) {
        let message = self.text(message);
        self.emit(Instr::ThrowError { kind, message });
    }
}
