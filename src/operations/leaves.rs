//! Calling the leaves of builtins.

use crate::heap::{Ctx, Leaf, Value};

const MAX_RETRIED_ARGUMENTS: usize = 4;

#[inline(always)]
pub fn call_leaf<'gc>(
    cx: Ctx<'gc>,
    leaf: Leaf,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    leaf(cx, this, args).or_else(|| retry_leaf(cx, leaf, this, args))
}

/// Gives a leaf that has declined its whole doubles as int32s. A general entry may cost other fuel,
/// and how a whole number is stored depends on the tier that worked it out.
#[inline(never)]
pub fn retry_leaf<'gc>(
    cx: Ctx<'gc>,
    leaf: Leaf,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    let normal = |value: Value<'gc>| value.as_double().map_or(value, Value::number);
    let is_normal = |&value: &Value<'gc>| normal(value) == value;
    if args.len() > MAX_RETRIED_ARGUMENTS || args.iter().chain([&this]).all(is_normal) {
        return None;
    }
    let mut again = [Value::UNDEFINED; MAX_RETRIED_ARGUMENTS];
    again.iter_mut().zip(args).for_each(|(place, &arg)| *place = normal(arg));
    leaf(cx, normal(this), &again[..args.len()])
}
