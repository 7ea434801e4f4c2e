//! Names for the places that hold an owner's values, such as `app.store.seen`.

use super::Holder;
use super::contents::largest_first;
use super::graph::{Role, Sort};
use super::owners::Owners;
use foldhash::HashMap;

/// The most properties that follow a variable's name.
const MAX_FIELDS: usize = 4;
const MAX_OTHER_HOLDERS: usize = 3;
/// A node with more edges than this is a collection.
pub const WIDE: usize = 50;

/// What holds `head` in turn: the nearest other owner on the way from the root that holds half of
/// `bytes`. For one of many like values, that is where they have piled up.
pub fn through(owners: &Owners<'_>, head: u32, bytes: usize) -> Option<Holder> {
    let owner_of = |node: u32| owners.owners[node as usize];
    let path: Vec<u32> = owners.tree.ancestry(head).collect();
    // A chain's links are passed over.
    let outermost = path.iter().rposition(|&node| owner_of(node) == owner_of(head))?;
    container(owners, &path[outermost + 1..], bytes)
}

/// Names the first node of `path`, which runs towards the root, that holds half of `bytes`.
fn container(owners: &Owners<'_>, path: &[u32], bytes: usize) -> Option<Holder> {
    let graph = owners.graph;
    let first = path.iter().position(|&node| 2 * owners.weights[node as usize] >= bytes)?;
    let is_head = |at: &usize| owners.is_head[path[*at] as usize];
    let is_field =
        |at: &usize| graph.label(owners.tree.link(graph, path[*at])).role == Role::Property;
    // `subject.observers` says more than the name by which some closure has captured that array.
    let above_fields = (first..path.len()).take(MAX_FIELDS + 1).find(|at| !is_field(at));
    let head = above_fields.filter(is_head).or_else(|| (first..path.len()).find(is_head))?;
    let owner = owners.owners[path[head] as usize];
    if owners.is_fixture(owner) {
        return None;
    }
    let mut holder = owners.holder(owner);
    let steps = path[first..head].iter().rev().map(|&node| (node, owners.tree.link(graph, node)));
    let fields = steps.take_while(|&(node, link)| {
        let is_recursive = graph.edges(node).any(|(_, next)| next.label == link.label);
        graph.label(link).role == Role::Property
            && graph.sort(node) == Sort::Object
            && !is_recursive
    });
    if holder.is_variable {
        let names = fields.take(MAX_FIELDS).map(|(_, link)| graph.label(link).name.clone());
        holder.fields = names.collect();
    }
    Some(holder)
}

/// The holders besides `through` that keep a quarter of an owner's `bytes` alive too.
pub fn also_held_by(
    owners: &Owners<'_>,
    sharers: &HashMap<u32, (usize, u32)>,
    bytes: usize,
    through: Option<&Holder>,
) -> Vec<Holder> {
    let large = largest_first(sharers).into_iter().filter(|(_, (shared, _))| 4 * shared >= bytes);
    let holders = large.filter_map(|(other, (_, node))| {
        if other != owners.owners[node as usize] {
            return Some(owners.holder(other));
        }
        let path: Vec<u32> = owners.tree.ancestry(node).collect();
        // One of many entries is named by the list that they are in.
        let is_wide = |&node: &u32| owners.graph.edges(node).nth(WIDE).is_some();
        container(owners, &path[path.iter().position(is_wide).unwrap_or(0)..], 0)
    });
    let mut distinct: Vec<Holder> = Vec::new();
    for holder in holders.filter(|holder| Some(holder) != through) {
        if distinct.len() < MAX_OTHER_HOLDERS && !distinct.contains(&holder) {
            distinct.push(holder);
        }
    }
    distinct
}

/// The owner of `head`, with the properties that lead to most of what it holds.
pub fn with_fields(owners: &Owners<'_>, head: u32) -> Holder {
    let (graph, owner) = (owners.graph, owners.owners[head as usize]);
    let (mut holder, mut node) = (owners.holder(owner), head);
    while owners.is_variable(owner) && holder.fields.len() < MAX_FIELDS {
        let heavy = graph.edges(node).map(|(_, link)| link).find(|link| {
            let target = link.target as usize;
            owners.dominators[target] == node
                && owners.owners[target] == owner
                && 2 * owners.retained[target] > owners.retained[head as usize]
        });
        let Some(link) = heavy else { break };
        if graph.sort(node) != Sort::Cell {
            let label = graph.label(link);
            let is_recursive = graph.edges(link.target).any(|(_, next)| next.label == link.label);
            let is_container = graph.sort(link.target) == Sort::Object;
            if label.role != Role::Property || is_recursive || !is_container {
                break;
            }
            holder.fields.push(label.name.clone());
        }
        node = link.target;
    }
    holder
}
