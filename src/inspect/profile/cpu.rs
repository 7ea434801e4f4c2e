//! Samples of the stack in time, and the `.cpuprofile` format.

use super::tree::{CallFrame, CallTree, Node, ROOT, totals};
use crate::bytecode::Instr;
use crate::heap::{Code, Ctx, Site};
use crate::inspect::heap::Place;
use crate::runtime::Moment;
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::collections::BTreeMap;
use std::time::Duration;

/// With this many samples, each pair gives way to one, and the interval doubles.
const MAX_SAMPLES: usize = 1 << 20;
/// DevTools turns times into milliseconds and back, in floating point. If a call then seems to end
/// after the next has begun, it takes that one for its callee, and its tables lose the caller.
/// Multiples of this many microseconds, an eighth of a millisecond, come back exactly.
pub const EXACT_MICROS: u64 = 125;

/// Where the time went. Written as JSON, it is a `.cpuprofile` file.
#[derive(Clone, Debug)]
pub struct CpuProfile {
    nodes: Vec<Node>,
    /// Each node, with the time from which it was running.
    samples: Vec<(usize, Duration)>,
    /// By node and line.
    line_hits: BTreeMap<(usize, u32), u64>,
    start: Duration,
    end: Duration,
}

pub struct CpuProfiler {
    tree: CallTree,
    profile: CpuProfile,
    interval: Duration,
    /// The time up to which the samples account.
    covered: Duration,
}

impl CpuProfiler {
    pub fn new(now: Duration, interval: Duration) -> Self {
        let (nodes, samples, line_hits) = Default::default();
        let start = Duration::from_micros(now.as_micros() as u64 / EXACT_MICROS * EXACT_MICROS);
        let profile = CpuProfile { nodes, samples, line_hits, start, end: start };
        let interval = interval.max(Duration::from_micros(10));
        CpuProfiler { tree: CallTree::new(), profile, interval, covered: start }
    }

    pub fn observe(&mut self, cx: Ctx<'_>, moment: Moment, now: impl Fn() -> Duration) {
        if let Moment::Spending | Moment::Resuming = moment {
            return;
        }
        // Whatever is running when an interval ends is given all of it.
        let due = (now().saturating_sub(self.covered).as_nanos() / self.interval.as_nanos()) as u32;
        if due == 0 {
            return;
        }
        let node = match moment {
            Moment::Collected => self.tree.own("(garbage collector)"),
            Moment::Poll { is_call_or_turn } => self.running(cx, is_call_or_turn, due),
            _ => self.tree.own("(idle)"),
        };
        // Some readers count samples, and ignore their times.
        let count = if moment == Moment::Waited { 1 } else { due };
        let times = (0..count).map(|index| (node, self.covered + self.interval * index));
        self.profile.samples.extend(times);
        self.covered += self.interval * due;
        if self.profile.samples.len() >= MAX_SAMPLES {
            self.profile.samples = self.profile.samples.iter().copied().step_by(2).collect();
            self.interval *= 2;
        }
    }

    fn running(&mut self, cx: Ctx<'_>, is_call_or_turn: bool, hits: u32) -> usize {
        let (mut node, mut site) = (self.tree.stack(cx, 0), cx.site());
        // A function with no loop or call never polls. The unit that calls it pays for its body.
        if let Some(callee) = callee(cx).filter(|_| is_call_or_turn) {
            (node, site) = (self.tree.function(node, callee), Some(Site::of(callee, None)));
        }
        if let Some(Site { source, offset }) = site {
            let line = Place::of(&source, offset).line;
            *self.profile.line_hits.entry((node, line)).or_default() += u64::from(hits);
        }
        if node == ROOT { self.tree.own("(program)") } else { node }
    }

    pub fn finish(self, now: Duration) -> CpuProfile {
        let end = self.covered.min(now);
        CpuProfile { nodes: self.tree.nodes, end, ..self.profile }
    }
}

/// The script function that the newest frame is about to call.
fn callee(cx: Ctx<'_>) -> Option<Code<'_>> {
    let (frame, position) = cx.stack.frames().next()?;
    let (Instr::Call { callee, .. } | Instr::CallMethod { callee, .. } | Instr::New { callee, .. }) =
        frame.code().function().code[position.index()? as usize]
    else {
        return None;
    };
    frame.live_register(callee)?.as_object()?.code()
}

impl CpuProfile {
    /// The time that each function took by itself, with the builtins that it called, the most first.
    pub fn functions(&self) -> Vec<(&CallFrame, Duration)> {
        let ends = self.samples.iter().skip(1).map(|&(_, time)| time).chain([self.end]);
        let times = self
            .samples
            .iter()
            .zip(ends)
            .map(|(&(node, start), end)| (node, end.saturating_sub(start)));
        totals(&self.nodes, times)
    }
}

#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct FileNode<'a> {
    id: usize,
    call_frame: &'a CallFrame,
    hit_count: u64,
    children: Vec<usize>,
    position_ticks: Vec<LineHits>,
}

#[derive(serde::Serialize)]
struct LineHits {
    line: u32,
    ticks: u64,
}

impl Serialize for CpuProfile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut hits = vec![0; self.nodes.len()];
        self.samples.iter().for_each(|&(node, _)| hits[node] += 1);
        let nodes = self.nodes.iter().enumerate().map(|(index, node)| {
            let lines = self.line_hits.range((index, 0)..(index + 1, 0));
            FileNode {
                id: index + 1,
                call_frame: &node.frame,
                hit_count: hits[index],
                children: node.children.iter().map(|child| child + 1).collect(),
                position_ticks: lines
                    .map(|(&(_, line), &ticks)| LineHits { line, ticks })
                    .collect(),
            }
        });
        let micros = |time: Duration| time.as_micros() as u64;
        let mut last = micros(self.start);
        let deltas = self
            .samples
            .iter()
            .map(|&(_, time)| micros(time) - std::mem::replace(&mut last, micros(time)));

        let mut file = serializer.serialize_map(None)?;
        file.serialize_entry("nodes", &nodes.collect::<Vec<_>>())?;
        file.serialize_entry("startTime", &micros(self.start))?;
        file.serialize_entry("endTime", &micros(self.end))?;
        file.serialize_entry(
            "samples",
            &self.samples.iter().map(|it| it.0 + 1).collect::<Vec<_>>(),
        )?;
        file.serialize_entry("timeDeltas", &deltas.collect::<Vec<_>>())?;
        file.end()
    }
}
