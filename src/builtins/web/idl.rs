//! How the web's interfaces appear to a script: <https://webidl.spec.whatwg.org/#js-interfaces>

use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

/// The prototype of an interface that inherits from no other.
pub const fn prototype(rows: &'static [Row]) -> Intrinsic {
    Intrinsic::object(Some(&OBJECT_PROTOTYPE), rows)
}

pub const fn code(name: &'static str, value: i32) -> Row {
    constant(name, Handle::int(value)).attrs(Attrs::ENUMERABLE)
}

/// The constructor of an interface whose objects only the VM makes.
pub const fn no_constructor(name: &'static str) -> Native {
    constructor(name, 0, |rt, _| Err(rt.type_error("Illegal constructor")))
}

/// Throws unless the builtin got as many arguments as its `length` says.
pub fn require_arguments(rt: &mut Runtime, call: &Call) -> Result<()> {
    let wanted = rt.enter(|cx| cx.object(call.callee).native().map_or(0, |native| native.length));
    if call.args.len() >= wanted.into() {
        return Ok(());
    }
    let (name, plural) = (rt.callee_name(call), if wanted == 1 { "" } else { "s" });
    Err(rt.type_error(format_args!("{name} needs {wanted} argument{plural}")))
}

/// An argument that may be left out.
pub fn optional(value: Handle) -> Option<Handle> {
    Some(value).filter(|value| !value.is_undefined())
}

/// A member of a dictionary argument, which may be nullish as a whole.
pub fn member(rt: &mut Runtime, dictionary: Handle, name: &str) -> Result<Option<Handle>> {
    if dictionary.is_nullish() {
        return Ok(None);
    }
    rt.require_object(dictionary).and_then(|dictionary| rt.get(dictionary, name)).map(optional)
}

pub fn flag(rt: &mut Runtime, dictionary: Handle, name: &str) -> Result<bool> {
    Ok(member(rt, dictionary, name)?.is_some_and(|flag| rt.is_truthy(flag)))
}

/// A new array of the items of an iterable object, each of which has passed `check`.
pub fn sequence(
    rt: &mut Runtime,
    iterable: Handle,
    check: fn(&mut Runtime, Handle) -> Result<Handle>,
) -> Result<Handle> {
    let (iterable, items) = (rt.require_object(iterable)?, rt.new_array(&[])?);
    rt.iterate(iterable, |rt, item| check(rt, item).and_then(|item| rt.push(items, item)))?;
    Ok(items)
}
