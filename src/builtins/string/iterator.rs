//! Iterating over code points: <https://tc39.es/ecma262/#sec-string-iterator-objects>

use super::this_string;
use crate::builtins::by_leaf;
use crate::builtins::iterator::ITERATOR_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

const STRING: usize = 0;
const POSITION: usize = 1;

static STRING_ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&ITERATOR_PROTOTYPE),
    &[method("next", 0, by_leaf).leaf(next_leaf).step(step), to_string_tag("String Iterator")],
);

pub fn iterate(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let string = this_string(rt, &call)?;
    let prototype = rt.intrinsic(&STRING_ITERATOR_PROTOTYPE);
    Ok(rt.new_instance(Class::StringIterator, prototype, &[string, Handle::int(0)]))
}

fn step<'gc>(cx: Ctx<'gc>, this: Value<'gc>) -> Option<Value<'gc>> {
    let iterator = this.as_instance(Class::StringIterator)?;
    let Some(string) = iterator.internal(STRING).as_string() else { return Some(Value::HOLE) };
    let at = iterator.internal(POSITION).as_int()? as usize;
    let Some((_, width)) = string.units(cx).code_point_at(at) else {
        iterator.set_internal(cx, STRING, Value::UNDEFINED);
        return Some(Value::HOLE);
    };
    iterator.set_internal(cx, POSITION, Value::int((at + width) as i32));
    Some(string.substring(cx, at..at + width).into())
}

fn next_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, _: &[Value<'gc>]) -> Option<Value<'gc>> {
    let item = step(cx, this)?.present();
    Some(cx.iterator_result(item.into(), item.is_none()).into())
}
