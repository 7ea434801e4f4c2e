//! Charges each node to one owner: the innermost variable that holds it, or else a root.
//!
//! A chain of like closures is then one entry and not thousands, and the owners' bytes add up to
//! the heap's.

use super::Holder;
use super::dominators::dominators;
use super::graph::{Graph, Hold, NONE, PRIMITIVE, ROOT, Role, Sort};
use super::naming::WEAK_ENTRY;
use super::search::Tree;
use foldhash::HashMap;

pub struct Owners<'g> {
    pub graph: &'g Graph,
    pub tree: Tree,
    /// The rest are by node.
    pub dominators: Vec<u32>,
    /// What would be freed with it.
    pub retained: Vec<usize>,
    /// The bytes of the node and of those below it in the tree.
    pub weights: Vec<usize>,
    /// A variable's index, or else the count of variables plus an index into `roots`.
    pub owners: Vec<u32>,
    /// Whether its owner holds it directly.
    pub is_head: Vec<bool>,
    /// Whether another owner keeps it alive too.
    pub is_shared: Vec<bool>,
    /// The nodes that stand for the owners that are no variables.
    roots: Vec<u32>,
}

impl<'g> Owners<'g> {
    pub fn find(graph: &'g Graph) -> Self {
        // A frame that is working on a value is not why that value stays, even beside a weak table.
        // Otherwise the owner would depend on the moment, and two reports could not be compared.
        let tree = Tree::search_by(graph, Hold::Lasting, |_, link| match graph.label(link) {
            label if label.role == Role::Internal && label.name == WEAK_ENTRY => Hold::Keyed,
            label => label.hold,
        });
        let dominators = dominators(graph.len(), |node| {
            let counted = graph.edges(node).filter(|&(edge, link)| {
                graph.label(link).hold == Hold::Lasting || tree.has_edge(edge, link)
            });
            counted.map(|(_, link)| link.target)
        });
        let (mut retained, mut weights) = (graph.sizes.clone(), graph.sizes.clone());
        for &node in tree.order[1..].iter().rev() {
            weights[tree.parent(node) as usize] += weights[node as usize];
            retained[dominators[node as usize] as usize] += retained[node as usize];
        }
        let owners = name_heads(graph, &tree);
        let is_head = owners.iter().map(|&owner| owner != NONE).collect();
        let (is_shared, roots) = (vec![false; graph.len()], Vec::new());
        let mut found = Owners {
            graph,
            tree,
            dominators,
            retained,
            weights,
            owners,
            is_head,
            is_shared,
            roots,
        };
        found.spread();
        found
    }

    /// Gives each node that no variable holds directly the owner of its parent.
    fn spread(&mut self) {
        let (graph, mut known) = (self.graph, HashMap::default());
        for &node in &self.tree.order[1..] {
            let (at, parent) = (node as usize, self.tree.parent(node) as usize);
            if self.is_head[at] {
                continue;
            }
            if parent == ROOT as usize {
                let frame = (graph.sort(node) == Sort::Frame).then(|| graph.group_of[at]);
                let reason = &graph.label(self.tree.link(graph, node)).name;
                self.is_head[at] = true;
                self.owners[at] = *known.entry((reason, frame)).or_insert_with(|| {
                    self.roots.push(node);
                    (graph.variables.len() + self.roots.len() - 1) as u32
                });
            } else {
                let dominator = self.dominators[at] as usize;
                self.owners[at] = self.owners[parent];
                self.is_shared[at] =
                    self.is_shared[dominator] || self.owners[dominator] != self.owners[at];
            }
        }
    }

    pub fn count(&self) -> usize {
        self.graph.variables.len() + self.roots.len()
    }

    pub fn is_variable(&self, owner: u32) -> bool {
        (owner as usize) < self.graph.variables.len()
    }

    /// The reason that the root gives for holding an owner that is no variable.
    fn reason(&self, owner: u32) -> Option<(u32, &str)> {
        let node = self.roots[(owner as usize).checked_sub(self.graph.variables.len())?];
        Some((node, &self.graph.label(self.tree.link(self.graph, node)).name))
    }

    /// Whether it is a root that every VM has, whatever the program does.
    pub fn is_fixture(&self, owner: u32) -> bool {
        const FIXTURES: [&str; 6] =
            ["builtin", "character", "global", "script", "module", "held by a builtin"];
        self.reason(owner).is_some_and(|(_, reason)| FIXTURES.contains(&reason))
    }

    pub fn holder(&self, owner: u32) -> Holder {
        let Some((node, reason)) = self.reason(owner) else {
            let variable = &self.graph.variables[owner as usize];
            return Holder::new(variable.name.clone(), true, variable.declared.clone());
        };
        let name = match reason {
            "stack" => format!("the {}", self.graph.describe(node)),
            "timer" => "the list of timers".to_owned(),
            "module" => "the list of modules".to_owned(),
            "job" => "the job queue".to_owned(),
            "builtin" | "character" => "the state of the builtins".to_owned(),
            "global" | "script" => "the global object".to_owned(),
            "held by a builtin" => "a running builtin".to_owned(),
            "host handle" | "host class" => "the host".to_owned(),
            other => format!("the root \"{other}\""),
        };
        Holder::new(name, false, None)
    }
}

/// By node, the variable that holds it directly, if one does.
fn name_heads(graph: &Graph, tree: &Tree) -> Vec<u32> {
    // `this` tells a reader nothing, so what it holds is charged to the next variable out.
    let name =
        |link| graph.variable(link).filter(|&it| graph.variables[it as usize].name != "this");
    let mut names = vec![NONE; graph.len()];
    for &node in &tree.order[1..] {
        names[node as usize] = name(tree.link(graph, node)).unwrap_or(NONE);
    }
    // A value that a closure captures goes by that name, even where a shorter path leads to it.
    let is_scope = |sort| matches!(sort, Sort::Closure | Sort::Environment | Sort::Scope);
    for &node in tree.order.iter().filter(|&&node| is_scope(graph.sort(node))) {
        for (_, link) in graph.edges(node) {
            if let Some(variable) = name(link)
                && names[link.target as usize] == NONE
            {
                names[link.target as usize] = variable;
            }
        }
    }
    for &cell in tree.order.iter().filter(|&&node| graph.sort(node) == Sort::Cell) {
        for (_, link) in graph.edges(cell) {
            if names[link.target as usize] == NONE {
                names[link.target as usize] = names[cell as usize];
            }
        }
    }
    names[PRIMITIVE as usize] = NONE;
    names
}
