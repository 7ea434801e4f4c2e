//! Printing numbers: <https://tc39.es/ecma262/#sec-properties-of-the-number-prototype-object>

use super::this_number;
use crate::heap::*;
use crate::integer::Integer;
use crate::runtime::{Call, Result, Runtime};
use crate::text::Units;
use smallvec::{SmallVec, smallvec};

const MAX_DIGITS: f64 = 100.0;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// A magnitude as `d.ddd` times a power of ten.
struct Decimal {
    digits: SmallVec<[u8; 32]>,
    exponent: i32,
}

impl Decimal {
    /// From a finite number in any notation.
    fn read(text: &str) -> Self {
        let (mut decimal, mut is_whole) = (Decimal { digits: SmallVec::new(), exponent: -1 }, true);
        for (at, byte) in text.bytes().enumerate() {
            match byte {
                b'e' => {
                    decimal.exponent += text[at + 1..].parse().unwrap_or(0);
                    break;
                }
                b'.' => is_whole = false,
                b'0' if decimal.digits.is_empty() => decimal.exponent -= i32::from(!is_whole),
                b'0'..=b'9' => {
                    decimal.digits.push(byte);
                    decimal.exponent += i32::from(is_whole);
                }
                _ => {}
            }
        }
        while decimal.digits.last() == Some(&b'0') {
            decimal.digits.pop();
        }
        if decimal.digits.is_empty() {
            Decimal { digits: smallvec![b'0'], exponent: 0 }
        } else {
            decimal
        }
    }

    /// The fewest digits that tell the number from its neighbours.
    fn shortest(number: f64) -> Self {
        with_number_text(number, Self::read)
    }

    /// Exactly `count` digits. A tie goes up, where Rust would make it even.
    fn with_digits(rt: &mut Runtime, number: f64, count: usize) -> Result<Self> {
        /// No double has more significant digits.
        const ALL: usize = 767;
        if let Some(decimal) = Self::by_scaling(number.abs(), count) {
            return Ok(decimal);
        }
        let mut decimal = Self::shortest(number);
        // The shortest digits round as the exact ones do, unless they end in a tie or have to be extended
        // past those that every double holds.
        let is_enough = match decimal.digits.get(count..).unwrap_or_default() {
            [] => count <= f64::DIGITS as usize && !number.is_subnormal(),
            rest => rest != b"5",
        };
        if !is_enough {
            // Exact digits come from long division, on numbers as long as the exponent is large.
            let fuel = |digits| digits * (64 + decimal.exponent.unsigned_abs() as usize) / 512;
            let (first_try, second_try) = (2 + fuel(count + 16), fuel(ALL));
            rt.spend(first_try)?;
            decimal = Self::read(&format!("{number:.*e}", count + 3));
            if decimal.digits.get(count..) == Some(b"5") {
                rt.spend(second_try)?;
                decimal = Self::read(&format!("{number:.ALL$e}"));
            }
        }
        decimal.round_to(count);
        decimal.digits.resize(count, b'0');
        rt.spend(count / 32).map(|()| decimal)
    }

    /// The same where whole numbers suffice. It declines if rounding adds a digit.
    fn by_scaling(magnitude: f64, count: usize) -> Option<Self> {
        let exponent = (magnitude as u64).checked_ilog10()?;
        let places = u8::try_from(count.checked_sub(exponent as usize + 1)?).ok()?;
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(scaled(magnitude, places)?).as_bytes();
        (digits.len() == count)
            .then(|| Decimal { digits: SmallVec::from_slice(digits), exponent: exponent as i32 })
    }

    /// Leaves at most `count` digits.
    fn round_to(&mut self, count: usize) {
        let rounds_up = self.digits.get(count).is_some_and(|&next| next >= b'5');
        self.digits.truncate(count);
        if rounds_up {
            while self.digits.last() == Some(&b'9') {
                self.digits.pop();
            }
            match self.digits.last_mut() {
                Some(last) => *last += 1,
                None => (self.digits, self.exponent) = (smallvec![b'1'], self.exponent + 1),
            }
        }
    }

    fn digit(&self, power: i32) -> u8 {
        let index = usize::try_from(self.exponent - power).ok();
        index.and_then(|index| self.digits.get(index).copied()).unwrap_or(b'0')
    }

    /// The power of ten of the last digit.
    fn lowest(&self) -> i32 {
        self.exponent + 1 - self.digits.len() as i32
    }

    fn positional(&self, is_negative: bool) -> SmallVec<[u8; 64]> {
        let mut text = SmallVec::new();
        if is_negative {
            text.push(b'-');
        }
        for power in (self.lowest().min(0)..=self.exponent.max(0)).rev() {
            if power == -1 {
                text.push(b'.');
            }
            text.push(self.digit(power));
        }
        text
    }

    fn into_string(mut self, rt: &Runtime, is_negative: bool, is_scientific: bool) -> Handle {
        let exponent = is_scientific.then(|| std::mem::take(&mut self.exponent));
        let mut text = self.positional(is_negative);
        if let Some(exponent) = exponent {
            text.extend_from_slice(if exponent < 0 { b"e" } else { b"e+" });
            text.extend_from_slice(itoa::Buffer::new().format(exponent).as_bytes());
        }
        rt.enter(|cx| cx.root(Str::new(cx, Units::Latin1(&text))))
    }
}

fn join(whole: String, fraction: &str) -> String {
    if fraction.is_empty() { whole } else { whole + "." + fraction }
}

fn signed(rt: &Runtime, is_negative: bool, mut text: String) -> Handle {
    if is_negative {
        text.insert(0, '-');
    }
    rt.string(&text)
}

fn digit_count(rt: &mut Runtime, call: &Call, count: f64, least: f64) -> Result<usize> {
    if (least..=MAX_DIGITS).contains(&count) {
        return Ok(count as usize);
    }
    let name = rt.callee_name(call);
    let argument = if name == "toFixed" { "digits argument" } else { "argument" };
    Err(rt
        .range_error(format_args!("{name}() {argument} must be between {least} and {MAX_DIGITS}")))
}

pub fn to_exponential(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (number, places) = (this_number(rt, &call)?, rt.to_integer(call.arg(0))?);
    if !number.is_finite() {
        return rt.to_string(Handle::number(number));
    }
    let decimal = match digit_count(rt, &call, places, 0.0)? {
        _ if call.arg(0).is_undefined() => Decimal::shortest(number),
        places => Decimal::with_digits(rt, number, places + 1)?,
    };
    Ok(decimal.into_string(rt, number < 0.0, true))
}

pub fn to_precision(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (number, count) = (this_number(rt, &call)?, rt.to_integer(call.arg(0))?);
    if !number.is_finite() || call.arg(0).is_undefined() {
        return rt.to_string(Handle::number(number));
    }
    let digits = digit_count(rt, &call, count, 1.0)?;
    let decimal = Decimal::with_digits(rt, number, digits)?;
    let is_plain = (-6..count as i32).contains(&decimal.exponent);
    Ok(decimal.into_string(rt, number < 0.0, !is_plain))
}

fn fixed(cx: Ctx<'_>, number: f64, places: u8) -> Str<'_> {
    cx.meter.spend(usize::from(places) / 32);
    let Some(scaled) = scaled(number.abs(), places) else {
        return Str::from_utf8(cx, ryu_js::Buffer::new().format_to_fixed(number, places));
    };
    let (mut rest, mut text, mut start) = (scaled, [b'-'; 24], 24);
    for place in 0.. {
        if place == places && places > 0 {
            start -= 1;
            text[start] = b'.';
        }
        start -= 1;
        (text[start], rest) = (b'0' + (rest % 10) as u8, rest / 10);
        if rest == 0 && place >= places {
            break;
        }
    }
    Str::new(cx, Units::Latin1(&text[start - usize::from(number < 0.0)..]))
}

/// The exact value of `magnitude` times ten to the `places`, rounded half up, if that is easy.
fn scaled(magnitude: f64, places: u8) -> Option<u64> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    let bits = magnitude.to_bits();
    let mantissa = bits & ((1 << FRACTION_BITS) - 1) | 1 << FRACTION_BITS;
    let shift = (1023 + FRACTION_BITS).checked_sub((bits >> FRACTION_BITS) as u32 + 1)?;
    let product = u128::from(mantissa) * u128::from(10u64.checked_pow(places.into())?);
    u64::try_from((product.checked_shr(shift).unwrap_or(0) + 1) >> 1).ok()
}

pub fn to_fixed(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (number, places) = (this_number(rt, &call)?, rt.to_integer(call.arg(0))?);
    let places = digit_count(rt, &call, places, 0.0)?;
    Ok(rt.enter(|cx| cx.root(fixed(cx, number, places as u8))))
}

pub fn to_fixed_leaf<'gc>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    let places =
        args.first()?.as_int().filter(|places| (0..=MAX_DIGITS as i32).contains(places))?;
    Some(fixed(cx, this.as_number()?, places as u8).into())
}

pub fn radix_argument(rt: &mut Runtime, radix: Handle) -> Result<u32> {
    let radix = if radix.is_undefined() { 10 } else { rt.to_integer(radix)? as u32 };
    if (2..=36).contains(&radix) {
        Ok(radix)
    } else {
        Err(rt.range_error("toString() radix argument must be between 2 and 36"))
    }
}

pub fn to_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (number, radix) = (this_number(rt, &call)?, radix_argument(rt, call.arg(0))?);
    if radix == 10 || !number.is_finite() {
        return rt.to_string(Handle::number(number));
    }
    let (fraction, carry) = fraction_digits(number.abs(), radix);
    let whole = Integer::from_f64(number.abs().trunc() + carry).unwrap_or_default();
    let text = join(whole.with_text(radix, |digits| digits.to_string()), &fraction);
    rt.spend(text.len() / 8)?;
    Ok(signed(rt, number < 0.0, text))
}

pub fn to_string_leaf<'gc>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    let (number, radix) =
        (this.as_number()?, args.first().map_or(Some(10), |radix| radix.as_int())? as u32);
    if radix == 10 {
        return Some(Str::from_number(cx, number).into());
    }
    let (mut rest, radix) = (number.abs() as u64, u64::from(radix));
    (rest < u64::MAX && rest as f64 == number.abs() && (2..=36).contains(&radix)).then_some(())?;
    let (mut digits, mut start) = ([b'-'; 65], 65);
    while rest > 0 || start == digits.len() {
        start -= 1;
        (digits[start], rest) = (DIGITS[(rest % radix) as usize], rest / radix);
    }
    start -= usize::from(number < 0.0);
    Some(Str::new(cx, Units::Latin1(&digits[start..])).into())
}

/// As many digits of the fraction as tell the number from its neighbours, and what rounding them
/// carries into the whole part.
fn fraction_digits(number: f64, radix: u32) -> (String, f64) {
    let (mut rest, mut digits, mut carry) = (number.fract(), Vec::new(), 0.0);
    let mut tolerance = ((number.next_up() - number) / 2.0).max(0f64.next_up());
    while rest >= tolerance {
        (rest, tolerance) = (rest * f64::from(radix), tolerance * f64::from(radix));
        let digit = rest as u32;
        rest = rest.fract();
        digits.push(digit);
        let is_nearer_above = rest > 0.5 || (rest == 0.5 && digit % 2 == 1);
        if is_nearer_above && rest + tolerance > 1.0 {
            while digits.pop_if(|digit| *digit + 1 == radix).is_some() {}
            match digits.last_mut() {
                Some(last) => *last += 1,
                None => carry = 1.0,
            }
            break;
        }
    }
    (digits.into_iter().map(|digit| char::from(DIGITS[digit as usize])).collect(), carry)
}
