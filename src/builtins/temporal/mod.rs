//! `Temporal`: <https://tc39.es/proposal-temporal/>
//!
//! `temporal_rs` does the arithmetic, and its types are the payloads. What is here reads the
//! arguments, in the order that a script can observe.

mod class;
mod duration;
mod fields;
mod instant;
mod now;
mod options;
mod plain_date;
mod plain_date_time;
mod plain_month_day;
mod plain_time;
mod plain_year_month;
mod span;
mod zoned_date_time;
mod zones;

pub use class::argument;
pub use instant::from_time_value;

use super::intl;
use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use class::*;
use temporal_rs::{
    Calendar, Duration, Instant, MonthCode, PlainDate, PlainDateTime, PlainMonthDay, PlainTime,
    PlainYearMonth, Sign, TemporalResult, TimeZone, TinyAsciiStr, UtcOffset, ZonedDateTime,
};
use zones::Zones;

pub static TEMPORAL: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("Now", &now::NOW),
        link("PlainDate", &plain_date::CLASS),
        link("PlainTime", &plain_time::CLASS),
        link("PlainDateTime", &plain_date_time::CLASS),
        link("ZonedDateTime", &zoned_date_time::CLASS),
        link("Duration", &duration::CLASS),
        link("Instant", &instant::CLASS),
        link("PlainYearMonth", &plain_year_month::CLASS),
        link("PlainMonthDay", &plain_month_day::CLASS),
        to_string_tag("Temporal"),
    ],
);
