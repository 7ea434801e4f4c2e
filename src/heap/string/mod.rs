//! Strings: Latin-1 or UTF-16, flat or ropes.

mod intern;
mod layout;

pub use layout::Str;
#[cfg(feature = "jit")]
pub(super) use layout::offsets;

use super::{Ctx, Key, Unpacked, Value};
use crate::text::{Text, Units};

/// The stated limit on a string's length.
pub const MAX_STRING_LENGTH: usize = (1 << 30) - 1;

impl<'gc> Str<'gc> {
    pub fn empty(cx: Ctx<'gc>) -> Self {
        cx.string(Key::EMPTY.handle())
    }

    pub fn from_utf8(cx: Ctx<'gc>, text: &str) -> Self {
        if text.is_ascii() {
            Str::new(cx, Units::ascii(text))
        } else {
            Str::from_text(cx, text.into())
        }
    }

    #[inline]
    pub fn from_unit(cx: Ctx<'gc>, unit: u16) -> Self {
        let Ok(byte) = u8::try_from(unit) else { return Str::new(cx, Units::Wide(&[unit])) };
        let make = || Str::interned(cx, Units::Latin1(&[byte])).into();
        let string: Value = cx.single_characters[usize::from(byte)].get_or_make(cx, make);
        string.as_string().expect("the table holds strings")
    }

    /// The number as JavaScript prints it.
    pub fn from_number(cx: Ctx<'gc>, number: f64) -> Self {
        match number as u16 {
            digit @ ..10 if f64::from(digit) == number => {
                Str::from_unit(cx, u16::from(b'0') + digit)
            }
            _ => with_number_text(number, |text| Str::new(cx, Units::ascii(text))),
        }
    }

    /// The text of a number, a boolean, `null` or `undefined`.
    pub fn from_scalar(cx: Ctx<'gc>, value: Value<'gc>) -> Option<Self> {
        Some(match value.unpack() {
            Unpacked::Number(number) => Str::from_number(cx, number),
            Unpacked::Undefined => cx.string(Key::UNDEFINED.handle()),
            Unpacked::Null => Str::from_utf8(cx, "null"),
            Unpacked::Bool(flag) => Str::from_utf8(cx, if flag { "true" } else { "false" }),
            _ => return None,
        })
    }

    #[inline]
    pub fn equals(self, cx: Ctx<'gc>, other: Self) -> bool {
        self == other
            || (self.len() == other.len()
                && !(self.is_interned() && other.is_interned())
                && self.units(cx) == other.units(cx))
    }

    pub fn to_text(self, cx: Ctx<'gc>) -> Text {
        self.units(cx).into()
    }

    /// The start of the string, for a message.
    pub fn excerpt(self, cx: Ctx<'gc>) -> String {
        const SHOWN: usize = 80;
        match self.can_flatten(cx).then(|| self.units(cx)) {
            Some(units) if units.len() <= SHOWN => units.to_string(),
            Some(units) => format!("{}...", units.slice(0..SHOWN)),
            None => "...".to_owned(),
        }
    }
}

impl<'gc> Ctx<'gc> {
    /// The string of one unit, if it has been made before.
    #[inline(always)]
    pub fn known_character(self, unit: u16) -> Option<Value<'gc>> {
        self.single_characters.get(usize::from(unit))?.get().present()
    }
}

/// Lends `use_text` the number as JavaScript prints it.
#[inline]
pub fn with_number_text<R>(number: f64, use_text: impl FnOnce(&str) -> R) -> R {
    let whole = number as i32;
    if f64::from(whole) == number {
        use_text(itoa::Buffer::new().format(whole))
    } else {
        use_text(ryu_js::Buffer::new().format(number))
    }
}
