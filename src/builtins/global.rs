//! The global object: <https://tc39.es/ecma262/#sec-global-object>

use super::*;
use crate::heap::{Role, constant, include, link, method};
use crate::runtime::Handle;

pub static GLOBAL: Intrinsic = Intrinsic::object(
    Some(&object::OBJECT_PROTOTYPE),
    &[
        link("globalThis", &GLOBAL),
        constant("undefined", Handle::UNDEFINED),
        constant("NaN", Handle::number(f64::NAN)),
        constant("Infinity", Handle::number(f64::INFINITY)),
        method("eval", 1, |rt, call| rt.eval(call.arg(0), None)).role(Role::Eval),
        link("Function", &function::FUNCTION),
        link("Boolean", &boolean::BOOLEAN),
        link("Symbol", &symbol::SYMBOL),
        // Objects, errors and control.
        link("Object", &object::OBJECT),
        link("Reflect", &reflect::REFLECT),
        link("Proxy", &proxy::PROXY),
        link("Error", &error::ERROR),
        link("AggregateError", &error::AGGREGATE_ERROR),
        link("EvalError", &error::EVAL_ERROR),
        link("RangeError", &error::RANGE_ERROR),
        link("ReferenceError", &error::REFERENCE_ERROR),
        link("SuppressedError", &error::SUPPRESSED_ERROR),
        link("SyntaxError", &error::SYNTAX_ERROR),
        link("TypeError", &error::TYPE_ERROR),
        link("URIError", &error::URI_ERROR),
        link("Promise", &promise::PROMISE),
        link("Iterator", &iterator::ITERATOR),
        link("DisposableStack", &disposable::DISPOSABLE_STACK),
        link("AsyncDisposableStack", &disposable::ASYNC_DISPOSABLE_STACK),
        method("structuredClone", 1, structured_clone::structured_clone),
        // Collections.
        link("Map", &collection::MAP),
        link("Set", &collection::SET),
        link("WeakMap", &weak::WEAK_MAP),
        link("WeakSet", &weak::WEAK_SET),
        link("WeakRef", &weak::WEAK_REF),
        link("FinalizationRegistry", &weak::FINALIZATION_REGISTRY),
        // Arrays and binary data.
        link("Array", &array::ARRAY),
        include(binary::GLOBALS),
        // Text.
        link("String", &string::STRING),
        link("JSON", &json::JSON),
        method("decodeURI", 1, |rt, call| uri::decode(rt, call, uri::RESERVED)),
        method("decodeURIComponent", 1, |rt, call| uri::decode(rt, call, b"")),
        method("encodeURI", 1, |rt, call| uri::encode(rt, call, uri::RESERVED)),
        method("encodeURIComponent", 1, |rt, call| uri::encode(rt, call, b"")),
        method("escape", 1, uri::escape),
        method("unescape", 1, uri::unescape),
        // Patterns.
        link("RegExp", &regexp::REGEXP),
        // Numbers and dates.
        link("Number", &number::NUMBER),
        link("BigInt", &bigint::BIGINT),
        link("Math", &math::MATH),
        link("Date", &date::DATE),
        #[cfg(feature = "intl")]
        link("Temporal", &temporal::TEMPORAL),
        link("parseFloat", &number::PARSE_FLOAT),
        link("parseInt", &number::PARSE_INT),
        number::IS_FINITE,
        number::IS_NAN,
        #[cfg(feature = "intl")]
        link("Intl", &intl::INTL),
        // The host.
        link("console", &console::CONSOLE),
        link("performance", &host::PERFORMANCE),
        method("queueMicrotask", 1, timers::queue_microtask),
        method("setTimeout", 1, timers::set_timeout),
        method("setInterval", 1, timers::set_interval),
        method("clearTimeout", 0, timers::clear),
        method("clearInterval", 0, timers::clear),
        #[cfg(feature = "web")]
        include(web::GLOBALS),
    ],
);
