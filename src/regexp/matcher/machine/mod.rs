//! The instruction loop.
//!
//! An instruction that finds the stack full is run again once it has grown. So it must push before
//! it moves the position, writes a register or charges for a scan.

mod runs;

use super::subject::{
    holds, member_after, member_before, members_after, repeated_units, splits_pair,
};
use super::{Captures, Matcher, UNSET};
use crate::budget;
use crate::regexp::program::{Address, Branch, GuardId, Instruction, Program, Register};
use crate::regexp::tree::UNBOUNDED;
use crate::regexp::unicode::Folding;
use crate::text::Unit;

/// How many units a scan passes for one step.
const UNITS_PER_STEP: usize = 4;

/// What to do when the path in hand fails.
#[derive(Clone, Copy)]
pub enum Frame {
    Choice {
        address: Address,
        position: u32,
    },
    Undo {
        register: Register,
        value: u32,
    },
    /// The greedy run at `address` ends at `position`, and may shrink as far as `floor`.
    Shrink {
        address: Address,
        position: u32,
        floor: u32,
    },
    /// The lazy run at `address` ends at `position`, and may take `spare` more members.
    Extend {
        address: Address,
        position: u32,
        spare: u32,
    },
}

#[derive(Clone, Copy)]
pub enum Stop {
    Found,
    NotFound,
    OutOfSteps,
    StackFull,
}

/// Whether the path goes on, unless the machine stops.
type Step = Result<bool, Stop>;

/// A matcher's state while it runs. Every method is inlined, so the fields stay in registers.
struct Machine<'a, U> {
    program: &'a Program,
    code: &'a [Instruction],
    subject: &'a [U],
    stack: &'a mut [Frame],
    registers: &'a mut [u32],
    height: usize,
    address: usize,
    position: usize,
    landmark: &'a mut usize,
    steps: i64,
    is_sticky: bool,
}

pub fn run<U: Unit>(
    matcher: &mut Matcher,
    program: &Program,
    subject: &[U],
    steps: &mut i64,
) -> Stop {
    let mut machine = Machine {
        program,
        code: &program.code,
        subject,
        stack: &mut matcher.stack,
        registers: &mut matcher.registers,
        height: matcher.height,
        address: matcher.address,
        position: matcher.position,
        landmark: &mut matcher.landmark,
        steps: *steps,
        is_sticky: matcher.is_sticky,
    };
    let stop = loop {
        if machine.steps <= 0 {
            break Stop::OutOfSteps;
        }
        match machine.step() {
            Ok(true) => {}
            Ok(false) if machine.backtrack() => {}
            Ok(false) => break Stop::NotFound,
            Err(stop) => break stop,
        }
        machine.steps -= 1;
    };
    *steps = machine.steps;
    (matcher.height, matcher.address, matcher.position) =
        (machine.height, machine.address, machine.position);
    stop
}

impl<U: Unit> Machine<'_, U> {
    #[inline(always)]
    fn step(&mut self) -> Step {
        let (program, subject, at) = (self.program, self.subject, self.position);
        let next = || subject.get(at).map(|unit| unit.code());
        match self.code[self.address] {
            Instruction::Seek => self.seek(),
            Instruction::Accept => {
                self.registers[1] = at as u32;
                Err(Stop::Found)
            }
            Instruction::Unit(unit) => self.advance((next() == Some(unit)).then_some(at + 1)),
            Instruction::EitherUnit(a, b) => {
                self.advance(next().filter(|&unit| unit == a || unit == b).map(|_| at + 1))
            }
            Instruction::Literal { start, end } => {
                let literal = &program.literals[start as usize..end as usize];
                let pairs = literal.iter().zip(&subject[at..]);
                let equal = pairs.take_while(|&(&a, b)| a == b.code()).count();
                self.charge(equal);
                self.advance((equal == literal.len()).then_some(at + equal))
            }
            Instruction::Class(class) => {
                self.advance(member_after(&program.classes[class as usize], subject, at))
            }
            Instruction::ClassBackward(class) => {
                self.advance(member_before(&program.classes[class as usize], subject, at))
            }
            Instruction::GreedyRun(ref run) => self.greedy_run(run),
            Instruction::LazyRun(ref run) => self.lazy_run(run),
            Instruction::Reference { group, folding, is_backward } => {
                self.reference(group, folding, is_backward)
            }
            Instruction::Assert(assertion) => self.proceed_if(holds(assertion, subject, at)),
            Instruction::Jump(target) => self.jump(target),
            Instruction::Fork { first, second } => self.fork(first, second),
            Instruction::Save(register) => {
                self.write(register, at as u32)?;
                self.proceed_if(true)
            }
            Instruction::Mark(register) => {
                self.registers[register as usize] = at as u32;
                self.proceed_if(true)
            }
            Instruction::Clear { start, end } => {
                for register in start..end {
                    if self.registers[register as usize] != UNSET {
                        self.write(register, UNSET)?;
                    }
                }
                self.charge((end - start) as usize);
                self.proceed_if(true)
            }
            Instruction::ZeroCounter(counter) => {
                self.write(counter, 0)?;
                self.proceed_if(true)
            }
            Instruction::Count { counter, min, max, body, exit } => {
                match self.registers[counter as usize] {
                    count if count < min => self.jump(body),
                    count if count == max => self.jump(exit),
                    _ => self.proceed_if(true),
                }
            }
            Instruction::Increment { counter, head } => {
                self.write(counter, self.registers[counter as usize] + 1)?;
                self.jump(head)
            }
            Instruction::Progress { start, counted } => {
                let is_required = |(counter, min)| self.registers[counter as usize] < min;
                let has_moved = self.registers[start as usize] as usize != at;
                self.proceed_if(has_moved || counted.is_some_and(is_required))
            }
            Instruction::Look { saved, guard } => {
                self.registers[saved as usize] = self.height as u32;
                self.registers[saved as usize + 1] = at as u32;
                self.proceed_if(self.admits(guard, at))
            }
            Instruction::LookEnd { saved } => {
                self.drop_choices(self.registers[saved as usize] as usize);
                self.advance(Some(self.registers[saved as usize + 1] as usize))
            }
            Instruction::NegativeLook { guard, exit, .. } if !self.admits(guard, at) => {
                self.jump(exit)
            }
            Instruction::NegativeLook { saved, exit, .. } => {
                self.push(Frame::Choice { address: exit, position: at as u32 })?;
                self.registers[saved as usize] = self.height as u32 - 1;
                self.proceed_if(true)
            }
            Instruction::NegativeLookEnd { saved } => {
                // Failing then runs what is left, which only undoes.
                self.drop_choices(self.registers[saved as usize] as usize);
                Ok(false)
            }
        }
    }

    #[inline(always)]
    fn seek(&mut self) -> Step {
        let (prefilter, subject) = (&self.program.prefilter, self.subject);
        let mut start = self.position;
        if !prefilter.at_start.admits(subject, start) || start > 0 && prefilter.is_anchored {
            if self.is_sticky || prefilter.is_anchored {
                return Err(Stop::NotFound);
            }
            let found = prefilter.next(subject, start + 1);
            self.charge(found.unwrap_or(subject.len()) - start);
            start = found.ok_or(Stop::NotFound)?;
        }
        if self.program.is_unicode && splits_pair(subject, start) {
            self.position = start + 1;
            return Ok(true);
        }
        self.registers[0] = start as u32;
        self.advance(Some(start))
    }

    /// Sets up the next attempt, after every path from one start has failed.
    #[inline(always)]
    fn restart(&mut self) -> bool {
        let (program, mut failed) = (self.program, self.registers[0] as usize);
        if self.is_sticky || program.prefilter.is_anchored {
            return false;
        }
        if let Some(class) = program.leading_run {
            let (end, _) =
                members_after(&program.classes[class as usize], self.subject, failed, UNBOUNDED);
            self.charge(end - failed);
            failed = end;
        }
        if let Some(landmark) = &program.landmark {
            if *self.landmark <= failed {
                let found = landmark.find(self.subject, failed + 1);
                self.charge(found.unwrap_or(self.subject.len()) - failed);
                let Some(found) = found else { return false };
                *self.landmark = found;
            }
            failed = failed.max((*self.landmark - 1).saturating_sub(landmark.furthest as usize));
        }
        let found = program.prefilter.next(self.subject, failed + 1);
        self.charge(found.unwrap_or(self.subject.len()) - failed);
        found.inspect(|&start| (self.address, self.position) = (0, start)).is_some()
    }

    /// Resumes the latest choice, or returns false if the search is over.
    #[inline(always)]
    fn backtrack(&mut self) -> bool {
        while self.height > 0 {
            self.height -= 1;
            let resumes = match self.stack[self.height] {
                Frame::Choice { address, position } => {
                    (self.address, self.position) = (address as usize, position as usize);
                    true
                }
                Frame::Undo { register, value } => {
                    if budget::pace(self.height).is_err() {
                        return self.give_up();
                    }
                    self.registers[register as usize] = value;
                    false
                }
                Frame::Shrink { address, position, floor } => {
                    let run = self.return_to_run(address);
                    self.shrink(run, position as usize - 1, floor as usize)
                }
                Frame::Extend { address, position, spare } => {
                    let run = self.return_to_run(address);
                    let class = &self.program.classes[run.class as usize];
                    member_after(class, self.subject, position as usize)
                        .is_some_and(|end| self.extend(run, end, spare - 1))
                }
            };
            if resumes {
                return true;
            }
        }
        self.restart()
    }

    #[inline(always)]
    fn fork(&mut self, first: Branch, second: Branch) -> Step {
        match (self.admits(first.guard, self.position), self.admits(second.guard, self.position)) {
            (true, true) => {
                self.push(Frame::Choice {
                    address: second.target,
                    position: self.position as u32,
                })?;
                self.jump(first.target)
            }
            (true, false) => self.jump(first.target),
            (false, true) => self.jump(second.target),
            (false, false) => Ok(false),
        }
    }

    #[inline(always)]
    fn reference(&mut self, group: u32, folding: Option<Folding>, is_backward: bool) -> Step {
        let Some(captured) = Captures(self.registers).get(group as usize) else {
            return self.proceed_if(true);
        };
        let (length, at) = (captured.len(), self.position);
        let far = if is_backward { at.wrapping_sub(length) } else { at + length };
        if far > self.subject.len() || self.program.is_unicode && splits_pair(self.subject, far) {
            return Ok(false);
        }
        let equal = repeated_units(self.subject, captured, at.min(far), folding);
        self.charge(equal);
        self.advance((equal == length).then_some(far))
    }

    /// Removes the choices above `base`. What undoes a write stays, for an earlier choice's sake.
    #[inline(always)]
    fn drop_choices(&mut self, base: usize) {
        self.charge(self.height - base);
        let top = std::mem::replace(&mut self.height, base);
        for index in base..top {
            if budget::pace(index).is_err() {
                self.give_up();
                return;
            }
            if let undo @ Frame::Undo { .. } = self.stack[index] {
                self.stack[self.height] = undo;
                self.height += 1;
            }
        }
    }

    /// Ends a search whose budget is exhausted before its next instruction. It cannot be resumed.
    #[inline(always)]
    fn give_up(&mut self) -> bool {
        (self.steps, self.height) = (0, 0);
        true
    }

    #[inline(always)]
    fn write(&mut self, register: Register, value: u32) -> Result<(), Stop> {
        self.push(Frame::Undo { register, value: self.registers[register as usize] })?;
        self.registers[register as usize] = value;
        Ok(())
    }

    #[inline(always)]
    fn reserve_frame(&self) -> Result<(), Stop> {
        if self.height < self.stack.len() { Ok(()) } else { Err(Stop::StackFull) }
    }

    #[inline(always)]
    fn push(&mut self, frame: Frame) -> Result<(), Stop> {
        *self.stack.get_mut(self.height).ok_or(Stop::StackFull)? = frame;
        self.height += 1;
        Ok(())
    }

    #[inline(always)]
    fn admits(&self, guard: GuardId, at: usize) -> bool {
        self.program.guards[guard as usize].admits(self.subject, at)
    }

    #[inline(always)]
    fn charge(&mut self, units: usize) {
        self.steps -= (units / UNITS_PER_STEP) as i64;
    }

    #[inline(always)]
    fn advance(&mut self, position: Option<usize>) -> Step {
        let Some(position) = position else { return Ok(false) };
        self.position = position;
        self.proceed_if(true)
    }

    #[inline(always)]
    fn proceed_if(&mut self, holds: bool) -> Step {
        self.address += 1;
        Ok(holds)
    }

    #[inline(always)]
    fn jump(&mut self, target: Address) -> Step {
        self.address = target as usize;
        Ok(true)
    }
}
