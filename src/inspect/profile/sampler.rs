//! The hook that the runtime calls while anything samples it.

use super::allocation::{HeapProfile, HeapProfiler};
use super::cpu::{CpuProfile, CpuProfiler};
use super::sites;
use crate::heap::{Note, split_mix};
use crate::runtime::{Moment, Runtime, TraceFrame};
use std::sync::Arc;
use std::time::Duration;

/// The mean fuel between two looks at the clock. It varies, so that it keeps step with no loop.
const MEAN_SLICE: u64 = 128;

crate::heap::in_image!(Samplers: reset);

#[derive(Default)]
struct Samplers {
    cpu: Option<CpuProfiler>,
    heap: Option<HeapProfiler>,
    progress: Option<Progress>,
    random: u64,
}

/// Tells the host now and then where the script stands.
pub struct Progress {
    pub interval: Duration,
    pub due: Duration,
    pub hook: Arc<dyn Fn(TraceFrame) + Send + Sync>,
}

pub fn report_progress(rt: &mut Runtime, progress: Progress) {
    rt.data::<Samplers>().progress = Some(progress);
    update_hook(rt);
}

pub fn start_cpu(rt: &mut Runtime, interval: Duration) {
    let now = rt.host.real_time();
    rt.data::<Samplers>().cpu = Some(CpuProfiler::new(now, interval));
    update_hook(rt);
}

pub fn stop_cpu(rt: &mut Runtime) -> Option<CpuProfile> {
    let (now, profiler) = (rt.host.real_time(), rt.data::<Samplers>().cpu.take());
    update_hook(rt);
    profiler.map(|it| it.finish(now))
}

pub fn start_heap(rt: &mut Runtime, interval: usize) {
    let allocated = rt.enter(|cx| cx.meter.total_allocated());
    rt.data::<Samplers>().heap = Some(HeapProfiler::new(allocated, interval));
    update_hook(rt);
}

pub fn stop_heap(rt: &mut Runtime) -> Option<HeapProfile> {
    let profiler = rt.data::<Samplers>().heap.take();
    update_hook(rt);
    profiler.map(HeapProfiler::finish)
}

/// A VM that mimics V8 needs the hook too, to find where its slices are made.
pub fn update_hook(rt: &mut Runtime) {
    let Samplers { cpu, heap, progress, .. } = rt.data();
    let is_needed = cpu.is_some() || heap.is_some() || progress.is_some() || rt.settings.mimics_v8;
    rt.sampler = is_needed.then_some(sample);
    rt.enter(|cx| {
        cx.meter.restore_threshold();
        cx.meter.request_poll();
    });
}

fn sample(rt: &mut Runtime, moment: Moment) -> u64 {
    let Samplers { mut cpu, mut heap, mut progress, mut random } = std::mem::take(rt.data());
    if let Some(cpu) = &mut cpu {
        rt.enter(|cx| cpu.observe(cx, moment, || rt.host.real_time()));
    }
    rt.enter(|cx| {
        heap.iter_mut().for_each(|heap| heap.observe(cx, moment));
        if let Moment::Spending | Moment::Poll { .. } = moment {
            for slice in cx.tracker.unplaced.borrow_mut().drain(..) {
                let site = sites::allocation_site(cx, moment, slice).map(|(site, _)| site);
                cx.tracker.notes.borrow_mut().extend(site.map(|site| (slice, Note::Slice, site)));
            }
        }
    });
    if let (Some(progress), Moment::Poll { .. }) = (&mut progress, moment)
        && rt.host.real_time() >= progress.due
        && let Some(site) = rt.current_site()
    {
        (progress.hook)(site);
        progress.due = rt.host.real_time().saturating_add(progress.interval);
    }
    let slice = cpu.as_ref().map_or(u64::MAX, |_| 1 + split_mix(&mut random) % (2 * MEAN_SLICE));
    *rt.data() = Samplers { cpu, heap, progress, random };
    slice
}
