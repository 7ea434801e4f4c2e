//! `Temporal.PlainDateTime`

use super::fields::{DATE, Fields, TIME, narrow};
use super::*;
use temporal_rs::fields::DateTimeFields;
use temporal_rs::options::Overflow;
use temporal_rs::parsed_intermediates::ParsedDateTime;
use temporal_rs::partial::PartialDateTime;

class!(
    PlainDateTime(3),
    [method("compare", 2, |rt, call| compare(rt, call, PlainDateTime::compare_iso))],
    [
        month_getters!(PlainDateTime),
        day_getters!(PlainDateTime),
        time_getters!(PlainDateTime),
        method("with", 1, with),
        method("withPlainTime", 0, |rt, call| {
            this::<PlainDateTime>(rt, &call)?
                .with_time(optional_argument(rt, call.arg(0))?)
                .give(rt)
        }),
        method("withCalendar", 1, |rt, call| with_calendar(rt, call, PlainDateTime::with_calendar)),
        method("add", 1, |rt, call| shift(rt, call, PlainDateTime::add)),
        method("subtract", 1, |rt, call| shift(rt, call, PlainDateTime::subtract)),
        method("until", 1, |rt, call| difference(rt, call, PlainDateTime::until)),
        method("since", 1, |rt, call| difference(rt, call, PlainDateTime::since)),
        method("round", 1, |rt, call| round(rt, call, PlainDateTime::round)),
        method("equals", 1, |rt, call| combine(rt, call, PlainDateTime::eq)),
        method("toZonedDateTime", 1, to_zoned_date_time),
        method("toPlainDate", 0, |rt, call| this::<PlainDateTime>(rt, &call)?
            .to_plain_date()
            .give(rt)),
        method("toPlainTime", 0, |rt, call| this::<PlainDateTime>(rt, &call)?
            .to_plain_time()
            .give(rt)),
        method("toString", 0, to_string),
    ]
);

/// The date and time of a value of either class that has both.
pub fn own_date_time(rt: &Runtime, value: Handle) -> Option<PlainDateTime> {
    let plain = rt.payload::<PlainDateTime>(value).map(|plain| PlainDateTime::clone(&plain));
    plain.or_else(|| Some(rt.payload::<ZonedDateTime>(value)?.to_plain_date_time()))
}

fn fields_of(read: Fields, overflow: Overflow) -> DateTimeFields {
    DateTimeFields { time: read.time(overflow), calendar_fields: read.date }
}

impl Temporal for PlainDateTime {
    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn convert(rt: &mut Runtime, value: Handle, given: Handle) -> Result<Self> {
        let result = if let Some(own) = own_date_time(rt, value) {
            Ok(own)
        } else if let Some(date) = rt.payload::<PlainDate>(value) {
            date.to_plain_date_time(None)
        } else if value.is_object() {
            let calendar = fields::calendar_of(rt, value)?;
            let read = Fields::read(rt, value, &calendar, DATE | TIME)?;
            let overflow = options::overflow(rt, given)?;
            let partial = PartialDateTime { fields: fields_of(read, overflow), calendar };
            return check(rt, PlainDateTime::from_partial(partial, Some(overflow)));
        } else {
            PlainDateTime::from_parsed(fields::parse(rt, value, ParsedDateTime::from_utf8)?)
        };
        options::overflow(rt, given)?;
        check(rt, result)
    }

    fn to_json(&self) -> TemporalResult<String> {
        self.to_ixdtf_string(Default::default(), Default::default())
    }

    fn calendar_if_any(&self) -> Option<&Calendar> {
        Some(self.calendar())
    }

    fn year_or_zero(&self) -> i32 {
        self.year()
    }
}

fn construct(rt: &mut Runtime, call: Call) -> Result<TemporalResult<PlainDateTime>> {
    let [year, month, day, time @ ..] = fields::numbers::<9>(rt, call, 3)?;
    let calendar = fields::calendar_id(rt, call.arg(9))?;
    let date = PlainDate::try_new(fields::year(year), narrow(month), narrow(day), calendar);
    Ok(date.and_then(|date| date.to_plain_date_time(Some(plain_time::from_parts(time)?))))
}

fn with(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let value = this::<PlainDateTime>(rt, &call)?;
    let changes = Fields::read_changes(rt, call.arg(0), value.calendar(), DATE | TIME)?;
    let overflow = options::overflow(rt, call.arg(1))?;
    value.with(fields_of(changes, overflow), Some(overflow)).give(rt)
}

fn to_zoned_date_time(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (value, zone) = (this::<PlainDateTime>(rt, &call)?, zones::zone_like(rt, call.arg(0))?);
    let choice = options::word(rt, call.arg(1), "disambiguation")?.unwrap_or_default();
    value.to_zoned_date_time_with_provider(zone, choice, &Zones).give(rt)
}

fn to_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let value = this::<PlainDateTime>(rt, &call)?;
    let calendar = options::word(rt, call.arg(0), "calendarName")?.unwrap_or_default();
    value.to_ixdtf_string(options::precision(rt, call.arg(0))?, calendar).give(rt)
}
