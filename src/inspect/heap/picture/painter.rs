//! Gives each box of a folded graph its name and its rows.

use super::{Content, Figure, FigureKind, Row};
use crate::heap::{Class, Kind, LoxClass, Unpacked, Value};
use crate::inspect::heap::capture::Originals;
use crate::inspect::heap::folding::{Fold, Folding, is_plumbing};
use crate::inspect::heap::graph::{Graph, Link, PRIMITIVE, ROOT, Role, Sort};
use crate::inspect::heap::wording::{Count, Plain};
use crate::runtime::show_number;

pub const MAX_FIGURES: usize = 30;
/// Past this many rows, only those are added that lead to a figure which no row does yet.
const MAX_ROWS: usize = 8;
const MAX_GLOBALS: usize = 24;
/// A longer string has a figure of its own.
const MAX_INLINE_UNITS: usize = 256;
const SHOWN_UNITS: usize = 64;
/// The most parts of a rope that are searched for its start.
const MAX_PARTS: usize = 2 * MAX_INLINE_UNITS;

struct Painter<'a, 'gc> {
    graph: &'a Graph,
    originals: &'a Originals<'gc>,
    folding: Folding,
}

/// The figures, and the allocations and bytes that have none.
pub fn paint(graph: &Graph, originals: &Originals<'_>) -> (Vec<Figure>, (usize, usize)) {
    let is_part = |node: u32, parent: u32| match originals.values[node as usize].as_string() {
        Some(string) => string.len() <= MAX_INLINE_UNITS || graph.sort(parent) == Sort::String,
        None => {
            small_bigint(originals.values[node as usize]).is_some()
                || matches!(graph.sort(node), Sort::Scope | Sort::Storage)
        }
    };
    let painter = Painter { graph, originals, folding: Folding::new(graph, MAX_FIGURES, is_part) };
    let Folding { folds, kept, tree, .. } = &painter.folding;
    let mut figures: Vec<_> = kept.iter().map(|&at| painter.outline(&folds[at])).collect();
    for &node in &tree.order {
        if let Some(figure) = painter.folding.box_of(node).map(|at| &mut figures[at]) {
            let value = originals.values[node as usize];
            if value.erased().is_some() && !is_part(node, tree.parent(node)) {
                figure.members.push(value.bits());
            }
            painter.add_rows(figure, node, is_part);
        }
    }
    (figures, painter.folding.left_out().unwrap_or_default())
}

impl Painter<'_, '_> {
    fn id(&self, node: u32) -> u64 {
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
            rows.push(Row { name: String::new(), content: Content::Text(self.text(first)) });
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
            members,
        }
    }

    fn add_rows(&self, figure: &mut Figure, node: u32, is_part: impl Fn(u32, u32) -> bool) {
        let (graph, tree) = (self.graph, &self.folding.tree);
        let is_of_root = graph.sort(node) == Sort::Storage && tree.parent(node) == ROOT;
        for (edge, link) in graph.edges(node).filter(|&(_, link)| self.is_shown(node, link)) {
            let is_inline = link.target != PRIMITIVE && is_part(link.target, node);
            let content = match self.folding.box_of(link.target) {
                // The rows of a table are listed as its owner's.
                _ if is_inline && !graph.sort(link.target).is_value() => continue,
                _ if link.target == PRIMITIVE && is_of_root => continue,
                _ if link.target == PRIMITIVE => {
                    Content::Text(primitive(self.originals.primitives[&edge]))
                }
                Some(at) if !is_inline => {
                    Content::Figure(self.id(self.folding.folds[self.folding.kept[at]].first))
                }
                _ => Content::Text(self.text(link.target)),
            };
            // A timer is a record, whose own slots have no names.
            let name = graph.describe_link(if is_of_root { tree.link(graph, node) } else { link });
            figure.add(Row { name, content });
        }
        let array = self.originals.values[node as usize].as_instance(Class::Array);
        figure.has_more |= array.is_some_and(|it| it.array_length() as usize > figure.rows.len());
    }

    fn is_shown(&self, node: u32, link: Link) -> bool {
        let (graph, label) = (self.graph, self.graph.label(link));
        let is_builtin = label.role == Role::Property
            || matches!(&*label.name, "NaN" | "Infinity" | "undefined");
        let is_of_class = LoxClass::of(self.originals.values[node as usize]).is_some();
        match graph.sort(node) {
            Sort::String => false,
            Sort::Scope if is_builtin => false,
            Sort::Closure
                if label.role == Role::Property && matches!(&*label.name, "name" | "length") =>
            {
                false
            }
            _ if label.role == Role::Internal => {
                !(is_of_class || is_plumbing(graph, link) || graph.sort(link.target).is_machinery())
            }
            _ => true,
        }
    }

    /// A node in a few words. A rope is read from its parts, since flattening it would allocate.
    fn text(&self, node: u32) -> String {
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

impl Figure {
    /// Folded allocations share the rows that they agree on.
    fn add(&mut self, row: Row) {
        let is_text = |row: &Row| matches!(row.content, Content::Text(_));
        if self.count > 1 {
            let like = |known: &&mut Row| {
                **known == row || known.name == row.name && is_text(known) && is_text(&row)
            };
            if let Some(known) = self.rows.iter_mut().find(like) {
                if *known != row {
                    known.content = Content::unshown();
                }
                return;
            }
        }
        let is_new_arrow = !is_text(&row) && self.rows.iter().all(|it| it.content != row.content);
        let most = if self.kind == FigureKind::Roots { MAX_GLOBALS } else { MAX_ROWS };
        if self.rows.len() < most || is_new_arrow {
            self.rows.push(row);
        } else {
            self.has_more = true;
        }
    }
}

fn small_bigint(value: Value<'_>) -> Option<i128> {
    value.as_bigint()?.value().to_i128()
}

fn primitive(value: Value<'_>) -> String {
    match value.unpack() {
        Unpacked::Number(number) => show_number(number),
        Unpacked::Bool(flag) => flag.to_string(),
        Unpacked::BigInt(big) => format!("{}n", big.value()),
        Unpacked::Null => "null".to_owned(),
        _ => "undefined".to_owned(),
    }
}
