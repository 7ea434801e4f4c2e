//! `Temporal.Duration`

use super::fields::{DATE, Fields, OFFSET, TIME, ZONE};
use super::*;
use temporal_rs::options::{Overflow, RelativeTo};
use temporal_rs::partial::PartialZonedDateTime;

class!(
    Duration(0),
    [method("compare", 2, compare)],
    [
        getters!(Duration:
            "years" years "months" months "weeks" weeks "days" days "hours" hours "minutes" minutes
            "seconds" seconds "milliseconds" milliseconds "microseconds" microseconds
            "nanoseconds" nanoseconds "sign" sign "blank" is_zero
        ),
        method("with", 1, with),
        method("negated", 0, |rt, call| this::<Duration>(rt, &call)?.negated().give(rt)),
        method("abs", 0, |rt, call| this::<Duration>(rt, &call)?.abs().give(rt)),
        method("add", 1, |rt, call| combine(rt, call, Duration::add)),
        method("subtract", 1, |rt, call| combine(rt, call, Duration::subtract)),
        method("round", 1, round),
        method("total", 1, total),
        method("toString", 0, |rt, call| {
            this::<Duration>(rt, &call)?
                .as_temporal_string(options::precision(rt, call.arg(0))?)
                .give(rt)
        }),
    ]
);

/// From the years down to the nanoseconds.
type Parts = [i128; 10];

/// In the order in which they are read, each with its place in [`Parts`].
const NAMES: [(&str, usize); 10] = [
    ("days", 3),
    ("hours", 4),
    ("microseconds", 8),
    ("milliseconds", 7),
    ("minutes", 5),
    ("months", 1),
    ("nanoseconds", 9),
    ("seconds", 6),
    ("weeks", 2),
    ("years", 0),
];

impl Temporal for Duration {
    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    fn convert(rt: &mut Runtime, value: Handle, _: Handle) -> Result<Self> {
        match rt.payload::<Duration>(value) {
            Some(duration) => Ok(*duration),
            None if value.is_object() => changed(rt, Parts::default(), value),
            None => fields::parse(rt, value, Duration::from_utf8),
        }
    }

    fn to_locale_string(&self, rt: &mut Runtime, call: Call) -> Result<Handle> {
        intl::duration_to_string(rt, call, self)
    }

    fn to_json(&self) -> TemporalResult<String> {
        self.as_temporal_string(Default::default())
    }
}

fn whole(rt: &mut Runtime, value: Handle) -> Result<i128> {
    /// Past any valid part, and far from where the library's sums would overflow.
    const FAR: f64 = 1e26;
    let number = Some(rt.to_number(value)?).filter(|number| number.fract() == 0.0);
    let number =
        number.ok_or_else(|| rt.range_error("A part of a duration must be a whole number"))?;
    Ok(number.clamp(-FAR, FAR) as i128)
}

fn from_parts(parts: Parts) -> TemporalResult<Duration> {
    let [years, months, weeks, days, hours, minutes, seconds, milliseconds, ..] =
        parts.map(|part| part.clamp((-i64::MAX).into(), i64::MAX.into()) as i64);
    Duration::new(
        years,
        months,
        weeks,
        days,
        hours,
        minutes,
        seconds,
        milliseconds,
        parts[8],
        parts[9],
    )
}

fn construct(rt: &mut Runtime, call: Call) -> Result<TemporalResult<Duration>> {
    let mut parts = Parts::default();
    for (part, &value) in parts.iter_mut().zip(call.args).filter(|(_, value)| !value.is_undefined())
    {
        *part = whole(rt, value)?;
    }
    Ok(from_parts(parts))
}

/// `parts`, but for those that `object` has.
fn changed(rt: &mut Runtime, mut parts: Parts, object: Handle) -> Result<Duration> {
    rt.spend(4)?;
    let (object, mut has_any) = (rt.require_object(object)?, false);
    for (name, index) in NAMES {
        if let Some(value) = options::get(rt, object, name)? {
            (parts[index], has_any) = (whole(rt, value)?, true);
        }
    }
    if !has_any {
        return Err(rt.type_error("The object has none of the fields of a duration, such as days"));
    }
    check(rt, from_parts(parts))
}

fn with(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let it = this::<Duration>(rt, &call)?;
    let mut parts = [
        it.years(),
        it.months(),
        it.weeks(),
        it.days(),
        it.hours(),
        it.minutes(),
        it.seconds(),
        it.milliseconds(),
        0,
        0,
    ]
    .map(i128::from);
    (parts[8], parts[9]) = (it.microseconds(), it.nanoseconds());
    changed(rt, parts, call.arg(0))?.give(rt)
}

/// The option `relativeTo`, with the arithmetic over so many `years` from it paid for.
fn relative_to(rt: &mut Runtime, options: Handle, years: f64) -> Result<Option<RelativeTo>> {
    let Some(value) = options::get(rt, options, "relativeTo")? else { return Ok(None) };
    let start = if let Some(zoned) = rt.payload::<ZonedDateTime>(value) {
        Ok(ZonedDateTime::clone(&zoned).into())
    } else if let Some(date) = plain_date::own_date(rt, value) {
        Ok(date.into())
    } else if value.is_object() {
        let calendar = fields::calendar_of(rt, value)?;
        let read = Fields::read(rt, value, &calendar, DATE | TIME | OFFSET | ZONE)?;
        match read.zone {
            timezone @ Some(_) => {
                let fields = zoned_date_time::fields_of(read, Overflow::Constrain);
                let partial = PartialZonedDateTime { fields, timezone, calendar };
                ZonedDateTime::from_partial_with_provider(partial, None, None, None, &Zones)
                    .map(Into::into)
            }
            None => calendar.date_from_fields(read.date, Overflow::Constrain).map(Into::into),
        }
    } else {
        RelativeTo::try_from_str_with_provider(&fields::text(rt, value)?, &Zones)
    };
    rt.spend(32)?;
    let start: RelativeTo = check(rt, start)?;
    let calendar = match &start {
        RelativeTo::PlainDate(date) => date.calendar(),
        RelativeTo::ZonedDateTime(zoned) => zoned.calendar(),
    };
    span::pay(rt, Some(calendar), years, true).map(|()| Some(start))
}

fn compare(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (one, other) = (argument::<Duration>(rt, call.arg(0))?, argument(rt, call.arg(1))?);
    let years = span::years_in(&one).max(span::years_in(&other));
    one.compare_with_provider(&other, relative_to(rt, call.arg(2), years)?, &Zones).give(rt)
}

fn round(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let duration = this::<Duration>(rt, &call)?;
    let given = options::or_shorthand(rt, call.arg(0), "smallestUnit")?;
    let (largest_unit, start) = (
        options::word(rt, given, "largestUnit")?,
        relative_to(rt, given, span::years_in(&duration))?,
    );
    let mut rounding = options::rounding_steps(rt, given)?;
    rounding.largest_unit = largest_unit;
    duration.round_with_provider(rounding, start, &Zones).give(rt)
}

fn total(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let duration = this::<Duration>(rt, &call)?;
    let given = options::or_shorthand(rt, call.arg(0), "unit")?;
    let (start, unit) =
        (relative_to(rt, given, span::years_in(&duration))?, options::word(rt, given, "unit")?);
    let unit =
        check(rt, temporal_rs::options::UnitGroup::DateTime.validate_required_unit(unit, None))?;
    duration.total_with_provider(unit, start, &Zones).map(|total| total.as_inner()).give(rt)
}
