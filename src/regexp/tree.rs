//! A parsed pattern. Flags have been applied: `i` widened the sets, and `m` and `s` chose nodes.

use super::char_set::CharSet;
use super::unicode::Folding;
use crate::text::Text;
use indexmap::IndexSet;

pub type NodeId = u32;

/// A repeat's `max` when it has none. No subject is that long.
pub const UNBOUNDED: u32 = u32::MAX;

pub struct Tree {
    /// Children come before their parents, and the root is last.
    pub nodes: Vec<Node>,
    /// The children of sequences and alternations.
    pub lists: Vec<NodeId>,
    pub sets: IndexSet<CharSet, foldhash::fast::FixedState>,
    /// Counts group 0.
    pub group_count: u32,
    pub names: Vec<GroupName>,
    /// For each `\k<name>`, its index in `names`.
    pub named_references: Vec<usize>,
    pub has_references: bool,
    /// What parsing has cost, in spans of sets handled.
    pub work: usize,
}

#[derive(Clone, Copy)]
pub enum Node {
    Char(u32),
    /// An index into `Tree::sets`.
    Set(u32),
    Assert(Assertion),
    Reference(u32, Option<Folding>),
    /// An index into `Tree::named_references`.
    NamedReference(u32, Option<Folding>),
    Sequence(List),
    Alternation(List),
    Capture {
        group: u32,
        body: NodeId,
    },
    Look {
        is_behind: bool,
        is_negative: bool,
        body: NodeId,
    },
    Repeat(Repeat),
}

/// A range of `Tree::lists`.
#[derive(Clone, Copy)]
pub struct List {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy)]
pub struct Repeat {
    pub body: NodeId,
    pub min: u32,
    pub max: u32,
    pub is_greedy: bool,
    /// The first group inside the body, and the first after it.
    pub groups: (u32, u32),
}

#[derive(Clone, Copy, Debug)]
pub enum Assertion {
    Start,
    End,
    LineStart,
    LineEnd,
    /// `\b` or `\B`. Unicode folding makes word characters of U+017F and U+212A.
    Boundary {
        is_negative: bool,
        is_folded: bool,
    },
}

/// A name, and the groups that bear it. At most one of them takes part in a match.
pub struct GroupName {
    pub name: Text,
    pub groups: Vec<u32>,
}

impl GroupName {
    pub(super) fn allocated_bytes(&self) -> usize {
        size_of::<Self>() + self.name.allocated_bytes() + self.groups.capacity() * size_of::<u32>()
    }
}

impl Tree {
    pub fn root(&self) -> NodeId {
        self.nodes.len() as NodeId - 1
    }

    pub fn node(&self, id: NodeId) -> Node {
        self.nodes[id as usize]
    }

    pub fn children(&self, list: List) -> &[NodeId] {
        &self.lists[list.start as usize..list.end as usize]
    }
}
