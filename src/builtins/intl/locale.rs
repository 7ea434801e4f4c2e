//! `Intl.Locale`: <https://tc39.es/ecma402/#locale-objects>

use super::collator::CaseFirst;
use super::date_time::HourCycle;
use super::locale_info as info;
use super::negotiation::{Tag, keyword_option, keyword_value};
use super::options::{Choice, Options, invalid_text};
use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::heap::{Intrinsic, Payload, constructor, getter, link, method, to_string_tag};
use crate::locale::canonicalize;
use crate::runtime::{Call, Handle, Result, Runtime};
use icu_locale::extensions::unicode::{Key, key};
use icu_locale::subtags::{Variant, Variants};
use icu_locale::{LanguageIdentifier, Locale, LocaleExpander};
use writeable::Writeable;

pub static CONSTRUCTOR: Intrinsic =
    Intrinsic::function(constructor("Locale", 1, construct), &PROTOTYPE, &[]);

static PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &CONSTRUCTOR),
        method("toString", 0, |rt, call| text(rt, call, |it| Some(it.0.to_string()))),
        method("maximize", 0, |rt, call| changed(rt, call, |likely, id| _ = likely.maximize(id))),
        method("minimize", 0, |rt, call| changed(rt, call, |likely, id| _ = likely.minimize(id))),
        getter("baseName", |rt, call| text(rt, call, |it| Some(it.0.id.to_string()))),
        getter("language", |rt, call| text(rt, call, |it| Some(it.0.id.language.to_string()))),
        getter("script", |rt, call| text(rt, call, |it| Some(it.0.id.script?.to_string()))),
        getter("region", |rt, call| text(rt, call, |it| Some(it.0.id.region?.to_string()))),
        getter("variants", |rt, call| {
            text(rt, call, |it| Some(it.0.id.variants.to_string()).filter(|all| !all.is_empty()))
        }),
        getter("calendar", |rt, call| text(rt, call, |it| it.keyword(key!("ca")))),
        getter("caseFirst", |rt, call| text(rt, call, |it| it.keyword(key!("kf")))),
        getter("collation", |rt, call| text(rt, call, |it| it.keyword(key!("co")))),
        getter("firstDayOfWeek", |rt, call| text(rt, call, |it| it.keyword(key!("fw")))),
        getter("hourCycle", |rt, call| text(rt, call, |it| it.keyword(key!("hc")))),
        getter("numberingSystem", |rt, call| text(rt, call, |it| it.keyword(key!("nu")))),
        getter("numeric", |rt, call| {
            let value = rt.this_payload::<LocaleObject>(&call)?.keyword(key!("kn"));
            Ok(Handle::bool(value.is_some_and(|value| value.is_empty())))
        }),
        method("getCalendars", 0, info::calendars),
        method("getCollations", 0, info::collations),
        method("getHourCycles", 0, info::hour_cycles),
        method("getNumberingSystems", 0, info::numbering_systems),
        method("getTextInfo", 0, info::text_info),
        method("getTimeZones", 0, info::time_zones),
        method("getWeekInfo", 0, info::week_info),
        to_string_tag("Intl.Locale"),
    ],
);

/// In its canonical form.
pub struct LocaleObject(pub Locale);

impl Payload for LocaleObject {
    const NAME: &'static str = "Intl.Locale";

    /// A subtag of two letters takes eight bytes, and a place in a list.
    fn owned_bytes(&self) -> usize {
        8 * self.length()
    }
}

impl LocaleObject {
    pub fn length(&self) -> usize {
        self.0.writeable_length_hint().capacity()
    }

    /// `true` is written as no value at all.
    pub fn keyword(&self, key: Key) -> Option<String> {
        self.0.extensions.unicode.keywords.get(&key).map(ToString::to_string)
    }
}

fn construct(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.require_new(&call)?;
    let prototype = rt.prototype_for(call.new_target, &PROTOTYPE)?;
    let Tag { mut locale, long_language } = Tag::read(rt, call.arg(0))?;
    if let Some(language) = long_language {
        return Err(invalid_text(rt, "language", &language));
    }
    let options = Options::coerced(rt, call.arg(1))?;
    rt.spend(8)?;
    let id = &mut locale.id;
    id.language = options.parsed(rt, "language", |text| text.parse().ok())?.unwrap_or(id.language);
    id.script = options.parsed(rt, "script", |text| text.parse().ok())?.or(id.script);
    id.region = options.parsed(rt, "region", |text| text.parse().ok())?.or(id.region);
    if let Some(variants) = options.parsed(rt, "variants", parse_variants)? {
        id.variants = variants;
    }
    let keywords = [
        (key!("ca"), keyword_option(rt, options, "calendar")?),
        (key!("co"), keyword_option(rt, options, "collation")?),
        (key!("fw"), options.parsed(rt, "firstDayOfWeek", parse_weekday)?),
        (key!("hc"), options.choice::<HourCycle>(rt, "hourCycle")?.map(|it| it.name().into())),
        (key!("kf"), options.choice::<CaseFirst>(rt, "caseFirst")?.map(|it| it.name().into())),
        (key!("kn"), options.flag(rt, "numeric")?.map(|flag| flag.to_string())),
        (key!("nu"), keyword_option(rt, options, "numberingSystem")?),
    ];
    for (key, value) in keywords {
        if let Some(value) = value.and_then(|value| value.parse().ok()) {
            locale.extensions.unicode.keywords.set(key, value);
        }
    }
    canonicalize(&mut locale);
    let locale = LocaleObject(locale);
    rt.spend(locale.length() / 2)?;
    Ok(rt.new_payload(prototype, locale, &[]))
}

fn parse_variants(text: &str) -> Option<Variants> {
    let mut variants: Vec<Variant> =
        text.split('-').map(|it| it.parse().ok()).collect::<Option<_>>()?;
    variants.sort_unstable();
    variants.is_sorted_by(|a, b| a < b).then(|| Variants::from_vec_unchecked(variants))
}

fn parse_weekday(text: &str) -> Option<String> {
    const NAMES: [&str; 8] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun"];
    let numbered =
        text.parse().ok().filter(|_| text.len() == 1).and_then(|day: usize| NAMES.get(day));
    keyword_value(numbered.unwrap_or(&text))
}

fn text(rt: &mut Runtime, call: Call, read: fn(&LocaleObject) -> Option<String>) -> Result<Handle> {
    let this = rt.this_payload::<LocaleObject>(&call)?;
    rt.spend(this.length() / 8)?;
    Ok(read(&this).map_or(Handle::UNDEFINED, |text| rt.string(&text)))
}

fn changed(
    rt: &mut Runtime,
    call: Call,
    change: fn(&LocaleExpander, &mut LanguageIdentifier),
) -> Result<Handle> {
    let this = rt.this_payload::<LocaleObject>(&call)?;
    rt.spend(2 + this.length() / 8)?;
    let mut locale = this.0.clone();
    // ICU4X leaves a tag that says nothing as it is. Its likeliest language is English.
    if locale.id.language.is_unknown() && locale.id.script.is_none() && locale.id.region.is_none() {
        locale.id.language = icu_locale::subtags::language!("en");
    }
    change(&LocaleExpander::new_extended(), &mut locale.id);
    Ok(rt.new_payload(rt.intrinsic(&PROTOTYPE), LocaleObject(locale), &[]))
}
