//! Why something is alive: the paths to it from a root, with like ones counted together.

use super::folding::{MAX_PERIOD, any_index};
use super::graph::{Graph, Hold, Link, NONE, ROOT, Sort};
use super::holders::WIDE;
use super::readings::{Reading, readings};
use super::search::Tree;
use super::wording::{Count, Plain};
use super::{Diagram, Holder, Place};
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use serde::Serialize;
use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter};

/// The most routes besides the first.
const MAX_OTHERS: usize = 4;
/// A longer path keeps this many steps at each end.
const KEPT_STEPS: usize = 15;

/// A chain of references from a root. It displays as text, and serialises as data.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Path {
    /// What was asked for.
    pub name: String,
    /// How many references or values go by that name.
    pub matches: usize,
    /// How many of them are held in the way that `steps` shows, which is the commonest.
    pub count: usize,
    /// From a root to the nearest of those.
    pub steps: Vec<Step>,
    /// The next commonest ways. A value that is held in several counts for each.
    pub others: Vec<Route>,
    /// Whether the name is that of a class with no live instance, so that the path leads to the class.
    pub is_class_without_instances: bool,
}

/// One way in which values are held.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Route {
    /// How many are held so.
    pub count: usize,
    /// From a root to the nearest of them.
    pub steps: Vec<Step>,
}

/// One reference, and what it leads to.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// A variable's name, `.property`, `[index]` or `(internal slot)`.
    pub edge: String,
    /// Where that variable is declared.
    pub declared: Option<Place>,
    /// Such as `array` or `closure made at leak.js:2`.
    pub target: String,
}

pub fn why(graph: &Graph, name: &str) -> Option<Path> {
    // A report puts names between backquotes, which may have been copied with one.
    let name = name.strip_prefix('`').and_then(|it| it.strip_suffix('`')).unwrap_or(name);
    let tree = Tree::search(graph, Hold::Local);
    readings(graph, name).find_map(|reading| find(graph, &tree, name, &reading))
}

/// The paths to one node, which goes by `name` in the text.
pub fn to_node(graph: &Graph, node: u32, name: &str) -> Option<Path> {
    let reading = Reading { is_meant: Box::new(|_, link| link.target == node), is_of_values: true };
    find(graph, &Tree::search(graph, Hold::Local), name, &reading)
}

pub fn to_holder(graph: &Graph, holder: &Holder) -> Option<Path> {
    let name = [std::slice::from_ref(&holder.name), &holder.fields].concat().join(".");
    if !holder.fields.is_empty() {
        return why(graph, &name);
    }
    let is_meant = |_, link| {
        graph.variable(link).is_some()
            && (&graph.label(link).name, graph.declared(link)) == (&name, holder.declared.as_ref())
    };
    let reading = Reading { is_meant: Box::new(is_meant), is_of_values: false };
    find(graph, &Tree::search(graph, Hold::Local), &name, &reading)
}

fn find(graph: &Graph, tree: &Tree, name: &str, reading: &Reading<'_>) -> Option<Path> {
    let edges = tree.order.iter().flat_map(|&node| graph.edges(node).map(move |it| (node, it)));
    let mut meant = edges.filter(|&(node, (_, link))| (reading.is_meant)(node, link)).peekable();
    meant.peek()?;
    let (extents, mut likeness) = (tree.extents(), Likeness::of(graph, tree));
    // By kind of path: the count, and the last edge of the nearest.
    let mut routes = IndexMap::<u32, (usize, u32, Link)>::new();
    let (mut matches, mut counted) = (0, HashSet::default());
    for (node, (edge, link)) in meant {
        let is_first = !reading.is_of_values || tree.has_edge(edge, link);
        let is_other_holder = graph.label(link).hold != Hold::Faint
            && !extents.is_below(node, link.target)
            && !graph.sort(node).is_machinery();
        matches += usize::from(is_first);
        if is_first || is_other_holder {
            let kind = likeness.after(graph, node, link);
            let is_new = !reading.is_of_values || counted.insert((kind, link.target));
            routes.entry(kind).or_insert((0, node, link)).0 += usize::from(is_new);
        }
    }
    routes.sort_by_key(|_, &(count, ..)| Reverse(count));
    let target = graph.through_cell(routes.first()?.1.2.target);
    let mut routes = routes.into_values().map(|(count, source, last)| {
        let mut links: Vec<_> = tree.ancestry(source).map(|node| tree.link(graph, node)).collect();
        links.reverse();
        links.push(last);
        if graph.sort(last.target) == Sort::Cell {
            links.extend(graph.edges(last.target).map(|(_, link)| link));
        }
        Route { count, steps: steps(graph, &links) }
    });
    let Route { count, steps } = routes.next()?;
    let is_class = graph.sort(target) == Sort::Closure
        && graph.group(target).name == name
        && name.starts_with(char::is_uppercase);
    Some(Path {
        name: name.to_owned(),
        matches,
        count,
        steps,
        others: routes.take(if is_class { 0 } else { MAX_OTHERS }).collect(),
        is_class_without_instances: is_class,
    })
}

/// Numbers the kinds of path. Paths are alike if they differ only in their indices, in the keys of a
/// large collection, or in how far they follow a chain.
struct Likeness {
    /// By node.
    of_node: Vec<u32>,
    /// By kind: the kind before its last step, and that step's label and group.
    kinds: Vec<(u32, (u32, u32))>,
    known: HashMap<(u32, (u32, u32)), u32>,
}

impl Likeness {
    fn of(graph: &Graph, tree: &Tree) -> Self {
        let (of_node, kinds) = (vec![0; graph.len()], vec![(0, (NONE, NONE))]);
        let mut likeness = Likeness { of_node, kinds, known: HashMap::default() };
        for &node in &tree.order[1..] {
            let kind = likeness.after(graph, tree.parent(node), tree.link(graph, node));
            likeness.of_node[node as usize] = kind;
        }
        likeness
    }

    /// The kind of the path that goes to `node` and then along `link`.
    fn after(&mut self, graph: &Graph, node: u32, link: Link) -> u32 {
        let edges = graph.starts[node as usize + 1] - graph.starts[node as usize];
        let is_entry = edges as usize > WIDE && node != ROOT && graph.variable(link).is_none();
        let label = if is_entry { NONE } else { any_index(link) };
        let step = (label, graph.group_of[link.target as usize]);
        let (before, kinds) = (self.of_node[node as usize], &mut self.kinds);
        *self.known.entry((before, step)).or_insert_with(|| {
            let above = std::iter::successors(Some(before), |&kind| Some(kinds[kind as usize].0));
            let repeated = above.take(MAX_PERIOD).find(|&kind| kinds[kind as usize].1 == step);
            repeated.unwrap_or_else(|| {
                kinds.push((before, step));
                kinds.len() as u32 - 1
            })
        })
    }
}

fn steps(graph: &Graph, links: &[Link]) -> Vec<Step> {
    let step = |&link: &Link| Step {
        edge: graph.describe_link(link),
        declared: graph.declared(link).cloned(),
        target: graph.describe(link.target),
    };
    let skipped = links.len().saturating_sub(2 * KEPT_STEPS);
    if skipped < 2 {
        return links.iter().map(step).collect();
    }
    let (first, last) = (&links[..KEPT_STEPS], &links[KEPT_STEPS + skipped..]);
    let gap = Step {
        edge: format!("({} more steps)", Count(skipped)),
        declared: None,
        target: graph.describe(links[KEPT_STEPS + skipped - 1].target),
    };
    first.iter().map(step).chain([gap]).chain(last.iter().map(step)).collect()
}

impl Path {
    /// The path alone, as boxes and arrows.
    pub fn diagram(&self) -> Diagram {
        let targets = self.steps.iter().map(|step| step.target.clone());
        let arrows = (0..).zip(&self.steps).map(|(from, step)| (from, from + 1, step.edge.clone()));
        Diagram {
            boxes: std::iter::once("roots".to_owned()).chain(targets).collect(),
            arrows: arrows.collect(),
            heavy: Vec::new(),
        }
    }
}

impl Display for Path {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let name = Plain(&self.name);
        if self.is_class_without_instances {
            writeln!(out, "No instance of `{name}` is alive, only the class itself.")?;
        }
        write!(out, "The shortest path from a root to `{name}`")?;
        match (self.count, self.matches) {
            (_, 1) => writeln!(out)?,
            (count, all) if count >= all => writeln!(out, ", the nearest of {}", Count(all))?,
            (count, all) => writeln!(out, ", for {} of {}", Count(count), Count(all))?,
        }
        write_steps(out, &self.steps)?;
        self.others.iter().try_for_each(|Route { count, steps }| {
            match self.matches {
                1 => writeln!(out, "Another path")?,
                all => writeln!(out, "Another path, for {} of {}", Count(*count), Count(all))?,
            }
            write_steps(out, steps)
        })
    }
}

fn write_steps(out: &mut Formatter<'_>, steps: &[Step]) -> fmt::Result {
    let width = steps.iter().map(|step| step.edge.chars().count()).max().unwrap_or(0);
    steps.iter().try_for_each(|Step { edge, declared, target }| {
        write!(out, "  {edge:width$} -> {target}")?;
        match declared {
            Some(place) => writeln!(out, " (`{edge}` is declared at {place})"),
            None => writeln!(out),
        }
    })
}
