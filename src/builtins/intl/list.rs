//! `Intl.ListFormat`: <https://tc39.es/ecma402/#listformat-objects>

use super::negotiation::Resolved;
use super::options::{Options, Record, Style};
use super::parts::LITERAL;
use super::service::{self, Service};
use crate::heap::{Payload, method};
use crate::runtime::{Call, Handle, Result, Runtime, TextBuilder};
use icu_list::ListFormatter;
use icu_list::options::{ListFormatterOptions, ListLength};
use std::fmt;
use writeable::{PartsWrite, Writeable};

/// A conjunction may depend on how the last item starts, as Spanish `y` and `e` do.
const DECISIVE_UNITS: usize = 64;

choices! {
    Kind { Conjunction = "conjunction", Disjunction = "disjunction", Unit = "unit" }
}

service!(
    "ListFormat",
    0,
    service::construct::<ListFormat>,
    [
        method("resolvedOptions", 0, service::resolved_options::<ListFormat>),
        method("format", 1, format),
        method("formatToParts", 1, format_to_parts),
    ]
);

pub struct ListFormat {
    locale: Resolved,
    kind: Kind,
    style: Style,
    formatter: ListFormatter,
}

impl Payload for ListFormat {
    const NAME: &'static str = "Intl.ListFormat";
}

impl Service for ListFormat {
    const FUEL: usize = 8;

    fn new(rt: &mut Runtime, locales: Handle, options: Handle) -> Result<Self> {
        let (locale, options) = Resolved::read(rt, locales, options, Options::new)?;
        let kind = options.choice_or_default(rt, "type")?;
        Ok(Self::of(locale, kind, options.choice_or_default(rt, "style")?))
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        record.with("locale", &*self.locale.tag()).with("type", self.kind).with("style", self.style)
    }
}

impl ListFormat {
    pub fn of(locale: Resolved, kind: Kind, style: Style) -> Self {
        let options = ListFormatterOptions::default().with_length(match style {
            Style::Long => ListLength::Wide,
            Style::Short => ListLength::Short,
            Style::Narrow => ListLength::Narrow,
        });
        let formatter = match kind {
            Kind::Conjunction => ListFormatter::try_new_and(locale.preferences(), options),
            Kind::Disjunction => ListFormatter::try_new_or(locale.preferences(), options),
            Kind::Unit => ListFormatter::try_new_unit(locale.preferences(), options),
        };
        ListFormat { locale, kind, style, formatter: formatter.expect("the root has patterns") }
    }

    /// The words of a list of `count` items, whose last starts with `last`.
    pub fn joints(&self, count: usize, last: &str) -> Joints {
        // In a longer list, the joints in the middle are all the same.
        let shown = count.min(4);
        let items = (1..=shown).map(|place| if place == shown { last } else { "" });
        let mut joints = Joints { texts: vec![String::new()], count, is_in_item: false };
        _ = self.formatter.format(items).write_to_parts(&mut joints);
        joints
    }
}

pub struct Joints {
    texts: Vec<String>,
    count: usize,
    is_in_item: bool,
}

impl Joints {
    /// What stands before the item at `index`, or after the last one.
    pub fn before(&self, index: usize) -> &str {
        let from_end = (self.texts.len() - 1).saturating_sub(self.count - index);
        &self.texts[from_end.max(index.min(2))]
    }
}

impl fmt::Write for Joints {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.texts
            .last_mut()
            .filter(|_| !self.is_in_item)
            .into_iter()
            .for_each(|last| *last += text);
        Ok(())
    }
}

impl PartsWrite for Joints {
    type SubPartsWrite = Self;

    fn with_part(
        &mut self,
        part: writeable::Part,
        mut write: impl FnMut(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        self.is_in_item = part == icu_list::parts::ELEMENT;
        write(self)?;
        if std::mem::take(&mut self.is_in_item) {
            self.texts.push(String::new());
        }
        Ok(())
    }
}

/// Shows `visit` the kind and the string of each part.
fn each_part(
    rt: &mut Runtime,
    call: Call,
    mut visit: impl FnMut(&mut Runtime, &'static str, Handle) -> Result<()>,
) -> Result<()> {
    let (this, items, mut count) = (rt.this_payload::<ListFormat>(&call)?, rt.new_array(&[])?, 0);
    if !call.arg(0).is_undefined() {
        rt.iterate(call.arg(0), |rt, item| {
            count += 1;
            if item.is_string() { rt.push(items, item) } else { Err(rt.expected(item, "a string")) }
        })?;
    }
    if count == 0 {
        return Ok(());
    }
    rt.spend(2)?;
    let last = rt.get(items, count as u64 - 1).and_then(|last| rt.to_string(last))?;
    let last =
        rt.with_units(last, |text| text.slice(0..text.len().min(DECISIVE_UNITS)).to_string());
    let joints = this.joints(count, &last);
    for index in 0..=count {
        rt.turn(|rt| {
            if !joints.before(index).is_empty() {
                visit(rt, LITERAL, rt.string(joints.before(index)))?;
            }
            if index < count {
                let item = rt.get(items, index as u64).and_then(|item| rt.to_string(item))?;
                visit(rt, "element", item)?;
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn format(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let mut text = TextBuilder::new();
    each_part(rt, call, |rt, _, string| text.push_string(rt, string))?;
    Ok(text.finish(rt))
}

fn format_to_parts(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let parts = rt.new_array(&[])?;
    each_part(rt, call, |rt, kind, string| {
        let part = Record::new(rt).with("type", kind).with("value", string).finish()?;
        rt.push(parts, part)
    })?;
    Ok(parts)
}
