//! Runs one program under every closure policy and many collection schedules, and compares the runs.
//!
//! ```
//! use upvale::{Vm, stress::Stress};
//!
//! let source = "const seen = []; for (let i = 0; i < 2000; i++) seen.push({ i });";
//! let outcome = Stress::new("seen.js").schedules(1).run(Vm::builder, |vm| vm.run("seen.js", source));
//! assert_eq!(outcome.failures().count(), 0);
//! assert_eq!(outcome.policies[0].growth.as_ref().unwrap().changes[0].holder.name, "seen");
//! ```

mod gate;
mod outcome;
mod page;
mod probe;
mod survey;
mod transcript;
mod trend;
mod verdict;

pub use gate::WarmUp;
pub use outcome::{Difference, NodeForecast, Outcome, PolicyRun, Setting};
#[cfg(feature = "testing")]
pub(crate) use probe::Run;

use crate::embed::{Builder, Context, Result};
use crate::inspect::heap::{Cause, Retention};
use crate::{Policy, Schedule};
use gate::{Gate, Subject, Verdict};
use probe::{Probe, Program};
use transcript::Transcript;

/// Unless the host chooses, the forced schedules of each policy may do this much work, in units of
/// about one object traced. They also get a unit for each unit of fuel that the program spends.
const SCHEDULED_WORK: u64 = 10_000_000;
const MAX_SCHEDULES: u64 = 16;

/// The settings of a stress test.
#[must_use]
pub struct Stress<'a> {
    arguments: String,
    seed: u64,
    schedules: Option<u64>,
    policies: Vec<Policy>,
    gate: Gate,
    progress: Box<dyn FnMut(u64, u64) + 'a>,
    on_growth_verdict: Box<dyn FnMut(&Outcome) + 'a>,
}

impl<'a> Stress<'a> {
    /// `arguments` ends each command that repeats a run: any further flags, and the program's file.
    pub fn new(arguments: impl Into<String>) -> Self {
        Stress {
            arguments: arguments.into(),
            seed: 0,
            schedules: None,
            policies: Policy::ALL.to_vec(),
            gate: Gate::default(),
            progress: Box::new(|_, _| {}),
            on_growth_verdict: Box::new(|_| {}),
        }
    }

    /// Fixes `Math.random`, the clock and the schedules. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// How many seeded schedules each policy gets, each to the program's end. By default they are
    /// bounded by the work that they do.
    pub fn schedules(mut self, count: impl Into<Option<u64>>) -> Self {
        self.schedules = count.into();
        self
    }

    /// Tries this policy alone. Leaks in Node are foreseen only along with [`Policy::Linked`].
    pub fn closures(mut self, policy: impl Into<Option<Policy>>) -> Self {
        self.policies = policy.into().map_or(Policy::ALL.to_vec(), |policy| vec![policy]);
        self
    }

    /// The bytes by which the program's data may grow. The default is 16 KiB.
    pub fn max_growth(mut self, bytes: impl Into<Option<usize>>) -> Self {
        self.gate.budget = bytes.into();
        self
    }

    /// The start of the run, in which growth does not count. By default that is up to the first
    /// label, or with none, the loading of the modules that the program imports.
    pub fn warm_up(mut self, warm_up: impl Into<Option<WarmUp>>) -> Self {
        self.gate.warm_up = warm_up.into();
        self
    }

    /// Is told, after each stage, how many are done and how many there are.
    pub fn progress(mut self, progress: impl FnMut(u64, u64) + 'a) -> Self {
        self.progress = Box::new(progress);
        self
    }

    /// Is shown the outcome once growth has been judged, before any forced schedule is tried.
    pub fn on_growth_verdict(mut self, show: impl FnMut(&Outcome) + 'a) -> Self {
        self.on_growth_verdict = Box::new(show);
        self
    }

    /// Makes a VM from `builder` for each run, and calls `program` in it as one call from the host.
    /// The policy, the schedule, the seed and the console are replaced.
    pub fn run(
        mut self,
        builder: impl Fn() -> Builder,
        mut program: impl FnMut(&mut Context) -> Result<()>,
    ) -> Outcome {
        let seed = self.seed;
        let builder = |Setting { policy, schedule }| {
            builder().closures(policy).gc_schedule(schedule).seed(seed)
        };
        let mut outcome = Outcome::new(format!("--seed {seed} {}", self.arguments));
        let (policies, mut first) = (self.policies.clone(), None);
        let stages = 2 * policies.len() as u64 + 1;
        for (stage, &policy) in (1..).zip(&policies) {
            let usual = || builder(Setting::paced(policy));
            let plain = self.measure(policy, &usual, &mut program, &mut outcome);
            match &first {
                Some(probe::Run { transcript, .. }) => {
                    outcome.compare(transcript, &plain.transcript, Setting::paced(policy));
                }
                None => first = Some(plain),
            }
            (self.progress)(stage, stages);
        }
        let first = first.expect("there is a policy");
        outcome.error = first.error.clone();
        if let Some(WarmUp::Label(label)) = &self.gate.warm_up {
            outcome.missing_label =
                self.gate.first_label(&first.probe.labels).is_none().then(|| label.clone());
        }
        if policies.contains(&Policy::Linked)
            && !first.probe.survey.as_ref().is_some_and(|it| it.is_lox)
        {
            let like_node = || builder(Setting::paced(Policy::Linked)).keep_top_level().mimic_v8();
            self.foresee(&like_node, &mut program, &mut outcome);
        }
        (self.on_growth_verdict)(&outcome);
        for (stage, &policy) in (policies.len() as u64 + 2..).zip(&policies) {
            let work = SCHEDULED_WORK.saturating_add(first.fuel);
            let builder = |schedule| builder(Setting { policy, schedule });
            self.force((policy, &builder), &mut program, (&first.transcript, work), &mut outcome);
            (self.progress)(stage, stages);
        }
        outcome
    }

    /// Adds a policy's row to the outcome, and gives its plain run.
    fn measure(
        &self,
        policy: Policy,
        usual: &dyn Fn() -> Builder,
        program: Program<'_>,
        outcome: &mut Outcome,
    ) -> probe::Run {
        let mut plain = survey(usual(), program);
        // A module's variables then count as a script's do. That changes its code, and so its fuel.
        let builder = || usual().keep_top_level();
        let is_module = plain.probe.survey.as_ref().is_some_and(|it| it.is_module);
        let kept = is_module.then(|| survey(builder(), program));
        let surveyed = kept.as_ref().unwrap_or(&plain);
        let Verdict { live, retained_bytes, growth, window, .. } =
            self.gate.judge(Subject { builder: &builder, program, surveyed });
        let (stats, pauses) = (plain.stats, std::mem::take(&mut plain.probe.pauses));
        outcome.policies.push(PolicyRun {
            policy,
            stats,
            retained_bytes,
            live,
            pauses,
            growth,
            window,
        });
        outcome.runs += 1;
        plain
    }

    fn foresee(&self, builder: &dyn Fn() -> Builder, program: Program<'_>, outcome: &mut Outcome) {
        let surveyed = &survey(builder(), program);
        let Verdict { gained_bytes, growth, window, retentions: mut causes, .. } =
            self.gate.judge(Subject { builder, program, surveyed });
        let growing = |policy| outcome.growing().find(|it| it.0 == policy).map(|it| it.1);
        if let Some(linked) = growing(Policy::Linked).filter(|_| growth.is_some())
            && outcome.policies.len() > 1
            && growing(Policy::Auto).is_none()
        {
            causes.extend(linked.changes.first().map(|change| Retention {
                cause: Cause::SharedEnvironment,
                variable: Some(change.holder.name.clone()),
                place: change.holder.declared.clone(),
                bytes: change.bytes,
            }));
        }
        let growth_bytes = gained_bytes.max(0).unsigned_abs();
        outcome.node = Some(NodeForecast { growth_bytes, growth, causes, window });
    }

    /// Runs the seeded schedules of one policy, and then a full collection at every point.
    fn force(
        &self,
        (policy, builder): (Policy, &dyn Fn(Schedule) -> Builder),
        program: Program<'_>,
        (expected, work): (&Transcript, u64),
        outcome: &mut Outcome,
    ) {
        // Gives the work that is left.
        let mut run = |schedule, work: Option<u64>| {
            let (run, _) = probe::Run::in_vm(builder(schedule), program, Some(Probe::within(work)));
            outcome.runs += 1;
            outcome.compare(expected, &run.transcript, Setting { policy, schedule });
            let effort = run.probe.effort?;
            if schedule == Schedule::Random(self.seed) {
                outcome.followed_fuel =
                    outcome.followed_fuel.into_iter().chain(effort.ended_at).min();
            }
            Some(effort.left)
        };
        let mut left = self.schedules.is_none().then_some(work - work / 4);
        for index in 0..self.schedules.unwrap_or(MAX_SCHEDULES) {
            left = run(Schedule::Random(self.seed.wrapping_add(index)), left);
            if left == Some(0) {
                break;
            }
        }
        if self.schedules != Some(0) {
            run(Schedule::Stress, Some(work / 4));
        }
    }
}

fn survey(builder: Builder, program: Program<'_>) -> probe::Run {
    probe::Run::in_vm(builder, program, Some(Probe::surveying())).0
}
