//! Samples of the stack by bytes allocated, and the `.heapprofile` format.

use super::sites::allocation_site;
use super::tree::{CallFrame, CallTree, Node, ROOT, totals};
use crate::heap::{Ctx, Note, Value, split_mix};
use crate::runtime::Moment;
use serde::ser::{Serialize, SerializeMap, Serializer};

/// Where memory was allocated, whether or not it has been freed since. Written as JSON, it is a
/// `.heapprofile` file.
#[derive(Clone, Debug)]
pub struct HeapProfile {
    nodes: Vec<Node>,
    /// By node.
    bytes: Vec<usize>,
}

pub struct HeapProfiler {
    tree: CallTree,
    bytes: Vec<usize>,
    interval: usize,
    /// The meter's total at the last sample.
    sampled: usize,
    /// The bytes from then to the next. They vary, so that they keep step with no loop.
    gap: usize,
    random: u64,
}

impl HeapProfiler {
    pub fn new(allocated: usize, interval: usize) -> Self {
        let (tree, interval) = (CallTree::new(), interval.clamp(1, 1 << 29));
        HeapProfiler {
            tree,
            bytes: Vec::new(),
            interval,
            sampled: allocated,
            gap: interval,
            random: 0,
        }
    }

    pub fn observe(&mut self, cx: Ctx<'_>, moment: Moment) {
        let allocated = cx.meter.total_allocated().wrapping_sub(self.sampled);
        match moment {
            Moment::Resuming => cx.meter.poll_after(self.gap.saturating_sub(allocated)),
            Moment::Spending | Moment::Poll { .. } => {
                cx.meter.restore_threshold();
                let trigger = cx.tracker.trigger.replace(Value::HOLE);
                if allocated > self.gap {
                    self.sample(cx, moment, trigger, allocated);
                }
            }
            Moment::Collected | Moment::Waited => {}
        }
    }

    fn sample<'gc>(&mut self, cx: Ctx<'gc>, moment: Moment, trigger: Value<'gc>, bytes: usize) {
        let found = allocation_site(cx, moment, trigger).and_then(|(site, depth)| {
            let (frame, _) = cx.stack.frames().nth(depth)?;
            let caller = self.tree.stack(cx, depth + 1);
            let node = self.tree.site(caller, frame.code(), &site);
            let note = trigger.erased().map(|_| (trigger, Note::Sampled, site));
            cx.tracker.notes.borrow_mut().extend(note);
            Some(node)
        });
        let node = found.unwrap_or_else(|| self.tree.own("(program)"));
        self.bytes.resize(self.tree.nodes.len(), 0);
        self.bytes[node] = self.bytes[node].saturating_add(bytes);
        self.sampled = self.sampled.wrapping_add(bytes);
        self.gap = (split_mix(&mut self.random) % (2 * self.interval as u64)) as usize;
    }

    pub fn finish(mut self) -> HeapProfile {
        self.bytes.resize(self.tree.nodes.len(), 0);
        HeapProfile { nodes: self.tree.nodes, bytes: self.bytes }
    }
}

impl HeapProfile {
    /// The bytes that were allocated at each site, the most first.
    pub fn sites(&self) -> Vec<(&CallFrame, usize)> {
        totals(&self.nodes, self.amounts())
    }

    fn amounts(&self) -> impl Iterator<Item = (usize, usize)> {
        self.bytes.iter().copied().enumerate().filter(|&(_, bytes)| bytes > 0)
    }
}

/// A node with all that lies below it.
struct Subtree<'a>(&'a HeapProfile, usize);

impl Serialize for Subtree<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (&Subtree(profile, index), node) = (self, &self.0.nodes[self.1]);
        let children: Vec<_> = node.children.iter().map(|&child| Subtree(profile, child)).collect();
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("callFrame", &node.frame)?;
        map.serialize_entry("selfSize", &profile.bytes[index])?;
        map.serialize_entry("id", &(index + 1))?;
        map.serialize_entry("children", &children)?;
        map.end()
    }
}

#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Sample {
    size: usize,
    node_id: usize,
    ordinal: usize,
}

impl Serialize for HeapProfile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let samples = (1..).zip(self.amounts());
        let samples =
            samples.map(|(ordinal, (node, size))| Sample { size, node_id: node + 1, ordinal });
        let mut file = serializer.serialize_map(None)?;
        file.serialize_entry("head", &Subtree(self, ROOT))?;
        file.serialize_entry("samples", &samples.collect::<Vec<_>>())?;
        file.end()
    }
}
