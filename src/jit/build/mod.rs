//! From bytecode and its profile to a [`Graph`].
//!
//! The builder is an abstract interpreter: it follows each path once, with nodes in the registers,
//! and inlines, unboxes and drops repeated work as it goes. There is no later pass for those.
//!
//! Its rules:
//! - A guard hands the *whole* instruction to the interpreter, so it comes before any effect of it.
//! - A virtual object's `Id` is not kept across a merge. Only the state's own copies follow it.
//! - Fuel is spent exactly where the interpreter spends it.

mod arithmetic;
mod builtins;
mod calls;
mod construct;
mod elements;
mod escape;
mod instructions;
mod iteration;
mod limits;
mod loops;
mod merge;
mod objects;
mod properties;
mod relations;
mod scope;
mod state;
mod values;
mod variables;
mod walk;

pub use calls::{LONGEST_INLINED, MAX_INLINING_DEPTH};
pub use instructions::leaves_frame;

use super::Tier;
use super::graph::*;
use super::profile::{Profile, Site};
use crate::bytecode::Label;
use crate::heap::{Code, Ctx, Object, Value};
use foldhash::HashMap;
use loops::Forecast;
use scope::{Position, Scope};
use state::State;
use std::rc::Rc;

/// The most nodes that a graph may have. Cranelift cannot be interrupted, and this is some tens of
/// milliseconds of its work.
const MAX_SIZE: usize = 24_000;
/// About what Cranelift allocates for each node while it works.
const BYTES_PER_NODE: usize = 600;
/// The most work for all rounds together, which keeps the script's thread for some milliseconds.
const MAX_WORK: usize = 5 * MAX_SIZE;

/// The path in hand goes no further.
#[derive(Debug)]
struct Ended;

type Built<T> = Result<T, Ended>;

/// A graph, and what it relies on.
pub struct Outcome<'gc> {
    pub graph: Graph,
    /// It is wrong once one of these has died.
    pub mentioned: Vec<u64>,
    /// It is wrong once one of these has changed its layout.
    pub watched: Vec<Object<'gc>>,
    /// Each callee that was considered, with the reason if it was not inlined.
    pub callees: Vec<(Code<'gc>, Option<&'static str>)>,
    /// The instructions that it has the interpreter run.
    pub steps: Vec<(Rc<Profile>, Label)>,
}

struct Builder<'a, 'gc> {
    cx: Ctx<'gc>,
    tier: &'a Tier,
    /// The address of the byte that is set when this code must no longer run.
    stale_flag: usize,
    graph: Graph,
    state: State,
    scopes: Vec<Scope<'gc>>,
    /// What the interpreter saw at the instruction in hand.
    site: Site,
    constants: HashMap<(Repr, u64), Id>,
    /// What is known of the results of arithmetic.
    ranges: HashMap<Id, (i64, i64)>,
    /// Where each virtual object is made.
    origins: HashMap<Id, Position>,
    /// What loads from fixed addresses would give now.
    guesses: HashMap<Id, Value<'gc>>,
    mentioned: HashMap<u64, Value<'gc>>,
    watched: Vec<Object<'gc>>,
    callees: Vec<(Code<'gc>, Option<&'static str>)>,
    steps: Vec<(Rc<Profile>, Label)>,

    forecasts: &'a mut HashMap<Position, Forecast>,
    /// The [`Scope::call`] of each call that has been inlined.
    call_numbers: &'a mut HashMap<(Position, usize), usize>,
    /// Whether a loop has belied its forecast, so that the graph is wrong.
    is_mistaken: bool,
    may_peel: bool,
    /// Whether the code goes on after a poll. With no loop it is simpler to leave by a side exit.
    returns_from_polls: bool,
    has_loops: bool,
    /// How many more instructions may be inlined.
    inlining_budget: usize,
    /// The work done besides making nodes, in the same unit.
    size: usize,
    /// How many calls out, and how many loops, have been built.
    calls: usize,
    loops: usize,
    /// Whether the instruction in hand may have made this code stale.
    may_be_stale: bool,
}

/// The graph for a frame of `code` that stands at `entry`, or the reason that there is none.
pub fn build<'gc>(
    cx: Ctx<'gc>,
    tier: &Tier,
    (code, profile): (Code<'gc>, &Rc<Profile>),
    entry: Label,
    stale_flag: usize,
) -> Result<Outcome<'gc>, &'static str> {
    let (mut forecasts, mut call_numbers) = Default::default();
    let mut is_frugal = false;
    let mut returns_from_polls = !tier.shares_polls.get() || profile.has_loops();
    let mut work = 0;
    while work < MAX_WORK {
        let mut builder = Builder {
            cx,
            tier,
            stale_flag,
            graph: Graph::default(),
            state: State::default(),
            scopes: vec![Scope::new(code, profile.clone(), 0, 0)],
            site: Site::default(),
            constants: HashMap::default(),
            ranges: HashMap::default(),
            origins: HashMap::default(),
            guesses: HashMap::default(),
            mentioned: HashMap::default(),
            watched: Vec::new(),
            callees: Vec::new(),
            steps: Vec::new(),
            forecasts: &mut forecasts,
            call_numbers: &mut call_numbers,
            is_mistaken: false,
            may_peel: !is_frugal,
            returns_from_polls,
            has_loops: false,
            inlining_budget: if is_frugal { 0 } else { calls::INLINING_BUDGET },
            size: 0,
            calls: 0,
            loops: 0,
            may_be_stale: false,
        };
        builder.enter(entry);
        work += builder.size + builder.graph.nodes.len();
        if builder.is_too_large() {
            if std::mem::replace(&mut is_frugal, true) {
                return Err("it is too large");
            }
        } else if builder.has_loops && !returns_from_polls {
            returns_from_polls = true;
        } else if !builder.is_mistaken {
            let Builder { graph, mentioned, watched, callees, steps, .. } = builder;
            let mentioned = mentioned.into_keys().collect();
            return Ok(Outcome { graph, mentioned, watched, callees, steps });
        }
    }
    Err("its loops do not settle")
}

impl<'gc> Builder<'_, 'gc> {
    fn scope(&self) -> &Scope<'gc> {
        self.scopes.last().expect("the compiled function's scope stays")
    }

    fn scope_mut(&mut self) -> &mut Scope<'gc> {
        self.scopes.last_mut().expect("the compiled function's scope stays")
    }

    fn is_inlined(&self) -> bool {
        self.scopes.len() > 1
    }

    fn is_too_large(&self) -> bool {
        self.size + self.graph.nodes.len() > MAX_SIZE.min(Tier::allowance(self.cx) / BYTES_PER_NODE)
    }

    /// Has the code dropped when the layout of `object` changes.
    fn watch(&mut self, object: Object<'gc>) {
        self.mention(object);
        if !self.watched.contains(&object) {
            self.watched.push(object);
        }
    }
}
