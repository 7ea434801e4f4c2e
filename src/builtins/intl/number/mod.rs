//! `Intl.NumberFormat`: <https://tc39.es/ecma402/#numberformat-objects>

mod affixes;
mod formatter;
mod notation;
mod plurals;
mod range;
mod rounding;
mod units;
mod value;

pub use affixes::{Measure, currency_symbol};
pub use formatter::{Formatter, SignDisplay};
pub use notation::{Notation, Scale};
pub use rounding::{Mode, Rounding};
pub use units::UNITS;
pub use value::Amount;

use super::negotiation::Resolved;
use super::numbering::Numbering;
use super::options::{Choice, Options, Record, Style, invalid_text, short_text};
use super::parts::Parts;
use super::service::{self, Service};
use crate::heap::{Field, Native, Payload, function, getter, method};
use crate::runtime::{Call, Handle, Result, Runtime};
use formatter::Grouping;

choices! {
    Kind { Decimal = "decimal", Percent = "percent", Currency = "currency", Unit = "unit" }
}

service!(
    "NumberFormat",
    0,
    service::construct_or_adopt::<NumberFormat>,
    [
        method("resolvedOptions", 0, |rt, call| {
            let call = service::unwrapped::<NumberFormat>(rt, call, &PROTOTYPE)?;
            service::resolved_options::<NumberFormat>(rt, call)
        }),
        getter("format", |rt, call| {
            let call = service::unwrapped::<NumberFormat>(rt, call, &PROTOTYPE)?;
            service::bound::<NumberFormat>(rt, call, BOUND_FORMAT, &FORMAT)
        }),
        method("formatToParts", 1, format_to_parts),
        method("formatRange", 2, format_range::<false>),
        method("formatRangeToParts", 2, format_range::<true>),
    ]
);

static FORMAT: Native = function("", 1, |rt, call| {
    service::bound_to::<NumberFormat>(rt, &call).format(rt, call.arg(0))
});

const BOUND_FORMAT: Field = Field::of::<NumberFormat>("format");
/// Finding a unit's patterns searches many tables.
pub const UNIT_FUEL: usize = 48;

pub struct NumberFormat {
    locale: Resolved,
    formatter: Formatter,
}

impl Payload for NumberFormat {
    const NAME: &'static str = "Intl.NumberFormat";
    const FIELDS: &'static [&'static str] = &["format"];

    fn owned_bytes(&self) -> usize {
        self.formatter.owned_bytes()
    }
}

impl Service for NumberFormat {
    const FUEL: usize = 16;

    fn new(rt: &mut Runtime, locales: Handle, options: Handle) -> Result<Self> {
        let (mut locale, options) = Resolved::read(rt, locales, options, Options::coerced)?;
        let numbering = Numbering::read(rt, &mut locale, options)?;
        let measure = read_measure(rt, options)?;
        let notation = options.choice_or_default(rt, "notation")?;
        let fraction = match &measure {
            Measure::Currency(code, ..) if notation == Notation::Standard => {
                [affixes::currency_digits(code); 2].into()
            }
            Measure::Percent => (0, 0),
            _ => (0, 3),
        };
        let is_compact = notation == Notation::Compact;
        let mut formatter = Formatter::new(&locale, numbering, measure);
        formatter.rounding = Rounding::read(rt, options, fraction, is_compact)?;
        let display = options.choice_or_default(rt, "compactDisplay")?;
        formatter.scale = Scale::new(&locale.data, notation, display);
        let usual = if is_compact { Grouping::Min2 } else { Grouping::Auto };
        formatter.grouping = read_grouping(rt, options, usual)?;
        formatter.sign_display = options.choice_or_default(rt, "signDisplay")?;
        Ok(NumberFormat { locale, formatter })
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        let Formatter { numbering, measure, rounding, scale, grouping, .. } = &self.formatter;
        let record =
            record.with("locale", &*self.locale.tag()).with("numberingSystem", numbering.name);
        let record = match measure {
            Measure::Nothing => record.with("style", Kind::Decimal),
            Measure::Percent => record.with("style", Kind::Percent),
            Measure::Currency(code, display, sign) => record
                .with("style", Kind::Currency)
                .with("currency", &**code)
                .with("currencyDisplay", *display)
                .with("currencySign", *sign),
            Measure::Unit(unit, style) => {
                record.with("style", Kind::Unit).with("unit", &**unit).with("unitDisplay", *style)
            }
        };
        let record = match (rounding.describe_digits(record), grouping) {
            (record, Some(grouping)) => record.with("useGrouping", *grouping),
            (record, None) => record.with("useGrouping", false),
        };
        let record = record.with("notation", scale.notation).with("compactDisplay", scale.display);
        rounding.describe_mode(record.with("signDisplay", self.formatter.sign_display))
    }
}

impl NumberFormat {
    pub fn format(&self, rt: &mut Runtime, value: Handle) -> Result<Handle> {
        let mut out = Parts::text_only();
        self.formatter.write(Amount::read(rt, value)?, &mut out);
        out.to_string(rt)
    }
}

pub fn currency_code(text: &str) -> Option<String> {
    let is_code = text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_code.then(|| text.to_ascii_uppercase())
}

fn read_measure(rt: &mut Runtime, options: Options) -> Result<Measure> {
    let kind = options.choice_or_default(rt, "style")?;
    let currency = options.parsed(rt, "currency", currency_code)?;
    if kind == Kind::Currency && currency.is_none() {
        return Err(rt.type_error("The currency style needs the option currency"));
    }
    let display = options.choice_or_default(rt, "currencyDisplay")?;
    let sign = options.choice_or_default(rt, "currencySign")?;
    let unit = options.parsed(rt, "unit", |name| units::is_unit(name).then(|| name.to_owned()))?;
    if kind == Kind::Unit && unit.is_none() {
        return Err(rt.type_error("The unit style needs the option unit"));
    }
    let style = options.choice(rt, "unitDisplay")?.unwrap_or(Style::Short);
    Ok(match kind {
        Kind::Decimal => Measure::Nothing,
        Kind::Percent => Measure::Percent,
        Kind::Currency => {
            rt.spend(8)?;
            Measure::Currency(currency.unwrap_or_default(), display, sign)
        }
        Kind::Unit => {
            rt.spend(2 * UNIT_FUEL)?;
            Measure::Unit(unit.unwrap_or_default(), style)
        }
    })
}

fn read_grouping(rt: &mut Runtime, options: Options, usual: Grouping) -> Result<Option<Grouping>> {
    let value = options.value(rt, "useGrouping")?;
    if value.is_undefined() {
        return Ok(Some(usual));
    }
    if !rt.is_truthy(value) || value.as_bool().is_some() {
        return Ok(rt.is_truthy(value).then_some(Grouping::Always));
    }
    match short_text(rt, value, "useGrouping")?.as_str() {
        "true" | "false" => Ok(Some(usual)),
        text => {
            Grouping::named(text).map(Some).ok_or_else(|| invalid_text(rt, "useGrouping", text))
        }
    }
}

fn format_to_parts(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (this, mut out) = (rt.this_payload::<NumberFormat>(&call)?, Parts::new());
    this.formatter.write(Amount::read(rt, call.arg(0))?, &mut out);
    out.to_array(rt, "")
}

/// The two ends of a range, which must both be numbers.
pub fn read_range(rt: &mut Runtime, call: &Call) -> Result<(Amount, Amount)> {
    if call.arg(0).is_undefined() || call.arg(1).is_undefined() {
        return Err(rt.type_error("A range needs a start and an end"));
    }
    match (Amount::read(rt, call.arg(0))?, Amount::read(rt, call.arg(1))?) {
        (Amount::NotANumber, _) | (_, Amount::NotANumber) => {
            Err(rt.range_error("A range cannot start or end with NaN"))
        }
        ends => rt.spend(4).map(|()| ends),
    }
}

fn format_range<const AS_PARTS: bool>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let this = rt.this_payload::<NumberFormat>(&call)?;
    let (start, end) = read_range(rt, &call)?;
    range::format(&this.formatter, start, end).finish::<AS_PARTS>(rt, "source")
}
