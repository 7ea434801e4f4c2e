//! What follows a backslash.

use super::class::Class;
use super::{NODE_WORK, Parser};
use crate::regexp::char_set::{CharSet, MAX_CODE_POINT};
use crate::regexp::error::{PatternError, Result};
use crate::regexp::tree::{Node, NodeId};
use crate::regexp::unicode::{Property, is_lead, is_trail, join_surrogates};

impl Parser<'_> {
    pub(super) fn atom_escape(&mut self) -> Result<NodeId> {
        self.at += 1;
        if let Some(reference) = self.reference()? {
            self.tree.has_references = true;
            return self.add(reference);
        }
        if let Some(class) = self.class_escape()? {
            return self.add_class(class);
        }
        let character = self.character_escape(false)?;
        self.add_char(character)
    }

    fn reference(&mut self) -> Result<Option<Node>> {
        match self.peek() {
            Some(b'1'..=b'9') => {
                let captures = self.census().captures;
                let group = self.attempt(|parser| {
                    parser.number(10, usize::MAX).filter(|&group| group <= captures)
                });
                if group.is_none() && self.flags.either_unicode() {
                    return Err(PatternError::UnknownGroup);
                }
                Ok(group.map(|group| Node::Reference(group as u32, self.folding())))
            }
            Some(b'k') if self.flags.either_unicode() || self.census().has_names => {
                if !self.eat("k<") {
                    return Err(PatternError::Escape);
                }
                let name = self.group_name()?;
                Ok(Some(Node::NamedReference(self.names.refer(name), self.folding())))
            }
            _ => Ok(None),
        }
    }

    /// Reads `d`, `s`, `w`, `p{...}` or their capitals. The result has all its cases.
    pub(super) fn class_escape(&mut self) -> Result<Option<Class>> {
        let letter = self.peek().ok_or(PatternError::TrailingBackslash)?;
        let is_negated = letter.is_ascii_uppercase();
        let set = match letter.to_ascii_lowercase() {
            b'd' => CharSet::digits(),
            b's' => CharSet::white_space(),
            b'w' => self.with_all_cases(CharSet::word())?,
            b'p' if self.flags.either_unicode() => return self.property(is_negated).map(Some),
            _ => return Ok(None),
        };
        self.at += 1;
        Ok(Some(Class::from(if is_negated { set.complement() } else { set })))
    }

    fn property(&mut self, is_negated: bool) -> Result<Class> {
        self.at += 1;
        let name = self.property_name().ok_or(PatternError::Property)?;
        let property = Property::named(&name).ok_or(PatternError::Property)?;
        if property.has_strings() {
            if is_negated || !self.flags.unicode_sets() {
                return Err(PatternError::Property);
            }
            let strings = if self.builds_sets { property.strings() } else { Vec::new() };
            self.charge(strings.len() * NODE_WORK)?;
            return Ok(Class { may_have_strings: true, ..self.class_of_strings(strings)? });
        }
        if !self.builds_sets {
            return Ok(Class::default());
        }
        // `v` negates after folding, and `u` before.
        let negates_last = is_negated && self.flags.unicode_sets();
        let set = property.code_points(&name, is_negated && !negates_last, self.folding());
        self.charge(set.spans().len())?;
        Ok(Class::from(if negates_last { set.complement() } else { set }))
    }

    fn property_name(&mut self) -> Option<String> {
        let mut name = self.eat("{").then(String::new)?;
        while !self.eat("}") {
            name.push(self.peek().filter(u8::is_ascii)?.into());
            self.at += 1;
        }
        Some(name)
    }

    /// Reads an escape that stands for one character.
    pub(super) fn character_escape(&mut self, is_in_class: bool) -> Result<u32> {
        let is_strict = self.flags.either_unicode();
        let letter = self.peek().ok_or(PatternError::TrailingBackslash)?;
        if let Some(character) = self.attempt(|parser| parser.coded_escape(letter, is_in_class)) {
            return Ok(character);
        }
        let stands_for_itself = match letter {
            b'-' if is_in_class => true,
            _ if is_strict => b"^$\\.*+?()[]{}|/".contains(&letter),
            // The backslash stands for itself, and the `c` is read again.
            b'c' => return Ok(b'\\'.into()),
            b'k' => !self.census().has_names,
            _ => true,
        };
        self.next_char().filter(|_| stands_for_itself).ok_or(PatternError::Escape)
    }

    fn coded_escape(&mut self, letter: u8, is_in_class: bool) -> Option<u32> {
        let is_strict = self.flags.either_unicode();
        if !is_strict && matches!(letter, b'0'..=b'7') {
            return self.number(8, if letter < b'4' { 3 } else { 2 }).map(|value| value as u32);
        }
        self.at += 1;
        match letter {
            b'b' if is_in_class => Some(0x8),
            b't' => Some(0x9),
            b'n' => Some(0xA),
            b'v' => Some(0xB),
            b'f' => Some(0xC),
            b'r' => Some(0xD),
            b'0' => self.peek().is_none_or(|next| !next.is_ascii_digit()).then_some(0),
            b'c' => {
                let control = self.peek()?;
                self.at += 1;
                let is_legacy = is_in_class && !is_strict && matches!(control, b'0'..=b'9' | b'_');
                (control.is_ascii_alphabetic() || is_legacy).then_some(u32::from(control % 32))
            }
            b'x' => self.hex_digits(2),
            b'u' if is_strict => self.unicode_escape(),
            b'u' => self.hex_digits(4),
            _ => None,
        }
    }

    /// Reads what follows `\u` where code points are allowed: braces, or a pair of escapes.
    pub(super) fn unicode_escape(&mut self) -> Option<u32> {
        if self.eat("{") {
            let value = u32::try_from(self.number(16, usize::MAX)?).ok()?;
            return (value <= MAX_CODE_POINT && self.eat("}")).then_some(value);
        }
        let first = self.hex_digits(4)?;
        let trail = self.attempt(|parser| {
            let follows = is_lead(first) && parser.eat("\\u");
            follows.then(|| parser.hex_digits(4))?.filter(|&second| is_trail(second))
        });
        Some(trail.map_or(first, |trail| join_surrogates(first, trail)))
    }

    fn hex_digits(&mut self, count: usize) -> Option<u32> {
        let end = self.at + count;
        self.number(16, count).filter(|_| self.at == end).map(|value| value as u32)
    }
}
