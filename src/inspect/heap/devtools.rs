//! The `.heapsnapshot` format: flat lists of numbers, a table of strings, and their layout.
//!
//! The strings are the groups' names, then the labels', and then the excerpts.

use super::graph::{Graph, Group, Interned, Role, Sort};
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::borrow::Cow;

const NODE_FIELDS: [&str; 7] =
    ["type", "name", "id", "self_size", "edge_count", "trace_node_id", "detachedness"];
const NODE_TYPES: [&str; 15] = [
    "hidden",
    "array",
    "string",
    "object",
    "code",
    "closure",
    "regexp",
    "number",
    "native",
    "synthetic",
    "concatenated string",
    "sliced string",
    "symbol",
    "bigint",
    "object shape",
];
const EDGE_TYPES: [&str; 7] =
    ["context", "element", "property", "internal", "hidden", "shortcut", "weak"];
const NOTHING: [&str; 0] = [];

pub struct File<'g>(pub &'g Graph);

impl Serialize for File<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let graph = self.0;
        let (first_label, first_excerpt) =
            (graph.groups.len(), graph.groups.len() + graph.labels.len());
        let types: Vec<_> = graph.groups.iter().map(node_type).collect();
        let nodes = || {
            let mut excerpts = (first_excerpt..).zip(&graph.excerpt_ranges).peekable();
            let types = &types;
            (0..graph.len()).flat_map(move |node| {
                let group = graph.group_of[node] as usize;
                let excerpt = excerpts.next_if(|(_, (owner, _))| *owner as usize == node);
                let name = excerpt.map_or(group, |(name, _)| name);
                // DevTools takes an even id for an object of the host's.
                let id = 2 * graph.ids.get(node).map_or(node, |&id| id as usize) + 1;
                let edges = (graph.starts[node + 1] - graph.starts[node]) as usize;
                [types[group], name, id, graph.sizes[node], edges, 0, 0]
            })
        };
        let edges = || {
            graph.links.iter().flat_map(|&link| {
                let kind = match graph.label(link).role {
                    Role::Variable(_) => 0,
                    Role::Element => 1,
                    Role::Property => 2,
                    Role::Internal => 3,
                };
                let name = link.index().map_or(first_label + link.label as usize, |it| it as usize);
                [kind, name, link.target as usize * NODE_FIELDS.len()]
            })
        };
        let mut files = Interned::default();
        let script_ids: Vec<_> = (graph.groups.iter())
            .map(|group| group.site.as_ref().map_or(0, |site| files.insert_full(&site.file).0 + 1))
            .collect();
        let locations = || {
            let located = graph.group_of.iter().enumerate().filter_map(|(node, &group)| {
                let site = graph.groups[group as usize].site.as_ref()?;
                let (line, column) = (site.line as usize - 1, site.column as usize - 1);
                Some([node * NODE_FIELDS.len(), script_ids[group as usize], line, column])
            });
            located.flatten()
        };
        let strings = || {
            let labels = graph.labels.iter().map(|label| &*label.name);
            let excerpts = graph.excerpt_ranges.iter().map(|(_, it)| &graph.excerpts[it.clone()]);
            graph.groups.iter().map(node_name).chain(labels.chain(excerpts).map(Cow::from))
        };

        // DevTools reads the file as a stream, and expects this order.
        let mut file = serializer.serialize_map(None)?;
        file.serialize_entry("snapshot", &Header::of(graph))?;
        file.serialize_entry("nodes", &List(nodes))?;
        file.serialize_entry("edges", &List(edges))?;
        for unused in ["trace_function_infos", "trace_tree", "samples"] {
            file.serialize_entry(unused, &NOTHING)?;
        }
        file.serialize_entry("locations", &List(locations))?;
        file.serialize_entry("strings", &List(strings))?;
        file.end()
    }
}

fn node_type(group: &Group) -> usize {
    let name = match group.sort {
        Sort::Scope if group.name == "roots" => "synthetic",
        Sort::Scope | Sort::Frame | Sort::Object | Sort::Cell | Sort::Environment => "object",
        Sort::Closure => "closure",
        Sort::String => "string",
        Sort::Symbol => "symbol",
        Sort::BigInt => "bigint",
        Sort::Storage => "array",
        Sort::Builtin => "hidden",
        Sort::Shape => "object shape",
        Sort::Code | Sort::Program => "code",
    };
    NODE_TYPES.iter().position(|&known| known == name).expect("it is listed")
}

fn node_name(group: &Group) -> Cow<'_, str> {
    match (group.sort, &group.site) {
        (Sort::Closure, Some(site)) => {
            format!("{} {site}", group.name).trim_start().to_owned().into()
        }
        (Sort::Frame, _) => group.noun(1).into(),
        _ => Cow::from(&group.name),
    }
}

/// A list that is written as it is made.
struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

#[derive(serde::Serialize)]
struct Header {
    meta: Meta,
    node_count: usize,
    edge_count: usize,
    trace_function_count: usize,
}

type Name = &'static str;
type Names = &'static [Name];

#[derive(serde::Serialize)]
struct Meta {
    node_fields: Names,
    node_types: (Names, Name, Name, Name, Name, Name, Name),
    edge_fields: Names,
    edge_types: (Names, Name, Name),
    trace_function_info_fields: Names,
    trace_node_fields: Names,
    sample_fields: Names,
    location_fields: Names,
}

impl Header {
    fn of(graph: &Graph) -> Self {
        let meta = Meta {
            node_fields: &NODE_FIELDS,
            node_types: (&NODE_TYPES, "string", "number", "number", "number", "number", "number"),
            edge_fields: &["type", "name_or_index", "to_node"],
            edge_types: (&EDGE_TYPES, "string_or_number", "node"),
            trace_function_info_fields: &NOTHING,
            trace_node_fields: &NOTHING,
            sample_fields: &NOTHING,
            location_fields: &["object_index", "script_id", "line", "column"],
        };
        let (node_count, edge_count) = (graph.len(), graph.links.len());
        Header { meta, node_count, edge_count, trace_function_count: 0 }
    }
}
