//! `localeCompare`, in the order of an English dictionary: by letters, then accents, then case.
//! Spaces and punctuation come before digits, and digits before letters.

use super::unicode::{Form, each_normalized};
use super::{CHUNK, readable, this_string};
use crate::budget;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use crate::text::Units;
use icu_properties::CodePointMapData;
use icu_properties::props::GeneralCategory;
use std::cmp::Ordering;

const ASCII_SIGNS: &[u8] = b"\t\n\x0B\x0C\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
/// Acute, grave, breve, circumflex, caron, ring, diaeresis, double acute, tilde and dot.
const ACCENTS: [u32; 10] = [0x301, 0x300, 0x306, 0x302, 0x30C, 0x30A, 0x308, 0x30B, 0x303, 0x307];

// Where the weights of each kind of character start. A code point is added to them.
const SIGNS: u32 = 1 << 21;
const DIGITS: u32 = 2 << 21;
const LETTERS: u32 = 3 << 21;

static ASCII_WEIGHTS: [u32; 128] = {
    let mut weights = [0; 128];
    let mut byte = 0u8;
    while byte < 128 {
        weights[byte as usize] = match byte {
            b'0'..=b'9' => DIGITS + byte as u32,
            b'A'..=b'Z' | b'a'..=b'z' => LETTERS + byte.to_ascii_lowercase() as u32,
            _ => byte as u32,
        };
        byte += 1;
    }
    let mut rank = 0;
    while rank < ASCII_SIGNS.len() {
        weights[ASCII_SIGNS[rank] as usize] = 128 + rank as u32;
        rank += 1;
    }
    weights
};

pub fn ascii_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let ascii = |value| match readable(cx, value)? {
        Units::Latin1(bytes) if bytes.len() <= CHUNK && bytes.is_ascii() => Some(bytes),
        _ => None,
    };
    let (a, b) = (ascii(this)?, ascii(*args.first().filter(|_| args.len() < 3)?)?);
    cx.meter.spend((a.len() + b.len()) / 32);
    let weight = |&byte: &u8| ASCII_WEIGHTS[usize::from(byte)];
    // With the same letters, the first difference is one of case, and lower case has higher codes.
    Some(Value::int(a.iter().map(weight).cmp(b.iter().map(weight)).then_with(|| b.cmp(a)) as i32))
}

/// What a string is sorted by, level by level.
#[derive(Default)]
struct SortKey {
    letters: Vec<u32>,
    /// A zero for each letter, followed by its marks.
    accents: Vec<u32>,
    is_upper: Vec<bool>,
    charge: Charge,
}

impl SortKey {
    fn of(rt: &mut Runtime, string: Handle) -> Result<Self> {
        let mut key = SortKey::default();
        each_normalized(rt, string, Form::Nfd, &mut |rt, code_point| {
            // Each list may be about to double.
            if key.accents.len() % 64 < 3 {
                rt.recharge(&key.charge, (key.accents.len() + 64) * 18)?;
            }
            key.push(code_point);
            Ok(())
        })?;
        Ok(key)
    }

    fn push(&mut self, code_point: u32) {
        let Some(letter) = char::from_u32(code_point) else {
            return self.push_letter(LETTERS + code_point, false);
        };
        let lower = letter.to_lowercase().next().unwrap_or(letter);
        // These have no decomposition, but are filed under plain letters.
        let plain = match lower {
            'ß' => "ss",
            'æ' => "ae",
            'œ' => "oe",
            'ø' => "o",
            'ł' => "l",
            'đ' | 'ð' => "d",
            'ħ' => "h",
            'ı' => "i",
            _ => "",
        };
        if !plain.is_empty() {
            plain
                .bytes()
                .for_each(|byte| self.push_letter(LETTERS + u32::from(byte), lower != letter));
            return self.accents.push(SIGNS + u32::from(lower));
        }
        let weight = match ASCII_WEIGHTS.get(code_point as usize) {
            Some(&weight) => weight,
            None if CodePointMapData::<GeneralCategory>::new().get(letter)
                == GeneralCategory::NonspacingMark =>
            {
                let rank = ACCENTS.iter().position(|&accent| accent == code_point);
                return self.accents.push(rank.map_or(code_point, |rank| rank as u32 + 1));
            }
            None if letter.is_alphabetic() => LETTERS + u32::from(lower),
            None if letter.is_numeric() => DIGITS + code_point,
            None => SIGNS + code_point,
        };
        self.push_letter(weight, lower != letter);
    }

    fn push_letter(&mut self, weight: u32, is_upper: bool) {
        self.letters.push(weight);
        self.accents.push(0);
        self.is_upper.push(is_upper);
    }

    /// Each run of digits as a number, which sorts by its length first, and each other letter alone.
    fn numeric_letters(&self) -> impl Iterator<Item = (u32, usize, &[u32])> {
        const ZERO: u32 = DIGITS + b'0' as u32;
        let is_digit = |weight: &u32| budget::step().is_ok() && (ZERO..ZERO + 10).contains(weight);
        budget::paced(self.letters.chunk_by(move |a, b| is_digit(a) && is_digit(b))).map(
            move |run| {
                let digits = &run[run.iter().take_while(|&&weight| weight == ZERO).count()..];
                (if is_digit(&run[0]) { ZERO } else { run[0] }, digits.len(), digits)
            },
        )
    }
}

/// Of the options that `Intl.Collator` takes, `numeric` and `sensitivity` are honoured.
pub fn locale_compare(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (a, b) = (this_string(rt, &call)?, rt.to_string(call.arg(0))?);
    let (mut is_numeric, mut sensitivity) = (false, String::new());
    if call.arg(2).is_object() {
        is_numeric = rt.get(call.arg(2), "numeric").map(|flag| rt.is_truthy(flag))?;
        let name = rt.get(call.arg(2), "sensitivity").and_then(|name| rt.to_string(name))?;
        sensitivity = rt.enter(|cx| cx.string(name).excerpt(cx));
    }
    let (a, b) = (SortKey::of(rt, a)?, SortKey::of(rt, b)?);
    let order = rt.interruptible(a.accents.len().max(b.accents.len()), |_| {
        let mut order = if is_numeric {
            a.numeric_letters().cmp(b.numeric_letters())
        } else {
            compare(&a.letters, &b.letters)
        };
        if order == Ordering::Equal && !matches!(sensitivity.as_str(), "base" | "case") {
            order = compare(&a.accents, &b.accents);
        }
        if order == Ordering::Equal && !matches!(sensitivity.as_str(), "base" | "accent") {
            order = compare(&a.is_upper, &b.is_upper);
        }
        order
    })?;
    Ok(Handle::int(order as i32))
}

fn compare<T: Ord>(a: &[T], b: &[T]) -> Ordering {
    budget::paced(a).cmp(b)
}
