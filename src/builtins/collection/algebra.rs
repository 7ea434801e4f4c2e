//! The methods that combine or compare a set with anything that is like one:
//! <https://tc39.es/ecma262/#sec-getsetrecord>

use super::*;
use crate::runtime::Iterator;
use std::ops::ControlFlow;

/// The argument, which is seen only through `size`, `has` and `keys`.
struct SetLike {
    object: Handle,
    size: f64,
    has: Handle,
    keys: Handle,
}

type Visit<'a> = &'a mut dyn FnMut(&mut Runtime, Handle) -> Result<bool>;

impl SetLike {
    fn has(&self, rt: &mut Runtime, item: Handle) -> Result<bool> {
        rt.call_leaf_first(self.has, self.object, &[item]).map(|answer| rt.is_truthy(answer))
    }

    fn keys(&self, rt: &mut Runtime) -> Result<Iterator> {
        rt.iterator_from(self.object, self.keys)
    }

    fn all(&self, rt: &mut Runtime, visit: Visit) -> Result<bool> {
        self.keys(rt).and_then(|keys| all_keys(rt, keys, visit))
    }

    /// The smaller side is the one that is walked.
    fn is_smaller_than(&self, rt: &Runtime, set: Handle) -> bool {
        self.size < size(rt, set) as f64
    }
}

fn operands(rt: &mut Runtime, call: Call) -> Result<(Handle, SetLike)> {
    let (set, object) = (rt.this_instance(&call, Class::Set)?, rt.require_object(call.arg(0))?);
    let size = rt.get(object, "size").and_then(|size| rt.to_number(size))?.trunc();
    if size.is_nan() {
        return Err(rt.type_error("The size of a set must be a number"));
    }
    if size < 0.0 {
        return Err(rt.range_error("The size of a set cannot be negative"));
    }
    let mut method = |name| rt.get(object, name).and_then(|method| rt.require_callable(method));
    Ok((set, SetLike { object, size, has: method("has")?, keys: method("keys")? }))
}

/// Whether `visit` answers true for every key.
fn all_keys(rt: &mut Runtime, keys: Iterator, visit: Visit) -> Result<bool> {
    let mut holds = true;
    rt.drain(keys, |rt, key| {
        holds = visit(rt, key)?;
        Ok(if holds { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok(holds)
}

fn all_items(rt: &mut Runtime, set: Handle, visit: Visit) -> Result<bool> {
    all_entries(rt, set, &mut |rt, item, _| visit(rt, item))
}

fn contains(rt: &mut Runtime, set: Handle, item: Handle) -> Result<bool> {
    find(rt, set, item).map(|found| found.is_some())
}

/// Answers true, so that a walk goes on. So does [`exclude`].
fn include(rt: &mut Runtime, set: Handle, item: Handle) -> Result<bool> {
    insert(rt, set, item, Handle::UNDEFINED).map(|()| true)
}

fn exclude(rt: &mut Runtime, set: Handle, item: Handle) -> Result<bool> {
    remove(rt, set, item).map(|_| true)
}

fn empty_set(rt: &Runtime) -> Handle {
    new_collection(rt, Class::Set, rt.intrinsic(&SET_PROTOTYPE))
}

fn copy_of(rt: &mut Runtime, set: Handle) -> Result<Handle> {
    if let Some(table) = rt.enter(|cx| Some(cx.root(table(cx, set).duplicate(cx)?))) {
        rt.spend(size(rt, set))?;
        return Ok(rt.new_instance(Class::Set, rt.intrinsic(&SET_PROTOTYPE), &[table]));
    }
    let copy = empty_set(rt);
    all_items(rt, set, &mut |rt, item| include(rt, copy, item)).map(|_| copy)
}

pub fn union(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (set, other) = operands(rt, call)?;
    let (keys, result) = (other.keys(rt)?, copy_of(rt, set)?);
    all_keys(rt, keys, &mut |rt, item| include(rt, result, item)).map(|_| result)
}

pub fn intersection(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let ((set, other), result) = (operands(rt, call)?, empty_set(rt));
    if other.is_smaller_than(rt, set) {
        other
            .all(rt, &mut |rt, item| Ok(!contains(rt, set, item)? || include(rt, result, item)?))?;
    } else {
        all_items(
            rt,
            set,
            &mut |rt, item| Ok(!other.has(rt, item)? || include(rt, result, item)?),
        )?;
    }
    Ok(result)
}

pub fn difference(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (set, other) = operands(rt, call)?;
    let result = copy_of(rt, set)?;
    if other.is_smaller_than(rt, set) {
        other.all(rt, &mut |rt, item| exclude(rt, result, item))?;
    } else {
        all_items(rt, result, &mut |rt, item| {
            Ok(!other.has(rt, item)? || exclude(rt, result, item)?)
        })?;
    }
    Ok(result)
}

pub fn symmetric_difference(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (set, other) = operands(rt, call)?;
    let (keys, result) = (other.keys(rt)?, copy_of(rt, set)?);
    all_keys(rt, keys, &mut |rt, item| match contains(rt, set, item)? {
        true => exclude(rt, result, item),
        false => include(rt, result, item),
    })?;
    Ok(result)
}

pub fn is_subset(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (set, other) = operands(rt, call)?;
    let may_fit = !other.is_smaller_than(rt, set);
    Ok(Handle::bool(may_fit && all_items(rt, set, &mut |rt, item| other.has(rt, item))?))
}

pub fn is_superset(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (set, other) = operands(rt, call)?;
    let may_fit = other.size <= size(rt, set) as f64;
    Ok(Handle::bool(may_fit && other.all(rt, &mut |rt, item| contains(rt, set, item))?))
}

pub fn is_disjoint(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (set, other) = operands(rt, call)?;
    Ok(Handle::bool(match other.is_smaller_than(rt, set) {
        true => other.all(rt, &mut |rt, item| Ok(!contains(rt, set, item)?))?,
        false => all_items(rt, set, &mut |rt, item| Ok(!other.has(rt, item)?))?,
    }))
}
