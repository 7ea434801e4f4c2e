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

mod outcome;
mod page;
mod probe;
mod transcript;
mod trend;

pub use outcome::{Difference, Outcome, PolicyRun, Setting};
pub(crate) use probe::Run;

use crate::embed::{Builder, Context, Limit, Result};
use crate::{Policy, Schedule};

/// Unless the host chooses, each policy gets as many schedules as add up to this much fuel, and a
/// longer program is followed only this far. A schedule collects at every unit, which is slow.
const SCHEDULED_FUEL: u64 = 1_000_000;
const MAX_SCHEDULES: u64 = 16;
/// A full collection at every unit of fuel is tried if it would visit fewer objects than this.
const MAX_STRESS_WORK: u64 = 10_000_000;

/// The settings of a stress test.
#[must_use]
pub struct Stress<'a> {
    arguments: String,
    seed: u64,
    schedules: Option<u64>,
    progress: Box<dyn FnMut(u64, u64) + 'a>,
}

impl<'a> Stress<'a> {
    /// `arguments` ends each command that repeats a run: any further flags, and the program's file.
    pub fn new(arguments: impl Into<String>) -> Self {
        Stress {
            arguments: arguments.into(),
            seed: 0,
            schedules: None,
            progress: Box::new(|_, _| {}),
        }
    }

    /// Fixes `Math.random`, the clock and the schedules. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// How many seeded schedules each policy gets. By default a longer program gets fewer.
    pub fn schedules(mut self, count: impl Into<Option<u64>>) -> Self {
        self.schedules = count.into();
        self
    }

    /// Is told, after each run, how many are done and how many there are.
    pub fn progress(mut self, progress: impl FnMut(u64, u64) + 'a) -> Self {
        self.progress = Box::new(progress);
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
        let paced = |policy| Setting { policy, schedule: Schedule::Paced };
        let mut first = Run::plain(builder(paced(Policy::Auto)), &mut program);
        let expected = std::mem::take(&mut first.transcript);

        let is_cut = self.schedules.is_none() && first.fuel > SCHEDULED_FUEL;
        let fitting = (SCHEDULED_FUEL / first.fuel.max(1)).clamp(1, MAX_SCHEDULES);
        let seeded = self.schedules.unwrap_or(fitting);
        let is_small = first.fuel.saturating_mul(first.stats.objects as u64) < MAX_STRESS_WORK;
        let schedules = (0..seeded).map(|index| Schedule::Random(seed.wrapping_add(index)));
        let schedules = schedules.chain(is_small.then_some(Schedule::Stress));
        let runs =
            seeded.saturating_add(2 + u64::from(is_small)).saturating_mul(Policy::ALL.len() as u64);

        let mut outcome = Outcome {
            arguments: format!("--seed {seed} {}", self.arguments),
            runs,
            followed_fuel: is_cut.then_some(SCHEDULED_FUEL),
            error: first.error.clone(),
            policies: Vec::new(),
            differences: Vec::new(),
        };
        let (mut first, mut done) = (Some(first), 0);
        let mut advance = || {
            done += 1;
            (self.progress)(done, runs);
        };
        for policy in Policy::ALL {
            let plain = first.take().unwrap_or_else(|| {
                let run = Run::plain(builder(paced(policy)), &mut program);
                outcome.differences.extend(expected.compare(&run.transcript, paced(policy), false));
                run
            });
            advance();
            outcome.policies.push(plain.measure(policy, builder(paced(policy)), &mut program));
            advance();
            for setting in schedules.clone().map(|schedule| Setting { policy, schedule }) {
                let builder = builder(setting);
                let run = Run::plain(
                    if is_cut { builder.fuel(SCHEDULED_FUEL) } else { builder },
                    &mut program,
                );
                let was_cut = is_cut && run.transcript.limit == Some(Limit::Fuel);
                outcome.differences.extend(expected.compare(&run.transcript, setting, was_cut));
                advance();
            }
        }
        outcome
    }
}
