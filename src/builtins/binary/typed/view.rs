//! A typed array as its methods see it, and moving elements into one.

use crate::builtins::array::bulk;
use crate::builtins::array::list::{Direction, Family, List};
use crate::builtins::binary::buffer::{Region, share_bytes};
use crate::heap::*;
use crate::runtime::{Result, Runtime};
use std::ops::Range;

/// A typed array, with the length that it had when it was last found to lie within its buffer.
#[derive(Clone, Copy)]
pub struct View {
    pub object: Handle,
    pub element: ElementType,
    pub length: usize,
}

pub fn element_of(rt: &Runtime, value: Handle) -> Option<ElementType> {
    rt.enter(|cx| cx.value(value).as_instance(Class::TypedArray).map(Object::element_type))
}

/// Whether converting an element leaves its bits as they are.
pub fn keeps_bits(from: ElementType, to: ElementType) -> bool {
    use ElementType::*;
    let is_float = |element| matches!(element, Float16 | Float32 | Float64);
    from == to
        || (from.size() == to.size()
            && !(is_float(from) || is_float(to) || (from, to) == (Int8, Uint8Clamped)))
}

impl View {
    pub fn of(rt: &mut Runtime, object: Handle) -> Result<View> {
        let length = List::typed(rt, object)?.length as usize;
        Ok(View { object, element: rt.enter(|cx| cx.object(object).element_type()), length })
    }

    pub fn list(self) -> List {
        List { object: self.object, length: self.length as u64, family: Family::Typed }
    }

    pub fn region(self, rt: &Runtime, elements: Range<usize>) -> Region {
        rt.enter(|cx| {
            let array = cx.object(self.object);
            Region { buffer: cx.root(array.typed_buffer()), range: array.typed_span(elements) }
        })
    }

    pub fn whole(self, rt: &Runtime) -> Region {
        self.region(rt, 0..self.length)
    }

    /// Refuses to mix BigInts with numbers.
    pub fn require_content(self, rt: &mut Runtime, element: ElementType) -> Result<()> {
        if self.element.is_bigint() != element.is_bigint() {
            return Err(rt.type_error("Cannot mix typed arrays of BigInts and of numbers"));
        }
        Ok(())
    }

    /// Converts a value and stores it, unless the index is out of bounds by then.
    #[inline]
    pub fn store(self, rt: &mut Runtime, index: u64, item: Handle) -> Result<()> {
        let raw = rt.enter(|cx| self.element.encode(cx.value(item)));
        let raw = raw.map_or_else(|| rt.encode_element(self.element, item), Ok)?;
        rt.enter(|cx| cx.object(self.object).set_typed_element(index as usize, raw));
        Ok(())
    }

    /// Stores the elements of `source` from `start` on.
    pub fn store_list(self, rt: &mut Runtime, start: usize, source: List) -> Result<()> {
        let quick = |cx: Ctx<'_>, chunk: &Range<u64>| {
            let items = bulk::dense_to(cx, source.object, chunk.end)?.dense(bulk::narrow(chunk));
            store_numeric(cx.object(self.object), start + chunk.start as usize, items)
        };
        bulk::sweep(rt, 0..source.length, Direction::Forward, quick, |rt, index| {
            let item = source.get(rt, index)?;
            self.store(rt, start as u64 + index, item)
        })
    }

    /// Stores from `start` on what `source` holds now, even if the two share a buffer.
    pub fn store_view(self, rt: &mut Runtime, start: usize, source: View) -> Result<()> {
        let (mut from, to) = (source.whole(rt), self.region(rt, start..start + source.length));
        if keeps_bits(source.element, self.element) {
            return from.copy_to(rt, &to);
        }
        if share_bytes(rt, from.buffer, to.buffer) {
            from = from.duplicate(rt)?;
        }
        for chunk in bulk::chunks(0..source.length as u64, Direction::Forward) {
            let chunk = bulk::narrow(&chunk);
            rt.spend(bulk::fuel_for(chunk.len()))?;
            from.read(rt, |from| {
                to.write(rt, |to| {
                    for index in chunk {
                        let number = source.element.decode_number(source.element.read(from, index));
                        let raw = number.and_then(|number| self.element.encode_number(number));
                        self.element.write(to, index, raw.unwrap_or_default());
                    }
                });
            });
        }
        Ok(())
    }
}

/// Stores items from `start` on, if they fit. It declines at the first that needs converting, and
/// the caller may then start over: storing the same items again cannot be observed.
#[inline]
pub fn store_numeric<'gc>(
    array: Object<'gc>,
    start: usize,
    items: impl ExactSizeIterator<Item = Value<'gc>>,
) -> Option<()> {
    let (element, end) = (array.element_type(), start + items.len());
    (end <= array.typed_length()?).then_some(())?;
    let elements = &mut array.typed_bytes().write()[array.typed_span(start..end)];
    for (index, item) in items.enumerate() {
        element.write(elements, index, element.encode(item)?);
    }
    Some(())
}
