//! Repeats of one character. A run takes one frame on the stack, however many members it has.

use super::{Frame, Machine, Step};
use crate::budget;
use crate::regexp::matcher::subject::{member_after, members_after, splits_pair};
use crate::regexp::program::{Address, Instruction, Run};
use crate::text::Unit;

impl<'a, U: Unit> Machine<'a, U> {
    #[inline(always)]
    pub(super) fn return_to_run(&mut self, address: Address) -> &'a Run {
        self.address = address as usize;
        match &self.code[self.address] {
            Instruction::GreedyRun(run) | Instruction::LazyRun(run) => run,
            _ => unreachable!("only a run pushes such a frame"),
        }
    }

    #[inline(always)]
    pub(super) fn greedy_run(&mut self, run: &Run) -> Step {
        self.reserve_frame()?;
        let (class, at) = (&self.program.classes[run.class as usize], self.position);
        let (end, count) = members_after(class, self.subject, at, run.max);
        self.charge(end - at);
        if count < run.min {
            return Ok(false);
        }
        if !run.gives_back[size_of::<U>() - 1] {
            return self.advance(Some(end));
        }
        let floor = if class.reads_pairs::<U>() {
            members_after(class, self.subject, at, run.min).0
        } else {
            at + run.min as usize
        };
        Ok(self.shrink(run, end, floor))
    }

    /// Ends a greedy run at the last place in `floor..=longest` where the rest could match.
    /// The stack has room for a frame.
    #[inline(always)]
    pub(super) fn shrink(&mut self, run: &Run, longest: usize, floor: usize) -> bool {
        let (follow, subject) = (&self.program.guards[run.follow as usize], self.subject);
        let mut end = longest;
        while !follow.admits(subject, end) || self.program.is_unicode && splits_pair(subject, end) {
            if end == floor || budget::pace(longest - end).is_err() {
                self.charge(longest - end);
                return false;
            }
            end -= 1;
        }
        self.charge(longest - end);
        let (address, position) = (self.address as Address, end as u32);
        self.end_run(
            end,
            (end > floor).then_some(Frame::Shrink { address, position, floor: floor as u32 }),
        )
    }

    #[inline(always)]
    pub(super) fn lazy_run(&mut self, run: &Run) -> Step {
        self.reserve_frame()?;
        let class = &self.program.classes[run.class as usize];
        let (end, count) = members_after(class, self.subject, self.position, run.min);
        self.charge(end - self.position);
        Ok(count == run.min && self.extend(run, end, run.max - run.min))
    }

    /// Ends a lazy run at the first place from `shortest` where the rest could match.
    /// The stack has room for a frame.
    #[inline(always)]
    pub(super) fn extend(&mut self, run: &Run, shortest: usize, mut spare: u32) -> bool {
        let class = &self.program.classes[run.class as usize];
        let follow = &self.program.guards[run.follow as usize];
        let mut end = shortest;
        while !follow.admits(self.subject, end) {
            let Some(next) = member_after(class, self.subject, end).filter(|_| spare > 0) else {
                self.charge(end - shortest);
                return false;
            };
            if budget::pace((end - shortest) | 1).is_err() {
                return self.give_up();
            }
            (end, spare) = (next, spare - 1);
        }
        self.charge(end - shortest);
        let (address, position) = (self.address as Address, end as u32);
        self.end_run(end, (spare > 0).then_some(Frame::Extend { address, position, spare }))
    }

    #[inline(always)]
    fn end_run(&mut self, end: usize, retry: Option<Frame>) -> bool {
        if let Some(frame) = retry {
            self.stack[self.height] = frame;
            self.height += 1;
        }
        (self.address, self.position) = (self.address + 1, end);
        true
    }
}
