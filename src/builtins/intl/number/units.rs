//! The patterns that put a unit of measure beside a number.

use super::super::options::{Choice, Style};
use super::super::parts::is_padding;
use super::super::supplement::Supplement;
use super::plurals::{Plurals, Words};
use crate::locale::{ancestry, find, load};
use icu_experimental::dimension::provider::units::categorized_display_names::*;
use icu_experimental::dimension::provider::units::essentials::UnitsEssentialsV1;
use icu_experimental::provider::Baked;
use icu_locale::DataLocale;
use icu_plurals::PluralRules;

/// <https://tc39.es/ecma402/#table-sanctioned-single-unit-identifiers>
#[rustfmt::skip]
pub const UNITS: &[&str] = &[
    "acre", "bit", "byte", "celsius", "centimeter", "day", "degree", "fahrenheit", "fluid-ounce",
    "foot", "gallon", "gigabit", "gigabyte", "gram", "hectare", "hour", "inch", "kilobit",
    "kilobyte", "kilogram", "kilometer", "liter", "megabit", "megabyte", "meter", "microsecond",
    "mile", "mile-scandinavian", "milliliter", "millimeter", "millisecond", "minute", "month",
    "nanosecond", "ounce", "percent", "petabyte", "pound", "second", "stone", "terabit", "terabyte",
    "week", "yard", "year",
];

pub fn is_unit(name: &str) -> bool {
    name.splitn(2, "-per-").all(|unit| UNITS.binary_search(&unit).is_ok())
}

pub fn patterns(locale: &DataLocale, unit: &str, style: Style, rules: &PluralRules) -> Plurals {
    let key = format!("{}-{unit}", style.name());
    if let Some(found) = from_icu(locale, &key).or_else(|| supplied(locale, unit, style)) {
        return Plurals::new(found);
    }
    let Some((numerator, denominator)) = unit.split_once("-per-") else {
        return Plurals::new(Words::Text(format!("{{0}} {unit}")));
    };
    let brief = if style == Style::Long { style } else { Style::Narrow };
    let divisor =
        patterns(locale, denominator, brief, rules).get(1.into(), rules).replace("{0}", "");
    let words = load::<UnitsEssentialsV1>(Baked, locale, style.name());
    let per = words.as_ref().map_or("{0}/{1}", |words| &words.get().per);
    let per = per.replace("{1}", divisor.trim_matches(is_padding));
    Plurals { frame: per.replace("{0}", "{1}"), ..patterns(locale, numerator, style, rules) }
}

fn supplied(locale: &DataLocale, unit: &str, style: Style) -> Option<Words> {
    let supplement = Supplement::for_numbers(locale);
    let styled = supplement.get(&format!("{} {unit}", style.name()));
    let is_spelt_out = style == Style::Long && unit.contains("-per-");
    let entry = styled.or_else(|| supplement.get(unit).filter(|_| !is_spelt_out))?;
    Some(Words::Text(entry.to_owned()))
}

/// ICU4X sorts units by how much each region uses them, so a locale's own may be in any table.
fn from_icu(locale: &DataLocale, key: &str) -> Option<Words> {
    macro_rules! search {
        ($($marker:ident)*) => {
            [$(find::<$marker>(Baked, locale, key).map(|(names, source)| (names.cast(), source))),*]
        };
    }
    let found = search!(
        UnitsNamesAreaCoreV1 UnitsNamesAreaExtendedV1 UnitsNamesAreaOutlierV1
        UnitsNamesDurationCoreV1 UnitsNamesDurationExtendedV1 UnitsNamesDurationOutlierV1
        UnitsNamesLengthCoreV1 UnitsNamesLengthExtendedV1 UnitsNamesLengthOutlierV1
        UnitsNamesMassCoreV1 UnitsNamesMassExtendedV1 UnitsNamesMassOutlierV1
        UnitsNamesVolumeCoreV1 UnitsNamesVolumeExtendedV1 UnitsNamesVolumeOutlierV1
    );
    let chain = ancestry(locale);
    let distance = |source: &DataLocale| chain.iter().position(|ancestor| ancestor == source);
    let nearest = found.into_iter().flatten().min_by_key(|(_, source)| distance(source));
    nearest.map(|(names, _)| Words::Unit(names))
}
