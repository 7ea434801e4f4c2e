//! Between building and lowering: which slots each snapshot has to write, and which nodes are used.
//!
//! A slot that already holds its value is not written again, and the value need not be kept for it.

use super::exit::{Exit, Form, Source};
use super::graph::*;
use super::types::Types;
use foldhash::HashMap;

/// A value as it is stored in a slot: a callee has no tag there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stored {
    pub value: Id,
    pub is_callee: bool,
}

/// What each slot is known to hold.
type Contents = Vec<Option<Stored>>;

/// The values that the machine hands to one [`Exit`], in order.
pub type Handover = Vec<Id>;

#[derive(Default)]
pub struct Plan {
    pub is_used: Vec<bool>,
    /// The stores before each call out.
    pub flushes: HashMap<Id, Vec<(Slot, Stored)>>,
    pub handovers: Vec<Handover>,
    /// The handover of each guard and poll, and of each block that ends in a side exit.
    pub node_exits: HashMap<Id, usize>,
    pub block_exits: HashMap<BlockId, usize>,
    /// The script's doubles, which the code loads as data.
    pub doubles: Vec<u64>,
}

pub fn plan(graph: &Graph) -> (Plan, Vec<Exit>) {
    let mut planner =
        Planner { graph, plan: Plan::default(), exits: Vec::new(), known: HashMap::default() };
    for (index, contents) in contents_on_entry(graph).into_iter().enumerate() {
        planner.plan_block(index, contents.unwrap_or_default());
    }
    planner.find_used();
    (planner.plan, planner.exits)
}

fn stored(snapshot: &Snapshot) -> impl Iterator<Item = (Slot, Stored)> {
    let describe =
        |&(slot, value)| (slot, Stored { value, is_callee: snapshot.callees.contains(&slot) });
    snapshot.slots.iter().map(describe)
}

fn missing(snapshot: &Snapshot, contents: &Contents) -> Vec<(Slot, Stored)> {
    let is_there =
        |&(slot, value): &(Slot, Stored)| contents.get(slot as usize) == Some(&Some(value));
    stored(snapshot).filter(|it| !is_there(it)).collect()
}

/// Follows what a node does to the slots.
fn apply(graph: &Graph, id: Id, contents: &mut Contents) {
    let set = |contents: &mut Contents, slot: Slot, value| {
        contents.resize(contents.len().max(slot as usize + 1), None);
        contents[slot as usize] = value;
    };
    match (graph[id].op, graph[id].snapshot.map(|it| &graph.snapshots[it as usize])) {
        (Op::LoadSlot(slot @ 0..), _) => {
            set(contents, slot, Some(Stored { value: id, is_callee: false }))
        }
        // Its rare path writes the slots that are missing.
        (Op::Poll(_), Some(snapshot)) => {
            missing(snapshot, contents).into_iter().for_each(|(slot, _)| set(contents, slot, None));
        }
        (op @ (Op::Call { .. } | Op::Step { .. }), Some(snapshot)) => {
            contents.clear();
            stored(snapshot).for_each(|(slot, value)| set(contents, slot, Some(value)));
            match op {
                Op::Call { frame, dst, .. } => {
                    contents.truncate(frame as usize - crate::heap::FRAME_HEADER);
                    set(contents, dst, None);
                }
                Op::Step { written, .. } => {
                    written.into_iter().flatten().for_each(|slot| set(contents, slot, None))
                }
                _ => {}
            }
        }
        _ => {}
    }
}

fn contents_on_entry(graph: &Graph) -> Vec<Option<Contents>> {
    let mut entries: Vec<Option<Contents>> = vec![None; graph.blocks.len()];
    entries[0] = Some(Contents::new());
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for (index, block) in graph.blocks.iter().enumerate() {
            let Some(mut contents) = entries[index].clone() else { continue };
            block.nodes.iter().for_each(|&id| apply(graph, id, &mut contents));
            for next in block.successors() {
                let entry = entries[next].get_or_insert_with(|| contents.clone());
                for (slot, known) in entry.iter_mut().enumerate() {
                    if known.is_some() && contents.get(slot) != Some(known) {
                        *known = None;
                        is_settled &= next > index;
                    }
                }
            }
        }
    }
    entries
}

struct Planner<'a> {
    graph: &'a Graph,
    plan: Plan,
    exits: Vec<Exit>,
    /// The side exits so far, which other guards may share.
    known: HashMap<(SnapshotId, Vec<(Slot, Stored)>), usize>,
}

impl Planner<'_> {
    fn plan_block(&mut self, index: BlockId, mut contents: Contents) {
        let graph = self.graph;
        for &id in &graph.blocks[index].nodes {
            match (graph[id].op, graph[id].snapshot) {
                (Op::Call { .. } | Op::Step { .. }, Some(snapshot)) => {
                    self.plan
                        .flushes
                        .insert(id, missing(&graph.snapshots[snapshot as usize], &contents));
                }
                (op, Some(snapshot)) => {
                    let fuel = if let Op::Poll(fuel) = op { Some(fuel) } else { None };
                    let handover = self.handover(snapshot, &contents, fuel);
                    self.plan.node_exits.insert(id, handover);
                }
                _ => {}
            }
            apply(graph, id, &mut contents);
        }
        if let End::Exit(snapshot, _) = graph.blocks[index].end {
            let handover = self.handover(snapshot, &contents, None);
            self.plan.block_exits.insert(index, handover);
        }
    }

    fn handover(&mut self, id: SnapshotId, contents: &Contents, poll: Option<u32>) -> usize {
        let (graph, snapshot) = (self.graph, &self.graph.snapshots[id as usize]);
        let writes = missing(snapshot, contents);
        let key = (id, writes.clone());
        if let Some(&known) = self.known.get(&key).filter(|_| poll.is_none()) {
            return known;
        }
        let mut values = Vec::new();
        let mut source = |value: Id| source(graph, snapshot, value, &mut values);
        let exit = Exit {
            objects: snapshot
                .objects
                .iter()
                .map(|(_, template, fields)| {
                    (*template, fields.iter().map(|&it| source(it)).collect())
                })
                .collect(),
            writes: writes
                .iter()
                .map(|&(slot, it)| (slot, source(it.value), it.is_callee))
                .collect(),
            top: snapshot.top,
            pc: snapshot.pc,
            unpaid: snapshot.unpaid,
            wanted: poll.unwrap_or(0),
        };
        self.known.insert(key, self.exits.len());
        self.plan.handovers.push(values);
        self.exits.push(exit);
        self.exits.len() - 1
    }

    fn find_used(&mut self) {
        let (graph, plan) = (self.graph, &mut self.plan);
        let mut inputs: HashMap<Id, Vec<Id>> = HashMap::default();
        let mut wanted: Vec<Id> = plan.handovers.iter().flatten().copied().collect();
        wanted.extend(plan.flushes.values().flatten().map(|(_, it)| it.value));
        for block in &graph.blocks {
            wanted.extend(block.nodes.iter().filter(|&&id| graph[id].op.has_effect()));
            match &block.end {
                End::Jump(target, values) => {
                    for (&phi, &value) in graph.blocks[*target].phis.iter().zip(values) {
                        inputs.entry(phi).or_default().push(value);
                    }
                }
                End::Branch(value, ..) | End::Switch(value, ..) | End::Return(value) => {
                    wanted.push(*value)
                }
                End::Open | End::Exit(..) => {}
            }
        }
        plan.is_used = vec![false; graph.nodes.len()];
        while let Some(id) = wanted.pop() {
            if !std::mem::replace(&mut plan.is_used[id.0 as usize], true) {
                graph.operands(graph[id].op, |operand| wanted.push(operand));
                wanted.extend(inputs.get(&id).into_iter().flatten());
                if let Some(bits) = graph.constant(id).filter(|_| graph[id].types == Types::DOUBLE)
                {
                    plan.doubles.push(bits);
                }
            }
        }
    }
}

/// Where a side exit finds `value`. One that the machine has to hand over is added to `values`.
fn source(graph: &Graph, snapshot: &Snapshot, value: Id, values: &mut Vec<Id>) -> Source {
    let node = graph[value];
    let form = match node.repr {
        Repr::Tagged | Repr::Word => Form::Bits,
        Repr::Int => Form::Int,
        Repr::Bool => Form::Bool,
        Repr::Float if node.types.meets(Types::INT) => Form::Number,
        Repr::Float => Form::Double,
    };
    match node.op {
        Op::Unary(Unary::Box, inner) => source(graph, snapshot, inner, values),
        Op::Constant(bits) => Source::Fixed(form.to_bits(bits)),
        Op::Virtual => {
            let position = snapshot.objects.iter().position(|object| object.0 == value);
            Source::Object(position.expect("a snapshot lists the objects that it names") as u16)
        }
        _ => {
            let position = values.iter().position(|&known| known == value).unwrap_or(values.len());
            values.resize(values.len().max(position + 1), value);
            Source::Handed(position as u16, form)
        }
    }
}
