//! Printing numbers: <https://tc39.es/ecma262/#sec-properties-of-the-number-prototype-object>

use super::this_number;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use crate::text::Units;
use num_traits::FromPrimitive;

const MAX_DIGITS: f64 = 100.0;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// A magnitude as `d.ddd` times a power of ten.
struct Decimal {
    digits: Vec<u8>,
    exponent: i32,
}

impl Decimal {
    /// From Rust's scientific notation.
    fn read(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let digits = mantissa.bytes().filter(u8::is_ascii_digit).collect();
        Decimal { digits, exponent: exponent.parse().unwrap_or(0) }
    }

    /// The fewest digits that tell the number from its neighbours.
    fn shortest(number: f64) -> Self {
        Self::read(&format!("{number:e}"))
    }

    /// Exactly `count` digits. A tie goes up, where Rust would make it even.
    fn with_digits(number: f64, count: usize) -> Self {
        /// No double has more significant digits.
        const ALL: usize = 767;
        let mut decimal = Self::read(&format!("{number:.count$e}"));
        if decimal.digits[count] == b'5' {
            decimal = Self::read(&format!("{number:.ALL$e}"));
        }
        decimal.round_to(count);
        decimal.digits.resize(count, b'0');
        decimal
    }

    /// Leaves at most `count` digits.
    fn round_to(&mut self, count: usize) {
        let rounds_up = self.digits.get(count).is_some_and(|&next| next >= b'5');
        self.digits.truncate(count);
        if rounds_up {
            while self.digits.pop_if(|digit| *digit == b'9').is_some() {}
            match self.digits.last_mut() {
                Some(last) => *last += 1,
                None => (self.digits, self.exponent) = (vec![b'1'], self.exponent + 1),
            }
        }
    }

    /// The digits for these powers of ten, the highest first.
    fn places(&self, powers: std::ops::Range<i32>) -> String {
        let digit = |power| self.digits.get(usize::try_from(self.exponent - power).ok()?);
        powers.rev().map(|power| digit(power).map_or('0', |&digit| digit.into())).collect()
    }

    fn whole(&self) -> String {
        self.places(0..self.exponent.max(0) + 1)
    }

    /// The power of ten of the last digit.
    fn lowest(&self) -> i32 {
        self.exponent + 1 - self.digits.len() as i32
    }

    fn positional(&self) -> String {
        join(self.whole(), &self.places(self.lowest()..0))
    }

    fn scientific(self) -> String {
        let exponent = self.exponent;
        format!("{}e{exponent:+}", Decimal { exponent: 0, ..self }.positional())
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
    Err(rt.range_error(format_args!("{name}() argument must be between {least} and {MAX_DIGITS}")))
}

pub fn to_exponential(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (number, places) = (this_number(rt, &call)?, rt.to_integer(call.arg(0))?);
    if !number.is_finite() {
        return rt.to_string(Handle::number(number));
    }
    let decimal = match digit_count(rt, &call, places, 0.0)? {
        _ if call.arg(0).is_undefined() => Decimal::shortest(number),
        places => Decimal::with_digits(number, places + 1),
    };
    Ok(signed(rt, number < 0.0, decimal.scientific()))
}

pub fn to_precision(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (number, count) = (this_number(rt, &call)?, rt.to_integer(call.arg(0))?);
    if !number.is_finite() || call.arg(0).is_undefined() {
        return rt.to_string(Handle::number(number));
    }
    let decimal = Decimal::with_digits(number, digit_count(rt, &call, count, 1.0)?);
    let is_plain = (-6..count as i32).contains(&decimal.exponent);
    Ok(signed(rt, number < 0.0, if is_plain { decimal.positional() } else { decimal.scientific() }))
}

fn fixed(cx: Ctx<'_>, number: f64, places: u8) -> Str<'_> {
    Str::from_utf8(cx, ryu_js::Buffer::new().format_to_fixed(number, places))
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

/// Puts a comma before every third digit from the right.
pub fn group_thousands(digits: &str) -> String {
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// As in the United States. Of the options of `Intl.NumberFormat`, it takes the two that bound the
/// digits of the fraction.
pub fn to_locale_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let number = this_number(rt, &call)?;
    let mut option = |name: &str| {
        let value =
            if call.arg(1).is_object() { rt.get(call.arg(1), name)? } else { Handle::UNDEFINED };
        if value.is_undefined() {
            return Ok(None);
        }
        let count = rt.to_integer(value)?;
        digit_count(rt, &call, count, 0.0).map(|count| Some(count as i32))
    };
    let least = option("minimumFractionDigits")?.unwrap_or(0);
    let most = option("maximumFractionDigits")?.unwrap_or(3).max(least);
    if !number.is_finite() {
        return Ok(signed(rt, number < 0.0, if number.is_nan() { "NaN" } else { "∞" }.to_owned()));
    }
    let mut decimal = Decimal::shortest(number);
    if let Ok(count) = usize::try_from(decimal.exponent + 1 + most) {
        decimal.round_to(count);
    }
    let fraction = decimal.places(-most..0);
    let kept = fraction.trim_end_matches('0').len().max(least as usize);
    let text = join(group_thousands(&decimal.whole()), &fraction[..kept]);
    Ok(signed(rt, number.is_sign_negative(), text))
}

pub fn radix_argument(rt: &mut Runtime, radix: Handle) -> Result<u32> {
    let radix = if radix.is_undefined() { 10 } else { rt.to_integer(radix)? as u32 };
    if (2..=36).contains(&radix) {
        Ok(radix)
    } else {
        Err(rt.range_error("toString() radix must be between 2 and 36"))
    }
}

pub fn to_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (number, radix) = (this_number(rt, &call)?, radix_argument(rt, call.arg(0))?);
    if radix == 10 || !number.is_finite() {
        return rt.to_string(Handle::number(number));
    }
    let (fraction, carry) = fraction_digits(number.abs(), radix);
    let whole = num_bigint::BigUint::from_f64(number.abs().trunc() + carry).unwrap_or_default();
    let text = join(whole.to_str_radix(radix), &fraction);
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
    let mut rest = Some(number as u32)
        .filter(|&whole| f64::from(whole) == number && (2..=36).contains(&radix))?;
    let (mut digits, mut start) = ([0; 32], 32);
    while rest > 0 || start == digits.len() {
        start -= 1;
        (digits[start], rest) = (DIGITS[(rest % radix) as usize], rest / radix);
    }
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
