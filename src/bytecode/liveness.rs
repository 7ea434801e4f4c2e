//! Which registers may still be read, at each instruction.
//!
//! Registers are solved in groups of 64, one bit each, over the function's blocks. Most functions have
//! one group, whose answer is stored for every instruction. With more, each is stored only where it
//! changes, so that a function with many locals pays little for the code that does not touch them.

use super::flow::{Access, Block, Flow, accesses, successors};
use super::{Function, Handler, Label, Reg};
use crate::budget;
use smallvec::SmallVec;

/// One bit for each register of a group.
type Bits = u64;
const GROUP: usize = Bits::BITS as usize;

fn group_of(reg: Reg) -> usize {
    usize::from(reg) / GROUP
}

/// The bit of `reg`, or none if it lies outside `group`.
fn bit_in(group: usize, reg: Reg) -> Bits {
    Bits::from(group_of(reg) == group) << (usize::from(reg) % GROUP)
}

fn visit_bits(group: usize, mut bits: Bits, visit: &mut impl FnMut(Reg)) {
    while bits != 0 {
        visit((group * GROUP) as Reg + bits.trailing_zeros() as Reg);
        bits &= bits - 1;
    }
}

/// A value for every instruction, as runs of equal values from the last instruction to the first.
/// Each run gives the index after its end. Instructions after them all have the default.
#[derive(Debug, Default)]
struct Runs<T>(Vec<(Label, T)>);

impl<T: Copy + Default + PartialEq> Runs<T> {
    /// Gives `value` to the instructions before `end`, which falls from each call to the next.
    fn set_before(&mut self, end: Label, value: T) {
        if value != self.0.last().map_or_else(T::default, |run| run.1) {
            budget::count_bytes(size_of::<(Label, T)>());
            self.0.push((end, value));
        }
    }

    #[inline]
    fn at(&self, index: Label) -> T {
        let covering = self.0.partition_point(|run| index < run.0);
        self.0[..covering].last().map_or_else(T::default, |run| run.1)
    }

    /// The value of each of the first `length` instructions.
    fn spread(&self, length: usize) -> Box<[T]> {
        let mut values = Vec::with_capacity(length);
        self.0.iter().rev().for_each(|&(end, value)| values.resize(end as usize, value));
        values.resize(length, T::default());
        values.into()
    }

    fn allocated_bytes(&self) -> usize {
        self.0.capacity() * size_of::<(Label, T)>()
    }
}

/// The live registers of one function. Each method must be given that same function.
#[derive(Debug)]
pub struct Liveness {
    /// What is live before each instruction, if there is only one group, or else for each group.
    only: Box<[Bits]>,
    groups: Box<[Runs<Bits>]>,
    /// The index of the handler that covers each instruction.
    handlers: Runs<Option<u32>>,
}

impl Liveness {
    pub(super) fn new(function: &Function, flow: &Flow) -> Self {
        let mut solver = Solver { function, flow, sets: vec![Sets::default(); flow.blocks.len()] };
        // An exhausted budget throws the whole result away.
        let effects = effects(function, &shown_to_debugger(function).unwrap_or_default());
        let mut groups: SmallVec<[_; 1]> = budget::paced(&effects)
            .enumerate()
            .map(|(group, list)| solver.solve(group, list))
            .collect();
        let only = if groups.len() == 1 {
            groups.remove(0).spread(function.code.len())
        } else {
            [].into()
        };
        groups.iter_mut().for_each(|runs| runs.0.shrink_to_fit());
        let mut handlers = Runs::default();
        for block in flow.blocks.iter().rev() {
            handlers.set_before(block.code.end, block.handler);
        }
        Liveness { only, groups: groups.into_boxed_slice(), handlers }
    }

    #[inline]
    fn bits(&self, group: usize, index: Label) -> Bits {
        match self.only.get(index as usize) {
            Some(&bits) if group == 0 => bits,
            _ => self.groups.get(group).map_or(0, |runs| runs.at(index)),
        }
    }

    /// Visits, in rising order, the registers that instruction `index` or a later one may read
    /// before they are written.
    #[inline]
    pub fn live_before(&self, function: &Function, index: u32, mut visit: impl FnMut(Reg)) {
        debug_assert!((index as usize) < function.code.len());
        for group in 0..self.groups.len().max(1) {
            visit_bits(group, self.bits(group, index), &mut visit);
        }
    }

    /// Visits, in rising order, the registers that must survive while instruction `index` is
    /// suspended in a call or a yield, having read its operands and written no result.
    pub fn live_across(&self, function: &Function, index: u32, mut visit: impl FnMut(Reg)) {
        let mut results = SmallVec::<[Reg; 2]>::new();
        accesses(function, function.code[index as usize], |reg, access| {
            if access == Access::Write {
                results.push(reg);
            }
        });
        for group in 0..self.groups.len().max(1) {
            let written = results.iter().fold(0, |bits, &reg| bits | bit_in(group, reg));
            visit_bits(group, self.live_after(function, index, group, written), &mut visit);
        }
    }

    /// Whether instruction `index` or a later one may read `reg` before it is written.
    #[inline]
    pub fn is_live_before(&self, index: u32, reg: Reg) -> bool {
        let group = group_of(reg);
        self.bits(group, index) & bit_in(group, reg) != 0
    }

    /// Whether `reg` may be read once instruction `index` has finished or has thrown.
    pub fn is_live_after(&self, function: &Function, index: u32, reg: Reg) -> bool {
        let group = group_of(reg);
        self.live_after(function, index, group, 0) & bit_in(group, reg) != 0
    }

    /// As [`Function::handler_at`], in logarithmic time.
    pub fn handler_at<'a>(&self, function: &'a Function, index: u32) -> Option<&'a Handler> {
        self.handlers.at(index).map(|handler| &function.handlers[handler as usize])
    }

    pub fn allocated_bytes(&self) -> usize {
        let runs: usize = self.groups.iter().map(Runs::allocated_bytes).sum();
        size_of_val(&*self.only)
            + size_of_val(&*self.groups)
            + runs
            + self.handlers.allocated_bytes()
    }

    /// What the successors of `index` need beyond `written`, and what its handler needs.
    fn live_after(&self, function: &Function, index: u32, group: usize, written: Bits) -> Bits {
        let mut on_success = 0;
        successors(function, index, |next| on_success |= self.bits(group, next));
        let on_throw = self.handler_at(function, index).map_or(0, |handler| {
            self.bits(group, handler.target) & !bit_in(group, handler.exception)
        });
        on_success & !written | on_throw
    }
}

/// What one instruction does to one group.
struct Effect {
    index: Label,
    reads: Bits,
    writes: Bits,
}

/// For each group, the instructions that touch it, in order.
fn effects(function: &Function, shown: &[Vec<Bits>]) -> SmallVec<[Vec<Effect>; 1]> {
    let count = usize::from(function.registers).div_ceil(GROUP);
    let mut groups: SmallVec<[Vec<Effect>; 1]> =
        (0..count).map(|_| Vec::with_capacity(function.code.len() / count)).collect();
    for (index, &instr) in (0..).zip(&function.code) {
        for (list, reads) in groups.iter_mut().zip(shown) {
            list.push(Effect { index, reads: reads[index as usize], writes: 0 });
        }
        accesses(function, instr, |reg, access| {
            let (list, bit) = (&mut groups[group_of(reg)], bit_in(group_of(reg), reg));
            let reads = if access == Access::Write { 0 } else { bit };
            let writes = if access == Access::Read { 0 } else { bit };
            match list.last_mut() {
                Some(effect) if effect.index == index => {
                    effect.reads |= reads;
                    effect.writes |= writes;
                }
                _ => list.push(Effect { index, reads, writes }),
            }
        });
    }
    groups
}

/// For each group and instruction, the registers that a debugger may read there. It is empty for
/// ordinary code.
fn shown_to_debugger(function: &Function) -> budget::Result<Vec<Vec<Bits>>> {
    let Some(stepping) = &function.variables.stepping else { return Ok(Vec::new()) };
    let (groups, length) = (usize::from(function.registers).div_ceil(GROUP), function.code.len());
    budget::allocate(groups * length * (size_of::<Bits>() + size_of::<Effect>()))?;
    let mut shown = vec![vec![0; length]; groups];
    for scope in &stepping.scopes {
        let code = (scope.code.start as usize).min(length)..(scope.code.end as usize).min(length);
        for (group, reads) in shown.iter_mut().enumerate() {
            let bits = scope.registers().fold(0, |bits, reg| bits | bit_in(group, reg));
            budget::steps(code.len())?;
            reads[code.clone()].iter_mut().for_each(|reads| *reads |= bits);
        }
    }
    Ok(shown)
}

/// One block's share of the group being solved.
#[derive(Clone, Copy, Default)]
struct Sets {
    /// Read before the block writes them.
    reads: Bits,
    writes: Bits,
    live_in: Bits,
}

struct Solver<'a> {
    function: &'a Function,
    flow: &'a Flow,
    sets: Vec<Sets>,
}

impl Solver<'_> {
    fn solve(&mut self, group: usize, effects: &[Effect]) -> Runs<Bits> {
        self.summarize_blocks(effects);
        while budget::steps(self.flow.blocks.len()).is_ok() && self.propagate(group) {}
        self.record(group, effects)
    }

    fn summarize_blocks(&mut self, effects: &[Effect]) {
        let mut effects = effects.iter().peekable();
        for (block, sets) in self.flow.blocks.iter().zip(&mut self.sets) {
            *sets = Sets::default();
            while let Some(effect) = effects.next_if(|effect| effect.index < block.code.end) {
                sets.reads |= effect.reads & !sets.writes;
                sets.writes |= effect.writes;
            }
        }
    }

    /// Makes one pass from the last block to the first, and says whether a loop needs another.
    fn propagate(&mut self, group: usize) -> bool {
        let mut loop_changed = false;
        for (id, block) in self.flow.blocks.iter().enumerate().rev() {
            let (on_success, on_throw) = self.live_out(group, block);
            let sets = &mut self.sets[id];
            let live_in = sets.reads | on_success & !sets.writes | on_throw;
            loop_changed |= block.heads_loop && live_in != sets.live_in;
            sets.live_in = live_in;
        }
        loop_changed
    }

    /// What is needed at the end of `block`, and what is needed wherever it throws.
    fn live_out(&self, group: usize, block: &Block) -> (Bits, Bits) {
        let on_success =
            self.flow.successors(block).fold(0, |bits, next| bits | self.sets[next].live_in);
        let on_throw = block.handler.map_or(0, |handler| {
            let handler = &self.function.handlers[handler as usize];
            let target = self.flow.block_at(handler.target);
            self.sets[target].live_in & !bit_in(group, handler.exception)
        });
        (on_success, on_throw)
    }

    fn record(&self, group: usize, effects: &[Effect]) -> Runs<Bits> {
        let mut runs = Runs(Vec::with_capacity(effects.len()));
        let mut effects = effects.iter().rev().peekable();
        for block in self.flow.blocks.iter().rev() {
            let (on_success, on_throw) = self.live_out(group, block);
            let mut live = on_success | on_throw;
            if effects.peek().is_none_or(|effect| effect.index + 1 < block.code.end) {
                runs.set_before(block.code.end, live);
            }
            while let Some(effect) = effects.next_if(|effect| effect.index >= block.code.start) {
                live = effect.reads | live & !effect.writes | on_throw;
                runs.set_before(effect.index + 1, live);
            }
        }
        runs
    }
}
