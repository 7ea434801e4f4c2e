//! `at`, `indexOf`, `lastIndexOf` and `includes`.

use super::bulk;
use super::list::*;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use std::ops::Range;

/// Comparing with a longer string is paid for an element at a time.
const MAX_QUICK_STRING: usize = 256;

pub fn at(rt: &mut Runtime, call: Call, family: Family) -> Result<Handle> {
    let list = List::this(rt, &call, family)?;
    let index = list.relative_index(rt, call.arg(0))?;
    if !(0.0..list.length as f64).contains(&index) {
        return Ok(Handle::UNDEFINED);
    }
    list.get(rt, index as u64)
}

pub fn at_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let (array, index) = (readable_vector(cx, this)?, args.first()?.as_int()? as isize);
    let base = if index < 0 { array.dense_count() } else { 0 };
    Some(base.checked_add_signed(index).and_then(|index| array.element(index)).into())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Search {
    First,
    Last,
    /// Finds NaN, and reads a hole as `undefined`.
    Includes,
}

impl Search {
    pub fn run(self, rt: &mut Runtime, call: Call, family: Family) -> Result<Handle> {
        let list = List::this(rt, &call, family)?;
        let range = match call.args.get(1) {
            Some(&from) if list.length > 0 => self.range(list.length, rt.to_integer(from)?),
            _ => 0..list.length,
        };
        let found = self.find(rt, list, range, call.arg(0))?;
        Ok(rt.enter(|cx| cx.root(self.answer(found))))
    }

    pub fn leaf<'gc>(
        self,
        cx: Ctx<'gc>,
        this: Value<'gc>,
        args: &[Value<'gc>],
    ) -> Option<Value<'gc>> {
        let array = readable_vector(cx, this)?;
        let length = array.dense_count() as u64;
        let range = match args.get(1) {
            Some(from) => self.range(length, from.as_int()?.into()),
            None => 0..length,
        };
        let range = Some(bulk::narrow(&range)).filter(|range| range.len() <= bulk::CHUNK)?;
        let found = self.scan_dense(cx, array, range.clone(), *args.first()?)?;
        cx.meter.spend(bulk::fuel_for(range.len()));
        Some(self.answer(found.map(|offset| (range.start + offset) as u64)))
    }

    fn range(self, length: u64, from: f64) -> Range<u64> {
        let from = if from < 0.0 { from + length as f64 } else { from };
        match self {
            Search::Last => 0..length.min((from + 1.0) as u64),
            _ => length.min(from as u64)..length,
        }
    }

    fn answer<'gc>(self, found: Option<u64>) -> Value<'gc> {
        match self {
            Search::Includes => Value::bool(found.is_some()),
            _ => found.map_or(Value::int(-1), Value::index),
        }
    }

    fn find(
        self,
        rt: &mut Runtime,
        list: List,
        range: Range<u64>,
        wanted: Handle,
    ) -> Result<Option<u64>> {
        let direction = if self == Search::Last { Direction::Backward } else { Direction::Forward };
        for chunk in bulk::chunks(range, direction) {
            let count = chunk.end - chunk.start;
            let scanned = rt.enter(|cx| {
                u32::try_from(chunk.end).ok()?;
                let (range, wanted) = (bulk::narrow(&chunk), cx.value(wanted));
                match list.family {
                    Family::Typed => self.scan_typed(cx, cx.object(list.object), range, wanted),
                    _ => self.scan_dense(cx, bulk::readable(cx, list.object)?, range, wanted),
                }
            });
            match scanned {
                Some(Some(offset)) => return Ok(Some(chunk.start + offset as u64)),
                Some(None) => rt.spend(bulk::fuel_for(count as usize))?,
                None => {
                    for index in (0..count).map(|steps| direction.index(&chunk, steps)) {
                        if rt.turn(|rt| self.matches(rt, list, index, wanted))? {
                            return Ok(Some(index));
                        }
                    }
                }
            }
        }
        Ok(None)
    }

    fn matches(self, rt: &mut Runtime, list: List, index: u64, wanted: Handle) -> Result<bool> {
        if self == Search::Includes {
            return list.get(rt, index).and_then(|item| rt.same_value_zero(item, wanted));
        }
        list.find(rt, index)?.map_or(Ok(false), |item| rt.strict_equals(item, wanted))
    }

    #[inline(always)]
    fn position<T>(
        self,
        mut items: impl ExactSizeIterator<Item = T> + DoubleEndedIterator,
        is_wanted: impl Fn(T) -> bool,
    ) -> Option<usize> {
        if self == Search::Last { items.rposition(is_wanted) } else { items.position(is_wanted) }
    }

    /// The offset of the match in `range`, if there is one. The outer `None` declines.
    fn scan_dense<'gc>(
        self,
        cx: Ctx<'gc>,
        array: Object<'gc>,
        range: Range<usize>,
        wanted: Value<'gc>,
    ) -> Option<Option<usize>> {
        let items = array.dense(range);
        Some(match wanted.unpack() {
            Unpacked::Number(number) if number.is_nan() && self == Search::Includes => {
                self.position(items, |item| item.as_double().is_some_and(f64::is_nan))
            }
            Unpacked::Number(number) => self.position(items, |it| it.as_number() == Some(number)),
            Unpacked::String(text) if text.len() <= MAX_QUICK_STRING => {
                self.position(items, |it| it.as_string().is_some_and(|it| it.equals(cx, text)))
            }
            Unpacked::String(_) | Unpacked::BigInt(_) => return None,
            Unpacked::Undefined if self == Search::Includes => {
                self.position(items, |item| item.is_undefined() || item.is_hole())
            }
            _ => self.position(items, |item| item == wanted),
        })
    }

    fn scan_typed<'gc>(
        self,
        cx: Ctx<'gc>,
        array: Object<'gc>,
        range: Range<usize>,
        wanted: Value<'gc>,
    ) -> Option<Option<usize>> {
        let element = array.element_type();
        (range.end <= array.typed_length()?).then_some(())?;
        let is_held = |&raw: &u64| element.decode(cx, raw).same_value_zero(cx, wanted);
        let Some(raw) = element.encode(wanted).filter(is_held) else { return Some(None) };
        let bytes = array.typed_bytes().read();
        let bytes = &bytes[array.typed_span(range.clone())];
        let elements = (0..range.len()).map(|index| element.read(bytes, index));
        let number = |raw| element.decode_number(raw).and_then(Value::as_number);
        Some(match (element.size(), number(raw)) {
            (1, _) if self == Search::Last => memchr::memrchr(raw as u8, bytes),
            (1, _) => memchr::memchr(raw as u8, bytes),
            (_, Some(wanted)) if wanted.is_nan() && self == Search::Includes => {
                self.position(elements, |raw| number(raw).is_some_and(f64::is_nan))
            }
            (_, Some(wanted)) => self.position(elements, |raw| number(raw) == Some(wanted)),
            (_, None) => self.position(elements, |other| other == raw),
        })
    }
}
