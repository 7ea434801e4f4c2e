//! Rust data to script values, in the shapes that `serde_json` uses.

use super::{HANDLE, in_transit};
use crate::builtins::new_uint8_array;
use crate::embed::entry::lift;
use crate::embed::{Error, Result};
use crate::heap::{BigInt, Core, ToKey};
use crate::runtime::{Handle, Key, MAX_SAFE_INTEGER, Runtime};
use crate::text::Text;
use serde::ser::{self, Serialize};

#[inline]
pub fn write(rt: &mut Runtime, value: &(impl Serialize + ?Sized)) -> Result<Handle> {
    value.serialize(Writer { rt, role: Role::whole(value) })
}

/// As [`write`], but a `Result` is unwrapped or thrown.
#[inline]
pub fn write_reply(rt: &mut Runtime, value: &impl Serialize) -> Result<Handle> {
    let role = if Role::whole(value) == Role::Nothing { Role::Nothing } else { Role::Reply };
    value.serialize(Writer { rt, role })
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Data,
    /// What a host function returned.
    Reply,
    /// A whole value such as `()`, which is `undefined`. Any other unit is JSON's `null`.
    Nothing,
}

impl Role {
    #[inline(always)]
    fn whole(value: &(impl Serialize + ?Sized)) -> Role {
        if size_of_val(value) == 0 { Role::Nothing } else { Role::Data }
    }
}

struct Writer<'a> {
    rt: &'a mut Runtime,
    role: Role,
}

/// An array or object that is being filled.
struct Filling<'a> {
    rt: &'a mut Runtime,
    target: Handle,
    /// What it ends as: itself, or the `{ Variant: target }` around it.
    whole: Handle,
    /// The height of the handle stack between entries.
    height: usize,
    key: Key,
    count: usize,
}

fn put(rt: &mut Runtime, object: Handle, key: impl ToKey, value: Handle) -> Result<()> {
    lift(rt, |rt| rt.put(object, rt.key(key), value))
}

fn tagged(rt: &mut Runtime, variant: &str, content: Handle) -> Result<Handle> {
    let object = rt.new_object();
    put(rt, object, variant, content).map(|()| object)
}

#[inline]
fn write_inner(rt: &mut Runtime, value: &(impl Serialize + ?Sized)) -> Result<Handle> {
    let write = |rt: &mut Runtime| Ok(value.serialize(Writer { rt, role: Role::Data }));
    lift(rt, |rt| rt.spend(1).and_then(|()| rt.nested(write)))?
}

impl<'a> Writer<'a> {
    fn fill(self, target: Handle, variant: Option<&str>) -> Result<Filling<'a>> {
        let rt = self.rt;
        let whole = variant.map_or(Ok(target), |variant| tagged(rt, variant, target))?;
        let height = rt.enter(|cx| cx.handles.height());
        Ok(Filling { rt, target, whole, height, key: Key::EMPTY, count: 0 })
    }

    fn array(self, variant: Option<&str>) -> Result<Filling<'a>> {
        let array = lift(self.rt, |rt| rt.new_array(&[]))?;
        self.fill(array, variant)
    }

    fn object(self, variant: Option<&str>) -> Result<Filling<'a>> {
        let object = self.rt.new_object();
        self.fill(object, variant)
    }
}

impl Filling<'_> {
    fn push(&mut self, item: &(impl Serialize + ?Sized)) -> Result<()> {
        let step = self.count;
        let item =
            write_inner(self.rt, item).map_err(|error| error.within(format_args!("[{step}]")))?;
        lift(self.rt, |rt| rt.push(self.target, item))?;
        self.count += 1;
        self.rt.enter(|cx| cx.handles.truncate(self.height));
        Ok(())
    }

    fn insert(&mut self, key: impl ToKey, value: &(impl Serialize + ?Sized)) -> Result<()> {
        let rt = &mut *self.rt;
        let value =
            write_inner(rt, value).map_err(|error| error.within(rt.describe_key(rt.key(key))))?;
        put(rt, self.target, key, value)?;
        rt.enter(|cx| cx.handles.truncate(self.height));
        Ok(())
    }
}

macro_rules! numbers {
    ($make:ident; $($method:ident: $type:ty),*) => {$(
        #[inline]
        fn $method(self, number: $type) -> Result<Handle> {
            Ok(Handle::$make(number.into()))
        }
    )*};
}

/// An integer that a double cannot hold exactly becomes a BigInt.
macro_rules! wide_integers {
    ($($method:ident: $type:ty),*) => {$(
        #[inline]
        fn $method(self, integer: $type) -> Result<Handle> {
            Ok(match integer as f64 {
                number if number.abs() <= MAX_SAFE_INTEGER as f64 => Handle::number(number),
                _ => self.rt.enter(|cx| cx.root(BigInt::new(cx, integer))),
            })
        }
    )*};
}

type Name = &'static str;

impl<'a> ser::Serializer for Writer<'a> {
    type Ok = Handle;
    type Error = Error;
    type SerializeSeq = Filling<'a>;
    type SerializeTuple = Filling<'a>;
    type SerializeTupleStruct = Filling<'a>;
    type SerializeTupleVariant = Filling<'a>;
    type SerializeMap = Filling<'a>;
    type SerializeStruct = Filling<'a>;
    type SerializeStructVariant = Filling<'a>;

    numbers!(int; serialize_i8: i8, serialize_i16: i16, serialize_i32: i32);
    numbers!(int; serialize_u8: u8, serialize_u16: u16);
    numbers!(number; serialize_u32: u32, serialize_f32: f32, serialize_f64: f64);
    wide_integers!(serialize_i64: i64, serialize_u64: u64, serialize_i128: i128, serialize_u128: u128);

    #[inline]
    fn serialize_bool(self, flag: bool) -> Result<Handle> {
        Ok(Handle::bool(flag))
    }

    fn serialize_char(self, letter: char) -> Result<Handle> {
        self.serialize_str(letter.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, text: &str) -> Result<Handle> {
        const SHORT: usize = 1 << 10;
        if text.len() < SHORT {
            return Ok(self.rt.string(text));
        }
        lift(self.rt, |rt| {
            rt.spend(text.len() / 64)?;
            rt.reserve(text.len())?;
            rt.text(Text::from(text))
        })
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Handle> {
        lift(self.rt, |rt| new_uint8_array(rt, bytes))
    }

    fn serialize_none(self) -> Result<Handle> {
        Ok(Handle::NULL)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Handle> {
        match Role::whole(value) {
            Role::Nothing if self.role == Role::Reply => write(self.rt, value),
            _ => value.serialize(self),
        }
    }

    #[inline]
    fn serialize_unit(self) -> Result<Handle> {
        Ok(if self.role == Role::Nothing { Handle::UNDEFINED } else { Handle::NULL })
    }

    fn serialize_unit_struct(self, _: Name) -> Result<Handle> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result<Handle> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: Name,
        value: &T,
    ) -> Result<Handle> {
        match (name == HANDLE).then(|| in_transit(None)).flatten() {
            Some(held) => held.handle(self.rt),
            None => write_inner(self.rt, value),
        }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Result<Handle> {
        let is_outcome = self.role == Role::Reply && name == "Result";
        if is_outcome && variant == "Ok" {
            return write(self.rt, value);
        }
        let content = write_inner(self.rt, value).map_err(|error| error.within(variant))?;
        match variant {
            "Err" if is_outcome => lift(self.rt, |rt| {
                let message =
                    content.is_string().then(|| rt.with_units(content, |text| text.to_string()));
                let thrown =
                    message.map_or(content, |text| rt.new_error(Core::ErrorPrototype, text));
                Err(rt.throw(thrown))
            }),
            _ => tagged(self.rt, variant, content),
        }
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Filling<'a>> {
        self.array(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Filling<'a>> {
        self.array(None)
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Filling<'a>> {
        self.array(None)
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, tag: Name, _: usize) -> Result<Filling<'a>> {
        self.array(Some(tag))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Filling<'a>> {
        self.object(None)
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Filling<'a>> {
        self.object(None)
    }

    fn serialize_struct_variant(self, _: Name, _: u32, tag: Name, _: usize) -> Result<Filling<'a>> {
        self.object(Some(tag))
    }
}

macro_rules! fillings {
    ($($trait:ident::$method:ident($($key:ident)?) => $fill:ident;)*) => {$(
        impl ser::$trait for Filling<'_> {
            type Ok = Handle;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<()> {
                self.$fill($($key,)? value)
            }

            fn end(self) -> Result<Handle> {
                Ok(self.whole)
            }
        }
    )*};
}

fillings! {
    SerializeSeq::serialize_element() => push;
    SerializeTuple::serialize_element() => push;
    SerializeTupleStruct::serialize_field() => push;
    SerializeTupleVariant::serialize_field() => push;
    SerializeStruct::serialize_field(key) => insert;
    SerializeStructVariant::serialize_field(key) => insert;
}

impl ser::SerializeMap for Filling<'_> {
    type Ok = Handle;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        let key = write_inner(self.rt, key)?;
        if key.is_object() || key.is_nullish() || key.as_number().is_some_and(|it| !it.is_finite())
        {
            let wanted = "the key of a map must be a string, a finite number or a boolean";
            return Err(Error::conversion(wanted));
        }
        self.key = lift(self.rt, |rt| rt.to_key(key))?;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.insert(self.key, value)
    }

    fn end(self) -> Result<Handle> {
        Ok(self.whole)
    }
}
