//! What a script asks a date format to show.

use super::super::options::{Choice, Options, Record};
use crate::runtime::{Result, Runtime};

choices! {
    Width {
        Numeric = "numeric", TwoDigit = "2-digit", Short = "short", Long = "long", Narrow = "narrow",
    }
    ZoneStyle {
        Short = "short", Long = "long", ShortOffset = "shortOffset", LongOffset = "longOffset",
        ShortGeneric = "shortGeneric", LongGeneric = "longGeneric",
    }
    Length { Full = "full", Long = "long", Medium = "medium", Short = "short" }
    HourCycle { H23 = "h23", H24 = "h24", H12 = "h12", H11 = "h11" }
    /// Both are served by the same search.
    FormatMatcher { BestFit = "best fit", Basic = "basic" }
}

impl Width {
    /// How often a pattern repeats the letter of such a field.
    pub fn count(self) -> u8 {
        self as u8 + 1
    }

    pub fn is_text(self) -> bool {
        self >= Width::Short
    }
}

impl HourCycle {
    pub fn is_twelve(self) -> bool {
        self >= HourCycle::H12
    }

    pub fn letter(self) -> u8 {
        b"HkhK"[self as usize]
    }

    pub fn of_letter(letter: u8) -> Option<Self> {
        Self::ALL.iter().copied().find(|cycle| cycle.letter() == letter)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Fields {
    pub weekday: Option<Width>,
    pub era: Option<Width>,
    pub year: Option<Width>,
    pub month: Option<Width>,
    pub day: Option<Width>,
    pub day_period: Option<Width>,
    pub hour: Option<Width>,
    pub minute: Option<Width>,
    pub second: Option<Width>,
    pub fraction_digits: Option<i16>,
    pub zone: Option<ZoneStyle>,
}

/// Either fields or styles.
#[derive(Clone, Copy, Default)]
pub struct Request {
    pub fields: Fields,
    pub date_style: Option<Length>,
    pub time_style: Option<Length>,
}

impl Fields {
    fn read(rt: &mut Runtime, options: Options) -> Result<Self> {
        let (numbers, names) = Width::ALL.split_at(2);
        Ok(Fields {
            weekday: options.among(rt, "weekday", names)?,
            era: options.among(rt, "era", names)?,
            year: options.among(rt, "year", numbers)?,
            month: options.choice(rt, "month")?,
            day: options.among(rt, "day", numbers)?,
            day_period: options.among(rt, "dayPeriod", names)?,
            hour: options.among(rt, "hour", numbers)?,
            minute: options.among(rt, "minute", numbers)?,
            second: options.among(rt, "second", numbers)?,
            fraction_digits: options.number(rt, "fractionalSecondDigits", 1..=3)?,
            zone: options.choice(rt, "timeZoneName")?,
        })
    }

    pub fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        record
            .with("weekday", self.weekday)
            .with("era", self.era)
            .with("year", self.year)
            .with("month", self.month)
            .with("day", self.day)
            .with("dayPeriod", self.day_period)
            .with("hour", self.hour)
            .with("minute", self.minute)
            .with("second", self.second)
            .with("fractionalSecondDigits", self.fraction_digits)
            .with("timeZoneName", self.zone)
    }

    /// An era alone does not count.
    pub fn has_date(&self) -> bool {
        self.weekday.or(self.year).or(self.month).or(self.day).is_some()
    }

    /// A zone alone does not count.
    pub fn has_time(&self) -> bool {
        self.day_period.or(self.hour).or(self.minute).or(self.second).is_some()
            || self.fraction_digits.is_some()
    }

    pub fn with_date(self) -> Self {
        let or_numeric = |field: Option<Width>| field.or(Some(Width::Numeric));
        let [year, month, day] = [self.year, self.month, self.day].map(or_numeric);
        Fields { year, month, day, ..self }
    }

    pub fn with_time(self) -> Self {
        let numeric = Some(Width::Numeric);
        Fields { hour: numeric, minute: numeric, second: numeric, ..self }
    }
}

impl Request {
    pub fn read(rt: &mut Runtime, options: Options) -> Result<Self> {
        let fields = Fields::read(rt, options)?;
        options.choice::<FormatMatcher>(rt, "formatMatcher")?;
        let date_style = options.choice(rt, "dateStyle")?;
        let request = Request { fields, date_style, time_style: options.choice(rt, "timeStyle")? };
        if request.has_style() && fields != Fields::default() {
            return Err(rt.type_error("dateStyle and timeStyle cannot be used with single fields"));
        }
        Ok(request)
    }

    pub fn has_style(&self) -> bool {
        self.date_style.or(self.time_style).is_some()
    }
}
