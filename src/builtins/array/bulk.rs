//! Work on runs of elements. Dense storage is handled a chunk at a time, and paid for as it goes.

use super::list::{Direction, Holes, List};
use crate::heap::*;
use crate::runtime::{Result, Runtime};
use std::ops::Range;

/// The most elements that are worked on between two polls, and so the most that a leaf takes.
pub const CHUNK: usize = 4096;

/// The fuel for plain work on dense elements.
#[inline]
pub fn fuel_for(count: usize) -> usize {
    count.div_ceil(4)
}

/// Lets a leaf work on `count` elements, and pays for that, if they are few enough.
#[inline]
pub fn pay_in_leaf(cx: Ctx<'_>, count: usize) -> Option<()> {
    (count <= CHUNK && cx.meter.affords(count * size_of::<Value>())).then(|| {
        cx.meter.spend(fuel_for(count));
    })
}

pub fn chunks(range: Range<u64>, direction: Direction) -> impl Iterator<Item = Range<u64>> {
    let whole = 0..range.end.saturating_sub(range.start).div_ceil(CHUNK as u64);
    whole.clone().map(move |steps| {
        let start = range.start + direction.index(&whole, steps) * CHUNK as u64;
        start..range.end.min(start + CHUNK as u64)
    })
}

/// The range of a chunk that is known to lie in memory.
#[inline]
pub fn narrow(range: &Range<u64>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// Offers each chunk of `range` to `quick`. Where that declines, `general` does an index a turn.
#[inline]
pub fn sweep(
    rt: &mut Runtime,
    range: Range<u64>,
    direction: Direction,
    quick: impl Fn(Ctx<'_>, &Range<u64>) -> Option<()>,
    mut general: impl FnMut(&mut Runtime, u64) -> Result<()>,
) -> Result<()> {
    for chunk in chunks(range, direction) {
        let count = chunk.end - chunk.start;
        if rt.enter(|cx| quick(cx, &chunk)).is_some() {
            rt.spend(fuel_for(count as usize))?;
            continue;
        }
        for steps in 0..count {
            rt.turn(|rt| general(rt, direction.index(&chunk, steps)))?;
        }
    }
    Ok(())
}

/// The array or `arguments`, if it has no elements but its dense ones, and inherits none.
#[inline]
pub fn readable<'gc>(cx: Ctx<'gc>, list: Handle) -> Option<Object<'gc>> {
    Some(cx.object(list)).filter(|list| list.reads_densely(cx))
}

/// The same, if it can be changed as a plain vector.
#[inline]
fn all_dense<'gc>(cx: Ctx<'gc>, list: Handle) -> Option<Object<'gc>> {
    let list = cx.object(list);
    (matches!(list.class(), Class::Array | Class::Arguments) && list.takes_new_elements(cx))
        .then_some(list)
}

/// The same, if its dense storage reaches `end`.
#[inline]
pub fn dense_to<'gc>(cx: Ctx<'gc>, list: Handle, end: u64) -> Option<Object<'gc>> {
    all_dense(cx, list).filter(|list| end <= list.dense_count() as u64)
}

/// The part of `range` that the array's dense storage covers.
fn stored_part(array: Object<'_>, range: &Range<u64>) -> Range<usize> {
    let within = |index: u64| index.min(array.dense_count() as u64) as usize;
    within(range.start)..within(range.end)
}

/// The array, with its dense storage extended over `range` if that begins within it.
fn extended_over<'gc>(cx: Ctx<'gc>, list: Handle, range: Range<u64>) -> Option<Object<'gc>> {
    let (array, end) = (all_dense(cx, list)?, usize::try_from(range.end).ok()?);
    if end > array.dense_count() {
        (range.start <= array.dense_count() as u64 && array.can_grow_to(cx, end))
            .then(|| array.extend_with_holes(cx, end))?;
    }
    Some(array)
}

/// Makes room for the elements in `range` at once, if they are about to be stored densely.
pub fn reserve(rt: &mut Runtime, list: Handle, range: &Range<u64>) -> Result<()> {
    let end = range.end as usize;
    let growth = rt.enter(|cx| Some(dense_to(cx, list, range.start)?.growth_bytes(end)));
    if let Some(bytes @ 1..) = growth.filter(|_| range.end <= MAX_DENSE as u64) {
        rt.reserve(bytes)?;
        rt.enter(|cx| cx.object(list).reserve_elements(cx, end));
    }
    Ok(())
}

/// Defines an element of a method's result.
#[inline]
pub fn define(rt: &mut Runtime, target: Handle, index: u64, item: Handle) -> Result<()> {
    let stored = rt.enter(|cx| {
        let (array, item) = (dense_to(cx, target, index)?, cx.value(item));
        if (index as usize) < array.dense_count() {
            array.set_element(cx, index as usize, item);
            return Some(());
        }
        array.has_room_to_push().then(|| array.push_element(cx, item))
    });
    stored.map_or_else(|| rt.create_property(target, index, item), Ok)
}

/// Defines the elements of `source` in `range` on a method's result, from `to` on.
pub fn copy(
    rt: &mut Runtime,
    source: List,
    range: Range<u64>,
    (target, to): (Handle, u64),
    holes: Holes,
) -> Result<()> {
    let start = range.start;
    let moved = |index: u64| index - start + to;
    let quick = |cx: Ctx<'_>, chunk: &Range<u64>| {
        let source = readable(cx, source.object).filter(|&it| it != cx.object(target))?;
        if holes == Holes::Skip && chunk.start >= source.dense_count() as u64 {
            return Some(());
        }
        let slots = moved(chunk.start)..moved(chunk.end);
        let target = extended_over(cx, target, slots.clone())?;
        if holes == Holes::Read {
            target.fill_elements(cx, narrow(&slots), Value::UNDEFINED);
        }
        target.overlay_elements(cx, slots.start as usize, source, stored_part(source, chunk));
        Some(())
    };
    sweep(rt, range, Direction::Forward, quick, |rt, index| {
        source.read(rt, index, holes)?.map_or(Ok(()), |item| define(rt, target, moved(index), item))
    })
}

/// Moves the elements in `range`, and its holes, to start at `to`.
pub fn relocate(
    rt: &mut Runtime,
    list: List,
    range: Range<u64>,
    to: u64,
    direction: Direction,
) -> Result<()> {
    let start = range.start;
    let moved = |index: u64| index - start + to;
    let quick = |cx: Ctx<'_>, chunk: &Range<u64>| {
        let array = dense_to(cx, list.object, chunk.end.max(moved(chunk.end)))?;
        array.copy_elements(cx, narrow(chunk), moved(chunk.start) as usize);
        Some(())
    };
    sweep(rt, range, direction, quick, |rt, index| {
        let item = list.find(rt, index)?;
        list.write(rt, moved(index), item)
    })
}

/// Assigns one value to every element in `range`.
pub fn fill(rt: &mut Runtime, list: List, range: Range<u64>, item: Handle) -> Result<()> {
    reserve(rt, list.object, &range)?;
    let quick = |cx: Ctx<'_>, chunk: &Range<u64>| {
        let array = extended_over(cx, list.object, chunk.clone())?;
        array.fill_elements(cx, narrow(chunk), cx.value(item));
        Some(())
    };
    sweep(rt, range, Direction::Forward, quick, |rt, index| rt.set(list.object, index, item))
}

/// Assigns `items` to the elements from `start` on.
pub fn assign(rt: &mut Runtime, list: List, start: u64, items: &[Handle]) -> Result<()> {
    let quick = |cx: Ctx<'_>, chunk: &Range<u64>| {
        let slots = start + chunk.start..start + chunk.end;
        let array = extended_over(cx, list.object, slots.clone())?;
        for (index, &item) in narrow(&slots).zip(&items[narrow(chunk)]) {
            array.set_element(cx, index, cx.value(item));
        }
        Some(())
    };
    sweep(rt, 0..items.len() as u64, Direction::Forward, quick, |rt, index| {
        rt.set(list.object, start + index, items[index as usize])
    })
}

/// Deletes the elements in `range`.
pub fn clear(rt: &mut Runtime, list: List, range: Range<u64>, direction: Direction) -> Result<()> {
    let quick = |cx: Ctx<'_>, chunk: &Range<u64>| {
        let array = all_dense(cx, list.object)?;
        array.fill_elements(cx, stored_part(array, chunk), Value::HOLE);
        Some(())
    };
    sweep(rt, range, direction, quick, |rt, index| rt.delete(list.object, index))
}
