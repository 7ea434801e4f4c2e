//! The iterators of maps and sets: <https://tc39.es/ecma262/#sec-map-iterator-objects>

use super::table_of;
use crate::builtins::by_leaf;
use crate::builtins::iterator::ITERATOR_PROTOTYPE;
use crate::heap::*;

/// The table, or `undefined` once the end has been reached.
const ENTRIES: usize = 0;
const HINT: usize = 1;
const POSITION: usize = 2;
const KIND: usize = 3;

pub const VALUES: i32 = 0;
pub const KEYS: i32 = 1;
pub const PAIRS: i32 = 2;

static MAP_ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&ITERATOR_PROTOTYPE),
    &[next_row::<true>(), to_string_tag("Map Iterator")],
);

static SET_ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&ITERATOR_PROTOTYPE),
    &[next_row::<false>(), to_string_tag("Set Iterator")],
);

/// A method that starts an iterator of this kind.
pub const fn start_row<const IS_MAP: bool, const KIND: i32>(name: &'static str) -> Row {
    method(name, 0, by_leaf)
        .leaf(|cx, this, _| start(cx, this, IS_MAP, KIND))
        .role(Role::MakesIterator)
}

const fn next_row<const IS_MAP: bool>() -> Row {
    method("next", 0, by_leaf).step(step::<IS_MAP>).leaf(|cx, this, _| {
        let item = step::<IS_MAP>(cx, this)?;
        Some(cx.iterator_result(item.present().into(), item.is_hole()).into())
    })
}

fn start<'gc>(cx: Ctx<'gc>, this: Value<'gc>, is_map: bool, kind: i32) -> Option<Value<'gc>> {
    let (collection, class, prototype) = match is_map {
        true => (Class::Map, Class::MapIterator, &MAP_ITERATOR_PROTOTYPE),
        false => (Class::Set, Class::SetIterator, &SET_ITERATOR_PROTOTYPE),
    };
    let slots =
        [table_of(this, collection)?.into(), Value::int(0), Value::int(0), Value::int(kind)];
    Some(Object::new(cx, class, cx.intrinsic(prototype).into(), &slots).into())
}

fn step<'gc, const IS_MAP: bool>(cx: Ctx<'gc>, this: Value<'gc>) -> Option<Value<'gc>> {
    let iterator =
        this.as_instance(if IS_MAP { Class::MapIterator } else { Class::SetIterator })?;
    let number = |slot| iterator.internal(slot).as_number();
    let mut cursor = Cursor { hint: number(HINT)? as u32, serial: number(POSITION)? as u64 };
    let table = iterator.internal(ENTRIES).as_node::<TableData>();
    let Some((key, value)) = table.and_then(|table| table.next(&mut cursor)) else {
        iterator.set_internal(cx, ENTRIES, Value::UNDEFINED);
        return Some(Value::HOLE);
    };
    iterator.set_internal(cx, HINT, Value::index(cursor.hint.into()));
    iterator.set_internal(cx, POSITION, Value::index(cursor.serial));
    let value = if IS_MAP { value } else { key };
    Some(match iterator.internal(KIND).as_int() {
        Some(KEYS) => key,
        Some(PAIRS) => Object::array(cx, [key, value].into_iter()).into(),
        _ => value,
    })
}
