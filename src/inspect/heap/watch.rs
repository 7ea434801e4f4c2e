//! Looks at the heap at moments that the host cannot reach: at a label, and at a stop, while the
//! frames are still alive.

use super::capture::{Budget, capture};
use super::naming::declared_globals;
use super::{Growth, Report, Retainer, Snapshot, retainers};
use crate::bytecode::Unit;
use crate::runtime::{Event, Runtime, Stop};
use std::sync::Arc;

/// The most scripts that are kept for the places of their globals, since `eval` can make any number.
const MAX_UNITS: usize = 64;
/// The most comparisons that are kept. The oldest after the first gives way.
const MAX_GROWTHS: usize = 100;
const NAMED_AT_LIMIT: usize = 3;

crate::heap::in_image!(Watch: reset);

#[derive(Default)]
pub struct Watch {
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
        let (graph, limit) =
            rt.enter(|cx| (capture(cx, Budget::SMALL, &units), cx.meter.limit.get()));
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
        Event::Stopped(_) => rt.data::<Watch>().at_stop = Some(snapshot(rt)),
        _ => {}
    }
}

pub fn remember(rt: &mut Runtime, unit: &Arc<Unit>) {
    let units = &mut rt.data::<Watch>().units;
    if units.len() < MAX_UNITS && declared_globals(unit).next().is_some() {
        units.push(unit.clone());
    }
}

/// Collects first, which clears the weak tables of their dead entries.
pub fn snapshot(rt: &mut Runtime) -> Snapshot {
    rt.collect();
    let Watch { units, growth, .. } = rt.data();
    let (units, growth) = (units.clone(), growth.clone());
    Snapshot { graph: rt.enter(|cx| capture(cx, Budget::WHOLE, &units)), growth }
}

fn compare(rt: &mut Runtime, label: &str) {
    let report = retainers::report(&snapshot(rt).graph);
    let Watch { last_label, growth, .. } = rt.data();
    if let Some((last, before)) = last_label {
        if growth.len() == MAX_GROWTHS {
            growth.remove(1);
        }
        growth.push(Growth::between((last, before), (label, &report)));
    }
    *last_label = Some((label.to_owned(), report));
}
