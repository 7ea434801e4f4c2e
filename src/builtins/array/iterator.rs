//! The iterator of arrays and typed arrays:
//! <https://tc39.es/ecma262/#sec-array-iterator-objects>

use super::list::{Family, List, stored};
use crate::builtins::iterator::ITERATOR_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

/// `undefined` once the end has been reached.
const LIST: usize = 0;
const POSITION: usize = 1;
const KIND: usize = 2;

#[derive(Clone, Copy)]
pub enum Kind {
    Values,
    Keys,
    Entries,
}

pub static ARRAY_VALUES: Intrinsic = Intrinsic::callable(
    function("values", 0, |rt, call| start(rt, call, Family::Array, Kind::Values))
        .role(Role::ArrayValues),
    &[],
);

pub static ARRAY_ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&ITERATOR_PROTOTYPE),
    &[
        method("next", 0, next).role(Role::ArrayIteratorNext).step(step).leaf(|cx, this, _| {
            let item = step(cx, this)?.present();
            Some(cx.iterator_result(item.into(), item.is_none()).into())
        }),
        to_string_tag("Array Iterator"),
    ],
);

pub fn start(rt: &mut Runtime, call: Call, family: Family, kind: Kind) -> Result<Handle> {
    let list = match family {
        Family::Array => rt.to_object(call.this)?,
        Family::Typed => List::typed(rt, call.this)?.object,
    };
    let iterator = rt.array_iterator(list, 0);
    rt.set_internal(iterator, KIND, Handle::int(kind as i32));
    Ok(iterator)
}

fn kind_of(iterator: Object<'_>) -> Kind {
    match iterator.internal(KIND).as_int() {
        Some(0) => Kind::Values,
        Some(1) => Kind::Keys,
        _ => Kind::Entries,
    }
}

fn next(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let iterator = rt.this_instance(&call, Class::ArrayIterator)?;
    let [object, position] = rt.internals(iterator);
    let index = position.as_number().unwrap_or_default() as u64;
    let length = match rt.class_of(object) {
        None => 0,
        Some(Class::TypedArray) => List::typed(rt, object)?.length,
        Some(_) => rt.length_of(object)?,
    };
    if index >= length {
        rt.set_internal(iterator, LIST, Handle::UNDEFINED);
        return Ok(rt.iterator_result(Handle::UNDEFINED, true));
    }
    rt.set_internal(iterator, POSITION, Handle::index(index + 1));
    let item = match rt.enter(|cx| kind_of(cx.object(iterator))) {
        Kind::Keys => position,
        Kind::Values => rt.get(object, index)?,
        Kind::Entries => rt.get(object, index).and_then(|item| rt.new_array(&[position, item]))?,
    };
    Ok(rt.iterator_result(item, false))
}

fn step<'gc>(cx: Ctx<'gc>, this: Value<'gc>) -> Option<Value<'gc>> {
    let iterator = this.as_instance(Class::ArrayIterator)?;
    let Some(list) = iterator.internal(LIST).as_object() else { return Some(Value::HOLE) };
    let position = iterator.internal(POSITION);
    let index = position.as_int()? as u64;
    let length = match list.class() {
        Class::Array => list.array_length() as usize,
        Class::TypedArray => list.typed_length()?,
        _ => list.passed_length()?,
    };
    if index >= length as u64 {
        iterator.set_internal(cx, LIST, Value::UNDEFINED);
        return Some(Value::HOLE);
    }
    let item = match kind_of(iterator) {
        Kind::Keys => position,
        Kind::Values => stored(cx, list, index)?,
        Kind::Entries => Object::array(cx, [position, stored(cx, list, index)?].into_iter()).into(),
    };
    iterator.set_internal(cx, POSITION, Value::index(index + 1));
    Some(item)
}
