//! What the methods work on: an array, something that is like one, or a typed array.

use crate::heap::*;
use crate::runtime::{Abort, Call, MAX_SAFE_INTEGER, Result, Runtime};
use std::ops::Range;

/// The prototype that a shared method was found on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Array,
    Typed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    /// The index that is reached after `steps` in `range`.
    #[inline(always)]
    pub fn index(self, range: &Range<u64>, steps: u64) -> u64 {
        match self {
            Direction::Forward => range.start + steps,
            Direction::Backward => range.end - 1 - steps,
        }
    }
}

/// An object, and the length that it had when the method began.
#[derive(Clone, Copy)]
pub struct List {
    pub object: Handle,
    pub length: u64,
    pub family: Family,
}

impl List {
    /// Any value, read through its `length`.
    #[inline]
    pub fn of(rt: &mut Runtime, value: Handle) -> Result<List> {
        let object = if value.is_object() { value } else { rt.to_object(value)? };
        Ok(List { object, length: rt.length_of(object)?, family: Family::Array })
    }

    /// A typed array that lies within its buffer.
    pub fn typed(rt: &mut Runtime, object: Handle) -> Result<List> {
        let view = |cx: Ctx| Some(cx.value(object).as_instance(Class::TypedArray)?.typed_length());
        match rt.enter(view) {
            Some(Some(length)) => Ok(List { object, length: length as u64, family: Family::Typed }),
            Some(None) => Err(out_of_bounds(rt)),
            None => Err(rt.expected(object, "a typed array")),
        }
    }

    #[inline]
    pub fn this(rt: &mut Runtime, call: &Call, family: Family) -> Result<List> {
        match family {
            Family::Array if call.this.is_nullish() => {
                let name = rt.callee_name(call);
                Err(rt
                    .type_error(format_args!("Array.prototype.{name} called on null or undefined")))
            }
            Family::Array => List::of(rt, call.this),
            Family::Typed => List::typed(rt, call.this),
        }
    }

    #[inline(always)]
    fn stored(self, rt: &Runtime, index: u64) -> Option<Handle> {
        rt.enter(
            #[inline(always)]
            |cx| Some(cx.root(stored(cx, cx.object(self.object), index)?)),
        )
    }

    #[inline(always)]
    pub fn get(self, rt: &mut Runtime, index: u64) -> Result<Handle> {
        self.stored(rt, index).map_or_else(|| rt.get(self.object, index), Ok)
    }

    /// The element, unless the list has a hole there.
    #[inline(always)]
    pub fn find(self, rt: &mut Runtime, index: u64) -> Result<Option<Handle>> {
        match self.stored(rt, index) {
            None => self.look_up(rt, index),
            found => Ok(found),
        }
    }

    #[inline(never)]
    fn look_up(self, rt: &mut Runtime, index: u64) -> Result<Option<Handle>> {
        if rt.has(self.object, index)? { rt.get(self.object, index).map(Some) } else { Ok(None) }
    }

    #[inline(always)]
    pub fn read(self, rt: &mut Runtime, index: u64, holes: Holes) -> Result<Option<Handle>> {
        match holes {
            Holes::Skip => self.find(rt, index),
            Holes::Read => self.get(rt, index).map(Some),
        }
    }

    /// Assigns the element, or deletes it.
    pub fn write(self, rt: &mut Runtime, index: u64, item: Option<Handle>) -> Result<()> {
        match item {
            Some(item) => rt.set(self.object, index, item),
            None => rt.delete(self.object, index),
        }
    }

    pub fn set_length(self, rt: &mut Runtime, length: u64) -> Result<()> {
        let is_so_already = rt.enter(|cx| {
            let array = cx.value(self.object).as_instance(Class::Array);
            array.is_some_and(|array| {
                u64::from(array.array_length()) == length && !array.has(Flags::FIXED_LENGTH)
            })
        });
        if is_so_already { Ok(()) } else { rt.set(self.object, Key::LENGTH, Handle::index(length)) }
    }

    /// The range that `slice` would take for these arguments.
    pub fn range(self, rt: &mut Runtime, start: Handle, end: Handle) -> Result<Range<u64>> {
        let start = rt.to_position(start, self.length, 0)?;
        Ok(start..rt.to_position(end, self.length, self.length)?.max(start))
    }

    /// An index that counts from the end if it is negative. It may be out of range.
    pub fn relative_index(self, rt: &mut Runtime, index: Handle) -> Result<f64> {
        let index = rt.to_integer(index)?;
        Ok(if index < 0.0 { index + self.length as f64 } else { index })
    }
}

/// Whether a method passes over missing elements, or reads them as any others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holes {
    Skip,
    Read,
}

/// An element that can be read without a lookup.
#[inline(always)]
pub fn stored<'gc>(cx: Ctx<'gc>, list: Object<'gc>, index: u64) -> Option<Value<'gc>> {
    let index = usize::try_from(index).ok()?;
    #[inline(never)]
    fn of_other<'gc>(cx: Ctx<'gc>, list: Object<'gc>, index: usize) -> Option<Value<'gc>> {
        match list.class() {
            Class::TypedArray => list.typed_element(cx, index),
            _ => list.passed_element(index),
        }
    }
    if list.class() == Class::Array { list.element(index) } else { of_other(cx, list, index) }
}

/// The array, if it behaves as a plain vector.
#[inline(always)]
pub fn vector<'gc>(cx: Ctx<'gc>, value: Value<'gc>) -> Option<Object<'gc>> {
    value.as_object().filter(|array| array.is_dense_array(cx))
}

/// The same for a method that only reads it, so it may be frozen.
#[inline(always)]
pub fn readable_vector<'gc>(cx: Ctx<'gc>, value: Value<'gc>) -> Option<Object<'gc>> {
    value.as_object().filter(|array| array.reads_as_dense_array(cx))
}

/// A leaf's form of [`Runtime::to_position`].
#[inline]
pub fn quick_position(value: Option<&Value>, length: usize, default: usize) -> Option<usize> {
    let Some(value) = value.filter(|value| !value.is_undefined()) else { return Some(default) };
    let index = value.as_int()? as isize;
    Some(if index < 0 { length.saturating_add_signed(index) } else { length.min(index as usize) })
}

/// A leaf's form of [`List::range`], for the first two of `args`.
#[inline]
pub fn quick_range(args: &[Value], length: usize) -> Option<Range<usize>> {
    let start = quick_position(args.first(), length, 0)?;
    Some(start..quick_position(args.get(1), length, length)?.max(start))
}

/// The length of a list that gains `more` elements.
pub fn lengthened(rt: &mut Runtime, length: u64, more: u64) -> Result<u64> {
    if length + more > MAX_SAFE_INTEGER {
        return Err(rt.type_error("A length cannot be more than 2**53 - 1"));
    }
    Ok(length + more)
}

#[cold]
pub fn out_of_bounds(rt: &mut Runtime) -> Abort {
    rt.type_error("The view's buffer is detached, or too short for it")
}
