//! Making typed arrays: the constructors, `from`, `of`, and the results of other methods.

use super::{TYPED_ARRAY, View, species_of};
use crate::builtins::array::bulk;
use crate::builtins::array::create::{Mapper, iterates_inertly};
use crate::builtins::array::list::{Direction, List};
use crate::builtins::binary::buffer::{self, Buffer, Region};
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use std::ops::ControlFlow;

pub fn typed_array(rt: &mut Runtime, call: Call, element: ElementType) -> Result<Handle> {
    rt.require_new(&call)?;
    let first = call.arg(0);
    let length = if first.is_object() { 0 } else { rt.to_index(first, "typed array length")? };
    let prototype = rt.prototype_for(call.new_target, &species_of(element).prototype)?;
    let made = match rt.class_of(first) {
        None => allocate(rt, prototype, element, length)?,
        Some(class) if class.is_buffer() => return on_buffer(rt, prototype, element, call),
        Some(Class::TypedArray) => {
            let source = View::of(rt, first)?;
            let made = allocate(rt, prototype, element, source.length as u64)?;
            made.require_content(rt, source.element)?;
            made.store_view(rt, 0, source).map(|()| made)?
        }
        Some(_) => {
            let source = listed(rt, first, true)?;
            let made = allocate(rt, prototype, element, source.length)?;
            made.store_list(rt, 0, source).map(|()| made)?
        }
    };
    Ok(made.object)
}

fn instance(
    rt: &Runtime,
    prototype: Handle,
    element: ElementType,
    (buffer, offset): (Handle, usize),
    length: Option<usize>,
) -> Handle {
    rt.enter(|cx| {
        let (prototype, buffer) = (cx.value(prototype), cx.object(buffer));
        cx.root(Object::typed_array(cx, prototype, element, buffer, offset, length))
    })
}

fn allocate(
    rt: &mut Runtime,
    prototype: Handle,
    element: ElementType,
    length: u64,
) -> Result<View> {
    let buffer = buffer::allocate(rt, length << element.shift())?.buffer;
    let length = length as usize;
    Ok(View {
        object: instance(rt, prototype, element, (buffer, 0), Some(length)),
        element,
        length,
    })
}

/// Zeros, in an array of the builtin class.
pub fn plain(rt: &mut Runtime, element: ElementType, length: u64) -> Result<View> {
    allocate(rt, rt.intrinsic(&species_of(element).prototype), element, length)
}

/// A `Uint8Array` that shows these bytes.
pub fn over(rt: &Runtime, bytes: &Region) -> Handle {
    new_view(rt, ElementType::Uint8, (bytes.buffer, bytes.range.start), Some(bytes.len()))
}

/// A view from an offset in a buffer. With no `length` it follows the buffer's size.
pub fn new_view(
    rt: &Runtime,
    element: ElementType,
    start: (Handle, usize),
    length: Option<usize>,
) -> Handle {
    instance(rt, rt.intrinsic(&species_of(element).prototype), element, start, length)
}

fn on_buffer(
    rt: &mut Runtime,
    prototype: Handle,
    element: ElementType,
    call: Call,
) -> Result<Handle> {
    let require_whole = |rt: &mut Runtime, bytes: u64, what: &str| {
        let (name, size) = (species_of(element).name, element.size());
        bytes.is_multiple_of(size as u64).then_some(()).ok_or_else(|| {
            rt.range_error(format_args!("The {what} of {name} must be a multiple of {size}"))
        })
    };
    let offset = rt.to_index(call.arg(1), "typed array offset")?;
    require_whole(rt, offset, "start offset")?;
    let length = Some(call.arg(2)).filter(|length| !length.is_undefined());
    let mut length = length.map(|length| rt.to_index(length, "typed array length")).transpose()?;
    let buffer = Buffer::attached(rt, call.arg(0))?;
    let size = buffer.size as u64;
    if length.is_none() && buffer.maximum.is_none() {
        require_whole(rt, size, "byte length")?;
        length = Some(size.saturating_sub(offset) >> element.shift());
    }
    if offset + (length.unwrap_or(0) << element.shift()) > size {
        return Err(rt.range_error("The typed array does not fit in its buffer"));
    }
    let length = length.map(|length| length as usize);
    Ok(instance(rt, prototype, element, (buffer.object, offset as usize), length))
}

/// What an iterable yields, or else the value as a list. An array of numbers stands for itself if
/// `is_read_at_once`, since no script can change it meanwhile.
fn listed(rt: &mut Runtime, items: Handle, is_read_at_once: bool) -> Result<List> {
    if is_read_at_once && iterates_inertly(rt, items) && holds_no_object(rt, items)? {
        return List::of(rt, items);
    }
    let Some(method) = rt.get_method(items, Key::ITERATOR)? else { return List::of(rt, items) };
    let (iterator, values) = (rt.iterator_from(items, method)?, rt.new_array(&[])?);
    rt.drain(iterator, |rt, item| rt.push(values, item).map(ControlFlow::Continue))?;
    List::of(rt, values)
}

fn holds_no_object(rt: &mut Runtime, array: Handle) -> Result<bool> {
    for chunk in bulk::chunks(0..rt.length_of(array)?, Direction::Forward) {
        let chunk = bulk::narrow(&chunk);
        rt.spend(bulk::fuel_for(chunk.len()))?;
        if rt.enter(|cx| cx.object(array).dense(chunk).any(Value::is_object)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// `new class(...args)`, which has to give a typed array.
pub fn constructed(rt: &mut Runtime, class: Handle, args: &[Handle]) -> Result<View> {
    rt.construct(class, args, class).and_then(|made| View::of(rt, made))
}

fn with_length(rt: &mut Runtime, class: Handle, length: u64) -> Result<View> {
    let made = constructed(rt, class, &[Handle::index(length)])?;
    if (made.length as u64) < length {
        return Err(rt.type_error("The constructor gave too short a typed array"));
    }
    Ok(made)
}

/// The prototype of the typed arrays that are derived from this one, if it is sure to be the
/// builtin one.
pub fn plain_species<'gc>(cx: Ctx<'gc>, array: Object<'gc>) -> Option<Object<'gc>> {
    let species = species_of(array.element_type());
    let prototype = array.prototype().filter(|&it| it == cx.intrinsic(&species.prototype))?;
    let class = cx.intrinsic(&species.constructor);
    let is_plain = array.shape().slot_count() == 0
        && !(prototype.has(Flags::TOUCHED) || class.has(Flags::TOUCHED))
        && class.locate(cx, cx.key(Key::SPECIES)).is_none()
        && cx.is_pristine(&TYPED_ARRAY);
    is_plain.then_some(prototype)
}

impl View {
    pub fn species(self, rt: &mut Runtime) -> Result<Handle> {
        rt.species_constructor(self.object, &species_of(self.element).constructor)
    }

    /// The result of a method, of the class that this array asks for.
    pub fn derived(self, rt: &mut Runtime, length: u64) -> Result<View> {
        if rt.enter(|cx| plain_species(cx, cx.object(self.object)).is_some()) {
            return plain(rt, self.element, length);
        }
        let made = self.species(rt).and_then(|class| with_length(rt, class, length))?;
        made.require_content(rt, self.element).map(|()| made)
    }

    pub fn duplicate(self, rt: &mut Runtime) -> Result<View> {
        let copy = plain(rt, self.element, self.length as u64)?;
        copy.store_view(rt, 0, self).map(|()| copy)
    }
}

pub fn from(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let class = rt.require_constructor(call.this)?;
    let mapper = Mapper::new(rt, call.arg(1), call.arg(2))?;
    let is_builtin = rt.enter(|cx| {
        let class = cx.object(class);
        class.has(Flags::INTRINSIC) && class.prototype() == Some(cx.intrinsic(&TYPED_ARRAY))
    });
    let source = listed(rt, call.arg(0), is_builtin && mapper.is_absent())?;
    let made = with_length(rt, class, source.length)?;
    if mapper.is_absent() {
        return made.store_list(rt, 0, source).map(|()| made.object);
    }
    for index in 0..source.length {
        rt.scope(|rt| {
            let item = source.get(rt, index).and_then(|item| mapper.apply(rt, item, index))?;
            made.store(rt, index, item)
        })?;
    }
    Ok(made.object)
}

pub fn of(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let made = with_length(rt, call.this, call.args.len() as u64)?;
    for (index, &item) in (0..).zip(call.args) {
        rt.turn(|rt| made.store(rt, index, item))?;
    }
    Ok(made.object)
}
