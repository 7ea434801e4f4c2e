//! Searches that can stop and resume.

mod machine;
mod subject;

use super::Regex;
use crate::text::{Units, with_units};
use machine::{Frame, Stop};
use std::ops::Range;

/// In a register: the group took no part.
const UNSET: u32 = u32::MAX;
/// The stack that is always allowed, in frames.
const INITIAL_FRAMES: usize = 64;

/// What one call of [`Matcher::resume`] may use.
#[derive(Clone, Copy)]
pub struct Budget {
    /// A step is an instruction, or a few units of a scan. A scan is never split, so the last one
    /// may overdraw the budget by one pass over the subject, which reports to [`crate::budget`].
    pub steps: u32,
    /// How large the backtrack stack may grow.
    pub backtrack_bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Found,
    NotFound,
    OutOfSteps,
    /// The search goes on if `backtrack_bytes` is at least this.
    NeedsMemory(usize),
}

/// The state of one search. Its buffers are kept, so that later searches allocate nothing.
#[derive(Default)]
pub struct Matcher {
    /// Only the first `height` frames are in use.
    stack: Vec<Frame>,
    height: usize,
    registers: Vec<u32>,
    group_count: usize,
    address: usize,
    position: usize,
    /// Where the program's landmark was last found, or 0.
    landmark: usize,
    is_sticky: bool,
}

impl Matcher {
    /// Sets up a search from `index`. A sticky one tries only that place; the regex's own `y`
    /// flag is not consulted.
    #[inline]
    pub fn start(&mut self, regex: &Regex, subject: Units<'_>, index: usize, is_sticky: bool) {
        debug_assert!(index <= subject.len() && subject.len() < UNSET as usize);
        let program = &regex.program;
        self.registers.clear();
        self.registers.resize(program.register_count, UNSET);
        let nearest = subject.len().saturating_sub(program.furthest_from_end as usize);
        let index = if is_sticky { index } else { index.max(nearest) };
        let splits_pair =
            program.is_unicode && with_units!(subject, |units| subject::splits_pair(units, index));
        self.position = index - usize::from(splits_pair);
        (self.address, self.height, self.landmark) = (0, 0, 0);
        (self.group_count, self.is_sticky) = (program.group_count, is_sticky);
    }

    /// Runs the search, with the regex and text that it was started on, and returns the number of
    /// steps used. Their total does not depend on how the search was divided.
    #[inline]
    pub fn resume(&mut self, regex: &Regex, subject: Units<'_>, budget: Budget) -> (Outcome, u64) {
        let mut steps = i64::from(budget.steps);
        let outcome = loop {
            match with_units!(subject, |units| machine::run(
                self,
                &regex.program,
                units,
                &mut steps
            )) {
                Stop::Found => break Outcome::Found,
                Stop::NotFound => break Outcome::NotFound,
                Stop::OutOfSteps => break Outcome::OutOfSteps,
                Stop::StackFull => {
                    if let Err(needed) = self.grow(budget.backtrack_bytes) {
                        break Outcome::NeedsMemory(needed);
                    }
                }
            }
        };
        (outcome, steps.abs_diff(budget.steps.into()))
    }

    #[cold]
    fn grow(&mut self, allowed_bytes: usize) -> Result<(), usize> {
        if self.stack.len() == self.stack.capacity() {
            let frames = (self.stack.len() * 2).max(INITIAL_FRAMES);
            let bytes = frames.saturating_mul(size_of::<Frame>());
            if bytes > allowed_bytes && frames > INITIAL_FRAMES {
                return Err(bytes);
            }
            // Registers hold heights of the stack, and the allocator may refuse as well.
            if frames >= UNSET as usize
                || self.stack.try_reserve_exact(frames - self.stack.len()).is_err()
            {
                return Err(usize::MAX);
            }
        }
        let frames = self.stack.capacity().min(self.stack.len() + crate::budget::PIECE);
        self.stack.resize(frames, Frame::Choice { address: 0, position: 0 });
        Ok(())
    }

    /// The groups of the match just found.
    #[inline]
    pub fn captures(&self) -> Captures<'_> {
        Captures(&self.registers[..self.group_count * 2])
    }

    #[inline]
    pub fn allocated_bytes(&self) -> usize {
        self.stack.capacity() * size_of::<Frame>() + self.registers.capacity() * size_of::<u32>()
    }

    /// Frees the backtrack stack, which abandons a search in progress but keeps the captures.
    pub fn release_stack(&mut self) {
        self.stack = Vec::new();
    }
}

/// The start and end of each group in turn, which can be copied out and wrapped again.
#[derive(Clone, Copy)]
pub struct Captures<'a>(pub &'a [u32]);

impl Captures<'_> {
    #[inline]
    pub fn group_count(self) -> usize {
        self.0.len() / 2
    }

    #[inline]
    pub fn whole(self) -> Range<usize> {
        self.0[0] as usize..self.0[1] as usize
    }

    /// The span of a group, if it exists and took part.
    #[inline]
    pub fn get(self, group: usize) -> Option<Range<usize>> {
        match *self.0.get(group * 2..group * 2 + 2)? {
            [start, end] if start != UNSET && end != UNSET => Some(start as usize..end as usize),
            _ => None,
        }
    }
}
