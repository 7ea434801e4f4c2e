//! `MessageChannel` and `MessagePort`, within one VM:
//! <https://html.spec.whatwg.org/multipage/web-messaging.html#message-channels>

use super::event::{self, Kind};
use super::target::{self, EVENT_TARGET, TARGET_PROTOTYPE, handler, set_handler};
use crate::builtins::collection::{self, all_entries, new_collection};
use crate::builtins::structured_clone::{clone_with_transfer, transfer_list};
use crate::builtins::timers;
use crate::builtins::web::idl::*;
use crate::builtins::web::named_error;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub struct Port {
    is_started: bool,
    /// Whether it was closed or transferred.
    is_detached: bool,
}

impl Payload for Port {
    const NAME: &'static str = "MessagePort";
    const FIELDS: &'static [&'static str] = &["listeners", "capturing", "peer", "messages"];
}

/// The port at the other end, or `undefined`.
const PEER: Field = Field::of::<Port>("peer");
/// The events that wait to be delivered, as a set in their order.
const MESSAGES: Field = Field::of::<Port>("messages");

struct Channel;

impl Payload for Channel {
    const NAME: &'static str = "MessageChannel";
    const FIELDS: &'static [&'static str] = &["port1", "port2"];

    fn shown(&self) -> Shown<'_> {
        Shown::Getters("port1 port2")
    }
}

pub static MESSAGE_CHANNEL: Intrinsic =
    Intrinsic::function(constructor("MessageChannel", 0, new_channel), &CHANNEL_PROTOTYPE, &[]);

static CHANNEL_PROTOTYPE: Intrinsic = prototype(&[
    link("constructor", &MESSAGE_CHANNEL),
    attribute("port1", |rt, call| end(rt, call, const { Field::of::<Channel>("port1") })),
    attribute("port2", |rt, call| end(rt, call, const { Field::of::<Channel>("port2") })),
    to_string_tag("MessageChannel"),
]);

pub static MESSAGE_PORT: Intrinsic =
    Intrinsic::function(no_constructor("MessagePort"), &PORT_PROTOTYPE, &[])
        .inheriting(&EVENT_TARGET);

static PORT_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&TARGET_PROTOTYPE),
    &[
        link("constructor", &MESSAGE_PORT),
        operation("postMessage", 1, post_message),
        operation("start", 0, start),
        operation("close", 0, close),
        attribute("onmessage", |rt, call| handler::<Port>(rt, call, "message")).with_setter(
            &setter("onmessage", |rt, call| {
                set_handler::<Port>(rt, call, "message").and_then(|_| start(rt, call))
            }),
        ),
        attribute("onmessageerror", |rt, call| handler::<Port>(rt, call, "messageerror"))
            .with_setter(&setter("onmessageerror", |rt, call| {
                set_handler::<Port>(rt, call, "messageerror")
            })),
        to_string_tag("MessagePort"),
    ],
);

fn new_queue(rt: &Runtime) -> Handle {
    new_collection(rt, Class::Set, Handle::NULL)
}

/// A port with no other end yet.
pub fn new_port(rt: &Runtime) -> Handle {
    let port = rt.new_payload(rt.intrinsic(&PORT_PROTOTYPE), Port::default(), &[]);
    rt.set_field(port, MESSAGES, new_queue(rt));
    port
}

fn join(rt: &Runtime, one: Handle, other: Handle) {
    rt.set_field(one, PEER, other);
    rt.set_field(other, PEER, one);
}

fn new_channel(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.require_new(&call)?;
    let prototype = rt.prototype_for(call.new_target, &CHANNEL_PROTOTYPE)?;
    let ports = [new_port(rt), new_port(rt)];
    join(rt, ports[0], ports[1]);
    Ok(rt.new_payload(prototype, Channel, &ports))
}

fn end(rt: &mut Runtime, call: Call, field: Field) -> Result<Handle> {
    rt.this_payload::<Channel>(&call).map(|_| rt.field(call.this, field))
}

pub fn is_transferable_port(rt: &Runtime, value: Handle) -> bool {
    rt.payload::<Port>(value).is_some_and(|port| !port.is_detached)
}

/// Cuts a port off, and gives what was its other end.
fn detach(rt: &Runtime, port: Handle) -> Option<Handle> {
    rt.update_payload(port, |port| *port = Port { is_started: false, is_detached: true });
    rt.set_field(port, MESSAGES, new_queue(rt));
    let peer = optional(rt.field(port, PEER))?;
    [port, peer].into_iter().for_each(|end| rt.set_field(end, PEER, Handle::UNDEFINED));
    Some(peer)
}

/// Hands the other end and the waiting messages of `port` to a [`new_port`].
pub fn transfer_port(rt: &Runtime, port: Handle, heir: Handle) {
    rt.set_field(heir, MESSAGES, rt.field(port, MESSAGES));
    if let Some(peer) = detach(rt, port) {
        join(rt, heir, peer);
    }
}

fn close(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.this_payload::<Port>(&call)?;
    detach(rt, call.this);
    Ok(Handle::UNDEFINED)
}

/// Delivers one message to the port that it closes over, unless that has gone meanwhile.
static DELIVER: Native = function("", 0, |rt, call| {
    let [port, event] = rt.internals(call.callee);
    if collection::remove(rt, rt.field(port, MESSAGES), event)? {
        target::dispatch(rt, port, event)?;
    }
    Ok(Handle::UNDEFINED)
});

fn deliver_soon(rt: &mut Runtime, port: Handle, event: Handle) {
    timers::call_after(rt, Duration::ZERO, rt.new_function(&DELIVER, &[port, event]));
}

fn start(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if !rt.update_this(&call, |port: &mut Port| std::mem::replace(&mut port.is_started, true))? {
        all_entries(rt, rt.field(call.this, MESSAGES), &mut |rt, event, _| {
            deliver_soon(rt, call.this, event);
            Ok(true)
        })?;
    }
    Ok(Handle::UNDEFINED)
}

fn post_message(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.this_payload::<Port>(&call)?;
    require_arguments(rt, &call)?;
    let options = call.arg(1);
    let is_list = options.is_object() && rt.get_method(options, Key::ITERATOR)?.is_some();
    let list = if is_list { Some(options) } else { member(rt, options, "transfer")? };
    let transfers = transfer_list(rt, list)?;
    if collection::find(rt, transfers, call.this)?.is_some() {
        return Err(named_error(rt, "DataCloneError", "A port cannot be sent through itself"));
    }
    let is_doomed = collection::find(rt, transfers, rt.field(call.this, PEER))?.is_some();
    let data = clone_with_transfer(rt, call.arg(0), transfers)?;
    let Some(peer) = optional(rt.field(call.this, PEER)).filter(|_| !is_doomed) else {
        return Ok(Handle::UNDEFINED);
    };

    let ports = rt.new_array(&[])?;
    all_entries(rt, transfers, &mut |rt, _, heir| match is_transferable_port(rt, heir) {
        true => rt.push(ports, heir).map(|()| true),
        false => Ok(true),
    })?;
    rt.seal(ports, true)?;
    let event = event::trusted(rt, Kind::Message, rt.string("message"))?;
    rt.set_field(event, event::DATA, data);
    rt.set_field(event, event::PORTS, ports);
    collection::insert(rt, rt.field(peer, MESSAGES), event, Handle::UNDEFINED)?;
    if rt.payload::<Port>(peer).is_some_and(|peer| peer.is_started) {
        deliver_soon(rt, peer, event);
    }
    Ok(Handle::UNDEFINED)
}
