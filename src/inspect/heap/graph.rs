//! The heap as index arrays, with every name resolved.

use super::{Cause, Place};
use crate::heap::Note;
use indexmap::IndexSet;
use std::ops::Range;

pub const ROOT: u32 = 0;
/// Stands for every number, boolean, `null` and `undefined` that a variable holds.
pub const PRIMITIVE: u32 = 1;
/// No node, edge or variable.
pub const NONE: u32 = u32::MAX;

pub type Interned<T> = IndexSet<T, foldhash::fast::RandomState>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    /// The root, the stand-in for primitives, and the objects that hold the global variables.
    Scope,
    Frame,
    Object,
    Closure,
    String,
    Symbol,
    BigInt,
    /// A cell or an upvalue: one variable.
    Cell,
    Environment,
    /// A part of an object that is allocated by itself, such as the table of a `Map`.
    Storage,
    Builtin,
    Shape,
    Code,
    Program,
}

impl Sort {
    /// Whether it is the VM's own, and not something that the program made.
    pub fn is_machinery(self) -> bool {
        matches!(self, Sort::Builtin | Sort::Shape | Sort::Code | Sort::Program)
    }

    /// Whether a variable of the program can hold it.
    pub fn is_value(self) -> bool {
        matches!(self, Sort::Object | Sort::Closure | Sort::String | Sort::Symbol | Sort::BigInt)
    }
}

/// What like nodes share: the instances of a class, or the closures of one function.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Group {
    pub sort: Sort,
    pub name: String,
    /// Where the function or the class is written.
    pub site: Option<Place>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: String,
    pub declared: Option<Place>,
}

/// How well an edge explains why its target is alive, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    Lasting,
    /// An entry of a weak table, where a search ranks that above the frames.
    Keyed,
    /// From a frame, by name.
    Local,
    /// An intermediate value, or an entry of a weak table, which lasts only as long as its key.
    Faint,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// An index into the graph's variables.
    Variable(u32),
    Property,
    Element,
    Internal,
}

pub struct Label {
    pub name: String,
    pub role: Role,
    pub hold: Hold,
    /// Set for a variable that only V8 would keep.
    pub cause: Option<Cause>,
    /// Set for an edge from a frame's register.
    pub register: Option<u16>,
}

impl Label {
    pub const fn new(name: String, role: Role, hold: Hold) -> Self {
        Label { name, role, hold, cause: None, register: None }
    }
}

#[derive(Clone, Copy)]
pub struct Link {
    /// An index into the graph's labels, or an element's index with the top bit set.
    pub label: u32,
    pub target: u32,
}

impl Link {
    pub const ELEMENT: u32 = 1 << 31;

    pub fn index(self) -> Option<u32> {
        (self.label & Self::ELEMENT != 0).then_some(self.label & !Self::ELEMENT)
    }
}

static ELEMENT: Label = Label::new(String::new(), Role::Element, Hold::Lasting);

#[derive(Default)]
pub struct Graph {
    /// By node.
    pub group_of: Vec<u32>,
    pub sizes: Vec<usize>,
    /// Where each node's edges start in `links`, and then where the last node's end.
    pub starts: Vec<u32>,
    pub links: Vec<Link>,

    pub groups: Interned<Group>,
    pub labels: Vec<Label>,
    pub variables: Interned<Variable>,
    /// The start of each string, end to end, and each one's node and range.
    pub excerpts: String,
    pub excerpt_ranges: Vec<(u32, Range<usize>)>,
    /// The nodes that the heap's tracker has notes on, each with an index into `sites`.
    pub notes: Vec<(u32, Note, u32)>,
    pub sites: Interned<Place>,
    /// By node, a number that it keeps from snapshot to snapshot. It is empty unless asked for.
    pub ids: Vec<u64>,
    /// Whether some allocations have no node, and count towards the size of one that holds them.
    pub is_abridged: bool,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.sizes.len()
    }

    pub fn nodes(&self) -> Range<u32> {
        0..self.len() as u32
    }

    #[inline]
    pub fn group(&self, node: u32) -> &Group {
        &self.groups[self.group_of[node as usize] as usize]
    }

    #[inline]
    pub fn sort(&self, node: u32) -> Sort {
        self.group(node).sort
    }

    /// The edges of a node, each with its position in `links`.
    #[inline]
    pub fn edges(&self, node: u32) -> impl Iterator<Item = (u32, Link)> {
        let range = self.starts[node as usize]..self.starts[node as usize + 1];
        range.map(|edge| (edge, self.links[edge as usize]))
    }

    #[inline]
    pub fn label(&self, link: Link) -> &Label {
        self.labels.get(link.label as usize).unwrap_or(&ELEMENT)
    }

    #[inline]
    pub fn variable(&self, link: Link) -> Option<u32> {
        if let Role::Variable(variable) = self.label(link).role { Some(variable) } else { None }
    }

    /// Where the variable of an edge is declared.
    pub fn declared(&self, link: Link) -> Option<&Place> {
        self.variables[self.variable(link)? as usize].declared.as_ref()
    }

    /// The node itself, or for a cell what it holds.
    pub fn through_cell(&self, node: u32) -> u32 {
        let content = self.edges(node).next().filter(|_| self.sort(node) == Sort::Cell);
        content.map_or(node, |(_, link)| link.target)
    }

    pub fn excerpt(&self, node: u32) -> Option<&str> {
        let found = self.excerpt_ranges.binary_search_by_key(&node, |(node, _)| *node).ok()?;
        Some(&self.excerpts[self.excerpt_ranges[found].1.clone()])
    }
}
