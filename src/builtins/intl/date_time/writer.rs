//! Writing a moment by a pattern, whose names have been looked up beforehand.

use super::super::numbering::Numbering;
use super::super::parts::{LITERAL, Parts};
use super::calendar::Data;
use super::conventions::Conventions;
use super::moment::Moment;
use super::pattern::{FIRST_YEAR, Item, NAMED_DAY, zone_style};
use super::zone_names::{NAMER_BYTES, ZoneNamer, namer};
use crate::locale::load;
use crate::time_zone::TimeZone;
use icu_calendar::types::{LeapStatus, MonthInfo};
use icu_datetime::provider::Baked;
use icu_datetime::provider::names::*;
use icu_pattern::SinglePlaceholderPattern;
use icu_provider::DataPayload;

enum Step {
    Text(String),
    /// A field in figures: its letter and count.
    Number(u8, u8),
    Era(Data<YearNames<'static>>),
    YearName(Data<YearNames<'static>>),
    Month(Data<MonthNames<'static>>, u8),
    Weekday(DataPayload<DatetimeNamesWeekdayV1>),
    /// The name for each hour, and another for noon itself.
    Period(Vec<String>),
    Zone(ZoneNamer),
}

pub struct Writer(Vec<Step>);

/// ICU4X's attribute for the names of a field of this count.
fn width(count: u8, stands_alone: bool) -> &'static str {
    let widths = if stands_alone { ["3s", "5s", "4s"] } else { ["3", "5", "4"] };
    widths[usize::from(count.clamp(3, 5) - 3)]
}

impl Writer {
    pub fn new(items: &[Item], conventions: &Conventions, zone: &TimeZone) -> Self {
        let mut steps = Vec::with_capacity(items.len());
        for &item in items {
            match (item, steps.last_mut()) {
                (Item::Literal(letter), Some(Step::Text(text))) => text.push(letter),
                (Item::Literal(letter), _) => steps.push(Step::Text(letter.into())),
                (Item::Field(letter, count), _) => {
                    let named = Self::named_step(letter, count, conventions, zone);
                    steps.push(named.unwrap_or(Step::Number(letter, count)));
                }
                (Item::Slot(_), _) => {}
            }
        }
        Writer(steps)
    }

    fn named_step(
        letter: u8,
        count: u8,
        conventions: &Conventions,
        zone: &TimeZone,
    ) -> Option<Step> {
        let Conventions { locale, calendar, .. } = conventions;
        Some(match letter {
            b'G' => Step::Era(calendar.years(locale, width(count, false))?),
            b'U' => Step::YearName(calendar.years(locale, width(count, false))?),
            b'M' | b'L' if count < 3 => Step::Month(calendar.months(locale, "1")?, count),
            b'M' | b'L' => Step::Month(calendar.months(locale, width(count, letter == b'L'))?, 1),
            b'E' | b'e' | b'c' => Step::Weekday(load(Baked, locale, width(count, letter == b'c'))?),
            b'a' | b'b' | b'B' => Step::Period(day_periods(conventions, count, letter == b'B')?),
            b'z' | b'O' | b'v' => Step::Zone(namer(conventions, zone, zone_style((letter, count)))),
            _ => return None,
        })
    }

    pub fn owned_bytes(&self) -> usize {
        let owned = self.0.iter().map(|step| match step {
            Step::Text(text) => text.capacity(),
            Step::Period(names) => names.iter().map(|name| size_of::<String>() + name.len()).sum(),
            Step::Zone(_) => NAMER_BYTES,
            _ => 0,
        });
        self.0.capacity() * size_of::<Step>() + owned.sum::<usize>()
    }

    pub fn write(&self, moment: &Moment, numbering: &Numbering, out: &mut Parts) {
        for step in &self.0 {
            match step {
                Step::Text(text) => out.push(LITERAL, text),
                Step::Number(letter, count) => {
                    write_number(*letter, *count, moment, numbering, out)
                }
                Step::Era(names) => {
                    let index = moment.year.era().and_then(|year| year.era_index);
                    out.push("era", year_name(names.get(), index).unwrap_or_default());
                }
                Step::YearName(names) => {
                    let index = moment.year.cyclic().map(|year| year.year - 1);
                    out.push("yearName", year_name(names.get(), index).unwrap_or_default());
                }
                Step::Month(names, digits) => {
                    write_month(names.get(), moment.month, *digits, numbering, &mut out.text);
                    out.close("month");
                }
                Step::Weekday(names) => {
                    out.push("weekday", names.get().get(moment.weekday).unwrap_or_default());
                }
                Step::Period(names) => {
                    let is_noon = moment.milliseconds / 1000 == 12 * 3600;
                    out.push("dayPeriod", &names[period_index(names, moment.hour(), is_noon)]);
                }
                Step::Zone(name) => {
                    name(moment.second, moment.offset, &mut out.text);
                    out.close("timeZoneName");
                }
            }
        }
    }
}

fn year_name<'a>(names: &'a YearNames<'_>, index: Option<u8>) -> Option<&'a str> {
    let (YearNames::FixedEras(names) | YearNames::Cyclic(names)) = names;
    names.get(index?.into())
}

/// Either the two halves of the day, or else a name for each hour and one for noon.
fn day_periods(conventions: &Conventions, count: u8, is_flexible: bool) -> Option<Vec<String>> {
    let data = load::<DatetimeNamesDayperiodV1>(Baked, &conventions.locale, width(count, false))?;
    let names = &data.get().names;
    let name = |index| names.get(index).filter(|name| !name.is_empty());
    // The supplement gives each period as the hour that it starts at and its name.
    let supplied = conventions.supplement.get("day periods").filter(|_| is_flexible);
    let by_hour = |hour: u8| match (supplied, data.get().day_period_rules()) {
        (Some(periods), _) => {
            let periods = periods.split('|').filter_map(|period| period.split_once(' '));
            Some(
                periods
                    .take_while(|(start, _)| start.parse().is_ok_and(|start: u8| start <= hour))
                    .last()?
                    .1,
            )
        }
        (None, Some(rules)) if is_flexible => match rules.name_offset(hour.try_into().ok()?) {
            // The rules take up the first four bytes of the first name.
            0 => name(4)?.get(4..),
            offset => name(4 + offset),
        },
        _ => None,
    };
    let hours = (0..24).map(by_hour).chain([name(2).or_else(|| by_hour(12))]);
    let names = hours.collect::<Option<Vec<_>>>().or_else(|| Some(vec![name(0)?, name(1)?]))?;
    Some(names.into_iter().map(str::to_owned).collect())
}

fn period_index(names: &[String], hour: u32, is_noon: bool) -> usize {
    match names.len() {
        2 => hour as usize / 12,
        count if is_noon => count - 1,
        _ => hour as usize,
    }
}

fn write_month(
    names: &MonthNames<'_>,
    month: MonthInfo,
    digits: u8,
    numbering: &Numbering,
    out: &mut String,
) {
    let leap_form = match month.leap_status() {
        LeapStatus::Leap => Some(0),
        LeapStatus::Base => Some(1),
        _ => None,
    };
    let figures = |shift: i8| {
        let mut text = String::new();
        numbering.write(
            &mut text,
            month.number().saturating_add_signed(shift).into(),
            digits.into(),
        );
        text
    };
    let index = usize::from(month.number() - 1);
    match (names, leap_form) {
        (MonthNames::Linear(names), _) | (MonthNames::LeapPattern(names), None) => {
            *out += names.get(index).unwrap_or_default();
        }
        // The patterns of a leap month, and of the month that it doubles, follow the names.
        (MonthNames::LeapPattern(names), Some(form)) => {
            let pattern = SinglePlaceholderPattern::from_ref_store(&names[names.len() - 2 + form]);
            let pattern = pattern.unwrap_or(SinglePlaceholderPattern::PASS_THROUGH);
            *out += &pattern.interpolate_to_string([names.get(index).unwrap_or_default()]);
        }
        (MonthNames::LeapNumeric(pattern), Some(0)) => {
            *out += &pattern.interpolate_to_string([figures(0)]);
        }
        (MonthNames::LeapNumericWithBase(forms), Some(form)) if form < forms.len() => {
            *out += &forms[form].variable.interpolate_to_string([figures(forms[form].sized)]);
        }
        _ => numbering.write(out, month.number().into(), digits.into()),
    }
}

fn write_number(letter: u8, count: u8, moment: &Moment, numbering: &Numbering, out: &mut Parts) {
    let (year, hour) = (moment.year.era_year_or_related_iso(), moment.hour());
    let (kind, value) = match (letter, count) {
        (b'y', FIRST_YEAR) if year == 1 => return out.push("year", "元"),
        (b'd', NAMED_DAY) => return out.push("day", &day_name(moment.day)),
        (b'y', 2) => ("year", year.rem_euclid(100)),
        (b'y' | b'u', _) => ("year", year),
        (b'r' | b'U', _) => ("relatedYear", year),
        (b'M' | b'L', _) => ("month", moment.month.number().into()),
        (b'd', _) => ("day", moment.day.into()),
        (b'H', _) => ("hour", hour as i32),
        (b'k', _) => ("hour", (hour as i32 + 23) % 24 + 1),
        (b'h', _) => ("hour", (hour as i32 + 11) % 12 + 1),
        (b'K', _) => ("hour", hour as i32 % 12),
        (b'm', _) => ("minute", (moment.milliseconds / 60_000 % 60) as i32),
        (b's', _) => ("second", (moment.milliseconds / 1000 % 60) as i32),
        (b'S', _) => (
            "fractionalSecond",
            (moment.milliseconds % 1000) as i32 / 10i32.pow(3 - u32::from(count)),
        ),
        _ => return,
    };
    if value < 0 {
        out.text += numbering.symbols().minus_sign_prefix();
    }
    let digits = if count == 2 || letter == b'S' { count } else { 1 };
    numbering.write(&mut out.text, value.unsigned_abs(), digits.into());
    out.close(kind);
}

/// As the Chinese calendar counts them, from 初一 to 三十.
fn day_name(day: u8) -> String {
    const UNITS: [char; 10] = ['十', '一', '二', '三', '四', '五', '六', '七', '八', '九'];
    let tens = match day {
        ..=10 => '初',
        11..20 => '十',
        20 => '二',
        21..30 => '廿',
        _ => '三',
    };
    [tens, UNITS[usize::from(day % 10)]].iter().collect()
}
