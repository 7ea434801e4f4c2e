//! Which items a full collection must keep, and which it may.

use super::frame::Frame;
use super::{EnvironmentId, GLOBAL, Model, Value};
use crate::testing::tree::Function;
use foldhash::HashSet;
use std::collections::BTreeSet;

/// The ids of the items that outlive a job. The two sets are equal unless a suspended frame
/// holds an item.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// Reachable without looking into a suspended frame, or used by a later job.
    pub at_least: BTreeSet<usize>,
    /// Reachable when a suspended frame holds everything that it has in scope.
    pub at_most: BTreeSet<usize>,
}

/// What is alive after one job, by each of the two meanings of capture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Alive {
    /// A closure holds the variables that it names, as under the flat policies.
    pub by_variable: Bounds,
    /// A closure holds every captured variable of the scopes around it, as under `linked`.
    pub by_environment: Bounds,
}

impl Alive {
    /// Raises the lower bounds by the items that are `used_later`.
    pub(super) fn require(&mut self, used_later: impl Fn(usize) -> bool) {
        for bounds in [&mut self.by_variable, &mut self.by_environment] {
            bounds.at_least.extend(bounds.at_most.iter().filter(|&&item| used_later(item)));
        }
    }
}

impl Model<'_> {
    pub(super) fn alive(&self) -> Alive {
        let bounds = |by_environment| {
            let reach = |into_frames| {
                Walk { model: self, by_environment, into_frames, pending: Vec::new() }.items()
            };
            Bounds { at_least: reach(false), at_most: reach(true) }
        };
        Alive { by_variable: bounds(false), by_environment: bounds(true) }
    }
}

struct Walk<'a, 'program> {
    model: &'a Model<'program>,
    by_environment: bool,
    into_frames: bool,
    pending: Vec<Value<'program>>,
}

impl<'program> Walk<'_, 'program> {
    fn items(mut self) -> BTreeSet<usize> {
        let (mut items, mut closures, mut generators) =
            (BTreeSet::new(), HashSet::default(), HashSet::default());
        self.hold_scope(GLOBAL);
        if self.into_frames {
            self.model.waiting.iter().for_each(|frame| self.hold_frame(frame));
        }
        while let Some(value) = self.pending.pop() {
            match value {
                Value::Item(id) if items.insert(id + 1) => {
                    let item = &self.model.items[id];
                    self.pending.extend([item.link, item.run, item.class]);
                }
                // Only one function has this parameter.
                Value::Closure(function, around)
                    if closures.insert((function.parameter, around)) =>
                {
                    self.hold_captures(function, around);
                }
                Value::Generator(id) if self.into_frames && generators.insert(id) => {
                    self.model.generators[id].iter().for_each(|frame| self.hold_frame(frame));
                }
                _ => {}
            }
        }
        items
    }

    fn hold_frame(&mut self, frame: &Frame<'program>) {
        self.hold_captures(frame.function, frame.around);
        // Its parameters may have a scope of their own, around the others.
        let model = self.model;
        let own = |scope| model.chain(scope).take_while(|&it| it != frame.around);
        frame.scopes().flat_map(own).for_each(|scope| self.hold_scope(scope));
        self.pending.extend(frame.pending_values());
    }

    fn hold_scope(&mut self, scope: EnvironmentId) {
        self.pending.extend(self.model.environments[scope].values.iter().map(|entry| entry.1));
    }

    fn hold_captures(&mut self, function: &Function, around: EnvironmentId) {
        let model = self.model;
        let entries = model.chain(around).flat_map(|scope| &model.environments[scope].values);
        for (variable, value) in entries {
            let is_held = match self.by_environment {
                true => model.program.variables[*variable].is_captured,
                false => function.free.contains(variable),
            };
            if is_held {
                self.pending.push(*value);
            }
        }
    }
}
