//! `Temporal.PlainYearMonth`

use super::fields::{DAY, Fields, MONTH, YEAR, narrow};
use super::*;
use temporal_rs::parsed_intermediates::ParsedDate;

class!(
    PlainYearMonth(2),
    [method("compare", 2, |rt, call| compare(rt, call, PlainYearMonth::compare_iso))],
    [
        month_getters!(PlainYearMonth),
        method("with", 1, with),
        method("add", 1, |rt, call| {
            shift::<PlainYearMonth>(rt, call, |it, by, overflow| {
                it.add(by, overflow.unwrap_or_default())
            })
        }),
        method("subtract", 1, |rt, call| {
            shift::<PlainYearMonth>(rt, call, |it, by, overflow| {
                it.subtract(by, overflow.unwrap_or_default())
            })
        }),
        method("until", 1, |rt, call| difference(rt, call, PlainYearMonth::until)),
        method("since", 1, |rt, call| difference(rt, call, PlainYearMonth::since)),
        method("equals", 1, |rt, call| combine(rt, call, PlainYearMonth::eq)),
        method("toPlainDate", 1, to_plain_date),
        method("toString", 0, |rt, call| date_to_string(rt, call, PlainYearMonth::to_ixdtf_string)),
    ]
);

impl Temporal for PlainYearMonth {
    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn convert(rt: &mut Runtime, value: Handle, given: Handle) -> Result<Self> {
        let month = if let Some(own) = rt.payload::<PlainYearMonth>(value) {
            options::overflow(rt, given).map(|_| Ok(PlainYearMonth::clone(&own)))?
        } else if value.is_object() {
            let calendar = fields::calendar_of(rt, value)?;
            let read = Fields::read(rt, value, &calendar, YEAR | MONTH)?;
            calendar.year_month_from_fields(read.date.into(), options::overflow(rt, given)?)
        } else {
            let parsed = fields::parse(rt, value, ParsedDate::year_month_from_utf8)?;
            options::overflow(rt, given).map(|_| PlainYearMonth::from_parsed(parsed))?
        };
        check(rt, month)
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

fn construct(rt: &mut Runtime, call: Call) -> Result<TemporalResult<PlainYearMonth>> {
    let ([year, month], calendar) =
        (fields::numbers(rt, call, 2)?, fields::calendar_id(rt, call.arg(2))?);
    let day = if call.arg(3).is_undefined() { 1.0 } else { fields::truncated(rt, call.arg(3))? };
    Ok(PlainYearMonth::try_new(fields::year(year), narrow(month), Some(narrow(day)), calendar))
}

fn with(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let month = this::<PlainYearMonth>(rt, &call)?;
    let changes = Fields::read_changes(rt, call.arg(0), month.calendar(), YEAR | MONTH)?;
    month.with(changes.date.into(), Some(options::overflow(rt, call.arg(1))?)).give(rt)
}

fn to_plain_date(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (month, item) = (this::<PlainYearMonth>(rt, &call)?, rt.require_object(call.arg(0))?);
    month.to_plain_date(Some(Fields::read(rt, item, month.calendar(), DAY)?.date)).give(rt)
}
