//! `URLSearchParams`: <https://url.spec.whatwg.org/#interface-urlsearchparams>

use super::limits::input;
use super::pairs::{Pair, Pairs};
use crate::builtins::iterator::ITERATOR_PROTOTYPE;
use crate::builtins::web::idl::{optional, prototype, require_arguments, sequence};
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use foldhash::HashSet;

pub static SEARCH_PARAMS: Intrinsic =
    Intrinsic::function(constructor("URLSearchParams", 0, construct), &PROTOTYPE, &[]);

static PROTOTYPE: Intrinsic = prototype(&[
    link("constructor", &SEARCH_PARAMS),
    attribute("size", |rt, call| {
        Ok(Handle::index(rt.this_payload::<Pairs>(&call)?.list().len() as u64))
    }),
    operation("append", 2, |rt, call| add(rt, call, false)),
    operation("delete", 1, delete),
    operation("get", 1, get),
    operation("getAll", 1, get_all),
    operation("has", 1, has),
    operation("set", 2, |rt, call| add(rt, call, true)),
    operation("sort", 0, |rt, call| {
        rt.this_payload::<Pairs>(&call)?.pay_for_sort(rt)?;
        edit(rt, &call, Pairs::sort)
    }),
    operation("entries", 0, |rt, call| iterate(rt, call, Gives::Entries)),
    operation("forEach", 1, for_each),
    operation("keys", 0, |rt, call| iterate(rt, call, Gives::Keys)),
    operation("values", 0, |rt, call| iterate(rt, call, Gives::Values)),
    operation("toString", 0, |rt, call| {
        let text = rt.this_payload::<Pairs>(&call)?.serialize(rt)?;
        rt.copy_str(&text)
    }),
    alias("[Symbol.iterator]", "entries"),
    to_string_tag("URLSearchParams"),
]);

static PAIR_ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&ITERATOR_PROTOTYPE),
    &[operation("next", 0, next), to_string_tag(PairIterator::NAME)],
);

pub(super) fn from_query(rt: &mut Runtime, query: &str) -> Result<Handle> {
    let pairs = Pairs::parse(rt, query)?;
    Ok(rt.new_payload(rt.intrinsic(&PROTOTYPE), pairs, &[]))
}

/// Makes a URL's `searchParams`, which may be `undefined`, agree with its new query.
pub(super) fn reset(rt: &mut Runtime, params: Handle, query: &str) -> Result<()> {
    if params.is_object() {
        let parsed = Pairs::parse(rt, query)?;
        rt.update_payload(params, |pairs| *pairs = parsed);
    }
    Ok(())
}

/// The text of a URL's `searchParams`, if a script has changed them.
pub(super) fn changed_query(rt: &mut Runtime, params: Handle) -> Result<Option<String>> {
    let pairs = rt.payload::<Pairs>(params).filter(|pairs| pairs.has_changed);
    pairs.map(|pairs| pairs.serialize(rt)).transpose()
}

pub(super) fn forget_changes(rt: &Runtime, params: Handle) {
    rt.update_payload(params, |pairs: &mut Pairs| pairs.has_changed = false);
}

fn construct(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.require_new(&call)?;
    let (given, charge) = (call.arg(0), Charge::default());
    let pairs = if given.is_undefined() {
        Pairs::default()
    } else if !given.is_object() {
        let text = input(rt, given)?;
        Pairs::parse(rt, text.strip_prefix('?').unwrap_or(&text))?
    } else if let Some(method) = rt.get_method(given, Key::ITERATOR)? {
        from_sequence(rt, given, method, &charge)?
    } else {
        from_record(rt, given, &charge)?
    };
    rt.enter(|cx| charge.set(&cx.meter, pairs.owned_bytes()));
    let prototype = rt.prototype_for(call.new_target, &PROTOTYPE)?;
    Ok(rt.new_payload(prototype, pairs, &[]))
}

fn from_sequence(
    rt: &mut Runtime,
    given: Handle,
    method: Handle,
    charge: &Charge,
) -> Result<Pairs> {
    let (iterator, mut pairs) = (rt.iterator_from(given, method)?, Pairs::default());
    let mut add_next = |rt: &mut Runtime| {
        let Some(item) = rt.step(iterator)? else { return Ok(false) };
        let parts = sequence(rt, item, Runtime::to_string)?;
        let [name, value] = rt.list_from(parts)?[..] else {
            return Err(rt.type_error("Each query pair must be a name and a value"));
        };
        let pair = (input(rt, name)?.into(), input(rt, value)?.into());
        pairs.push_counted(rt, charge, pair).map(|()| true)
    };
    while rt.turn(&mut add_next)? {}
    Ok(pairs)
}

fn from_record(rt: &mut Runtime, record: Handle, charge: &Charge) -> Result<Pairs> {
    // Keys that differ only in their lone surrogates become one name.
    let (mut pairs, mut mended) = (Pairs::default(), HashSet::default());
    for key in rt.own_keys(record)? {
        rt.turn(|rt| {
            if !rt.is_enumerable(record, key)? {
                return Ok(());
            }
            let name: Box<str> = input(rt, rt.key_value(key))?.into();
            let value = rt.get(record, key).and_then(|value| input(rt, value))?.into();
            let pair = (name, value);
            if pair.0.contains('\u{FFFD}') && !mended.insert(pair.0.clone()) {
                pairs.pay_for_search(rt, &pair.0)?;
                return pairs.make_room(rt, &pair).map(|()| pairs.set(pair));
            }
            pairs.push_counted(rt, charge, pair)
        })?;
    }
    Ok(pairs)
}

fn edit(rt: &mut Runtime, call: &Call, change: impl FnOnce(&mut Pairs)) -> Result<Handle> {
    rt.update_this(call, |pairs: &mut Pairs| {
        change(pairs);
        pairs.has_changed = true;
        Handle::UNDEFINED
    })
}

fn name_argument(rt: &mut Runtime, call: &Call) -> Result<Box<str>> {
    rt.this_payload::<Pairs>(call)?;
    require_arguments(rt, call)?;
    input(rt, call.arg(0)).map(Box::from)
}

fn add(rt: &mut Runtime, call: Call, replaces: bool) -> Result<Handle> {
    let pair = (name_argument(rt, &call)?, input(rt, call.arg(1))?.into());
    let pairs = rt.this_payload::<Pairs>(&call)?;
    pairs.make_room(rt, &pair)?;
    if replaces {
        pairs.pay_for_search(rt, &pair.0)?;
    }
    drop(pairs);
    edit(rt, &call, |pairs| if replaces { pairs.set(pair) } else { pairs.push(pair) })
}

/// The test for the pairs that the arguments name, with one pass paid for.
fn matcher(
    rt: &mut Runtime,
    call: &Call,
    takes_value: bool,
) -> Result<impl Fn(&Pair) -> bool + use<>> {
    let name = name_argument(rt, call)?;
    let value =
        optional(call.arg(1)).filter(|_| takes_value).map(|it| input(rt, it)).transpose()?;
    rt.this_payload::<Pairs>(call)?.pay_for_search(rt, &name)?;
    Ok(move |pair: &Pair| pair.0 == name && value.as_ref().is_none_or(|value| **value == *pair.1))
}

fn delete(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let matches = matcher(rt, &call, true)?;
    edit(rt, &call, |pairs| pairs.retain(|pair| !matches(pair)))
}

fn has(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let matches = matcher(rt, &call, true)?;
    Ok(Handle::bool(rt.this_payload::<Pairs>(&call)?.list().iter().any(matches)))
}

fn get(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (matches, pairs) = (matcher(rt, &call, false)?, rt.this_payload::<Pairs>(&call)?);
    let found = pairs.list().iter().find(|pair| matches(pair));
    found.map_or(Ok(Handle::NULL), |(_, value)| rt.copy_str(value))
}

fn get_all(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (matches, pairs) = (matcher(rt, &call, false)?, rt.this_payload::<Pairs>(&call)?);
    let values = rt.new_array(&[])?;
    for (_, value) in pairs.list().iter().filter(|pair| matches(pair)) {
        rt.turn(|rt| rt.copy_str(value).and_then(|value| rt.push(values, value)))?;
    }
    Ok(values)
}

fn pair_at(rt: &mut Runtime, params: Handle, index: usize) -> Result<Option<[Handle; 2]>> {
    let pairs = rt.payload::<Pairs>(params);
    let Some((name, value)) = pairs.as_ref().and_then(|it| it.list().get(index)) else {
        return Ok(None);
    };
    Ok(Some([rt.copy_str(name)?, rt.copy_str(value)?]))
}

fn for_each(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.this_payload::<Pairs>(&call)?;
    let (callback, mut index) = (rt.require_callable(call.arg(0))?, 0);
    while rt.turn(|rt| match pair_at(rt, call.this, index)? {
        Some([name, value]) => {
            rt.call(callback, call.arg(1), &[value, name, call.this]).map(|_| true)
        }
        None => Ok(false),
    })? {
        index += 1;
    }
    Ok(Handle::UNDEFINED)
}

#[derive(Clone, Copy)]
enum Gives {
    Keys,
    Values,
    Entries,
}

#[derive(Clone, Copy)]
struct PairIterator {
    gives: Gives,
    position: usize,
}

impl Payload for PairIterator {
    const NAME: &'static str = "URLSearchParams Iterator";
    const FIELDS: &'static [&'static str] = &["params"];
}

const ITERATED: Field = Field::of::<PairIterator>("params");

fn iterate(rt: &mut Runtime, call: Call, gives: Gives) -> Result<Handle> {
    rt.this_payload::<Pairs>(&call)?;
    let prototype = rt.intrinsic(&PAIR_ITERATOR_PROTOTYPE);
    Ok(rt.new_payload(prototype, PairIterator { gives, position: 0 }, &[call.this]))
}

fn next(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let PairIterator { gives, position } = *rt.this_payload(&call)?;
    let Some(pair) = pair_at(rt, rt.field(call.this, ITERATED), position)? else {
        return Ok(rt.iterator_result(Handle::UNDEFINED, true));
    };
    rt.update_this(&call, |iterator: &mut PairIterator| iterator.position += 1)?;
    let value = match gives {
        Gives::Keys => pair[0],
        Gives::Values => pair[1],
        Gives::Entries => rt.new_array(&pair)?,
    };
    Ok(rt.iterator_result(value, false))
}
