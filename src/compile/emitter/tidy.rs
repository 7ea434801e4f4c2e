//! Finishes a function: shortens its jumps, drops what cannot run, and turns labels into places.

use super::{Frame, Line};
use crate::budget;
use crate::bytecode::{Handler, Instr, Label, Operand};

/// Bounds the work on a long chain, or a cycle, of jumps.
const MAX_HOPS: usize = 8;

pub fn tidy(frame: &mut Frame) -> budget::Result {
    budget::proceed()?;
    resolve_labels(frame)?;
    thread_jumps(&mut frame.lines);
    let is_reachable = find_reachable(frame);
    for (line, &is_reachable) in frame.lines.iter().zip(&is_reachable) {
        if let (Instr::Switch { table, .. }, false) = (line.instr, is_reachable) {
            frame.jump_tables[table as usize].targets.clear();
        }
    }
    retain(frame, &is_reachable)?;
    let is_needed = drop_short_jumps(frame)?;
    retain(frame, &is_needed)
}

/// Shows `visit` every label in the function.
pub fn each_label(frame: &mut Frame, mut visit: impl FnMut(&mut Label)) -> budget::Result {
    for line in &mut frame.lines {
        budget::step()?;
        line.instr.operands(|operand| {
            if let Operand::Label(label) = operand {
                visit(label);
            }
        });
        if let Some(catcher) = &mut line.catcher {
            visit(&mut catcher.target);
        }
    }
    frame.jump_tables.iter_mut().flat_map(|table| &mut table.targets).for_each(visit);
    Ok(())
}

fn resolve_labels(frame: &mut Frame) -> budget::Result {
    let places = std::mem::take(&mut frame.labels);
    each_label(frame, |label| *label = places[*label as usize])
}

fn thread_jumps(lines: &mut [Line]) {
    // From the end, so that a chain of forward jumps is already one hop when it is met.
    for index in (0..lines.len()).rev() {
        let mut line = lines[index];
        let (Instr::Jump { target } | Instr::JumpIf { target, .. } | Instr::Branch { target, .. }) =
            &mut line.instr
        else {
            continue;
        };
        if *target as usize == index + 1 {
            continue;
        }
        for _ in 0..MAX_HOPS {
            let Instr::Jump { target: next } = lines[*target as usize].instr else { break };
            *target = next;
        }
        let landing = lines[*target as usize];
        let returns =
            matches!((line.instr, landing.instr), (Instr::Jump { .. }, Instr::Return { .. }));
        lines[index] = if returns { landing } else { line };
    }
}

fn find_reachable(frame: &Frame) -> Vec<bool> {
    let mut is_reachable = vec![false; frame.lines.len()];
    let mut pending = vec![0];
    while let Some(index) = pending.pop() {
        if std::mem::replace(&mut is_reachable[index as usize], true) {
            continue;
        }
        let Line { mut instr, catcher, .. } = frame.lines[index as usize];
        pending.extend(catcher.map(|catcher| catcher.target));
        instr.operands(|operand| match operand {
            Operand::Label(label) => pending.push(*label),
            Operand::JumpTable(table) => pending.extend(&frame.jump_tables[table as usize].targets),
            _ => {}
        });
        if instr.falls_through() {
            pending.push(index + 1);
        }
    }
    is_reachable
}

/// Finds jumps to the next line, and those that a reversed condition before them can make.
fn drop_short_jumps(frame: &mut Frame) -> budget::Result<Vec<bool>> {
    let mut is_target = vec![false; frame.lines.len() + 1];
    each_label(frame, |label| is_target[*label as usize] = true)?;
    let mut is_needed = vec![true; frame.lines.len()];
    for index in 0..frame.lines.len() {
        let Instr::Jump { target: far } = frame.lines[index].instr else { continue };
        let next = index as Label + 1;
        if far == next {
            is_needed[index] = false;
        } else if !is_target[index]
            && let Some(Line { instr, .. }) = frame.lines[..index].last_mut()
            && let Instr::JumpIf { expect, target, .. } | Instr::Branch { expect, target, .. } =
                instr
            && *target == next
        {
            (*expect, *target) = (!*expect, far);
            is_needed[index] = false;
        }
    }
    Ok(is_needed)
}

/// Removes lines. A label on one of them moves to the next that is kept.
fn retain(frame: &mut Frame, keep: &[bool]) -> budget::Result {
    let mut places = Vec::with_capacity(keep.len() + 1);
    let mut kept = 0;
    for &is_kept in keep {
        places.push(kept);
        kept += Label::from(is_kept);
    }
    if kept as usize == keep.len() {
        return Ok(());
    }
    places.push(kept);
    let mut keep = keep.iter();
    frame.lines.retain(|_| keep.next() == Some(&true));
    renumber(frame, &places)
}

/// Follows lines that have moved. `places` has the new place of each, and last that of the end.
pub fn renumber(frame: &mut Frame, places: &[Label]) -> budget::Result {
    each_label(frame, |label| *label = places[*label as usize])?;
    let moved = |line: Label| places[(line as usize).min(places.len() - 1)];
    for scope in frame.variables.stepping.iter_mut().flat_map(|it| &mut it.scopes) {
        scope.code = moved(scope.code.start)..moved(scope.code.end);
    }
    for local in &mut frame.variables.locals {
        (local.start, local.end) = (moved(local.start), moved(local.end));
    }
    Ok(())
}

pub fn handlers(lines: &[Line]) -> Vec<Handler> {
    let mut handlers = Vec::new();
    let mut start = 0;
    for run in lines.chunk_by(|a, b| a.catcher == b.catcher) {
        let end = start + run.len() as Label;
        if let Some(catcher) = run[0].catcher {
            handlers.push(Handler {
                start,
                end,
                target: catcher.target,
                exception: catcher.exception,
            });
        }
        start = end;
    }
    handlers
}
