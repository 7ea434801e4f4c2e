//! The portable register bytecode. It holds no heap pointer, so VMs and threads can share it.

mod disassemble;
mod flow;
mod footprint;
mod instruction;
mod interface;
mod liveness;
mod operand;
pub mod price;
mod stepping;
#[cfg(test)]
mod tests;
mod unit;
mod variables;
mod verify;

pub use disassemble::disassemble_function;
pub use flow::successors;
pub use instruction::Instr;
pub use interface::*;
pub use liveness::Liveness;
pub use operand::*;
pub use stepping::*;
pub use unit::*;
pub use variables::{LocalVariable, Variables};
pub use verify::verify;
