//! One run, with what is recorded while it goes.

use super::transcript::Transcript;
use super::{PolicyRun, trend};
use crate::inspect::heap::{Growth, Report, watch};
use crate::runtime::{Event, Runtime};
use crate::{Builder, Context, Error, Policy, Result, Stats, Vm};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// With this many pauses, each pair gives way to its longer one.
const MAX_PAUSES: usize = 1000;

type Program<'a> = &'a mut dyn FnMut(&mut Context) -> Result<()>;

crate::heap::in_image!(Probe: reset);

/// What the observer keeps in the VM.
#[derive(Default)]
struct Probe {
    transcript: Arc<Mutex<Transcript>>,
    pauses: Vec<(u64, Duration)>,
    /// The fuel that the samples are spread over.
    span: u64,
    live: Vec<(u64, usize)>,
    /// From the two samples that the trend compares.
    reports: Vec<Report>,
}

impl Probe {
    fn next_sample(&self) -> Option<u64> {
        let (next, count) = (self.live.len() as u128 + 1, trend::SAMPLES as u128);
        (next <= count).then(|| (u128::from(self.span) * next / (count + 1)) as u64)
    }
}

pub struct Run {
    pub transcript: Transcript,
    pub error: Option<Error>,
    pub fuel: u64,
    pub stats: Stats,
    pauses: Vec<(u64, Duration)>,
}

impl Run {
    pub fn plain(builder: Builder, program: Program<'_>) -> Run {
        Self::in_vm(builder, program, None).0
    }

    /// Runs the program as far again, and stops to collect at even steps of its fuel. That would
    /// spoil this run's own count of collections and its peak.
    pub fn measure(self, policy: Policy, builder: Builder, program: Program<'_>) -> PolicyRun {
        let is_stopped = self.error.as_ref().and_then(Error::limit).is_some();
        let builder = builder.timeout(None).fuel(is_stopped.then_some(self.fuel));
        let (_, mut vm) = Self::in_vm(builder, program, Some(self.fuel));
        let Probe { live, reports, .. } = std::mem::take(vm.runtime_mut().data());
        let bytes: Vec<_> = live.iter().map(|&(_, bytes)| bytes).collect();
        let growth = match &reports[..] {
            [before, after] if trend::keeps_growing(&bytes) => {
                Some(Growth::between(("midway", before), ("near the end", after)))
            }
            _ => None,
        };
        // A stop has unwound the frames, so what they held is only in the samples.
        let retained_bytes = match bytes.last() {
            Some(&last) if is_stopped || vm.collect().is_err() => last,
            _ => vm.stats().bytes,
        };
        PolicyRun { policy, stats: self.stats, retained_bytes, live, pauses: self.pauses, growth }
    }

    pub fn in_vm(builder: Builder, program: Program<'_>, sampled_fuel: Option<u64>) -> (Run, Vm) {
        let transcript = Arc::<Mutex<Transcript>>::default();
        let console = transcript.clone();
        let builder = builder.console(move |stream, line| {
            lock(&console).print(stream, line);
            Ok(())
        });
        let mut vm = builder.build();
        let rt = vm.runtime_mut();
        let span = sampled_fuel.unwrap_or(0);
        let probe = Probe { transcript: transcript.clone(), span, ..Probe::default() };
        (rt.observer, rt.limits.alarm) = (observe, sampled_fuel.and(probe.next_sample()));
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
        let pauses = std::mem::take(&mut vm.runtime_mut().data::<Probe>().pauses);
        (Run { transcript, error, fuel: vm.fuel_spent(), stats: vm.stats(), pauses }, vm)
    }
}

fn lock(transcript: &Mutex<Transcript>) -> MutexGuard<'_, Transcript> {
    transcript.lock().unwrap_or_else(PoisonError::into_inner)
}

fn observe(rt: &mut Runtime, event: Event<'_>) {
    match event {
        Event::Running(unit) => watch::remember(rt, unit),
        Event::LifetimeSeen => lock(&rt.data::<Probe>().transcript).see_lifetime(),
        Event::Paused(time) => {
            let (at, pauses) = (rt.fuel_spent(), &mut rt.data::<Probe>().pauses);
            if pauses.len() == MAX_PAUSES {
                let longer = pauses.chunks(2).filter_map(|pair| pair.iter().max_by_key(|it| it.1));
                *pauses = longer.copied().collect();
            }
            pauses.push((at, time));
        }
        Event::Alarm => sample(rt),
        Event::Labelled(_) | Event::Stopped(_) => {}
    }
}

fn sample(rt: &mut Runtime) {
    rt.collect();
    let (spent, bytes) = (rt.fuel_spent(), rt.enter(|cx| cx.meter.bytes()));
    // A builtin may have spent its way past several steps at once.
    while let Some(step) = rt.data::<Probe>().next_sample().filter(|&step| step <= spent) {
        if trend::COMPARED.contains(&rt.data::<Probe>().live.len()) {
            let report = watch::snapshot(rt).report();
            rt.data::<Probe>().reports.push(report);
        }
        rt.data::<Probe>().live.push((step, bytes));
    }
    rt.limits.alarm = rt.data::<Probe>().next_sample();
}
