//! Decides whether a program's heap keeps growing, under one way of storing its variables.
//!
//! Labels mark the window if the program has any. Otherwise one run measures the live bytes over the
//! whole program and over each of its phases, and where they keep rising, another run looks at what
//! holds them. Only data that the same holders gain throughout the window counts.

use super::probe::{Probe, Program, Run, Still};
use super::survey::Survey;
use super::trend::{self, SAMPLES};
use crate::inspect::heap::{Growth, Retention};
use crate::{Builder, Error, Vm};
use std::cmp::Reverse;
use std::ops::Range;

/// The growth that passes unless the host chooses.
pub const DEFAULT_BUDGET: usize = 16 << 10;
/// A loop that other work follows may be setting things up, and what is freed by the end may be one
/// call's working data. Each is allowed this much.
const PHASE_BUDGET: usize = 128 << 10;
/// How many phases are measured, those that allocate the most.
const MAX_PHASES: usize = 4;
const PHASE_SAMPLES: usize = 16;
/// How many times a window is narrowed to what follows a standstill. Each time costs a run.
const MAX_NARROWINGS: usize = 3;

/// The start of a run, in which growth does not count.
#[derive(Clone, Debug, PartialEq)]
pub enum WarmUp {
    /// This part of the run's fuel, from 0 to 1.
    Share(f64),
    /// Up to the first `heapSnapshot` with this label.
    Label(String),
}

#[derive(Clone, Default)]
pub struct Gate {
    pub budget: Option<usize>,
    pub warm_up: Option<WarmUp>,
}

/// What was found under one setting.
#[derive(Default)]
pub struct Verdict {
    pub live: Vec<(u64, usize)>,
    pub retained_bytes: usize,
    /// The change in live bytes over the second half, or between the labels.
    pub gained_bytes: isize,
    pub growth: Option<Growth>,
    /// The window of `growth`, in words that follow its size.
    pub window: String,
    /// The part of `growth` that comes of mimicking V8.
    pub retentions: Vec<Retention>,
}

/// A stretch of a run, with the fuel of its samples.
struct Window {
    steps: Vec<u64>,
    end: u64,
    /// Whether it is most of the run. What a lesser one gains has to stay to the end.
    is_main: bool,
    words: &'static str,
}

impl Window {
    fn new(fuel: Range<u64>, samples: usize, is_main: bool, words: &'static str) -> Self {
        let (length, parts) = (u128::from(fuel.end - fuel.start), samples as u128 + 1);
        let steps = (1..parts).map(|part| fuel.start + (length * part / parts) as u64).collect();
        Window { steps, end: fuel.end, is_main, words }
    }

    /// A quarter of the way, halfway, and near the end. An array that doubles does so in each part.
    fn compared(&self) -> [u64; 3] {
        let count = self.steps.len();
        [count / 4 - 1, count / 2 - 1, count - 1].map(|index| self.steps[index])
    }
}

/// Runs one program again and again under one setting.
pub struct Subject<'a> {
    pub builder: &'a dyn Fn() -> Builder,
    pub program: Program<'a>,
    /// A run that has been surveyed under that setting.
    pub surveyed: &'a Run,
}

impl Subject<'_> {
    fn is_stopped(&self) -> bool {
        self.surveyed.error.as_ref().and_then(Error::limit).is_some()
    }

    /// Runs as far as the survey did, or as far as `fuel`.
    fn run(&mut self, probe: Probe, fuel: Option<u64>) -> (Run, Vm) {
        let fuel = fuel.or(self.is_stopped().then_some(self.surveyed.fuel));
        let builder = (self.builder)().timeout(None).fuel(fuel);
        // Native code is made at moments of its own, and would pass for code that is first run.
        #[cfg(feature = "jit")]
        let builder =
            if probe.still_steps.is_empty() { builder } else { builder.jit(crate::Jit::Off) };
        Run::in_vm(builder, self.program, Some(probe))
    }
}

impl Gate {
    /// The number of the label at which the window opens, if labels mark it.
    pub fn first_label(&self, labels: &[String]) -> Option<usize> {
        match &self.warm_up {
            Some(WarmUp::Label(label)) => labels.iter().position(|it| it == label),
            Some(WarmUp::Share(_)) => None,
            None => (!labels.is_empty()).then_some(0),
        }
    }

    pub fn judge(&self, mut subject: Subject<'_>) -> Verdict {
        let Run { probe: Probe { survey, labels, .. }, fuel, .. } = subject.surveyed;
        let (no_survey, first_label) = (Survey::default(), self.first_label(labels));
        let survey = survey.as_ref().unwrap_or(&no_survey);
        let mut windows = self.windows(survey, *fuel);
        if first_label.is_some() {
            windows.truncate(1);
        }
        let mut steps: Vec<_> = windows.iter().flat_map(|it| it.steps.iter().copied()).collect();
        steps.sort_unstable();
        steps.dedup();
        let mut probe = Probe::measuring(steps);
        probe.still_labels =
            first_label.into_iter().flat_map(|it| [it, labels.len() - 1]).collect();
        let (Run { probe: Probe { live, mut stills, .. }, .. }, mut vm) = subject.run(probe, None);

        // A stop has unwound the frames, so what they held is only in the samples.
        let retained_bytes = match live.last() {
            Some(&(_, last)) if subject.is_stopped() || vm.collect().is_err() => last,
            _ => vm.stats().bytes,
        };
        let mut verdict = Verdict { live, retained_bytes, ..Verdict::default() };
        if first_label.is_some() {
            if stills.len() == 1 {
                stills.extend(vm.enter(|rt| Ok(Still::take(rt, "the end"))));
            }
            self.judge_labels(&stills, &mut verdict);
        } else {
            drop(vm);
            let [_, midway, last] = windows[0].compared().map(|step| verdict.live_at(step));
            verdict.gained_bytes = last.zip(midway).map_or(0, |(a, b)| a as isize - b as isize);
            if !windows.iter().any(|it| self.judge_window(&mut subject, survey, it, &mut verdict)) {
                windows
                    .into_iter()
                    .any(|it| self.judge_after_standstill(&mut subject, survey, it, &mut verdict));
            }
        }
        verdict
    }

    /// The whole run after the warm-up comes first.
    fn windows(&self, survey: &Survey, end: u64) -> Vec<Window> {
        let top_level = survey.top_level();
        let start = match self.warm_up {
            Some(WarmUp::Share(share)) => (end as f64 * share.clamp(0.0, 1.0)) as u64,
            _ => top_level.start,
        }
        .min(end);
        let mut windows = vec![Window::new(start..end, SAMPLES, true, "in the second half")];
        let mut phases: Vec<_> = survey.phases.iter().collect();
        phases.retain(|phase| phase.allocated_bytes > self.budget.unwrap_or(DEFAULT_BUDGET));
        phases.sort_by_key(|phase| Reverse(phase.allocated_bytes));
        let loops = phases
            .iter()
            .take(MAX_PHASES)
            .map(|it| (it.fuel.clone(), "in the second half of a loop"));
        let events = (top_level.end..end, "in the second half of its event loop");
        for (fuel, words) in loops.chain([events]) {
            let fuel = fuel.start.max(start)..fuel.end;
            let (length, whole) = (fuel.end.saturating_sub(fuel.start), end - start);
            // The samples of the whole run do for a phase that is nearly all of it.
            if length > 4 * PHASE_SAMPLES as u64 && length < whole - whole / 16 {
                let is_main = end.saturating_sub(fuel.end) <= length / 4;
                windows.push(Window::new(
                    fuel,
                    PHASE_SAMPLES,
                    is_main && length > whole / 16,
                    words,
                ));
            }
        }
        windows
    }

    fn judge_labels(&self, stills: &[Still], verdict: &mut Verdict) {
        let [before, after] = stills else { return };
        let growth =
            Growth::between((&before.label, &before.report), (&after.label, &after.report));
        verdict.gained_bytes = growth.data_bytes();
        if growth.data_bytes() > self.budget.unwrap_or(DEFAULT_BUDGET) as isize {
            let words = format!("from {:?} to {:?}", growth.from, growth.to);
            verdict.convict(growth, words, before, after);
        }
    }

    /// Says whether the heap keeps growing in this window.
    fn judge_window(
        &self,
        subject: &mut Subject<'_>,
        survey: &Survey,
        window: &Window,
        verdict: &mut Verdict,
    ) -> bool {
        let compared @ [_, middle, end] = window.compared();
        let stays = verdict.live_at(middle).is_some_and(|bytes| verdict.retained_bytes > bytes);
        let budget = self.budget.unwrap_or(if window.is_main && stays {
            DEFAULT_BUDGET
        } else {
            PHASE_BUDGET
        });
        let kept = (!window.is_main).then(|| verdict.kept_after(end));
        if !verdict.live_in(window).is_some_and(|live| trend::keeps_growing(&live, kept, budget)) {
            return false;
        }
        let mut probe = Probe::measuring(compared);
        probe.still_steps = compared.to_vec();
        let (run, _) = subject.run(probe, (!window.is_main).then_some(2 * end));
        let [early, midway, last] = &run.probe.stills[..] else { return false };
        let growth = Growth::between(("midway", &midway.report), ("near the end", &last.report));
        let gain = last.report.steady_gain(&early.report, &midway.report).min(growth.data_bytes());
        // What a loop builds and later loops use is a table, and no leak.
        let is_used = growth.changes.first().is_some_and(|change| {
            let outer = change.retainer.as_ref().and_then(|it| it.through.as_ref());
            outer.into_iter().chain([&change.holder]).any(|it| survey.is_named_after(end, &it.name))
        });
        // Code that runs for the first time may set things up, and a leak is work that repeats.
        let set_up = if self.budget.is_none() { growth.code_bytes.max(0) } else { 0 };
        let is_growing = gain > budget as isize + set_up && (window.is_main || !is_used);
        if is_growing {
            verdict.convict(growth, window.words.to_owned(), midway, last);
        }
        is_growing
    }

    /// One long turn of a leaking loop can take up most of a window's samples. So where the heap
    /// stands still and then rises, the rise is sampled as a window of its own.
    fn judge_after_standstill(
        &self,
        subject: &mut Subject<'_>,
        survey: &Survey,
        mut window: Window,
        verdict: &mut Verdict,
    ) -> bool {
        let budget = self.budget.unwrap_or(PHASE_BUDGET);
        for _ in 0..MAX_NARROWINGS {
            let (live, kept) = (verdict.live_in(&window), verdict.kept_after(window.end));
            let Some(at) = live.and_then(|live| trend::end_of_standstill(&live, kept, budget))
            else {
                break;
            };
            let words = "in the second half of what follows a standstill";
            window = Window::new(window.steps[at]..window.end, SAMPLES, false, words);
            let (run, _) = subject.run(Probe::measuring(window.steps.iter().copied()), None);
            verdict.live.extend(run.probe.live);
            verdict.live.sort_unstable();
            if self.judge_window(subject, survey, &window, verdict) {
                return true;
            }
        }
        false
    }
}

impl Verdict {
    fn live_at(&self, step: u64) -> Option<usize> {
        self.live.binary_search_by_key(&step, |&(step, _)| step).ok().map(|at| self.live[at].1)
    }

    fn live_in(&self, window: &Window) -> Option<Vec<usize>> {
        window.steps.iter().map(|&step| self.live_at(step)).collect()
    }

    /// The least that is alive at any time after `step`.
    fn kept_after(&self, step: u64) -> usize {
        let later = self.live.iter().filter(|(at, _)| *at > step);
        later.fold(self.retained_bytes, |least, &(_, bytes)| least.min(bytes))
    }

    fn convict(&mut self, growth: Growth, window: String, before: &Still, after: &Still) {
        let gained = after.retentions.iter().filter_map(|now| {
            let old = before.retentions.iter().find(|it| it.is_like(now)).map_or(0, |it| it.bytes);
            let bytes = now.bytes.checked_sub(old)?;
            (20 * bytes as isize > growth.data_bytes()).then(|| Retention { bytes, ..now.clone() })
        });
        self.retentions = gained.collect();
        self.retentions.sort_by_key(|it| Reverse(it.bytes));
        (self.gained_bytes, self.growth, self.window) = (growth.data_bytes(), Some(growth), window);
    }
}
