//! A script's bytes, lent to the host or handed over without a copy.

use super::{Context, Error, Result, Value, convert};
use crate::builtins::{Region, adopt_uint8_array, viewed};
use crate::heap::{Field, MAX_BUFFER_BYTES};
use crate::runtime::Runtime;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::panic::{self, AssertUnwindSafe};

/// A [`Value`] that is known to be an `ArrayBuffer`, a typed array or a `DataView`.
///
/// Its bytes are lent in constant time, to a closure that cannot reach the VM. So no script can
/// resize them meanwhile, and no collection can run.
///
/// ```
/// # use upvale::{Buffer, Context, Vm};
/// let mut vm = Vm::new();
/// vm.define("invert", |vm: &mut Context, pixels: Buffer| {
///     pixels.write(vm, |bytes| bytes.iter_mut().for_each(|byte| *byte = !*byte))
/// })?;
/// let pixels = vm.buffer(vec![0, 1, 2])?;
/// vm.set_global("pixels", &pixels)?;
/// vm.eval::<()>("invert(pixels.subarray(1))")?;
/// assert_eq!(pixels.take(&mut vm)?, [0, 254, 253]);
/// # Ok::<(), upvale::Error>(())
/// ```
///
/// ```compile_fail
/// # let mut vm = upvale::Vm::new();
/// # let buffer = vm.buffer(vec![1]).unwrap();
/// let escaped: &[u8] = buffer.read(&mut vm, |bytes| bytes).unwrap();
/// ```
#[derive(Clone, Debug)]
pub struct Buffer(Value);

impl Context {
    /// A `Uint8Array` that takes over `bytes`. Their capacity counts against the memory limit.
    pub fn buffer(&mut self, bytes: Vec<u8>) -> Result<Buffer> {
        if bytes.len() > MAX_BUFFER_BYTES {
            let limit = format_args!("a buffer holds at most {MAX_BUFFER_BYTES} bytes");
            return Err(Error::conversion(limit));
        }
        self.produce(|rt| rt.reserve(bytes.capacity()).map(|()| adopt_uint8_array(rt, bytes)))
    }
}

impl Buffer {
    /// Lends out the bytes that it covers now.
    pub fn read<R>(&self, vm: &mut Context, borrower: impl FnOnce(&[u8]) -> R) -> Result<R> {
        self.with_region(vm, |rt, region| region.read(rt, borrower))
    }

    /// Lends them out to be changed.
    pub fn write<R>(&self, vm: &mut Context, borrower: impl FnOnce(&mut [u8]) -> R) -> Result<R> {
        self.with_region(vm, |rt, region| region.write(rt, borrower))
    }

    /// Takes the bytes, and leaves the script's whole `ArrayBuffer` detached. Nothing is copied
    /// unless this is a view that starts past the buffer's first byte.
    pub fn take(&self, vm: &mut Context) -> Result<Vec<u8>> {
        self.with_region(vm, |rt, Region { buffer, range }| {
            let mut bytes = rt.enter(|cx| cx.object(buffer).field(Field::BYTES).detach(cx));
            bytes.truncate(range.end);
            bytes.drain(..range.start);
            bytes
        })
    }

    fn with_region<R>(
        &self,
        vm: &mut Context,
        work: impl FnOnce(&Runtime, Region) -> R,
    ) -> Result<R> {
        let outcome = vm.enter(|rt| {
            let is_attached = |region: &Region| {
                rt.enter(|cx| !cx.object(region.buffer).field(Field::BYTES).is_detached.get())
            };
            let region = viewed(rt, self.0.handle(rt)?).filter(is_attached);
            let lost = || Error::conversion("the buffer is detached, or too short for its view");
            let region = region.ok_or_else(lost)?;
            // The borrower cannot leave the VM half changed, so its panic need not poison it.
            Ok(panic::catch_unwind(AssertUnwindSafe(|| work(rt, region))))
        });
        outcome.map(|outcome| outcome.unwrap_or_else(|panic| panic::resume_unwind(panic)))
    }
}

impl AsRef<Value> for Buffer {
    fn as_ref(&self) -> &Value {
        &self.0
    }
}

impl Serialize for Buffer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Buffer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let has_bytes = |rt: &Runtime, value| viewed(rt, value).is_some();
        convert::receive(deserializer, "an ArrayBuffer or a view of one", has_bytes).map(Buffer)
    }
}
