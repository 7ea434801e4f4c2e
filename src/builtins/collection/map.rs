//! `Map`: <https://tc39.es/ecma262/#sec-map-objects>

use super::iterator::{KEYS, PAIRS, VALUES, start_row};
use super::*;
use crate::builtins::SPECIES;
use crate::builtins::object::{OBJECT_PROTOTYPE, fill_groups};

pub static MAP: Intrinsic = Intrinsic::function(
    constructor("Map", 0, |rt, call| construct(rt, call, Class::Map, &MAP_PROTOTYPE)),
    &MAP_PROTOTYPE,
    &[method("groupBy", 2, group_by), SPECIES],
);

pub static MAP_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &MAP),
        method("get", 1, get).leaf(|cx, this, args| {
            Some(table_of(this, Class::Map)?.get(cx, key_in(cx, args)?).into())
        }),
        method("set", 2, set)
            .leaf(|cx, this, args| {
                try_insert(cx, changeable(this, Class::Map)?, key_in(cx, args)?, *args.get(1)?)?;
                Some(this)
            })
            .role(Role::AddsEntry),
        method("getOrInsert", 2, |rt, call| {
            let map = rt.this_instance(&call, Class::Map)?;
            find_or_insert(rt, map, call.arg(0), &|_| Ok(call.arg(1)))
        }),
        method("getOrInsertComputed", 2, get_or_compute),
        Shared::<true>::HAS,
        Shared::<true>::DELETE,
        Shared::<true>::CLEAR,
        Shared::<true>::FOR_EACH,
        Shared::<true>::SIZE,
        start_row::<true, PAIRS>("entries"),
        start_row::<true, KEYS>("keys"),
        start_row::<true, VALUES>("values"),
        to_string_tag("Map"),
        alias("[Symbol.iterator]", "entries"),
    ],
);

fn get(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let map = rt.this_instance(&call, Class::Map)?;
    Ok(find(rt, map, call.arg(0))?.unwrap_or(Handle::UNDEFINED))
}

fn set(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let map = rt.this_instance(&call, Class::Map)?;
    insert(rt, map, call.arg(0), call.arg(1)).map(|()| map)
}

fn find_or_insert(
    rt: &mut Runtime,
    map: Handle,
    key: Handle,
    make: &dyn Fn(&mut Runtime) -> Result<Handle>,
) -> Result<Handle> {
    if let Some(known) = find(rt, map, key)? {
        return Ok(known);
    }
    let value = make(rt)?;
    insert(rt, map, key, value).map(|()| value)
}

fn get_or_compute(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (map, compute) = (rt.this_instance(&call, Class::Map)?, rt.require_callable(call.arg(1))?);
    let key = canonical(call.arg(0));
    find_or_insert(rt, map, key, &|rt| rt.call(compute, Handle::UNDEFINED, &[key]))
}

fn group_by(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let groups = new_collection(rt, Class::Map, rt.intrinsic(&MAP_PROTOTYPE));
    fill_groups(rt, call, &|rt, key| find_or_insert(rt, groups, key, &|rt| rt.new_array(&[])))?;
    Ok(groups)
}
