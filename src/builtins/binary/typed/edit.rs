//! Changing a typed array in place: `set`, `fill`, `copyWithin` and `reverse`.

use super::view::{self, View};
use crate::builtins::array::bulk;
use crate::builtins::array::list::{List, quick_range, vector};
use crate::builtins::binary::buffer::{BLOCK, in_blocks, move_bytes};
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

pub fn set(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.this_instance(&call, Class::TypedArray)?;
    let start = rt.to_integer(call.arg(1))?;
    let require_room = |rt: &mut Runtime, fits: bool| {
        fits.then_some(()).ok_or_else(|| rt.range_error("The offset is out of bounds"))
    };
    require_room(rt, start >= 0.0)?;
    let target = View::of(rt, call.this)?;
    let room = target.length as f64 - start;
    if rt.is_instance(call.arg(0), Class::TypedArray) {
        let source = View::of(rt, call.arg(0))?;
        require_room(rt, source.length as f64 <= room)?;
        target.require_content(rt, source.element)?;
        target.store_view(rt, start as usize, source)?;
    } else {
        let source = List::of(rt, call.arg(0))?;
        require_room(rt, source.length as f64 <= room)?;
        target.store_list(rt, start as usize, source)?;
    }
    Ok(Handle::UNDEFINED)
}

pub fn set_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let target = this.as_instance(Class::TypedArray)?;
    let start = usize::try_from(args.get(1).map_or(Some(0), |start| start.as_int())?).ok()?;
    if let Some(source) = vector(cx, *args.first()?) {
        bulk::pay_in_leaf(cx, source.dense_count())?;
        view::store_numeric(target, start, source.dense(0..source.dense_count()))?;
        return Some(Value::UNDEFINED);
    }
    let source = args[0].as_instance(Class::TypedArray)?;
    let length = source.typed_length()?;
    let from = source.typed_span(0..length);
    let is_quick = from.len() <= BLOCK
        && start + length <= target.typed_length()?
        && view::keeps_bits(source.element_type(), target.element_type());
    is_quick.then(|| cx.meter.spend(from.len() / 64))?;
    let to = target.typed_span(start..start + length).start;
    move_bytes(source.typed_bytes(), from, target.typed_bytes(), to);
    Some(Value::UNDEFINED)
}

fn fill_with(element: ElementType, elements: &mut [u8], raw: u64) {
    match element.size() {
        1 => elements.fill(raw as u8),
        2 => elements.as_chunks_mut().0.fill((raw as u16).to_ne_bytes()),
        4 => elements.as_chunks_mut().0.fill((raw as u32).to_ne_bytes()),
        _ => elements.as_chunks_mut().0.fill(raw.to_ne_bytes()),
    }
}

pub fn fill(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let view = View::of(rt, call.this)?;
    let raw = rt.encode_element(view.element, call.arg(0))?;
    let range = bulk::narrow(&view.list().range(rt, call.arg(1), call.arg(2))?);
    let end = View::of(rt, call.this)?.length.clamp(range.start, range.end);
    let region = view.region(rt, range.start..end);
    in_blocks(rt, region.len(), |rt, block| {
        region.part(block).write(rt, |elements| fill_with(view.element, elements, raw));
    })?;
    Ok(view.object)
}

pub fn fill_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let (array, (&item, bounds)) = (this.as_instance(Class::TypedArray)?, args.split_first()?);
    let span = array.typed_span(quick_range(bounds, array.typed_length()?)?);
    let raw = array.element_type().encode(item)?;
    (span.len() <= BLOCK).then(|| cx.meter.spend(span.len() / 64))?;
    fill_with(array.element_type(), &mut array.typed_bytes().write()[span], raw);
    Some(this)
}

pub fn copy_within(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let view = View::of(rt, call.this)?;
    let (from, to) = view.list().copy_within_range(rt, &call)?;
    let (from, to) = (bulk::narrow(&from), to as usize);
    if !from.is_empty() {
        let room = View::of(rt, call.this)?.length.saturating_sub(from.start.max(to));
        let count = from.len().min(room);
        let target = view.region(rt, to..to + count);
        view.region(rt, from.start..from.start + count).copy_to(rt, &target)?;
    }
    Ok(view.object)
}

/// Reverses each of two runs of `N`-byte elements into the place of the other.
fn mirror<const N: usize>(low: &mut [u8], high: &mut [u8]) {
    let (low, high) = (low.as_chunks_mut::<N>().0, high.as_chunks_mut::<N>().0);
    low.iter_mut().zip(high.iter_mut().rev()).for_each(|(low, high)| std::mem::swap(low, high));
}

impl View {
    pub fn reverse(self, rt: &mut Runtime) -> Result<Handle> {
        let mirror = [mirror::<1>, mirror::<2>, mirror::<4>, mirror::<8>];
        let (whole, shift) = (self.whole(rt), self.element.shift());
        in_blocks(rt, (self.length / 2) << shift, |rt, block| {
            whole.part(block.start..whole.len() - block.start).write(rt, |remaining| {
                let (low, high) = remaining.split_at_mut(block.len());
                mirror[shift as usize](low, high);
            });
        })?;
        Ok(self.object)
    }
}
