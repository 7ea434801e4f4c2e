//! Buffers and views, as `structuredClone` copies them.

use super::buffer::{ARRAY_BUFFER_PROTOTYPE, Buffer, Region, bytes_of, wrap};
use super::codec::viewed;
use super::data_view::{self, DATA_VIEW_PROTOTYPE};
use super::typed::{self, element_of};
use crate::heap::{Class, Field};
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

/// A new buffer with no bytes yet, which may grow as far as this one.
pub fn empty_like(rt: &Runtime, buffer: Handle) -> Handle {
    let maximum = rt.field(buffer, Field::MAXIMUM).as_number().map(|maximum| maximum as usize);
    wrap(rt, rt.intrinsic(&ARRAY_BUFFER_PROTOTYPE), Vec::new(), maximum)
}

/// Detaches `buffer`, and gives its bytes to what [`empty_like`] made.
pub fn move_content(rt: &Runtime, buffer: Handle, heir: Handle) {
    rt.enter(|cx| bytes_of(cx.object(heir)).replace(cx, bytes_of(cx.object(buffer)).detach(cx)));
}

pub fn clone_buffer(rt: &mut Runtime, buffer: Handle) -> Result<Handle> {
    let (size, copy) = (Buffer::attached(rt, buffer)?.size, empty_like(rt, buffer));
    let content = Region { buffer, range: 0..size }.duplicate(rt)?;
    move_content(rt, content.buffer, copy);
    Ok(copy)
}

/// A like view of what `clone` makes of its buffer, unless the view is out of bounds. That buffer
/// may get its bytes later.
pub fn clone_view(
    rt: &mut Runtime,
    view: Handle,
    clone: &mut dyn FnMut(&mut Runtime, Handle) -> Result<Handle>,
) -> Result<Option<Handle>> {
    let Some(Region { buffer, range }) = viewed(rt, view) else { return Ok(None) };
    let (element, buffer) = (element_of(rt, view), clone(rt, buffer)?);
    let tracks_length = rt.enter(|cx| match element {
        Some(_) => cx.object(view).tracks_length(),
        None => data_view::tracks_length(cx.object(view)),
    });
    let length =
        (!tracks_length).then(|| range.len() / element.map_or(1, |element| element.size()));
    Ok(Some(match element {
        Some(element) => typed::new_view(rt, element, (buffer, range.start), length),
        None => {
            let prototype = rt.intrinsic(&DATA_VIEW_PROTOTYPE);
            data_view::new_view(
                rt,
                prototype,
                (buffer, range.start as u64),
                length.map(|it| it as u64),
            )
        }
    }))
}
