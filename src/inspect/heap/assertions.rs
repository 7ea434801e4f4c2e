//! `assertCollected` and `assertNoGrowth`, which fail with the path that holds the memory.
//!
//! In a script each look at the heap is made from a timer, since only then have the jobs run and the
//! `WeakRef`s let go of their targets.

use super::wording::Count;
use super::{Growth, Path, Report, Size, watch};
use crate::builtins::set_timeout;
use crate::heap::{Class, Core, Field, Native, Payload, function};
use crate::runtime::{Call, Event, Handle, Result, Runtime, Stop};
use std::fmt::{self, Display, Formatter};

const WARM_UP_CALLS: u64 = 16;
const FIRST_BATCH: u64 = 64;
/// Growth that lasts for this many calls is a leak, and no cache that is filling.
const MAX_CALLS: u64 = 2048;
/// So is growth of this much in one batch after the first.
const MAX_BATCH_BYTES: isize = 16 << 20;

/// What one look at the heap costs: in fuel for a small heap, and in full collections for any.
const LOOK_FUEL: usize = 4096;
const LOOK_WEIGHT: u64 = 16;

pub static ASSERTIONS: [Native; 2] = [
    function("assertCollected", 1, assert_collected),
    function("assertNoGrowth", 1, assert_no_growth),
];

/// Memory that should have been freed. It displays as text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Leak {
    /// What grew, and over how many calls, if growth was looked for.
    pub growth: Option<(Growth, u64)>,
    /// What holds the memory.
    pub path: Option<Path>,
}

/// How a function is checked for growth. By default it is called in batches that double, until one
/// leaves nothing behind or about 2,000 calls have been made, so that a small cache may fill.
#[derive(Clone, Copy, Debug, Default)]
pub struct GrowthCheck {
    /// The calls before the heap is first measured. The default is 16.
    pub warm_up: Option<u64>,
    /// Measures once, over this many calls.
    pub calls: Option<u64>,
    /// The bytes that a batch may leave behind. The default is one for each call.
    pub max_growth: Option<usize>,
}

/// A [`GrowthCheck`] under way.
#[derive(Clone)]
pub struct Batches {
    check: GrowthCheck,
    /// The calls that are still to be made before the next look at the heap.
    pub remaining: u64,
    size: u64,
    made: u64,
    before: Option<Report>,
}

impl Batches {
    pub fn new(check: GrowthCheck) -> Self {
        let size = check.warm_up.unwrap_or(WARM_UP_CALLS);
        Batches { check, remaining: size, size, made: 0, before: None }
    }

    /// Looks at the heap after a batch. Gives the verdict, unless another batch is needed.
    pub fn measure(&mut self, rt: &mut Runtime) -> Option<Option<Leak>> {
        let snapshot = watch::snapshot(rt);
        let report = snapshot.report();
        if let Some(before) = &self.before {
            let growth = Growth::between(("before", before), ("after", &report));
            let allowed = self.check.max_growth.map_or(self.size, |bytes| bytes as u64);
            if u64::try_from(growth.data_bytes()).ok().is_none_or(|bytes| bytes <= allowed) {
                return Some(None);
            }
            let is_large = self.made > 0 && growth.data_bytes() > MAX_BATCH_BYTES;
            self.made += self.size;
            if self.check.calls.is_some() || self.made >= MAX_CALLS || is_large {
                let path = growth.changes.first().and_then(|change| snapshot.why_holder(change));
                return Some(Some(Leak { growth: Some((growth, self.size)), path }));
            }
        }
        self.size = self.check.calls.unwrap_or(self.made.max(FIRST_BATCH));
        (self.remaining, self.before) = (self.size, Some(report));
        None
    }
}

impl Payload for Batches {
    const NAME: &'static str = "GrowthCheck";
    const FIELDS: &'static [&'static str] = &["promise", "function"];
}

const PROMISE: Field = Field::of::<Batches>("promise");
const FUNCTION: Field = Field::of::<Batches>("function");

/// What keeps the target of a weak slot alive, if anything does.
pub fn survivor(rt: &mut Runtime, slot: Handle) -> Option<Leak> {
    watch::paths_to_target(rt, slot).map(|path| Leak { growth: None, path: Some(path) })
}

fn assert_collected(rt: &mut Runtime, call: Call) -> Result<Handle> {
    static CHECK: Native = function("", 0, |rt, call| {
        let [promise, slot] = rt.internals(call.callee);
        let leak = survivor(rt, slot);
        conclude(rt, promise, leak)
    });
    if !rt.is_instance(call.arg(0), Class::WeakRef) {
        return Err(rt.expected(call.arg(0), "a WeakRef"));
    }
    let slot = rt.enter(|cx| cx.root(cx.object(call.arg(0)).field(Field::WEAK_TARGET)));
    let promise = rt.new_promise();
    later(rt, rt.new_function(&CHECK, &[promise, slot])).map(|_| promise)
}

fn assert_no_growth(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (body, mut check) = (rt.require_callable(call.arg(0))?, GrowthCheck::default());
    if !call.arg(1).is_undefined() {
        let options = rt.require_object(call.arg(1))?;
        check.warm_up = count(rt, options, "warmUp", 0)?;
        check.calls = count(rt, options, "calls", 1)?;
        check.max_growth = count(rt, options, "maxGrowth", 0)?.map(|bytes| bytes as usize);
    }
    let promise = rt.new_promise();
    let state = rt.new_payload(Handle::NULL, Batches::new(check), &[promise, body]);
    later(rt, rt.new_function(&GO_ON, &[state])).map(|_| promise)
}

fn count(rt: &mut Runtime, options: Handle, name: &str, least: u32) -> Result<Option<u64>> {
    let given = rt.get(options, name)?;
    match given.as_number() {
        _ if given.is_undefined() => Ok(None),
        Some(number) if number >= least.into() && number.fract() == 0.0 => Ok(Some(number as u64)),
        _ => Err(rt.range_error(format_args!("{name} must be a whole number from {least} up"))),
    }
}

/// Each holds the state of the check.
static GO_ON: Native = function("", 0, |rt, call| {
    let state = rt.captured(&call);
    let result = run_batch(rt, state);
    match rt.catch(result)? {
        Ok(()) => Ok(Handle::UNDEFINED),
        Err(thrown) => fail(rt, state, thrown),
    }
});
static FAIL: Native = function("", 1, |rt, call| {
    let state = rt.captured(&call);
    fail(rt, state, call.arg(0))
});
static MEASURE: Native = function("", 0, |rt, call| {
    let state = rt.captured(&call);
    let mut batches = Batches::clone(&rt.payload(state).expect("it was made with one"));
    let verdict = batches.measure(rt);
    rt.update_payload(state, |old| *old = batches);
    match verdict {
        Some(leak) => conclude(rt, rt.field(state, PROMISE), leak),
        None => later(rt, rt.new_function(&GO_ON, &[state])),
    }
});

/// Calls the function until the batch is complete, or until it has to be waited for.
fn run_batch(rt: &mut Runtime, state: Handle) -> Result<()> {
    let take_one = |it: &mut Batches| it.remaining.checked_sub(1).map(|left| it.remaining = left);
    while rt.update_payload(state, take_one).flatten().is_some() {
        let is_waiting = rt.turn(|rt| {
            let result = rt.call(rt.field(state, FUNCTION), Handle::UNDEFINED, &[])?;
            if result.is_object() {
                let [go_on, fail] = [&GO_ON, &FAIL].map(|it| rt.new_function(it, &[state]));
                rt.when_settled(result, go_on, fail)?;
            }
            Ok(result.is_object())
        })?;
        if is_waiting {
            return Ok(());
        }
    }
    later(rt, rt.new_function(&MEASURE, &[state])).map(drop)
}

fn fail(rt: &mut Runtime, state: Handle, reason: Handle) -> Result<Handle> {
    rt.reject_promise(rt.field(state, PROMISE), reason).map(|()| Handle::UNDEFINED)
}

fn later(rt: &mut Runtime, callback: Handle) -> Result<Handle> {
    rt.spend(LOOK_FUEL)?;
    rt.count_forced_collection(LOOK_WEIGHT, Stop::Fuel)?;
    let nothing = Handle::UNDEFINED;
    set_timeout(rt, Call { callee: nothing, this: nothing, new_target: nothing, args: &[callback] })
}

fn conclude(rt: &mut Runtime, promise: Handle, leak: Option<Leak>) -> Result<Handle> {
    rt.notify(Event::LifetimeSeen);
    rt.check_clock()?;
    match leak {
        Some(leak) => {
            let error = rt.new_error(Core::ErrorPrototype, leak.to_string().trim_end());
            rt.reject_promise(promise, error)?;
        }
        None => rt.resolve_promise(promise, Handle::UNDEFINED)?,
    }
    Ok(Handle::UNDEFINED)
}

impl Display for Leak {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match &self.growth {
            Some((growth, calls)) => {
                let (size, calls) =
                    (Size(growth.data_bytes().unsigned_abs()), Count(*calls as usize));
                write!(
                    out,
                    "The heap grew by {size} in the last {calls} calls\n{}",
                    growth.account()
                )?;
            }
            None => writeln!(out, "The value is still alive after a collection")?,
        }
        self.path.iter().try_for_each(|path| path.fmt(out))
    }
}
