//! The heap as figures with rows of names and values, for a host to draw.

mod painter;
mod rows;

use super::Place;
use super::capture::{Budget, capture_with_originals};
use crate::runtime::Runtime;
use foldhash::HashSet;
use serde::Serialize;

/// What a program has made. From 30 figures on, like ones are folded and the smallest left out.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Picture {
    /// The roots, then what they reach, the nearest first, then the garbage.
    pub figures: Vec<Figure>,
    /// The bytes that the roots reach, without code, shapes and builtins.
    pub bytes: usize,
    /// The reachable allocations that have no figure.
    pub left_out: usize,
    #[serde(skip)]
    collections: u64,
}

/// One allocation, or several like ones.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// It stays the same from picture to picture, for as long as the first allocation lasts.
    pub id: u64,
    /// What it is.
    pub kind: FigureKind,
    /// A function's name, an object's class, or the variable of a cell or an upvalue.
    pub name: String,
    /// Where the function or the variable is declared.
    pub site: Option<Place>,
    /// How many allocations it stands for.
    pub count: usize,
    /// Theirs, with their tables and short strings.
    pub bytes: usize,
    /// What they hold.
    pub rows: Vec<Row>,
    /// Whether there are more rows than are listed.
    pub has_more: bool,
    /// Whether it is unreachable, and waits for a collection.
    pub is_garbage: bool,
    /// Whether it is an upvalue whose variable is still in a register.
    pub is_open: bool,
    #[serde(skip)]
    members: Vec<u64>,
}

/// What a figure stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FigureKind {
    /// The global variables, timers and jobs.
    Roots,
    /// A function with its captures.
    Closure,
    /// One variable.
    Cell,
    /// One variable, under the `upvalue` policy.
    Upvalue,
    /// The captured variables of a scope.
    Environment,
    /// A running or suspended call.
    Frame,
    /// An object or an array.
    Object,
    /// A long string, a large BigInt or a symbol.
    Other,
}

/// A variable, property or element.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// A variable's bare name, `.property`, `[index]`, a `Map`'s key, or `(internal slot)`.
    pub name: String,
    /// What is in it.
    pub content: Content,
    /// The register that it is in a frame, or that an open upvalue points to.
    pub register: Option<u16>,
}

impl Row {
    fn new(name: String, content: Content) -> Self {
        Row { name, content, register: None }
    }
}

/// What a row holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    /// A value that has no figure. It is `...` where folded allocations differ.
    Text(String),
    /// The id of a figure.
    Figure(u64),
}

pub fn take(rt: &mut Runtime, earlier: Option<&Picture>) -> Picture {
    rt.release_dropped();
    let collections = rt.heap.collections;
    // After a collection, an earlier id may name a new allocation.
    let earlier = earlier.filter(|earlier| earlier.collections == collections);
    rt.enter(|cx| {
        let (graph, originals) = capture_with_originals(cx, Budget::PICTURE, &[]);
        let (figures, left_out) = painter::paint(&graph, &originals);
        let bytes = figures[1..].iter().map(|figure| figure.bytes).sum::<usize>() + left_out.1;
        let mut picture = Picture { figures, bytes, left_out: left_out.0, collections };
        if let Some(earlier) = earlier.filter(|_| !graph.is_abridged) {
            picture.add_garbage(earlier, &originals.values.iter().map(|it| it.bits()).collect());
        }
        picture
    })
}

impl Picture {
    fn add_garbage(&mut self, earlier: &Picture, reachable: &HashSet<u64>) {
        let is_lost = |figure: &&Figure| {
            !figure.members.is_empty() && !figure.members.iter().any(|it| reachable.contains(it))
        };
        let lost = earlier.figures[1..].iter().filter(is_lost).take(painter::MAX_FIGURES);
        self.figures.extend(lost.map(|figure| Figure { is_garbage: true, ..figure.clone() }));
        let ids: HashSet<_> = self.figures.iter().map(|figure| figure.id).collect();
        for row in self.figures.iter_mut().flat_map(|figure| &mut figure.rows) {
            if matches!(row.content, Content::Figure(id) if !ids.contains(&id)) {
                row.content = Content::unshown();
            }
        }
    }
}

impl Content {
    fn unshown() -> Self {
        Content::Text("...".to_owned())
    }
}
