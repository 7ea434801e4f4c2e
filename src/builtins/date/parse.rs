//! Reading a date: the standard's own format, and then the looser ones that browsers take.
//! <https://tc39.es/ecma262/#sec-date-time-string-format>

use super::calendar::*;
use super::format::MONTHS;
use crate::text::Units;
use smallvec::SmallVec;

/// Nothing longer is taken for a date.
const MAX_LENGTH: usize = 1000;

/// Hours east of Greenwich.
const ZONES: [(&str, i32); 12] = [
    ("z", 0),
    ("ut", 0),
    ("utc", 0),
    ("gmt", 0),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("cst", -6),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];

/// The time that the text names, or NaN.
pub fn parse(units: Units<'_>, zone: Zone) -> f64 {
    if units.len() > MAX_LENGTH {
        return f64::NAN;
    }
    // Beyond ASCII, only whether a unit is a letter matters.
    let fold = |unit: u16| match char::from_u32(unit.into()) {
        Some(letter) if letter.is_ascii() => letter.to_ascii_lowercase() as u8,
        Some(letter) if letter.is_alphabetic() => b'x',
        _ => b'?',
    };
    let mut text = SmallVec::<[u8; 64]>::from_elem(0, units.len());
    match units {
        Units::Latin1(bytes) if bytes.is_ascii() => {
            text.copy_from_slice(bytes);
            text.make_ascii_lowercase();
        }
        _ => text.iter_mut().zip(units.iter()).for_each(|(byte, unit)| *byte = fold(unit)),
    }
    let reading = standard(Cursor(&text)).or_else(|| loose(Cursor(&text)));
    reading.and_then(|reading| reading.time(zone)).unwrap_or(f64::NAN)
}

/// What a text says, before its ranges are checked.
#[derive(Default)]
struct Reading {
    /// Year, month from 1, and day.
    date: [i32; 3],
    /// Hours, minutes, seconds and milliseconds.
    clock: [i32; 4],
    /// Minutes east of Greenwich. Without it, the time is local.
    offset: Option<i32>,
}

impl Reading {
    fn time(self, zone: Zone) -> Option<f64> {
        let ([year, month @ 1..=12, day @ 1..=31], [hours, minutes, seconds, milliseconds]) =
            (self.date, self.clock)
        else {
            return None;
        };
        let fields =
            [year, month - 1, day, hours, minutes, seconds, milliseconds, 0].map(f64::from);
        matches!(self.clock, [..24, ..60, ..60, _] | [24, 0, 0, 0]).then(|| match self.offset {
            Some(offset) => clip(join(fields) - f64::from(offset) * MINUTE),
            None => zone.time(fields),
        })
    }
}

/// The text that is left.
struct Cursor<'a>(&'a [u8]);

fn value_of(digits: &[u8]) -> Option<i32> {
    let sum = digits
        .iter()
        .try_fold(0i32, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()));
    sum.filter(|_| !digits.is_empty())
}

impl<'a> Cursor<'a> {
    fn eat(&mut self, wanted: u8) -> bool {
        let is_next = self.0.first() == Some(&wanted);
        self.0 = &self.0[usize::from(is_next)..];
        is_next
    }

    fn take_while(&mut self, test: impl Fn(&u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.iter().take_while(|next| test(next)).count());
        taken
    }

    fn is_at_digit(&self) -> bool {
        self.0.first().is_some_and(u8::is_ascii_digit)
    }

    fn digits(&mut self) -> &'a [u8] {
        self.take_while(u8::is_ascii_digit)
    }

    fn number(&mut self) -> Option<i32> {
        value_of(self.digits())
    }

    fn exactly(&mut self, count: usize) -> Option<i32> {
        Some(self.digits()).filter(|digits| digits.len() == count).and_then(value_of)
    }

    fn sign(&mut self) -> Option<i32> {
        if self.eat(b'+') { Some(1) } else { self.eat(b'-').then_some(-1) }
    }

    /// What follows the hours and their colon. `field` reads the minutes and the seconds.
    fn clock(&mut self, hours: i32, field: fn(&mut Self) -> Option<i32>) -> Option<[i32; 4]> {
        let mut clock = [hours, field(self)?, 0, 0];
        if self.eat(b':') {
            clock[2] = field(self)?;
            if self.eat(b'.') {
                let digits = Some(self.digits()).filter(|digits| !digits.is_empty())?;
                clock[3] = digits
                    .iter()
                    .zip([100, 10, 1])
                    .map(|(digit, worth)| i32::from(digit - b'0') * worth)
                    .sum();
            }
        }
        Some(clock)
    }

    /// The minutes in `h`, `hh`, `hhmm` or `hh:mm`.
    fn offset(&mut self) -> Option<i32> {
        let digits = Some(self.digits()).filter(|digits| digits.len() <= 4)?;
        let (hours, minutes) = match value_of(digits)? {
            hours if self.eat(b':') => (hours, self.exactly(2)?),
            hours if digits.len() <= 2 => (hours, 0),
            both => (both / 100, both % 100),
        };
        (hours < 24 && minutes < 60).then_some(hours * 60 + minutes)
    }
}

fn standard(mut text: Cursor) -> Option<Reading> {
    let year = match text.sign() {
        Some(sign) => sign * text.exactly(6).filter(|&year| year != 0 || sign > 0)?,
        None => text.exactly(4)?,
    };
    let mut reading = Reading { date: [year, 1, 1], clock: [0; 4], offset: Some(0) };
    for field in &mut reading.date[1..] {
        if text.eat(b'-') {
            *field = text.exactly(2)?;
        }
    }
    if text.eat(b't') {
        let hours = text.exactly(2).filter(|_| text.eat(b':'))?;
        reading.clock = text.clock(hours, |text| text.exactly(2))?;
        reading.offset = match text.sign() {
            Some(sign) => Some(sign * text.offset()?),
            None => text.eat(b'z').then_some(0),
        };
    } else {
        text.eat(b'z');
    }
    text.0.is_empty().then_some(reading)
}

/// Numbers, a month's name, a time of day and a zone, in almost any order.
fn loose(mut text: Cursor) -> Option<Reading> {
    let (mut numbers, mut month, mut clock, mut offset) =
        (SmallVec::<[i32; 4]>::new(), None, None, None);
    let whole = text.0;
    while let Some(&next) = text.0.first() {
        if next.is_ascii_digit() {
            let number = text.number()?;
            if !text.eat(b':') {
                numbers.push(number);
            } else if clock.replace(text.clock(number, Cursor::number)?).is_some() {
                return None;
            }
        } else if next.is_ascii_lowercase() {
            let word = text.take_while(u8::is_ascii_lowercase);
            let starts_word = |name: &&str| {
                word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes()))
            };
            if let Some(index) = MONTHS.iter().position(starts_word) {
                month = Some(index as i32 + 1);
            } else if let (b"am" | b"pm", Some([hours @ ..=12, ..])) = (word, &mut clock) {
                *hours = *hours % 12 + if word == b"pm" { 12 } else { 0 };
            } else if !numbers.is_empty() || clock.is_some() {
                offset = Some(ZONES.iter().find(|zone| zone.0.as_bytes() == word)?.1 * 60);
            } else if text.is_at_digit() {
                return None;
            }
        } else if let Some(sign) = text.sign() {
            if clock.is_some() || offset == Some(0) {
                offset = Some(sign * text.offset()?);
            } else if month.is_some() && numbers.len() == 1 && is_at_signed_year(whole, text.0) {
                numbers.push(sign * text.number()?);
            }
        } else if text.eat(b'(') {
            text.take_while(|&next| next != b')');
        } else {
            text.eat(next);
        }
    }
    Some(Reading { date: arrange(&numbers, month)?, clock: clock.unwrap_or_default(), offset })
}

/// Whether the sign before `rest` stands where `toString` or `toUTCString` puts that of a year.
/// Anywhere else a dash only parts two fields.
fn is_at_signed_year(whole: &[u8], rest: &[u8]) -> bool {
    let shape = whole[..whole.len() - rest.len() - 1].iter().map(|&byte| match byte {
        b'a'..=b'z' => b'a',
        b'0'..=b'9' => b'0',
        other => other,
    });
    let is_printed = ["aaa aaa 00 ", "aaa, 00 aaa "].iter().any(|it| shape.clone().eq(it.bytes()));
    is_printed && Cursor(rest).digits().len() >= 4
}

/// Year, month and day. A number that cannot be a day is the year; otherwise the year comes last.
fn arrange(numbers: &[i32], month: Option<i32>) -> Option<[i32; 3]> {
    /// The year that V8 gives to a date without one.
    const NO_YEAR: i32 = 2001;
    let [year, month, day] = match (numbers, month) {
        (&[day @ 1..=31], Some(month)) => [NO_YEAR, month, day],
        (&[year], Some(month)) => [year, month, 1],
        (&[day @ 1..=31, year] | &[year, day], Some(month)) => [year, month, day],
        (&[month @ 1..=31], None) => [NO_YEAR, month, 1],
        (&[year], None) => [year, 1, 1],
        (&[month @ 1..=31, day], None) => [NO_YEAR, month, day],
        (&[year, month], None) => [year, month, 1],
        (&[month @ 1..=31, day, year] | &[year, month, day], None) => [year, month, day],
        _ => return None,
    };
    let century = match year {
        0..50 => 2000,
        50..100 => 1900,
        _ => 0,
    };
    Some([century + year, month, day])
}
