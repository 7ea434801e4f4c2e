//! Reading the number that a text starts with: <https://tc39.es/ecma262/#sec-parsefloat-string>

use super::short_text;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime, is_whitespace};
use crate::text::Units;
use num_traits::ToPrimitive;

pub static PARSE_FLOAT: Intrinsic = Intrinsic::callable(
    function("parseFloat", 1, parse_float)
        .leaf(|cx, _, args| Some(Value::number(leading_float(short_text(cx, *args.first()?)?)))),
    &[],
);

pub static PARSE_INT: Intrinsic =
    Intrinsic::callable(function("parseInt", 2, parse_int).leaf(parse_int_leaf), &[]);

fn parse_float(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let string = rt.to_string(call.arg(0))?;
    rt.read_whole(string)?;
    // The digits of wide text are copied.
    rt.reserve(
        rt.with_units(string, |all| if let Units::Wide(wide) = all { wide.len() } else { 0 }),
    )?;
    Ok(Handle::number(rt.with_units(string, leading_float)))
}

fn parse_int(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (string, radix) = (rt.to_string(call.arg(0))?, rt.to_i32(call.arg(1))?);
    rt.read_whole(string)?;
    Ok(Handle::number(rt.with_units(string, |units| leading_integer(units, radix))))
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

/// The sign after any white space, and the text after that.
fn split_sign(units: Units<'_>) -> (f64, Units<'_>) {
    let start = units.iter().take_while(|&unit| is_whitespace(unit)).count();
    let (sign, width) = match byte_at(units, start) {
        b'-' => (-1.0, 1),
        b'+' => (1.0, 1),
        _ => (1.0, 0),
    };
    (sign, units.slice(start + width..units.len()))
}

/// Zero past the end, and for a wide unit.
#[inline]
fn byte_at(units: Units<'_>, index: usize) -> u8 {
    units.get(index).and_then(|unit| u8::try_from(unit).ok()).unwrap_or(0)
}

fn leading_float(units: Units<'_>) -> f64 {
    let (sign, rest) = split_sign(units);
    if rest.slice(0..rest.len().min(8)) == Units::ascii("Infinity") {
        return sign * f64::INFINITY;
    }
    let after_digits =
        |from: usize| from + (from..).take_while(|&at| byte_at(rest, at).is_ascii_digit()).count();
    let mut end = after_digits(0);
    if byte_at(rest, end) == b'.' {
        end = after_digits(end + 1);
    }
    if matches!(byte_at(rest, end), b'e' | b'E') {
        let exponent = end + 1 + usize::from(matches!(byte_at(rest, end + 1), b'+' | b'-'));
        end = Some(after_digits(exponent)).filter(|&after| after > exponent).unwrap_or(end);
    }
    sign * rest.slice(0..end).parse_decimal()
}

fn leading_integer(units: Units<'_>, radix: i32) -> f64 {
    let (sign, rest) = split_sign(units);
    let has_prefix = byte_at(rest, 0) == b'0' && matches!(byte_at(rest, 1), b'x' | b'X');
    let (radix, start) = match radix {
        0 | 16 if has_prefix => (16, 2),
        0 => (10, 0),
        2..=36 => (radix as u32, 0),
        _ => return f64::NAN,
    };
    let digits = (start..).map_while(|at| char::from(byte_at(rest, at)).to_digit(radix));
    if digits.clone().next().is_none() {
        return f64::NAN;
    }
    let small = digits
        .clone()
        .try_fold(0u64, |sum, digit| sum.checked_mul(radix.into())?.checked_add(digit.into()));
    let large = || {
        // So many digits are already infinite, in any radix.
        let digits: Vec<u8> =
            digits.skip_while(|&digit| digit == 0).take(1026).map(|digit| digit as u8).collect();
        num_bigint::BigUint::from_radix_be(&digits, radix)?.to_f64()
    };
    sign * small.map(|small| small as f64).or_else(large).unwrap_or(f64::INFINITY)
}
