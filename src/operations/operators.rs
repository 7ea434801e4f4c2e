//! Unary and binary operators on primitives. `OP` is the operator's place in its list.

use super::*;
use crate::bytecode::{BinaryOp, UnaryOp};
use crate::heap::{BigInt, Ctx, Key, Value, wrap_to_i32};

#[inline(always)]
pub fn binary<'gc, const OP: usize>(
    cx: Ctx<'gc>,
    a: Value<'gc>,
    b: Value<'gc>,
) -> Option<Value<'gc>> {
    if OP == BinaryOp::Add as usize && (a.is_string() || b.is_string()) {
        let joined = concatenate(cx, a, b)?;
        cx.meter.spend(fuel_to_spell(a.as_number().or(b.as_number())));
        return Some(joined.into());
    }
    if let (Some(a), Some(b)) = (a.as_bigint(), b.as_bigint()) {
        return quick_bigint_op::<OP>(cx, a, b).map(Value::from);
    }
    Some(Value::number(number_op(BINARY_OPS[OP], loose_number(a)?, loose_number(b)?)))
}

pub const UNARY_OPS: [UnaryOp; 12] = {
    use UnaryOp::*;
    [
        Negate, BitNot, Not, TypeOf, Increment, Decrement, ToNumber, ToNumeric, ToText, ToKey,
        ToObject, ToAddend,
    ]
};

/// The result, if it takes no call.
#[inline(always)]
pub fn quick_unary<const OP: usize>(a: Value<'_>) -> Option<Value<'_>> {
    match UNARY_OPS[OP] {
        UnaryOp::Increment => a.as_int().and_then(|a| a.checked_add(1)).map(Value::int),
        UnaryOp::Decrement => a.as_int().and_then(|a| a.checked_sub(1)).map(Value::int),
        UnaryOp::BitNot => a.as_int().map(|a| Value::int(!a)),
        UnaryOp::Negate => match a.as_int() {
            Some(a) => (a & i32::MAX != 0).then(|| Value::int(-a)),
            None => a.as_double().map(|a| Value::double(-a)),
        },
        UnaryOp::Not => Some(Value::bool(!a.is_truthy())),
        UnaryOp::ToNumber | UnaryOp::ToNumeric => a.is_number().then_some(a),
        UnaryOp::ToText | UnaryOp::ToAddend => (a.is_string() || a.is_number()).then_some(a),
        UnaryOp::ToKey => (!a.is_object()).then_some(a),
        UnaryOp::ToObject => a.is_object().then_some(a),
        UnaryOp::TypeOf => None,
    }
}

#[inline(always)]
pub fn unary<'gc, const OP: usize>(cx: Ctx<'gc>, a: Value<'gc>) -> Option<Value<'gc>> {
    Some(match UNARY_OPS[OP] {
        UnaryOp::ToNumeric if a.is_bigint() => a,
        op if let Some(big) = a.as_bigint()
            && let Some(op) = bigint_unary_form(op) =>
        {
            let minus_one = BigInt::new(cx, -1);
            match a.as_short_bigint().and_then(|a| Value::short_bigint(short_op(op, a, -1)?)) {
                Some(result) => result,
                None => middling_bigint_op(cx, op, big, minus_one)?.into(),
            }
        }
        UnaryOp::Increment => Value::number(a.as_number()? + 1.0),
        UnaryOp::Decrement => Value::number(a.as_number()? - 1.0),
        UnaryOp::Negate => Value::number(-a.as_number()?),
        UnaryOp::BitNot => Value::int(!wrap_to_i32(a.as_number()?)),
        UnaryOp::ToNumber if let Some(digits) = a.as_string().filter(|it| it.len() < 10) => {
            Value::index(digits.units(cx).array_index()?.into())
        }
        UnaryOp::ToNumber => Value::number(loose_number(a)?),
        UnaryOp::ToText | UnaryOp::ToAddend if !a.is_number() => loose_string(cx, a)?.into(),
        UnaryOp::TypeOf => cx.key(Key::type_name(a.type_name())).into(),
        _ => return quick_unary::<OP>(a),
    })
}
