//! `join`, `toString` and `toLocaleString`.

use super::bulk;
use super::list::{Direction, Family, List, readable_vector, stored};
use crate::builtins::object::object_to_string;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime, TextBuilder};
use crate::text::{Text, Units};
use std::ops::Range;

/// The most text that is put together between two polls.
const MAX_QUICK_UNITS: usize = 1 << 18;
/// No number prints longer.
const MAX_NUMBER_UNITS: usize = 25;

/// Typed arrays have this very function too.
pub static TO_STRING: Intrinsic = Intrinsic::callable(function("toString", 0, to_string), &[]);

/// The addresses of the lists that are being joined. One that holds itself reads as empty there.
#[derive(Default)]
struct Joining(Vec<usize>);

crate::heap::in_image!(Joining: reset);

fn to_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let object = rt.to_object(call.this)?;
    let join = rt.get(object, "join")?;
    if rt.is_callable(join) { rt.call(join, object, &[]) } else { object_to_string(rt, object) }
}

/// Builds the text of `list` with `write`, unless that is being done already.
fn once(
    rt: &mut Runtime,
    list: List,
    write: impl FnOnce(&mut Runtime, &mut TextBuilder) -> Result<()>,
) -> Result<Handle> {
    let address = rt.enter(|cx| cx.object(list.object).address());
    let joining = &mut rt.data::<Joining>().0;
    if joining.contains(&address) {
        return Ok(Key::EMPTY.handle());
    }
    joining.push(address);
    let mut text = TextBuilder::new();
    let written = write(rt, &mut text);
    rt.data::<Joining>().0.pop();
    written.map(|()| text.finish(rt))
}

/// Appends the elements in `range`, a turn each. `convert` has the first word on each.
fn append(
    rt: &mut Runtime,
    text: &mut TextBuilder,
    (list, range): (List, Range<u64>),
    separator: Handle,
    convert: impl Fn(&mut Runtime, Handle) -> Result<Handle>,
) -> Result<()> {
    range.into_iter().try_for_each(|index| {
        rt.turn(|rt| {
            if index > 0 {
                text.push_string(rt, separator)?;
            }
            let item = list.get(rt, index)?;
            if item.is_nullish() {
                return Ok(());
            }
            let item = convert(rt, item).and_then(|item| rt.to_string(item))?;
            text.push_string(rt, item)
        })
    })
}

pub fn to_locale_string(rt: &mut Runtime, call: Call, family: Family) -> Result<Handle> {
    let list = List::this(rt, &call, family)?;
    once(rt, list, |rt, text| {
        let passed = [call.arg(0), call.arg(1)];
        let count = if cfg!(feature = "intl") { 2 } else { call.args.len().min(2) };
        let localise = |rt: &mut Runtime, item| rt.invoke(item, "toLocaleString", &passed[..count]);
        append(rt, text, (list, 0..list.length), rt.string(","), localise)
    })
}

pub fn join(rt: &mut Runtime, call: Call, family: Family) -> Result<Handle> {
    let list = List::this(rt, &call, family)?;
    let separator =
        if call.arg(0).is_undefined() { rt.string(",") } else { rt.to_string(call.arg(0))? };
    let separators =
        list.length.saturating_sub(1).saturating_mul(rt.string_length(separator) as u64);
    if separators > MAX_STRING_LENGTH as u64 {
        return Err(rt.string_too_long());
    }
    once(rt, list, |rt, text| {
        for chunk in bulk::chunks(0..list.length, Direction::Forward) {
            let measured = rt.enter(|cx| {
                let object = cx.object(list.object);
                let has_gaps = bulk::readable(cx, list.object).is_some()
                    || (!object.may_have_indices() && object.inherits_no_indices(cx));
                measure(cx, object, has_gaps, chunk.clone(), cx.units(separator))
            });
            let Some((units, is_wide)) = measured else {
                append(rt, text, (list, chunk), separator, |_, item| Ok(item))?;
                continue;
            };
            rt.spend((chunk.end - chunk.start) as usize)?;
            let text = text.room(rt, units, is_wide)?;
            rt.enter(|cx| write(cx, cx.object(list.object), chunk, cx.units(separator), text));
        }
        Ok(())
    })
}

pub fn join_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let array = readable_vector(cx, this).filter(|array| array.dense_count() <= bulk::CHUNK)?;
    let separator = args.first().map_or(Some(Units::ascii(",")), |it| it.as_string()?.flat())?;
    let range = 0..array.dense_count() as u64;
    let (units, is_wide) = measure(cx, array, true, range.clone(), separator)?;
    cx.meter.affords(2 * units).then(|| cx.meter.spend(array.dense_count() + units / 64))?;
    let mut text = Text::new();
    text.reserve_exact(units, is_wide);
    write(cx, array, range, separator, &mut text);
    Some(Str::from_text(cx, text).into())
}

/// A bound on the length of the elements' text, and whether it may be wide, if [`write`] can make
/// it. `has_gaps` says that an element which is not stored is `undefined`.
fn measure<'gc>(
    cx: Ctx<'gc>,
    list: Object<'gc>,
    has_gaps: bool,
    range: Range<u64>,
    separator: Units<'_>,
) -> Option<(usize, bool)> {
    let is_short = |units: &usize| *units <= MAX_QUICK_UNITS;
    let mut units = separator.len().checked_mul(bulk::narrow(&range).len()).filter(is_short)?;
    let mut is_wide = separator.len() <= MAX_QUICK_UNITS && !separator.fits_latin1();
    for index in range {
        let item = stored(cx, list, index).or(has_gaps.then_some(Value::UNDEFINED))?;
        let more = if let Some(string) = item.as_string() {
            is_wide |= string.flat_bytes() > string.len();
            string.can_flatten(cx).then(|| string.len())?
        } else if let Some(int) = item.as_int() {
            int.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1 + usize::from(int < 0)
        } else if item.is_number() {
            MAX_NUMBER_UNITS
        } else {
            item.is_nullish().then_some(0)?
        };
        units = Some(units + more).filter(is_short)?;
    }
    Some((units, is_wide))
}

fn write<'gc>(
    cx: Ctx<'gc>,
    list: Object<'gc>,
    range: Range<u64>,
    separator: Units<'_>,
    text: &mut Text,
) {
    for index in range {
        if index > 0 && !separator.is_empty() {
            text.push_units(separator);
        }
        match stored(cx, list, index).map(Value::unpack) {
            Some(Unpacked::String(string)) => text.push_units(string.units(cx)),
            Some(Unpacked::Number(number)) => {
                with_number_text(number, |digits| text.push_units(Units::ascii(digits)));
            }
            _ => {}
        }
    }
}
