//! `RegExp.prototype`: its table, and the properties that describe a regexp.

use super::instance::{SOURCE, flags_of, is_plain, recompile};
use super::{REGEXP, escape, exec, iterator, matching, replace, split};
use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::heap::{Class, Intrinsic, Key, Row, getter, link, method};
use crate::regexp::Flags;
use crate::runtime::{Call, Handle, Result, Runtime, TextBuilder};

pub static REGEXP_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &REGEXP),
        method("exec", 1, exec::exec).leaf(super::leaves::exec),
        method("test", 1, exec::test).leaf(super::leaves::test),
        method("compile", 2, recompile),
        method("toString", 0, to_string),
        getter("source", source),
        getter("flags", flags),
        flag::<0>(),
        flag::<1>(),
        flag::<2>(),
        flag::<3>(),
        flag::<4>(),
        flag::<5>(),
        flag::<6>(),
        flag::<7>(),
        method("[Symbol.match]", 1, matching::match_),
        method("[Symbol.matchAll]", 1, iterator::match_all),
        method("[Symbol.replace]", 2, replace::replace),
        method("[Symbol.search]", 1, matching::search),
        method("[Symbol.split]", 2, split::split),
    ],
);

type IsSet = fn(Flags) -> bool;

/// In the order in which `flags` reads them.
const FLAG_PROPERTIES: [(&str, char, IsSet); 8] = [
    ("hasIndices", 'd', Flags::has_indices),
    ("global", 'g', Flags::global),
    ("ignoreCase", 'i', Flags::ignore_case),
    ("multiline", 'm', Flags::multiline),
    ("dotAll", 's', Flags::dot_all),
    ("unicode", 'u', Flags::unicode),
    ("unicodeSets", 'v', Flags::unicode_sets),
    ("sticky", 'y', Flags::sticky),
];

const fn flag<const INDEX: usize>() -> Row {
    getter(FLAG_PROPERTIES[INDEX].0, |rt, call| {
        let is_set = |regexp| Handle::bool(FLAG_PROPERTIES[INDEX].2(flags_of(rt, regexp)));
        match rt.is_instance(call.this, Class::RegExp) {
            true => Ok(is_set(call.this)),
            false => require_prototype(rt, &call).map(|()| Handle::UNDEFINED),
        }
    })
}

/// The prototype is no regexp, but its accessors answer for it.
fn require_prototype(rt: &mut Runtime, call: &Call) -> Result<()> {
    if rt.is_intrinsic(call.this, &REGEXP_PROTOTYPE) {
        Ok(())
    } else {
        Err(rt.wrong_receiver(call))
    }
}

fn source(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let pattern = match rt.is_instance(call.this, Class::RegExp) {
        true => rt.internal(call.this, SOURCE),
        false => require_prototype(rt, &call).map(|()| Key::EMPTY.handle())?,
    };
    escape::literal_source(rt, pattern)
}

fn flags(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let regexp = rt.require_object(call.this)?;
    if is_plain(rt, regexp) {
        return Ok(rt.string(&flags_of(rt, regexp).to_string()));
    }
    let mut letters = String::new();
    for (name, letter, _) in FLAG_PROPERTIES {
        if rt.get(regexp, name).map(|value| rt.is_truthy(value))? {
            letters.push(letter);
        }
    }
    Ok(rt.string(&letters))
}

fn to_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (regexp, mut out) = (rt.require_object(call.this)?, TextBuilder::new());
    for name in ["source", "flags"] {
        let text = rt.get(regexp, name).and_then(|value| rt.to_rope(value))?;
        out.push_str(rt, "/")?;
        out.push_string(rt, text)?;
    }
    Ok(out.finish(rt))
}
