//! The listeners of one target.
//!
//! A target has a map for each phase, from an event's type to a map from each callback to its
//! [`Listener`]. So adding and removing take constant time. An empty map is dropped at once.

use crate::builtins::collection::{self, all_entries, new_collection};
use crate::heap::{Class, Field, Payload};
use crate::runtime::{Handle, Result, Runtime};

/// A plain `EventTarget`. Every other kind of target starts with the same fields.
pub struct Target;

impl Payload for Target {
    const NAME: &'static str = "EventTarget";
    const FIELDS: &'static [&'static str] = &["listeners", "capturing"];
}

const fn phase(captures: bool) -> Field {
    if captures {
        const { Field::of::<Target>("capturing") }
    } else {
        const { Field::of::<Target>("listeners") }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Listener {
    pub captures: bool,
    pub is_once: bool,
    pub is_passive: bool,
    /// Whether it stands for a property such as `onabort`.
    pub is_handler: bool,
    pub is_removed: bool,
}

impl Payload for Listener {
    const NAME: &'static str = "EventListener";
    const FIELDS: &'static [&'static str] = &["target", "type", "callback"];
}

pub const OWNER: Field = Field::of::<Listener>("target");
const TYPE: Field = Field::of::<Listener>("type");
pub const CALLBACK: Field = Field::of::<Listener>("callback");

/// The key of a handler, which no callback can have.
pub const HANDLER: Handle = Handle::NULL;

fn of_type(
    rt: &mut Runtime,
    target: Handle,
    name: Handle,
    captures: bool,
) -> Result<Option<Handle>> {
    let types = rt.field(target, phase(captures));
    if types.is_object() { collection::find(rt, types, name) } else { Ok(None) }
}

/// `key` is a callback or [`HANDLER`].
pub fn find(
    rt: &mut Runtime,
    target: Handle,
    name: Handle,
    key: Handle,
    captures: bool,
) -> Result<Option<Handle>> {
    of_type(rt, target, name, captures)?.map_or(Ok(None), |known| collection::find(rt, known, key))
}

pub fn has_any(rt: &Runtime, target: Handle) -> bool {
    [false, true].into_iter().any(|captures| rt.field(target, phase(captures)).is_object())
}

/// Adds a listener that the target does not have, and gives it.
pub fn add(
    rt: &mut Runtime,
    target: Handle,
    name: Handle,
    callback: Handle,
    options: Listener,
) -> Result<Handle> {
    let new_map = |rt: &Runtime| new_collection(rt, Class::Map, Handle::NULL);
    let known = of_type(rt, target, name, options.captures)?.unwrap_or_else(|| new_map(rt));
    let listener = rt.new_payload(Handle::NULL, options, &[target, name, callback]);
    collection::insert(rt, known, if options.is_handler { HANDLER } else { callback }, listener)?;
    let types = Some(rt.field(target, phase(options.captures))).filter(|types| types.is_object());
    let types = types.unwrap_or_else(|| new_map(rt));
    collection::insert(rt, types, name, known)?;
    rt.set_field(target, phase(options.captures), types);
    Ok(listener)
}

/// Takes a listener off its target, unless it is off already. It spends no fuel.
pub fn remove(rt: &mut Runtime, listener: Handle) -> Result<()> {
    let mark = |it: &mut Listener| std::mem::replace(it, Listener { is_removed: true, ..*it });
    let Some(options) = rt.update_payload(listener, mark).filter(|it| !it.is_removed) else {
        return Ok(());
    };
    let (target, name) = (rt.field(listener, OWNER), rt.field(listener, TYPE));
    let Some(known) = of_type(rt, target, name, options.captures)? else { return Ok(()) };
    let key = if options.is_handler { HANDLER } else { rt.field(listener, CALLBACK) };
    let types = rt.field(target, phase(options.captures));
    if collection::remove(rt, known, key)?
        && collection::size(rt, known) == 0
        && collection::remove(rt, types, name)?
        && collection::size(rt, types) == 0
    {
        rt.set_field(target, phase(options.captures), Handle::UNDEFINED);
    }
    Ok(())
}

/// An array of the present listeners for one type and phase, if there are any.
pub fn snapshot(
    rt: &mut Runtime,
    target: Handle,
    name: Handle,
    captures: bool,
) -> Result<Option<Handle>> {
    let Some(known) = of_type(rt, target, name, captures)? else { return Ok(None) };
    let list = rt.new_array(&[])?;
    all_entries(rt, known, &mut |rt, _, listener| rt.push(list, listener).map(|()| true))?;
    Ok(Some(list))
}
