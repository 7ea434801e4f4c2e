//! How much memory a compiled program holds.

use super::{Constant, Function, Unit, Variables};

fn vec_bytes<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}

impl Unit {
    /// An estimate of the heap bytes that the unit holds, apart from its source.
    pub fn allocated_bytes(&self) -> usize {
        let functions: usize = self.functions.iter().map(function_bytes).sum();
        let constants: usize = self.constants.iter().map(Constant::allocated_bytes).sum();
        let interface = self.interface.as_ref().map_or(0, |interface| interface.allocated_bytes());
        size_of::<Self>()
            + vec_bytes(&self.surroundings)
            + vec_bytes(&self.notes)
            + vec_bytes(&self.functions)
            + functions
            + vec_bytes(&self.constants)
            + constants
            + interface
    }
}

fn function_bytes(function: &Function) -> usize {
    let captures: usize = function.captures.iter().map(|list| size_of_val(&**list)).sum();
    let targets: usize = function.jump_tables.iter().map(|table| vec_bytes(&table.targets)).sum();
    let Variables { captures: declarations, environments, locals, stepping, .. } =
        &function.variables;
    let slots: usize = environments.iter().map(|(_, slots)| size_of_val(&**slots)).sum();
    let variables = vec_bytes(declarations) + vec_bytes(environments) + slots + vec_bytes(locals);
    let deferred = function.deferred.as_deref();
    size_of_val(&*function.capture_names)
        + variables
        + stepping.as_ref().map_or(0, |it| it.allocated_bytes())
        + size_of_val(&*function.code)
        + size_of_val(&*function.spans)
        + size_of_val(&*function.handlers)
        + size_of_val(&*function.lists)
        + size_of_val(&*function.captures)
        + size_of_val(&*function.jump_tables)
        + deferred.map_or(0, |it| size_of_val(it) + size_of_val(&*it.surroundings))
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
