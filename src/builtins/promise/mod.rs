//! `Promise`: <https://tc39.es/ecma262/#sec-promise-constructor>

mod combinators;

use super::SPECIES;
use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Capability, Result, Runtime};
use combinators::{Combinator, combine};

pub static PROMISE: Intrinsic = Intrinsic::function(
    constructor("Promise", 1, construct),
    &PROMISE_PROTOTYPE,
    &[
        method("all", 1, |rt, call| combine(rt, call, Combinator::All)),
        method("allSettled", 1, |rt, call| combine(rt, call, Combinator::AllSettled)),
        method("any", 1, |rt, call| combine(rt, call, Combinator::Any)),
        method("race", 1, |rt, call| combine(rt, call, Combinator::Race)),
        method("resolve", 1, |rt, call| {
            rt.require_object(call.this).and_then(|class| rt.promise_for(class, call.arg(0)))
        }),
        method("reject", 1, |rt, call| {
            let capability = rt.new_capability(call.this)?;
            settle(rt, capability, Err(call.arg(0)))
        }),
        method("try", 1, attempt),
        method("withResolvers", 0, with_resolvers),
        SPECIES,
    ],
);

pub static PROMISE_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &PROMISE),
        method("then", 2, then),
        method("catch", 1, |rt, call| {
            rt.invoke(call.this, Key::THEN, &[Handle::UNDEFINED, call.arg(0)])
        }),
        method("finally", 1, finally),
        to_string_tag("Promise"),
    ],
);

/// The handlers of `finally`. They close over the callback and the promise's class.
static FINALLY_FULFILLED: Native = function("", 1, |rt, call| run_finally(rt, call, &GIVE_VALUE));
static FINALLY_REJECTED: Native = function("", 1, |rt, call| run_finally(rt, call, &THROW_REASON));

static GIVE_VALUE: Native = function("", 0, |rt, call| Ok(rt.captured(&call)));
static THROW_REASON: Native = function("", 0, |rt, call| Err(rt.rethrow(rt.captured(&call))));

/// Whether the value is a promise whose `then`, `constructor` and species are the builtin ones.
fn is_plain(rt: &Runtime, value: Handle) -> bool {
    rt.enter(|cx| {
        let is_bare = |promise: Object<'_>| promise.shape().slot_count() == 0;
        let promise =
            cx.value(value).as_instance(Class::Promise).filter(|&promise| is_bare(promise));
        promise.and_then(Object::prototype) == Some(cx.core(Core::PromisePrototype))
            && cx.is_pristine(Core::PromisePrototype)
            && cx.is_pristine(Core::Promise)
    })
}

/// Resolves with a value or rejects with a reason, and gives the promise.
fn settle(
    rt: &mut Runtime,
    capability: Capability,
    outcome: std::result::Result<Handle, Handle>,
) -> Result<Handle> {
    let (Ok(value) | Err(value)) = outcome;
    let function = if outcome.is_ok() { capability.resolve } else { capability.reject };
    rt.call(function, Handle::UNDEFINED, &[value]).map(|_| capability.promise)
}

/// Gives the promise, which is rejected if `result` is an exception.
fn reject_if_failed<T>(
    rt: &mut Runtime,
    capability: Capability,
    result: Result<T>,
) -> Result<Handle> {
    match rt.catch(result)? {
        Ok(_) => Ok(capability.promise),
        Err(reason) => settle(rt, capability, Err(reason)),
    }
}

fn construct(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.require_new(&call)?;
    let executor = call.arg(0);
    if !rt.is_callable(executor) {
        let shown = rt.describe_holder(executor);
        return Err(rt.type_error(format_args!("Promise resolver {shown} is not a function")));
    }
    let prototype = rt.prototype_for(call.new_target, Core::PromisePrototype)?;
    let capability = rt.resolvers(rt.new_promise_with(prototype));
    let result = rt.call(executor, Handle::UNDEFINED, &[capability.resolve, capability.reject]);
    reject_if_failed(rt, capability, result)
}

fn attempt(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let capability = rt.new_capability(call.this)?;
    let result = rt.call(call.arg(0), Handle::UNDEFINED, call.rest(1));
    rt.catch(result).and_then(|outcome| settle(rt, capability, outcome))
}

fn with_resolvers(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (Capability { promise, resolve, reject }, object) =
        (rt.new_capability(call.this)?, rt.new_object());
    for (name, value) in [("promise", promise), ("resolve", resolve), ("reject", reject)] {
        rt.create_property(object, name, value)?;
    }
    Ok(object)
}

fn then(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let promise = rt.this_instance(&call, Class::Promise)?;
    let (result, derived) = if is_plain(rt, promise) {
        let result = rt.new_promise();
        (result, result)
    } else {
        let class = rt.species_constructor(promise, Core::Promise)?;
        let capability = rt.new_capability(class)?;
        (capability.promise, rt.new_record(&[capability.resolve, capability.reject]))
    };
    rt.then(promise, call.arg(0), call.arg(1), derived).map(|()| result)
}

fn finally(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (promise, callback) = (rt.require_object(call.this)?, call.arg(0));
    let class = rt.species_constructor(promise, Core::Promise)?;
    let handlers =
        [&FINALLY_FULFILLED, &FINALLY_REJECTED].map(|handler| match rt.is_callable(callback) {
            true => rt.new_function(handler, &[callback, class]),
            false => callback,
        });
    rt.invoke(promise, Key::THEN, &handlers)
}

/// Runs the callback, waits for what it returns, and has `repeat` bring back the first outcome.
fn run_finally(rt: &mut Runtime, call: Call, repeat: &'static Native) -> Result<Handle> {
    let [callback, class] = rt.internals(call.callee);
    let result = rt.call(callback, Handle::UNDEFINED, &[])?;
    let promise = rt.promise_for(class, result)?;
    rt.invoke(promise, Key::THEN, &[rt.new_function(repeat, &[call.arg(0)])])
}
