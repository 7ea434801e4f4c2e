//! Formatted text, with what each piece of it is.

use super::options::Record;
use crate::runtime::{Handle, Result, Runtime};
use smallvec::SmallVec;

pub const LITERAL: &str = "literal";

/// Which end of a range a part belongs to.
pub const SHARED: &str = "shared";
pub const START: &str = "startRange";
pub const END: &str = "endRange";

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub kind: &'static str,
    pub text: &'a str,
    /// Its `source` in a range, or its `unit`.
    pub label: Option<&'static str>,
}

#[derive(Clone, Copy)]
struct Span {
    kind: &'static str,
    end: usize,
    label: Option<&'static str>,
}

pub struct Parts {
    pub text: String,
    /// `None` where only the text is wanted.
    spans: Option<SmallVec<[Span; 8]>>,
    /// For the parts that are pushed from now on.
    pub label: Option<&'static str>,
}

impl Parts {
    pub fn new() -> Self {
        Parts { spans: Some(SmallVec::new()), ..Self::text_only() }
    }

    pub fn text_only() -> Self {
        Parts { text: String::with_capacity(48), spans: None, label: None }
    }

    pub fn push(&mut self, kind: &'static str, text: &str) {
        self.text.push_str(text);
        self.close(kind);
    }

    /// Makes a part of the text that was added since the last one.
    #[inline]
    pub fn close(&mut self, kind: &'static str) {
        let (Some(spans), end, label) = (&mut self.spans, self.text.len(), self.label) else {
            return;
        };
        match spans.last_mut() {
            Some(last) if last.end == end => {}
            Some(last) if kind == LITERAL && (last.kind, last.label) == (kind, label) => {
                last.end = end;
            }
            _ if end > 0 => spans.push(Span { kind, end, label }),
            _ => {}
        }
    }

    /// Spaces and marks of direction around the text become literals.
    pub fn push_trimmed(&mut self, kind: &'static str, text: &str) {
        if self.spans.is_none() {
            return self.text.push_str(text);
        }
        let rest = text.trim_start_matches(is_padding);
        let core = rest.trim_end_matches(is_padding);
        self.push(LITERAL, &text[..text.len() - rest.len()]);
        self.push(kind, core);
        self.push(LITERAL, &rest[core.len()..]);
    }

    pub fn extend<'a>(&mut self, parts: impl IntoIterator<Item = Part<'a>>) {
        let outer = self.label;
        for part in parts {
            self.label = part.label.or(outer);
            self.push(part.kind, part.text);
        }
        self.label = outer;
    }

    pub fn iter(&self) -> impl Iterator<Item = Part<'_>> {
        self.spans.iter().flatten().scan(0, |start, &Span { kind, end, label }| {
            Some(Part { kind, text: &self.text[std::mem::replace(start, end)..end], label })
        })
    }

    pub fn to_string(&self, rt: &mut Runtime) -> Result<Handle> {
        rt.spend(1 + self.text.len() / 16)?;
        Ok(rt.string(&self.text))
    }

    /// What `formatToParts` gives. A part's label goes by `label_name`.
    pub fn to_array(&self, rt: &mut Runtime, label_name: &str) -> Result<Handle> {
        let array = rt.new_array(&[])?;
        for Part { kind, text, label } in self.iter() {
            rt.turn(|rt| {
                let part = Record::new(rt).with("type", kind).with("value", text);
                let part = part.with(label_name, label).finish()?;
                rt.push(array, part)
            })?;
        }
        Ok(array)
    }

    /// The string or the array, for a method that comes in both forms.
    pub fn finish<const AS_PARTS: bool>(
        &self,
        rt: &mut Runtime,
        label_name: &str,
    ) -> Result<Handle> {
        if AS_PARTS { self.to_array(rt, label_name) } else { self.to_string(rt) }
    }
}

pub fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}')
}

/// The text before and after `{0}`. A pattern may leave the number out.
pub fn around_number(pattern: &str) -> (&str, Option<&str>) {
    pattern.split_once("{0}").map_or((pattern, None), |(before, after)| (before, Some(after)))
}
