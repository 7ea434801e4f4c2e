//! `Error` and its kinds: <https://tc39.es/ecma262/#sec-error-objects>

mod call_site;
mod stack;

pub use stack::format as format_stack;

use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Descriptor, Result, Runtime};

pub static ERROR: Intrinsic = Intrinsic::function(
    constructor("Error", 1, |rt, call| construct(rt, call, &ERROR_PROTOTYPE, call.args)),
    &ERROR_PROTOTYPE,
    &[
        method("isError", 1, |rt, call| {
            Ok(Handle::bool(rt.is_instance(call.arg(0), Class::Error)))
        }),
        method("captureStackTrace", 2, stack::capture),
        constant("stackTraceLimit", Handle::int(10)).attrs(Attrs::HIDDEN),
    ],
);

pub static ERROR_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &ERROR),
        text("name", "Error"),
        text("message", ""),
        method("toString", 0, |rt, call| {
            rt.require_object(call.this).and_then(|error| heading(rt, error))
        }),
    ],
);

/// A constructor that inherits from `Error`, and its prototype.
macro_rules! error_kind {
    ($name:literal, $constructor:ident, $prototype:ident) => {
        error_kind!($name, $constructor, $prototype, 1, |rt, call| {
            construct(rt, call, &$prototype, call.args)
        });
    };
    ($name:literal, $constructor:ident, $prototype:ident, $length:literal, $entry:expr) => {
        pub static $constructor: Intrinsic =
            Intrinsic::function(constructor($name, $length, $entry), &$prototype, &[])
                .inheriting(&ERROR);

        pub static $prototype: Intrinsic = Intrinsic::object(
            Some(&ERROR_PROTOTYPE),
            &[link("constructor", &$constructor), text("name", $name), text("message", "")],
        );
    };
}

error_kind!("EvalError", EVAL_ERROR, EVAL_ERROR_PROTOTYPE);
error_kind!("RangeError", RANGE_ERROR, RANGE_ERROR_PROTOTYPE);
error_kind!("ReferenceError", REFERENCE_ERROR, REFERENCE_ERROR_PROTOTYPE);
error_kind!("SyntaxError", SYNTAX_ERROR, SYNTAX_ERROR_PROTOTYPE);
error_kind!("TypeError", TYPE_ERROR, TYPE_ERROR_PROTOTYPE);
error_kind!("URIError", URI_ERROR, URI_ERROR_PROTOTYPE);
error_kind!("AggregateError", AGGREGATE_ERROR, AGGREGATE_ERROR_PROTOTYPE, 2, aggregate);
error_kind!("SuppressedError", SUPPRESSED_ERROR, SUPPRESSED_ERROR_PROTOTYPE, 3, suppressed);

pub fn define_hidden(
    rt: &mut Runtime,
    error: Handle,
    key: impl ToKey,
    value: Handle,
) -> Result<()> {
    rt.define(error, key, Descriptor::data(value, Attrs::HIDDEN))
}

/// Throws an `Error` with the name that the web's `DOMException` would have.
#[cfg(not(feature = "web"))]
pub fn named_error(rt: &mut Runtime, name: &str, message: &str) -> crate::runtime::Abort {
    let error = rt.new_error(Core::ErrorPrototype, message);
    define_hidden(rt, error, Key::NAME, rt.string(name)).err().unwrap_or_else(|| rt.throw(error))
}

/// `details` are the message and the options, as far as they were passed.
pub fn construct(
    rt: &mut Runtime,
    call: Call,
    default: &'static Intrinsic,
    details: &[Handle],
) -> Result<Handle> {
    let prototype = rt.prototype_for(call.new_target, default)?;
    // The constructors of a subclass are no part of where the error arose.
    let subclass = Some(call.new_target).filter(|&class| !rt.is_same(class, call.callee));
    let trace = rt.capture_trace_below(subclass.unwrap_or(Handle::UNDEFINED));
    let error = rt.new_error_object(prototype, trace);
    if let Some(&message) = details.first().filter(|message| !message.is_undefined()) {
        let message = rt.to_rope(message)?;
        rt.enter(|cx| {
            cx.object(error).add(cx, cx.key(Key::MESSAGE), cx.value(message), Attrs::HIDDEN)
        });
    }
    if let Some(&options) = details.get(1).filter(|options| options.is_object())
        && rt.has(options, "cause")?
    {
        let cause = rt.get(options, "cause")?;
        define_hidden(rt, error, "cause", cause)?;
    }
    Ok(error)
}

fn aggregate(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let error = construct(rt, call, &AGGREGATE_ERROR_PROTOTYPE, call.rest(1))?;
    let errors = rt.new_array(&[])?;
    rt.append_all(errors, call.arg(0))?;
    define_hidden(rt, error, "errors", errors).map(|()| error)
}

/// An `AggregateError` of an array that it takes over.
pub fn new_aggregate(rt: &mut Runtime, errors: Handle, message: &str) -> Result<Handle> {
    let error = rt.new_error(&AGGREGATE_ERROR_PROTOTYPE, message);
    define_hidden(rt, error, "errors", errors).map(|()| error)
}

fn suppressed(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let error = construct(rt, call, &SUPPRESSED_ERROR_PROTOTYPE, &[call.arg(2)])?;
    define_hidden(rt, error, "error", call.arg(0))?;
    define_hidden(rt, error, "suppressed", call.arg(1)).map(|()| error)
}

/// `name: message`
fn heading(rt: &mut Runtime, error: Handle) -> Result<Handle> {
    let mut part = |key: Key, default: &str| {
        let value = rt.get(error, key)?;
        if value.is_undefined() { Ok(rt.string(default)) } else { rt.to_rope(value) }
    };
    let (name, message) = (part(Key::NAME, "Error")?, part(Key::MESSAGE, "")?);
    let has_both = rt.string_length(name) > 0 && rt.string_length(message) > 0;
    let name = if has_both { rt.concat(name, rt.string(": "))? } else { name };
    rt.concat(name, message)
}
