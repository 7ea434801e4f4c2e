//! One run, with what is recorded while it goes.

use super::survey::Survey;
use super::transcript::Transcript;
use crate::heap::{Edge, Value, Visitor};
use crate::inspect::heap::{Report, Retention, watch};
use crate::runtime::{Event, Runtime};
use crate::{Builder, Context, Error, Result, Schedule, Stats, Vm};
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// With this many pauses, each pair gives way to its longer one.
const MAX_PAUSES: usize = 1000;
/// The work of a pause under a forced schedule, besides that of the roots. A unit of work is about
/// what it takes to trace one object.
const PAUSE_WORK: u64 = 30;
/// How many pauses pass between two counts of the roots.
const RECOUNT: u64 = 64;

pub type Program<'a> = &'a mut dyn FnMut(&mut Context) -> Result<()>;

crate::heap::in_image!(Probe: reset);

/// The heap at one moment.
pub struct Still {
    pub label: String,
    pub report: Report,
    pub retentions: Vec<Retention>,
}

impl Still {
    pub fn take(rt: &mut Runtime, label: &str) -> Self {
        let snapshot = watch::snapshot(rt);
        let retentions = if rt.settings.mimics_v8 { snapshot.retentions() } else { Vec::new() };
        Still { label: label.to_owned(), report: snapshot.report(), retentions }
    }
}

/// What to record in a run, and what has been. The observer keeps it in the VM.
#[derive(Default)]
pub struct Probe {
    transcript: Arc<Mutex<Transcript>>,
    pub pauses: Vec<(u64, Duration)>,
    /// Each call of `heapSnapshot`, in order.
    pub labels: Vec<String>,
    pub survey: Option<Survey>,
    /// The fuel at which the live bytes are still to be measured, in order.
    pub steps: VecDeque<u64>,
    pub live: Vec<(u64, usize)>,
    /// The steps, and the numbers of the labels, at which to take a still.
    pub still_steps: Vec<u64>,
    pub still_labels: Vec<usize>,
    pub stills: Vec<Still>,
    pub effort: Option<Effort>,
}

/// The work that a forced schedule may do. After it, the run goes on under the usual schedule.
#[derive(Default)]
pub struct Effort {
    pub left: u64,
    /// The fuel spent when the work ran out.
    pub ended_at: Option<u64>,
    pauses: u64,
    roots: u64,
    collections: u64,
}

impl Effort {
    pub fn new(work: u64) -> Self {
        Effort { left: work, ..Effort::default() }
    }
}

pub struct Run {
    pub transcript: Transcript,
    pub error: Option<Error>,
    pub fuel: u64,
    pub stats: Stats,
    pub probe: Probe,
}

impl Probe {
    pub fn surveying() -> Self {
        Probe { survey: Some(Survey::default()), ..Probe::default() }
    }

    pub fn measuring(steps: impl IntoIterator<Item = u64>) -> Self {
        Probe { steps: steps.into_iter().collect(), ..Probe::default() }
    }

    pub fn within(work: Option<u64>) -> Self {
        Probe { effort: work.map(Effort::new), ..Probe::default() }
    }
}

impl Run {
    pub fn in_vm(builder: Builder, program: Program<'_>, probe: Option<Probe>) -> (Run, Vm) {
        let probe = probe.unwrap_or_default();
        let (transcript, console) = (probe.transcript.clone(), probe.transcript.clone());
        let builder = builder.console(move |stream, line| {
            lock(&console).print(stream, line);
            Ok(())
        });
        let mut vm = builder.build();
        let rt = vm.runtime_mut();
        let alarm = probe.survey.as_ref().map(|_| 0).or(probe.steps.front().copied());
        (rt.observer, rt.limits.alarm) = (observe, alarm);
        *rt.data() = probe;

        let result = catch_unwind(AssertUnwindSafe(|| {
            vm.batch(|vm| {
                vm.runtime().enter(|cx| cx.meter.request_poll());
                program(vm)
            })
        }));
        let error = result.unwrap_or(Err(Error::Poisoned)).err();
        let mut transcript = std::mem::take(&mut *lock(&transcript));
        transcript.ending = error.as_ref().map(Error::to_string);
        transcript.limit = error.as_ref().and_then(Error::limit);
        vm.runtime_mut().limits.alarm = None;
        let probe = std::mem::take(vm.runtime_mut().data());
        (Run { transcript, error, fuel: vm.fuel_spent(), stats: vm.stats(), probe }, vm)
    }
}

fn lock(transcript: &Mutex<Transcript>) -> MutexGuard<'_, Transcript> {
    transcript.lock().unwrap_or_else(PoisonError::into_inner)
}

fn observe(rt: &mut Runtime, event: Event<'_>) {
    match event {
        Event::Running(unit) => {
            watch::remember(rt, unit);
            if rt.enter(|cx| cx.stack.frames().next().is_none()) {
                rt.data::<Probe>().survey.iter_mut().for_each(|survey| survey.start(unit));
            }
        }
        Event::LifetimeSeen => lock(&rt.data::<Probe>().transcript).see_lifetime(),
        Event::Paused(time) => note_pause(rt, time),
        Event::Alarm => match rt.data::<Probe>().survey.take() {
            Some(mut survey) => {
                rt.limits.alarm = Some(rt.enter(|cx| survey.look(cx, rt.fuel_spent())));
                rt.data::<Probe>().survey = Some(survey);
            }
            None => measure(rt),
        },
        Event::Labelled(label) => {
            let Probe { labels, still_labels, .. } = rt.data();
            labels.push(label.to_owned());
            if still_labels.contains(&(labels.len() - 1)) {
                let still = Still::take(rt, label);
                rt.data::<Probe>().stills.push(still);
            }
        }
        Event::Stopped(_) => {}
    }
}

fn note_pause(rt: &mut Runtime, time: Duration) {
    if let Some(mut effort) = rt.data::<Probe>().effort.take() {
        charge(rt, &mut effort);
        return rt.data::<Probe>().effort = Some(effort);
    }
    let (at, pauses) = (rt.fuel_spent(), &mut rt.data::<Probe>().pauses);
    if pauses.len() == MAX_PAUSES {
        let longer = pauses.chunks(2).filter_map(|pair| pair.iter().max_by_key(|it| it.1));
        *pauses = longer.copied().collect();
    }
    pauses.push((at, time));
}

struct EdgeCount(u64);

impl<'gc> Visitor<'gc> for EdgeCount {
    fn edge(&mut self, _: Edge, _: Value<'gc>) {
        self.0 += 1;
    }
}

/// Counts the work of one pause. Each step of marking traces the roots again, however deep the stack.
fn charge(rt: &mut Runtime, effort: &mut Effort) {
    if effort.ended_at.is_some() {
        return;
    }
    if effort.pauses.is_multiple_of(RECOUNT) {
        let mut roots = EdgeCount(0);
        rt.enter(|cx| cx.edges(&mut roots));
        effort.roots = roots.0;
    }
    effort.pauses += 1;
    let cycles =
        rt.heap.collections - std::mem::replace(&mut effort.collections, rt.heap.collections);
    let heap = rt.heap.object_count() + rt.enter(|cx| cx.meter.bytes()) / 64;
    let work = PAUSE_WORK + effort.roots / 8 + cycles * (heap as u64 + effort.roots);
    effort.left = effort.left.saturating_sub(work);
    if effort.left == 0 {
        (effort.ended_at, rt.heap.schedule) = (Some(rt.fuel_spent()), Schedule::Paced);
    }
}

fn measure(rt: &mut Runtime) {
    rt.collect();
    let (spent, bytes) = (rt.fuel_spent(), rt.enter(|cx| cx.meter.bytes()));
    // A builtin may have spent its way past several steps at once.
    while let Some(step) = rt.data::<Probe>().steps.pop_front_if(|step| *step <= spent) {
        if rt.data::<Probe>().still_steps.contains(&step) {
            let still = Still::take(rt, "");
            rt.data::<Probe>().stills.push(still);
        }
        rt.data::<Probe>().live.push((step, bytes));
    }
    rt.limits.alarm = rt.data::<Probe>().steps.front().copied();
}
