//! `Event`, `CustomEvent` and `MessageEvent`: <https://dom.spec.whatwg.org/#interface-event>

use crate::builtins::web::idl::*;
use crate::heap::*;
use crate::runtime::{Call, Descriptor, Result, Runtime};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Plain,
    Custom,
    Message,
}

#[derive(Clone, Copy, Default)]
pub struct Event {
    kind: Kind,
    bubbles: bool,
    is_cancelable: bool,
    is_composed: bool,
    time_stamp: f64,
    pub is_trusted: bool,
    pub is_canceled: bool,
    pub is_dispatching: bool,
    pub is_in_passive_listener: bool,
    pub is_stopped: bool,
    pub is_stopped_at_once: bool,
}

impl Payload for Event {
    const NAME: &'static str = "Event";
    const FIELDS: &'static [&'static str] =
        &["type", "target", "data", "ports", "origin", "lastEventId", "source"];

    fn shown(&self) -> Shown<'_> {
        Shown::Getters(match self.kind {
            Kind::Plain => "type defaultPrevented cancelable timeStamp",
            Kind::Custom => "type defaultPrevented cancelable timeStamp detail",
            Kind::Message => "type defaultPrevented cancelable timeStamp data",
        })
    }
}

pub const TYPE: Field = Field::of::<Event>("type");
pub const TARGET: Field = Field::of::<Event>("target");
/// A custom event's `detail` too.
pub const DATA: Field = Field::of::<Event>("data");
pub const PORTS: Field = Field::of::<Event>("ports");
const ORIGIN: Field = Field::of::<Event>("origin");
const LAST_ID: Field = Field::of::<Event>("lastEventId");
const SOURCE: Field = Field::of::<Event>("source");

const AT_TARGET: i32 = 2;

static PHASES: &[Row] = &[
    code("NONE", 0),
    code("CAPTURING_PHASE", 1),
    code("AT_TARGET", AT_TARGET),
    code("BUBBLING_PHASE", 3),
];

pub static EVENT: Intrinsic = Intrinsic::function(
    constructor("Event", 1, |rt, call| construct(rt, call, Kind::Plain)),
    &PROTOTYPE,
    &[include(PHASES)],
);

macro_rules! flag {
    ($name:literal, $read:expr) => {
        attribute($name, |rt, call| read_flag(rt, call, $read))
    };
}

macro_rules! held {
    ($name:literal, $kind:ident, $field:ident) => {
        attribute($name, |rt, call| {
            receiver(rt, &call, Kind::$kind).map(|_| rt.field(call.this, $field))
        })
    };
}

static PROTOTYPE: Intrinsic = prototype(&[
    link("constructor", &EVENT),
    held!("type", Plain, TYPE),
    held!("target", Plain, TARGET),
    held!("srcElement", Plain, TARGET),
    attribute("currentTarget", current_target),
    operation("composedPath", 0, |rt, call| {
        let target = Some(current_target(rt, call)?).filter(|target| target.is_object());
        rt.new_array(target.as_slice())
    }),
    attribute("eventPhase", |rt, call| {
        Ok(Handle::int(if rt.this_payload::<Event>(&call)?.is_dispatching { AT_TARGET } else { 0 }))
    }),
    operation("stopPropagation", 0, |rt, call| change(rt, call, |event| event.is_stopped = true)),
    flag!("cancelBubble", |event| event.is_stopped).with_setter(&setter(
        "cancelBubble",
        |rt, call| {
            let stops = rt.is_truthy(call.arg(0));
            change(rt, call, |event| event.is_stopped |= stops)
        },
    )),
    operation("stopImmediatePropagation", 0, |rt, call| {
        change(rt, call, |event| (event.is_stopped, event.is_stopped_at_once) = (true, true))
    }),
    flag!("bubbles", |event| event.bubbles),
    flag!("cancelable", |event| event.is_cancelable),
    flag!("returnValue", |event| !event.is_canceled).with_setter(&setter(
        "returnValue",
        |rt, call| {
            let cancels = !rt.is_truthy(call.arg(0));
            change(rt, call, |event| event.cancel_if(cancels))
        },
    )),
    operation("preventDefault", 0, |rt, call| change(rt, call, |event| event.cancel_if(true))),
    flag!("defaultPrevented", |event| event.is_canceled),
    flag!("composed", |event| event.is_composed),
    attribute("timeStamp", |rt, call| {
        Ok(Handle::number(rt.this_payload::<Event>(&call)?.time_stamp))
    }),
    operation("initEvent", 1, |rt, call| initialize(rt, call, Kind::Plain)),
    include(PHASES),
    to_string_tag("Event"),
]);

/// The getter that each event has as its own, so that no script can replace it.
static IS_TRUSTED: Intrinsic = Intrinsic::callable(
    function("get isTrusted", 0, |rt, call| read_flag(rt, call, |event| event.is_trusted)),
    &[],
);

pub static CUSTOM_EVENT: Intrinsic = Intrinsic::function(
    constructor("CustomEvent", 1, |rt, call| construct(rt, call, Kind::Custom)),
    &CUSTOM_PROTOTYPE,
    &[],
)
.inheriting(&EVENT);

static CUSTOM_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&PROTOTYPE),
    &[
        link("constructor", &CUSTOM_EVENT),
        held!("detail", Custom, DATA),
        operation("initCustomEvent", 1, |rt, call| initialize(rt, call, Kind::Custom)),
        to_string_tag("CustomEvent"),
    ],
);

pub static MESSAGE_EVENT: Intrinsic = Intrinsic::function(
    constructor("MessageEvent", 1, |rt, call| construct(rt, call, Kind::Message)),
    &MESSAGE_PROTOTYPE,
    &[],
)
.inheriting(&EVENT);

static MESSAGE_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&PROTOTYPE),
    &[
        link("constructor", &MESSAGE_EVENT),
        held!("data", Message, DATA),
        held!("origin", Message, ORIGIN),
        held!("lastEventId", Message, LAST_ID),
        held!("source", Message, SOURCE),
        held!("ports", Message, PORTS),
        to_string_tag("MessageEvent"),
    ],
);

impl Kind {
    fn prototype(self) -> &'static Intrinsic {
        match self {
            Kind::Plain => &PROTOTYPE,
            Kind::Custom => &CUSTOM_PROTOTYPE,
            Kind::Message => &MESSAGE_PROTOTYPE,
        }
    }
}

impl Event {
    pub fn cancel_if(&mut self, is_asked: bool) {
        self.is_canceled |= is_asked && self.is_cancelable && !self.is_in_passive_listener;
    }
}

fn create(rt: &mut Runtime, prototype: Handle, name: Handle, event: Event) -> Result<Handle> {
    let event = Event { time_stamp: rt.host.elapsed().as_secs_f64() * 1e3, ..event };
    let (null, empty) = (Handle::NULL, Key::EMPTY.handle());
    let object = rt.new_payload(prototype, event, &[name, null, null, null, empty, empty, null]);
    let is_trusted = Descriptor {
        get: Some(rt.intrinsic(&IS_TRUSTED)),
        ..Descriptor::generic(Attrs::ENUMERABLE)
    };
    rt.define(object, "isTrusted", is_trusted).map(|()| object)
}

/// An event that the VM itself fires.
pub fn trusted(rt: &mut Runtime, kind: Kind, name: Handle) -> Result<Handle> {
    let event = Event { kind, is_trusted: true, ..Event::default() };
    create(rt, rt.intrinsic(kind.prototype()), name, event)
}

fn construct(rt: &mut Runtime, call: Call, kind: Kind) -> Result<Handle> {
    rt.require_new(&call)?;
    require_arguments(rt, &call)?;
    let (name, options) = (rt.to_string(call.arg(0))?, call.arg(1));
    let event = Event {
        kind,
        bubbles: flag(rt, options, "bubbles")?,
        is_cancelable: flag(rt, options, "cancelable")?,
        is_composed: flag(rt, options, "composed")?,
        ..Event::default()
    };
    let prototype = rt.prototype_for(call.new_target, kind.prototype())?;
    let object = create(rt, prototype, name, event)?;
    let mut copy = |name, field, convert: fn(&mut Runtime, Handle) -> Result<Handle>| {
        let Some(value) = member(rt, options, name)? else { return Ok(()) };
        convert(rt, value).map(|value| rt.set_field(object, field, value))
    };
    match kind {
        Kind::Plain => {}
        Kind::Custom => copy("detail", DATA, |_, value| Ok(value))?,
        Kind::Message => {
            copy("data", DATA, |_, value| Ok(value))?;
            copy("lastEventId", LAST_ID, Runtime::to_string)?;
            copy("origin", ORIGIN, Runtime::to_string)?;
            copy("ports", PORTS, |rt, ports| sequence(rt, ports, Runtime::require_object))?;
            copy("source", SOURCE, |_, value| Ok(value))?;
            let ports = Some(rt.field(object, PORTS)).filter(|ports| ports.is_object());
            let ports = ports.map_or_else(|| rt.new_array(&[]), Ok)?;
            rt.seal(ports, true)?;
            rt.set_field(object, PORTS, ports);
        }
    }
    Ok(object)
}

/// The receiver of a method of this kind of event. Every event is a plain one too.
fn receiver(rt: &mut Runtime, call: &Call, kind: Kind) -> Result<Event> {
    let event = *rt.this_payload::<Event>(call)?;
    if kind == Kind::Plain || kind == event.kind { Ok(event) } else { Err(rt.wrong_receiver(call)) }
}

fn read_flag(rt: &mut Runtime, call: Call, read: fn(&Event) -> bool) -> Result<Handle> {
    rt.this_payload(&call).map(|event| Handle::bool(read(&event)))
}

fn change(rt: &mut Runtime, call: Call, change: impl FnOnce(&mut Event)) -> Result<Handle> {
    rt.update_this(&call, change).map(|()| Handle::UNDEFINED)
}

fn current_target(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let is_dispatching = rt.this_payload::<Event>(&call)?.is_dispatching;
    Ok(if is_dispatching { rt.field(call.this, TARGET) } else { Handle::NULL })
}

/// `initEvent` and `initCustomEvent`
fn initialize(rt: &mut Runtime, call: Call, method_of: Kind) -> Result<Handle> {
    receiver(rt, &call, method_of)?;
    require_arguments(rt, &call)?;
    let name = rt.to_string(call.arg(0))?;
    let Event { kind, is_composed, time_stamp, is_dispatching, .. } =
        receiver(rt, &call, method_of)?;
    if is_dispatching {
        return Ok(Handle::UNDEFINED);
    }
    rt.set_field(call.this, TYPE, name);
    rt.set_field(call.this, TARGET, Handle::NULL);
    if method_of == Kind::Custom {
        rt.set_field(call.this, DATA, optional(call.arg(3)).unwrap_or(Handle::NULL));
    }
    let [bubbles, is_cancelable] = [1, 2].map(|index| rt.is_truthy(call.arg(index)));
    let fresh = Event { kind, bubbles, is_cancelable, is_composed, time_stamp, ..Event::default() };
    change(rt, call, |event| *event = fresh)
}
