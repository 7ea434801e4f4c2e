//! `Symbol.matchAll`: <https://tc39.es/ecma262/#sec-regexp-string-iterator-objects>

use super::REGEXP;
use super::exec::{call_exec, receiver_and_subject};
use super::instance::{
    FLAGS, copies_plainly, flags_property, has_letter, has_unicode_letter, last_index,
    set_last_index,
};
use super::leaves;
use super::matching::pass_match;
use crate::builtins::iterator::ITERATOR_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

/// It and the subject become `undefined` at the end.
const MATCHER: usize = 0;
const SUBJECT: usize = 1;
const MODE: usize = 2;

/// The bits of the mode.
const GLOBAL: i32 = 1;
const UNICODE: i32 = 2;

static PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&ITERATOR_PROTOTYPE),
    &[method("next", 0, next).leaf(next_leaf).step(step), to_string_tag("RegExp String Iterator")],
);

pub fn match_all(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (regexp, subject) = receiver_and_subject(rt, &call)?;
    let (matcher, flags) = if copies_plainly(rt, regexp) {
        (rt.enter(|cx| cx.root(cx.object(regexp).copy_regexp(cx))), rt.internal(regexp, FLAGS))
    } else {
        let species = rt.species_constructor(regexp, &REGEXP)?;
        let flags = flags_property(rt, regexp)?;
        (rt.construct(species, &[regexp, flags], species)?, flags)
    };
    last_index(rt, regexp).and_then(|index| set_last_index(rt, matcher, index))?;
    let mode = i32::from(has_letter(rt, flags, b'g')?) * GLOBAL
        + i32::from(has_unicode_letter(rt, flags)?) * UNICODE;
    let prototype = rt.intrinsic(&PROTOTYPE);
    Ok(rt.new_instance(
        Class::RegExpStringIterator,
        prototype,
        &[matcher, subject, Handle::int(mode)],
    ))
}

fn step<'gc>(cx: Ctx<'gc>, this: Value<'gc>) -> Option<Value<'gc>> {
    let iterator = this.as_instance(Class::RegExpStringIterator)?;
    iterator.internal(MODE).as_int().filter(|mode| mode & GLOBAL != 0)?;
    let result = leaves::next_match(cx, iterator.internal(MATCHER), iterator.internal(SUBJECT))?;
    if result.is_hole() {
        [MATCHER, SUBJECT]
            .into_iter()
            .for_each(|slot| iterator.set_internal(cx, slot, Value::UNDEFINED));
    }
    Some(result)
}

fn next_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, _: &[Value<'gc>]) -> Option<Value<'gc>> {
    let item = step(cx, this)?.present();
    Some(cx.iterator_result(item.into(), item.is_none()).into())
}

fn next(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let iterator = rt.this_instance(&call, Class::RegExpStringIterator)?;
    let [matcher, subject, mode] = rt.internals(iterator);
    let has = |bit| mode.as_int().is_some_and(|mode| mode & bit != 0);
    let result = if matcher.is_undefined() { None } else { call_exec(rt, matcher, subject)? };
    match result {
        Some(result) if has(GLOBAL) => _ = pass_match(rt, matcher, subject, result, has(UNICODE))?,
        _ => {
            rt.set_internal(iterator, MATCHER, Handle::UNDEFINED);
            rt.set_internal(iterator, SUBJECT, Handle::UNDEFINED);
        }
    }
    Ok(rt.iterator_result(result.unwrap_or(Handle::UNDEFINED), result.is_none()))
}
