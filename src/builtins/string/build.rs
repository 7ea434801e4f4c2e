//! Making strings from codes, pieces and repetition.

use super::{CHUNK, readable, require_this, this_string};
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime, TextBuilder};
use crate::text::{Text, Units};
use smallvec::SmallVec;

/// Rewrites a flat string. `step` is given its text and a position; it writes what stands for the
/// units there, and returns the next position. If it returns `None`, so does this.
#[inline]
pub fn transform(
    rt: &mut Runtime,
    string: Handle,
    mut step: impl FnMut(Units<'_>, usize, &mut Text) -> Option<usize>,
) -> Result<Option<Handle>> {
    let (len, mut at, mut out) = (rt.string_length(string), 0, TextBuilder::new());
    loop {
        let (start, end) = (at, len.min(at + CHUNK));
        let mut piece = Text::with_capacity((end - start) + (end - start).min(128));
        // A step may look far to either side.
        let finished = rt.interruptible(len, |rt| {
            rt.with_units(string, |units| {
                while at < end {
                    at = step(units, at, &mut piece)?;
                }
                Some(at >= len)
            })
        })?;
        rt.spend((end - start) / 8)?;
        match finished {
            None => return Ok(None),
            Some(true) if start == 0 => return rt.text(piece).map(Some),
            Some(finished) => {
                out.push_units(rt, piece.units())?;
                if finished {
                    return Ok(Some(out.finish(rt)));
                }
            }
        }
    }
}

/// Serves both `fromCharCode` and `fromCodePoint`, which agree on integers below 2^16.
pub fn from_units_leaf<'gc>(
    cx: Ctx<'gc>,
    _: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    let unit = |value: &Value| u16::try_from(value.as_int()?).ok();
    match args {
        [only] => Some(Str::from_unit(cx, unit(only)?).into()),
        _ if args.len() > 64 => None,
        _ => {
            let units: SmallVec<[u16; 64]> = args.iter().map(unit).collect::<Option<_>>()?;
            Some(Str::new(cx, Units::Wide(&units)).into())
        }
    }
}

pub fn from_code_point_leaf<'gc>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    match args {
        [only] if let Some(astral @ 0x10000..) = only.as_int() => {
            let mut pair = [0; 2];
            Some(
                Str::new(cx, Units::Wide(char::from_u32(astral as u32)?.encode_utf16(&mut pair)))
                    .into(),
            )
        }
        _ => from_units_leaf(cx, this, args),
    }
}

pub fn from_char_code(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let mut out = TextBuilder::new();
    rt.spend(call.args.len() / 8)?;
    for &code in call.args {
        let unit = match code.as_int() {
            Some(int) => int as u32,
            None => rt.turn(|rt| rt.to_u32(code))?,
        };
        out.push(rt, unit as u16)?;
    }
    Ok(out.finish(rt))
}

pub fn from_code_point(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let mut out = TextBuilder::new();
    for &code in call.args {
        let number = rt.turn(|rt| rt.to_number(code))?;
        let code_point = number as u32;
        if f64::from(code_point) != number || code_point > u32::from(char::MAX) {
            let shown = rt.describe(Handle::number(number));
            return Err(rt.range_error(format_args!("Invalid code point {shown}")));
        }
        out.room(rt, 2, code_point > 255)?.push_code_point(code_point);
    }
    Ok(out.finish(rt))
}

pub fn raw(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let template = rt.to_object(call.arg(0))?;
    let literals = rt.get(template, "raw").and_then(|raw| rt.to_object(raw))?;
    let (count, mut out) = (rt.length_of(literals)?, TextBuilder::new());
    let mut substitutions = call.rest(1).iter().copied();
    for index in 0..count {
        rt.turn(|rt| {
            let literal = rt.get(literals, index)?;
            for piece in [Some(literal), substitutions.next().filter(|_| index + 1 < count)]
                .into_iter()
                .flatten()
            {
                let piece = rt.to_rope(piece)?;
                out.push_string(rt, piece)?;
            }
            Ok(())
        })?;
    }
    Ok(out.finish(rt))
}

pub fn concat(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let first = require_this(rt, &call).and_then(|this| rt.to_rope(this))?;
    let joined = rt.variable(first);
    for &piece in call.args {
        rt.turn(|rt| {
            let piece = rt.to_rope(piece)?;
            rt.concat(rt.read(joined), piece).map(|longer| rt.assign(joined, longer))
        })?;
    }
    Ok(rt.read(joined))
}

pub fn concat_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let first = this.as_string().filter(|_| args.len() <= 8)?;
    args.iter()
        .try_fold(first, |joined, piece| {
            joined.concat(cx, piece.as_string().or_else(|| Str::from_scalar(cx, *piece))?)
        })
        .map(Value::from)
}

/// Appends `count` units of a flat string that is not empty, starting it again as often as needed.
fn push_cycled(
    rt: &mut Runtime,
    out: &mut TextBuilder,
    filler: Handle,
    count: usize,
) -> Result<()> {
    let (start, first) = (out.len(), count.min(rt.string_length(filler)));
    out.push_part(rt, filler, 0..first)?;
    let mut done = first;
    while done < count {
        if first > 4 * CHUNK {
            let block = first.min(count - done);
            out.push_part(rt, filler, 0..block)?;
            done += block;
            rt.check_clock()?;
            continue;
        }
        // Doubling stops at a block that stays in the cache.
        let block = done.min(count - done).min(first * (4 * CHUNK).div_ceil(first));
        match out.room(rt, block, false)? {
            Text::Latin1(bytes) => bytes.extend_from_within(start..start + block),
            Text::Wide(wide) => wide.extend_from_within(start..start + block),
        }
        done += block;
        if block >= CHUNK {
            rt.check_clock()?;
        }
    }
    Ok(())
}

fn is_wide(rt: &Runtime, string: Handle) -> bool {
    rt.with_units(string, |units| matches!(units, Units::Wide(_)))
}

pub fn repeat(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let string = this_string(rt, &call)?;
    let count = rt.to_integer(call.arg(0))?;
    if count < 0.0 || count.is_infinite() {
        let shown = rt.describe(Handle::number(count));
        return Err(rt.range_error(format_args!("Invalid count value: {shown}")));
    }
    let (len, mut out) =
        (rt.string_length(string).saturating_mul(count as usize), TextBuilder::new());
    if len == 0 {
        return Ok(Key::EMPTY.handle());
    }
    out.room(rt, len, is_wide(rt, string))?;
    push_cycled(rt, &mut out, string, len)?;
    Ok(out.finish(rt))
}

pub fn pad(rt: &mut Runtime, call: Call, at_start: bool) -> Result<Handle> {
    let string = this_string(rt, &call)?;
    let len = usize::try_from(rt.to_length(call.arg(0))?).unwrap_or(usize::MAX);
    let missing = len.saturating_sub(rt.string_length(string));
    if missing == 0 {
        return Ok(string);
    }
    let filler = match call.arg(1) {
        absent if absent.is_undefined() => rt.enter(|cx| cx.root(Str::from_unit(cx, b' '.into()))),
        filler => rt.to_string(filler)?,
    };
    if rt.string_length(filler) == 0 {
        return Ok(string);
    }
    let mut out = TextBuilder::new();
    out.room(rt, len, is_wide(rt, string) || is_wide(rt, filler))?;
    if !at_start {
        out.push_string(rt, string)?;
    }
    push_cycled(rt, &mut out, filler, missing)?;
    if at_start {
        out.push_string(rt, string)?;
    }
    Ok(out.finish(rt))
}

/// The most bytes that a leaf puts together.
const SHORT: usize = 128;

fn latin1<'gc>(cx: Ctx<'gc>, value: Value<'gc>) -> Option<&'gc [u8]> {
    match readable(cx, value)? {
        Units::Latin1(bytes) => Some(bytes),
        Units::Wide(_) => None,
    }
}

/// `len` units: `text` at one end, and `filler` over and over in the rest.
fn short_padded<'gc>(
    cx: Ctx<'gc>,
    text: &[u8],
    filler: &[u8],
    len: usize,
    at_start: bool,
) -> Option<Value<'gc>> {
    let mut buffer = [*filler.first()?; SHORT];
    let (all, missing) = (buffer.get_mut(..len)?, len.checked_sub(text.len())?);
    let (first, second) = all.split_at_mut(if at_start { missing } else { text.len() });
    let (padding, place) = if at_start { (first, second) } else { (second, first) };
    place.copy_from_slice(text);
    if filler.len() > 1 {
        padding.iter_mut().zip(filler.iter().cycle()).for_each(|(out, &unit)| *out = unit);
    }
    Some(Str::new(cx, Units::Latin1(all)).into())
}

pub fn pad_leaf<'gc, const AT_START: bool>(
    cx: Ctx<'gc>,
    this: Value<'gc>,
    args: &[Value<'gc>],
) -> Option<Value<'gc>> {
    let (text, len) = (latin1(cx, this)?, usize::try_from(args.first()?.as_int()?).ok()?);
    let filler = args.get(1).map_or(Some(&b" "[..]), |&filler| latin1(cx, filler))?;
    if len <= text.len() { Some(this) } else { short_padded(cx, text, filler, len, AT_START) }
}

pub fn repeat_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let (filler, count) = (latin1(cx, this)?, usize::try_from(args.first()?.as_int()?).ok()?);
    short_padded(cx, &[], filler, filler.len().checked_mul(count)?, true)
}
