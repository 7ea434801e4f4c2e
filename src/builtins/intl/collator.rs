//! `Intl.Collator`: <https://tc39.es/ecma402/#collator-objects>

use super::negotiation::{Resolved, keyword_option};
use super::options::{Choice, Options, Record};
use super::root_order::difference;
use super::service::{self, Service};
use crate::heap::{Field, Native, Payload, function, getter, method};
use crate::locale::{find, load};
use crate::runtime::{Handle, Result, Runtime};
use crate::text::Units;
use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering, CollationType};
use icu_collator::provider::{Baked, CollationMetadataV1};
use icu_collator::{CollatorBorrowed, CollatorPreferences};
use icu_locale::DataLocale;
use icu_locale::extensions::unicode::{Value, key};
use std::cmp::Ordering;

/// The orders that some locale has besides its usual one.
pub const COLLATIONS: [&str; 10] =
    ["compat", "dict", "emoji", "eor", "phonebk", "pinyin", "stroke", "trad", "unihan", "zhuyin"];
/// For the collation elements that a comparison keeps.
const BYTES_PER_UNIT: usize = 32;

choices! {
    Usage { Sort = "sort", Search = "search" }
    Sensitivity { Variant = "variant", Base = "base", Accent = "accent", Case = "case" }
    CaseFirst { Neither = "false", Upper = "upper", Lower = "lower" }
}

service!(
    "Collator",
    0,
    service::call_or_construct::<Collator>,
    [
        method("resolvedOptions", 0, service::resolved_options::<Collator>),
        getter("compare", |rt, call| service::bound::<Collator>(rt, call, BOUND_COMPARE, &COMPARE)),
    ]
);

static COMPARE: Native = function("", 2, |rt, call| {
    let (a, b) = (rt.to_string(call.arg(0))?, rt.to_string(call.arg(1))?);
    service::bound_to::<Collator>(rt, &call).compare(rt, a, b)
});

const BOUND_COMPARE: Field = Field::of::<Collator>("compare");

pub struct Collator {
    locale: Resolved,
    usage: Usage,
    collation: Option<&'static str>,
    sensitivity: Sensitivity,
    collator: CollatorBorrowed<'static>,
    /// Whether letters are in the root's order, with no digit or sign treated specially.
    has_root_letters: bool,
    /// Whether it orders all text as [`compare_as_root`] does.
    pub is_root: bool,
}

impl Payload for Collator {
    const NAME: &'static str = "Intl.Collator";
    const FIELDS: &'static [&'static str] = &["compare"];
}

pub fn has_collation(locale: &DataLocale, name: &str) -> bool {
    load::<CollationMetadataV1>(Baked, locale, name).is_some()
}

impl Service for Collator {
    const FUEL: usize = 10;

    fn new(rt: &mut Runtime, locales: Handle, options: Handle) -> Result<Self> {
        let requested = super::negotiation::requested(rt, locales)?;
        let options = Options::coerced(rt, options)?;
        let usage = options.choice_or_default(rt, "usage")?;
        let mut locale = Resolved::new(rt, requested, options)?;
        let (data, option) = (locale.data, keyword_option(rt, options, "collation")?);
        let collation = locale.keyword(key!("co"), option.as_deref(), |name| {
            let known = COLLATIONS.into_iter().find(|&known| known == name);
            known.filter(|name| usage == Usage::Sort && has_collation(&data, name))
        });
        let option = options.flag(rt, "numeric")?.map(|flag| flag.to_string());
        let is_numeric = locale.keyword(key!("kn"), option.as_deref(), |text| text.parse().ok());
        let option = options.choice(rt, "caseFirst")?.map(CaseFirst::name);
        let case_first = locale.keyword(key!("kf"), option, CaseFirst::named);
        let sensitivity = options.choice_or_default(rt, "sensitivity")?;
        let ignores_punctuation = options.flag(rt, "ignorePunctuation")?;

        let mut preferences: CollatorPreferences = locale.preferences();
        // ICU4X has no orders for searching. German's treats umlauts as its phone books do.
        let order = if usage == Usage::Search { Some("phonebk") } else { collation };
        let order = order.filter(|name| has_collation(&data, name));
        preferences.collation_type =
            order.and_then(|name| CollationType::try_from(&name.parse::<Value>().ok()?).ok());
        preferences.numeric_ordering =
            is_numeric.filter(|&is_numeric| is_numeric).map(|_| CollationNumericOrdering::True);
        preferences.case_first = case_first.map(|first| match first {
            CaseFirst::Neither => CollationCaseFirst::False,
            CaseFirst::Upper => CollationCaseFirst::Upper,
            CaseFirst::Lower => CollationCaseFirst::Lower,
        });
        let collator =
            CollatorBorrowed::try_new(preferences, levels(sensitivity, ignores_punctuation))
                .expect("the root has an order");
        let source = find::<CollationMetadataV1>(Baked, &data, "").map(|(_, source)| source);
        let has_root_letters = source.is_some_and(|source| source.is_unknown())
            && (order, is_numeric.unwrap_or(false), ignores_punctuation.unwrap_or(false))
                == (None, false, false);
        let is_root = has_root_letters
            && sensitivity == Sensitivity::Variant
            && collator.resolved_options().case_first == CollationCaseFirst::False;
        Ok(Collator { locale, usage, collation, sensitivity, collator, has_root_letters, is_root })
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        let options = self.collator.resolved_options();
        let case_first = match options.case_first {
            CollationCaseFirst::Upper => CaseFirst::Upper,
            CollationCaseFirst::Lower => CaseFirst::Lower,
            _ => CaseFirst::Neither,
        };
        record
            .with("locale", &*self.locale.tag())
            .with("usage", self.usage)
            .with("sensitivity", self.sensitivity)
            .with("ignorePunctuation", options.alternate_handling == AlternateHandling::Shifted)
            .with("collation", self.collation.unwrap_or("default"))
            .with("numeric", options.numeric == CollationNumericOrdering::True)
            .with("caseFirst", case_first)
    }
}

fn levels(sensitivity: Sensitivity, ignores_punctuation: Option<bool>) -> CollatorOptions {
    let mut options = CollatorOptions::default();
    options.strength = Some(match sensitivity {
        Sensitivity::Base | Sensitivity::Case => Strength::Primary,
        Sensitivity::Accent => Strength::Secondary,
        Sensitivity::Variant => Strength::Tertiary,
    });
    options.case_level = (sensitivity == Sensitivity::Case).then_some(CaseLevel::On);
    options.alternate_handling = ignores_punctuation.map(|ignores| match ignores {
        true => AlternateHandling::Shifted,
        false => AlternateHandling::NonIgnorable,
    });
    options
}

impl Collator {
    /// Both strings are flat.
    pub fn compare(&self, rt: &mut Runtime, a: Handle, b: Handle) -> Result<Handle> {
        let length = rt.string_length(a) + rt.string_length(b);
        rt.spend(fuel_to_compare(length))?;
        rt.reserve(length * BYTES_PER_UNIT)?;
        let order = rt.enter(|cx| {
            let (a, b) = (cx.units(a), cx.units(b));
            match self.has_root_letters.then(|| difference(a, b)).flatten() {
                Some(found) if found.in_letters.is_ne() => found.in_letters,
                Some(found) if self.is_root => found.in_variants,
                _ => compare_units(&self.collator, a, b),
            }
        });
        Ok(Handle::int(order as i32))
    }
}

pub fn fuel_to_compare(units: usize) -> usize {
    units / 8
}

#[inline(always)]
pub fn compare_as_root(a: Units<'_>, b: Units<'_>) -> Ordering {
    static ROOT: CollatorBorrowed<'static> = CollatorBorrowed::new_root(CollatorOptions::default());
    let by_table = difference(a, b).map(|found| found.in_letters.then(found.in_variants));
    by_table.unwrap_or_else(|| compare_units(&ROOT, a, b))
}

fn compare_units(collator: &CollatorBorrowed<'_>, a: Units<'_>, b: Units<'_>) -> Ordering {
    match (a, b) {
        (Units::Latin1(a), Units::Latin1(b)) => collator.compare_latin1(a, b),
        (Units::Latin1(a), Units::Wide(b)) => collator.compare_latin1_utf16(a, b),
        (Units::Wide(a), Units::Latin1(b)) => collator.compare_latin1_utf16(b, a).reverse(),
        (Units::Wide(a), Units::Wide(b)) => collator.compare_utf16(a, b),
    }
}
