//! Replacement templates such as `$1` and `$<name>`: <https://tc39.es/ecma262/#sec-getsubstitution>

use crate::heap::Charge;
use crate::regexp::Captures;
use crate::runtime::{Handle, Result, Runtime, TextBuilder};
use crate::text::{Text, Units};
use smallvec::SmallVec;
use std::ops::Range;

/// What a group matched.
pub enum Capture {
    Missing,
    /// A part of the subject.
    Range(Range<usize>),
    String(Handle),
}

/// One match, as a template sees it.
pub struct Match<'a> {
    /// A flat string.
    pub subject: Handle,
    /// Where the match starts: at most the subject's length.
    pub position: usize,
    /// The number of groups, without the whole match.
    pub capture_count: usize,
    /// Gives the whole match for 0, and the groups from 1 up to `capture_count`.
    pub capture: &'a dyn Fn(usize) -> Capture,
    /// The object of named groups, or `undefined`.
    pub groups: Handle,
}

/// Ranges are of the template.
enum Part {
    Literal(Range<usize>),
    Capture(usize),
    Named(Range<usize>),
    Before,
    After,
}

/// A template. It is parsed on first use, and again only for a match with other groups.
pub struct Template {
    source: Handle,
    parts: SmallVec<[Part; 4]>,
    /// The number of groups, and whether there were names.
    parsed_for: Option<(usize, bool)>,
    charge: Charge,
}

impl Template {
    /// `source` is a flat string, whose handle outlasts the template.
    pub fn new(source: Handle) -> Self {
        Template { source, parts: SmallVec::new(), parsed_for: None, charge: Charge::default() }
    }

    pub fn is_empty(&self, rt: &Runtime) -> bool {
        rt.string_length(self.source) == 0
    }

    /// Appends the replacement for `found`. It runs script only to read from `found.groups`.
    pub fn expand(&mut self, rt: &mut Runtime, out: &mut TextBuilder, found: &Match) -> Result<()> {
        let groups = (found.capture_count, !found.groups.is_undefined());
        if self.parsed_for != Some(groups) {
            self.parse(rt, groups.0, groups.1)?;
            self.parsed_for = Some(groups);
        }
        for part in &self.parts {
            rt.spend(1)?;
            match part {
                Part::Literal(range) => out.push_part(rt, self.source, range.clone())?,
                Part::Capture(index) => match (found.capture)(*index) {
                    Capture::Missing => {}
                    Capture::Range(range) => out.push_part(rt, found.subject, range)?,
                    Capture::String(string) => out.push_string(rt, string)?,
                },
                Part::Named(range) => rt.scope(|rt| {
                    rt.spend(range.len() / 64)?;
                    let name = rt
                        .substring(self.source, range.clone())
                        .and_then(|name| rt.to_key(name))?;
                    let value = rt.get(found.groups, name)?;
                    if value.is_undefined() {
                        return Ok(());
                    }
                    rt.to_rope(value).and_then(|string| out.push_string(rt, string))
                })?,
                Part::Before => out.push_part(rt, found.subject, 0..found.position)?,
                Part::After => {
                    let matched = match (found.capture)(0) {
                        Capture::Missing => 0,
                        Capture::Range(range) => range.len(),
                        Capture::String(string) => rt.string_length(string),
                    };
                    let len = rt.string_length(found.subject);
                    out.push_part(rt, found.subject, len.min(found.position + matched)..len)?;
                }
            }
        }
        Ok(())
    }

    fn parse(&mut self, rt: &mut Runtime, capture_count: usize, has_names: bool) -> Result<()> {
        self.parts.clear();

        // No name starts past the last `>`, which keeps `$<$<$<...` linear.
        let last_close =
            rt.pass_over(self.source, |all| has_names.then(|| all.rfind(Units::ascii(">")))?)?;
        let (len, mut literal_start, mut at) = (rt.string_length(self.source), 0, 0);
        let source = self.source;
        while let Some((dollar, reference)) = rt.interruptible(len - at, |rt| {
            rt.with_units(source, |all| {
                let dollar = at + all.skip(at).find(Units::ascii("$"))?;
                Some((dollar, reference(all, dollar + 1, capture_count, last_close)))
            })
        })? {
            rt.spend(1 + (dollar - at) / 64)?;
            at = dollar + 1;
            let Some((part, end)) = reference else { continue };
            if self.parts.len() >= 256 {
                rt.recharge(
                    &self.charge,
                    (self.parts.len() + 3).next_power_of_two() * size_of::<Part>(),
                )?;
            }
            self.push_literal(literal_start..dollar);
            self.parts.push(part);
            (literal_start, at) = (end, end);
        }
        self.push_literal(literal_start..len);
        Ok(())
    }

    fn push_literal(&mut self, range: Range<usize>) {
        if !range.is_empty() {
            self.parts.push(Part::Literal(range));
        }
    }
}

/// For a leaf: appends the replacement for a match with no named groups, and gives the fuel for that.
/// It declines where one reference would copy much.
pub fn expand_briefly(
    template: Units<'_>,
    subject: Units<'_>,
    captures: Captures<'_>,
    out: &mut Text,
) -> Option<usize> {
    const MAX_COPIED: usize = 1024;
    let (mut at, mut fuel) = (0, 0);
    while let Some(offset) = template.skip(at).find(Units::ascii("$")) {
        let dollar = at + offset;
        out.push_units(template.slice(at..dollar));
        let plain = (Part::Literal(dollar..dollar + 1), dollar + 1);
        let (part, end) =
            reference(template, dollar + 1, captures.group_count() - 1, None).unwrap_or(plain);
        let text = match part {
            Part::Literal(range) => template.slice(range),
            Part::Capture(group) => subject.slice(captures.get(group).unwrap_or_default()),
            Part::Named(_) | Part::Before | Part::After => return None,
        };
        out.push_units(Some(text).filter(|text| text.len() <= MAX_COPIED)?);
        (at, fuel) = (end, fuel + 1);
    }
    out.push_units(template.skip(at));
    Some(fuel)
}

/// What the text at `at`, just after a `$`, refers to, and where it ends.
fn reference(
    all: Units<'_>,
    at: usize,
    capture_count: usize,
    last_close: Option<usize>,
) -> Option<(Part, usize)> {
    let byte = |index| u8::try_from(all.get(index)?).ok();
    let digit =
        |index| byte(index).filter(u8::is_ascii_digit).map(|digit| usize::from(digit - b'0'));
    Some(match byte(at)? {
        b'$' => (Part::Literal(at..at + 1), at + 1),
        b'&' => (Part::Capture(0), at + 1),
        b'`' => (Part::Before, at + 1),
        b'\'' => (Part::After, at + 1),
        b'<' => {
            let rest = all.slice(at..last_close.filter(|&close| close > at)? + 1);
            let close = at + rest.find(Units::ascii(">"))?;
            (Part::Named(at + 1..close), close + 1)
        }
        _ => {
            let first = digit(at)?;
            let both = digit(at + 1)
                .map(|second| first * 10 + second)
                .filter(|&both| both <= capture_count);
            let (index, end) = both.map_or((first, at + 1), |both| (both, at + 2));
            (1..=capture_count).contains(&index).then_some((Part::Capture(index), end))?
        }
    })
}
