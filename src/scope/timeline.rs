//! What the builder notes about the order of events, for the passes that finish the plan.
//!
//! Within one function, and outside loops, an event with a later time never runs before one with
//! an earlier time. That is enough to tell whether a variable can change after it is captured,
//! or be used before it is written, without a flow graph.

use super::FunctionId;

/// The builder counts in steps of [`TICK`]. Hoisted functions are fitted in between.
pub type Time = u64;
pub const TICK: Time = 1 << 32;
pub const NEVER: Time = Time::MAX;

/// A loop, or code that may be skipped or left early: an index into [`Timeline::ends`].
pub type Region = usize;

#[derive(Default)]
pub struct Timeline {
    /// When each region ends; [`NEVER`] while it is open.
    pub ends: Vec<Time>,
    pub bindings: Vec<History>,
    pub scopes: Vec<ScopeTimes>,
    pub functions: Vec<FunctionTimes>,
}

pub struct History {
    /// The first write that is sure to have run for the rest of its region.
    pub initialised: Option<(Time, Region)>,
    /// The region of the latest such write.
    pub assigned_in: Option<Region>,
    pub first_use: Time,
    pub last_write: Time,
    /// The last loop that can repeat a write to one instance of the variable.
    pub rewritten_in: Option<Region>,
    /// The function that it is declared or initialised as.
    pub definition: Option<FunctionId>,
    pub is_hoisted: bool,
    pub is_aliased: bool,
}

impl History {
    pub const EMPTY: History = History {
        initialised: None,
        assigned_in: None,
        first_use: NEVER,
        last_write: 0,
        rewritten_in: None,
        definition: None,
        is_hoisted: false,
        is_aliased: false,
    };
}

pub struct ScopeTimes {
    /// How many loops are open around the scope.
    pub loop_depth: usize,
    /// When each of its statements starts, if it has hoisted functions.
    pub statements: Vec<Time>,
}

pub struct FunctionTimes {
    /// When its closure is made. For a lifted function, a time before its first call.
    pub birth: Time,
    pub is_hoisted: bool,
    /// Whether it is called where it is written.
    pub is_called_at_once: bool,
    pub needs_closure: bool,
    pub contains_eval: bool,
    /// The innermost deferred function, among this one and those around it.
    pub deferred: Option<FunctionId>,
}

impl Timeline {
    /// A time after which the variable with this history no longer changes.
    pub fn settled(&self, history: &History) -> Time {
        history.rewritten_in.map_or(0, |region| self.ends[region]).max(history.last_write)
    }

    pub fn is_initialised_at(&self, history: &History, time: Time) -> bool {
        history.initialised.is_some_and(|(start, region)| start < time && time < self.ends[region])
    }
}
