//! The tokens of JSON: <https://www.json.org>

use crate::budget;
use crate::text::{Text, Unit, Units};
use std::ops::Range;

#[inline(always)]
pub fn is_space(unit: u16) -> bool {
    matches!(unit, 9 | 10 | 13 | 32)
}

/// How many units at the start stand for themselves between quotes.
#[inline]
pub fn plain_run<U: Unit>(text: &[U]) -> usize {
    let is_special =
        |unit: &U| (unit.code() < 0x20) | (unit.code() == 0x22) | (unit.code() == 0x5C);
    // A block is tested without branches, so that it compiles to vector code.
    let is_plain = |block: &&[U; 16]| !block.iter().fold(false, |hit, unit| hit | is_special(unit));
    budget::scan(text.len(), |part| {
        let text = &text[part];
        let skipped = text.as_chunks().0.iter().take_while(is_plain).count() * 16;
        skipped + text[skipped..].iter().take_while(|unit| !is_special(unit)).count()
    })
}

/// The inside of a string.
pub struct Quoted {
    pub range: Range<usize>,
    pub has_escapes: bool,
}

/// A method that gives `None` leaves `at` on the unit that is wrong.
pub struct Scanner<'a, U> {
    pub text: &'a [U],
    pub at: usize,
}

impl<'a, U: Unit> Scanner<'a, U> {
    /// Zero at the end, and for a wide unit.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.text.get(self.at).and_then(|unit| u8::try_from(unit.code()).ok()).unwrap_or(0)
    }

    #[inline(always)]
    pub fn skip_space(&mut self) {
        while is_space(self.peek().into()) && budget::pace(self.at).is_ok() {
            self.at += 1;
        }
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == byte;
        self.at += usize::from(is_there);
        is_there
    }

    #[inline]
    pub fn word(&mut self, word: &str) -> Option<()> {
        word.bytes().all(|byte| self.eat(byte)).then_some(())
    }

    #[inline(always)]
    pub fn units(&self, range: Range<usize>) -> Units<'a> {
        U::units(&self.text[range])
    }

    /// Reads at least one digit onto the end of `sum`, which may wrap, and says how many.
    #[inline(always)]
    fn digits(&mut self, sum: &mut u64) -> Option<usize> {
        let start = self.at;
        while let digit @ b'0'..=b'9' = self.peek() {
            *sum = sum.wrapping_mul(10).wrapping_add((digit - b'0').into());
            budget::pace(self.at).ok()?;
            self.at += 1;
        }
        (self.at > start).then_some(self.at - start)
    }

    #[inline]
    pub fn number(&mut self) -> Option<f64> {
        const POWERS: [f64; 16] =
            [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
        let (start, is_negative, mut sum) = (self.at, self.eat(b'-'), 0);
        let whole = if self.eat(b'0') { 0 } else { self.digits(&mut sum)? };
        let places = if self.eat(b'.') { self.digits(&mut sum)? } else { 0 };
        if self.eat(b'e') || self.eat(b'E') {
            self.at += usize::from(matches!(self.peek(), b'+' | b'-'));
            self.digits(&mut sum)?;
        } else if whole + places < POWERS.len() {
            // Both operands are exact, so the quotient is rounded only once.
            let magnitude = if places == 0 { sum as f64 } else { sum as f64 / POWERS[places] };
            return Some(if is_negative { -magnitude } else { magnitude });
        }
        let (size, _) = self.units(start + usize::from(is_negative)..self.at).leading_decimal()?;
        Some(if is_negative { -size } else { size })
    }

    /// Checks a string whose opening quote has been read.
    #[inline]
    pub fn string(&mut self) -> Option<Quoted> {
        let (start, mut has_escapes) = (self.at, false);
        loop {
            let run = plain_run(&self.text[self.at..]);
            self.at += run;
            if self.eat(b'"') {
                return Some(Quoted { range: start..self.at - 1, has_escapes });
            }
            self.escape()?;
            budget::steps(run / 8).ok()?;
            has_escapes = true;
        }
    }

    fn escape(&mut self) -> Option<u16> {
        self.word("\\")?;
        budget::step().ok()?;
        if self.eat(b'u') {
            return (0..4).try_fold(0, |sum, _| {
                let digit = char::from(self.peek()).to_digit(16)?;
                self.at += 1;
                Some(sum << 4 | digit as u16)
            });
        }
        let byte = match self.peek() {
            byte @ (b'"' | b'\\' | b'/') => byte,
            b'b' => 8,
            b'f' => 12,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            _ => return None,
        };
        self.at += 1;
        Some(byte.into())
    }

    /// What a string that has been checked stands for.
    pub fn unescape(&self, range: Range<usize>) -> Text {
        let mut inside = Scanner { text: &self.text[range], at: 0 };
        let mut out = Text::with_capacity(inside.text.len());
        loop {
            let start = inside.at;
            inside.at += plain_run(&inside.text[start..]);
            budget::count_steps((inside.at - start) / 8);
            out.push_units(inside.units(start..inside.at));
            let Some(unit) = inside.escape() else { return out };
            out.push(unit);
        }
    }
}
