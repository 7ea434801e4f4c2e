//! `all`, `allSettled`, `any` and `race`: <https://tc39.es/ecma262/#sec-promise.all>
//!
//! The handlers of one call share a *tally*, which is a record of the slots below.

use super::{is_plain, reject_if_failed};
use crate::builtins::error::new_aggregate;
use crate::heap::{Core, Native, function};
use crate::runtime::{Call, Capability, Handle, Key, Result, Runtime};

/// An array with a hole for each outcome that is awaited. It is `undefined` once handed over.
const OUTCOMES: usize = 0;
/// The holes, and one more until the iterable has ended.
const AWAITED: usize = 1;
/// The function that is called when nothing is awaited.
const FINISH: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Combinator {
    All,
    AllSettled,
    Any,
    Race,
}

/// Each closes over the tally and its index.
static NOTE_VALUE: Native = function("", 1, |rt, call| note(rt, call, call.arg(0), false));
static NOTE_REASON: Native = function("", 1, |rt, call| note(rt, call, call.arg(0), true));
static NOTE_FULFILLED: Native =
    function("", 1, |rt, call| note_status(rt, call, "fulfilled", "value"));
static NOTE_REJECTED: Native =
    function("", 1, |rt, call| note_status(rt, call, "rejected", "reason"));

pub fn combine(rt: &mut Runtime, call: Call, combinator: Combinator) -> Result<Handle> {
    let capability = rt.new_capability(call.this)?;
    let result = subscribe_to_all(rt, call, combinator, capability);
    reject_if_failed(rt, capability, result)
}

fn subscribe_to_all(
    rt: &mut Runtime,
    call: Call,
    combinator: Combinator,
    Capability { resolve, reject, .. }: Capability,
) -> Result<()> {
    let (class, outcomes) = (call.this, rt.new_array(&[])?);
    let to_promise = rt.get(class, "resolve").and_then(|method| rt.require_callable(method))?;
    let is_builtin = rt.is_intrinsic(class, Core::Promise);
    let finish = if combinator == Combinator::Any { reject } else { resolve };
    let (tally, mut count) = (rt.new_record(&[outcomes, Handle::int(1), finish]), 0);
    rt.iterate(call.arg(0), |rt, item| {
        let promise = rt.call(to_promise, class, &[item])?;
        let handler = |native| rt.new_function(native, &[tally, Handle::int(count)]);
        let handlers = match combinator {
            Combinator::All => [handler(&NOTE_VALUE), reject],
            Combinator::AllSettled => [handler(&NOTE_FULFILLED), handler(&NOTE_REJECTED)],
            Combinator::Any => [resolve, handler(&NOTE_REASON)],
            Combinator::Race => [resolve, reject],
        };
        if combinator != Combinator::Race {
            rt.push(outcomes, Handle::HOLE)?;
            add_awaited(rt, tally, 1);
            count += 1;
        }
        // Nothing could see the promise that `then` would make.
        if is_builtin && is_plain(rt, promise) {
            return rt.then(promise, handlers[0], handlers[1], Handle::UNDEFINED);
        }
        rt.invoke(promise, Key::THEN, &handlers).map(drop)
    })?;
    if combinator == Combinator::Race || add_awaited(rt, tally, -1) > 0 {
        return Ok(());
    }
    let result = hand_over(rt, tally, combinator == Combinator::Any)?;
    match combinator {
        Combinator::Any => Err(rt.throw(result)),
        _ => rt.call(resolve, Handle::UNDEFINED, &[result]).map(drop),
    }
}

fn add_awaited(rt: &Runtime, tally: Handle, change: i32) -> i32 {
    let count = rt.internal(tally, AWAITED).as_int().unwrap_or(0) + change;
    rt.set_internal(tally, AWAITED, Handle::int(count));
    count
}

fn hand_over(rt: &mut Runtime, tally: Handle, are_errors: bool) -> Result<Handle> {
    let outcomes = rt.internal(tally, OUTCOMES);
    rt.set_internal(tally, OUTCOMES, Handle::UNDEFINED);
    if are_errors {
        new_aggregate(rt, outcomes, "All promises were rejected")
    } else {
        Ok(outcomes)
    }
}

/// Only the first outcome for an index counts.
fn note(rt: &mut Runtime, call: Call, outcome: Handle, is_error: bool) -> Result<Handle> {
    let [tally, index] = rt.internals(call.callee);
    let noted = rt.enter(|cx| {
        let (outcomes, index) =
            (cx.object(tally).internal(OUTCOMES).as_object()?, index.as_int()? as usize);
        outcomes
            .element(index)
            .is_none()
            .then(|| outcomes.set_element(cx, index, cx.value(outcome)))
    });
    if noted.is_none() || add_awaited(rt, tally, -1) > 0 {
        return Ok(Handle::UNDEFINED);
    }
    let result = hand_over(rt, tally, is_error)?;
    rt.call(rt.internal(tally, FINISH), Handle::UNDEFINED, &[result])
}

fn note_status(rt: &mut Runtime, call: Call, status: &str, field: &str) -> Result<Handle> {
    let outcome = rt.new_object();
    rt.create_property(outcome, "status", rt.key(status).handle())?;
    rt.create_property(outcome, field, call.arg(0))?;
    note(rt, call, outcome, false)
}
