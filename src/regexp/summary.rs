//! What the compiler needs to know about each node before it emits any.

use super::char_set::CharSet;
use super::guard::Guard;
use super::tree::{Assertion, Node, NodeId, Repeat, Tree, UNBOUNDED};
use crate::{budget, native_stack};

#[derive(Clone, Copy)]
pub struct Summary {
    /// What may come next where the node matches forwards, unless it `defers`.
    first: Guard,
    /// Whether it may also match without a look at the next unit.
    defers: bool,
    pub may_be_empty: bool,
    has_group: bool,
    /// Whether it may match and leave one of its groups unset.
    pub has_optional_group: bool,
    /// The most units that it can consume, or `UNBOUNDED`.
    pub longest: u32,
    /// Whether it can match only up to the end of the subject.
    pub reaches_end: bool,
}

impl Summary {
    const EMPTY: Summary = Summary {
        first: Guard::NONE,
        defers: true,
        may_be_empty: true,
        has_group: false,
        has_optional_group: false,
        longest: 0,
        reaches_end: false,
    };

    fn consuming(first: Guard) -> Summary {
        let longest = if first.admits_wide() { 2 } else { 1 };
        Summary { first, longest, defers: false, may_be_empty: false, ..Summary::EMPTY }
    }

    fn peeking(first: Guard) -> Summary {
        Summary { first, defers: false, ..Summary::EMPTY }
    }

    fn then(self, next: Summary) -> Summary {
        Summary {
            first: self.guard(next.first),
            defers: self.defers && next.defers,
            may_be_empty: self.may_be_empty && next.may_be_empty,
            has_group: self.has_group || next.has_group,
            has_optional_group: self.has_optional_group || next.has_optional_group,
            longest: self.longest.saturating_add(next.longest),
            reaches_end: self.reaches_end || next.reaches_end,
        }
    }

    fn or(self, other: Summary) -> Summary {
        let has_group = self.has_group || other.has_group;
        Summary {
            first: self.first | other.first,
            defers: self.defers || other.defers,
            may_be_empty: self.may_be_empty || other.may_be_empty,
            has_group,
            has_optional_group: has_group,
            longest: self.longest.max(other.longest),
            reaches_end: self.reaches_end && other.reaches_end,
        }
    }

    /// What may come next where the node matches, and what is after it needs `follow`.
    pub fn guard(&self, follow: Guard) -> Guard {
        if self.defers { self.first | follow } else { self.first }
    }
}

pub struct Summaries(Vec<Summary>);

impl Summaries {
    pub fn new(tree: &Tree) -> budget::Result<Self> {
        let mut all = Summaries(Vec::with_capacity(tree.nodes.len()));
        for &node in &tree.nodes {
            budget::step()?;
            all.0.push(all.summarize(tree, node));
        }
        Ok(all)
    }

    pub fn of(&self, node: NodeId) -> &Summary {
        &self.0[node as usize]
    }

    fn summarize(&self, tree: &Tree, node: Node) -> Summary {
        let children = |list| budget::paced(tree.children(list)).map(|&child| *self.of(child));
        match node {
            Node::Char(character) => Summary::consuming(Guard::of_char(character)),
            Node::Set(set) => Summary::consuming(Guard::of_set(&tree.sets[set as usize])),
            Node::Assert(Assertion::End) => {
                Summary { reaches_end: true, ..Summary::peeking(Guard::AT_END) }
            }
            Node::Assert(Assertion::LineEnd) => {
                Summary::peeking(Guard::AT_END | Guard::of_set(&CharSet::line_terminators()))
            }
            Node::Assert(_) => Summary::EMPTY,
            Node::Reference(..) | Node::NamedReference(..) => {
                Summary { longest: UNBOUNDED, ..Summary::peeking(Guard::ALL) }
            }
            Node::Sequence(list) => children(list).fold(Summary::EMPTY, Summary::then),
            Node::Alternation(list) => {
                let nothing = Summary { reaches_end: true, ..Summary::consuming(Guard::NONE) };
                children(list).fold(nothing, Summary::or)
            }
            Node::Capture { body, .. } => Summary { has_group: true, ..*self.of(body) },
            Node::Look { is_behind, is_negative, body } => {
                let body = Summary { longest: 0, reaches_end: false, ..*self.of(body) };
                if is_behind || is_negative || body.defers {
                    Summary { first: Guard::NONE, defers: true, may_be_empty: true, ..body }
                } else {
                    Summary { may_be_empty: true, ..body }
                }
            }
            Node::Repeat(Repeat { body, min, max, .. }) => {
                let once = *self.of(body);
                let all = Summary { longest: once.longest.saturating_mul(max), ..once };
                if min == 0 { all.or(Summary::EMPTY) } else { all }
            }
        }
    }

    /// The guard of `node` anywhere but at the start of the subject, where `^` is sure to fail.
    pub fn guard_past_start(&self, tree: &Tree, node: NodeId, follow: Guard) -> Guard {
        let inner =
            |node, follow| native_stack::ensure(|| self.guard_past_start(tree, node, follow));
        match tree.node(node) {
            Node::Assert(Assertion::Start) => Guard::NONE,
            Node::Capture { body, .. } => inner(body, follow),
            Node::Alternation(list) => tree
                .children(list)
                .iter()
                .fold(Guard::NONE, |sum, &child| sum | inner(child, follow)),
            Node::Sequence(list) if let [head, rest @ ..] = tree.children(list) => {
                inner(*head, rest.iter().rfold(follow, |follow, &next| self.of(next).guard(follow)))
            }
            _ => self.of(node).guard(follow),
        }
    }
}
