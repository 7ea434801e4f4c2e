//! The portable register bytecode. It holds no heap pointer, so VMs and threads can share it.

mod instruction;
mod operand;
mod unit;

pub use instruction::Instr;
pub use operand::*;
pub use unit::*;
