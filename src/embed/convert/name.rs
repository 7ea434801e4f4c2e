//! The name of a property as the key of a map, where it may stand for a number or a boolean.

use super::read::Reader;
use crate::embed::{Error, Result};
use serde::de::{self, Deserialize, Unexpected, Visitor};

pub(super) struct NameReader<'a, 'b>(pub Reader<'a, 'b>);

/// Whether a text that Rust can parse as a number is one in JSON too.
fn is_json_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let mantissa = unsigned.split(['e', 'E']).next().unwrap_or_default();
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
    is_digits(whole) && is_digits(fraction) && (whole == "0" || !whole.starts_with('0'))
}

fn mismatch(text: &str, expected: &dyn de::Expected) -> Error {
    de::Error::invalid_type(Unexpected::Str(&text[..text.floor_char_boundary(80)]), expected)
}

impl NameReader<'_, '_> {
    fn integer<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let text = String::deserialize(self.0)?;
        match (text.parse(), text.parse(), text.parse(), text.parse()) {
            _ if !is_json_number(&text) || text == "-0" => Err(mismatch(&text, &visitor)),
            (Ok(unsigned), ..) => visitor.visit_u64(unsigned),
            (_, Ok(signed), ..) => visitor.visit_i64(signed),
            (_, _, Ok(wide), _) => visitor.visit_u128(wide),
            (.., Ok(wide)) => visitor.visit_i128(wide),
            _ => Err(mismatch(&text, &visitor)),
        }
    }

    fn float<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let text = String::deserialize(self.0)?;
        match text.parse::<f64>() {
            Ok(number) if number.is_finite() && is_json_number(&text) => visitor.visit_f64(number),
            _ => Err(mismatch(&text, &visitor)),
        }
    }
}

type Name = &'static str;

impl<'de> de::Deserializer<'de> for NameReader<'_, '_> {
    type Error = Error;

    serde::forward_to_deserialize_any! {
        char str string identifier bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        ignored_any
    }
    forward!(|name, visitor| name.0.deserialize_str(visitor); deserialize_any());
    forward!(|name, visitor| name.integer(visitor);
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128());
    forward!(|name, visitor| name.float(visitor); deserialize_f32() deserialize_f64());
    forward!(|name, visitor| visitor.visit_some(name); deserialize_option());
    forward!(|name, visitor| name.0.deserialize_enum("", &[], visitor);
        deserialize_enum(Name, &'static [Name]));

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let text = String::deserialize(self.0)?;
        match text.parse() {
            Ok(flag) => visitor.visit_bool(flag),
            Err(_) => Err(mismatch(&text, &visitor)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: Name,
        visitor: V,
    ) -> Result<V::Value> {
        match name {
            super::HANDLE => self.0.deserialize_newtype_struct(name, visitor),
            _ => visitor.visit_newtype_struct(self),
        }
    }
}
