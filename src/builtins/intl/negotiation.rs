//! Choosing a locale from those that a script asks for: <https://tc39.es/ecma402/#locale-and-parameter-negotiation>

use super::locale::LocaleObject;
use super::options::{Matcher, Options, invalid_text, short_text, strings};
use crate::locale::{self, data_locale, nearest};
use crate::runtime::{Call, Handle, Result, Runtime};
use icu_locale::extensions::unicode::{Key, Keywords, Value};
use icu_locale::{DataLocale, Locale};
use indexmap::IndexSet;

/// A parsed tag and its place in a set, for each byte of it.
const BYTES_PER_TAG_BYTE: usize = 128;

/// A tag in its canonical form.
#[derive(PartialEq, Eq, Hash)]
pub struct Tag {
    pub locale: Locale,
    /// A language of five letters or more, as in the common `default`. No such language exists, and
    /// ICU4X cannot hold one, so `locale` then has `und`.
    pub long_language: Option<String>,
}

impl Tag {
    pub fn parse(text: &str) -> Option<Self> {
        let (language, rest) = text.split_at(text.find('-').unwrap_or(text.len()));
        if !(5..=8).contains(&language.len())
            || !language.bytes().all(|it| it.is_ascii_alphabetic())
        {
            return Some(Tag { locale: locale::parse(text)?, long_language: None });
        }
        let long_language = Some(language.to_ascii_lowercase());
        Some(Tag { locale: locale::parse(&format!("und{rest}"))?, long_language })
    }

    /// From a string or an `Intl.Locale`.
    pub fn read(rt: &mut Runtime, value: Handle) -> Result<Self> {
        if !value.is_string() && !value.is_object() {
            return Err(rt.expected(value, "a language tag"));
        }
        if let Some(known) = rt.payload::<LocaleObject>(value) {
            rt.spend(known.length() / 8)?;
            return Ok(Tag { locale: known.0.clone(), long_language: None });
        }
        let text = short_text(rt, value, "language tag")?;
        rt.spend(4 + text.len())?;
        Self::parse(&text).ok_or_else(|| invalid_text(rt, "language tag", &text))
    }

    pub fn text(&self) -> String {
        let text = self.locale.to_string();
        self.long_language.as_ref().map_or_else(|| text.clone(), |own| text.replacen("und", own, 1))
    }
}

/// The locales in a list, or the one that stands for a list, without repeats.
pub fn requested(rt: &mut Runtime, locales: Handle) -> Result<Vec<Tag>> {
    if locales.is_undefined() {
        return Ok(Vec::new());
    }
    if locales.is_string() || rt.payload::<LocaleObject>(locales).is_some() {
        return Ok(vec![Tag::read(rt, locales)?]);
    }
    let (list, mut found) = (rt.to_object(locales)?, IndexSet::new());
    let (charge, mut bytes) = (crate::heap::Charge::default(), 0);
    for index in 0..rt.length_of(list)? {
        rt.turn(|rt| {
            if rt.has(list, index)? {
                let locale = rt.get(list, index).and_then(|item| Tag::read(rt, item))?;
                let size = writeable::Writeable::writeable_length_hint(&locale.locale).capacity();
                bytes += usize::from(found.insert(locale)) * size * BYTES_PER_TAG_BYTE;
                rt.recharge(&charge, bytes)?;
            }
            Ok(())
        })?;
    }
    Ok(found.into_iter().collect())
}

pub fn get_canonical_locales(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let locales = requested(rt, call.arg(0))?;
    strings(rt, locales.iter().map(Tag::text))
}

pub fn supported_locales_of(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let locales = requested(rt, call.arg(0))?;
    Options::coerced(rt, call.arg(1))?.choice::<Matcher>(rt, "localeMatcher")?;
    strings(rt, locales.iter().filter(|tag| nearest(&tag.locale.id).is_some()).map(Tag::text))
}

/// An option whose value could stand in a tag, such as `calendar`. It comes back in lower case.
pub fn keyword_option(rt: &mut Runtime, options: Options, name: &str) -> Result<Option<String>> {
    options.parsed(rt, name, keyword_value)
}

pub fn keyword_value(text: &str) -> Option<String> {
    let is_subtag = |subtag: &str| {
        (3..=8).contains(&subtag.len()) && subtag.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    text.split('-').all(is_subtag).then(|| text.to_ascii_lowercase())
}

/// The locale that a service follows.
#[derive(Clone)]
pub struct Resolved {
    /// With the keywords that have been honoured so far.
    tag: Locale,
    asked: Keywords,
    pub data: DataLocale,
}

impl Resolved {
    /// Takes the first of `requested` that there is data for, or else the VM's own.
    pub fn new(rt: &mut Runtime, requested: Vec<Tag>, options: Options) -> Result<Self> {
        options.choice::<Matcher>(rt, "localeMatcher")?;
        let mut candidates = requested.iter().map(|tag| &tag.locale).chain([&rt.host.locale.0]);
        let found = candidates.find_map(|locale| Some((nearest(&locale.id)?, locale)));
        let (id, locale) = found.expect("the VM's own locale has data");
        let asked = locale.extensions.unicode.keywords.clone();
        Ok(Resolved { data: data_locale(&id), tag: id.into(), asked })
    }

    /// The usual start of a constructor: its locale, and its options for further reading.
    pub fn read(
        rt: &mut Runtime,
        locales: Handle,
        options: Handle,
        to_options: fn(&mut Runtime, Handle) -> Result<Options>,
    ) -> Result<(Self, Options)> {
        let (requested, options) = (requested(rt, locales)?, to_options(rt, options)?);
        Ok((Self::new(rt, requested, options)?, options))
    }

    /// Settles a keyword: by the option if `parse` accepts that, or else by the tag. The tag keeps
    /// the keyword only if its value is the one that holds.
    pub fn keyword<T: PartialEq>(
        &mut self,
        key: Key,
        option: Option<&str>,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let text = |value: &Value| if value.is_empty() { "true".into() } else { value.to_string() };
        let renamed = option.and_then(|text| locale::preferred(key, &text.parse().ok()?));
        let chosen = renamed.as_ref().map(text).as_deref().or(option).and_then(&parse);
        let Some(value) = self.asked.get(&key) else { return chosen };
        let tagged = parse(&text(value));
        if tagged.is_some() && (chosen.is_none() || chosen == tagged) {
            self.tag.extensions.unicode.keywords.set(key, value.clone());
        }
        chosen.or(tagged)
    }

    pub fn tag(&self) -> String {
        self.tag.to_string()
    }

    /// For ICU4X's constructors, with no keyword set.
    pub fn preferences<P: for<'a> From<&'a icu_locale::LanguageIdentifier>>(&self) -> P {
        P::from(&self.tag.id)
    }
}
