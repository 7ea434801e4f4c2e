//! Pattern text to tree, with the extensions of Annex B. This file reads alternatives, terms and
//! quantifiers.

mod class;
mod escape;
mod group;

use super::Flags;
use super::char_set::CharSet;
use super::error::{PatternError, Result};
use super::tree::{Assertion, List, Node, NodeId, Repeat, Tree, UNBOUNDED};
use super::unicode::Folding;
use crate::budget;
use crate::native_stack;
use crate::text::Units;
use group::Names;

/// How deeply groups and classes may nest.
const MAX_DEPTH: u32 = 1024;
/// What one pattern may cost, in spans of sets handled. It bounds both time and memory.
const MAX_WORK: usize = 1 << 23;
/// The cost of a node, which allows a million of them.
const NODE_WORK: usize = 8;

pub fn parse(pattern: Units<'_>, flags: Flags) -> Result<Tree> {
    Parser::new(pattern, flags, true).pattern()
}

pub fn check(pattern: Units<'_>, flags: Flags) -> Result<()> {
    budget::briefly(|| Parser::new(pattern, flags, false).pattern().map(drop))
}

struct Parser<'a> {
    source: Units<'a>,
    at: usize,
    /// The flags in force here, after the modifiers of enclosing groups.
    flags: Flags,
    /// False when only the syntax matters, so that properties and cases are not looked up.
    builds_sets: bool,
    depth: u32,
    /// Children of the lists that are still open.
    pending: Vec<NodeId>,
    names: Names,
    tree: Tree,
}

impl<'a> Parser<'a> {
    fn new(source: Units<'a>, flags: Flags, builds_sets: bool) -> Self {
        let expected = source.len().min(256) + 1;
        let tree = Tree {
            nodes: Vec::with_capacity(expected),
            lists: Vec::with_capacity(expected),
            sets: indexmap::IndexSet::with_capacity_and_hasher(
                if builds_sets { 7 } else { 0 },
                Default::default(),
            ),
            group_count: 1,
            names: Vec::new(),
            named_references: Vec::new(),
            has_references: false,
            work: 0,
        };
        let (pending, names) = (Vec::with_capacity(expected), Names::default());
        Parser { source, at: 0, flags, builds_sets, depth: 0, pending, names, tree }
    }

    fn pattern(mut self) -> Result<Tree> {
        self.charge(self.source.len())?;
        let root = self.disjunction()?;
        debug_assert_eq!(root, self.tree.root());
        if self.at < self.source.len() {
            return Err(PatternError::UnmatchedParenthesis);
        }
        self.names.resolve(&mut self.tree)?;
        Ok(self.tree)
    }

    fn disjunction(&mut self) -> Result<NodeId> {
        let base = self.pending.len();
        self.names.open_disjunction(self.tree.group_count);
        loop {
            let alternative = self.alternative()?;
            self.pending.push(alternative);
            if !self.eat("|") {
                break;
            }
            self.names.next_alternative(self.tree.group_count);
        }
        self.names.close_disjunction();
        self.close_list(base, Node::Alternation)
    }

    fn alternative(&mut self) -> Result<NodeId> {
        let base = self.pending.len();
        while !matches!(self.peek(), None | Some(b'|' | b')')) {
            let term = self.term()?;
            self.pending.push(term);
        }
        self.close_list(base, Node::Sequence)
    }

    fn term(&mut self) -> Result<NodeId> {
        if let Some(assertion) = self.assertion() {
            return self.add(Node::Assert(assertion));
        }
        let is_repeatable = self.peek() != Some(b'(') || self.is_repeatable_group();
        let first_group = self.tree.group_count;
        let body = self.atom()?;
        if !is_repeatable {
            return Ok(body);
        }
        let Some((min, max)) = self.quantifier()? else { return Ok(body) };
        let is_greedy = !self.eat("?");
        let groups = (first_group, self.tree.group_count);
        self.add(Node::Repeat(Repeat { body, min, max, is_greedy, groups }))
    }

    fn assertion(&mut self) -> Option<Assertion> {
        let (assertion, length) = match (self.peek()?, self.flags.multiline()) {
            (b'^', false) => (Assertion::Start, 1),
            (b'^', true) => (Assertion::LineStart, 1),
            (b'$', false) => (Assertion::End, 1),
            (b'$', true) => (Assertion::LineEnd, 1),
            (b'\\', _) => {
                let letter = self.peek_at(1).filter(|letter| b"bB".contains(letter))?;
                let is_folded = self.folding() == Some(Folding::Unicode);
                (Assertion::Boundary { is_negative: letter == b'B', is_folded }, 2)
            }
            _ => return None,
        };
        self.at += length;
        Some(assertion)
    }

    fn atom(&mut self) -> Result<NodeId> {
        match self.peek() {
            Some(b'(') => self.nested(Self::group),
            Some(b'[') => {
                let class = self.class()?;
                self.add_class(class)
            }
            Some(b'\\') => self.atom_escape(),
            Some(b'.') => {
                self.at += 1;
                let is_all = self.flags.dot_all();
                let set =
                    if is_all { CharSet::all() } else { CharSet::line_terminators().complement() };
                self.add_set(set)
            }
            Some(b'{' | b'}' | b']') if self.flags.either_unicode() => {
                Err(PatternError::LoneBracket)
            }
            _ if self.quantifier()?.is_some() => Err(PatternError::NothingToRepeat),
            _ => {
                let character = self.next_char().ok_or(PatternError::NothingToRepeat)?;
                self.add_char(character)
            }
        }
    }

    fn quantifier(&mut self) -> Result<Option<(u32, u32)>> {
        let bounds = match self.peek() {
            Some(b'*') => (0, UNBOUNDED),
            Some(b'+') => (1, UNBOUNDED),
            Some(b'?') => (0, 1),
            Some(b'{') => {
                let clamp = |count| u32::try_from(count).unwrap_or(UNBOUNDED);
                return match self.attempt(Self::braces) {
                    Some((min, max)) if min > max => Err(PatternError::QuantifierOrder),
                    Some((min, max)) => Ok(Some((clamp(min), clamp(max)))),
                    None if self.flags.either_unicode() => Err(PatternError::IncompleteQuantifier),
                    None => Ok(None),
                };
            }
            _ => return Ok(None),
        };
        self.at += 1;
        Ok(Some(bounds))
    }

    fn braces(&mut self) -> Option<(u64, u64)> {
        self.at += 1;
        let min = self.number(10, usize::MAX)?;
        let max = if self.eat(",") { self.number(10, usize::MAX).unwrap_or(u64::MAX) } else { min };
        self.eat("}").then_some((min, max))
    }

    // Building the tree.

    fn add(&mut self, node: Node) -> Result<NodeId> {
        self.charge(NODE_WORK)?;
        budget::allocate(2 * (size_of::<Node>() + 2 * size_of::<NodeId>()))?;
        self.tree.nodes.push(node);
        Ok(self.tree.root())
    }

    fn add_char(&mut self, character: u32) -> Result<NodeId> {
        let ascii = u8::try_from(character).ok().filter(u8::is_ascii);
        if self.folding().is_none() || ascii.is_some_and(|byte| !byte.is_ascii_alphabetic()) {
            return self.add(Node::Char(character));
        }
        if let Some(letter) = ascii.filter(|_| self.folding() == Some(Folding::Legacy)) {
            let cases = [letter.to_ascii_uppercase(), letter.to_ascii_lowercase()];
            return self
                .add_set(CharSet::from_sorted(&cases.map(|case| (case.into(), case.into()))));
        }
        let cases = self.with_all_cases(CharSet::single(character))?;
        self.add_set(cases)
    }

    fn add_set(&mut self, set: CharSet) -> Result<NodeId> {
        let node = match *set.spans() {
            [(first, last)] if first == last => Node::Char(first),
            _ if !self.builds_sets => Node::Char(0),
            _ => Node::Set(self.tree.sets.insert_full(set).0 as u32),
        };
        self.add(node)
    }

    /// Makes one node of the pending children above `base`.
    fn close_list(&mut self, base: usize, node: fn(List) -> Node) -> Result<NodeId> {
        if let [only] = self.pending[base..] {
            self.pending.truncate(base);
            return Ok(only);
        }
        let start = self.tree.lists.len() as u32;
        self.tree.lists.extend(self.pending.drain(base..));
        self.add(node(List { start, end: self.tree.lists.len() as u32 }))
    }

    fn folding(&self) -> Option<Folding> {
        let folding = if self.flags.either_unicode() { Folding::Unicode } else { Folding::Legacy };
        (self.flags.ignore_case() && self.builds_sets).then_some(folding)
    }

    fn with_all_cases(&mut self, set: CharSet) -> Result<CharSet> {
        let Some(folding) = self.folding() else { return Ok(set) };
        let (closed, work) = folding.close(&set);
        self.charge(work).map(|()| closed)
    }

    fn charge(&mut self, work: usize) -> Result<()> {
        budget::steps(work)?;
        self.tree.work = self.tree.work.saturating_add(work);
        if self.tree.work > MAX_WORK { Err(PatternError::TooLarge) } else { Ok(()) }
    }

    fn nested<T>(&mut self, read: fn(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH || native_stack::levels_left() == 0 {
            return Err(PatternError::TooDeep);
        }
        self.depth += 1;
        let result = native_stack::ensure(|| read(self));
        self.depth -= 1;
        result
    }

    // Reading the text.

    /// The next unit. All syntax is ASCII, so any unit above 255 is given as 255.
    fn peek(&self) -> Option<u8> {
        self.peek_at(0)
    }

    fn peek_at(&self, offset: usize) -> Option<u8> {
        self.source.get(self.at + offset).map(|unit| u8::try_from(unit).unwrap_or(u8::MAX))
    }

    fn is_next(&self, text: &str) -> bool {
        text.bytes().enumerate().all(|(offset, byte)| self.peek_at(offset) == Some(byte))
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.is_next(text);
        if is_next {
            self.at += text.len();
        }
        is_next
    }

    fn next_char(&mut self) -> Option<u32> {
        budget::step().ok()?;
        if self.flags.either_unicode() {
            return self.next_code_point();
        }
        self.source.get(self.at).inspect(|_| self.at += 1).map(u32::from)
    }

    fn next_code_point(&mut self) -> Option<u32> {
        let (code_point, length) = self.source.code_point_at(self.at)?;
        self.at += length;
        Some(code_point)
    }

    /// Reads from one digit to `max_digits`. The value saturates.
    fn number(&mut self, radix: u32, max_digits: usize) -> Option<u64> {
        let (start, mut value) = (self.at, 0u64);
        while self.at - start < max_digits
            && let Some(digit) = self.peek().and_then(|unit| char::from(unit).to_digit(radix))
        {
            budget::step().ok()?;
            value = value.saturating_mul(radix.into()).saturating_add(digit.into());
            self.at += 1;
        }
        (self.at > start).then_some(value)
    }

    /// Consumes nothing unless `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let result = read(self);
        if result.is_none() {
            self.at = start;
        }
        result
    }
}
