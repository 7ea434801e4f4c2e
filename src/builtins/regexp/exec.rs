//! `exec` and `test`, and the arrays that describe a match.

use super::brief::Brief;
use super::instance::{is_plain, regex};
use super::search::Search;
use super::state::Shared;
use crate::budget::LONG;
use crate::heap::*;
use crate::regexp::{Captures, Regex};
use crate::runtime::{Call, Result, Runtime};

/// More than a group costs in a match array, besides its text.
const GROUP_BYTES: usize = 128;

pub fn exec(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let regexp = rt.this_instance(&call, Class::RegExp)?;
    let subject = rt.to_string(call.arg(0))?;
    builtin_exec(rt, regexp, subject)
}

pub fn test(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (regexp, subject) = receiver_and_subject(rt, &call)?;
    Ok(Handle::bool(if is_plain(rt, regexp) {
        Search::once(rt, regexp, subject)?.is_some()
    } else {
        call_exec(rt, regexp, subject)?.is_some()
    }))
}

/// The start of a method that works on any object.
#[inline]
pub fn receiver_and_subject(rt: &mut Runtime, call: &Call) -> Result<(Handle, Handle)> {
    if !call.this.is_object() {
        return Err(rt.wrong_receiver(call));
    }
    Ok((call.this, rt.to_string(call.arg(0))?))
}

/// Matches through the object's `exec` method, which a script may have replaced.
pub fn call_exec(rt: &mut Runtime, regexp: Handle, subject: Handle) -> Result<Option<Handle>> {
    let method = if is_plain(rt, regexp) { Handle::UNDEFINED } else { rt.get(regexp, "exec")? };
    let result = if rt.is_callable(method) {
        rt.call(method, regexp, &[subject])?
    } else if rt.is_instance(regexp, Class::RegExp) {
        builtin_exec(rt, regexp, subject)?
    } else {
        return Err(rt.expected(regexp, "a RegExp"));
    };
    if result.is_null() { Ok(None) } else { rt.require_object(result).map(Some) }
}

fn builtin_exec(rt: &mut Runtime, regexp: Handle, subject: Handle) -> Result<Handle> {
    let Some(search) = Search::once(rt, regexp, subject)? else { return Ok(Handle::NULL) };
    describe(rt, &search, |found| found.array())
}

/// The object of named groups, or `undefined` if the pattern has none.
pub fn named_groups(rt: &mut Runtime, search: &Search) -> Result<Handle> {
    if rt.enter(|cx| regex(cx.value(search.compiled)).group_names().is_empty()) {
        return Ok(Handle::UNDEFINED);
    }
    describe(rt, search, |found| found.groups(|group| found.text(group)))
}

fn describe(
    rt: &mut Runtime,
    search: &Search,
    make: impl for<'gc> FnOnce(Found<'_, 'gc>) -> Value<'gc>,
) -> Result<Handle> {
    let captures = search.captures();
    let bytes = rt.enter(|cx| array_bytes(captures, cx.string(search.subject)));
    rt.spend(bytes / GROUP_BYTES)?;
    rt.reserve(bytes)?;
    rt.interruptible(bytes, |rt| {
        rt.enter(|cx| {
            let (regex, subject) = (&*regex(cx.value(search.compiled)), cx.string(search.subject));
            cx.root(make(Found { cx, shared: Shared::of(cx), regex, subject, captures }))
        })
    })
}

/// A bound on what a match array allocates.
#[inline]
fn array_bytes(captures: Captures<'_>, subject: Str<'_>) -> usize {
    let width = if subject.flat_bytes() > subject.len() { 2 } else { 1 };
    let spans = (0..captures.group_count()).filter_map(|group| captures.get(group));
    spans.fold(captures.group_count() * GROUP_BYTES, |sum, span| {
        sum.saturating_add(span.len() * width)
    })
}

#[derive(Clone, Copy)]
struct Found<'a, 'gc> {
    cx: Ctx<'gc>,
    shared: Shared<'gc>,
    regex: &'a Regex,
    subject: Str<'gc>,
    captures: Captures<'a>,
}

impl<'gc> Found<'_, 'gc> {
    fn array(self) -> Value<'gc> {
        let (cx, shape) = (self.cx, self.shared.result_shape());
        let index = Value::index(self.captures.whole().start as u64);
        let texts = (0..self.captures.group_count()).map(|group| self.text(group));
        let properties = [index, self.subject.into(), Value::UNDEFINED];
        let array = Object::with_elements(cx, Class::Array, shape, &properties, texts, 0);
        if !self.regex.group_names().is_empty() {
            array.set_slot(cx, 2, self.groups(|group| array.element(group).into()));
        }
        if self.regex.flags().has_indices() {
            array.add(cx, cx.key("indices"), self.indices(), Attrs::DEFAULT);
        }
        array.into()
    }

    #[inline]
    fn text(self, group: usize) -> Value<'gc> {
        self.captures.get(group).map(|span| self.subject.substring(self.cx, span)).into()
    }

    fn indices(self) -> Value<'gc> {
        let cx = self.cx;
        let pair =
            |group| {
                let ends = self.captures.get(group).map(|span| [span.start, span.end]);
                Value::from(ends.map(|ends| {
                    Object::array(cx, ends.into_iter().map(|at| Value::index(at as u64)))
                }))
            };
        let pairs = Object::array(cx, (0..self.captures.group_count()).map(pair));
        pairs.add(
            cx,
            cx.key("groups"),
            self.groups(|group| pairs.element(group).into()),
            Attrs::DEFAULT,
        );
        pairs.into()
    }

    /// Gives each name the value of whichever of its groups took part.
    fn groups(self, value_of: impl Fn(usize) -> Value<'gc>) -> Value<'gc> {
        let (cx, names) = (self.cx, self.regex.group_names());
        if names.is_empty() {
            return Value::UNDEFINED;
        }
        let object = Object::instance(cx, Shape::root(cx, Class::Plain, Value::NULL));
        for named in names {
            let mut groups = named.groups.iter().map(|&group| group as usize);
            let value = groups.find(|&group| self.captures.get(group).is_some()).map(&value_of);
            cx.meter.spend(named.name.len() / 64);
            object.add(
                cx,
                PropertyKey::from_units(cx, named.name.units()),
                value.into(),
                Attrs::DEFAULT,
            );
        }
        object.into()
    }
}

/// The array for the latest match of `search`, paid for, unless it is large.
#[inline]
pub fn brief_array<'gc>(search: &Brief<'gc>) -> Option<Value<'gc>> {
    let (&Brief { cx, shared, subject, .. }, captures) = (search, search.captures());
    let bytes = array_bytes(captures, subject);
    (bytes <= LONG && cx.meter.affords(bytes)).then(|| {
        cx.meter.spend(bytes / GROUP_BYTES);
        Found { cx, shared, regex: &search.regex, subject, captures }.array()
    })
}
