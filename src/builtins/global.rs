//! The global object: <https://tc39.es/ecma262/#sec-global-object>

use super::*;
use crate::heap::{ElementType, Role, constant, link, method};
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
        // Collections.
        link("Map", &collection::MAP),
        link("Set", &collection::SET),
        link("WeakMap", &weak::WEAK_MAP),
        link("WeakSet", &weak::WEAK_SET),
        link("WeakRef", &weak::WEAK_REF),
        link("FinalizationRegistry", &weak::FINALIZATION_REGISTRY),
        // Arrays and binary data.
        link("Array", &array::ARRAY),
        link("ArrayBuffer", &binary::ARRAY_BUFFER),
        binary::typed_array_row(ElementType::Int8),
        binary::typed_array_row(ElementType::Uint8),
        binary::typed_array_row(ElementType::Uint8Clamped),
        binary::typed_array_row(ElementType::Int16),
        binary::typed_array_row(ElementType::Uint16),
        binary::typed_array_row(ElementType::Int32),
        binary::typed_array_row(ElementType::Uint32),
        binary::typed_array_row(ElementType::Float16),
        binary::typed_array_row(ElementType::Float32),
        binary::typed_array_row(ElementType::Float64),
        binary::typed_array_row(ElementType::BigInt64),
        binary::typed_array_row(ElementType::BigUint64),
        link("DataView", &binary::DATA_VIEW),
        link("TextEncoder", &binary::TEXT_ENCODER),
        link("TextDecoder", &binary::TEXT_DECODER),
        method("atob", 1, binary::atob),
        method("btoa", 1, binary::btoa),
        // Text.
        link("String", &string::STRING),
        // Patterns.
        link("RegExp", &regexp::REGEXP),
        // Numbers and dates.
        // The host.
        link("console", &console::CONSOLE),
        link("performance", &host::PERFORMANCE),
        method("queueMicrotask", 1, timers::queue_microtask),
        method("setTimeout", 1, timers::set_timeout),
        method("setInterval", 1, timers::set_interval),
        method("clearTimeout", 0, timers::clear),
        method("clearInterval", 0, timers::clear),
    ],
);
