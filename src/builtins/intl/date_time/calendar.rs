//! The calendars, and finding the names and patterns of each.

use super::super::options::Choice;
use crate::locale::{find, load};
use icu_calendar::preferences::CalendarPreferences;
use icu_calendar::{AnyCalendar, AnyCalendarKind};
use icu_datetime::provider::Baked;
use icu_datetime::provider::names::*;
use icu_datetime::provider::packed_pattern::PackedPatterns;
use icu_datetime::provider::range_patterns::*;
use icu_datetime::provider::semantic_skeletons::*;
use icu_locale::{DataLocale, LanguageIdentifier};
use icu_provider::DataPayload;
use icu_provider::marker::ErasedMarker;

choices! {
    Calendar {
        Gregorian = "gregory", Buddhist = "buddhist", Chinese = "chinese", Coptic = "coptic",
        Dangi = "dangi", AmeteAlem = "ethioaa", Ethiopian = "ethiopic", Hebrew = "hebrew",
        Indian = "indian", IslamicCivil = "islamic-civil", IslamicTabular = "islamic-tbla",
        UmmAlQura = "islamic-umalqura", Iso = "iso8601", Japanese = "japanese",
        Persian = "persian", Roc = "roc",
    }
}

pub type Data<T> = DataPayload<ErasedMarker<T>>;

/// Runs `$load` with the marker of the calendar's family. The markers are in the order of the alphabet.
macro_rules! by_family {
    ($calendar:expr, $marker:ident => $load:expr, [$($name:ident)*]) => {{
        let loaders = [$((|locale, attribute| {
            type $marker = $name;
            $load(locale, attribute)
        }) as fn(&DataLocale, &str) -> _),*];
        loaders[$calendar.family()]
    }};
}

impl Calendar {
    /// Plain `islamic` leaves the choice among its kinds open.
    pub fn parse(name: &str) -> Option<Self> {
        Self::named(name)
            .or(["islamic", "islamic-rgsa"].contains(&name).then_some(Self::IslamicTabular))
    }

    pub fn usual(locale: &DataLocale) -> Self {
        let id = LanguageIdentifier::from((locale.language, locale.script, locale.region));
        let kind = AnyCalendarKind::try_new(CalendarPreferences::from(&id)).ok();
        let known = Self::ALL.iter().find(|calendar| Some(calendar.kind()) == kind);
        known.copied().unwrap_or_default()
    }

    fn kind(self) -> AnyCalendarKind {
        match self {
            // The two differ only in the name of the era.
            Self::Gregorian | Self::Iso => AnyCalendarKind::Gregorian,
            Self::Buddhist => AnyCalendarKind::Buddhist,
            Self::Chinese => AnyCalendarKind::Chinese,
            Self::Coptic => AnyCalendarKind::Coptic,
            Self::Dangi => AnyCalendarKind::Dangi,
            Self::AmeteAlem => AnyCalendarKind::EthiopianAmeteAlem,
            Self::Ethiopian => AnyCalendarKind::Ethiopian,
            Self::Hebrew => AnyCalendarKind::Hebrew,
            Self::Indian => AnyCalendarKind::Indian,
            Self::IslamicCivil => AnyCalendarKind::HijriTabularTypeIIFriday,
            Self::IslamicTabular => AnyCalendarKind::HijriTabularTypeIIThursday,
            Self::UmmAlQura => AnyCalendarKind::HijriUmmAlQura,
            Self::Japanese => AnyCalendarKind::Japanese,
            Self::Persian => AnyCalendarKind::Persian,
            Self::Roc => AnyCalendarKind::Roc,
        }
    }

    pub fn arithmetic(self) -> AnyCalendar {
        AnyCalendar::new(self.kind())
    }

    pub fn is_gregorian(self) -> bool {
        self.kind() == AnyCalendarKind::Gregorian
    }

    fn family(self) -> usize {
        match self {
            Self::Buddhist => 0,
            Self::Chinese => 1,
            Self::Coptic => 2,
            Self::Dangi => 3,
            Self::AmeteAlem | Self::Ethiopian => 4,
            Self::Gregorian | Self::Iso => 5,
            Self::Hebrew => 6,
            Self::IslamicCivil | Self::IslamicTabular | Self::UmmAlQura => 7,
            Self::Indian => 8,
            Self::Japanese => 9,
            Self::Persian => 10,
            Self::Roc => 11,
        }
    }

    pub fn months(self, locale: &DataLocale, width: &str) -> Option<Data<MonthNames<'static>>> {
        by_family!(self, M => |locale, width| Some(load::<M>(Baked, locale, width)?.cast()), [
            DatetimeNamesMonthBuddhistV1 DatetimeNamesMonthChineseV1 DatetimeNamesMonthCopticV1
            DatetimeNamesMonthDangiV1 DatetimeNamesMonthEthiopianV1 DatetimeNamesMonthGregorianV1
            DatetimeNamesMonthHebrewV1 DatetimeNamesMonthHijriV1 DatetimeNamesMonthIndianV1
            DatetimeNamesMonthJapaneseV1 DatetimeNamesMonthPersianV1 DatetimeNamesMonthRocV1
        ])(locale, width)
    }

    /// The names of its eras, or of the years of its cycle.
    pub fn years(self, locale: &DataLocale, width: &str) -> Option<Data<YearNames<'static>>> {
        by_family!(self, M => |locale, width| Some(load::<M>(Baked, locale, width)?.cast()), [
            DatetimeNamesYearBuddhistV1 DatetimeNamesYearChineseV1 DatetimeNamesYearCopticV1
            DatetimeNamesYearDangiV1 DatetimeNamesYearEthiopianV1 DatetimeNamesYearGregorianV1
            DatetimeNamesYearHebrewV1 DatetimeNamesYearHijriV1 DatetimeNamesYearIndianV1
            DatetimeNamesYearJapaneseV1 DatetimeNamesYearPersianV1 DatetimeNamesYearRocV1
        ])(locale, width)
    }

    /// With the locale that they were written for.
    pub fn patterns(
        self,
        locale: &DataLocale,
        fields: &str,
    ) -> Option<(Data<PackedPatterns<'static>>, DataLocale)> {
        by_family!(self, M => |locale, fields| {
            find::<M>(Baked, locale, fields).map(|(patterns, source)| (patterns.cast(), source))
        }, [
            DatetimePatternsDateBuddhistV1 DatetimePatternsDateChineseV1 DatetimePatternsDateCopticV1
            DatetimePatternsDateDangiV1 DatetimePatternsDateEthiopianV1
            DatetimePatternsDateGregorianV1 DatetimePatternsDateHebrewV1 DatetimePatternsDateHijriV1
            DatetimePatternsDateIndianV1 DatetimePatternsDateJapaneseV1 DatetimePatternsDatePersianV1
            DatetimePatternsDateRocV1
        ])(locale, fields)
    }

    pub fn ranges(
        self,
        locale: &DataLocale,
        fields: &str,
    ) -> Option<Data<PackedRangePatterns<'static>>> {
        by_family!(self, M => |locale, fields| Some(load::<M>(Baked, locale, fields)?.cast()), [
            DatetimePatternsRangeDateBuddhistV1 DatetimePatternsRangeDateChineseV1
            DatetimePatternsRangeDateCopticV1 DatetimePatternsRangeDateDangiV1
            DatetimePatternsRangeDateEthiopianV1 DatetimePatternsRangeDateGregorianV1
            DatetimePatternsRangeDateHebrewV1 DatetimePatternsRangeDateHijriV1
            DatetimePatternsRangeDateIndianV1 DatetimePatternsRangeDateJapaneseV1
            DatetimePatternsRangeDatePersianV1 DatetimePatternsRangeDateRocV1
        ])(locale, fields)
    }
}
