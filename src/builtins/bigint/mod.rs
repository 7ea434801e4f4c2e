//! `BigInt`: <https://tc39.es/ecma262/#sec-bigint-objects>

use super::number::radix_argument;
use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::integer::Integer;
use crate::runtime::{Call, Hint, Result, Runtime};

pub static BIGINT: Intrinsic = Intrinsic::function(
    constructor("BigInt", 1, bigint).leaf(bigint_leaf),
    &BIGINT_PROTOTYPE,
    &[
        method("asIntN", 2, |rt, call| wrap(rt, call, true)).leaf(wrap_leaf::<true>),
        method("asUintN", 2, |rt, call| wrap(rt, call, false)).leaf(wrap_leaf::<false>),
    ],
);

pub static BIGINT_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &BIGINT),
        method("toLocaleString", 0, super::localized::bigint_to_string),
        method("toString", 0, to_string).leaf(to_string_leaf),
        method("valueOf", 0, value_of),
        to_string_tag("BigInt"),
    ],
);

fn bigint(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if call.is_new() {
        return Err(rt.type_error("BigInt is not a constructor"));
    }
    let primitive = rt.to_primitive(call.arg(0), Hint::Number)?;
    let Some(number) = primitive.as_number() else { return rt.to_bigint(primitive) };
    match exactly(number) {
        Some(big) => rt.bigint(big),
        None => Err(rt.range_error(format_args!(
            "The number {} cannot be converted to a BigInt because it is not an integer",
            rt.describe(primitive)
        ))),
    }
}

fn exactly(number: f64) -> Option<Integer> {
    Integer::from_f64(number).filter(|_| number.fract() == 0.0)
}

fn bigint_leaf<'gc>(cx: Ctx<'gc>, _: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let &value = args.first()?;
    Some(match value.as_int() {
        Some(int) => BigInt::new(cx, int).into(),
        None if value.is_bigint() => value,
        None => BigInt::new(cx, exactly(value.as_number()?)?).into(),
    })
}

/// The value modulo a power of two.
fn wrap(rt: &mut Runtime, call: Call, is_signed: bool) -> Result<Handle> {
    let (bits, value) = (rt.to_index(call.arg(0), "number of bits")?, rt.to_bigint(call.arg(1))?);
    if rt.with_bigint(value, |big| big.bits() < bits && (is_signed || !big.is_negative())) {
        return Ok(value);
    }
    // Any more bits would give a result that is just as much too large.
    let bits = bits.min(MAX_BIGINT_BITS + 2);
    rt.spend(bits as usize / 512)?;
    rt.bigint(rt.with_bigint(value, |big| big.wrapped(bits, is_signed)))
}

fn wrap_leaf<'gc, const SIGNED: bool>(
    cx: Ctx<'gc>,
    _: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    let unused = 64 - args.first()?.as_int().filter(|bits| (1..=64).contains(bits))?;
    let high = args.get(1)?.as_bigint()?.low_bits() << unused;
    Some(
        if SIGNED {
            BigInt::new(cx, high as i64 >> unused)
        } else {
            BigInt::new(cx, high >> unused)
        }
        .into(),
    )
}

pub fn value_of(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if call.this.is_bigint() {
        return Ok(call.this);
    }
    let wrapper = rt.this_instance(&call, Class::BigInt)?;
    Ok(rt.field(wrapper, Field::WRAPPED))
}

fn to_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (value, radix) = (value_of(rt, call)?, radix_argument(rt, call.arg(0))?);
    rt.bigint_text(value, radix)
}

fn to_string_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let radix = args
        .first()
        .map_or(Some(10), |radix| radix.as_int().filter(|radix| (2..=36).contains(radix)))?;
    let value = Some(this.as_bigint()?.value()).filter(|value| value.digits().len() <= 4)?;
    Some(value.with_text(radix as u32, |text| Str::new(cx, text)).into())
}
