//! Immediate dominators by Lengauer and Tarjan's method, with path compression and no recursion.
//!
//! It takes O(m log n) time on any graph. Inside, nodes go by their depth-first numbers.

use super::graph::{NONE, ROOT};

/// The immediate dominator of each of `count` nodes. That of the root, and of a node that it does
/// not reach, is the root.
pub fn dominators<I: Iterator<Item = u32>>(count: usize, targets: impl Fn(u32) -> I) -> Vec<u32> {
    let Numbering { nodes, parents, mut crossings } = Numbering::of(count, targets);
    let reached = nodes.len();
    crossings.sort_unstable();

    let mut semi: Vec<u32> = (0..reached as u32).collect();
    let mut forest = Forest { ancestors: parents.clone(), best: semi.clone(), path: Vec::new() };
    let mut idom = vec![0; reached];
    // The nodes that wait on each semidominator, as linked lists.
    let (mut first, mut next) = (vec![NONE; reached], vec![NONE; reached]);
    for node in (0..reached).rev() {
        let mut waiting = first[node];
        while waiting != NONE {
            let best = forest.least(waiting, node as u32, &semi);
            idom[waiting as usize] =
                if semi[best as usize] < node as u32 { best } else { node as u32 };
            waiting = next[waiting as usize];
        }
        let mut least = parents[node];
        while let Some(crossing) = crossings.pop_if(|crossing| *crossing >> 32 == node as u64) {
            least = least.min(semi[forest.least(crossing as u32, node as u32, &semi) as usize]);
        }
        semi[node] = least;
        if least == parents[node] {
            idom[node] = least;
        } else {
            next[node] = std::mem::replace(&mut first[least as usize], node as u32);
        }
    }

    let mut by_node = vec![ROOT; count];
    for node in 1..reached {
        if idom[node] != semi[node] {
            idom[node] = idom[idom[node] as usize];
        }
        by_node[nodes[node] as usize] = nodes[idom[node] as usize];
    }
    by_node
}

struct Numbering {
    /// By number.
    nodes: Vec<u32>,
    parents: Vec<u32>,
    /// The edges outside the tree: the target's number in the high half, the source's in the low.
    crossings: Vec<u64>,
}

impl Numbering {
    fn of<I: Iterator<Item = u32>>(count: usize, targets: impl Fn(u32) -> I) -> Self {
        let mut found = Numbering { nodes: vec![ROOT], parents: vec![0], crossings: Vec::new() };
        let mut numbers = vec![NONE; count];
        numbers[ROOT as usize] = 0;
        let mut open = vec![(0, targets(ROOT))];
        while let Some((source, rest)) = open.last_mut() {
            let Some(target) = rest.next() else {
                open.pop();
                continue;
            };
            match numbers[target as usize] {
                NONE => {
                    let number = found.nodes.len() as u32;
                    numbers[target as usize] = number;
                    found.nodes.push(target);
                    found.parents.push(*source);
                    open.push((number, targets(target)));
                }
                number => found.crossings.push(u64::from(number) << 32 | u64::from(*source)),
            }
        }
        found
    }
}

/// The nodes that are done, each tied to an ancestor.
struct Forest {
    ancestors: Vec<u32>,
    /// The node with the least semidominator on the way from each node to its ancestor.
    best: Vec<u32>,
    path: Vec<u32>,
}

impl Forest {
    /// The node with the least semidominator among `node` and its ancestors numbered above `floor`.
    fn least(&mut self, node: u32, floor: u32, semi: &[u32]) -> u32 {
        let mut top = node;
        while top > floor && self.ancestors[top as usize] > floor {
            self.path.push(top);
            top = self.ancestors[top as usize];
        }
        while let Some(below) = self.path.pop() {
            let (below, above) = (below as usize, self.ancestors[below as usize] as usize);
            if semi[self.best[above] as usize] < semi[self.best[below] as usize] {
                self.best[below] = self.best[above];
            }
            self.ancestors[below] = self.ancestors[above];
        }
        self.best[node as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::heap::split_mix;

    fn reached_without(edges: &[Vec<u32>], removed: u32) -> Vec<bool> {
        let (mut reached, mut open) = (vec![false; edges.len()], vec![ROOT]);
        while let Some(node) = open.pop() {
            if node != removed && !std::mem::replace(&mut reached[node as usize], true) {
                open.extend(&edges[node as usize]);
            }
        }
        reached
    }

    #[test]
    fn agrees_with_the_definition_on_random_graphs() {
        const NODES: u32 = 14;
        for mut seed in 0..1000 {
            let mut draw = |bound: u32| split_mix(&mut seed) as u32 % bound;
            let edges: Vec<Vec<_>> =
                (0..NODES).map(|_| (0..=draw(3)).map(|_| draw(NODES)).collect()).collect();
            let idom = dominators(edges.len(), |node| edges[node as usize].iter().copied());
            let reached = reached_without(&edges, NONE);
            for removed in 1..NODES {
                let left = reached_without(&edges, removed);
                for node in (0..NODES).filter(|&node| reached[node as usize]) {
                    let above = std::iter::successors(Some(node), |&it| Some(idom[it as usize]));
                    let is_dominated = above.take_while(|&it| it != ROOT).any(|it| it == removed);
                    assert_eq!(is_dominated, !left[node as usize], "{edges:?}");
                }
            }
        }
    }

    #[test]
    fn a_long_ring_that_is_linked_both_ways_hangs_from_its_entry() {
        const NODES: u32 = 300_000;
        let targets = |node: u32| match node {
            ROOT => [1, 1].into_iter(),
            _ => [node % NODES + 1, (node + NODES - 2) % NODES + 1].into_iter(),
        };
        assert!(dominators(NODES as usize + 1, targets)[2..].iter().all(|&idom| idom == 1));
    }
}
