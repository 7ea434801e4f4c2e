//! `Temporal.Instant`

use super::*;
use crate::runtime::Hint;
use temporal_rs::options::UnitGroup;

class!(
    Instant(1),
    [
        method("fromEpochMilliseconds", 1, |rt, call| rt
            .to_number(call.arg(0))
            .and_then(|it| from_time_value(rt, it))),
        method("fromEpochNanoseconds", 1, |rt, call| construct(rt, call)?.give(rt)),
        method("compare", 2, |rt, call| compare(rt, call, Instant::cmp)),
    ],
    [
        getters!(Instant: "epochMilliseconds" epoch_milliseconds "epochNanoseconds" epoch_nanoseconds),
        method("add", 1, |rt, call| combine(rt, call, Instant::add)),
        method("subtract", 1, |rt, call| combine(rt, call, Instant::subtract)),
        method("until", 1, |rt, call| difference(rt, call, Instant::until)),
        method("since", 1, |rt, call| difference(rt, call, Instant::since)),
        method("round", 1, |rt, call| round(rt, call, Instant::round)),
        method("equals", 1, |rt, call| combine(rt, call, Instant::eq)),
        method("toZonedDateTimeISO", 1, to_zoned_date_time),
        method("toString", 0, to_string),
    ]
);

impl Temporal for Instant {
    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn convert(rt: &mut Runtime, value: Handle, _: Handle) -> Result<Self> {
        let known = rt.payload::<Instant>(value).map(|instant| *instant);
        match known.or_else(|| Some(rt.payload::<ZonedDateTime>(value)?.to_instant())) {
            Some(instant) => Ok(instant),
            None => rt
                .to_primitive(value, Hint::String)
                .and_then(|it| fields::parse(rt, it, Instant::from_utf8)),
        }
    }

    fn to_json(&self) -> TemporalResult<String> {
        self.to_ixdtf_string_with_provider(None, Default::default(), &Zones)
    }
}

pub fn construct(rt: &mut Runtime, call: Call) -> Result<TemporalResult<Instant>> {
    let nanoseconds = rt.to_bigint(call.arg(0))?;
    Ok(Instant::try_new(rt.with_bigint(nanoseconds, |big| big.to_i128()).unwrap_or(i128::MAX)))
}

/// The instant of a `Date`, or of any whole number of milliseconds.
pub fn from_time_value(rt: &mut Runtime, time: f64) -> Result<Handle> {
    if time.fract() != 0.0 {
        return Err(rt.range_error("An instant needs a whole number of milliseconds"));
    }
    Instant::from_epoch_milliseconds(time as i64).give(rt)
}

fn to_zoned_date_time(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let instant = this::<Instant>(rt, &call)?;
    instant
        .to_zoned_date_time_iso_with_provider(zones::zone_like(rt, call.arg(0))?, &Zones)
        .give(rt)
}

fn to_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (instant, precision) = (this::<Instant>(rt, &call)?, options::precision(rt, call.arg(0))?);
    let zone = options::get(rt, call.arg(0), "timeZone")?;
    check(rt, UnitGroup::Time.validate_unit(precision.smallest_unit, None))?;
    let zone = zone.map(|zone| zones::zone_like(rt, zone)).transpose()?;
    instant.to_ixdtf_string_with_provider(zone, precision, &Zones).give(rt)
}
