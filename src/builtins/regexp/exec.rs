//! `exec` and `test`, and the arrays that describe a match.

use super::instance::{COMPILED, LAST_INDEX, as_bare, as_plain, is_plain, regex};
use super::search::{SLICE, Search, Start, run};
use super::state::Shared;
use crate::budget::{self, LONG};
use crate::heap::*;
use crate::regexp::{Captures, Outcome, Regex};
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

pub fn exec_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let shared = Shared::of(cx);
    brief_search(cx, shared, as_bare(shared, this)?, args, Value::NULL, |found| {
        let bytes = array_bytes(found.captures, found.subject);
        (bytes <= LONG && cx.meter.affords(bytes)).then(|| {
            cx.meter.spend(bytes / GROUP_BYTES);
            found.array()
        })
    })
}

pub fn test_leaf<'gc>(cx: Ctx<'gc>, this: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let shared = Shared::of(cx);
    brief_search(cx, shared, as_plain(shared, this)?, args, Value::FALSE, |_| Some(Value::TRUE))
}

/// [`Search::once`] inside the loop. It declines, and pays nothing, unless one slice is enough.
#[inline(always)]
fn brief_search<'gc>(
    cx: Ctx<'gc>,
    shared: Shared<'gc>,
    (regexp, last_index): (Object<'gc>, usize),
    args: &[Value<'gc>],
    missing: Value<'gc>,
    report: impl FnOnce(Found<'_, 'gc>) -> Option<Value<'gc>>,
) -> Option<Value<'gc>> {
    let subject = args.first()?.as_string().filter(|subject| subject.can_flatten(cx))?;
    let (regex, engine) = (&*regex(regexp.internal(COMPILED)), &mut *shared.engine());
    let (is_sticky, uses_index) =
        (regex.flags().sticky(), regex.flags().sticky() || regex.flags().global());
    let index =
        Some(if uses_index { last_index } else { 0 }).filter(|&index| index <= subject.len())?;
    let start = Some(Start { index, is_sticky });
    let mut search = || run(cx, shared, engine, (regex, subject), start, SLICE);
    let (outcome, fuel) =
        if subject.len() <= LONG { search() } else { budget::attempt(&mut search)? };
    let captures = Captures(&engine.last_match);
    let (result, end) = match outcome {
        Outcome::Found => {
            (report(Found { cx, shared, regex, subject, captures })?, captures.whole().end)
        }
        Outcome::NotFound => (missing, 0),
        Outcome::OutOfSteps | Outcome::NeedsMemory(_) => return None,
    };
    cx.meter.spend(fuel + 1);
    if uses_index {
        regexp.set_slot(cx, LAST_INDEX, Value::index(end as u64));
    }
    Some(result)
}
