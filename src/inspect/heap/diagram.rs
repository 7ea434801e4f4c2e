//! Boxes and arrows for Mermaid and Graphviz.

use super::folding::{Fold, Folding, any_index, is_plumbing};
use super::graph::{Graph, Interned, Link, NONE, PRIMITIVE, ROOT, Sort};
use super::wording::{Count, Size};
use std::fmt::{self, Display, Write};

/// With more nodes than this, like nodes are folded into one box, and the smallest are left out.
const MAX_BOXES: usize = 20;
const MAX_ARROWS: usize = 30;
/// A heap of this size is drawn for its heavy path, without the boxes that weigh under a hundredth.
const HEAVY_BYTES: usize = 64 << 10;
/// A diagram with more boxes in a row than this runs down the page.
const MAX_ACROSS: usize = 4;

/// A picture of a heap, or of a path in it.
#[derive(Clone, Debug)]
pub struct Diagram {
    /// Each is a line or two of text.
    pub(super) boxes: Vec<String>,
    /// From a box, to a box, with a label.
    pub(super) arrows: Vec<(usize, usize, String)>,
    /// The arrows that lead from the roots to most of the bytes.
    pub(super) heavy: Vec<usize>,
}

pub fn draw(graph: &Graph) -> Diagram {
    let mut folding = Folding::new(graph, MAX_BOXES, |_, _| false);
    let total = Some(folding.folds[0].weight).filter(|&total| total >= HEAVY_BYTES);
    folding.kept.retain(|&at| folding.folds[at].weight >= total.unwrap_or(0) / 100);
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
            .filter(|&(_, link)| {
                let sort = graph.sort(link.target);
                // The global object has several names for itself.
                let is_alias = link.target == node && sort == Sort::Scope;
                !is_plumbing(graph, link) && sort != Sort::Builtin && !is_alias
            })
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
    // The first arrows are those of the tree, one for each box after the root's.
    let is_heavy = |at: usize| total.is_some_and(|total| 3 * folds[at].weight > total);
    let heavy = (0..kept.len() - 1).filter(|&arrow| is_heavy(kept[arrow + 1])).collect();
    Diagram { boxes, arrows: arrows.collect(), heavy }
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
    fn is_upright(&self) -> bool {
        let mut depths = vec![0; self.boxes.len()];
        for &(from, to, _) in self.arrows.iter().filter(|(from, to, _)| from < to) {
            depths[to] = depths[to].max(depths[from] + 1);
        }
        depths.into_iter().any(|depth| depth >= MAX_ACROSS)
    }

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
            writeln!(out, "flowchart {}", if self.is_upright() { "TB" } else { "LR" })?;
            for (index, text) in self.boxes.iter().enumerate() {
                writeln!(out, "  n{index}[{}]", quoted(text))?;
            }
            self.arrows.iter().enumerate().try_for_each(|(index, (from, to, label))| {
                let arrow = if self.heavy.contains(&index) { "==>" } else { "-->" };
                writeln!(out, "  n{from} {arrow}|{}| n{to}", quoted(label))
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
            let direction = if self.is_upright() { "TB" } else { "LR" };
            writeln!(out, "digraph heap {{\n  rankdir={direction};\n  node [shape=box];")?;
            for (index, text) in self.boxes.iter().enumerate() {
                writeln!(out, "  n{index} [label={}];", quoted(text))?;
            }
            for (index, (from, to, label)) in self.arrows.iter().enumerate() {
                let style = if self.heavy.contains(&index) { "penwidth=3, " } else { "" };
                writeln!(out, "  n{from} -> n{to} [{style}label={}];", quoted(label))?;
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
