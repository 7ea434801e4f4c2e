//! Reading options. An options argument is `undefined` or an object.

use super::*;
use std::str::FromStr;
use temporal_rs::options::*;
use temporal_rs::parsers::Precision;

pub fn get(rt: &mut Runtime, options: Handle, name: &str) -> Result<Option<Handle>> {
    if options.is_undefined() {
        return Ok(None);
    }
    let value = rt.require_object(options).and_then(|options| rt.get(options, name))?;
    Ok(Some(value).filter(|value| !value.is_undefined()))
}

fn parse_word<T: FromStr>(rt: &mut Runtime, value: Handle, name: &str) -> Result<T> {
    let string = rt.to_string(value)?;
    let text = rt.enter(|cx| cx.string(string).excerpt(cx));
    text.parse()
        .map_err(|_| rt.range_error(format_args!("'{text}' is not a valid value for {name}")))
}

/// An option that is one of some words.
pub fn word<T: FromStr>(rt: &mut Runtime, options: Handle, name: &str) -> Result<Option<T>> {
    get(rt, options, name)?.map(|value| parse_word(rt, value, name)).transpose()
}

pub fn overflow(rt: &mut Runtime, options: Handle) -> Result<Overflow> {
    word(rt, options, "overflow").map(Option::unwrap_or_default)
}

/// The options of a method that needs some, and takes a string for the one called `name`.
pub fn or_shorthand(rt: &mut Runtime, given: Handle, name: &str) -> Result<Handle> {
    if !given.is_string() {
        return rt.require_object(given);
    }
    let options = rt.new_instance(Class::Plain, Handle::NULL, &[]);
    rt.create_property(options, name, given).map(|()| options)
}

/// The increment, the mode and the smallest unit.
pub fn rounding_steps(rt: &mut Runtime, options: Handle) -> Result<RoundingOptions> {
    let mut rounding = RoundingOptions::default();
    if let Some(increment) = get(rt, options, "roundingIncrement")? {
        let increment = fields::truncated(rt, increment)?;
        rounding.increment = Some(check(rt, increment.try_into())?);
    }
    rounding.rounding_mode = word(rt, options, "roundingMode")?;
    rounding.smallest_unit = word(rt, options, "smallestUnit")?;
    Ok(rounding)
}

pub fn rounding(rt: &mut Runtime, given: Handle) -> Result<RoundingOptions> {
    or_shorthand(rt, given, "smallestUnit").and_then(|options| rounding_steps(rt, options))
}

pub fn difference(rt: &mut Runtime, options: Handle) -> Result<DifferenceSettings> {
    let mut settings = DifferenceSettings::default();
    settings.largest_unit = word(rt, options, "largestUnit")?;
    let steps = rounding_steps(rt, options)?;
    (settings.increment, settings.rounding_mode) = (steps.increment, steps.rounding_mode);
    settings.smallest_unit = steps.smallest_unit;
    Ok(settings)
}

pub fn fraction_digits(rt: &mut Runtime, options: Handle) -> Result<Precision> {
    let Some(value) = get(rt, options, "fractionalSecondDigits")? else {
        return Ok(Precision::Auto);
    };
    match value.as_number() {
        Some(digits @ 0.0..10.0) => Ok(Precision::Digit(digits as u8)),
        None if rt.to_utf8(value)? == "auto" => Ok(Precision::Auto),
        _ => Err(rt.range_error("fractionalSecondDigits must be 'auto' or from 0 to 9")),
    }
}

/// The rest of the options for how a time is written.
pub fn with_precision(
    rt: &mut Runtime,
    options: Handle,
    precision: Precision,
) -> Result<ToStringRoundingOptions> {
    let rounding_mode = word(rt, options, "roundingMode")?;
    Ok(ToStringRoundingOptions {
        precision,
        rounding_mode,
        smallest_unit: word(rt, options, "smallestUnit")?,
    })
}

pub fn precision(rt: &mut Runtime, options: Handle) -> Result<ToStringRoundingOptions> {
    fraction_digits(rt, options).and_then(|digits| with_precision(rt, options, digits))
}
