//! `Date`: <https://tc39.es/ecma262/#sec-date-objects>

mod calendar;
mod format;
mod parse;

pub use calendar::{Zone, clip};
pub use format::iso;

use super::localized;
use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Hint, Result, Runtime};
use Clocks::{Local, Utc};
use calendar::*;

pub static DATE: Intrinsic = Intrinsic::function(
    constructor("Date", 7, date),
    &DATE_PROTOTYPE,
    &[
        method("now", 0, |rt, _| Ok(Handle::number(rt.host.date()))),
        method("parse", 1, |rt, call| parse_value(rt, call.arg(0)).map(Handle::number)),
        method("UTC", 7, |rt, call| from_arguments(rt, call, Utc).map(Handle::number)),
    ],
);

/// Whether a method goes by the VM's time zone or by UTC.
#[derive(Clone, Copy)]
enum Clocks {
    Local,
    Utc,
}

impl Clocks {
    /// Lends out the zone. The VM's is looked up on its first use, and then kept for the leaves.
    fn with_zone<R>(self, rt: &Runtime, work: impl FnOnce(Zone) -> R) -> R {
        rt.enter(|cx| match self {
            Local => work(Zone::Local(cx.time_zone.get_or_init(|| rt.host.time_zone().clone()))),
            Utc => work(Zone::Utc),
        })
    }

    #[inline]
    fn known_zone(self, cx: Ctx<'_>) -> Option<Zone<'_>> {
        match self {
            Local => cx.state().time_zone.get().map(Zone::Local),
            Utc => Some(Zone::Utc),
        }
    }
}

/// A method that works out a number from a valid time.
macro_rules! reader {
    ($name:literal, $clocks:expr, $field:ident) => {
        reader!($name, $clocks, |zone, time| zone.fields(time)[$field].into())
    };
    ($name:literal, $clocks:expr, $read:expr) => {
        method($name, 0, |rt, call| {
            let time = this_time(rt, &call)?;
            Ok(Handle::number($clocks.with_zone(rt, |zone| read(zone, time, $read))))
        })
        .leaf(|cx, this, _| {
            Some(Value::number(read($clocks.known_zone(cx)?, time_of(this)?, $read)))
        })
    };
}

/// A method that sets up to `$count` fields, from `$first` on.
macro_rules! writer {
    ($name:literal, $count:literal, $clocks:expr, $first:expr) => {
        method($name, $count, |rt, call| {
            set_fields(rt, call, $clocks, $first..$first + $count, |year| year)
        })
    };
}

pub static DATE_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &DATE),
        reader!("getDate", Local, DAY),
        reader!("getDay", Local, WEEKDAY),
        reader!("getFullYear", Local, YEAR),
        reader!("getHours", Local, HOURS),
        reader!("getMilliseconds", Local, MILLISECONDS),
        reader!("getMinutes", Local, MINUTES),
        reader!("getMonth", Local, MONTH),
        reader!("getSeconds", Local, SECONDS),
        reader!("getTime", Utc, |_, time| time),
        reader!("getTimezoneOffset", Local, |zone, time| (0.0 - zone.offset_at(time)) / MINUTE),
        reader!("getUTCDate", Utc, DAY),
        reader!("getUTCDay", Utc, WEEKDAY),
        reader!("getUTCFullYear", Utc, YEAR),
        reader!("getUTCHours", Utc, HOURS),
        reader!("getUTCMilliseconds", Utc, MILLISECONDS),
        reader!("getUTCMinutes", Utc, MINUTES),
        reader!("getUTCMonth", Utc, MONTH),
        reader!("getUTCSeconds", Utc, SECONDS),
        reader!("getYear", Local, |zone, time| (zone.fields(time)[YEAR] - 1900).into()),
        writer!("setDate", 1, Local, DAY),
        writer!("setFullYear", 3, Local, YEAR),
        writer!("setHours", 4, Local, HOURS),
        writer!("setMilliseconds", 1, Local, MILLISECONDS),
        writer!("setMinutes", 3, Local, MINUTES),
        writer!("setMonth", 2, Local, MONTH),
        writer!("setSeconds", 2, Local, SECONDS),
        method("setTime", 1, set_time),
        writer!("setUTCDate", 1, Utc, DAY),
        writer!("setUTCFullYear", 3, Utc, YEAR),
        writer!("setUTCHours", 4, Utc, HOURS),
        writer!("setUTCMilliseconds", 1, Utc, MILLISECONDS),
        writer!("setUTCMinutes", 3, Utc, MINUTES),
        writer!("setUTCMonth", 2, Utc, MONTH),
        writer!("setUTCSeconds", 2, Utc, SECONDS),
        method("setYear", 1, |rt, call| set_fields(rt, call, Local, YEAR..MONTH, full_year)),
        method("toDateString", 0, |rt, call| show(rt, call, format::date)),
        method("toISOString", 0, to_iso_string),
        method("toJSON", 1, to_json),
        method("toLocaleDateString", 0, localized::date_to_string::<true, false>),
        method("toLocaleString", 0, localized::date_to_string::<true, true>),
        method("toLocaleTimeString", 0, localized::date_to_string::<false, true>),
        method("toString", 0, |rt, call| show(rt, call, format::full)),
        #[cfg(feature = "intl")]
        method("toTemporalInstant", 0, |rt, call| {
            this_time(rt, &call).and_then(|time| super::temporal::from_time_value(rt, time))
        }),
        method("toTimeString", 0, |rt, call| show(rt, call, format::clock)),
        method("toUTCString", 0, |rt, call| show(rt, call, |_, time| format::utc(time))),
        alias("toGMTString", "toUTCString"),
        reader!("valueOf", Utc, |_, time| time),
        method("[Symbol.toPrimitive]", 1, to_primitive).attrs(Attrs::CONFIGURABLE),
    ],
);

fn date(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if !call.is_new() {
        let now = rt.host.date();
        return Ok(rt.string(&Local.with_zone(rt, |zone| format::full(zone, now))));
    }
    let time = match *call.args {
        [] => rt.host.date(),
        [value] => from_value(rt, value)?,
        _ => from_arguments(rt, call, Local)?,
    };
    let prototype = rt.prototype_for(call.new_target, &DATE_PROTOTYPE)?;
    Ok(rt.new_instance(Class::Date, prototype, &[Handle::number(time)]))
}

fn from_value(rt: &mut Runtime, value: Handle) -> Result<f64> {
    if let Some(time) = rt.enter(|cx| time_of(cx.value(value))) {
        return Ok(time);
    }
    let primitive = rt.to_primitive(value, Hint::Default)?;
    if primitive.is_string() {
        parse_value(rt, primitive)
    } else {
        rt.to_number(primitive).map(clip)
    }
}

fn parse_value(rt: &mut Runtime, value: Handle) -> Result<f64> {
    let text = rt.to_string(value)?;
    rt.passing(text, |rt| {
        Local.with_zone(rt, |zone| rt.with_units(text, |text| parse::parse(text, zone)))
    })
}

fn from_arguments(rt: &mut Runtime, call: Call, clocks: Clocks) -> Result<f64> {
    let mut fields = EPOCH;
    overwrite(rt, call, &mut fields[..WEEKDAY])?;
    fields[YEAR] = full_year(fields[YEAR]);
    Ok(clocks.with_zone(rt, |zone| zone.time(fields)))
}

/// Converts the first argument, and any others that were passed, into `fields`.
fn overwrite(rt: &mut Runtime, call: Call, fields: &mut [f64]) -> Result<()> {
    for (index, field) in fields.iter_mut().enumerate().take(call.args.len().max(1)) {
        *field = rt.to_number(call.arg(index))?;
    }
    Ok(())
}

/// A year of two digits lies in the 1900s.
fn full_year(year: f64) -> f64 {
    if (0.0..=99.0).contains(&year.trunc()) { 1900.0 + year.trunc() } else { year }
}

#[inline]
fn time_of(value: Value<'_>) -> Option<f64> {
    value.as_instance(Class::Date)?.field(Field::TIME).as_number()
}

pub fn this_time(rt: &mut Runtime, call: &Call) -> Result<f64> {
    rt.enter(|cx| time_of(cx.value(call.this)))
        .ok_or_else(|| rt.type_error("this is not a Date object."))
}

#[inline]
fn read(zone: Zone, time: f64, field: fn(Zone, f64) -> f64) -> f64 {
    if time.is_nan() { time } else { field(zone, time) }
}

fn store(rt: &Runtime, date: Handle, time: f64) -> Handle {
    rt.set_field(date, Field::TIME, Handle::number(time));
    Handle::number(time)
}

fn set_time(rt: &mut Runtime, call: Call) -> Result<Handle> {
    this_time(rt, &call)?;
    rt.to_number(call.arg(0)).map(|time| store(rt, call.this, clip(time)))
}

fn set_fields(
    rt: &mut Runtime,
    call: Call,
    clocks: Clocks,
    which: std::ops::Range<usize>,
    year: fn(f64) -> f64,
) -> Result<Handle> {
    let time = this_time(rt, &call)?;
    let mut fields = if time.is_nan() {
        EPOCH
    } else {
        clocks.with_zone(rt, |zone| zone.fields(time)).map(f64::from)
    };
    overwrite(rt, call, &mut fields[which.clone()])?;
    // Only a year can make an invalid date valid.
    if time.is_nan() && which.start != YEAR {
        return Ok(Handle::number(time));
    }
    fields[YEAR] = year(fields[YEAR]);
    Ok(store(rt, call.this, clocks.with_zone(rt, |zone| zone.time(fields))))
}

fn show(rt: &mut Runtime, call: Call, format: fn(Zone, f64) -> String) -> Result<Handle> {
    let time = this_time(rt, &call)?;
    Ok(if time.is_nan() {
        rt.string("Invalid Date")
    } else {
        rt.string(&Local.with_zone(rt, |zone| format(zone, time)))
    })
}

fn to_iso_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let time = this_time(rt, &call)?;
    if time.is_nan() {
        return Err(rt.range_error("Invalid time value"));
    }
    Ok(rt.string(&format::iso(time)))
}

fn to_json(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let object = rt.to_object(call.this)?;
    if rt.to_primitive(object, Hint::Number)?.as_number().is_some_and(|time| !time.is_finite()) {
        return Ok(Handle::NULL);
    }
    rt.invoke(object, "toISOString", &[])
}

fn to_primitive(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let object = rt.require_object(call.this)?;
    let is_hint =
        |name: Key| rt.enter(|cx| cx.value(call.arg(0)).strict_equals(cx, cx.value(name.handle())));
    if is_hint(Key::NUMBER) {
        rt.ordinary_to_primitive(object, Hint::Number)
    } else if is_hint(Key::DEFAULT) || is_hint(Key::STRING) {
        rt.ordinary_to_primitive(object, Hint::String)
    } else {
        Err(rt.expected(call.arg(0), "a valid hint"))
    }
}
