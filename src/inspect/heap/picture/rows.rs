//! The rows of a figure: what each of its allocations holds.

use super::painter::{Painter, is_part};
use super::{Content, Figure, FigureKind, Row};
use crate::heap::{Class, Kind, LoxClass, Unpacked, UpvalueData, Value};
use crate::inspect::heap::folding::{is_attached, is_plumbing};
use crate::inspect::heap::graph::{Link, PRIMITIVE, ROOT, Role, Sort};
use crate::runtime::show_number;

/// Past this many rows, only those are added that lead to a figure which no row does yet.
const MAX_ROWS: usize = 8;
const MAX_GLOBALS: usize = 24;

impl Painter<'_, '_> {
    pub fn add_rows(&self, figure: &mut Figure, node: u32) {
        let (graph, tree) = (self.graph, &self.folding.tree);
        let value = self.originals.values[node as usize];
        if value.kind() == Some(Kind::Table) {
            return self.add_entries(figure, node);
        }
        if let Some(row) = self.open_upvalue_row(node, &figure.name) {
            return figure.add(row);
        }
        let is_of_root = graph.sort(node) == Sort::Storage && tree.parent(node) == ROOT;
        for (edge, link) in graph.edges(node).filter(|&(_, link)| self.is_shown(node, link)) {
            let Some(content) =
                self.content(node, edge, link).filter(|_| !is_of_root || link.target != PRIMITIVE)
            else {
                continue;
            };
            // A timer is a record, whose own slots have no names.
            let mut name =
                graph.describe_link(if is_of_root { tree.link(graph, node) } else { link });
            if graph.sort(node) == Sort::Builtin {
                name.insert_str(
                    0,
                    &self.builtin_name(node).unwrap_or_else(|| "(builtin)".to_owned()),
                );
            }
            figure.add(Row { name, content, register: graph.label(link).register });
        }
        let array = value.as_instance(Class::Array);
        figure.has_more |= array.is_some_and(|it| it.array_length() as usize > figure.rows.len());
    }

    /// There is none for a table, whose rows are listed as its owner's.
    fn content(&self, node: u32, edge: u32, link: Link) -> Option<Content> {
        if link.target == PRIMITIVE {
            return Some(Content::Text(primitive(self.originals.primitives[&edge])));
        }
        let is_inline = is_part(self.graph, self.originals, link.target, node);
        match self.folding.box_of(link.target) {
            _ if is_inline && !self.graph.sort(link.target).is_value() => None,
            Some(at) if !is_inline && !self.graph.sort(link.target).is_machinery() => {
                Some(Content::Figure(self.id(self.folding.folds[self.folding.kept[at]].first)))
            }
            _ => Some(Content::Text(self.text(link.target))),
        }
    }

    /// A `Map`'s values go by their keys, and a `Set` has only keys.
    fn add_entries(&self, figure: &mut Figure, table: u32) {
        let owner = self.originals.values[self.folding.tree.parent(table) as usize];
        let (is_set, mut key) = (owner.as_instance(Class::Set).is_some(), None);
        for (edge, link) in self.graph.edges(table) {
            let content = self.content(table, edge, link);
            if link.index().is_none() {
                key = content;
                continue;
            }
            // An entry that has been deleted has no key.
            match key.take().zip(content) {
                Some((key, _)) if is_set => figure.add(Row::new("(member)".to_owned(), key)),
                Some((Content::Text(key), value)) => {
                    figure.add(Row::new(format!("{key} =>"), value))
                }
                Some((key, value)) => {
                    figure.add(Row::new("(key)".to_owned(), key));
                    figure.add(Row::new("=>".to_owned(), value));
                }
                None => {}
            }
        }
    }

    /// An open upvalue holds no value. It points to a register of a frame.
    fn open_upvalue_row(&self, node: u32, variable: &str) -> Option<Row> {
        let upvalue = self.originals.values[node as usize].as_node::<UpvalueData>()?;
        self.originals.frames.iter().find_map(|&(frame_node, frame)| {
            let register = Some(upvalue.register_in(frame)?);
            let first =
                self.folding.folds[self.folding.kept[self.folding.box_of(frame_node)?]].first;
            Some(Row {
                name: variable.to_owned(),
                content: Content::Figure(self.id(first)),
                register,
            })
        })
    }

    /// Such as `Array.prototype`, if it is a global or the prototype of one.
    fn builtin_name(&self, builtin: u32) -> Option<String> {
        let graph = self.graph;
        let scopes = graph.edges(ROOT).filter(|(_, link)| graph.sort(link.target) == Sort::Scope);
        let mut globals = scopes.flat_map(|(_, scope)| graph.edges(scope.target));
        globals.find_map(|(_, global)| {
            let label = Some(graph.label(global)).filter(|label| label.role == Role::Property)?;
            let is_prototype = |(_, link): (u32, Link)| {
                link.target == builtin && graph.label(link).name == "prototype"
            };
            match global.target == builtin {
                true => Some(label.name.clone()),
                false => graph
                    .edges(global.target)
                    .any(is_prototype)
                    .then(|| format!("{}.prototype", label.name)),
            }
        })
    }

    fn is_shown(&self, node: u32, link: Link) -> bool {
        let (graph, label) = (self.graph, self.graph.label(link));
        let is_builtin = label.role == Role::Property
            || matches!(&*label.name, "NaN" | "Infinity" | "undefined");
        let is_of_class = LoxClass::of(self.originals.values[node as usize]).is_some();
        match graph.sort(node) {
            Sort::String => false,
            Sort::Builtin => is_attached(graph, node, link),
            Sort::Scope if is_builtin => false,
            Sort::Frame if label.name == "this" && link.target == PRIMITIVE => false,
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

fn primitive(value: Value<'_>) -> String {
    match value.unpack() {
        Unpacked::Number(number) => show_number(number),
        Unpacked::Bool(flag) => flag.to_string(),
        Unpacked::BigInt(big) => format!("{}n", big.value()),
        Unpacked::Null => "null".to_owned(),
        _ => "undefined".to_owned(),
    }
}
