//! Writing two moments as a range, with what they have in common only once.

use super::super::parts::{END, Parts, SHARED, START};
use super::conventions::{Conventions, Layout, field_set, glue_pattern};
use super::moment::Moment;
use super::pattern::{Item, Pattern, Place};
use super::request::{Fields, Length, Request, Width};
use super::writer::Writer;
use crate::locale::load;
use crate::time_zone::TimeZone;
use icu_datetime::provider::Baked;
use icu_datetime::provider::range_patterns::*;

/// The largest field in which two moments differ.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Difference {
    Era,
    Year,
    Month,
    Day,
    Period,
    Hour,
    Minute,
    Second,
}

/// Has the start before the end, and each field that differs twice.
struct Interval {
    pattern: Pattern,
    /// The items of each end.
    ends: [std::ops::Range<usize>; 2],
}

/// `None` if they differ in nothing that `fields` shows.
fn difference(start: &Moment, end: &Moment, fields: &Fields) -> Option<Difference> {
    use Difference::*;
    let era = |moment: &Moment| moment.year.era().map(|year| year.era);
    let differs = |unit: u32| start.milliseconds / unit != end.milliseconds / unit;
    let fraction = 10u32.pow(3 - fields.fraction_digits.unwrap_or(0) as u32);
    let steps = [
        (Era, era(start) != era(end), fields.era),
        (Year, start.year.extended_year() != end.year.extended_year(), fields.year),
        (Month, start.month.ordinal != end.month.ordinal, fields.month),
        (Day, start.day != end.day, fields.day.or(fields.weekday)),
        (Period, differs(43_200_000), fields.day_period),
        (Hour, differs(3_600_000), fields.hour),
        (Minute, differs(60_000), fields.minute),
        (
            Second,
            differs(fraction),
            fields.second.or(fields.fraction_digits.map(|_| Width::Numeric)),
        ),
    ];
    let shown = steps.iter().rposition(|step| step.2.is_some())?;
    steps[..=shown].iter().find(|step| step.1).map(|step| step.0)
}

/// `None` if the two would be written alike.
pub fn format(
    conventions: &Conventions,
    layout: &Layout,
    zone: &TimeZone,
    moments: [&Moment; 2],
) -> Option<Parts> {
    let fields = layout.whole().fields();
    let difference = difference(moments[0], moments[1], &fields)?;
    let Interval { pattern, ends: [first, second] } = match difference {
        _ if difference >= Difference::Period => {
            within_day(conventions, layout, &fields, difference)
        }
        _ => across_days(conventions, layout, fields, difference),
    };
    let mut out = Parts::new();
    for (items, moment, label) in [
        (0..first.start, 0, SHARED),
        (first.clone(), 0, START),
        (first.end..second.start, 0, SHARED),
        (second.clone(), 1, END),
        (second.end..pattern.0.len(), 1, SHARED),
    ] {
        out.label = Some(label);
        let writer = Writer::new(&pattern.0[items], conventions, zone);
        writer.write(moments[moment], &conventions.numbering, &mut out);
    }
    Some(out)
}

fn across_days(
    conventions: &Conventions,
    layout: &Layout,
    mut fields: Fields,
    difference: Difference,
) -> Interval {
    let shown = fields;
    // The range must show the field that differs, and those between that and the ones it has.
    if !fields.has_date() {
        fields = fields.with_date();
    }
    if fields.day.is_some() && difference <= Difference::Month {
        fields.month.get_or_insert_default();
    }
    if fields.month.is_some() && difference <= Difference::Year {
        fields.year.get_or_insert_default();
    }
    let request = Request { fields, ..Request::default() };
    let layout = if fields == shown { layout.clone() } else { conventions.layout(&request) };
    let greatest = match difference {
        Difference::Era => DateGreatestDifferenceField::Era,
        Difference::Year => DateGreatestDifferenceField::Year,
        Difference::Month => DateGreatestDifferenceField::Month,
        _ => DateGreatestDifferenceField::Day,
    };
    let joined = || {
        let data = conventions.calendar.ranges(&conventions.locale, field_set(&fields))?;
        let patterns =
            data.get().elements.get(conventions.place_of(&fields).index(data.get().header))?;
        Interval::joined(unpack(patterns.get_date_pattern(greatest)?), &layout.date, conventions)
    };
    let joined = layout.time.0.is_empty().then(joined).flatten();
    joined.unwrap_or_else(|| Interval::repeated(&layout.whole(), conventions))
}

fn within_day(
    conventions: &Conventions,
    layout: &Layout,
    fields: &Fields,
    difference: Difference,
) -> Interval {
    let greatest = match difference {
        Difference::Period if conventions.cycle.is_twelve() => {
            TimeGreatestDifferenceField::DayPeriodA
        }
        Difference::Period | Difference::Hour => TimeGreatestDifferenceField::Hour,
        _ => TimeGreatestDifferenceField::Minute,
    };
    let joined = || {
        let cycle = if conventions.cycle.is_twelve() { "h" } else { "h0" };
        let data = load::<DatetimePatternsRangeTimeV1>(Baked, &conventions.locale, cycle)?;
        let place = Place { length: 1, variant: fields.minute.is_some().into() };
        let patterns = data.get().elements.get(place.index(data.get().header))?;
        let clock = layout.time.0.iter().filter(|item| item.kind() != Some(b'z'));
        let clock = Pattern(clock.copied().collect());
        let is_plain = !conventions.cycle.is_twelve() && fields.minute.is_some();
        let time = match conventions.supplement.get("Hm range").filter(|_| is_plain) {
            Some(supplied) => Interval::joined(Pattern::parse(supplied), &clock, conventions)?,
            None => {
                Interval::joined(unpack(patterns.get_time_pattern(greatest)?), &clock, conventions)?
            }
        };
        let slot = Pattern(vec![Item::Slot(0)]);
        let around = if fields.zone.is_some() { conventions.with_zone(&slot) } else { slot };
        Some(time.inside(&around.adjust(fields, conventions.cycle)))
    };
    let time = joined().unwrap_or_else(|| Interval::repeated(&layout.time, conventions));
    if layout.date.0.is_empty() {
        return time;
    }
    let glue = conventions.glue(Length::Medium);
    time.inside(&glue.fill(&[&Pattern(vec![Item::Slot(0)]), &layout.date]))
}

fn unpack(found: RangePatternInfoBorrowed<'_>) -> Pattern {
    Pattern(RangePatternInfo::from(found).pattern().items.iter().map(Item::from).collect())
}

impl Interval {
    /// The whole pattern twice, with a dash between.
    fn repeated(pattern: &Pattern, conventions: &Conventions) -> Self {
        let glue = load::<DatetimePatternsRangeGlueV1>(Baked, &conventions.locale, "");
        let glue =
            glue.map_or_else(|| Pattern::parse("{0} – {1}"), |glue| glue_pattern(glue.get()));
        let mut slots = glue.0.iter().enumerate().filter(|(_, item)| matches!(item, Item::Slot(_)));
        let length = pattern.0.len();
        let first = slots.next().map_or(0, |(index, _)| index);
        let second = slots.next().map_or(first, |(index, _)| index - 1) + length;
        let ends = [first..first + length, second..second + length];
        Interval { pattern: glue.fill(&[pattern, pattern]), ends }
    }

    /// By a pattern for both ends or for each, if it has the same kinds of field as `single` does.
    fn joined(pattern: Pattern, single: &Pattern, conventions: &Conventions) -> Option<Self> {
        let has_all = |a: &Pattern, b: &Pattern| {
            b.0.iter().filter_map(|item| item.kind()).all(|kind| a.find(kind).is_some())
        };
        if !has_all(&pattern, single) || !has_all(single, &pattern) {
            return None;
        }
        let pattern = pattern.adjust(&single.fields(), conventions.cycle);
        let kinds: Vec<_> = pattern.0.iter().map(|item| item.kind()).collect();
        let is_in = |index: &usize, others: &[Option<u8>]| {
            kinds[*index].is_some() && others.contains(&kinds[*index])
        };
        let Some(middle) = (0..kinds.len()).find(|index| is_in(index, &kinds[..*index])) else {
            return Some(Self::repeated(&pattern, conventions));
        };
        let span = |range: std::ops::Range<usize>, others| {
            let mut twice = range.filter(|index| is_in(index, others));
            let first = twice.next()?;
            Some(first..twice.next_back().unwrap_or(first) + 1)
        };
        let ends =
            [span(0..middle, &kinds[middle..])?, span(middle..kinds.len(), &kinds[..middle])?];
        Some(Interval { pattern, ends })
    }

    /// In slot 0 of `outer`.
    fn inside(self, outer: &Pattern) -> Self {
        let shift = outer.0.iter().position(|&item| item == Item::Slot(0)).unwrap_or(0);
        let ends = self.ends.map(|end| end.start + shift..end.end + shift);
        Interval { pattern: outer.fill(&[&self.pattern]), ends }
    }
}
