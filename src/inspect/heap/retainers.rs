//! Adds up a graph by kind and by owner, and finds what there is to say about the largest owners.

use super::graph::{Graph, NONE, PRIMITIVE, Role, Sort};
use super::owners::Owners;
use super::{Closures, Holder, KindTotal, Report, Retainer};
use foldhash::HashMap;
use std::cmp::Reverse;

/// How many owners are described. Each has a bit in a `u32`.
const DESCRIBED: usize = 20;
/// The roots that every VM has are left out below this size.
const FIXTURE_BYTES: usize = 128 << 10;
/// The most properties that follow a variable's name.
const MAX_FIELDS: usize = 4;

#[derive(Clone, Default)]
struct Total {
    bytes: usize,
    shared_bytes: usize,
    objects: usize,
    machinery_bytes: usize,
    programs: usize,
    /// Of the nodes that the owner holds directly, the one that retains the most.
    largest: Option<u32>,
}

pub fn report(graph: &Graph) -> Report {
    let owners = Owners::find(graph);
    let is_machinery = machinery(&owners);
    let totals = add_up(&owners, &is_machinery);
    let mut ranked: Vec<u32> = (0..totals.len() as u32)
        .filter(|&it| {
            totals[it as usize].bytes > FIXTURE_BYTES * usize::from(owners.is_fixture(it))
        })
        .collect();
    ranked.sort_by_key(|&owner| Reverse(totals[owner as usize].bytes));

    let mut owned = HashMap::default();
    for &owner in &ranked {
        *owned.entry(owners.holder(owner)).or_default() += totals[owner as usize].bytes;
    }
    ranked.truncate(DESCRIBED);
    let kinds = kinds(graph);
    Report {
        bytes: graph.sizes.iter().sum(),
        objects: kinds.iter().map(|kind| kind.objects).sum(),
        retainers: describe(&owners, &is_machinery, &totals, &ranked),
        growth: Vec::new(),
        kinds,
        owned,
    }
}

fn kinds(graph: &Graph) -> Vec<KindTotal> {
    let mut by_group = vec![(0, 0); graph.groups.len()];
    for (&group, &size) in graph.group_of.iter().zip(&graph.sizes).filter(|(_, size)| **size > 0) {
        let (objects, bytes) = &mut by_group[group as usize];
        (*objects, *bytes) = (*objects + 1, *bytes + size);
    }
    let mut by_kind = HashMap::<&str, (usize, usize)>::default();
    for (group, (objects, bytes)) in graph.groups.iter().zip(by_group).filter(|it| it.1.0 > 0) {
        let kind = match group.sort {
            Sort::Closure => "closure",
            Sort::Frame => "frame",
            sort if sort.is_machinery() || sort == Sort::Scope => "code, shapes and builtins",
            _ => &group.name,
        };
        let total = by_kind.entry(kind).or_default();
        *total = (total.0 + objects, total.1 + bytes);
    }
    let total =
        |(kind, (objects, bytes)): (&str, _)| KindTotal { kind: kind.into(), objects, bytes };
    let mut kinds: Vec<_> = by_kind.into_iter().map(total).collect();
    kinds.sort_by(|a, b| (b.bytes, &a.kind).cmp(&(a.bytes, &b.kind)));
    kinds
}

/// By node, whether it is the VM's own or comes with the code, so that no variable is to blame.
fn machinery(owners: &Owners<'_>) -> Vec<bool> {
    let (graph, tree) = (owners.graph, &owners.tree);
    let mut is_machinery = vec![false; graph.len()];
    for &node in &tree.order[1..] {
        let (sort, parent) = (graph.sort(node), tree.parent(node));
        let comes_with_parent = || match graph.sort(parent) {
            // A builtin's properties and a shape's prototype may be the program's own data.
            Sort::Builtin | Sort::Shape => {
                matches!(sort, Sort::String | Sort::Symbol)
                    && graph.label(tree.link(graph, node)).role == Role::Internal
            }
            // A constant, such as the regexp that a literal copies, or a part of one.
            _ => true,
        };
        is_machinery[node as usize] = sort.is_machinery()
            || (is_machinery[parent as usize]
                && !owners.is_head[node as usize]
                && comes_with_parent());
    }
    is_machinery
}

fn add_up(owners: &Owners<'_>, is_machinery: &[bool]) -> Vec<Total> {
    let (graph, mut totals) = (owners.graph, vec![Total::default(); owners.count()]);
    for &node in owners.tree.order[1..].iter().filter(|&&node| node != PRIMITIVE) {
        let (at, sort) = (node as usize, graph.sort(node));
        let (total, size) = (&mut totals[owners.owners[at] as usize], graph.sizes[at]);
        if is_machinery[at] {
            total.machinery_bytes += size;
            total.programs += usize::from(sort == Sort::Program);
        } else {
            total.bytes += size;
            total.shared_bytes += if owners.is_shared[at] { size } else { 0 };
            total.objects += 1;
        }
        let is_larger = |other: u32| owners.retained[at] > owners.retained[other as usize];
        if owners.is_head[at] && total.largest.is_none_or(is_larger) {
            total.largest = Some(node);
        }
    }
    // One closure is not to blame for its whole program, but a list of compiled functions is.
    for total in totals.iter_mut().filter(|total| total.programs > 1) {
        total.bytes += total.machinery_bytes;
    }
    totals
}

fn describe(
    owners: &Owners<'_>,
    is_machinery: &[bool],
    totals: &[Total],
    ranked: &[u32],
) -> Vec<Retainer> {
    let graph = owners.graph;
    let mut bits = vec![0; owners.count()];
    ranked.iter().enumerate().for_each(|(rank, &owner)| bits[owner as usize] = 1 << rank);
    let (retained, closures) = (retained(owners, &bits), closures(graph, &bits));
    let contents = contents(owners, is_machinery, &bits);
    let describe = |(rank, &owner): (usize, &u32)| {
        let total = &totals[owner as usize];
        let head = total.largest.expect("an owner holds something directly");
        let is_single = 2 * owners.retained[head as usize] > total.bytes;
        let closures = largest_first(&closures[rank]).into_iter().map(|(group, count)| {
            let group = &graph.groups[group as usize];
            let made_at = group.site.clone().expect("a closure has a place");
            Closures { count, name: group.name.clone(), made_at }
        });
        let largest = largest_first(&contents[rank]).into_iter().next();
        let contents = largest.map(|(group, (bytes, objects))| KindTotal {
            kind: graph.groups[group as usize].noun(objects),
            objects,
            bytes,
        });
        // An abridged graph has the right bytes, but too few of each kind.
        let is_counted = !graph.is_abridged;
        Retainer {
            holder: if is_single { with_fields(owners, head) } else { owners.holder(owner) },
            bytes: total.bytes,
            shared_bytes: total.shared_bytes,
            retained_bytes: retained[rank],
            objects: total.objects,
            closures: closures.filter(|_| is_counted).collect(),
            through: through(owners, head),
            contents: contents.filter(|_| is_counted),
        }
    };
    ranked.iter().enumerate().map(describe).collect()
}

/// A count for each group, for each owner that is described.
type ByRank<T> = [HashMap<u32, T>; DESCRIBED];

fn largest_first<T: Copy + Ord>(counts: &HashMap<u32, T>) -> Vec<(u32, T)> {
    let mut counts: Vec<_> = counts.iter().map(|(&group, &count)| (group, count)).collect();
    counts.sort_by_key(|&(group, count)| (Reverse(count), group));
    counts
}

/// By rank, the bytes that the owner's values dominate, each counted once.
fn retained(owners: &Owners<'_>, bits: &[u32]) -> [usize; DESCRIBED] {
    let (mut sums, mut above) = ([0; DESCRIBED], vec![0; owners.graph.len()]);
    for node in owners.tree.order[1..].iter().map(|&node| node as usize) {
        above[node] = above[owners.dominators[node] as usize];
        let bit = if owners.is_head[node] { bits[owners.owners[node] as usize] } else { 0 };
        if bit & !above[node] != 0 {
            sums[bit.trailing_zeros() as usize] += owners.retained[node];
            above[node] |= bit;
        }
    }
    sums
}

/// The closures that capture each variable, or an environment that it is in.
fn closures(graph: &Graph, bits: &[u32]) -> ByRank<usize> {
    let own = |node| {
        let variables = graph.edges(node).filter_map(|(_, link)| graph.variable(link));
        variables.fold(0, |sum, variable| sum | bits[variable as usize])
    };
    let outer = |node| {
        let mut targets = graph.edges(node).map(|(_, link)| link.target);
        targets.find(|&target| graph.sort(target) == Sort::Environment)
    };
    let (mut counts, mut seen) = (ByRank::default(), vec![NONE; graph.len()]);
    let mut chain = Vec::new();
    for closure in graph.nodes().filter(|&node| graph.sort(node) == Sort::Closure) {
        let mut held = 0;
        for scope in std::iter::successors(Some(closure), |&scope| outer(scope)) {
            if seen[scope as usize] != NONE {
                held = seen[scope as usize];
                break;
            }
            chain.push(scope);
        }
        while let Some(scope) = chain.pop() {
            held |= own(scope);
            seen[scope as usize] = held;
        }
        while held != 0 {
            let counts = &mut counts[held.trailing_zeros() as usize];
            *counts.entry(graph.group_of[closure as usize]).or_default() += 1;
            held &= held - 1;
        }
    }
    counts
}

/// The bytes and the count of each owner's values.
fn contents(owners: &Owners<'_>, is_machinery: &[bool], bits: &[u32]) -> ByRank<(usize, usize)> {
    let (graph, mut counts) = (owners.graph, ByRank::<(usize, usize)>::default());
    let is_counted = |&node: &u32| graph.sort(node).is_value() && !is_machinery[node as usize];
    for node in graph.nodes().filter(is_counted).map(|it| it as usize) {
        if let Some(counts) =
            counts.get_mut(bits[owners.owners[node] as usize].trailing_zeros() as usize)
        {
            let count = counts.entry(graph.group_of[node]).or_default();
            *count = (count.0 + graph.sizes[node], count.1 + 1);
        }
    }
    counts
}

/// The nearest other owner on the way from the root. A chain's links are passed over.
fn through(owners: &Owners<'_>, head: u32) -> Option<Holder> {
    let owner_of = |node: u32| owners.owners[node as usize];
    let path: Vec<u32> = owners.tree.ancestry(head).collect();
    let outermost = path.iter().rposition(|&node| owner_of(node) == owner_of(head))?;
    let outer = *path[outermost + 1..].iter().find(|&&node| owners.is_head[node as usize])?;
    (!owners.is_fixture(owner_of(outer))).then(|| with_fields(owners, outer))
}

/// The owner of `head`, with the properties that lead to most of what it holds.
fn with_fields(owners: &Owners<'_>, head: u32) -> Holder {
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
