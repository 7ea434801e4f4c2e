//! `WeakMap` and `WeakSet`: <https://tc39.es/ecma262/#sec-weakmap-objects>

use super::require_weakly_held;
use crate::builtins::by_leaf;
use crate::builtins::collection::fill;
use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

pub static WEAK_MAP: Intrinsic = Intrinsic::function(
    constructor("WeakMap", 0, |rt, call| construct(rt, call, Class::WeakMap, &WEAK_MAP_PROTOTYPE)),
    &WEAK_MAP_PROTOTYPE,
    &[],
);

static WEAK_MAP_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &WEAK_MAP),
        method("delete", 1, by_leaf).leaf(|_, this, args| delete(this, Class::WeakMap, args)),
        method("get", 1, by_leaf)
            .leaf(|_, this, args| Some(table_of(this, Class::WeakMap)?.get(*args.first()?).into())),
        method("has", 1, by_leaf).leaf(|_, this, args| has(this, Class::WeakMap, args)),
        method("set", 2, |rt, call| add(rt, call, Class::WeakMap, call.arg(1))).leaf(
            |cx, this, args| try_add(cx, this, Class::WeakMap, *args.first()?, *args.get(1)?),
        ),
        method("getOrInsert", 2, |rt, call| get_or_insert(rt, call, false)),
        method("getOrInsertComputed", 2, |rt, call| get_or_insert(rt, call, true)),
        to_string_tag("WeakMap"),
    ],
);

pub static WEAK_SET: Intrinsic = Intrinsic::function(
    constructor("WeakSet", 0, |rt, call| construct(rt, call, Class::WeakSet, &WEAK_SET_PROTOTYPE)),
    &WEAK_SET_PROTOTYPE,
    &[],
);

static WEAK_SET_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &WEAK_SET),
        method("delete", 1, by_leaf).leaf(|_, this, args| delete(this, Class::WeakSet, args)),
        method("has", 1, by_leaf).leaf(|_, this, args| has(this, Class::WeakSet, args)),
        method("add", 1, |rt, call| add(rt, call, Class::WeakSet, Handle::UNDEFINED)).leaf(
            |cx, this, args| try_add(cx, this, Class::WeakSet, *args.first()?, Value::UNDEFINED),
        ),
        to_string_tag("WeakSet"),
    ],
);

fn construct(
    rt: &mut Runtime,
    call: Call,
    class: Class,
    default: &'static Intrinsic,
) -> Result<Handle> {
    rt.require_new(&call)?;
    let prototype = rt.prototype_for(call.new_target, default)?;
    let collection =
        rt.new_instance(class, prototype, &[rt.enter(|cx| cx.root(WeakTable::new(cx)))]);
    fill(rt, collection, call.arg(0), class == Class::WeakMap)
}

#[inline]
fn table_of(value: Value<'_>, class: Class) -> Option<WeakTable<'_>> {
    value.as_instance(class).map(|collection| collection.field(Field::WEAK_ENTRIES))
}

fn has<'gc>(this: Value<'gc>, class: Class, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    Some(Value::bool(table_of(this, class)?.get(*args.first()?).is_some()))
}

fn delete<'gc>(this: Value<'gc>, class: Class, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    Some(Value::bool(table_of(this, class)?.remove(*args.first()?).is_some()))
}

fn try_add<'gc>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    class: Class,
    key: Value<'gc>,
    value: Value<'gc>,
) -> Option<Value<'gc>> {
    let table = table_of(this, class)?;
    let fits = key.can_be_held_weakly() && cx.meter.affords(table.growth_bytes());
    fits.then(|| table.insert(cx, key, value)).map(|()| this)
}

/// Adds to a weak table, whose key is known to be fit for it.
pub fn insert(rt: &mut Runtime, table: Handle, key: Handle, value: Handle) -> Result<()> {
    rt.reserve(rt.enter(|cx| cx.value(table).node::<WeakTableData>().growth_bytes()))?;
    rt.enter(|cx| {
        cx.value(table).node::<WeakTableData>().insert(cx, cx.value(key), cx.value(value))
    });
    Ok(())
}

pub fn find(rt: &Runtime, table: Handle, key: Handle) -> Option<Handle> {
    rt.enter(|cx| Some(cx.root(cx.value(table).node::<WeakTableData>().get(cx.value(key))?)))
}

fn add(rt: &mut Runtime, call: Call, class: Class, value: Handle) -> Result<Handle> {
    let (collection, key) = (rt.this_instance(&call, class)?, require_key(rt, class, call.arg(0))?);
    insert(rt, rt.field(collection, Field::WEAK_ENTRIES), key, value).map(|()| collection)
}

fn get_or_insert(rt: &mut Runtime, call: Call, computes: bool) -> Result<Handle> {
    let (map, key) =
        (rt.this_instance(&call, Class::WeakMap)?, require_key(rt, Class::WeakMap, call.arg(0))?);
    let (table, given) = (rt.field(map, Field::WEAK_ENTRIES), call.arg(1));
    if computes {
        rt.require_callable(given)?;
    }
    if let Some(known) = find(rt, table, key) {
        return Ok(known);
    }
    let value = if computes { rt.call(given, Handle::UNDEFINED, &[key])? } else { given };
    insert(rt, table, key, value).map(|()| value)
}

fn require_key(rt: &mut Runtime, class: Class, key: Handle) -> Result<Handle> {
    let complaint = match class {
        Class::WeakMap => "Invalid value used as weak map key",
        _ => "Invalid value used in weak set",
    };
    require_weakly_held(rt, key, complaint)
}
