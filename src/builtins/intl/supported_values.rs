//! `Intl.supportedValuesOf`: <https://tc39.es/ecma402/#sec-intl.supportedvaluesof>

use super::collator::COLLATIONS;
use super::date_time::Calendar;
use super::number::UNITS;
use super::numbering::SYSTEMS;
use super::options::{Choice, invalid_text, short_text, strings};
use crate::locale::load;
use crate::runtime::{Call, Handle, Result, Runtime};
use crate::time_zone::TimeZone;
use icu_experimental::dimension::provider::currency::displayname::CurrencyDisplaynameV1;
use icu_experimental::provider::Baked;
use icu_time::zone::iana::IanaParserExtended;
use std::sync::LazyLock;

/// The codes that have a name in English. The data cannot be listed, so each is tried once.
static CURRENCIES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let english = icu_locale::langid!("en").into();
    let letter = |index: u32| char::from(b'A' + (index % 26) as u8);
    let codes = (0..26 * 26 * 26).map(|n| [n / 676, n / 26, n].map(letter).iter().collect());
    codes
        .filter(|code: &String| load::<CurrencyDisplaynameV1>(Baked, &english, code).is_some())
        .collect()
});

/// In order: each zone's name in the IANA database, and in CLDR.
static TIME_ZONES: LazyLock<Vec<(&str, icu_time::TimeZone)>> = LazyLock::new(|| {
    let zones = IanaParserExtended::new().iter().map(|zone| match zone.canonical {
        "Etc/UTC" | "Etc/GMT" => ("UTC", zone.time_zone),
        name => (name, zone.time_zone),
    });
    let mut zones: Vec<_> = zones.filter(|(name, _)| TimeZone::named(name).is_some()).collect();
    zones.sort_unstable_by_key(|zone| zone.0);
    zones.dedup_by_key(|zone| zone.0);
    zones
});

pub fn time_zones_where(rt: &mut Runtime, is_wanted: impl Fn(&str) -> bool) -> Result<Handle> {
    rt.spend(TIME_ZONES.len() / 16)?;
    let wanted = TIME_ZONES.iter().filter(|(_, zone)| is_wanted(zone.as_str()));
    strings(rt, wanted.map(|(name, _)| name))
}

pub fn supported_values_of(rt: &mut Runtime, call: Call) -> Result<Handle> {
    match short_text(rt, call.arg(0), "key")?.as_str() {
        "calendar" => {
            let mut names: Vec<_> = Calendar::ALL.iter().map(|calendar| calendar.name()).collect();
            names.sort_unstable();
            strings(rt, names)
        }
        "collation" => strings(rt, COLLATIONS),
        "currency" => strings(rt, &*CURRENCIES),
        "numberingSystem" => strings(rt, SYSTEMS.iter().map(|(name, _)| name)),
        "timeZone" => time_zones_where(rt, |_| true),
        "unit" => strings(rt, UNITS),
        key => Err(invalid_text(rt, "key", key)),
    }
}
