//! Reading the number that a text starts with: <https://tc39.es/ecma262/#sec-parsefloat-string>

use super::short_text;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime, leading_float, leading_integer};

pub static PARSE_FLOAT: Intrinsic = Intrinsic::callable(
    function("parseFloat", 1, parse_float)
        .leaf(|cx, _, args| Some(Value::number(leading_float(short_text(cx, *args.first()?)?)))),
    &[],
);

pub static PARSE_INT: Intrinsic =
    Intrinsic::callable(function("parseInt", 2, parse_int).leaf(parse_int_leaf), &[]);

fn parse_float(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let string = rt.to_string(call.arg(0))?;
    rt.pass_over(string, leading_float).map(Handle::number)
}

fn parse_int(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (string, radix) = (rt.to_string(call.arg(0))?, rt.to_i32(call.arg(1))?);
    rt.pass_over(string, |units| leading_integer(units, radix)).map(Handle::number)
}

fn parse_int_leaf<'gc>(cx: Ctx<'gc>, _: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let (&value, radix) = (args.first()?, args.get(1).map_or(Some(0), |radix| radix.as_int())?);
    match value.as_number() {
        Some(_) if radix != 0 && radix != 10 => None,
        Some(_) if value.as_int().is_some() => Some(value),
        // Outside this range a number prints with an exponent.
        Some(number) => (1e-6..1e21).contains(&number.abs()).then(|| Value::number(number.trunc())),
        None => Some(Value::number(leading_integer(short_text(cx, value)?, radix))),
    }
}
