//! `DOMException`: <https://webidl.spec.whatwg.org/#idl-DOMException>
//!
//! It is an error like any other, with its name and message under a private key.

use super::idl::{code, optional};
use crate::builtins::error::{self, ERROR_PROTOTYPE};
use crate::heap::*;
use crate::runtime::{Abort, Call, Result, Runtime};

struct Details;

impl Payload for Details {
    const NAME: &'static str = "DOMException";
    const FIELDS: &'static [&'static str] = &["name", "message"];
}

const NAME: Field = Field::of::<Details>("name");
const MESSAGE: Field = Field::of::<Details>("message");

/// The legacy codes, in order from 1: each constant, and the name that has its code.
macro_rules! codes {
    ($($code:literal $constant:literal $name:literal)*) => {
        static CODES: &[Row] = &[$(code($constant, $code)),*];
        static NAMES: &[&str] = &[$($name),*];
    };
}

codes! {
    1 "INDEX_SIZE_ERR" "IndexSizeError"
    2 "DOMSTRING_SIZE_ERR" ""
    3 "HIERARCHY_REQUEST_ERR" "HierarchyRequestError"
    4 "WRONG_DOCUMENT_ERR" "WrongDocumentError"
    5 "INVALID_CHARACTER_ERR" "InvalidCharacterError"
    6 "NO_DATA_ALLOWED_ERR" ""
    7 "NO_MODIFICATION_ALLOWED_ERR" "NoModificationAllowedError"
    8 "NOT_FOUND_ERR" "NotFoundError"
    9 "NOT_SUPPORTED_ERR" "NotSupportedError"
    10 "INUSE_ATTRIBUTE_ERR" "InUseAttributeError"
    11 "INVALID_STATE_ERR" "InvalidStateError"
    12 "SYNTAX_ERR" "SyntaxError"
    13 "INVALID_MODIFICATION_ERR" "InvalidModificationError"
    14 "NAMESPACE_ERR" "NamespaceError"
    15 "INVALID_ACCESS_ERR" "InvalidAccessError"
    16 "VALIDATION_ERR" ""
    17 "TYPE_MISMATCH_ERR" "TypeMismatchError"
    18 "SECURITY_ERR" "SecurityError"
    19 "NETWORK_ERR" "NetworkError"
    20 "ABORT_ERR" "AbortError"
    21 "URL_MISMATCH_ERR" "URLMismatchError"
    22 "QUOTA_EXCEEDED_ERR" "QuotaExceededError"
    23 "TIMEOUT_ERR" "TimeoutError"
    24 "INVALID_NODE_TYPE_ERR" "InvalidNodeTypeError"
    25 "DATA_CLONE_ERR" "DataCloneError"
}

pub static DOM_EXCEPTION: Intrinsic =
    Intrinsic::function(constructor("DOMException", 0, construct), &PROTOTYPE, &[include(CODES)]);

static PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&ERROR_PROTOTYPE),
    &[
        link("constructor", &DOM_EXCEPTION),
        attribute("name", |rt, call| read(rt, call, NAME)),
        attribute("message", |rt, call| read(rt, call, MESSAGE)),
        attribute("code", legacy_code),
        include(CODES),
        to_string_tag("DOMException"),
    ],
);

/// Holds the private key, once there is one.
static BRAND: Intrinsic = Intrinsic::record(1);

fn brand(cx: Ctx<'_>) -> PropertyKey<'_> {
    let make = || Symbol::new(cx, Some(Str::from_utf8(cx, "#details")), SymbolKind::Private).into();
    cx.per_vm(&BRAND, make).node::<SymbolData>().into()
}

fn details_of(rt: &Runtime, value: Handle) -> Option<Handle> {
    rt.enter(|cx| {
        let error = cx.value(value).as_instance(Class::Error)?;
        Some(cx.root(error.own_property(cx, brand(cx))?.value))
    })
}

/// `callee` and `new_target` say which frames are no part of its stack.
fn create(rt: &mut Runtime, call: Call, name: Handle, message: Handle) -> Result<Handle> {
    let error = error::construct(rt, call, &PROTOTYPE, &[])?;
    let details = rt.new_payload(Handle::NULL, Details, &[name, message]);
    rt.enter(|cx| cx.object(error).add(cx, brand(cx), cx.value(details), Attrs::NONE));
    Ok(error)
}

fn construct(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.require_new(&call)?;
    let message = rt.to_string(optional(call.arg(0)).unwrap_or(Key::EMPTY.handle()))?;
    let name = rt.to_string(optional(call.arg(1)).unwrap_or_else(|| rt.string("Error")))?;
    create(rt, call, name, message)
}

fn create_plainly(rt: &mut Runtime, name: Handle, message: Handle) -> Result<Handle> {
    let callee = rt.intrinsic(&DOM_EXCEPTION);
    create(
        rt,
        Call { callee, this: Handle::UNDEFINED, new_target: callee, args: &[] },
        name,
        message,
    )
}

pub fn new_exception(rt: &mut Runtime, name: &str, message: &str) -> Result<Handle> {
    create_plainly(rt, rt.string(name), rt.string(message))
}

/// Throws a `DOMException`.
pub fn named_error(rt: &mut Runtime, name: &str, message: &str) -> Abort {
    new_exception(rt, name, message).map_or_else(|abort| abort, |error| rt.throw(error))
}

/// A copy of the value, if it is a `DOMException`.
pub fn clone_exception(rt: &mut Runtime, value: Handle) -> Result<Option<Handle>> {
    let Some(details) = details_of(rt, value) else { return Ok(None) };
    let copy = create_plainly(rt, rt.field(details, NAME), rt.field(details, MESSAGE))?;
    rt.set_field(copy, Field::TRACE, rt.field(value, Field::TRACE));
    Ok(Some(copy))
}

/// The name and the message, if the value is a `DOMException`. They are no data properties.
pub fn exception_texts(rt: &Runtime, value: Handle) -> Option<[Handle; 2]> {
    details_of(rt, value).map(|details| [NAME, MESSAGE].map(|field| rt.field(details, field)))
}

fn read(rt: &mut Runtime, call: Call, field: Field) -> Result<Handle> {
    let details = details_of(rt, call.this).ok_or_else(|| rt.wrong_receiver(&call))?;
    Ok(rt.field(details, field))
}

fn legacy_code(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let name = read(rt, call, NAME)?;
    let name = rt.enter(|cx| cx.string(name).excerpt(cx));
    let index = NAMES.iter().position(|&known| known == name && !name.is_empty());
    Ok(Handle::int(index.map_or(0, |index| index as i32 + 1)))
}
