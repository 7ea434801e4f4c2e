//! Generators, async functions and async generators, as scripts see them:
//! <https://tc39.es/ecma262/#sec-control-abstraction-objects>

use super::function::{FUNCTION, FUNCTION_PROTOTYPE, from_text};
use super::iterator::{ASYNC_ITERATOR_PROTOTYPE, ITERATOR_PROTOTYPE};
use crate::bytecode::{FunctionKind, Resume};
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

/// The constructor of one kind of function, and the prototype of those functions.
macro_rules! function_kind {
    ($name:literal, $kind:ident, $core:ident, $constructor:ident, $prototype:ident $(, $objects:ident)?) => {
        static $constructor: Intrinsic = Intrinsic::function(
            constructor($name, 1, |rt, call| from_text(rt, call, FunctionKind::$kind, Core::$core)),
            &$prototype,
            &[],
        )
        .inheriting(&FUNCTION);

        pub static $prototype: Intrinsic = Intrinsic::object(
            Some(&FUNCTION_PROTOTYPE),
            &[
                $(link("prototype", &$objects).attrs(Attrs::CONFIGURABLE),)?
                link("constructor", &$constructor).attrs(Attrs::CONFIGURABLE),
                to_string_tag($name),
            ],
        );
    };
}

function_kind!(
    "GeneratorFunction",
    Generator,
    GeneratorFunctionPrototype,
    GENERATOR_FUNCTION,
    GENERATOR_FUNCTION_PROTOTYPE,
    GENERATOR_PROTOTYPE
);
function_kind!(
    "AsyncFunction",
    Async,
    AsyncFunctionPrototype,
    ASYNC_FUNCTION,
    ASYNC_FUNCTION_PROTOTYPE
);
function_kind!(
    "AsyncGeneratorFunction",
    AsyncGenerator,
    AsyncGeneratorFunctionPrototype,
    ASYNC_GENERATOR_FUNCTION,
    ASYNC_GENERATOR_FUNCTION_PROTOTYPE,
    ASYNC_GENERATOR_PROTOTYPE
);

pub static GENERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&ITERATOR_PROTOTYPE),
    &[
        link("constructor", &GENERATOR_FUNCTION_PROTOTYPE).attrs(Attrs::CONFIGURABLE),
        method("next", 1, |rt, call| resume(rt, call, Resume::Next)).role(Role::GeneratorNext),
        method("return", 1, |rt, call| resume(rt, call, Resume::Return)),
        method("throw", 1, |rt, call| resume(rt, call, Resume::Throw)),
        to_string_tag("Generator"),
    ],
);

pub static ASYNC_GENERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&ASYNC_ITERATOR_PROTOTYPE),
    &[
        link("constructor", &ASYNC_GENERATOR_FUNCTION_PROTOTYPE).attrs(Attrs::CONFIGURABLE),
        method("next", 1, |rt, call| request(rt, call, Resume::Next)),
        method("return", 1, |rt, call| request(rt, call, Resume::Return)),
        method("throw", 1, |rt, call| request(rt, call, Resume::Throw)),
        to_string_tag("AsyncGenerator"),
    ],
);

pub static ASYNC_FROM_SYNC_ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&ASYNC_ITERATOR_PROTOTYPE),
    &[
        method("next", 1, |rt, call| forward(rt, call, Resume::Next)),
        method("return", 1, |rt, call| forward(rt, call, Resume::Return)),
        method("throw", 1, |rt, call| forward(rt, call, Resume::Throw)),
    ],
);

/// Wraps an awaited value with the `done` that it closes over.
static REWRAP: Native = function("", 1, |rt, call| {
    Ok(rt.iterator_result(call.arg(0), rt.is_truthy(rt.captured(&call))))
});

static CLOSE_AND_RETHROW: Native = function("", 1, |rt, call| {
    let abort = rt.rethrow(call.arg(0));
    Err(rt.close_iterator_after(rt.captured(&call), abort))
});

fn resume(rt: &mut Runtime, call: Call, mode: Resume) -> Result<Handle> {
    let generator = rt.this_instance(&call, Class::Generator)?;
    rt.resume_generator(generator, mode, call.arg(0))
}

fn request(rt: &mut Runtime, call: Call, mode: Resume) -> Result<Handle> {
    match rt.this_instance(&call, Class::AsyncGenerator) {
        Ok(generator) => rt.request_async_generator(generator, mode, call.arg(0)),
        Err(abort) => {
            let promise = rt.new_promise();
            rt.complete_promise(promise, Err(abort)).map(|()| promise)
        }
    }
}

fn forward(rt: &mut Runtime, call: Call, mode: Resume) -> Result<Handle> {
    let promise = rt.new_promise();
    if let Some(result) = forward_to(rt, call, mode, promise).transpose() {
        rt.complete_promise(promise, result)?;
    }
    Ok(promise)
}

/// Calls the plain iterator's method. It gives the result now, or has it settle `promise` later.
fn forward_to(
    rt: &mut Runtime,
    call: Call,
    mode: Resume,
    promise: Handle,
) -> Result<Option<Handle>> {
    let wrapper = rt.this_instance(&call, Class::AsyncFromSyncIterator)?;
    let [iterator, next] = rt.internals(wrapper);
    let method = match mode {
        Resume::Next => Some(next),
        Resume::Return => rt.get_method(iterator, Key::RETURN)?,
        Resume::Throw => rt.get_method(iterator, "throw")?,
    };
    let result = match method {
        Some(method) => rt.call(method, iterator, &call.args[..call.args.len().min(1)])?,
        None if mode == Resume::Return => return Ok(Some(rt.iterator_result(call.arg(0), true))),
        None => {
            rt.close_iterator(iterator)?;
            return Err(rt.type_error("The iterator has no 'throw' method"));
        }
    };
    let (is_done, value) = (rt.is_done(result)?, rt.get(result, Key::VALUE)?);
    let closes = !is_done && mode != Resume::Return;
    let awaited = rt.promise_for(rt.intrinsic(Core::Promise), value);
    let awaited = awaited
        .map_err(|abort| if closes { rt.close_iterator_after(iterator, abort) } else { abort })?;
    let on_rejected =
        if closes { rt.new_function(&CLOSE_AND_RETHROW, &[iterator]) } else { Handle::UNDEFINED };
    rt.then(awaited, rt.new_function(&REWRAP, &[Handle::bool(is_done)]), on_rejected, promise)
        .map(|()| None)
}
