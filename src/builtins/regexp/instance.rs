//! Making regexp objects, and reading their slots.

use super::REGEXP;
use super::state::{STEPS_PER_FUEL, Shared, instance_shape};
use crate::heap::*;
use crate::regexp::{Flags, Regex};
use crate::runtime::{Call, Result, Runtime};
use crate::text::{Text, Units};
use std::sync::Arc;

pub const SOURCE: usize = 0;
pub const FLAGS: usize = 1;
pub const COMPILED: usize = 2;
/// Whether a subclass made it, which rules out `compile`.
const IS_DERIVED: usize = 3;
/// The property slot of `lastIndex`, which comes first and cannot be deleted.
pub const LAST_INDEX: u32 = 0;

/// What compiling needs for a moment, for each unit of the pattern.
const SCRATCH_BYTES: usize = 128;
/// A longer pattern is compiled again once no regexp holds it.
const MAX_REMEMBERED_UNITS: usize = 16 << 10;

/// A new regexp. Both arguments are converted to strings, `undefined` to the empty one.
pub fn create(rt: &mut Runtime, source: Handle, flags: Handle) -> Result<Handle> {
    let (source, flags) = (to_text(rt, source)?, to_text(rt, flags)?);
    rt.spend((rt.string_length(source) + rt.string_length(flags)) / 4)?;
    let is_short = rt.string_length(source).max(rt.string_length(flags)) <= crate::budget::LONG;
    let known = rt.enter(|cx| {
        is_short.then_some(())?;
        let recent = Shared::of(cx).recent(cx.string(source), cx.string(flags))?;
        Some(cx.root(recent.internal(COMPILED)))
    });
    let compiled = match known {
        Some(compiled) => compiled,
        None => compile_pattern(rt, source, flags)?,
    };
    // Paid for a remembered pattern too, so that fuel does not depend on collections.
    rt.spend(rt.enter(|cx| regex(cx.value(compiled)).compile_steps()) / STEPS_PER_FUEL)?;
    Ok(rt.enter(|cx| {
        let (shared, slots) = (Shared::of(cx), [source, flags, compiled, Handle::FALSE]);
        let regexp = Object::regexp(
            cx,
            shared.instance_shape(),
            slots.map(|slot| cx.value(slot)).into_iter(),
        );
        if known.is_none() && is_short {
            shared.remember(cx.string(source), cx.string(flags), regexp);
        }
        cx.root(regexp)
    }))
}

pub fn create_derived(
    rt: &mut Runtime,
    prototype: Handle,
    source: Handle,
    flags: Handle,
) -> Result<Handle> {
    let [source, flags, compiled] = create(rt, source, flags).map(|model| rt.internals(model))?;
    Ok(rt.enter(|cx| {
        let slots = [source, flags, compiled, Handle::TRUE].map(|slot| cx.value(slot));
        cx.root(Object::regexp(cx, instance_shape(cx, cx.value(prototype)), slots.into_iter()))
    }))
}

/// `RegExp.prototype.compile`
pub fn recompile(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let regexp = rt.this_instance(&call, Class::RegExp)?;
    if rt.internal(regexp, IS_DERIVED).as_bool() == Some(true) {
        return Err(rt.wrong_receiver(&call));
    }
    let [source, flags] = match rt.is_instance(call.arg(0), Class::RegExp) {
        true if call.arg(1).is_undefined() => rt.internals(call.arg(0)),
        true => return Err(rt.type_error("Cannot supply flags when compiling from a RegExp")),
        false => [call.arg(0), call.arg(1)],
    };
    let model = create(rt, source, flags)?;
    for slot in [SOURCE, FLAGS, COMPILED] {
        rt.set_internal(regexp, slot, rt.internal(model, slot));
    }
    set_last_index(rt, regexp, 0).map(|()| regexp)
}

fn to_text(rt: &mut Runtime, value: Handle) -> Result<Handle> {
    if value.is_undefined() { Ok(Key::EMPTY.handle()) } else { rt.to_string(value) }
}

fn compile_pattern(rt: &mut Runtime, source: Handle, letters: Handle) -> Result<Handle> {
    let excerpt = |rt: &Runtime, text| rt.enter(|cx| cx.string(text).excerpt(cx));
    let Ok(flags) = rt.with_units(letters, Flags::parse) else {
        let letters = excerpt(rt, letters);
        return Err(rt.syntax_error(format_args!("Invalid regular expression flags '{letters}'")));
    };
    let hash = (rt.string_length(source) <= MAX_REMEMBERED_UNITS)
        .then(|| rt.enter(|cx| cx.string(source).hash(cx) ^ cx.string(letters).hash(cx) << 1));
    if let Some(known) = hash.and_then(|hash| rt.recall::<(Text, Arc<Regex>)>(hash))
        && known.1.flags() == flags
        && rt.with_units(source, |source| source == known.0.units())
    {
        return hold(rt, known.1.clone());
    }
    rt.reserve(rt.string_length(source).min(1 << 20) * SCRATCH_BYTES)?;
    let (compiled, steps) =
        rt.bounded(u64::MAX, |rt| rt.with_units(source, |pattern| Regex::new(pattern, flags)))?;
    // The caller pays only for a pattern that is accepted.
    if compiled.is_err() {
        rt.spend(steps as usize / STEPS_PER_FUEL)?;
    }
    let regex = compiled.map_err(|error| {
        let source = excerpt(rt, source);
        rt.syntax_error(format_args!("Invalid regular expression: /{source}/{flags}: {error}"))
    })?;
    let regex = Arc::new(regex);
    if let Some(hash) = hash.filter(|&hash| rt.has_recurred(hash)) {
        let text: Text = rt.with_units(source, |source| source.into());
        let bytes = text.allocated_bytes() + regex.allocated_bytes();
        rt.remember(hash, Arc::new((text, regex.clone())), bytes);
    }
    hold(rt, regex)
}

fn hold(rt: &mut Runtime, regex: Arc<Regex>) -> Result<Handle> {
    let bytes = regex.allocated_bytes();
    rt.reserve(bytes)?;
    Ok(rt.new_opaque(regex, bytes))
}

/// The contents of a `COMPILED` slot.
#[inline]
pub fn regex<'gc>(compiled: Value<'gc>) -> std::cell::Ref<'gc, Regex> {
    let data = compiled.node::<OpaqueData>().data().data.borrow();
    std::cell::Ref::map(data, |data| {
        &**data.downcast_ref::<Arc<Regex>>().expect("the slot holds a regex")
    })
}

pub fn flags_of(rt: &Runtime, regexp: Handle) -> Flags {
    rt.enter(|cx| regex(cx.object(regexp).internal(COMPILED)).flags())
}

/// Whether a value is to be treated as a pattern, and not as text.
pub fn is_regexp(rt: &mut Runtime, value: Handle) -> Result<bool> {
    if !value.is_object() {
        return Ok(false);
    }
    let matcher = rt.get(value, Key::MATCH)?;
    Ok(if matcher.is_undefined() {
        rt.is_instance(value, Class::RegExp)
    } else {
        rt.is_truthy(matcher)
    })
}

/// A regexp with no properties of its own but `lastIndex`, which is writable and holds an index.
#[inline]
pub fn as_bare<'gc>(shared: Shared<'gc>, value: Value<'gc>) -> Option<(Object<'gc>, usize)> {
    let regexp = value.as_object().filter(|object| object.shape() == shared.instance_shape())?;
    Some((regexp, regexp.slot(LAST_INDEX).as_int()?.try_into().ok()?))
}

/// A bare regexp whose `exec` and flags are the builtin ones.
#[inline]
pub fn as_plain<'gc>(shared: Shared<'gc>, value: Value<'gc>) -> Option<(Object<'gc>, usize)> {
    let is_pristine = |prototype: Object<'gc>| !prototype.has(crate::heap::Flags::TOUCHED);
    as_bare(shared, value).filter(|(regexp, _)| regexp.prototype().is_some_and(is_pristine))
}

#[inline]
pub fn is_plain(rt: &Runtime, value: Handle) -> bool {
    rt.enter(|cx| as_plain(Shared::of(cx), cx.value(value)).is_some())
}

/// Whether it is plain, and so would be a copy that its species makes.
pub fn copies_plainly(rt: &Runtime, value: Handle) -> bool {
    is_plain(rt, value) && rt.enter(|cx| cx.is_pristine(&REGEXP))
}

pub fn last_index(rt: &mut Runtime, regexp: Handle) -> Result<u64> {
    match rt.enter(|cx| as_bare(Shared::of(cx), cx.value(regexp)).map(|(_, index)| index)) {
        Some(index) => Ok(index as u64),
        None => rt.get(regexp, Key::LAST_INDEX).and_then(|index| rt.to_length(index)),
    }
}

pub fn set_last_index(rt: &mut Runtime, regexp: Handle, index: u64) -> Result<()> {
    let stored = rt.enter(|cx| {
        let bare = as_bare(Shared::of(cx), cx.value(regexp));
        bare.map(|(regexp, _)| regexp.set_slot(cx, LAST_INDEX, Value::index(index)))
    });
    stored.map_or_else(|| rt.set(regexp, Key::LAST_INDEX, Handle::index(index)), Ok)
}

/// The `flags` property of any object, as a string.
pub fn flags_property(rt: &mut Runtime, regexp: Handle) -> Result<Handle> {
    rt.get(regexp, "flags").and_then(|flags| rt.to_string(flags))
}

pub fn has_letter(rt: &mut Runtime, flags: Handle, letter: u8) -> Result<bool> {
    rt.pass_over(flags, |letters| letters.find(Units::Latin1(&[letter])).is_some())
}

pub fn has_unicode_letter(rt: &mut Runtime, flags: Handle) -> Result<bool> {
    Ok(has_letter(rt, flags, b'u')? || has_letter(rt, flags, b'v')?)
}
