//! `Intl.DisplayNames`: <https://tc39.es/ecma402/#intl-displaynames-objects>

use super::negotiation::{Resolved, Tag, keyword_value};
use super::number::{currency_code, currency_symbol};
use super::options::{Choice, Options, Record, Style, invalid_text, short_text};
use super::service::{self, Service};
use super::supplement::Supplement;
use crate::heap::{Payload, method};
use crate::locale::load;
use crate::runtime::{Call, Handle, Result, Runtime};
use icu_experimental::dimension::provider::currency::displayname::CurrencyDisplaynameV1;
use icu_experimental::provider::Baked;
use icu_locale::LanguageIdentifier;
use icu_locale::names::{
    self, LanguageIdentifierDisplayName, RegionDisplayName, ScriptDisplayName,
};
use icu_locale::subtags::{Region, Script};
use writeable::TryWriteable;

#[rustfmt::skip]
const FIELDS: [&str; 12] = [
    "era", "year", "quarter", "month", "weekOfYear", "weekday", "day", "dayPeriod", "hour", "minute",
    "second", "timeZoneName",
];

choices! {
    Kind {
        Language = "language", Region = "region", Script = "script", Currency = "currency",
        Calendar = "calendar", DateTimeField = "dateTimeField",
    }
    Fallback { Code = "code", Nothing = "none" }
    LanguageDisplay { Dialect = "dialect", Standard = "standard" }
}

service!(
    "DisplayNames",
    2,
    service::construct::<DisplayNames>,
    [method("resolvedOptions", 0, service::resolved_options::<DisplayNames>), method("of", 1, of),]
);

pub struct DisplayNames {
    locale: Resolved,
    style: Style,
    kind: Kind,
    fallback: Fallback,
    language_display: LanguageDisplay,
}

impl Payload for DisplayNames {
    const NAME: &'static str = "Intl.DisplayNames";
}

impl Service for DisplayNames {
    const FUEL: usize = 8;

    fn new(rt: &mut Runtime, locales: Handle, options: Handle) -> Result<Self> {
        let (locale, options) = Resolved::read(rt, locales, options, Options::new)?;
        let style = options.choice_or_default(rt, "style")?;
        let Some(kind) = options.choice(rt, "type")? else {
            return Err(rt.type_error("Intl.DisplayNames needs the option type"));
        };
        let fallback = options.choice_or_default(rt, "fallback")?;
        let language_display = options.choice_or_default(rt, "languageDisplay")?;
        Ok(DisplayNames { locale, style, kind, fallback, language_display })
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        record
            .with("locale", &*self.locale.tag())
            .with("style", self.style)
            .with("type", self.kind)
            .with("fallback", self.fallback)
            .with("languageDisplay", (self.kind == Kind::Language).then_some(self.language_display))
    }
}

impl DisplayNames {
    /// The code in its canonical form, and its name if it has one. `None` if it is not a code.
    fn look_up(&self, code: &str) -> Option<(String, Option<String>)> {
        let (data, is_long) = (&self.locale.data, self.style == Style::Long);
        let preferences = self.locale.preferences();
        let supplied = |code: String| {
            let name = Supplement::for_dates(data).get(&format!("name of {code}"));
            (code, name.map(str::to_owned))
        };
        Some(match self.kind {
            Kind::Language => {
                let tag = Tag::parse(code).filter(|tag| tag.locale.extensions.is_empty())?;
                (
                    tag.text(),
                    tag.long_language.is_none().then(|| self.language(tag.locale.id)).flatten(),
                )
            }
            Kind::Region => {
                let region: Region = code.parse().ok()?;
                let name = match is_long {
                    true => RegionDisplayName::try_new_light(preferences, region),
                    false => RegionDisplayName::try_new_short_light(preferences, region),
                };
                (region.to_string(), name.ok().map(|name| name.to_string()))
            }
            Kind::Script => {
                let script: Script = code.parse().ok()?;
                let name = match is_long {
                    true => ScriptDisplayName::try_new_heavy(preferences, script),
                    false => ScriptDisplayName::try_new_short_heavy(preferences, script),
                };
                (script.to_string(), name.ok().map(|name| name.to_string()))
            }
            Kind::Currency => {
                let code = currency_code(code)?;
                let name = load::<CurrencyDisplaynameV1>(Baked, data, &code);
                let name = name.map(|name| name.get().to_string());
                let symbol = || currency_symbol(data, &code, self.style == Style::Narrow);
                let name = if is_long { name } else { symbol().or(name.map(|_| code.clone())) };
                (code, name)
            }
            Kind::Calendar => supplied(keyword_value(code)?),
            Kind::DateTimeField => supplied(FIELDS.contains(&code).then(|| code.to_owned())?),
        })
    }

    fn language(&self, id: LanguageIdentifier) -> Option<String> {
        let mut options = names::LanguageIdentifierDisplayNameOptions::default();
        options.language_display = Some(match self.language_display {
            LanguageDisplay::Dialect => names::LanguageDisplay::Dialect,
            LanguageDisplay::Standard => names::LanguageDisplay::Standard,
        });
        let preferences = self.locale.preferences();
        let name = match self.style {
            Style::Long => LanguageIdentifierDisplayName::try_new_heavy(preferences, id, options),
            _ => LanguageIdentifierDisplayName::try_new_short_heavy(preferences, id, options),
        };
        match name.ok()?.as_borrowed().try_write_to_string() {
            Ok(name) => Some(name.into_owned()),
            // Codes stand in for the parts that have no name.
            Err((_, name)) => (self.fallback == Fallback::Code).then(|| name.into_owned()),
        }
    }
}

fn of(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let this = rt.this_payload::<DisplayNames>(&call)?;
    let code = short_text(rt, call.arg(0), "code")?;
    rt.spend(8 + code.len())?;
    let (code, name) =
        this.look_up(&code).ok_or_else(|| invalid_text(rt, this.kind.name(), &code))?;
    let name = name.or((this.fallback == Fallback::Code).then_some(code));
    Ok(name.map_or(Handle::UNDEFINED, |name| rt.string(&name)))
}
