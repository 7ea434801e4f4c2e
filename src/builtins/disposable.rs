//! `DisposableStack` and `AsyncDisposableStack`:
//! <https://tc39.es/ecma262/#sec-disposablestack-objects>

use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

/// The resource list, or `undefined` once it has been disposed of or moved.
const RESOURCES: usize = 0;

/// The constructor of one kind of stack, and its prototype.
macro_rules! stack_kind {
    ($class:ident, $constructor:ident, $prototype:ident, $name:literal = $dispose:ident, $symbol:literal) => {
        pub static $constructor: Intrinsic = Intrinsic::function(
            constructor(stringify!($class), 0, |rt, call| {
                construct(rt, call, Class::$class, &$prototype)
            }),
            &$prototype,
            &[],
        );

        static $prototype: Intrinsic = Intrinsic::object(
            Some(&OBJECT_PROTOTYPE),
            &[
                link("constructor", &$constructor),
                method("adopt", 2, |rt, call| adopt(rt, call, Class::$class)),
                method("defer", 1, |rt, call| defer(rt, call, Class::$class)),
                method($name, 0, $dispose),
                getter("disposed", |rt, call| is_disposed(rt, call, Class::$class)),
                method("move", 0, |rt, call| move_resources(rt, call, Class::$class, &$prototype)),
                method("use", 1, |rt, call| use_resource(rt, call, Class::$class)),
                alias($symbol, $name),
                to_string_tag(stringify!($class)),
            ],
        );
    };
}

stack_kind!(DisposableStack, DISPOSABLE_STACK, PROTOTYPE, "dispose" = dispose, "[Symbol.dispose]");
stack_kind!(
    AsyncDisposableStack,
    ASYNC_DISPOSABLE_STACK,
    ASYNC_PROTOTYPE,
    "disposeAsync" = dispose_async,
    "[Symbol.asyncDispose]"
);

/// Calls the callback that it closes over, with the adopted value.
static RELEASE: Native = function("", 0, |rt, call| {
    let [callback, value] = rt.internals(call.callee);
    rt.call(callback, Handle::UNDEFINED, &[value])
});

/// These go on after an `await`. They close over the resource list and the promise of the whole.
static RESUME: Native = function("", 1, |rt, call| {
    let [list, promise] = rt.internals(call.callee);
    go_on(rt, list, promise).map(|()| Handle::UNDEFINED)
});
static RESUME_AFTER_FAILURE: Native = function("", 1, |rt, call| {
    rt.note_disposal_failure(rt.internal(call.callee, 0), call.arg(0))?;
    (RESUME.entry)(rt, call)
});

fn construct(
    rt: &mut Runtime,
    call: Call,
    class: Class,
    default: &'static Intrinsic,
) -> Result<Handle> {
    rt.require_new(&call)?;
    let prototype = rt.prototype_for(call.new_target, default)?;
    Ok(rt.new_instance(class, prototype, &[rt.new_resource_list()]))
}

fn is_disposed(rt: &mut Runtime, call: Call, class: Class) -> Result<Handle> {
    let stack = rt.this_instance(&call, class)?;
    Ok(Handle::bool(rt.internal(stack, RESOURCES).is_undefined()))
}

fn open_list(rt: &mut Runtime, call: Call, class: Class) -> Result<Handle> {
    let stack = rt.this_instance(&call, class)?;
    let list = Some(rt.internal(stack, RESOURCES)).filter(|list| list.is_object());
    list.ok_or_else(|| rt.reference_error("The stack has already been disposed of"))
}

/// Leaves the receiver disposed of, and gives the list if it had one.
fn take_list(rt: &mut Runtime, call: Call, class: Class) -> Result<Option<Handle>> {
    let stack = rt.this_instance(&call, class)?;
    let list = rt.internal(stack, RESOURCES);
    rt.set_internal(stack, RESOURCES, Handle::UNDEFINED);
    Ok(list.is_object().then_some(list))
}

fn adopt(rt: &mut Runtime, call: Call, class: Class) -> Result<Handle> {
    let (list, callback) = (open_list(rt, call, class)?, rt.require_callable(call.arg(1))?);
    let release = rt.new_function(&RELEASE, &[callback, call.arg(0)]);
    rt.add_cleanup(list, release, class == Class::AsyncDisposableStack);
    Ok(call.arg(0))
}

fn defer(rt: &mut Runtime, call: Call, class: Class) -> Result<Handle> {
    let (list, callback) = (open_list(rt, call, class)?, rt.require_callable(call.arg(0))?);
    rt.add_cleanup(list, callback, class == Class::AsyncDisposableStack);
    Ok(Handle::UNDEFINED)
}

fn use_resource(rt: &mut Runtime, call: Call, class: Class) -> Result<Handle> {
    let list = open_list(rt, call, class)?;
    rt.add_resource(list, call.arg(0), class == Class::AsyncDisposableStack).map(|()| call.arg(0))
}

fn move_resources(
    rt: &mut Runtime,
    call: Call,
    class: Class,
    prototype: &'static Intrinsic,
) -> Result<Handle> {
    let list = open_list(rt, call, class)?;
    rt.set_internal(call.this, RESOURCES, Handle::UNDEFINED);
    Ok(rt.new_instance(class, rt.intrinsic(prototype), &[list]))
}

fn dispose(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if let Some(list) = take_list(rt, call, Class::DisposableStack)? {
        rt.dispose_resources(list)?;
    }
    Ok(Handle::UNDEFINED)
}

fn dispose_async(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let promise = rt.new_promise();
    match take_list(rt, call, Class::AsyncDisposableStack) {
        Ok(Some(list)) => go_on(rt, list, promise)?,
        settled => rt.complete_promise(promise, settled.map(|_| Handle::UNDEFINED))?,
    }
    Ok(promise)
}

/// Disposes as far as the next `await`, or else settles the promise.
fn go_on(rt: &mut Runtime, list: Handle, promise: Handle) -> Result<()> {
    let attempt = |rt: &mut Runtime| {
        let awaited = match rt.dispose_resources(list) {
            Ok(Some(awaited)) => awaited,
            ended => {
                return rt
                    .complete_promise(promise, ended.map(|_| Handle::UNDEFINED))
                    .map(|()| true);
            }
        };
        let [resume, fail] = [&RESUME, &RESUME_AFTER_FAILURE]
            .map(|native| rt.new_function(native, &[list, promise]));
        let waiting = rt.when_settled(awaited, resume, fail);
        match rt.catch(waiting)? {
            Ok(()) => Ok(true),
            Err(error) => rt.note_disposal_failure(list, error).map(|()| false),
        }
    };
    while !rt.turn(attempt)? {}
    Ok(())
}
