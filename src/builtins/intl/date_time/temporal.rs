//! Formatting the values of `Temporal`: <https://tc39.es/proposal-temporal/#sec-temporal-intl>

use super::super::options::Choice;
use super::super::parts::Parts;
use super::request::{Fields, Length, Request, ZoneStyle};
use super::{Calendar, DateTimeFormat, Format, LAYOUT_FUEL, Moment, Wanted};
use crate::runtime::{Call, Handle, Result, Runtime};
use crate::time_zone::TimeZone;
use temporal_rs::unix_time::EpochNanoseconds;
use temporal_rs::{
    Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth, ZonedDateTime,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Date,
    YearMonth,
    MonthDay,
    Time,
    DateTime,
    Instant,
    Zoned,
}

#[derive(Clone, Copy)]
pub struct TemporalValue {
    pub kind: Kind,
    /// In milliseconds since 1970. A value with no zone is taken to be in UTC.
    time: i64,
    calendar: Option<&'static str>,
}

impl TemporalValue {
    pub fn of(rt: &Runtime, value: Handle) -> Option<Self> {
        let new = |kind, time: EpochNanoseconds, calendar: Option<&temporal_rs::Calendar>| {
            let time = time.as_i128().div_euclid(1_000_000) as i64;
            TemporalValue { kind, time, calendar: calendar.map(temporal_rs::Calendar::identifier) }
        };
        macro_rules! dated {
            ($type:ty, $kind:ident) => {
                rt.payload::<$type>(value)
                    .map(|it| new(Kind::$kind, it.epoch_ns_for_utc(), Some(it.calendar())))
            };
        }
        value.is_object().then_some(())?;
        dated!(PlainDate, Date)
            .or_else(|| dated!(PlainDateTime, DateTime))
            .or_else(|| dated!(PlainYearMonth, YearMonth))
            .or_else(|| dated!(PlainMonthDay, MonthDay))
            .or_else(|| {
                Some(new(Kind::Time, rt.payload::<PlainTime>(value)?.epoch_ns_for_utc(), None))
            })
            .or_else(|| {
                Some(new(Kind::Instant, *rt.payload::<Instant>(value)?.epoch_nanoseconds(), None))
            })
            .or_else(|| {
                let zoned = rt.payload::<ZonedDateTime>(value)?;
                Some(new(Kind::Zoned, *zoned.epoch_nanoseconds(), Some(zoned.calendar())))
            })
    }
}

impl Kind {
    fn is_exact(self) -> bool {
        matches!(self, Kind::Instant | Kind::Zoned)
    }

    /// Those of the fields that a value of this kind has.
    fn keep(self, all: Fields) -> Fields {
        let (Fields { weekday, era, year, month, day, .. }, none) = (all, Fields::default());
        match self {
            Kind::Date => Fields { weekday, era, year, month, day, ..none },
            Kind::YearMonth => Fields { era, year, month, ..none },
            Kind::MonthDay => Fields { month, day, ..none },
            Kind::Time => Fields {
                weekday: None,
                era: None,
                year: None,
                month: None,
                day: None,
                zone: None,
                ..all
            },
            Kind::DateTime => Fields { zone: None, ..all },
            Kind::Instant | Kind::Zoned => all,
        }
    }
}

impl DateTimeFormat {
    /// What it shows of a value of this kind, unless they have no field in common.
    fn request_for(&self, kind: Kind) -> Option<Request> {
        let Request { fields, date_style, time_style } = self.request;
        let is_shown = |fields: &Fields| fields.has_date() || fields.has_time();
        let of_fields = |fields| Request { fields, ..Request::default() };
        // The two longest styles of a time have its zone.
        let plain_time = time_style.map(|style| style.max(Length::Medium));
        match kind {
            _ if !self.request.has_style() => {}
            Kind::Instant | Kind::Zoned => return Some(self.request),
            Kind::DateTime => return Some(Request { time_style: plain_time, ..self.request }),
            Kind::Date => return date_style.map(|_| Request { time_style: None, ..self.request }),
            Kind::Time => {
                return time_style.map(|_| Request {
                    fields,
                    date_style: None,
                    time_style: plain_time,
                });
            }
            Kind::YearMonth | Kind::MonthDay => {
                return date_style.map(|_| of_fields(kind.keep(self.format.layout.date.fields())));
            }
        }
        if is_shown(&fields) {
            return Some(kind.keep(fields)).filter(is_shown).map(of_fields);
        }
        let zone = fields.zone.or((kind == Kind::Zoned).then_some(ZoneStyle::Short));
        Some(of_fields(kind.keep(Fields { zone, ..fields.with_date().with_time() })))
    }

    /// The format for values of the same kind as this one, and the zone that they are read in.
    pub(super) fn format_for(
        &self,
        rt: &mut Runtime,
        value: TemporalValue,
    ) -> Result<(Format, TimeZone)> {
        rt.spend(LAYOUT_FUEL)?;
        self.check_calendar(rt, value)?;
        let Some(request) = self.request_for(value.kind) else {
            return Err(rt.type_error("The format shows nothing that this Temporal value has"));
        };
        let zone = if value.kind.is_exact() { self.zone.clone() } else { TimeZone::utc() };
        Ok((Format::new(&self.conventions, &zone, &request), zone))
    }

    /// A whole date in the ISO calendar can be shown in any other.
    pub(super) fn check_calendar(&self, rt: &mut Runtime, value: TemporalValue) -> Result<()> {
        let (own, is_whole) = (
            self.conventions.calendar.name(),
            !matches!(value.kind, Kind::YearMonth | Kind::MonthDay),
        );
        match value.calendar {
            Some(given) if given != own && !(is_whole && given == Calendar::Iso.name()) => Err(rt
                .range_error(format_args!(
                    "A value in the calendar {given} cannot be shown in {own}"
                ))),
            _ => Ok(()),
        }
    }

    pub(super) fn moment_of(&self, value: TemporalValue, zone: &TimeZone) -> Moment {
        Moment::new(value.time, zone, self.conventions.calendar)
    }

    pub(super) fn write_temporal(
        &self,
        rt: &mut Runtime,
        value: TemporalValue,
        out: &mut Parts,
    ) -> Result<()> {
        let (format, zone) = self.format_for(rt, value)?;
        format.writer.write(&self.moment_of(value, &zone), &self.conventions.numbering, out);
        Ok(())
    }
}

/// `toLocaleString`, of a receiver that is known to be a date or a time of `Temporal`. One with a
/// time zone passes it.
pub fn to_locale_string(rt: &mut Runtime, call: Call, zone: Option<TimeZone>) -> Result<Handle> {
    let value = TemporalValue::of(rt, call.this).expect("the method has checked its receiver");
    let wanted = match value.kind {
        Kind::Date | Kind::YearMonth | Kind::MonthDay => Wanted::DATE,
        Kind::Time => Wanted::TIME,
        Kind::DateTime | Kind::Instant | Kind::Zoned => Wanted::BOTH,
    };
    let mut out = Parts::text_only();
    DateTimeFormat::create(rt, call.arg(0), call.arg(1), wanted, zone)?
        .write_temporal(rt, value, &mut out)?;
    out.to_string(rt)
}
