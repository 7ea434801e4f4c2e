//! Equality, order, `instanceof` and `in`, where they convert nothing.

use super::{resolve, to_key};
use crate::bytecode::Relation;
use crate::heap::*;
use std::cmp::Ordering;

/// The answer, if it takes no call.
#[inline(always)]
pub fn quick_equals<'gc, const LOOSE: bool>(a: Value<'gc>, b: Value<'gc>) -> Option<bool> {
    if Value::both_int(a, b).is_some() {
        return Some(a == b);
    }
    let (tag_a, tag_b) = (a.bits() >> TAG_SHIFT, b.bits() >> TAG_SHIFT);
    if (tag_a | tag_b) <= Tag::Object as u64 && (!LOOSE || (tag_a & tag_b) != 0) {
        return Some(a == b);
    }
    if let (Some(a), Some(b)) = (a.as_string(), b.as_string()) {
        return (a == b || a.len() != b.len() || (a.is_interned() && b.is_interned()))
            .then_some(a == b);
    }
    if let (Some(a), Some(b)) = (a.as_number(), b.as_number()) {
        return Some(a == b);
    }
    if LOOSE {
        (a.is_nullish() || b.is_nullish()).then(|| a.is_nullish() && b.is_nullish())
    } else {
        (!a.is_bigint() || a.as_short_bigint().is_some()).then_some(a == b)
    }
}

#[inline(never)]
pub fn equals<'gc, const LOOSE: bool>(cx: Ctx<'gc>, a: Value<'gc>, b: Value<'gc>) -> Option<bool> {
    if let Some(answer) = quick_equals::<LOOSE>(a, b) {
        return Some(answer);
    }
    if let (Some(a), Some(b)) = (a.as_string(), b.as_string()) {
        cx.meter.spend(a.len() / 64);
        return (a.can_read_whole(cx) && b.can_read_whole(cx)).then(|| a.equals(cx, b));
    }
    if let (Some(a), Some(b)) = (a.as_bigint(), b.as_bigint()) {
        cx.meter.spend(a.reading_fuel());
        return Some(a.order(b).is_eq());
    }
    (!LOOSE || (a.as_bool().is_some() && b.as_bool().is_some())).then_some(a == b)
}

/// The inner `None` is for two values that have no order.
#[inline(never)]
fn order<'gc>(cx: Ctx<'gc>, a: Value<'gc>, b: Value<'gc>) -> Option<Option<Ordering>> {
    if let (Some(a), Some(b)) = (a.as_string(), b.as_string()) {
        let (a, b) = (a.flat()?, b.flat()?);
        let len = Some(a.len().min(b.len())).filter(|&len| len <= crate::budget::LONG)?;
        cx.meter.spend(len / 64);
        return Some(Some(a.cmp(&b)));
    }
    Some(match (a.as_bigint(), b.as_bigint()) {
        (Some(a), Some(b)) => {
            cx.meter.spend(a.reading_fuel());
            Some(a.order(b))
        }
        (Some(a), None) => a.value().compare_to_f64(b.as_number()?),
        _ => super::loose_number(a)?.partial_cmp(&super::loose_number(b)?),
    })
}

/// Whether `prototype` is among the nearer prototypes of `value`.
#[inline(always)]
pub fn inherits<'gc>(value: Value<'gc>, prototype: Value<'gc>) -> Option<bool> {
    let Some(mut object) = value.as_object() else { return Some(false) };
    for _ in 0..16 {
        let next = object.shape().prototype;
        match next.as_object() {
            _ if object.class().is_exotic() || !prototype.is_object() => break,
            Some(parent) if next != prototype => object = parent,
            parent => return Some(parent.is_some()),
        }
    }
    None
}

/// `a relation b`
#[inline(always)]
pub fn relate<'gc>(cx: Ctx<'gc>, relation: Relation, a: Value<'gc>, b: Value<'gc>) -> Option<bool> {
    let holds = |test: fn(Ordering) -> bool| Some(order(cx, a, b)?.is_some_and(test));
    match relation {
        Relation::Less => holds(Ordering::is_lt),
        Relation::LessEqual => holds(Ordering::is_le),
        Relation::Greater => holds(Ordering::is_gt),
        Relation::GreaterEqual => holds(Ordering::is_ge),
        Relation::StrictEqual => equals::<false>(cx, a, b),
        Relation::LooseEqual => equals::<true>(cx, a, b),
        Relation::InstanceOf => {
            let class = b.as_object()?;
            inherits(a, class.slot(resolve::instance_test(cx, class)?.slot.into()))
        }
        Relation::In => match b.as_object()?.lookup(cx, to_key(cx, a)?) {
            Lookup::Found { .. } => Some(true),
            Lookup::Missing => Some(false),
            Lookup::Exotic(_) => None,
        },
    }
}
