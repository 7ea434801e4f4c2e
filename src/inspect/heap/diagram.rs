//! Boxes and arrows for Mermaid and Graphviz.

use super::graph::{Graph, Hold, Interned, Label, Link, NONE, PRIMITIVE, ROOT, Role, Sort};
use super::search::Tree;
use super::wording::{Count, Size};
use foldhash::HashMap;
use std::cmp::Reverse;
use std::fmt::{self, Display, Write};

/// With more nodes than this, like nodes are folded into one box, and the smallest are left out.
const MAX_BOXES: usize = 50;
const MAX_ARROWS: usize = 150;
/// A chain that repeats within this many steps is folded into a loop.
const MAX_PERIOD: usize = 8;

/// A picture of a heap, or of a path in it.
#[derive(Clone, Debug)]
pub struct Diagram {
    /// Each is a line or two of text.
    pub(super) boxes: Vec<String>,
    /// From a box, to a box, with a label.
    pub(super) arrows: Vec<(usize, usize, String)>,
}

/// The nodes of one group that are reached in the same way.
struct Fold {
    parent: usize,
    /// The label that leads to them, and their group.
    likeness: (u32, u32),
    first: u32,
    count: usize,
    bytes: usize,
}

pub fn draw(graph: &Graph) -> Diagram {
    let tree = Tree::search(graph, Hold::Local);
    let (folds, fold_of) = fold(graph, &tree, &visible(graph, &tree));

    // A fold weighs at least as much as those below it, so a box is kept only with its parent.
    let mut weights: Vec<_> = folds.iter().map(|fold| fold.bytes).collect();
    (1..folds.len()).rev().for_each(|at| weights[folds[at].parent] += weights[at]);
    let mut kept: Vec<_> = (0..folds.len()).collect();
    kept.sort_by_key(|&at| Reverse(weights[at]));
    let left_out = kept.split_off(kept.len().min(MAX_BOXES));
    kept.sort_unstable();

    let box_of = |node: u32| kept.binary_search(&(fold_of[node as usize] as usize)).ok();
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
    for (text, &at) in boxes.iter_mut().zip(&kept) {
        let edges = graph.edges(folds[at].first).filter(|(_, link)| link.target == PRIMITIVE);
        let names: Vec<_> = edges.take(8).map(|(_, link)| graph.describe_link(link)).collect();
        if !names.is_empty() {
            *text += &format!("\n{}", names.join(", "));
        }
    }
    if !left_out.is_empty() {
        let sum = |part: fn(&Fold) -> usize| left_out.iter().map(|&at| part(&folds[at])).sum();
        let (count, size) = (Count(sum(|fold| fold.count)), Size(sum(|fold| fold.bytes)));
        boxes.push(format!("{count} more objects\n{size}"));
    }
    let arrows = arrows.into_iter().map(|(from, to, label)| match label {
        NONE => (from, to, "[...]".to_owned()),
        label => (from, to, graph.describe_link(Link { label, target: ROOT })),
    });
    Diagram { boxes, arrows: arrows.collect() }
}

/// The label, with all elements alike.
fn any_index(link: Link) -> u32 {
    link.index().map_or(link.label, |_| NONE)
}

fn is_plumbing(graph: &Graph, link: Link) -> bool {
    let Label { name, role, .. } = graph.label(link);
    *role == Role::Internal
        && matches!(&**name, "builtin" | "character" | "shape" | "held by a builtin")
}

/// The nodes that the program made, each after its parent.
fn visible(graph: &Graph, tree: &Tree) -> Vec<u32> {
    let mut is_visible = vec![false; graph.len()];
    is_visible[ROOT as usize] = true;
    let nodes = tree.order[1..].iter().copied().filter(|&node| {
        let (link, parent) = (tree.link(graph, node), tree.parent(node));
        let (label, is_plumbing) = (graph.label(link), is_plumbing(graph, link));
        let is_builtin = graph.sort(parent) == Sort::Scope && label.role == Role::Property;
        is_visible[node as usize] = is_visible[parent as usize]
            && !(node == PRIMITIVE || is_plumbing || is_builtin || graph.sort(node).is_machinery());
        is_visible[node as usize]
    });
    nodes.collect()
}

/// The folds, each after its parent, and the fold of each node.
fn fold(graph: &Graph, tree: &Tree, visible: &[u32]) -> (Vec<Fold>, Vec<u32>) {
    let root = Fold { parent: 0, likeness: (NONE, NONE), first: ROOT, count: 1, bytes: 0 };
    let (mut folds, mut fold_of) = (vec![root], vec![NONE; graph.len()]);
    fold_of[ROOT as usize] = 0;
    let mut known = HashMap::default();
    for &node in visible {
        let (link, parent) = (tree.link(graph, node), tree.parent(node));
        let is_wide = graph.starts[parent as usize + 1] - graph.starts[parent as usize]
            > MAX_BOXES as u32
            && graph.variable(link).is_none();
        let likeness = match visible.len() < MAX_BOXES {
            true => (node, NONE),
            false => (if is_wide { NONE } else { any_index(link) }, graph.group_of[node as usize]),
        };
        let parent = fold_of[parent as usize] as usize;
        let at = *known.entry((parent, likeness)).or_insert_with(|| {
            let above = std::iter::successors(Some(parent), |&at| Some(folds[at].parent));
            let repeated = above.take(MAX_PERIOD).find(|&at| folds[at].likeness == likeness);
            repeated.unwrap_or_else(|| {
                folds.push(Fold { parent, likeness, first: node, count: 0, bytes: 0 });
                folds.len() - 1
            })
        });
        folds[at].count += 1;
        folds[at].bytes += graph.sizes[node as usize];
        fold_of[node as usize] = at as u32;
    }
    (folds, fold_of)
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
