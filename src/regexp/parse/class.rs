//! Classes in brackets, with the set operations and strings of the `v` flag.

use super::Parser;
use crate::regexp::char_set::{CharSet, Span};
use crate::regexp::error::{PatternError, Result};
use crate::regexp::tree::{Node, NodeId};
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Under `v`, these must be escaped when doubled, and may always be.
const RESERVED_DOUBLES: &[u8] = b"&!#$%*+,.:;<=>?@^`~";

/// The value of a class. Under `i`, `chars` has all its cases and `strings` are canonical.
#[derive(Default)]
pub struct Class {
    pub chars: CharSet,
    /// Members that are not one character long.
    pub strings: BTreeSet<Vec<u32>>,
    /// Decided by syntax alone; it forbids negation.
    pub may_have_strings: bool,
}

impl From<CharSet> for Class {
    fn from(chars: CharSet) -> Self {
        Class { chars, ..Class::default() }
    }
}

enum Operand {
    Char(u32),
    Class(Class),
}

/// The members read so far.
#[derive(Default)]
struct Union {
    /// Characters and ranges, whose other cases are still to be added.
    written: SmallVec<[Span; 8]>,
    closed: SmallVec<[Span; 16]>,
    strings: BTreeSet<Vec<u32>>,
    may_have_strings: bool,
}

impl Union {
    fn add(&mut self, operand: Operand) {
        match operand {
            Operand::Char(character) => self.written.push((character, character)),
            Operand::Class(class) => {
                self.closed.extend_from_slice(class.chars.spans());
                self.strings.extend(class.strings);
                self.may_have_strings |= class.may_have_strings;
            }
        }
    }

    fn add_range(&mut self, first: Operand, last: Operand) -> Result<()> {
        match (first, last) {
            (Operand::Char(first), Operand::Char(last)) if first <= last => {
                self.written.push((first, last));
                Ok(())
            }
            _ => Err(PatternError::ClassRange),
        }
    }
}

impl Parser<'_> {
    pub(super) fn class(&mut self) -> Result<Class> {
        self.at += 1;
        let is_negated = self.eat("^");
        let class =
            if self.flags.unicode_sets() { self.set_expression()? } else { self.class_ranges()? };
        match (is_negated, class.may_have_strings) {
            (false, _) => Ok(class),
            (true, false) => Ok(Class::from(class.chars.complement())),
            (true, true) => Err(PatternError::NegatedStrings),
        }
    }

    /// Strings are tried from the longest, then single characters, then the empty string.
    pub(super) fn add_class(&mut self, class: Class) -> Result<NodeId> {
        if class.strings.is_empty() {
            return self.add_set(class.chars);
        }
        let mut strings = Vec::from_iter(class.strings);
        strings.sort_by_key(|string| Reverse(string.len()));
        let base = self.pending.len();
        let (long, empty) = strings.split_at(strings.partition_point(|string| !string.is_empty()));
        self.push_strings(long)?;
        let chars = self.add_set(class.chars)?;
        self.pending.push(chars);
        self.push_strings(empty)?;
        self.close_list(base, Node::Alternation)
    }

    fn push_strings(&mut self, strings: &[Vec<u32>]) -> Result<()> {
        for string in strings {
            let base = self.pending.len();
            for &character in string {
                let node = self.add_char(character)?;
                self.pending.push(node);
            }
            let sequence = self.close_list(base, Node::Sequence)?;
            self.pending.push(sequence);
        }
        Ok(())
    }

    pub(super) fn class_of_strings(&mut self, strings: Vec<Vec<u32>>) -> Result<Class> {
        let mut union = Union::default();
        for mut string in strings {
            if let [only] = string[..] {
                union.add(Operand::Char(only));
                continue;
            }
            if let Some(folding) = self.folding() {
                string.iter_mut().for_each(|member| *member = folding.canonical(*member));
            }
            union.strings.insert(string);
            union.may_have_strings = true;
        }
        self.close_union(union)
    }

    fn close_union(&mut self, union: Union) -> Result<Class> {
        let Union { written, closed, strings, may_have_strings } = union;
        self.charge(closed.len() + strings.len())?;
        let mut chars = self.with_all_cases(written.into_iter().collect())?;
        if !closed.is_empty() {
            chars = closed.iter().chain(chars.spans()).copied().collect();
        }
        Ok(Class { chars, strings, may_have_strings })
    }

    fn class_ranges(&mut self) -> Result<Class> {
        let mut union = Union::default();
        while !self.eat("]") {
            let first = self.class_atom()?;
            if self.is_next("-]") || !self.eat("-") {
                union.add(first);
                continue;
            }
            match (first, self.class_atom()?) {
                // Annex B reads `[\d-x]` as three members.
                pair @ ((Operand::Class(_), _) | (_, Operand::Class(_)))
                    if !self.flags.unicode() =>
                {
                    for operand in [pair.0, Operand::Char(b'-'.into()), pair.1] {
                        union.add(operand);
                    }
                }
                (first, last) => union.add_range(first, last)?,
            }
        }
        self.close_union(union)
    }

    fn class_atom(&mut self) -> Result<Operand> {
        if !self.eat("\\") {
            return self.next_char().map(Operand::Char).ok_or(PatternError::UnterminatedClass);
        }
        match self.class_escape()? {
            Some(class) => Ok(Operand::Class(class)),
            None => self.character_escape(true).map(Operand::Char),
        }
    }

    fn set_expression(&mut self) -> Result<Class> {
        let mut union = Union::default();
        let start = self.at;
        while !self.eat("]") {
            let is_first = self.at == start;
            let operand = self.set_operand()?;
            if let Some(operator) = ["&&", "--"].into_iter().find(|&text| self.is_next(text)) {
                if !is_first {
                    return Err(PatternError::SetOperation);
                }
                return self.set_operation(operand, operator);
            }
            if self.eat("-") {
                union.add_range(operand, self.set_operand()?)?;
            } else {
                union.add(operand);
            }
        }
        self.close_union(union)
    }

    fn set_operation(&mut self, first: Operand, operator: &str) -> Result<Class> {
        let is_intersection = operator == "&&";
        let mut left = self.operand_value(first)?;
        while !self.eat("]") {
            if !self.eat(operator) || is_intersection && self.is_next("&") {
                return Err(PatternError::SetOperation);
            }
            let right = self.set_operand().and_then(|operand| self.operand_value(operand))?;
            self.charge(left.chars.spans().len() + right.chars.spans().len() + left.strings.len())?;
            left.strings.retain(|string| right.strings.contains(string) == is_intersection);
            if is_intersection {
                left.chars = left.chars.intersection(&right.chars);
                left.may_have_strings &= right.may_have_strings;
            } else {
                left.chars = left.chars.difference(&right.chars);
            }
        }
        Ok(left)
    }

    fn operand_value(&mut self, operand: Operand) -> Result<Class> {
        match operand {
            Operand::Char(only) => self.with_all_cases(CharSet::single(only)).map(Class::from),
            Operand::Class(class) => Ok(class),
        }
    }

    fn set_operand(&mut self) -> Result<Operand> {
        if self.is_next("[") {
            return self.nested(Self::class).map(Operand::Class);
        }
        if self.eat("\\q{") {
            return self.string_alternatives().map(Operand::Class);
        }
        let start = self.at;
        if self.eat("\\")
            && let Some(class) = self.class_escape()?
        {
            return Ok(Operand::Class(class));
        }
        self.at = start;
        self.set_character().map(Operand::Char)
    }

    fn string_alternatives(&mut self) -> Result<Class> {
        let (mut strings, mut current) = (Vec::new(), Vec::new());
        while !self.eat("}") {
            if self.eat("|") {
                self.charge(super::NODE_WORK)?;
                strings.push(std::mem::take(&mut current));
            } else {
                current.push(self.set_character()?);
            }
        }
        strings.push(current);
        self.class_of_strings(strings)
    }

    fn set_character(&mut self) -> Result<u32> {
        let is_escaped = self.eat("\\");
        let next = self.peek().ok_or(PatternError::UnterminatedClass)?;
        let is_reserved = RESERVED_DOUBLES.contains(&next);
        if is_escaped && !is_reserved {
            return self.character_escape(true);
        }
        let is_syntax =
            b"()[]{}/-|".contains(&next) || is_reserved && self.peek_at(1) == Some(next);
        self.next_char().filter(|_| is_escaped || !is_syntax).ok_or(PatternError::ClassCharacter)
    }
}
