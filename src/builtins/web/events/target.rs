//! `EventTarget`: <https://dom.spec.whatwg.org/#interface-eventtarget>

use super::abort::{self, Signal};
use super::channel::Port;
use super::event::{self, Event};
use super::listeners::{self, CALLBACK, HANDLER, Listener, OWNER, Target};
use super::report;
use crate::builtins::web::idl::*;
use crate::builtins::web::named_error;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

pub static EVENT_TARGET: Intrinsic =
    Intrinsic::function(constructor("EventTarget", 0, construct), &TARGET_PROTOTYPE, &[]);

pub static TARGET_PROTOTYPE: Intrinsic = prototype(&[
    link("constructor", &EVENT_TARGET),
    operation("addEventListener", 2, add_listener),
    operation("removeEventListener", 2, remove_listener),
    operation("dispatchEvent", 1, dispatch_event),
    to_string_tag("EventTarget"),
]);

fn construct(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.require_new(&call)?;
    let prototype = rt.prototype_for(call.new_target, &TARGET_PROTOTYPE)?;
    Ok(rt.new_payload(prototype, Target, &[]))
}

fn require_target(rt: &mut Runtime, call: &Call) -> Result<()> {
    let is_target = rt.payload::<Target>(call.this).is_some()
        || rt.payload::<Signal>(call.this).is_some()
        || rt.payload::<Port>(call.this).is_some();
    if is_target { require_arguments(rt, call) } else { Err(rt.wrong_receiver(call)) }
}

/// The type, the callback, and whether it captures.
fn listener_arguments(rt: &mut Runtime, call: &Call) -> Result<(Handle, Option<Handle>, bool)> {
    require_target(rt, call)?;
    let name = rt.to_string(call.arg(0))?;
    let callback = Some(call.arg(1)).filter(|callback| !callback.is_nullish());
    let callback = callback.map(|callback| rt.require_object(callback)).transpose()?;
    let options = call.arg(2);
    let captures =
        if options.is_object() { flag(rt, options, "capture")? } else { rt.is_truthy(options) };
    Ok((name, callback, captures))
}

fn add_listener(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (name, callback, captures) = listener_arguments(rt, &call)?;
    let options = if call.arg(2).is_object() { call.arg(2) } else { Handle::UNDEFINED };
    let (is_once, is_passive) = (flag(rt, options, "once")?, flag(rt, options, "passive")?);
    let signal =
        member(rt, options, "signal")?.map(|it| abort::require_signal(rt, it)).transpose()?;
    if let Some(callback) = callback
        && !signal.is_some_and(|signal| abort::is_aborted(rt, signal))
        && listeners::find(rt, call.this, name, callback, captures)?.is_none()
    {
        let options = Listener { captures, is_once, is_passive, ..Listener::default() };
        let listener = listeners::add(rt, call.this, name, callback, options)?;
        abort::note_listeners(rt, call.this)?;
        signal.map(|signal| abort::remove_on_abort(rt, signal, listener)).transpose()?;
    }
    Ok(Handle::UNDEFINED)
}

pub fn remove(rt: &mut Runtime, listener: Handle) -> Result<()> {
    listeners::remove(rt, listener)?;
    abort::note_listeners(rt, rt.field(listener, OWNER))
}

fn remove_listener(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if let (name, Some(callback), captures) = listener_arguments(rt, &call)?
        && let Some(listener) = listeners::find(rt, call.this, name, callback, captures)?
    {
        remove(rt, listener)?;
    }
    Ok(Handle::UNDEFINED)
}

/// The getter of a property such as `onabort`, on the class `T`.
pub fn handler<T: Payload>(rt: &mut Runtime, call: Call, name: &str) -> Result<Handle> {
    rt.this_payload::<T>(&call)?;
    let listener = listeners::find(rt, call.this, rt.string(name), HANDLER, false)?;
    Ok(listener.map_or(Handle::NULL, |listener| rt.field(listener, CALLBACK)))
}

/// Its setter. A handler that replaces another keeps its place among the listeners.
pub fn set_handler<T: Payload>(rt: &mut Runtime, call: Call, name: &str) -> Result<Handle> {
    rt.this_payload::<T>(&call)?;
    let (name, callback) = (rt.string(name), call.arg(0));
    match (listeners::find(rt, call.this, name, HANDLER, false)?, callback.is_object()) {
        (Some(listener), true) => rt.set_field(listener, CALLBACK, callback),
        (Some(listener), false) => remove(rt, listener)?,
        (None, true) => {
            let options = Listener { is_handler: true, ..Listener::default() };
            listeners::add(rt, call.this, name, callback, options)?;
            abort::note_listeners(rt, call.this)?;
        }
        (None, false) => {}
    }
    Ok(Handle::UNDEFINED)
}

fn dispatch_event(rt: &mut Runtime, call: Call) -> Result<Handle> {
    require_target(rt, &call)?;
    let event = call.arg(0);
    if rt.payload::<Event>(event).ok_or_else(|| rt.expected(event, "an Event"))?.is_dispatching {
        return Err(named_error(rt, "InvalidStateError", "The event is already being dispatched"));
    }
    change(rt, event, |event| event.is_trusted = false);
    dispatch(rt, call.this, event)?;
    Ok(Handle::bool(!state(rt, event).is_canceled))
}

fn state(rt: &Runtime, event: Handle) -> Event {
    rt.payload(event).map_or_else(Event::default, |event| *event)
}

fn change(rt: &Runtime, event: Handle, change: impl FnOnce(&mut Event)) {
    rt.update_payload(event, change);
}

/// Calls the listeners, those that capture first. With no tree, the event goes no further.
pub fn dispatch(rt: &mut Runtime, target: Handle, event: Handle) -> Result<()> {
    rt.set_field(event, event::TARGET, target);
    change(rt, event, |event| event.is_dispatching = true);
    let result = [true, false].into_iter().try_for_each(|captures| {
        let list = listeners::snapshot(rt, target, rt.field(event, event::TYPE), captures)?;
        let Some(list) = list.filter(|_| !state(rt, event).is_stopped) else { return Ok(()) };
        (0..rt.length_of(list)?).try_for_each(|index| {
            rt.turn(|rt| rt.get(list, index).and_then(|listener| notify(rt, listener, event)))
        })
    });
    change(rt, event, |event| {
        (event.is_dispatching, event.is_stopped, event.is_stopped_at_once) = (false, false, false);
    });
    result
}

fn notify(rt: &mut Runtime, listener: Handle, event: Handle) -> Result<()> {
    let options = rt.payload::<Listener>(listener).map(|options| *options);
    let is_wanted =
        |options: &Listener| !options.is_removed && !state(rt, event).is_stopped_at_once;
    let Some(options) = options.filter(is_wanted) else { return Ok(()) };
    if options.is_once {
        remove(rt, listener)?;
    }
    change(rt, event, |event| event.is_in_passive_listener = options.is_passive);
    let callback = rt.field(listener, CALLBACK);
    let result = match (rt.is_callable(callback), options.is_handler) {
        (true, _) => rt.call(callback, rt.field(listener, OWNER), &[event]),
        (false, false) => rt.invoke(callback, "handleEvent", &[event]),
        (false, true) => Ok(Handle::UNDEFINED),
    };
    change(rt, event, |event| event.is_in_passive_listener = false);
    match rt.catch(result)? {
        Ok(answer) => {
            let cancels = options.is_handler && answer.as_bool() == Some(false);
            change(rt, event, |event| event.cancel_if(cancels));
            Ok(())
        }
        Err(error) => report(rt, error),
    }
}
