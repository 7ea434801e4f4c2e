//! Choosing the pattern with which a locale shows some fields.
//!
//! ICU4X has patterns for the usual sets of fields in three lengths. The nearest is taken, unless the
//! [`Supplement`] has the exact one, and its fields are then given the widths that were asked for.

use super::super::numbering::Numbering;
use super::super::options::Choice;
use super::super::supplement::Supplement;
use super::calendar::Calendar;
use super::pattern::{Item, Pattern, Place};
use super::request::{Fields, HourCycle, Length, Request, Width, ZoneStyle};
use crate::locale::find;
use icu_datetime::provider::Baked;
use icu_datetime::provider::pattern::GenericPatternItem;
use icu_datetime::provider::semantic_skeletons::{
    DatetimePatternsGlueV1, DatetimePatternsTimeV1, GluePattern,
};
use icu_locale::DataLocale;

const LONG: u32 = 0;
const MEDIUM: u32 = 1;
const SHORT: u32 = 2;

#[derive(Clone)]
pub struct Conventions {
    pub locale: DataLocale,
    pub calendar: Calendar,
    pub numbering: Numbering,
    pub cycle: HourCycle,
    pub supplement: Supplement,
}

/// A pattern in its parts, which a range needs apart. Either may be empty.
#[derive(Clone)]
pub struct Layout {
    pub date: Pattern,
    pub time: Pattern,
    /// Has the time in slot 0 and the date in slot 1.
    pub glue: Pattern,
}

impl Layout {
    pub fn whole(&self) -> Pattern {
        match (self.date.0.is_empty(), self.time.0.is_empty()) {
            (true, _) => self.time.clone(),
            (_, true) => self.date.clone(),
            _ => self.glue.fill(&[&self.time, &self.date]),
        }
    }
}

pub fn usual_hour_cycle(locale: &DataLocale) -> HourCycle {
    let found = find::<DatetimePatternsTimeV1>(Baked, locale, "j");
    let place = Place { length: MEDIUM, variant: 1 };
    found.and_then(|(data, _)| Pattern::unpack(data.get(), place).hour_cycle()).unwrap_or_default()
}

pub fn glue_pattern(glue: &GluePattern<'_>) -> Pattern {
    let items = glue.pattern.items.iter().map(|item| match item {
        GenericPatternItem::Placeholder(index) => Item::Slot(index),
        GenericPatternItem::Literal(letter) => Item::Literal(letter),
    });
    Pattern(items.collect())
}

/// ICU4X's name for the nearest set of date fields that it has patterns for.
pub fn field_set(fields: &Fields) -> &'static str {
    let has = |field: Option<Width>| field.is_some();
    match [fields.year, fields.month, fields.day, fields.weekday].map(has) {
        [true, true, true, true] => "ym0de",
        [true, true, true, false] => "ym0d",
        [true, true, false, _] => "ym0",
        [false, true, true, true] => "m0de",
        [false, true, true, false] => "m0d",
        [false, true, false, _] => "m0",
        [true, false, ..] => "y",
        [false, false, true, true] => "de",
        [false, false, true, false] => "d",
        [false, false, false, _] => "e",
    }
}

/// The key of a date's pattern in the supplement.
fn skeleton(fields: &Fields, long_weekday: &str) -> String {
    let letters = |field: Option<Width>, numeric, short, long| match field {
        None => "",
        Some(Width::Numeric | Width::TwoDigit) => numeric,
        Some(Width::Short | Width::Narrow) => short,
        Some(Width::Long) => long,
    };
    [
        letters(fields.era, "", "G", "G"),
        letters(fields.year, "y", "", ""),
        letters(fields.month, "M", "MMM", "MMMM"),
        letters(fields.weekday, "", "E", long_weekday),
        letters(fields.day, "d", "", ""),
    ]
    .concat()
}

impl Conventions {
    pub fn layout(&self, request: &Request) -> Layout {
        if request.has_style() {
            return Layout {
                date: request.date_style.map(|style| self.styled_date(style)).unwrap_or_default(),
                time: request.time_style.map(|style| self.styled_time(style)).unwrap_or_default(),
                glue: self.glue(request.date_style.unwrap_or_default()),
            };
        }
        let fields = &request.fields;
        let length = match (fields.month, fields.weekday) {
            (Some(Width::Long), Some(Width::Long)) => Length::Full,
            (Some(Width::Long), _) => Length::Long,
            (Some(Width::Short), _) => Length::Medium,
            _ => Length::Short,
        };
        let is_weekday_alone =
            fields.has_date() && field_set(fields) == "e" && fields.era.is_none();
        let beside_weekday = self.supplement.get("weekday and time").unwrap_or("{1} {0}");
        let has_clock = fields.hour.and(fields.minute).is_some();
        let glue = if is_weekday_alone && has_clock {
            Pattern::parse(beside_weekday)
        } else {
            self.glue(length)
        };
        Layout { date: self.date(fields), time: self.time(fields), glue }
    }

    pub fn glue(&self, length: Length) -> Pattern {
        let attribute = ["ldt", "ldt", "mdt", "sdt"][length as usize];
        self.joiner(attribute, &format!("{} glue", length.name()))
    }

    fn joiner(&self, attribute: &str, key: &str) -> Pattern {
        let found = find::<DatetimePatternsGlueV1>(Baked, &self.locale, attribute);
        let (glue, source) = found.expect("the root has glue");
        self.supplement
            .get_over(key, &source)
            .map_or_else(|| glue_pattern(glue.get()), Pattern::parse)
    }

    /// Where ICU4X keeps the pattern that is nearest to these fields.
    pub fn place_of(&self, fields: &Fields) -> Place {
        let variant = if fields.year.and(fields.era).is_some() { 2 } else { 1 };
        let length = match (fields.month, fields.weekday) {
            (Some(Width::Long), _) | (None, Some(Width::Long)) => LONG,
            (Some(Width::Short | Width::Narrow), _) => {
                // Some locales write even a date of medium length in figures.
                let medium =
                    self.stock_date(field_set(fields), Place { length: MEDIUM, variant }).0;
                if medium.find(b'M').is_some_and(|(_, count)| count >= 3) { MEDIUM } else { LONG }
            }
            _ => SHORT,
        };
        Place { length, variant }
    }

    fn stock_date(&self, set: &str, place: Place) -> (Pattern, DataLocale) {
        let (data, source) = self.calendar.patterns(&self.locale, set).expect("the root has dates");
        (Pattern::unpack(data.get(), place), source)
    }

    /// The supplement's dates are Gregorian, or else in the calendar that the locale usually uses.
    fn supplied_date(&self, key: &str, source: &DataLocale) -> Option<Pattern> {
        let pattern = match self.calendar.is_gregorian() {
            true => self.supplement.get_over(key, source),
            false => self.supplement.get_over(&format!("{} {key}", self.calendar.name()), source),
        };
        pattern.map(Pattern::parse)
    }

    fn styled_date(&self, style: Length) -> Pattern {
        let set = if style == Length::Full { "ym0de" } else { "ym0d" };
        let length = [LONG, LONG, MEDIUM, SHORT][style as usize];
        let (stock, source) = self.stock_date(set, Place { length, variant: 0 });
        self.supplied_date(&format!("{} date", style.name()), &source).unwrap_or(stock)
    }

    fn date(&self, fields: &Fields) -> Pattern {
        let mut pattern = Pattern::default();
        if fields.has_date() {
            let (stock, source) = self.stock_date(field_set(fields), self.place_of(fields));
            let supplied = |weekday| self.supplied_date(&skeleton(fields, weekday), &source);
            pattern = supplied("EEEE").or_else(|| supplied("E")).unwrap_or(stock);
        }
        // What no pattern has room for goes after it. A cycle of years has no era.
        let era =
            fields.era.filter(|_| !matches!(self.calendar, Calendar::Chinese | Calendar::Dangi));
        for (letter, width) in [(b'd', fields.day), (b'E', fields.weekday), (b'G', era)] {
            if width.is_some() && pattern.find(letter).is_none() {
                pattern.append(Pattern(vec![Item::Field(letter, 1)]));
            }
        }
        pattern.adjust(fields, self.cycle)
    }

    /// To the hour, the minute or the second, by `precision` from zero.
    fn clock(&self, precision: u32, zone: Option<ZoneStyle>, style: Option<Length>) -> Pattern {
        let (attribute, hour) = if self.cycle.is_twelve() { ("h", "h") } else { ("h0", "H") };
        let found = find::<DatetimePatternsTimeV1>(Baked, &self.locale, attribute);
        let found = found.or_else(|| find::<DatetimePatternsTimeV1>(Baked, &self.locale, "j"));
        let (data, source) = found.expect("the root has times");
        let supplied = |key: &str| self.supplement.get_over(key, &source).map(Pattern::parse);
        let styled = style.and_then(|style| supplied(&format!("{} time", style.name())));
        let is_fit = |pattern: &Pattern| {
            pattern.hour_cycle().is_some_and(|cycle| cycle.is_twelve() == self.cycle.is_twelve())
        };
        let key = [hour, &"ms"[..precision as usize]].concat();
        let exact = styled.filter(is_fit).or_else(|| {
            let spelt_out = (zone? == ZoneStyle::Long).then(|| supplied(&format!("{key}zzzz")));
            spelt_out.flatten().or_else(|| supplied(&format!("{key}z")))
        });
        exact.unwrap_or_else(|| {
            let place = Place { length: MEDIUM, variant: precision };
            let clock = supplied(&key).unwrap_or_else(|| Pattern::unpack(data.get(), place));
            if zone.is_some() { self.with_zone(&clock) } else { clock }
        })
    }

    pub fn with_zone(&self, time: &Pattern) -> Pattern {
        let zone = Pattern::zone(ZoneStyle::Short);
        self.joiner("mtz", "zone glue").fill(&[time, &Pattern::default(), &zone])
    }

    fn styled_time(&self, style: Length) -> Pattern {
        let zone = [Some(ZoneStyle::Long), Some(ZoneStyle::Short), None, None][style as usize];
        let precision = if style == Length::Short { 1 } else { 2 };
        let clock = self.clock(precision, zone, Some(style));
        clock.adjust(&Fields { zone, ..Fields::default() }, self.cycle)
    }

    fn time(&self, fields: &Fields) -> Pattern {
        let precision = if fields.second.is_some() { 2 } else { fields.minute.is_some().into() };
        let mut pattern = match (fields.hour, fields.minute, fields.second) {
            (Some(_), ..) => self.clock(precision, fields.zone, None),
            (None, Some(_), Some(_)) => {
                Pattern::parse(self.supplement.get("ms").unwrap_or("mm:ss"))
            }
            (None, Some(_), None) => Pattern::parse("m"),
            (None, None, second) => Pattern::parse(if second.is_some() { "s" } else { "" }),
        };
        if let Some(digits) = fields.fraction_digits {
            let fraction = Item::Field(b'S', digits as u8);
            match pattern.0.iter().position(|item| item.kind() == Some(b's')) {
                Some(second) => {
                    let point = self.numbering.decimal_separator().chars().map(Item::Literal);
                    pattern.0.splice(second + 1..second + 1, point.chain([fraction]));
                }
                None => pattern.append(Pattern(vec![fraction])),
            }
        }
        if fields.hour.is_none() {
            pattern.append(Pattern::parse(if fields.day_period.is_some() { "B" } else { "" }));
            pattern.append(fields.zone.map(Pattern::zone).unwrap_or_default());
        }
        pattern.adjust(fields, self.cycle)
    }
}
