//! Everything in parentheses, and the names of groups.

use super::Parser;
use crate::regexp::Flags;
use crate::regexp::error::{PatternError, Result};
use crate::regexp::tree::{GroupName, Node, NodeId, Tree};
use crate::text::{Text, Units};
use icu_properties::CodePointSetData;
use icu_properties::props::{IdContinue, IdStart};
use indexmap::IndexMap;
use std::ops::Range;

const MAX_GROUPS: u32 = 1 << 16;

#[derive(Default)]
pub struct Names {
    groups: IndexMap<Text, Vec<u32>, foldhash::fast::RandomState>,
    references: Vec<Text>,
    /// For each open disjunction, the groups in its finished alternatives.
    excluded: Vec<Range<u32>>,
    census: Option<Census>,
}

/// What the whole pattern holds, which decides the meaning of `\1` and `\k` anywhere in it.
#[derive(Clone, Copy, Default)]
pub struct Census {
    pub captures: u64,
    pub has_names: bool,
}

impl Names {
    pub fn open_disjunction(&mut self, next_group: u32) {
        self.excluded.push(next_group..next_group);
    }

    pub fn next_alternative(&mut self, next_group: u32) {
        if let Some(excluded) = self.excluded.last_mut() {
            excluded.end = next_group;
        }
    }

    pub fn close_disjunction(&mut self) {
        self.excluded.pop();
    }

    /// Groups may share a name only if they cannot both take part. It is enough to check the
    /// latest, which was itself checked against those before it.
    fn declare(&mut self, name: Text, group: u32) -> Result<()> {
        let groups = self.groups.entry(name).or_default();
        let is_excluded = |latest| self.excluded.iter().any(|range| range.contains(latest));
        if !groups.last().is_none_or(is_excluded) {
            return Err(PatternError::DuplicateName);
        }
        groups.push(group);
        Ok(())
    }

    /// Notes a use of a name that may be declared later, and returns the number of that use.
    pub fn refer(&mut self, name: Text) -> u32 {
        self.references.push(name);
        self.references.len() as u32 - 1
    }

    pub fn resolve(self, tree: &mut Tree) -> Result<()> {
        let indices = self.references.iter().map(|name| self.groups.get_index_of(name));
        tree.named_references = indices.collect::<Option<_>>().ok_or(PatternError::UnknownGroup)?;
        tree.names =
            self.groups.into_iter().map(|(name, groups)| GroupName { name, groups }).collect();
        Ok(())
    }
}

impl Parser<'_> {
    pub(super) fn is_repeatable_group(&self) -> bool {
        let is_ahead = self.is_next("(?=") || self.is_next("(?!");
        let is_behind = self.is_next("(?<=") || self.is_next("(?<!");
        !(is_behind || is_ahead && self.flags.either_unicode())
    }

    pub(super) fn group(&mut self) -> Result<NodeId> {
        self.at += 1;
        if !self.eat("?") {
            return self.capture(None);
        }
        let is_behind = self.eat("<");
        let is_negative = self.eat("!");
        if is_negative || self.eat("=") {
            let body = self.group_body()?;
            return self.add(Node::Look { is_behind, is_negative, body });
        }
        if is_behind {
            let name = self.group_name()?;
            return self.capture(Some(name));
        }
        let outer = self.flags;
        self.flags = self.modifiers().ok_or(PatternError::Group)?;
        let body = self.group_body();
        self.flags = outer;
        body
    }

    fn capture(&mut self, name: Option<Text>) -> Result<NodeId> {
        let group = self.tree.group_count;
        if group == MAX_GROUPS {
            return Err(PatternError::TooLarge);
        }
        self.tree.group_count += 1;
        if let Some(name) = name {
            self.names.declare(name, group)?;
        }
        let body = self.group_body()?;
        self.add(Node::Capture { group, body })
    }

    fn group_body(&mut self) -> Result<NodeId> {
        let body = self.disjunction()?;
        self.eat(")").then_some(body).ok_or(PatternError::UnterminatedGroup)
    }

    /// Reads `ims-ims:`, and returns the flags inside the group.
    fn modifiers(&mut self) -> Option<Flags> {
        let added = self.modifier_letters(Flags::default())?;
        let removes = self.eat("-");
        let named = if removes { self.modifier_letters(added)? } else { added };
        let is_lone_dash = removes && named == Flags::default();
        (!is_lone_dash && self.eat(":")).then(|| self.flags.modified(named, added))
    }

    fn modifier_letters(&mut self, mut named: Flags) -> Option<Flags> {
        while let Some(letter @ (b'i' | b'm' | b's')) = self.peek() {
            named = named.with_new(letter.into())?;
            self.at += 1;
        }
        Some(named)
    }

    /// Reads `name>`. A name is made of code points even without `u`.
    pub(super) fn group_name(&mut self) -> Result<Text> {
        let mut name = Text::new();
        while name.is_empty() || !self.eat(">") {
            let next = if self.eat("\\u") { self.unicode_escape() } else { self.next_code_point() };
            let next = next.filter(|&next| is_name_character(next, name.is_empty()));
            name.push_code_point(next.ok_or(PatternError::GroupName)?);
        }
        Ok(name)
    }

    pub(super) fn census(&mut self) -> Census {
        *self.names.census.get_or_insert_with(|| take_census(self.source))
    }
}

fn is_name_character(code_point: u32, is_first: bool) -> bool {
    match char::from_u32(code_point) {
        Some('$' | '_') => true,
        Some('\u{200C}' | '\u{200D}') => !is_first,
        _ if is_first => CodePointSetData::new::<IdStart>().contains32(code_point),
        _ => CodePointSetData::new::<IdContinue>().contains32(code_point),
    }
}

/// Classes nest under `v`, but there a parenthesis inside one must be escaped.
fn take_census(source: Units<'_>) -> Census {
    let at = |index| source.get(index).and_then(|unit| u8::try_from(unit).ok());
    let (mut census, mut is_in_class, mut index) = (Census::default(), false, 0);
    while index < source.len() {
        match at(index) {
            Some(b'\\') => index += 1,
            Some(b'[') => is_in_class = true,
            Some(b']') => is_in_class = false,
            Some(b'(') if !is_in_class => {
                let is_plain = at(index + 1) != Some(b'?');
                let is_named = !is_plain
                    && at(index + 2) == Some(b'<')
                    && !matches!(at(index + 3), Some(b'=' | b'!'));
                census.captures += u64::from(is_plain || is_named);
                census.has_names |= is_named;
            }
            _ => {}
        }
        index += 1;
    }
    census
}
