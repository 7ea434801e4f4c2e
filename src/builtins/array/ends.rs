//! Adding and removing elements at the ends: `push`, `pop`, `shift` and `unshift`.

use super::list::{Family, List, lengthened, vector};
use super::{bulk, edit};
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

pub fn push(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let list = List::this(rt, &call, Family::Array)?;
    let length = lengthened(rt, list.length, call.args.len() as u64)?;
    bulk::assign(rt, list, list.length, call.args)?;
    list.set_length(rt, length).map(|()| Handle::index(length))
}

pub fn push_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let array = vector(cx, this)?;
    let length = array.dense_count() + args.len();
    match args {
        &[item] if array.has_room_to_push() => array.push_element(cx, item),
        _ => {
            array.can_grow_to(cx, length).then(|| bulk::pay_in_leaf(cx, args.len()))??;
            array.reserve_elements(cx, length);
            args.iter().for_each(|&item| array.push_element(cx, item));
        }
    }
    Some(Value::int(length as i32))
}

pub fn pop(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let list = List::this(rt, &call, Family::Array)?;
    let Some(last) = list.length.checked_sub(1) else {
        return list.set_length(rt, 0).map(|()| Handle::UNDEFINED);
    };
    let item = list.get(rt, last)?;
    rt.delete(list.object, last)?;
    list.set_length(rt, last).map(|()| item)
}

pub fn pop_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, _: &[Value<'gc>]) -> Option<Value<'gc>> {
    let array = vector(cx, this)?;
    let last = array.dense_count().saturating_sub(1);
    let item = array.element(last);
    array.set_array_length(cx, last as u32);
    Some(item.into())
}

pub fn shift(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if let Some(item) = rt.enter(|cx| Some(cx.root(shift_leaf(cx, cx.value(call.this), &[])?))) {
        return Ok(item);
    }
    let list = List::this(rt, &call, Family::Array)?;
    let item = if list.length > 0 { list.get(rt, 0)? } else { Handle::UNDEFINED };
    edit::replace(rt, list, 0..list.length.min(1), &[]).map(|_| item)
}

pub fn shift_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, _: &[Value<'gc>]) -> Option<Value<'gc>> {
    let array = vector(cx, this)?;
    let item = array.element(0);
    array.drop_front(cx, array.array_length().min(1));
    Some(item.into())
}

pub fn unshift(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let list = List::this(rt, &call, Family::Array)?;
    lengthened(rt, list.length, call.args.len() as u64)?;
    edit::replace(rt, list, 0..0, call.args).map(Handle::index)
}

pub fn unshift_leaf<'gc>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    let array = vector(cx, this)?;
    bulk::pay_in_leaf(cx, args.len())?;
    array.prepend_elements(cx, args)?;
    Some(Value::index(array.array_length().into()))
}
