//! Looks at the heap at moments that the host cannot reach: at a label, and at a stop, while the
//! frames are still alive.

use super::capture::{Budget, capture, capture_with_originals};
use super::naming::declared_globals;
use super::{Growth, Path, Report, Retainer, Snapshot, paths, retainers};
use crate::bytecode::Unit;
use crate::heap::WeakSlotData;
use crate::runtime::{Event, Handle, Runtime, Stop};
use std::sync::Arc;

/// The most scripts that are kept for the places of their globals, since `eval` can make any number.
const MAX_UNITS: usize = 64;
/// The most comparisons that are kept. The oldest after the first gives way.
const MAX_GROWTHS: usize = 100;
const NAMED_AT_LIMIT: usize = 3;

crate::heap::in_image!(Watch: reset);

/// What the host does with the heap at a label.
pub type LabelHook = Arc<dyn Fn(&str, Snapshot) + Send + Sync>;

#[derive(Default)]
pub struct Watch {
    pub on_label: Option<LabelHook>,
    units: Vec<Arc<Unit>>,
    last_label: Option<(String, Report)>,
    growth: Vec<Growth>,
    pub at_stop: Option<Snapshot>,
    /// What filled the heap at the last memory stop.
    pub culprits: Vec<Retainer>,
}

/// What every VM does.
pub fn blame(rt: &mut Runtime, event: Event<'_>) {
    if let Event::Stopped(Stop::Memory) = event {
        let units = rt.data::<Watch>().units.clone();
        let (graph, limit) = rt.enter(|cx| {
            (capture(cx, Budget::at_limit(cx.meter.limit.get()), &units), cx.meter.limit.get())
        });
        let largest = retainers::report(&graph).retainers.into_iter().take(NAMED_AT_LIMIT);
        rt.data::<Watch>().culprits = largest.filter(|it| it.bytes >= limit / 50).collect();
    }
}

/// What a VM does whose heap is watched.
pub fn watch(rt: &mut Runtime, event: Event<'_>) {
    blame(rt, event);
    match event {
        Event::Running(unit) => remember(rt, unit),
        Event::Labelled(label) => compare(rt, label),
        Event::Stopped(_) => rt.data::<Watch>().at_stop = Some(snapshot_with_ids(rt)),
        _ => {}
    }
}

pub fn remember(rt: &mut Runtime, unit: &Arc<Unit>) {
    let units = &mut rt.data::<Watch>().units;
    if units.len() < MAX_UNITS && declared_globals(unit).next().is_some() {
        units.push(unit.clone());
    }
}

pub fn snapshot(rt: &mut Runtime) -> Snapshot {
    snapshot_within(rt, Budget::WHOLE)
}

/// For a host, which may compare it with another in DevTools.
pub fn snapshot_with_ids(rt: &mut Runtime) -> Snapshot {
    snapshot_within(rt, Budget::WITH_IDS)
}

/// Collects first, which clears the weak tables of their dead entries.
fn snapshot_within(rt: &mut Runtime, budget: Budget) -> Snapshot {
    rt.collect();
    let Watch { units, growth, .. } = rt.data();
    let (units, growth) = (units.clone(), growth.clone());
    Snapshot { graph: rt.enter(|cx| capture(cx, budget, &units)), growth }
}

/// The paths to what a weak slot points to, unless a collection frees that.
pub fn paths_to_target(rt: &mut Runtime, slot: Handle) -> Option<Path> {
    rt.collect();
    let units = rt.data::<Watch>().units.clone();
    rt.enter(|cx| {
        let target = cx.value(slot).node::<WeakSlotData>().target();
        target.erased()?;
        let (graph, originals) = capture_with_originals(cx, Budget::WHOLE, &units);
        let node = originals.values.iter().position(|&value| value == target)? as u32;
        paths::to_node(&graph, node, &graph.group(node).name)
    })
}

fn compare(rt: &mut Runtime, label: &str) {
    let mut snapshot = snapshot_with_ids(rt);
    let report = retainers::report(&snapshot.graph);
    let Watch { last_label, growth, on_label, .. } = rt.data();
    if let Some((last, before)) = last_label {
        if growth.len() == MAX_GROWTHS {
            growth.remove(1);
        }
        growth.push(Growth::between((last, before), (label, &report)));
    }
    *last_label = Some((label.to_owned(), report));
    if let Some(hook) = on_label {
        snapshot.growth = growth.clone();
        hook(label, snapshot);
    }
}
