//! `ArrayBuffer`: <https://tc39.es/ecma262/#sec-arraybuffer-objects>

use crate::builtins::SPECIES;
use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use std::ops::Range;

/// The most bytes that are worked on between two polls. Three and every element's size divide it.
pub const BLOCK: usize = 48 << 10;

pub static ARRAY_BUFFER: Intrinsic = Intrinsic::function(
    constructor("ArrayBuffer", 1, array_buffer),
    &ARRAY_BUFFER_PROTOTYPE,
    &[method("isView", 1, is_view), SPECIES],
);

pub static ARRAY_BUFFER_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &ARRAY_BUFFER),
        getter("byteLength", |rt, call| read(rt, call, |it| Handle::index(it.size as u64))).leaf(
            |_, this, _| {
                Some(Value::index(bytes_of(this.as_instance(Class::ArrayBuffer)?).len() as u64))
            },
        ),
        getter("detached", |rt, call| read(rt, call, |it| Handle::bool(it.is_detached))),
        getter("maxByteLength", |rt, call| read(rt, call, max_byte_length)),
        getter("resizable", |rt, call| read(rt, call, |it| Handle::bool(it.maximum.is_some()))),
        method("resize", 1, resize),
        method("slice", 2, |rt, call| {
            slice(rt, call, &ARRAY_BUFFER, |rt, it| {
                Buffer::of(rt, it).and_then(|_| Buffer::attached(rt, it))
            })
        }),
        method("transfer", 0, |rt, call| transfer(rt, call, true)),
        method("transferToFixedLength", 0, |rt, call| transfer(rt, call, false)),
        to_string_tag("ArrayBuffer"),
    ],
);

#[inline]
pub fn bytes_of(buffer: Object<'_>) -> Bytes<'_> {
    buffer.field(Field::BYTES)
}

/// Two shared buffers may, without being the same object.
pub fn share_bytes(rt: &Runtime, one: Handle, other: Handle) -> bool {
    rt.enter(|cx| bytes_of(cx.object(one)) == bytes_of(cx.object(other)))
}

/// A buffer as it is now. Any script that runs may change it.
#[derive(Clone, Copy)]
pub struct Buffer {
    pub object: Handle,
    pub size: usize,
    pub maximum: Option<usize>,
    is_detached: bool,
}

impl Buffer {
    pub fn of(rt: &mut Runtime, object: Handle) -> Result<Buffer> {
        if rt.is_instance(object, Class::SharedArrayBuffer) {
            return Err(rt.expected(object, "an ArrayBuffer"));
        }
        Buffer::of_either_class(rt, object)
    }

    /// Shared or not.
    pub fn of_either_class(rt: &mut Runtime, object: Handle) -> Result<Buffer> {
        let buffer = rt.enter(|cx| {
            let buffer =
                cx.value(object).as_object().filter(|object| object.class().is_buffer())?;
            let (size, is_detached) = (bytes_of(buffer).len(), bytes_of(buffer).is_detached.get());
            let maximum = buffer.field(Field::MAXIMUM).as_number().map(|maximum| maximum as usize);
            Some(Buffer { object, size, maximum, is_detached })
        });
        buffer.ok_or_else(|| rt.expected(object, "an ArrayBuffer"))
    }

    /// Shared or not.
    pub fn attached(rt: &mut Runtime, object: Handle) -> Result<Buffer> {
        let buffer =
            Some(Buffer::of_either_class(rt, object)?).filter(|buffer| !buffer.is_detached);
        buffer.ok_or_else(|| rt.type_error("The ArrayBuffer is detached"))
    }
}

/// Some of a buffer's bytes. They stay there until script next runs.
#[derive(Clone)]
pub struct Region {
    pub buffer: Handle,
    pub range: Range<usize>,
}

impl Region {
    pub fn len(&self) -> usize {
        self.range.len()
    }

    /// A part, counted from the region's own start.
    pub fn part(&self, part: Range<usize>) -> Region {
        let range = self.range.start + part.start..self.range.start + part.end;
        Region { buffer: self.buffer, range }
    }

    pub fn read<R>(&self, rt: &Runtime, lend: impl FnOnce(&[u8]) -> R) -> R {
        rt.enter(|cx| lend(&bytes_of(cx.object(self.buffer)).read()[self.range.clone()]))
    }

    pub fn write<R>(&self, rt: &Runtime, lend: impl FnOnce(&mut [u8]) -> R) -> R {
        rt.enter(|cx| lend(&mut bytes_of(cx.object(self.buffer)).write()[self.range.clone()]))
    }

    /// Copies the bytes to the start of `target`, which may overlap them.
    pub fn copy_to(&self, rt: &mut Runtime, target: &Region) -> Result<()> {
        let is_ahead = target.range.start > self.range.start;
        in_blocks(rt, self.len(), |rt, block| {
            let block =
                if is_ahead { self.len() - block.end..self.len() - block.start } else { block };
            rt.enter(|cx| {
                let [from, to] = [self, target].map(|it| bytes_of(cx.object(it.buffer)));
                move_bytes(
                    from,
                    self.part(block.clone()).range,
                    to,
                    target.part(block).range.start,
                );
            });
        })
    }

    /// A new buffer with the same bytes.
    pub fn duplicate(&self, rt: &mut Runtime) -> Result<Region> {
        let copy = allocate(rt, self.len() as u64)?;
        self.copy_to(rt, &copy).map(|()| copy)
    }
}

/// Copies bytes within one buffer, or between two.
#[inline]
pub fn move_bytes<'gc>(source: Bytes<'gc>, from: Range<usize>, target: Bytes<'gc>, to: usize) {
    if source == target {
        target.write().copy_within(from, to);
    } else {
        target.write()[to..][..from.len()].copy_from_slice(&source.read()[from]);
    }
}

/// `0..size`, a block at a time.
pub fn blocks(size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..size).step_by(BLOCK).map(move |start| start..size.min(start + BLOCK))
}

/// Does plain work on each of the [`blocks`], and pays for it.
pub fn in_blocks(
    rt: &mut Runtime,
    size: usize,
    mut work: impl FnMut(&Runtime, Range<usize>),
) -> Result<()> {
    blocks(size).try_for_each(|block| rt.spend(block.len() / 64).map(|()| work(rt, block)))
}

fn checked_size(rt: &mut Runtime, size: u64) -> Result<usize> {
    if size > MAX_BUFFER_BYTES as u64 {
        return Err(rt.range_error(format_args!("A buffer holds at most {MAX_BUFFER_BYTES} bytes")));
    }
    Ok(size as usize)
}

fn zeros(rt: &mut Runtime, size: u64) -> Result<Vec<u8>> {
    let size = checked_size(rt, size)?;
    rt.spend(size / 64)?;
    rt.reserve(size).map(|()| vec![0; size])
}

pub fn wrap(rt: &Runtime, prototype: Handle, content: Vec<u8>, maximum: Option<usize>) -> Handle {
    let bytes = rt.enter(|cx| cx.root(Bytes::new(cx, content)));
    let maximum = maximum.map_or(Handle::UNDEFINED, |maximum| Handle::index(maximum as u64));
    rt.new_instance(Class::ArrayBuffer, prototype, &[bytes, maximum])
}

/// The whole of a new buffer that takes over `content`, which has been reserved for.
pub fn adopt(rt: &Runtime, content: Vec<u8>) -> Region {
    let range = 0..content.len();
    Region { buffer: wrap(rt, rt.intrinsic(&ARRAY_BUFFER_PROTOTYPE), content, None), range }
}

/// The whole of a new buffer of zeros.
pub fn allocate(rt: &mut Runtime, size: u64) -> Result<Region> {
    zeros(rt, size).map(|content| adopt(rt, content))
}

fn array_buffer(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (prototype, content, maximum) = constructor_arguments(rt, call, &ARRAY_BUFFER_PROTOTYPE)?;
    Ok(wrap(rt, prototype, content, maximum))
}

/// The prototype, the content and the maximum size that either class's constructor is asked for.
pub fn constructor_arguments(
    rt: &mut Runtime,
    call: Call,
    default: &'static Intrinsic,
) -> Result<(Handle, Vec<u8>, Option<usize>)> {
    rt.require_new(&call)?;
    let (size, options) = (rt.to_index(call.arg(0), "array buffer length")?, call.arg(1));
    let maximum = if options.is_object() { Some(rt.get(options, "maxByteLength")?) } else { None };
    let maximum = maximum.filter(|maximum| !maximum.is_undefined());
    let maximum = maximum.map(|it| rt.to_index(it, "array buffer maximum length")).transpose()?;
    require_within(rt, size, maximum)?;
    let prototype = rt.prototype_for(call.new_target, default)?;
    let maximum = maximum.map(|maximum| checked_size(rt, maximum)).transpose()?;
    zeros(rt, size).map(|content| (prototype, content, maximum))
}

fn require_within(rt: &mut Runtime, size: u64, maximum: Option<u64>) -> Result<()> {
    if maximum.is_some_and(|maximum| size > maximum) {
        return Err(rt.range_error("The length is more than the ArrayBuffer's maxByteLength"));
    }
    Ok(())
}

fn is_view(rt: &mut Runtime, call: Call) -> Result<Handle> {
    Ok(Handle::bool(matches!(rt.class_of(call.arg(0)), Some(Class::TypedArray | Class::DataView))))
}

fn read(rt: &mut Runtime, call: Call, field: fn(Buffer) -> Handle) -> Result<Handle> {
    Buffer::of(rt, call.this).map(field)
}

pub fn max_byte_length(buffer: Buffer) -> Handle {
    Handle::index(buffer.maximum.filter(|_| !buffer.is_detached).unwrap_or(buffer.size) as u64)
}

/// Changes the size. A buffer that may grow to `maximum` keeps spare room, so that growing it by
/// small steps takes linear time in all.
pub fn set_size(rt: &mut Runtime, buffer: Buffer, size: u64, maximum: Option<usize>) -> Result<()> {
    require_within(rt, size, maximum.map(|maximum| maximum as u64))?;
    let size = checked_size(rt, size)?;
    let held = rt.enter(|cx| bytes_of(cx.object(buffer.object)).capacity());
    let capacity = match maximum {
        Some(_) if (held / 2..=held).contains(&size) => held,
        Some(maximum) if size > held => {
            let roomy = (held + held / 2).clamp(size, maximum);
            if rt.enter(|cx| cx.meter.affords(roomy)) { roomy } else { size }
        }
        _ => size,
    };
    rt.spend(size.saturating_sub(buffer.size) / 64)?;
    if capacity <= held {
        for end in (buffer.size + BLOCK..size).step_by(BLOCK) {
            rt.enter(|cx| bytes_of(cx.object(buffer.object)).resize(cx, end, held));
            rt.check_clock()?;
        }
    } else {
        let charge = Charge::default();
        rt.recharge(&charge, capacity)?;
        // Fresh zeroed pages cost nothing until they are touched.
        let (mut larger, old) =
            (vec![0; capacity], Region { buffer: buffer.object, range: 0..buffer.size });
        in_blocks(rt, old.len(), |rt, block| {
            old.part(block.clone()).read(rt, |bytes| larger[block].copy_from_slice(bytes));
        })?;
        drop(charge);
        rt.enter(|cx| bytes_of(cx.object(buffer.object)).replace(cx, larger));
    }
    rt.enter(|cx| bytes_of(cx.object(buffer.object)).resize(cx, size, capacity));
    Ok(())
}

fn resize(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if Buffer::of(rt, call.this)?.maximum.is_none() {
        return Err(rt.type_error("The ArrayBuffer is not resizable"));
    }
    let size = rt.to_index(call.arg(0), "array buffer length")?;
    let buffer = Buffer::attached(rt, call.this)?;
    set_size(rt, buffer, size, buffer.maximum).map(|()| Handle::UNDEFINED)
}

fn transfer(rt: &mut Runtime, call: Call, stays_resizable: bool) -> Result<Handle> {
    let mut size = Buffer::of(rt, call.this)?.size as u64;
    if !call.arg(0).is_undefined() {
        size = rt.to_index(call.arg(0), "array buffer length")?;
    }
    let buffer = Buffer::attached(rt, call.this)?;
    let maximum = buffer.maximum.filter(|_| stays_resizable);
    set_size(rt, buffer, size, maximum)?;
    let content = rt.enter(|cx| bytes_of(cx.object(buffer.object)).detach(cx));
    Ok(wrap(rt, rt.intrinsic(&ARRAY_BUFFER_PROTOTYPE), content, maximum))
}

/// `usable` throws unless its buffer is attached and of the class that `default` makes.
pub fn slice(
    rt: &mut Runtime,
    call: Call,
    default: &'static Intrinsic,
    usable: fn(&mut Runtime, Handle) -> Result<Buffer>,
) -> Result<Handle> {
    let size = usable(rt, call.this)?.size as u64;
    let start = rt.to_position(call.arg(0), size, 0)? as usize;
    let count = (rt.to_position(call.arg(1), size, size)? as usize).saturating_sub(start);
    let class = rt.species_constructor(call.this, default)?;
    let made = rt.construct(class, &[Handle::index(count as u64)], class)?;
    if usable(rt, made)?.size < count || share_bytes(rt, made, call.this) {
        return Err(rt.type_error("The species constructor gave the same or too short a buffer"));
    }
    let end = Buffer::attached(rt, call.this)?.size.clamp(start, start + count);
    let source = Region { buffer: call.this, range: start..end };
    source.copy_to(rt, &Region { buffer: made, range: 0..count }).map(|()| made)
}
