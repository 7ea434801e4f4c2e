//! A time as the clocks and the calendar of one place show it.

use super::calendar::Calendar;
use crate::time_zone::TimeZone;
use icu_calendar::Date;
use icu_calendar::types::{MonthInfo, RataDie, Weekday, YearInfo};

const DAY: i64 = 86_400_000;
/// The number of 1 January 1970, counted from the start of the year 1.
const EPOCH_DAY: i64 = 719_163;

pub struct Moment {
    pub year: YearInfo,
    pub month: MonthInfo,
    pub day: u8,
    pub weekday: Weekday,
    /// Since midnight.
    pub milliseconds: u32,
    /// Since 1970 in UTC.
    pub second: i64,
    /// Of the zone, in seconds.
    pub offset: i32,
}

impl Moment {
    /// At so many milliseconds since 1970.
    pub fn new(time: i64, zone: &TimeZone, calendar: Calendar) -> Self {
        let offset = zone.offset_at(time);
        let local = time + i64::from(offset) * 1000;
        let day = RataDie::new(local.div_euclid(DAY) + EPOCH_DAY);
        let date = Date::from_rata_die(day, calendar.arithmetic());
        Moment {
            year: date.year(),
            month: date.month(),
            day: date.day_of_month().0,
            weekday: day.into(),
            milliseconds: local.rem_euclid(DAY) as u32,
            second: time.div_euclid(1000),
            offset,
        }
    }

    pub fn hour(&self) -> u32 {
        self.milliseconds / 3_600_000
    }
}
