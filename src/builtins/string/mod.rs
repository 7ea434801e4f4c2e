//! `String`: <https://tc39.es/ecma262/#sec-string-objects>

mod access;
mod build;
mod case;
mod html;
mod iterator;
mod patterns;
mod search;
pub mod substitution;
mod unicode;

pub use build::transform;
pub use case::convert_case;

use super::localized;
use super::object::OBJECT_PROTOTYPE;
use super::regexp::leaves;
use super::symbol::symbol_text;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use access::*;
use html::tag;

/// The most units that are worked on one by one between two chances to stop.
pub const CHUNK: usize = 1 << 14;

pub static STRING: Intrinsic = Intrinsic::function(
    constructor("String", 1, string).leaf(string_leaf),
    &STRING_PROTOTYPE,
    &[
        method("fromCharCode", 1, build::from_char_code)
            .leaf(build::from_units_leaf)
            .inline(Inline::Reads),
        method("fromCodePoint", 1, build::from_code_point).leaf(build::from_code_point_leaf),
        method("raw", 1, build::raw),
    ],
);

pub static STRING_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &STRING),
        method("at", 1, |rt, call| by_index(rt, call, at)).leaf(at),
        method("charAt", 1, |rt, call| by_index(rt, call, char_at))
            .leaf(char_at)
            .inline(Inline::CharAt),
        method("charCodeAt", 1, |rt, call| by_index(rt, call, char_code_at))
            .leaf(char_code_at)
            .inline(Inline::CharCodeAt),
        method("codePointAt", 1, |rt, call| by_index(rt, call, code_point_at))
            .leaf(code_point_at)
            .inline(Inline::Reads),
        method("concat", 1, build::concat).leaf(build::concat_leaf),
        method("endsWith", 1, search::affix::<true>).leaf(search::affix_leaf::<true>),
        method("includes", 1, search::includes).leaf(search::includes_leaf).inline(Inline::Reads),
        method("indexOf", 1, search::index_of).leaf(search::index_of_leaf).inline(Inline::Reads),
        method("isWellFormed", 0, unicode::is_well_formed),
        method("lastIndexOf", 1, search::last_index_of).leaf(search::last_index_of_leaf),
        localized::COMPARE,
        method("match", 1, |rt, call| patterns::by_pattern(rt, call, Key::MATCH))
            .leaf(leaves::match_),
        method("matchAll", 1, patterns::match_all),
        method("normalize", 0, unicode::normalize),
        method("padEnd", 1, |rt, call| build::pad(rt, call, false)).leaf(build::pad_leaf::<false>),
        method("padStart", 1, |rt, call| build::pad(rt, call, true)).leaf(build::pad_leaf::<true>),
        method("repeat", 1, build::repeat).leaf(build::repeat_leaf),
        method("replace", 2, |rt, call| patterns::replace(rt, call, false))
            .leaf(|cx, this, args| patterns::replace_leaf(cx, this, args, false)),
        method("replaceAll", 2, |rt, call| patterns::replace(rt, call, true))
            .leaf(|cx, this, args| patterns::replace_leaf(cx, this, args, true)),
        method("search", 1, |rt, call| patterns::by_pattern(rt, call, Key::SEARCH))
            .leaf(leaves::search),
        method("slice", 2, |rt, call| cut(rt, call, slice))
            .leaf(|cx, this, args| cut_leaf(cx, this, args, slice))
            .inline(Inline::Reads),
        method("split", 2, patterns::split).leaf(patterns::split_leaf),
        method("startsWith", 1, search::affix::<false>)
            .leaf(search::affix_leaf::<false>)
            .inline(Inline::Reads),
        method("substr", 2, |rt, call| cut(rt, call, substr))
            .leaf(|cx, this, args| cut_leaf(cx, this, args, substr)),
        method("substring", 2, |rt, call| cut(rt, call, substring))
            .leaf(|cx, this, args| cut_leaf(cx, this, args, substring))
            .inline(Inline::Reads),
        method("toLocaleLowerCase", 0, localized::to_case::<false>),
        method("toLocaleUpperCase", 0, localized::to_case::<true>),
        method("toLowerCase", 0, case::to_lower).leaf(case::ascii_leaf::<false>),
        method("toString", 0, value_of).leaf(|_, this, _| this.is_string().then_some(this)),
        method("toUpperCase", 0, case::to_upper).leaf(case::ascii_leaf::<true>),
        method("toWellFormed", 0, unicode::to_well_formed),
        method("trim", 0, trim::<true, true>).leaf(trim_leaf::<true, true>),
        method("trimEnd", 0, trim::<false, true>).leaf(trim_leaf::<false, true>),
        method("trimStart", 0, trim::<true, false>).leaf(trim_leaf::<true, false>),
        alias("trimLeft", "trimStart"),
        alias("trimRight", "trimEnd"),
        method("valueOf", 0, value_of).leaf(|_, this, _| this.is_string().then_some(this)),
        method("[Symbol.iterator]", 0, iterator::iterate),
        method("anchor", 1, |rt, call| tag(rt, call, "a", Some("name"))),
        method("big", 0, |rt, call| tag(rt, call, "big", None)),
        method("blink", 0, |rt, call| tag(rt, call, "blink", None)),
        method("bold", 0, |rt, call| tag(rt, call, "b", None)),
        method("fixed", 0, |rt, call| tag(rt, call, "tt", None)),
        method("fontcolor", 1, |rt, call| tag(rt, call, "font", Some("color"))),
        method("fontsize", 1, |rt, call| tag(rt, call, "font", Some("size"))),
        method("italics", 0, |rt, call| tag(rt, call, "i", None)),
        method("link", 1, |rt, call| tag(rt, call, "a", Some("href"))),
        method("small", 0, |rt, call| tag(rt, call, "small", None)),
        method("strike", 0, |rt, call| tag(rt, call, "strike", None)),
        method("sub", 0, |rt, call| tag(rt, call, "sub", None)),
        method("sup", 0, |rt, call| tag(rt, call, "sup", None)),
    ],
)
.wrapping(Class::String);

fn string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let value = call.args.first().copied().unwrap_or(Key::EMPTY.handle());
    if !call.is_new() {
        return if value.is_symbol() { symbol_text(rt, value) } else { rt.to_rope(value) };
    }
    let string = rt.to_string(value)?;
    let prototype = rt.prototype_for(call.new_target, Core::StringPrototype)?;
    Ok(rt.new_instance(Class::String, prototype, &[string]))
}

fn string_leaf<'gc>(cx: Ctx<'gc>, _: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let &value = args.first()?;
    if value.is_string() {
        Some(value)
    } else {
        Some(Str::from_number(cx, value.as_number()?).into())
    }
}

fn value_of(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if call.this.is_string() {
        return Ok(call.this);
    }
    let wrapper = rt.this_instance(&call, Class::String)?;
    Ok(rt.field(wrapper, Field::WRAPPED))
}

#[inline]
fn require_this(rt: &mut Runtime, call: &Call) -> Result<Handle> {
    if !call.this.is_nullish() {
        return Ok(call.this);
    }
    let name = rt.callee_name(call);
    Err(rt.type_error(format_args!("String.prototype.{name} called on null or undefined")))
}

/// The receiver as a flat string.
#[inline]
pub fn this_string(rt: &mut Runtime, call: &Call) -> Result<Handle> {
    let this = require_this(rt, call)?;
    rt.to_string(this)
}

/// For a leaf: the text of a value that is a string, and can be read within the memory limit.
#[inline(always)]
pub fn readable<'gc>(cx: Ctx<'gc>, value: Value<'gc>) -> Option<crate::text::Units<'gc>> {
    let string = value.as_string()?;
    string.flat().or_else(|| string.can_flatten(cx).then(|| string.units(cx)))
}

/// For a leaf: an argument that is a number, as an integer, or `default` if it is `undefined`.
#[inline(always)]
fn integer_leaf(args: &[Value<'_>], index: usize, default: i64) -> Option<i64> {
    let Some(value) = args.get(index) else { return Some(default) };
    match value.as_int() {
        Some(int) => Some(int.into()),
        None if value.is_undefined() => Some(default),
        None => value.as_double().map(|number| number as i64),
    }
}

#[inline]
fn integer(rt: &mut Runtime, value: Handle, default: i64) -> Result<i64> {
    if value.is_undefined() { Ok(default) } else { Ok(rt.to_number(value)? as i64) }
}

#[inline(always)]
fn clamp(position: i64, len: usize) -> usize {
    position.clamp(0, len as i64) as usize
}
