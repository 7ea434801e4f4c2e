//! Script values to Rust data.

use super::{HANDLE, IN_TRANSIT, WANTED};
use crate::builtins::{next_entry, viewed};
use crate::embed::entry::lift;
use crate::embed::{Error, Limit, Result, Value};
use crate::heap::{Class, Cursor, Field};
use crate::runtime::{Handle, MAX_SAFE_INTEGER, Runtime};
use crate::text::Units;
use num_traits::ToPrimitive;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Unexpected, Visitor};

/// Rust drops nested data by recursion, on the host's own stack.
const MAX_DEPTH: usize = 1_000;

#[inline(always)]
pub fn read<T: DeserializeOwned>(rt: &mut Runtime, value: Handle) -> Result<T> {
    T::deserialize(Reader { copy: &mut Copying { rt, bytes: 0, depth: 0 }, value, is_name: false })
}

/// One conversion. A small script value can stand for a huge copy, so the copy has a limit too.
struct Copying<'a> {
    rt: &'a mut Runtime,
    bytes: usize,
    depth: usize,
}

impl Copying<'_> {
    fn count(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        let is_too_big = self.bytes > self.rt.enter(|cx| cx.meter.limit.get());
        lift(self.rt, |rt| {
            if is_too_big { Err(rt.stop(Limit::Memory)) } else { rt.spend(1 + bytes / 64) }
        })
    }

    fn part<'de, S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
        value: Handle,
        is_name: bool,
    ) -> Result<S::Value> {
        // Twice its size, for the spare room of whatever collects it.
        self.count(2 * size_of::<S::Value>())?;
        if self.depth == MAX_DEPTH {
            return Err(Error::conversion("the value is nested too deeply, or is circular"));
        }
        self.depth += 1;
        let part =
            crate::native_stack::ensure(|| seed.deserialize(Reader { copy: self, value, is_name }));
        self.depth -= 1;
        part
    }
}

struct Reader<'a, 'b> {
    copy: &'a mut Copying<'b>,
    value: Handle,
    /// A property's name, which may stand for a number.
    is_name: bool,
}

impl<'a, 'b> Reader<'a, 'b> {
    #[cold]
    fn mismatch(&self, expected: &dyn de::Expected) -> Error {
        de::Error::invalid_type(Unexpected::Other(&self.copy.rt.describe(self.value)), expected)
    }

    /// An int32 is by far the most common, and needs no call.
    #[inline(always)]
    fn integer<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value.as_int() {
            Some(int) => visitor.visit_i32(int),
            None => self.number(visitor),
        }
    }

    #[inline(never)]
    fn number<'de, V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        if self.is_name {
            self.value = Handle::number(lift(self.copy.rt, |rt| rt.to_number(self.value))?);
        }
        match (self.value.as_int(), self.value.as_number()) {
            (Some(int), _) => visitor.visit_i64(int.into()),
            (_, Some(number))
                if number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER as f64 =>
            {
                visitor.visit_i64(number as i64)
            }
            (_, Some(number)) => visitor.visit_f64(number),
            _ => de::Deserializer::deserialize_any(self, visitor),
        }
    }

    fn string<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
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
            (Some(narrow), ..) => visitor.visit_i64(narrow),
            (_, _, Some(wide)) if wide <= u64::MAX.into() => visitor.visit_u64(wide as u64),
            (_, _, Some(wide)) => visitor.visit_u128(wide),
            (_, Some(wide), _) => visitor.visit_i128(wide),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn entries(self) -> Result<Entries<'a, 'b>> {
        let Reader { copy, value: object, .. } = self;
        let source = lift(copy.rt, |rt| match rt.class_of(object) {
            Some(Class::Map | Class::Set) => Ok(Source::Table(Cursor::default())),
            class if class == Some(Class::TypedArray) || rt.is_array(object)? => {
                rt.length_of(object).map(Source::Items)
            }
            _ => rt.enumerable_keys(object).map(Source::Names),
        })?;
        let height = copy.rt.enter(|cx| cx.handles.height());
        let [key, value] = [Handle::UNDEFINED; 2];
        Ok(Entries { copy, object, source, height, position: 0, key, value })
    }
}

enum Source {
    Items(u64),
    Names(Handle),
    Table(Cursor),
}

struct Entries<'a, 'b> {
    copy: &'a mut Copying<'b>,
    object: Handle,
    source: Source,
    /// The height of the handle stack between entries.
    height: usize,
    position: u64,
    key: Handle,
    value: Handle,
}

impl Entries<'_, '_> {
    /// Moves to the next entry, if there is one. As in JSON, an `undefined` property is none.
    fn advance(&mut self) -> Result<bool> {
        loop {
            let (rt, object, position) = (&mut *self.copy.rt, self.object, self.position);
            rt.enter(|cx| cx.handles.truncate(self.height));
            self.position += 1;
            let entry = lift(rt, |rt| match &mut self.source {
                Source::Items(length) if position >= *length => Ok(None),
                Source::Items(_) => Ok(Some((Handle::index(position), rt.get(object, position)?))),
                Source::Names(names) => {
                    let name = rt.enter(|cx| {
                        cx.object(*names).element(position as usize).map(|name| cx.root(name))
                    });
                    let Some(name) = name else { return Ok(None) };
                    let key = rt.to_key(name)?;
                    Ok(Some((name, rt.get(object, key)?)))
                }
                Source::Table(cursor) => Ok(next_entry(rt, object, cursor)),
            })?;
            let Some(entry) = entry else { return Ok(false) };
            (self.key, self.value) = entry;
            if !self.value.is_undefined() || !matches!(self.source, Source::Names(_)) {
                return Ok(true);
            }
        }
    }

    fn read_value<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.copy.part(seed, self.value, false).map_err(|error| match self.source {
            Source::Names(_) => {
                error.within(self.copy.rt.enter(|cx| cx.string(self.key).excerpt(cx)))
            }
            _ => error.within(format_args!("[{}]", self.copy.rt.describe(self.key))),
        })
    }
}

impl<'de> de::SeqAccess<'de> for Entries<'_, '_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.advance()?.then(|| self.read_value(seed)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        let Source::Items(length) = self.source else { return None };
        Some(length.saturating_sub(self.position).min(256) as usize)
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let is_name = matches!(self.source, Source::Names(_));
        self.advance()?.then(|| self.copy.part(seed, self.key, is_name)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.read_value(seed)
    }
}

macro_rules! forward {
    ($target:ident: $($method:ident)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.$target(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Reader<'_, '_> {
    type Error = Error;

    serde::forward_to_deserialize_any!(bool char str string identifier unit_struct seq tuple tuple_struct map struct);
    forward!(integer: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);
    forward!(integer: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);
    forward!(deserialize_f64: deserialize_f32);
    forward!(deserialize_bytes: deserialize_byte_buf);
    forward!(deserialize_unit: deserialize_ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let (rt, value) = (&*self.copy.rt, self.value);
        match rt.class_of(value) {
            None if value.is_string() => self.string(visitor),
            None if value.is_number() => self.number(visitor),
            None if value.is_bigint() => self.bigint(visitor),
            None if value.is_nullish() => visitor.visit_unit(),
            None if !value.is_symbol() => visitor.visit_bool(value.as_bool() == Some(true)),
            Some(Class::Date) => {
                Reader { value: rt.field(value, Field::TIME), ..self }.number(visitor)
            }
            None | Some(Class::Promise) => Err(self.mismatch(&visitor)),
            _ if rt.is_callable(value) => Err(self.mismatch(&visitor)),
            Some(class) => match self.entries()? {
                list if class == Class::Set || matches!(list.source, Source::Items(_)) => {
                    visitor.visit_seq(list)
                }
                map => visitor.visit_map(map),
            },
        }
    }

    #[inline]
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value.as_number() {
            Some(number) => visitor.visit_f64(number),
            None => self.number(visitor),
        }
    }

    /// `()` takes any value, so that a result can be ignored.
    #[inline]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.value.is_nullish() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Some(region) = viewed(self.copy.rt, self.value) else {
            return self.deserialize_any(visitor);
        };
        self.copy.count(region.len())?;
        region.read(self.copy.rt, |bytes| visitor.visit_bytes(bytes))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        let Some((expected, accepts)) = (name == HANDLE).then(|| WANTED.take()).flatten() else {
            return visitor.visit_newtype_struct(self);
        };
        if !accepts(self.copy.rt, self.value) {
            return Err(self.mismatch(&expected));
        }
        IN_TRANSIT.set(Some(Value::new(self.copy.rt, self.value)));
        visitor.visit_unit()
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.value.is_object() {
            return visitor.visit_enum(MapAccessDeserializer::new(self.entries()?));
        }
        if !self.value.is_string() {
            return Err(self.mismatch(&visitor));
        }
        visitor.visit_enum(<String as de::Deserialize>::deserialize(self)?.into_deserializer())
    }
}
