//! `Temporal.ZonedDateTime`

use super::fields::{DATE, Fields, OFFSET, TIME, ZONE};
use super::*;
use temporal_rs::fields::ZonedDateTimeFields;
use temporal_rs::options::{Disambiguation, OffsetDisambiguation, Overflow};
use temporal_rs::parsed_intermediates::ParsedZonedDateTime;
use temporal_rs::partial::PartialZonedDateTime;

type Zoned = ZonedDateTime;

class!(
    ZonedDateTime(2),
    [method("compare", 2, |rt, call| compare(rt, call, Zoned::compare_instant))],
    [
        month_getters!(Zoned),
        day_getters!(Zoned),
        time_getters!(Zoned),
        getters!(Zoned:
            "epochMilliseconds" epoch_milliseconds "epochNanoseconds" epoch_nanoseconds
            "offset" offset "offsetNanoseconds" offset_nanoseconds
        ),
        getter("timeZoneId", |rt, call| this::<Zoned>(rt, &call)?
            .time_zone()
            .identifier_with_provider(&Zones)
            .give(rt)),
        getter("hoursInDay", |rt, call| this::<Zoned>(rt, &call)?
            .hours_in_day_with_provider(&Zones)
            .give(rt)),
        method("with", 1, with),
        method("withPlainTime", 0, with_plain_time),
        method("withTimeZone", 1, with_time_zone),
        method("withCalendar", 1, |rt, call| with_calendar(rt, call, Zoned::with_calendar)),
        method("add", 1, |rt, call| shift::<Zoned>(rt, call, |it, by, how| it
            .add_with_provider(by, how, &Zones))),
        method("subtract", 1, |rt, call| {
            shift::<Zoned>(rt, call, |it, by, how| it.subtract_with_provider(by, how, &Zones))
        }),
        method("until", 1, |rt, call| {
            difference::<Zoned>(rt, call, |it, other, how| {
                it.until_with_provider(other, how, &Zones)
            })
        }),
        method("since", 1, |rt, call| {
            difference::<Zoned>(rt, call, |it, other, how| {
                it.since_with_provider(other, how, &Zones)
            })
        }),
        method("round", 1, |rt, call| round::<Zoned>(rt, call, |it, how| it
            .round_with_provider(how, &Zones))),
        method("equals", 1, |rt, call| combine(rt, call, |it: &Zoned, other| it
            .equals_with_provider(other, &Zones))),
        method("startOfDay", 0, |rt, call| this::<Zoned>(rt, &call)?
            .start_of_day_with_provider(&Zones)
            .give(rt)),
        method("getTimeZoneTransition", 1, transition),
        method("toInstant", 0, |rt, call| this::<Zoned>(rt, &call)?.to_instant().give(rt)),
        method("toPlainDate", 0, |rt, call| this::<Zoned>(rt, &call)?.to_plain_date().give(rt)),
        method("toPlainTime", 0, |rt, call| this::<Zoned>(rt, &call)?.to_plain_time().give(rt)),
        method("toPlainDateTime", 0, |rt, call| this::<Zoned>(rt, &call)?
            .to_plain_date_time()
            .give(rt)),
        method("toString", 0, to_string),
    ]
);

pub fn fields_of(read: Fields, overflow: Overflow) -> ZonedDateTimeFields {
    ZonedDateTimeFields {
        time: read.time(overflow),
        offset: read.offset,
        calendar_fields: read.date,
    }
}

/// The options for a time that a zone skips or repeats, for an offset that it does not have then,
/// and for a field out of range.
fn choices(
    rt: &mut Runtime,
    given: Handle,
) -> Result<(Option<Disambiguation>, Option<OffsetDisambiguation>, Overflow)> {
    let choice = options::word(rt, given, "disambiguation")?;
    Ok((choice, options::word(rt, given, "offset")?, options::overflow(rt, given)?))
}

impl Temporal for Zoned {
    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn convert(rt: &mut Runtime, value: Handle, given: Handle) -> Result<Self> {
        let zoned = if let Some(own) = rt.payload::<Zoned>(value) {
            choices(rt, given).map(|_| Ok(Zoned::clone(&own)))?
        } else if value.is_object() {
            let calendar = fields::calendar_of(rt, value)?;
            let read = Fields::read(rt, value, &calendar, DATE | TIME | OFFSET | ZONE)?;
            let timezone =
                Some(read.zone.ok_or_else(|| rt.type_error("The object has no timeZone"))?);
            let (choice, offset, overflow) = choices(rt, given)?;
            let partial =
                PartialZonedDateTime { fields: fields_of(read, overflow), timezone, calendar };
            Zoned::from_partial_with_provider(partial, Some(overflow), choice, offset, &Zones)
        } else {
            let parsed = fields::parse(rt, value, |text| {
                ParsedZonedDateTime::from_utf8_with_provider(text, &Zones)
            })?;
            let (choice, offset, _) = choices(rt, given)?;
            let offset = offset.unwrap_or(OffsetDisambiguation::Reject);
            Zoned::from_parsed_with_provider(parsed, choice.unwrap_or_default(), offset, &Zones)
        };
        check(rt, zoned)
    }

    fn to_locale_string(&self, rt: &mut Runtime, call: Call) -> Result<Handle> {
        let name = check(rt, self.time_zone().identifier_with_provider(&Zones))?;
        intl::temporal_to_string(rt, call, crate::time_zone::TimeZone::named(&name))
    }

    fn to_json(&self) -> TemporalResult<String> {
        self.to_string_with_provider(&Zones)
    }

    fn calendar_if_any(&self) -> Option<&Calendar> {
        Some(self.calendar())
    }

    fn year_or_zero(&self) -> i32 {
        self.year()
    }
}

fn construct(rt: &mut Runtime, call: Call) -> Result<TemporalResult<Zoned>> {
    let instant = instant::construct(rt, call).and_then(|instant| check(rt, instant))?;
    let name = fields::text(rt, call.arg(1))?;
    let zone = check(rt, TimeZone::try_from_identifier_str_with_provider(&name, &Zones))?;
    let calendar = fields::calendar_id(rt, call.arg(2))?;
    Ok(Zoned::try_new_from_instant_with_provider(instant, zone, calendar, &Zones))
}

fn with(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let zoned = this::<Zoned>(rt, &call)?;
    let changes = Fields::read_changes(rt, call.arg(0), zoned.calendar(), DATE | TIME | OFFSET)?;
    let (choice, offset, overflow) = choices(rt, call.arg(1))?;
    let offset = offset.or(Some(OffsetDisambiguation::Prefer));
    zoned
        .with_with_provider(fields_of(changes, overflow), choice, offset, Some(overflow), &Zones)
        .give(rt)
}

fn with_plain_time(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (zoned, time) = (this::<Zoned>(rt, &call)?, optional_argument(rt, call.arg(0))?);
    zoned.with_plain_time_and_provider(time, &Zones).give(rt)
}

fn with_time_zone(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (zoned, zone) = (this::<Zoned>(rt, &call)?, zones::zone_like(rt, call.arg(0))?);
    zoned.with_time_zone_with_provider(zone, &Zones).give(rt)
}

fn transition(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (zoned, given) =
        (this::<Zoned>(rt, &call)?, options::or_shorthand(rt, call.arg(0), "direction")?);
    let direction = options::word(rt, given, "direction")?;
    let direction =
        direction.ok_or_else(|| rt.range_error("direction must be 'next' or 'previous'"))?;
    let found = check(rt, zoned.get_time_zone_transition_with_provider(direction, &Zones))?;
    found.map_or(Ok(Handle::NULL), |found| found.give(rt))
}

fn to_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (zoned, given) = (this::<Zoned>(rt, &call)?, call.arg(0));
    let calendar = options::word(rt, given, "calendarName")?.unwrap_or_default();
    let digits = options::fraction_digits(rt, given)?;
    let offset = options::word(rt, given, "offset")?.unwrap_or_default();
    let precision = options::with_precision(rt, given, digits)?;
    let zone = options::word(rt, given, "timeZoneName")?.unwrap_or_default();
    zoned.to_ixdtf_string_with_provider(offset, zone, calendar, precision, &Zones).give(rt)
}
