//! Patterns of dates, as in <https://unicode.org/reports/tr35/tr35-dates.html#Date_Format_Patterns>.

use super::super::options::Choice;
use super::request::{Fields, HourCycle, Width, ZoneStyle};
use icu_datetime::provider::fields::{FieldLength, FieldNumericOverrides};
use icu_datetime::provider::packed_pattern::PackedPatterns;
use icu_datetime::provider::pattern::PatternItem;

/// Counts that stand for numerals of another kind: 元 for a first year, and the names of days.
pub const FIRST_YEAR: u8 = 7;
pub const NAMED_DAY: u8 = 8;
/// The letter and count of each [`ZoneStyle`].
const ZONE_FIELDS: [(u8, u8); 6] =
    [(b'z', 1), (b'z', 4), (b'O', 1), (b'O', 4), (b'v', 1), (b'v', 4)];

#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Literal(char),
    /// Its letter, and how often that is repeated.
    Field(u8, u8),
    /// `{0}` and its kin, in a pattern that joins others.
    Slot(u8),
}

impl From<PatternItem> for Item {
    fn from(item: PatternItem) -> Self {
        let field = match item {
            PatternItem::Literal(letter) => return Item::Literal(letter),
            PatternItem::Field(field) => field,
        };
        let count = match field.length {
            FieldLength::Two => 2,
            FieldLength::Three | FieldLength::Six => 3,
            FieldLength::Four => 4,
            FieldLength::Five => 5,
            FieldLength::NumericOverride(FieldNumericOverrides::Jpnyear) => FIRST_YEAR,
            FieldLength::NumericOverride(FieldNumericOverrides::Hanidays) => NAMED_DAY,
            _ => 1,
        };
        Item::Field(char::from(field.symbol) as u8, count)
    }
}

impl Item {
    /// One letter for all those that show the same thing.
    pub fn kind(self) -> Option<u8> {
        let Item::Field(letter, _) = self else { return None };
        Some(match letter {
            b'L' => b'M',
            b'c' | b'e' => b'E',
            b'b' | b'B' => b'a',
            b'h' | b'K' | b'k' => b'H',
            b'O' | b'v' => b'z',
            other => other,
        })
    }
}

/// ICU4X keeps up to nine patterns for a set of fields: three lengths of three variants.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    /// Long, medium or short, from zero.
    pub length: u32,
    /// For a date: the usual year, the whole year, or with its era. For a time: to the hour, the
    /// minute or the second.
    pub variant: u32,
}

impl Place {
    /// Follows the layout that `PackedPatterns::header` documents.
    pub fn index(self, header: u32) -> usize {
        let (has_medium, has_short) = (header & 1, header >> 1 & 1);
        let usual = [0, has_medium, has_medium + has_short][self.length as usize];
        let Some(variant) = self.variant.checked_sub(1) else { return usual as usize };
        let cell = 3 * variant + self.length;
        let index = match header & 4 {
            0 => (header >> (3 + 3 * cell) & 7).checked_sub(1).unwrap_or(usual),
            _ => has_medium + has_short + 1 + cell,
        };
        index as usize
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Pattern(pub Vec<Item>);

impl Pattern {
    /// Letters are fields, unless they are between apostrophes.
    pub fn parse(text: &str) -> Self {
        let (mut items, mut letters, mut is_quoted) = (Vec::new(), text.chars().peekable(), false);
        while let Some(letter) = letters.next() {
            match letter {
                '\'' if letters.next_if_eq(&'\'').is_none() => is_quoted = !is_quoted,
                '{' => {
                    items.extend(letters.next().map(|digit| Item::Slot(digit as u8 - b'0')));
                    letters.next();
                }
                _ if letter.is_ascii_alphabetic() && !is_quoted => {
                    let count = 1 + std::iter::from_fn(|| letters.next_if_eq(&letter)).count();
                    items.push(Item::Field(letter as u8, count as u8));
                }
                _ => items.push(Item::Literal(letter)),
            }
        }
        Pattern(items)
    }

    pub fn unpack(patterns: &PackedPatterns<'_>, place: Place) -> Self {
        let plurals = patterns.elements.get(place.index(patterns.header));
        Pattern(plurals.iter().flat_map(|it| it.get_default().1.iter()).map(Item::from).collect())
    }

    pub fn zone(style: ZoneStyle) -> Self {
        let (letter, count) = ZONE_FIELDS[style as usize];
        Pattern(vec![Item::Field(letter, count)])
    }

    /// The letter and count of its first field of this [kind](Item::kind).
    pub fn find(&self, kind: u8) -> Option<(u8, u8)> {
        self.0.iter().find_map(|&item| match item {
            Item::Field(letter, count) if item.kind() == Some(kind) => Some((letter, count)),
            _ => None,
        })
    }

    pub fn hour_cycle(&self) -> Option<HourCycle> {
        HourCycle::of_letter(self.find(b'H')?.0)
    }

    /// Puts each of `parts` in the slot of its index.
    pub fn fill(&self, parts: &[&Pattern]) -> Self {
        let items = self.0.iter().flat_map(|item| match item {
            Item::Slot(index) => parts.get(usize::from(*index)).map_or(&[][..], |part| &part.0),
            item => std::slice::from_ref(item),
        });
        Pattern(items.copied().collect())
    }

    /// Adds `more` after a space.
    pub fn append(&mut self, more: Pattern) {
        self.0.extend((!self.0.is_empty() && !more.0.is_empty()).then_some(Item::Literal(' ')));
        self.0.extend(more.0);
    }

    /// Gives its fields the widths that were asked for. A number keeps the locale's padding, and a
    /// month that the locale writes as a number stays one.
    pub fn adjust(mut self, fields: &Fields, cycle: HourCycle) -> Self {
        for item in &mut self.0 {
            let (Some(kind), Item::Field(letter, count)) = (item.kind(), item) else { continue };
            let padded = |width| if width == Some(Width::TwoDigit) { 2 } else { *count };
            let named = |width: Option<Width>| width.map_or(*count, Width::count);
            (*letter, *count) = match kind {
                b'G' => (*letter, named(fields.era)),
                b'E' => (*letter, named(fields.weekday)),
                b'y' if *count != FIRST_YEAR => (*letter, named(fields.year)),
                b'M' if *count < 3 => (*letter, padded(fields.month)),
                b'M' => (*letter, named(fields.month.filter(|width| width.is_text()))),
                b'd' => (*letter, padded(fields.day)),
                b'a' if fields.day_period.is_some() => (b'B', named(fields.day_period)),
                b'H' => (cycle.letter(), padded(fields.hour)),
                b'z' => fields.zone.map_or((*letter, *count), |zone| ZONE_FIELDS[zone as usize]),
                _ => continue,
            };
        }
        self
    }

    /// What it shows.
    pub fn fields(&self) -> Fields {
        let width = |kind| {
            let (_, count) = self.find(kind)?;
            Some(Width::ALL.get(usize::from(count) - 1).copied().unwrap_or_default())
        };
        let name = |kind| width(kind).map(|width| width.max(Width::Short));
        let is_flexible = self.find(b'a').is_some_and(|(letter, _)| letter == b'B');
        Fields {
            weekday: name(b'E'),
            era: name(b'G'),
            year: width(b'y').or(width(b'r').or(width(b'U')).map(|_| Width::Numeric)),
            month: width(b'M'),
            day: width(b'd'),
            day_period: name(b'a').filter(|_| is_flexible),
            hour: width(b'H'),
            minute: width(b'm'),
            second: width(b's'),
            fraction_digits: self.find(b'S').map(|(_, count)| count.into()),
            zone: self.find(b'z').map(zone_style),
        }
    }
}

pub fn zone_style(field: (u8, u8)) -> ZoneStyle {
    ZoneStyle::ALL[ZONE_FIELDS.iter().position(|&known| known == field).unwrap_or(0)]
}
