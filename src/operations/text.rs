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

/// The parts of a template, joined with no string for each step.
#[inline]
pub fn join<'gc>(cx: Ctx<'gc>, parts: impl Iterator<Item = Value<'gc>>) -> Option<Str<'gc>> {
    const ROOM: usize = 128;
    let (mut run, mut length, mut joined) = ([0; ROOM], 0, Str::empty(cx));
    // Short parts are gathered here, so that a run of them makes one string.
    for part in parts {
        let mut gather = |bytes: &[u8]| {
            run.get_mut(length..length + bytes.len())?.copy_from_slice(bytes);
            length += bytes.len();
            Some(())
        };
        let gathered = match (part.as_number(), part.as_string().and_then(Str::flat)) {
            (Some(number), _) => with_number_text(number, |text| gather(text.as_bytes())),
            (_, Some(Units::Latin1(bytes))) if !cx.tracker.v8_slices(bytes.len()) => gather(bytes),
            _ => None,
        };
        if gathered.is_none() {
            joined = append(cx, joined, &run[..std::mem::take(&mut length)])?;
            joined = joined.concat(cx, loose_string(cx, part)?)?;
        }
    }
    append(cx, joined, &run[..length])
}

fn append<'gc>(cx: Ctx<'gc>, text: Str<'gc>, run: &[u8]) -> Option<Str<'gc>> {
    if run.is_empty() { Some(text) } else { text.concat(cx, Str::new(cx, Units::Latin1(run))) }
}
