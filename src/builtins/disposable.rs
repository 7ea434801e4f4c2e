//! `DisposableStack` and `AsyncDisposableStack`:
//! <https://tc39.es/ecma262/#sec-disposablestack-objects>

use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

struct Stack<const IS_ASYNC: bool>;

impl<const IS_ASYNC: bool> Payload for Stack<IS_ASYNC> {
    const NAME: &'static str = if IS_ASYNC { "AsyncDisposableStack" } else { "DisposableStack" };
    const FIELDS: &'static [&'static str] = &["resources"];
}

/// The resource list, or `undefined` once it has been disposed of or moved.
const RESOURCES: Field = Field::of::<Stack<false>>("resources");

/// The constructor of one kind of stack, and its prototype.
macro_rules! stack_kind {
    ($is_async:literal, $constructor:ident, $prototype:ident, $name:literal = $dispose:ident, $symbol:literal) => {
        pub static $constructor: Intrinsic = Intrinsic::function(
            constructor(Stack::<$is_async>::NAME, 0, |rt, call| {
                construct::<$is_async>(rt, call, &$prototype)
            }),
            &$prototype,
            &[],
        );

        static $prototype: Intrinsic = Intrinsic::object(
            Some(&OBJECT_PROTOTYPE),
            &[
                link("constructor", &$constructor),
                method("adopt", 2, adopt::<$is_async>),
                method("defer", 1, defer::<$is_async>),
                method($name, 0, $dispose),
                getter("disposed", is_disposed::<$is_async>),
                method("move", 0, |rt, call| move_resources::<$is_async>(rt, call, &$prototype)),
                method("use", 1, use_resource::<$is_async>),
                alias($symbol, $name),
                to_string_tag(Stack::<$is_async>::NAME),
            ],
        );
    };
}

stack_kind!(false, DISPOSABLE_STACK, PROTOTYPE, "dispose" = dispose, "[Symbol.dispose]");
stack_kind!(
    true,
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
    rt.note_disposal_failure(rt.captured(&call), call.arg(0))?;
    (RESUME.entry)(rt, call)
});

fn construct<const IS_ASYNC: bool>(
    rt: &mut Runtime,
    call: Call,
    default: &'static Intrinsic,
) -> Result<Handle> {
    rt.require_new(&call)?;
    let prototype = rt.prototype_for(call.new_target, default)?;
    Ok(rt.new_payload(prototype, Stack::<IS_ASYNC>, &[rt.new_resource_list()]))
}

fn is_disposed<const IS_ASYNC: bool>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.this_payload::<Stack<IS_ASYNC>>(&call)?;
    Ok(Handle::bool(rt.field(call.this, RESOURCES).is_undefined()))
}

fn open_list<const IS_ASYNC: bool>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.this_payload::<Stack<IS_ASYNC>>(&call)?;
    let list = Some(rt.field(call.this, RESOURCES)).filter(|list| list.is_object());
    list.ok_or_else(|| rt.reference_error("The stack has already been disposed of"))
}

/// Leaves the receiver disposed of, and gives the list if it had one.
fn take_list<const IS_ASYNC: bool>(rt: &mut Runtime, call: Call) -> Result<Option<Handle>> {
    rt.this_payload::<Stack<IS_ASYNC>>(&call)?;
    let list = rt.field(call.this, RESOURCES);
    rt.set_field(call.this, RESOURCES, Handle::UNDEFINED);
    Ok(list.is_object().then_some(list))
}

fn adopt<const IS_ASYNC: bool>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (list, callback) = (open_list::<IS_ASYNC>(rt, call)?, rt.require_callable(call.arg(1))?);
    let release = rt.new_function(&RELEASE, &[callback, call.arg(0)]);
    rt.add_cleanup(list, release, IS_ASYNC);
    Ok(call.arg(0))
}

fn defer<const IS_ASYNC: bool>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (list, callback) = (open_list::<IS_ASYNC>(rt, call)?, rt.require_callable(call.arg(0))?);
    rt.add_cleanup(list, callback, IS_ASYNC);
    Ok(Handle::UNDEFINED)
}

fn use_resource<const IS_ASYNC: bool>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let list = open_list::<IS_ASYNC>(rt, call)?;
    rt.add_resource(list, call.arg(0), IS_ASYNC).map(|()| call.arg(0))
}

fn move_resources<const IS_ASYNC: bool>(
    rt: &mut Runtime,
    call: Call,
    prototype: &'static Intrinsic,
) -> Result<Handle> {
    let list = open_list::<IS_ASYNC>(rt, call)?;
    rt.set_field(call.this, RESOURCES, Handle::UNDEFINED);
    Ok(rt.new_payload(rt.intrinsic(prototype), Stack::<IS_ASYNC>, &[list]))
}

fn dispose(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if let Some(list) = take_list::<false>(rt, call)? {
        rt.dispose_resources(list)?;
    }
    Ok(Handle::UNDEFINED)
}

fn dispose_async(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let promise = rt.new_promise();
    match take_list::<true>(rt, call) {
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
