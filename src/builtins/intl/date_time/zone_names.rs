//! The names of time zones, by ICU4X's formatter.

use super::conventions::Conventions;
use super::request::ZoneStyle;
use crate::time_zone::TimeZone;
use icu_datetime::fieldsets::zone;
use icu_datetime::{DateTimeFormatterPreferences, NoCalendarFormatter};
use icu_locale::LanguageIdentifier;
use icu_locale::extensions::unicode::Value;
use icu_time::zone::{IanaParser, UtcOffset, ZoneNameTimestamp};

/// Adds the zone's name at so many seconds since 1970, when it has this offset.
pub type ZoneNamer = Box<dyn Fn(i64, i32, &mut String) + Send + Sync>;

pub const NAMER_BYTES: usize = size_of::<NoCalendarFormatter<zone::GenericLong>>();

pub fn namer(conventions: &Conventions, zone: &TimeZone, style: ZoneStyle) -> ZoneNamer {
    let locale = &conventions.locale;
    let id = LanguageIdentifier::from((locale.language, locale.script, locale.region));
    let mut preferences = DateTimeFormatterPreferences::from(&id);
    let digits = conventions.numbering.name.parse::<Value>().ok();
    let plain = preferences;
    preferences.numbering_system = digits.and_then(|digits| digits.try_into().ok());
    // Greenwich's zone in CLDR is Britain's in winter, but these names mean UTC.
    let is_utc = ["GMT", "Etc/GMT"].contains(&zone.id());
    let zone = IanaParser::new().parse(if is_utc { "UTC" } else { zone.id() });
    // ICU4X writes an offset with the sign of a number, which some locales do not.
    let minus = conventions.supplement.get("offset minus");
    let minus =
        minus.map(|own| (conventions.numbering.symbols().minus_sign_prefix().to_owned(), own));
    macro_rules! namer {
        ($fields:expr) => {{
            let formatter = NoCalendarFormatter::try_new(preferences, $fields)
                .or_else(|_| NoCalendarFormatter::try_new(plain, $fields))
                .expect("the root names zones");
            Box::new(move |second, offset, out| {
                let zone = zone.with_offset(Some(UtcOffset::from_seconds_unchecked(offset)));
                let zone =
                    zone.with_zone_name_timestamp(ZoneNameTimestamp::from_epoch_seconds(second));
                let name = formatter.format(&zone).to_string();
                match minus.as_ref().filter(|_| name.ends_with(char::is_numeric)) {
                    Some((usual, own)) => *out += &name.replace(usual, own),
                    None => *out += &name,
                }
            })
        }};
    }
    match style {
        ZoneStyle::Short => namer!(zone::SpecificShort),
        ZoneStyle::Long => namer!(zone::SpecificLong),
        ZoneStyle::ShortOffset => namer!(zone::LocalizedOffsetShort),
        ZoneStyle::LongOffset => namer!(zone::LocalizedOffsetLong),
        ZoneStyle::ShortGeneric => namer!(zone::GenericShort),
        ZoneStyle::LongGeneric => namer!(zone::GenericLong),
    }
}
