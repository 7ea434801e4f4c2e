//! The control-flow graph of a function whose operands are known to be in range.

use super::{Capture, Function, Handler, Instr, Label, Operand, Reg, Src};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// What an instruction does to a register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
    ReadWrite,
}

/// Shows `visit` each register that `instr` names, through its lists and captures too.
#[inline]
pub(super) fn accesses(function: &Function, mut instr: Instr, mut visit: impl FnMut(Reg, Access)) {
    instr.operands(|operand| match operand {
        Operand::Read(reg) | Operand::Src(Src::Reg(reg)) => visit(*reg, Access::Read),
        Operand::Write(reg) => visit(*reg, Access::Write),
        Operand::ReadWrite(reg) => visit(*reg, Access::ReadWrite),
        Operand::Regs(regs) => function.list(regs).iter().for_each(|&reg| visit(reg, Access::Read)),
        Operand::CaptureList(list) => {
            for capture in &function.captures[list as usize] {
                if let Capture::Register(reg) | Capture::Upvalue(reg) = *capture {
                    visit(reg, Access::Read);
                }
            }
        }
        _ => {}
    });
}

/// Shows `visit` each label that `instr` may jump to.
#[inline]
fn jump_targets(function: &Function, mut instr: Instr, mut visit: impl FnMut(Label)) {
    if !instr.may_jump() {
        return;
    }
    instr.operands(|operand| match operand {
        Operand::Label(target) => visit(*target),
        Operand::JumpTable(table) => {
            function.jump_tables[table as usize].targets.iter().for_each(|&target| visit(target));
        }
        _ => {}
    });
}

/// Shows `visit` each instruction that can follow the one at `index` when nothing is thrown.
#[inline]
pub fn successors(function: &Function, index: Label, mut visit: impl FnMut(Label)) {
    let instr = function.code[index as usize];
    if instr.falls_through() {
        visit(index + 1);
    }
    jump_targets(function, instr, visit);
}

impl Function {
    /// Whether anything but a move to itself may read `register` once instruction `index` is done.
    pub fn needs_after(&self, index: Label, register: Reg) -> bool {
        let (mut seen, mut waiting) = (vec![false; self.code.len()], Vec::new());
        let follow = |index, waiting: &mut Vec<Label>| {
            successors(self, index, |next| waiting.push(next));
            waiting.extend(self.handler_at(index).map(|handler| handler.target));
        };
        follow(index, &mut waiting);
        while let Some(index) = waiting.pop() {
            if std::mem::replace(&mut seen[index as usize], true) {
                continue;
            }
            let instr = self.code[index as usize];
            let (mut is_read, mut is_written) = (false, false);
            if !matches!(instr, Instr::Move { dst, value } if value == Src::Reg(dst)) {
                accesses(self, instr, |reg, access| {
                    is_read |= reg == register && access != Access::Write;
                    is_written |= reg == register;
                });
            }
            if is_read {
                return true;
            } else if !is_written {
                follow(index, &mut waiting);
            }
        }
        false
    }

    /// The outermost loops, in order, each from its head to its last jump back.
    pub fn outer_loops(&self) -> Vec<Range<Label>> {
        let mut loops: Vec<Range<Label>> = Vec::new();
        for (index, &instr) in (0..).zip(&self.code) {
            jump_targets(self, instr, |mut head| {
                if head <= index {
                    while let Some(inner) = loops.pop_if(|earlier| earlier.end > head) {
                        head = head.min(inner.start);
                    }
                    loops.push(head..index + 1);
                }
            });
        }
        loops
    }
}

/// Instructions that are entered only at the first, and share one handler.
pub(super) struct Block {
    pub code: Range<Label>,
    /// A run of [`Flow::edges`].
    edges: Range<u32>,
    /// An index into [`Function::handlers`].
    pub handler: Option<u32>,
    /// Whether this block or a later one jumps here.
    pub heads_loop: bool,
}

pub(super) struct Flow {
    /// In the order of the code.
    pub blocks: Vec<Block>,
    /// The block that starts at each instruction, for those that start one.
    block_at: Vec<u32>,
    edges: Vec<u32>,
}

impl Flow {
    pub fn new(function: &Function) -> Self {
        let length = function.code.len() as Label;
        let mut block_at = block_boundaries(function);
        let mut blocks = Vec::with_capacity(block_at.iter().sum::<u32>() as usize);
        let mut start = 0;
        for end in 1..=length {
            if block_at[end as usize] != 0 {
                block_at[start as usize] = blocks.len() as u32;
                blocks.push(Block {
                    code: start..end,
                    edges: 0..0,
                    handler: None,
                    heads_loop: false,
                });
                start = end;
            }
        }
        let edges = Vec::with_capacity(2 * (blocks.len() - 1));
        let mut flow = Flow { blocks, block_at, edges };
        flow.connect(function);
        flow.assign_handlers(&function.handlers);
        flow
    }

    /// The block that starts at a jump's or handler's target.
    pub fn block_at(&self, target: Label) -> usize {
        self.block_at[target as usize] as usize
    }

    /// The blocks that can follow `block` when nothing is thrown.
    pub fn successors(&self, block: &Block) -> impl Iterator<Item = usize> {
        let edges = &self.edges[block.edges.start as usize..block.edges.end as usize];
        edges.iter().map(|&next| next as usize)
    }

    fn connect(&mut self, function: &Function) {
        for from in 0..self.blocks.len() {
            let first_edge = self.edges.len() as u32;
            successors(function, self.blocks[from].code.end - 1, |target| {
                let to = self.block_at(target);
                self.blocks[to].heads_loop |= to <= from;
                self.edges.push(to as u32);
            });
            self.blocks[from].edges = first_edge..self.edges.len() as u32;
        }
    }

    /// Sweeps the code once, keeping the handlers that have begun ordered by precedence.
    fn assign_handlers(&mut self, handlers: &[Handler]) {
        let mut waiting: Vec<usize> = (0..handlers.len()).collect();
        waiting.sort_unstable_by_key(|&handler| Reverse(handlers[handler].start));
        let mut begun = BinaryHeap::new();
        for block in &mut self.blocks {
            let here = block.code.start;
            while let Some(handler) = waiting.pop_if(|handler| handlers[*handler].start <= here) {
                begun.push(Reverse(handler));
            }
            while begun.peek().is_some_and(|first| handlers[first.0].end <= here) {
                begun.pop();
            }
            block.handler = begun.peek().map(|first| first.0 as u32);
        }
    }
}

/// One for each place, the end of the code included, where a block starts or ends; else zero.
fn block_boundaries(function: &Function) -> Vec<u32> {
    let mut boundaries = vec![0; function.code.len() + 1];
    for (index, &instr) in function.code.iter().enumerate() {
        // Ending a block at `Start` lets the verifier tell what runs before it.
        let mut ends_block = !instr.falls_through() || matches!(instr, Instr::Start {});
        jump_targets(function, instr, |target| {
            boundaries[target as usize] = 1;
            ends_block = true;
        });
        boundaries[index + 1] |= u32::from(ends_block);
    }
    for handler in &function.handlers {
        for label in [handler.start, handler.end, handler.target] {
            boundaries[label as usize] = 1;
        }
    }
    boundaries
}
