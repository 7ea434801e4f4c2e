//! What the largest owners hold: which values and classes, made where, and shared with whom.

use super::graph::{Hold, NONE, Sort};
use super::owners::Owners;
use crate::heap::Note;
use foldhash::HashMap;
use std::cmp::Reverse;

/// How many owners are described. Each has a bit in a `u32`.
pub const DESCRIBED: usize = 20;

/// A table for each owner that is described.
pub type ByRank<T> = [HashMap<u32, T>; DESCRIBED];

pub struct Ranks<'a> {
    owners: &'a Owners<'a>,
    /// By owner, the bit of its rank, or none.
    pub bits: Vec<u32>,
}

impl<'a> Ranks<'a> {
    pub fn new(owners: &'a Owners<'a>, ranked: &[u32]) -> Self {
        let mut bits = vec![0; owners.count()];
        ranked.iter().enumerate().for_each(|(rank, &owner)| bits[owner as usize] = 1 << rank);
        Ranks { owners, bits }
    }

    /// The rank of a node's owner, if that is described.
    fn of(&self, node: u32) -> Option<usize> {
        let bit = *self.bits.get(self.owners.owners[node as usize] as usize)?;
        (bit != 0).then_some(bit.trailing_zeros() as usize)
    }
}

pub fn largest_first<T: Copy + Ord>(counts: &HashMap<u32, T>) -> Vec<(u32, T)> {
    let mut counts: Vec<_> = counts.iter().map(|(&key, &count)| (key, count)).collect();
    counts.sort_by_key(|&(key, count)| (Reverse(count), key));
    counts
}

/// By group, the bytes and the count of each owner's values.
pub fn values(ranks: &Ranks<'_>, is_machinery: &[bool]) -> ByRank<(usize, usize)> {
    let (graph, mut counts) = (ranks.owners.graph, ByRank::<(usize, usize)>::default());
    let is_counted = |&node: &u32| graph.sort(node).is_value() && !is_machinery[node as usize];
    for node in graph.nodes().filter(is_counted) {
        if let Some(rank) = ranks.of(node) {
            let count = counts[rank].entry(graph.group_of[node as usize]).or_default();
            *count = (count.0 + graph.sizes[node as usize], count.1 + 1);
        }
    }
    counts
}

/// By class, the bytes of each owner that lie below an instance, and the count of those instances.
/// A byte goes to the nearest instance above it, and to the program's own classes before a builtin.
pub fn classes(ranks: &Ranks<'_>, is_machinery: &[bool]) -> ByRank<(usize, usize)> {
    let (graph, tree) = (ranks.owners.graph, &ranks.owners.tree);
    let mut instances = vec![0; graph.groups.len()];
    graph.group_of.iter().for_each(|&group| instances[group as usize] += 1);
    let interest = (graph.groups.iter().zip(instances)).map(|(group, instances)| {
        let is_plain = matches!(&*group.name, "Object" | "Array" | "Function");
        let is_class = group.sort == Sort::Object && !is_plain && instances > 1;
        u8::from(is_class) + u8::from(is_class && group.site.is_some())
    });
    let interest: Vec<_> = interest.collect();
    let interest = |node: u32| graph.group_of.get(node as usize).map(|&it| interest[it as usize]);

    let mut counts = ByRank::<(usize, usize)>::default();
    let (mut nearest, mut counted) = (vec![NONE; graph.len()], vec![0u32; graph.len()]);
    for &node in tree.order[1..].iter().filter(|&&node| !is_machinery[node as usize]) {
        let above = nearest[tree.parent(node) as usize];
        let is_nearer = interest(node) >= interest(above).max(Some(1));
        let instance = if is_nearer { node } else { above };
        nearest[node as usize] = instance;
        if let Some(rank) = ranks.of(node).filter(|_| instance != NONE) {
            let count = counts[rank].entry(graph.group_of[instance as usize]).or_default();
            count.0 += graph.sizes[node as usize];
            count.1 += usize::from(counted[instance as usize] & 1 << rank == 0);
            counted[instance as usize] |= 1 << rank;
        }
    }
    counts
}

/// By site, the bytes of each owner's sampled allocations.
pub fn origins(ranks: &Ranks<'_>) -> ByRank<usize> {
    let (graph, mut counts) = (ranks.owners.graph, ByRank::<usize>::default());
    for &(node, _, site) in graph.notes.iter().filter(|(_, note, _)| *note == Note::Sampled) {
        if let Some(rank) = ranks.of(node) {
            *counts[rank].entry(site).or_default() += graph.sizes[node as usize];
        }
    }
    counts
}

/// By other owner, the bytes of each owner that it also holds, and one of its nodes that does.
pub fn sharers(ranks: &Ranks<'_>) -> ByRank<(usize, u32)> {
    let Owners { graph, tree, owners, retained, dominators, .. } = ranks.owners;
    let (extents, mut counts) = (tree.extents(), ByRank::<(usize, u32)>::default());
    // Several references to one value count once.
    let mut last_sharer = vec![NONE; graph.len()];
    for node in graph.nodes().filter(|&node| !graph.sort(node).is_machinery()) {
        for (edge, link) in graph.edges(node) {
            let (target, variable) = (link.target as usize, graph.variable(link));
            let other = variable.filter(|_| graph.label(link).name != "this");
            let other = other.unwrap_or(owners[node as usize]);
            if let Some(rank) = ranks.of(link.target)
                && other != NONE
                && other != owners[target]
                && dominators[target] != node
                && graph.label(link).hold == Hold::Lasting
                && !tree.has_edge(edge, link)
                && !extents.is_below(node, link.target)
                && std::mem::replace(&mut last_sharer[target], other) != other
            {
                counts[rank].entry(other).or_insert((0, node)).0 += retained[target];
            }
        }
    }
    counts
}
