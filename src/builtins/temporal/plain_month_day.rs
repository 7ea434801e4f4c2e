//! `Temporal.PlainMonthDay`

use super::fields::{DATE, Fields, YEAR, narrow};
use super::*;
use temporal_rs::options::Overflow;
use temporal_rs::parsed_intermediates::ParsedDate;

class!(
    PlainMonthDay(2),
    [],
    [
        getters!(PlainMonthDay: "calendarId" calendar "monthCode" month_code "day" day),
        method("with", 1, with),
        method("equals", 1, |rt, call| combine(rt, call, PlainMonthDay::eq)),
        method("toPlainDate", 1, to_plain_date),
        method("toString", 0, |rt, call| date_to_string(rt, call, PlainMonthDay::to_ixdtf_string)),
    ]
);

impl Temporal for PlainMonthDay {
    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn convert(rt: &mut Runtime, value: Handle, given: Handle) -> Result<Self> {
        let day = if let Some(own) = rt.payload::<PlainMonthDay>(value) {
            options::overflow(rt, given).map(|_| Ok(PlainMonthDay::clone(&own)))?
        } else if value.is_object() {
            let calendar = fields::calendar_of(rt, value)?;
            let read = Fields::read(rt, value, &calendar, DATE)?;
            calendar.month_day_from_fields(read.date, options::overflow(rt, given)?)
        } else {
            let parsed = fields::parse(rt, value, ParsedDate::month_day_from_utf8)?;
            options::overflow(rt, given).map(|_| PlainMonthDay::from_parsed(parsed))?
        };
        check(rt, day)
    }

    fn to_json(&self) -> TemporalResult<String> {
        Ok(self.to_string())
    }

    fn calendar_if_any(&self) -> Option<&Calendar> {
        Some(self.calendar())
    }
}

fn construct(rt: &mut Runtime, call: Call) -> Result<TemporalResult<PlainMonthDay>> {
    let ([month, day], calendar) =
        (fields::numbers(rt, call, 2)?, fields::calendar_id(rt, call.arg(2))?);
    let year =
        (!call.arg(3).is_undefined()).then(|| fields::truncated(rt, call.arg(3))).transpose()?;
    let year = year.map(fields::year);
    Ok(PlainMonthDay::new_with_overflow(
        narrow(month),
        narrow(day),
        calendar,
        Overflow::Reject,
        year,
    ))
}

fn with(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let day = this::<PlainMonthDay>(rt, &call)?;
    let changes = Fields::read_changes(rt, call.arg(0), day.calendar(), DATE)?;
    day.with(changes.date, Some(options::overflow(rt, call.arg(1))?)).give(rt)
}

fn to_plain_date(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (day, item) = (this::<PlainMonthDay>(rt, &call)?, rt.require_object(call.arg(0))?);
    day.to_plain_date(Some(Fields::read(rt, item, day.calendar(), YEAR)?.date)).give(rt)
}
