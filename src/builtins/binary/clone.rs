//! Buffers and views, as `structuredClone` copies them.

use super::buffer::{ARRAY_BUFFER, Buffer, Region, bytes_of};
use super::codec::viewed;
use super::data_view::{self, DATA_VIEW};
use super::typed::{constructor_of, element_of};
use crate::heap::{Class, Intrinsic};
use crate::runtime::{Handle, Result, Runtime};

pub fn is_attached_buffer(rt: &Runtime, value: Handle) -> bool {
    rt.enter(|cx| {
        let buffer = cx.value(value).as_instance(Class::ArrayBuffer);
        buffer.is_some_and(|buffer| !bytes_of(buffer).is_detached.get())
    })
}

pub fn detach_buffer(rt: &Runtime, buffer: Handle) {
    rt.enter(|cx| drop(bytes_of(cx.object(buffer)).detach(cx)));
}

fn make(rt: &mut Runtime, class: &'static Intrinsic, args: &[Handle]) -> Result<Handle> {
    let class = rt.intrinsic(class);
    rt.construct(class, args, class)
}

pub fn clone_buffer(rt: &mut Runtime, buffer: Handle) -> Result<Handle> {
    let Buffer { size, maximum, .. } = Buffer::attached(rt, buffer)?;
    let options = rt.new_instance(Class::Plain, Handle::NULL, &[]);
    if let Some(maximum) = maximum {
        rt.create_property(options, "maxByteLength", Handle::index(maximum as u64))?;
    }
    let copy = make(rt, &ARRAY_BUFFER, &[Handle::index(size as u64), options])?;
    let [from, to] = [buffer, copy].map(|buffer| Region { buffer, range: 0..size });
    from.copy_to(rt, &to).map(|()| copy)
}

/// A like view of what `clone` makes of its buffer, unless the view is out of bounds.
pub fn clone_view(
    rt: &mut Runtime,
    view: Handle,
    clone: &mut dyn FnMut(&mut Runtime, Handle) -> Result<Handle>,
) -> Result<Option<Handle>> {
    let Some(Region { buffer, range }) = viewed(rt, view) else { return Ok(None) };
    let element = element_of(rt, view);
    let tracks_length = rt.enter(|cx| match element {
        Some(_) => cx.object(view).tracks_length(),
        None => data_view::tracks_length(cx.object(view)),
    });
    let count = range.len() / element.map_or(1, |element| element.size());
    let length = if tracks_length { Handle::UNDEFINED } else { Handle::index(count as u64) };
    let args = [clone(rt, buffer)?, Handle::index(range.start as u64), length];
    make(rt, element.map_or(&DATA_VIEW, constructor_of), &args).map(Some)
}
