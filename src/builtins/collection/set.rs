//! `Set`: <https://tc39.es/ecma262/#sec-set-objects>. Every value in its table is `undefined`.

use super::iterator::{PAIRS, VALUES, start_row};
use super::*;
use crate::builtins::SPECIES;
use crate::builtins::object::OBJECT_PROTOTYPE;

pub static SET: Intrinsic = Intrinsic::function(
    constructor("Set", 0, |rt, call| construct(rt, call, Class::Set, &SET_PROTOTYPE)),
    &SET_PROTOTYPE,
    &[SPECIES],
);

pub static SET_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &SET),
        method("add", 1, add)
            .leaf(|cx, this, args| {
                try_insert(cx, changeable(this, Class::Set)?, key_in(cx, args)?, Value::UNDEFINED)?;
                Some(this)
            })
            .role(Role::AddsEntry),
        Shared::<false>::HAS,
        Shared::<false>::DELETE,
        Shared::<false>::CLEAR,
        Shared::<false>::FOR_EACH,
        Shared::<false>::SIZE,
        start_row::<false, PAIRS>("entries"),
        start_row::<false, VALUES>("values"),
        alias("keys", "values"),
        method("union", 1, algebra::union),
        method("intersection", 1, algebra::intersection),
        method("difference", 1, algebra::difference),
        method("symmetricDifference", 1, algebra::symmetric_difference),
        method("isSubsetOf", 1, algebra::is_subset),
        method("isSupersetOf", 1, algebra::is_superset),
        method("isDisjointFrom", 1, algebra::is_disjoint),
        to_string_tag("Set"),
        alias("[Symbol.iterator]", "values"),
    ],
);

fn add(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let set = rt.this_instance(&call, Class::Set)?;
    insert(rt, set, call.arg(0), Handle::UNDEFINED).map(|()| set)
}
