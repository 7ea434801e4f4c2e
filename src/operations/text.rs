//! Joining strings, and the primitives that convert to them.

use super::loose_string;
use crate::heap::{Ctx, Str, Value, with_number_text};
use crate::text::Units;

/// What joining a number to a string costs besides its instruction. Only a small integer is quick to spell.
#[inline]
pub fn fuel_to_spell(number: Option<f64>) -> usize {
    number.is_some_and(|number| f64::from(number as i32) != number).into()
}

/// `a + b`, where one is a string.
#[inline(never)]
pub fn concatenate<'gc>(cx: Ctx<'gc>, a: Value<'gc>, b: Value<'gc>) -> Option<Str<'gc>> {
    // A key such as `"id" + 7` needs no string for its number.
    if let (Some(Units::Latin1(start @ [_, ..])), Some(int)) =
        (a.as_string().and_then(Str::flat), b.as_int())
        && start.len() <= 32
    {
        let (mut text, mut buffer) = ([0; 48], itoa::Buffer::new());
        let digits = buffer.format(int).as_bytes();
        text[..start.len()].copy_from_slice(start);
        text[start.len()..][..digits.len()].copy_from_slice(digits);
        return Some(Str::new(cx, Units::Latin1(&text[..start.len() + digits.len()])));
    }
    loose_string(cx, a)?.concat(cx, loose_string(cx, b)?)
}

/// The parts of a template or of a chain of `+`, joined with no string for each step.
#[inline]
pub fn join<'gc>(cx: Ctx<'gc>, parts: impl Iterator<Item = Value<'gc>>) -> Option<Str<'gc>> {
    let (mut run, mut joined) = (Run { bytes: [0; 128], length: 0, whole: None }, None);
    let mut append = |more: Option<Str<'gc>>| {
        joined = match (joined, more) {
            (Some(text), Some(more)) => Some(Str::concat(text, cx, more)?),
            _ => joined.or(more),
        };
        Some(())
    };
    for part in parts {
        let string = part.as_string();
        let is_gathered = match (string.and_then(Str::flat), part.as_number()) {
            (Some(Units::Latin1(bytes)), _) => {
                !cx.tracker.v8_slices(bytes.len()) && run.add(bytes, string)
            }
            (_, Some(number)) => with_number_text(number, |text| run.add(text.as_bytes(), None)),
            _ => false,
        };
        if !is_gathered {
            append(run.take(cx))?;
            append(Some(loose_string(cx, part)?))?;
        }
    }
    append(run.take(cx))?;
    Some(joined.unwrap_or_else(|| Str::empty(cx)))
}

/// Short parts in a row, gathered to make one string.
struct Run<'gc> {
    bytes: [u8; 128],
    length: usize,
    /// A part that is all of it, and so needs no copy.
    whole: Option<Str<'gc>>,
}

impl<'gc> Run<'gc> {
    /// Says whether there was room.
    #[inline(always)]
    fn add(&mut self, bytes: &[u8], part: Option<Str<'gc>>) -> bool {
        let Some(room) = self.bytes.get_mut(self.length..self.length + bytes.len()) else {
            return false;
        };
        room.copy_from_slice(bytes);
        self.whole = part.filter(|_| self.length == 0);
        self.length += bytes.len();
        true
    }

    #[inline(always)]
    fn take(&mut self, cx: Ctx<'gc>) -> Option<Str<'gc>> {
        let bytes = &self.bytes[..std::mem::take(&mut self.length)];
        let copy = || Str::new(cx, Units::Latin1(bytes));
        (!bytes.is_empty()).then(|| self.whole.unwrap_or_else(copy))
    }
}
