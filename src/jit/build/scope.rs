//! One function as the builder passes through it: the compiled one, or one that is inlined.

use super::loops::OpenLoop;
use super::state::State;
use crate::bytecode::{Capture, Function, Label, Language, Operand, Reg};
use crate::heap::{Code, Pc};
use crate::jit::graph::{Id, Slot};
use crate::jit::profile::Profile;
use crate::jit::types::Types;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::rc::Rc;

/// An instruction, and the calls that it is inlined through. It is the same in every round.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub call: usize,
    pub index: Label,
}

pub(super) struct Scope<'gc> {
    pub code: Code<'gc>,
    pub profile: Rc<Profile>,
    /// The slot of register 0.
    pub base: Slot,
    /// Stands for the chain of calls that it is inlined through, or 0 for none.
    pub call: usize,
    /// The instruction in hand.
    pub index: Label,
    /// What an inlined call passes. Only the first instruction may use it.
    pub arguments: Vec<Id>,
    /// The registers that upvalues can point to. They always stay in the frame.
    pub pinned: BTreeSet<Reg>,
    /// The paths that have jumped to instructions which are still to be built.
    pub pending: BTreeMap<Label, Vec<State>>,
    pub open_loops: Vec<OpenLoop>,
    pub returns: Vec<State>,
}

impl<'gc> Scope<'gc> {
    pub fn new(code: Code<'gc>, profile: Rc<Profile>, base: Slot, call: usize) -> Self {
        let (pending, open_loops, returns, arguments) = Default::default();
        let pinned = pinned_registers(code.function()).collect();
        Scope {
            code,
            profile,
            base,
            call,
            index: 0,
            arguments,
            pinned,
            pending,
            open_loops,
            returns,
        }
    }

    pub fn function(&self) -> &'gc Function {
        self.code.function()
    }

    pub fn is_lox(&self) -> bool {
        self.code.language == Language::Lox
    }

    pub fn pc(&self) -> Pc {
        self.code.pc_of(self.index)
    }

    pub fn position(&self) -> Position {
        Position { call: self.call, index: self.index }
    }

    pub fn slot(&self, register: Reg) -> Slot {
        self.base + Slot::from(register)
    }

    /// What the register has held at the header of the loop in hand.
    pub fn types_at_header(&self, register: usize) -> Types {
        self.profile.types_at_header(self.index, register)
    }

    pub fn assigned_in(&self, range: RangeInclusive<Label>) -> BTreeSet<Reg> {
        let mut assigned = BTreeSet::new();
        for index in range {
            let mut instr = self.function().code[index as usize];
            instr.operands(|operand| {
                if let Operand::Write(register) | Operand::ReadWrite(register) = operand {
                    assigned.insert(*register);
                }
            });
        }
        assigned
    }
}

pub(super) fn pinned_registers(function: &Function) -> impl Iterator<Item = Reg> {
    function.captures.iter().flatten().filter_map(|capture| match capture {
        Capture::Upvalue(register) => Some(*register),
        _ => None,
    })
}
