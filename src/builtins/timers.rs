//! `setTimeout` and its relatives: <https://html.spec.whatwg.org/#timers>
//!
//! Timers run in the order of a logical clock, which moves from one timer to the next, so that a
//! slow machine does not reorder them. None runs before its delay has passed on the host's clock.

use crate::heap::{Anchor, Charge, Data, Freezing, Recipe, Schedule, recipe};
use crate::runtime::{Call, Handle, Result, Runtime};
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::time::Duration;

/// What one timer takes in the two tables, with their spare room.
const TIMER_BYTES: usize = 168;
/// How far the logical clock may fall behind the host's.
const MAX_LAG: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Timeout,
    Interval,
    /// The VM's own, which no script can clear.
    Internal,
}

#[derive(Clone)]
struct Timer {
    /// A record of the callback and its arguments.
    task: Anchor,
    delay: Duration,
    earliest: Duration,
    kind: Kind,
    /// Whether the event loop waits for it.
    is_awaited: bool,
}

#[derive(Default)]
struct Timers {
    /// By logical time, and then by id.
    queue: BTreeMap<(Duration, u64), Timer>,
    times: HashMap<u64, Duration>,
    logical_time: Duration,
    last_id: u64,
    /// How many of the timers are not awaited.
    unawaited: usize,
    charge: Charge,
}

impl Data for Timers {
    fn recipe(&self) -> Freezing<Recipe> {
        let Timers { logical_time, last_id, unawaited, .. } = *self;
        let (queue, times, bytes) = (self.queue.clone(), self.times.clone(), self.charge.bytes());
        recipe(move |meter| {
            let (queue, times, charge) = (queue.clone(), times.clone(), Charge::new(meter, bytes));
            Timers { queue, times, logical_time, last_id, unawaited, charge }
        })
    }
}

pub fn set_timeout(rt: &mut Runtime, call: Call) -> Result<Handle> {
    start(rt, call, Kind::Timeout)
}

pub fn set_interval(rt: &mut Runtime, call: Call) -> Result<Handle> {
    start(rt, call, Kind::Interval)
}

pub fn clear(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let id = rt.to_number(call.arg(0))?;
    let timers = rt.data::<Timers>();
    let timer =
        timers.times.get(&(id as u64)).and_then(|&time| timers.queue.get(&(time, id as u64)));
    if id.fract() == 0.0 && timer.is_some_and(|timer| timer.kind != Kind::Internal) {
        cancel(rt, id as u64);
    }
    Ok(Handle::UNDEFINED)
}

pub fn cancel(rt: &mut Runtime, id: u64) {
    let timers = rt.data::<Timers>();
    if let Some(timer) = timers.times.remove(&id).and_then(|time| timers.queue.remove(&(time, id)))
    {
        timers.unawaited -= usize::from(!timer.is_awaited);
        rt.release(timer.task);
        recount(rt);
    }
}

pub fn queue_microtask(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let callback = rt.require_callable(call.arg(0))?;
    rt.enqueue_callback(callback).map(|()| Handle::UNDEFINED)
}

fn start(rt: &mut Runtime, call: Call, kind: Kind) -> Result<Handle> {
    let callback = rt.require_callable(call.arg(0))?;
    let millis = rt.to_number(call.arg(1))?;
    let millis = if (0.0..=i32::MAX.into()).contains(&millis) { millis as u64 } else { 0 };
    let args = if call.args.len() > 2 { rt.new_array(call.rest(2))? } else { Handle::UNDEFINED };
    Ok(Handle::index(add(rt, [callback, args], Duration::from_millis(millis), kind)))
}

fn add(rt: &mut Runtime, task: [Handle; 2], delay: Duration, kind: Kind) -> u64 {
    let task = rt.anchor("timer", rt.new_record(&task));
    let timers = rt.data::<Timers>();
    timers.last_id += 1;
    let id = timers.last_id;
    schedule(rt, id, task, delay, kind);
    id
}

/// Starts a timer for a builtin, and gives its id.
pub fn call_after(rt: &mut Runtime, delay: Duration, callback: Handle) -> u64 {
    add(rt, [callback, Handle::UNDEFINED], delay, Kind::Internal)
}

/// A timer that is not awaited still runs when it is due, but the event loop may end before that.
#[cfg(feature = "web")]
pub fn set_awaited(rt: &mut Runtime, id: u64, is_awaited: bool) {
    let timers = rt.data::<Timers>();
    if let Some(timer) = timers.times.get(&id).and_then(|&time| timers.queue.get_mut(&(time, id))) {
        timers.unawaited =
            timers.unawaited + usize::from(!is_awaited) - usize::from(!timer.is_awaited);
        timer.is_awaited = is_awaited;
    }
}

fn schedule(rt: &mut Runtime, id: u64, task: Anchor, delay: Duration, kind: Kind) {
    // Time spent on forced collections must not change what a program prints.
    let lag = if rt.heap.schedule == Schedule::Paced { MAX_LAG } else { Duration::MAX };
    let now = rt.host.elapsed();
    let timers = rt.data::<Timers>();
    timers.logical_time = timers.logical_time.max(now.saturating_sub(lag));
    let time = timers.logical_time + delay.max(Duration::from_millis(1));
    timers
        .queue
        .insert((time, id), Timer { task, delay, earliest: now + delay, kind, is_awaited: true });
    timers.times.insert(id, time);
    recount(rt);
}

fn recount(rt: &mut Runtime) {
    let timers = rt.data::<Timers>();
    let (count, charge) = (timers.queue.len(), std::mem::take(&mut timers.charge));
    if timers.times.capacity() > 4 * count + 64 {
        timers.times.shrink_to(2 * count);
    }
    rt.enter(|cx| charge.set(&cx.meter, count * TIMER_BYTES));
    rt.data::<Timers>().charge = charge;
}

/// When the next timer may run, on the host's clock.
pub fn next_timer(rt: &mut Runtime) -> Option<Duration> {
    let timers = rt.data::<Timers>();
    let earliest = timers.queue.first_key_value()?.1.earliest;
    (timers.queue.len() > timers.unawaited || earliest <= rt.host.elapsed()).then_some(earliest)
}

/// Runs the next timer, due or not.
pub fn run_timer(rt: &mut Runtime) -> Result<()> {
    rt.turn(|rt| {
        let timers = rt.data::<Timers>();
        let Some(((time, id), timer)) = timers.queue.pop_first() else { return Ok(()) };
        timers.times.remove(&id);
        timers.unawaited -= usize::from(!timer.is_awaited);
        timers.logical_time = timers.logical_time.max(time);
        let [callback, args] = rt.internals(rt.anchored(timer.task));
        if timer.kind == Kind::Interval {
            schedule(rt, id, timer.task, timer.delay, timer.kind);
        } else {
            rt.scope(|rt| Ok(_ = rt.release(timer.task)))?;
            recount(rt);
        }
        let args = if args.is_object() { rt.list_from(args)? } else { Vec::new() };
        rt.call(callback, Handle::UNDEFINED, &args).map(drop)
    })
}

/// Cancels every timer.
pub fn clear_timers(rt: &mut Runtime) {
    let timers = rt.data::<Timers>();
    let fresh = Timers { last_id: timers.last_id, ..Timers::default() };
    for timer in std::mem::replace(timers, fresh).queue.into_values() {
        rt.enter(|cx| _ = cx.anchors.borrow_mut().release(timer.task));
    }
}
