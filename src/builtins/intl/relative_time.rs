//! `Intl.RelativeTimeFormat`: <https://tc39.es/ecma402/#relativetimeformat-objects>

use super::negotiation::Resolved;
use super::number::{Formatter, Measure};
use super::numbering::Numbering;
use super::options::{Choice, Options, Record, Style, invalid_text, short_text};
use super::parts::{LITERAL, Parts, around_number};
use super::service::{self, Service};
use crate::heap::{Payload, method};
use crate::locale::load;
use crate::runtime::{Call, Handle, Result, Runtime};
use icu_experimental::provider::Baked;
use icu_experimental::relativetime::provider::*;
use icu_provider::DataPayload;
use icu_provider::marker::ErasedMarker;

choices! {
    Numeric { Always = "always", Auto = "auto" }
    Unit {
        Second = "second", Minute = "minute", Hour = "hour", Day = "day", Week = "week",
        Month = "month", Quarter = "quarter", Year = "year",
    }
}

service!(
    "RelativeTimeFormat",
    0,
    service::construct::<RelativeTimeFormat>,
    [
        method("resolvedOptions", 0, service::resolved_options::<RelativeTimeFormat>),
        method("format", 2, format::<false>),
        method("formatToParts", 2, format::<true>),
    ]
);

type Patterns = DataPayload<ErasedMarker<RelativeTimePatternData<'static>>>;

pub struct RelativeTimeFormat {
    locale: Resolved,
    style: Style,
    numeric: Numeric,
    numbers: Formatter,
    /// By unit.
    patterns: [Patterns; 8],
}

impl Payload for RelativeTimeFormat {
    const NAME: &'static str = "Intl.RelativeTimeFormat";

    fn owned_bytes(&self) -> usize {
        self.numbers.owned_bytes()
    }
}

impl Service for RelativeTimeFormat {
    const FUEL: usize = 24;

    fn new(rt: &mut Runtime, locales: Handle, options: Handle) -> Result<Self> {
        let (mut locale, options) = Resolved::read(rt, locales, options, Options::coerced)?;
        let numbering = Numbering::read(rt, &mut locale, options)?;
        let style = options.choice_or_default(rt, "style")?;
        let numeric = options.choice_or_default(rt, "numeric")?;
        macro_rules! patterns {
            ($($marker:ident)*) => {
                [$(load::<$marker>(Baked, &locale.data, "").expect("the root has patterns").cast()),*]
            };
        }
        let patterns = match style {
            Style::Long => patterns!(
                LongSecondRelativeV1 LongMinuteRelativeV1 LongHourRelativeV1 LongDayRelativeV1
                LongWeekRelativeV1 LongMonthRelativeV1 LongQuarterRelativeV1 LongYearRelativeV1
            ),
            Style::Short => patterns!(
                ShortSecondRelativeV1 ShortMinuteRelativeV1 ShortHourRelativeV1 ShortDayRelativeV1
                ShortWeekRelativeV1 ShortMonthRelativeV1 ShortQuarterRelativeV1 ShortYearRelativeV1
            ),
            Style::Narrow => patterns!(
                NarrowSecondRelativeV1 NarrowMinuteRelativeV1 NarrowHourRelativeV1
                NarrowDayRelativeV1 NarrowWeekRelativeV1 NarrowMonthRelativeV1
                NarrowQuarterRelativeV1 NarrowYearRelativeV1
            ),
        };
        let numbers = Formatter::new(&locale, numbering, Measure::Nothing);
        Ok(RelativeTimeFormat { locale, style, numeric, numbers, patterns })
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        record
            .with("locale", &*self.locale.tag())
            .with("style", self.style)
            .with("numeric", self.numeric)
            .with("numberingSystem", self.numbers.numbering.name)
    }
}

impl RelativeTimeFormat {
    fn write(&self, value: f64, unit: Unit, out: &mut Parts) {
        let patterns = self.patterns[unit as usize].get();
        let may_be_named = self.numeric == Numeric::Auto && f64::from(value as i8) == value;
        if let Some(word) = patterns.relatives.get(&(value as i8)).filter(|_| may_be_named) {
            return out.push(LITERAL, word);
        }
        let mut number = Parts::new();
        number.label = Some(unit.name());
        let operands = self.numbers.operands(&self.numbers.write(value.abs().into(), &mut number));
        let tense = if value.is_sign_negative() { &patterns.past } else { &patterns.future };
        let pattern = tense.get(operands, self.numbers.plurals()).interpolate_to_string(["{0}"]);
        let (before, after) = around_number(&pattern);
        out.push(LITERAL, before);
        if let Some(after) = after {
            out.extend(number.iter());
            out.push(LITERAL, after);
        }
    }
}

fn format<const AS_PARTS: bool>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let this = rt.this_payload::<RelativeTimeFormat>(&call)?;
    let (value, name) = (rt.to_number(call.arg(0))?, short_text(rt, call.arg(1), "unit")?);
    if !value.is_finite() {
        return Err(rt.range_error("A relative time must be finite"));
    }
    let unit = Unit::named(name.strip_suffix('s').unwrap_or(&name));
    let (unit, mut out) = (unit.ok_or_else(|| invalid_text(rt, "unit", &name))?, Parts::new());
    rt.spend(2)?;
    this.write(value, unit, &mut out);
    out.finish::<AS_PARTS>(rt, "unit")
}
