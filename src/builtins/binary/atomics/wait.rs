//! `Atomics.wait`, `waitAsync` and `notify`.
//!
//! A shared buffer has a map from each byte offset to those who wait there, oldest first: a map from
//! each one's promise to the id of its timer, if it has one.

use super::Place;
use crate::builtins::binary::buffer::Region;
use crate::builtins::binary::typed::View;
use crate::builtins::collection::{self, all_entries, new_collection};
use crate::builtins::timers;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use std::time::Duration;

/// A blocked script pays for each step of its wait what a busy loop would spend meanwhile. So fuel
/// bounds a wait, and a task that waits still pauses.
const STEP: Duration = Duration::from_millis(1);
const STEP_FUEL: usize = 5_000;

fn is_waitable(rt: &mut Runtime, view: View) -> Result<()> {
    if !matches!(view.element, ElementType::Int32 | ElementType::BigInt64) {
        return Err(rt.expected(view.object, "an Int32Array or a BigInt64Array"));
    }
    Ok(())
}

fn is_shared(rt: &mut Runtime, view: View) -> Result<()> {
    is_waitable(rt, view)?;
    if !rt.is_instance(view.whole(rt).buffer, Class::SharedArrayBuffer) {
        return Err(rt.expected(view.object, "a view of a SharedArrayBuffer"));
    }
    Ok(())
}

/// The buffer's map of waiters, and the place's key in it, if the buffer is shared.
fn address(rt: &Runtime, place: Place) -> Option<[Handle; 2]> {
    let buffer = rt.field(place.view.object, Field::VIEWED_BUFFER);
    rt.is_instance(buffer, Class::SharedArrayBuffer).then(|| {
        let Region { range, .. } = place.view.region(rt, place.index..place.index + 1);
        [rt.field(buffer, Field::WAITERS), Handle::index(range.start as u64)]
    })
}

/// The place and how long to wait there, or `None` if it does not hold the expected value.
fn arguments(rt: &mut Runtime, call: Call) -> Result<Option<(Place, Duration)>> {
    let place = Place::of(rt, call, is_shared)?;
    let ((_, expected), millis) = (place.operand(rt, call.arg(2))?, rt.to_number(call.arg(3))?);
    let seconds = if millis < 0.0 { 0.0 } else { millis.abs() / 1e3 };
    let timeout = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    Ok((place.read(rt)? == expected).then_some((place, timeout)))
}

/// Nothing can notify a script that is blocked, so only its timeout or a limit ends the wait.
pub fn wait(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let Some((_, timeout)) = arguments(rt, call)? else { return Ok(rt.string("not-equal")) };
    let (start, mut waited) = (rt.host.elapsed(), Duration::ZERO);
    while waited < timeout {
        rt.spend(STEP_FUEL)?;
        waited = timeout.min(waited + STEP);
        while rt.host.elapsed() < start + waited {
            rt.host.wait(start + waited, STEP);
            rt.check_clock()?;
        }
    }
    Ok(rt.string("timed-out"))
}

static TIME_OUT: Native = function("", 0, |rt, call| {
    let [waiters, offset, promise] = rt.internals(call.callee);
    wake(rt, [waiters, offset], promise, "timed-out").map(|()| Handle::UNDEFINED)
});

pub fn wait_async(rt: &mut Runtime, call: Call) -> Result<Handle> {
    /// A longer wait gets no timer, which would keep the event loop waiting too.
    const FOREVER: Duration = Duration::from_secs(1 << 40);
    let value = match arguments(rt, call)?.map(|(place, timeout)| (address(rt, place), timeout)) {
        Some((_, Duration::ZERO)) => rt.string("timed-out"),
        Some((Some([waiters, offset]), timeout)) => {
            let queue = collection::find(rt, waiters, offset)?;
            let queue = queue.unwrap_or_else(|| new_collection(rt, Class::Map, Handle::NULL));
            let promise = rt.new_promise();
            let task = rt.new_function(&TIME_OUT, &[waiters, offset, promise]);
            let timer = (timeout < FOREVER).then(|| timers::call_after(rt, timeout, task));
            collection::insert(rt, queue, promise, timer.map_or(Handle::UNDEFINED, Handle::index))?;
            collection::insert(rt, waiters, offset, queue).map(|()| promise)?
        }
        _ => rt.string("not-equal"),
    };
    let result = rt.new_object();
    rt.create_property(result, "async", Handle::bool(value.is_object()))?;
    rt.create_property(result, "value", value).map(|()| result)
}

fn wake(
    rt: &mut Runtime,
    [waiters, offset]: [Handle; 2],
    promise: Handle,
    outcome: &str,
) -> Result<()> {
    let Some(queue) = collection::find(rt, waiters, offset)? else { return Ok(()) };
    if let Some(timer) = collection::find(rt, queue, promise)?.and_then(Handle::as_number) {
        timers::cancel(rt, timer as u64);
    }
    if collection::remove(rt, queue, promise)? && collection::size(rt, queue) == 0 {
        collection::remove(rt, waiters, offset)?;
    }
    rt.resolve_promise(promise, rt.string(outcome))
}

pub fn notify(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (place, mut woken) = (Place::of(rt, call, is_waitable)?, 0.0);
    let most = if call.arg(2).is_undefined() { f64::INFINITY } else { rt.to_integer(call.arg(2))? };
    if let Some([waiters, offset]) = address(rt, place).filter(|_| most > 0.0)
        && let Some(queue) = collection::find(rt, waiters, offset)?
    {
        all_entries(rt, queue, &mut |rt, promise, _| {
            woken += 1.0;
            wake(rt, [waiters, offset], promise, "ok").map(|()| woken < most)
        })?;
    }
    Ok(Handle::number(woken))
}
