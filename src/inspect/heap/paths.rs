//! Why something is alive: the shortest path to it from a root.

use super::graph::{Graph, Group, Hold, Link, Role, Sort};
use super::search::Tree;
use super::wording::{Count, Plain};
use super::{Diagram, Place};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// A longer path keeps this many steps at each end.
const KEPT_STEPS: usize = 15;

/// A chain of references from a root. It displays as text, and serialises as data.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Path {
    /// What was asked for.
    pub name: String,
    /// How many references or values go by that name. The path leads to the nearest.
    pub matches: usize,
    /// From the root on.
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

/// One reading of a name, which says whether an edge leads to what was meant.
type Reading<'a> = &'a dyn Fn(Link) -> bool;

pub fn why(graph: &Graph, name: &str) -> Option<Path> {
    let is_named = |link: Link, sort| matches!(graph.group(link.target), Group { sort: its, name: own, .. } if *its == sort && own == name);
    let wanted =
        name.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse::<u32>().ok()?)));
    let is_at = |place: Option<&Place>| {
        place.zip(wanted).is_some_and(|(place, (file, line))| {
            place.line == line && std::path::Path::new(&place.file).ends_with(file)
        })
    };
    let readings: [Reading<'_>; 6] = [
        &|link| is_named(link, Sort::Object),
        &|link| graph.variable(link).is_some() && graph.label(link).name == name,
        &|link| {
            graph.sort(link.target) == Sort::Closure
                && is_at(graph.group(link.target).site.as_ref())
        },
        &|link| is_at(declared(graph, link)),
        &|link| is_named(link, Sort::Closure),
        &|link| graph.label(link).role == Role::Property && graph.label(link).name == name,
    ];
    let tree = Tree::search(graph, Hold::Local);
    readings.into_iter().enumerate().find_map(|(index, is_meant)| {
        // A value is counted once, and a name once for each reference that bears it.
        let is_of_values = index % 2 == 0;
        let mut found = tree.order.iter().flat_map(|&node| {
            let edges = graph.edges(node).filter(|&(edge, link)| {
                is_meant(link) && (!is_of_values || tree.has_edge(edge, link))
            });
            edges.map(move |(_, link)| (node, link))
        });
        let (source, last) = found.next()?;
        let mut links: Vec<_> = tree.ancestry(source).map(|node| tree.link(graph, node)).collect();
        links.reverse();
        links.push(last);
        if graph.sort(last.target) == Sort::Cell {
            links.extend(graph.edges(last.target).map(|(_, link)| link));
        }
        Some(Path {
            name: name.to_owned(),
            matches: 1 + found.count(),
            steps: steps(graph, &links),
        })
    })
}

fn declared(graph: &Graph, link: Link) -> Option<&Place> {
    graph.variables[graph.variable(link)? as usize].declared.as_ref()
}

fn steps(graph: &Graph, links: &[Link]) -> Vec<Step> {
    let step = |&link: &Link| Step {
        edge: graph.describe_link(link),
        declared: declared(graph, link).cloned(),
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
        }
    }
}

impl Display for Path {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "The shortest path from a root to `{}`", Plain(&self.name))?;
        match self.matches {
            1 => writeln!(out)?,
            matches => writeln!(out, ", the nearest of {}", Count(matches))?,
        }
        let width = self.steps.iter().map(|step| step.edge.chars().count()).max().unwrap_or(0);
        self.steps.iter().try_for_each(|Step { edge, declared, target }| {
            write!(out, "  {edge:width$} -> {target}")?;
            match declared {
                Some(place) => writeln!(out, " (`{edge}` is declared at {place})"),
                None => writeln!(out),
            }
        })
    }
}
