//! The methods that take a locale, in a build without the feature `intl`. They follow the
//! conventions of the United States, and refuse any locale or option that they would not honour.

use super::{bigint, date, number, string};
use crate::budget;
use crate::heap::{Row, method};
use crate::runtime::{Abort, Call, Handle, Result, Runtime};
use crate::text::Units;
use icu_normalizer::DecomposingNormalizerBorrowed;
use icu_normalizer::properties::CanonicalCombiningClassMapBorrowed;

pub const COMPARE: Row = method("localeCompare", 1, compare);

const COLLATOR_OPTIONS: &str = "usage collation numeric caseFirst sensitivity ignorePunctuation";
const NUMBER_OPTIONS: &str = "numberingSystem style notation minimumIntegerDigits \
    minimumSignificantDigits maximumSignificantDigits roundingIncrement roundingMode \
    roundingPriority trailingZeroDisplay useGrouping signDisplay";
const DATE_OPTIONS: &str = "calendar numberingSystem hour12 hourCycle timeZone weekday era year \
    month day dayPeriod hour minute second fractionalSecondDigits timeZoneName dateStyle timeStyle";

fn refusal(rt: &mut Runtime, what: std::fmt::Arguments<'_>) -> Abort {
    rt.range_error(format_args!("{what} needs upvale to be built with the feature `intl`"))
}

/// Only the first of a list matters, since it is the one that would be chosen.
fn require_english(rt: &mut Runtime, locales: Handle) -> Result<()> {
    let first = if locales.is_object() { rt.get(locales, 0u64)? } else { locales };
    if first.is_undefined() {
        return Ok(());
    }
    let tag = rt.to_string(first)?;
    let is_english = |units: Units<'_>| {
        let is = |known: &&str| {
            units.len() == known.len() && units.to_string().eq_ignore_ascii_case(known)
        };
        ["en", "en-US", "default"].iter().any(is)
    };
    if rt.with_units(tag, is_english) {
        return Ok(());
    }
    let tag = rt.describe(tag);
    Err(refusal(rt, format_args!("The locale {tag}")))
}

fn require_plain(rt: &mut Runtime, locales: Handle, options: Handle, names: &str) -> Result<()> {
    require_english(rt, locales)?;
    for name in names.split(' ').filter(|_| !options.is_undefined()) {
        if !rt.turn(|rt| rt.get(options, name).map(Handle::is_undefined))? {
            return Err(refusal(rt, format_args!("The option {name}")));
        }
    }
    Ok(())
}

pub fn number_to_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (number, fraction) = (number::this_number(rt, &call)?, fraction_digits(rt, &call)?);
    let sign = if number.is_sign_negative() && !number.is_nan() { "-" } else { "" };
    if !number.is_finite() {
        return Ok(rt.string(&format!("{sign}{}", if number.is_nan() { "NaN" } else { "∞" })));
    }
    let (whole, digits) = rounded(number, fraction.1);
    grouped(rt, sign, &whole, &digits, fraction.0)
}

/// The digits before and after the point. It is the shortest form that is rounded, with a half going up.
fn rounded(number: f64, places: usize) -> (String, String) {
    let text = number.abs().to_string();
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let (kept, dropped) = fraction.split_at(places.min(fraction.len()));
    let mut digits = [b"0", whole.as_bytes(), kept.as_bytes()].concat();
    if dropped >= "5" {
        let last = digits.iter().rposition(|&digit| digit != b'9').unwrap_or(0);
        digits[last] += 1;
        digits[last + 1..].fill(b'0');
    }
    let digits = String::from_utf8_lossy(digits.strip_prefix(b"0").unwrap_or(&digits));
    let (whole, fraction) = digits.split_at(digits.len() - kept.len());
    (whole.to_owned(), fraction.to_owned())
}

pub fn bigint_to_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (value, (least, _)) = (bigint::value_of(rt, call)?, fraction_digits(rt, &call)?);
    let text = rt.bigint_text(value, 10)?;
    let text = rt.with_units(text, |units| units.to_string());
    let (sign, whole) = text.split_at(usize::from(text.starts_with('-')));
    grouped(rt, sign, whole, "", least)
}

/// The fewest and the most, which are the only options of a number that are honoured.
fn fraction_digits(rt: &mut Runtime, call: &Call) -> Result<(usize, usize)> {
    let options = call.arg(1);
    require_plain(rt, call.arg(0), options, NUMBER_OPTIONS)?;
    let mut read = |name: &str| {
        let value = if options.is_undefined() { options } else { rt.get(options, name)? };
        match (!value.is_undefined()).then(|| rt.to_number(value)).transpose()? {
            Some(count) if !(0.0..=100.0).contains(&count) => {
                Err(rt.range_error(format_args!("{name} must be between 0 and 100")))
            }
            count => Ok(count.map(|count| count as usize)),
        }
    };
    match (read("minimumFractionDigits")?.unwrap_or(0), read("maximumFractionDigits")?) {
        (least, Some(most)) if most < least => {
            Err(rt.range_error("maximumFractionDigits is less than minimumFractionDigits"))
        }
        (least, most) => Ok((least, most.unwrap_or(least.max(3)))),
    }
}

fn grouped(
    rt: &mut Runtime,
    sign: &str,
    whole: &str,
    fraction: &str,
    least: usize,
) -> Result<Handle> {
    rt.spend((whole.len() + fraction.len()) / 16)?;
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let fraction = format!("{:0<least$}", fraction.trim_end_matches('0'));
    let point = if fraction.is_empty() { "" } else { "." };
    Ok(rt.string(&format!("{sign}{}{point}{fraction}", groups.join(","))))
}

pub fn date_to_string<const DATE: bool, const TIME: bool>(
    rt: &mut Runtime,
    call: Call,
) -> Result<Handle> {
    let time = date::clip(date::this_time(rt, &call)?);
    if time.is_nan() {
        return Ok(rt.string("Invalid Date"));
    }
    require_plain(rt, call.arg(0), call.arg(1), DATE_OPTIONS)?;
    let [year, month, day, hours, minutes, seconds, ..] =
        date::Zone::Local(rt.host.time_zone()).fields(time);
    let year = if year > 0 { year } else { 1 - year };
    let date = DATE.then(|| format!("{}/{day}/{year}", month + 1));
    let (hour, period) = ((hours + 11) % 12 + 1, if hours < 12 { "AM" } else { "PM" });
    let clock = TIME.then(|| format!("{hour}:{minutes:02}:{seconds:02} {period}"));
    Ok(rt.string(&date.into_iter().chain(clock).collect::<Vec<_>>().join(", ")))
}

pub fn to_case<const UPPER: bool>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let text = string::this_string(rt, &call)?;
    require_english(rt, call.arg(0))?;
    string::convert_case(rt, text, UPPER)
}

/// Orders by letters, then by accents, then with lower case first. Letters go by their code points.
fn compare(rt: &mut Runtime, call: Call) -> Result<Handle> {
    /// For the decomposed text.
    const BYTES_PER_UNIT: usize = 16;
    let (a, b) = (string::this_string(rt, &call)?, rt.to_string(call.arg(0))?);
    require_plain(rt, call.arg(1), call.arg(2), COLLATOR_OPTIONS)?;
    let length = rt.string_length(a) + rt.string_length(b);
    rt.spend(length / 4)?;
    rt.reserve(length * BYTES_PER_UNIT)?;
    let order = rt.interruptible(length, |rt| {
        let [a, b] = [a, b].map(|text| rt.with_units(text, decomposed));
        let classes = CanonicalCombiningClassMapBorrowed::new();
        let is_letter = |&letter: &char| classes.get_u8(letter) == 0;
        let letters = folded(&a).filter(is_letter).cmp(folded(&b).filter(is_letter));
        letters.then_with(|| folded(&a).cmp(folded(&b))).then_with(|| b.cmp(&a))
    })?;
    Ok(Handle::int(order as i32))
}

fn decomposed(units: Units<'_>) -> Vec<char> {
    let letters = char::decode_utf16(budget::paced(units.iter()));
    let letters = letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER));
    DecomposingNormalizerBorrowed::new_nfd().normalize_iter(letters).collect()
}

fn folded(letters: &[char]) -> impl Iterator<Item = char> {
    budget::paced(letters).flat_map(|letter| letter.to_lowercase())
}
