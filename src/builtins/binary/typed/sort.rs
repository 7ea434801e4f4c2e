//! `sort` and `toSorted`. The default order is a radix sort on the bits of the elements.

use super::View;
use crate::builtins::array::bulk::{self, chunks, narrow};
use crate::builtins::array::list::{Direction, Holes};
use crate::builtins::array::sort::{Sorted, comparator};
use crate::builtins::binary::buffer::{self, Region};
use crate::heap::*;
use crate::runtime::{Call, Callee, Result, Runtime};
use smallvec::SmallVec;

pub fn sort(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let comparator = comparator(rt, &call)?;
    let view = View::of(rt, call.this)?;
    sort_in_place(rt, view, comparator).map(|()| view.object)
}

pub fn to_sorted(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let comparator = comparator(rt, &call)?;
    let copy = View::of(rt, call.this)?.duplicate(rt)?;
    sort_in_place(rt, copy, comparator).map(|()| copy.object)
}

fn sort_in_place(rt: &mut Runtime, view: View, comparator: Option<Callee>) -> Result<()> {
    if comparator.is_none() {
        let is_short = view.length <= 64 << view.element.shift();
        return if is_short { sort_short(rt, view) } else { sort_by_radix(rt, view) };
    }
    let sorted = Sorted::of(rt, view.list(), Holes::Read, comparator)?;
    for chunk in chunks(0..view.length as u64, Direction::Forward) {
        rt.spend(bulk::fuel_for(narrow(&chunk).len()))?;
        chunk.into_iter().try_for_each(|at| view.store(rt, at, sorted.items[at as usize]))?;
    }
    Ok(())
}

/// Maps an element's bits to an unsigned number of the same width that orders as the element does,
/// with -0 before 0 and NaN last.
fn ranking(element: ElementType) -> impl Fn(u64) -> u64 {
    use ElementType::*;
    let sign = 1 << (8 * element.size() - 1);
    let all = sign | (sign - 1);
    let (flip_positive, flip_negative, largest) = match element {
        Uint8 | Uint8Clamped | Uint16 | Uint32 | BigUint64 => (0, 0, all),
        Int8 | Int16 | Int32 | BigInt64 => (sign, sign, all),
        Float16 => (sign, all, to_half(f64::INFINITY).into()),
        Float32 => (sign, all, f32::INFINITY.to_bits().into()),
        Float64 => (sign, all, f64::INFINITY.to_bits()),
    };
    move |raw| {
        let flip = if raw & sign == 0 { flip_positive } else { flip_negative };
        if raw & !sign > largest { all } else { raw ^ flip }
    }
}

fn sort_short(rt: &mut Runtime, view: View) -> Result<()> {
    let (element, rank) = (view.element, ranking(view.element));
    view.whole(rt).write(rt, |elements| {
        let mut items: SmallVec<[u64; 64]> =
            (0..view.length).map(|index| element.read(elements, index)).collect();
        items.sort_unstable_by_key(|&raw| rank(raw));
        items.iter().enumerate().for_each(|(index, &raw)| element.write(elements, index, raw));
    });
    rt.spend(view.length)
}

fn sort_by_radix(rt: &mut Runtime, view: View) -> Result<()> {
    let (element, rank, whole) = (view.element, ranking(view.element), view.whole(rt));
    let digit = |raw: u64, place: usize| usize::from((rank(raw) >> (8 * place)) as u8);
    let mut counts = vec![[0; 256]; element.size()];
    each_chunk(rt, view, &whole, |_, elements, chunk| {
        for raw in chunk.map(|index| element.read(elements, index)) {
            counts.iter_mut().enumerate().for_each(|(place, row)| row[digit(raw, place)] += 1);
        }
    })?;

    let (mut from, mut to) = (whole.clone(), buffer::allocate(rt, whole.len() as u64)?);
    for (place, slots) in counts.iter_mut().enumerate() {
        if slots.contains(&view.length) {
            continue;
        }
        slots.iter_mut().fold(0, |before, slot| before + std::mem::replace(slot, before));
        each_chunk(rt, view, &from, |rt, elements, chunk| {
            to.write(rt, |to| {
                for raw in chunk.map(|index| element.read(elements, index)) {
                    let slot = &mut slots[digit(raw, place)];
                    element.write(to, *slot, raw);
                    *slot += 1;
                }
            });
        })?;
        std::mem::swap(&mut from, &mut to);
    }
    if rt.is_same(from.buffer, whole.buffer) { Ok(()) } else { from.copy_to(rt, &whole) }
}

/// Lends `work` all of `elements` with each chunk of the view's indices, and pays for it.
fn each_chunk(
    rt: &mut Runtime,
    view: View,
    elements: &Region,
    mut work: impl FnMut(&Runtime, &[u8], std::ops::Range<usize>),
) -> Result<()> {
    chunks(0..view.length as u64, Direction::Forward).try_for_each(|chunk| {
        elements.read(rt, |elements| work(rt, elements, narrow(&chunk)));
        rt.spend(bulk::fuel_for(narrow(&chunk).len()))
    })
}
