//! Decides when each function declaration gets its closure, and what may be used too early.
//!
//! Nothing can tell when a closure was made until something uses it. Made late, and after the
//! functions that it names, it finds more of its variables settled, and can copy them.

use super::timeline::{NEVER, Time, Timeline};
use super::{BindingId, FunctionId, Hoisted, Plan, ScopeId};
use crate::budget;
use crate::native_stack;

pub fn schedule(plan: &mut Plan, timeline: &mut Timeline, may_delay: bool) -> budget::Result {
    for function in plan.function_ids() {
        if !timeline.functions[function.index()].is_hoisted {
            note_uses(plan, timeline, function)?;
        }
    }
    // A function can only hurry those of its own scope, or of one further out.
    for scope in plan.scope_ids().rev() {
        let mut declarations = std::mem::take(&mut plan[scope].hoisted);
        let is_delayed = may_delay && !plan[scope].is_exposed;
        for declaration in &mut declarations {
            let history = &timeline.bindings[declaration.binding.index()];
            let needed = if is_delayed && !history.is_aliased { history.first_use } else { 0 };
            let starts = &timeline.scopes[scope.index()].statements;
            declaration.statement = starts.partition_point(|&at| at <= needed).max(1) as u32 - 1;
            timeline.functions[declaration.function.index()].birth = NEVER;
        }
        declarations.sort_by_key(|declaration| declaration.statement);
        let mut order = Order { plan, timeline, scope, offset: 0 };
        for declaration in &declarations {
            order.make(declaration.binding, declaration.statement);
        }
        for declaration in &declarations {
            note_uses(plan, timeline, declaration.function)?;
        }
    }
    Ok(())
}

/// Counts the making of `function` as a use of the variables that it takes from its parent.
fn note_uses(plan: &mut Plan, timeline: &mut Timeline, function: FunctionId) -> budget::Result {
    let birth = timeline.functions[function.index()].birth;
    budget::steps(1 + plan[function].free.len())?;
    for index in 0..plan[function].free.len() {
        let binding = plan[function].free[index];
        if plan.owner(binding) != plan[function].parent || plan[plan[binding].scope].is_settled {
            continue;
        }
        let history = &timeline.bindings[binding.index()];
        plan[binding].is_used_early |= match history.definition.filter(|_| history.is_hoisted) {
            // One of another scope is scheduled later, in time for this use.
            Some(other) => {
                plan[other].outer == plan[function].outer
                    && timeline.functions[function.index()].is_hoisted
                    && birth <= timeline.functions[other.index()].birth
            }
            None => !timeline.is_initialised_at(history, birth),
        };
        let first_use = &mut timeline.bindings[binding.index()].first_use;
        *first_use = birth.min(*first_use);
    }
    Ok(())
}

struct Order<'a> {
    plan: &'a mut Plan,
    timeline: &'a mut Timeline,
    scope: ScopeId,
    /// Tells apart the times of the functions that are made before one statement.
    offset: Time,
}

impl Order<'_> {
    /// Schedules the function of `binding`, after the others of this scope that it names.
    fn make(&mut self, binding: BindingId, statement: u32) {
        let history = &self.timeline.bindings[binding.index()];
        let is_sibling = history.is_hoisted && self.plan[binding].scope == self.scope;
        let Some(function) = history.definition.filter(|_| is_sibling) else { return };
        let start = self.timeline.scopes[self.scope.index()].statements[statement as usize];
        let birth = &mut self.timeline.functions[function.index()].birth;
        if *birth != NEVER {
            return;
        }
        *birth = start;
        for index in 0..self.plan[function].free.len() {
            let named = self.plan[function].free[index];
            native_stack::ensure(|| self.make(named, statement));
        }
        self.offset += 2;
        self.timeline.functions[function.index()].birth = start + self.offset;
        let last_write = &mut self.timeline.bindings[binding.index()].last_write;
        *last_write = (start + self.offset + 1).max(*last_write);
        self.plan[self.scope].hoisted.push(Hoisted { statement, binding, function });
    }
}
