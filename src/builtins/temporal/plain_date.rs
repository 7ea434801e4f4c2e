//! `Temporal.PlainDate`

use super::fields::{DATE, Fields, narrow};
use super::*;
use temporal_rs::parsed_intermediates::ParsedDate;

class!(
    PlainDate(3),
    [method("compare", 2, |rt, call| compare(rt, call, PlainDate::compare_iso))],
    [
        month_getters!(PlainDate),
        day_getters!(PlainDate),
        method("add", 1, |rt, call| shift(rt, call, PlainDate::add)),
        method("subtract", 1, |rt, call| shift(rt, call, PlainDate::subtract)),
        method("with", 1, with),
        method("withCalendar", 1, |rt, call| with_calendar(rt, call, PlainDate::with_calendar)),
        method("until", 1, |rt, call| difference(rt, call, PlainDate::until)),
        method("since", 1, |rt, call| difference(rt, call, PlainDate::since)),
        method("equals", 1, |rt, call| combine(rt, call, PlainDate::eq)),
        method("toPlainYearMonth", 0, |rt, call| this::<PlainDate>(rt, &call)?
            .to_plain_year_month()
            .give(rt)),
        method("toPlainMonthDay", 0, |rt, call| this::<PlainDate>(rt, &call)?
            .to_plain_month_day()
            .give(rt)),
        method("toPlainDateTime", 0, |rt, call| {
            this::<PlainDate>(rt, &call)?
                .to_plain_date_time(optional_argument(rt, call.arg(0))?)
                .give(rt)
        }),
        method("toZonedDateTime", 1, to_zoned_date_time),
        method("toString", 0, |rt, call| date_to_string(rt, call, PlainDate::to_ixdtf_string)),
    ]
);

/// The date of a value of any class that has a whole one.
pub fn own_date(rt: &Runtime, value: Handle) -> Option<PlainDate> {
    let date = rt.payload::<PlainDate>(value).map(|date| PlainDate::clone(&date));
    date.or_else(|| Some(plain_date_time::own_date_time(rt, value)?.to_plain_date()))
}

impl Temporal for PlainDate {
    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn convert(rt: &mut Runtime, value: Handle, given: Handle) -> Result<Self> {
        let date = if let Some(date) = own_date(rt, value) {
            options::overflow(rt, given).map(|_| Ok(date))?
        } else if value.is_object() {
            let calendar = fields::calendar_of(rt, value)?;
            let read = Fields::read(rt, value, &calendar, DATE)?;
            calendar.date_from_fields(read.date, options::overflow(rt, given)?)
        } else {
            let parsed = fields::parse(rt, value, ParsedDate::from_utf8)?;
            options::overflow(rt, given).map(|_| PlainDate::from_parsed(parsed))?
        };
        check(rt, date)
    }

    fn to_json(&self) -> TemporalResult<String> {
        Ok(self.to_string())
    }

    fn calendar_if_any(&self) -> Option<&Calendar> {
        Some(self.calendar())
    }

    fn year_or_zero(&self) -> i32 {
        self.year()
    }
}

fn construct(rt: &mut Runtime, call: Call) -> Result<TemporalResult<PlainDate>> {
    let [year, month, day] = fields::numbers(rt, call, 3)?;
    let calendar = fields::calendar_id(rt, call.arg(3))?;
    Ok(PlainDate::try_new(fields::year(year), narrow(month), narrow(day), calendar))
}

fn with(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let date = this::<PlainDate>(rt, &call)?;
    let changes = Fields::read_changes(rt, call.arg(0), date.calendar(), DATE)?;
    date.with(changes.date, Some(options::overflow(rt, call.arg(1))?)).give(rt)
}

/// It takes a zone, or `{ timeZone, plainTime }`.
fn to_zoned_date_time(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (date, item) = (this::<PlainDate>(rt, &call)?, call.arg(0));
    let named = if item.is_object() { options::get(rt, item, "timeZone")? } else { None };
    let zone = zones::zone_like(rt, named.unwrap_or(item))?;
    let time = if named.is_some() { rt.get(item, "plainTime")? } else { Handle::UNDEFINED };
    date.to_zoned_date_time_with_provider(zone, optional_argument(rt, time)?, &Zones).give(rt)
}
