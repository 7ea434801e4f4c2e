//! The elements of typed arrays.
//!
//! Rules of this file's `unsafe`: a typed array's internal slots are set once, by
//! [`Object::typed_array`], and every access is checked against the buffer's present size.
#![allow(unsafe_code)]

use crate::heap::*;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ElementType {
    Int8,
    Uint8,
    Uint8Clamped,
    Int16,
    Uint16,
    Float16,
    Int32,
    Uint32,
    Float32,
    Float64,
    BigInt64,
    BigUint64,
}

impl ElementType {
    /// The base-2 logarithm of its size.
    #[inline(always)]
    pub const fn shift(self) -> u32 {
        self as u32 / 3
    }

    #[inline(always)]
    pub const fn size(self) -> usize {
        1 << self.shift()
    }

    #[inline(always)]
    pub const fn is_bigint(self) -> bool {
        matches!(self, ElementType::BigInt64 | ElementType::BigUint64)
    }

    /// The number in the low bits of `raw`. The BigInt types have none.
    #[inline(always)]
    pub fn decode_number<'gc>(self, raw: u64) -> Option<Value<'gc>> {
        let float = |number: f64| {
            if number.is_nan() { Value::number(f64::NAN) } else { Value::double(number) }
        };
        Some(match self {
            ElementType::Int8 => Value::int((raw as i8).into()),
            ElementType::Uint8 | ElementType::Uint8Clamped => Value::int((raw as u8).into()),
            ElementType::Int16 => Value::int((raw as i16).into()),
            ElementType::Uint16 => Value::int((raw as u16).into()),
            ElementType::Int32 => Value::int(raw as i32),
            ElementType::Uint32 => Value::index((raw as u32).into()),
            ElementType::Float16 => float(from_half(raw as u16)),
            ElementType::Float32 => float(f32::from_bits(raw as u32).into()),
            ElementType::Float64 => float(f64::from_bits(raw)),
            ElementType::BigInt64 | ElementType::BigUint64 => return None,
        })
    }

    pub fn decode<'gc>(self, cx: Ctx<'gc>, raw: u64) -> Value<'gc> {
        self.decode_number(raw).unwrap_or_else(|| match self {
            ElementType::BigInt64 => BigInt::new(cx, raw as i64).into(),
            _ => BigInt::new(cx, raw).into(),
        })
    }

    /// The element for a number, in the low bits.
    #[inline(always)]
    pub fn encode_number(self, value: Value<'_>) -> Option<u64> {
        Some(match self {
            ElementType::Uint8Clamped => match value.as_int() {
                Some(int) => int.clamp(0, 255) as u64,
                // Adding 2^52 rounds to the nearest whole number, ties to even.
                None => ((value.as_double()?.clamp(0.0, 255.0) + 4503599627370496.0) as u64) & 255,
            },
            ElementType::Float16 => to_half(value.as_number()?).into(),
            ElementType::Float32 => (value.as_number()? as f32).to_bits().into(),
            ElementType::Float64 => value.as_number()?.to_bits(),
            ElementType::BigInt64 | ElementType::BigUint64 => return None,
            _ => value.as_int().or_else(|| value.as_double().map(wrap_to_i32))? as u64,
        })
    }

    /// The element for a number or a BigInt, whichever the type holds.
    pub fn encode(self, value: Value<'_>) -> Option<u64> {
        if self.is_bigint() {
            value.as_bigint().map(BigInt::low_bits)
        } else {
            self.encode_number(value)
        }
    }

    /// The bits of the element at `index` in a run of elements.
    #[inline(always)]
    pub fn read(self, elements: &[u8], index: usize) -> u64 {
        unsafe { self.load(elements[index << self.shift()..][..self.size()].as_ptr()) }
    }

    /// Overwrites the element at `index` in a run of elements.
    #[inline(always)]
    pub fn write(self, elements: &mut [u8], index: usize, raw: u64) {
        unsafe { self.store(elements[index << self.shift()..][..self.size()].as_mut_ptr(), raw) };
    }

    /// # Safety
    /// An element of this type lies at `at`.
    #[inline(always)]
    pub unsafe fn load(self, at: *const u8) -> u64 {
        unsafe {
            match self.shift() {
                0 => at.read().into(),
                1 => at.cast::<u16>().read_unaligned().into(),
                2 => at.cast::<u32>().read_unaligned().into(),
                _ => at.cast::<u64>().read_unaligned(),
            }
        }
    }

    /// # Safety
    /// An element of this type lies at `at`.
    #[inline(always)]
    pub unsafe fn store(self, at: *mut u8, raw: u64) {
        unsafe {
            match self.shift() {
                0 => at.write(raw as u8),
                1 => at.cast::<u16>().write_unaligned(raw as u16),
                2 => at.cast::<u32>().write_unaligned(raw as u32),
                _ => at.cast::<u64>().write_unaligned(raw),
            }
        }
    }
}

/// The nearest IEEE half, ties to even. Going through `f32` would round twice.
pub fn to_half(number: f64) -> u16 {
    let (sign, magnitude) = (u16::from(number.is_sign_negative()) << 15, number.abs());
    if magnitude.is_nan() || magnitude >= 65520.0 {
        return if magnitude.is_nan() { 0x7E00 } else { sign | 0x7C00 };
    }
    let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).max(-14);
    // A mantissa that rounds up to 2,048 carries into the exponent by itself.
    let mantissa = (magnitude * 2f64.powi(10 - exponent)).round_ties_even() as u16;
    sign | ((((exponent + 14) as u16) << 10) + mantissa)
}

pub fn from_half(half: u16) -> f64 {
    let (exponent, mantissa) = (i32::from(half >> 10 & 31), f64::from(half & 1023));
    let magnitude = match exponent {
        0 => mantissa * 2f64.powi(-24),
        31 if mantissa == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (mantissa + 1024.0) * 2f64.powi(exponent - 25),
    };
    if half >> 15 == 1 { -magnitude } else { magnitude }
}

const BUFFER: usize = 0;
const BYTES: usize = 1;
const OFFSET: usize = 2;
const LENGTH: usize = 3;
const END: usize = 4;

impl<'gc> Object<'gc> {
    /// A view of `buffer`, an `ArrayBuffer`. With no `length` it follows the buffer's size.
    pub fn typed_array(
        cx: Ctx<'gc>,
        prototype: Value<'gc>,
        element: ElementType,
        buffer: Self,
        offset: usize,
        length: Option<usize>,
    ) -> Self {
        let end = offset + (length.unwrap_or(0) << element.shift());
        assert!(end <= MAX_BUFFER_BYTES);
        let bytes = buffer.field(Field::BYTES);
        let [offset, length, end] =
            [offset as i32, length.map_or(-1, |n| n as i32), end as i32].map(Value::int);
        let view = Self::new(
            cx,
            Class::TypedArray,
            prototype,
            &[buffer.into(), bytes.into(), offset, length, end],
        );
        view.0.element.set(Some(element));
        view
    }

    #[inline(always)]
    pub fn element_type(self) -> ElementType {
        self.0.element.get().expect("a typed array")
    }

    /// Whether it is a typed array of this type.
    #[inline(always)]
    pub fn holds(self, element: ElementType) -> bool {
        self.0.element.get() == Some(element)
    }

    #[inline(always)]
    fn view_field(self, index: usize) -> Value<'gc> {
        assert!(self.0.element.get().is_some());
        unsafe { self.word(index).cast::<Value>().read() }
    }

    #[inline(always)]
    fn view_number(self, index: usize) -> usize {
        self.view_field(index).bits() as u32 as usize
    }

    #[inline]
    pub fn typed_buffer(self) -> Self {
        self.view_field(BUFFER).as_object().expect("a view has a buffer")
    }

    #[inline(always)]
    pub fn typed_bytes(self) -> Bytes<'gc> {
        unsafe { self.view_field(BYTES).node_unchecked() }
    }

    #[inline(always)]
    pub fn typed_offset(self) -> usize {
        self.view_number(OFFSET)
    }

    /// Where these elements lie in the buffer.
    #[inline]
    pub fn typed_span(self, elements: Range<usize>) -> Range<usize> {
        let place = |index: usize| self.typed_offset() + (index << self.element_type().shift());
        place(elements.start)..place(elements.end)
    }

    /// Whether its length follows the buffer's size.
    pub fn tracks_length(self) -> bool {
        self.view_field(LENGTH) == Value::int(-1)
    }

    /// `None` if the buffer is detached, or has shrunk below the view.
    #[inline(always)]
    pub fn typed_length(self) -> Option<usize> {
        let (bytes, size) = (self.typed_bytes(), self.typed_bytes().raw().1);
        (self.view_number(END) <= size && !bytes.is_detached.get()).then(|| {
            let fitting = (size - self.typed_offset()) >> self.element_type().shift();
            self.view_number(LENGTH).min(fitting)
        })
    }

    /// Where an element is, until the buffer next changes. `element` is the array's own type.
    #[inline(always)]
    pub fn typed_address(self, element: ElementType, index: usize) -> Option<*mut u8> {
        let (data, size) = self.typed_bytes().raw();
        let start = self.typed_offset() as u64 + ((index as u64) << element.shift());
        let end = (start + element.size() as u64).max(self.view_number(END) as u64);
        (index < self.view_number(LENGTH) && end <= size as u64)
            .then(|| data.wrapping_add(start as usize))
    }

    #[inline]
    pub fn typed_element(self, cx: Ctx<'gc>, index: usize) -> Option<Value<'gc>> {
        let element = self.element_type();
        Some(element.decode(cx, unsafe { element.load(self.typed_address(element, index)?) }))
    }

    /// Stores what [`ElementType::encode`] gave, if the index is in bounds.
    #[inline]
    pub fn set_typed_element(self, index: usize, raw: u64) {
        let element = self.element_type();
        if let Some(at) = self.typed_address(element, index) {
            unsafe { element.store(at, raw) };
        }
    }
}

impl<'gc> PropertyKey<'gc> {
    /// Whether the key is how some number prints. A typed array has no other such property.
    #[inline]
    pub fn is_numeric(self, cx: Ctx<'gc>) -> bool {
        let Some(string) = self.as_string() else { return self.as_index().is_some() };
        let crate::text::Units::Latin1(bytes @ [b'0'..=b'9' | b'-' | b'I' | b'N', ..]) =
            string.units(cx)
        else {
            return false;
        };
        let prints_so = |text: &str| {
            text.parse().is_ok_and(|number| with_number_text(number, |again| again == text))
        };
        string.is_numeric(|| {
            bytes == b"-0" || (bytes.len() <= 32 && str::from_utf8(bytes).is_ok_and(prints_so))
        })
    }
}

#[cfg(feature = "jit")]
pub(super) mod offsets {
    use crate::heap::offsets::WORDS;

    pub const VIEW_BYTES: i32 = WORDS + 8 * super::BYTES as i32;
    pub const VIEW_OFFSET: i32 = WORDS + 8 * super::OFFSET as i32;
    pub const VIEW_LENGTH: i32 = WORDS + 8 * super::LENGTH as i32;
    pub const VIEW_END: i32 = WORDS + 8 * super::END as i32;
}
