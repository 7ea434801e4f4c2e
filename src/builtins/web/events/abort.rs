//! `AbortController` and `AbortSignal`: <https://dom.spec.whatwg.org/#aborting-ongoing-activities>
//!
//! A signal that `AbortSignal.any` made is a *follower* of its sources. They keep it alive only
//! while something listens to it, so that a long-lived source does not collect dead followers.

use super::event::{self, Kind};
use super::target::{self, EVENT_TARGET, TARGET_PROTOTYPE, handler, set_handler};
use super::{listeners, weak_list};
use crate::builtins::collection::{self, new_collection};
use crate::builtins::timers;
use crate::builtins::web::exception::new_exception;
use crate::builtins::web::idl::*;
use crate::heap::*;
use crate::runtime::{Call, MAX_SAFE_INTEGER, Result, Runtime};
use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub struct Signal {
    is_follower: bool,
    /// Whether aborting it would be noticed by more than a look at it.
    is_heard: bool,
    /// The timer of `AbortSignal.timeout`.
    timer: Option<u64>,
}

impl Payload for Signal {
    const NAME: &'static str = "AbortSignal";
    const FIELDS: &'static [&'static str] = &[
        "listeners",
        "capturing",
        "reason",
        "removals",
        "sources",
        "followers",
        "heard followers",
    ];

    fn shown(&self) -> Shown<'_> {
        Shown::Getters("aborted")
    }
}

/// `undefined` until it is aborted.
const REASON: Field = Field::of::<Signal>("reason");
/// A weak list of the listeners that it removes.
const REMOVALS: Field = Field::of::<Signal>("removals");
/// A weak list. No source is itself a follower.
const SOURCES: Field = Field::of::<Signal>("sources");
/// A weak list, and a set of those of its items that are heard.
const FOLLOWERS: Field = Field::of::<Signal>("followers");
const HEARD_FOLLOWERS: Field = Field::of::<Signal>("heard followers");

struct Controller;

impl Payload for Controller {
    const NAME: &'static str = "AbortController";
    const FIELDS: &'static [&'static str] = &["signal"];

    fn shown(&self) -> Shown<'_> {
        Shown::Getters("signal")
    }
}

const SIGNAL: Field = Field::of::<Controller>("signal");

pub static ABORT_CONTROLLER: Intrinsic = Intrinsic::function(
    constructor("AbortController", 0, new_controller),
    &CONTROLLER_PROTOTYPE,
    &[],
);

static CONTROLLER_PROTOTYPE: Intrinsic = prototype(&[
    link("constructor", &ABORT_CONTROLLER),
    attribute("signal", controlled),
    operation("abort", 0, |rt, call| {
        controlled(rt, call)
            .and_then(|signal| abort(rt, signal, call.arg(0)))
            .map(|()| Handle::UNDEFINED)
    }),
    to_string_tag("AbortController"),
]);

pub static ABORT_SIGNAL: Intrinsic = Intrinsic::function(
    no_constructor("AbortSignal"),
    &SIGNAL_PROTOTYPE,
    &[
        operation("abort", 0, |rt, call| {
            let signal = new_signal(rt, Signal::default());
            abort(rt, signal, call.arg(0)).map(|()| signal)
        }),
        operation("timeout", 1, timeout),
        operation("any", 1, any),
    ],
)
.inheriting(&EVENT_TARGET);

static SIGNAL_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&TARGET_PROTOTYPE),
    &[
        link("constructor", &ABORT_SIGNAL),
        attribute("aborted", |rt, call| Ok(Handle::bool(!reason(rt, call)?.is_undefined()))),
        attribute("reason", reason),
        operation("throwIfAborted", 0, |rt, call| match optional(reason(rt, call)?) {
            Some(reason) => Err(rt.throw(reason)),
            None => Ok(Handle::UNDEFINED),
        }),
        attribute("onabort", |rt, call| handler::<Signal>(rt, call, "abort"))
            .with_setter(&setter("onabort", |rt, call| set_handler::<Signal>(rt, call, "abort"))),
        to_string_tag("AbortSignal"),
    ],
);

fn new_signal(rt: &Runtime, signal: Signal) -> Handle {
    rt.new_payload(rt.intrinsic(&SIGNAL_PROTOTYPE), signal, &[])
}

fn new_controller(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.require_new(&call)?;
    let prototype = rt.prototype_for(call.new_target, &CONTROLLER_PROTOTYPE)?;
    Ok(rt.new_payload(prototype, Controller, &[new_signal(rt, Signal::default())]))
}

fn controlled(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.this_payload::<Controller>(&call).map(|_| rt.field(call.this, SIGNAL))
}

fn reason(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.this_payload::<Signal>(&call).map(|_| rt.field(call.this, REASON))
}

pub fn require_signal(rt: &mut Runtime, value: Handle) -> Result<Handle> {
    rt.payload::<Signal>(value).map(|_| value).ok_or_else(|| rt.expected(value, "an AbortSignal"))
}

pub fn is_aborted(rt: &Runtime, signal: Handle) -> bool {
    !rt.field(signal, REASON).is_undefined()
}

pub fn remove_on_abort(rt: &mut Runtime, signal: Handle, listener: Handle) -> Result<()> {
    weak_list::add(rt, signal, REMOVALS, listener)?;
    note_listeners(rt, signal)
}

/// Follows each change to the listeners of a target, which may be a signal.
pub fn note_listeners(rt: &mut Runtime, target: Handle) -> Result<()> {
    let Some(signal) = rt.payload::<Signal>(target).map(|signal| *signal) else { return Ok(()) };
    let is_heard = !is_aborted(rt, target)
        && (listeners::has_any(rt, target)
            || [REMOVALS, HEARD_FOLLOWERS]
                .into_iter()
                .any(|list| rt.field(target, list).is_object()));
    if is_heard == signal.is_heard {
        return Ok(());
    }
    rt.update_payload(target, |signal: &mut Signal| signal.is_heard = is_heard);
    if let Some(timer) = signal.timer {
        timers::set_awaited(rt, timer, is_heard);
    }
    weak_list::each(rt, rt.field(target, SOURCES), |rt, source| {
        let heard = optional(rt.field(source, HEARD_FOLLOWERS));
        let heard = heard.unwrap_or_else(|| new_collection(rt, Class::Set, Handle::NULL));
        if is_heard {
            collection::insert(rt, heard, target, Handle::UNDEFINED)?;
        } else {
            collection::remove(rt, heard, target)?;
        }
        let is_empty = collection::size(rt, heard) == 0;
        rt.set_field(source, HEARD_FOLLOWERS, if is_empty { Handle::UNDEFINED } else { heard });
        note_listeners(rt, source)
    })
}

fn take(rt: &Runtime, signal: Handle, field: Field) -> Handle {
    let value = rt.field(signal, field);
    rt.set_field(signal, field, Handle::UNDEFINED);
    value
}

fn abort(rt: &mut Runtime, signal: Handle, reason: Handle) -> Result<()> {
    if is_aborted(rt, signal) {
        return Ok(());
    }
    let default = |rt: &mut Runtime| new_exception(rt, "AbortError", "This operation was aborted");
    let reason = optional(reason).map_or_else(|| default(rt), Ok)?;
    // Every follower is aborted before any listener runs.
    let aborted = rt.new_array(&[signal])?;
    rt.set_field(signal, REASON, reason);
    weak_list::each(rt, take(rt, signal, FOLLOWERS), |rt, follower| {
        if is_aborted(rt, follower) {
            return Ok(());
        }
        rt.set_field(follower, REASON, reason);
        rt.push(aborted, follower)
    })?;
    (0..rt.length_of(aborted)?).try_for_each(|index| {
        rt.scope(|rt| rt.get(aborted, index).and_then(|signal| announce(rt, signal)))
    })
}

/// It spends nothing on a signal that is not heard, which may or may not have been collected.
fn announce(rt: &mut Runtime, signal: Handle) -> Result<()> {
    note_listeners(rt, signal)?;
    take(rt, signal, SOURCES);
    weak_list::each(rt, take(rt, signal, REMOVALS), target::remove)?;
    if !listeners::has_any(rt, signal) {
        return Ok(());
    }
    let event = event::trusted(rt, Kind::Plain, rt.string("abort"))?;
    target::dispatch(rt, signal, event)
}

static TIME_OUT: Native = function("", 0, |rt, call| {
    let reason = new_exception(rt, "TimeoutError", "The operation was aborted due to timeout")?;
    abort(rt, rt.captured(&call), reason).map(|()| Handle::UNDEFINED)
});

/// The event loop waits for its timer only while the signal is heard.
fn timeout(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let millis = rt.to_number(call.arg(0))?.trunc();
    if !(0.0..=MAX_SAFE_INTEGER as f64).contains(&millis) {
        return Err(rt.expected(call.arg(0), "a number of milliseconds"));
    }
    let signal = new_signal(rt, Signal::default());
    let task = rt.new_function(&TIME_OUT, &[signal]);
    let timer = timers::call_after(rt, Duration::from_millis(millis as u64), task);
    timers::set_awaited(rt, timer, false);
    rt.update_payload(signal, |signal: &mut Signal| signal.timer = Some(timer));
    Ok(signal)
}

fn any(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let given = sequence(rt, call.arg(0), require_signal)?;
    let follower = new_signal(rt, Signal { is_follower: true, ..Signal::default() });
    for index in 0..rt.length_of(given)? {
        let reason = rt.turn(|rt| rt.get(given, index).map(|signal| rt.field(signal, REASON)))?;
        if !reason.is_undefined() {
            rt.set_field(follower, REASON, reason);
            return Ok(follower);
        }
    }
    let followed = new_collection(rt, Class::Set, Handle::NULL);
    let follow = |rt: &mut Runtime, source: Handle| {
        if collection::find(rt, followed, source)?.is_some() {
            return Ok(());
        }
        collection::insert(rt, followed, source, Handle::UNDEFINED)?;
        weak_list::add(rt, follower, SOURCES, source)?;
        weak_list::add(rt, source, FOLLOWERS, follower)
    };
    for index in 0..rt.length_of(given)? {
        rt.turn(|rt| {
            let signal = rt.get(given, index)?;
            match rt.payload::<Signal>(signal).is_some_and(|signal| signal.is_follower) {
                true => weak_list::each(rt, rt.field(signal, SOURCES), follow),
                false => follow(rt, signal),
            }
        })?;
    }
    Ok(follower)
}
