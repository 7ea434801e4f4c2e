//! Conversions between types: <https://tc39.es/ecma262/#sec-type-conversion>

use super::{Handle, Key, Result, Runtime, parse_bigint, parse_number};
use crate::budget;
use crate::heap::{MAX_BIGINT_BITS, Object, PropertyKey, Str, Unpacked, Value, wrap_to_i32};
use crate::integer::Integer;
use crate::text::Units;
use std::fmt::Write;

pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    Default,
    Number,
    String,
}

#[expect(clippy::wrong_self_convention, reason = "they convert their argument, and may run script")]
impl Runtime {
    #[inline]
    pub fn is_truthy(&self, value: Handle) -> bool {
        self.enter(|cx| cx.value(value).is_truthy())
    }

    #[inline]
    pub fn to_primitive(&mut self, value: Handle, hint: Hint) -> Result<Handle> {
        if value.is_object() {
            self.scope(|rt| rt.object_to_primitive(value, hint))
        } else {
            Ok(value)
        }
    }

    fn object_to_primitive(&mut self, object: Handle, hint: Hint) -> Result<Handle> {
        let Some(method) = self.get_method(object, Key::TO_PRIMITIVE)? else {
            return self.ordinary_to_primitive(object, hint);
        };
        let hint = match hint {
            Hint::Default => Key::DEFAULT.handle(),
            Hint::Number => Key::NUMBER.handle(),
            Hint::String => Key::STRING.handle(),
        };
        let result = self.call_closure_on(method, object, &[hint])?;
        if result.is_object() {
            Err(self.type_error("Cannot convert object to primitive value"))
        } else {
            Ok(result)
        }
    }

    /// Tries `valueOf` and `toString`, in the order that the hint gives.
    pub fn ordinary_to_primitive(&mut self, object: Handle, hint: Hint) -> Result<Handle> {
        let order = if hint == Hint::String {
            [Key::TO_STRING, Key::VALUE_OF]
        } else {
            [Key::VALUE_OF, Key::TO_STRING]
        };
        for name in order {
            let method = self.get(object, name)?;
            if self.is_callable(method) {
                let result = self.call_closure_inline(method, object, &[])?;
                if !result.is_object() {
                    return Ok(result);
                }
            }
        }
        Err(self.type_error("Cannot convert object to primitive value"))
    }

    /// A number or a BigInt.
    pub fn to_numeric(&mut self, value: Handle) -> Result<Handle> {
        let primitive = self.to_primitive(value, Hint::Number)?;
        if primitive.is_bigint() {
            Ok(primitive)
        } else {
            self.to_number(primitive).map(Handle::number)
        }
    }

    #[inline]
    pub fn to_number(&mut self, value: Handle) -> Result<f64> {
        value.as_number().map_or_else(|| self.convert_to_number(value), Ok)
    }

    fn convert_to_number(&mut self, value: Handle) -> Result<f64> {
        let primitive = self.to_primitive(value, Hint::Number)?;
        if primitive.is_string() {
            self.spend(1)?;
            return self.pass_over(primitive, parse_number);
        }
        let number = self.enter(|cx| match cx.value(primitive).unpack() {
            Unpacked::Number(number) => Ok(number),
            Unpacked::Undefined | Unpacked::Object(_) | Unpacked::String(_) => Ok(f64::NAN),
            Unpacked::Null => Ok(0.0),
            Unpacked::Bool(value) => Ok(u8::from(value).into()),

            Unpacked::Symbol(_) => Err("Symbol"),
            Unpacked::BigInt(_) => Err("BigInt"),
        });
        number.map_err(|kind| {
            self.type_error(format_args!("Cannot convert a {kind} value to a number"))
        })
    }

    /// The number without its fraction, NaN as 0. It may be infinite.
    #[inline]
    pub fn to_integer(&mut self, value: Handle) -> Result<f64> {
        if let Some(int) = value.as_int() {
            return Ok(int.into());
        }
        let number = self.to_number(value)?;
        Ok(if number.is_nan() { 0.0 } else { number.trunc() + 0.0 })
    }

    pub fn to_i32(&mut self, value: Handle) -> Result<i32> {
        self.to_number(value).map(wrap_to_i32)
    }

    pub fn to_u32(&mut self, value: Handle) -> Result<u32> {
        self.to_i32(value).map(|int| int as u32)
    }

    /// Clamped to 0..2^53.
    #[inline]
    pub fn to_length(&mut self, value: Handle) -> Result<u64> {
        Ok((self.to_integer(value)? as u64).min(MAX_SAFE_INTEGER))
    }

    /// In 0..2^53, or else a `RangeError` about `what`.
    pub fn to_index(&mut self, value: Handle, what: &str) -> Result<u64> {
        let index = self.to_integer(value)?;
        if !(0.0..=MAX_SAFE_INTEGER as f64).contains(&index) {
            return Err(self.range_error(format_args!("Invalid {what}")));
        }
        Ok(index as u64)
    }

    /// A position as `slice` takes it: from the end if negative, clamped, `default` if `undefined`.
    #[inline]
    pub fn to_position(&mut self, value: Handle, length: u64, default: u64) -> Result<u64> {
        if value.is_undefined() {
            return Ok(default);
        }
        let index = self.to_integer(value)?;
        Ok(if index < 0.0 { (length as f64 + index) as u64 } else { (index as u64).min(length) })
    }

    pub fn to_bigint(&mut self, value: Handle) -> Result<Handle> {
        let primitive = self.to_primitive(value, Hint::Number)?;
        if let Some(flag) = primitive.as_bool() {
            return self.bigint(i32::from(flag).into());
        }
        let parsed = primitive.is_string().then(|| self.read_bigint(primitive)).transpose()?;
        let message =
            |rt: &Self| format!("Cannot convert {} to a BigInt", rt.describe_holder(primitive));
        match parsed {
            None if primitive.is_bigint() => Ok(primitive),
            None => Err(self.type_error(message(self))),
            Some(None) => Err(self.syntax_error(message(self))),
            Some(Some(big)) => self.bigint(big),
        }
    }

    /// The BigInt that a string spells, if it does.
    pub(super) fn read_bigint(&mut self, string: Handle) -> Result<Option<Integer>> {
        self.spend(self.string_length(string).min(MAX_BIGINT_BITS as usize) / 4)?;
        self.pass_over(string, parse_bigint)
    }

    /// A flat string, whose units can be read without further allocation.
    #[inline]
    pub fn to_string(&mut self, value: Handle) -> Result<Handle> {
        let string = self.to_rope(value)?;
        self.flatten(string)?;
        Ok(string)
    }

    /// The text of a value, paid for. A lone surrogate becomes U+FFFD.
    pub fn to_utf8(&mut self, value: Handle) -> Result<String> {
        let string = self.to_string(value)?;
        let size = |units: Units<'_>| {
            units.len() + 2 * (units.len() - units.count_while(|unit| unit < 0x80))
        };
        let size = self.pass_over(string, size)?;
        self.count_in_scope(size)?;
        let mut text = String::with_capacity(size);
        self.pass_over(string, |units| _ = write!(text, "{units}")).map(|()| text)
    }

    /// A string that may still be a rope, which is all that concatenation needs.
    #[inline]
    pub fn to_rope(&mut self, value: Handle) -> Result<Handle> {
        if value.is_string() { Ok(value) } else { self.convert_to_string(value) }
    }

    fn convert_to_string(&mut self, value: Handle) -> Result<Handle> {
        let primitive = self.to_primitive(value, Hint::String)?;
        if primitive.is_bigint() {
            return self.bigint_text(primitive, 10);
        }
        let string = self.enter(|cx| {
            let value = cx.value(primitive);
            Some(cx.root(value.as_string().or_else(|| Str::from_scalar(cx, value))?))
        });
        string.ok_or_else(|| self.type_error("Cannot convert a Symbol value to a string"))
    }

    /// Flattens the value, within the limits, if it is a rope.
    #[inline]
    pub fn flatten(&mut self, value: Handle) -> Result<()> {
        let is_rope = value.is_string() && self.enter(|cx| cx.string(value).flat().is_none());
        if is_rope { self.flatten_rope(value) } else { Ok(()) }
    }

    #[inline(never)]
    fn flatten_rope(&mut self, rope: Handle) -> Result<()> {
        let len = self.string_length(rope);
        if len > budget::LONG {
            // It is paid for as it is done, but not begun without the fuel.
            self.poll(len as i64 / 64)?;
        }
        self.reserve(self.enter(|cx| cx.string(rope).flat_bytes()))?;
        self.interruptible(len, |rt| rt.enter(|cx| _ = cx.string(rope).try_flatten(cx)))
    }

    /// Runs work that makes one pass over the value, if that is a string or a BigInt. The pass is paid
    /// for and can be stopped, and a string is flat by then.
    #[inline]
    pub fn passing<T>(&mut self, value: Handle, work: impl FnOnce(&Self) -> T) -> Result<T> {
        let len =
            if value.is_string() || value.is_bigint() { self.pay_for_pass(value)? } else { 0 };
        self.interruptible(len, work)
    }

    fn pay_for_pass(&mut self, value: Handle) -> Result<usize> {
        let len = if value.is_string() {
            self.string_length(value)
        } else {
            self.with_bigint(value, |big| size_of_val(big.digits()))
        };
        self.spend(len / 64)?;
        self.flatten(value).map(|()| len)
    }

    /// The same, for work on the text of a string.
    #[inline]
    pub fn pass_over<T>(&mut self, string: Handle, read: impl FnOnce(Units<'_>) -> T) -> Result<T> {
        self.passing(string, |rt| rt.with_units(string, read))
    }

    #[inline(never)]
    pub fn to_key(&mut self, value: Handle) -> Result<Key> {
        let direct = self
            .enter(|cx| PropertyKey::from_value(cx, cx.value(value)).map(|key| cx.root_key(key)));
        direct.map_or_else(|| self.convert_to_key(value), Ok)
    }

    fn convert_to_key(&mut self, value: Handle) -> Result<Key> {
        let primitive = self.to_primitive(value, Hint::String)?;
        if primitive.is_symbol() {
            return self.to_key(primitive);
        }
        self.spend((!primitive.is_string()).into())?;
        let name = self.to_rope(primitive)?;
        self.passing(name, |rt| {
            rt.enter(|cx| cx.root_key(PropertyKey::from_string(cx, cx.string(name))))
        })
    }

    /// The string or symbol that a script sees.
    #[inline]
    pub fn key_value(&self, key: Key) -> Handle {
        if key.as_index().is_none() {
            return key.handle();
        }
        self.enter(|cx| cx.root(cx.key(key).to_value(cx)))
    }

    #[inline]
    pub fn to_object(&mut self, value: Handle) -> Result<Handle> {
        if value.is_object() {
            return Ok(value);
        }
        self.flatten(value)?;
        let wrapper = self.enter(|cx| {
            let value: Value = cx.value(value);
            let (class, prototype) = value.wrapper()?;
            Some(cx.root(Object::new(cx, class, cx.core(prototype).into(), &[value])))
        });
        wrapper.ok_or_else(|| self.type_error("Cannot convert undefined or null to object"))
    }
}
