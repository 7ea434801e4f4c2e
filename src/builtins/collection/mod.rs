//! What `Map` and `Set` share: <https://tc39.es/ecma262/#sec-keyed-collections>

mod algebra;
mod iterator;
mod map;
mod set;

pub use iterator::{KEYS, PAIRS};
pub use map::{MAP, MAP_PROTOTYPE};
pub use set::{SET, SET_PROTOTYPE};

use super::object::add_entries;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

const ENTRIES: usize = 0;

#[inline(always)]
fn table_of(value: Value<'_>, class: Class) -> Option<Table<'_>> {
    value.as_instance(class).map(|collection| collection.internal(ENTRIES).node())
}

/// The same for a leaf that changes it. It declines before the key is paid for.
#[inline(always)]
fn changeable(value: Value<'_>, class: Class) -> Option<Table<'_>> {
    table_of(value, class).filter(|table| !table.is_overdue())
}

/// The table of a handle that is known to be a map or a set.
#[inline]
fn table(cx: Ctx<'_>, collection: Handle) -> Table<'_> {
    cx.object(collection).internal(ENTRIES).node()
}

/// The first argument, paid for, unless hashing it would take long or not fit the memory limit.
#[inline(always)]
fn key_in<'gc>(cx: Ctx<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let key = args.first().copied().unwrap_or(Value::UNDEFINED);
    if let Some(string) = key.as_string() {
        string.can_read_whole(cx).then(|| cx.meter.spend(string.len() / 64))?;
    } else if let Some(big) = key.as_bigint() {
        cx.meter.spend(big.reading_fuel());
    }
    Some(key)
}

/// Declines if the key is new, and the table cannot grow without a collection or a long wait.
#[inline(always)]
fn try_insert<'gc>(
    cx: Ctx<'gc>,
    table: Table<'gc>,
    key: Value<'gc>,
    value: Value<'gc>,
) -> Option<()> {
    let fits = (cx.meter.affords(table.growth_bytes()) && !table.is_overdue())
        || table.get(cx, key).is_some();
    fits.then(|| table.insert(cx, key, value))
}

/// Adds to a map or a set, or replaces a value.
pub fn insert(rt: &mut Runtime, collection: Handle, key: Handle, value: Handle) -> Result<()> {
    rebuild_if_affordable(rt, collection)?;
    let attempt = |rt: &Runtime| {
        rt.enter(|cx| try_insert(cx, table(cx, collection), cx.value(key), cx.value(value)))
    };
    while rt.passing(key, attempt)?.is_none() {
        rebuild_if_overdue(rt, collection)?;
        rt.reserve(rt.enter(|cx| table(cx, collection).growth_bytes()))?;
    }
    Ok(())
}

/// Deleting and overwriting must work at the memory limit, so they may leave the table as it is.
#[inline]
fn rebuild_if_affordable(rt: &mut Runtime, collection: Handle) -> Result<()> {
    let is_due =
        |table: Table, meter: &Meter| table.is_overdue() && meter.affords(table.rebuilding_bytes());
    if rt.enter(|cx| is_due(table(cx, collection), &cx.meter)) {
        rebuild_if_overdue(rt, collection)
    } else {
        Ok(())
    }
}

fn rebuild_if_overdue(rt: &mut Runtime, collection: Handle) -> Result<()> {
    if rt.enter(|cx| table(cx, collection).is_overdue()) {
        rt.reserve(rt.enter(|cx| table(cx, collection).rebuilding_bytes()))?;
        rt.until_stopped(|rt| rt.enter(|cx| table(cx, collection).rebuild(cx)))?;
    }
    Ok(())
}

pub fn find(rt: &mut Runtime, collection: Handle, key: Handle) -> Result<Option<Handle>> {
    rt.passing(key, |rt| {
        rt.enter(|cx| table(cx, collection).get(cx, cx.value(key)).map(|value| cx.root(value)))
    })
}

pub fn remove(rt: &mut Runtime, collection: Handle, key: Handle) -> Result<bool> {
    rebuild_if_affordable(rt, collection)?;
    rt.passing(key, |rt| rt.enter(|cx| table(cx, collection).remove(cx, cx.value(key)).is_some()))
}

pub fn size(rt: &Runtime, collection: Handle) -> usize {
    rt.enter(|cx| table(cx, collection).len())
}

/// The key as a table stores it: `-0` is `0`.
fn canonical(key: Handle) -> Handle {
    key.as_double().map_or(key, |number| Handle::number(number + 0.0))
}

/// An empty map or set.
pub fn new_collection(rt: &Runtime, class: Class, prototype: Handle) -> Handle {
    rt.new_instance(class, prototype, &[rt.enter(|cx| cx.root(Table::new(cx)))])
}

/// Shows `visit` each key and value, a turn each, for as long as it answers true. It sees what is
/// added meanwhile. The result is whether it reached the end.
pub fn all_entries(
    rt: &mut Runtime,
    collection: Handle,
    visit: &mut dyn FnMut(&mut Runtime, Handle, Handle) -> Result<bool>,
) -> Result<bool> {
    let mut cursor = Cursor::default();
    loop {
        let goes_on = rt.turn(|rt| {
            let entry = rt.enter(|cx| {
                let (key, value) = table(cx, collection).next(&mut cursor)?;
                Some((cx.root(key), cx.root(value)))
            });
            entry.map(|(key, value)| visit(rt, key, value)).transpose()
        })?;
        if goes_on != Some(true) {
            return Ok(goes_on.is_none());
        }
    }
}

/// Fills a new collection, weak or not, from its constructor's argument, through its own method.
pub fn fill(
    rt: &mut Runtime,
    collection: Handle,
    items: Handle,
    has_values: bool,
) -> Result<Handle> {
    if items.is_nullish() {
        return Ok(collection);
    }
    let adder = rt.get(collection, if has_values { "set" } else { "add" })?;
    rt.require_callable(adder)?;
    let builtin = rt.enter(|cx| {
        let native = cx.object(adder).native().filter(|native| native.role == Role::AddsEntry)?;
        let class = if has_values { Class::Map } else { Class::Set };
        (cx.object(collection).class() == class && (native.length == 2) == has_values).then_some(())
    });
    let add = |rt: &mut Runtime, args: &[Handle]| match builtin {
        Some(()) => {
            insert(rt, collection, args[0], args.get(1).copied().unwrap_or(Handle::UNDEFINED))
        }
        None => rt.call_leaf_first(adder, collection, args).map(drop),
    };
    match has_values {
        true => add_entries(rt, items, &mut |rt, key, value| add(rt, &[key, value]))?,
        false => rt.iterate(items, |rt, item| add(rt, &[item]))?,
    }
    Ok(collection)
}

fn construct(
    rt: &mut Runtime,
    call: Call,
    class: Class,
    default: &'static Intrinsic,
) -> Result<Handle> {
    rt.require_new(&call)?;
    let prototype = rt.prototype_for(call.new_target, default)?;
    fill(rt, new_collection(rt, class, prototype), call.arg(0), class == Class::Map)
}

fn for_each(rt: &mut Runtime, call: Call, class: Class) -> Result<Handle> {
    let (collection, callback) =
        (rt.this_instance(&call, class)?, rt.require_callable(call.arg(0))?);
    all_entries(rt, collection, &mut |rt, key, value| {
        let value = if class == Class::Map { value } else { key };
        rt.call_closure_on(callback, call.arg(1), &[value, key, collection]).map(|_| true)
    })?;
    Ok(Handle::UNDEFINED)
}

/// The methods that differ only in the class that they work on.
struct Shared<const IS_MAP: bool>;

impl<const IS_MAP: bool> Shared<IS_MAP> {
    const CLASS: Class = if IS_MAP { Class::Map } else { Class::Set };

    const HAS: Row = method("has", 1, |rt, call| {
        let collection = rt.this_instance(&call, Self::CLASS)?;
        Ok(Handle::bool(find(rt, collection, call.arg(0))?.is_some()))
    })
    .leaf(|cx, this, args| {
        Some(Value::bool(table_of(this, Self::CLASS)?.get(cx, key_in(cx, args)?).is_some()))
    });

    const DELETE: Row = method("delete", 1, |rt, call| {
        let collection = rt.this_instance(&call, Self::CLASS)?;
        remove(rt, collection, call.arg(0)).map(Handle::bool)
    })
    .leaf(|cx, this, args| {
        Some(Value::bool(changeable(this, Self::CLASS)?.remove(cx, key_in(cx, args)?).is_some()))
    });

    const CLEAR: Row = method("clear", 0, |rt, call| {
        let collection = rt.this_instance(&call, Self::CLASS)?;
        rt.enter(|cx| table(cx, collection).clear(cx));
        Ok(Handle::UNDEFINED)
    });

    const SIZE: Row = getter("size", |rt, call| {
        let collection = rt.this_instance(&call, Self::CLASS)?;
        Ok(Handle::index(size(rt, collection) as u64))
    })
    .leaf(|_, this, _| Some(Value::index(table_of(this, Self::CLASS)?.len() as u64)));

    const FOR_EACH: Row = method("forEach", 1, |rt, call| for_each(rt, call, Self::CLASS));
}
