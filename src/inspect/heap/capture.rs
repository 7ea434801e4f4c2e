//! Walks the heap from its roots, and copies its structure into a [`Graph`].

use super::addresses::{NodeNumbers, Seen};
use super::graph::{Graph, Link, PRIMITIVE, ROOT, Sort};
use super::naming::{Namer, Source};
use super::wording::excerpt;
use crate::bytecode::Unit;
use crate::heap::{Ctx, Edge, FrameView, Kind, PropertyKey, Value, Visitor};
use foldhash::HashMap;
use std::fmt::Write;
use std::sync::Arc;

/// How much of the heap gets nodes of its own.
#[derive(Clone, Copy)]
pub struct Budget {
    nodes: usize,
    edges: usize,
    /// Keeps one wide array from using up the rest.
    edges_per_node: usize,
    frames: usize,
    /// How many of an object's first elements are listed even if they are primitives. With none,
    /// only the primitives in variables are.
    primitives: u32,
    has_ids: bool,
}

impl Budget {
    pub const WHOLE: Budget = Budget {
        nodes: u32::MAX as usize / 2,
        edges: u32::MAX as usize / 2,
        edges_per_node: usize::MAX,
        frames: usize::MAX,
        primitives: 0,
        has_ids: false,
    };
    /// The ids take 16 bytes for each object, outside the memory limit, for as long as it lives.
    pub const WITH_IDS: Budget = Budget { has_ids: true, ..Budget::WHOLE };
    /// About 2 MiB, for a heap that has reached its limit.
    const SMALL: Budget = Budget {
        nodes: 12_000,
        edges: 60_000,
        edges_per_node: 2_000,
        frames: 500,
        ..Budget::WHOLE
    };
    /// Quick enough to take after every entry at a prompt.
    pub const PICTURE: Budget = Budget {
        nodes: 100_000,
        edges: 500_000,
        edges_per_node: 50_000,
        frames: 500,
        primitives: 4,
        has_ids: false,
    };

    /// For a heap that has reached `limit`. It takes about half of that again, within bounds.
    pub fn at_limit(limit: usize) -> Budget {
        let eighths = (limit >> 19).clamp(2, 8);
        let Budget { nodes, edges, .. } = Self::SMALL;
        Budget { nodes: nodes * eighths / 8, edges: edges * eighths / 8, ..Self::SMALL }
    }
}

/// What the nodes and edges of a graph stand for.
pub struct Originals<'gc> {
    /// By node. The root and the frames are `undefined`.
    pub values: Vec<Value<'gc>>,
    /// The target of each edge to a primitive, if the budget lists any.
    pub primitives: HashMap<u32, Value<'gc>>,
    /// The frames that have nodes, each with its node.
    pub frames: Vec<(u32, FrameView<'gc>)>,
}

/// `units` are scripts whose global variables may have outlived their code.
pub fn capture(cx: Ctx<'_>, budget: Budget, units: &[Arc<Unit>]) -> Graph {
    capture_with_originals(cx, budget, units).0
}

pub fn capture_with_originals<'gc>(
    cx: Ctx<'gc>,
    budget: Budget,
    units: &[Arc<Unit>],
) -> (Graph, Originals<'gc>) {
    let mut frames: Vec<_> = cx.stack.frames().collect();
    frames.reverse();
    let (frames, unlisted) = frames.split_at(frames.len().min(budget.frames));
    let first_frame = PRIMITIVE + 1;
    let first_value = first_frame as usize + frames.len();
    let mut walk = Walk {
        namer: Namer::new(cx, units),
        graph: Graph { starts: vec![0], ..Graph::default() },
        numbers: NodeNumbers::default(),
        values: vec![Value::UNDEFINED; first_value],
        primitives: HashMap::default(),
        source: Source::Root,
        budget,
    };

    cx.edges_off_stack(&mut walk);
    let label = walk.namer.frame_label();
    let to_frames = (first_frame..first_value as u32).map(|target| Link { label, target });
    walk.graph.links.extend(to_frames);
    for name in ["roots", "a primitive"] {
        let group = walk.namer.plain_group(Sort::Scope, name);
        walk.end_node(group, 0);
    }
    for &(frame, place) in frames {
        walk.source = Source::Frame(frame.code(), place.index());
        frame.edges(&mut walk);
        let group = walk.namer.code_group(Sort::Frame, frame.code());
        walk.end_node(group, 0);
    }
    while let Some(&value) = walk.values.get(walk.graph.len()) {
        walk.add_value(value);
    }

    let Walk { mut namer, mut graph, numbers, values, primitives, .. } = walk;
    for (value, note, site) in cx.tracker.notes.borrow().iter() {
        if let Some(node) = numbers.get(*value) {
            let place = namer.places.of(&site.source, site.offset);
            graph.notes.push((node, *note, graph.sites.insert_full(place).0 as u32));
        }
    }
    if budget.has_ids {
        graph.ids = ids(cx, &numbers, &values);
    }
    drop(numbers);
    namer.finish(&mut graph);
    graph.is_abridged |= !unlisted.is_empty();
    if graph.is_abridged {
        let mut rest = Absorber::default();
        values[first_value..].iter().for_each(|&value| _ = rest.seen.insert(value));
        for (size, value) in graph.sizes.iter_mut().zip(&values).skip(first_value) {
            *size += rest.absorb(|rest| _ = value.inspect(rest));
        }
        for (index, &(frame, _)) in frames.iter().chain(unlisted).enumerate() {
            let node = (first_frame as usize + index).min(first_value - 1);
            graph.sizes[node] += rest.absorb(|rest| frame.edges(rest));
        }
        graph.sizes[ROOT as usize] += rest.absorb(|rest| cx.edges_off_stack(rest));
    }
    let frames = (first_frame..).zip(frames).map(|(node, &(frame, _))| (node, frame)).collect();
    (graph, Originals { values, primitives, frames })
}

/// By node, the id from an earlier snapshot, or else a new one. The root always has the first.
fn ids<'gc>(cx: Ctx<'gc>, numbers: &NodeNumbers, values: &[Value<'gc>]) -> Vec<u64> {
    let (mut ids, mut known) = (vec![0; values.len()], cx.tracker.ids.borrow_mut());
    for &(value, id) in known.iter() {
        numbers.get(value).inspect(|&node| ids[node as usize] = id);
    }
    ids[PRIMITIVE as usize] = PRIMITIVE.into();
    let mut last = cx.tracker.last_id.get().max(PRIMITIVE.into());
    for (id, &value) in ids.iter_mut().zip(values).skip(1).filter(|(id, _)| **id == 0) {
        last += 1;
        *id = last;
        known.extend(value.erased().map(|_| (value, last)));
    }
    cx.tracker.last_id.set(last);
    ids
}

struct Walk<'gc> {
    namer: Namer<'gc>,
    graph: Graph,
    numbers: NodeNumbers,
    /// By node, with those that wait to be visited.
    values: Vec<Value<'gc>>,
    primitives: HashMap<u32, Value<'gc>>,
    /// What the edges that are being shown start from.
    source: Source<'gc>,
    budget: Budget,
}

impl<'gc> Walk<'gc> {
    fn add_value(&mut self, value: Value<'gc>) {
        self.source = Source::Value(value);
        let size = value.inspect(self);
        if let Some(units) = value.as_string().and_then(|string| string.flat()) {
            let (node, start) = (self.graph.len() as u32, self.graph.excerpts.len());
            _ = write!(self.graph.excerpts, "{}", excerpt(units));
            self.graph.excerpt_ranges.push((node, start..self.graph.excerpts.len()));
        }
        let group = self.namer.group(value);
        self.end_node(group, size);
    }

    fn end_node(&mut self, group: u32, size: usize) {
        self.graph.group_of.push(group);
        self.graph.sizes.push(size);
        self.graph.starts.push(self.graph.links.len() as u32);
    }

    #[inline]
    fn lists_primitive(&self, edge: Edge) -> bool {
        let is_variable =
            |value: Value| value.as_cell().is_some() || value.kind() == Some(Kind::Upvalue);
        let source = if let Source::Value(value) = self.source { Some(value) } else { None };
        match edge {
            _ if self.source.is_scope_slot(edge) => true,
            _ if self.budget.primitives == 0 => false,
            Edge::Element(_) if source.is_some_and(|it| it.kind() == Some(Kind::Table)) => true,
            Edge::Element(index) => index < self.budget.primitives,
            // A property that has been deleted leaves its slot.
            Edge::Property(slot) => source
                .and_then(Value::as_object)
                .is_some_and(|it| it.shape().key_at(slot) != PropertyKey::NONE),
            Edge::Field("key") | Edge::Variable(_) => true,
            _ => source.is_some_and(is_variable),
        }
    }

    /// The node for the target of a new edge, unless the budget has no room.
    #[inline]
    fn admit(&mut self, target: Value<'gc>) -> Option<u32> {
        let (edges, start) = (self.graph.links.len(), self.graph.starts[self.graph.len()]);
        if edges >= self.budget.edges || edges - start as usize >= self.budget.edges_per_node {
            return None;
        }
        if target.erased().is_none() {
            return Some(PRIMITIVE);
        }
        self.numbers.get(target).or_else(|| {
            let node =
                (self.values.len() < self.budget.nodes).then_some(self.values.len() as u32)?;
            self.numbers.set(target, node);
            self.values.push(target);
            Some(node)
        })
    }
}

impl<'gc> Visitor<'gc> for Walk<'gc> {
    #[inline]
    fn edge(&mut self, edge: Edge, target: Value<'gc>) {
        if target.erased().is_none() && (target.is_hole() || !self.lists_primitive(edge)) {
            return;
        }
        match self.admit(target) {
            Some(node) => {
                if node == PRIMITIVE && self.budget.primitives > 0 {
                    self.primitives.insert(self.graph.links.len() as u32, target);
                }
                let label = self.namer.label(self.source, edge, target);
                self.graph.links.push(Link { label, target: node });
            }
            None => self.graph.is_abridged = true,
        }
    }
}

/// Adds up what has no node, in memory that is a small share of the heap's.
#[derive(Default)]
struct Absorber<'gc> {
    seen: Seen,
    /// What lay too deep to be visited at once. The elements of a wide array never wait here.
    waiting: Vec<Value<'gc>>,
    depth: u32,
    bytes: usize,
}

impl Absorber<'_> {
    const MAX_DEPTH: u32 = 16;

    /// The bytes of all that is first reached through the edges that `show` shows.
    fn absorb(&mut self, show: impl FnOnce(&mut Self)) -> usize {
        show(self);
        while let Some(value) = self.waiting.pop() {
            self.bytes += value.inspect(self);
        }
        std::mem::take(&mut self.bytes)
    }
}

impl<'gc> Visitor<'gc> for Absorber<'gc> {
    fn edge(&mut self, _: Edge, target: Value<'gc>) {
        if target.erased().is_none() || !self.seen.insert(target) {
            return;
        }
        if self.depth == Self::MAX_DEPTH {
            return self.waiting.push(target);
        }
        self.depth += 1;
        let size = crate::native_stack::ensure(|| target.inspect(self));
        (self.bytes, self.depth) = (self.bytes + size, self.depth - 1);
    }
}
