//! The methods of `Intl.Locale` that say what is usual where it is used.

use super::collator::{COLLATIONS, has_collation};
use super::date_time::{Calendar, usual_hour_cycle};
use super::locale::LocaleObject;
use super::numbering::Numbering;
use super::options::{Choice, Record, strings};
use super::supported_values::time_zones_where;
use crate::locale::data_locale;
use crate::runtime::{Call, Handle, Result, Runtime};
use icu_calendar::week::{WeekInformation, WeekPreferences};
use icu_locale::extensions::unicode::{Key, key};
use icu_locale::subtags::{Region, region};
use icu_locale::{DataLocale, LanguageIdentifier, LocaleDirectionality, LocaleExpander};
use std::sync::Arc;

fn this_locale(rt: &mut Runtime, call: &Call) -> Result<Arc<LocaleObject>> {
    rt.spend(16)?;
    rt.this_payload(call)
}

/// With the region whose customs it follows, which a keyword may name apart from its language's.
fn in_its_region(locale: &LocaleObject) -> LanguageIdentifier {
    let named_by = |key| {
        let code = locale.keyword(key)?;
        let length = if code.starts_with(|first: char| first.is_ascii_digit()) { 3 } else { 2 };
        code.get(..length)?.parse::<Region>().ok()
    };
    let mut id = locale.0.id.clone();
    id.region = named_by(key!("rg")).or(id.region).or_else(|| named_by(key!("sd")));
    LocaleExpander::new_extended().maximize(&mut id);
    id.region.get_or_insert(region!("001"));
    id
}

/// The value of a keyword if the locale has it, or else the usual ones.
fn choices(
    rt: &mut Runtime,
    call: Call,
    key: Key,
    usual: fn(&DataLocale, &DataLocale) -> Vec<&'static str>,
) -> Result<Handle> {
    let this = this_locale(rt, &call)?;
    match this.keyword(key) {
        Some(value) => strings(rt, [value]),
        None => strings(rt, usual(&data_locale(&this.0.id), &data_locale(&in_its_region(&this)))),
    }
}

pub fn calendars(rt: &mut Runtime, call: Call) -> Result<Handle> {
    choices(rt, call, key!("ca"), |_, regional| {
        let mut calendars = vec![Calendar::usual(regional).name(), Calendar::Gregorian.name()];
        calendars.dedup();
        calendars
    })
}

pub fn collations(rt: &mut Runtime, call: Call) -> Result<Handle> {
    choices(rt, call, key!("co"), |locale, _| {
        COLLATIONS.into_iter().filter(|name| has_collation(locale, name)).collect()
    })
}

pub fn hour_cycles(rt: &mut Runtime, call: Call) -> Result<Handle> {
    choices(rt, call, key!("hc"), |_, regional| vec![usual_hour_cycle(regional).name()])
}

pub fn numbering_systems(rt: &mut Runtime, call: Call) -> Result<Handle> {
    choices(rt, call, key!("nu"), |locale, _| vec![Numbering::new(locale, None).name])
}

pub fn text_info(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let this = this_locale(rt, &call)?;
    let is_reversed = LocaleDirectionality::new_extended().is_right_to_left(&this.0.id);
    Record::new(rt).with("direction", if is_reversed { "rtl" } else { "ltr" }).finish()
}

pub fn time_zones(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let Some(region) = this_locale(rt, &call)?.0.id.region else { return Ok(Handle::UNDEFINED) };
    let country = region.as_str().to_ascii_lowercase();
    // CLDR names a zone by a place's code, which starts with its country. These few do not.
    time_zones_where(rt, |zone| match zone {
        "jeruslm" => country == "il",
        "gaza" | "hebron" => country == "ps",
        zone => zone.len() == 5 && zone.starts_with(&country) && !zone.starts_with("utc"),
    })
}

pub fn week_info(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let this = this_locale(rt, &call)?;
    let mut preferences = WeekPreferences::from(&in_its_region(&this));
    preferences.first_weekday = WeekPreferences::from(&this.0).first_weekday;
    let week = WeekInformation::try_new(preferences).expect("the world has a week");
    let mut weekend: Vec<i32> = week.weekend().map(|day| day as i32).collect();
    weekend.sort_unstable();
    let weekend = rt.new_array(&weekend.into_iter().map(Handle::int).collect::<Vec<_>>())?;
    Record::new(rt).with("firstDay", week.first_weekday as i16).with("weekend", weekend).finish()
}
