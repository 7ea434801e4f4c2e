//! Changing an array in place: `splice`, `fill`, `copyWithin` and `reverse`.

use super::list::*;
use super::{bulk, create};
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use std::ops::Range;

/// Puts `items` in the place of the elements in `range`, and gives the new length.
pub fn replace(rt: &mut Runtime, list: List, range: Range<u64>, items: &[Handle]) -> Result<u64> {
    let (tail, to) = (range.end..list.length, range.start + items.len() as u64);
    let length = to + (tail.end - tail.start);
    if to < tail.start {
        bulk::relocate(rt, list, tail, to, Direction::Forward)?;
        bulk::clear(rt, list, length..list.length, Direction::Backward)?;
    } else if to > tail.start {
        bulk::reserve(rt, list.object, &(list.length..length))?;
        rt.enter(|cx| {
            // No script can run before the move has filled these holes.
            let array = bulk::dense_to(cx, list.object, list.length)?;
            (length <= MAX_DENSE as u64).then(|| array.extend_with_holes(cx, length as usize))
        });
        bulk::relocate(rt, list, tail, to, Direction::Backward)?;
    }
    bulk::assign(rt, list, range.start, items)?;
    list.set_length(rt, length).map(|()| length)
}

/// Lets a leaf call [`replace_dense`], if that is quick.
fn pay_to_replace<'gc>(
    cx: Ctx<'gc>,
    array: Object<'gc>,
    range: &Range<usize>,
    added: usize,
) -> Option<()> {
    let moves_tail = added > range.len() || (added < range.len() && range.start > 0);
    let moved = if moves_tail { array.dense_count() - range.end } else { 0 };
    array.can_grow_to(cx, array.dense_count() - range.len() + added).then_some(())?;
    bulk::pay_in_leaf(cx, moved / 4 + range.len() + added)
}

fn replace_dense<'gc>(cx: Ctx<'gc>, array: Object<'gc>, range: Range<usize>, items: &[Value<'gc>]) {
    let (tail, to) = (range.end..array.dense_count(), range.start + items.len());
    let length = to + tail.len();
    if range.start == 0 && to <= tail.start {
        array.drop_front(cx, (tail.start - to) as u32);
    } else if to != tail.start {
        array.extend_with_holes(cx, length);
        array.copy_elements(cx, tail, to);
        array.set_array_length(cx, length as u32);
    }
    (range.start..).zip(items).for_each(|(index, &item)| array.set_element(cx, index, item));
}

/// What `splice` and `toSpliced` take out, and the length that they leave.
pub fn spliced_range(rt: &mut Runtime, call: &Call, list: List) -> Result<(Range<u64>, u64)> {
    let start = rt.to_position(call.arg(0), list.length, 0)?;
    let count = match call.args {
        [] => 0,
        [_] => list.length - start,
        [_, count, ..] => rt.to_length(*count)?.min(list.length - start),
    };
    Ok((start..start + count, lengthened(rt, list.length - count, call.rest(2).len() as u64)?))
}

pub fn splice(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let list = List::this(rt, &call, Family::Array)?;
    let (range, _) = spliced_range(rt, &call, list)?;
    let removed = create::derived(rt, list, range.end - range.start)?;
    bulk::copy(rt, list, range.clone(), (removed.object, 0), Holes::Skip)?;
    removed.set_length(rt, removed.length)?;
    replace(rt, list, range, call.rest(2)).map(|_| removed.object)
}

pub fn splice_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let array = vector(cx, this).filter(|&array| create::has_plain_species(cx, array))?;
    let length = array.dense_count();
    let start = quick_position(Some(args.first()?), length, 0)?;
    let count = args.get(1).map_or(Some(i32::MAX), |count| count.as_int())?.max(0) as usize;
    let (range, items) = (start..length.min(start + count), args.get(2..).unwrap_or_default());
    pay_to_replace(cx, array, &range, items.len())?;
    let removed = create::part_of(cx, array, range.clone());
    replace_dense(cx, array, range, items);
    Some(removed.into())
}

pub fn fill(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let list = List::this(rt, &call, Family::Array)?;
    let range = list.range(rt, call.arg(1), call.arg(2))?;
    bulk::fill(rt, list, range, call.arg(0)).map(|()| list.object)
}

pub fn fill_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let (array, (&item, bounds)) = (vector(cx, this)?, args.split_first()?);
    let range = quick_range(bounds, array.dense_count())?;
    bulk::pay_in_leaf(cx, range.len())?;
    array.fill_elements(cx, range, item);
    Some(this)
}

pub fn copy_within(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let list = List::this(rt, &call, Family::Array)?;
    let (from, to) = list.copy_within_range(rt, &call)?;
    let overtakes = from.start < to && to < from.end;
    let direction = if overtakes { Direction::Backward } else { Direction::Forward };
    bulk::relocate(rt, list, from, to, direction).map(|()| list.object)
}

impl List {
    /// What `copyWithin` copies, and where to.
    pub fn copy_within_range(self, rt: &mut Runtime, call: &Call) -> Result<(Range<u64>, u64)> {
        let to = rt.to_position(call.arg(0), self.length, 0)?;
        let from = self.range(rt, call.arg(1), call.arg(2))?;
        Ok((from.start..from.end.min(from.start + (self.length - to)), to))
    }
}

pub fn reverse(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let list = List::this(rt, &call, Family::Array)?;
    let mirror = |index: u64| list.length - 1 - index;
    let quick = |cx: Ctx<'_>, chunk: &Range<u64>| {
        let array = bulk::dense_to(cx, list.object, list.length)?;
        chunk.clone().for_each(|low| array.swap_elements(cx, low as usize, mirror(low) as usize));
        Some(())
    };
    bulk::sweep(rt, 0..list.length / 2, Direction::Forward, quick, |rt, low| {
        let (lower, upper) = (list.find(rt, low)?, list.find(rt, mirror(low))?);
        if lower.is_some() || upper.is_some() {
            list.write(rt, low, upper)?;
            list.write(rt, mirror(low), lower)?;
        }
        Ok(())
    })?;
    Ok(list.object)
}
