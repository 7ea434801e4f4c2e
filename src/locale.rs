//! Language tags, and finding ICU4X's data for one.

use icu_datetime::provider::names::DatetimeNamesMonthGregorianV1;
use icu_locale::extensions::unicode::{Key, Value};
use icu_locale::fallback::LocaleFallbacker;
use icu_locale::{DataLocale, LanguageIdentifier, LocaleCanonicalizer};
use icu_provider::prelude::*;
use std::fmt;

/// The language and region whose conventions a VM follows where a script names none.
///
/// ```
/// let mut vm = upvale::Vm::builder().locale("de-DE".parse()?).build();
/// assert_eq!(vm.eval::<String>("1234.5.toLocaleString()")?, "1.234,5");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Locale(pub(crate) icu_locale::Locale);

/// A text that is not a language tag, or names a language for which there is no data.
#[derive(Debug, thiserror::Error)]
#[error("'{0}' is not the tag of a supported language, such as de or pt-BR")]
pub struct UnknownLocale(String);

impl std::str::FromStr for Locale {
    type Err = UnknownLocale;

    fn from_str(tag: &str) -> Result<Self, UnknownLocale> {
        let locale = parse(tag).filter(|locale| nearest(&locale.id).is_some());
        locale.map(Locale).ok_or_else(|| UnknownLocale(tag.to_owned()))
    }
}

impl Default for Locale {
    /// `en-US`
    fn default() -> Self {
        Locale(icu_locale::locale!("en-US"))
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Locale {
    /// The one that the variable `LC_ALL`, `LC_MESSAGES` or `LANG` names, or else `en-US`.
    pub fn from_environment() -> Self {
        let mut values = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().flat_map(std::env::var);
        let value = values.find(|value| !value.is_empty()).unwrap_or_default();
        match value.split(['.', '@']).next() {
            None | Some("" | "C" | "en_US") => Self::default(),
            Some(name) => name.replace('_', "-").parse().unwrap_or_default(),
        }
    }
}

/// A well-formed tag, in its canonical form.
pub fn parse(tag: &str) -> Option<icu_locale::Locale> {
    let mut locale = tag.parse().ok()?;
    canonicalize(&mut locale);
    Some(locale)
}

pub fn canonicalize(locale: &mut icu_locale::Locale) {
    LocaleCanonicalizer::new_extended().canonicalize(locale);
    let keywords = &mut locale.extensions.unicode.keywords;
    let renamed = keywords.iter().filter_map(|(key, value)| Some((*key, preferred(*key, value)?)));
    for (key, value) in renamed.collect::<Vec<_>>() {
        keywords.set(key, value);
    }
}

/// The present name of a keyword's value, if it has another. ICU4X renames only regions.
pub fn preferred(key: Key, value: &Value) -> Option<Value> {
    let name = match (key.as_str(), value.to_string().as_str()) {
        ("ca", "ethiopic-amete-alem") => "ethioaa",
        ("ca", "islamicc") => "islamic-civil",
        ("kb" | "kc" | "kh" | "kk" | "kn", "yes") => "true",
        ("ks", "primary") => "level1",
        ("ks", "tertiary") => "level3",
        ("ms", "imperial") => "uksystem",
        ("tz", "cnckg" | "cnhrb") => "cnsha",
        ("tz", "eire") => "iedub",
        ("tz", "est") => "papty",
        ("tz", "gmt0") => "gmt",
        ("tz", "uct" | "zulu") => "utc",
        _ => return None,
    };
    name.parse().ok()
}

pub fn data_locale(id: &LanguageIdentifier) -> DataLocale {
    let mut locale = DataLocale::default();
    (locale.language, locale.script, locale.region) = (id.language, id.script, id.region);
    locale
}

/// The language, script and region to follow for `id`, if there is data for its language. Any region
/// falls back on its language's data. A script that has none is dropped, with the region.
pub fn nearest(id: &LanguageIdentifier) -> Option<LanguageIdentifier> {
    [(id.language, id.script, id.region).into(), id.language.into()].into_iter().find(has_data)
}

fn has_data(id: &LanguageIdentifier) -> bool {
    const WIDE: &str = "5";
    let (provider, locale) = (icu_datetime::provider::Baked, data_locale(id));
    let months = find::<DatetimeNamesMonthGregorianV1>(provider, &locale, WIDE);
    months.is_some_and(|(_, source)| !source.language.is_unknown())
}

/// Data of the kind `M`, with the locale that it was written for.
pub fn find<M: DataMarker>(
    provider: impl DataProvider<M>,
    locale: &DataLocale,
    attributes: &str,
) -> Option<(DataPayload<M>, DataLocale)> {
    let attributes = DataMarkerAttributes::try_from_str(attributes).ok()?;
    let id = DataIdentifierBorrowed::for_marker_attributes_and_locale(attributes, locale);
    let mut request = DataRequest { id, ..DataRequest::default() };
    request.metadata.silent = true;
    let response = provider.load(request).ok()?;
    Some((response.payload, response.metadata.locale.unwrap_or(*locale)))
}

pub fn load<M: DataMarker>(
    provider: impl DataProvider<M>,
    locale: &DataLocale,
    attributes: &str,
) -> Option<DataPayload<M>> {
    find(provider, locale, attributes).map(|(payload, _)| payload)
}

/// The locale and those that it inherits from, nearest first, down to the root.
pub fn ancestry(locale: &DataLocale) -> Vec<DataLocale> {
    let mut chain = LocaleFallbacker::new().for_config(Default::default()).fallback_for(*locale);
    let mut found = vec![*chain.get()];
    while !chain.get().is_unknown() {
        found.push(*chain.step().get());
    }
    found
}
