//! Boxes and arrows for Mermaid and Graphviz.

use super::folding::{Fold, Folding, any_index, is_plumbing};
use super::graph::{Graph, Interned, Link, NONE, PRIMITIVE, ROOT, Sort};
use super::wording::{Count, Size};
use std::fmt::{self, Display, Write};

/// With more nodes than this, like nodes are folded into one box, and the smallest are left out.
const MAX_BOXES: usize = 50;
const MAX_ARROWS: usize = 150;

/// A picture of a heap, or of a path in it.
#[derive(Clone, Debug)]
pub struct Diagram {
    /// Each is a line or two of text.
    pub(super) boxes: Vec<String>,
    /// From a box, to a box, with a label.
    pub(super) arrows: Vec<(usize, usize, String)>,
}

pub fn draw(graph: &Graph) -> Diagram {
    let folding = Folding::new(graph, MAX_BOXES, |_, _| false);
    let Folding { tree, folds, kept, .. } = &folding;
    let box_of = |node| folding.box_of(node);
    let mut arrows = Interned::default();
    let mut add = |from: usize, link: Link| {
        if let Some(to) = box_of(link.target).filter(|_| arrows.len() < MAX_ARROWS) {
            let is_many = folds[kept[from]].count > 1 || folds[kept[to]].count > 1;
            arrows.insert((from, to, if is_many { any_index(link) } else { link.label }));
        }
    };
    for fold in kept[1..].iter().map(|&at| &folds[at]) {
        let from = box_of(tree.parent(fold.first)).expect("a box is kept with its parent");
        add(from, tree.link(graph, fold.first));
    }
    for (node, from) in graph.nodes().filter_map(|node| Some((node, box_of(node)?))) {
        graph
            .edges(node)
            .filter(|&(_, link)| !is_plumbing(graph, link))
            .for_each(|(_, link)| add(from, link));
    }

    let mut boxes: Vec<_> = kept.iter().map(|&at| caption(graph, &folds[at])).collect();
    // The primitives in a box's variables are written in it, and need no arrows.
    for (text, &at) in boxes.iter_mut().zip(kept) {
        let edges = graph.edges(folds[at].first).filter(|(_, link)| link.target == PRIMITIVE);
        let names: Vec<_> = edges.take(8).map(|(_, link)| graph.describe_link(link)).collect();
        if !names.is_empty() {
            *text += &format!("\n{}", names.join(", "));
        }
    }
    if let Some((count, bytes)) = folding.left_out() {
        boxes.push(format!("{} more objects\n{}", Count(count), Size(bytes)));
    }
    let arrows = arrows.into_iter().map(|(from, to, label)| match label {
        NONE => (from, to, "[...]".to_owned()),
        label => (from, to, graph.describe_link(Link { label, target: ROOT })),
    });
    Diagram { boxes, arrows: arrows.collect() }
}

fn caption(graph: &Graph, &Fold { first, count, bytes, .. }: &Fold) -> String {
    let what = match count {
        1 => graph.describe(first),
        _ => format!("{} {}", Count(count), graph.group(first).noun(count)),
    };
    let is_sized = bytes > 0 && graph.sort(first) != Sort::Scope;
    if is_sized { format!("{what}\n{}", Size(bytes)) } else { what }
}

impl Diagram {
    /// As a Mermaid flowchart.
    pub fn mermaid(&self) -> impl Display {
        // Mermaid reads HTML, Markdown and directives inside quotes, so all punctuation is coded.
        let quoted = |text| {
            quoted(text, |letter, out| match letter {
                '\n' => out.write_str("<br/>"),
                ' ' | '.' | ',' => out.write_char(letter),
                _ if letter.is_ascii_punctuation() || matches!(letter, 'ﬂ' | '°' | '¶') => {
                    write!(out, "#{};", u32::from(letter))
                }
                _ => out.write_char(letter),
            })
        };
        fmt::from_fn(move |out| {
            writeln!(out, "flowchart LR")?;
            for (index, text) in self.boxes.iter().enumerate() {
                writeln!(out, "  n{index}[{}]", quoted(text))?;
            }
            self.arrows.iter().try_for_each(|(from, to, label)| {
                writeln!(out, "  n{from} -->|{}| n{to}", quoted(label))
            })
        })
    }

    /// In Graphviz's DOT language.
    pub fn dot(&self) -> impl Display {
        let quoted = |text| {
            quoted(text, |letter, out| match letter {
                '\n' => out.write_str("\\n"),
                '"' | '\\' => write!(out, "\\{letter}"),
                '&' => out.write_str("&amp;"),
                _ => out.write_char(letter),
            })
        };
        fmt::from_fn(move |out| {
            writeln!(out, "digraph heap {{\n  rankdir=LR;\n  node [shape=box];")?;
            for (index, text) in self.boxes.iter().enumerate() {
                writeln!(out, "  n{index} [label={}];", quoted(text))?;
            }
            for (from, to, label) in &self.arrows {
                writeln!(out, "  n{from} -> n{to} [label={}];", quoted(label))?;
            }
            writeln!(out, "}}")
        })
    }
}

fn quoted(text: &str, escape: fn(char, &mut fmt::Formatter<'_>) -> fmt::Result) -> impl Display {
    fmt::from_fn(move |out| {
        out.write_char('"')?;
        text.chars().try_for_each(|letter| escape(letter, out))?;
        out.write_char('"')
    })
}
