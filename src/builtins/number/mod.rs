//! `Number`: <https://tc39.es/ecma262/#sec-number-objects>

mod format;
mod parse;

pub use format::radix_argument;
pub use parse::{PARSE_FLOAT, PARSE_INT};

use super::object::OBJECT_PROTOTYPE;
use super::string::readable;
use crate::heap::*;
use crate::integer::Integer;
use crate::runtime::{Call, MAX_SAFE_INTEGER, Result, Runtime, parse_number};

/// A function that tells whether its argument is a number, and passes the test.
macro_rules! predicate {
    ($name:literal, $test:expr) => {
        method($name, 1, |_, call| Ok(Handle::bool(call.arg(0).as_number().is_some_and($test))))
            .leaf(|_, _, args| Some(Value::bool(args.first()?.as_number().is_some_and($test))))
    };
}

pub static NUMBER: Intrinsic = Intrinsic::function(
    constructor("Number", 1, number).leaf(number_leaf),
    &NUMBER_PROTOTYPE,
    &[
        predicate!("isFinite", f64::is_finite),
        predicate!("isInteger", is_integer),
        predicate!("isNaN", f64::is_nan),
        predicate!("isSafeInteger", |x| is_integer(x) && x.abs() <= MAX_SAFE_INTEGER as f64),
        link("parseFloat", &PARSE_FLOAT),
        link("parseInt", &PARSE_INT),
        constant("MAX_VALUE", Handle::number(f64::MAX)),
        constant("MIN_VALUE", Handle::number(0f64.next_up())),
        constant("NaN", Handle::number(f64::NAN)),
        constant("NEGATIVE_INFINITY", Handle::number(f64::NEG_INFINITY)),
        constant("POSITIVE_INFINITY", Handle::number(f64::INFINITY)),
        constant("MAX_SAFE_INTEGER", Handle::number(MAX_SAFE_INTEGER as f64)),
        constant("MIN_SAFE_INTEGER", Handle::number(-(MAX_SAFE_INTEGER as f64))),
        constant("EPSILON", Handle::number(f64::EPSILON)),
    ],
);

pub static NUMBER_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &NUMBER),
        method("toExponential", 1, format::to_exponential),
        method("toFixed", 1, format::to_fixed).leaf(format::to_fixed_leaf),
        method("toLocaleString", 0, super::localized::number_to_string),
        method("toPrecision", 1, format::to_precision),
        method("toString", 1, format::to_string).leaf(format::to_string_leaf),
        method("valueOf", 0, |rt, call| this_number(rt, &call).map(Handle::number))
            .leaf(|_, this, _| this.is_number().then_some(this)),
    ],
)
.wrapping(Class::Number);

/// The global function, which converts its argument.
pub const IS_FINITE: Row =
    method("isFinite", 1, |rt, call| Ok(Handle::bool(rt.to_number(call.arg(0))?.is_finite())))
        .leaf(|_, _, args| Some(Value::bool(args.first()?.as_number()?.is_finite())));

/// The global function, which converts its argument.
pub const IS_NAN: Row =
    method("isNaN", 1, |rt, call| Ok(Handle::bool(rt.to_number(call.arg(0))?.is_nan())))
        .leaf(|_, _, args| Some(Value::bool(args.first()?.as_number()?.is_nan())));

fn is_integer(number: f64) -> bool {
    number.fract() == 0.0
}

fn number(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let mut value = rt.to_numeric(call.args.first().copied().unwrap_or(Handle::int(0)))?;
    if value.is_bigint() {
        value = Handle::number(rt.with_bigint(value, Integer::to_f64));
    }
    if !call.is_new() {
        return Ok(value);
    }
    let prototype = rt.prototype_for(call.new_target, Core::NumberPrototype)?;
    Ok(rt.new_instance(Class::Number, prototype, &[value]))
}

fn number_leaf<'gc>(cx: Ctx<'gc>, _: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let &value = args.first()?;
    if value.is_number() {
        Some(value)
    } else if let Some(flag) = value.as_bool() {
        Some(Value::int(flag.into()))
    } else if let Some(big) = value.as_bigint() {
        Some(Value::number(big.value().to_f64()))
    } else {
        Some(Value::number(parse_number(short_text(cx, value)?)))
    }
}

/// For a leaf: the text of a string that takes no time to read.
#[inline]
fn short_text<'gc>(cx: Ctx<'gc>, value: Value<'gc>) -> Option<crate::text::Units<'gc>> {
    readable(cx, value).filter(|units| units.len() <= 64)
}

pub fn this_number(rt: &mut Runtime, call: &Call) -> Result<f64> {
    let is_wrapper = rt.is_instance(call.this, Class::Number);
    let value = if is_wrapper { rt.field(call.this, Field::WRAPPED) } else { call.this };
    value.as_number().ok_or_else(|| rt.wrong_receiver(call))
}
