//! Adds the `Checkpoint`s that make a function pay for its instructions.
//!
//! A call and a turn of a loop each spend a unit of fuel, which covers a short function or a short
//! body. One pass, in the order of the code, finds the most effort that any path leaves unpaid at each
//! block. A block gets a checkpoint if it would return, suspend or jump back with more than that unit
//! covers, or go on owing more than [`MAX_OWED_FUEL`].

use super::{Frame, LINE_BYTES, Line, tidy};
use crate::budget;
use crate::bytecode::price::{EFFORT_PER_FUEL, MAX_OWED_FUEL, Prices};
use crate::bytecode::{Constant, Instr, Label, Operand};

const MAX_OWED: usize = MAX_OWED_FUEL * EFFORT_PER_FUEL;

/// Gives the number of lines that it added.
pub fn insert(frame: &mut Frame, constants: &[Constant]) -> budget::Result<usize> {
    let payments = plan(frame, constants)?;
    if payments.is_empty() {
        return Ok(0);
    }
    let old = std::mem::take(&mut frame.lines);
    let mut places = Vec::with_capacity(old.len() + 1);
    let mut payments = payments.into_iter().peekable();
    for (index, &line) in old.iter().enumerate() {
        places.push(frame.lines.len() as Label);
        let mut due = payments.next_if(|&(at, _)| at == index).map_or(0, |(_, fuel)| fuel);
        while due > 0 {
            let fuel = u16::try_from(due).unwrap_or(u16::MAX);
            budget::allocate(LINE_BYTES)?;
            frame.lines.push(Line { instr: Instr::Checkpoint { fuel }, ..line });
            due -= usize::from(fuel);
        }
        frame.lines.push(line);
    }
    places.push(frame.lines.len() as Label);
    tidy::renumber(frame, &places)?;
    Ok(frame.lines.len() - old.len())
}

/// The lines that need a checkpoint before them, in order, with its fuel.
fn plan(frame: &mut Frame, constants: &[Constant]) -> budget::Result<Vec<(usize, usize)>> {
    let mut is_target = vec![false; frame.lines.len() + 1];
    tidy::each_label(frame, |label| is_target[*label as usize] = true)?;
    let prices = Prices { registers: frame.registers, captures: &frame.captures, constants };
    // At the start of each block. It stays zero for one that only a throw or a loop leads to.
    let mut owed_at = vec![0; frame.lines.len() + 1];
    owed_at[0] = Prices::of_entry(frame.parameters);
    let (mut payments, mut start) = (Vec::new(), 0);
    let (mut effort, mut targets) = (0, Vec::new());
    for (index, line) in frame.lines.iter().enumerate() {
        budget::step()?;
        effort += prices.of(line.instr);
        list_targets(frame, line.instr, &mut targets);
        let must_be_first = index == 0 && must_be_first(line.instr);
        let (goes_on, suspends) = (line.instr.falls_through(), suspends(line.instr));
        let ends_block = !goes_on || suspends || must_be_first || is_target[index + 1];
        if !ends_block && targets.is_empty() && effort <= MAX_OWED {
            continue;
        }
        let leaves = suspends || matches!(line.instr, Instr::Return { .. });
        let turns = targets.iter().filter(|&&target| target <= index);
        let allowances = turns.map(|&head| owed_at[head] + EFFORT_PER_FUEL);
        let allowed = allowances.fold(if leaves { EFFORT_PER_FUEL } else { MAX_OWED }, usize::min);
        let mut owed = owed_at[start] + std::mem::take(&mut effort);
        if owed > allowed && !must_be_first {
            // Where the code goes straight on, paying all of it puts the next checkpoint furthest off.
            let excess = if allowed == MAX_OWED { owed } else { owed - allowed };
            let fuel = excess.div_ceil(EFFORT_PER_FUEL);
            payments.push((start, fuel));
            owed = owed.saturating_sub(fuel * EFFORT_PER_FUEL);
        }
        if suspends {
            // The call or job that resumes it spends a unit.
            owed = 0;
        }
        start = index + 1;
        targets.extend(goes_on.then_some(start));
        for &next in targets.iter().filter(|&&next| next > index) {
            owed_at[next] = owed_at[next].max(owed);
        }
    }
    Ok(payments)
}

fn list_targets(frame: &Frame, mut instr: Instr, targets: &mut Vec<usize>) {
    targets.clear();
    instr.operands(|operand| match operand {
        Operand::Label(label) => targets.push(*label as usize),
        Operand::JumpTable(table) => {
            let labels = &frame.jump_tables[table as usize].targets;
            targets.extend(labels.iter().map(|&label| label as usize));
        }
        _ => {}
    });
}

fn must_be_first(instr: Instr) -> bool {
    matches!(instr, Instr::Arguments { .. } | Instr::Rest { .. } | Instr::CoerceThis { .. })
}

fn suspends(instr: Instr) -> bool {
    use Instr::*;
    matches!(instr, Start {} | Yield { .. } | YieldRaw { .. } | Await { .. } | Pause {})
}
