//! `Temporal.PlainTime`

use super::fields::{Fields, TIME, narrow};
use super::*;

class!(
    PlainTime(0),
    [method("compare", 2, |rt, call| compare(rt, call, PlainTime::cmp))],
    [
        time_getters!(PlainTime),
        method("add", 1, |rt, call| combine(rt, call, PlainTime::add)),
        method("subtract", 1, |rt, call| combine(rt, call, PlainTime::subtract)),
        method("with", 1, with),
        method("until", 1, |rt, call| difference(rt, call, PlainTime::until)),
        method("since", 1, |rt, call| difference(rt, call, PlainTime::since)),
        method("round", 1, |rt, call| round(rt, call, PlainTime::round)),
        method("equals", 1, |rt, call| combine(rt, call, PlainTime::eq)),
        method("toString", 0, |rt, call| {
            this::<PlainTime>(rt, &call)?
                .to_ixdtf_string(options::precision(rt, call.arg(0))?)
                .give(rt)
        }),
    ]
);

impl Temporal for PlainTime {
    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn convert(rt: &mut Runtime, value: Handle, given: Handle) -> Result<Self> {
        let own = rt.payload::<PlainTime>(value).map(|time| *time);
        let own = own.or_else(|| Some(plain_date_time::own_date_time(rt, value)?.to_plain_time()));
        let time = match own {
            Some(time) => time,
            None if value.is_object() => {
                let read = Fields::read(rt, value, &Calendar::ISO, TIME)?.require_any(rt)?;
                let overflow = options::overflow(rt, given)?;
                return check(rt, PlainTime::from_partial(read.time(overflow), Some(overflow)));
            }
            None => fields::parse(rt, value, PlainTime::from_utf8)?,
        };
        options::overflow(rt, given).map(|_| time)
    }

    fn to_json(&self) -> TemporalResult<String> {
        self.to_ixdtf_string(Default::default())
    }
}

/// From the hour down to the nanosecond.
pub fn from_parts(parts: [f64; 6]) -> TemporalResult<PlainTime> {
    let ([hour, minute, second, ..], [.., milli, micro, nano]) =
        (parts.map(narrow), parts.map(narrow));
    PlainTime::try_new(hour, minute, second, milli, micro, nano)
}

fn construct(rt: &mut Runtime, call: Call) -> Result<TemporalResult<PlainTime>> {
    fields::numbers(rt, call, 0).map(from_parts)
}

fn with(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let time = this::<PlainTime>(rt, &call)?;
    let changes = Fields::read_changes(rt, call.arg(0), &Calendar::ISO, TIME)?;
    let overflow = options::overflow(rt, call.arg(1))?;
    time.with(changes.time(overflow), Some(overflow)).give(rt)
}
