//! A breadth-first tree over the graph, which gives each node one path from the root.

use super::graph::{Graph, Hold, Link, NONE, ROOT};
use std::collections::VecDeque;
use std::ops::Range;

pub struct Tree {
    /// Every node, each after its parent and so after its dominators.
    pub order: Vec<u32>,
    /// By node.
    parents: Vec<u32>,
    /// By node, the edge from its parent.
    edges: Vec<u32>,
}

pub struct Extents(Vec<Range<u32>>);

impl Extents {
    /// Whether the path to `node` passes through `ancestor`, or ends there.
    pub fn is_below(&self, node: u32, ancestor: u32) -> bool {
        self.0[ancestor as usize].contains(&self.0[node as usize].start)
    }
}

impl Tree {
    /// Follows edges up to `firm` at once, and a weaker one only when nothing else is left.
    pub fn search(graph: &Graph, firm: Hold) -> Tree {
        Self::search_by(graph, firm, |_, link| graph.label(link).hold)
    }

    /// As [`search`](Self::search), with the caller's own measure of each edge from a node.
    pub fn search_by(graph: &Graph, firm: Hold, hold_of: impl Fn(u32, Link) -> Hold) -> Tree {
        let (parents, edges) = (vec![NONE; graph.len()], vec![NONE; graph.len()]);
        let mut tree = Tree { order: Vec::with_capacity(graph.len()), parents, edges };
        let mut deferred = [const { VecDeque::new() }; Hold::Faint as usize + 1];
        tree.reach(ROOT, NONE, ROOT);
        let mut next = 0;
        loop {
            while let Some(&node) = tree.order.get(next) {
                next += 1;
                for (edge, link) in graph.edges(node) {
                    match hold_of(node, link) {
                        hold if hold <= firm => tree.reach(node, edge, link.target),
                        hold => deferred[hold as usize].push_back((node, edge)),
                    }
                }
            }
            let Some((node, edge)) = deferred.iter_mut().find_map(VecDeque::pop_front) else {
                return tree;
            };
            tree.reach(node, edge, graph.links[edge as usize].target);
        }
    }

    #[inline]
    fn reach(&mut self, parent: u32, edge: u32, node: u32) {
        if self.parents[node as usize] == NONE {
            (self.parents[node as usize], self.edges[node as usize]) = (parent, edge);
            self.order.push(node);
        }
    }

    #[inline]
    pub fn parent(&self, node: u32) -> u32 {
        self.parents[node as usize]
    }

    /// The edge that reached a node other than the root.
    #[inline]
    pub fn link(&self, graph: &Graph, node: u32) -> Link {
        graph.links[self.edges[node as usize] as usize]
    }

    #[inline]
    pub fn has_edge(&self, edge: u32, link: Link) -> bool {
        self.edges[link.target as usize] == edge
    }

    /// By node, the numbers that it and the nodes below it have in a depth-first walk.
    pub fn extents(&self) -> Extents {
        let mut sizes = vec![1; self.parents.len()];
        for &node in self.order[1..].iter().rev() {
            sizes[self.parent(node) as usize] += sizes[node as usize];
        }
        // Each range grows to its full size as the node's children take their shares.
        let mut extents = vec![0..1; self.parents.len()];
        for &node in &self.order[1..] {
            let parent = &mut extents[self.parent(node) as usize];
            let start = parent.end;
            parent.end += sizes[node as usize];
            extents[node as usize] = start..start + 1;
        }
        Extents(extents)
    }

    /// The node and those above it, without the root.
    pub fn ancestry(&self, node: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(node), |&node| Some(self.parent(node)))
            .take_while(|&node| node != ROOT)
    }
}
