//! `Intl.DurationFormat`: <https://tc39.es/ecma402/#durationformat-objects>

use super::list::{Kind, ListFormat};
use super::negotiation::Resolved;
use super::number::{Amount, Formatter, Measure, Mode, SignDisplay, UNIT_FUEL};
use super::numbering::Numbering;
use super::options::{Choice, Options, Record, Style};
use super::parts::{LITERAL, Parts};
use super::service::{self, Service};
use crate::builtins::temporal;
use crate::heap::{Payload, method};
use crate::locale::load;
use crate::runtime::{Call, Handle, Result, Runtime};
use fixed_decimal::{Decimal, Sign, UnsignedDecimal};
use icu_experimental::duration::provider::DigitalDurationDataV1;
use icu_experimental::provider::Baked;
use temporal_rs::Duration;

#[rustfmt::skip]
const UNITS: [&str; 10] = [
    "years", "months", "weeks", "days", "hours", "minutes", "seconds", "milliseconds",
    "microseconds", "nanoseconds",
];
const HOURS: usize = 4;
const MINUTES: usize = 5;
const SECONDS: usize = 6;

choices! {
    Overall { Short = "short", Long = "long", Narrow = "narrow", Digital = "digital" }
    UnitStyle {
        Long = "long", Short = "short", Narrow = "narrow", Numeric = "numeric", TwoDigit = "2-digit",
    }
    Display { Auto = "auto", Always = "always" }
}

service!(
    "DurationFormat",
    0,
    service::construct::<DurationFormat>,
    [
        method("resolvedOptions", 0, service::resolved_options::<DurationFormat>),
        method("format", 1, format::<false>),
        method("formatToParts", 1, format::<true>),
    ]
);

/// The count of each of [`UNITS`]. They all have one sign.
type Counts = [i128; 10];

pub struct DurationFormat {
    locale: Resolved,
    style: Overall,
    units: [(UnitStyle, Display); 10],
    fraction_digits: Option<i16>,
    /// For each unit.
    numbers: Vec<Formatter>,
    separator: String,
    list: ListFormat,
}

impl Payload for DurationFormat {
    const NAME: &'static str = "Intl.DurationFormat";

    fn owned_bytes(&self) -> usize {
        self.numbers.iter().map(|numbers| size_of::<Formatter>() + numbers.owned_bytes()).sum()
    }
}

impl UnitStyle {
    fn in_words(self) -> Option<Style> {
        Style::named(self.name())
    }
}

fn singular(unit: usize) -> &'static str {
    UNITS[unit].trim_end_matches('s')
}

impl Service for DurationFormat {
    const FUEL: usize = UNITS.len() * UNIT_FUEL;

    fn new(rt: &mut Runtime, locales: Handle, options: Handle) -> Result<Self> {
        let (mut locale, options) = Resolved::read(rt, locales, options, Options::new)?;
        let numbering = Numbering::read(rt, &mut locale, options)?;
        let style: Overall = options.choice_or_default(rt, "style")?;
        let mut units = [Default::default(); 10];
        let mut follows_figure = false;
        for (unit, chosen) in units.iter_mut().enumerate() {
            *chosen = read_unit(rt, options, unit, style, follows_figure)?;
            follows_figure = chosen.0.in_words().is_none();
        }
        let fraction_digits = options.number(rt, "fractionalDigits", 0..=9)?;
        let numbers = units.iter().enumerate().map(|(unit, (style, _))| {
            let words = style.in_words();
            let measure = words.map(|words| Measure::Unit(singular(unit).to_owned(), words));
            let mut numbers =
                Formatter::new(&locale, numbering.clone(), measure.unwrap_or_default());
            numbers.grouping = numbers.grouping.filter(|_| words.is_some());
            numbers.rounding.integer_digits = 1 + i16::from(*style == UnitStyle::TwoDigit);
            numbers.rounding.mode = Mode::Trunc;
            numbers
        });
        let digital = load::<DigitalDurationDataV1>(Baked, &locale.data, "");
        let words = Style::named(style.name()).unwrap_or(Style::Short);
        Ok(DurationFormat {
            numbers: numbers.collect(),
            separator: digital.map_or(":".into(), |data| data.get().separator.to_string()),
            list: ListFormat::of(locale.clone(), Kind::Unit, words),
            locale,
            style,
            units,
            fraction_digits,
        })
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        let record = record
            .with("locale", &*self.locale.tag())
            .with("numberingSystem", self.numbers[0].numbering.name)
            .with("style", self.style);
        let units = UNITS.iter().zip(self.units);
        let record = units.fold(record, |record, (name, (style, display))| {
            record.with(name, style).with(&format!("{name}Display"), display)
        });
        record.with("fractionalDigits", self.fraction_digits)
    }
}

/// Once a unit is shown in figures, as on a clock, so are all smaller ones.
fn read_unit(
    rt: &mut Runtime,
    options: Options,
    unit: usize,
    overall: Overall,
    follows_figure: bool,
) -> Result<(UnitStyle, Display)> {
    let (name, is_on_clock) = (UNITS[unit], (HOURS..=SECONDS).contains(&unit));
    let allowed = &UnitStyle::ALL[..3 + usize::from(unit >= HOURS) + usize::from(is_on_clock)];
    let given = options.among(rt, name, allowed)?;
    let is_figure = follows_figure || overall == Overall::Digital && unit >= HOURS;
    let usual = if is_figure { Some(UnitStyle::Numeric) } else { UnitStyle::named(overall.name()) };
    let style = given.or(usual).unwrap_or(UnitStyle::Short);
    let is_fraction = unit > SECONDS && style == UnitStyle::Numeric;
    let is_shown = !is_fraction && (given.is_some() || is_figure && is_on_clock);
    let usual = if is_shown { Display::Always } else { Display::Auto };
    let display = options.choice(rt, &format!("{name}Display"))?.unwrap_or(usual);
    if is_fraction && display == Display::Always {
        return Err(rt.range_error(format_args!("Numeric {name} cannot always be displayed")));
    }
    if follows_figure && style.in_words().is_some() {
        return Err(rt.range_error(format_args!("{name} must be numeric after a numeric unit")));
    }
    Ok((if follows_figure && is_on_clock { UnitStyle::TwoDigit } else { style }, display))
}

impl DurationFormat {
    fn format(&self, rt: &mut Runtime, duration: &Duration) -> Result<Parts> {
        rt.spend(3 * UNITS.len())?;
        let items = self.items(counts_of(duration));
        let joints = self.list.joints(items.len(), items.last().map_or("", |last| &last.text));
        let mut out = Parts::new();
        for (index, item) in items.iter().enumerate() {
            out.push(LITERAL, joints.before(index));
            out.extend(item.iter());
        }
        out.push(LITERAL, joints.before(items.len()));
        Ok(out)
    }

    fn items(&self, counts: Counts) -> Vec<Parts> {
        let is_fraction = |unit: usize| unit > SECONDS && self.units[unit].0 == UnitStyle::Numeric;
        let last = (SECONDS..UNITS.len()).take_while(|&unit| !is_fraction(unit)).last();
        let last = last.unwrap_or(SECONDS);
        let is_wanted = |unit: usize| {
            let held = if unit == last { &counts[unit..] } else { &counts[unit..=unit] };
            self.units[unit].1 == Display::Always || held.iter().any(|&count| count != 0)
        };
        let (mut items, mut is_on_clock) = (Vec::<Parts>::new(), false);
        for unit in 0..=last {
            if !(is_wanted(unit) || unit == MINUTES && is_on_clock && is_wanted(SECONDS)) {
                continue;
            }
            let mut numbers = self.numbers[unit].clone();
            let mut size = UnsignedDecimal::from(counts[unit].unsigned_abs());
            if unit == last && last + 1 < UNITS.len() {
                let places = 3 * (UNITS.len() - 1 - last) as i16;
                size = counts[last..]
                    .iter()
                    .fold(0, |sum, count| sum * 1000 + count.unsigned_abs())
                    .into();
                size.multiply_pow10(-places);
                let digits = self.fraction_digits;
                numbers.rounding.fraction = Some((digits.unwrap_or(0), digits.unwrap_or(9)));
            }
            if !items.is_empty() {
                numbers.sign_display = SignDisplay::Never;
            }
            let mut item = items.pop_if(|_| is_on_clock).unwrap_or_else(Parts::new);
            item.label = None;
            item.push(LITERAL, if is_on_clock { &self.separator } else { "" });
            item.label = Some(singular(unit));
            let sign =
                if counts.iter().any(|&count| count < 0) { Sign::Negative } else { Sign::None };
            numbers.write(Amount::Finite(Decimal::new(sign, size)), &mut item);
            items.push(item);
            is_on_clock = self.units[unit].0.in_words().is_none();
        }
        items
    }
}

fn counts_of(duration: &Duration) -> Counts {
    [
        duration.years().into(),
        duration.months().into(),
        duration.weeks().into(),
        duration.days().into(),
        duration.hours().into(),
        duration.minutes().into(),
        duration.seconds().into(),
        duration.milliseconds().into(),
        duration.microseconds(),
        duration.nanoseconds(),
    ]
}

fn format<const AS_PARTS: bool>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let this = rt.this_payload::<DurationFormat>(&call)?;
    let duration = temporal::argument(rt, call.arg(0))?;
    this.format(rt, &duration)?.finish::<AS_PARTS>(rt, "unit")
}

/// `Temporal.Duration.prototype.toLocaleString`
pub fn duration_to_string(rt: &mut Runtime, call: Call, duration: &Duration) -> Result<Handle> {
    DurationFormat::make(rt, call.arg(0), call.arg(1))?.format(rt, duration)?.to_string(rt)
}
