//! The functions of `Object` that list, copy and collect properties.

use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

/// A plain object with a shared shape, whose few properties are all in its slots.
#[inline]
pub fn with_shared_shape(value: Value<'_>) -> Option<Object<'_>> {
    value.as_instance(Class::Plain).filter(|object| !object.shape().is_dictionary)
}

fn copy_of<'gc>(cx: Ctx<'gc>, list: Object<'gc>) -> Object<'gc> {
    Object::array(cx, list.dense(0..list.dense_count()))
}

pub fn keys_leaf<'gc>(cx: Ctx<'gc>, _: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let object = with_shared_shape(*args.first()?)?;
    let list = object.shape().key_list.get().as_object()?;
    // As much as making the list, since a collection decides whether it is still there.
    cx.meter.spend(object.own_key_bound());
    Some(copy_of(cx, list).into())
}

pub fn keys(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let object = rt.to_object(call.arg(0))?;
    let list = rt.enumerable_keys(object)?;
    Ok(rt.enter(|cx| match with_shared_shape(cx.value(object)) {
        Some(_) => cx.root(copy_of(cx, cx.object(list))),
        None => list,
    }))
}

/// Whether the slots are exactly the enumerable properties, in order, and none is an accessor.
fn is_simple(entries: &[(PropertyKey<'_>, Attrs)]) -> bool {
    entries.iter().all(|(key, attrs)| {
        key.as_string().is_some() && attrs.has(Attrs::ENUMERABLE) && !attrs.has(Attrs::ACCESSOR)
    })
}

fn item<'gc>(cx: Ctx<'gc>, key: Option<PropertyKey<'gc>>, value: Value<'gc>) -> Value<'gc> {
    key.map_or(value, |key| Object::array(cx, [key.to_value(cx), value].into_iter()).into())
}

fn simple_properties<'gc>(cx: Ctx<'gc>, value: Value<'gc>, with_keys: bool) -> Option<Object<'gc>> {
    let object = with_shared_shape(value)?;
    let entries = Some(object.shape().entries()).filter(|entries| is_simple(entries))?;
    cx.meter.spend(entries.len());
    let items = entries
        .iter()
        .enumerate()
        .map(|(slot, &(key, _))| item(cx, with_keys.then_some(key), object.slot(slot as u32)));
    Some(Object::array(cx, items))
}

/// `Object.entries`, or without the keys, `Object.values`.
pub fn properties(rt: &mut Runtime, value: Handle, with_keys: bool) -> Result<Handle> {
    if let Some(list) =
        rt.enter(|cx| simple_properties(cx, cx.value(value), with_keys).map(|list| cx.root(list)))
    {
        return Ok(list);
    }
    let (object, list) = (rt.to_object(value)?, rt.new_array(&[])?);
    for key in rt.own_keys(object)?.into_iter().filter(|key| !key.is_symbol()) {
        rt.turn(|rt| {
            if !rt.is_enumerable(object, key)? {
                return Ok(());
            }
            let value = rt.get(object, key)?;
            let item =
                rt.enter(|cx| cx.root(item(cx, with_keys.then(|| cx.key(key)), cx.value(value))));
            rt.push(list, item)
        })?;
    }
    Ok(list)
}

/// Assigns the properties of a simple source for as long as no script would run. It gives `None`
/// if it has assigned them all, and otherwise how many.
fn assign_simply<'gc>(cx: Ctx<'gc>, target: Value<'gc>, source: Value<'gc>) -> Option<usize> {
    let (Some(target), Some(source)) = (with_shared_shape(target), with_shared_shape(source))
    else {
        return Some(0);
    };
    let entries = source.shape().entries();
    if !is_simple(&entries) || target.has(Flags::NOT_EXTENSIBLE) {
        return Some(0);
    }
    cx.meter.spend(entries.len());
    entries.iter().enumerate().position(|(slot, &(key, _))| {
        let value = source.slot(slot as u32);
        match target.lookup(cx, key) {
            Lookup::Exotic(_) => return true,
            Lookup::Found { property, .. } if !property.attrs.has(Attrs::WRITABLE) => return true,
            Lookup::Found { holder, property } if holder == target => {
                target.put(cx, key, Property { value, ..property });
            }
            _ => target.add(cx, key, value, Attrs::DEFAULT),
        }
        false
    })
}

pub fn assign(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let target = rt.to_object(call.arg(0))?;
    for &source in call.rest(1).iter().filter(|source| !source.is_nullish()) {
        rt.turn(|rt| {
            let stopped_at = rt.enter(|cx| assign_simply(cx, cx.value(target), cx.value(source)));
            let Some(done) = stopped_at else { return Ok(()) };
            let source = rt.to_object(source)?;
            for key in rt.own_keys(source)?.into_iter().skip(done) {
                rt.turn(|rt| match rt.is_enumerable(source, key)? {
                    true => rt.get(source, key).and_then(|value| rt.set(target, key, value)),
                    false => Ok(()),
                })?;
            }
            Ok(())
        })?;
    }
    Ok(target)
}

/// Shows `add` each `[key, value]` of an iterable.
pub fn add_entries(
    rt: &mut Runtime,
    iterable: Handle,
    add: &mut dyn FnMut(&mut Runtime, Handle, Handle) -> Result<()>,
) -> Result<()> {
    rt.iterate(iterable, |rt, entry| {
        if !entry.is_object() {
            return Err(rt.type_error(format_args!(
                "Iterator value {} is not an entry object",
                rt.describe_holder(entry)
            )));
        }
        let (key, value) = (rt.get(entry, 0)?, rt.get(entry, 1)?);
        add(rt, key, value)
    })
}

pub fn from_entries(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let object = rt.new_object();
    add_entries(rt, call.arg(0), &mut |rt, key, value| {
        let key = rt.to_key(key)?;
        rt.create_property(object, key, value)
    })?;
    Ok(object)
}

/// The loop of `groupBy`. `group_of` finds or makes the array for what the callback answered.
pub fn fill_groups(
    rt: &mut Runtime,
    call: Call,
    group_of: &dyn Fn(&mut Runtime, Handle) -> Result<Handle>,
) -> Result<()> {
    let (callback, mut index) = (rt.require_callable(call.arg(1))?, 0);
    rt.iterate(call.arg(0), |rt, item| {
        let key = rt.call_closure_first(callback, &[item, Handle::index(index)])?;
        index += 1;
        let group = group_of(rt, key)?;
        rt.push(group, item)
    })
}

pub fn group_by(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let groups = rt.new_instance(Class::Plain, Handle::NULL, &[]);
    fill_groups(rt, call, &|rt, key| {
        let key = rt.to_key(key)?;
        let known = rt.get(groups, key)?;
        if known.is_object() {
            return Ok(known);
        }
        let group = rt.new_array(&[])?;
        rt.create_property(groups, key, group).map(|()| group)
    })?;
    Ok(groups)
}
