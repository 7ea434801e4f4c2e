//! Dates as text. Each function takes a time that is not NaN.

use super::calendar::{MINUTE, Zone, offset_at, zone_name_at};

pub const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

fn year_text(year: i32) -> String {
    if year < 0 { format!("{year:05}") } else { format!("{year:04}") }
}

/// `Sat Jan 01 2000`
pub fn date(time: f64) -> String {
    let [year, month, date, .., weekday] = Zone::Local.fields(time);
    format!(
        "{} {} {date:02} {}",
        WEEKDAYS[weekday as usize],
        MONTHS[month as usize],
        year_text(year)
    )
}

/// `13:00:00 GMT+0100 (CET)`
pub fn clock(time: f64) -> String {
    let [_, _, _, hours, minutes, seconds, ..] = Zone::Local.fields(time);
    let offset = (offset_at(time) / MINUTE) as i32;
    let (offset, name) = (offset / 60 * 100 + offset % 60, zone_name_at(time));
    format!("{hours:02}:{minutes:02}:{seconds:02} GMT{offset:+05} ({name})")
}

pub fn full(time: f64) -> String {
    format!("{} {}", date(time), clock(time))
}

/// `Sat, 01 Jan 2000 12:00:00 GMT`
pub fn utc(time: f64) -> String {
    let [year, month, date, hours, minutes, seconds, _, weekday] = Zone::Utc.fields(time);
    let (weekday, month, year) =
        (WEEKDAYS[weekday as usize], MONTHS[month as usize], year_text(year));
    format!("{weekday}, {date:02} {month} {year} {hours:02}:{minutes:02}:{seconds:02} GMT")
}

/// `2000-01-01T12:00:00.000Z`
pub fn iso(time: f64) -> String {
    let [year, month, date, hours, minutes, seconds, milliseconds, _] = Zone::Utc.fields(time);
    let year = if (0..=9999).contains(&year) { year_text(year) } else { format!("{year:+07}") };
    format!(
        "{year}-{:02}-{date:02}T{hours:02}:{minutes:02}:{seconds:02}.{milliseconds:03}Z",
        month + 1
    )
}

/// `1/31/2000`
pub fn locale_date(time: f64) -> String {
    let [year, month, date, ..] = Zone::Local.fields(time);
    format!("{}/{date}/{year}", month + 1)
}

/// `1:00:00 PM`
pub fn locale_clock(time: f64) -> String {
    let [_, _, _, hours, minutes, seconds, ..] = Zone::Local.fields(time);
    let half = if hours < 12 { "AM" } else { "PM" };
    format!("{}:{minutes:02}:{seconds:02} {half}", (hours + 11) % 12 + 1)
}

pub fn locale_full(time: f64) -> String {
    format!("{}, {}", locale_date(time), locale_clock(time))
}
