//! Making arrays: the constructor, `from`, `of`, and the results of other methods.

use super::bulk;
use super::list::{Family, Holes, List};
use crate::heap::*;
use crate::runtime::{Call, Callee, Result, Runtime};
use std::ops::{ControlFlow, Range};

/// A longer array starts with a length alone, and gains storage as it is filled.
const MAX_PREALLOCATED: usize = 1 << 22;

pub fn array(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let prototype = rt.prototype_for(call.new_target, Core::ArrayPrototype)?;
    let array = match call.args.first().and_then(|first| first.as_number()) {
        Some(length) if call.args.len() == 1 => {
            with_length(rt, if length == f64::from(length as u32) { length as u64 } else { !0 })?
        }
        _ => rt.new_array(call.args)?,
    };
    if !rt.is_intrinsic(prototype, Core::ArrayPrototype) {
        rt.try_set_prototype(array, prototype)?;
    }
    Ok(array)
}

pub fn array_leaf<'gc>(cx: Ctx<'gc>, _: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let array = match args {
        [length] if length.is_number() => {
            let length = usize::try_from(length.as_int()?).ok()?;
            bulk::pay_in_leaf(cx, length)?;
            Object::array(cx, std::iter::repeat_n(Value::HOLE, length))
        }
        _ => bulk::pay_in_leaf(cx, args.len()).map(|()| Object::array(cx, args.iter().copied()))?,
    };
    Some(array.into())
}

/// An empty array, with room for `capacity` elements.
#[inline]
pub fn with_capacity(cx: Ctx<'_>, capacity: usize) -> Object<'_> {
    Object::with_elements(cx, Class::Array, cx.array_shape(), &[], [].into_iter(), capacity)
}

/// A plain array of some of another's dense elements.
#[inline]
pub fn part_of<'gc>(cx: Ctx<'gc>, array: Object<'gc>, range: Range<usize>) -> Object<'gc> {
    let part = with_capacity(cx, range.len());
    part.append_elements(cx, array, range);
    part
}

/// An array of holes.
pub fn with_length(rt: &mut Runtime, length: u64) -> Result<Handle> {
    let length = u32::try_from(length).map_err(|_| rt.range_error("Invalid array length"))?;
    let count = length as usize;
    let (array, dense) = rt.enter(|cx| {
        let fits = count <= MAX_PREALLOCATED && cx.meter.affords(count * size_of::<Value>());
        let dense = if fits { count } else { 0 };
        let array = with_capacity(cx, if dense == 0 { 4 } else { dense });
        array.set_array_length(cx, length);
        (cx.root(array), dense)
    });
    for start in (0..dense).step_by(16 * bulk::CHUNK) {
        let end = dense.min(start + 16 * bulk::CHUNK);
        rt.enter(|cx| cx.object(array).extend_with_holes(cx, end));
        rt.spend(bulk::fuel_for(end - start))?;
    }
    Ok(array)
}

/// Whether the arrays that are derived from this object are sure to be plain ones.
#[inline]
pub fn has_plain_species<'gc>(cx: Ctx<'gc>, array: Object<'gc>) -> bool {
    array.shape() == cx.array_shape()
        && cx.is_pristine(Core::ArrayPrototype)
        && cx.is_pristine(Core::Array)
}

/// The result of a method, of the class that `source` asks for.
pub fn derived(rt: &mut Runtime, source: List, length: u64) -> Result<List> {
    let mut class = Handle::UNDEFINED;
    if !rt.enter(|cx| has_plain_species(cx, cx.object(source.object)))
        && rt.is_array(source.object)?
    {
        class = rt.get(source.object, Key::CONSTRUCTOR)?;
        if class.is_object() {
            let species = rt.get(class, Key::SPECIES)?;
            class = if species.is_null() { Handle::UNDEFINED } else { species };
        }
        if !class.is_undefined() {
            rt.require_constructor(class)?;
        }
    }
    made_by(rt, class, Some(length))
}

/// `new class(length)`, or a plain array if `class` is no constructor.
pub fn made_by(rt: &mut Runtime, class: Handle, length: Option<u64>) -> Result<List> {
    let object = if rt.is_constructor(class) && !rt.is_intrinsic(class, Core::Array) {
        rt.construct(class, length.map(Handle::index).as_slice(), class)?
    } else {
        with_length(rt, length.unwrap_or(0))?
    };
    Ok(List { object, length: length.unwrap_or(0), family: Family::Array })
}

pub fn of(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let result = made_by(rt, call.this, Some(call.args.len() as u64))?;
    for (index, &item) in (0..).zip(call.args) {
        rt.turn(|rt| bulk::define(rt, result.object, index, item))?;
    }
    result.set_length(rt, result.length).map(|()| result.object)
}

/// The optional second and third arguments of `from`.
#[derive(Clone, Copy)]
pub struct Mapper(Option<Callee>);

impl Mapper {
    pub fn new(rt: &mut Runtime, function: Handle, this: Handle) -> Result<Mapper> {
        let given = Some(function).filter(|function| !function.is_undefined());
        given.map(|function| Callee::new(rt, function, this)).transpose().map(Mapper)
    }

    pub fn is_absent(self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub fn apply(self, rt: &mut Runtime, item: Handle, index: u64) -> Result<Handle> {
        self.0.map_or(Ok(item), |function| function.call(rt, &[item, Handle::index(index)]))
    }
}

/// Whether iterating over the value would read a dense array's elements, and run no script.
pub fn iterates_inertly(rt: &Runtime, items: Handle) -> bool {
    rt.enter(|cx| {
        let array = cx.value(items).as_object();
        array.is_some_and(|array| array.reads_as_dense_array(cx) && array.iterates_plainly(cx))
    })
}

pub fn from(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (items, mapper) = (call.arg(0), Mapper::new(rt, call.arg(1), call.arg(2))?);
    let is_plain_copy = mapper.is_absent()
        && rt.is_intrinsic(call.this, Core::Array)
        && iterates_inertly(rt, items);
    if items.is_nullish() {
        return Err(rt.not_iterable(items));
    }
    if !is_plain_copy && let Some(method) = rt.get_method(items, Key::ITERATOR)? {
        let mut result = made_by(rt, call.this, None)?;
        let iterator = rt.iterator_from(items, method)?;
        rt.drain(iterator, |rt, item| {
            let item = mapper.apply(rt, item, result.length)?;
            result.length += 1;
            bulk::define(rt, result.object, result.length - 1, item).map(ControlFlow::Continue)
        })?;
        return result.set_length(rt, result.length).map(|()| result.object);
    }
    let source = List::of(rt, items)?;
    let result = made_by(rt, call.this, Some(source.length))?;
    if mapper.is_absent() {
        bulk::copy(rt, source, 0..source.length, (result.object, 0), Holes::Read)?;
    } else {
        for index in 0..source.length {
            rt.scope(|rt| {
                let item = source.get(rt, index).and_then(|item| mapper.apply(rt, item, index))?;
                bulk::define(rt, result.object, index, item)
            })?;
        }
    }
    result.set_length(rt, source.length).map(|()| result.object)
}
