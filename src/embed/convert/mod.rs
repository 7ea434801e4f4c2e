//! Values cross between Rust and script through serde.
//!
//! serde's data model has no place for a handle. So one travels beside it, in a thread-local, while
//! a newtype with a reserved name tells our own serializer or deserializer to look there.

/// Defines methods of a `Deserializer` that ignore their hints, and all do the same.
macro_rules! forward {
    (|$reader:ident, $visitor:ident| $body:expr; $($method:ident($($hint:ty),*))*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, $(_: $hint,)* $visitor: V) -> Result<V::Value> {
            let $reader = self;
            $body
        }
    )*};
}

mod copying;
mod entries;
mod name;
mod read;
mod write;

pub(super) use read::{read, read_all};
pub(super) use write::{write, write_reply};

use super::{Result, Value};
use crate::runtime::{Handle, Runtime};
use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::ser::{self, Serialize, Serializer};
use std::cell::Cell;
use std::fmt;
use std::mem::ManuallyDrop;

const HANDLE: &str = "$upvale::Value";
const FOREIGN: &str = "a script handle can cross only to and from its VM";

/// What a handle's type asks of the value, in words and as a test.
type Wanted = (&'static str, fn(&Runtime, Handle) -> bool);

thread_local! {
    /// It has no destructor, so that it works in those of other thread-locals.
    static IN_TRANSIT: ManuallyDrop<Cell<Option<Value>>> = const { ManuallyDrop::new(Cell::new(None)) };
    static WANTED: Cell<Option<Wanted>> = const { Cell::new(None) };
}

/// Puts a handle beside the data, or none, and gives the one that was there.
fn in_transit(value: Option<Value>) -> Option<Value> {
    IN_TRANSIT.with(|place| place.replace(value))
}

pub(super) fn send<S: Serializer>(value: Value, serializer: S) -> Result<S::Ok, S::Error> {
    in_transit(Some(value));
    let sent = serializer.serialize_newtype_struct(HANDLE, &());
    in_transit(None).map_or(sent, |_| Err(ser::Error::custom(FOREIGN)))
}

pub(super) fn receive<'de, D: Deserializer<'de>>(
    deserializer: D,
    expected: &'static str,
    accepts: fn(&Runtime, Handle) -> bool,
) -> Result<Value, D::Error> {
    WANTED.set(Some((expected, accepts)));
    deserializer.deserialize_newtype_struct(HANDLE, de::IgnoredAny)?;
    in_transit(None).ok_or_else(|| de::Error::custom(FOREIGN))
}

/// Bytes that cross as a `Uint8Array`, where a `Vec<u8>` would be an array of numbers. They can be
/// read from an `ArrayBuffer`, any view of one, or an array of bytes.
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
impl<'de> Visitor<'de> for Bytes {
    type Value = Bytes;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a typed array or an ArrayBuffer")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Bytes, E> {
        Ok(Bytes(bytes.to_vec()))
    }

    /// The form that they have in JSON, and in serde's buffer for a tagged enum.
    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Bytes, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(Bytes)
    }
}
