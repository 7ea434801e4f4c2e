//! `FinalizationRegistry`: <https://tc39.es/ecma262/#sec-finalization-registry-objects>
//!
//! A *cell* is a record of the registry, the held value and the group of its token. It is the notice
//! of a weak slot, and is registered for as long as the registry's map from cells to slots has it.

use super::collection as weak_table;
use super::require_weakly_held;
use crate::builtins::collection::{all_entries, insert, new_collection, remove};
use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Event, Result, Runtime};

pub static FINALIZATION_REGISTRY: Intrinsic =
    Intrinsic::function(constructor("FinalizationRegistry", 1, construct), &PROTOTYPE, &[]);

static PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &FINALIZATION_REGISTRY),
        method("register", 2, register),
        method("unregister", 1, unregister),
        to_string_tag("FinalizationRegistry"),
    ],
);

fn construct(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.require_new(&call)?;
    let callback = rt.require_callable(call.arg(0))?;
    let prototype = rt.prototype_for(call.new_target, &PROTOTYPE)?;
    let cells = new_collection(rt, Class::Map, Handle::NULL);
    let tokens = rt.enter(|cx| cx.root(WeakTable::new(cx)));
    Ok(rt.new_instance(Class::FinalizationRegistry, prototype, &[callback, cells, tokens]))
}

/// The set of the cells that were registered with `token`.
fn group_of(rt: &mut Runtime, tokens: Handle, token: Handle) -> Result<Handle> {
    require_weakly_held(rt, token, "Invalid unregisterToken")?;
    if let Some(group) = weak_table::find(rt, tokens, token) {
        return Ok(group);
    }
    let group = new_collection(rt, Class::Set, Handle::NULL);
    weak_table::insert(rt, tokens, token, group).map(|()| group)
}

fn register(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let registry = rt.this_instance(&call, Class::FinalizationRegistry)?;
    let (target, held, token) = (
        require_weakly_held(
            rt,
            call.arg(0),
            "FinalizationRegistry.prototype.register: invalid target",
        )?,
        call.arg(1),
        call.arg(2),
    );
    if rt.is_same(target, held) {
        return Err(rt.type_error("The held value cannot be the target itself"));
    }
    let [_, cells, tokens] = rt.internals(registry);
    let group = if token.is_undefined() { token } else { group_of(rt, tokens, token)? };
    let cell = rt.new_record(&[registry, held, group]);
    if group.is_object() {
        insert(rt, group, cell, Handle::UNDEFINED)?;
    }
    let slot = rt.enter(|cx| cx.root(WeakSlot::new(cx, cx.value(target), cx.value(cell))));
    insert(rt, cells, cell, slot).map(|()| Handle::UNDEFINED)
}

fn unregister(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let registry = rt.this_instance(&call, Class::FinalizationRegistry)?;
    let ([_, cells, tokens], token) =
        (rt.internals(registry), require_weakly_held(rt, call.arg(0), "Invalid unregisterToken")?);
    let group =
        rt.enter(|cx| cx.root(cx.value(tokens).node::<WeakTableData>().remove(cx.value(token))));
    let mut has_removed = false;
    if group.is_object() {
        all_entries(rt, group, &mut |rt, cell, _| {
            has_removed |= remove(rt, cells, cell)?;
            Ok(true)
        })?;
    }
    Ok(Handle::bool(has_removed))
}

/// Calls the callbacks for the targets that have died, and says whether there were any. A callback
/// that throws ends it early, and leaves the rest queued.
pub fn run_cleanups(rt: &mut Runtime) -> Result<bool> {
    let mut has_run = false;
    for _ in 0..rt.enter(|cx| cx.weak.notices.borrow().len()) {
        has_run |= rt.turn(clean_up_next)?;
    }
    Ok(has_run)
}

fn clean_up_next(rt: &mut Runtime) -> Result<bool> {
    let notice = rt.enter(|cx| cx.weak.notices.borrow_mut().pop_front().map(|cell| cx.root(cell)));
    let Some(cell) = notice else { return Ok(false) };
    let [registry, held, group] = rt.internals(cell);
    rt.notify(Event::LifetimeSeen);
    let [callback, cells] = rt.internals(registry);
    if !remove(rt, cells, cell)? {
        return Ok(false);
    }
    if group.is_object() {
        remove(rt, group, cell)?;
    }
    rt.call(callback, Handle::UNDEFINED, &[held]).map(|_| true)
}
