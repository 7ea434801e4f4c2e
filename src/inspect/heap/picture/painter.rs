//! Gives each box of a folded graph its figure.

use super::{Content, Figure, FigureKind, Row};
use crate::heap::{Class, Kind, LoxClass, UpvalueData, Value};
use crate::inspect::heap::capture::Originals;
use crate::inspect::heap::folding::{Fold, Folding};
use crate::inspect::heap::graph::{Graph, Sort};
use crate::inspect::heap::wording::{Count, Plain};

pub const MAX_FIGURES: usize = 30;
/// A longer string has a figure of its own.
const MAX_INLINE_UNITS: usize = 256;
const SHOWN_UNITS: usize = 64;
/// The most parts of a rope that are searched for its start.
const MAX_PARTS: usize = 2 * MAX_INLINE_UNITS;

pub struct Painter<'a, 'gc> {
    pub graph: &'a Graph,
    pub originals: &'a Originals<'gc>,
    pub folding: Folding,
}

/// Whether a node is drawn inside the box of its parent.
pub fn is_part(graph: &Graph, originals: &Originals<'_>, node: u32, parent: u32) -> bool {
    let value = originals.values[node as usize];
    match value.as_string() {
        Some(string) => string.len() <= MAX_INLINE_UNITS || graph.sort(parent) == Sort::String,
        None => {
            small_bigint(value).is_some() || matches!(graph.sort(node), Sort::Scope | Sort::Storage)
        }
    }
}

/// The figures, and the allocations and bytes that have none.
pub fn paint(graph: &Graph, originals: &Originals<'_>) -> (Vec<Figure>, (usize, usize)) {
    let is_part = |node, parent| is_part(graph, originals, node, parent);
    let painter = Painter { graph, originals, folding: Folding::new(graph, MAX_FIGURES, is_part) };
    let Folding { folds, kept, tree, .. } = &painter.folding;
    let mut figures: Vec<_> = kept.iter().map(|&at| painter.outline(&folds[at])).collect();
    for &node in &tree.order {
        if let Some(figure) = painter.folding.box_of(node).map(|at| &mut figures[at]) {
            let value = originals.values[node as usize];
            if value.erased().is_some() && !is_part(node, tree.parent(node)) {
                figure.members.push(value.bits());
            }
            painter.add_rows(figure, node);
        }
    }
    (figures, painter.folding.left_out().unwrap_or_default())
}

impl Painter<'_, '_> {
    pub fn id(&self, node: u32) -> u64 {
        let value = self.originals.values[node as usize];
        if value.erased().is_some() { value.bits() } else { node.into() }
    }

    fn outline(&self, &Fold { first, count, bytes, .. }: &Fold) -> Figure {
        let (graph, value) = (self.graph, self.originals.values[first as usize]);
        let group = graph.group(first);
        let (mut name, mut site) = (Plain(&group.name).to_string(), group.site.clone());
        let kind = match group.sort {
            Sort::Scope => FigureKind::Roots,
            Sort::Closure => FigureKind::Closure,
            Sort::Cell if value.kind() == Some(Kind::Upvalue) => FigureKind::Upvalue,
            Sort::Cell => FigureKind::Cell,
            Sort::Environment => FigureKind::Environment,
            Sort::Frame => FigureKind::Frame,
            Sort::Object => FigureKind::Object,
            _ => FigureKind::Other,
        };
        let mut rows = Vec::new();
        if group.sort == Sort::Cell {
            let link = self.folding.tree.link(graph, first);
            name = Plain(&graph.label(link).name).to_string();
            site =
                graph.variable(link).and_then(|at| graph.variables[at as usize].declared.clone());
        } else if let Some(class) = LoxClass::of(value).and_then(|class| class.name().as_string()) {
            name = format!("class {}", class.flat().map(|it| it.to_string()).unwrap_or_default());
        } else if let Some(array) = value.as_instance(Class::Array).filter(|_| count == 1) {
            name = format!("{name}({})", Count(array.array_length() as usize));
        } else if value.is_string() {
            rows.push(Row::new(String::new(), Content::Text(self.text(first))));
        }
        let (id, members) = (self.id(first), Vec::new());
        Figure {
            id,
            kind,
            name,
            site,
            count,
            bytes,
            rows,
            has_more: false,
            is_garbage: false,
            is_open: value.as_node::<UpvalueData>().is_some_and(|it| it.is_open()),
            members,
        }
    }

    /// A node in a few words. A rope is read from its parts, since flattening it would allocate.
    pub fn text(&self, node: u32) -> String {
        let graph = self.graph;
        let value = self.originals.values[node as usize];
        let Some(string) = value.as_string() else {
            return small_bigint(value)
                .map_or_else(|| graph.group(node).noun(1), |it| format!("{it}n"));
        };
        let (mut text, mut waiting) = (String::new(), vec![node]);
        for _ in 0..MAX_PARTS {
            let Some(part) = waiting.pop().filter(|_| text.len() < SHOWN_UNITS) else { break };
            match graph.excerpt(part) {
                Some(excerpt) => text += excerpt,
                None => {
                    let parts: Vec<_> = graph.edges(part).map(|(_, link)| link.target).collect();
                    waiting.extend(parts.into_iter().rev());
                }
            }
        }
        let is_cut = text.encode_utf16().count() < string.len() && !text.ends_with("...");
        format!("\"{}{}\"", Plain(&text), if is_cut { "..." } else { "" })
    }
}

fn small_bigint(value: Value<'_>) -> Option<i128> {
    value.as_bigint()?.value().to_i128()
}
