//! What a name that is given to `why` may mean. The first reading that finds anything wins.

use super::Place;
use super::graph::{Graph, Link, Role, Sort};
use foldhash::HashSet;

/// Which edges lead to what was meant.
pub struct Reading<'a> {
    pub is_meant: Box<dyn Fn(u32, Link) -> bool + 'a>,
    /// Whether it means values, which any edge leads to, and not the edges themselves.
    pub is_of_values: bool,
}

/// A class, a variable, the place of a closure, the place of a variable, a function, a variable with
/// properties, and a property.
pub fn readings<'a>(graph: &'a Graph, name: &'a str) -> impl Iterator<Item = Reading<'a>> {
    let values =
        |is_meant: Box<dyn Fn(u32, Link) -> bool + 'a>| Reading { is_meant, is_of_values: true };
    let edges =
        |is_meant: Box<dyn Fn(u32, Link) -> bool + 'a>| Reading { is_meant, is_of_values: false };
    let is_named = move |link: Link, sort| {
        graph.sort(link.target) == sort && graph.group(link.target).name == name
    };
    let wanted = parse_place(name);
    let is_at = move |place: Option<&Place>| {
        place.zip(wanted).is_some_and(|(place, (file, line, column))| {
            place.line == line
                && column.is_none_or(|column| place.column == column)
                && std::path::Path::new(&place.file).ends_with(file)
        })
    };
    let last_steps = follow_fields(graph, name);
    [
        values(Box::new(move |_, link| is_named(link, Sort::Object))),
        edges(Box::new(move |_, link| {
            graph.variable(link).is_some() && graph.label(link).name == name
        })),
        values(Box::new(move |_, link| {
            graph.sort(link.target) == Sort::Closure
                && is_at(graph.group(link.target).site.as_ref())
        })),
        edges(Box::new(move |_, link| is_at(graph.declared(link)))),
        values(Box::new(move |_, link| is_named(link, Sort::Closure))),
        edges(Box::new(move |node, link| last_steps.contains(&(node, link.label)))),
        edges(Box::new(move |_, link| {
            let label = graph.label(link);
            label.role == Role::Property && label.name == name.strip_prefix('.').unwrap_or(name)
        })),
    ]
    .into_iter()
}

/// `file:line` or `file:line:column`.
fn parse_place(name: &str) -> Option<(&str, u32, Option<u32>)> {
    fn split(text: &str) -> Option<(&str, u32)> {
        text.rsplit_once(':').and_then(|(rest, number)| Some((rest, number.parse().ok()?)))
    }
    let (rest, last) = split(name)?;
    Some(split(rest).map_or((rest, last, None), |(file, line)| (file, line, Some(last))))
}

/// For a name such as `theme.colours.dark`, the node and the label of each edge that ends it.
fn follow_fields(graph: &Graph, name: &str) -> HashSet<(u32, u32)> {
    let mut found = HashSet::default();
    let Some((variable, fields)) = name.split_once('.') else { return found };
    let is_start =
        |link: &&Link| graph.variable(**link).is_some() && graph.label(**link).name == variable;
    let starts = graph.links.iter().filter(is_start).map(|link| graph.through_cell(link.target));
    let mut waiting: Vec<_> = starts.map(|node| (node, fields)).collect();
    let mut seen = HashSet::default();
    while let Some((node, fields)) = waiting.pop() {
        if !seen.insert((node, fields.len())) {
            continue;
        }
        for (_, link) in graph.edges(node).filter(|&(_, it)| graph.label(it).role == Role::Property)
        {
            // A key may have dots of its own.
            match fields.strip_prefix(&graph.label(link).name) {
                Some("") => _ = found.insert((node, link.label)),
                Some(rest) => waiting.extend(rest.strip_prefix('.').map(|it| (link.target, it))),
                None => {}
            }
        }
    }
    found
}
