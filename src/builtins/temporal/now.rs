//! `Temporal.Now`, on the VM's clock and in its time zone.

use super::*;

pub static NOW: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        method("instant", 0, |rt, _| instant(rt)?.give(rt)),
        method("timeZoneId", 0, |rt, _| Ok(rt.string(rt.host.time_zone().id()))),
        method("zonedDateTimeISO", 0, |rt, call| zoned(rt, call)?.give(rt)),
        method("plainDateTimeISO", 0, |rt, call| zoned(rt, call)?.to_plain_date_time().give(rt)),
        method("plainDateISO", 0, |rt, call| zoned(rt, call)?.to_plain_date().give(rt)),
        method("plainTimeISO", 0, |rt, call| zoned(rt, call)?.to_plain_time().give(rt)),
        to_string_tag("Temporal.Now"),
    ],
);

fn instant(rt: &mut Runtime) -> Result<Instant> {
    let now = rt.host.date();
    check(rt, Instant::from_epoch_milliseconds(now as i64))
}

fn zoned(rt: &mut Runtime, call: Call) -> Result<ZonedDateTime> {
    let zone =
        if call.arg(0).is_undefined() { rt.string(rt.host.time_zone().id()) } else { call.arg(0) };
    let (zone, now) = (zones::zone_like(rt, zone)?, instant(rt)?);
    check(rt, now.to_zoned_date_time_iso_with_provider(zone, &Zones))
}
