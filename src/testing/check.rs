//! Running a generated program in the VM, and holding it to the model.

use super::{Capture, Language, Prediction, Program};
use crate::debug::{Pause, PauseOnExceptions, Resume};
use crate::stress::Setting;
use crate::{Builder, Context, Deferral, Policy, Schedule, Stats, Vm};
use arbitrary::{Arbitrary, Unstructured};
use std::collections::BTreeSet;
use std::sync::mpsc;
use std::{fmt, io};

/// Far more than any generated program needs, so that a fault cannot hang a campaign.
const FUEL: u64 = 50_000_000;
const RUNS_TO_SETTLE: usize = 12;
const STEPS_PER_EVALUATION: u64 = 16;

/// A program, with the closure policy and collection schedule to run it under.
///
/// `Display` gives a file that repeats the run: the source, with its flags in a comment.
#[derive(Debug)]
pub struct Case {
    /// What to run.
    pub program: Program,
    /// How its captured variables are stored.
    pub policy: Policy,
    /// Which of its functions are compiled on their first call.
    pub deferral: Deferral,
    /// When to collect while it runs.
    pub schedule: Schedule,
}

/// How the VM departed from the model, or from what it promises.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    /// No generated program should end with an error.
    #[error("the program failed: {0}")]
    Failed(String),
    /// The output differs.
    #[error("printed {found:?} where the model prints {expected:?}")]
    Output {
        /// The model's lines, from the first that differs.
        expected: Vec<String>,
        /// The VM's lines, from the same place.
        found: Vec<String>,
    },
    /// An item was freed while it could be reached.
    #[error("item {item} was freed early, after job {job}")]
    FreedEarly {
        /// Its id.
        item: usize,
        /// The job before the collection, from 1.
        job: usize,
    },
    /// An item that nothing can reach outlived a full collection.
    #[error("item {item} was kept after job {job}")]
    Kept {
        /// Its id.
        item: usize,
        /// The job before the collection, from 1.
        job: usize,
    },
    /// A run that dropped all its roots left the heap larger than it found it.
    #[error("{unit} went from {before} to {after}")]
    Leaked {
        /// Objects or bytes.
        unit: &'static str,
        /// The count before the run.
        before: usize,
        /// The count after it.
        after: usize,
    },
    /// Dropping the VM did not give back exactly the bytes that it had counted.
    #[error("{counted} bytes were counted, and {credited} given back")]
    Miscounted {
        /// Before it was dropped.
        counted: usize,
        /// By dropping it.
        credited: usize,
    },
    /// The closure policy or the schedule changed what a program does.
    #[error("it {found}, but by default it {usual}")]
    Unrepeatable {
        /// What it does under the default policy and schedule.
        usual: String,
        /// What it does instead.
        found: String,
    },
    /// Two configurations of the VM differ in what a program prints, spends or keeps alive.
    #[error("line {line} is {found}, but {expected}")]
    Disagreed {
        /// The first that differs, from 1.
        line: usize,
        /// That line in the first configuration.
        expected: String,
        /// That line in the second.
        found: String,
    },
    /// The heap grew well past its limit.
    #[error("the heap reached {peak} bytes under a limit of {limit}")]
    Overshot {
        /// In bytes.
        limit: usize,
        /// In bytes.
        peak: usize,
    },
}

impl From<crate::Error> for Mismatch {
    fn from(error: crate::Error) -> Self {
        Mismatch::Failed(error.to_string())
    }
}

impl Case {
    /// Takes a policy and a schedule from the first bytes, and a program from the rest.
    pub fn from_bytes(bytes: &[u8], language: Language) -> Case {
        let mut input = Unstructured::new(bytes);
        let [policy, schedule] = <[u8; 2]>::arbitrary(&mut input).unwrap_or_default();
        let schedule = match schedule {
            0..16 => Schedule::Paced,
            16..32 => Schedule::Stress,
            seed => Schedule::Random(seed.into()),
        };
        let deferral = if policy < 224 { Deferral::Large } else { Deferral::All };
        let policy = Policy::ALL[usize::from(policy) % Policy::ALL.len()];
        Case { program: Program::generate(&mut input, language), policy, deferral, schedule }
    }

    /// The command line's flags for these settings.
    pub fn flags(&self) -> String {
        flags(Setting { policy: self.policy, schedule: self.schedule }, self.deferral)
    }

    /// Checks that the output is the model's, that the items alive after each job are those that
    /// the model can reach, that the heap returns to its size once the roots are dropped, and that
    /// every byte counted is given back.
    pub fn check(&self) -> Result<(), Mismatch> {
        self.check_in(|_| {})
    }

    /// As [`check`](Self::check), with a debugger that pauses at every statement and every throw, and
    /// there reads each scope and register of each frame.
    pub fn check_stepping(&self) -> Result<(), Mismatch> {
        self.check_in(|vm| {
            vm.attach_debugger(read_everything);
            vm.pause_on_exceptions(PauseOnExceptions { caught: true, uncaught: true });
            vm.pause();
        })
    }

    /// As [`check`](Self::check), but after each job the program goes on in a VM that is spawned from
    /// an image. The VM that it leaves, and a second copy, first run on ahead.
    pub fn check_images(&self) -> Result<(), Mismatch> {
        let (sender, printed) = mpsc::channel();
        let recorded = |builder: Builder| {
            let sender = sender.clone();
            builder.console(move |_, line| sender.send(line.to_owned()).map_err(io::Error::other))
        };
        let prediction = self.program.predict(Capture::ByReference);
        let (mut vm, mut so_far) = (recorded(self.builder()).build(), Vec::new());
        self.start(&mut vm, &self.program.to_string())?;
        loop {
            so_far.extend(printed.try_iter());
            let image = vm.image()?;
            for mut ahead in [vm, recorded(image.builder()).build()] {
                ahead.run_event_loop()?;
                self.compare(
                    &prediction,
                    record(so_far.iter().cloned().chain(printed.try_iter())),
                )?;
            }
            vm = recorded(image.builder()).build();
            match vm.run_once()? {
                Some(wait) => vm.sleep(wait)?,
                None => {
                    return self.compare(
                        &prediction,
                        record(so_far.into_iter().chain(printed.try_iter())),
                    );
                }
            }
        }
    }

    fn builder(&self) -> Builder {
        let builder = Vm::builder().closures(self.policy).gc_schedule(self.schedule).seed(0);
        builder.defer(self.deferral).fuel(FUEL).shell_globals()
    }

    fn check_in(&self, prepare: impl FnOnce(&mut Vm)) -> Result<(), Mismatch> {
        let (source, prediction) =
            (self.program.to_string(), self.program.predict(Capture::ByReference));
        let (sender, printed) = mpsc::channel();
        let mut vm = self
            .builder()
            .console(move |_, line| sender.send(line.to_owned()).map_err(io::Error::other))
            .build();
        prepare(&mut vm);
        let is_debugged = vm.runtime_mut().settings.is_debugged;
        let mut run = || -> Result<Stats, Mismatch> {
            self.execute(&mut vm, &source)?;
            self.compare(&prediction, record(printed.try_iter()))?;
            Ok(vm.stats())
        };
        // A module stays loaded, so each run of one rightly adds to the heap. Stepping is too slow to repeat.
        if self.program.is_module || is_debugged {
            run()?;
        } else {
            check_for_growth(run)?;
        }
        let (counted, credited) = (vm.stats().bytes, vm.into_credits());
        if counted == credited { Ok(()) } else { Err(Mismatch::Miscounted { counted, credited }) }
    }

    fn start(&self, vm: &mut Vm, source: &str) -> crate::Result<()> {
        match self.program.language {
            Language::JavaScript => vm.start_program("generated.js", source).map(drop),
            Language::Lox => vm.run_lox("generated.lox", source),
        }
    }

    fn execute(&self, vm: &mut Vm, source: &str) -> crate::Result<()> {
        self.start(vm, source)?;
        vm.run_event_loop()?;
        vm.collect()
    }

    fn compare(&self, prediction: &Prediction, record: Record) -> Result<(), Mismatch> {
        let Record { output, alive: reports } = record;
        if output != prediction.output {
            let same = output.iter().zip(&prediction.output).take_while(|(a, b)| a == b).count();
            let excerpt = |lines: &[String]| lines[same..].iter().take(5).cloned().collect();
            return Err(Mismatch::Output {
                expected: excerpt(&prediction.output),
                found: excerpt(&output),
            });
        }
        if self.program.language == Language::JavaScript && reports.len() != prediction.alive.len()
        {
            return Err(Mismatch::Failed("it skipped a collection".to_owned()));
        }
        for (job, (found, alive)) in (1..).zip(reports.iter().zip(&prediction.alive)) {
            let is_linked = self.policy == Policy::Linked;
            let bounds = if is_linked { &alive.by_environment } else { &alive.by_variable };
            if let Some(&item) = bounds.at_least.difference(found).next() {
                return Err(Mismatch::FreedEarly { item, job });
            }
            if let Some(&item) = found.difference(&bounds.at_most).next() {
                return Err(Mismatch::Kept { item, job });
            }
        }
        Ok(())
    }
}

fn read_everything(vm: &mut Context, pause: &Pause) -> Resume {
    for frame in 0..vm.call_frames(usize::MAX).len() {
        vm.registers(frame).and_then(|_| vm.scopes(frame)).expect("the frame is there");
    }
    if pause.step.is_multiple_of(STEPS_PER_EVALUATION) {
        let scopes = vm.scopes(0).expect("the frame is there");
        let mut variables = scopes.iter().flat_map(|scope| &scope.variables);
        if let Some(variable) = variables.next().filter(|it| it.value.is_some()) {
            vm.evaluate_in_frame(0, &variable.name).expect("the variable is in scope");
        }
    }
    Resume::Step
}

pub(super) fn flags(setting: Setting, deferral: Deferral) -> String {
    format!("{setting}{}", if deferral == Deferral::All { " --defer all" } else { "" })
}

/// What a run printed, and the items that were alive after each job.
struct Record {
    output: Vec<String>,
    alive: Vec<BTreeSet<usize>>,
}

fn record(lines: impl Iterator<Item = String>) -> Record {
    let (reports, output): (Vec<_>, _) = lines.partition(|line| line.starts_with("alive"));
    let ids = |report: &String| report.split(' ').filter_map(|id| id.parse().ok()).collect();
    Record { output, alive: reports.iter().map(ids).collect() }
}

/// The first run makes the builtins and globals that it uses, which rightly stay. Tables may then take
/// a few runs to reach their size, but a leak grows every time.
fn check_for_growth(mut run: impl FnMut() -> Result<Stats, Mismatch>) -> Result<(), Mismatch> {
    let (mut before, mut after) = (run()?, run()?);
    for _ in 0..RUNS_TO_SETTLE {
        if growth(before, after).is_some() {
            (before, after) = (after, run()?);
        }
    }
    growth(before, after).map_or(Ok(()), Err)
}

fn growth(before: Stats, after: Stats) -> Option<Mismatch> {
    let counts = [("objects", before.objects, after.objects), ("bytes", before.bytes, after.bytes)];
    let (unit, before, after) = counts.into_iter().find(|(_, before, after)| after > before)?;
    Some(Mismatch::Leaked { unit, before, after })
}

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "// flags: {}", self.flags())?;
        self.program.fmt(out)
    }
}
