//! Values cross between Rust and script through serde.
//!
//! serde's data model has no place for a handle. So one travels beside it, in a thread-local, while
//! a newtype with a reserved name tells our own serializer or deserializer to look there.

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::{write, write_reply};

use super::{Result, Value};
use crate::runtime::{Handle, Runtime};
use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::ser::{self, Serialize, Serializer};
use std::cell::Cell;
use std::fmt;

const HANDLE: &str = "$upvale::Value";
const FOREIGN: &str = "a script handle can cross only to and from its VM";

/// What a handle's type asks of the value, in words and as a test.
type Wanted = (&'static str, fn(&Runtime, Handle) -> bool);

thread_local! {
    static IN_TRANSIT: Cell<Option<Value>> = const { Cell::new(None) };
    static WANTED: Cell<Option<Wanted>> = const { Cell::new(None) };
}

pub(super) fn send<S: Serializer>(value: Value, serializer: S) -> Result<S::Ok, S::Error> {
    IN_TRANSIT.set(Some(value));
    let sent = serializer.serialize_newtype_struct(HANDLE, &());
    IN_TRANSIT.take().map_or(sent, |_| Err(ser::Error::custom(FOREIGN)))
}

pub(super) fn receive<'de, D: Deserializer<'de>>(
    deserializer: D,
    expected: &'static str,
    accepts: fn(&Runtime, Handle) -> bool,
) -> Result<Value, D::Error> {
    WANTED.set(Some((expected, accepts)));
    deserializer.deserialize_newtype_struct(HANDLE, de::IgnoredAny)?;
    IN_TRANSIT.take().ok_or_else(|| de::Error::custom(FOREIGN))
}

/// Bytes that cross as a `Uint8Array`, where a `Vec<u8>` would be an array of numbers. They can be
/// read from an `ArrayBuffer` or any typed array.
///
/// ```
/// # use upvale::{Bytes, Vm};
/// let mut vm = Vm::new();
/// vm.set_global("data", Bytes(vec![1, 2, 3]))?;
/// assert_eq!(vm.eval::<Bytes>("data.subarray(1)")?.0, [2, 3]);
/// # Ok::<(), upvale::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_byte_buf(Bytes::default())
    }
}

#[doc(hidden)]
impl Visitor<'_> for Bytes {
    type Value = Bytes;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a typed array or an ArrayBuffer")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Bytes, E> {
        Ok(Bytes(bytes.to_vec()))
    }
}
