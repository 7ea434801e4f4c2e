//! Chooses the boxes of a drawing: what the program made, with like nodes folded if there are many.

use super::graph::{Graph, Hold, Label, Link, NONE, PRIMITIVE, ROOT, Role, Sort};
use super::naming::{IMPORT, MODULE_VARIABLE, TOP_LEVEL};
use super::search::Tree;
use foldhash::HashMap;
use std::cmp::Reverse;

/// A chain that repeats within this many steps is folded into a loop.
pub const MAX_PERIOD: usize = 8;

/// The nodes of one group that are reached in the same way.
pub struct Fold {
    pub parent: usize,
    /// The label that leads to them, and their group.
    likeness: (u32, u32),
    pub first: u32,
    pub count: usize,
    pub bytes: usize,
    /// With the bytes of the folds below it.
    pub weight: usize,
}

pub struct Folding {
    pub tree: Tree,
    /// Each after its parent. The first is the root's.
    pub folds: Vec<Fold>,
    /// By node.
    fold_of: Vec<u32>,
    /// The fold of each box, in order.
    pub kept: Vec<usize>,
}

impl Folding {
    /// From `max_boxes` nodes on it folds, and keeps the heaviest. `is_part` is given a node and its
    /// parent, and says whether they share a box.
    pub fn new(graph: &Graph, max_boxes: usize, is_part: impl Fn(u32, u32) -> bool) -> Self {
        // A value that code also holds, such as a literal, is reached by the program's own path.
        let tree = Tree::search_by(graph, Hold::Local, |_, link| {
            let is_hidden = is_plumbing(graph, link) || graph.sort(link.target).is_machinery();
            if is_hidden { Hold::Faint } else { graph.label(link).hold }
        });
        let (mut folds, fold_of) = fold(graph, &tree, max_boxes, is_part);
        // A fold weighs at least as much as those below it, so a box is kept only with its parent.
        for at in (0..folds.len()).rev() {
            folds[at].weight += folds[at].bytes;
            let Fold { parent, weight, .. } = folds[at];
            folds[parent].weight += if at > 0 { weight } else { 0 };
        }
        let mut kept: Vec<_> = (0..folds.len()).collect();
        kept.sort_by_key(|&at| Reverse(folds[at].weight));
        kept.truncate(max_boxes);
        kept.sort_unstable();
        Folding { tree, folds, fold_of, kept }
    }

    pub fn box_of(&self, node: u32) -> Option<usize> {
        self.kept.binary_search(&(self.fold_of[node as usize] as usize)).ok()
    }

    /// The nodes and bytes that have no box, if there are any.
    pub fn left_out(&self) -> Option<(usize, usize)> {
        let folds = self.folds.iter().enumerate();
        let rest = folds.filter(|(at, _)| self.kept.binary_search(at).is_err());
        rest.map(|(_, fold)| (fold.count, fold.bytes)).reduce(|a, b| (a.0 + b.0, a.1 + b.1))
    }
}

/// The label, with all elements alike.
pub fn any_index(link: Link) -> u32 {
    link.index().map_or(link.label, |_| NONE)
}

pub fn is_plumbing(graph: &Graph, link: Link) -> bool {
    let Label { name, role, .. } = graph.label(link);
    *role == Role::Internal
        && matches!(
            &**name,
            "builtin"
                | "character"
                | "shape"
                | "trace"
                | "held by a builtin"
                | MODULE_VARIABLE
                | IMPORT
                | TOP_LEVEL
        )
}

/// Whether the program has hung this value on a builtin, as in `Math.cache = []`. A builtin's own
/// properties are builtins, short strings, or have symbols as keys.
pub fn is_attached(graph: &Graph, node: u32, link: Link) -> bool {
    const SHORT_STRING_BYTES: usize = 128;
    let label = graph.label(link);
    let is_programs = match graph.sort(link.target) {
        Sort::Object | Sort::Closure => !label.name.starts_with("Symbol(Symbol."),
        Sort::String => {
            graph.sizes[link.target as usize] > SHORT_STRING_BYTES
                || graph.excerpt(link.target).is_none()
        }
        _ => false,
    };
    graph.sort(node) == Sort::Builtin && label.role != Role::Internal && is_programs
}

/// The nodes that the program made, each after its parent.
fn visible(graph: &Graph, tree: &Tree) -> Vec<u32> {
    let mut is_visible = vec![false; graph.len()];
    is_visible[ROOT as usize] = true;
    let nodes = tree.order[1..].iter().copied().filter(|&node| {
        let (link, parent) = (tree.link(graph, node), tree.parent(node));
        let (label, is_plumbing) = (graph.label(link), is_plumbing(graph, link));
        let is_builtin = graph.sort(parent) == Sort::Scope && label.role == Role::Property;
        // A module's record has a cell for its namespace, which is no variable of the program.
        let is_plumbing =
            is_plumbing || graph.sort(node) == Sort::Cell && graph.sort(parent) == Sort::Storage;
        is_visible[node as usize] = (is_visible[parent as usize]
            || is_attached(graph, parent, link))
            && !(node == PRIMITIVE || is_plumbing || is_builtin || graph.sort(node).is_machinery());
        is_visible[node as usize]
    });
    nodes.collect()
}

/// The folds, and the fold of each node.
fn fold(
    graph: &Graph,
    tree: &Tree,
    max_boxes: usize,
    is_part: impl Fn(u32, u32) -> bool,
) -> (Vec<Fold>, Vec<u32>) {
    let root =
        Fold { parent: 0, likeness: (NONE, NONE), first: ROOT, count: 1, bytes: 0, weight: 0 };
    let (mut folds, mut fold_of) = (vec![root], vec![NONE; graph.len()]);
    fold_of[ROOT as usize] = 0;
    let mut known = HashMap::default();
    let (visible, is_part) = (visible(graph, tree), |node| is_part(node, tree.parent(node)));
    let all_fit = visible.iter().filter(|&&node| !is_part(node)).count() < max_boxes;
    for node in visible {
        let (link, parent) = (tree.link(graph, node), tree.parent(node));
        if graph.sort(parent) == Sort::Builtin {
            // It is drawn as one of the roots.
            fold_of[parent as usize] = 0;
        }
        let is_wide = graph.starts[parent as usize + 1] - graph.starts[parent as usize]
            > max_boxes as u32
            && graph.variable(link).is_none();
        let likeness = match all_fit {
            true => (node, NONE),
            false => (if is_wide { NONE } else { any_index(link) }, graph.group_of[node as usize]),
        };
        let (parent, is_part) = (fold_of[parent as usize] as usize, is_part(node));
        let at = match is_part {
            true => parent,
            false => *known.entry((parent, likeness)).or_insert_with(|| {
                let above = std::iter::successors(Some(parent), |&at| Some(folds[at].parent));
                let repeated = above.take(MAX_PERIOD).find(|&at| folds[at].likeness == likeness);
                repeated.unwrap_or_else(|| {
                    folds.push(Fold {
                        parent,
                        likeness,
                        first: node,
                        count: 0,
                        bytes: 0,
                        weight: 0,
                    });
                    folds.len() - 1
                })
            }),
        };
        folds[at].count += usize::from(!is_part);
        folds[at].bytes += graph.sizes[node as usize];
        fold_of[node as usize] = at as u32;
    }
    (folds, fold_of)
}
