//! Time values, their calendar fields, and the local time zone.
//!
//! jiff's years end at 9999 and JavaScript's at 275760. The calendar repeats every 400 years, so a
//! time is moved into jiff's range by whole cycles.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use std::sync::LazyLock;

pub const MINUTE: f64 = 60_000.0;
const WHOLE_DAY: f64 = 86_400_000.0;
const MAX_TIME: f64 = 8.64e15;
const CYCLE_DAYS: i64 = 146_097;
const CYCLE: i64 = CYCLE_DAYS * WHOLE_DAY as i64;

static LOCAL_ZONE: LazyLock<TimeZone> = LazyLock::new(|| {
    // WebAssembly has no zone to find, and looking would link the whole database.
    let found = if cfg!(target_family = "wasm") { None } else { TimeZone::try_system().ok() };
    found.unwrap_or(TimeZone::UTC)
});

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

/// The second of a finite time, moved by the fewest cycles that bring it into jiff's range, and
/// their number.
fn in_range(time: f64) -> (Timestamp, i64) {
    let time = time as i64;
    let cycles = time / CYCLE - (time / CYCLE).clamp(-16, 16);
    (Timestamp::from_second((time - cycles * CYCLE).div_euclid(1000)).unwrap_or_default(), cycles)
}

fn civil(instant: Timestamp) -> DateTime {
    Offset::UTC.to_datetime(instant)
}

/// The fields of a time that is not NaN.
fn split(time: f64) -> Fields<i32> {
    let (instant, cycles) = in_range(time);
    let civil = civil(instant);
    [
        i32::from(civil.year()) + 400 * cycles as i32,
        (civil.month() - 1).into(),
        civil.day().into(),
        civil.hour().into(),
        civil.minute().into(),
        civil.second().into(),
        (time as i64).rem_euclid(1000) as i32,
        civil.weekday().to_sunday_zero_offset().into(),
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

/// The local zone's offset in milliseconds, at a time that is not NaN.
pub fn offset_at(time: f64) -> f64 {
    f64::from(LOCAL_ZONE.to_offset(in_range(time).0).seconds()) * 1000.0
}

pub fn zone_name_at(time: f64) -> String {
    match LOCAL_ZONE.to_offset_info(in_range(time).0).abbreviation() {
        "UTC" => "Coordinated Universal Time".to_owned(),
        abbreviation => abbreviation.to_owned(),
    }
}

/// The time at which local clocks show `local`. Around a change, the earlier offset holds.
fn from_local(local: f64) -> f64 {
    if local.is_nan() || local.abs() > MAX_TIME + 2.0 * WHOLE_DAY {
        return f64::NAN;
    }
    let (AmbiguousOffset::Unambiguous { offset }
    | AmbiguousOffset::Gap { before: offset, .. }
    | AmbiguousOffset::Fold { before: offset, .. }) =
        LOCAL_ZONE.to_ambiguous_timestamp(civil(in_range(local).0)).offset();
    local - f64::from(offset.seconds()) * 1000.0
}

#[derive(Clone, Copy, PartialEq)]
pub enum Zone {
    Local,
    Utc,
}

impl Zone {
    pub fn fields(self, time: f64) -> Fields<i32> {
        split(if self == Zone::Local { time + offset_at(time) } else { time })
    }

    pub fn time(self, fields: Fields<f64>) -> f64 {
        clip(if self == Zone::Local { from_local(join(fields)) } else { join(fields) })
    }
}
