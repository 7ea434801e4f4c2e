//! Script values to Rust data. A value has the shape that `JSON.stringify` would give it, and a
//! type accepts the shapes that it accepts from `serde_json`.

use super::copying::Copying;
use super::entries::Entries;
use super::{HANDLE, WANTED, in_transit};
use crate::builtins::viewed;
use crate::embed::entry::lift;
use crate::embed::{Error, Result, Value};
use crate::heap::{Class, Field};
use crate::native_stack;
use crate::runtime::{self, Handle, MAX_SAFE_INTEGER, Runtime};
use crate::text::Units;
use num_traits::ToPrimitive;
use serde::de::value::SeqDeserializer;
use serde::de::{self, DeserializeOwned, IntoDeserializer, Unexpected, Visitor};

#[inline(always)]
pub fn read<T: DeserializeOwned>(rt: &mut Runtime, value: Handle) -> Result<T> {
    let copy = &mut Copying::new(rt);
    if value.is_object() {
        return read_object(copy, value);
    }
    T::deserialize(Reader::whole(copy, value))
}

/// Several values, under one limit on the size of their copies.
pub fn read_all<T: DeserializeOwned>(rt: &mut Runtime, values: &[Handle]) -> Result<Vec<T>> {
    let copy = &mut Copying::new(rt);
    let read = |(index, &value): (usize, &Handle)| {
        copy.count(2 * size_of::<T>())?;
        read_object(copy, value).map_err(|error| error.within(format_args!("[{index}]")))
    };
    values.iter().enumerate().map(read).collect()
}

#[inline(never)]
fn read_object<T: DeserializeOwned>(copy: &mut Copying, value: Handle) -> Result<T> {
    native_stack::ensure_plenty(|| T::deserialize(Reader::whole(copy, value)))
}

pub(super) struct Reader<'a, 'b> {
    pub copy: &'a mut Copying<'b>,
    pub value: Handle,
    /// The name or index under which its holder has it. A whole value has none.
    pub key: Option<Handle>,
    /// What [`simplify`] gave for it, so that `toJSON` is not called twice.
    pub simple: Option<Handle>,
}

/// What a type asks for, where an object may stand for several things.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Any,
    List,
    Map,
    ListOrMap,
}

/// Whether JSON leaves out a property that has this value.
pub(super) fn is_not_data(rt: &Runtime, value: Handle) -> bool {
    value.is_undefined() || value.is_symbol() || rt.is_callable(value)
}

/// What stands for a value in JSON: what its `toJSON` gives, or the primitive in a wrapper.
pub(super) fn simplify(
    rt: &mut Runtime,
    mut value: Handle,
    key: Option<Handle>,
) -> runtime::Result<Handle> {
    let method = if value.is_object() { rt.get(value, "toJSON")? } else { return Ok(value) };
    if rt.is_callable(method) {
        let key = rt.to_string(key.unwrap_or_else(|| rt.string("")))?;
        value = rt.call(method, value, &[key])?;
    }
    Ok(match rt.class_of(value) {
        Some(Class::Number | Class::String | Class::Boolean | Class::BigInt) => {
            rt.field(value, Field::WRAPPED)
        }
        _ => value,
    })
}

impl<'a, 'b> Reader<'a, 'b> {
    #[inline(always)]
    fn whole(copy: &'a mut Copying<'b>, value: Handle) -> Self {
        Reader { copy, value, key: None, simple: None }
    }

    #[cold]
    fn mismatch(&self, expected: &dyn de::Expected) -> Error {
        let kind = if self.value.is_string() { "string " } else { "" };
        let found = format!("{kind}{}", self.copy.rt.describe(self.value));
        de::Error::invalid_type(Unexpected::Other(&found), expected)
    }

    #[inline(always)]
    fn simplified(mut self) -> Result<Self> {
        if self.value.is_object() {
            self.value = match self.simple {
                Some(simple) => simple,
                None => lift(self.copy.rt, |rt| simplify(rt, self.value, self.key))?,
            };
        }
        Ok(self)
    }

    /// An int32 is by far the most common, and needs no call.
    #[inline(always)]
    fn integer<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value.as_int() {
            Some(int) => visit_integer(int.into(), visitor),
            None => self.number(visitor),
        }
    }

    #[inline(never)]
    fn number<'de, V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        if self.copy.rt.is_instance(self.value, Class::Date) {
            self.value = self.copy.rt.field(self.value, Field::TIME);
        }
        let reader = self.simplified()?;
        if reader.value.is_number() || reader.value.is_bigint() {
            return reader.data(Shape::Any, visitor);
        }
        Err(reader.mismatch(&visitor))
    }

    fn string<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if !self.value.is_string() {
            return Err(self.mismatch(&visitor));
        }
        lift(self.copy.rt, |rt| rt.flatten(self.value))?;
        self.copy.count(self.copy.rt.string_length(self.value))?;
        self.copy.rt.with_units(self.value, |units| match units {
            Units::Latin1(bytes) if bytes.is_ascii() => {
                visitor.visit_str(str::from_utf8(bytes).unwrap_or_default())
            }
            _ => visitor.visit_string(units.to_string()),
        })
    }

    fn bigint<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let (signed, unsigned) = self.copy.rt.enter(|cx| {
            cx.value(self.value)
                .as_bigint()
                .map_or((None, None), |big| (big.value().to_i128(), big.value().to_u128()))
        });
        match (signed.and_then(|wide| wide.to_i64()), signed, unsigned) {
            (Some(narrow), ..) => visit_integer(narrow, visitor),
            (_, _, Some(wide)) if wide <= u64::MAX.into() => visitor.visit_u64(wide as u64),
            (_, _, Some(wide)) => visitor.visit_u128(wide),
            (_, Some(wide), _) => visitor.visit_i128(wide),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    /// Reads a value that has been [`simplified`](Self::simplified), as whatever it is.
    fn any<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        // As in JSON, a function in an array is null.
        if self.key.is_some() && is_not_data(self.copy.rt, self.value) {
            return visitor.visit_unit();
        }
        self.data(Shape::Any, visitor)
    }

    fn data<'de, V: Visitor<'de>>(self, shape: Shape, visitor: V) -> Result<V::Value> {
        let value = self.value;
        if value.is_object() {
            return self.container(shape, visitor);
        }
        match value.as_number() {
            _ if shape != Shape::Any || value.is_symbol() => Err(self.mismatch(&visitor)),
            Some(number) if number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER as f64 => {
                visit_integer(number as i64, visitor)
            }
            Some(number) => visitor.visit_f64(number),
            None if value.is_string() => self.string(visitor),
            None if value.is_bigint() => self.bigint(visitor),
            None => match value.as_bool() {
                Some(flag) => visitor.visit_bool(flag),
                None => visitor.visit_unit(),
            },
        }
    }

    fn container<'de, V: Visitor<'de>>(self, shape: Shape, visitor: V) -> Result<V::Value> {
        let (rt, object) = (&mut *self.copy.rt, self.value);
        let class = rt.class_of(object);
        let is_bytes =
            matches!(class, Some(Class::ArrayBuffer | Class::SharedArrayBuffer | Class::DataView));
        let is_list = is_bytes
            || matches!(class, Some(Class::Set | Class::TypedArray))
            || lift(rt, |rt| rt.is_array(object))?;
        let refused = if is_list { Shape::Map } else { Shape::List };
        if shape == refused || class == Some(Class::Promise) || rt.is_callable(object) {
            return Err(self.mismatch(&visitor));
        }
        if is_bytes {
            let region = viewed(rt, object).ok_or_else(|| self.mismatch(&visitor))?;
            // A visitor that takes anything may make a whole node of each byte.
            self.copy.count(region.len().saturating_mul(size_of::<V::Value>()))?;
            let bytes = region.read(self.copy.rt, <[u8]>::to_vec);
            return de::Deserializer::deserialize_any(
                SeqDeserializer::new(bytes.into_iter()),
                visitor,
            );
        }
        self.copy.open(shape == Shape::Any, |copy| {
            let mut entries = Entries::of(copy, object, is_list)?;
            entries.is_json = shape == Shape::Any;
            let read = match is_list {
                true => visitor.visit_seq(&mut entries),
                false => visitor.visit_map(&mut entries),
            }?;
            entries.end().map(|()| read)
        })
    }

    fn shaped<'de, V: Visitor<'de>>(self, shape: Shape, visitor: V) -> Result<V::Value> {
        self.simplified()?.data(shape, visitor)
    }
}

/// Like `serde_json`, it gives a visitor an unsigned integer where it can.
#[inline(always)]
fn visit_integer<'de, V: Visitor<'de>>(integer: i64, visitor: V) -> Result<V::Value> {
    match u64::try_from(integer) {
        Ok(unsigned) => visitor.visit_u64(unsigned),
        Err(_) => visitor.visit_i64(integer),
    }
}

type Name = &'static str;

impl<'de> de::Deserializer<'de> for Reader<'_, '_> {
    type Error = Error;

    forward!(|reader, visitor| reader.integer(visitor);
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128());
    forward!(|reader, visitor| reader.deserialize_f64(visitor); deserialize_f32());
    forward!(|reader, visitor| reader.deserialize_bytes(visitor); deserialize_byte_buf());
    forward!(|reader, visitor| reader.simplified()?.any(visitor); deserialize_any());
    forward!(|reader, visitor| reader.simplified()?.string(visitor);
        deserialize_char() deserialize_str() deserialize_string() deserialize_identifier());
    forward!(|reader, visitor| reader.shaped(Shape::List, visitor);
        deserialize_seq() deserialize_tuple(usize) deserialize_tuple_struct(Name, usize));
    forward!(|reader, visitor| reader.shaped(Shape::Map, visitor); deserialize_map());
    forward!(|reader, visitor| reader.shaped(Shape::ListOrMap, visitor);
        deserialize_struct(Name, &'static [Name]));
    forward!(|_reader, visitor| visitor.visit_unit(); deserialize_ignored_any());

    #[inline]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let reader = self.simplified()?;
        match reader.value.as_bool() {
            Some(flag) => visitor.visit_bool(flag),
            None => Err(reader.mismatch(&visitor)),
        }
    }

    #[inline]
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value.as_number() {
            Some(number) => visitor.visit_f64(number),
            None => self.number(visitor),
        }
    }

    /// A whole `()` takes any value, so that a result can be ignored.
    #[inline]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.key.is_none() {
            visitor.visit_unit()
        } else {
            self.deserialize_unit_struct("", visitor)
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: Name, visitor: V) -> Result<V::Value> {
        if self.value.is_nullish() { visitor.visit_unit() } else { Err(self.mismatch(&visitor)) }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.value.is_nullish() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Some(region) = viewed(self.copy.rt, self.value) else {
            let reader = self.simplified()?;
            return match reader.value.is_string() {
                true => reader.string(visitor),
                false => reader.data(Shape::List, visitor),
            };
        };
        self.copy.count(region.len())?;
        region.read(self.copy.rt, |bytes| visitor.visit_bytes(bytes))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: Name,
        visitor: V,
    ) -> Result<V::Value> {
        let Some((expected, accepts)) = (name == HANDLE).then(|| WANTED.take()).flatten() else {
            // A type such as `struct Chain(Option<Box<Chain>>)` recurses with no container.
            let Reader { copy, value, key, simple } = self;
            return copy.unwrapped(|copy| {
                visitor.visit_newtype_struct(Reader { copy, value, key, simple })
            });
        };
        if !accepts(self.copy.rt, self.value) {
            return Err(self.mismatch(&expected));
        }
        in_transit(Some(Value::new(self.copy.rt, self.value)));
        visitor.visit_unit()
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: Name,
        _: &'static [Name],
        visitor: V,
    ) -> Result<V::Value> {
        let reader = self.simplified()?;
        if reader.value.is_string() {
            let variant = <String as de::Deserialize>::deserialize(reader)?;
            return visitor.visit_enum(variant.into_deserializer());
        }
        reader.data(Shape::Map, OneVariant(visitor))
    }
}

/// Reads `{ Variant: content }`. Any further entry is left over, and so refused.
struct OneVariant<V>(V);

impl<'de, V: Visitor<'de>> Visitor<'de> for OneVariant<V> {
    type Value = V::Value;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.expecting(out)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.0.visit_enum(de::value::MapAccessDeserializer::new(map))
    }
}
