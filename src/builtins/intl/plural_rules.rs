//! `Intl.PluralRules`: <https://tc39.es/ecma402/#pluralrules-objects>

use super::negotiation::Resolved;
use super::number::{Amount, Notation, Rounding, Scale, read_range};
use super::options::{Options, Record};
use super::service::{self, Service};
use crate::heap::{Payload, method};
use crate::runtime::{Call, Handle, Result, Runtime};
use icu_plurals::{PluralCategory, PluralRulesWithRanges};

choices! {
    Kind { Cardinal = "cardinal", Ordinal = "ordinal" }
}

service!(
    "PluralRules",
    0,
    service::construct::<PluralRules>,
    [
        method("resolvedOptions", 0, service::resolved_options::<PluralRules>),
        method("select", 1, select),
        method("selectRange", 2, select_range),
    ]
);

pub struct PluralRules {
    locale: Resolved,
    kind: Kind,
    scale: Scale,
    rounding: Rounding,
    rules: PluralRulesWithRanges<icu_plurals::PluralRules>,
}

impl Payload for PluralRules {
    const NAME: &'static str = "Intl.PluralRules";
}

impl Service for PluralRules {
    const FUEL: usize = 12;

    fn new(rt: &mut Runtime, locales: Handle, options: Handle) -> Result<Self> {
        let (locale, options) = Resolved::read(rt, locales, options, Options::coerced)?;
        let kind = options.choice_or_default(rt, "type")?;
        let notation = options.choice_or_default(rt, "notation")?;
        let scale =
            Scale::new(&locale.data, notation, options.choice_or_default(rt, "compactDisplay")?);
        let rounding = Rounding::read(rt, options, (0, 3), notation == Notation::Compact)?;
        let rules = match kind {
            Kind::Cardinal => PluralRulesWithRanges::try_new_cardinal(locale.preferences()),
            Kind::Ordinal => PluralRulesWithRanges::try_new_ordinal(locale.preferences()),
        };
        Ok(PluralRules { locale, kind, scale, rounding, rules: rules.expect("the root has rules") })
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        let record = record
            .with("locale", &*self.locale.tag())
            .with("type", self.kind)
            .with("notation", self.scale.notation)
            .with("compactDisplay", self.scale.display);
        let mut categories: Vec<_> = self.rules.rules().categories().collect();
        categories.sort();
        let record = self.rounding.describe_digits(record);
        let record = record.with_strings("pluralCategories", categories.into_iter().map(name));
        self.rounding.describe_mode(record)
    }
}

impl PluralRules {
    /// With the digits that the number would be shown with.
    fn select(&self, amount: Amount) -> (PluralCategory, Option<fixed_decimal::Decimal>) {
        let Amount::Finite(number) = amount else { return (PluralCategory::Other, None) };
        let number = self.scale.apply(number, &self.rounding);
        (self.rules.rules().category_for(self.scale.operands(&number)), Some(number.digits))
    }
}

fn name(category: PluralCategory) -> &'static str {
    match category {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    }
}

fn select(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let this = rt.this_payload::<PluralRules>(&call)?;
    let (category, _) = this.select(Amount::read(rt, call.arg(0))?);
    rt.spend(1).map(|()| rt.string(name(category)))
}

fn select_range(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let this = rt.this_payload::<PluralRules>(&call)?;
    let (start, end) = read_range(rt, &call)?;
    let (start, end) = (this.select(start), this.select(end));
    Ok(rt.string(name(if start == end {
        start.0
    } else {
        this.rules.resolve_range(start.0, end.0)
    })))
}
