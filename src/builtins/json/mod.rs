//! `JSON`: <https://tc39.es/ecma262/#sec-json-object>

mod cycle;
mod parse;
mod quote;
mod revive;
mod scan;
mod stringify;
mod writer;

use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

/// The stated limit on nesting.
const MAX_DEPTH: usize = 5_000;
/// The property of a raw value that holds its text.
const RAW_TEXT: &str = "rawJSON";

pub static JSON: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        method("parse", 2, parse),
        method("stringify", 3, stringify::stringify),
        method("rawJSON", 1, raw_json),
        method("isRawJSON", 1, |rt, call| {
            Ok(Handle::bool(rt.is_instance(call.arg(0), Class::RawJson)))
        }),
        to_string_tag("JSON"),
    ],
);

fn parse(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let text = rt.to_string(call.arg(0))?;
    if rt.is_callable(call.arg(1)) {
        revive::parse_with(rt, text, call.arg(1))
    } else {
        parse::parse(rt, text, None)
    }
}

pub fn parse_text(rt: &mut Runtime, text: Handle) -> Result<Handle> {
    parse::parse(rt, text, None)
}

/// `JSON.stringify(value)`
pub fn stringify_value(rt: &mut Runtime, value: Handle) -> Result<Handle> {
    let [callee, this, new_target] = [Handle::UNDEFINED; 3];
    stringify::stringify(rt, Call { callee, this, new_target, args: &[value] })
}

fn raw_json(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let text = rt.to_string(call.arg(0))?;
    let is_padded = |units: crate::text::Units| {
        units.iter().take(1).chain(units.iter().next_back()).any(scan::is_space)
    };
    if rt.with_units(text, is_padded) || parse::parse(rt, text, None)?.is_object() {
        return Err(
            rt.syntax_error("Raw JSON must be one primitive value, with no space around it")
        );
    }
    let raw = rt.new_instance(Class::RawJson, Handle::NULL, &[]);
    rt.create_property(raw, RAW_TEXT, text)?;
    rt.seal(raw, true)?;
    Ok(raw)
}

/// `{ "": value }`, which a reviver or replacer sees as the holder of the whole.
fn wrap(rt: &mut Runtime, value: Handle) -> Result<Handle> {
    let holder = rt.new_object();
    rt.create_property(holder, Key::EMPTY, value).map(|()| holder)
}
