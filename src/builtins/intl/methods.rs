//! The methods of other classes that take a locale: <https://tc39.es/ecma402/#locale-sensitive-functions>

use super::collator::{Collator, compare_as_root, fuel_to_compare};
use super::date_time::{DateTimeFormat, Wanted};
use super::negotiation::requested;
use super::number::NumberFormat;
use super::service::Service;
use crate::builtins::{bigint, date, number, string};
use crate::heap::{Ctx, Data, Freezing, Recipe, Row, Value, method, recipe};
use crate::runtime::{Call, Handle, Result, Runtime, TextBuilder};
use icu_casemap::CaseMapper;
use std::sync::Arc;

pub const COMPARE: Row = method("localeCompare", 1, compare).leaf(compare_leaf);

/// A longer tag is not worth remembering.
const MAX_REMEMBERED_TAG: usize = 64;

type Tag = smallvec::SmallVec<[u16; 16]>;

/// What the last call of one method with no options made. `USE` tells apart methods that share a `T`.
struct Remembered<T, const USE: u8>(Option<Made<T>>);

struct Made<T> {
    tag: Option<Tag>,
    service: Arc<T>,
    /// What making it cost. Using it again costs the same, so that fuel does not depend on earlier calls.
    fuel: u64,
}

impl<T, const USE: u8> Default for Remembered<T, USE> {
    fn default() -> Self {
        Remembered(None)
    }
}

impl<T: Send + Sync + 'static, const USE: u8> Data for Remembered<T, USE> {
    fn recipe(&self) -> Freezing<Recipe> {
        recipe(|_| Self::default())
    }
}

/// A call with no options and at most a plain tag can run no script, so its service is kept for the
/// next such call.
fn service_for<T: Service, const USE: u8>(
    rt: &mut Runtime,
    locales: Handle,
    options: Handle,
    make: impl FnOnce(&mut Runtime, Handle, Handle) -> Result<T>,
) -> Result<Arc<T>> {
    let is_plain_tag = locales.is_string() && rt.string_length(locales) <= MAX_REMEMBERED_TAG;
    if !options.is_undefined() || !(locales.is_undefined() || is_plain_tag) {
        return make(rt, locales, options).map(Arc::new);
    }
    let mut tag = Tag::new();
    if is_plain_tag {
        rt.flatten(locales)?;
        rt.with_units(locales, |units| tag.extend(units.iter()));
    }
    let tag = is_plain_tag.then_some(tag);
    if let Some(made) = rt.data::<Remembered<T, USE>>().0.as_ref().filter(|made| made.tag == tag) {
        let (service, fuel) = (made.service.clone(), made.fuel);
        return rt.spend(fuel as usize).map(|()| service);
    }
    let before = rt.fuel_spent();
    let service = Arc::new(make(rt, locales, options)?);
    let fuel = rt.fuel_spent() - before;
    rt.data::<Remembered<T, USE>>().0 = Some(Made { tag, service: service.clone(), fuel });
    Ok(service)
}

fn format_number(rt: &mut Runtime, value: Handle, call: &Call) -> Result<Handle> {
    service_for::<_, 0>(rt, call.arg(0), call.arg(1), NumberFormat::make)?.format(rt, value)
}

pub fn number_to_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let number = number::this_number(rt, &call)?;
    format_number(rt, Handle::number(number), &call)
}

pub fn bigint_to_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let value = bigint::value_of(rt, call)?;
    format_number(rt, value, &call)
}

pub fn date_to_string<const DATE: bool, const TIME: bool>(
    rt: &mut Runtime,
    call: Call,
) -> Result<Handle> {
    let time = date::this_time(rt, &call)?;
    if time.is_nan() {
        return Ok(rt.string("Invalid Date"));
    }
    let (locales, options) = (call.arg(0), call.arg(1));
    let make = |wanted| {
        move |rt: &mut Runtime, locales, options| {
            DateTimeFormat::create(rt, locales, options, wanted, None)
        }
    };
    let format = match (DATE, TIME) {
        (true, false) => service_for::<_, 0>(rt, locales, options, make(Wanted::DATE)),
        (false, true) => service_for::<_, 1>(rt, locales, options, make(Wanted::TIME)),
        _ => service_for::<_, 2>(rt, locales, options, make(Wanted::BOTH)),
    };
    format?.format_time(rt, time)
}

fn compare(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (a, b) = (string::this_string(rt, &call)?, rt.to_string(call.arg(0))?);
    let (locales, options) = (call.arg(1), call.arg(2));
    if !locales.is_undefined() || !options.is_undefined() {
        return service_for::<_, 0>(rt, locales, options, Collator::make)?.compare(rt, a, b);
    }
    // The VM's own collator is made once and costs no fuel, since the leaf may or may not need it.
    let usual = service_for::<_, 1>(rt, locales, options, |rt, locales, options| {
        let collator = Collator::new(rt, locales, options)?;
        rt.enter(|cx| cx.collates_as_root.set(collator.is_root));
        Ok(collator)
    });
    usual?.compare(rt, a, b)
}

fn compare_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    const MAX_UNITS: usize = 256;
    let &[other] = args else { return None };
    let (a, b) = (this.as_string()?.flat()?, other.as_string()?.flat()?);
    let length = a.len() + b.len();
    if !cx.collates_as_root.get() || length > MAX_UNITS {
        return None;
    }
    cx.meter.spend(fuel_to_compare(length));
    Some(Value::int(compare_as_root(a, b) as i32))
}

pub fn to_case<const UPPER: bool>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    /// For the text in UTF-8, before and after.
    const BYTES_PER_UNIT: usize = 16;
    let text = string::this_string(rt, &call)?;
    let first = requested(rt, call.arg(0))?.into_iter().next();
    let id = first.map_or_else(|| rt.host.locale.0.id.clone(), |tag| tag.locale.id);
    if !["az", "el", "lt", "tr"].contains(&id.language.as_str()) {
        return string::convert_case(rt, text, UPPER);
    }
    rt.spend(rt.string_length(text) / 4)?;
    rt.count_in_scope(rt.string_length(text) * BYTES_PER_UNIT)?;
    let units: Vec<u16> = rt.with_units(text, |units| units.iter().collect());
    let (mut letters, mut out) = (char::decode_utf16(units).peekable(), TextBuilder::new());
    // A lone surrogate cannot pass through UTF-8, so it ends a run.
    while letters.peek().is_some() {
        let run: String = std::iter::from_fn(|| letters.next_if(|it| it.is_ok())?.ok()).collect();
        let converted = match UPPER {
            true => CaseMapper::new().uppercase_to_string(&run, &id),
            false => CaseMapper::new().lowercase_to_string(&run, &id),
        };
        out.push_str(rt, &converted)?;
        if let Some(Err(lone)) = letters.next() {
            out.push(rt, lone.unpaired_surrogate())?;
        }
    }
    Ok(out.finish(rt))
}
