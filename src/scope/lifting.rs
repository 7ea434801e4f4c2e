//! Lambda lifting: a function that is only ever called takes its free variables as arguments.

use super::timeline::Timeline;
use super::{BindingId, FunctionId, Plan, Reason, ScopeKind, Storage};
use crate::budget;
use std::collections::VecDeque;

/// Past this, passing the variables on each call costs more than making one closure.
const MAX_EXTRA_ARGUMENTS: usize = 6;

/// Chooses the functions to lift, and fills in their captures.
pub fn lift(plan: &mut Plan, timeline: &Timeline) -> budget::Result {
    let candidates: Vec<_> =
        plan.function_ids().filter(|&function| is_candidate(plan, timeline, function)).collect();
    for &function in &candidates {
        set_lifted(plan, function, true);
    }
    let mut callers = vec![Vec::new(); plan.functions.len()];
    for &function in &candidates {
        for &binding in &plan[function].free {
            if let Storage::Lifted(callee) = plan[binding].storage {
                callers[callee.index()].push(function);
            }
        }
    }
    // The first round leaves behind the arguments of callees that it gave up on.
    for _ in 0..2 {
        candidates.iter().for_each(|&function| plan[function].captures.clear());
        propagate(plan, &candidates, &callers)?;
    }
    Ok(())
}

fn is_candidate(plan: &Plan, timeline: &Timeline, id: FunctionId) -> bool {
    let (function, times) = (&plan[id], &timeline.functions[id.index()]);
    let is_only_called = |binding: BindingId| {
        let binding = &plan[binding];
        binding.escape.is_none()
            && binding.storage == Storage::Register
            && (times.is_hoisted || !binding.is_used_early)
            // Otherwise a call could find its variables gone, or replaced by those of a later turn.
            && function.outer == Some(binding.scope)
            && plan[binding.scope].kind != ScopeKind::Turn
    };
    !times.needs_closure
        && !function.captures_environment
        && (times.is_called_at_once || function.binding.is_some_and(is_only_called))
}

fn set_lifted(plan: &mut Plan, function: FunctionId, is_lifted: bool) {
    plan[function].is_lifted = is_lifted;
    if let Some(binding) = plan[function].binding {
        (plan[binding].storage, plan[binding].reason) = match is_lifted {
            true => (Storage::Lifted(function), Reason::OnlyCalled),
            false => (Storage::Register, Reason::NotCaptured),
        };
    }
}

/// Grows the arguments of each lifted function by those of its callees, until none changes.
fn propagate(
    plan: &mut Plan,
    candidates: &[FunctionId],
    callers: &[Vec<FunctionId>],
) -> budget::Result {
    let mut queue: VecDeque<_> = candidates.iter().copied().collect();
    let mut is_queued = vec![true; plan.functions.len()];
    while let Some(function) = queue.pop_front() {
        is_queued[function.index()] = false;
        if !plan[function].is_lifted {
            continue;
        }
        let arguments = captures(plan, function)?;
        if arguments.len() > MAX_EXTRA_ARGUMENTS {
            set_lifted(plan, function, false);
            plan[function].captures.clear();
        } else if arguments != plan[function].captures {
            plan[function].captures = arguments;
        } else {
            continue;
        }
        for &caller in &callers[function.index()] {
            if !std::mem::replace(&mut is_queued[caller.index()], true) {
                queue.push_back(caller);
            }
        }
    }
    Ok(())
}

/// The captures of `function` so far, its free variables, and what its lifted callees need.
pub fn captures(plan: &Plan, function: FunctionId) -> budget::Result<Vec<BindingId>> {
    let mut captures = plan[function].captures.clone();
    for &binding in &plan[function].free {
        match plan[binding].storage {
            Storage::Lifted(callee) => captures.extend(&plan[callee].captures),
            Storage::Environment(_) => {}
            _ => captures.push(binding),
        }
    }
    budget::steps(1 + captures.len())?;
    captures.sort_unstable();
    captures.dedup();
    Ok(captures)
}
