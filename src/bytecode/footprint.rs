//! How much memory a compiled program holds.

use super::{Constant, Function, Unit, Variables};

fn vec_bytes<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}

impl Unit {
    /// An estimate of the heap bytes that the unit holds, its source included.
    pub fn allocated_bytes(&self) -> usize {
        let functions: usize = self.functions.iter().map(function_bytes).sum();
        let constants: usize = self.constants.iter().map(Constant::allocated_bytes).sum();
        let interface = self.interface.as_ref().map_or(0, |interface| interface.allocated_bytes());
        self.source.allocated_bytes()
            + vec_bytes(&self.functions)
            + functions
            + vec_bytes(&self.constants)
            + constants
            + interface
    }
}

fn function_bytes(function: &Function) -> usize {
    let captures: usize = function.captures.iter().map(vec_bytes).sum();
    let targets: usize = function.jump_tables.iter().map(|table| vec_bytes(&table.targets)).sum();
    let Variables { captures: declarations, environments, locals } = &function.variables;
    let slots: usize = environments.iter().map(|(_, slots)| size_of_val(&**slots)).sum();
    let variables = vec_bytes(declarations) + vec_bytes(environments) + slots + vec_bytes(locals);
    vec_bytes(&function.capture_names)
        + variables
        + vec_bytes(&function.code)
        + vec_bytes(&function.spans)
        + vec_bytes(&function.handlers)
        + vec_bytes(&function.lists)
        + vec_bytes(&function.captures)
        + vec_bytes(&function.jump_tables)
        + captures
        + targets
}

impl Constant {
    pub fn allocated_bytes(&self) -> usize {
        match self {
            Constant::Number(_) => 0,
            Constant::String(text) => text.allocated_bytes(),
            Constant::BigInt(number) => number.bits().div_ceil(8) as usize,
            Constant::Names(names) => vec_bytes(names),
            Constant::Template(parts) => vec_bytes(parts),
        }
    }
}
