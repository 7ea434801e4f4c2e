//! Time values, and their calendar fields in a time zone.

use crate::time_zone::{CYCLE_DAYS, TimeZone, in_range};
use jiff::civil::Date;
use jiff::tz::Offset;

pub const MINUTE: f64 = 60_000.0;
const WHOLE_DAY: f64 = 86_400_000.0;
const MAX_TIME: f64 = 8.64e15;

// The places in `Fields`. Months count from 0, and days of the month from 1.
pub const YEAR: usize = 0;
pub const MONTH: usize = 1;
pub const DAY: usize = 2;
pub const HOURS: usize = 3;
pub const MINUTES: usize = 4;
pub const SECONDS: usize = 5;
pub const MILLISECONDS: usize = 6;
/// Sunday is 0. It is ignored in making a time.
pub const WEEKDAY: usize = 7;

pub type Fields<T> = [T; 8];

/// The fields of the time 0.
pub const EPOCH: Fields<f64> = [1970.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 4.0];

/// A whole number of milliseconds in the range of `Date`, or NaN.
pub fn clip(time: f64) -> f64 {
    if time.abs() <= MAX_TIME { time as i64 as f64 } else { f64::NAN }
}

/// The fields of a time that is not NaN. It is inlined, so that a caller pays only for those it reads.
#[inline(always)]
fn split(time: f64) -> Fields<i32> {
    let days = (time as i64).div_euclid(WHOLE_DAY as i64);
    let of_day = (time as i64).rem_euclid(WHOLE_DAY as i64) as i32;
    let (midnight, cycles) = in_range(days * 86_400);
    let date = Offset::UTC.to_datetime(midnight).date();
    [
        i32::from(date.year()) + 400 * cycles as i32,
        (date.month() - 1).into(),
        date.day().into(),
        of_day / 3_600_000,
        of_day / 60_000 % 60,
        of_day / 1000 % 60,
        of_day % 1000,
        (days + EPOCH[WEEKDAY] as i64).rem_euclid(7) as i32,
    ]
}

/// The time for fields of any size, which carry into one another. It is not finite unless they are.
pub fn join(fields: Fields<f64>) -> f64 {
    /// Further out, a day's number is not exact.
    const MAX_MONTHS: f64 = 1e14;
    let whole =
        |field: f64| if field.abs() < MAX_MONTHS { field as i64 as f64 } else { field.trunc() };
    let [year, month, date, hours, minutes, seconds, milliseconds, _] = fields.map(whole);
    let Some(months) = Some(year * 12.0 + month).filter(|months| months.abs() < MAX_MONTHS) else {
        return f64::NAN;
    };
    let (cycles, months) =
        ((months as i64).div_euclid(400 * 12), (months as i64).rem_euclid(400 * 12));
    let Ok(first) = Date::new((months / 12) as i16, (months % 12) as i8 + 1, 1) else {
        return f64::NAN;
    };
    let within_cycle = first.duration_since(Date::constant(1970, 1, 1)).as_hours() / 24;
    let days = (cycles * CYCLE_DAYS + within_cycle) as f64 + date - 1.0;
    days * WHOLE_DAY
        + (hours * (60.0 * MINUTE) + minutes * MINUTE + seconds * 1000.0 + milliseconds)
}

/// The clocks that a time is read on.
#[derive(Clone, Copy)]
pub enum Zone<'a> {
    Local(&'a TimeZone),
    Utc,
}

impl Zone<'_> {
    /// In milliseconds, at a time that is not NaN.
    pub fn offset_at(self, time: f64) -> f64 {
        let Zone::Local(zone) = self else { return 0.0 };
        f64::from(zone.offset_at(time as i64)) * 1000.0
    }

    pub fn name_at(self, time: f64) -> String {
        let name = match self {
            Zone::Local(zone) => {
                Some(zone.abbreviation_at(time as i64)).filter(|name| name != "UTC")
            }
            Zone::Utc => None,
        };
        name.unwrap_or_else(|| "Coordinated Universal Time".to_owned())
    }

    #[inline(always)]
    pub fn fields(self, time: f64) -> Fields<i32> {
        split(time + self.offset_at(time))
    }

    /// The time at which the clocks show `fields`. Around a change, the earlier offset holds.
    pub fn time(self, fields: Fields<f64>) -> f64 {
        match (self, join(fields)) {
            (Zone::Local(zone), local) if local.abs() <= MAX_TIME + 2.0 * WHOLE_DAY => {
                let [before, _] = zone.offsets_around((local as i64).div_euclid(1000));
                clip(local - f64::from(before) * 1000.0)
            }
            (_, time) => clip(time),
        }
    }
}
