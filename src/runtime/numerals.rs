//! Numbers as text, and read from text of any length:
//! <https://tc39.es/ecma262/#sec-stringtonumber>

use crate::heap::{MAX_BIGINT_BITS, with_number_text};
use crate::integer::Integer;
use crate::text::Units;

/// A number as it is shown to a person. Unlike `String(number)`, it tells -0 from 0.
pub fn show_number(number: f64) -> String {
    if number == 0.0 && number.is_sign_negative() {
        return "-0".to_owned();
    }
    with_number_text(number, str::to_owned)
}

/// White space or a line terminator.
pub fn is_whitespace(unit: u16) -> bool {
    matches!(
        unit,
        9..=13 | 32 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000 | 0xFEFF
    )
}

fn trim_start(units: Units<'_>) -> Units<'_> {
    units.skip(units.count_while(is_whitespace))
}

/// The radix that a `0x`, `0o` or `0b` prefix gives, and the text after it.
fn split_radix(text: Units<'_>) -> Option<(u32, Units<'_>)> {
    let radix = match (text.byte_at(0), text.byte_at(1).to_ascii_lowercase()) {
        (b'0', b'x') => 16,
        (b'0', b'o') => 8,
        (b'0', b'b') => 2,
        _ => return None,
    };
    Some((radix, text.skip(2)))
}

fn figure(unit: u16, radix: u32) -> Option<u32> {
    char::from(u8::try_from(unit).ok()?).to_digit(radix)
}

/// The figures that come first, if any do, less their leading zeros, and what follows them.
fn split_figures(text: Units<'_>, radix: u32) -> Option<(Units<'_>, Units<'_>)> {
    let count = text.count_while(|unit| figure(unit, radix).is_some());
    (count > 0).then(|| (text.slice(0..count).without_zeros(), text.skip(count)))
}

/// The whole number that comes first, and what follows it.
fn split_integer(text: Units<'_>, radix: u32) -> Option<(f64, Units<'_>)> {
    let (figures, rest) = split_figures(text, radix)?;
    let small = figures.iter().try_fold(0u64, |sum, unit| {
        sum.checked_mul(radix.into())?.checked_add(figure(unit, radix)?.into())
    });
    let number = match small {
        Some(small) => small as f64,
        None if figures.len() > f64::MAX_EXP as usize => f64::INFINITY,
        None => Integer::parse(figures, radix)?.to_f64(),
    };
    Some((number, rest))
}

/// The decimal number that comes first, with any sign, and what follows it.
fn split_float(text: Units<'_>) -> Option<(f64, Units<'_>)> {
    const INFINITY: Units<'_> = Units::ascii("Infinity");
    let (is_negative, text) = text.split_sign();
    let (size, rest) = text.leading_decimal().or_else(|| {
        let is_infinite = text.slice(0..text.len().min(INFINITY.len())) == INFINITY;
        is_infinite.then(|| (f64::INFINITY, text.skip(INFINITY.len())))
    })?;
    Some((if is_negative { -size } else { size }, rest))
}

/// `Number(text)`
pub fn parse_number(units: Units<'_>) -> f64 {
    if let Some(index) = units.array_index() {
        return index.into();
    }
    let text = trim_start(units);
    let found = match split_radix(text) {
        _ if text.is_empty() => return 0.0,
        Some((radix, figures)) => split_integer(figures, radix),
        None => split_float(text),
    };
    found.filter(|&(_, rest)| trim_start(rest).is_empty()).map_or(f64::NAN, |(number, _)| number)
}

/// `parseFloat(text)`
pub fn leading_float(units: Units<'_>) -> f64 {
    split_float(trim_start(units)).map_or(f64::NAN, |(number, _)| number)
}

/// `parseInt(text, radix)`
pub fn leading_integer(units: Units<'_>, radix: i32) -> f64 {
    let (is_negative, text) = trim_start(units).split_sign();
    let (radix, text) = match (radix, split_radix(text)) {
        (0 | 16, Some(hex @ (16, _))) => hex,
        (0, _) => (10, text),
        (2..=36, _) => (radix as u32, text),
        _ => return f64::NAN,
    };
    split_integer(text, radix).map_or(f64::NAN, |(size, _)| if is_negative { -size } else { size })
}

/// `BigInt(text)`, unless the text is malformed or far past the limit on size.
pub fn parse_bigint(units: Units<'_>) -> Option<Integer> {
    let text = trim_start(units);
    if text.is_empty() {
        return Some(Integer::default());
    }
    let (is_negative, signless) = text.split_sign();
    let (radix, signless) = split_radix(text).unwrap_or((10, signless));
    let (figures, rest) = split_figures(signless, radix)?;
    let may_fit = figures.len() as u64 * u64::from(radix.ilog2()) <= MAX_BIGINT_BITS + 4;
    let magnitude =
        (may_fit && trim_start(rest).is_empty()).then(|| Integer::parse(figures, radix))??;
    Some(if is_negative { magnitude.negated() } else { magnitude })
}
