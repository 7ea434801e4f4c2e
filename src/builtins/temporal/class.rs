//! What the classes of `Temporal` have in common.

use super::*;
use std::cmp::Ordering;
use std::sync::Arc;
use temporal_rs::error::ErrorKind;
use temporal_rs::options::{DifferenceSettings, Overflow, Unit};

/// The fuel for looking at one value, and the extra for a calendar that is not ISO 8601.
const FUEL: usize = 2;
const CALENDAR_FUEL: usize = 16;

/// One of the eight classes.
pub trait Temporal: Payload + Clone {
    fn prototype() -> &'static Intrinsic;

    /// What `from` gives. A method that takes a value of the class passes no options.
    fn convert(rt: &mut Runtime, value: Handle, options: Handle) -> Result<Self>;

    /// What `toJSON` gives.
    fn to_json(&self) -> TemporalResult<String>;

    fn to_locale_string(&self, rt: &mut Runtime, call: Call) -> Result<Handle> {
        intl::temporal_to_string(rt, call, None)
    }

    fn calendar_if_any(&self) -> Option<&Calendar> {
        None
    }

    /// Its year, if it has one.
    fn year_or_zero(&self) -> i32 {
        0
    }
}

/// Declares a class: its payload, its constructor as `CLASS`, and its `PROTOTYPE`.
macro_rules! class {
    ($type:ident($length:literal), [$($statics:expr),* $(,)?], [$($rows:expr),* $(,)?]) => {
        impl Payload for $type {
            const NAME: &'static str = concat!("Temporal.", stringify!($type));

            fn shown(&self) -> Shown<'_> {
                Shown::Text(self.to_json().unwrap_or_default())
            }
        }

        pub static CLASS: Intrinsic = Intrinsic::function(
            constructor(stringify!($type), $length, |rt, call| instantiate(rt, call, construct)),
            &PROTOTYPE,
            &[
                method("from", 1, |rt, call| {
                    let value = $type::convert(rt, call.arg(0), call.arg(1))?;
                    value.give(rt)
                }),
                $($statics),*
            ],
        );

        static PROTOTYPE: Intrinsic = Intrinsic::object(
            Some(&OBJECT_PROTOTYPE),
            &[
                link("constructor", &CLASS),
                $($rows,)*
                method("toJSON", 0, |rt, call| this::<$type>(rt, &call)?.to_json().give(rt)),
                method("toLocaleString", 0, |rt, call| this::<$type>(rt, &call)?.to_locale_string(rt, call)),
                method("valueOf", 0, |rt, _| {
                    Err(rt.type_error(format_args!("A {} has no primitive value", $type::NAME)))
                }),
                to_string_tag($type::NAME),
            ],
        );
    };
}

/// Getters that each call the method of `temporal_rs` that is named beside them.
macro_rules! getters {
    ($type:ident: $($name:literal $method:ident)*) => {
        include(&[$(getter($name, |rt, call| this::<$type>(rt, &call)?.$method().give(rt))),*])
    };
}

macro_rules! month_getters {
    ($type:ident) => {
        getters!($type:
            "calendarId" calendar "era" era "eraYear" era_year "year" year "month" month
            "monthCode" month_code "daysInMonth" days_in_month "daysInYear" days_in_year
            "monthsInYear" months_in_year "inLeapYear" in_leap_year
        )
    };
}

macro_rules! day_getters {
    ($type:ident) => {
        getters!($type:
            "day" day "dayOfWeek" day_of_week "dayOfYear" day_of_year "weekOfYear" week_of_year
            "yearOfWeek" year_of_week "daysInWeek" days_in_week
        )
    };
}

macro_rules! time_getters {
    ($type:ident) => {
        getters!($type:
            "hour" hour "minute" minute "second" second "millisecond" millisecond
            "microsecond" microsecond "nanosecond" nanosecond
        )
    };
}

pub(super) use {class, day_getters, getters, month_getters, time_getters};

/// Throws the library's error as the kind of error that it names.
pub fn check<T>(rt: &mut Runtime, result: TemporalResult<T>) -> Result<T> {
    result.map_err(|error| {
        let (kind, message) = (error.kind(), error.into_message());
        let message =
            if message.is_empty() { "The date, time or option is not valid" } else { message };
        if kind == ErrorKind::Type { rt.type_error(message) } else { rt.range_error(message) }
    })
}

/// What a method can return.
pub trait Give {
    fn give(self, rt: &mut Runtime) -> Result<Handle>;
}

impl<T: Temporal> Give for T {
    fn give(self, rt: &mut Runtime) -> Result<Handle> {
        pay_for(rt, &self)?;
        Ok(rt.new_payload(rt.intrinsic(T::prototype()), self, &[]))
    }
}

impl<T: Give> Give for TemporalResult<T> {
    fn give(self, rt: &mut Runtime) -> Result<Handle> {
        check(rt, self)?.give(rt)
    }
}

impl<T: Give> Give for Option<T> {
    fn give(self, rt: &mut Runtime) -> Result<Handle> {
        self.map_or(Ok(Handle::UNDEFINED), |value| value.give(rt))
    }
}

macro_rules! gives {
    ($($($type:ty),* => $give:expr;)*) => {$($(
        impl Give for $type {
            fn give(self, rt: &mut Runtime) -> Result<Handle> {
                let give: fn(&mut Runtime, Self) -> Handle = $give;
                Ok(give(rt, self))
            }
        }
    )*)*};
}

gives! {
    bool => |_, flag| Handle::bool(flag);
    f64 => |_, number| Handle::number(number);
    u8, u16, i32 => |_, number| Handle::number(number.into());
    i64, i128 => |_, number| Handle::number(number as f64);
    Ordering, Sign => |_, order| Handle::int(order as i32);
    String, TinyAsciiStr<16>, MonthCode => |rt, text| rt.string(text.as_str());
    &Calendar => |rt, calendar| rt.string(calendar.identifier());
}

impl Give for &temporal_rs::unix_time::EpochNanoseconds {
    fn give(self, rt: &mut Runtime) -> Result<Handle> {
        rt.bigint(self.as_i128().into())
    }
}

fn pay_for(rt: &mut Runtime, value: &impl Temporal) -> Result<()> {
    let is_iso = value.calendar_if_any().is_none_or(Calendar::is_iso);
    rt.spend(if is_iso { FUEL } else { FUEL + CALENDAR_FUEL })
}

pub fn this<T: Temporal>(rt: &mut Runtime, call: &Call) -> Result<Arc<T>> {
    let value = rt.this_payload::<T>(call)?;
    pay_for(rt, &*value).map(|()| value)
}

pub fn argument<T: Temporal>(rt: &mut Runtime, value: Handle) -> Result<T> {
    let value = T::convert(rt, value, Handle::UNDEFINED)?;
    pay_for(rt, &value).map(|()| value)
}

pub fn optional_argument<T: Temporal>(rt: &mut Runtime, value: Handle) -> Result<Option<T>> {
    (!value.is_undefined()).then(|| argument(rt, value)).transpose()
}

pub fn instantiate<T: Temporal>(
    rt: &mut Runtime,
    call: Call,
    construct: fn(&mut Runtime, Call) -> Result<TemporalResult<T>>,
) -> Result<Handle> {
    rt.require_new(&call)?;
    let value = construct(rt, call).and_then(|value| check(rt, value))?;
    pay_for(rt, &value)?;
    let prototype = rt.prototype_for(call.new_target, T::prototype())?;
    Ok(rt.new_payload(prototype, value, &[]))
}

pub fn compare<T: Temporal>(
    rt: &mut Runtime,
    call: Call,
    order: fn(&T, &T) -> Ordering,
) -> Result<Handle> {
    let (one, other) = (argument(rt, call.arg(0))?, argument(rt, call.arg(1))?);
    order(&one, &other).give(rt)
}

/// A method that takes one value of the class `U`, such as `equals`.
pub fn combine<T: Temporal, U: Temporal, R: Give>(
    rt: &mut Runtime,
    call: Call,
    work: fn(&T, &U) -> R,
) -> Result<Handle> {
    let (value, other) = (this(rt, &call)?, argument(rt, call.arg(0))?);
    work(&value, &other).give(rt)
}

/// `add` or `subtract`, for a class that has a calendar.
pub fn shift<T: Temporal>(
    rt: &mut Runtime,
    call: Call,
    work: fn(&T, &Duration, Option<Overflow>) -> TemporalResult<T>,
) -> Result<Handle> {
    let (value, duration) = (this::<T>(rt, &call)?, argument(rt, call.arg(0))?);
    let overflow = options::overflow(rt, call.arg(1))?;
    span::pay(rt, value.calendar_if_any(), span::years_in(&duration), false)?;
    work(&value, &duration, Some(overflow)).give(rt)
}

/// `until` or `since`
pub fn difference<T: Temporal>(
    rt: &mut Runtime,
    call: Call,
    work: fn(&T, &T, DifferenceSettings) -> TemporalResult<Duration>,
) -> Result<Handle> {
    let (value, other) = (this::<T>(rt, &call)?, argument::<T>(rt, call.arg(0))?);
    if value.calendar_if_any() != other.calendar_if_any() {
        return Err(rt.range_error("The two values have different calendars"));
    }
    let settings = options::difference(rt, call.arg(1))?;
    let counts_months = settings.largest_unit.max(settings.smallest_unit) == Some(Unit::Month);
    let years = f64::from(value.year_or_zero().abs_diff(other.year_or_zero()));
    span::pay(rt, value.calendar_if_any(), years, counts_months)?;
    work(&value, &other, settings).give(rt)
}

pub fn round<T: Temporal>(
    rt: &mut Runtime,
    call: Call,
    work: fn(&T, temporal_rs::options::RoundingOptions) -> TemporalResult<T>,
) -> Result<Handle> {
    let value = this(rt, &call)?;
    work(&value, options::rounding(rt, call.arg(0))?).give(rt)
}

pub fn with_calendar<T: Temporal>(
    rt: &mut Runtime,
    call: Call,
    work: fn(&T, Calendar) -> T,
) -> Result<Handle> {
    let value = this(rt, &call)?;
    work(&value, fields::calendar_like(rt, call.arg(0))?).give(rt)
}

/// A `toString` whose only option is `calendarName`.
pub fn date_to_string<T: Temporal>(
    rt: &mut Runtime,
    call: Call,
    work: fn(&T, temporal_rs::options::DisplayCalendar) -> String,
) -> Result<Handle> {
    let value = this(rt, &call)?;
    work(&value, options::word(rt, call.arg(0), "calendarName")?.unwrap_or_default()).give(rt)
}
