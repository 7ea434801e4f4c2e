//! Decides where each variable lives, once the whole program is known.

use super::timeline::{NEVER, Timeline};
use super::{BindingId, BindingKind, FunctionId, Plan, Policy, Reason, Storage, hoisting, lifting};
use crate::budget;
use crate::syntax::{Span, SyntaxError};

/// The most slots in an environment, and the most captures in a closure.
const MAX_VARIABLES: usize = 65_000;
/// What a capture costs, in the plan and in the bytecode.
const CAPTURE_BYTES: usize = 16;

pub fn decide(plan: &mut Plan, timeline: &mut Timeline, policy: Policy) -> Result<(), SyntaxError> {
    for binding in &mut plan.bindings {
        binding.writes.sort_unstable_by_key(|write| write.start);
        binding.captured_by.sort_unstable();
        binding.captured_by.dedup();
    }
    lay_out_environments(plan, policy)?;
    find_definitions(plan, timeline, policy);
    find_free_variables(plan)?;
    find_environment_users(plan, timeline, policy);
    hoisting::schedule(plan, timeline, policy == Policy::Auto)?;
    if policy == Policy::Auto {
        lifting::lift(plan, timeline)?;
    }
    for function in plan.function_ids() {
        if !plan[function].is_lifted {
            plan[function].captures = lifting::captures(plan, function)?;
            budget::allocate(plan[function].captures.len() * CAPTURE_BYTES)?;
            check_count(plan[function].captures.len(), plan[function].span)?;
        }
    }
    place_captured_variables(plan, timeline, policy);
    Ok(budget::proceed()?)
}

fn check_count(count: usize, span: Span) -> Result<(), SyntaxError> {
    if count > MAX_VARIABLES {
        let message = format!("more than {MAX_VARIABLES} captured variables");
        return Err(SyntaxError { message, span });
    }
    Ok(())
}

fn lay_out_environments(plan: &mut Plan, policy: Policy) -> Result<(), SyntaxError> {
    for id in plan.binding_ids() {
        let scope = plan[id].scope;
        if plan[scope].is_settled {
            continue;
        }
        let (is_exposed, slot) = (plan[scope].is_exposed, plan[scope].slots.len());
        let is_shared = plan.is_shared(id);
        let binding = &mut plan[id];
        if is_shared && !is_exposed {
            (binding.storage, binding.reason) = (Storage::Cell, Reason::Shared);
            binding.is_used_early = true;
        } else if is_exposed || (policy == Policy::Linked && !binding.captured_by.is_empty()) {
            check_count(slot, binding.span)?;
            binding.storage = Storage::Environment(slot as u16);
            binding.reason = if is_exposed { Reason::Exposed } else { Reason::Policy };
            binding.is_used = true;
            binding.is_used_early |= is_exposed;
            plan[scope].slots.push(id);
        }
    }
    for id in plan.scope_ids() {
        let parent = plan[id].parent.map(|parent| &plan[parent]);
        let (depth, object) = parent.map_or((0, None), |it| (it.environment_depth, it.object));
        let scope = &mut plan[id];
        if !scope.is_settled {
            scope.environment_depth = depth + u32::from(!scope.slots.is_empty());
        }
        scope.object = scope.object.or(object);
    }
    Ok(())
}

/// Pairs each function with the variable that only ever holds it.
fn find_definitions(plan: &mut Plan, timeline: &Timeline, policy: Policy) {
    for (id, history) in plan.binding_ids().zip(&timeline.bindings) {
        if let Some(function) = history.definition
            && (history.is_hoisted || history.initialised.is_some())
            && history.rewritten_in.is_none()
            && !history.is_aliased
            && plan[id].writes.len() == 1
        {
            plan[function].binding = Some(id);
            plan[function].knows_itself = policy == Policy::Auto
                && plan[id].storage == Storage::Register
                && timeline.functions[function.index()].deferred != Some(function);
        }
    }
}

fn find_free_variables(plan: &mut Plan) -> budget::Result {
    for binding in plan.binding_ids() {
        let owner = plan.owner(binding);
        for index in 0..plan[binding].captured_by.len() {
            let user = plan[binding].captured_by[index];
            if plan[user].knows_itself && plan[user].binding == Some(binding) {
                continue;
            }
            let mut next = Some(user);
            while let Some(function) = next
                && next != owner
                && plan[function].free.last() != Some(&binding)
            {
                budget::allocate(2 * size_of::<BindingId>())?;
                plan[function].free.push(binding);
                next = plan[function].parent;
            }
        }
    }
    Ok(())
}

fn find_environment_users(plan: &mut Plan, timeline: &Timeline, policy: Policy) {
    for id in budget::paced(plan.function_ids()) {
        let function = &plan[id];
        let is_in_environment =
            |&binding: &BindingId| matches!(plan[binding].storage, Storage::Environment(_));
        // Uses of these objects are not noted, since one appears only when its `eval` is met.
        let is_eval_object = |object: BindingId| plan[object].kind == BindingKind::EvalVariables;
        plan[id].captures_environment =
            function.outer.is_some_and(|outer| plan[outer].environment_depth > 0)
                && (policy == Policy::Linked
                    || function.parent.is_none()
                    || timeline.functions[id.index()].contains_eval
                    || function.free.iter().any(is_in_environment)
                    || plan.objects_hiding(function.outer, None).any(is_eval_object));
    }
}

/// What the other functions do with a variable.
#[derive(Clone, Copy)]
enum Sharing {
    None,
    Passed,
    /// The earliest closure that holds it, and a time before which that is not made.
    Held(u64, FunctionId),
}

fn find_sharing(plan: &Plan, timeline: &Timeline) -> Vec<Sharing> {
    let mut sharing = vec![Sharing::None; plan.bindings.len()];
    for function in plan.function_ids() {
        for &binding in budget::paced(&plan[function].captures) {
            let entry = &mut sharing[binding.index()];
            let earliest = if let Sharing::Held(time, _) = *entry { time } else { NEVER };
            if plan[function].is_lifted {
                if earliest == NEVER {
                    *entry = Sharing::Passed;
                }
                continue;
            }
            // A closure inside a lifted function can be made by any call of that function.
            let mut maker = function;
            while let Some(parent) = plan[maker].parent
                && Some(parent) != plan.owner(binding)
                && plan[parent].is_lifted
            {
                maker = parent;
            }
            let birth = timeline.functions[maker.index()].birth;
            if plan[maker].parent == plan.owner(binding) && birth < earliest {
                *entry = Sharing::Held(birth, function);
            }
        }
    }
    sharing
}

fn place_captured_variables(plan: &mut Plan, timeline: &Timeline, policy: Policy) {
    for (id, sharing) in plan.binding_ids().zip(find_sharing(plan, timeline)) {
        let history = &timeline.bindings[id.index()];
        let can_suspend = plan.owner(id).is_some_and(|owner| plan[owner].is_coroutine);
        let is_settled = plan[plan[id].scope].is_settled;
        let binding = &mut plan[id];
        if is_settled || binding.storage != Storage::Register {
            continue;
        }
        (binding.storage, binding.reason) = match (sharing, policy, binding.foreign_write) {
            _ if history.is_aliased => (Storage::Cell, Reason::Aliased),
            (Sharing::None, ..) => continue,
            (_, Policy::Upvalue, _) if !can_suspend => (Storage::Upvalue, Reason::Policy),
            (_, Policy::Upvalue | Policy::Boxed | Policy::Linked, _) => {
                (Storage::Cell, Reason::Policy)
            }
            (_, _, Some(write)) => (Storage::Cell, Reason::WrittenByClosure(write)),
            (Sharing::Passed, ..) => (Storage::Register, Reason::Passed),
            (Sharing::Held(birth, closure), ..) if birth < timeline.settled(history) => {
                (Storage::Cell, Reason::WrittenAfterCapture(closure))
            }
            (Sharing::Held(..), ..) => (Storage::Register, Reason::Copied),
        };
    }
}
