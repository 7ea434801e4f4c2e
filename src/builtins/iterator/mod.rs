//! `Iterator`, and the prototype of async iterators: <https://tc39.es/ecma262/#sec-iteration>

mod adapters;
mod consumers;
mod helper;
mod zip;

use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Iterator, Result, Runtime};
use helper::Kind;

pub static ITERATOR: Intrinsic = Intrinsic::function(
    constructor("Iterator", 0, construct),
    &ITERATOR_PROTOTYPE,
    &[
        method("concat", 0, adapters::concat),
        method("from", 1, from),
        method("zip", 1, zip::zip),
        method("zipKeyed", 1, zip::zip_keyed),
    ],
);

pub static ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        getter("constructor", |rt, _| Ok(rt.intrinsic(&ITERATOR))).with_setter(&SET_CONSTRUCTOR),
        method("chunks", 1, adapters::chunks),
        method("drop", 1, |rt, call| adapters::with_limit(rt, call, Kind::Drop)),
        method("every", 1, consumers::every),
        method("filter", 1, |rt, call| adapters::with_callback(rt, call, Kind::Filter)),
        method("find", 1, consumers::find),
        method("flatMap", 1, |rt, call| adapters::with_callback(rt, call, Kind::FlatMap)),
        method("forEach", 1, consumers::for_each),
        method("includes", 1, consumers::includes),
        method("map", 1, |rt, call| adapters::with_callback(rt, call, Kind::Map)),
        method("reduce", 1, consumers::reduce),
        method("some", 1, consumers::some),
        method("take", 1, |rt, call| adapters::with_limit(rt, call, Kind::Take)),
        method("toArray", 0, consumers::to_array),
        method("windows", 1, adapters::windows),
        method("[Symbol.dispose]", 0, |rt, call| {
            call_return(rt, call.this).map(|_| Handle::UNDEFINED)
        }),
        method("[Symbol.iterator]", 0, |_, call| Ok(call.this))
            .leaf(|_, this, _| Some(this))
            .role(Role::MakesIterator),
        getter("[Symbol.toStringTag]", |rt, _| Ok(rt.string("Iterator"))).with_setter(&SET_TAG),
    ],
);

pub static ASYNC_ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        method("[Symbol.asyncDispose]", 0, dispose_async),
        method("[Symbol.asyncIterator]", 0, |_, call| Ok(call.this)).leaf(|_, this, _| Some(this)),
    ],
);

/// The prototype of what `Iterator.from` wraps a bare iterator in.
static WRAPPER_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&ITERATOR_PROTOTYPE),
    &[
        method("next", 0, |rt, call| {
            let wrapper = rt.this_instance(&call, Class::WrappedIterator)?;
            let [iterator, next] = rt.internals(wrapper);
            rt.call(next, iterator, &[])
        }),
        method("return", 0, |rt, call| {
            let wrapper = rt.this_instance(&call, Class::WrappedIterator)?;
            let result = call_return(rt, rt.field(wrapper, Field::WRAPPED_ITERATOR))?;
            Ok(result.unwrap_or_else(|| rt.iterator_result(Handle::UNDEFINED, true)))
        }),
    ],
);

static SET_CONSTRUCTOR: Native =
    setter("constructor", |rt, call| shadow(rt, call, Key::CONSTRUCTOR));
static SET_TAG: Native =
    setter("[Symbol.toStringTag]", |rt, call| shadow(rt, call, Key::TO_STRING_TAG));
static IGNORE: Native = function("", 1, |_, _| Ok(Handle::UNDEFINED));

fn construct(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.require_new(&call)?;
    if rt.is_same(call.new_target, call.callee) {
        return Err(rt.type_error("Iterator is abstract: only a subclass can be constructed"));
    }
    let prototype = rt.prototype_for(call.new_target, &ITERATOR_PROTOTYPE)?;
    Ok(rt.new_instance(Class::Plain, prototype, &[]))
}

/// Assigns to an heir of the prototype as if the accessor were not there.
fn shadow(rt: &mut Runtime, call: Call, key: Key) -> Result<Handle> {
    let heir = rt.require_object(call.this)?;
    if rt.is_intrinsic(heir, &ITERATOR_PROTOTYPE) {
        let key = rt.describe_key(key);
        return Err(rt.type_error(format_args!("Cannot assign to '{key}' of Iterator.prototype")));
    }
    match rt.own_property(heir, key)? {
        Some(_) => rt.set(heir, key, call.arg(0))?,
        None => rt.create_property(heir, key, call.arg(0))?,
    }
    Ok(Handle::UNDEFINED)
}

/// The iterator of an iterable, or else the value itself as an iterator.
fn coerce(rt: &mut Runtime, value: Handle) -> Result<Iterator> {
    match rt.get_method(value, Key::ITERATOR)? {
        Some(method) => rt.iterator_from(value, method),
        None => rt.as_iterator(value),
    }
}

fn coerce_object(rt: &mut Runtime, value: Handle) -> Result<Iterator> {
    rt.require_object(value).and_then(|object| coerce(rt, object))
}

/// The receiver as an iterator, and the arguments as `check` reads them. Bad arguments close it.
fn receiver_with<T>(
    rt: &mut Runtime,
    call: Call,
    check: impl FnOnce(&mut Runtime) -> Result<T>,
) -> Result<(Iterator, T)> {
    let object = rt.require_object(call.this)?;
    let checked = check(rt).map_err(|abort| rt.close_iterator_after(object, abort))?;
    Ok((rt.as_iterator(object)?, checked))
}

fn receiver_with_callback(rt: &mut Runtime, call: Call) -> Result<(Iterator, Handle)> {
    receiver_with(rt, call, |rt| rt.require_callable(call.arg(0)))
}

/// A number of items, which may be infinite.
fn require_count(rt: &mut Runtime, number: f64) -> Result<f64> {
    let count = number.trunc();
    if (0.0..=crate::runtime::MAX_SAFE_INTEGER as f64).contains(&count) || count == f64::INFINITY {
        return Ok(count);
    }
    Err(rt
        .range_error(format_args!("{} is not a valid count", rt.describe(Handle::number(number)))))
}

/// Which of `names` an option is. It is the first if it is `undefined`.
fn choose(rt: &mut Runtime, option: Handle, names: &[&str]) -> Result<usize> {
    for (index, name) in names.iter().enumerate() {
        if option.is_undefined() || rt.strict_equals(option, rt.string(name))? {
            return Ok(index);
        }
    }
    Err(rt.expected(option, &format!("one of {names:?}")))
}

fn from(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let source = call.arg(0);
    let Iterator { object, next } =
        if source.is_string() { coerce(rt, source)? } else { coerce_object(rt, source)? };
    if rt.has_instance(rt.intrinsic(&ITERATOR), object)? {
        return Ok(object);
    }
    Ok(rt.new_instance(Class::WrappedIterator, rt.intrinsic(&WRAPPER_PROTOTYPE), &[object, next]))
}

/// What `iterator.return()` gives, if there is such a method.
fn call_return(rt: &mut Runtime, iterator: Handle) -> Result<Option<Handle>> {
    let method = rt.get_method(iterator, Key::RETURN)?;
    method.map(|method| rt.call(method, iterator, &[])).transpose()
}

fn dispose_async(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let promise = rt.new_promise();
    let closing = call_return(rt, call.this).and_then(|result| {
        result.map(|result| rt.promise_for(rt.intrinsic(Core::Promise), result)).transpose()
    });
    match closing {
        Ok(Some(closing)) => {
            rt.then(closing, rt.new_function(&IGNORE, &[]), Handle::UNDEFINED, promise)?
        }
        settled => rt.complete_promise(promise, settled.map(|_| Handle::UNDEFINED))?,
    }
    Ok(promise)
}
