//! The price of arithmetic in a lunar calendar, whose library walks from year to year and cannot be
//! stopped. In any other calendar the distance makes no difference.

use super::*;

/// The most years that one operation may cover. It then takes a few milliseconds.
const MAX_YEARS: f64 = 20_000.0;
/// Counting Chinese or Korean months takes time in the square of the years.
const MAX_COUNTED_YEARS: f64 = 1_000.0;

/// Roughly how many years a duration covers.
pub fn years_in(duration: &Duration) -> f64 {
    let seconds = duration.hours() as f64 * 3600.0
        + duration.minutes() as f64 * 60.0
        + duration.seconds() as f64
        + duration.milliseconds() as f64 / 1e3
        + duration.microseconds() as f64 / 1e6
        + duration.nanoseconds() as f64 / 1e9;
    let days = duration.weeks() as f64 * 7.0 + duration.days() as f64 + seconds / 86_400.0;
    (duration.years() as f64 + duration.months() as f64 / 12.0 + days / 365.0).abs()
}

pub fn pay(
    rt: &mut Runtime,
    calendar: Option<&Calendar>,
    years: f64,
    counts_months: bool,
) -> Result<()> {
    let name = calendar.map_or("", Calendar::identifier);
    let (most, fuel) = match name {
        "chinese" | "dangi" if counts_months => (MAX_COUNTED_YEARS, years * (1.0 + years / 24.0)),
        _ if matches!(name, "chinese" | "dangi" | "hebrew") || name.starts_with("islamic") => {
            (MAX_YEARS, years)
        }
        _ => return Ok(()),
    };
    if years > most {
        return Err(rt.range_error(format_args!(
            "In the {name} calendar this may span at most {most} years"
        )));
    }
    rt.spend(fuel as usize)
}
