//! Adds up a graph by kind and by owner, and finds what there is to say about the largest owners.

use super::contents::{self, ByRank, DESCRIBED, Ranks, largest_first};
use super::graph::{Graph, NONE, PRIMITIVE, Role, Sort};
use super::growth::Owned;
use super::holders::{also_held_by, through, with_fields};
use super::owners::Owners;
use super::{Closures, Holder, KindTotal, Report, Retainer};
use foldhash::HashMap;
use std::cmp::Reverse;

/// The kind of all that the VM makes for itself.
pub const MACHINERY: &str = "code, shapes and builtins";
/// The roots that every VM has are left out below this size.
const FIXTURE_BYTES: usize = 128 << 10;
/// A variable is charged for the code that it holds only if that comes from more sources than this.
const MAX_BLAMELESS_PROGRAMS: usize = 1;
/// From this many on, instances or closures are said to have piled up.
pub const MANY: usize = 5;

#[derive(Clone, Default)]
struct Total {
    bytes: usize,
    data_bytes: usize,
    shared_bytes: usize,
    objects: usize,
    machinery_bytes: usize,
    programs: usize,
    /// Of the nodes that the owner holds directly, the one that retains the most.
    largest: Option<u32>,
    /// Of the same, the one by which half of the bytes have been met.
    typical: Option<u32>,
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

    let mut owned = HashMap::<Holder, Owned>::default();
    for (owner, total) in (0..).zip(&totals).filter(|(_, total)| total.largest.is_some()) {
        let sum = owned.entry(owners.holder(owner)).or_default();
        sum.data += total.data_bytes;
        sum.code += total.machinery_bytes;
        sum.programs += total.programs;
    }
    ranked.truncate(DESCRIBED);
    let kinds = kinds(graph);
    Report {
        bytes: graph.sizes.iter().sum(),
        data_bytes: totals.iter().map(|total| total.data_bytes).sum(),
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
            sort if sort.is_machinery() || sort == Sort::Scope => MACHINERY,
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
            total.data_bytes += size;
            total.shared_bytes += if owners.is_shared[at] { size } else { 0 };
            total.objects += 1;
        }
        let is_larger = |other: u32| owners.retained[at] > owners.retained[other as usize];
        if owners.is_head[at] && total.largest.is_none_or(is_larger) {
            total.largest = Some(node);
        }
    }
    let mut met = vec![0; totals.len()];
    for at in owners.tree.order[1..].iter().map(|&node| node as usize) {
        let owner = owners.owners[at] as usize;
        if owners.is_head[at] && 2 * met[owner] <= totals[owner].data_bytes {
            totals[owner].typical = Some(at as u32);
            met[owner] += owners.weights[at];
        }
    }
    // One closure is not to blame for its whole program, but a list of compiled functions is.
    for (owner, total) in (0..).zip(&mut totals) {
        let is_blamed = total.programs > MAX_BLAMELESS_PROGRAMS && !owners.is_fixture(owner);
        total.bytes = total.data_bytes + if is_blamed { total.machinery_bytes } else { 0 };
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
    let ranks = Ranks::new(owners, ranked);
    let (retained, closures) = (retained(owners, &ranks.bits), closures(graph, &ranks.bits));
    let contents = contents::values(&ranks, is_machinery);
    let classes = contents::classes(&ranks, is_machinery);
    let (origins, sharers) = (contents::origins(&ranks), contents::sharers(&ranks));
    let describe = |(rank, &owner): (usize, &u32)| {
        let total = &totals[owner as usize];
        let head = total.largest.expect("an owner holds something directly");
        let is_single = 2 * owners.retained[head as usize] > total.bytes;
        let closures = largest_first(&closures[rank]).into_iter().map(|(group, count)| {
            let group = &graph.groups[group as usize];
            let made_at = group.site.clone().expect("a closure has a place");
            Closures { count, name: group.name.clone(), made_at }
        });
        let heaviest = |kinds: &HashMap<u32, (usize, usize)>| {
            let (group, (bytes, objects)) = largest_first(kinds).into_iter().next()?;
            Some(KindTotal { kind: graph.groups[group as usize].noun(objects), objects, bytes })
        };
        let class = heaviest(&classes[rank])
            .filter(|it| it.objects >= MANY && 4 * it.bytes > total.data_bytes);
        let origin = largest_first(&origins[rank]).into_iter().next();
        let typical = if is_single { head } else { total.typical.unwrap_or(head) };
        let through = through(owners, typical, if is_single { 0 } else { total.data_bytes });
        // An abridged graph has the right bytes, but too few of each kind.
        let is_counted = !graph.is_abridged;
        Retainer {
            holder: if is_single { with_fields(owners, head) } else { owners.holder(owner) },
            bytes: total.bytes,
            shared_bytes: total.shared_bytes,
            retained_bytes: retained[rank],
            objects: total.objects,
            closures: closures.filter(|_| is_counted).collect(),
            also_held_by: also_held_by(owners, &sharers[rank], total.bytes, through.as_ref()),
            through,
            contents: heaviest(&contents[rank]).filter(|_| is_counted),
            class: class.filter(|_| is_counted),
            made_at: origin.map(|(site, _)| graph.sites[site as usize].clone()),
        }
    };
    ranked.iter().enumerate().map(describe).collect()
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
