//! `setTimeout` and its relatives: <https://html.spec.whatwg.org/#timers>
//!
//! Timers run in the order of a logical clock, which moves from one timer to the next, so that a
//! slow machine does not reorder them. None runs before its delay has passed on the host's clock.

use crate::heap::{Anchor, Charge, Schedule};
use crate::runtime::{Call, Handle, Result, Runtime};
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::time::Duration;

/// What one timer takes in the two tables, with their spare room.
const TIMER_BYTES: usize = 168;
/// How far the logical clock may fall behind the host's.
const MAX_LAG: Duration = Duration::from_millis(100);

struct Timer {
    /// A record of the callback and its arguments.
    task: Anchor,
    delay: Duration,
    earliest: Duration,
    repeats: bool,
}

#[derive(Default)]
struct Timers {
    /// By logical time, and then by id.
    queue: BTreeMap<(Duration, u64), Timer>,
    times: HashMap<u64, Duration>,
    logical_time: Duration,
    last_id: u64,
    charge: Charge,
}

pub fn set_timeout(rt: &mut Runtime, call: Call) -> Result<Handle> {
    start(rt, call, false)
}

pub fn set_interval(rt: &mut Runtime, call: Call) -> Result<Handle> {
    start(rt, call, true)
}

pub fn clear(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let id = rt.to_number(call.arg(0))?;
    let timers = rt.data::<Timers>();
    if id.fract() == 0.0
        && let Some(time) = timers.times.remove(&(id as u64))
        && let Some(timer) = timers.queue.remove(&(time, id as u64))
    {
        rt.release(timer.task);
        recount(rt);
    }
    Ok(Handle::UNDEFINED)
}

pub fn queue_microtask(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let callback = rt.require_callable(call.arg(0))?;
    rt.enqueue_callback(callback).map(|()| Handle::UNDEFINED)
}

fn start(rt: &mut Runtime, call: Call, repeats: bool) -> Result<Handle> {
    let callback = rt.require_callable(call.arg(0))?;
    let millis = rt.to_number(call.arg(1))?;
    let millis = if (0.0..=i32::MAX.into()).contains(&millis) { millis as u64 } else { 0 };
    let args = if call.args.len() > 2 { rt.new_array(call.rest(2))? } else { Handle::UNDEFINED };
    let task = rt.anchor("timer", rt.new_record(&[callback, args]));
    let timers = rt.data::<Timers>();
    timers.last_id += 1;
    let id = timers.last_id;
    schedule(rt, id, task, Duration::from_millis(millis), repeats);
    Ok(Handle::index(id))
}

fn schedule(rt: &mut Runtime, id: u64, task: Anchor, delay: Duration, repeats: bool) {
    // Time spent on forced collections must not change what a program prints.
    let lag = if rt.heap.schedule == Schedule::Paced { MAX_LAG } else { Duration::MAX };
    let now = rt.host.elapsed();
    let timers = rt.data::<Timers>();
    timers.logical_time = timers.logical_time.max(now.saturating_sub(lag));
    let time = timers.logical_time + delay.max(Duration::from_millis(1));
    timers.queue.insert((time, id), Timer { task, delay, earliest: now + delay, repeats });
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
    rt.data::<Timers>().queue.first_key_value().map(|(_, timer)| timer.earliest)
}

/// Runs the next timer, due or not.
pub fn run_timer(rt: &mut Runtime) -> Result<()> {
    rt.turn(|rt| {
        let timers = rt.data::<Timers>();
        let Some(((time, id), timer)) = timers.queue.pop_first() else { return Ok(()) };
        timers.times.remove(&id);
        timers.logical_time = timers.logical_time.max(time);
        let [callback, args] = rt.internals(rt.anchored(timer.task));
        if timer.repeats {
            schedule(rt, id, timer.task, timer.delay, true);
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
