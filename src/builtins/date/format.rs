//! Dates as text. Each function takes a time that is not NaN.

use super::calendar::{MINUTE, MONTH, YEAR, Zone};

pub const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

/// Fills in a layout, in which `#` stands for the next number, `^` for it in two digits at least, `~`
/// in three and `&` in four, and `$` for the next name.
fn fill(layout: &str, numbers: &[i32], names: &[&str]) -> String {
    let (mut numbers, mut names) = (numbers.iter(), names.iter());
    let mut text = String::with_capacity(80);
    for mark in layout.bytes() {
        let width = match mark {
            b'#' => 1,
            b'^' => 2,
            b'~' => 3,
            b'&' => 4,
            b'$' => {
                text.extend(names.next().copied());
                continue;
            }
            _ => {
                text.push(mark.into());
                continue;
            }
        };
        let number = numbers.next().copied().unwrap_or(0);
        if number < 0 {
            text.push('-');
        }
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(number.unsigned_abs());
        (digits.len()..width).for_each(|_| text.push('0'));
        digits.bytes().for_each(|digit| text.push(digit.into()));
    }
    text
}

/// `Sat Jan 01 2000`
pub fn date(zone: Zone, time: f64) -> String {
    let [year, month, date, .., weekday] = zone.fields(time);
    fill("$ $ ^ &", &[date, year], &[WEEKDAYS[weekday as usize], MONTHS[month as usize]])
}

/// `13:00:00 GMT+0100 (CET)`
pub fn clock(zone: Zone, time: f64) -> String {
    let [_, _, _, hours, minutes, seconds, ..] = zone.fields(time);
    let offset = (zone.offset_at(time) / MINUTE) as i32;
    let names = [if offset < 0 { "-" } else { "+" }, &zone.name_at(time)];
    fill(
        "^:^:^ GMT$^^ ($)",
        &[hours, minutes, seconds, offset.abs() / 60, offset.abs() % 60],
        &names,
    )
}

pub fn full(zone: Zone, time: f64) -> String {
    date(zone, time) + " " + &clock(zone, time)
}

/// `Sat, 01 Jan 2000 12:00:00 GMT`
pub fn utc(time: f64) -> String {
    let [year, month, date, hours, minutes, seconds, _, weekday] = Zone::Utc.fields(time);
    let names = [WEEKDAYS[weekday as usize], MONTHS[month as usize]];
    fill("$, ^ $ & ^:^:^ GMT", &[date, year, hours, minutes, seconds], &names)
}

/// `2000-01-01T12:00:00.000Z`
pub fn iso(time: f64) -> String {
    let mut fields = Zone::Utc.fields(time);
    fields[MONTH] += 1;
    match fields[YEAR] {
        0..=9999 => fill("&-^-^T^:^:^.~Z", &fields, &[]),
        year => fill("$-^-^T^:^:^.~Z", &fields[MONTH..], &[&format!("{year:+07}")]),
    }
}
