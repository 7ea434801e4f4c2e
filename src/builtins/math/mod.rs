//! `Math`: <https://tc39.es/ecma262/#sec-math-object>
//!
//! The functions come from the `libm` crate, so that every platform gives the same bits.

mod sum;

use super::object::OBJECT_PROTOTYPE;
use crate::bytecode::BinaryOp;
use crate::heap::*;
use crate::operations::number_op;
use crate::runtime::{Call, Result, Runtime};
use std::f64::consts;

/// A function whose leaf takes numbers. Its general entry converts the arguments for it.
macro_rules! numeric {
    ($name:literal, $length:literal, $leaf:expr) => {
        method($name, $length, convert_for_leaf::<$length>).leaf($leaf).inline(Inline::Calculates)
    };
}

macro_rules! unary {
    ($name:literal, $function:expr) => {
        numeric!($name, 1, |_, _, args| Some(Value::number($function(args.first()?.as_number()?))))
    };
}

/// A function that gives an int32 back as it is.
macro_rules! rounding {
    ($name:literal, $function:expr) => {
        numeric!($name, 1, |_, _, args| {
            let &value = args.first()?;
            Some(if value.as_int().is_some() {
                value
            } else {
                Value::number($function(value.as_double()?))
            })
        })
    };
}

macro_rules! binary {
    ($name:literal, $function:expr) => {
        numeric!($name, 2, |_, _, args| {
            Some(Value::number($function(args.first()?.as_number()?, args.get(1)?.as_number()?)))
        })
    };
}

pub static MATH: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        numeric!("abs", 1, abs).inline(Inline::Abs),
        unary!("acos", libm::acos),
        unary!("acosh", acosh),
        unary!("asin", libm::asin),
        unary!("asinh", libm::asinh),
        unary!("atan", libm::atan),
        unary!("atanh", libm::atanh),
        binary!("atan2", libm::atan2),
        unary!("cbrt", libm::cbrt),
        rounding!("ceil", |x: f64| -floor(-x)).inline(Inline::Ceil),
        numeric!("clz32", 1, |_, _, args| Some(Value::int(
            int32(args.first()?)?.leading_zeros() as i32
        )))
        .inline(Inline::Clz32),
        unary!("cos", libm::cos),
        unary!("cosh", libm::cosh),
        unary!("exp", libm::exp),
        unary!("expm1", libm::expm1),
        unary!("f16round", |x| from_half(to_half(x))),
        rounding!("floor", floor).inline(Inline::Floor),
        unary!("fround", |x| f64::from(x as f32)).inline(Inline::Fround),
        method("hypot", 2, |rt, call| fold(rt, call, 0.0, libm::hypot))
            .leaf(|_, _, args| fold_leaf(args, 0.0, libm::hypot)),
        numeric!("imul", 2, |_, _, args| Some(Value::int(
            int32(args.first()?)?.wrapping_mul(int32(args.get(1)?)?)
        )))
        .inline(Inline::Imul),
        unary!("log", libm::log),
        unary!("log1p", libm::log1p),
        unary!("log10", libm::log10),
        unary!("log2", libm::log2),
        method("max", 2, |rt, call| fold(rt, call, f64::NEG_INFINITY, max))
            .leaf(|_, _, args| {
                two_ints(args, i32::max).or_else(|| fold_leaf(args, f64::NEG_INFINITY, max))
            })
            .inline(Inline::Max),
        method("min", 2, |rt, call| fold(rt, call, f64::INFINITY, min))
            .leaf(|_, _, args| {
                two_ints(args, i32::min).or_else(|| fold_leaf(args, f64::INFINITY, min))
            })
            .inline(Inline::Min),
        binary!("pow", |base, power| number_op(BinaryOp::Pow, base, power)).inline(Inline::Pow),
        method("random", 0, random)
            .leaf(|cx, _, _| Some(Value::number(draw(cx, cx.random.get()?))))
            .inline(Inline::Calculates),
        rounding!("round", round).inline(Inline::Round),
        unary!("sign", |x: f64| if x == 0.0 { x } else { x.signum() }),
        unary!("sin", libm::sin),
        unary!("sinh", libm::sinh),
        unary!("sqrt", f64::sqrt).inline(Inline::Sqrt),
        method("sumPrecise", 1, sum::sum_precise),
        unary!("tan", libm::tan),
        unary!("tanh", libm::tanh),
        rounding!("trunc", trunc).inline(Inline::Trunc),
        constant("E", Handle::number(consts::E)),
        constant("LN10", Handle::number(consts::LN_10)),
        constant("LN2", Handle::number(consts::LN_2)),
        constant("LOG10E", Handle::number(consts::LOG10_E)),
        constant("LOG2E", Handle::number(consts::LOG2_E)),
        constant("PI", Handle::number(consts::PI)),
        constant("SQRT1_2", Handle::number(consts::FRAC_1_SQRT_2)),
        constant("SQRT2", Handle::number(consts::SQRT_2)),
        to_string_tag("Math"),
    ],
);

fn convert_for_leaf<const COUNT: usize>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let mut numbers = [0.0; COUNT];
    for (index, number) in numbers.iter_mut().enumerate() {
        *number = rt.to_number(call.arg(index))?;
    }
    Ok(rt.enter(|cx| {
        let leaf = cx.object(call.callee).native().and_then(|native| native.leaf);
        cx.root(leaf.and_then(|leaf| leaf(cx, Value::UNDEFINED, &numbers.map(Value::number))))
    }))
}

fn fold(rt: &mut Runtime, call: Call, first: f64, combine: fn(f64, f64) -> f64) -> Result<Handle> {
    let mut result = first;
    for &arg in call.args {
        result = combine(result, rt.turn(|rt| rt.to_number(arg))?);
    }
    Ok(Handle::number(result))
}

#[inline(always)]
fn fold_leaf<'gc>(
    args: &[Value<'gc>],
    first: f64,
    combine: fn(f64, f64) -> f64,
) -> Option<Value<'gc>> {
    let mut few = (args.len() <= 64).then(|| args.iter())?;
    few.try_fold(first, |result, arg| Some(combine(result, arg.as_number()?))).map(Value::number)
}

#[inline(always)]
fn two_ints<'gc>(args: &[Value<'gc>], combine: fn(i32, i32) -> i32) -> Option<Value<'gc>> {
    let &[a, b] = args else { return None };
    Value::both_int(a, b).map(|(a, b)| Value::int(combine(a, b)))
}

#[inline(always)]
fn int32(value: &Value<'_>) -> Option<i32> {
    value.as_int().or_else(|| value.as_double().map(wrap_to_i32))
}

fn abs<'gc>(_: Ctx<'gc>, _: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let value = args.first()?;
    match value.as_int() {
        Some(int) => Some(Value::index(int.unsigned_abs().into())),
        None => Some(Value::number(value.as_double()?.abs())),
    }
}

fn acosh(x: f64) -> f64 {
    // libm's formula gives numbers for some large negative arguments.
    if x < 1.0 { f64::NAN } else { libm::acosh(x) }
}

/// On baseline x86-64, `f64::trunc` and `f64::floor` are calls.
#[inline]
fn trunc(x: f64) -> f64 {
    if x.abs() < (1u64 << 52) as f64 { (x as i64 as f64).copysign(x) } else { x }
}

#[inline]
fn floor(x: f64) -> f64 {
    if trunc(x) > x { trunc(x) - 1.0 } else { trunc(x) }
}

/// Halves go up. Adding a half first would round 0.49999999999999994 wrongly.
#[inline]
fn round(x: f64) -> f64 {
    let below = floor(x);
    if x - below >= 0.5 { (below + 1.0).copysign(x) } else { below }
}

/// NaN wins, and 0 is above -0.
#[inline]
fn max(a: f64, b: f64) -> f64 {
    if a > b || a.is_nan() || (a == b && b.is_sign_negative()) { a } else { b }
}

#[inline]
fn min(a: f64, b: f64) -> f64 {
    -max(-a, -b)
}

#[inline]
fn draw(cx: Ctx<'_>, mut state: u64) -> f64 {
    let bits = split_mix(&mut state) >> 11;
    cx.random.set(Some(state));
    bits as f64 / (1u64 << 53) as f64
}

fn random(rt: &mut Runtime, _: Call) -> Result<Handle> {
    Ok(Handle::number(rt.enter(|cx| draw(cx, cx.random.get().unwrap_or(rt.host.random_seed())))))
}
