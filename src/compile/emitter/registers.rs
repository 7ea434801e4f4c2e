//! Registers, which are taken and given back like a stack.

use super::Emitter;
use crate::bytecode::{MAX_REGISTERS, Reg, Src};
use crate::scope::BindingId;

/// What a register is in use for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Its old value never matters to the code that computes its new one.
    Temporary,
    Reserved,
    Variable(BindingId),
}

impl Emitter<'_> {
    /// A register for an intermediate value.
    pub fn temp(&mut self) -> Reg {
        self.allocate(Role::Temporary)
    }

    /// A register that, like a variable, keeps its value until a new one is complete.
    pub fn reserve(&mut self) -> Reg {
        self.allocate(Role::Reserved)
    }

    fn allocate(&mut self, role: Role) -> Reg {
        let register = self.frame.roles.len();
        if register == MAX_REGISTERS {
            self.fail("too many variables and intermediate values in one function", self.span);
            return 0;
        }
        self.frame.roles.push(role);
        self.frame.registers = self.frame.registers.max(register + 1);
        register as Reg
    }

    /// The next free register.
    pub fn mark(&self) -> Reg {
        self.frame.roles.len() as Reg
    }

    /// Frees the registers that were taken since `mark`.
    pub fn release(&mut self, mark: Reg) {
        self.frame.roles.truncate(mark.into());
    }

    /// `dst`, if it may hold intermediate values on the way to its result.
    pub fn spare(&self, dst: Reg) -> Option<Reg> {
        (self.frame.roles.get(usize::from(dst)) == Some(&Role::Temporary)).then_some(dst)
    }

    pub fn spare_or_temp(&mut self, spare: Option<Reg>) -> Reg {
        spare.unwrap_or_else(|| self.temp())
    }

    /// A register for intermediate values on the way to `dst`.
    pub fn scratch(&mut self, dst: Reg) -> Reg {
        self.spare_or_temp(self.spare(dst))
    }

    /// The register of `value`. A constant is moved to `spare`, or else to a new one.
    pub fn in_register(&mut self, value: Src, spare: Option<Reg>) -> Reg {
        if let Src::Reg(register) = value {
            return register;
        }
        let register = self.spare_or_temp(spare);
        self.copy(register, value);
        register
    }
}
